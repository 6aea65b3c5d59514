"""Steepest-ascent hill climbing, from one start or from many."""

import dataclasses
import math
import time
from typing import Annotated

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gamesbook._core.annotations import Workers, checked, checked_except, table_from
from gamesbook._core.jobs import run_jobs
from gamesbook.blotto import _ascent, matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.refereeing.climbs import path_from, summits_from
from gamesbook.blotto.rules import Integers, Plan
from gamesbook.blotto.scoring import Record, as_score, as_tuples, margins, measured, score, scores
from gamesbook.blotto.space import Sampling, starting_plans

_STEPS_PER_CALL = 32  # Ctrl-C is heard between calls of the kernel
_WORK_PER_JOB = 400_000_000  # in entries x castles x soldiers x starts; a few hundredths of a second


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Climb:
    """Where a climb ended, and how it got there.

    Attributes
    ----------
    plan
        The local optimum: no move of one soldier raises its score.
    steps
        The number of moves made.
    record : Record
        The record of `plan`.
    path
        The ``plan``, ``margin`` and ``score`` after each step, from step 0, the start.
    """

    plan: Plan
    steps: int
    record: Record
    path: pd.DataFrame = dataclasses.field(repr=False)


@checked_except("start")
def climb(start: ArrayLike, field: Field) -> Climb:
    """Make the best move of one soldier until no move raises the score, and return the plan and its path.

    Of equally good moves it takes the one from the lowest-numbered castle, then to the lowest-numbered.
    If `start` leaves soldiers at home, they are the first to move. Where soldiers can be divided, it moves
    a single step whenever a whole soldier does not help. If the scoring sees the soldiers, a move may also
    take one home; of equally good moves those come last.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> result = blotto.climb([14, 20, 9, 11, 16, 7, 7, 0, 14, 2], blotto.riddler(1))
    >>> result.plan, result.steps
    ((12, 6, 5, 19, 25, 6, 4, 3, 13, 7), 26)
    """
    rules = field.rules
    path = (path_from if matches.is_refereed(rules) else _path)(rules.to_units(rules.check(start)), field)
    plans = rules.from_units(path)
    table = pd.DataFrame(
        {"plan": as_tuples(plans), "margin": margins(plans, field), "score": scores(plans, field)}
    )
    summit = table["plan"].iloc[-1]
    return Climb(summit, len(path) - 1, score(summit, field), measured(table.rename_axis("step"), field))


@checked
def search(
    field: Field,
    starts: int = 3600,
    seed: int = 0,
    *,
    sampling: Sampling = "latin",
    n_jobs: Workers | None = None,
) -> pd.DataFrame:
    """Climb from many random starts.

    Parameters
    ----------
    field
        The opponents.
    starts
        How many climbs.
    seed
        The same seed gives the same result, at any number of workers.
    sampling
        How to draw the starts; see `random_plans`. If the scoring sees the soldiers, every second start
        keeps some at home.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Returns
    -------
    pandas.DataFrame
        One row a start, in the order drawn: the ``plan`` it ended on, its ``margin`` and ``score``, the
        ``steps`` taken and the ``start`` itself.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> climbs = blotto.search(blotto.riddler(1), starts=3600, seed=0)
    >>> print(f"{climbs.margin.max():.1%}")
    83.7%
    """
    rules = field.rules
    origins = starting_plans(rules, starts, seed, sampling)
    if matches.is_refereed(rules):
        ends, steps = summits_from(rules.to_units(origins), field, n_jobs)
        reached = scores(rules.from_units(ends), field)
    else:
        ends, steps, net = summits(rules.to_units(origins), _ascent.pack(field), n_jobs)
        reached = as_score(net, field)
    plans = rules.from_units(ends)
    margin = reached if rules.ranking == "margin" else margins(plans, field)
    columns = {"plan": as_tuples(plans), "margin": margin, "score": reached, "steps": steps}
    return measured(pd.DataFrame({**columns, "start": as_tuples(origins)}), field)


@checked
def local_optima(
    climbs: Annotated[pd.DataFrame, table_from("blotto.search", "plan", "margin", "score")],
) -> pd.DataFrame:
    """Group the climbs of a `search` by where they ended.

    Returns
    -------
    pandas.DataFrame
        One row a distinct ``plan``, best first: its ``margin``, its ``score`` and the ``starts`` that end on it.
    """
    optima = climbs.groupby("plan", sort=False).agg(
        margin=("margin", "first"), score=("score", "first"), starts=("score", "size")
    )
    ranked = optima.reset_index().sort_values(["score", "starts"], ascending=False, kind="stable")
    return ranked.reset_index(drop=True)


def _path(start: Integers, field: Field) -> list[Integers]:
    """Return the plan, in units, after each step of one climb."""
    hill, plans, path = _ascent.pack(field), np.array([start]), [start]
    log, castles = np.empty((_STEPS_PER_CALL, 3), np.int64), np.arange(len(start))
    taken = len(log)
    while taken == len(log):
        taken = _ascent.ascend(plans, hill, len(log), log)[0, 0]
        for source, target, size in log[:taken].tolist():
            path.append(path[-1] + size * (castles == target) - size * (castles == source))
    return path


def summits(
    starts: Integers, hill: _ascent.Hill, n_jobs: int | None, seconds: float = math.inf
) -> tuple[Integers, Integers, Integers]:
    """Return where the climb from each start ends, in units, its steps and its net.

    After `seconds`, the climbs end where they are, and those not begun are left out.
    """
    size = int(np.clip(_WORK_PER_JOB // (hill.troops.size * hill.units // hill.soldier), 1, 1000))
    batches = [starts[first : first + size] for first in range(0, len(starts), size)]
    done = run_jobs(_climb_batch, batches, hill, time.time() + seconds, description="Climbing", n_jobs=n_jobs)
    ends, results = (np.concatenate(part) for part in zip(*done, strict=True))
    return ends, results[:, 0], results[:, 1]


def _climb_batch(starts: Integers, hill: _ascent.Hill, deadline: float) -> tuple[Integers, Integers]:
    """The `deadline` is by the calendar's clock, which workers share."""
    plans, results, no_log = starts.copy(), np.zeros((len(starts), 2), np.int64), np.empty((0, 3), np.int64)
    if time.time() >= deadline:
        return plans[:0], results[:0]
    work = len(starts) * hill.troops.size * len(hill.values)  # of a step, at worst
    most, rising = max(5 * _WORK_PER_JOB // work, 1), np.arange(len(starts))
    while len(rising):
        moved = plans[rising]
        steps, nets = _ascent.ascend(moved, hill, most, no_log).T
        plans[rising], results[rising, 1] = moved, nets
        results[rising, 0] += steps
        rising = rising[(steps == most) & (time.time() < deadline)]
    return plans, results
