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
from gamesbook.ladder.games._text import drawing, grid, in_hand, pieces, prose, step_name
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


def move_name(state: State, player: int, move: int) -> str:
    step = step_name(flatten(state[0]), flatten(play(state, player, move)[0][1]))
    return f"{PIECES[move // 9]} {step}" if count(state[0]) < 3 else step


def picture(state: State, player: int) -> str:
    cells = pieces(state, player, PIECES)
    return drawing(grid(cells, room=3), *in_hand(cells, PIECES))


RULES = """
Each player has a king, a queen and a rook, and the board is 3x3. While you hold a piece, put any one on an
empty cell. After that, move one to an empty cell as in chess: the king one step in any direction, the rook
along a clear row or column, and the queen along a clear row, column or diagonal. A piece may instead jump
over a neighbouring enemy piece, to the empty cell just behind it. Nothing is captured. X moves first.

Whoever first has all three pieces in a row, a column or a diagonal wins, at either stage. Positions may
repeat.

Several games have this name, and we chose the one that fits Tavener's figures. It is also our choice that
every piece, even the rook, may jump in all eight directions, and that a player with no move loses.

A placement is written as "queen b2", and a move as a1-b2. The picture shows X's queen as Xq.
"""


def create() -> Game:
    return Game(
        "Tic Tac Chess",
        (0, 0),
        moves,
        play,
        stuck=LOSS,
        cap=100,
        label=label,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
