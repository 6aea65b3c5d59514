"""Checks on arguments, with messages that name the value and the remedy."""

from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any


def whole_number(value: Any, name: str, least: int, most: int | None = None) -> int:
    """Return `value` as an int, or raise ValueError unless it is whole and within the bounds."""
    number: Any = value
    if isinstance(value, bool) or not isinstance(value, Real) or not abs(number) < float("inf") or number % 1:
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    if number < least:
        raise ValueError(f"{name} must be at least {least:,}, not {int(number):,}.")
    if most is not None and number > most:
        raise ValueError(f"{name} is {int(number):,}, but the limit is {most:,}.")
    return int(number)


def probability(value: float, name: str) -> float:
    """Return `value`, or raise ValueError unless it lies strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < value < 1:
        raise ValueError(f"{name} must lie between 0 and 1, such as 0.95, not {value!r}.")
    return float(value)


def check_time_limit(value: Any) -> float:
    """Return a time limit in seconds, which is infinite for None, or raise ValueError."""
    if value is None:
        return float("inf")
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) > 0:
        raise ValueError(f"time_limit must be a positive number of seconds, not {value!r}.")
    return float(value)


def is_list(items: Any) -> bool:
    """Say whether iterating gives the items themselves, in order: not letters, keys or column labels."""
    unordered = isinstance(items, str | bytes | Mapping | Set)
    return isinstance(items, Iterable) and not unordered and getattr(items, "ndim", 1) == 1
