"""The score of every plan against a crowd, by running totals. Compiled.

As a function of my plan, the result against one opponent changes only where I reach his number at a castle, and where
I pass it. So its differences along three castles are zero at all but 27 points. Those are added up over the crowd,
and running totals along the same castles then give the score of every plan, however large the crowd.

Two more castles come almost free. The *lane* castle runs along each row of the table, which is one SIMD vector. When
the *swept* castle gets one more soldier, only those who sent about as many alter the table. The rest are the *head*,
which is fixed for a sweep.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from gamesbook._native.caching import bare_helper, bare_jit
from gamesbook._native.lanes import aligned, read, where, write
from gamesbook.blotto.rules import Integers

ROW = 32  # numbers of soldiers at the lane castle
_MOST_ROWS = 150_000
TAIL = 5  # castles: the swept one, three of the table, and the lane castle


class Crowd(NamedTuple):
    """A crowd, laid out for `sweep`. Castles come in the order tail, head; opponents in that of the swept castle."""

    troops: Integers  # [castle, opponent]
    weights: Integers
    values: Integers
    sizes: Integers  # of each castle, how many numbers of soldiers are worth trying
    firsts: Integers  # the first opponent who sends each number to the swept castle, or more
    stencils: Integers  # [level or rise, lead, point, behind or level or ahead at the lane castle]
    lanes: Integers  # 0, 1, 2...

    @property
    def sweeps(self) -> tuple[int, ...]:
        """The choices of a sweep: its row of the lane castle, and its soldiers at each castle of the head."""
        return -(-int(self.sizes[TAIL - 1]) // ROW), *self.sizes[TAIL:].tolist()

    @property
    def sweep_work(self) -> int:
        """About how many rows a sweep reads."""
        table = int((self.sizes[1 : TAIL - 1] + 1).prod())
        return 3 * 27 * len(self.weights) + table + int(self.sizes[: TAIL - 1].prod()) // 2 + 10_000


class Desk(NamedTuple):
    """The working memory of `sweep`."""

    leads: Integers
    table: Integers
    plane: Integers
    line: Integers
    found: Integers  # a net, and the soldiers at each castle of the tail

    @classmethod
    def create(cls, crowd: Crowd, room: int) -> "Desk":
        """Return one with `room` for so many plans."""
        a, b, c = (int(size) + 1 for size in crowd.sizes[1:4])  # the spare place takes what falls outside
        rows = [aligned((count * ROW,), crowd.weights.dtype) for count in (a * b * c, b * c, c)]
        return cls(
            np.empty(len(crowd.weights), np.int32),
            rows[0],
            rows[1],
            rows[2],
            np.empty((room, 1 + TAIL), np.int64),
        )


def lay_out(plans: Integers, weights: Integers, values: Integers, soldiers: int) -> tuple[Crowd, list[int]]:
    """Return the crowd that faces `soldiers`, and its order of the castles. Those past the last are idle fillers."""
    sizes = [*np.minimum(plans.max(axis=0) + 2, soldiers + 1).tolist(), *[1] * TAIL]
    order = _roles(sizes, len(values))
    troops = np.pad(plans, ((0, 0), (0, TAIL)), constant_values=1).T[order]
    rank, worth = np.lexsort(troops[TAIL - 1 :: -1]), np.pad(values, (0, TAIL))[order]
    crowd = Crowd(
        np.ascontiguousarray(troops[:, rank], np.int32),
        weights[rank],
        worth,
        np.array(sizes)[order],
        np.searchsorted(troops[0, rank], np.arange(sizes[order[0]] + 1)),
        _stencils(worth).astype(weights.dtype),
        np.arange(ROW, dtype=np.int16),
    )
    return crowd, order


def _roles(sizes: list[int], castles: int) -> list[int]:
    """Give the tail the castles with the most choices that fit, so that the heads are few."""
    swept, *others = sorted(range(castles), key=lambda castle: -sizes[castle])
    others += range(castles, castles + TAIL - 1)
    lane = next((each for each in others if 1 < sizes[each] <= ROW), others[max(castles - 2, 0)])
    table: list[int] = []
    for castle in others:
        fits = sizes[castle] == 1 or math.prod(sizes[each] for each in [*table, castle]) <= _MOST_ROWS
        if fits and castle != lane and len(table) < 3:
            table.append(castle)
    return [swept, *table, lane, *(each for each in others if each < castles and each not in (lane, *table))]


def _stencils(values: Integers) -> Any:
    """Return the differences of one match for each lead outside the table, and their rise with the swept castle."""
    reach, outcomes = values.sum() + values[0], np.array([-1, 0, 1])
    axes = np.ix_(np.arange(-reach, reach + 1), *(value * outcomes for value in values[1:TAIL]))
    levels = np.sign(sum(axes))
    for axis in (1, 2, 3):
        levels = np.diff(levels, axis=axis, prepend=0)
    return np.array([levels, np.roll(levels, -values[0], axis=0) - levels]).reshape(2, -1, 27, 3)


@bare_helper
def _add(first: int, last: int, kind: int, shift: int, lowest: int, crowd: Crowd, desk: Desk) -> None:
    """Add a `kind` of stencil for some opponents, whose leads are off by `shift`."""
    troops, lanes = crowd.troops, read(crowd.lanes, 0, ROW)
    size_a, size_b, size_c = crowd.sizes[1], crowd.sizes[2], crowd.sizes[3]
    for index in range(first, last):
        o = np.uint64(index)
        stencil, lane = (
            crowd.stencils[kind, np.uint64(desk.leads[o] + shift)],
            min(max(troops[4, o] - lowest, -1), ROW),
        )
        behind, ahead, weight = lanes < lane, lanes > lane, crowd.weights[o]
        a, b, c = troops[1, o], troops[2, o], troops[3, o]
        for i in range(3):
            x = min(a + i - 1, size_a) if i else 0
            for j in range(3):
                y = min(b + j - 1, size_b) if j else 0
                for k in range(3):
                    z = min(c + k - 1, size_c) if k else 0
                    at, point = ((x * (size_b + 1) + y) * (size_c + 1) + z) * ROW, 9 * i + 3 * j + k
                    row = read(desk.table, at, ROW)
                    change = where(behind, row * 0 + stencil[point, 0], stencil[point, 1])
                    change = where(ahead, row * 0 + stencil[point, 2], change)
                    write(desk.table, at, row + change * weight)


@bare_helper
def _total_up(swept: int, lowest: int, most: int, floor: int, count: int, crowd: Crowd, desk: Desk) -> int:
    """Note the plans above `floor` among those that send the table and the lanes exactly `most` more than `lowest`."""
    size_a, size_b, size_c, lanes = (
        crowd.sizes[1],
        crowd.sizes[2],
        crowd.sizes[3],
        min(crowd.sizes[4] - lowest, ROW),
    )
    zero = read(desk.line, 0, ROW) * 0
    for a in range(min(size_a, most + 1)):
        for b in range(min(size_b, most - a + 1)):
            run, left, start = zero, most - a - b, (a * (size_b + 1) + b) * (size_c + 1)
            for c in range(min(size_c, left + 1)):
                run = run + read(desk.table, (start + c) * ROW, ROW)
                area = run + (read(desk.line, c * ROW, ROW) if b else zero)
                write(desk.line, c * ROW, area)
                at = (b * size_c + c) * ROW
                write(desk.plane, at, area + (read(desk.plane, at, ROW) if a else zero))
            for c in range(max(left - lanes + 1, 0), min(size_c, left + 1)):
                net = desk.plane[np.uint64((b * size_c + c) * ROW + left - c)]
                if net > floor:
                    if count == len(desk.found):
                        return count
                    plan = desk.found[count]
                    plan[0], plan[1], plan[2], plan[3], plan[4], plan[5] = (
                        net,
                        swept,
                        a,
                        b,
                        c,
                        lowest + left - c,
                    )
                    count += 1
    return count


@bare_jit
def sweep(head: Integers, lowest: int, soldiers: int, floor: int, crowd: Crowd, desk: Desk) -> int:
    """Put in ``desk.found`` the plans with this `head` whose net is above `floor`, until it is full. Return how many.

    They send the tail exactly `soldiers`, with one of the ROW numbers from `lowest` at the lane castle.
    """
    leads, value, count, firsts = desk.leads, crowd.values[0], 0, crowd.firsts
    for o in range(len(leads)):
        leads[o] = crowd.stencils.shape[1] // 2 - value
    for castle in range(len(head)):
        theirs, sent, worth = crowd.troops[TAIL + castle], head[castle], crowd.values[TAIL + castle]
        for o in range(len(leads)):
            leads[o] += worth * ((sent > theirs[o]) - (sent < theirs[o]))
    for cell in range(len(desk.table)):
        desk.table[cell] = 0
    for swept in range(min(crowd.sizes[0], soldiers - lowest + 1)):
        for part in range(2):
            if part:  # those whom I now tie
                first, last, kind, shift = firsts[swept], firsts[swept + 1], 1, 0
            elif swept:  # those whom I now beat
                first, last, kind, shift = firsts[swept - 1], firsts[swept], 1, value
            else:  # at first, all are ahead
                first, last, kind, shift = 0, len(leads), 0, 0
            _add(first, last, kind, shift, lowest, crowd, desk)
        count = _total_up(swept, lowest, soldiers - lowest - swept, floor, count, crowd, desk)
    return count
