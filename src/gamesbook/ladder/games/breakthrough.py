"""Breakthrough on three rows: a pawn steps straight or diagonally ahead, and captures only diagonally.

Reaching the far row wins, and a player with no move loses. A move is the cell reached, in the first mask
for a step to the left, the second for straight ahead and the third for a step to the right.
"""

from functools import partial

from gamesbook._core.checks import whole_number
from gamesbook.ladder.games._grid import cell_name
from gamesbook.ladder.games._text import drawing, grid, prose, step_name, stones
from gamesbook.ladder.rules import LOSS, NEXT, WIN, Game, State


def moves(state: State, player: int) -> tuple[int, int, int]:
    mine, theirs, width = state
    ahead = mine << width if player == 0 else mine >> width
    left_edge = 1 | 1 << width | 1 << 2 * width
    right_edge = left_edge << width - 1
    return (ahead & ~left_edge) >> 1 & ~mine, ahead & ~(mine | theirs), (ahead & ~right_edge) << 1 & ~mine


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs, width = state
    to = move % 64
    mine ^= 1 << to | 1 << origin(move, player, width)
    arrived = to >= 2 * width if player == 0 else to < width
    return (theirs & ~mine, mine, width), WIN if arrived else NEXT


def origin(move: int, player: int, width: int) -> int:
    return move % 64 - (move // 64 - 1) - (width if player == 0 else -width)


def label(move: int, width: int) -> str:
    return f"{cell_name(origin(move, 0, width), width)} to {cell_name(move % 64, width)}"


def move_name(state: State, player: int, move: int) -> str:
    return step_name(state[0], play(state, player, move)[0][1], state[2])


def picture(state: State, player: int) -> str:
    return drawing(grid(stones(state, player, 3 * state[2]), state[2]))


RULES = """
The board has {width} columns and 3 rows. X fills row 1 with pawns and moves up, and O fills row 3 and moves
down. A turn moves one pawn one cell ahead: straight to an empty cell, or diagonally {diagonal}. X moves
first.

Whoever first reaches the far row wins. A player with no move, or no pawn left, loses. There are no draws.

A move is written as the cell left and the cell reached, as in b1-b2, and so is a capture.
"""


def create(width: int = 3) -> Game:
    width = whole_number(width, "width", 2, 20)
    row = (1 << width) - 1
    start = (row, row << 2 * width, width)
    diagonal = "to a cell that is empty or holds an enemy pawn, which is captured"
    shrunk = "The full-size game gives each player two rows of pawns. Only one fits here."
    return Game(
        f"Breakthrough {width}x3",
        start,
        moves,
        play,
        stuck=LOSS,
        label=partial(label, width=width),
        move_name=move_name,
        picture=picture,
        description=prose(RULES.format(width=width, diagonal=diagonal), shrunk),
    )
