"""The space of plans: all of them, the neighbours of one, and random ones to start from."""

import math
from itertools import chain, combinations, permutations
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamesbook._core.annotations import checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook.blotto.matches import is_refereed
from gamesbook.blotto.rules import Integers, Plan, Rules

MAX_STARTS = 1_000_000
MAX_LISTED_PLANS = 1_000_000

Sampling = Literal["latin", "multinomial", "by_value"]


@checked
def all_plans(rules: Rules) -> NDArray[Any]:
    """Return every plan that sends all the soldiers, one to a row, in lexicographic order.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.all_plans(blotto.Rules([1, 2], soldiers=3)).tolist()
    [[0, 3], [1, 2], [2, 1], [3, 0]]
    """
    if rules.plan_count > MAX_LISTED_PLANS:
        raise ValueError(
            f"This game has {rules.plan_count:,} plans, but at most {MAX_LISTED_PLANS:,} can be listed. "
            "Use random_plans for a sample."
        )
    return rules.from_units(_divisions(rules.units, rules.castles))


def contender_count(rules: Rules) -> int:
    """Return the number of `contenders`."""
    return math.comb(rules.units + rules.castles, rules.castles) if is_refereed(rules) else rules.plan_count


def contenders(rules: Rules) -> NDArray[Any]:
    """Return the plans that a proof must cover: `all_plans`, and under a referee also those that keep soldiers."""
    if not is_refereed(rules):
        return all_plans(rules)
    whole_number(contender_count(rules), "The number of plans to list", 1, MAX_LISTED_PLANS)
    return rules.from_units(_divisions(rules.units, rules.castles + 1)[:, 1:])


def _divisions(units: int, parts: int) -> Integers:
    slots = units + parts - 1
    dividers = np.fromiter(chain.from_iterable(combinations(range(slots), parts - 1)), np.int64)
    dividers = dividers.reshape(math.comb(slots, parts - 1), parts - 1)
    return np.diff(dividers, axis=1, prepend=-1, append=slots) - 1


@checked
def neighbours(plan: ArrayLike, step: float = 1) -> list[Plan]:
    """Return the plans made by moving one soldier, or a `step` of one, from one castle to another.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.neighbours([2, 0, 1])
    [(1, 1, 1), (1, 0, 2), (3, 0, 0), (2, 1, 0)]
    """
    if np.ndim(plan) == 0 or np.squeeze(plan).ndim > 1:
        raise ValueError(f"A plan is one list of numbers, such as [2, 0, 1], not {plan!r:.60}.")
    troops = np.ravel(plan).tolist()
    return [
        tuple(
            round(sent - step * (castle == source) + step * (castle == target), 12)
            for castle, sent in enumerate(troops)
        )
        for source, target in permutations(range(len(troops)), 2)
        if troops[source] >= step
    ]


@checked_except("count")
def random_plans(rules: Rules, count: int, seed: int = 0, *, sampling: Sampling = "latin") -> NDArray[Any]:
    """Return random plans that send every soldier, one to a row.

    Parameters
    ----------
    rules
        The game.
    count
        How many plans.
    seed
        The same seed gives the same plans.
    sampling
        "multinomial" sends each soldier to a random castle, so its plans lie near the even split.
        "latin" gives the castles weights from a Latin hypercube and shares out the soldiers in proportion.
        "by_value" multiplies those weights by the castles' values, which helps when the values differ widely.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> rules = blotto.Rules([1, 2, 3], soldiers=20)
    >>> blotto.random_plans(rules, 4, seed=0).sum(axis=1).tolist()
    [20, 20, 20, 20]
    """
    count = whole_number(count, "The number of starts", 1, MAX_STARTS)
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    if sampling == "multinomial":
        return rules.from_units(
            rng.multinomial(rules.units, np.full(rules.castles, 1 / rules.castles), size=count)
        )
    weights = 1 - latin_points(count, rules.castles, rng)
    return rules.from_units(
        share_out(weights * (rules.whole_values if sampling == "by_value" else 1), rules.units)
    )


def starting_plans(rules: Rules, count: int, seed: int, sampling: Sampling) -> NDArray[Any]:
    """Return `random_plans`. If the scoring sees the soldiers, every second one keeps a random share at home."""
    plans = random_plans(rules, count, seed, sampling=sampling)
    if not rules.sees_soldiers:
        return plans
    units = rules.to_units(plans)
    kept = np.random.default_rng([seed, 1]).random((count // 2, 1)) ** 2  # most keep few
    units[1::2] = share_out(np.hstack([units[1::2] * (1 - kept), rules.units * kept]), rules.units)[:, :-1]
    return rules.from_units(units)


@checked
def proportional_plan(rules: Rules) -> Plan:
    """Return the plan that shares out the soldiers in proportion to the castles' values.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.proportional_plan(blotto.Rules([1, 2, 3], soldiers=10))
    (2, 3, 5)
    """
    return tuple(rules.from_units(share_out(np.array([rules.values], dtype=float), rules.units))[0].tolist())


def latin_points(count: int, axes: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Return the points of SciPy's ``LatinHypercube``, which takes longer to import than most searches take."""
    (own,) = rng.spawn(1)
    offsets = own.random((count, axes))
    cells = own.permuted(np.tile(np.arange(1, count + 1), (axes, 1)), axis=1).T
    return np.asarray((cells - offsets) / count)


def share_out(weights: NDArray[np.float64], soldiers: int) -> NDArray[np.int64]:
    """Divide the soldiers in proportion to each row of weights; the largest remainders round up."""
    quotas = soldiers * weights / weights.sum(axis=1, keepdims=True)
    plans = quotas.astype(np.int64)
    remainder_rank = np.argsort(np.argsort(plans - quotas, axis=1, kind="stable"), axis=1)
    return np.asarray(plans + (remainder_rank < soldiers - plans.sum(axis=1, keepdims=True)))
