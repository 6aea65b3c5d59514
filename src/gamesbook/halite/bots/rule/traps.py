"""The chance that a loaded ship is run down within a few turns: a logistic model fitted on real games."""

import math

import numpy as np
from scipy.special import expit

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.models import DECIMALS, coefficients
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import COLLECT_RATE, NEIGHBOURS, Floats, Ints

HORIZON = 8  # turns
FEATURES = (
    "constant",
    "log distance home",
    "beside its yard",
    "ways home shut",
    "all ways shut",
    "log all ways shut",
    "largest pack",
    "escorts",
)
_WIDTH = len(FEATURES)
_BLOCKING = np.array([1.0, 1.0, 0.9, 0.65, 0.45, 0.3, 0.2, 0.1])  # how well a hunter shuts a way, by distance
_OPEN = 0.08  # the same with no hunter that way
_BUSY = 0.4  # a lighter ship with cargo of its own counts as this much of a hunter


def describe(view: View, cells: Ints, loads: Ints) -> Floats:
    """Return the `FEATURES` of ships with `loads` that arrive on `cells`, before the enemy has moved."""
    enemies = view.enemies, view.enemy_cargo, view.owners[view.hostile]
    # An empty ship that stays to mine is no escort for itself.
    alone = (view.state.ship_owner[cells] == view.seat) & (view.state.cargo[cells] == 0)
    return _describe(cells, loads, *enemies, view.home, view.support[cells] - alone)


def after_moves(view: View) -> tuple[Ints, Ints]:
    """Return the cell and the load of each ship after each of its five moves, flattened."""
    loads = view.cargo.repeat(5)
    loads[::5] += (COLLECT_RATE * view.state.halite[view.ships]).astype(np.int64)
    return NEIGHBOURS[view.ships].ravel(), loads


def trap_chances(view: View, cells: Ints, ferocity: float = 1.0) -> tuple[Floats, Floats]:
    """Return the chance of being run down for each [ship, move], and for a miner on each of `cells`.

    The odds are multiplied by the `ferocity` of this game's hunters.
    """
    options, loads = after_moves(view)
    places, loads = np.concatenate([options, cells]), np.concatenate([loads, np.ones_like(cells)])
    log_odds = describe(view, places, loads) @ coefficients("traps", FEATURES) + math.log(ferocity)
    chances = expit(log_odds).round(DECIMALS)
    chances *= (loads > 0) & (view.home[places] > 0)
    return chances[: len(options)].reshape(-1, 5), chances[len(options) :]


@jit
def _describe(
    cells: Ints, loads: Ints, enemies: Ints, cargo: Ints, seats: Ints, home: Ints, support: Floats
) -> Floats:
    x, shut, packs = np.zeros((len(cells), _WIDTH)), np.zeros(5), np.zeros(5)
    for i in range(len(cells)):
        cell = cells[i]
        for way in range(5):
            shut[way], packs[way] = _OPEN, 0
        for j in range(len(enemies) if loads[i] else 0):
            gap = STEPS[cell, enemies[j]]
            if gap < len(_BLOCKING) and cargo[j] < loads[i]:
                blocking = _BLOCKING[gap] * (_BUSY if cargo[j] else 1.0)
                packs[seats[j]] += blocking
                for way in range(1, 5):
                    if STEPS[NEIGHBOURS[cell, way], enemies[j]] < gap:
                        shut[way] += (1 - shut[way]) * blocking
        closed = homeward = 1.0
        for way in range(1, 5):
            closed *= shut[way]
            x[i, 6] = max(x[i, 6], packs[way - 1])
            if home[NEIGHBOURS[cell, way]] < home[cell]:
                homeward *= shut[way]
        x[i, 0], x[i, 1], x[i, 2] = 1, np.log(min(max(home[cell], 1), 12)), home[cell] == 1
        x[i, 3], x[i, 4], x[i, 5], x[i, 7] = homeward, closed, np.log(closed), min(support[i], 4.0)
    return x
