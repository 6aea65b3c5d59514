"""Tic Tac Toe: mark an empty cell. Three in a line win, and a full board is a draw."""

from gamesbook.ladder.games._grid import BOARD, HAS_LINE, cell_name
from gamesbook.ladder.games._text import drawing, grid, prose, square, stones
from gamesbook.ladder.rules import DRAW, NEXT, WIN, Game, State


def moves(state: State, player: int) -> int:
    mine, theirs = state
    return BOARD & ~(mine | theirs)


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    mine |= 1 << move
    return (theirs, mine), WIN if HAS_LINE[mine] else NEXT


def move_name(state: State, player: int, move: int) -> str:
    return square(move)


def picture(state: State, player: int) -> str:
    return drawing(grid(stones(state, player)))


RULES = """
The players take turns to mark an empty cell of a 3x3 board. Whoever first has three marks in a row, a
column or a diagonal wins. A full board with no such line is a draw. X moves first.

A move is written as its cell: b2 is the centre.
"""


def create() -> Game:
    return Game(
        "Tic Tac Toe",
        (0, 0),
        moves,
        play,
        stuck=DRAW,
        label=cell_name,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
