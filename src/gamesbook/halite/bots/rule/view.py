"""A position from one seat's side, with the maps that several parts need."""

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.engine.board import (
    CELLS,
    CONVERT_COST,
    DISTANCE,
    NOBODY,
    SIZE,
    SPAWN_COST,
    Floats,
    Ints,
)
from gamesbook.halite.engine.state import State

STEPS = DISTANCE.astype(np.int8)  # small enough for Numba to cache a kernel that reads it
OUTWARDS = DISTANCE.argsort(axis=1, kind="stable").astype(np.int16)  # from each cell, all cells by distance
_INFLUENCE = np.repeat([1.0, 1.0, 0.7, 0.45, 0.25, 0.1], [1, 4, 8, 12, 16, 20])  # on the nearest cells
_OPEN_SEASON = 90  # steps
_EARNINGS = 8.0  # the halite that a ship is worth for each turn left, late in a game


class View:
    """What a seat sees. Arrays "by ship" follow the order of `ships`.

    Attributes
    ----------
    ships, cargo, yards
        The cells and cargoes of its own ships, and the cells of its yards.
    afloat, owners, loads
        The cell, seat and cargo of every ship; `hostile` marks those of enemies.
    enemies, enemy_cargo
        The cells and cargoes of enemy ships.
    homes
        The distance to each seat's nearest yard, as [seat, cell]. `home` is its own row, and `abroad` the
        least of the others.
    reach
        The distance from each of its ships to each cell.
    pressure, support, dominance
        How thickly empty enemy ships stand around each cell, the same for its own, and the second less the first.
    enemy_gap
        The distance from each cell to the nearest enemy ship.
    season
        From 0 to 1, how far opponents have turned from mining to hunting.
    ship_worth
        The halite that losing a ship would cost.
    """

    def __init__(self, state: State, seat: int) -> None:
        self.state, self.seat, self.bank = state, seat, int(state.bank[seat])
        self.afloat: Ints = (state.ship_owner != NOBODY).nonzero()[0]
        self.owners: Ints = state.ship_owner[self.afloat].astype(np.int64)
        self.loads: Ints = state.cargo[self.afloat].astype(np.int64)
        self.hostile = self.owners != seat
        self.ships: Ints = self.afloat[~self.hostile]
        self.cargo: Ints = self.loads[~self.hostile]
        self.enemies: Ints = self.afloat[self.hostile]
        self.enemy_cargo: Ints = self.loads[self.hostile]
        self.yards: Ints = (state.yard_owner == seat).nonzero()[0]
        self.reach: Ints = DISTANCE[self.ships]
        self.homes, self.abroad, self.pressure, self.support = _maps(
            seat, state.players, state.yard_owner, self.afloat, self.owners, self.loads
        )
        self.home: Ints = self.homes[seat]
        self.enemy_gap: Ints = STEPS[self.enemies].min(axis=0, initial=SIZE)
        self.dominance: Floats = self.support - self.pressure
        self.season = min(state.step / _OPEN_SEASON, 1) ** 2
        self.ship_worth = min(1.2 * SPAWN_COST, _EARNINGS * state.turns_left)

    def blend(self, early: float, late: float) -> float:
        """Return a setting that passes from `early` to `late` as the `season` opens."""
        return early + (late - early) * self.season

    def build(self, cell: int) -> None:
        """Count its ship on `cell` as a yard, and as paid for."""
        self.bank -= max(CONVERT_COST - int(self.state.cargo[cell]), 0)
        self.ships, self.cargo = self.ships[self.ships != cell], self.cargo[self.ships != cell]
        self.reach = DISTANCE[self.ships]
        self.yards, self.home = np.append(self.yards, cell), np.minimum(self.home, DISTANCE[cell])


@jit
def _maps(
    seat: int, players: int, yard_owner: Ints, cells: Ints, owners: Ints, loads: Ints
) -> tuple[Ints, Ints, Floats, Floats]:
    homes, crowds = np.full((players + 1, CELLS), SIZE), np.zeros((2, CELLS))
    for yard in range(CELLS):
        owner = yard_owner[yard]
        if owner != NOBODY:
            for cell in range(CELLS):
                homes[owner, cell] = min(homes[owner, cell], STEPS[yard, cell])
                if owner != seat:
                    homes[players, cell] = min(homes[players, cell], STEPS[yard, cell])
    for i in range(len(cells)):
        if loads[i] == 0:
            for rank in range(len(_INFLUENCE)):
                crowds[int(owners[i] == seat), OUTWARDS[cells[i], rank]] += _INFLUENCE[rank]
    return homes[:players], homes[players], crowds[0], crowds[1]
