"""How the kernels see any game: as rows of integers, and one compiled function that advances them.

A *position* is a header, then the game's state, then its masks of legal moves. `compiler` copies
`advance` for each game, with the names in capitals at the end of this file bound to that game's rules.

Chance moves in a position whose ``row[COUNT]`` is negative. There, ``advance(row, row, move, WEIGH)`` returns the
odds of a legal move and writes nothing, and the move's probability is those odds over ``-row[COUNT]``.
Likewise ``advance(row, row, ticket, ROLL)`` returns the move that holds a ticket from 0 to ``-row[COUNT] - 1``.
"""

from typing import Any

import numpy as np

from gamesbook._native.intrinsics import as_words, load, nth_bit, popcount, store
from gamesbook.ladder._engine.halting import halted
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, MAX_PLIES, NEXT, WIN

# The header. LEFT counts down to the cap, or down from UNCAPPED; COUNT is the number of legal moves;
# or, where chance moves, minus the sum of their odds.
RESULT, PLAYER, LEFT, COUNT, HEADER = range(5)
UNCAPPED = -1

# A result is player 0's half-points (0, 1 or 2), or one of these. Those below ONGOING are faults.
ONGOING, NO_MOVE, NO_END, BAD_SEQUEL, RAISED, STOPPED, BAD_ODDS = range(-1, -8, -1)

WEIGH, ROLL = -2, -4  # in place of a seed, which is odd
MAX_ODDS = 10**9  # in one position, all together
BAD_ODDS_MESSAGE = (  # for `Compiled.check`
    "the odds of the moves in state {state} are not allowed. They must all be 0 where the player picks the move. "
    f"Where chance does, they must all be positive whole numbers, with a sum of at most {MAX_ODDS:,}."
)

STRIDE = 0x9E3779B97F4A7C15 - 2**64  # between the counters of successive random numbers


def scramble(counter: int) -> int:
    """Return 64 random bits for a counter, by SplitMix64."""
    z = np.uint64(counter)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ z >> np.uint64(31))  # type: ignore[return-value]


def below(n: int, counter: int) -> int:
    """Return a random number from 0 to n - 1."""
    return (scramble(counter) & 0xFFFFFFFF) * n >> 32


def nth_move(masks: Any, n: int) -> int:
    """Return legal move number `n`."""
    chosen, first, rest = 0, 0, n
    for k in range(len(masks)):  # no early exit, which the processor would mispredict
        here = n >= 0
        chosen, first, rest = (masks[k], 64 * k, n) if here else (chosen, first, rest)
        n -= popcount(masks[k])
    move: int = first + nth_bit(chosen, rest)
    return move


def weigh(state: Any, player: int, move: int) -> int:
    """Return the odds of a legal move."""
    odds: int = as_words(ODDS(state, player, move), (0,))[0]
    return odds


def total_odds(state: Any, player: int, masks: Any, count: int) -> int:
    """Return the sum of the odds of all `count` moves, which is 0 if the player chooses; or else BAD_ODDS."""
    total = 0
    for n in range(count):
        odds = weigh(state, player, nth_move(masks, n))
        if odds < 0 or odds > MAX_ODDS - total or (n > 0 and (odds == 0) != (total == 0)):
            return BAD_ODDS
        total += odds
    return total


def rolled(state: Any, player: int, masks: Any, ticket: int) -> int:
    """Return the move that holds a `ticket`, when each in turn takes as many as its odds."""
    n, move = 0, 0
    while ticket >= 0:
        move = nth_move(masks, n)
        n, ticket = n + 1, ticket - weigh(state, player, move)
    return move


def half_points(sequel: int, player: int) -> int:
    """Turn a player's WIN, DRAW or LOSS into a result."""
    return sequel - LOSS if player == 0 else WIN - sequel


def advance(source: Any, target: Any, move: int, seed: int) -> int:
    """Write the position after `move` to `target` and return its result. Move -1 only lists the moves.

    With an odd `seed`, return instead the result of random play from there, in which chance keeps to its odds.
    A fault leaves in `target` the position where it arose. For WEIGH and ROLL, see the top of this file.
    """
    try:  # around one call only, since each line in here adds much to Numba's time
        return _advance(source, target, move, seed)
    except Exception:
        return RAISED


def _advance(source: Any, target: Any, move: int, seed: int) -> int:
    state, player, left = load(source, HEADER, STATE), source[PLAYER], source[LEFT]
    if CHANCE and seed == WEIGH:
        return weigh(state, player, move)
    if CHANCE and seed == ROLL:
        return rolled(state, player, load(source, HEADER + len(STATE), MASKS), move)
    counter, written = seed, False
    while True:
        result, masks, count = ONGOING, MASKS, 0
        if move >= 0:
            after, sequel = PLAY(state, player, move)
            state, left = as_words(after, STATE), left - 1
            if sequel != NEXT and sequel != AGAIN:
                result = half_points(sequel, player) if LOSS <= sequel <= WIN else BAD_SEQUEL
            player ^= sequel != AGAIN
        if result == ONGOING:
            masks = as_words(MOVES(state, player), MASKS)
            for k in range(len(masks)):
                count += popcount(masks[k])
                if CHECKED and masks[k] < 0:
                    return RAISED
            if count == 0 and STUCK != NEXT:
                result = half_points(STUCK, player)
            elif left == 0:
                result = half_points(DRAW, player)
            elif count == 0 or left <= UNCAPPED - MAX_PLIES:
                result = NO_MOVE if count == 0 else NO_END
            elif CHANCE:
                total = total_odds(state, player, masks, count)
                if total == BAD_ODDS:
                    result = BAD_ODDS
                elif total:
                    count = -total
        if not written or result < ONGOING:
            target[RESULT], target[PLAYER], target[LEFT], target[COUNT] = result, player, left, count
            store(target, HEADER, state)
            store(target, HEADER + len(state), masks)
            written = True
        if result != ONGOING or seed == 0:
            return result
        if halted():
            return STOPPED
        counter += STRIDE
        if CHANCE and count < 0:
            move = rolled(state, player, masks, below(-count, counter))
        else:
            move = nth_move(masks, below(count, counter))


def no_odds(state: Any, player: int, move: int) -> int:
    """Stand in for the odds of a game without chance."""
    return 0


MOVES: Any = None
PLAY: Any = None
CHECKED: Any = None  # whether plain Python takes over a step that has RAISED
CHANCE: Any = None  # whether the game has odds
ODDS: Any = None
STUCK: Any = None  # NEXT if being stuck is a fault
STATE: Any = None  # zeros in the shape of a state
MASKS: Any = None  # and of the masks of moves
