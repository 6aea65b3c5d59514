"""The best way to spread a fixed number of defenders along a chain of territories."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.risk import _kernels
from gamesbook.risk._kernels import Floats
from gamesbook.risk.battles import empty_table, shifted_table
from gamesbook.risk.campaigns import campaign
from gamesbook.risk.rolls import chances
from gamesbook.risk.routes import Armies, check_route
from gamesbook.risk.rules import CLASSIC, Rules, armies, as_rules

MAX_SPLIT_ARMIES = 300
MAX_SPLIT_TERRITORIES = 42  # the whole board
MAX_SPLIT_WORK = 50_000_000  # attackers x defenders x defenders x territories; some seconds

# The defenders of the last few territories, and the chance of taking them all with each number of attackers.
_Tail = tuple[tuple[int, ...], Floats]


@checked
@dataclass(frozen=True)
class Split:
    """The `defenders` of each territory in order of attack, and the attacker's chance of taking them all."""

    defenders: tuple[int, ...]
    win_probability: float


def best_split(
    attackers: int,
    defenders: int,
    territories: int,
    *,
    garrison: Armies = 1,
    rules: Rules | str = CLASSIC,
    retreat_at: int = 0,
) -> Split:
    """Return the split of the defenders, at least one to a territory, whose whole chain is least likely to fall.

    The search is exhaustive, but works from the back. It drops a way to hold the last territories as soon
    as another, with as many armies, is no worse against every number of attackers. Splits whose chances
    agree to eleven digits count as equal. The other arguments are those of `campaign`.

    Examples
    --------
    >>> from gamesbook import risk
    >>> risk.best_split(20, 12, 3).defenders
    (2, 2, 8)
    """
    attackers, defenders = (
        armies(attackers, "attackers", MAX_SPLIT_ARMIES),
        armies(defenders, "defenders", MAX_SPLIT_ARMIES),
    )
    count = whole_number(territories, "The number of territories", 1, MAX_SPLIT_TERRITORIES)
    if defenders < count:
        raise ValueError(f"{defenders} defenders cannot hold {count} territories. Each needs at least one.")
    if (work := attackers * defenders**2 * count) > MAX_SPLIT_WORK:
        raise ValueError(
            f"Attackers x defenders squared x territories is {work:,}, but the limit is {MAX_SPLIT_WORK:,}."
        )
    garrisons = [stay for _, stay in check_route([1] * count, garrison)]
    table, retreat_at = chances(as_rules(rules)), armies(retreat_at, "retreat_at")

    def chance(split: tuple[int, ...]) -> float:
        return campaign(
            attackers, split, garrison=garrisons[:-1], rules=rules, retreat_at=retreat_at
        ).win_probability

    nearly_sure = chance((*[1] * (count - 1), defenders - count + 1)) > 0.99

    def start(spare: int) -> Floats:
        return shifted_table(attackers, spare, retreat_at) if nearly_sure else empty_table(attackers, spare)

    tails: dict[int, list[_Tail]] = {0: [((), start(0)[:, 0])]}  # by armies used
    for in_front in progress(range(count - 1, -1, -1), "Territories"):
        longer: dict[int, list[_Tail]] = defaultdict(list)
        for used, options in tails.items():
            spare = defenders - used - in_front
            for split, onward in options:
                odds = start(spare)
                odds[:, 0] = onward[np.maximum(np.arange(attackers + 1) - garrisons[in_front], 0)]
                _kernels.fill_table(odds, table, retreat_at)
                for here in range(1 if in_front else spare, spare + 1):
                    longer[used + here].append(((here, *split), odds[:, here].copy()))
        tails = {used: _undominated(options) for used, options in longer.items()} if in_front else longer
    split, _ = min(tails[defenders], key=lambda tail: tail[1][attackers])
    return Split(split, chance(split))


def _undominated(options: list[_Tail]) -> list[_Tail]:
    odds = np.array([each for _, each in options])
    remaining, kept = np.argsort(odds.sum(axis=1), kind="stable"), []
    while len(remaining):
        kept.append(options[remaining[0]])
        leader = odds[remaining[0]]
        remaining = remaining[(odds[remaining] < leader - 1e-13 * np.abs(leader)).any(axis=1)]
    return kept
