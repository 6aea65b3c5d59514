"""The last steps of a hunt: how much each move tightens the ring around the prey, wherever that flees."""

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import NEIGHBOURS, Floats, Ints

_BLOCKING = np.array([0.9, 0.9, 0.85, 0.55, 0.35, 0.2, 0.1])  # how well a hunter shuts a way, by distance
_OPEN = 0.9  # how open a way is with no hunter
_UNLIKELY = 0.1  # a flight with less chance is left out


def squeeze(view: View, chances: Floats) -> Floats:
    """Return the loot [ship, move] of the prey nearby, times how tightly it is shut in after that move.

    `chances` [ship afloat, move] say where the prey goes. The other hunters are taken to follow it.
    """
    gains = _squeeze(view.seat, view.afloat, view.owners, view.loads, chances, view.homes, view.ship_worth)
    return gains[view.afloat.searchsorted(view.ships)]


@jit
def _squeeze(
    seat: int, cells: Ints, owners: Ints, loads: Ints, chances: Floats, homes: Ints, ship_worth: float
) -> Floats:
    gains = np.zeros((len(cells), 5))
    pack, leaks, ways = np.empty(len(cells), np.int64), np.ones((len(cells), 5)), np.ones(5)
    for j in range(len(cells)):
        if owners[j] == seat or loads[j] == 0:
            continue
        size = 0
        ways[:] = _OPEN
        for k in range(len(cells)):
            gap = STEPS[cells[j], cells[k]]
            if gap < len(_BLOCKING) and owners[k] != owners[j] and loads[k] < loads[j]:
                for way in range(1, 5):
                    ahead = STEPS[NEIGHBOURS[cells[j], way], cells[k]] < gap
                    leaks[size, way] = 1 - ahead * _BLOCKING[gap] * (0.4 if loads[k] else 1.0)
                    ways[way] *= leaks[size, way]
                pack[size] = k
                size += 1
        for member in range(size):
            k = pack[member]
            for flight in range(5 if owners[k] == seat and loads[k] == 0 else 0):
                if chances[j, flight] < _UNLIKELY:
                    continue
                prey = NEIGHBOURS[cells[j], flight]
                stake = chances[j, flight] * (ship_worth + loads[j]) * min(homes[owners[j], prey], 4) / 4
                for move in range(5):
                    to, shut = NEIGHBOURS[cells[k], move], 1.0
                    gap = STEPS[prey, to]
                    for way in range(1, 5):
                        ahead = gap == 0 or (gap < len(_BLOCKING) and STEPS[NEIGHBOURS[prey, way], to] < gap)
                        shut *= 1 - ways[way] / leaks[member, way] * (1 - _BLOCKING[gap] if ahead else 1.0)
                    gains[k, move] += stake * shut
    return gains
