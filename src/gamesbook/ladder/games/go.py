"""Go on 3x3, with area scoring, no suicide and simple ko. Two passes in a row end the game.

The state is the stones, the cell that ko forbids, whether the last move was a pass, and twice the komi.
"""

import math
from numbers import Real

from gamesbook.ladder.bits import count
from gamesbook.ladder.games._grid import BOARD, TOUCHING, cell_name, spread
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


def create(komi: float = 7.5) -> Game:
    if isinstance(komi, bool) or not isinstance(komi, Real) or not abs(komi) <= 1000:
        raise ValueError(f"komi must be a number from -1000 to 1000, such as 7.5, not {komi!r}.")
    doubled = math.floor(komi) + math.ceil(komi)  # scores are whole, so any fraction acts as a half
    return Game(f"Go, komi {float(komi):.10g}", (0, 0, 0, 0, doubled), moves, play, cap=100, label=label)
