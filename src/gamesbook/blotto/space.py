"""The space of plans: all of them, the neighbours of one, and random ones to start from."""

from itertools import combinations, permutations
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamesbook._core.annotations import checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook.blotto.rules import Plan, Rules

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
    slots = rules.units + rules.castles - 1
    dividers = np.array(list(combinations(range(slots), rules.castles - 1)), dtype=np.int64)
    return rules.from_units(np.diff(dividers, axis=1, prepend=-1, append=slots) - 1)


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
    from scipy.stats import qmc  # slow to import

    weights = 1 - qmc.LatinHypercube(rules.castles, rng=rng).random(count)
    return rules.from_units(
        share_out(weights * (rules.whole_values if sampling == "by_value" else 1), rules.units)
    )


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


def share_out(weights: NDArray[np.float64], soldiers: int) -> NDArray[np.int64]:
    """Divide the soldiers in proportion to each row of weights; the largest remainders round up."""
    quotas = soldiers * weights / weights.sum(axis=1, keepdims=True)
    plans = quotas.astype(np.int64)
    remainder_rank = np.argsort(np.argsort(plans - quotas, axis=1, kind="stable"), axis=1)
    return np.asarray(plans + (remainder_rank < soldiers - plans.sum(axis=1, keepdims=True)))
