"""The rule bot's turn: look, assign missions, assign moves, spend."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves
from gamesbook.halite.bots.rule import (
    camping,
    closing,
    converting,
    danger,
    depositing,
    endgame,
    escorting,
    forecast,
    guarding,
    hunting,
    mining,
    moves,
    prediction,
    raiding,
    traps,
)
from gamesbook.halite.bots.rule.memory import Memory
from gamesbook.halite.bots.rule.missions import Duties, Mission, Offer, assign_missions
from gamesbook.halite.bots.rule.models import coefficients
from gamesbook.halite.bots.rule.settings import PARTS, Settings
from gamesbook.halite.bots.rule.spending import REVIEW, Purse
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import CELLS, CONVERT_COST, NEIGHBOURS, Floats, Ints, Move
from gamesbook.halite.engine.state import Orders, State

_MAKING_ROOM = 60.0  # the cost of standing on a yard that would spawn
_DOOMED = 0.6  # a ship this likely to be caught converts, if its cargo pays for that
_WHIM = 0.05  # the most by which it likes or dislikes a cell


class Costs(NamedTuple):
    """What each move costs, in halite, as [ship, move]."""

    delay: Floats
    """To the ship's mission."""
    leash: Floats
    """By leaving a yard open."""
    risk: Floats
    """By the chance of losing the ship."""
    loot: Floats
    """By catching an enemy or shutting it in. This is a gain, and so negative."""


class Plan(NamedTuple):
    """A turn's thought: the `ships`, the `offers` made to them, their `duties`, their moves' `costs`, the `orders`."""

    ships: Ints
    offers: list[Offer]
    duties: Duties
    costs: Floats
    orders: Orders


