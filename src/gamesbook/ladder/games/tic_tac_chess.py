"""Tic Tac Chess: place a king, a queen and a rook, then move them as in chess, without captures.

Any piece may also jump an adjacent enemy. Three in a line win, and a player with no move loses. Each player
has three packed boards, one for each piece, and move 9k + c puts piece k on cell c.
"""

import numpy as np

from gamesbook.ladder.bits import count, lowest, mask
from gamesbook.ladder.games._grid import (
    BOARD,
    DIAGONAL,
    HAS_LINE,
    ORTHOGONAL,
    cell_name,
    flatten,
    layer,
    neighbours,
    ray,
    unions,
)
from gamesbook.ladder.rules import LOSS, NEXT, WIN, Game, State

PIECES = ("king", "queen", "rook")
KING, QUEEN, ROOK = range(3)


def _beyond(cell: int) -> np.ndarray:
    rays = [ray(cell, way) for way in ORTHOGONAL + DIAGONAL]
    return unions(lambda over: mask(cells[1] for cells in rays if len(cells) == 2 and cells[0] == over))


BEYOND = np.array(
    [_beyond(cell) for cell in range(9)]
)  # from a cell, what lies just past the cells of a mask
STEPS = np.array(
    [[neighbours(cell, ORTHOGONAL + DIAGONAL * (piece != ROOK)) for cell in range(9)] for piece in range(3)]
)


def moves(state: State, player: int) -> int:
    mine, theirs = state
    empty, found = BOARD & ~flatten(mine | theirs), 0
    for piece in range(3):
        if count(mine) < 3:
            reach = 0 if layer(mine, piece) else BOARD
        else:
            cell = lowest(layer(mine, piece))
            passable = flatten(theirs) | (0 if piece == KING else STEPS[piece, cell] & empty)
            reach = STEPS[piece, cell] | BEYOND[cell, passable]
        found |= (reach & empty) << 9 * piece
    return found


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    mine = mine & ~(BOARD << move // 9 * 9) | 1 << move
    return (theirs, mine), WIN if HAS_LINE[flatten(mine)] else NEXT


def label(move: int) -> str:
    return f"{PIECES[move // 9]} {cell_name(move % 9)}"


def create() -> Game:
    return Game("Tic Tac Chess", (0, 0), moves, play, stuck=LOSS, cap=100, label=label)
