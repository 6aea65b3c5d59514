"""`best_response`: climb for a good plan, then rule out every better one."""

import contextlib
import dataclasses
import math
import time
from numbers import Real

import numpy as np
from joblib import Parallel
from tqdm import tqdm

from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import pool, progress_bar, task
from gamesbook.blotto import matches
from gamesbook.blotto.climbing import search
from gamesbook.blotto.field import Field
from gamesbook.blotto.proof import branching, knapsack, plateau, unbounded
from gamesbook.blotto.rules import Plan
from gamesbook.blotto.scoring import Record, as_score, as_tuples, nets, score
from gamesbook.blotto.space import proportional_plan

MAX_PLANS = 1_000_000
_JOBS = 64  # to a wave, whatever the number of workers, so that they all reach the same result
_WORK_PER_JOB = 30_000_000  # in boxes x opponents; about a hundredth of a second
_GROWTH = 6  # how much harder each claim should be to prove than the last


@checked
@dataclasses.dataclass(frozen=True)
class BestResponse:
    """The best plans found against a field, and what is proved about them.

    Attributes
    ----------
    plans
        Plans that tie for the best score found. The one whose narrowest wins are widest comes first.
        They send every soldier, unless the scoring function sees the soldiers or has over 13 castles.
    record : Record
        The record of the first.
    proved
        Whether no plan at all has a higher score.
    bound
        A margin, or the rules' other score, that no plan exceeds. It equals the record's if `proved`,
        and is infinite if nothing is known of the points that a scoring function can give.
    complete
        Whether `plans` is proved to hold every optimal plan that sends all the soldiers.
    more
        Whether further plans with this score were found, beyond ``max_plans``.
    boxes
        The number of boxes of plans examined.
    """

    plans: tuple[Plan, ...] = dataclasses.field(repr=False)
    record: Record
    proved: bool
    bound: float
    complete: bool
    more: bool
    boxes: int


@checked_except("time_limit")
def best_response(
    field: Field, time_limit: float | None = None, max_plans: int = 10_000, *, n_jobs: Workers | None = None
) -> BestResponse:
    """Return the plans with the highest score against `field`, proved so by branch and bound.

    It proves a series of ever lower ceilings, so that it has a useful `bound` whenever it is stopped.
    Average points are solved by dynamic programming instead. If a scoring function can punish taking a castle,
    the bound does not hold: the result is then the best of some climbs, and unproved unless it is perfect.
    So it is if the function sees the soldiers, or has over 13 castles, unless the plans are few enough to try all.
    The time grows steeply with the castles. Beyond about 13, expect a proof only if some plan wins every match.

    Parameters
    ----------
    field
        The opponents, with their weights if they have any. The proof is for ``field.whole_weights``.
    time_limit
        Seconds after which to return the best so far. Ctrl-C does the same.
    max_plans
        The most plans to return.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> result = blotto.best_response(blotto.riddler(1))
    >>> result.proved, result.record, len(result.plans)
    (True, Record(wins=1272, ties=4, losses=111, margin=83.7%), 2)
    """
    if time_limit is not None and (
        isinstance(time_limit, bool) or not isinstance(time_limit, Real) or not float(time_limit) >= 0
    ):
        raise ValueError(f"time_limit must be a number of seconds, zero or more, not {time_limit!r}.")
    deadline = math.inf if time_limit is None else time.monotonic() + time_limit
    max_plans = whole_number(max_plans, "max_plans", 1, MAX_PLANS)
    if matches.is_refereed(field.rules):
        return _best_by_trial(field, max_plans, deadline, n_jobs)
    proof = _Proof(field, max_plans, deadline)
    with contextlib.suppress(KeyboardInterrupt, TimeoutError):
        if matches.is_separable(field.rules):
            proof.add_up_castles()
        else:
            proof.climb(n_jobs)
            if matches.more_never_hurts(field.rules):
                proof.descend(n_jobs)

    net, ties = proof.best[0], list(proof.best[1])
    proved, more = proof.ceiling <= net, len(ties) > max_plans
    ties = plateau.safest_first(ties[: max_plans + 1], proof.whole, more and proved, deadline)[:max_plans]
    plans = as_tuples(field.rules.from_units(np.array(ties)))
    record = score(plans[0], field)
    bound = record.score if proved else float(as_score(proof.ceiling, field))
    return BestResponse(
        tuple(plans), record, proved, bound, proof.ceiling < net and not more, more, proof.boxes
    )


def _best_by_trial(field: Field, max_plans: int, deadline: float, n_jobs: int | None) -> BestResponse:
    trials = unbounded.Trials(field, max_plans, deadline)
    with contextlib.suppress(KeyboardInterrupt, TimeoutError):
        trials.run(n_jobs)
    ties = trials.ties()
    record, proved, more = (
        score(ties[0], field),
        bool(trials.ceiling <= trials.best[0]),
        len(ties) > max_plans,
    )
    bound = record.score if proved else float(as_score(trials.ceiling, field))
    return BestResponse(
        tuple(ties[:max_plans]), record, proved, bound, trials.exhausted and not more, more, 0
    )


