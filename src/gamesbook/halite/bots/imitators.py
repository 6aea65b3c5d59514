"""Bots that move their ships as a network says. Parts of the rule bot decide what the network is not taught."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gamesbook.halite.board import DISTANCE, NEIGHBOURS, Floats, Ints
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves
from gamesbook.halite.bots.rule import converting
from gamesbook.halite.bots.rule.bot import Costs, RuleBot, compile_kernels
from gamesbook.halite.bots.rule.missions import Duties, Mission
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.spending import Purse
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.imitation.policy import Policy
from gamesbook.halite.state import Orders, State

# The pure bot's costs, in natural logarithms of probability.
_ERRAND = 2.0  # for each step between the builder and its site
_MAKING_ROOM = 1.5  # for standing on a yard that would spawn
_NEAR = 3  # the distance of an enemy that counts as near

# The missions that a ship takes whatever the network thinks, and those on which it runs with a pack.
_IS_ORDER = np.isin(
    list(Mission), (Mission.GUARD, Mission.BUILD, Mission.CLEAR, Mission.RAID, Mission.RETURN)
)
_IS_CHASE = np.isin(list(Mission), (Mission.HUNT, Mission.ESCORT))
_IS_IDLE = np.isin(list(Mission), (Mission.PATROL, Mission.WAIT))


@dataclass(frozen=True, repr=False)
class HybridSettings(Settings):
    """The rule bot's own numbers, and how its costs weigh against the network's doubts."""

    # The cost in halite of a move that the network finds e times less likely, by what the ship is doing.
    trust_opening: float = 25.0
    trust_loaded: float = 25.0
    trust_chasing: float = 20.0
    trust_idle: float = 20.0  # patrolling or waiting
    trust_empty: float = 6.0
    opening: float = 55.0  # the steps over which `trust_opening` gives way to the other four
    # After the opening, the network counts less on what to mine, since the champion farmed in another way.
    heed_stay: float = 0.2  # the share of its trust when it would stay
    heed_go: float = 0.3  # and when it would not
    open_water: float = 0.4  # and when no enemy is near
    tolerance: float = 0.4  # a smaller doubt, in natural logarithms, is ignored
    # The weights of the rule bot's costs.
    danger: float = 1.0  # of losing the ship
    orders: float = 1.3  # of delay in guarding, building, clearing, raiding and the last return
    advice: float = 1.0  # of delay in mining, depositing and patrolling
    chase_advice: float = 0.7  # of delay in hunting and escorting
    hunger: float = 1.0  # of loot missed


# The article's hybrid: rules overrule the network, but give it no advice on where to go.
OVERRIDES_ONLY = HybridSettings(
    trust_opening=45.0,
    opening=float("inf"),
    orders=1.5,
    advice=0.0,
    chase_advice=0.0,
    hunger=0.0,
)


@dataclass(eq=False)
class PureNetwork(Bot):
    """Takes the likeliest moves that put no two of its ships on one cell. Rules only spawn and convert."""

    policy: Policy = field(default_factory=Policy)
    settings: Settings = field(default_factory=lambda: Settings(without=("guarding",)))

    def reset(self, state: State) -> None:
        self.purse = Purse(self.settings)
        self.previous: State | None = None

    def act(self, state: State) -> Orders:
        view, orders, ramming = View(state, self.seat), Orders(), np.zeros(state.players)
        self.purse.budget(view, ramming, orders)
        costs = -self.policy.log_chances(state, self.seat, self.previous, view.ships)
        costs += _MAKING_ROOM * self.purse.in_the_way(view)
        if (site := self.purse.site) is not None:
            values = converting.building_offer(view, site).values[:, 0]
            if values.max(initial=0) > 0:
                costs[values.argmax()] += _ERRAND * DISTANCE[site, NEIGHBOURS[view.ships[values.argmax()]]]
        orders.moves[view.ships] = chosen = assign_moves(view.ships, costs)
        self.purse.spawn(view, ramming, chosen, orders)
        self.previous = state
        return orders


@dataclass(eq=False)
class Hybrid(RuleBot):
    """Adds the rule bot's costs to the network's: danger, open yards, the end of the game, and its missions."""

    settings: HybridSettings = field(default_factory=HybridSettings)
    policy: Policy = field(default_factory=Policy)

    def reset(self, state: State) -> None:
        super().reset(state)
        self.previous: State | None = None

    def weigh(self, view: View, duties: Duties, costs: Costs) -> Floats:
        settings, chasing = self.settings, _IS_CHASE[duties.missions]
        log_chances = self.policy.log_chances(view.state, self.seat, self.previous, view.ships)
        self.previous = view.state
        heed = np.select(
            [_IS_ORDER[duties.missions], chasing], [settings.orders, settings.chase_advice], settings.advice
        )
        rules = heed[:, None] * costs.delay + settings.danger * costs.risk + settings.hunger * costs.loot
        total: Floats = rules + costs.leash + doubts(view, duties.missions, log_chances, settings)
        return total


def doubts(view: View, missions: Ints, log_chances: Floats, settings: HybridSettings) -> Floats:
    """Return the cost [ship, move] of going against the network, measured from its likeliest step."""
    odds = log_chances[:, 1:].max(axis=1, keepdims=True) - log_chances
    firm = np.sign(odds) * np.maximum(np.abs(odds) - settings.tolerance, 0)
    firm[:, 0] *= np.where(firm[:, 0] < 0, settings.heed_stay, settings.heed_go)
    trust = np.select(
        [view.cargo > 0, _IS_CHASE[missions], _IS_IDLE[missions]],
        [settings.trust_loaded, settings.trust_chasing, settings.trust_idle],
        settings.trust_empty,
    ) * np.where(view.enemy_gap[view.ships] <= _NEAR, 1, settings.open_water)
    settled = min(view.state.step / settings.opening, 1) ** 4
    blend: Floats = (1 - settled) * settings.trust_opening * odds + settled * trust[:, None] * firm
    return blend


def imitation_agent(model: str | Path | None = None, *, pure: bool = False, views: int = 4) -> Bot:
    """Return a bot that plays as a network learnt to, by default from the games of the 2020 champion.

    Parameters
    ----------
    model
        The model.onnx that ``gamesbook train`` wrote, or its folder, in place of the shipped one.
    pure
        Leave all moves to the network, and only spawning and converting to rules. The default, a hybrid with
        the rule bot, is stronger.
    views
        How many turned and flipped views of the board the network judges each turn, from 1 to 8.

    Examples
    --------
    >>> from gamesbook.halite import greedy_agent, play
    >>> play([imitation_agent(), greedy_agent()]).places
    [1, 2]
    """
    policy = Policy(model, views)
    compile_kernels()
    policy.log_chances(State.arrange([(0, 0, 0)]), 0)  # compiles the features, before any clock runs
    return PureNetwork(policy=policy) if pure else Hybrid(policy=policy)
