"""Reviews of games side by side, and what clearly differs between them."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import pandas as pd

from gamesbook._core.annotations import checked
from gamesbook.ladder import estimates
from gamesbook.ladder.reviews import Review

LEVELS_APART = 3  # the seed moves each count by about one level
_COLUMNS = ["measure", "higher", "lower", "higher_value", "lower_value", "iterations"]


@checked
def differences(reviews: Sequence[Review]) -> pd.DataFrame:
    """Return what clearly differs between the `review` of one game and of another, for every pair.

    They are compared at the greatest strength that all reached. If the games are really alike, the chance of
    any row about their score, draws or length is under 5%. Empty reviews are left out.

    Returns
    -------
    pandas.DataFrame
        One row a difference: its ``measure`` (exact value, score, draws, length or levels), the names of the
        ``higher`` and ``lower`` games, their ``higher_value`` and ``lower_value``, and the ``iterations`` a move.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> pair = [ladder.review(ladder.game("hex", swap=swap), max_iterations=3) for swap in (False, True)]
    >>> ladder.differences(pair).values[0, :5].tolist()
    ['exact value', 'Hex 3x3', 'Hex 3x3 with swap', 1.0, -1.0]
    """
    reviews = [each for each in reviews if len(each.games)]
    rows = [
        row
        for pair in combinations(reviews, 2)
        for higher, lower in (pair, pair[::-1])
        for row in _excesses(higher, lower, reviews)
    ]
    order = ["exact value", *estimates.MEASURES, "levels"]
    table = pd.DataFrame(sorted(rows, key=lambda row: order.index(row[0])), columns=_COLUMNS)
    return table.astype(dict.fromkeys(_COLUMNS[3:], float))


def common_strength(reviews: Sequence[Review]) -> int:
    """Return the most iterations at which every game was played."""
    return min(int(each.strengths.index.max()) for each in reviews)


def common_budget(reviews: Sequence[Review]) -> int:
    """Return the most iterations up to which every game's levels are known, or 0 if one has no ladder."""
    if not all(ladders := [each.ladder for each in reviews]):
        return 0
    reached = [(each.self_play["iterations"], each.converged) for each in ladders if each]
    return int(min((budget for budget, is_whole in reached if not is_whole), default=max(reached)[0]))


def levels_within(review: Review, budget: int) -> int:
    """Return the number of a game's levels that need at most `budget` iterations."""
    return int((review.ladder.levels["iterations"] <= budget).sum()) if review.ladder else 0


def _excesses(higher: Review, lower: Review, among: Sequence[Review]) -> Iterator[tuple[Any, ...]]:
    """Yield a row for each measure that is clearly greater in `higher`."""
    pair, names = (higher, lower), (higher.game.name, lower.game.name)
    top, bottom = higher.solution, lower.solution
    if top and bottom and top.value - bottom.value > top.error + bottom.error + 1e-9:
        yield "exact value", *names, top.value, bottom.value, math.nan
    strength, comparisons = common_strength(among), math.comb(len(among), 2) * len(estimates.MEASURES)
    first, second = (estimates.measures(each.games[each.games["iterations"] == strength]) for each in pair)
    for measure in estimates.MEASURES:
        if estimates.clearly_above(first[measure], second[measure], comparisons):
            yield measure, *names, first[measure].mean(), second[measure].mean(), strength
    budget = common_budget(among)
    more, fewer = (levels_within(each, budget) for each in pair)
    if more - fewer >= LEVELS_APART:
        yield "levels", *names, more, fewer, budget
