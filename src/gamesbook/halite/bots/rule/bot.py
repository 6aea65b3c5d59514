"""The rule bot's turn: look, assign missions, assign moves, spend."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from gamesbook.halite.board import CONVERT_COST, NEIGHBOURS, SPAWN_COST, Floats, Ints, Move
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves
from gamesbook.halite.bots.rule import (
    camping,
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
    spawning,
    traps,
)
from gamesbook.halite.bots.rule.memory import Memory
from gamesbook.halite.bots.rule.missions import Duties, Mission, Offer, assign_missions
from gamesbook.halite.bots.rule.models import coefficients
from gamesbook.halite.bots.rule.settings import PARTS, Settings
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.state import Orders, State

_MAKING_ROOM = 60.0  # the cost of standing on a yard that would spawn
_DOOMED = 0.6  # a ship this likely to be caught converts, if its cargo pays for that
_OPENING_DOUBT = 0.1  # early on, rivals race for the same cells, and a ship lost sets back all growth
_RAIDER = 0.2  # an opponent this likely to ram a yard is a known raider
_REVIEW = 5  # the turns between choices of a rival, and of a site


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
        self.site: int | None = None
        self.rival: int | None = None

    def act(self, state: State) -> Orders:
        return self.plan(state).orders

    def plan(self, state: State) -> Plan:
        """Play a turn as `act` does, and return the reasoning too."""
        view, settings, orders = View(state, self.seat), self.settings, Orders()
        self.memory.observe(view)
        self.predictor.observe(view)
        self._review(view)
        chances = self.predictor.chances[view.hostile]
        if not settings.uses("prediction"):
            chances = np.full_like(chances, 1 / 5)

        builder = converting.builder(view, self.site)
        if builder is not None:
            orders.moves[builder], self.site = Move.CONVERT, None
            view.build(builder)
        slips, affordable, needs_money = self._budget(view, builder)

        doubt = settings.doubt + _OPENING_DOUBT * (1 - view.season)
        outlook = danger.outlook(view, chances, self.memory.raiding, doubt)
        ways = depositing.routes(view, settings)
        watch = guarding.post_guards(view, slips[:affordable], settings)
        crops = mining.farm(view)
        cells = mining.ready(view, crops, settings)
        peril, hazards = traps.trap_chances(view, cells, self.memory.ferocity)
        peril *= settings.uses("lookahead")
        time = endgame.time_left(view) + (0 if settings.uses("last return") else state.episode_steps)
        offers = [
            mining.mining_offer(view, cells, hazards, time, settings),
            mining.patrol_offer(view, crops),
            depositing.deposit_offer(view, ways, peril, needs_money, settings),
            endgame.return_offer(view, time),
            guarding.guard_offer(view, watch),
            *self._ventures(view, peril),
        ]
        duties = assign_missions(view.ships, offers)

        costs = moves.delay_costs(view, duties, ways, chances, settings) + guarding.leash_costs(view, watch)
        costs += moves.risk_costs(view, duties, outlook, peril, settings)
        for yard in slips[:affordable]:
            costs[NEIGHBOURS[view.ships] == yard] += _MAKING_ROOM
        orders.moves[view.ships] = chosen = assign_moves(view.ships, costs)

        self._convert_stranded(view, outlook, chosen, orders)
        self._spawn(view, NEIGHBOURS[view.ships, chosen], slips, affordable, orders)
        self._remember(view, duties, chosen, peril, orders)
        return Plan(view.ships, offers, duties, costs, orders)

    def _review(self, view: View) -> None:
        """Choose the rival and the site of the next yard, now and then."""
        state = view.state
        if self.rival is not None and state.step % _REVIEW:
            return
        if state.turns_left > forecast.HORIZON:
            scores = raiding.worth(state)
        elif self.settings.uses("forecast"):
            scores = forecast.final_banks(state, view.homes)
        else:
            scores = state.bank.astype(np.float64)
        self.rival = forecast.nearest_rival(scores, self.seat)
        wanted = converting.wants_yard(view, self.settings)
        self.site = converting.choose_site(view, self.site, self.settings) if wanted else None

    def _budget(self, view: View, builder: int | None) -> tuple[Ints, int, bool]:
        """Return the yards that could spawn, best first, how many of them should, and whether money is short."""
        # Keep back the price of a planned yard, or of a defender if an opponent is known to raid.
        raided = self.memory.raiding.max() > _RAIDER and len(view.ships) > 2 * len(view.yards) + 4
        saving = CONVERT_COST if self.site is not None else SPAWN_COST if raided else 0
        wanted = spawning.ships_wanted(view, self.settings)
        affordable = min(wanted, max(view.bank - saving, 0) // SPAWN_COST)
        # A new ship goes where enemies press hardest and friends are fewest.
        slips = view.yards[view.dominance[view.yards].argsort(kind="stable")]
        return slips[slips != builder], affordable, wanted > affordable or view.bank < saving

    def _ventures(self, view: View, peril: Floats) -> list[Offer]:
        """Return the offers to build, hunt, escort, clear, camp and raid."""
        settings, offers = self.settings, []
        if self.site is not None:
            offers.append(converting.building_offer(view, self.site))
        if settings.uses("hunting"):
            offers.append(hunting.hunting_offer(view, settings))
        if settings.uses("escorts"):
            offers.append(escorting.escort_offer(view, peril, settings))
        if settings.uses("clearing") and self.memory.loitering:
            offers.append(camping.clearing_offer(view, camping.enemy_campers(view, self.memory)))
        if self.rival is not None and self.rival != self.seat:
            if settings.uses("camping"):
                offers.append(camping.camping_offer(view, self.memory, self.rival))
            if settings.uses("raids"):
                offers.append(raiding.raid_offer(view, self.memory, self.rival))
        return offers

    def _convert_stranded(self, view: View, outlook: danger.Outlook, chosen: Ints, orders: Orders) -> None:
        """Save the cargo of ships that will be caught, or that the end of the game will find at sea."""
        stranded = (outlook.capture.min(axis=1) > _DOOMED) & (view.cargo > CONVERT_COST)
        if view.state.turns_left == 1 and self.settings.uses("last return"):
            stranded = endgame.cashing_in(view, chosen)
        orders.moves[view.ships[stranded]] = Move.CONVERT

    def _spawn(self, view: View, destinations: Ints, slips: Ints, affordable: int, orders: Orders) -> None:
        """Spawn on the yards that need it for defence, and then on free `slips` for growth."""
        if view.bank < SPAWN_COST:
            return
        taken, turns_left, needy = set(destinations.tolist()), view.state.turns_left, []
        free = [yard for yard in slips.tolist() if yard not in taken]
        for yard in free if self.settings.uses("guarding") and turns_left > 5 else ():
            if seats := guarding.besiegers(view, yard):
                likely = self.memory.raiding[seats].max() > _RAIDER
                if affordable or likely or turns_left > 80 or len(view.yards) == 1:
                    needy.append(yard)
        count = min(max(affordable, len(needy)), view.bank // SPAWN_COST)
        orders.spawns[sorted(free, key=lambda yard: yard not in needy)[:count]] = True

    def _remember(self, view: View, duties: Duties, chosen: Ints, peril: Floats, orders: Orders) -> None:
        self.memory.manned = {*NEIGHBOURS[view.ships, chosen].tolist(), *orders.spawns.nonzero()[0].tolist()}
        self.memory.expected_losses += sum(peril[np.arange(len(chosen)), chosen].tolist()) / traps.HORIZON
        settled = view.ships[(duties.missions == int(Mission.CAMP)) & (duties.targets == view.ships)]
        self.memory.campers = set(view.state.ship_id[settled].tolist())


@cache
def _compile() -> None:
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
    >>> from gamesbook.halite import miner_agent, play
    >>> play([rule_agent(), miner_agent()]).places
    [1, 2]
    """
    parts = [without] if isinstance(without, str) or not isinstance(without, Iterable) else list(without)
    for part in parts:
        if not isinstance(part, str) or part not in PARTS:
            raise ValueError(f"The rule bot has no part {part!r:.60}. Choose from {', '.join(PARTS)}.")
    _compile()
    return RuleBot(settings=Settings(without=tuple(sorted(set(parts)))))
