"""UCT for any game. The rules arrive as a function pointer, so these kernels are compiled once for all games."""

from typing import Any

import numpy as np

from gamesbook._native.caching import inlined
from gamesbook._native.intrinsics import LANES, as_step, highest_bound, nth_bit, popcount, prefetch
from gamesbook.ladder._engine.jitting import kernel
from gamesbook.ladder._engine.positions import COUNT, ONGOING, PLAYER, RESULT, ROLL, STOPPED, STRIDE, scramble

NODE = np.dtype(
    [
        ("visits", "u4"),
        ("points", "u4"),  # in halves, of the player who moved here
        ("child", "u4"),  # the newest child; or, once `width` is set, the first of a row of them
        ("link", "u4"),  # the next older sibling; or, in a row or after a roll, the parent
        ("leaf", "u4"),  # where following the highest bounds from here would end: at a roll, at the latest
        ("position", "u4"),  # of that leaf
        ("width", "u2"),  # the number of children, once every move has been tried
        ("move", "i2"),
        ("mover", "u1"),
    ],
    align=True,
)
NODE_SIZE = NODE.itemsize
_HALF_WORD = 0xFFFFFFFF

_scramble = inlined(scramble)


@kernel
def grow(advance: Any, masks: int, memory: Any, iterations: int, seed: int, hurry: bool, stop: Any) -> int:
    """Grow a tree from ``positions[0]``. Return ONGOING, or a fault with its position in ``positions[0]``.

    In a `hurry`, stop once the iterations that are left could not change the `favourite`.

    An iteration adds one position and at most two nodes: when a node has tried all its moves, its children
    are copied side by side, where their `means` and `doubts` (1 / sqrt(visits)) are quick to compare.
    The root, ``nodes[0]``, is a choice, and ends with its children in a row.

    Where chance moves, each visit rolls afresh. The outcomes seen so far are the node's children, in a chain
    through `siblings`. That is None for a game without chance, for which Numba compiles a kernel of its own.
    """
    nodes, means, doubts, positions, urges, siblings = memory
    address, size = np.int64(positions.ctypes.data), positions.strides[0]
    _clear(nodes[0], 0, -1, 0)
    first_node, used, filled = np.int64(nodes.ctypes.data), 1, 1
    for left in range(iterations, 0, -1):
        if stop[0]:
            return STOPPED
        if hurry and left % 64 == 0 and _lead(nodes) > left:
            break
        index, at, move, seed = _select(advance, nodes, positions, siblings, seed)
        node, result = nodes[index], positions[at, RESULT]
        if result == ONGOING:  # expand, and play out
            prefetch(first_node + node.child * NODE_SIZE)  # for `_line_up`
            seed += STRIDE
            luck, rolls = _scramble(seed), _rolls(positions, at, siblings)
            if not rolls:
                move = _pick(positions, at, masks, luck)
                positions[at, masks + (move >> 6)] ^= 1 << (move & 63)  # what is left are the untried moves
                positions[at, COUNT] -= 1
            elif move < 0:
                _copy(positions, at, positions, 0)
                return int(move)
            result = advance(address + at * size, address + filled * size, move, luck | 1)
            if result < ONGOING:
                _copy(positions, filled, positions, 0)
                return int(result)
            new = nodes[np.uint32(used)]
            _clear(new, filled, move, positions[at, PLAYER])
            new.visits, new.points = 1, 2 - result if new.mover else result
            new.link, node.child = node.child, used
            if rolls:
                _adopt(nodes, siblings, index, used)
            used, filled = used + 1, filled + 1
            if positions[at, COUNT] == 0:
                used = _line_up(nodes, means, doubts, index, used)

        # A node's best child changes only when it is visited. So each parent chooses now, for its next visit.
        while index:  # back up
            parent = nodes[node.link]
            visits, points = node.visits + 1, node.points + (2 - result if node.mover else result)
            share = np.float32(1) / np.float32(visits)
            mean, doubt = np.float32(0.5) * np.float32(points) * share, np.sqrt(share)
            if _chooses(parent, siblings):
                best = _choose(parent, urges[parent.visits + 1], means, doubts, index, mean, doubt)
                leaf, at = nodes[best].leaf, nodes[best].position
                parent.leaf, parent.position = leaf, at
                prefetch(
                    first_node + leaf * NODE_SIZE
                )  # in a large tree, most time goes on waiting for memory
                prefetch(address + at * size)
                prefetch(address + at * size + size - 1)
            node.visits, node.points, means[index], doubts[index] = visits, points, mean, doubt
            index, node = node.link, parent
        node.visits += 1
    if not nodes[0].width:
        _line_up(nodes, means, doubts, 0, used)
    return ONGOING


@inlined
def _select(advance: Any, nodes: Any, positions: Any, siblings: Any, seed: int) -> tuple[int, int, int, int]:
    """Return the node to expand and its position; its new outcome, or a fault, if it is a roll; and the next seed."""
    index, at, move = nodes[0].leaf, nodes[0].position, 0
    if siblings is not None:
        while positions[at, COUNT] < 0:
            seed += STRIDE
            move, child = _roll(advance, positions, at, _scramble(seed)), nodes[index].child
            while child and nodes[child].move != move:
                child = siblings[child]
            if not child:
                break
            index, at = nodes[child].leaf, nodes[child].position
    return index, at, move, seed


@inlined
def _lead(nodes: Any) -> int:
    """Return how many more visits the root's favourite has than any other move."""
    most = next_most = 0
    for child in range(nodes[0].child, nodes[0].child + nodes[0].width):
        visits: Any = np.int64(nodes[child].visits)
        most, next_most = max(most, visits), max(next_most, min(most, visits))
    return most - next_most


