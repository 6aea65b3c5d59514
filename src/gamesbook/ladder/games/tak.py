"""Tak on 3x3, with ten stones each and no capstones.

Place a flat or a wall, or carry up to three stones off a stack of yours, dropping some on each cell entered.
Each player's first stone is a flat of the opponent's. A road of flats between opposite edges wins; failing
that, when the board is full or a reserve is empty, the most flats on top.

The state is nine stacks, the mask of walls and the two reserves. The first mask of moves places flats and
then walls. The other four carry stones in each direction, with nine bits for each pattern of drops.
"""

import numpy as np

from gamesbook.ladder.bits import count, replace
from gamesbook.ladder.games._grid import BOARD, ORTHOGONAL, cell_name, neighbours, spread, unions
from gamesbook.ladder.games._stacks import height, pile, single, split, topped
from gamesbook.ladder.rules import DRAW, LOSS, NEXT, WIN, Game, State

STONES = 10
WALLS, RESERVES = 9, 10  # places in the state
DROPS = np.array(
    [(1, 0), (2, 0), (3, 0), (1, 1), (1, 2), (2, 1)]
)  # on the first cell entered, and the second
STEPS = np.array([3 * down + right for down, right in ORTHOGONAL])


def _behind(down: int, right: int) -> np.ndarray:
    return unions(lambda cell: neighbours(cell, [(-down, -right)]))


BEHIND = np.array([_behind(*way) for way in ORTHOGONAL])  # the cells from which a step leads into a mask
HAS_ROAD = np.array(
    [bool(spread(0o007, flats) & 0o700 or spread(0o111, flats) & 0o444) for flats in range(512)]
)


def opening(state: State) -> bool:
    return state[RESERVES] + state[RESERVES + 1] > 2 * STONES - 2


def moves(state: State, player: int) -> tuple[int, int, int, int, int]:
    empty = two_high = three_high = 0
    for cell in range(9):
        empty |= (height(state[cell]) == 0) << cell
        two_high |= (height(state[cell]) >= 2) << cell
        three_high |= (height(state[cell]) >= 3) << cell
    if opening(state):
        return empty, 0, 0, 0, 0
    mine, free = topped(state, player), BOARD & ~state[WALLS]
    own = mine, mine & two_high, mine & three_high
    return (
        empty | empty << 9,
        carries(own, free, 0),
        carries(own, free, 1),
        carries(own, free, 2),
        carries(own, free, 3),
    )


def carries(own: tuple[int, int, int], free: int, way: int) -> int:
    one, two, three = own  # the player's stacks of at least that height
    near: int = BEHIND[way, free]
    far: int = BEHIND[way, free & near]
    short = one & near | (two & near) << 9 | (three & near) << 18
    return short | (two & far) << 27 | (three & far) << 36 | (three & far) << 45


def play(state: State, player: int, move: int) -> tuple[State, int]:
    pattern, cell = divmod(move % 64, 9)
    walls = state[WALLS]
    if move < 64:
        owner = player ^ opening(state)
        state = replace(replace(state, cell, single(owner)), RESERVES + owner, state[RESERVES + owner] - 1)
        walls |= pattern << cell
    else:
        step, first, second = STEPS[move // 64 - 1], DROPS[pattern, 0], DROPS[pattern, 1]
        carried, rest = split(state[cell], first + second)
        upper, lower = split(carried, second)
        state = replace(replace(state, cell, rest), cell + step, pile(lower, state[cell + step]))
        last = cell + 2 * step if second else cell + step
        state = replace(state, last, pile(upper, state[last]))
        walls ^= (walls >> cell & 1) * (1 << cell | 1 << last)
    return replace(state, WALLS, walls), verdict(state, walls, player)


def verdict(state: State, walls: int, player: int) -> int:
    mine, theirs = topped(state, player) & ~walls, topped(state, 1 - player) & ~walls
    if HAS_ROAD[mine] or HAS_ROAD[theirs]:
        return WIN if HAS_ROAD[mine] else LOSS
    if mine | theirs | walls != BOARD and state[RESERVES] and state[RESERVES + 1]:
        return NEXT
    return WIN if count(mine) > count(theirs) else DRAW if count(mine) == count(theirs) else LOSS


def create() -> Game:
    return Game("Tak", (0,) * 10 + (STONES, STONES), moves, play, cap=100, label=cell_name)
