"""Go on 3x3, with area scoring, no suicide and simple ko. Two passes in a row end the game.

The state is the stones, the cell that ko forbids, whether the last move was a pass, and twice the komi.
"""

import math
from numbers import Real

from gamesbook.ladder.bits import count, lowest
from gamesbook.ladder.games._grid import BOARD, TOUCHING, cell_name, spread
from gamesbook.ladder.games._text import drawing, grid, in_order, prose, square, stones, tally
from gamesbook.ladder.rules import DRAW, LOSS, NEXT, WIN, Game, State

PASS = 9


def alive(stones: int, empty: int) -> int:
    """Return the stones whose groups have a liberty."""
    return spread(TOUCHING[empty], stones)


def placements(mine: int, theirs: int, may_capture: bool) -> int:
    """Return the cells where a stone would have a liberty, or could gain one by capturing."""
    empty = BOARD & ~(mine | theirs)
    legal: int = empty & TOUCHING[empty]
    enclosed = empty & ~legal
    while enclosed:
        stone = enclosed & -enclosed
        enclosed ^= stone
        if stone & alive(mine | stone, empty ^ stone) or (
            may_capture and alive(theirs, empty ^ stone) != theirs
        ):
            legal |= stone
    return legal


def moves(state: State, player: int) -> int:
    mine, theirs, ko, _, _ = state
    return placements(mine, theirs, True) & ~ko | 1 << PASS


def play(state: State, player: int, move: int) -> tuple[State, int]:
    mine, theirs, _, passed, komi = state
    if move == PASS:
        return (theirs, mine, 0, 1, komi), score(mine, theirs, -komi if player else komi) if passed else NEXT
    stone = 1 << move
    captured = theirs ^ alive(theirs, BOARD & ~(mine | theirs | stone))
    surrounded = TOUCHING[stone] & ~theirs == 0
    ko = captured if surrounded and count(captured) == 1 else 0
    return (theirs ^ captured, mine | stone, ko, 0, komi), NEXT


def score(mine: int, theirs: int, handicap: int) -> int:
    empty = BOARD & ~(mine | theirs)
    # A region that touches both colours counts for both, which cancels.
    lead = count(mine | spread(TOUCHING[mine], empty)) - count(theirs | spread(TOUCHING[theirs], empty))
    return WIN if 2 * lead > handicap else DRAW if 2 * lead == handicap else LOSS


def label(move: int) -> str:
    return "pass" if move == PASS else cell_name(move)


def move_name(state: State, player: int, move: int) -> str:
    return "pass" if move == PASS else square(move)


def picture(state: State, player: int) -> str:
    mine, theirs, ko, passed, komi = state
    first, second = (own | spread(TOUCHING[own], BOARD & ~(mine | theirs)) for own in in_order(state, player))
    return drawing(
        grid(stones(state, player)),
        tally("Area", count(first & ~second), count(second & ~first)),
        f"O adds a komi of {komi / 2:g}.",
        f"Ko forbids {square(lowest(ko))}." if ko else "The last move was a pass." * passed,
    )


def describe(komi: float, forbidden: str) -> str:
    half = (math.floor(komi) + math.ceil(komi)) / 2
    shown = f"{float(komi):.10g}" + f", which acts as {half:g}" * bool(half != komi)
    return prose(RULES.format(komi=shown, forbidden=forbidden))


RULES = """
The board is 3x3, and X, who is Black, moves first. Stones of one colour that touch along rows and columns
form a group, and the empty cells that touch it in the same way are its liberties. On your turn, pass or put
a stone on an empty cell. Every enemy group that then has no liberty is removed.

{forbidden}

Two passes in a row end the game. A player's area is their stones and the empty regions that touch only
their stones. No stone is removed as dead. O adds a komi of {komi}. The higher total wins, and equal totals
draw. Tavener's article does not give its rules, so scoring by area and the limits on placing a stone are
our choices.

A move is written as its cell, as in b2, or as "pass".
"""
FORBIDDEN = """
You may not place a stone whose group would have no liberty after those captures, though you may fill an eye
of your own. Nor may you bring back the board as it stood before your opponent's last move: that is the rule
of ko. Longer cycles are allowed.
"""


def create(komi: float = 7.5) -> Game:
    if isinstance(komi, bool) or not isinstance(komi, Real) or not abs(komi) <= 1000:
        raise ValueError(f"komi must be a number from -1000 to 1000, such as 7.5, not {komi!r}.")
    doubled = math.floor(komi) + math.ceil(komi)  # scores are whole, so any fraction acts as a half
    return Game(
        f"Go, komi {float(komi):.10g}",
        (0, 0, 0, 0, doubled),
        moves,
        play,
        cap=100,
        label=label,
        move_name=move_name,
        picture=picture,
        description=describe(komi, FORBIDDEN),
    )
