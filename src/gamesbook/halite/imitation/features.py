"""A position as an image: the one function that both training and play use."""

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._native.caching import jit
from gamesbook.halite.engine.board import (
    CELLS,
    DISTANCE,
    MAX_CELL_HALITE,
    NEIGHBOURS,
    NOBODY,
    SIZE,
    SPAWN_COST,
    Floats,
    Ints,
)
from gamesbook.halite.engine.state import State

Planes = NDArray[np.float32]

SIDES = ("own", "enemy 1", "enemy 2", "enemy 3")
MOVES = ("stay", "north", "east", "south", "west")
# One plane for each side. All but the last are the article's.
BY_SIDE = (
    "ships",
    "yards",
    "empty ships",
    "cargo",
    "bank",
    "distance to yard",
    "distance to others' yards",
    "dominance",
    "threat",
    "fleet",
)
# One plane for each move, filled in where there is a ship. The first is the article's.
BY_MOVE = ("last action", "lighter", "equal", "heavier", "homeward", "hunters", "prey", "best yield")
# The first two are the article's.
SINGLE = (
    "halite",
    "step",
    "root of halite",
    "any halite",
    "opening",
    "closing",
    "time to go home",
    "can spawn",
    "own hunters",
    "enemy hunters",
    "lightest enemy",
    "nearest enemy",
    "safe moves",
)
PLANES = (
    *(f"{name}: {side}" for name in BY_SIDE for side in SIDES),
    *(f"{name}: {move}" for name in BY_MOVE for move in MOVES),
    *SINGLE,
)

_SHIPS, _YARDS, _EMPTY, _CARGO, _BANK, _HOME, _ABROAD, _DOMINANCE, _THREAT, _FLEET = range(0, 40, 4)
_LAST, _LIGHTER, _EQUAL, _HEAVIER, _HOMEWARD, _HUNTERS, _PREY, _YIELD = range(40, 80, 5)
_HALITE, _STEP, _ROOT, _ANY, _OPENING, _CLOSING, _DUE, _FUNDS = range(80, 88)
_OWN_HUNTERS, _ENEMY_HUNTERS, _LIGHTEST, _NEAREST, _SAFE = range(88, 93)
_DEPTH = len(PLANES)
_STEPS = DISTANCE.astype(np.int8)
_OUTWARDS = DISTANCE.argsort(axis=1, kind="stable").astype(np.int16)
_INFLUENCE = np.repeat([0.5, 0.4, 0.3, 0.2, 0.1], [1, 4, 8, 12, 16])  # of a ship on the nearest cells
_PULL = 0.75 ** np.arange(SIZE)  # of a hunter or its prey, by distance
_FAR = 14  # greater distances look alike
_PROSPECTS = 113  # the cells within seven moves


@checked
def planes(state: State, seat: int, previous: State | None = None) -> Planes:
    """Return what `seat` sees as [row, column, plane], with the planes named in `PLANES`.

    The state one turn earlier, `previous`, shows each ship's last action. Enemies follow in seat order, and
    a game of fewer than four leaves the last sides without units.

    Examples
    --------
    >>> import numpy as np
    >>> from gamesbook import halite
    >>> from gamesbook.halite import imitation
    >>> image = imitation.planes(halite.new_game(), seat=1)
    >>> own_ships = image[..., imitation.PLANES.index("ships: own")]
    >>> image.shape, np.argwhere(own_ships).tolist()
    ((21, 21, 93), [[5, 15]])
    """
    seat = whole_number(seat, "seat", 0, state.players - 1)
    if previous is not None and previous.step != state.step - 1:
        raise ValueError(f"The state before step {state.step} is wanted, not that of step {previous.step}.")
    order = [seat, *(other for other in range(len(SIDES)) if other != seat)]
    side, banks = np.argsort(order), np.pad(state.bank, (0, len(SIDES) - state.players))[order]
    image = np.zeros((CELLS, _DEPTH), np.float32)
    cells = np.flatnonzero(state.ship_owner != NOBODY)
    sides, loads = side[state.ship_owner[cells]], state.cargo[cells].astype(np.int64)
    yards = np.flatnonzero(state.yard_owner != NOBODY)

    homes = _paint_map(image, state.halite, yards, side[state.yard_owner[yards]], state.turns_left)
    _paint_ships(image, cells, sides, loads, homes)
    _paint_yields(image, cells[sides == 0], state.halite, homes[0])
    if previous is not None:
        came_from = NEIGHBOURS[cells][:, [0, 3, 4, 1, 2]]
        image[cells, _LAST : _LAST + 5] = previous.ship_id[came_from] == state.ship_id[cells, None]
    image[:, _BANK : _BANK + 4] = np.log1p(banks / SPAWN_COST) / 4
    image[:, _FLEET : _FLEET + 4] = np.bincount(sides, minlength=4) / 40
    image[:, _STEP] = state.step / state.episode_steps
    image[:, _OPENING] = max(1 - state.step / 100, 0)
    image[:, _CLOSING] = max(1 - state.turns_left / 60, 0)
    image[:, _FUNDS] = banks[0] >= SPAWN_COST
    return image.reshape(SIZE, SIZE, _DEPTH)


