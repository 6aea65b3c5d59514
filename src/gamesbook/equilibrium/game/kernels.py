"""The compiled loops that play many Blotto plans against many.

Inner loops run along opponents, in the narrowest integers that hold a lead, so that they become SIMD.
Numba widens small integers at each operation; casting straight back keeps them narrow.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._native.caching import helper, jit
from gamesbook.blotto.rules import Integers

_TILE = 4096  # opponents at a time: they stay in cache, and their signs add up within an int16


def narrowest(values: Sequence[int], soldiers: int) -> np.dtype[Any]:
    """Return the integer type for plans and values."""
    return np.min_scalar_type(-1 - max(sum(values), soldiers))


@helper
def _set_leads(lead: Integers, plan: Integers, troops: Integers, values: Integers) -> None:
    narrow = lead.dtype.type
    lead[:] = 0
    for castle in range(len(values)):
        theirs, sent, won, lost, zero = (
            troops[castle],
            plan[castle],
            values[castle],
            narrow(-values[castle]),
            narrow(0),
        )
        for o in range(len(lead)):
            lead[o] = narrow(
                lead[o] + (won if sent > theirs[o] else zero) + (lost if sent < theirs[o] else zero)
            )


@jit
def totals(
    plans: Integers, sizes: Integers, troops: Integers, values: Integers, sign: bool
) -> NDArray[np.int64]:
    """Return each group of plans' total payoff against each opponent. `troops` is [castle, opponent]."""
    sums, lead, first = np.zeros((len(sizes), troops.shape[1]), np.int64), np.empty_like(troops[0]), 0
    for group in range(len(sizes)):
        total = sums[group]
        for plan in plans[first : first + sizes[group]]:
            _set_leads(lead, plan, troops, values)
            if sign:
                for o in range(len(lead)):
                    total[o] += (lead[o] > 0) - (lead[o] < 0)
            else:
                for o in range(len(lead)):
                    total[o] += lead[o]
        first += sizes[group]
    return sums


@jit
def worst_leads(plans: Integers, values: Integers, enemy: int) -> NDArray[np.int64]:
    """Return each plan's lead over an enemy who knows it. At each castle, he may concede, tie or outbid."""
    worst, gain = np.empty(len(plans), np.int64), np.empty(enemy + 1, np.int64)
    for p in range(len(plans)):
        gain[:] = 0  # the most that the enemy gains, over conceding everything, with each number of soldiers
        for castle in range(len(values)):
            sent, value = plans[p, castle], values[castle]
            for budget in range(enemy, sent - 1, -1):
                tie = gain[budget - sent] + value
                gain[budget] = max(
                    gain[budget], tie, gain[budget - sent - 1] + 2 * value if budget > sent else 0
                )
        worst[p] = values.sum() - gain[enemy]
    return worst


@helper
def _moved(
    out: Integers,
    lead: Integers,
    gaining: Integers,
    losing: Integers,
    move: Integers,
    copies: Integers | None,
) -> int:
    """Write to `out` the leads after a move, and return the wins less the losses, over all `copies`.

    `move` has the lower number of soldiers, the higher, and the value, for the gaining castle and the losing one.
    """
    narrow, net = lead.dtype.type, 0
    low, high, up, less, more, down = move[0], move[1], move[2], move[3], move[4], move[5]
    zero, one, minus = narrow(0), narrow(1), narrow(-1)
    for first in range(0, len(lead), _TILE):
        part = np.int16(0)
        # Unsigned indices spare Numba the test for a negative one, which would stop SIMD.
        for o in range(np.uint64(first), np.uint64(min(first + _TILE, len(lead)))):
            a, b = gaining[o], losing[o]
            gained = narrow((up if low <= a <= high else zero) + (up if low < a < high else zero))
            lost = narrow((down if less <= b <= more else zero) + (down if less < b < more else zero))
            new = narrow(lead[o] + gained - lost)
            out[o] = new
            part = np.int16(part + narrow((one if new > zero else zero) + (minus if new < zero else zero)))
        net += int(np.int64(part))
    if copies is not None:
        net = 0
        for k in range(len(out)):
            net += (copies[k] if out[k] > zero else 0) - (copies[k] if out[k] < zero else 0)
    return net


@jit
def wander(
    plans: Integers,
    moves: Integers,
    slack: NDArray[np.float64],
    troops: Integers,
    values: Integers,
    copies: Integers | None = None,
) -> tuple[Integers, NDArray[np.float64]]:
    """Try each plan's `moves`, [plan, move, (to, from, soldiers)], and keep those that lose at most their `slack`.

    Return the plans reached, and their average sign payoffs against `troops`, [castle, opponent].
    If there are `copies`, each opponent counts that many times.
    """
    reached, scores = plans.copy(), np.empty(len(plans))
    opponents = troops.shape[1] if copies is None else copies.sum()
    lead, trial, move = np.empty_like(troops[0]), np.empty_like(troops[0]), np.zeros(6, troops.dtype)
    for p in range(len(plans)):
        plan = reached[p]
        _set_leads(lead, plan, troops, values)
        move[:] = 0
        net = _moved(trial, lead, troops[0], troops[0], move, copies)
        for m in range(moves.shape[1]):
            to, away, size = moves[p, m, 0], moves[p, m, 1], moves[p, m, 2]
            if to == away or plan[away] < size:
                continue
            move[0], move[1], move[2] = plan[to], plan[to] + size, values[to]
            move[3], move[4], move[5] = plan[away] - size, plan[away], values[away]
            new = _moved(trial, lead, troops[to], troops[away], move, copies)
            if net - new <= slack[p, m] * opponents:
                net, lead, trial = new, trial, lead
                plan[to], plan[away] = move[1], move[3]
        scores[p] = net / opponents
    return reached, scores
