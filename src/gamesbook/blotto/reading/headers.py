"""Find the header row, and where the entries begin."""

import re
from collections import Counter

from gamesbook._core.checks import whole_number
from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import is_number, number
from gamesbook.blotto.reading.notes import Caution, list_rows
from gamesbook.blotto.reading.runs import is_plan, plan_length
from gamesbook.blotto.reading.sheets import TOP_ROWS, Sheet


def locate(sheet: Sheet, header: int | None, soldiers: int | None) -> tuple[int | None, int]:
    """Return the positions in ``sheet.rows`` of the header, if there is one, and of the first entry."""
    top = sheet.rows[:TOP_ROWS]
    if header is None:
        head = _find_header(top, soldiers)
    elif whole_number(header, "header", 0) == 0:
        head = None
    elif header in sheet.numbers:
        head = sheet.numbers.index(header)
    else:
        raise FieldError(f"Row {header} is empty, so it is not the header.")
    if head is None:
        # Only a lone cell of text is a title. Anything more is an entry, if only to be set aside.
        return None, next(
            (i for i, row in enumerate(top) if sum(map(bool, row)) > 1 or any(map(is_number, row))), 0
        )
    if head + 1 == len(sheet.rows):
        raise FieldError("It has a header but no entries.")
    return head, head + 1


def locate_above_plans(sheet: Sheet, column: int, header: int | None) -> tuple[int | None, int]:
    """Do as `locate` does, where `column` holds whole plans. A header may give an example of one."""
    if header is not None:
        return locate(sheet, header, None)
    rows = sheet.rows[:TOP_ROWS]
    start = next((i for i, row in enumerate(rows) if row[column] and sum(map(bool, row)) > 1), 0)
    cell = rows[start][column]
    is_whole = plan_length(cell) >= max(plan_length(row[column]) for row in rows)
    is_entry = is_plan(cell) or (is_whole and all(labels.name_rank(label) is None for label in rows[start]))
    return (None, start) if is_entry else (start, start + 1)


def labels_at(sheet: Sheet, head: int | None) -> list[str]:
    """Return the header's labels. In a header of two rows, the upper one fills the gaps above text."""
    if head is None:
        return [""] * len(sheet.rows[0])
    lower, upper, below = sheet.rows[head], sheet.rows[max(head - 1, 0)], sheet.rows[head + 1 :][:1]
    if all(lower) or not below or sum(map(bool, upper)) < 2 or any(map(is_number, upper)):
        return lower
    return [
        low or ("" if is_number(cell) else up) for low, up, cell in zip(lower, upper, below[0], strict=True)
    ]


def header_notes(sheet: Sheet, head: int | None, start: int) -> list[str]:
    """Say where the header is, and what lies above the entries."""
    notes = ["There is no header." if head is None else f"The header is row {sheet.numbers[head]}."]
    if titles := sheet.numbers[: start if head is None else head]:
        notes.append(f"Above the entries, and not among them: {list_rows(titles)}.")
    return notes


def doubt_header(sheet: Sheet, head: int) -> list[str]:
    """Return a caution if a header of nothing but numbers is out of order, or has a single entry to judge it by."""
    cells = [number(cell) for cell in sheet.rows[head] if cell]
    if None in cells or (cells == sorted(cells, key=lambda n: n or 0) and head + 2 < len(sheet.rows)):
        return []
    return [
        Caution(f"Row {sheet.numbers[head]} was taken for the header. If it is an entry, set header to 0.")
    ]


def _find_header(top: list[list[str]], soldiers: int | None) -> int | None:
    numeric = [[is_number(cell) for cell in row] for row in top]
    counts = [sum(row) for row in numeric]
    usual = max(set(counts), key=lambda count: (count * counts.count(count), count))
    first_plan = next((i for i, count in enumerate(counts) if count > max(usual / 2, 1)), len(top))

    for i, row in enumerate(top[: first_plan + 3]):
        if len(set(map(labels.castle_number, row)) - {None}) > 1 and counts[i] <= usual / 2:
            return i

    # Otherwise it is the row above the entries that labels the most columns of numbers.
    columns = [c for c, flags in enumerate(zip(*numeric[first_plan:], strict=True)) if any(flags)]
    if not columns:
        return None if any(numeric[0]) else 0
    labelled = [
        len({row[c] for c in columns if row[c] and not is_number(row[c])}) for row in top[:first_plan]
    ]
    most, row = max(labelled, default=0), top[first_plan]
    if any(labels.words(cell) in ("name", "names", "timestamp") for cell in row):
        return first_plan
    if most < len(columns) and _is_numeric_header(row, top[first_plan + 1 :], soldiers):
        return first_plan
    return labelled.index(most) if most > max(len(columns) / 2, 1) else None


def _is_numeric_header(row: list[str], below: list[list[str]], soldiers: int | None) -> bool:
    """Say whether a row such as "1,2,3,4" or "Team,3,5,8" labels the castles, rather than being a plan."""
    if not below or labels.is_worth(row[0]):
        return False
    columns = [c for c, cell in enumerate(row) if is_number(cell)]
    cells = [number(row[c]) or 0 for c in columns]
    totals = Counter(sum(number(other[c]) or 0 for c in columns) for other in below)
    fits_the_budget = sum(cells) == (soldiers or totals.most_common(1)[0][0])
    counts_up = sorted(cells) in (list(range(len(cells))), list(range(1, len(cells) + 1)))
    lead = labels.words(row[0])
    titled = lead == "castle" or (not re.search(r"\d", lead) and labels.name_rank(lead) is not None)
    untitled = not row[0] and all(other[0] for other in below)
    if not fits_the_budget:
        is_series = counts_up and (titled or 0 in columns or sorted(cells) in (cells, cells[::-1]))
        return is_series or untitled or (titled and len(cells) == sum(map(is_number, below[0])))
    if counts_up and (titled or untitled):
        return True
    if counts_up and len(cells) > 3 and cells == sorted(cells):
        raise FieldError(
            f"The row {', '.join(map(str, cells))} could number the castles or be a plan. "
            "Set header to its row number, or to 0 if the file has no header."
        )
    return False
