"""Pieces that any bot can use: what mining pays, where danger lies, and moves without self-collisions."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from gamesbook.halite.engine.board import (
    CELLS,
    COLLECT_RATE,
    DISTANCE,
    NEIGHBOURS,
    NOBODY,
    SIZE,
    Floats,
    Ints,
)
from gamesbook.halite.engine.state import State

NO_THREAT = np.iinfo(np.int32).max

_TENTHS = np.arange(10 * 4 * SIZE) / 10
_STAYS = np.arange(1, 16)[:, None]
_BEST_RATE = ((1 - (1 - COLLECT_RATE) ** _STAYS) / (_STAYS + _TENTHS)).max(axis=0)
_UNREACHABLE = 1e15


def mining_rate(travel: Floats) -> Floats:
    """Return the share of a cell gained per turn, with `travel` turns under way and the best stay at the cell."""
    rate: Floats = _BEST_RATE.take((10 * travel + 0.5).astype(np.intp), mode="clip")
    return rate


def distance_to(cells: Ints) -> Ints:
    """Return the distance from every cell to the nearest of `cells`, or the board's size if there are none."""
    nearest: Ints = DISTANCE[cells].min(axis=0, initial=SIZE)
    return nearest


def lightest_threat(state: State, seat: int) -> Ints:
    """Return the least cargo of an enemy ship that can be on each cell next turn, or NO_THREAT.

    A ship is safe on a cell only if its cargo is smaller. Ships that yards might spawn are left out.
    """
    enemy = (state.ship_owner != NOBODY) & (state.ship_owner != seat)
    lightest: Ints = np.where(enemy, state.cargo, NO_THREAT)[NEIGHBOURS.T].min(axis=0)
    return lightest


def assign_moves(ships: Ints, costs: Floats) -> Ints:
    """Return the moves with the least total of `costs` [ship, move] that put no two `ships` on one cell."""
    options, rows = NEIGHBOURS[ships], np.arange(len(ships))[:, None]
    table = np.full((len(ships), CELLS), _UNREACHABLE)
    table[rows, options] = costs
    _, cells = linear_sum_assignment(table)
    moves: Ints = (options == cells[:, None]).argmax(axis=1)
    return moves
