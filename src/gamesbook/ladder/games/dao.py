"""Dao, on 4x4: slide a piece in any of eight directions, as far as it can go.

Filling a row, a column, a 2x2 block or the four corners wins. Shutting an enemy piece in a corner loses.
There is a mask of moves for each axis, with the pieces that can go forwards, and above them backwards.
"""

import numpy as np

from gamesbook.ladder.bits import mask
from gamesbook.ladder.games._grid import cell_name, holds_any, ray
from gamesbook.ladder.games._text import drawing, grid, prose, step_name, stones
from gamesbook.ladder.rules import LOSS, NEXT, WIN, Game, State

DIRECTIONS = [
    (sign * down, sign * right) for down, right in ((0, 1), (1, -1), (1, 0), (1, 1)) for sign in (1, -1)
]
STEPS = np.array([4 * down + right for down, right in DIRECTIONS])
INSIDE = np.array([mask(cell for cell in range(16) if ray(cell, way, 4, 4)) for way in DIRECTIONS])

BLOCK, CORNERS = mask([0, 1, 4, 5]), mask([0, 3, 12, 15])
FORMATIONS = [
    *(0x000F << 4 * row for row in range(4)),
    *(0x1111 << column for column in range(4)),
    *(BLOCK << 4 * row + column for row in range(3) for column in range(3)),
    CORNERS,
]
IS_FORMATION = holds_any(FORMATIONS, 16)


def moves(state: State, player: int) -> tuple[int, int, int, int]:
    mine, theirs = state
    empty = 0xFFFF & ~(mine | theirs)
    return sliders(mine, empty, 0), sliders(mine, empty, 1), sliders(mine, empty, 2), sliders(mine, empty, 3)


def sliders(mine: int, empty: int, axis: int) -> int:
    forwards: int = mine & INSIDE[2 * axis] & empty >> STEPS[2 * axis]
    backwards: int = mine & INSIDE[2 * axis + 1] & empty << STEPS[2 * axis]
    return forwards | backwards << 16


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    way, cell = direction(move), move % 16
    to, step, empty = cell + STEPS[way], STEPS[way], ~(mine | theirs)
    for _ in range(2):
        to += step * (INSIDE[way] >> to & empty >> (to + step & 15) & 1)
    mine ^= 1 << cell | 1 << to
    traps = False
    for block in (BLOCK, BLOCK << 2, BLOCK << 8, BLOCK << 10):
        traps |= (mine & ~CORNERS | theirs & CORNERS) & block == block
    return (theirs, mine), WIN if IS_FORMATION[mine] else LOSS if traps else NEXT


def direction(move: int) -> int:
    return move // 64 * 2 + move // 16 % 2


def label(move: int) -> str:
    return f"{cell_name(move % 16, 4)} towards {cell_name(move % 16 + int(STEPS[direction(move)]), 4)}"


def move_name(state: State, player: int, move: int) -> str:
    return step_name(state[0], play(state, player, move)[0][1], 4)


def picture(state: State, player: int) -> str:
    return drawing(grid(stones(state, player, 16), 4))


RULES = """
Each player has four pieces, which start on a long diagonal of a 4x4 board. On your turn, slide one of yours
along a row, a column or a diagonal, until the edge or another piece stops it. It must move, and may not
stop early, jump or capture. X moves first.

You win when your pieces fill a row, a column, a 2x2 block or the four corners. A diagonal does not count.
You also win when a piece of yours is in a corner and enemy pieces fill the three cells around it. Nobody is
ever left without a move, and positions may repeat.

A move is written as the cell left and the cell reached, as in a1-a3.
"""


def create() -> Game:
    return Game(
        "Dao",
        (mask([0, 5, 10, 15]), mask([3, 6, 9, 12])),
        moves,
        play,
        cap=30,
        label=label,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