@jit
def _paint_map(image: Planes, halite: Floats, yards: Ints, sides: Ints, turns_left: int) -> Ints:
    """Paint halite and yards, and return the distance to each side's nearest yard, as [side, cell]."""
    homes = np.full((4, CELLS), SIZE)
    for k in range(len(yards)):
        image[yards[k], _YARDS + sides[k]] = 1
        for cell in range(CELLS):
            homes[sides[k], cell] = min(homes[sides[k], cell], _STEPS[yards[k], cell])
    for cell in range(CELLS):
        for side in range(4):
            abroad = min(homes[side - 1, cell], homes[side - 2, cell], homes[side - 3, cell])
            image[cell, _HOME + side] = min(homes[side, cell], _FAR) / 7 - 1
            image[cell, _ABROAD + side] = min(abroad, _FAR) / 7 - 1
        share = min(halite[cell] / MAX_CELL_HALITE, 2.0)
        image[cell, _HALITE], image[cell, _ROOT] = 3 * share, 2 * np.sqrt(share)
        image[cell, _ANY] = halite[cell] >= 4
        image[cell, _DUE] = min(max(1 - (turns_left - homes[0, cell]) / 12, 0.0), 1.25)
    return homes


@jit
def _paint_ships(image: Planes, cells: Ints, sides: Ints, loads: Ints, homes: Ints) -> None:
    """Paint each ship, its influence, and whom each of its moves leads towards or may meet."""
    nearest = np.full(CELLS, 6, np.int8)
    for i in range(len(cells)):
        cell, side, weight = cells[i], sides[i], np.sqrt(min(loads[i] / 500, 4.0))
        image[cell, _SHIPS + side], image[cell, _EMPTY + side] = 1, loads[i] == 0
        image[cell, _CARGO + side] = 2 * weight
        for rank in range(len(_INFLUENCE)):
            image[_OUTWARDS[cell, rank], _DOMINANCE + side] += _INFLUENCE[rank]
            if loads[i] == 0:
                image[_OUTWARDS[cell, rank], _ENEMY_HUNTERS if side else _OWN_HUNTERS] += _INFLUENCE[rank]
        if side:
            for other in range(CELLS):
                nearest[other] = min(nearest[other], _STEPS[cell, other])
            for move in range(5):
                to = NEIGHBOURS[cell, move]
                image[to, _LIGHTEST] = max(image[to, _LIGHTEST], 1 / (1 + 2 * weight))

        for j in range(len(cells)):
            gap = _STEPS[cell, cells[j]]
            if sides[j] == side or gap > 8:
                continue
            meeting = _LIGHTER if loads[j] < loads[i] else _EQUAL if loads[j] == loads[i] else _HEAVIER
            if meeting == _LIGHTER and gap <= 2:
                image[cell, _THREAT + side] += 0.5
            for move in range(5):
                after = _STEPS[NEIGHBOURS[cell, move], cells[j]]
                if after <= 1:
                    image[cell, meeting + move] = 1
                if meeting != _EQUAL and (after < gap or move == 0):
                    pull = _PULL[gap] * (1.0 if move else 0.5)
                    image[cell, (_HUNTERS if meeting == _LIGHTER else _PREY) + move] += pull
        image[cell, _HOMEWARD] = homes[side, cell] == 0
        for move in range(5):
            image[cell, _SAFE] += 0.4 * (1 - image[cell, _LIGHTER + move])
            if homes[side, NEIGHBOURS[cell, move]] < homes[side, cell]:
                image[cell, _HOMEWARD + move] = 1
    for cell in range(CELLS):
        image[cell, _NEAREST] = nearest[cell] / 3 - 1


@jit
def _paint_yields(image: Planes, ships: Ints, halite: Floats, home: Ints) -> None:
    """Paint, for each move of its own ships, the most halite per turn at a free cell that the move leads towards."""
    for ship in ships:
        best = np.zeros(5)
        best[0] = halite[ship] / (3 + 0.5 * home[ship])
        for rank in range(1, _PROSPECTS):
            cell = _OUTWARDS[ship, rank]
            if halite[cell] > 0 and image[cell, _SHIPS] == 0:
                rate = halite[cell] / (3 + _STEPS[ship, cell] + 0.5 * home[cell])
                for move in range(1, 5):
                    if _STEPS[NEIGHBOURS[ship, move], cell] < _STEPS[ship, cell]:
                        best[move] = max(best[move], rate)
        for move in range(5):
            image[ship, _YIELD + move] = np.sqrt(best[move]) / 4
