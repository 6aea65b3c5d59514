"""What a match is worth under any rules, in whole numbers, so that every comparison is exact.

The *payoff* of a match is what the ranking counts: 1, 0 or -1 for margin, 1 or 0 for wins, and my points
for points. A plan's *net* is its payoffs, added up with the field's whole weights.

Under a referee, whole points are billionths, and are kept as floats.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook.blotto.field import Field
from gamesbook.blotto.refereeing.compiling import SCALE
from gamesbook.blotto.refereeing.referee import referee_for
from gamesbook.blotto.rules import Integers, Rules, whole_proportions
from gamesbook.blotto.variants import MAX_SCORED_CASTLES, tabulate


@dataclass(frozen=True, eq=False)
class Table:
    """A scoring function, tabulated. Index it by ``centre + sum(outcome * 3 ** castle)``."""

    points: Integers
    payoffs: Integers
    unit: float  # real points for each whole one

    @property
    def centre(self) -> int:
        """The index of a tie at every castle."""
        return len(self.points) // 2


def is_refereed(rules: Rules) -> bool:
    """Say whether the scoring function must be called for each match, because no table can hold it."""
    return rules.sees_soldiers or (rules.scoring is not None and rules.castles > MAX_SCORED_CASTLES)


@lru_cache(maxsize=8)
def table_of(rules: Rules) -> Table:
    """Tabulate the scoring function of `rules`, unless `is_refereed`."""
    assert rules.scoring is not None
    distinct, which = np.unique(tabulate(rules.scoring, rules.values), return_inverse=True)
    whole = whole_proportions(distinct.tolist())
    if max(map(abs, whole)) >= 2**31:
        raise ValueError("The scoring function's points have too many digits to add up exactly. Round them.")
    points = np.array(whole, dtype=np.int64)[which]
    unit = float(np.abs(distinct).max() / np.abs(points).max())
    return Table(points, _payoffs(points, points[::-1], rules), unit)


@lru_cache(maxsize=8)
def more_never_hurts(rules: Rules) -> bool:
    """Say whether more soldiers at one castle are known never to lower the payoff. The proof needs this.

    It tries a scoring function, and so raises ValueError for a faulty one.
    """
    if is_refereed(rules):
        referee_for(rules)
        return False
    if rules.scoring is None:
        return True
    cube = table_of(rules).payoffs.reshape([3] * rules.castles)
    return all((np.diff(cube, axis=axis) >= 0).all() for axis in range(rules.castles))


def slow_scoring_notice(rules: Rules) -> str | None:
    """Return why the scoring function of `rules` runs in Python and what that costs, or None if it does not."""
    return referee_for(rules).notice() if is_refereed(rules) else None


def points(plans: NDArray[Any], others: NDArray[Any], rules: Rules) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return both sides' whole points. The last axis of each is the castle, and the other axes broadcast."""
    if is_refereed(rules):
        referee = referee_for(rules).prepare(np.broadcast(plans, others).size // rules.castles)
        both = referee.points(rules.to_units(plans), rules.to_units(others))
        return both[0, ...], both[1, ...]
    outcomes = np.sign(plans - others).astype(np.int64)
    if rules.scoring is not None:
        table, code = table_of(rules), outcomes @ 3 ** np.arange(rules.castles)
        return table.points[table.centre + code], table.points[table.centre - code]
    values = np.array(rules.whole_values)
    halves = (outcomes == 0) @ values * (rules.ties == "split")
    return 2 * ((outcomes > 0) @ values) + halves, 2 * ((outcomes < 0) @ values) + halves


def payoffs(plans: NDArray[Any], others: NDArray[Any], rules: Rules) -> NDArray[Any]:
    """Return the payoffs of `plans` against `others`, which broadcast as in `points`."""
    return _payoffs(*points(plans, others, rules), rules)


def _payoffs(mine: Integers, theirs: Integers, rules: Rules) -> Integers:
    if rules.ranking == "points":
        return mine
    return np.asarray(np.sign(mine - theirs) if rules.ranking == "margin" else mine > theirs, dtype=np.int64)


def point_unit(rules: Rules) -> float:
    """Return the real points in one whole point."""
    if is_refereed(rules):
        return 1 / SCALE
    return (
        float(sum(rules.values) / sum(rules.whole_values) / 2)
        if rules.scoring is None
        else table_of(rules).unit
    )


def payoff_unit(rules: Rules) -> float:
    """Return the score that a payoff of 1 in every match would give."""
    return point_unit(rules) / float(sum(rules.values)) if rules.ranking == "points" else 1


def is_separable(rules: Rules) -> bool:
    """Say whether a plan's net is a sum of one term for each castle."""
    return rules.ranking == "points" and rules.scoring is None


def castle_gains(field: Field, exact: bool = True) -> NDArray[Any]:
    """Return the weighted whole points, by the usual scoring, of sending each number of units, as [castle, units]."""
    rules = field.rules
    if exact and 2 * sum(rules.whole_values) * int(field.whole_weights.sum()) >= 2**62:
        raise ValueError("The castle values have too many digits to add up points exactly. Round them.")
    crowds = np.array([np.bincount(sent, field.whole_weights, rules.units + 1) for sent in field.units.T])
    doubled = 2 * crowds.cumsum(axis=1) - crowds * (1 if rules.ties == "split" else 2)
    return np.asarray(doubled.astype(np.int64 if exact else float) * np.array(rules.whole_values)[:, None])
