"""Records: one plan against a field, and the round robin."""

import dataclasses
import math
import operator
from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gamesbook._core.annotations import Estimate, Workers, checked, checked_except, table_from
from gamesbook._core.jobs import run_jobs
from gamesbook.blotto import _kernels, matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.refereeing import tallies
from gamesbook.blotto.refereeing.compiling import SCALE
from gamesbook.blotto.rules import Integers

_COMPARISONS_PER_JOB = 500_000_000  # about a twentieth of a second


@checked
@dataclasses.dataclass(frozen=True)
class Record:
    """The matches that a plan won, tied and lost. Against a weighted field, these are sums of weights.

    ``points`` is its average in a match, and ``score`` is what the rules rank by: the margin, unless they
    say otherwise.
    """

    wins: float
    ties: float
    losses: float
    points: Estimate = dataclasses.field(default=math.nan, compare=False)
    score: Estimate = dataclasses.field(default=math.nan, compare=False)
    _margin: float | None = dataclasses.field(
        default=None, compare=False
    )  # from the whole weights, unrounded

    @property
    def margin(self) -> float:
        """Wins minus losses, as a share of matches, from -1 to 1."""
        if self._margin is not None:
            return self._margin
        return (self.wins - self.losses) / (self.wins + self.ties + self.losses or 1)

    def __repr__(self) -> str:
        counts = (
            f"wins={self.wins:.7g}, ties={self.ties:.7g}, losses={self.losses:.7g}, margin={self.margin:.1%}"
        )
        ranked_otherwise = abs(self.score - self.margin) > 1e-9
        return f"Record({counts}{f', points={self.points:.2f}, score={self.score:.1%}' * ranked_otherwise})"


@checked_except("plan")
def score(plan: ArrayLike, field: Field) -> Record:
    """Return the wins, ties and losses of `plan` against every entry of `field`, as an outsider.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.score([2, 3, 3, 3, 13, 22, 24, 24, 3, 3], blotto.riddler(1))
    Record(wins=1060, ties=25, losses=302, margin=54.7%)
    """
    counts = _records(np.array([field.rules.check(plan)]), field, False, None)
    return Record(*(counts[name].item() for name in ("wins", "ties", "losses", "points", "score", "margin")))


@checked
def standings(field: Field, *, n_jobs: Workers | None = None) -> pd.DataFrame:
    """Play every entry against every other, and return the table with the best first.

    An entry does not play itself, but it does play its duplicates. Memory is linear in the entries.

    Parameters
    ----------
    field
        The tournament.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Returns
    -------
    pandas.DataFrame
        Indexed by position in ``field.plans``. Columns: ``place`` (equal scores share one), ``name``
        (if the field has names), ``row``, ``plan``, ``wins``, ``ties``, ``losses``, ``margin``, average
        ``points``, the ``score`` that the rules rank by, and ``percentile``, the percentage of entries whose
        score is no higher.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.standings(blotto.riddler(1)).plan.iloc[0]
    (3, 5, 8, 10, 13, 1, 26, 30, 2, 2)
    """
    counts = _records(field.plans, field, True, n_jobs)
    ranked = pd.Series(counts["score"])
    table = pd.DataFrame(
        {
            "place": ranked.rank(method="min", ascending=False).astype(int),
            **({} if field.names is None else {"name": field.names}),
            "row": field.rows,
            "plan": as_tuples(field.plans),
            **counts,
            "percentile": 100 * ranked.rank(method="max", pct=True),
        }
    )
    return measured(table.rename_axis("entry").sort_values("place", kind="stable"), field)


@checked
def place(score: float, table: Annotated[pd.DataFrame, table_from("blotto.standings", "score")]) -> int:
    """Return the place that a margin, or the rules' other score, would take in the standings `table`."""
    return 1 + int((table["score"] > score + 1e-13).sum())


def measured(table: pd.DataFrame, field: Field) -> pd.DataFrame:
    """Note in `table` what its scores are called, for figures."""
    table.attrs["measure"] = field.rules.measure
    return table


def scores(plans: NDArray[Any], field: Field) -> NDArray[np.float64]:
    """Return the score of each of many plans as an outsider, without checking that they are legal."""
    return as_score(nets(plans, field), field)


