"""The castles' points, where a file states them."""

import re
from collections.abc import Iterable

from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.notes import Caution, list_some

Points = tuple[float, ...]


def points_in(headings: list[str], budget: int) -> Points | None:
    """Return the castles' points if every heading states them. "Up to 100 points" on each is the budget."""
    stated = [each for heading in headings if (each := labels.points(heading)) is not None]
    return tuple(stated) if len(stated) == len(headings) and any(stated) and set(stated) != {budget} else None


def _listed(points: Iterable[float]) -> str:
    return list_some([f"{each:g}" for each in points], 20)


def points_note(
    given: Points | None, stated: Points | None, in_header: bool, headings: list[str]
) -> list[str]:
    """Say where the castles' points come from: as a caution if that is a guess, or if the file hints at others."""
    counting = tuple(range(1, len(headings) + 1))
    if given and stated and given != stated:
        return [Caution(f"The file gives the castles {_listed(stated)} points, but values was used instead.")]
    if given:
        return []
    if stated and (in_header or stated == counting):
        return [f"The castles' points come from the file: {_listed(stated)}."]
    if stated:
        source = f"The castles' points come from a row of the file: {_listed(stated)}."
        return [Caution(f"{source} If that is wrong, set values.")]
    note = f"No values were given, so the castles are worth 1 to {len(headings)}."
    # The 8 of "North (8)" or "$8" may be a castle's points, or a room number.
    numbers = tuple(int(found[1]) for each in headings if (found := re.search(r"\b(\d{1,9})\W*$", each)))
    counts = (counting, tuple(range(len(headings))), tuple(map(labels.castle_number, headings)))
    is_count = numbers in counts or len(set(numbers)) == 1
    if (len(numbers) == len(headings) and not is_count) or len(set(map(labels.points, headings))) > 1:
        return [Caution(f"{note} If the header's numbers are their points, set values.")]
    return [note]
