"""The ways to choose a plan that were tried on real rounds, and how each is judged.

The candidates and the two rules below were fixed before any candidate was scored.

- In each trial the first candidate is the favourite, which `recommend` was to use. Another takes its place
  only if its mean share of the field, over the same ten seeds, is better by more than two standard errors.
- `rescale` keeps habits by default only if they lower the error of round 1 as a forecast of round 5.

By the first rule, "first round" replaced the favourite for new rules. By the second, habits are off.

The rounds are not untouched: earlier work had seen how the blend did in rounds 2 to 4, and how replies to
rounds 1 to 4, roughly rescaled, did in round 5.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gamesbook.blotto import forecasts
from gamesbook.blotto.choosing import Method, afresh, half_and_half, is_repeat, method_for, smoothed_blend
from gamesbook.blotto.field import Field
from gamesbook.blotto.rescaling import rescale
from gamesbook.blotto.scoring import place, score, scores, standings

SEEDS = 10
OFFICE = 12  # entries

_REPEATED, _NEW = smoothed_blend(), half_and_half()
REPEATED_RULES = {
    "smoothed": _REPEATED,
    "blend, best reply": replace(_REPEATED, blur=0, borrowed=0, shortlist=1),
    "blend": replace(_REPEATED, blur=0, borrowed=0),
    "resampled": replace(_REPEATED, blur=0, borrowed=0, resampled=True),
    "smoothed, resampled": replace(_REPEATED, resampled=True),
    "smoothed more": replace(_REPEATED, blur=1),
    "pooled, smoothed": replace(_REPEATED, forecasters=(forecasts.Pooled(),)),
}
NEW_RULES = {
    "half and half, smoothed": _NEW,
    "half and half, smoothed, habits": replace(_NEW, habits=True),
    "half and half": replace(_NEW, blur=0),
    "half and half, habits": replace(_NEW, blur=0, habits=True),
    "first round": afresh(),
    "first round, habits": replace(afresh(), habits=True),
    "all rounds": replace(_NEW, blur=0, forecasters=(forecasts.Pooled(1),)),
    "last round": replace(_NEW, blur=0, forecasters=(forecasts.LastRound(),)),
    "blend": replace(_REPEATED, blur=0),
}
# Changes to the favourite, for a past of one small round.
SMALL_PAST: dict[str, dict[str, Any]] = {
    "smoothed, borrowing": {},
    "smoothed": {"borrowed": 0},
    "as it is": {"borrowed": 0, "blur": 0},
}

Row = dict[str, Any]


def enter(method: Method, past: Sequence[Field], came: Field, seed: int) -> Row:
    """Choose a plan from `past` and the rules alone, and play it in the round that `came`, and in an office of it."""
    choice, office = method.choose(came.rules, past, seed), office_of(came, [seed, 1])
    real, in_office = score(choice.plan, came).score, score(choice.plan, office).score
    return {
        "seed": seed,
        "plan": choice.plan,
        "shortlisted": choice.shortlisted,
        "expected": score(choice.plan, choice.forecast).score,
        "score": real,
        "place": place(real, standings(came)),
        "entries": len(came),
        "office_score": in_office,
        "office_place": place(in_office, standings(office)),
    }


def with_small_past(before: Field, came: Field, seed: int) -> Iterator[Row]:
    """Enter each candidate in the round that `came`, knowing only an office's worth of the one `before`."""
    past = [office_of(before, [seed, 0])]
    favourite = method_for(came.rules, past, is_repeat(came.rules, past))
    for name, changes in SMALL_PAST.items():
        yield {"method": name, **enter(replace(favourite, **changes), past, came, seed)}


def office_of(field: Field, seed: Sequence[int]) -> Field:
    """Return a few entries of a round, at random."""
    return field.subset(np.random.default_rng(seed).choice(len(field), OFFICE, replace=False))


def rescaling_error(source: Field, target: Field, habits: bool, seed: int) -> float:
    """Return how far `source`, rescaled, misjudges the margins of the entries of `target`: the root mean square."""
    forecast = rescale(source, target.rules, seed, habits=habits)
    return float(np.sqrt(np.square(scores(target.plans, forecast) - scores(target.plans, target)).mean()))
