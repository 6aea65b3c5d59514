"""Traffic Lights, on three rows: turn a cell from empty to red, red to yellow, or yellow to green.

The lights belong to nobody. Whoever makes three adjacent cells in a line show one colour wins.
"""

from functools import partial

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook.ladder.games._grid import cell_name, holds_any, triples
from gamesbook.ladder.games._text import drawing, grid, prose, square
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


def move_name(state: State, player: int, move: int) -> str:
    return square(move, state[2])


def picture(state: State, player: int) -> str:
    low, high, width = state
    return drawing(
        grid([".RYG"[(low >> cell & 1) + 2 * (high >> cell & 1)] for cell in range(3 * width)], width)
    )


RULES = """
The board has 3 rows and {width} columns, and its lights belong to nobody. On your turn, change one cell:
from empty to red, from red to yellow, or from yellow to green. A green light stays. We choose to have
lights of each colour without limit.

Whoever makes three neighbouring cells of a row, a column or a diagonal show the same colour wins. There are
no draws.

A move is written as its cell, as in b2. The picture shows the lights as R, Y and G.
"""


def create(width: int = 3) -> Game:
    width = whole_number(width, "width", 3, 4)
    return Game(
        f"Traffic Lights 3x{width}",
        (0, 0, width),
        moves,
        play,
        label=partial(cell_name, width=width),
        move_name=move_name,
        picture=picture,
        description=prose(RULES.format(width=width)),
    )
