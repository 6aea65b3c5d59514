"""Hex: put a stone on an empty cell. Player 0 joins top to bottom, and player 1 left to right.

With the swap rule, player 1's first move may be to take over the opening stone, mirrored in the long
diagonal. That move has the number after the last cell.
"""

from functools import partial

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook.ladder.bits import count, lowest, mask
from gamesbook.ladder.games._grid import cell_name, switch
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


def create(size: int = 3, swap: bool = False) -> Game:
    size, swap = whole_number(size, "size", 2, LARGEST), switch(swap, "swap")
    name = f"Hex {size}x{size}" + " with swap" * swap
    return Game(name, (0, 0, size, int(swap)), moves, play, label=partial(cell_name, width=size))
