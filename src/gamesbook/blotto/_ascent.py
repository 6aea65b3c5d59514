"""The compiled climb, where the outcomes of the castles decide a match. Leads are as in `_kernels`.

For each castle it keeps two *bars*: the lead that I need against each opponent to be level after sending more
there, and after sending fewer. A move changes the bars of two castles only, and to score one is to count the leads
above and below a bar, a BLOCK of opponents at a time.
"""

from typing import NamedTuple

import numpy as np

from gamesbook._native.caching import bare_helper, bare_jit
from gamesbook._native.intrinsics import BLOCK, count_above
from gamesbook._native.lanes import aligned
from gamesbook.blotto import _kernels, matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers

_ENDLESS = 2**62


class Hill(NamedTuple):
    """A field and its rules as arrays. Soldiers are counted in units of ``rules.step``."""

    troops: Integers  # [castle, opponent]
    values: Integers
    weights: Integers
    shared: Integers  # for each block, the weight of every opponent in it, or -1 if they differ
    units: int  # the budget
    soldier: int  # the units in one soldier
    loss: int  # what a loss takes from the net, where there is no table
    payoffs: Integers  # the scoring function's table; empty without one
    gains: Integers  # [castle, units], if the net is a sum over castles; otherwise empty
    monotone: bool


def pack(field: Field) -> Hill:
    """Lay out a field in the narrowest type that holds any lead."""
    rules, game = field.rules, _kernels.pack(field)
    soldier, blocks = rules.units // rules.soldiers, _blocks(game.weights)
    largest = max(game.values.sum(), 2 * game.values.max(), rules.units + soldier)
    dtype = np.int8 if largest <= np.iinfo(np.int8).max else game.values.dtype
    weights = game.weights[blocks].astype(np.int32)
    return Hill(
        game.troops.take(blocks.ravel(), axis=1).astype(dtype),
        game.values.astype(dtype),
        weights.ravel(),
        np.where(np.ptp(weights, axis=1), -1, weights[:, 0]),
        rules.units,
        soldier,
        game.loss,
        game.payoffs,
        matches.castle_gains(field) if matches.is_separable(rules) else np.zeros((0, 0), np.int64),
        matches.more_never_hurts(rules),
    )


def _blocks(weights: Integers) -> Integers:
    """Deal the opponents into blocks, as many as may be of one weight, with the heaviest block first."""
    order = np.argsort(weights, kind="stable")
    _, firsts, counts = np.unique(weights[order], return_index=True, return_counts=True)
    left_over = np.arange(len(order)) >= np.repeat(firsts + counts - counts % BLOCK, counts)
    blocks = order[np.argsort(left_over, kind="stable")].reshape(-1, BLOCK)
    return np.asarray(blocks[np.argsort(-weights[blocks].sum(axis=1), kind="stable")])


def ascend(plans: Integers, hill: Hill, most: int, log: Integers) -> Integers:
    """Climb in place from each plan, for at most `most` steps. Return the (steps, net) of each.

    A step moves a whole soldier if that helps, and otherwise one unit. As far as there is room, `log` takes the
    (source, target, units) of each step of the last climb.
    """
    castles, opponents = hill.troops.shape
    results = np.empty((len(plans), 2), np.int64)
    # The bars for sending more, those for sending fewer, a spare row, and the leads.
    rows = aligned((2 * castles + 2, 0 if len(hill.gains) else opponents), hill.values.dtype)
    sums = np.empty((castles, len(hill.shared)), np.int64)
    _ascend(plans, hill, most, log, results, rows, sums, *np.empty((2, castles), np.int64))
    return results


@bare_helper
def _set_bars(more: Integers, fewer: Integers, theirs: Integers, sent: int, size: int, value: int) -> None:
    """Write what each lead loses when a castle gets `size` units more than it was `sent`, and that many fewer."""
    narrow = theirs.dtype.type
    low, now, high = narrow(sent - size), narrow(sent), narrow(sent + size)
    step, zero = narrow(value), narrow(0)
    for o in range(len(more)):
        other = theirs[o]
        taken = narrow((step if now > other else zero) - (step if now < other else zero))
        more[o] = narrow(taken - (step if high > other else zero) + (step if high < other else zero))
        fewer[o] = narrow(taken - (step if low > other else zero) + (step if low < other else zero))


@bare_helper
def _lower(lead: Integers, bar: Integers) -> None:
    for o in range(len(lead)):
        lead[o] -= bar[o]


