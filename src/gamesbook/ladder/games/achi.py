"""Achi: place four pieces each, then slide one to the empty cell. Three in a line win.

Orthogonal neighbours are linked, and the centre is linked to every cell. A blocked player passes. A move is
the cell to fill or, later, the cell to leave.
"""

from gamesbook.ladder.bits import count
from gamesbook.ladder.games._grid import BOARD, HAS_LINE, TOUCHING, cell_name
from gamesbook.ladder.games._text import drawing, in_order, prose, step_name, stones, tally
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


def move_name(state: State, player: int, move: int) -> str:
    return step_name(state[0], play(state, player, move)[0][1])


_LINKED = r"""
3 {6} - {7} - {8}
  | \ | / |
2 {3} - {4} - {5}
  | / | \ |
1 {0} - {1} - {2}
  a   b   c
""".strip()


def picture(state: State, player: int) -> str:
    hands = tally("In hand", *(4 - count(placed) for placed in in_order(state, player)))
    return drawing([_LINKED.format(*stones(state, player))], hands)


RULES = """
The board has nine points, linked as the picture shows: along rows and columns, and from the centre to each
corner. Each player has four pieces. While you have one in hand, put it on an empty point. After that, slide
one of yours along a link to the empty point. Whoever first has three in a row, a column or a diagonal wins,
at either stage. X moves first.

A player who cannot slide must pass, and nobody else may. That is our choice: some house rules make it a
loss or a draw. Positions may repeat.

A placement is written as b2, a slide as a1-b2, and a pass as "pass".
"""


def create() -> Game:
    return Game(
        "Achi",
        (0, 0),
        moves,
        play,
        cap=30,
        label=cell_name,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
