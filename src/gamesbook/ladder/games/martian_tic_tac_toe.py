"""Martian Tic Tac Toe: each player has three pieces in each of three sizes. Three of one size in a line win.

Put a small piece on an empty cell, replace a piece of either player by yours of the next size up, or shrink
one of your own. Each player has a packed board for each size, and move 9k + c puts size k on cell c.
"""

import numpy as np

from gamesbook.ladder.bits import count
from gamesbook.ladder.games._grid import BOARD, HAS_LINE, LAYERS, cell_name, flatten, layer, switch, unions
from gamesbook.ladder.games._text import drawing, grid, in_hand, pieces, prose, square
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


SIZES = ("small", "medium", "big")


def move_name(state: State, player: int, move: int) -> str:
    return f"{SIZES[move // 9]} {square(move % 9)}"


def picture(state: State, player: int) -> str:
    cells = pieces(state, player, SIZES)
    return drawing(grid(cells, room=3), *in_hand(cells, SIZES, each=3))


RULES = """
Each player has three small, three medium and three big pieces. The board is 3x3, and a cell holds one
piece. A turn puts down one piece from your hand, in one of three ways: a small one on an empty cell; one
that replaces a piece of either player and is exactly one size larger; or one that replaces a piece of your
own and is any size smaller. A piece that is replaced goes back to its owner's hand. Each player's first
move must be on an empty cell. X moves first.

Whoever first has three pieces of one size in a row, a column or a diagonal wins. Nobody is ever left
without a move. It is our choice that a piece may not replace one of the same size, and that positions may
repeat.

A move is written as the size and the cell, as in "small b2" or "big a1". The picture shows X's pieces as
Xs, Xm and Xb.
"""
TURNED = """
After each move the board is turned or flipped to a standard one of its eight views, so pieces may seem to
jump.
"""


def create(merge_symmetries: bool = False) -> Game:
    rule = play_and_turn if switch(merge_symmetries, "merge_symmetries") else play
    return Game(
        "Martian Tic Tac Toe",
        (0, 0),
        moves,
        rule,
        cap=300,
        label=cell_name,
        move_name=move_name,
        picture=picture,
        description=prose(RULES, TURNED * bool(merge_symmetries)),
    )
