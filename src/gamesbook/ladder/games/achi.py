"""Achi: place four pieces each, then slide one to the empty cell. Three in a line win.

Orthogonal neighbours are linked, and the centre is linked to every cell. A blocked player passes. A move is
the cell to fill or, later, the cell to leave.
"""

from gamesbook.ladder.bits import count
from gamesbook.ladder.games._grid import BOARD, HAS_LINE, TOUCHING, cell_name
from gamesbook.ladder.rules import NEXT, WIN, Game, State

PASS, CENTRE = 9, 1 << 4


def moves(state: State, player: int) -> int:
    mine, theirs = state
    empty = BOARD & ~(mine | theirs)
    if count(mine) < 4:
        return empty
    linked: int = BOARD if empty == CENTRE else TOUCHING[empty] | CENTRE
    return mine & linked or 1 << PASS


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    if count(mine) < 4:
        mine |= 1 << move
    elif move != PASS:
        mine = BOARD & ~(theirs | 1 << move)
    return (theirs, mine), WIN if HAS_LINE[mine] else NEXT


def create() -> Game:
    return Game("Achi", (0, 0), moves, play, cap=30, label=cell_name)
