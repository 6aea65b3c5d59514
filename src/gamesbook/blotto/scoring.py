"""Records: one plan against a field, and the round robin."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gamesbook._jobs import run_jobs
from gamesbook.blotto import _kernels
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers

_COMPARISONS_PER_JOB = 500_000_000  # about a twentieth of a second


@dataclass(frozen=True)
class Record:
    """The matches that a plan won, tied and lost. Against a weighted field, these are sums of weights."""

    wins: float
    ties: float
    losses: float

    @property
    def margin(self) -> float:
        """Wins minus losses, as a share of matches, from -1 to 1."""
        return (self.wins - self.losses) / (self.wins + self.ties + self.losses or 1)

    def __repr__(self) -> str:
        return f"Record(wins={self.wins:.7g}, ties={self.ties:.7g}, losses={self.losses:.7g}, margin={self.margin:.1%})"


def score(plan: ArrayLike, field: Field) -> Record:
    """Play `plan` against every entry of `field`, as an outsider.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.score([2, 3, 3, 3, 13, 22, 24, 24, 3, 3], blotto.riddler(1))
    Record(wins=1060, ties=25, losses=302, margin=54.7%)
    """
    wins, losses = tally(np.array([field.rules.check(plan)]), field)[0].tolist()
    ties, unit = int(field.whole_weights.sum()) - wins - losses, _weight_unit(field)
    return Record(wins * unit, ties * unit, losses * unit)


def standings(field: Field, *, n_jobs: int | None = None) -> pd.DataFrame:
    """Play every entry against every other, and return the table with the best first.

    An entry does not play itself, but it does play its duplicates. Memory is linear in the entries.

    Parameters
    ----------
    field
        The tournament.
    n_jobs
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Returns
    -------
    pandas.DataFrame
        Indexed by position in ``field.plans``. Columns: ``place`` (equal margins share one), ``name``
        (if the field has names), ``row``, ``plan``, ``wins``, ``ties``, ``losses``, ``margin``, and
        ``percentile``, the percentage of entries whose margin is no higher.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.standings(blotto.riddler(1)).plan.iloc[0]
    (3, 5, 8, 10, 13, 1, 26, 30, 2, 2)
    """
    wins, losses = tally(field.plans, field, n_jobs).T
    matches, unit = field.whole_weights.sum() - field.whole_weights, _weight_unit(field)
    margin = pd.Series((wins - losses) / np.maximum(matches, 1))
    table = pd.DataFrame(
        {
            "place": margin.rank(method="min", ascending=False).astype(int),
            **({} if field.names is None else {"name": field.names}),
            "row": field.rows,
            "plan": as_tuples(field.plans),
            "wins": wins * unit,
            "ties": (matches - wins - losses) * unit,
            "losses": losses * unit,
            "margin": margin,
            "percentile": 100 * margin.rank(method="max", pct=True),
        }
    )
    return table.rename_axis("entry").sort_values("place", kind="stable")


def place(margin: float, table: pd.DataFrame) -> int:
    """Return the place that `margin` would take in the standings `table`: 1 plus the entries above it."""
    return 1 + int((table["margin"] > margin).sum())


def tally(plans: Integers, field: Field, n_jobs: int | None = None) -> Integers:
    """Return the wins and losses of many plans in whole weights, as [plan, 2], without checking them."""
    troops, values, weights = _kernels.pack(field)
    plans = np.array(plans, dtype=troops.dtype, order="C")
    size = max(_COMPARISONS_PER_JOB // troops.size, 16)
    batches = [plans[first : first + size] for first in range(0, max(len(plans), 1), size)]
    counts = run_jobs(_kernels.tally, batches, troops, values, weights, description="Scoring", n_jobs=n_jobs)
    return np.concatenate(counts)


def margins(plans: Integers, field: Field) -> NDArray[np.float64]:
    """Return the margin of each of many plans as an outsider, without checking that they are legal."""
    return np.asarray(nets(plans, field) / field.whole_weights.sum())


def nets(plans: Integers, field: Field) -> Integers:
    """Return the wins less the losses of each of many plans, in whole weights."""
    wins, losses = tally(plans, field).T
    return np.asarray(wins - losses)


def _weight_unit(field: Field) -> float:
    return 1 if field.weights is None else float(field.weights.sum() / field.whole_weights.sum())


def as_tuples(plans: Integers) -> list[tuple[int, ...]]:
    """Return the rows of `plans` as tuples of plain ints."""
    return [tuple(plan.tolist()) for plan in plans]
