"""Branch and bound over boxes of plans, compiled.

A box is a lowest and a highest number of soldiers for each castle. More soldiers never hurt, so no plan
in it scores more than its upper corner, although that corner usually sends too many to be a plan.
Scores are nets (see `gamesbook.blotto.matches`), and soldiers are counted in units.

An opponent who fares alike against both corners of a box is settled for every plan in it. Now and then the search
draws up a shorter *roster* without them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesbook._native.caching import bare_helper, bare_jit, helper
from gamesbook._native.intrinsics import trailing_zeros
from gamesbook._native.lanes import aligned, between, bits, highest, read, total, where, write
from gamesbook.blotto._kernels import LANES as _BLOCK
from gamesbook.blotto.proof.problem import Boxes, Problem
from gamesbook.blotto.rules import Integers

_MOST_CUTS = 24  # cuts tried for each castle of a box
_MOST_FOUND = 2048  # plans that one call returns
_LOWS, _WIDTHS = 128, 16  # of the ranges whose best cuts are remembered
_RIPE = 8  # cuts after which a roster may be shortened again
_GROUP = 16  # castles at a time
_LOW, _HIGH, _HARM, _CUT = range(4)  # what a box on the stack has for each castle
_NET, _ROSTER, _AGE, _SLACK, _EXCESS = range(5)  # what is noted of each box on the stack


class _Desk(NamedTuple):
    """The working memory of one call."""

    stack: NDArray[np.int32]  # [place, _LOW and so on, castle]
    notes: NDArray[np.int64]  # [place, _NET and so on]
    leads: Integers  # [place, opponent on its roster], of the upper corner
    troops: Integers  # [roster, castle, opponent]
    weights: Integers  # [roster, opponent]
    sizes: NDArray[np.uint64]  # of the rosters, in blocks
    settled: NDArray[np.int64]  # the net against those who are not on each
    kept: NDArray[np.uint32]
    known: NDArray[np.int32]  # [castle, low, width, harm or cut]; zero until it is worked out


def explore(
    boxes: Boxes, problem: Problem, need: int, effort: int, once: bool = False
) -> tuple[Boxes, NDArray[np.int64], int, int]:
    """Search `boxes` for plans with a net of `need` or more. With `once`, only cut each of them in two.

    Stop after about `effort` boxes. Return those still open, the best plans found, their net, and the
    number of boxes that cuts made. Finding a better plan raises `need` to its net.
    """
    castles, opponents = problem.troops.shape
    depth = 2 if once else min(max(2**23 // opponents, 16), 128)
    rosters = 1 if once else min(max(2**24 // problem.troops.size, 1), 8)
    desk = _Desk(
        aligned((depth, 4, castles + -castles % _GROUP), np.int32),
        np.empty((depth, 5), np.int64),
        aligned((depth + 1, opponents), problem.troops.dtype),
        aligned((rosters, castles, opponents), problem.troops.dtype),
        aligned((rosters, opponents), problem.weights.dtype),
        np.full(rosters, opponents // _BLOCK, np.uint64),
        np.zeros(rosters, np.int64),
        np.empty(opponents, np.uint32),
        np.zeros((castles, _LOWS, _WIDTHS, 2), np.int32),
    )
    desk.stack[0], desk.troops[0], desk.weights[0] = 0, problem.troops, problem.weights
    left = np.empty((2 * len(boxes) if once else depth, 2, castles), np.int64)
    found = np.empty((_MOST_FOUND, castles), np.int64)
    waiting, kept, count, need, made = _explore(boxes, problem, desk, need, effort, once, left, found)
    return np.concatenate((boxes[:waiting], left[:kept])), found[:count].copy(), need, made


# Indices are unsigned below, which spares Numba the test for a negative one.
_at = np.uint64
_Int = Any  # a number of any integer type


@bare_helper
def _set_leads(row: _Int, top: _Int, side: _Int, problem: Problem, desk: _Desk) -> None:
    """Put in a `row` of the leads those of the lower or upper corner of a box on the stack."""
    roster, (_, castles, room) = desk.notes[top, _ROSTER], desk.troops.shape
    for o in range(0, desk.sizes[roster] * _BLOCK, _BLOCK):
        lead = read(desk.leads, row * room + o, _BLOCK) * 0
        for c in range(castles):
            theirs = read(desk.troops, (roster * castles + c) * room + o, _BLOCK)
            lead = where(theirs < desk.stack[top, side, c], lead + problem.values[c], lead)
            lead = where(theirs > desk.stack[top, side, c], lead - problem.values[c], lead)
        write(desk.leads, row * room + o, lead)


@bare_helper
def _lower(
    row: _Int, source: _Int, roster: _Int, castle: _Int, old: _Int, new: _Int, value: _Int, desk: _Desk
) -> None:
    """Put in `row` the leads of `source`, after a castle goes down from `old` to `new` soldiers."""
    _, castles, room = desk.troops.shape
    o = 0
    while o < np.int64(desk.sizes[_at(roster)]) * _BLOCK:
        theirs = read(desk.troops, (roster * castles + castle) * room + o, _BLOCK)
        lead = read(desk.leads, source * room + o, _BLOCK)
        lead = where(between(theirs, new, old), lead - value, lead)
        write(desk.leads, row * room + o, where(between(theirs, new + 1, old + 1), lead - value, lead))
        o += _BLOCK


@bare_helper
def _payoff(lead: _Int, problem: Problem) -> _Int:
    if len(problem.payoffs):
        return problem.payoffs[_at(len(problem.payoffs) // 2 + lead)]
    return (lead > 0) - problem.loss * (lead < 0)


@bare_helper
def _net(row: _Int, roster: _Int, problem: Problem, desk: _Desk) -> _Int:
    net, size, room = desk.settled[_at(roster)], np.int64(desk.sizes[_at(roster)]), desk.leads.shape[1]
    if len(problem.payoffs):
        for o in range(size * _BLOCK):
            net += desk.weights[roster, o] * _payoff(desk.leads[row, o], problem)
        return net
    wins = losses = read(desk.weights, 0, _BLOCK) * 0
    for block in range(size):
        o = block * _BLOCK
        lead, weight = read(desk.leads, row * room + o, _BLOCK), read(desk.weights, roster * room + o, _BLOCK)
        wins, losses = where(lead > 0, wins + weight, wins), where(lead < 0, losses + weight, losses)
    return net + total(wins - losses * problem.loss)


@bare_helper
def _shorten_roster(top: _Int, problem: Problem, desk: _Desk) -> None:
    """Give the box on top of the stack a roster without the opponents that it has settled."""
    old, spare, size, kept = desk.notes[top, _ROSTER], len(desk.stack), 0, desk.kept
    _set_leads(spare, top, np.int64(_LOW), problem, desk)
    upper, lower, new = desk.leads[top], desk.leads[spare], old + 1
    for o in range(np.int64(desk.sizes[old]) * _BLOCK):
        kept[_at(size)] = o
        size += _payoff(upper[o], problem) != _payoff(lower[o], problem)
    for c in range(desk.troops.shape[1]):
        shorter, longer = desk.troops[new, c], desk.troops[old, c]
        for o in range(size):
            shorter[o] = longer[kept[o]]
    for o in range(size):
        upper[o], desk.weights[new, o] = upper[kept[o]], desk.weights[old, kept[o]]
    for o in range(size, size + -size % _BLOCK):  # fillers of no weight, whose leads must stay within a table
        upper[o], desk.weights[new, o] = upper[0], 0
        for c in range(desk.troops.shape[1]):
            desk.troops[new, c, o] = desk.troops[new, c, 0]
    desk.notes[top, _ROSTER], desk.sizes[new], desk.settled[new] = new, -(-size // _BLOCK), 0
    desk.settled[new] = desk.notes[top, _NET] - _net(top, new, problem, desk)


@helper
def _best_cut(
    castle: _Int, low: _Int, high: _Int, cuts: Integers, rank: Integers, stakes: NDArray[np.float64]
) -> tuple[_Int, _Int]:
    """Return the harm of the best cut of one castle's range, and the most soldiers of the lower half.

    The lower half's corner gives up the stakes above the cut, and the upper half ties down the soldiers
    below it. Both should hurt, so the harm is their product. A range with no stakes is halved, as a last resort.
    """
    best, cut = 1e-30 * (high - low), (low + high) // 2
    first, last = rank[castle, low], rank[castle, high]
    for i in range(first, last, 1 if last - first <= _MOST_CUTS else 1 + (last - first) // _MOST_CUTS):
        harm = (cuts[castle, i] + 1 - low) * (stakes[castle, last] - stakes[castle, i])
        if harm > best:
            best, cut = harm, cuts[castle, i]
    return np.float32(best).view(np.int32) | 255, cut


@bare_helper
def _set_range(top: _Int, castle: _Int, low: _Int, high: _Int, problem: Problem, desk: _Desk) -> None:
    """Give a castle of a box a range, and note its best cut. The harm has the castle in its lowest byte."""
    place, c, is_common = _at(top), _at(castle), (low < _LOWS) & (high - low < _WIDTHS)
    if is_common and desk.known[c, _at(low), _at(high - low), 0]:
        harm, cut = desk.known[c, _at(low), _at(high - low), 0], desk.known[c, _at(low), _at(high - low), 1]
    else:
        harm, cut = _best_cut(castle, low, high, problem.cuts, problem.rank, problem.stakes)
        if is_common:
            desk.known[c, low, high - low, 0], desk.known[c, low, high - low, 1] = harm, cut
    desk.stack[place, _LOW, c], desk.stack[place, _HIGH, c] = low, high
    desk.stack[place, _HARM, c], desk.stack[place, _CUT, c] = harm - castle, cut


@bare_helper
def _wider(top: _Int, first: _Int, limit: _Int, desk: _Desk) -> _Int:
    """Return, as bits, the castles of a group whose ranges are wider than `limit`."""
    room = desk.stack.shape[2]
    start = 4 * top * room + first
    return bits(read(desk.stack, start + room, _GROUP) - read(desk.stack, start, _GROUP) > limit)


@bare_jit
def _explore(
    boxes: Boxes,
    problem: Problem,
    desk: _Desk,
    need: int,
    effort: int,
    once: bool,
    left: Boxes,
    found: Integers,
) -> tuple[int, int, int, int, int]:
    """Return the numbers of `boxes` not begun, of boxes `left` and of plans `found`; the need; and the boxes made."""
    stack, notes, castles, room = desk.stack, desk.notes, boxes.shape[2], desk.stack.shape[2]
    waiting, kept, count, made = len(boxes), 0, 0, 0
    while waiting and effort > 0 and count < _MOST_FOUND and (once or not kept):
        waiting, top, effort = waiting - 1, np.int64(0), effort - castles
        slack, excess = problem.soldiers, -problem.soldiers
        for c in range(castles):
            _set_range(top, c, boxes[waiting, 0, c], boxes[waiting, 1, c], problem, desk)
            slack, excess = slack - boxes[waiting, 0, c], excess + boxes[waiting, 1, c]
        notes[0, _ROSTER], notes[0, _AGE], notes[0, _SLACK], notes[0, _EXCESS] = 0, _RIPE, slack, excess
        _set_leads(top, top, np.int64(_HIGH), problem, desk)
        notes[0, _NET] = _net(top, top, problem, desk)

        while top >= 0 and count < _MOST_FOUND and top < len(stack) - 1:
            here, above = _at(top), _at(top + 1)
            net, slack, excess = notes[here, _NET], notes[here, _SLACK], notes[here, _EXCESS]
            if net < need:
                top -= 1
                continue
            if not excess:
                if net > need:
                    need, count = net, 0
                for c in range(castles):
                    found[count, c] = stack[here, _HIGH, c]
                count, top = count + 1, top - 1
                continue
            if (
                net - need >= problem.wide_gap
                and notes[here, _AGE] >= _RIPE
                and notes[here, _ROSTER] + 1 < len(desk.sizes)
            ):
                _shorten_roster(top, problem, desk)
                notes[here, _AGE] = 0
            worst = 0
            for group in range(room // _GROUP):
                worst = max(worst, highest(read(stack, (4 * top + _HARM) * room + group * _GROUP, _GROUP)))
            castle, roster = 255 - (worst & 255), notes[here, _ROSTER]
            low, high, cut = (
                stack[here, _LOW, castle],
                stack[here, _HIGH, castle],
                np.int64(stack[here, _CUT, castle]),
            )
            notes[here, _AGE] += 1

            # The lower half goes on top. It has less to give up, which may raise its other lows.
            _lower(top + 1, top, roster, castle, high, cut, problem.values[castle], desk)
            notes[above, _NET] = _net(top + 1, roster, problem, desk)
            is_open = notes[above, _NET] >= need
            if is_open:
                for group in range(4 * room // _GROUP):
                    first = 4 * top * room + group * _GROUP
                    write(stack, first + 4 * room, read(stack, first, _GROUP))
                less, spare = excess - high + cut, slack
                _set_range(top + 1, castle, np.int64(low), cut, problem, desk)
                for group in range(room // _GROUP if less < slack else 0):
                    wide = _wider(top + 1, group * _GROUP, less, desk)
                    while wide:
                        c, wide = group * _GROUP + trailing_zeros(wide), wide & wide - 1
                        most = np.int64(stack[above, _HIGH, c])
                        spare -= most - less - stack[above, _LOW, c]
                        _set_range(top + 1, c, most - less, most, problem, desk)
                notes[above, _ROSTER], notes[above, _AGE] = roster, notes[here, _AGE]
                notes[above, _SLACK], notes[above, _EXCESS] = spare, less

            # The upper half stays here. It has less to spare, which may lower its other highs.
            slack -= cut + 1 - low
            for group in range(room // _GROUP):
                wide = _wider(top, group * _GROUP, slack, desk)
                wide &= ~(1 << castle % _GROUP if castle // _GROUP == group else 0)
                while wide:
                    c, wide = group * _GROUP + trailing_zeros(wide), wide & wide - 1
                    least, most = np.int64(stack[here, _LOW, _at(c)]), stack[here, _HIGH, _at(c)]
                    excess -= most - least - slack
                    _set_range(top, c, least, least + slack, problem, desk)
                    _lower(top, top, roster, c, most, least + slack, problem.values[_at(c)], desk)
            _set_range(top, castle, cut + 1, np.int64(high), problem, desk)
            if excess < notes[here, _EXCESS]:
                notes[here, _NET] = _net(top, roster, problem, desk)
            notes[here, _SLACK], notes[here, _EXCESS] = slack, excess
            top, made, effort = top + is_open, made + 2, effort - 2
            if effort <= 0 or once:
                break

        for place in range(top + 1):
            if notes[place, _NET] >= need:
                for c in range(castles):
                    left[kept, 0, c], left[kept, 1, c] = stack[place, _LOW, c], stack[place, _HIGH, c]
                kept += 1
    return waiting, kept, count, need, made
