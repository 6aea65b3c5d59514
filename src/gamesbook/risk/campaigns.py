"""A campaign through a chain of territories, and the army that it takes."""

import dataclasses
import math

import numpy as np
import pandas as pd

from gamesbook._core.annotations import Estimate, checked_except
from gamesbook._core.checks import probability as check_probability
from gamesbook._core.jobs import progress
from gamesbook.risk.routes import MAX_TERRITORIES, Armies, RulesOfEach, central_range, plan_route
from gamesbook.risk.rules import CLASSIC, armies


@checked_except("share")
@dataclasses.dataclass(frozen=True, eq=False)
class Campaign:
    """How far a campaign gets.

    Attributes
    ----------
    win_probability
        The chance of taking every territory.
    expected_survivors : float
        The mean number of attackers at the end if it does, without the garrisons; NaN if it cannot.
    stages
        For each ``territory``, from 1: its ``defenders``, the chance to ``reach`` it with an army to attack,
        the chance to ``take`` it, and the mean ``survivors`` if so, before leaving a garrison.
    survivors
        The chance of taking every territory with each number of attackers left.
    farthest
        How many territories fall with the best of luck. It tells an impossible conquest from one whose chance
        is too small for a float.
    """

    win_probability: float
    expected_survivors: Estimate
    stages: pd.DataFrame = dataclasses.field(repr=False)
    survivors: "pd.Series[float]" = dataclasses.field(repr=False)
    farthest: int = dataclasses.field(default=MAX_TERRITORIES, repr=False)

    def likely_survivors(self, share: float = 0.8) -> tuple[int, int]:
        """Return a central range that holds the survivors of at least `share` of the successful campaigns."""
        share = check_probability(share, "share")
        if self.survivors.empty:
            raise ValueError("This campaign cannot succeed, so it has no survivors.")
        return central_range(self.survivors.index.to_numpy(), np.asarray(self.survivors, float), share)


def campaign(
    attackers: int,
    territories: Armies,
    *,
    garrison: Armies = 1,
    rules: RulesOfEach = CLASSIC,
    retreat_at: int = 0,
    reserve: int = 0,
    rounds: int | None = None,
) -> Campaign:
    """Return how far an attack on a chain of territories gets, moving on with all but a garrison each time.

    Parameters
    ----------
    attackers
        The armies that can attack, which is one fewer than stand on the starting territory.
    territories
        The defenders of each, in order.
    garrison
        The armies left in each conquest but the last: one number, or one for each of those.
    rules
        A `Rules`, or "classic", "capital" or "zombies": one for all territories, or a list with one for each.
    retreat_at
        Stop once this many attackers or fewer are left, in a battle or between two. Until then they all roll.
    reserve
        Keep this many attackers out of the dice, so that they cannot be lost. They march on with the rest.
    rounds
        Give up on a territory after this many rolls.

    Examples
    --------
    >>> from gamesbook import risk
    >>> result = risk.campaign(20, [3, 4, 5])
    >>> round(result.win_probability, 4), round(result.expected_survivors, 2)
    (0.9188, 9.33)
    >>> [round(risk.campaign(6, 3, **{how: 3}).win_probability, 3) for how in ("retreat_at", "reserve")]
    [0.628, 0.47]
    """
    attackers = armies(attackers, "attackers")
    route, rows = plan_route(territories, garrison, rules, retreat_at, reserve, rounds), []
    fought = progress(route.advance(attackers), "Territories", len(route.territories))
    for (reach, wins), (defenders, _, _) in zip(fought, route.territories, strict=True):
        take = float(wins.sum())
        mean = float(np.arange(len(wins)) @ (wins / take)) if take else math.nan
        rows.append((defenders, min(reach, 1.0), min(take, 1.0), mean))
    index = pd.RangeIndex(1, len(rows) + 1, name="territory")
    stages = pd.DataFrame(rows, index, columns=["defenders", "reach", "take", "survivors"])
    (left,) = wins.nonzero()
    survivors = pd.Series(wins[left], pd.Index(left, name="attackers"), name="probability")
    return Campaign(*rows[-1][2:], stages, survivors, route.farthest(attackers))


def armies_needed(
    territories: Armies,
    probability: float = 0.8,
    *,
    garrison: Armies = 1,
    rules: RulesOfEach = CLASSIC,
    retreat_at: int = 0,
    reserve: int = 0,
    rounds: int | None = None,
) -> int:
    """Return the fewest attackers that win a battle or a campaign with at least this probability.

    `territories` is the defenders of one territory, or of each in a chain. The rest is as for `campaign`.

    Examples
    --------
    >>> from gamesbook import risk
    >>> risk.armies_needed(1000, 0.5), risk.armies_needed([3, 4, 5], 0.9)
    (855, 20)
    """
    return plan_route(territories, garrison, rules, retreat_at, reserve, rounds).needed(probability)