@bare_helper
def _net(lead: Integers, bar: Integers, hill: Hill, sums: Integers, slack: int | np.int64) -> int:
    """Return the net of the leads less the bar.

    A negative `slack` notes the net after each block in `sums`. Any other gives up on falling further behind those.
    """
    weights, payoffs, total = hill.weights, hill.payoffs, 0
    for block in range(len(hill.shared)):
        # Unsigned indices spare Numba the test for a negative one, which would stop SIMD.
        first = np.uint64(block * BLOCK)
        if len(payoffs):
            for lane in range(BLOCK):
                o = first + np.uint64(lane)
                total += weights[o] * payoffs[np.uint64(len(payoffs) // 2 + lead[o] - bar[o])]
        elif hill.shared[block] >= 0:
            losses = count_above(bar, lead, first) & -hill.loss
            total += hill.shared[block] * (count_above(lead, bar, first) - losses)
        else:
            net, lost, zero = np.int32(0), np.int32(-hill.loss), np.int32(0)
            for lane in range(BLOCK):
                o = first + np.uint64(lane)
                weight = weights[o]
                won = weight if lead[o] > bar[o] else zero
                net = np.int32(net + won - (np.int32(weight & lost) if lead[o] < bar[o] else zero))
            total += int(np.int64(net))
        if slack < 0:
            sums[block] = total
        elif sums[block] - total > slack:
            return -_ENDLESS
    return total


@bare_helper
def _best_move(
    plan: Integers,
    home: int,
    size: int,
    net: int,
    hill: Hill,
    rows: Integers,
    sums: Integers,
    ceiling: Integers,
    hint: int,
) -> tuple[int, int, int]:
    """Return the source, target and net of the best move of `size` units, or target -1 if none raises `net`.

    Source -1 is for soldiers who had stayed at home. Among equally good moves it takes the lowest source,
    then the lowest target. Where taking soldiers away never helps, a target's net with free soldiers is a
    ceiling on every move to it. That alone dismisses most targets, and the first few blocks most sources.
    """
    castles, lead, boosted = len(plan), rows[-1], rows[-2]
    best, source, target = net, -1, -1
    for to in range(castles):
        free = _net(lead, rows[to], hill, sums[to], np.int64(-1))
        if home >= size and free > best:
            best, target = free, to
        ceiling[to] = free if hill.monotone else _ENDLESS
    for _ in range(castles):
        to = 0
        for castle in range(castles):
            to = castle if ceiling[castle] > ceiling[to] else to
        if ceiling[to] <= net or ceiling[to] < best:
            break
        for o in range(len(lead)):
            boosted[o] = lead[o] - rows[to, o]
        for turn in range(castles):
            away = hint if turn == 0 else 0 if turn == hint else turn
            first = away < source or (away == source and to < target)
            need = best if first else best + 1
            if away != to and plan[away] >= size and need <= ceiling[to]:
                reached = _net(boosted, rows[castles + away], hill, sums[to], ceiling[to] - need)
                if reached >= need:
                    best, source, target = reached, away, to
        ceiling[to] = net
    return source, target, best


@bare_helper
def _best_separable_move(
    plan: Integers, home: int, size: int, net: int, gains: Integers
) -> tuple[int, int, int]:
    """Do as `_best_move`, where each castle adds its own term to the net."""
    best, source, target = net, -1, -1
    for away in range(-1, len(plan)):
        if (home if away < 0 else plan[away]) < size:
            continue
        left = net if away < 0 else net - gains[away, plan[away]] + gains[away, plan[away] - size]
        for to in range(len(plan)):
            if to != away and left + gains[to, plan[to] + size] - gains[to, plan[to]] > best:
                best, source, target = left + gains[to, plan[to] + size] - gains[to, plan[to]], away, to
    return source, target, best


@bare_jit
def _ascend(
    plans: Integers,
    hill: Hill,
    most: int,
    log: Integers,
    results: Integers,
    rows: Integers,
    sums: Integers,
    ceiling: Integers,
    barred: Integers,  # for each castle, the size of move that its bars are for
) -> None:
    troops, values, gains, castles = hill.troops, hill.values, hill.gains, plans.shape[1]
    lead, spare, narrow = rows[-1], rows[-2], values.dtype.type
    for p in range(len(plans)):
        plan, home, net = plans[p], hill.units, 0
        for o in range(len(lead)):
            lead[o] = spare[o] = 0
        for castle in range(castles):
            theirs, sent, value, zero = troops[castle], narrow(plan[castle]), values[castle], narrow(0)
            for o in range(len(lead)):
                lead[o] += (value if sent > theirs[o] else zero) - (value if sent < theirs[o] else zero)
            home, barred[castle] = home - plan[castle], 0
            net += gains[castle, plan[castle]] if len(gains) else 0
        if not len(gains):
            net = _net(lead, spare, hill, sums[0], np.int64(-1))

        step, size, source = 0, hill.soldier, 0
        while step < most:
            for c in range(castles):
                if barred[c] != size:
                    _set_bars(rows[c], rows[castles + c], troops[c], plan[c], size, values[c])
                    barred[c] = size
            if len(gains):
                source, target, net = _best_separable_move(plan, home, size, net, gains)
            else:
                source, target, net = _best_move(
                    plan, home, size, net, hill, rows, sums, ceiling, max(source, 0)
                )
            if target < 0:
                if size == 1:
                    break
                size = 1
                continue
            _lower(lead, rows[target])
            plan[target], barred[target] = plan[target] + size, 0
            if source < 0:
                home -= size
            else:
                _lower(lead, rows[castles + source])
                plan[source], barred[source] = plan[source] - size, 0
            if step < len(log):
                log[step, 0], log[step, 1], log[step, 2] = source, target, size
            step, size = step + 1, hill.soldier
        results[p, 0], results[p, 1] = step, net
