"""Kernels that bound the first player's expected result in a game with chance.

`moves` is the tags, ends, targets and odds that `graph` describes. Each state has a lower and an upper bound.
Every step keeps them true, rounding included, so they may be read at any time.
"""

from typing import Any

import numpy as np

from gamesbook._native.caching import inlined
from gamesbook.ladder._engine.jitting import kernel

ROUNDING = 2.0**-52  # twice the most that one operation can be out, as a share of its result
SETTLED = 1e-13  # a sweep that moves no bound further than this is the last
MAX_SWEEPS = 10**8
SWEEPS_A_STALL = 8  # between the searches for stalling play


@inlined
def _look_ahead(moves: Any, bounds: Any, state: int) -> tuple[float, float]:
    """Return the bounds of an unfinished state that follow from those of its successors."""
    tags, ends, targets, odds = moves
    first, end = ends[state], ends[state + 1]
    least_low, least_high, most_low, most_high = 1.0, 1.0, -1.0, -1.0
    sum_low, sum_high, total = 0.0, 0.0, 0.0
    for edge in range(first, end):
        low, high, weight = bounds[targets[edge], 0], bounds[targets[edge], 1], odds[edge]
        least_low, least_high = min(least_low, low), min(least_high, high)
        most_low, most_high = max(most_low, low), max(most_high, high)
        sum_low, sum_high, total = sum_low + weight * low, sum_high + weight * high, total + weight
    if total:
        slack = (end - first + 2) * ROUNDING
        return max(sum_low / total - slack, least_low), min(sum_high / total + slack, most_high)
    return (least_low, least_high) if tags[state] else (most_low, most_high)


@kernel
def step_back(moves: Any, count: int, later: Any, bounds: Any, stop: Any) -> bool:
    """Bound the first `count` states, given the bounds one ply `later`. Tell whether any differ from those."""
    ends, changed = moves[1], False
    for state in range(count):
        if stop[0]:
            break
        if ends[state] < ends[state + 1]:
            low, high = _look_ahead(moves, later, state)
            changed |= low != later[state, 0] or high != later[state, 1]
            bounds[state, 0], bounds[state, 1] = low, high
    return changed


@kernel
def components(ends: Any, targets: Any, count: int, stop: Any) -> tuple[Any, Any]:
    """Group the unfinished states that can all reach each other, by Tarjan's algorithm.

    Group k is ``order[starts[k]:starts[k + 1]]``. No move leads to a later group, and within a group a state
    comes before its successors as far as cycles allow.
    """
    entered, earliest = np.zeros(count, np.int32), np.empty(count, np.int32)
    path, tried = np.empty(count, np.int32), np.zeros(count, np.int16)
    order, starts = np.empty(count, np.int32), np.zeros(count + 1, np.int32)
    depth, clock, placed, groups = 0, 1, 0, 0
    waiting = count  # order[waiting:] is a stack of the states that are fully searched but have no group
    path[0], entered[0], earliest[0] = 0, 1, 1
    while depth >= 0 and not stop[0]:
        state = path[depth]
        edge = ends[state] + tried[state]
        if edge < ends[state + 1]:
            target = targets[edge]
            if ends[target] == ends[target + 1]:
                tried[state] += 1
            elif entered[target]:
                earliest[state] = min(earliest[state], earliest[target])
                tried[state] += 1
            else:
                depth, clock = depth + 1, clock + 1
                path[depth], entered[target], earliest[target] = target, clock, clock
            continue
        depth, waiting = depth - 1, waiting - 1
        order[waiting] = state
        if earliest[state] == entered[state]:
            while waiting < count and entered[order[waiting]] >= entered[state]:
                order[placed], earliest[order[waiting]] = order[waiting], count + 1
                placed, waiting = placed + 1, waiting + 1
            groups += 1
            starts[groups] = placed
    return order, starts[: groups + 1]


@kernel
def close_in(moves: Any, order: Any, starts: Any, bounds: Any, floors: Any, stop: Any) -> None:
    """Tighten the bounds of some `components` in turn, until they stop moving."""
    for group in range(len(starts) - 1):
        first, end = starts[group], starts[group + 1]
        for sweep in range(1, MAX_SWEEPS):
            moved, gap = 0.0, 0.0
            for k in range(end - 1, first - 1, -1):
                if stop[0]:
                    return
                state = order[k]
                low, high = _look_ahead(moves, bounds, state)
                low, high = max(low, bounds[state, 0]), min(high, bounds[state, 1])
                moved = max(moved, low - bounds[state, 0], bounds[state, 1] - high)
                bounds[state, 0], bounds[state, 1], gap = low, high, max(gap, high - low)
            if gap <= SETTLED:
                break
            if moved <= SETTLED or sweep % SWEEPS_A_STALL == 0:
                for player in range(2):
                    moved = max(moved, _stall(moves, order[first:end], player, bounds, floors, stop))
                if moved <= SETTLED:
                    break
        for k in range(first, end):
            floors[order[k]] = np.nan


@inlined
def _stall(moves: Any, group: Any, player: int, bounds: Any, floors: Any, stop: Any) -> float:
    """Improve a player's bounds by their option to keep play going for ever, and return the largest gain.

    Looking ahead never finds this draw, since any bound on a cycle supports itself. A state's floor, from the
    player's side, is the highest x up to 0 such that whatever the dice do, they can either stay in the group for
    ever or reach a state already known to be worth x to them. With this step, the bounds meet.
    """
    tags, ends, targets, odds = moves
    sign, falling, gain = 1 - 2 * player, True, 0.0
    for state in group:
        floors[state] = 0
    while falling:
        falling = False
        for state in group[::-1]:
            if stop[0]:
                return 0.0
            if floors[state] <= sign * bounds[state, player]:
                continue
            chooses = tags[state] == player and odds[ends[state]] == 0
            floor = -1.0 if chooses else 1.0
            for edge in range(ends[state], ends[state + 1]):
                worth = sign * bounds[targets[edge], player]
                if floors[targets[edge]] > worth:  # outside the group, floors are NaN
                    worth = floors[targets[edge]]
                floor = max(floor, worth) if chooses else min(floor, worth)
            if floor < floors[state]:
                floors[state], falling = floor, True
    for state in group:
        if floors[state] > sign * bounds[state, player]:
            gain = max(gain, floors[state] - sign * bounds[state, player])
            bounds[state, player] = sign * floors[state]
    return gain