def margins(plans: NDArray[Any], field: Field) -> NDArray[np.float64]:
    """Return their margins, whatever the rules rank by."""
    wins, losses, _ = _tally(plans, field)
    return np.asarray((wins - losses) / field.whole_weights.sum())


def nets(plans: NDArray[Any], field: Field) -> NDArray[Any]:
    """Return their exact nets; see `gamesbook.blotto.matches`."""
    if matches.is_separable(field.rules):
        return _add_up(matches.castle_gains(field), plans, field)
    wins, losses, points = _tally(plans, field)
    return _net(wins, losses, points, field)


def as_score(net: ArrayLike, field: Field) -> NDArray[np.float64]:
    """Turn an outsider's net into its score."""
    return np.asarray(np.divide(net, field.whole_weights.sum()) * matches.payoff_unit(field.rules))


def as_tuples(plans: NDArray[Any]) -> list[tuple[Any, ...]]:
    """Return the rows of `plans` as tuples of plain numbers."""
    return [tuple(plan.tolist()) for plan in plans]


def _records(
    plans: NDArray[Any], field: Field, insiders: bool, n_jobs: int | None
) -> dict[str, NDArray[Any]]:
    """Return the columns of the standings. `insiders` are the field's own entries, which do not play themselves."""
    rules, own = field.rules, field.whole_weights if insiders else 0
    wins, losses, points = _tally(plans, field, n_jobs)
    if rules.scoring is None and len(plans) == 1:  # quicker than a table of every number of soldiers
        points = _points_of(plans[0], field)
    elif rules.scoring is None:
        points = _add_up(matches.castle_gains(field, exact=rules.ranking == "points"), plans, field)
    refereed = matches.is_refereed(rules)
    if insiders:
        if refereed:
            tallies.check_round_robin(wins, losses, field)
        selves = plans if refereed else plans[0]
        points = points - own * matches.points(selves, selves, rules)[0].astype(points.dtype)
    played = field.whole_weights.sum() - own
    net, per_match = _net(wins, losses, points, field), np.maximum(played, 1)
    unit = 1 if field.weights is None else field.weights.sum() / field.whole_weights.sum()
    return {
        "wins": wins * unit,
        "ties": (played - wins - losses) * unit,
        "losses": losses * unit,
        "margin": (wins - losses) / per_match,
        "points": points / per_match / SCALE if refereed else points / per_match * matches.point_unit(rules),
        "score": net / per_match * matches.payoff_unit(rules),
    }


def _net(wins: Integers, losses: Integers, points: NDArray[Any], field: Field) -> NDArray[Any]:
    return np.asarray({"margin": wins - losses, "wins": wins, "points": points}[field.rules.ranking])


def _points_of(plan: NDArray[Any], field: Field) -> NDArray[Any]:
    """Return the weighted whole points of one plan, by the usual scoring, as an array of one."""
    rules, troops, weights = field.rules, _kernels.pack(field).troops[:, : len(field)], field.whole_weights
    halves = [
        2 * int(weights @ (theirs < sent)) + int(weights @ (theirs == sent)) * (rules.ties == "split")
        for theirs, sent in zip(troops, rules.to_units(plan).tolist(), strict=True)
    ]
    points = sum(map(operator.mul, halves, rules.whole_values))
    return np.array([points if rules.ranking == "points" and points < 2**63 else float(points)])


def _add_up(gains: NDArray[Any], plans: NDArray[Any], field: Field) -> NDArray[Any]:
    units = np.minimum(field.rules.to_units(plans), field.rules.units)
    return np.asarray(gains[np.arange(len(gains)), units].sum(axis=1))


def _tally(plans: NDArray[Any], field: Field, n_jobs: int | None = None) -> Iterable[NDArray[Any]]:
    """Return three columns: the weight of wins, that of losses, and the points under a scoring function."""
    if matches.is_refereed(field.rules):
        return tallies.tally(field.rules.to_units(plans), field, n_jobs)
    game = _kernels.pack(field)
    units = np.array(field.rules.to_units(plans), dtype=game.troops.dtype, order="C")
    size = max(_COMPARISONS_PER_JOB // game.troops.size, 16)
    batches = [units[first : first + size] for first in range(0, max(len(units), 1), size)]
    return np.concatenate(run_jobs(_kernels.tally, batches, game, description="Scoring", n_jobs=n_jobs)).T
