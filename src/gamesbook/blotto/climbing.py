"""Steepest-ascent hill climbing, from one start or from many."""

import dataclasses

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gamesbook._jobs import run_jobs
from gamesbook.blotto import _kernels
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Plan
from gamesbook.blotto.scoring import Record, as_tuples, score
from gamesbook.blotto.space import Sampling, random_plans

_STEPS_PER_CALL = 32  # Ctrl-C is heard between calls of the kernel
_WORK_PER_JOB = 400_000_000  # in entries x castles x soldiers x starts; some hundredths of a second


@dataclasses.dataclass(frozen=True, eq=False)
class Climb:
    """Where a climb ended, and how it got there.

    Attributes
    ----------
    plan
        The local optimum: no move of one soldier raises its margin.
    steps
        The number of moves made.
    record
        The record of `plan`.
    path
        The ``plan`` and ``margin`` after each step, from step 0, the start.
    """

    plan: Plan
    steps: int
    record: Record
    path: pd.DataFrame = dataclasses.field(repr=False)


def climb(start: ArrayLike, field: Field) -> Climb:
    """Make the best move of one soldier, again and again, until no move raises the margin.

    Of equally good moves it takes the one from the lowest-numbered castle, then to the lowest-numbered.
    If `start` leaves soldiers at home, they are the first to move.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> result = blotto.climb([14, 20, 9, 11, 16, 7, 7, 0, 14, 2], blotto.riddler(1))
    >>> result.plan, result.steps
    ((12, 6, 5, 19, 25, 6, 4, 3, 13, 7), 26)
    """
    path = [(field.rules.check(start), score(start, field).margin)]
    troops, values, weights = _kernels.pack(field)
    plan = np.array(path[0][0], dtype=troops.dtype)
    log = np.empty((_STEPS_PER_CALL, 3), np.int64)
    taken = len(log)
    while taken == len(log):
        taken, _ = _kernels.ascend(plan, troops, values, weights, field.rules.soldiers, log)
        for source, target, net in log[:taken].tolist():
            moved = tuple(sent - (c == source) + (c == target) for c, sent in enumerate(path[-1][0]))
            path.append((moved, net / int(weights.sum())))
    summit = path[-1][0]
    table = pd.DataFrame(path, columns=["plan", "margin"]).rename_axis("step")
    return Climb(summit, len(path) - 1, score(summit, field), table)


def search(
    field: Field,
    starts: int = 3600,
    seed: int = 0,
    *,
    sampling: Sampling = "latin",
    n_jobs: int | None = None,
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
        How to draw the starts; see `random_plans`.
    n_jobs
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Returns
    -------
    pandas.DataFrame
        One row a start, in the order drawn: the ``plan`` it ended on, that plan's ``margin``, the
        ``steps`` taken and the ``start`` itself.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> climbs = blotto.search(blotto.riddler(1), starts=3600, seed=0)
    >>> print(f"{climbs.margin.max():.1%}")
    83.7%
    """
    rules = field.rules
    troops, values, weights = _kernels.pack(field)
    origins = random_plans(rules, starts, seed, sampling=sampling).astype(troops.dtype)
    size = int(np.clip(_WORK_PER_JOB // (troops.size * rules.soldiers), 1, 1000))
    batches = [origins[first : first + size] for first in range(0, len(origins), size)]
    done = run_jobs(
        _kernels.ascend_all,
        batches,
        troops,
        values,
        weights,
        rules.soldiers,
        description="Climbing",
        n_jobs=n_jobs,
    )
    summits, results = (np.concatenate(part) for part in zip(*done, strict=True))
    steps, net = results.T
    return pd.DataFrame(
        {
            "plan": as_tuples(summits),
            "margin": net / int(weights.sum()),
            "steps": steps,
            "start": as_tuples(origins),
        }
    )


def local_optima(climbs: pd.DataFrame) -> pd.DataFrame:
    """Return the distinct plans of a `search`, best first: ``plan``, ``margin`` and ``starts`` ending there."""
    optima = climbs.groupby("plan", sort=False).agg(margin=("margin", "first"), starts=("margin", "size"))
    ranked = optima.reset_index().sort_values(["margin", "starts"], ascending=False, kind="stable")
    return ranked.reset_index(drop=True)
