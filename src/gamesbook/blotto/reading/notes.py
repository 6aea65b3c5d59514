"""The sentences in which each step accounts for itself."""

from collections.abc import Sequence


class Caution(str):
    """A note that an organiser should look at. It goes to every entrant, so it quotes no plan or address."""


def list_some(items: Sequence[object], most: int = 10) -> str:
    """Return the first few of `items`, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def list_rows(numbers: Sequence[int], noun: str = "row") -> str:
    """Return "row 3" or "rows 3, 5"."""
    return f"{noun}{'s' * (len(numbers) > 1)} {list_some(numbers)}"
