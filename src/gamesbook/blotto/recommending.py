"""A plan to hand in, under rules that may never have been played, and what to expect of it."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook.blotto import calibration, choosing, matches
from gamesbook.blotto.calibration import Range
from gamesbook.blotto.field import MAX_ENTRIES, Field, FieldError
from gamesbook.blotto.rounds import riddler
from gamesbook.blotto.rules import Plan, Rules
from gamesbook.blotto.scoring import Record, as_tuples, margins, measured, score, scores
from gamesbook.blotto.wording import board_in_words

_MATCHES = 2000  # between random members of the forecast, each seen from both sides
_RUNNERS_UP = 3
_APART = 0.2  # the share of the soldiers that must move, for another plan to be a different idea


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Recommendation:
    """A plan, and what to expect of it.

    The ranges are not measured against `forecast`, which the plan was fitted to. They come from how plans
    chosen like this did in real rounds that their forecasts had not seen, and allow for the luck of a small
    contest. Those rounds are few, and all of one public tournament ranked by margin. Under other rules the
    ranges are a rough guide.

    Attributes
    ----------
    plan
        The plan to hand in.
    margin : Range
        The margin to expect.
    score : Range
        The same for what the rules rank by.
    place : Range
        The place to expect beside the other `entries`.
    entries
        How many rivals the ranges assume.
    rounds_tested
        How many real rounds the ranges rest on.
    runners_up
        Up to three good plans that differ from `plan`, and from each other, by a fifth of the soldiers or
        more: each ``plan``, its ``margin`` and ``score`` against the forecast, and the soldiers ``moved``.
    shortlisted
        The number of nearly equal plans from which the seed chose.
    repeated
        Whether some past round had these castles and this budget.
    forecast : Field
        The made-up opponents.
    promised : Record
        The record of `plan` against them, which flatters it.
    """

    plan: Plan
    margin: Range
    score: Range
    place: Range
    entries: int
    rounds_tested: int
    runners_up: pd.DataFrame
    shortlisted: int
    repeated: bool
    forecast: Field
    promised: Record

    def __repr__(self) -> str:
        plan, measure = ", ".join(f"{sent:.12g}" for sent in self.plan), self.forecast.rules.measure
        return (
            f"Plan {plan}\nExpect a {{}} of {{:.0%}} ({{:.0%}} to {{:.0%}}), ".format(measure, *self.score)
            + "and place {:,.0f} ({:,.0f} to {:,.0f}) of {:,}.\n".format(*self.place, self.entries + 1)
            + f"The ranges are {calibration.CHANCE:.0%} intervals, from only {self.rounds_tested} real rounds."
        )


@checked
def recommend(
    rules: Rules,
    past: Sequence[Field] | None = None,
    seed: int = 0,
    *,
    entries: int | None = None,
    starts: int | None = None,
) -> Recommendation:
    """Return a plan to enter under `rules`, with the margin and place to expect and some runners-up.

    The past rounds are rescaled to `rules`. If one had these castles and this budget, the forecast is the
    blend of `gamesbook.blotto.forecasts`, smoothed. Otherwise the crowd is taken to start afresh, and the
    forecast is its first round. If that had under 100 entries, or at most half the budget, it is mixed with
    all the rounds and smoothed. Any smoothed forecast also borrows ten entries' weight of the first Riddler
    round, to steady a small past. The seed chooses among up to 300 of the best replies to the forecast.

    Parameters
    ----------
    rules
        The contest.
    past : list of Field or None
        Earlier rounds under any rules, oldest first. By default, the first Riddler round, as a crowd that
        is new to these rules. A field whose rows were mostly set aside raises `FieldError`.
    seed
        Choose your own, so as not to hand in the same plan as another reader.
    entries : int or None
        How many rivals you expect; by default as many as in the last past round, or else 100.
    starts : int or None
        Climbs for each search; by default 1,000, or fewer for a large game or a slow scoring function.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> advice = blotto.recommend(blotto.Rules([2, 3, 4, 5], soldiers=30), seed=7)
    >>> sum(advice.plan), advice.margin.likely < advice.promised.margin
    (30, True)
    """
    seed, rounds = whole_number(seed, "seed", 0), list(past or [])
    for number, field in enumerate(rounds, start=1):
        _check_mostly_legal(field, number)
    rivals = (len(rounds[-1]) if rounds else 100) if entries is None else entries
    rivals = whole_number(rivals, "entries", 1, MAX_ENTRIES)
    repeated = choosing.is_repeat(rules, rounds)
    # Rounds of this very game say the most, so they count as the latest.
    rounds = sorted(rounds, key=lambda field: choosing.is_repeat(rules, [field])) or [riddler(1)]
    choice = choosing.method_for(rules, rounds, repeated, starts).choose(rules, rounds, seed)

    forecast, record = choice.forecast, calibration.track_record(sum(map(len, rounds)) < choosing.FEW)
    promised, odds = score(choice.plan, forecast), forecast.whole_weights / forecast.whole_weights.sum()
    pairs = np.random.default_rng(seed).choice(forecast.plans, (2, _MATCHES), p=odds)
    one, other = np.concatenate(pairs), np.concatenate(pairs[::-1])
    outcomes = np.sign(np.subtract(*matches.points(one, other, rules))).astype(float)
    payoffs = np.asarray(matches.payoffs(one, other, rules) * matches.payoff_unit(rules), dtype=np.float64)
    return Recommendation(
        plan=choice.plan,
        margin=calibration.score_range(promised.margin, outcomes, rivals, record),
        score=calibration.score_range(promised.score, payoffs, rivals, record),
        place=calibration.place_range(rivals, record),
        entries=rivals,
        rounds_tested=record["round"].nunique(),
        runners_up=_runners_up(choice),
        shortlisted=choice.shortlisted,
        repeated=repeated,
        forecast=forecast,
        promised=promised,
    )


def _check_mostly_legal(field: Field, number: int) -> None:
    if field.illegal > len(field):
        raise FieldError(
            f"Past round {number} was read as a game of {board_in_words(field.rules)}, which makes "
            f"{field.illegal:,} of its {field.illegal + len(field):,} rows illegal. No advice can rest on the few "
            "that remain. Read the round under the rules by which it was played; recommend will rescale it."
        )


def _runners_up(choice: choosing.Choice) -> pd.DataFrame:
    """Go down the ranked replies that beat the crowd's average, and keep those far from all kept so far."""
    forecast, kept = choice.forecast, [np.array(choice.plan)]
    left = choice.ranked[scores(choice.ranked, forecast) > choice.crowd.mean()]
    for _ in range(_RUNNERS_UP):
        left = left[np.abs(left - kept[-1]).sum(axis=1) / 2 >= _APART * forecast.rules.soldiers]
        kept.extend(left[:1])
    plans = np.array(kept)
    table = {
        "plan": as_tuples(plans),
        "margin": margins(plans, forecast),
        "score": scores(plans, forecast),
        "moved": np.abs(plans - plans[0]).sum(axis=1) / 2,
    }
    return measured(pd.DataFrame(table).iloc[1:].reset_index(drop=True), forecast)
