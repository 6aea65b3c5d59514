"""The loops around a scoring function. They are compiled once for all functions, and also run as plain Python.

`play` is a function that plays one plan against a block of opponents, as [castle, opponent], and writes both
sides' whole points. Compiled, it returns True for a fault; the loops then stop, with that plan and block in `Desk`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesbook._native.caching import bare_jit
from gamesbook._native.freezing import compile_as
from gamesbook.blotto.rules import Integers

BLOCK = 64  # opponents in one call of `play`
MARGIN, WINS, POINTS = range(3)

Floats = NDArray[np.float64]


class Desk(NamedTuple):
    """What `play` reads and writes. Soldiers are counted in units."""

    plan: Integers
    blocks: Integers  # [block, castle, opponent]
    weights: Integers  # in the same order
    values: Floats
    points: Floats  # [side, opponent]


def _call(play: Any, desk: Desk, block: int, count: int) -> Any:
    return play(desk.plan, desk.blocks[block, :, :count], desk.points)


def _call_by_address(play: Any, desk: Desk, block: int, count: int) -> Any:
    troops = desk.blocks[block].ctypes.data
    return play(desk.plan.ctypes.data, troops, desk.values.ctypes.data, desk.points.ctypes.data, count)


compile_as(_call, _call_by_address)


@bare_jit
def play_pairs(
    play: Any,
    desk: Desk,
    plans: Integers,
    others: Integers,
    pairs: Integers,
    first: int,
    last: int,
    out: Floats,
) -> bool:
    """Write to `out` the points of some `pairs` of a plan and another, both [side, pair]. Return True for a fault."""
    while first < last:
        count = 0
        while count < BLOCK and first + count < last and pairs[0, first + count] == pairs[0, first]:
            count += 1
        for castle in range(len(desk.plan)):
            desk.plan[castle] = plans[pairs[0, first], castle]
            for o in range(count):
                desk.blocks[0, castle, o] = others[pairs[1, first + o], castle]
        if _call(play, desk, 0, count):
            return True
        for o in range(count):
            out[0, first + o], out[1, first + o] = desk.points[0, o], desk.points[1, o]
        first += count
    return False


@bare_jit
def try_moves(
    play: Any,
    desk: Desk,
    others: Integers,
    weights: Integers,
    ranking: int,
    plans: Integers,
    sizes: Integers,
    moves: Integers,
    best: Floats,
    chosen: Integers,
) -> bool:
    """Try each of `moves`, a (source, target), with each plan's size of move. Return True for a fault.

    A plan's last number is its soldiers at home. The first move with the highest net above the plan's own, and above
    `best`, goes into `chosen`, and its net into `best`. The opponents that a plan does not beat are played first,
    so that most moves are dropped before the rest: even beating all of those would not be enough.
    """
    plan, blocks, points, castles = desk.plan, desk.blocks, desk.points, len(desk.plan)
    opponents, total, loss = len(others), 0, int(ranking == MARGIN)
    for weight in weights:
        total += weight
    spare = len(blocks) - 1
    for p in range(len(plans)):
        for castle in range(castles):
            plan[castle] = plans[p, castle]
        front, back = 0, opponents
        for first in range(0, opponents, BLOCK):
            count = min(BLOCK, opponents - first)
            for o in range(count):
                for castle in range(castles):
                    blocks[spare, castle, o] = others[first + o, castle]
            if _call(play, desk, spare, count):
                return True
            for o in range(count):
                if ranking != POINTS and points[0, o] > points[1, o]:
                    seat = back = back - 1
                else:
                    seat, front = front, front + 1
                desk.weights[seat] = weights[first + o]
                for castle in range(castles):
                    blocks[seat // BLOCK, castle, seat % BLOCK] = blocks[spare, castle, o]

        for move in range(-1, len(moves)):  # -1 is to stand still
            source, target = (moves[move, 0], moves[move, 1]) if move >= 0 else (castles, castles)
            if move >= 0 and plans[p, source] < sizes[p]:
                continue
            for castle in range(castles):
                plan[castle] = plans[p, castle] + sizes[p] * (int(castle == target) - int(castle == source))
            net = 0.0 if ranking == POINTS else float(total)  # at most
            for first in range(0, opponents, BLOCK):
                count, shares = min(BLOCK, opponents - first), desk.weights[first:]
                if _call(play, desk, first // BLOCK, count):
                    return True
                if ranking == POINTS:
                    for o in range(count):
                        net += shares[o] * points[0, o]
                    continue
                dropped = 0
                for o in range(count):
                    mine, theirs = points[0, o], points[1, o]
                    dropped += (shares[o] if mine <= theirs else 0) + (
                        shares[o] & -loss if mine < theirs else 0
                    )
                net -= dropped
                if net <= best[p]:
                    break
            if net > best[p]:
                best[p], chosen[p, 0], chosen[p, 1] = net, source, target
    return False
