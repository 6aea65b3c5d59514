"""Phrases that the reader's messages share."""

from collections.abc import Sequence


def list_some(items: Sequence[object], most: int = 10) -> str:
    """Return the first few of `items`, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more
