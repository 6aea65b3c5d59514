"""UCT for any game. The rules arrive as a function pointer, so these kernels are compiled once for all games."""

from typing import Any

import numpy as np

from gamesbook._native.caching import inlined
from gamesbook._native.intrinsics import LANES, highest_bound, nth_bit, popcount
from gamesbook.ladder._engine.jitting import kernel
from gamesbook.ladder._engine.positions import COUNT, ONGOING, PLAYER, RESULT, STOPPED, STRIDE, scramble

NODE = np.dtype(
    [
        ("visits", "u4"),
        ("points", "u4"),  # in halves, of the player who moved here
        ("child", "u4"),  # the newest child; or, once `width` is set, the first of a row of them
        ("link", "u4"),  # the next older sibling; or, in a row, the parent
        ("leaf", "u4"),  # where following the highest bounds from here would end
        ("position", "u4"),
        ("width", "u2"),  # the number of children, once every move has been tried
        ("move", "i2"),
        ("mover", "u1"),
    ],
    align=True,
)

_scramble = inlined(scramble)


@kernel
def grow(advance: Any, masks: int, memory: Any, iterations: int, seed: int, stop: Any) -> int:
    """Grow a tree from ``positions[0]``. Return ONGOING, or a fault with its position in ``positions[0]``.

    An iteration adds one position and at most two nodes: when a node has tried all its moves, its children
    are copied side by side, where their `means` and `doubts` (1 / sqrt(visits)) are quick to compare.
    The root, ``nodes[0]``, ends with its children in a row.
    """
    nodes, means, doubts, positions, urges = memory
    address, size = np.int64(positions.ctypes.data), positions.strides[0]
    _clear(nodes[0], 0, -1, 0)
    used, filled = 1, 1
    for _ in range(iterations):
        if stop[0]:
            return STOPPED
        index = nodes[0].leaf  # select
        node = nodes[index]
        at = node.position
        result = positions[at, RESULT]
        if result == ONGOING:  # expand, and play out
            seed += STRIDE
            luck = _scramble(seed)
            n, k = (luck & 0xFFFFFFFF) * positions[at, COUNT] >> 32, masks
            while n >= popcount(positions[at, k]):
                n, k = n - popcount(positions[at, k]), k + 1
            bit = nth_bit(positions[at, k], n)
            positions[at, k] ^= 1 << bit  # what is left in a position are its untried moves
            positions[at, COUNT] -= 1
            move = 64 * (k - masks) + bit
            result = advance(address + at * size, address + filled * size, move, luck | 1)
            if result < ONGOING:
                _copy(positions, filled, positions, 0)
                return int(result)
            new = nodes[np.uint32(used)]
            _clear(new, filled, move, positions[at, PLAYER])
            new.visits, new.points = 1, 2 - result if new.mover else result
            new.link, node.child = node.child, used
            used, filled = used + 1, filled + 1
            if positions[at, COUNT] == 0:
                used = _line_up(nodes, means, doubts, index, used)

        # A node's best child changes only when it is visited. So each parent chooses now, for its next visit.
        while index:  # back up
            parent = nodes[node.link]
            visits, points = node.visits + 1, node.points + (2 - result if node.mover else result)
            share = np.float32(1) / np.float32(visits)
            mean, doubt = np.float32(0.5) * np.float32(points) * share, np.sqrt(share)
            best = _choose(parent, urges[parent.visits + 1], means, doubts, index, mean, doubt)
            parent.leaf = nodes[best].leaf
            node.visits, node.points, means[index], doubts[index] = visits, points, mean, doubt
            index, node = node.link, parent
        node.visits += 1
    if not nodes[0].width:
        _line_up(nodes, means, doubts, 0, used)
    return ONGOING


@inlined
def _clear(node: Any, position: int, move: int, mover: int) -> None:
    node.visits = node.points = node.child = node.leaf = node.width = 0
    node.position, node.move, node.mover = position, move, mover


@inlined
def _choose(
    parent: Any, urge: float, means: Any, doubts: Any, changed: int, mean: float, doubt: float
) -> int:
    """Return the child with the highest bound. Child `changed` has a new `mean` and `doubt`, not yet stored."""
    first, end = np.int64(parent.child), np.int64(parent.child + parent.width)
    best = np.int64(np.float32(mean + urge * doubt).view(np.uint32) & -LANES) << 32 | changed
    while True:
        bound = highest_bound(means, doubts, first, end - first, changed - first, urge)
        best = max(best, (bound & -LANES) << 32 | first + (bound & LANES - 1))
        first += LANES
        if first >= end:
            return np.uint32(best)  # type: ignore[return-value]


@inlined
def _line_up(nodes: Any, means: Any, doubts: Any, index: int, used: int) -> int:
    """Copy a node's children, each visited once, into a row from `used`, and return the next free node."""
    parent, best = nodes[index], 0
    child, parent.child = parent.child, used
    while child:
        at = np.uint32(used)
        nodes[at], means[at], doubts[at] = nodes[child], np.float32(0.5) * np.float32(nodes[child].points), 1
        best = max(best, int(np.int64(nodes[at].points) << 32 | used))
        nodes[at].link, nodes[at].leaf = index, at
        child, used = nodes[child].link, used + 1
    parent.width, parent.leaf = used - parent.child, best & 0xFFFFFFFF
    return used


@inlined
def _copy(source: Any, row: int, target: Any, to: int) -> None:
    for k in range(source.shape[1]):
        target[to, k] = source[row, k]


@kernel
def favourite(nodes: Any) -> int:
    """Return the root's most visited move. Ties go to the most points, and then to chance."""
    best = nodes[nodes[0].child]
    for child in range(nodes[0].child, nodes[0].child + nodes[0].width):
        if (nodes[child].visits, nodes[child].points) > (best.visits, best.points):
            best = nodes[child]
    return int(best.move)


@kernel
def play_games(
    advance: Any,
    masks: int,
    memory: Any,
    trail: Any,
    iterations: Any,
    seeds: Any,
    results: Any,
    stop: Any,
) -> int:
    """Play a game from ``trail[0]`` for each seed, in which player p searches ``iterations[game, p]`` times a move.

    Fill in `results`, leave the positions of the last game in `trail`, and return its length; or a fault,
    as `grow` does.
    """
    nodes, _, _, positions, _ = memory
    address, size, ply = np.int64(trail.ctypes.data), trail.strides[0], 0
    for game in range(len(seeds)):
        ply = 0
        while trail[ply, RESULT] == ONGOING:
            _copy(trail, ply, positions, 0)
            budget = 1 if trail[ply, COUNT] == 1 else iterations[game, trail[ply, PLAYER]]
            seed = _scramble(seeds[game] + ply * STRIDE)
            fault = grow(advance, masks, memory, budget, seed, stop)
            if fault < ONGOING:
                return int(fault)
            advance(address + ply * size, address + (ply + 1) * size, favourite(nodes), 0)
            ply += 1
        results[game] = trail[ply, RESULT]
    return ply
