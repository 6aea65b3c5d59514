"""The compiled loops of Risk. `chances` is [attacker's dice, defender's dice, attacker's losses].

They only add and multiply numbers that are not negative, so small results keep their relative accuracy.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from gamesbook._native.caching import helper, jit

Floats = NDArray[np.float64]


@helper
def _add_multiple(out: Floats, factor: float, values: Floats) -> None:
    for i in range(len(values)):
        out[i] += factor * values[i]


@jit
def fill_table(table: Floats, chances: Floats, retreat_at: int) -> None:
    """Fill ``table[a, d]``, zero so far, with the expected prize. A win with a left pays ``table[a, 0]``."""
    most_attack, most_defence = chances.shape[0] - 1, chances.shape[1] - 1
    width = table.shape[1]
    for a in range(retreat_at + 1, len(table)):
        row, dice = table[a], min(a, most_attack)
        for d in range(1, min(most_defence, width)):
            pairs = min(dice, d)
            for lost in range(pairs + 1):
                row[d] += chances[dice, d, lost] * table[a - lost, d - pairs + lost]
        if width > most_defence:
            # The outcomes that cost the attacker look at finished rows, so they run as vectors.
            pairs, full = min(dice, most_defence), chances[dice, most_defence]
            for lost in range(1, pairs + 1):
                shift = pairs - lost
                _add_multiple(
                    row[most_defence:], full[lost], table[a - lost, most_defence - shift : width - shift]
                )
            later, earlier, clean = row[most_defence:], row[most_defence - pairs :], full[0]
            for i in range(len(later)):
                later[i] += clean * earlier[i]


@jit
def square(values: Floats) -> Floats:
    """Return the convolution of `values` with itself."""
    out = np.zeros(2 * len(values) - 1)
    for i in range(len(values)):
        out[2 * i] += values[i] * values[i]
        _add_multiple(out[2 * i + 1 :], 2 * values[i], values[i + 1 :])
    return out


@jit
def sweep(
    weights: Floats,
    armies: int,
    jumped: Floats,
    jumped_from: int,
    chances: Floats,
    fewest: int,
    floor: int,
    cutoff: float,
    few_attackers: Floats,
    few_defenders: Floats,
) -> float:
    """Play out the rolls in which both sides have all their dice. Return the expected number of them.

    Each such roll costs the same number of armies in all, so the battle moves down diagonals a + d. On a
    diagonal, ``now[d]`` is the chance of d defenders. At the k-th, which starts with `armies` in all,
    ``weights[k] * jumped`` joins it at d = `jumped_from` and up. Chances below `cutoff` are dropped at the
    ends. What falls below `fewest` attackers goes to ``few_attackers[a - floor, d]``, and what
    leaves the defender short of dice goes to ``few_defenders[d, a]``.
    """
    full, most_defence = chances[-1, -1], chances.shape[1] - 1
    pairs, size = len(full) - 1, few_attackers.shape[1] + 1
    now, following = np.zeros(size), np.zeros(size)
    low, high, k, rolls = size, 0, 0, 0.0
    while low < high or k < len(weights):
        if k < len(weights) and weights[k] > 0:
            _add_multiple(now[jumped_from:], weights[k], jumped)
            low, high = min(low, jumped_from), max(high, jumped_from + len(jumped))
        while low < high and (now[low] < cutoff or low < most_defence):
            if now[low] >= cutoff:
                few_defenders[low, armies - low] += now[low]
            now[low] = 0
            low += 1
        while low < high and (now[high - 1] < cutoff or armies - high + 1 < fewest):
            high -= 1
            if now[high] >= cutoff:
                few_attackers[armies - high - floor, high] += now[high]
            now[high] = 0
        if low < high:
            rolls += _total(now[low:high])
            for lost in range(pairs + 1):
                _add_multiple(following[low - pairs + lost :], full[lost], now[low:high])
            now[low:high] = 0
            now, following, low = following, now, low - pairs
        else:
            low, high = size, 0
        armies, k = armies - pairs, k + 1
    return rolls


@partial(jit, fastmath={"reassoc"})
def _total(values: Floats) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@jit
def finish(
    few_attackers: Floats, few_defenders: Floats, chances: Floats, retreat_at: int, floor: int, cutoff: float
) -> float:
    """Play out the rolls in which a side is short of dice, in place. Return the expected number of them.

    The arrays are those of `sweep`. Afterwards they hold only finished battles.
    """
    most_attack, most_defence = chances.shape[0] - 1, chances.shape[1] - 1
    rolls = 0.0
    for d in range(few_attackers.shape[1] - 1, 0, -1):
        plenty = d >= most_defence
        top = floor + len(few_attackers) - 1 if plenty else few_defenders.shape[1] - 1
        for a in range(top, retreat_at, -1):
            chance = few_attackers[a - floor, d] if plenty else few_defenders[d, a]
            if plenty:
                few_attackers[a - floor, d] = 0
            else:
                few_defenders[d, a] = 0
            if chance < cutoff:
                continue
            rolls += chance
            dice = chances[min(a, most_attack), min(d, most_defence)]
            pairs = min(a, most_attack, d, most_defence)
            for lost in range(pairs + 1):
                left = d - pairs + lost
                if left >= most_defence:
                    few_attackers[a - lost - floor, left] += chance * dice[lost]
                else:
                    few_defenders[left, a - lost] += chance * dice[lost]
    return rolls


@jit
def fill_defence_row(
    table: Floats, a: int, rolls: Floats, outcomes: Floats, forced: NDArray[np.int64]
) -> None:
    """Fill ``table[a, 1:]`` with the attacker's chance when the defender chooses its dice after the roll.

    `rolls` is the chance of each of the attacker's rolls, and `outcomes` is [roll, defender's dice, lost].
    The defender rolls ``forced[roll]`` dice if it has them, or the best number where that is 0.
    """
    most_pairs = outcomes.shape[2] - 1
    for d in range(1, table.shape[1]):
        allowed, total = min(d, outcomes.shape[1] - 1), 0.0
        for roll in range(len(rolls)):
            least = np.inf
            chosen = min(forced[roll], allowed)
            for dice in range(max(chosen, 1), (chosen if chosen else allowed) + 1):
                pairs, chance = min(dice, most_pairs), 0.0
                for lost in range(pairs + 1):
                    chance += outcomes[roll, dice, lost] * table[a - lost, d - pairs + lost]
                least = min(least, chance)
            total += rolls[roll] * least
        table[a, d] = min(total, 1.0)
