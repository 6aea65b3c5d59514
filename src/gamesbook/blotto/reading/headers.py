"""Find the header row, and read what its labels say about the columns."""

import re
from collections import Counter, defaultdict

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.cells import is_number, number

_CASTLE = re.compile(
    r"\b(?:castle|battle ?field|field|tower|fort)s?[\W_]*(?:(?:no|nr|number)\b\W*)?(\d+)"
    r"|(\d+)(?:st|nd|rd|th) castle",
    re.IGNORECASE,
)
_NAME = re.compile(r"\b(name|names|nickname|nom|nombre|player|entrant|participant|contestant|who)\b")
_OTHER_NAME = re.compile(r"\b(team|user|username|author|student|employee|e ?mail|handle)\b")
_NOT_A_CASTLE = re.compile(
    r"^(no|nr|n|)$|\b(id|index|row|entry|number|unnamed|total|sum|check|checksum|remaining|unused|left over"
    r"|time|timestamp|date|submitted|duration|age|phone|year|round|rank|place|score|wins|ties|losses|margin"
    r"|percentile|comment|comments|note|notes|why|reason)\b"
)


def find_header(top: list[list[str]], soldiers: int | None) -> int | None:
    """Return the position of the header among the `top` rows, or None if they begin with entries."""
    numeric = [[is_number(cell) for cell in row] for row in top]
    usual = max(Counter(count for row in numeric if (count := sum(row))).most_common(1), default=(0, 0))[0]
    first_plan = next((i for i, row in enumerate(numeric) if sum(row) > max(usual / 2, 1)), len(top))

    for i, row in enumerate(top[: first_plan + 3]):
        if sum(bool(_CASTLE.search(cell)) for cell in row) >= max(usual / 2, 2):
            return i
    if first_plan < len(top) and _is_numeric_header(top[first_plan], top[first_plan + 1 :], soldiers):
        return first_plan

    # Otherwise it is the row above the entries that labels the most columns of numbers.
    columns = [c for c, flags in enumerate(zip(*numeric[first_plan:], strict=True)) if any(flags)]
    labelled = [
        len({row[c] for c in columns if row[c] and not is_number(row[c])}) for row in top[:first_plan]
    ]
    if not columns:
        return 0 if top and not any(numeric[0]) else None
    return labelled.index(max(labelled)) if labelled and max(labelled) > max(len(columns) / 2, 1) else None


def _is_numeric_header(row: list[str], below: list[list[str]], soldiers: int | None) -> bool:
    """Say whether a row such as "1,2,3,4" or "Name,3,5,8" labels the castles, rather than being a plan."""
    if any(_words(cell) in ("name", "player", "entrant", "total", "timestamp") for cell in row):
        return True
    columns = [c for c, cell in enumerate(row) if is_number(cell)]
    labels = [number(row[c]) or 0 for c in columns]
    if not _counts_up(labels) or not below:
        return False
    totals = Counter(sum(number(other[c]) or 0 for c in columns) for other in below)
    if sum(labels) != (soldiers or totals.most_common(1)[0][0]):
        return True
    if len(labels) > 3 and labels == sorted(labels):
        raise FieldError(
            f"The row {', '.join(map(str, labels))} could number the castles or be a plan. "
            "Set header to its row number, or to 0 if the file has no header."
        )
    return False


def numbered_castles(labels: dict[int, str], numeric: set[int]) -> list[int] | None:
    """Return the columns with labels such as "Castle 3" or "C3" in castle order, or None if there are none."""
    castles = {
        c: int(found[1] or found[2]) for c, label in labels.items() if (found := _CASTLE.search(label))
    }
    if len(set(castles.values())) < len(castles):
        # "Castle 3" twice: a form's score columns, or a comment on one castle.
        castles = {c: n for c, n in castles.items() if c in numeric and not is_not_a_castle(labels[c])}
    if len(castles) < 2:
        unexplained = {c for c in numeric if not is_not_a_castle(labels[c])}
        large = [each for each in _series(labels) if 2 * len(unexplained & each.keys()) > len(unexplained)]
        if not large:
            return None
        castles = large[0]
    if _counts_up(list(castles.values())):
        return sorted(castles, key=castles.__getitem__)
    if all(is_number(labels[c]) for c in castles):
        return None  # bare numbers that do not count up are more likely the castles' values
    raise FieldError(
        f"The headers number the castles {', '.join(map(str, sorted(castles.values())))}, so one is missing or "
        "repeated. Correct them, or set columns to the castle columns in order, such as columns='B:K'."
    )


def _series(labels: dict[int, str]) -> list[dict[int, int]]:
    """Group the labels that differ only in their numbers, and give each column the first number that varies."""
    groups: dict[str, dict[int, list[int]]] = defaultdict(dict)
    for c, label in labels.items():
        bare = re.sub(r"\(.*?\)", "", label).casefold()
        if digits := re.findall(r"\d{1,9}", bare):
            groups[re.sub(r"[\W_]", "", re.sub(r"\d+", "0", bare))][c] = list(map(int, digits))
    series = []
    for group in groups.values():
        varying = next((n for n in zip(*group.values(), strict=False) if len(set(n)) > 1), None)
        if varying:
            series.append(dict(zip(group, varying, strict=True)))
    return series


def _counts_up(numbers: list[int] | list[int | float]) -> bool:
    return sorted(numbers) in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))


def _words(label: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_not_a_castle(label: str) -> bool:
    """Say whether `label` is one that forms give to their other columns, such as "Total" or "ID"."""
    return bool(_NOT_A_CASTLE.search(_words(label))) or name_rank(label) is not None


def name_rank(label: str) -> int | None:
    """Return 0 for a label such as "Name", 1 for one such as "Team" or "Email", and None for the rest."""
    words = _words(label)
    return 0 if _NAME.search(words) else 1 if _OTHER_NAME.search(words) else None
