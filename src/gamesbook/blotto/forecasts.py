"""Guesses at the next round of a tournament.

A forecaster is anything that can be called with the past rounds, oldest first, and a seed, and returns a
field. It sees nothing else, so any setting that it fits comes from those rounds alone.
"""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.annotations import checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook.blotto.climbing import local_optima, search
from gamesbook.blotto.field import Field
from gamesbook.blotto.matches import is_separable
from gamesbook.blotto.proof.solver import best_response
from gamesbook.blotto.rules import Plan, Rules
from gamesbook.blotto.scoring import scores, standings
from gamesbook.blotto.wording import differences

__all__ = [
    "Blend",
    "Forecaster",
    "LastRound",
    "Mixture",
    "Pooled",
    "Recipe",
    "best_reply",
    "mix",
    "standard_forecasters",
]

_MOST_PROBES = 2000
_MOST_SHARED = 200_000  # numbers in a field, or in the ends of its climbs, for a search to be remembered


class Forecaster(Protocol):
    """The interface of every forecaster."""

    def __call__(self, past: Sequence[Field], seed: int = 0) -> Field:
        """Return the opponents to expect after the rounds in `past`."""


@checked_except("fields")
def mix(fields: Sequence[Field], shares: Sequence[float]) -> Field:
    """Return one weighted field, in which each of `fields` makes up its share, whatever its size."""
    check_rounds(fields)
    if len(shares) != len(fields):
        raise ValueError(f"There are {len(shares)} shares for {len(fields)} fields.")
    parts = [(field, share) for field, share in zip(fields, shares, strict=True) if share] or [(fields[0], 0)]
    weights = [share * field.whole_weights / field.whole_weights.sum() for field, share in parts]
    plans, which = np.unique(np.concatenate([field.plans for field, _ in parts]), axis=0, return_inverse=True)
    return Field(plans, fields[0].rules, weights=np.bincount(which.ravel(), np.concatenate(weights)))


@checked
def best_reply(forecast: Field, starts: int = 3600, seed: int = 0) -> Plan:
    """Return the best plan that a `search` finds against a forecast; for average points, the exact best."""
    if is_separable(forecast.rules):
        return best_response(forecast, max_plans=1).plans[0]
    plan: Plan = local_optima(shared_search(forecast, starts, seed))["plan"].iloc[0]
    return plan


def check_rounds(rounds: Sequence[Field]) -> None:
    """Raise ValueError unless `rounds` is a list of fields that share their rules."""
    if not isinstance(rounds, Sequence) or not rounds or not all(isinstance(each, Field) for each in rounds):
        raise ValueError("The rounds must be a list of one or more fields, oldest first.")
    for number, each in enumerate(rounds, start=1):
        if each.rules != rounds[0].rules:
            raise ValueError(
                f"The rounds must share their rules, but round {number} of the {len(rounds)} given has other "
                f"rules than the first: {differences(each.rules, rounds[0].rules)}. State the soldiers and "
                "values of one game, or carry the rounds over to one with blotto.rescale."
            )


def shared_search(field: Field, starts: int, seed: int) -> pd.DataFrame:
    """Return a `search`, without repeating a recent one: forecasters climb against the same rounds many times."""
    if max(len(field), starts) * field.rules.castles > _MOST_SHARED:
        return search(field, starts, seed)
    contents = _Contents(field.rules, field.units.tobytes(), field.whole_weights.tobytes(), field)
    return _remembered_search(contents, starts, seed).copy()


@dataclass(frozen=True)
class _Contents:
    """A field, as a key that is equal for equal fields."""

    rules: Rules
    units: bytes
    weights: bytes
    field: Field = dataclasses.field(compare=False)


@lru_cache(maxsize=16)
def _remembered_search(contents: _Contents, starts: int, seed: int) -> pd.DataFrame:
    return search(contents.field, starts, seed)


@dataclass(frozen=True)
class LastRound:
    """Everyone does as they did last time."""

    def __call__(self, past: Sequence[Field], seed: int = 0) -> Field:
        check_rounds(past)
        return past[-1]


@checked
@dataclass(frozen=True)
class Recipe:
    """The recipe of Matt Fay's article, in which everyone has studied the last round.

    Parameters
    ----------
    starts
        Climbs against the last round. Their distinct optima are the candidates.
    percentile
        Keep those that beat this percentile of the last round's scores.
    spacing
        From the best down, keep those more than this many moves of one soldier from all kept so far.
    top
        Add this share of the last round's entries, from the top.
    """

    starts: int = 3600
    percentile: float = 90
    spacing: int = 5
    top: float = 0.1

    def __post_init__(self) -> None:
        whole_number(self.spacing, "spacing", 0)
        if not 0 <= self.percentile <= 100:
            raise ValueError(f"percentile must be from 0 to 100, not {self.percentile!r}.")
        if not 0 < self.top <= 1:
            raise ValueError(f"top must be a share above 0 and at most 1, not {self.top!r}.")

    def steps(self, last: Field, seed: int = 0) -> dict[str, list[Plan]]:
        """Return the plans that remain after each step, by its name. The last step is the forecast."""
        table, optima = standings(last), local_optima(shared_search(last, self.starts, seed))
        strong = optima["plan"][optima["score"] > _at_percentile(table, self.percentile)].tolist()
        spaced, kept = np.empty((len(strong), last.rules.castles), float), list[Plan]()
        for plan in strong:
            if (np.abs(spaced[: len(kept)] - plan).sum(axis=1) > 2 * self.spacing + 1e-9).all():
                spaced[len(kept)] = plan
                kept.append(plan)
        leaders = table["plan"][table["score"] >= _at_percentile(table, 100 - 100 * self.top)].tolist()
        return {
            "distinct optima": optima["plan"].tolist(),
            "strong enough": strong,
            "spaced out": kept,
            "with the leaders": kept + leaders,
        }

    def __call__(self, past: Sequence[Field], seed: int = 0) -> Field:
        check_rounds(past)
        return Field(self.steps(past[-1], seed)["with the leaders"], past[-1].rules)


