"""The compiled loops of scoring and climbing.

They share one file because Numba's disk cache misses an edit to a function in another.

`troops` is the field transposed, [castle, opponent], so that every inner loop runs along opponents and
becomes SIMD. A `lead` is my points minus an opponent's. Numba widens small integers to 64 bits at each
operation; casting straight back with `narrow` keeps 16 of them in a register.
"""

import numpy as np
from numba import njit

from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers

_TILE = 2048  # opponents at a time: they stay in cache


def pack(field: Field) -> tuple[Integers, Integers, Integers]:
    """Return `troops`, `values` and `weights`, in the narrowest types that hold any lead and a tile's weight."""
    values = field.rules.whole_values
    largest = max(sum(values) + max(values), field.rules.soldiers + 2)
    dtype = next(t for t in (np.int16, np.int32, np.int64) if largest <= np.iinfo(t).max)
    weights = field.whole_weights
    light = min(weights.sum(), weights.max() * _TILE) < 2**15
    return (
        np.ascontiguousarray(field.plans.T, dtype=dtype),
        np.array(values, dtype=dtype),
        weights.astype(np.int16 if light else np.int32),
    )


@njit(cache=True, nogil=True)
def _add_castle(lead: Integers, theirs: Integers, mine: int, value: int) -> None:
    narrow = lead.dtype.type
    sent, won, lost, zero = narrow(mine), narrow(value), narrow(-value), narrow(0)
    for o in range(len(lead)):
        lead[o] = narrow(lead[o] + (won if sent > theirs[o] else zero) + (lost if sent < theirs[o] else zero))


@njit(cache=True, nogil=True)
def tally(plans: Integers, troops: Integers, values: Integers, weights: Integers) -> Integers:
    """Return the weight of the wins and of the losses of each plan, as [plan, 2]."""
    counts = np.zeros((len(plans), 2), np.int64)
    buffer, narrow = np.empty(_TILE, troops.dtype), weights.dtype.type
    for first in range(0, troops.shape[1], _TILE):
        lead = buffer[: min(_TILE, troops.shape[1] - first)]
        weight = weights[first : first + _TILE]
        for p in range(len(plans)):
            lead[:] = 0
            for castle in range(len(values)):
                _add_castle(lead, troops[castle, first : first + _TILE], plans[p, castle], values[castle])
            wins = losses = narrow(0)
            for o in range(len(lead)):
                wins = narrow(wins + weight[o] * (lead[o] > 0))
                losses = narrow(losses + weight[o] * (lead[o] < 0))
            counts[p, 0] += wins
            counts[p, 1] += losses
    return counts


@njit(cache=True, nogil=True)
def _net_wins(lead: Integers, weights: Integers, theirs: Integers, lower: int, change: int) -> int:
    """Return wins minus losses if `change` is added against those who sent `lower` or one more."""
    narrow = lead.dtype.type
    low, high, step, zero = narrow(lower), narrow(lower + 1), narrow(change), narrow(0)
    total, count = 0, weights.dtype.type
    for first in range(0, len(lead), _TILE):
        leads, sent = lead[first : first + _TILE], theirs[first : first + _TILE]
        net, weight = count(0), weights[first : first + _TILE]
        for o in range(len(leads)):
            new = narrow(leads[o] + (step if (sent[o] == low) | (sent[o] == high) else zero))
            net = count(net + weight[o] * (new > 0) - weight[o] * (new < 0))
        total += int(net)
    return total


@njit(cache=True, nogil=True)
def _shift(out: Integers, lead: Integers, theirs: Integers, lower: int, change: int) -> None:
    """Write to `out` the leads that `_net_wins` counts."""
    narrow = lead.dtype.type
    low, high, step, zero = narrow(lower), narrow(lower + 1), narrow(change), narrow(0)
    for o in range(len(lead)):
        out[o] = lead[o] + (step if (theirs[o] == low) | (theirs[o] == high) else zero)


@njit(cache=True, nogil=True)
def ascend(
    plan: Integers, troops: Integers, values: Integers, weights: Integers, soldiers: int, log: Integers
) -> tuple[int, int]:
    """Climb in place for at most ``len(log)`` steps. Return the steps taken and the net wins reached.

    Each step logs (source, target, net wins); source -1 is a soldier who had stayed at home.
    Among equally good moves it takes the lowest source, then the lowest target.

    Going from s to s + 1 soldiers at a castle gains its value against those who sent s or s + 1, and
    nothing against the rest. Taking a soldier away never helps, so a target's score with a free soldier
    is a ceiling on every move to it. Most targets are dismissed by their ceiling alone.
    """
    castles = len(plan)
    lead = np.zeros(troops.shape[1], troops.dtype)
    boosted = np.empty_like(lead)
    ceiling = np.empty(castles, np.int64)
    for castle in range(castles):
        _add_castle(lead, troops[castle], plan[castle], values[castle])
    net = _net_wins(lead, weights, troops[0], 0, 0)
    at_home = soldiers - plan.sum()

    for step in range(len(log)):
        for castle in range(castles):
            ceiling[castle] = _net_wins(lead, weights, troops[castle], plan[castle], values[castle])
        best, source, target = net, -1, -1
        for _ in range(castles):
            to = int(ceiling.argmax())
            if ceiling[to] <= net or ceiling[to] < best:
                break
            if at_home:
                best, target = ceiling[to], to
                break
            _shift(boosted, lead, troops[to], plan[to], values[to])
            for away in range(castles):
                if away == to or plan[away] == 0:
                    continue
                moved = _net_wins(boosted, weights, troops[away], plan[away] - 1, -values[away])
                if moved > best or (moved == best and (away, to) < (source, target)):
                    best, source, target = moved, away, to
                if moved == ceiling[to]:
                    break
            ceiling[to] = net
        if target < 0:
            return step, net

        _shift(boosted, lead, troops[target], plan[target], values[target])
        plan[target] += 1
        if source < 0:
            at_home -= 1
            lead, boosted = boosted, lead
        else:
            plan[source] -= 1
            _shift(lead, boosted, troops[source], plan[source], -values[source])
        net = best
        log[step, 0], log[step, 1], log[step, 2] = source, target, net
    return len(log), net


@njit(cache=True, nogil=True)
def ascend_all(
    starts: Integers, troops: Integers, values: Integers, weights: Integers, soldiers: int
) -> tuple[Integers, Integers]:
    """Return the summit reached from each start, and its (steps, net wins)."""
    plans = starts.copy()
    results = np.zeros((len(plans), 2), np.int64)
    log = np.empty((1024, 3), np.int64)
    for p in range(len(plans)):
        taken = len(log)
        while taken == len(log):
            taken, results[p, 1] = ascend(plans[p], troops, values, weights, soldiers, log)
            results[p, 0] += taken
    return plans, results
