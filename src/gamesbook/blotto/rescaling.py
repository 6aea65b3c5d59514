"""Carry a crowd's plans over to another budget, and to other castles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers, Rules

Floats = NDArray[np.float64]
_ROUND = 5  # people favour multiples of this, and one more


@checked
def rescale(field: Field, rules: Rules, seed: int = 0, *, habits: bool = False) -> Field:
    """Return the field that the same people might enter under other rules.

    Each new castle copies the entrant's soldiers per point from an old castle of like rank by value. The
    plan is then scaled to use the same share of the new budget, and rounded. Names and weights are kept.
    Only the castles, the budget and the step change a plan: nobody adapts to another way of scoring.

    Parameters
    ----------
    field
        Entries under any rules.
    rules
        The new game.
    seed
        Decides between old castles of equally like rank, and which way to round.
    habits
        Keep the field's liking for multiples of five, and for one more than those.
        It is off by default, because it did not improve the forecast of Riddler round 5.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> field = blotto.Field([[0, 4, 6], [1, 1, 3]], blotto.Rules([1, 2, 3], soldiers=10))
    >>> blotto.rescale(field, blotto.Rules([30, 20, 10], soldiers=20)).plans.tolist()
    [[12, 8, 0], [6, 2, 2]]
    """
    old, rng = field.rules, np.random.default_rng(whole_number(seed, "seed", 0))
    if old == rules:
        return field
    same_castles = old.whole_values == rules.whole_values
    sent, quotas = (field.plans, field.plans) if same_castles else _by_rank(field, rules, rng)
    totals = np.rint(field.units.sum(axis=1) * rules.units / old.units).astype(np.int64)
    plans = round_at_random(quotas, totals, rng)
    if habits and not same_board(old, rules):
        plans = _with_habits(plans, _habits(sent, rng), rules, rng)
    return Field(
        rules.from_units(plans),
        rules,
        names=field.names,
        weights=field.weights,
        castle_names=field.castle_names if same_castles else None,
        rows=field.rows.tolist(),
    )


def same_board(one: Rules, other: Rules) -> bool:
    """Say whether two games have the same budget, and castles whose values are in the same proportions."""
    return (one.soldiers, one.whole_values) == (other.soldiers, other.whole_values)


def round_at_random(quotas: NDArray[Any], totals: Integers, rng: np.random.Generator) -> Integers:
    """Share each total in proportion to its row of quotas, or evenly if all are zero, and round without bias."""
    running = np.where(quotas.any(axis=1, keepdims=True), quotas, 1.0).cumsum(axis=1)
    offsets = rng.uniform(1e-6, 1 - 1e-6, (len(quotas), 1))  # so that a whole number stays as it is
    edges = np.floor(running / running[:, -1:] * totals[:, None] + offsets)
    return np.asarray(np.diff(edges, axis=1, prepend=0), dtype=np.int64)


def _by_rank(field: Field, rules: Rules, rng: np.random.Generator) -> tuple[NDArray[Any], Floats]:
    """Return, as [entry, new castle], the soldiers at the old castle of like rank, and their worth at the new.

    The castles of either game divide the range from 0 to 1 equally, least valuable first. A new castle
    copies the old one at some point of its own part of that range. Worthless castles are left out.
    """
    old, new = (np.array(each.whole_values, dtype=float) for each in (field.rules, rules))
    sources, targets = _in_order_of_value(old, len(field), rng), _in_order_of_value(new, len(field), rng)
    points = (np.arange(targets.shape[1]) + rng.uniform(0, 1 - 1e-9, (len(field), 1))) / targets.shape[1]
    copied = np.take_along_axis(sources, (points * sources.shape[1]).astype(int), axis=1)
    sent, per_point = np.zeros((2, len(field), rules.castles))
    soldiers = np.take_along_axis(field.plans, copied, axis=1)
    np.put_along_axis(sent, targets, soldiers, axis=1)
    np.put_along_axis(per_point, targets, soldiers / old[copied], axis=1)
    per_point[~per_point.any(axis=1)] = 1  # with fewer castles, all that an entrant fought for may be gone
    return sent, per_point * new


def _in_order_of_value(values: Floats, entries: int, rng: np.random.Generator) -> Integers:
    """List the castles that are worth something, for each entry. Equal ones come in a random order."""
    shuffled = rng.permuted(np.tile(np.flatnonzero(values), (entries, 1)), axis=1)
    return np.take_along_axis(shuffled, values[shuffled].argsort(axis=1, kind="stable"), axis=1)


def _habits(sent: NDArray[Any], rng: np.random.Generator) -> Integers:
    """Return 0 where a number was chosen for being round, 1 for being one above, and -1 elsewhere.

    Some numbers are round by chance. So only as many count as exceed the average of the other remainders.
    """
    remainders = np.where((sent >= _ROUND) & (sent % 1 == 0), sent % _ROUND, -1).astype(np.int64)
    counts = np.bincount(remainders[remainders >= 0], minlength=_ROUND)
    by_chance = counts[2:].mean() / np.maximum(counts[remainders], 1)
    return np.where((remainders <= 1) & (rng.random(sent.shape) >= by_chance), remainders, -1)


def _with_habits(plans: Integers, habits: Integers, rules: Rules, rng: np.random.Generator) -> Integers:
    """Move the habitual numbers to a multiple of five, or one above. The other castles make up the difference."""
    soldier = rules.units // rules.soldiers
    habitual = (habits >= 0) & (plans >= _ROUND * soldier)
    fives = np.where(habitual, (plans / soldier - habits) / _ROUND, 0)
    fives = round_at_random(fives, np.rint(fives.sum(axis=1)).astype(np.int64), rng)
    fixed = np.where(habitual, _ROUND * fives + habits, 0) * soldier
    left, free = plans.sum(axis=1) - fixed.sum(axis=1), np.where(habitual, 0, plans)
    all_habit = ~free.any(axis=1)
    free[all_habit, plans[all_habit].argmax(axis=1)] = 1
    return np.where(left[:, None] >= 0, fixed + round_at_random(free, np.maximum(left, 0), rng), plans)
