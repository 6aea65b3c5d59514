"""From past rounds under any rules to a forecast, a shortlist of good replies, and one plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook.blotto import forecasts, matches
from gamesbook.blotto.climbing import climb, local_optima
from gamesbook.blotto.field import Field
from gamesbook.blotto.forecasts import Forecaster
from gamesbook.blotto.rescaling import rescale, round_at_random, same_board
from gamesbook.blotto.rounds import riddler
from gamesbook.blotto.rules import Plan, Rules
from gamesbook.blotto.scoring import scores

STARTS = 1000
FEW = 100  # fewer entries than this are too few to stand for a crowd by themselves
_PER_CASTLE = 10  # soldiers, at which a move of one matters as it does in the Riddler's game
_SHORTFALL = 0.05  # of the best plan's lead over the crowd's average, which a shortlisted plan may give up
_SUMMITS = 30  # the best optima, around which other plans are tried
_LEADERS = 10  # the forecast's own best entries, from which to climb as well


@dataclass(frozen=True, eq=False)
class Choice:
    """A `plan`, drawn from the first `shortlisted` of the `ranked` replies to a `forecast`."""

    plan: Plan
    forecast: Field
    ranked: NDArray[Any]
    shortlisted: int
    crowd: NDArray[np.float64]  # the score of each of the forecast's own plans against it


@dataclass(frozen=True)
class Method:
    """One way to choose a plan. `gamesbook.blotto.trials` lists those that were tried.

    Parameters
    ----------
    forecasters
        The forecast is equal parts of theirs, made from the past rounds once those are rescaled.
    habits
        As for `rescale`.
    borrowed
        The first Riddler round joins the forecast as if it were this many more past entries.
    blur
        As for `smooth`; 0 leaves the forecast as it is.
    resampled
        Rank replies by a bad case, the lowest tenth of their scores as the forecasters' shares are redrawn.
    shortlist
        The most plans among which the seed chooses.
    starts
        Climbs against the forecast.
    drawn
        The entries of a smoothed forecast, and the plans tried around the best optima.
    largest
        A past round with more entries is thinned to this many.
    """

    forecasters: tuple[Forecaster, ...]
    habits: bool = False
    borrowed: int = 10
    blur: float = 0.5
    resampled: bool = False
    shortlist: int = 300
    starts: int = STARTS
    drawn: int = 3000
    largest: int = 10_000

    def choose(self, rules: Rules, past: Sequence[Field], seed: int) -> Choice:
        """Return the choice for a round under `rules`, after the rounds in `past`."""
        thinned = [smooth(each, 0, self.largest, seed) if len(each) > self.largest else each for each in past]
        rounds = [rescale(each, rules, seed, habits=self.habits) for each in thinned]
        parts = [forecaster(rounds, seed) for forecaster in self.forecasters]
        known = sum(map(len, past))
        forecast = parts[0]
        if len(parts) > 1 or self.borrowed:
            forecast = forecasts.mix(
                [*parts, rescale(riddler(1), rules, seed, habits=self.habits)],
                [known / len(parts)] * len(parts) + [self.borrowed],
            )
        if self.blur:
            forecast = smooth(forecast, self.blur, self.drawn, seed)
        rng, crowd = np.random.default_rng([seed, 1]), scores(forecast.plans, forecast)
        replies = _replies(forecast, crowd, self.starts, self.drawn, seed, rng)
        merit = self._bad_case(replies, parts, seed) if self.resampled else scores(replies, forecast)
        lead = max(merit.max() - np.average(crowd, weights=forecast.weights), 0)
        shortlisted = min(self.shortlist, int((merit >= merit.max() - _SHORTFALL * lead).sum()))
        order = np.lexsort((rng.random(len(merit)), -merit))
        plan = tuple(replies[order[rng.integers(shortlisted)]].tolist())
        return Choice(plan, forecast, replies[order], shortlisted, crowd)

    def _bad_case(self, replies: NDArray[Any], parts: Sequence[Field], seed: int) -> NDArray[np.float64]:
        parts = [smooth(part, self.blur, self.drawn, seed) if self.blur else part for part in parts]
        shares = np.random.default_rng([seed, 2]).dirichlet(np.ones(len(parts)), 200)
        return np.asarray(np.quantile(shares @ [scores(replies, part) for part in parts], 0.1, axis=0))


def first_round(past: Sequence[Field], seed: int = 0) -> Field:
    """Forecast that everyone starts afresh, and plays as they did when the game was new to them."""
    return past[0]


def method_for(rules: Rules, past: Sequence[Field], repeated: bool, starts: int | None = None) -> Method:
    """Return the method that `recommend` uses, with as many starts as it can afford unless they are given."""
    # Twice the budget would make every number even, and a reply would live on that accident.
    needs_smoothing = len(past[0]) < FEW or rules.units >= 2 * past[0].rules.units
    make = smoothed_blend if repeated else half_and_half if needs_smoothing else afresh
    work, largest = _effort(rules)
    affordable = int(np.clip(work // (rules.castles * _coarse(rules).soldiers), 2, STARTS))
    method = make(affordable if starts is None else starts)
    return replace(method, largest=largest, drawn=min(method.drawn, largest))


def _effort(rules: Rules) -> tuple[int, int]:
    """Return the starts x castles x soldiers, and the entries of a forecast, that take some seconds."""
    if matches.slow_scoring_notice(rules):
        return 2000, 100
    if matches.is_refereed(rules):
        return 100_000, 1500
    return 10_000_000 if rules.scoring is None else 1_000_000, Method.largest


def afresh(starts: int = STARTS) -> Method:
    """Return the method for a game that this crowd has not played: its first round, rescaled."""
    return Method((first_round,), borrowed=0, blur=0, starts=starts)


def half_and_half(starts: int = STARTS) -> Method:
    """Return a steadier one: half its first round and half all its rounds, smoothed."""
    return Method((first_round, forecasts.Pooled(1)), starts=starts)


def smoothed_blend(starts: int = STARTS) -> Method:
    """Return the method for a game that it has played: the blend of four forecasts, smoothed."""
    four = forecasts.LastRound(), forecasts.Recipe(starts), forecasts.Pooled(), forecasts.Mixture(starts)
    return Method(four, starts=starts)


def is_repeat(rules: Rules, past: Sequence[Field]) -> bool:
    """Say whether some past round had these castles and this budget."""
    return any(same_board(each.rules, rules) for each in past)


def smooth(forecast: Field, blur: float, entries: int, seed: int) -> Field:
    """Draw entries from a forecast, and shake each a little, so that no reply can fit its exact numbers.

    With a budget of 100, a castle's soldiers get normal noise of `blur` times the square root of one more
    than their number. Other budgets are in proportion, and every plan keeps its total.
    """
    rules, rng = forecast.rules, np.random.default_rng([seed, 3])
    running = forecast.whole_weights.cumsum()
    evenly_spaced = (np.arange(entries) + rng.random()) / entries * running[-1]
    plans = forecast.units[np.searchsorted(running, evenly_spaced)]
    percent = 100 * plans / rules.units
    shaken = np.maximum(percent + blur * np.sqrt(percent + 1) * rng.standard_normal(plans.shape), 0)
    return Field(rules.from_units(round_at_random(shaken, plans.sum(axis=1), rng)), rules)


def _replies(
    forecast: Field, crowd: NDArray[np.float64], starts: int, tries: int, seed: int, rng: np.random.Generator
) -> NDArray[Any]:
    """Return distinct good replies: local optima, and plans one move from the best of those."""
    rules, searched = forecast.rules, rescale(forecast, _coarse(forecast.rules), seed)
    leaders = searched.plans[np.argsort(-crowd, kind="stable")[: min(_LEADERS, starts)]]
    found = [
        forecasts.best_reply(searched, starts, seed),
        *(climb(leader, searched).plan for leader in leaders),
        *local_optima(forecasts.shared_search(searched, starts, seed))["plan"],
    ]
    optima = rescale(Field(np.unique(found, axis=0), searched.rules), rules, seed).plans
    summits = rules.to_units(optima[np.argsort(-scores(optima, forecast), kind="stable")[:_SUMMITS]])
    moves = np.eye(rules.castles, dtype=np.int64)[rng.integers(rules.castles, size=(2, tries))]
    size = max(rules.units // max(100, _PER_CASTLE * rules.castles), 1)
    moved = rng.choice(summits, tries) + size * (moves[0] - moves[1])
    return np.unique(np.concatenate([optima, rules.from_units(moved[moved.min(axis=1) >= 0])]), axis=0)


def _coarse(rules: Rules) -> Rules:
    """Return the game in which to climb. In a very large army, one soldier changes too little to show the way."""
    soldiers = max(100, _PER_CASTLE * rules.castles) - 3  # so that a plan does not scale up to round numbers
    if rules.soldiers <= 3 * soldiers or rules.sees_soldiers:
        return rules
    return Rules(rules.values, soldiers, ranking=rules.ranking, ties=rules.ties, scoring=rules.scoring)
