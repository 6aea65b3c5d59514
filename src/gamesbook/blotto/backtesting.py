"""How forecasts would have done, had each been made before its round."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.annotations import checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.blotto import matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.forecasts import Forecaster, best_reply, check_rounds, standard_forecasters
from gamesbook.blotto.rules import Integers, Plan
from gamesbook.blotto.scoring import place, score, scores, standings

MAX_BACKTEST_ENTRIES = 10_000  # a bootstrap of places replays the round robin
MAX_RESAMPLES = 10_000


@checked_except("rounds")
def backtest(
    rounds: Sequence[Field],
    forecasters: Mapping[Any, Forecaster] | None = None,
    starts: int = 3600,
    resamples: int = 2000,
    seed: int = 0,
) -> pd.DataFrame:
    """For each round but the first, forecast it from those before, and enter the best reply.

    Parameters
    ----------
    rounds
        Real fields of one game, oldest first.
    forecasters
        By name; the five of `forecasts.standard_forecasters` by default.
    starts
        Climbs for each best reply.
    resamples
        How many times to redraw a round's entries for the intervals.
    seed
        The same seed gives the same table.

    Returns
    -------
    pandas.DataFrame
        For each ``round``, from 2, and ``method``: the ``plan``, the score ``expected`` against the forecast,
        and what `placings` says of it.
    """
    check_rounds(rounds)
    rounds = list(rounds)
    if len(rounds) < 2:
        raise ValueError("A backtest needs at least two rounds: one to learn from, and one to enter.")
    for each in rounds[1:]:
        _check_size(each)
    methods, tables = standard_forecasters() if forecasters is None else forecasters, []
    for known in progress(range(1, len(rounds)), "Rounds"):
        forecasts = [forecaster(rounds[:known], seed) for forecaster in methods.values()]
        plans = [best_reply(forecast, starts, seed) for forecast in forecasts]
        expected = [score(plan, forecast).score for plan, forecast in zip(plans, forecasts, strict=True)]
        made = pd.DataFrame(
            {"round": known + 1, "method": list(methods), "plan": plans, "expected": expected}
        )
        tables.append(made.join(placings(plans, rounds[known], resamples, seed)))
    return pd.concat(tables, ignore_index=True)


@checked
def placings(plans: Iterable[Plan], field: Field, resamples: int = 2000, seed: int = 0) -> pd.DataFrame:
    """Enter each plan in a round, with 95% intervals from redrawing the round's entries.

    Returns
    -------
    pandas.DataFrame
        One row a plan: ``score`` with ``score_low`` and ``score_high``, ``place`` with ``place_low`` and
        ``place_high``, the round's number of ``entries``, and the score of its ``winner``.
    """
    _check_size(field)
    resamples, size = whole_number(resamples, "resamples", 1, MAX_RESAMPLES), len(field)
    ours, table = np.array([field.rules.check(plan) for plan in plans]), standings(field)
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    copies = rng.multinomial(size, np.full(size, 1 / size), resamples).T.astype(
        np.float64
    )  # whole, so sums are exact
    redrawn = (_results(ours, field) @ copies) / size
    above = np.zeros_like(redrawn)
    for first in range(0, size, 20):
        rivals = (_results(field.plans[first : first + 20], field) @ copies) / max(size - 1, 1)
        above += ((rivals > redrawn[:, None]) * copies[first : first + 20]).sum(axis=1)

    earned, ends = scores(ours, field), [0.025, 0.975]
    low, high = np.quantile(redrawn * matches.payoff_unit(field.rules), ends, axis=1, method="inverted_cdf")
    best, worst = 1 + np.quantile(above, ends, axis=1, method="inverted_cdf").astype(int)
    return pd.DataFrame(
        {
            "score": earned,
            "score_low": low,
            "score_high": high,
            "place": [place(each, table) for each in earned],
            "place_low": best,
            "place_high": worst,
            "entries": size,
            "winner": table["score"].iloc[0],
        }
    )


def _results(plans: Integers, field: Field) -> NDArray[np.float64]:
    """Return the payoff of each plan against each entry."""
    return matches.payoffs(plans[:, None], field.plans, field.rules).astype(float)


def _check_size(field: Field) -> None:
    if field.weights is not None:
        raise ValueError("A place is taken among real entries. Give a field without weights.")
    if len(field) > MAX_BACKTEST_ENTRIES:
        raise ValueError(
            f"This round has {len(field):,} entries, but the limit for a backtest is {MAX_BACKTEST_ENTRIES:,}."
        )
