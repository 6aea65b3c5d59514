"""The compiled loops of scoring and climbing.

They share one file because Numba's disk cache misses an edit to a function in another.

Every inner loop runs along opponents and becomes SIMD. A `lead` is my points minus an opponent's. Under a
scoring function the castles are worth powers of 3, so that the lead spells the outcomes and indexes a table.
Numba widens small integers to 64 bits at each operation; casting straight back keeps 16 in a register.
"""

from typing import Any, NamedTuple

import numpy as np

from gamesbook._native.caching import helper, jit
from gamesbook.blotto import matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers

_TILE = 2048  # opponents at a time: they stay in cache
LANES = 64  # opponents of no weight fill up to a multiple of this, so that no loop ends in a scalar tail
_NO_CEILING = 2**62

Whole = int | np.signedinteger[Any]


class Game(NamedTuple):
    """A field and its rules as arrays. Soldiers are counted in units of ``rules.step``."""

    troops: Integers  # [castle, opponent]
    values: Integers
    weights: Integers
    units: int  # the budget
    soldier: int  # the units in one soldier
    loss: int  # what a loss takes from the net, where there is no table
    points: Integers  # with `payoffs`, the scoring function's table; both empty without one
    payoffs: Integers
    gains: Integers  # [castle, units], if the net is a sum over castles; otherwise empty
    monotone: bool


def pack(field: Field) -> Game:
    """Lay out a field in the narrowest types that hold any lead, and a tile's weight."""
    rules, weights, nothing = field.rules, field.whole_weights, np.zeros(0, np.int64)
    table = None if rules.scoring is None else matches.table_of(rules)
    values = [3**castle for castle in range(rules.castles)] if table else rules.whole_values
    largest = max(sum(values) + 2 * max(values), 2 * rules.units + 2)
    dtype = next(t for t in (np.int16, np.int32, np.int64) if largest <= np.iinfo(t).max)
    light = min(weights.sum(), weights.max() * _TILE) < 2**15
    padding = -len(field) % LANES
    return Game(
        np.pad(field.units.T.astype(dtype, order="C"), ((0, 0), (0, padding))),
        np.array(values, dtype=dtype),
        np.pad(weights.astype(np.int16 if light else np.int32), (0, padding)),
        rules.units,
        rules.units // rules.soldiers,
        int(rules.ranking == "margin"),
        table.points if table else nothing,
        table.payoffs if table else nothing,
        matches.castle_gains(field) if matches.is_separable(rules) else nothing.reshape(0, 0),
        matches.more_never_hurts(rules),
    )


@helper
def _add_castle(lead: Integers, theirs: Integers, mine: int, value: int) -> None:
    narrow = lead.dtype.type
    sent, won, lost, zero = narrow(mine), narrow(value), narrow(-value), narrow(0)
    for o in range(len(lead)):
        lead[o] = narrow(lead[o] + (won if sent > theirs[o] else zero) + (lost if sent < theirs[o] else zero))


@jit
def tally(plans: Integers, game: Game) -> Integers:
    """Return the weight of each plan's wins and of its losses, and its tabulated points, as [plan, 3]."""
    troops, values, points = game.troops, game.values, game.points
    counts = np.zeros((len(plans), 3), np.int64)
    buffer, narrow, centre = np.empty(_TILE, troops.dtype), game.weights.dtype.type, len(points) // 2
    for first in range(0, troops.shape[1], _TILE):
        weight = game.weights[first : first + _TILE]
        lead = buffer[: len(weight)]
        for p in range(len(plans)):
            lead[:] = 0
            for castle in range(len(values)):
                _add_castle(lead, troops[castle, first : first + _TILE], plans[p, castle], values[castle])
            if centre:
                for o in range(len(lead)):
                    mine = points[centre + lead[o]]
                    counts[p, 2] += weight[o] * mine
                    lead[o] = np.sign(mine - points[centre - lead[o]])
            wins = losses = narrow(0)
            for o in range(len(lead)):
                wins = narrow(wins + weight[o] * (lead[o] > 0))
                losses = narrow(losses + weight[o] * (lead[o] < 0))
            counts[p, 0] += wins
            counts[p, 1] += losses
    return counts


@helper
def _shift(
    out: Integers, lead: Integers, theirs: Integers, lower: Whole, upper: Whole, change: Whole
) -> None:
    """Write to `out` the leads after a castle goes from `lower` to `upper`, or back if `change` is minus its value."""
    narrow = lead.dtype.type
    low, high, step, zero = narrow(lower), narrow(upper), narrow(change), narrow(0)
    for o in range(len(lead)):
        sent = theirs[o]
        above_low = narrow((step if low <= sent else zero) + (step if low < sent else zero))
        above_high = narrow((step if high <= sent else zero) + (step if high < sent else zero))
        out[o] = narrow(lead[o] + above_low - above_high)


@helper
def _net(
    lead: Integers, theirs: Integers, lower: Whole, upper: Whole, change: Whole, weights: Integers, loss: int
) -> int:
    """Return the net of the leads that `_shift` would write, without a table."""
    narrow, count, total = lead.dtype.type, weights.dtype.type, 0
    low, high, step, zero = narrow(lower), narrow(upper), narrow(change), narrow(0)
    one, lost = narrow(1), narrow(-loss)
    for first in range(0, len(lead), _TILE):
        net = count(0)
        # Unsigned indices spare Numba the test for a negative one, which would stop SIMD.
        for o in range(np.uint64(first), np.uint64(min(first + _TILE, len(lead)))):
            sent = theirs[o]
            above_low = narrow((step if low <= sent else zero) + (step if low < sent else zero))
            above_high = narrow((step if high <= sent else zero) + (step if high < sent else zero))
            new = narrow(lead[o] + above_low - above_high)
            net = count(net + weights[o] * narrow((one if new > 0 else zero) + (lost if new < 0 else zero)))
        total += int(np.int64(net))
    return total


