"""`best_response`: climb for a good plan, then rule out every better one."""

import contextlib
import dataclasses
import math
import os
import time
from numbers import Real

from gamesbook._core.annotations import Estimate, Workers, checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook.blotto import _ascent, matches
from gamesbook.blotto.climbing import summits
from gamesbook.blotto.field import Field
from gamesbook.blotto.proof import knapsack, plateau, unbounded
from gamesbook.blotto.proof.descent import Descent
from gamesbook.blotto.proof.state import Proof
from gamesbook.blotto.rules import Plan
from gamesbook.blotto.scoring import Record, as_score, as_tuples, score
from gamesbook.blotto.space import random_plans

MAX_PLANS = 1_000_000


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
    boxes_left : float
        About how many more a finished proof would take, by random probes of its tree. It is 0 if the proof is
        finished, and NaN if there was no time to probe, or if the rules allow no boxes.
    """

    plans: tuple[Plan, ...] = dataclasses.field(repr=False)
    record: Record
    proved: bool
    bound: float
    complete: bool
    more: bool
    boxes: int
    boxes_left: Estimate = dataclasses.field(default=0.0, compare=False)


@checked_except("time_limit", "checkpoint")
def best_response(
    field: Field,
    time_limit: float | None = None,
    max_plans: int = 10_000,
    *,
    checkpoint: str | os.PathLike[str] | None = None,
    n_jobs: Workers | None = None,
) -> BestResponse:
    """Return the plans with the highest score against `field`, proved so by branch and bound.

    It proves a series of ever lower ceilings, so that it has a useful `bound` whenever it is stopped.
    Average points are solved by dynamic programming instead. If a scoring function can punish taking a castle,
    the bound does not hold: the result is then the best of some climbs, and unproved unless it is perfect.
    So it is if the function sees the soldiers, or has over 13 castles, unless the plans are few enough to try all.
    The time grows steeply with the castles. Beyond about 14, expect a proof only if some plan wins every match.

    Parameters
    ----------
    field
        The opponents, with their weights if they have any. The proof is for ``field.whole_weights``.
    time_limit
        Seconds after which to return the best so far. Ctrl-C does the same. Two things cannot be cut short:
        compiling, on first use, and playing one plan against the whole field.
    max_plans
        The most plans to return.
    checkpoint : str or None
        A file in which branch and bound saves its state, every ten seconds and when it stops. A later call goes on
        from there, with any workers or cluster. Another field, other rules or another `max_plans` are refused.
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
    deadline = math.inf if time_limit is None else time.monotonic() + float(time_limit)
    max_plans = whole_number(max_plans, "max_plans", 1, MAX_PLANS)
    if matches.is_refereed(field.rules):
        return _best_by_trial(field, max_plans, deadline, n_jobs)
    proof = Proof(field, max_plans, deadline)
    if checkpoint is not None and not matches.is_separable(field.rules):
        proof.resume(checkpoint)
    with contextlib.suppress(KeyboardInterrupt, TimeoutError):
        if matches.is_separable(field.rules):
            _add_up_castles(proof)
        else:
            _climb(proof, n_jobs)
            if matches.more_never_hurts(field.rules) and proof.ceiling >= proof.goal:
                Descent(proof).run(n_jobs)
    proof.save()

    net, ties = proof.best[0], list(proof.best[1])
    proved, more = proof.ceiling <= net, len(ties) > max_plans
    plans = plateau.safest_first(ties[: max_plans + 1], field, more and proved, deadline)[:max_plans]
    record = score(plans[0], field)
    bound = record.score if proved else float(as_score(proof.ceiling, field))
    complete = proof.ceiling < net and not more
    return BestResponse(tuple(plans), record, proved, bound, complete, more, proof.boxes, proof.boxes_left)


def _climb(proof: Proof, n_jobs: int | None) -> None:
    """Start from the best of some hill climbs. They come in growing batches, so that a deadline finds some finished."""
    rules, hill = proof.field.rules, None
    for seed in range(proof.climbed, len(unbounded.BATCHES)):
        proof.check_the_time()
        hill = hill or _ascent.pack(proof.field)
        starts = random_plans(
            rules, unbounded.BATCHES[seed], seed, sampling="latin" if seed % 2 else "by_value"
        )
        ends, _, reached = summits(rules.to_units(starts), hill, n_jobs, proof.seconds_left)
        if len(ends):
            proof.offer(as_tuples(rules.from_units(ends[reached == reached.max()])), int(reached.max()))
        proof.climbed = seed + 1  # even if cut short, or a proof in short pieces would never get past it
        proof.save_now_and_then()


def _add_up_castles(proof: Proof) -> None:
    """Solve for average points by dynamic programming."""
    proof.check_the_time()
    found: dict[Plan, None] = {}
    gains = matches.castle_gains(proof.field)
    for plan, net in knapsack.each_best_plan(gains, proof.max_plans + 1, proof.check_the_time):
        found[tuple(proof.field.rules.from_units(plan).tolist())] = None
        proof.best = (net, found)
        proof.ceiling = net
    proof.ceiling = proof.goal - 1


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
        tuple(ties[:max_plans]),
        record,
        proved,
        bound,
        trials.exhausted and not more,
        more,
        0,
        0.0 if proved else math.nan,
    )