@inlined
def _chooses(parent: Any, siblings: Any) -> bool:
    return True if siblings is None else bool(parent.width)


@inlined
def _rolls(positions: Any, row: int, siblings: Any) -> bool:
    return False if siblings is None else bool(positions[row, COUNT] < 0)


@inlined
def _adopt(nodes: Any, siblings: Any, parent: int, child: int) -> None:
    """Make the new outcome of a roll ready to be visited."""
    if siblings is not None:
        siblings[child], nodes[child].link, nodes[child].leaf = nodes[child].link, parent, child


@inlined
def _roll(advance: Any, positions: Any, row: int, luck: int) -> int:
    """Return the move that chance picks, or a fault."""
    address = np.int64(positions.ctypes.data) + np.int64(row) * positions.strides[0]
    return advance(address, address, (luck & 0xFFFFFFFF) * -positions[row, COUNT] >> 32, ROLL)  # type: ignore[no-any-return]


@inlined
def _pick(positions: Any, row: int, masks: int, luck: int) -> int:
    """Return one of a position's moves, each as likely as the next."""
    n, k = (luck & 0xFFFFFFFF) * positions[row, COUNT] >> 32, masks
    while n >= popcount(positions[row, k]):
        n, k = n - popcount(positions[row, k]), k + 1
    move: int = 64 * (k - masks) + nth_bit(positions[row, k], n)
    return move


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
    parent.position = nodes[parent.leaf].position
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
def small_search(
    address: int, masks: int, start: Any, iterations: int, seed: int, urges: Any, siblings: Any
) -> Any:
    """Search in one call, from a user's `seed` below 2**63 and the `address` of the rules.

    Return the favourite, then each move tried with its visits and points, in one row; or nothing after a fault.
    """
    slots = 2 * iterations + 1 + LANES
    nodes, positions = np.empty(slots, NODE), np.empty((iterations + 1, len(start)), np.int64)
    memory = nodes, np.empty(slots, np.float32), np.empty(slots, np.float32), positions, urges, siblings
    stop = np.empty(1, np.bool_)
    stop[0] = False
    for k in range(len(start)):
        positions[0, k] = start[k]
    sound = grow(as_step(address), masks, memory, iterations, first_luck(seed), False, stop) == ONGOING
    found = np.empty(1 + 3 * nodes[0].width if sound else 0, np.int64)
    if sound:
        found[0] = favourite(nodes)
        for k in range(nodes[0].width):
            child = nodes[nodes[0].child + k]
            found[3 * k + 1], found[3 * k + 2], found[3 * k + 3] = child.move, child.visits, child.points
    return found


@inlined
def first_luck(seed: int) -> int:
    """Return the first word of NumPy's ``SeedSequence(seed)``, which takes NumPy as long as 100 playouts."""
    pool, factor = np.empty(4, np.int64), 0x43B0D7E5
    for k in range(4):
        pool[k], factor = _hash(seed >> 32 * k & _HALF_WORD if k < 2 else 0, factor, 0x931E8875)
    for source in range(4):
        for target in range(4):
            if source != target:
                hashed, factor = _hash(pool[source], factor, 0x931E8875)
                mixed = (0xCA01F9DD * pool[target] - 0x4973F715 * hashed) & _HALF_WORD
                pool[target] = mixed ^ mixed >> 16
    low, factor = _hash(pool[0], 0x8B51F9DD, 0x58F38DED)
    luck: int = _hash(pool[1], factor, 0x58F38DED)[0] << 32 | low
    return luck


@inlined
def _hash(value: int, factor: int, step: int) -> tuple[int, int]:
    after = factor * step & _HALF_WORD
    value = (value ^ factor) * after & _HALF_WORD
    return value ^ value >> 16, after


@kernel
def play_games(
    advance: Any,
    masks: int,
    memory: Any,
    trail: Any,
    iterations: Any,
    seeds: Any,
    results: Any,
    lengths: Any,
    moves: Any,
    stop: Any,
) -> int:
    """Play a game from ``trail[0]`` for each seed, in which player p searches ``iterations[game, p]`` times a move.

    Fill in `results` and `lengths`, and as many of all the games' `moves` as there is room for. Leave the positions
    of the last game in `trail`. Return ONGOING, or a fault as `grow` does.
    """
    nodes, positions = memory[0], memory[3]
    address, size, made = np.int64(trail.ctypes.data), trail.strides[0], 0
    for game in range(len(seeds)):
        ply = 0
        while trail[ply, RESULT] == ONGOING:
            if stop[0]:
                return STOPPED
            budget, seed = iterations[game, trail[ply, PLAYER]], _scramble(seeds[game] + ply * STRIDE)
            if trail[ply, COUNT] < 0:
                move = _roll(advance, trail, ply, seed)
                if move < 0:
                    _copy(trail, ply, positions, 0)
                    return int(move)
            elif budget == 1 or trail[ply, COUNT] == 1:  # as `grow` would choose, without its playout
                move = _pick(trail, ply, masks, _scramble(seed + STRIDE))
            else:
                _copy(trail, ply, positions, 0)
                fault = grow(advance, masks, memory, budget, seed, True, stop)
                if fault < ONGOING:
                    return int(fault)
                move = favourite(nodes)
            fault = advance(address + ply * size, address + (ply + 1) * size, move, 0)
            if fault < ONGOING:
                _copy(trail, ply + 1, positions, 0)
                return int(fault)
            if made < len(moves):
                moves[made] = move
            ply, made = ply + 1, made + 1
        results[game], lengths[game] = trail[ply, RESULT], ply
    return ONGOING