@helper
def _tabulated_net(
    lead: Integers,
    theirs: Integers,
    lower: Whole,
    upper: Whole,
    change: Whole,
    weights: Integers,
    payoffs: Integers,
) -> int:
    """Return the same under a scoring function."""
    centre, total = len(payoffs) // 2, 0
    for o in range(len(lead)):
        steps = (lower <= theirs[o] <= upper) + (lower < theirs[o] < upper)
        total += weights[o] * payoffs[centre + lead[o] + change * steps]
    return total


@helper
def _best_move(
    plan: Integers, lead: Integers, boosted: Integers, net: int, size: int, game: Game
) -> tuple[int, int, int]:
    """Return the source, target and net of the best move of `size` units, or target -1 if none raises `net`.

    Source -1 is for soldiers who had stayed at home. Among equally good moves it takes the lowest source,
    then the lowest target. Where taking soldiers away never helps, a target's net with free soldiers is a
    ceiling on every move to it, and most targets are dismissed by that alone.
    """
    troops, values, weights, loss, payoffs = game.troops, game.values, game.weights, game.loss, game.payoffs
    castles, narrow = len(plan), values.dtype.type
    ceiling = np.empty(castles, np.int64)
    for to in range(castles):
        sent = plan[to]
        if len(payoffs):
            ceiling[to] = _tabulated_net(
                lead, troops[to], sent, narrow(sent + size), values[to], weights, payoffs
            )
        else:
            ceiling[to] = _net(lead, troops[to], sent, narrow(sent + size), values[to], weights, loss)
    best, source, target = net, -1, -1
    if game.units - plan.sum() >= size and ceiling.max() > net:
        best, target = ceiling.max(), int(np.int64(ceiling.argmax()))
    if not game.monotone:
        ceiling[:] = _NO_CEILING
    for _ in range(castles):
        to = int(np.int64(ceiling.argmax()))
        if ceiling[to] <= net or ceiling[to] < best:
            break
        _shift(boosted, lead, troops[to], plan[to], plan[to] + size, values[to])
        for away in range(castles):
            if away == to or plan[away] < size:
                continue
            sent, change = plan[away], narrow(-values[away])  # a wider type would stop SIMD
            if len(payoffs):
                reached = _tabulated_net(
                    boosted, troops[away], narrow(sent - size), sent, change, weights, payoffs
                )
            else:
                reached = _net(boosted, troops[away], narrow(sent - size), sent, change, weights, loss)
            if reached > best or (reached == best and (away, to) < (source, target)):
                best, source, target = reached, away, to
            if reached == ceiling[to]:
                break
        ceiling[to] = net
    return source, target, best


@helper
def _best_separable_move(plan: Integers, net: int, size: int, game: Game) -> tuple[int, int, int]:
    """Do as `_best_move`, where each castle adds its own term to the net."""
    gains, best, source, target = game.gains, net, -1, -1
    for away in range(-1, len(plan)):
        if (game.units - plan.sum() if away < 0 else plan[away]) < size:
            continue
        left = net if away < 0 else net - gains[away, plan[away]] + gains[away, plan[away] - size]
        for to in range(len(plan)):
            if to != away and left + gains[to, plan[to] + size] - gains[to, plan[to]] > best:
                best, source, target = left + gains[to, plan[to] + size] - gains[to, plan[to]], away, to
    return source, target, best


@jit
def ascend(plan: Integers, game: Game, log: Integers) -> tuple[int, int]:
    """Climb in place for at most ``len(log)`` steps. Return the steps taken and the net.

    Each step logs (source, target, units). It moves a whole soldier if that helps, and otherwise one unit.
    """
    troops, values, separable = game.troops, game.values, len(game.gains) > 0
    lead = np.zeros(0 if separable else troops.shape[1], troops.dtype)
    scratch, net = np.empty_like(lead), 0
    for castle in range(len(plan)):
        _add_castle(lead, troops[castle], plan[castle], values[castle])
        net += game.gains[castle, plan[castle]] if separable else 0
    if len(game.payoffs):
        net = _tabulated_net(lead, troops[0], 0, 0, 0, game.weights, game.payoffs)
    elif not separable:
        net = _net(lead, troops[0], 0, 0, values.dtype.type(0), game.weights, game.loss)

    step, size = 0, game.soldier
    while step < len(log):
        if separable:
            source, target, net = _best_separable_move(plan, net, size, game)
        else:
            source, target, net = _best_move(plan, lead, scratch, net, size, game)
        if target < 0:
            if size == 1:
                break
            size = 1
            continue
        _shift(scratch, lead, troops[target], plan[target], plan[target] + size, values[target])
        plan[target] += size
        if source < 0:
            _shift(lead, scratch, troops[0], 0, 0, values.dtype.type(0))
        else:
            plan[source] -= size
            _shift(
                lead,
                scratch,
                troops[source],
                plan[source],
                plan[source] + size,
                values.dtype.type(-values[source]),
            )
        log[step, 0], log[step, 1], log[step, 2] = source, target, size
        step, size = step + 1, game.soldier
    return step, net


@jit
def ascend_all(starts: Integers, game: Game) -> tuple[Integers, Integers]:
    """Return the summit reached from each start, and its (steps, net)."""
    plans = starts.copy()
    results = np.zeros((len(plans), 2), np.int64)
    log = np.empty((1024, 3), np.int64)
    for p in range(len(plans)):
        taken = len(log)
        while taken == len(log):
            taken, results[p, 1] = ascend(plans[p], game, log)
            results[p, 0] += taken
    return plans, results
