"""How the kernels see any game: as rows of integers, and one compiled function that advances them.

A *position* is a header, then the game's state, then its masks of legal moves. `compiler` copies
`advance` for each game, with the names in capitals at the end of this file bound to that game's rules.
"""

from typing import Any

import numpy as np

from gamesbook._native.intrinsics import as_words, load, nth_bit, popcount, store
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, MAX_PLIES, NEXT, WIN

# The header. LEFT counts down to the cap, or down from UNCAPPED; COUNT is the number of legal moves.
RESULT, PLAYER, LEFT, COUNT, HEADER = range(5)
UNCAPPED = -1

# A result is player 0's half-points (0, 1 or 2), or one of these. Those below ONGOING are faults.
ONGOING, NO_MOVE, NO_END, BAD_SEQUEL, RAISED, STOPPED = range(-1, -7, -1)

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


def half_points(sequel: int, player: int) -> int:
    """Turn a player's WIN, DRAW or LOSS into a result."""
    return sequel - LOSS if player == 0 else WIN - sequel


def advance(source: Any, target: Any, move: int, seed: int) -> int:
    """Write the position after `move` to `target` and return its result. Move -1 only lists the moves.

    With a `seed` other than 0, return instead the result of random play from there. A fault leaves in
    `target` the position where it arose.
    """
    try:
        return _advance(source, target, move, seed)
    except Exception:
        return RAISED


def _advance(source: Any, target: Any, move: int, seed: int) -> int:
    state, player, left = load(source, HEADER, STATE), source[PLAYER], source[LEFT]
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
            if count == 0 and STUCK != NEXT:
                result = half_points(STUCK, player)
            elif left == 0:
                result = half_points(DRAW, player)
            elif count == 0 or left <= UNCAPPED - MAX_PLIES:
                result = NO_MOVE if count == 0 else NO_END
        if not written or result < ONGOING:
            target[RESULT], target[PLAYER], target[LEFT], target[COUNT] = result, player, left, count
            store(target, HEADER, state)
            store(target, HEADER + len(state), masks)
            written = True
        if result != ONGOING or seed == 0:
            return result
        counter += STRIDE
        move = nth_move(masks, below(count, counter))


MOVES: Any = None
PLAY: Any = None
STUCK: Any = None  # NEXT if being stuck is a fault
STATE: Any = None  # zeros in the shape of a state
MASKS: Any = None  # and of the masks of moves
