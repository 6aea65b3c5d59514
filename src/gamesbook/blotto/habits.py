"""Round numbers: how much people favour them, and what one soldier more earns.

A *placement* is the number that one entry sends to one castle. An entry's placements are not
independent, so every interval here is clustered by entry. The opponents are taken as fixed.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import probability, whole_number
from gamesbook.blotto import matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers
from gamesbook.blotto.scoring import nets

_FEWEST_ENTRIES = 3  # an interval needs some entries to vary over
_FEWEST_COMPARED = 20  # with fewer, comparing two groups of people is mostly noise
_MOST_ENTRIES = 2000  # one_more_soldier samples a larger field


def placements(field: Field) -> pd.DataFrame:
    """List the whole placements of 3 or more: ``entry``, ``castle``, the ``nearest`` multiple of 5, and ``offset``.

    Those of 0, 1 and 2 are left out, because zero is a decision to stay away rather than a round number.
    """
    if field.weights is not None:
        raise ValueError("Habits are measured on real entries. Give a field without weights.")
    entry, castle = np.nonzero((field.plans >= 3) & (field.plans % 1 == 0))
    sent = field.plans[entry, castle].astype(np.int64)
    nearest = (sent + 2) // 5 * 5
    return pd.DataFrame({"entry": entry, "castle": castle, "nearest": nearest, "offset": sent - nearest})


@checked_except("confidence")
def round_number_bias(field: Field, confidence: float = 0.95) -> pd.DataFrame:
    """Measure how often a placement within two of a round number is that very number.

    With no bias, and a popularity that changes linearly over five neighbouring numbers, the share would
    be one in five. The interval is Wilson's, on the effective sample size left after clustering.
    With few soldiers for each castle, popularity bends sharply within a window, and that can pass for bias.

    Returns
    -------
    pandas.DataFrame
        For multiples of 10, the other multiples of 5, and both: the ``placements`` nearby, the ``share``
        on the number itself, and ``ratio``, that share over one in five, with ``low`` and ``high`` ends.
        Estimates are NaN where there is too little to go on.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> bool(blotto.round_number_bias(blotto.riddler(1)).low["multiples of 10"] > 1)
    True
    """
    from statsmodels.stats.proportion import proportion_confint  # slow to import

    alpha = 1 - probability(confidence, "confidence")
    near = placements(field)
    tens = near["nearest"] % 10 == 0
    rows = {}
    for label, group in {
        "multiples of 10": near[tens],
        "other multiples of 5": near[~tens],
        "both": near,
    }.items():
        share = low = high = np.nan
        if (entries := group["entry"].nunique()) >= _FEWEST_ENTRIES:
            hit = np.asarray(group["offset"] == 0, dtype=float)
            _, error, _, _ = _fit(hit, np.ones(len(hit)), group["entry"].to_numpy(), alpha)
            share = hit.mean()
            size = min(share * (1 - share) / error**2, len(hit)) if error > 1e-12 else entries
            low, high = proportion_confint(share * size, size, alpha, method="wilson")
        rows[label] = (len(group), share, 5 * share, 5 * low, 5 * high)
    columns = ["placements", "share", "ratio", "low", "high"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("near")


@checked_except("confidence")
def one_more_soldier(field: Field, seed: int = 0, confidence: float = 0.95) -> pd.DataFrame:
    """Measure the score gained by one soldier more, by observation and by experiment.

    ``observed`` compares the entries that sent one above a multiple of 5 with those that sent the
    multiple, at the same castle. They differ in other ways too, so the other rows change an entry and
    replay its matches. ``free`` adds a soldier to a multiple of 5, and ``free elsewhere`` to any other
    number from 3 up. ``paid`` adds one to a multiple of 5 and takes it from another castle at random.
    In a field of over 2,000 entries, a random 2,000 are changed, and play the whole field.
    A scoring function that sees the soldiers sees a free one too, even if it is one over the budget: so it costs
    what a soldier from home would. If the function refuses such a plan, the two rows are NaN.

    Returns
    -------
    pandas.DataFrame
        For each of the four: ``placements``, the mean ``gain`` in score, and its ``low`` and ``high``
        ends. Estimates are NaN where there is too little to go on.
    """
    alpha = 1 - probability(confidence, "confidence")
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    chosen = np.sort(rng.permutation(len(field))[:_MOST_ENTRIES])
    near = placements(field.subset(chosen))
    entry, castle = near["entry"].to_numpy(), near["castle"].to_numpy()
    plans = field.plans[chosen]
    near["score"] = _scores_in_place(plans, plans, field)[entry]

    before = plans[entry]
    extra = np.eye(field.rules.castles, dtype=np.int64)
    try:
        near["free"] = _scores_in_place(before + extra[castle], before, field) - near["score"]
    except ValueError:
        if not field.rules.sees_soldiers:
            raise
        near["free"] = np.nan

    donors = (before >= 1) & (extra[castle] == 0)
    payable = (near["offset"] == 0).to_numpy() & donors.any(axis=1)
    donor = (rng.random(donors.shape) * donors).argmax(axis=1)
    moved = (before + extra[castle] - extra[donor])[payable]
    paid = near[payable].assign(paid=_scores_in_place(moved, before[payable], field) - near["score"][payable])

    rows = {
        "observed": _observed_gap(near, alpha),
        "free": _mean(near[near["offset"] == 0], "free", alpha),
        "free elsewhere": _mean(near[near["offset"] != 0], "free", alpha),
        "paid": _mean(paid, "paid", alpha),
    }
    columns = ["placements", "gain", "low", "high"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("comparison")


def _scores_in_place(plans: Integers, replaced: Integers, field: Field) -> NDArray[np.float64]:
    """Return the score of each plan if it took the place of an entry, and so did not play that entry."""
    net = nets(plans, field) - matches.payoffs(plans, replaced, field.rules)
    return np.asarray(net / max(len(field) - 1, 1) * matches.payoff_unit(field.rules))


def _observed_gap(near: pd.DataFrame, alpha: float) -> tuple[int, float, float, float]:
    """Regress score on being one above, with a fixed effect for each castle and round number."""
    keys = ["castle", "nearest"]
    pairs = near[near["offset"].isin([0, 1])]
    pairs = pairs[pairs.groupby(keys)["offset"].transform("nunique") == 2]
    freedom = len(pairs) - 1 - pairs.groupby(keys).ngroups
    if pairs["entry"].nunique() < _FEWEST_COMPARED or freedom < 2:
        return len(pairs), np.nan, np.nan, np.nan
    within = pairs[["score", "offset"]] - pairs.groupby(keys)[["score", "offset"]].transform("mean")
    gap, _, _, high = _fit(
        within["score"].to_numpy(), within["offset"].to_numpy(), pairs["entry"].to_numpy(), alpha
    )
    reach = (high - gap) * np.sqrt((len(pairs) - 1) / freedom)  # the fixed effects were estimated too
    return len(pairs), gap, gap - reach, gap + reach


def _mean(group: pd.DataFrame, column: str, alpha: float) -> tuple[int, float, float, float]:
    if group["entry"].nunique() < _FEWEST_ENTRIES or group[column].isna().any():
        return len(group), np.nan, np.nan, np.nan
    mean, _, low, high = _fit(group[column].to_numpy(), np.ones(len(group)), group["entry"].to_numpy(), alpha)
    return len(group), mean, low, high


def _fit(
    y: NDArray[np.float64], x: NDArray[np.float64], entries: Integers, alpha: float
) -> tuple[float, float, float, float]:
    """Return the slope of `y` on `x`, its standard error clustered by entry, and its interval."""
    from statsmodels.regression.linear_model import OLS  # slow to import

    fit = OLS(y, x).fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(entries)[0]}, use_t=True)
    low, high = fit.conf_int(alpha)[0]
    return fit.params[0], fit.bse[0], low, high
