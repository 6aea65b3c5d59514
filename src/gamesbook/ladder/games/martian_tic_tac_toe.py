"""Martian Tic Tac Toe: each player has three pieces in each of three sizes. Three of one size in a line win.

Put a small piece on an empty cell, replace a piece of either player by yours of the next size up, or shrink
one of your own. Each player has a packed board for each size, and move 9k + c puts size k on cell c.
"""

import numpy as np

from gamesbook.ladder.bits import count
from gamesbook.ladder.games._grid import BOARD, HAS_LINE, LAYERS, cell_name, flatten, layer, switch, unions
from gamesbook.ladder.rules import NEXT, WIN, Game, State


def _image(cells: np.ndarray) -> np.ndarray:
    return unions(lambda cell: 1 << int(cells.flat[cell]))


_CELLS = np.arange(9).reshape(3, 3)
SYMMETRIES = np.array([_image(np.rot90(side, turns)) for side in (_CELLS, _CELLS.T) for turns in range(4)])


def moves(state: State, player: int) -> int:
    mine, theirs = state
    empty = BOARD & ~flatten(mine | theirs)
    if mine == 0 and theirs <= BOARD:  # only on a player's first move, since a capture leaves a larger piece
        return empty
    found = empty | (mine | theirs) << 9 | mine >> 9 | mine >> 18
    in_stash = 0
    for size in range(3):
        in_stash |= (count(layer(mine, size)) < 3) * BOARD << 9 * size
    return found & in_stash


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    size, cell = divmod(move, 9)
    mine = mine & ~(LAYERS << cell) | 1 << move
    return (theirs & ~(LAYERS << cell), mine), WIN if HAS_LINE[layer(mine, size)] else NEXT


def play_and_turn(state: State, player: int, move: int) -> tuple[State, int]:
    """Play, and then turn or flip the board to a standard one of its eight views."""
    (mine, theirs), sequel = play(state, player, move)
    least = mine << 27 | theirs
    for symmetry in range(1, 8):
        least = min(least, view(mine, symmetry) << 27 | view(theirs, symmetry))
    return (least >> 27, least & (1 << 27) - 1), sequel


def view(pieces: int, symmetry: int) -> int:
    seen = 0
    for size in range(3):
        seen |= SYMMETRIES[symmetry, layer(pieces, size)] << 9 * size
    return seen


def create(merge_symmetries: bool = False) -> Game:
    rule = play_and_turn if switch(merge_symmetries, "merge_symmetries") else play
    return Game("Martian Tic Tac Toe", (0, 0), moves, rule, cap=300, label=cell_name)
