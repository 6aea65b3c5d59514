"""A pure miner: it gathers as fast as it can and dodges, but never hunts, raids or guards."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves, distance_to, lightest_threat, mining_rate
from gamesbook.halite.engine.board import (
    COLLECT_RATE,
    CONVERT_COST,
    DISTANCE,
    MAX_CELL_HALITE,
    NEIGHBOURS,
    NOBODY,
    REGROWTH_RATE,
    SIZE,
    SPAWN_COST,
    Ints,
    Move,
)
from gamesbook.halite.engine.state import Orders, State

_GROWTH = (1 + REGROWTH_RATE) ** np.arange(SIZE)
_NEARNESS = 0.7**DISTANCE
_POOR_SITE = 50  # a yard destroys its cell's halite, so it is built on less than this
_MUST = 1e6  # the worth of a target that overrides all others


@dataclass(eq=False)
class Miner(Bot):
    """Assigns ships to targets by halite per turn, then to next cells. The defaults come from self-play."""

    homeward: float = 0.7  # the share of the way home that counts against a cell
    deposit: float = 0.33  # the worth of banking a unit of cargo
    early_deposit: float = 0.42  # the same, while it would buy ships
    stickiness: float = 1.55  # the preference for the cell that a ship is on
    fallow: float = 20.0  # poorer cells are left to regrow, until the harvest
    harvest: int = 90  # the turns at the end, over which `fallow` falls to nothing
    payback: float = 40_000.0  # the least halite per ship x turns left that justifies a new ship
    most_ships: int = 24
    ships_per_yard: float = 11.0
    yard_spacing: int = 6
    expansion: float = 0.525  # the share of the game in which the fleet and yards grow

    def act(self, state: State) -> Orders:
        orders, ships, yards = Orders(), state.ships(self.seat), state.yards(self.seat)
        bank, growing = int(state.bank[self.seat]), self._wants_ships(state, len(ships))
        threat = lightest_threat(state, self.seat)

        builder = self._builder(state, ships, yards, threat)
        if builder is not None:
            orders.moves[builder] = Move.CONVERT
            bank -= max(CONVERT_COST - int(state.cargo[builder]), 0)
            ships = ships[ships != builder]
        docks = yards if builder is None else np.append(yards, builder)

        # Spawn at the yards with the most halite around, unless a ship comes in.
        best_first = yards[np.argsort(-(_NEARNESS[yards] @ state.halite), kind="stable")]
        affordable = bank // SPAWN_COST if growing else 0
        if len(ships):
            targets = self._targets(state, ships, docks, growing and bank < SPAWN_COST)
            moves = self._moves(state, ships, targets, threat, best_first[:affordable])
            orders.moves[ships] = moves
            best_first = best_first[(best_first[:, None] != NEIGHBOURS[ships, moves]).all(axis=1)]
        orders.spawns[best_first[:affordable]] = True
        if state.turns_left == 1:
            self._cash_in(state, ships, orders)
        return orders

    def _cash_in(self, state: State, ships: Ints, orders: Orders) -> None:
        """On the last turn, convert each ship that cannot reach a yard and has more than that costs."""
        docking = state.yard_owner[NEIGHBOURS[ships, orders.moves[ships]]] == self.seat
        orders.moves[ships[~docking & (state.cargo[ships] > CONVERT_COST)]] = Move.CONVERT

    def _expanding(self, state: State) -> bool:
        return state.step < self.expansion * state.episode_steps

    def _wants_ships(self, state: State, fleet: int) -> bool:
        if not fleet:
            return state.turns_left > 15
        per_ship = state.halite.sum() / (np.count_nonzero(state.ship_owner != NOBODY) + 1)
        pays = per_ship * state.turns_left > self.payback
        return bool(pays and fleet < self.most_ships and self._expanding(state))

    def _builder(self, state: State, ships: Ints, yards: Ints, threat: Ints) -> int | None:
        """Return the cell of the ship that should become a yard, if any."""
        funds = state.cargo[ships] + state.bank[self.seat]
        able = (funds >= CONVERT_COST + (SPAWN_COST if len(ships) == 1 else 0)) & (
            threat[ships] > state.cargo[ships]
        )
        if len(yards):
            if len(ships) < self.ships_per_yard * len(yards) or not self._expanding(state):
                return None
            room = distance_to(np.flatnonzero(state.yard_owner != NOBODY))[ships]
            near_home = distance_to(yards)[ships] <= self.yard_spacing + 2
            able &= (room >= self.yard_spacing) & near_home & (state.halite[ships] < _POOR_SITE)
        elif state.turns_left < 20 and state.cargo[ships].sum() <= CONVERT_COST:
            return None
        sites = ships[able]
        return int(sites[(_NEARNESS[sites] @ state.halite).argmax()]) if len(sites) else None

    def _targets(self, state: State, ships: Ints, yards: Ints, needs_money: bool) -> Ints:
        """Give each ship a cell of its own to mine, or its nearest yard."""
        floor = self.fallow * min(state.turns_left / self.harvest, 1)
        cells = np.flatnonzero(state.halite >= max(floor, 1 / COLLECT_RATE))
        home, away, cargo = distance_to(yards), DISTANCE[ships][:, cells], state.cargo[ships]
        amount = np.where(
            away == 0,
            self.stickiness * state.halite[cells],
            np.minimum(state.halite[cells] * _GROWTH[away], MAX_CELL_HALITE),
        )
        mining = amount * mining_rate(away + self.homeward * home[cells])
        banking = (self.early_deposit if needs_money else self.deposit) * cargo / (home[ships] + 1)
        nearest = ships
        if len(yards):
            nearest = yards[DISTANCE[ships][:, yards].argmin(axis=1)]
            # A yard takes in one ship a turn, so leave time for those that are no farther from it.
            ahead = (nearest[:, None] == nearest) & (home[ships][:, None] + 2 >= home[ships]) & (cargo > 0)
            time = state.turns_left - 1 - ahead.sum(axis=1) // 2
            mining[away + home[cells] >= time[:, None]] = -1
            banking[(cargo > 0) & (home[ships] >= time)] = _MUST
        else:
            banking[:] = 0
        own_yard = np.where(np.eye(len(ships), dtype=bool), banking, -_MUST)
        _, chosen = linear_sum_assignment(np.hstack([mining, own_yard]), maximize=True)
        targets: Ints = np.concatenate([cells, nearest])[chosen]
        return targets

    def _moves(self, state: State, ships: Ints, targets: Ints, threat: Ints, spawning: Ints) -> Ints:
        """Step towards the targets, out of danger, and off the yards that are about to spawn."""
        options, cargo = NEIGHBOURS[ships], state.cargo[ships][:, None]
        costs = DISTANCE[targets[:, None], options] * (1 + cargo / 500)
        costs[:, Move.STAY] -= (targets == ships) * state.halite[ships] / 50
        # Of two ways forward take the one along the longer side, which keeps both open.
        rows = np.abs(options // SIZE - targets[:, None] // SIZE)
        costs += 0.01 * np.abs(2 * np.minimum(rows, SIZE - rows) - DISTANCE[targets[:, None], options])
        yard = state.yard_owner[options]
        costs += (threat[options] < cargo) * (20 + cargo / 20)
        costs += ((threat[options] == cargo) & (yard != self.seat)) * (3 + cargo / 20)
        costs += 1000 * ((yard != NOBODY) & (yard != self.seat))
        costs += 5 * (options[..., None] == spawning).any(axis=2)
        return assign_moves(ships, costs)


def miner_agent() -> Bot:
    """Return an efficient pure miner. It dodges lighter ships, but never hunts, raids or guards.

    Examples
    --------
    >>> from gamesbook import halite
    >>> halite.play([halite.miner_agent(), halite.greedy_agent()]).places
    [1, 2]
    """
    return Miner()
