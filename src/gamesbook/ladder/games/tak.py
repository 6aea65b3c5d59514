"""Tak on 3x3, with ten stones each and no capstones.

Place a flat or a wall, or carry up to three stones off a stack of yours, dropping some on each cell entered.
Each player's first stone is a flat of the opponent's. A road of flats between opposite edges wins; failing
that, when the board is full or a reserve is empty, the most flats on top.

The state is nine stacks, the mask of walls and the two reserves. The first mask of moves places flats and
then walls. The other four carry stones in each direction, with nine bits for each pattern of drops.
"""

import numpy as np

from gamesbook.ladder.bits import count, replace
from gamesbook.ladder.games._grid import BOARD, ORTHOGONAL, cell_name, neighbours, spread, unions
from gamesbook.ladder.games._stacks import height, pile, single, spelled, split, topped
from gamesbook.ladder.games._text import drawing, grid, prose, square, tally
from gamesbook.ladder.rules import DRAW, LOSS, NEXT, WIN, Game, State

STONES = 10
WALLS, RESERVES = 9, 10  # places in the state
DROPS = np.array(
    [(1, 0), (2, 0), (3, 0), (1, 1), (1, 2), (2, 1)]
)  # on the first cell entered, and the second
STEPS = np.array([3 * down + right for down, right in ORTHOGONAL])


def _behind(down: int, right: int) -> np.ndarray:
    return unions(lambda cell: neighbours(cell, [(-down, -right)]))


BEHIND = np.array([_behind(*way) for way in ORTHOGONAL])  # the cells from which a step leads into a mask
HAS_ROAD = np.array(
    [bool(spread(0o007, flats) & 0o700 or spread(0o111, flats) & 0o444) for flats in range(512)]
)


def opening(state: State) -> bool:
    return state[RESERVES] + state[RESERVES + 1] > 2 * STONES - 2


def moves(state: State, player: int) -> tuple[int, int, int, int, int]:
    empty = two_high = three_high = 0
    for cell in range(9):
        empty |= (height(state[cell]) == 0) << cell
        two_high |= (height(state[cell]) >= 2) << cell
        three_high |= (height(state[cell]) >= 3) << cell
    if opening(state):
        return empty, 0, 0, 0, 0
    mine, free = topped(state, player), BOARD & ~state[WALLS]
    own = mine, mine & two_high, mine & three_high
    return (
        empty | empty << 9,
        carries(own, free, 0),
        carries(own, free, 1),
        carries(own, free, 2),
        carries(own, free, 3),
    )


def carries(own: tuple[int, int, int], free: int, way: int) -> int:
    one, two, three = own  # the player's stacks of at least that height
    near: int = BEHIND[way, free]
    far: int = BEHIND[way, free & near]
    short = one & near | (two & near) << 9 | (three & near) << 18
    return short | (two & far) << 27 | (three & far) << 36 | (three & far) << 45


def play(state: State, player: int, move: int) -> tuple[State, int]:
    pattern, cell = divmod(move % 64, 9)
    walls = state[WALLS]
    if move < 64:
        owner = player ^ opening(state)
        state = replace(replace(state, cell, single(owner)), RESERVES + owner, state[RESERVES + owner] - 1)
        walls |= pattern << cell
    else:
        step, first, second = STEPS[move // 64 - 1], DROPS[pattern, 0], DROPS[pattern, 1]
        carried, rest = split(state[cell], first + second)
        upper, lower = split(carried, second)
        state = replace(replace(state, cell, rest), cell + step, pile(lower, state[cell + step]))
        last = cell + 2 * step if second else cell + step
        state = replace(state, last, pile(upper, state[last]))
        walls ^= (walls >> cell & 1) * (1 << cell | 1 << last)
    return replace(state, WALLS, walls), verdict(state, walls, player)


def verdict(state: State, walls: int, player: int) -> int:
    mine, theirs = topped(state, player) & ~walls, topped(state, 1 - player) & ~walls
    if HAS_ROAD[mine] or HAS_ROAD[theirs]:
        return WIN if HAS_ROAD[mine] else LOSS
    if mine | theirs | walls != BOARD and state[RESERVES] and state[RESERVES + 1]:
        return NEXT
    return WIN if count(mine) > count(theirs) else DRAW if count(mine) == count(theirs) else LOSS


def move_name(state: State, player: int, move: int) -> str:
    pattern, cell = divmod(move % 64, 9)
    if move < 64:
        return "wall " * pattern + square(cell)
    drops = [str(drop) for drop in DROPS[pattern] if drop]
    path = (square(cell + k * STEPS[move // 64 - 1]) for k in range(len(drops) + 1))
    return f"{'-'.join(path)}:{'+'.join(drops)}"


def picture(state: State, player: int) -> str:
    cells = [(spelled(state[cell]) or ".") + "|" * (state[WALLS] >> cell & 1) for cell in range(9)]
    key = "A stack's top is on its right.", "| marks a wall."
    return drawing(grid(cells, room=6), tally("In reserve", *state[RESERVES:]), *key)


RULES = """
The board is 3x3, and each player has ten stones in reserve and no capstone. A stone is played as a flat or
as a wall, and a stack belongs to the owner of its top stone. On their first turn, each player puts a flat
from the opponent's reserve on an empty cell. X moves first.

On a later turn, either put a stone of your own on an empty cell, as a flat or a wall, or carry one to three
stones off the top of a stack of yours. They travel straight along a row or a column, and keep their order.
Drop at least one, from the bottom of those you carry, on each cell that you enter, until none is left. You
may not leave the board or enter a cell with a wall. A wall that is carried stays a wall. Nobody may pass,
and positions may repeat.

A road is a chain of cells, touching along rows and columns, that are topped by one player's flats and join
two opposite edges. Its owner wins, whoever moved; if both players have one, the mover wins. Failing that,
the game ends when the board is full or either reserve is empty. Then whoever has more flats on top of
stacks wins, and equal numbers draw.

A flat is written as b2, and a wall as "wall b2". A carry lists its cells and then its drops: a1-b1:2 moves
two stones to b1, and a1-b1-c1:1+2 drops one on b1 and two on c1.
"""


def create() -> Game:
    return Game(
        "Tak",
        (0,) * 10 + (STONES, STONES),
        moves,
        play,
        cap=100,
        label=cell_name,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