class _Proof:
    """The state of a search. It is true after every statement, so the search may be cut off anywhere.

    `best` is the highest net found, with the plans that reach it. No plan outside those scores above `ceiling`.
    """

    def __init__(self, field: Field, max_plans: int, deadline: float) -> None:
        self.field, self.max_plans, self.deadline = field, max_plans, deadline
        rules = field.rules
        in_units = dataclasses.replace(rules, soldiers=rules.units, step=1)
        self.whole = Field(field.units, in_units, weights=field.weights)  # plans are kept in units
        sweep = matches.payoffs(np.ones(rules.castles), np.zeros(rules.castles), rules)
        highest = sweep if rules.scoring is None else matches.table_of(rules).payoffs.max()
        self.ceiling, self.boxes = int(highest) * int(field.whole_weights.sum()), 0
        plan = proportional_plan(in_units)
        self.best: tuple[int, dict[Plan, None]] = (int(nets(np.array([plan]), self.whole)[0]), {plan: None})

    @property
    def goal(self) -> int:
        """The lowest net still of interest. Once there are plans to spare, ties no longer are."""
        return self.best[0] + (len(self.best[1]) > self.max_plans)

    def offer(self, plans: list[Plan], net: int) -> None:
        """Take in plans that all score `net`, and any neighbours that do as well."""
        known = self.best[1] if net == self.best[0] else {}
        if net >= self.goal and (fresh := [plan for plan in plans if plan not in known]):
            self.best = (net, known | dict.fromkeys(fresh))
            near, reached = plateau.spread(fresh, net, self.whole, self.max_plans + 1, self.deadline)
            self.best = (reached, (self.best[1] if reached == net else {}) | dict.fromkeys(near))

    def climb(self, n_jobs: int | None) -> None:
        """Start from the best of some hill climbs, made in growing batches so that the deadline is kept."""
        for seed, starts in enumerate(unbounded.BATCHES):
            self._check_the_time()
            climbs = search(
                self.field, starts, seed, sampling="latin" if seed % 2 else "by_value", n_jobs=n_jobs
            )
            summits = self.field.rules.to_units(climbs["plan"].tolist())
            reached = nets(summits, self.whole)
            self.offer(as_tuples(summits[reached == reached.max()]), int(reached.max()))

    def add_up_castles(self) -> None:
        """Solve for average points by dynamic programming."""
        plans, net = knapsack.best_plans(
            matches.castle_gains(self.field), self.max_plans + 1, self._check_the_time
        )
        self.best = (net, dict.fromkeys(plans))
        self.ceiling = self.goal - 1

    def descend(self, n_jobs: int | None) -> None:
        """Prove lower and lower ceilings. Each claim is chosen to cost several times the last, so little is wasted."""
        problem = branching.prepare(self.field)
        step, cost = (self.ceiling - self.goal) / 16, 0
        bar = progress_bar(desc="Proving", unit=" boxes", unit_scale=True)
        with bar, pool(n_jobs) as parallel:
            while self.ceiling >= self.goal:
                before, previous = self.boxes, self.ceiling
                need = self.goal if previous - 1.3 * step <= self.goal else previous - int(step)
                self._search(problem, need, parallel, bar)
                self.ceiling = min(previous, max(need, self.goal) - 1)
                growth = (self.boxes - before) / cost if cost else _GROWTH
                cost = self.boxes - before
                step = (previous - self.ceiling) * min(math.log(_GROWTH) / math.log(max(growth, 1.01)), 2)

    def _search(self, problem: branching.Problem, need: int, parallel: Parallel, bar: tqdm) -> None:
        """Offer every plan with a net of `need` or more, unless a better one turns up first."""
        castles, opponents = problem.troops.shape
        boxes = np.array([[[0] * castles, [problem.soldiers] * castles]], dtype=np.int64)
        most_effort = max(_WORK_PER_JOB // (opponents + 100 * castles), 20)
        while len(boxes) and self.goal <= self.ceiling:
            self._check_the_time()
            need = max(need, self.goal)
            # Until there is a box for every job, short jobs spread the work sooner.
            effort = most_effort if len(boxes) >= _JOBS else most_effort // 16 + 1
            hands = [boxes[first::_JOBS].copy() for first in range(min(len(boxes), _JOBS))]
            results = parallel(task(branching.explore, hand, problem, need, effort) for hand in hands)
            boxes = np.concatenate([left for left, _, _, _ in results])
            for _, plans, net, examined in sorted(results, key=lambda result: -result[2]):
                self.offer(as_tuples(plans), net)
                self.boxes += examined
            best, bound = as_score([self.best[0], self.ceiling], self.field)
            bar.set_postfix_str(f"best {best:.1%}, at most {bound:.1%}", refresh=False)
            bar.update(sum(examined for *_, examined in results))

    def _check_the_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise TimeoutError
