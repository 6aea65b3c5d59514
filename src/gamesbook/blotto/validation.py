"""Does a plan fitted to some entries hold up against others?"""

from typing import Annotated

import numpy as np
import pandas as pd

from gamesbook._core.annotations import Workers, checked, checked_except, table_from
from gamesbook._core.checks import probability, whole_number
from gamesbook._core.jobs import progress
from gamesbook.blotto.climbing import local_optima, search
from gamesbook.blotto.field import Field
from gamesbook.blotto.scoring import measured, scores
from gamesbook.blotto.space import Sampling


@checked
def split(field: Field, folds: int = 10, seed: int = 0) -> list[tuple[Field, Field]]:
    """Deal the entries at random into `folds` groups. Return (all the others, the group) for each."""
    folds = whole_number(folds, "folds", 2)
    if folds > len(field):
        raise ValueError(f"{folds} folds need {folds} entries, but there are {len(field)}. Use fewer folds.")
    fold = np.random.default_rng(whole_number(seed, "seed", 0)).permutation(len(field)) % folds
    return [(field.subset(fold != k), field.subset(fold == k)) for k in range(folds)]


@checked
def cross_validate(
    field: Field,
    folds: int = 10,
    starts: int = 100,
    top: int = 10,
    seed: int = 0,
    *,
    sampling: Sampling = "latin",
    n_jobs: Workers | None = None,
) -> pd.DataFrame:
    """Search against all but one fold of the entries, and score the best plans against that fold.

    Parameters
    ----------
    field
        The tournament, which `split` deals into `folds` groups.
    folds
        Each is held out in turn.
    starts
        Climbs for each fold.
    top
        How many distinct optima to test in each fold; fewer, if the search finds fewer.
    seed, sampling
        As for `search`.
    n_jobs : int or None
        Likewise.

    Returns
    -------
    pandas.DataFrame
        ``fold`` and ``rank`` (from 1, by training score), ``plan``, and its scores: ``train`` against
        the entries that the search saw and ``test`` against the rest.
    """
    top = whole_number(top, "top", 1)
    tables = []
    for fold, (train, test) in enumerate(progress(split(field, folds, seed), "Folds"), start=1):
        best = local_optima(search(train, starts, seed + fold, sampling=sampling, n_jobs=n_jobs)).head(top)
        held_out = scores(np.array(best["plan"].tolist()), test)
        columns = {"fold": fold, "rank": best.index + 1, "plan": best["plan"], "train": best["score"]}
        tables.append(pd.DataFrame({**columns, "test": held_out}))
    return measured(pd.concat(tables, ignore_index=True), field)


@checked_except("confidence")
def validation_summary(
    results: Annotated[pd.DataFrame, table_from("blotto.cross_validate", "fold", "train", "test")],
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Average the ``train`` and ``test`` scores of `cross_validate`, and the ``drop`` between them.

    Returns
    -------
    pandas.DataFrame
        For each of the three, the ``mean`` with ``low`` and ``high`` ends from a t interval over the folds. The
        folds share training entries, so the interval is only approximate, and for ``train`` it is too narrow.
    """
    from statsmodels.stats.weightstats import DescrStatsW  # slow to import

    folds = (
        results.assign(drop=results["train"] - results["test"])
        .groupby("fold")[["train", "test", "drop"]]
        .mean()
    )
    low, high = DescrStatsW(folds.to_numpy()).tconfint_mean(1 - probability(confidence, "confidence"))
    return pd.DataFrame({"mean": folds.mean(), "low": low, "high": high}).rename_axis("score")
