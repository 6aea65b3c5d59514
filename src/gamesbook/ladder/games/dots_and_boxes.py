"""Dots and Boxes on 3x3 dots: draw an edge. Closing a box scores it and earns another turn.

Edges 0 to 5 are horizontal and 6 to 11 vertical, each row by row. The game stops when a player has three boxes.
"""

import numpy as np

from gamesbook.ladder.bits import mask
from gamesbook.ladder.games._text import drawing, in_order, prose, square, tally
from gamesbook.ladder.rules import AGAIN, DRAW, NEXT, WIN, Game, State

EDGES = (1 << 12) - 1
BOXES = [mask([2 * r + c, 2 * r + c + 2, 6 + 3 * r + c, 7 + 3 * r + c]) for r in (0, 1) for c in (0, 1)]
CLOSED = np.sum([np.arange(EDGES + 1) & box == box for box in BOXES], axis=0)


def moves(state: State, player: int) -> int:
    return EDGES & ~state[2]


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs, drawn = state
    drawn |= 1 << move
    boxes = CLOSED[drawn] - theirs
    if boxes == mine:
        return (theirs, mine, drawn), NEXT
    return (boxes, theirs, drawn), WIN if boxes >= 3 else DRAW if drawn == EDGES else AGAIN


def label(move: int) -> str:
    row, column = divmod(move, 2) if move < 6 else divmod(move - 6, 3)
    return f"{row, column} to {(row, column + 1) if move < 6 else (row + 1, column)}"


def move_name(state: State, player: int, move: int) -> str:
    dot, step = (move // 2 * 3 + move % 2, 1) if move < 6 else (move - 6, 3)
    return f"{square(dot)}-{square(dot + step)}"


_DOTS = """
3 +{4}+{5}+
  {9} {14} {10} {15} {11}
2 +{2}+{3}+
  {6} {12} {7} {13} {8}
1 +{0}+{1}+
  a   b   c
""".strip()


def picture(state: State, player: int) -> str:
    mine, _, drawn = state
    edges = [
        line if drawn >> edge & 1 else " " * len(line) for edge, line in enumerate(["---"] * 6 + ["|"] * 6)
    ]
    board = _DOTS.format(*edges, *("#" if drawn & box == box else " " for box in BOXES))
    scores = in_order(state, player ^ (mine >= 3))  # the winning move leaves its player first in the state
    return drawing([line.rstrip() for line in board.splitlines()], tally("Boxes", *scores))


RULES = """
Nine dots in a square make four boxes. On your turn, draw an edge between two dots that are next to each
other in a row or a column. If that closes one box or two, you score them and must draw one more edge, which
may earn another. X moves first.

Whoever has more boxes wins, and two each is a draw. We choose to stop as soon as a player has three.

A move is written as its two dots, the left or lower one first, as in a1-b1 or a1-a2. The picture marks a
closed box with #.
"""


def create() -> Game:
    return Game(
        "Dots and Boxes",
        (0, 0, 0),
        moves,
        play,
        label=label,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
