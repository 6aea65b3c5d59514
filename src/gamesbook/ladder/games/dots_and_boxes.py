"""Dots and Boxes on 3x3 dots: draw an edge. Closing a box scores it and earns another turn.

Edges 0 to 5 are horizontal and 6 to 11 vertical, each row by row. The game stops when a player has three boxes.
"""

import numpy as np

from gamesbook.ladder.bits import mask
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


def create() -> Game:
    return Game("Dots and Boxes", (0, 0, 0), moves, play, label=label)
