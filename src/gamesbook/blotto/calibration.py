"""What to expect of a chosen plan, from how such plans did in real rounds that their forecasts had not seen.

Two things are carried from those rounds to a new one: the share of its promised lead that a plan kept, and
how near the top it finished. Each is redrawn from a prediction interval's distribution, Student's t on the
means of the rounds. More seeds are not more rounds, and do not narrow it.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook import stored
from gamesbook._core.annotations import checked

CHANCE = 0.8  # that an interval holds what happens
_DRAWS = 20_000


@checked
class Range(NamedTuple):
    """The median of what may happen, and the ends of an 80% prediction interval."""

    likely: float
    low: float
    high: float


def track_record(small_past: bool) -> pd.DataFrame:
    """Return the stored trials of the favourites. The winners of those trials would be flattered by the picking."""
    if small_past:
        return _favourite(stored.load("blotto-small-past")[0])
    repeated, new = stored.load("blotto-repeated-rules")[0], stored.load("blotto-new-rules")[0]
    return pd.concat([_favourite(repeated), _favourite(new[new["known"] == 4])], ignore_index=True)


def score_range(promised: float, usual: NDArray[np.float64], entries: int, record: pd.DataFrame) -> Range:
    """Return the score to expect against so many `entries`, of a plan that its forecast `promised` this much.

    `usual` holds the results of some matches within the forecast, which give the average and the luck of one.
    """
    rng = np.random.default_rng(0)
    kept = _next_round(record["score"] / record["expected"], record, rng)
    luck = rng.normal(0, usual.std() / np.sqrt(entries), _DRAWS)
    draws = usual.mean() + kept * (promised - usual.mean()) + luck
    likely, low, high = _range(draws.clip(min(usual.min(), promised), max(usual.max(), promised)))
    if (usual == usual.round()).all():  # whole wins and losses: widen to scores that so few matches can give
        low, high = math.floor(low * entries) / entries, math.ceil(high * entries) / entries
    return Range(likely, low, high)


def place_range(entries: int, record: pd.DataFrame) -> Range:
    """Return the place to expect beside so many other `entries`."""
    rng, ahead = np.random.default_rng(0), record["place"] - 0.5
    log_odds = _next_round(np.log(ahead / (record["entries"] + 1 - ahead)), record, rng)
    return _range(1 + rng.binomial(entries, (1 + np.tanh(log_odds / 2)) / 2))


def _favourite(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[table["method"].eq(table["method"].iloc[0])]


def _next_round(
    seen: "pd.Series[float]", record: pd.DataFrame, rng: np.random.Generator
) -> NDArray[np.float64]:
    rounds = seen.groupby(record["round"])
    means = rounds.mean()
    spread = np.sqrt(means.var() * (1 + 1 / len(means)) + rounds.var().mean())
    return np.asarray(means.mean() + spread * rng.standard_t(len(means) - 1, _DRAWS))


def _range(draws: NDArray[np.float64] | NDArray[np.int64]) -> Range:
    return Range(
        *np.quantile(draws, [0.5, 0.5 - CHANCE / 2, 0.5 + CHANCE / 2], method="inverted_cdf").tolist()
    )
