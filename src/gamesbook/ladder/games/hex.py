"""Hex: put a stone on an empty cell. Player 0 joins top to bottom, and player 1 left to right.

With the swap rule, player 1's first move may be to take over the opening stone, mirrored in the long
diagonal. That move has the number after the last cell.
"""

from functools import partial

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook.ladder.bits import count, lowest, mask
from gamesbook.ladder.games._grid import cell_name, switch
from gamesbook.ladder.games._text import drawing, grid, prose, square, stones
from gamesbook.ladder.rules import NEXT, WIN, Game, State

LARGEST = 7
LEFT_EDGE = np.array([mask(row * size for row in range(size)) for size in range(LARGEST + 1)])


def moves(state: State, player: int) -> int:
    mine, theirs, size, may_swap = state
    swap = 1 << size * size
    return (swap - 1) & ~(mine | theirs) | swap * (may_swap & player)


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs, size, may_swap = state
    if move == size * size:
        row, column = divmod(lowest(theirs), size)
        return (0, 1 << column * size + row, size, 0), NEXT
    mine |= 1 << move
    won = count(mine) >= size and connects(mine, move, player, size)
    return (theirs, mine, size, may_swap & ~player), WIN if won else NEXT


def connects(stones: int, cell: int, player: int, size: int) -> bool:
    """Tell whether the chain through `cell` touches both of the player's edges."""
    left, top = LEFT_EDGE[size], (1 << size) - 1
    right, bottom = left << size - 1, top << size * (size - 1)
    near, far = (top, bottom) if player == 0 else (left, right)
    chain, grown = 0, 1 << cell
    while grown != chain:
        chain = grown
        east, west = chain | (chain & ~right) << 1, chain | (chain & ~left) >> 1
        grown = (east | west | east >> size | west << size) & stones
    return bool((chain & near != 0) & (chain & far != 0))


def move_name(state: State, player: int, move: int) -> str:
    return "swap" if move == state[2] ** 2 else square(move, state[2])


def picture(state: State, player: int) -> str:
    _, _, size, may_swap = state
    *rows, columns = grid(stones(state, player, size * size), size)
    leaning = [" " * (size - 1 - k) + row for k, row in enumerate(rows)]
    goals = "X joins bottom and top.", "O joins left and right."
    return drawing([*leaning, columns[1:]], *goals, "O may swap." * (may_swap & player))


RULES = """
The board is a rhombus of {size} by {size} hexagons, whose columns lean to the right. A cell touches up to
six others: the two beside it, and the two nearest in the row above and in the row below. So b1 touches a2
and b2. The players take turns to put a stone on an empty cell. X moves first.

X wins with a chain of touching stones from the bottom row to the top row, and O with one from the left
column to the right column. A corner belongs to both of its edges. There are no draws.

A move is written as its cell, as in b2.
"""
SWAP = """
O's first move may instead be "swap", which takes over the opening. X's stone is removed, O gets one with
its row and column exchanged, so that b1 becomes a2, and X moves next. That is the same as changing colours.
"""


def create(size: int = 3, swap: bool = False) -> Game:
    size, swap = whole_number(size, "size", 2, LARGEST), switch(swap, "swap")
    name = f"Hex {size}x{size}" + " with swap" * swap
    return Game(
        name,
        (0, 0, size, int(swap)),
        moves,
        play,
        label=partial(cell_name, width=size),
        move_name=move_name,
        picture=picture,
        description=prose(RULES.format(size=size), SWAP * swap),
    )
