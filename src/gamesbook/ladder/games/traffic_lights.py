"""Traffic Lights, on three rows: turn a cell from empty to red, red to yellow, or yellow to green.

The lights belong to nobody. Whoever makes three adjacent cells in a line show one colour wins.
"""

from functools import partial

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook.ladder.games._grid import cell_name, holds_any, triples
from gamesbook.ladder.rules import NEXT, WIN, Game, State

HAS_TRIPLE = np.array([holds_any(triples(width), 12) for width in (3, 4)])


def moves(state: State, player: int) -> int:
    low, high, width = state  # each cell's level, 0 to 3, is a bit of low and a bit of high
    return (1 << 3 * width) - 1 & ~(low & high)


def play(state: State, player: int, move: int) -> tuple[State, int]:
    low, high, width = state
    low, high = low ^ 1 << move, high | low & 1 << move
    same_colour = (low if low >> move & 1 else ~low) & (high if high >> move & 1 else ~high)
    return (low, high, width), WIN if HAS_TRIPLE[width - 3, same_colour] else NEXT


def create(width: int = 3) -> Game:
    width = whole_number(width, "width", 3, 4)
    return Game(
        f"Traffic Lights 3x{width}", (0, 0, width), moves, play, label=partial(cell_name, width=width)
    )
