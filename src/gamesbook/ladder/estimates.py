"""What a sample of games says about a game, and which differences between samples are more than luck."""

import math
from typing import Any

import pandas as pd

CONFIDENCE = 0.95
MEASURES = ("score", "draws", "length")
COLUMNS = ["games", *(f"{measure}{end}" for measure in MEASURES for end in ("", "_low", "_high"))]


def measures(games: pd.DataFrame) -> pd.DataFrame:
    """Return, for each game from `self_play`, the first player's score, 1 if it was drawn, and its length."""
    result = games["result"].astype(float)
    return pd.DataFrame({"score": (result + 1) / 2, "draws": 1.0 * (result == 0), "length": games["plies"]})


def summary(games: pd.DataFrame, by: str) -> pd.DataFrame:
    """Return the mean of each of `MEASURES` with its interval, for each value of the column `by`.

    Shares get Wilson's interval, which is a little too wide for a score with draws. Lengths get Student's.
    """
    from statsmodels.stats.proportion import proportion_confint  # slow to import

    rows = {}
    for key, sample in measures(games).groupby(games[by]):
        row, size = list[Any]([len(sample)]), len(sample)
        for share in (sample["score"], sample["draws"]):
            low, high = proportion_confint(share.sum(), size, 1 - CONFIDENCE, "wilson")
            row += [share.mean(), min(low, share.mean()), max(high, share.mean())]
        length = sample["length"]
        reach = _multiple(size - 1) * math.sqrt(length.var() / size)
        rows[key] = [*row, length.mean(), length.mean() - reach, length.mean() + reach]
    table = pd.DataFrame(rows.values(), pd.Index(list(rows), name=by), COLUMNS)
    return table if rows else table.astype(float).set_axis(table.index.astype(int))


def clearly_above(higher: "pd.Series[float]", lower: "pd.Series[float]", comparisons: int = 1) -> bool:
    """Tell whether one sample's mean is above another's by more than luck, in one of so many `comparisons`.

    Bonferroni's rule shares out the risk. Each sample gains the least and the greatest value of both, as in
    Agresti and Caffo's interval, so that a run of equal results is not taken for certainty.
    """
    ends = pd.concat([higher, lower]).agg(["min", "max"])
    first, second = (pd.concat([sample, ends]).astype(float) for sample in (higher, lower))
    error = math.sqrt(first.var() / len(first) + second.var() / len(second))
    multiple = _multiple(min(len(higher), len(lower)) - 1, comparisons)
    return bool(higher.mean() > lower.mean() and first.mean() - second.mean() > multiple * error)


def _multiple(freedom: int, comparisons: int = 1) -> float:
    """Return how many standard errors are more than luck."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - (1 - CONFIDENCE) / 2 / comparisons))
