"""A mixed strategy of Blotto: plans, each with an exact probability."""

from collections import Counter
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.checks import is_list, whole_number
from gamesbook.blotto.rules import MAX_SOLDIERS
from gamesbook.equilibrium.matrix.payoffs import exact, over_one_denominator

MAX_SAMPLE = 10_000_000

Plan = tuple[int, ...]


class Mix(Mapping[Plan, Fraction]):
    """A way of drawing a plan at random. It is a read-only dictionary from plans to probabilities.

    Parameters
    ----------
    plans
        One plan, a list of plans, or a dictionary from plans to weights. Repeated plans add up.
    weights
        One for each plan of a list; equal by default. They are scaled to total 1.

    Attributes
    ----------
    plans : numpy.ndarray
        The distinct plans that may be drawn, one to a row.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> mix = equilibrium.Mix({(4, 1, 1): 3, (2, 2, 2): 1})
    >>> mix[2, 2, 2]
    Fraction(1, 4)
    >>> mix.sample(3, seed=0)
    [(4, 1, 1), (4, 1, 1), (4, 1, 1)]
    """

    def __init__(self, plans: Any, weights: Any = None) -> None:
        if isinstance(plans, Mapping):
            if weights is not None:
                raise ValueError("A dictionary of plans has its weights already. Leave out weights.")
            plans, weights = list(plans), list(plans.values())
        table = _as_plans(plans)
        merged: Counter[Plan] = Counter()
        for plan, weight in zip(
            map(tuple, table.tolist()), _as_whole_weights(weights, len(table)), strict=True
        ):
            if weight:
                merged[plan] += weight
        total = sum(merged.values())
        shares = {weight: Fraction(weight, total) for weight in set(merged.values())}
        self._shares = {plan: shares[weight] for plan, weight in merged.items()}
        self._weights = list(merged.values())
        self.plans = np.array(list(merged), np.int64)
        self.plans.flags.writeable = False

    def __getitem__(self, plan: Plan) -> Fraction:
        return self._shares[plan]

    def __iter__(self) -> Iterator[Plan]:
        return iter(self._shares)

    def __len__(self) -> int:
        return len(self._shares)

    def values(self) -> ValuesView[Fraction]:
        """Return the probabilities."""
        return self._shares.values()

    def items(self) -> ItemsView[Plan, Fraction]:
        """Return each plan with its probability."""
        return self._shares.items()

    def __repr__(self) -> str:
        if len(self) > 6:
            return f"<Mix of {len(self):,} plans on {self.plans.shape[1]} castles>"
        return f"<Mix: {', '.join(f'{share} of {dashed(plan)}' for plan, share in self.items())}>"

    @property
    def whole_weights(self) -> NDArray[np.object_]:
        """Python integers in the proportions of the probabilities, one for each row of `plans`."""
        return np.array(self._weights, dtype=object)

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """The probability of each row of `plans`, rounded to a float."""
        total = sum(self._weights)
        return np.array([weight / total for weight in self._weights])

    def sample(self, count: int = 1, seed: int | None = 0) -> list[Plan]:
        """Return `count` random plans. Against a real opponent pass ``seed=None``, for draws that nobody can repeat."""
        rng = np.random.default_rng(None if seed is None else whole_number(seed, "seed", 0))
        drawn = rng.choice(self.plans, whole_number(count, "count", 0, MAX_SAMPLE), p=self.probabilities)
        return list(map(tuple, drawn.tolist()))

    def marginals(self) -> NDArray[np.float64]:
        """Return the chance of sending each number of soldiers to each castle, as [castle, soldiers]."""
        chances, size = self.probabilities, self.plans.max() + 1
        return np.array([np.bincount(sent, chances, size) for sent in self.plans.T])


def dashed(plan: Any) -> str:
    """Return a plan as it is written in the book, such as 4-1-1."""
    return "-".join(map(str, plan))


def _as_plans(plans: Any) -> NDArray[np.int64]:
    try:
        table = np.array(plans, ndmin=2)
    except ValueError:
        raise ValueError("The plans differ in length. Give each one number for every castle.") from None
    if table.ndim != 2 or not table.size or table.dtype.kind not in "iuf" or np.ndim(plans) == 0:
        raise ValueError(
            f"A strategy is a plan such as (4, 1, 1), or a list or dictionary of them, not {plans!r:.60}."
        )
    legal = ((table >= 0) & (table <= MAX_SOLDIERS) & (table == np.floor(table))).all(axis=1)
    if not legal.all():
        raise ValueError(
            f"The plan {tuple(table[~legal][0].tolist())} must have whole numbers, from 0 to {MAX_SOLDIERS:,}."
        )
    return table.astype(np.int64)


def _as_whole_weights(weights: Any, count: int) -> list[int]:
    if weights is None:
        return [1] * count
    given = list(weights) if is_list(weights) else []
    if len(given) != count:
        raise ValueError(f"weights must be a list of {count:,} numbers, one for each plan.")
    numbers = [weight if type(weight) in (int, Fraction) else exact(weight, "A weight") for weight in given]
    whole, _ = over_one_denominator(numbers)
    if min(whole) < 0 or not any(whole):
        raise ValueError("The weights must not be negative, and at least one must be above zero.")
    return whole
