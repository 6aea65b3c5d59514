"""Dodo, on a hexagon of side 3: step a piece forwards to an empty cell. A player who cannot move wins.

Cell (q, r) is bit 6(q + 2) + r + 2. There is a mask of the pieces that can move for each of the three steps.
"""

import numpy as np

from gamesbook.ladder.bits import mask
from gamesbook.ladder.games._text import changed_cells, drawing, grid, prose, square, stones
from gamesbook.ladder.rules import NEXT, WIN, Game, State

CELLS = {6 * (q + 2) + r + 2: (q, r) for q in range(-2, 3) for r in range(-2, 3) if abs(q - r) <= 2}
BOARD = mask(CELLS)
STEPS = np.array([1, 6, 7])  # (0, +1), (+1, 0) and (+1, +1); player 1 goes the other way


def moves(state: State, player: int) -> tuple[int, int, int]:
    mine, theirs = state
    empty = BOARD & ~(mine | theirs)
    if player == 0:
        return mine & empty >> STEPS[0], mine & empty >> STEPS[1], mine & empty >> STEPS[2]
    return mine & empty << STEPS[0], mine & empty << STEPS[1], mine & empty << STEPS[2]


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    way, cell = divmod(move, 64)
    to = cell + STEPS[way] if player == 0 else cell - STEPS[way]
    return (theirs, mine ^ (1 << cell | 1 << to)), NEXT


def label(move: int) -> str:
    return f"{CELLS[move % 64]} to {CELLS[move % 64 + int(STEPS[move // 64])]}"


_DRAWN_AT = {bit: 5 * (q + r + 4) + q - r + 2 for bit, (q, r) in CELLS.items()}  # on a grid of 5 by 9


def move_name(state: State, player: int, move: int) -> str:
    ends = changed_cells(state[0], play(state, player, move)[0][1])
    return "-".join(square(_DRAWN_AT[bit], 5) for bit in ends)


def picture(state: State, player: int) -> str:
    owners, cells = stones(state, player, max(CELLS) + 1), [" "] * 45
    for bit, cell in _DRAWN_AT.items():
        cells[cell] = owners[bit]
    return drawing(grid(cells, 5, room=4))


RULES = """
The board is a hexagon of 19 cells, with a corner towards each player. X starts with six pieces at the
bottom and moves up, and O with six at the top and moves down. On your turn, move one piece to an empty
neighbouring cell ahead: straight, which is two rows in the picture, or diagonally, which is one row and one
column. There are no jumps, captures or passes. X moves first.

A player who has no move on their turn wins. There are no draws. The published game has four cells to a
side; this set-up for three is our choice.

A move is written as the cell left and the cell reached, as in c3-c5 or b4-a5.
"""


def create() -> Game:
    first, second = (mask(bit for bit, cell in CELLS.items() if side * sum(cell) >= 2) for side in (-1, 1))
    return Game(
        "Dodo",
        (first, second),
        moves,
        play,
        stuck=WIN,
        label=label,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
