"""Dodo, on a hexagon of side 3: step a piece forwards to an empty cell. A player who cannot move wins.

Cell (q, r) is bit 6(q + 2) + r + 2. There is a mask of the pieces that can move for each of the three steps.
"""

import numpy as np

from gamesbook.ladder.bits import mask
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


def create() -> Game:
    first, second = (mask(bit for bit, cell in CELLS.items() if side * sum(cell) >= 2) for side in (-1, 1))
    return Game("Dodo", (first, second), moves, play, stuck=WIN, label=label)
