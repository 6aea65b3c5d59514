"""A campaign through a chain of territories, and the army that it takes."""

import dataclasses
import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pandas as pd

from gamesbook._core.annotations import Estimate, checked_except
from gamesbook._core.checks import is_list
from gamesbook._core.checks import probability as check_probability
from gamesbook._core.jobs import progress
from gamesbook.risk._kernels import Floats
from gamesbook.risk.dice import roll
from gamesbook.risk.endings import ALL_DIGITS, certain, fight
from gamesbook.risk.rules import CLASSIC, MAX_ARMIES, Rules, armies, as_rules

MAX_TERRITORIES = 100

Armies = int | Iterable[int]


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
    """

    win_probability: float
    expected_survivors: Estimate
    stages: pd.DataFrame = dataclasses.field(repr=False)
    survivors: "pd.Series[float]" = dataclasses.field(repr=False)

    def likely_survivors(self, share: float = 0.8) -> tuple[int, int]:
        """Return a central range that holds the survivors of at least `share` of the successful campaigns."""
        tail = (1 - check_probability(share, "share")) / 2
        if self.survivors.empty:
            raise ValueError("This campaign cannot succeed, so it has no survivors.")
        up_to = np.cumsum(self.survivors.to_numpy())
        up_to /= up_to[-1]
        low, high = self.survivors.index.to_numpy()[[np.argmax(up_to > tail), np.argmax(up_to >= 1 - tail)]]
        return int(low), int(high)


def campaign(
    attackers: int,
    territories: Armies,
    *,
    garrison: Armies = 1,
    rules: Rules | str = CLASSIC,
    retreat_at: int = 0,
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
        A `Rules`, or "classic", "capital" or "zombies".
    retreat_at
        Stop once this many attackers or fewer are left, in a battle or between two.

    Examples
    --------
    >>> from gamesbook import risk
    >>> result = risk.campaign(20, [3, 4, 5])
    >>> round(result.win_probability, 4), round(result.expected_survivors, 2)
    (0.9188, 9.33)
    """
    attackers, retreat_at = armies(attackers, "attackers"), armies(retreat_at, "retreat_at")
    route = check_route(territories, garrison)
    rows = []
    fought = _advance(attackers, route, as_rules(rules), retreat_at, ALL_DIGITS)
    for (reach, wins), (defenders, _) in zip(progress(fought, "Territories", len(route)), route, strict=True):
        take = float(wins.sum())
        mean = float(np.arange(len(wins)) @ (wins / take)) if take else math.nan
        rows.append((defenders, min(reach, 1.0), min(take, 1.0), mean))
    index = pd.RangeIndex(1, len(rows) + 1, name="territory")
    stages = pd.DataFrame(rows, index, columns=["defenders", "reach", "take", "survivors"])
    (left,) = wins.nonzero()
    return Campaign(
        *rows[-1][2:], stages, pd.Series(wins[left], pd.Index(left, name="attackers"), name="probability")
    )


def armies_needed(
    territories: Armies,
    probability: float = 0.8,
    *,
    garrison: Armies = 1,
    rules: Rules | str = CLASSIC,
    retreat_at: int = 0,
) -> int:
    """Return the fewest attackers that win a battle or a campaign with at least this probability.

    `territories` is the defenders of one territory, or of each in a chain. The rest is as for `campaign`.

    Examples
    --------
    >>> from gamesbook import risk
    >>> risk.armies_needed(1000, 0.5), risk.armies_needed([3, 4, 5], 0.9)
    (855, 20)
    """
    target, retreat_at = check_probability(probability, "probability"), armies(retreat_at, "retreat_at")
    route, checked = check_route(territories, garrison), as_rules(rules)
    digits = min(25 - math.log10(target), ALL_DIGITS)

    def enough(attackers: int) -> bool:
        for _, wins in _advance(attackers, route, checked, retreat_at, digits):
            if wins.sum() < target * (1 - 1e-14):
                return False
        return True

    if (
        any(defenders for defenders, _ in route)
        and not roll(checked.attacker_dice, 1, rules=checked).defender_losses
    ):
        raise ValueError("With that bonus the last defender cannot lose, so no army is enough.")
    # Under odd rules a second die can do harm, so the smallest armies are tried one by one.
    low = checked.attacker_dice + 1
    if small := next((attackers for attackers in range(1, low) if enough(attackers)), None):
        return small
    high = min(max(sum(map(sum, route)) + retreat_at, low), MAX_ARMIES)
    while not enough(high):
        if high == MAX_ARMIES:
            raise ValueError(
                f"A chance of {target:.10g} takes more than {MAX_ARMIES:,} attackers, which is the limit."
            )
        low, high = high + 1, min(2 * high, MAX_ARMIES)
    return low + bisect_left(range(low, high), True, key=enough)


def check_route(territories: Armies, garrison: Armies) -> list[tuple[int, int]]:
    """Return the defenders of each territory with the garrison to leave there, or raise ValueError."""
    defenders = _each(territories, "defenders")
    if not defenders:
        raise ValueError(
            "A campaign needs at least one territory. List the defenders of each, such as [3, 4, 5]."
        )
    armies(sum(defenders), "The total of the defenders")
    garrisons = _each(garrison, "garrison")
    if not isinstance(garrison, Iterable):
        garrisons *= len(defenders) - 1
    if len(garrisons) != len(defenders) - 1:
        raise ValueError(
            f"garrison must be one number, or one for each conquest but the last: {len(defenders) - 1} here, "
            f"not {len(garrisons)}."
        )
    return list(zip(defenders, [*garrisons, 0], strict=True))


def _each(given: Armies, name: str) -> list[int]:
    if getattr(given, "ndim", 0) > 1:
        raise ValueError(
            f"{name} must be a list, such as [3, 4, 5], not a table. Give one row or one column of it."
        )
    listed = (
        list(islice(given, MAX_TERRITORIES + 1))
        if isinstance(given, Iterable) and is_list(given)
        else [given]
    )
    if len(listed) > MAX_TERRITORIES:
        raise ValueError(f"There are more than {MAX_TERRITORIES} territories, which is the limit.")
    return [armies(each, name) for each in listed]


def _advance(
    attackers: int, route: list[tuple[int, int]], rules: Rules, retreat_at: int, digits: float
) -> Iterator[tuple[float, Floats]]:
    """Yield, for each territory, the chance of attacking it and the chances of taking it with each number left."""
    army = certain(attackers)
    for defenders, garrison in route:
        army[: 1 + (retreat_at if defenders else 0)] = 0
        wins = fight(army, defenders, rules, retreat_at, digits).wins if defenders and army.any() else army
        yield float(army.sum()), wins
        army = wins[garrison:].copy()
