"""Sim: colour one of the 15 edges between six points. Whoever completes a triangle in their own colour loses."""

from itertools import combinations

from gamesbook.ladder.bits import mask
from gamesbook.ladder.games._grid import holds_any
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


def create() -> Game:
    return Game("Sim", (0, 0), moves, play, label=label)
