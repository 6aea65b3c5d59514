"""Sim: colour one of the 15 edges between six points. Whoever completes a triangle in their own colour loses."""

from itertools import combinations

from gamesbook.ladder.bits import mask
from gamesbook.ladder.games._grid import holds_any
from gamesbook.ladder.games._text import COLUMNS, drawing, grid, prose, stones
from gamesbook.ladder.rules import LOSS, NEXT, Game, State

EDGES = list(combinations(range(6), 2))
TRIANGLES = [mask(map(EDGES.index, combinations(corners, 2))) for corners in combinations(range(6), 3)]
HAS_TRIANGLE = holds_any(TRIANGLES, 15)


def moves(state: State, player: int) -> int:
    mine, theirs = state
    return (1 << 15) - 1 & ~(mine | theirs)


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    mine |= 1 << move
    return (theirs, mine), LOSS if HAS_TRIANGLE[mine] else NEXT


def label(move: int) -> str:
    return "{} to {}".format(*EDGES[move])


def move_name(state: State, player: int, move: int) -> str:
    return "-".join(COLUMNS[point] for point in EDGES[move])


def picture(state: State, player: int) -> str:
    cells = [" "] * 36
    for (a, b), owner in zip(EDGES, stones(state, player, 15), strict=True):
        cells[6 * a + b] = cells[6 * b + a] = owner
    return drawing(grid(cells, 6, rows=COLUMNS))


RULES = """
Six points, a to f, are joined in pairs by 15 edges. The players take turns to claim an edge that nobody
has. Whoever owns all three edges between some three points loses at once. We choose to allow such a move
even when there is a safe one. A triangle cannot be avoided for ever, so there are no draws. X moves first.

A move is written as its two points in alphabetical order, as in a-d. The picture is a table of who owns the
edge between each two points, so it shows every edge twice.
"""


def create() -> Game:
    return Game(
        "Sim",
        (0, 0),
        moves,
        play,
        label=label,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
