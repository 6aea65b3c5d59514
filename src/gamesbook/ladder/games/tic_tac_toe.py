"""Tic Tac Toe: mark an empty cell. Three in a line win, and a full board is a draw."""

from gamesbook.ladder.games._grid import BOARD, HAS_LINE, cell_name
from gamesbook.ladder.rules import DRAW, NEXT, WIN, Game, State


def moves(state: State, player: int) -> int:
    mine, theirs = state
    return BOARD & ~(mine | theirs)


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    mine |= 1 << move
    return (theirs, mine), WIN if HAS_LINE[mine] else NEXT


def create() -> Game:
    return Game("Tic Tac Toe", (0, 0), moves, play, stuck=DRAW, label=cell_name)
