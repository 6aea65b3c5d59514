"""Three Men's Morris: place three pieces each, then move one to any empty cell. Three in a line win.

Move 9k + c takes the player's piece number k, counted along the board, to cell c.
"""

from gamesbook.ladder.bits import count
from gamesbook.ladder.games._grid import BOARD, HAS_LINE, LAYERS, cell_name
from gamesbook.ladder.games._text import drawing, grid, in_order, prose, step_name, stones, tally
from gamesbook.ladder.rules import NEXT, WIN, Game, State


def moves(state: State, player: int) -> int:
    mine, theirs = state
    empty = BOARD & ~(mine | theirs)
    return empty if count(mine) < 3 else empty * LAYERS


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs = state
    piece, to = divmod(move, 9)
    if count(mine) == 3:
        later = mine
        for _ in range(piece):
            later &= later - 1
        mine ^= later & -later
    mine |= 1 << to
    return (theirs, mine), WIN if HAS_LINE[mine] else NEXT


def move_name(state: State, player: int, move: int) -> str:
    return step_name(state[0], play(state, player, move)[0][1])


def picture(state: State, player: int) -> str:
    hands = tally("In hand", *(3 - count(placed) for placed in in_order(state, player)))
    return drawing(grid(stones(state, player)), hands)


RULES = """
Each player has three pieces, and the board is 3x3. While you have a piece in hand, put it on an empty cell.
After that, move one of yours to any empty cell, however far. Nobody can be blocked or may pass, and
positions may repeat. X moves first.

Whoever first has three in a row, a column or a diagonal wins, at either stage. Free movement follows
Tavener's article; the commoner game moves only along lines. Counting the diagonals is our choice.

A placement is written as b2, and a move as a1-c2.
"""


def create() -> Game:
    return Game(
        "Three Men's Morris",
        (0, 0),
        moves,
        play,
        cap=15,
        label=cell_name,
        move_name=move_name,
        picture=picture,
        description=prose(RULES),
    )
