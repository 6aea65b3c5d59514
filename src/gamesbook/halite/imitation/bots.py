"""Bots that move their ships as a network says. Parts of the rule bot decide what the network is not taught."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gamesbook._core.annotations import checked_except
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves
from gamesbook.halite.bots.rule import converting
from gamesbook.halite.bots.rule.bot import Costs, RuleBot, compile_kernels
from gamesbook.halite.bots.rule.missions import Duties, Mission
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.spending import Purse
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import DISTANCE, NEIGHBOURS, Floats
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.imitation.policy import Policy

# The pure bot's costs, in natural logarithms of probability.
_ERRAND = 2.0  # for each step between the builder and its site
_MAKING_ROOM = 1.5  # for standing on a yard that would spawn

# The missions that a ship takes whatever the network thinks.
_IS_ORDER = np.isin(
    list(Mission), (Mission.GUARD, Mission.BUILD, Mission.CLEAR, Mission.RAID, Mission.RETURN)
)


@dataclass(frozen=True, repr=False)
class HybridSettings(Settings):
    """The rule bot's own numbers, and how its costs weigh against the network's doubts."""

    # The cost in halite of a move that the network finds e times less likely.
    trust: float = 15.0
    opening: float = 42.0  # the steps over which that fades to nothing
    # After that it only warns an empty miner against taking on cargo near an enemy.
    warning: float = 80.0  # the cost, likewise
    tolerance: float = 2.1  # a smaller doubt is ignored
    near: float = 3.0  # the distance of that enemy
    # The weights of the rule bot's costs, besides those of danger.
    orders: float = 1.0  # of delay in guarding, building, clearing, raiding and the last return
    advice: float = 1.0  # of delay in any other mission, and of loot missed


# The article's hybrid: rules overrule the network, but give it no advice on where to go.
OVERRIDES_ONLY = HybridSettings(trust=45.0, opening=math.inf, orders=1.5, advice=0.0)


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
    """Adds the rule bot's costs to the network's: danger, open yards, the end of the game, and its missions.

    The network steers the opening, and later tells empty ships when mining is unsafe.
    """

    settings: HybridSettings = field(default_factory=HybridSettings)
    policy: Policy = field(default_factory=Policy)

    def reset(self, state: State) -> None:
        super().reset(state)
        self.previous: State | None = None

    def weigh(self, view: View, duties: Duties, costs: Costs) -> Floats:
        settings = self.settings
        heed = np.where(_IS_ORDER[duties.missions], settings.orders, settings.advice)
        total: Floats = heed[:, None] * costs.delay + costs.leash + costs.risk + settings.advice * costs.loot
        settled = min(view.state.step / settings.opening, 1) ** 4
        tempted = (view.cargo == 0) & (duties.missions == int(Mission.MINE)) & (duties.targets == view.ships)
        tempted &= view.enemy_gap[view.ships] <= settings.near
        if settled < 1 or tempted.any():
            doubt = doubts(self.policy.log_chances(view.state, self.seat, self.previous, view.ships))
            alarm = np.maximum(doubt[:, 0] - settings.tolerance, 0)
            total += (1 - settled) * settings.trust * doubt
            total[:, 0] += settled * settings.warning * tempted * alarm
        self.previous = view.state
        return total


def doubts(log_chances: Floats) -> Floats:
    """Return how far each [ship, move] falls below the ship's likeliest step, in log-probability."""
    gaps: Floats = log_chances[:, 1:].max(axis=1, keepdims=True) - log_chances
    return gaps


@checked_except("model")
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
    >>> from gamesbook import halite
    >>> halite.play([halite.imitation_agent(), halite.greedy_agent()]).places
    [1, 2]
    """
    policy = Policy(model, views)
    compile_kernels()
    policy.log_chances(State.arrange([(0, 0, 0)]), 0)  # compiles the features, before any clock runs
    return PureNetwork(policy=policy) if pure else Hybrid(policy=policy)
