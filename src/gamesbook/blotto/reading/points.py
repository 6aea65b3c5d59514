"""The castles' points, where a file states them."""

import re
from collections.abc import Iterable

from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.wording import list_some

Points = tuple[float, ...]


def points_in(headings: list[str], budget: int) -> Points | None:
    """Return the castles' points if every heading states them. "Up to 100 points" on each is the budget."""
    stated = [each for heading in headings if (each := labels.points(heading)) is not None]
    return tuple(stated) if len(stated) == len(headings) and any(stated) and set(stated) != {budget} else None


def _listed(points: Iterable[float]) -> str:
    return list_some([f"{each:g}" for each in points], 20)


def points_note(stated: Points | None, castles: int) -> str:
    """Say what the castles are worth, when the caller did not."""
    if stated:
        return f"The castles' points come from the file: {_listed(stated)}."
    return f"No values were given, so the castles are worth 1 to {castles}."


def doubt_points(
    given: Points | None, stated: Points | None, in_header: bool, headings: list[str]
) -> list[str]:
    """Return a caution if the points that are used rest on a guess, or if the file hints at others."""
    counting = tuple(range(1, len(headings) + 1))
    if given and stated and given != stated:
        return [f"The file gives the castles {_listed(stated)} points, but values was used instead."]
    if given or in_header or stated == counting:
        return []
    if stated:
        return [
            f"The castles' points come from a row of the file: {_listed(stated)}. If that is wrong, set values."
        ]
    # "8" or "North (8)" may be a castle's points, or a room number.
    bare = [re.search(r"^(\d{1,3})$|\((\d{1,3})\)$", heading) for heading in headings]
    numbers = tuple(int(found[1] or found[2]) for found in bare if found)
    is_unusual = len(numbers) == len(headings) and numbers not in (counting, tuple(range(len(headings))))
    if is_unusual or len(set(map(labels.points, headings))) > 1:
        return [
            f"The castles are worth 1 to {len(headings)}. If the header's numbers are their points, set values."
        ]
    return []
