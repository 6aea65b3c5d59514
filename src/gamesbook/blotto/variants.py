"""Two other ways to score a match, and the table that makes any such function fast.

A scoring function takes the `outcomes` of the castles (1 where I sent more, 0 for a tie, -1 where I sent
fewer) and their `values`, both tuples. It returns my points and my opponent's. One that also takes the two
plans is left to `gamesbook.blotto.refereeing`.
"""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number

MAX_SCORED_CASTLES = 13  # for a table; a function is called once for each of 3 ** castles outcomes

Scoring = Callable[..., tuple[float, float]]
Ties = Literal["split", "nobody"]


def castle_points(
    outcomes: Sequence[int], values: Sequence[float], ties: Ties = "split"
) -> tuple[float, float]:
    """Score a match in the usual way.

    Examples
    --------
    >>> from gamesbook.blotto.variants import castle_points
    >>> castle_points((1, 0, -1), (1, 2, 3))
    (2.0, 4.0)
    """
    won = tied = lost = 0.0
    for outcome, value in zip(outcomes, values, strict=True):
        won += value if outcome > 0 else 0
        tied += value if outcome == 0 else 0
        lost += value if outcome < 0 else 0
    half = tied / 2 if ties == "split" else 0
    return won + half, lost + half


@checked
@dataclass(frozen=True)
class RunBonus:
    """The usual points, plus `bonus` for each run of at least `length` consecutive castles that one side takes.

    A longer run earns the bonus once more for each further castle.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.RunBonus(length=2, bonus=5)((1, 1, 1, -1), (1, 2, 3, 4))
    (16.0, 4.0)
    """

    length: int = 3
    bonus: float = 5
    ties: Ties = "split"

    def __post_init__(self) -> None:
        whole_number(self.length, "length", 1)

    def __call__(self, outcomes: tuple[int, ...], values: tuple[float, ...]) -> tuple[float, float]:
        my_runs = their_runs = run = last = 0
        for outcome in outcomes:
            run, last = run + 1 if outcome == last else 1, outcome
            my_runs += outcome > 0 and run >= self.length
            their_runs += outcome < 0 and run >= self.length
        mine, theirs = castle_points(outcomes, values, self.ties)
        return mine + self.bonus * my_runs, theirs + self.bonus * their_runs


@checked
@dataclass(frozen=True)
class Race:
    """The castles are fought in order, and the match stops as soon as one side has `target` points.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> blotto.Race(target=3)((1, 1, -1, -1), (1, 2, 3, 4))
    (3.0, 0.0)
    """

    target: float = 20
    ties: Ties = "split"

    def __call__(self, outcomes: tuple[int, ...], values: tuple[float, ...]) -> tuple[float, float]:
        mine = theirs = 0.0
        tie = 0.5 if self.ties == "split" else 0
        for outcome, value in zip(outcomes, values, strict=True):
            mine += value * (outcome > 0 if outcome else tie)
            theirs += value * (outcome < 0 if outcome else tie)
            if max(mine, theirs) >= self.target - 1e-9:
                break
        return mine, theirs


def wants_soldiers(scoring: Scoring) -> bool:
    """Say whether a function must be given four arguments. One that can do with two is given two."""

    def takes(count: int, follow_wrapped: bool) -> bool:
        try:
            inspect.signature(scoring, follow_wrapped=follow_wrapped).bind(*range(count))
        except (TypeError, ValueError):
            return False
        return True

    return takes(4, False) and not (takes(2, False) and (takes(2, True) or not takes(4, True)))


def tabulate(scoring: Scoring, values: tuple[float, ...]) -> NDArray[np.float64]:
    """Return my points for every set of outcomes, in the order of counting in base 3 with castle 1 as the last digit.

    Reversing the table swaps the two sides.
    """
    if len(values) > MAX_SCORED_CASTLES:
        raise ValueError(f"A table of scores is limited to {MAX_SCORED_CASTLES} castles, not {len(values)}.")
    table = np.empty((3 ** len(values), 2))
    for row, digits in enumerate(product((-1, 0, 1), repeat=len(values))):
        outcomes = digits[::-1]
        try:
            table[row] = mine, theirs = result = scoring(outcomes, values)
            sound = math.isfinite(mine) and math.isfinite(theirs)
        except Exception as error:
            raise ValueError(
                f"The scoring function must return both sides' points, but for {outcomes} that failed: {error!r}"
            ) from error
        if not sound:
            raise ValueError(
                f"The scoring function returned {result} for outcomes {outcomes}. Points must be finite."
            )
    table = table.round(9)  # so that 0.1 + 0.2 ties with 0.3
    if not table.any():
        raise ValueError("The scoring function never awards a point.")
    if (table[:, 0] != table[::-1, 1]).any():
        raise ValueError(
            "The scoring function must treat both sides alike: swapping the outcomes must swap the points."
        )
    return table[:, 0].copy()