@checked
@dataclass(frozen=True)
class Pooled:
    """All the past rounds, each counting `decay` times as much as the one after it.

    By default the decay is the one of 0, 1/4, 1/2, 3/4 and 1 that would have forecast the past best.
    That takes three past rounds; with fewer it is 1/2.
    """

    decay: float | None = None

    def __post_init__(self) -> None:
        if self.decay is not None and not 0 <= self.decay <= 1:
            raise ValueError(f"decay must be from 0 to 1, not {self.decay!r}.")

    def fit(self, past: Sequence[Field]) -> float:
        """Return the decay to use after these rounds."""
        if self.decay is not None or len(past) < 3:
            return 0.5 if self.decay is None else self.decay

        def error(decay: float) -> float:
            gaps = [_misses([Pooled(decay)(past[:n])], past[n]) for n in range(2, len(past))]
            return float(np.square(np.concatenate(gaps)).mean())

        return min((0, 0.25, 0.5, 0.75, 1), key=error)

    def __call__(self, past: Sequence[Field], seed: int = 0) -> Field:
        check_rounds(past)
        decay = self.fit(past)
        return mix(past, [decay**age for age in range(len(past))][::-1])


@checked
@dataclass(frozen=True)
class Mixture:
    """Three kinds of player: those who repeat the last round, copy its top twentieth, or climb against it.

    Their shares are those that best explain how each past round followed the one before. With only one
    past round, they are equal.
    """

    starts: int = 1000

    def kinds(self, last: Field, seed: int = 0) -> dict[str, Field]:
        """Return what each kind of player sends after `last`. Climbers keep the best quarter of their climbs."""
        table, climbs = standings(last), shared_search(last, self.starts, seed)
        copied = table.index[table["score"] >= _at_percentile(table, 95)]
        climbed = climbs["plan"][climbs["score"] >= _at_percentile(climbs, 75)].tolist()
        return {
            "repeat": last,
            "copy winners": last.subset(copied),
            "best-respond": Field(climbed, last.rules),
        }

    def fit(self, past: Sequence[Field], seed: int = 0) -> NDArray[np.float64]:
        """Return the three shares, by least squares on the scores that they forecast for each round's entries."""
        from scipy.optimize import nnls  # slow to import

        if len(past) < 2:
            return np.full(3, 1 / 3)
        gaps = np.concatenate(
            [_misses(list(self.kinds(before, seed).values()), after) for before, after in pairwise(past)]
        )
        # With one more equation, for the sum, the solution is the constrained one up to scale.
        shares, _ = nnls(np.vstack([gaps, np.ones(3)]), np.append(np.zeros(len(gaps)), 1))
        return np.asarray((shares / shares.sum()).round(3))

    def __call__(self, past: Sequence[Field], seed: int = 0) -> Field:
        check_rounds(past)
        return mix(list(self.kinds(past[-1], seed).values()), self.fit(past, seed).tolist())


@checked
@dataclass(frozen=True)
class Blend:
    """Equal parts of several forecasts. The best reply to it has the best average against them all."""

    forecasters: Collection[Forecaster] = (LastRound(), Recipe(), Pooled(), Mixture())

    def __call__(self, past: Sequence[Field], seed: int = 0) -> Field:
        return mix([forecaster(past, seed) for forecaster in self.forecasters], [1] * len(self.forecasters))


@checked
def standard_forecasters(recipe: Forecaster | None = None) -> Mapping[str, Forecaster]:
    """Return the book's five forecasters by name. The last is the blend of the others."""
    four: dict[str, Forecaster] = {
        "last round": LastRound(),
        "recipe": recipe or Recipe(),
        "pooled": Pooled(),
        "mixture": Mixture(),
    }
    return {**four, "blend": Blend(tuple(four.values()))}


def _at_percentile(table: pd.DataFrame, percentile: float) -> float:
    return float(table["score"].quantile(percentile / 100, interpolation="higher"))


def _misses(forecasts: Sequence[Field], actual: Field) -> NDArray[np.float64]:
    """Return, as [entry, forecast], how far each forecast misjudges the scores of the entries that really came."""
    probes = actual.plans[:: -(-len(actual) // _MOST_PROBES)]
    return (
        np.column_stack([scores(probes, forecast) for forecast in forecasts])
        - scores(probes, actual)[:, None]
    )
