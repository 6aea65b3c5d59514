"""Phrases that the reader's messages share."""

from collections.abc import Sequence


def list_some(items: Sequence[object], most: int = 10) -> str:
    """Return the first few of `items`, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def list_rows(numbers: Sequence[int], noun: str = "row") -> str:
    """Return "row 3" or "rows 3, 5"."""
    return f"{noun}{'s' * (len(numbers) > 1)} {list_some(numbers)}"
