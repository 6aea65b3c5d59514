"""A chain of territories and the terms of an attack on it. It loads Numba only for a battle that needs it."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.checks import is_list, whole_number
from gamesbook._core.checks import probability as check_probability
from gamesbook.risk.rolls import all_rolls
from gamesbook.risk.rounds import wins_within
from gamesbook.risk.rules import ALL_DIGITS, MAX_ARMIES, Rules, armies, as_rules

MAX_TERRITORIES = 100
MAX_ROUNDS = 100

Armies = int | Iterable[int]
RulesOfEach = Rules | str | Iterable[Rules | str]
Floats = NDArray[np.float64]


class OutOfReach(ValueError):
    """No army has the chance that was asked for."""


class Territory(NamedTuple):
    """Its defenders, the garrison to leave there, and the rules of the battle for it."""

    defenders: int
    garrison: int
    rules: Rules


@dataclass(frozen=True)
class Route:
    """The checked arguments of `campaign`. Battles of up to `uncompiled` a side are worked out roll by roll."""

    territories: list[Territory]
    retreat_at: int
    reserve: int
    rounds: int | None
    uncompiled: int = 0

    @property
    def stop_at(self) -> int:
        """The most attackers that do not roll."""
        return max(self.retreat_at, self.reserve)

    def advance(self, attackers: int, digits: float = ALL_DIGITS) -> Iterator[tuple[float, Floats]]:
        """Yield, for each territory, the chance of attacking it and the chances of taking it with each number left."""
        army = np.zeros(attackers + 1)
        army[attackers] = 1
        for defenders, garrison, rules in self.territories:
            army[: 1 + (self.stop_at if defenders else 0)] = 0
            wins = army.copy()
            if defenders and army.any():
                wins[self.reserve :] = self._wins(army[self.reserve :], defenders, rules, digits)
            yield float(army.sum()), wins
            army = wins[garrison:].copy()

    def _wins(self, army: Floats, defenders: int, rules: Rules, digits: float) -> Floats:
        retreat_at = self.stop_at - self.reserve
        if self.rounds or max(len(army), defenders) <= self.uncompiled:
            return wins_within(self.rounds or len(army) + defenders, army, defenders, rules, retreat_at)
        from gamesbook.risk.endings import fight

        return fight(army, defenders, rules, retreat_at, digits).wins

    def farthest(self, attackers: int) -> int:
        """Return how many territories fall if every pair of dice goes to the attacker, where it can."""
        for taken, (defenders, garrison, rules) in enumerate(self.territories):
            if attackers <= (self.stop_at if defenders else 0):
                return taken
            if defenders:
                dice = min(attackers - self.reserve, rules.attacker_dice, rules.defender_dice)
                if not _can_be_won(rules) or defenders > dice * (self.rounds or defenders):
                    return taken
            attackers -= garrison
        return len(self.territories)

    def needed(self, probability: float) -> int:
        """Return the fewest attackers that take it all with this probability, or raise OutOfReach."""
        target = check_probability(probability, "probability")
        digits = min(25 - math.log10(target), ALL_DIGITS)

        def enough(attackers: int) -> bool:
            return all(wins.sum() >= target * (1 - 1e-14) for _, wins in self.advance(attackers, digits))

        fought = [each.rules for each in self.territories if each.defenders]
        if not all(map(_can_be_won, fought)):
            raise OutOfReach("With that bonus the last defender cannot lose, so no army is enough.")
        # Under odd rules a second die can do harm, so the smallest armies are tried one by one.
        low = self.reserve + max(each.rules.attacker_dice for each in self.territories) + 1
        low = min(low, MAX_ARMIES) if fought else 1
        if small := next((each for each in range(self.reserve + 1, low) if enough(each)), None):
            return small
        high = sum(each.defenders + each.garrison for each in self.territories) + self.stop_at
        high = min(max(high, low), MAX_ARMIES)
        while not enough(high):
            if self.rounds and high > self._ample(self.rounds):
                raise OutOfReach(f"No army has a chance of {100 * target:.10g}% within that limit on rounds.")
            if high == MAX_ARMIES:
                raise OutOfReach(
                    f"A chance of {target:.10g} takes more than {MAX_ARMIES:,} attackers, which is the limit."
                )
            low, high = high + 1, min(2 * high, MAX_ARMIES)
        return low + bisect_left(range(low, high), True, key=enough)

    def _ample(self, rounds: int) -> int:
        """Return an army that cannot run short of dice in so many `rounds` a battle."""
        costs = (each.garrison + (rounds + 1) * each.rules.attacker_dice for each in self.territories)
        return self.stop_at + sum(costs)


def _can_be_won(rules: Rules) -> bool:
    """Say whether the highest pair can go to the attacker. If so, all can; if not, the last defender cannot lose."""
    return all_rolls(rules)[1, 1].counts[0] > 0


def plan_route(
    territories: Armies,
    garrison: Armies,
    rules: RulesOfEach,
    retreat_at: int,
    reserve: int,
    rounds: int | None,
) -> Route:
    """Return the arguments of `campaign` as a `Route`, or raise ValueError."""
    held = check_route(territories, garrison)
    kinds = [as_rules(each) for each in _listed(rules)]
    kinds *= 1 if is_list(rules) else len(held)
    if len(kinds) != len(held):
        raise ValueError(
            f"rules must be one for all territories, or one for each: {len(held)} here, not {len(kinds)}."
        )
    return Route(
        [Territory(*each, kind) for each, kind in zip(held, kinds, strict=True)],
        armies(retreat_at, "retreat_at"),
        armies(reserve, "reserve"),
        None if rounds is None else whole_number(rounds, "rounds", 1, MAX_ROUNDS),
    )


def central_range(left: NDArray[np.int64], chances: Floats, share: float) -> tuple[int, int]:
    """Return two of the numbers `left` between which lies at least `share` of their `chances`."""
    tail, up_to = (1 - share) / 2, np.cumsum(chances)
    up_to /= up_to[-1]
    low, high = left[[np.argmax(up_to > tail), np.argmax(up_to >= 1 - tail)]]
    return int(low), int(high)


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
    return [armies(each, name) for each in _listed(given)]


def _listed(given: Any) -> list[Any]:
    listed = list(islice(given, MAX_TERRITORIES + 1)) if is_list(given) else [given]
    if len(listed) > MAX_TERRITORIES:
        raise ValueError(f"There are more than {MAX_TERRITORIES} territories, which is the limit.")
    return listed
