"""Kernels that list every state of a game, and solve it backwards from the finished ones.

A row of `states` is a tag, which holds the result and the player to move, and then the game's state.
"""

from typing import Any

import numpy as np

from gamesbook._native.caching import inlined
from gamesbook._native.intrinsics import nth_bit
from gamesbook.ladder._engine.jitting import kernel
from gamesbook.ladder._engine.positions import (
    BAD_ODDS,
    COUNT,
    HEADER,
    LEFT,
    NO_MOVE,
    ONGOING,
    PLAYER,
    RESULT,
    STOPPED,
    STRIDE,
    UNCAPPED,
    WEIGH,
)

EMPTY = -1  # in the hash table
FINISHED = 2  # the least tag of a finished state. A tag is 2 * (result - ONGOING) + player.
BATCH = 128  # states that are looked up together
UNDECIDED = 1  # a draw's half-point, which is what a state keeps if nobody can force a win


@inlined
def _home(table: Any, states: Any, row: int) -> int:
    """Return the first place in the hash table to look for the state in ``states[row]``."""
    mixed = 0
    for k in range(states.shape[1]):
        mixed = (mixed ^ states[row, k]) * STRIDE
        mixed ^= mixed >> 29 & 0x7FFFFFFFF
    return (mixed * STRIDE >> 32) & len(table) - 1


@inlined
def _slot(table: Any, states: Any, row: int, slot: int) -> int:
    """Return where, from `slot` on, the hash table has or would put the state in ``states[row]``."""
    while table[slot] != EMPTY:
        differ = 0
        for k in range(states.shape[1]):
            differ |= states[table[slot], k] ^ states[row, k]
        if not differ:
            break
        slot = slot + 1 & len(table) - 1
    return slot


@inlined
def _write(position: Any, states: Any, row: int) -> None:
    states[row, 0] = 2 * (position[RESULT] - ONGOING) + position[PLAYER]
    for k in range(1, states.shape[1]):
        states[row, k] = position[HEADER + k - 1]


@kernel
def find(table: Any, states: Any, spare: int, positions: Any) -> Any:
    """Return the row of each position, or EMPTY. Row `spare` is overwritten."""
    rows = np.empty(len(positions), np.int64)
    for i in range(len(positions)):
        _write(positions[i], states, spare)
        rows[i] = table[_slot(table, states, spare, _home(table, states, spare))]
    return rows


@kernel
def merge(table: Any, states: Any, known: int, numbers: Any) -> int:
    """Fill in the `numbers` of the states that follow the `known` rows, and keep only those that are new.

    Return how many are now known.
    """
    first, homes = known, np.empty(BATCH, np.int64)
    for start in range(0, len(numbers), BATCH):
        batch = range(start, min(start + BATCH, len(numbers)))
        for i in batch:
            homes[i - start] = _home(table, states, first + i)
        for i in batch:  # these reads only fill the cache, but unlike those below they can all wait at once
            numbers[i] = states[max(table[homes[i - start]], 0), 0]
        for i in batch:
            slot = _slot(table, states, first + i, homes[i - start])
            if table[slot] == EMPTY:
                for k in range(states.shape[1]):
                    states[known, k] = states[first + i, k]
                table[slot], known = known, known + 1
            numbers[i] = table[slot]
    return known


@kernel
def expand(
    advance: Any, scratch: Any, graph: Any, first: int, last: int, spare: int, to_cap: bool, stop: Any
) -> int:
    """Write the successors of some rows from row `spare` on, and count them in `ends`.

    Where chance moves, note its `odds`. The successors are at the game's cap if `to_cap`.
    Return ONGOING; or a fault, with its position in ``scratch[1]``.
    """
    states, ends, odds = graph
    here, there, edge = scratch[0], scratch[1], ends[first]
    source, target = np.int64(here.ctypes.data), np.int64(there.ctypes.data)
    masks = HEADER + states.shape[1] - 1
    for row in range(first, last):
        if states[row, 0] < FINISHED:
            here[PLAYER], here[LEFT] = states[row, 0], UNCAPPED
            for k in range(1, states.shape[1]):
                here[HEADER + k - 1] = states[row, k]
            advance(source, source, -1, 0)
            for k in range(masks, len(here)):
                while here[k]:
                    if stop[0]:
                        return STOPPED
                    move = 64 * (k - masks) + nth_bit(here[k], 0)
                    result = advance(source, target, move, 0)
                    if to_cap and result in (NO_MOVE, BAD_ODDS):  # nobody has to move there
                        there[RESULT] = ONGOING
                    elif result < ONGOING:
                        return int(result)
                    if here[COUNT] < 0:
                        odds[edge] = advance(source, source, move, WEIGH)
                    here[k] &= here[k] - 1
                    _write(there, states, spare)
                    spare, edge = spare + 1, edge + 1
        ends[row + 1] = edge
    return ONGOING


@kernel
def settle(tags: Any, ends: Any, targets: Any, results: Any, plies: Any, stop: Any) -> None:
    """Fill in each state's result under perfect play, and the plies to a forced win.

    A state is won once one move wins, and lost once all moves lose. The queue holds states in order of their
    distance from the end, so the winner hurries and the loser delays. What is never decided is a draw.
    """
    n = len(tags)
    starts, sources = np.zeros(n + 1, np.int64), np.empty(ends[n], np.int32)
    for edge in range(ends[n]):
        if stop[0]:
            return
        starts[targets[edge]] += 1
    for row in range(n):
        starts[row + 1] += starts[row]
    hopes, queue, waiting = np.empty(n, np.int16), np.empty(n, np.int32), 0
    for row in range(n):
        if stop[0]:
            return
        for edge in range(ends[row], ends[row + 1]):
            starts[targets[edge]] -= 1
            sources[starts[targets[edge]]] = row
        hopes[row], plies[row] = ends[row + 1] - ends[row], 0
        results[row] = UNDECIDED if tags[row] < FINISHED else tags[row] // 2 + ONGOING
        if results[row] != UNDECIDED:
            queue[waiting], waiting = row, waiting + 1

    done = 0
    while done < waiting and not stop[0]:
        row, done = queue[done], done + 1
        for edge in range(starts[row], starts[row + 1]):
            source = sources[edge]
            if results[source] == UNDECIDED:
                hopes[source] -= 1
                if hopes[source] == 0 or results[row] == 2 - 2 * tags[source]:
                    results[source], plies[source] = results[row], plies[row] + 1
                    queue[waiting], waiting = source, waiting + 1