@dataclass(eq=False)
class RuleBot(Bot):
    """Assigns ships to missions, then to next cells."""

    settings: Settings = field(default_factory=Settings)

    def reset(self, state: State) -> None:
        self.memory = Memory(state.players)
        self.predictor = prediction.Predictor(coefficients("moves", prediction.FEATURES), state.players)
        # Slight likes and dislikes keep copies of the bot from mirroring each other into deadlock.
        self.tastes = 1 + self.rng.uniform(-_WHIM, _WHIM, CELLS)
        self.purse = Purse(self.settings)
        self.rival: int | None = None

    def act(self, state: State) -> Orders:
        return self.plan(state).orders

    def plan(self, state: State) -> Plan:
        """Play a turn as `act` does, and return the reasoning too."""
        view, settings, purse, orders = View(state, self.seat), self.settings, self.purse, Orders()
        self.memory.observe(view)
        self.predictor.observe(view)
        self._choose_rival(view)
        chances, ramming = self.predictor.chances, self.memory.raiding
        if not settings.uses("prediction"):
            chances = np.full_like(chances, 1 / 5)
        purse.budget(view, ramming, orders)

        doubt = view.blend(settings.early_doubt, settings.doubt)
        outlook = danger.outlook(view, chances[view.hostile], ramming, doubt)
        ways = depositing.routes(view, settings)
        watch = guarding.post_guards(view, purse.slips, settings)
        shares = mining.tenure(view, settings)
        cells = mining.ready(view, shares, settings)
        peril, hazards = traps.trap_chances(view, cells, self.memory.ferocity)
        peril *= settings.uses("lookahead")
        time = endgame.time_left(view) + (0 if settings.uses("last return") else state.episode_steps)
        offers = [
            mining.mining_offer(view, cells, self.tastes, hazards, time, settings),
            mining.patrol_offer(view, mining.farm(view, shares), settings),
            depositing.deposit_offer(view, ways, peril, purse.is_short, settings),
            endgame.return_offer(view, time),
            guarding.guard_offer(view, watch),
            *self.ventures(view, peril),
        ]
        duties = assign_missions(view.ships, offers)

        loot = settings.appetite * outlook.loot
        if settings.uses("hunting"):
            loot += settings.squeeze * closing.squeeze(view, chances)
        delay = moves.delay_costs(view, duties, ways, chances[view.hostile], settings)
        risk = moves.risk_costs(view, duties, outlook, peril, settings)
        costs = self.weigh(view, duties, Costs(delay, guarding.leash_costs(view, watch), risk, -loot))
        costs += _MAKING_ROOM * purse.in_the_way(view)
        orders.moves[view.ships] = chosen = assign_moves(view.ships, costs)

        self._convert_stranded(view, outlook, chosen, orders)
        purse.spawn(view, ramming, chosen, orders)
        self._remember(view, duties, chosen, peril, orders)
        return Plan(view.ships, offers, duties, costs, orders)

    def weigh(self, view: View, duties: Duties, costs: Costs) -> Floats:
        """Return the one cost [ship, move] by which moves are assigned."""
        return costs.delay + costs.leash + costs.risk + costs.loot

    def _choose_rival(self, view: View) -> None:
        state = view.state
        if self.rival is not None and state.step % REVIEW:
            return
        if state.turns_left > forecast.HORIZON:
            scores = raiding.worth(state)
        elif self.settings.uses("forecast"):
            scores = forecast.final_banks(state, view.homes)
        else:
            scores = state.bank.astype(np.float64)
        self.rival = forecast.nearest_rival(scores, self.seat)

    def ventures(self, view: View, peril: Floats) -> list[Offer]:
        """Return the offers to build, hunt, escort, clear, camp and raid."""
        settings, offers = self.settings, []
        if self.purse.site is not None:
            offers.append(converting.building_offer(view, self.purse.site))
        if settings.uses("hunting"):
            offers.append(hunting.hunting_offer(view, settings))
        if settings.uses("escorts"):
            offers.append(escorting.escort_offer(view, peril, settings))
        if settings.uses("clearing") and self.memory.loitering:
            offers.append(camping.clearing_offer(view, camping.enemy_campers(view, self.memory)))
        if self.rival is not None and self.rival != self.seat:
            if settings.uses("camping"):
                offers.append(camping.camping_offer(view, self.memory, self.rival, settings))
            if settings.uses("raids"):
                offers.append(raiding.raid_offer(view, self.memory, self.rival))
        return offers

    def _convert_stranded(self, view: View, outlook: danger.Outlook, chosen: Ints, orders: Orders) -> None:
        """Save the cargo of ships that will be caught, or that the end of the game will find at sea."""
        stranded = (outlook.capture.min(axis=1) > _DOOMED) & (view.cargo > CONVERT_COST)
        if view.state.turns_left == 1 and self.settings.uses("last return"):
            stranded = endgame.cashing_in(view, chosen)
        orders.moves[view.ships[stranded]] = Move.CONVERT

    def _remember(self, view: View, duties: Duties, chosen: Ints, peril: Floats, orders: Orders) -> None:
        self.memory.manned = {*NEIGHBOURS[view.ships, chosen].tolist(), *orders.spawns.nonzero()[0].tolist()}
        self.memory.expected_losses += sum(peril[np.arange(len(chosen)), chosen].tolist()) / traps.HORIZON
        settled = view.ships[(duties.missions == int(Mission.CAMP)) & (duties.targets == view.ships)]
        self.memory.campers = set(view.state.ship_id[settled].tolist())


@cache
def compile_kernels() -> None:
    """Play two turns that use every kernel, so that compiling them does not count against a game's clock."""
    state = State.arrange([(0, 0, 0), (0, 1, 50), (0, 5, 0), (0, 6, 0), (1, 3, 50)], [(0, 2)], step=200)
    bot = RuleBot().seated(state, 0)
    bot.act(state)
    bot.act(state)


def rule_agent(without: Iterable[str] = ()) -> Bot:
    """Return the rule bot, which mines, farms, hunts, guards and raids.

    The first call after installing takes some seconds, while Numba compiles the bot.

    Parameters
    ----------
    without
        Parts to switch off, such as "hunting". ``docs/halite.md`` lists them.

    Examples
    --------
    >>> from gamesbook import halite
    >>> halite.play([halite.rule_agent(), halite.miner_agent()]).places
    [1, 2]
    """
    parts = [without] if isinstance(without, str) or not isinstance(without, Iterable) else list(without)
    for part in parts:
        if not isinstance(part, str) or part not in PARTS:
            raise ValueError(f"The rule bot has no part {part!r:.60}. Choose from {', '.join(PARTS)}.")
    compile_kernels()
    return RuleBot(settings=Settings(without=tuple(sorted(set(parts)))))
