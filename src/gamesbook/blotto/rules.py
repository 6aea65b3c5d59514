"""The rules of a Blotto game, and what makes a plan legal."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import islice
from numbers import Integral, Rational, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamesbook._core.annotations import checked, checked_except
from gamesbook._core.checks import is_list, whole_number
from gamesbook.blotto.variants import Scoring, Ties, wants_soldiers

MAX_CASTLES = 200
MAX_SOLDIERS = 100_000
_MAX_POINTS = 2**61  # leaves room in an int64 for a lead plus one castle

_MEASURES = {"margin": "margin", "wins": "win rate", "points": "points share"}

Ranking = Literal["margin", "wins", "points"]
Plan = tuple[float, ...]  # ints, unless soldiers can be divided
Integers = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """What each castle is worth, and how many soldiers a plan may send.

    Whoever sends more soldiers to a castle takes its points. Whoever has more points wins the match.

    Parameters
    ----------
    values : list of float
        The points of each castle, none negative. Decimals and fractions are added up exactly.
    soldiers
        The budget. A plan may send fewer.
    ranking
        What the standings go by, called the *score*: "margin" (wins less losses), "wins", or "points".
        It is a share of the matches, or for points the average as a share of the castles' total value.
    ties
        Whether a tied castle is "split" or goes to "nobody". That changes the points, but not who wins.
    step
        The smallest part of a soldier that may be sent, such as 0.1.
    scoring : collections.abc.Callable or None
        A function from the castles' outcomes and values to both sides' points, such as `RunBonus` or `Race`.
        It gets two tuples; an outcome is 1 where I sent more, 0 for a tie, and -1. A function that needs four
        arguments also gets my plan and my opponent's: ``f(outcomes, values, mine, theirs)``. Such a function, or
        any for over 13 castles, is compiled if it can be, and otherwise runs in Python with a warning.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> rules = blotto.Rules(values=range(1, 11), soldiers=100)
    >>> rules.castles, rules.plan_count
    (10, 4263421511271)

    Half a point for each soldier kept at home:

    >>> def thrift(outcomes, values, mine, theirs):
    ...     won, lost = blotto.variants.castle_points(outcomes, values)
    ...     return won + (20 - sum(mine)) / 2, lost + (20 - sum(theirs)) / 2
    >>> field = blotto.Field([[2, 9, 9]], blotto.Rules([1, 2, 3], 20, scoring=thrift))
    >>> blotto.score([1, 1, 1], field).points
    8.5
    """

    values: tuple[float, ...]
    soldiers: int
    ranking: Ranking
    ties: Ties
    step: float
    scoring: Scoring | None = field(hash=False)  # an object to call need not be hashable

    @checked_except("values", "soldiers", "scoring")
    def __init__(
        self,
        values: Iterable[float] = range(1, 11),
        soldiers: int = 100,
        *,
        ranking: Ranking = "margin",
        ties: Ties = "split",
        step: float = 1,
        scoring: Scoring | None = None,
    ) -> None:
        object.__setattr__(self, "values", _castle_values(values))
        object.__setattr__(self, "soldiers", whole_number(soldiers, "soldiers", 1, MAX_SOLDIERS))
        if sum(self.whole_values) > _MAX_POINTS:
            raise ValueError("The castle values have too many digits to add up exactly. Round them.")
        if scoring is not None:
            if not callable(scoring):
                raise ValueError(f"scoring must be a function, such as blotto.Race(), not {scoring!r}.")
            if ties != "split":
                raise ValueError(
                    "A scoring function settles ties itself. Use, for example, Race(ties='nobody')."
                )
        parts = (
            round(1 / step)
            if isinstance(step, int | float | Fraction) and 1 / MAX_SOLDIERS <= step <= 1
            else 0
        )
        if not parts or abs(parts * step - 1) > 1e-9:
            raise ValueError(f"step must divide one soldier evenly, such as 0.1 or 0.25, not {step!r}.")
        whole_number(self.soldiers * parts, "The budget, counted in steps,", 1, MAX_SOLDIERS)
        vars(self).update(ranking=ranking, ties=ties, step=1 if parts == 1 else 1 / parts, scoring=scoring)

    def __repr__(self) -> str:
        usual = {"ranking": "margin", "ties": "split", "step": 1, "scoring": None}
        others = "".join(
            f", {name}={vars(self)[name]!r}" for name, value in usual.items() if vars(self)[name] != value
        )
        return f"Rules(values={self.values}, soldiers={self.soldiers}{others})"

    @property
    def measure(self) -> str:
        """What to call the score in a sentence."""
        return _MEASURES[self.ranking]

    @cached_property
    def sees_soldiers(self) -> bool:
        """Whether the scoring function is given both plans, so that it may pay to keep soldiers at home."""
        return self.scoring is not None and wants_soldiers(self.scoring)

    @property
    def units(self) -> int:
        """The budget, counted in steps."""
        return round(self.soldiers / self.step)

    @checked
    def to_units(self, plans: ArrayLike) -> Integers:
        """Return soldiers counted in steps."""
        return np.asarray(plans if self.step == 1 else np.rint(np.divide(plans, self.step)), dtype=np.int64)

    @checked
    def from_units(self, units: ArrayLike) -> NDArray[Any]:
        """Return steps counted in soldiers: integers if the step is 1, and floats otherwise."""
        return np.asarray(units) if self.step == 1 else np.divide(units, round(1 / self.step))

    @property
    def castles(self) -> int:
        """The number of castles."""
        return len(self.values)

    @property
    def plan_count(self) -> int:
        """The number of plans that send every soldier."""
        return math.comb(self.units + self.castles - 1, self.castles - 1)

    @cached_property
    def whole_values(self) -> tuple[int, ...]:
        """The smallest whole numbers in the proportions of `values`; they decide matches alike."""
        return whole_proportions(self.values)

    def check(self, plan: ArrayLike) -> Plan:
        """Return `plan` as a tuple, or raise ValueError to say why it is illegal."""
        troops = np.asarray(plan, dtype=object)
        if troops.ndim != 1:
            raise ValueError(f"A plan is a list of {self.castles} numbers, not {plan!r}.")
        if fault := self.fault(troops.tolist()):
            raise ValueError(f"The plan {', '.join(map(str, troops))} is illegal: {fault}.")
        return tuple(self.from_units(self.to_units(troops.astype(float))).tolist())

    @checked
    def fault(self, plan: Sequence[Any]) -> str | None:
        """Return the reason why `plan` is illegal, or None if it is legal."""
        if len(plan) != self.castles:
            return f"it has {len(plan)} numbers for {self.castles} castles"
        for castle, sent in enumerate(plan, start=1):
            if isinstance(sent, bool) or not isinstance(sent, Real | Decimal):
                return f"castle {castle} has {sent!r}, which is not a number"
            if (
                sent != sent
                or abs(sent) == math.inf
                or (sent % 1 and not self._is_divided_evenly(float(sent)))
            ):
                allowed = "a whole number" if self.step == 1 else f"a multiple of {self.step:g}"
                return f"castle {castle} has {sent}, which is not {allowed}"
            if sent < 0:
                return f"castle {castle} has {sent}, which is negative"
        total = sum(map(int, plan)) if self.step == 1 else round(sum(map(float, plan)), 6)
        if total > self.soldiers:
            return f"it sends {total:,} soldiers, more than the {self.soldiers:,} allowed"
        return None

    def _is_divided_evenly(self, sent: float) -> bool:
        return self.step != 1 and abs(sent / self.step - round(sent / self.step)) < 1e-7


def whole_proportions(numbers: Iterable[float]) -> tuple[int, ...]:
    """Return the smallest whole numbers in the same proportions. At least one must be above zero."""
    exact = [_as_fraction(number) for number in numbers]
    scale = Fraction(math.lcm(*(v.denominator for v in exact)), math.gcd(*(v.numerator for v in exact)))
    return tuple(int(number * scale) for number in exact)


def _castle_values(values: Iterable[Any]) -> tuple[Any, ...]:
    if not is_list(values):
        raise ValueError(f"values must list each castle's points, such as [1, 2, 3], not {values!r}.")
    listed: list[Any] = [float(v) if isinstance(v, Decimal) else v for v in islice(values, MAX_CASTLES + 1)]
    if len(listed) > MAX_CASTLES:
        raise ValueError(f"There are more than {MAX_CASTLES} castles, which is the limit.")
    for value in listed:
        if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value < math.inf:
            raise ValueError(f"A castle's value must be a number, zero or more, not {value!r}.")
    if not any(listed):
        raise ValueError("values must include a castle that is worth more than zero.")
    return tuple(_plain_number(value) for value in listed)


def _plain_number(value: Any) -> Any:
    if isinstance(value, Integral) or value % 1 == 0:
        return int(value)
    return value if isinstance(value, Fraction) else float(str(value))


def _as_fraction(value: float) -> Fraction:
    """Return the fraction that was meant, so that 0.1 + 0.2 ties with 0.3 and three of 1/3 with 1."""
    if isinstance(value, Rational):
        return Fraction(value)
    simple = Fraction(value).limit_denominator(10_000)
    return simple if float(simple) == value else Fraction(str(value))
