"""Three Men's Morris: place three pieces each, then move one to any empty cell. Three in a line win.

Move 9k + c takes the player's piece number k, counted along the board, to cell c.
"""

from gamesbook.ladder.bits import count
from gamesbook.ladder.games._grid import BOARD, HAS_LINE, LAYERS, cell_name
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


def create() -> Game:
    return Game("Three Men's Morris", (0, 0), moves, play, cap=15, label=cell_name)
