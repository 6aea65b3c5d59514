"""Turn the rows of a sheet into a field, accounting for every one of them."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gamesbook._checks import whole_number
from gamesbook.blotto.field import Field, FieldError, FieldWarning
from gamesbook.blotto.reading.cells import is_number, number
from gamesbook.blotto.reading.columns import Columns, Table, find_castles, find_names, resolve, spell
from gamesbook.blotto.reading.headers import find_header
from gamesbook.blotto.reading.sheets import TOP_ROWS, Sheet, open_sheet
from gamesbook.blotto.rules import MAX_SOLDIERS, Rules

_SAMPLE_ROWS = 1000
_NOT_AN_ENTRY = re.compile(
    r"((grand |sub)?totals?|sum|average|avg|mean|median|(castle |victory )?(points|values?)|worth):?",
    re.IGNORECASE,
)


def read_field(
    path: str | os.PathLike[str],
    soldiers: int | None = None,
    values: Iterable[float] | None = None,
    strict: bool = False,
    *,
    columns: Columns | None = None,
    name_column: str | int | None = None,
    header: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Field:
    """Read a tournament from a CSV, TSV or Excel file with one row for each entry.

    Titles, empty rows, and columns of names, times, totals or comments may stay in the file.
    ``field.notes`` says how it was read, and ``field.rejected`` lists each illegal row with its number
    in the spreadsheet. Blank cells count as zeros if the row then meets the budget exactly.

    Parameters
    ----------
    path
        The file.
    soldiers
        The budget; by default the most common row total.
    values
        The points of each castle; by default 1, 2, 3 and so on.
    strict
        Raise on an illegal row, rather than set it aside with a warning.
    columns
        The castle columns in order, by header, letter or position from 1: ``["North", "South"]``,
        ``"B:K"`` or ``[2, 3, 4]``. Needed only if the file is ambiguous.
    name_column
        The column of entrants' names, given in the same way.
    header
        The row number of the header, or 0 for none.
    sheet
        The worksheet, if several hold numbers.
    encoding
        The encoding of a text file that is neither Unicode nor Western European, such as "cp1251".

    Raises
    ------
    FieldError
        A ValueError that names the cause and the remedy.
    """
    file = Path(path).expanduser()
    if soldiers is not None:
        soldiers = whole_number(soldiers, "soldiers", 1, MAX_SOLDIERS)
    points = None if values is None else Rules(values).values
    try:
        source = open_sheet(file, sheet, encoding)
        head, start, notes = _find_entries(source, header, soldiers)
        body = source.rows[start:]
        sample = [row for row in body[:: -(-len(body) // _SAMPLE_ROWS)] if not _summary_label(row)]
        table = Table([""] * len(body[0]) if head is None else source.rows[head], sample or body[:1])
        if columns is None:
            castles, numbered = find_castles(table, soldiers, len(points) if points else None)
        else:
            castles, numbered = resolve(columns, table), False
        if points and len(points) != len(castles):
            raise FieldError(
                f"There are {len(points)} values for {len(castles)} castles (columns {spell(castles)}). "
                "Give one value for each castle, or set columns."
            )
        named = find_names(table, castles) if name_column is None else resolve([name_column], table)

        # A row of numbers above the header is reported, not passed over as a title.
        above = [
            i
            for i in range(head or 0)
            if 2 * sum(is_number(source.rows[i][c]) for c in castles) > len(castles)
        ]
        positions = [*above, *range(start, len(source.rows))]
        rows, numbers = [source.rows[i] for i in positions], [source.numbers[i] for i in positions]
        faults = _misplaced_rows(rows, numbers, table, castles)
        faults |= {source.numbers[i]: "it stands above the header" for i in above}
        plans, budget, budget_note = _read_plans(rows, numbers, faults, castles, soldiers)
        rules = Rules(points or range(1, len(castles) + 1), budget)
        notes += [*_column_notes(table, castles, named), budget_note]
        notes += [] if points else [f"No values were given, so the castles are worth 1 to {len(castles)}."]
        notes += _fill_blanks(plans, numbers, faults, rules)

        names = [" ".join(row[c] for c in named).strip() for row in rows] if named else None
        labels = [table.labels[c] for c in castles]
        if source.assumed_encoding and not "".join([*(names or []), *labels]).isascii():
            notes.append(
                f"The file is not Unicode and was read as {source.assumed_encoding}. "
                "If names look wrong, set encoding, or save it as UTF-8."
            )
            warnings.warn(notes[-1], FieldWarning, stacklevel=2)
        castle_names = labels if all(labels) and not numbered else None
        return Field(
            plans,
            rules,
            names=names,
            castle_names=castle_names,
            strict=strict,
            rows=numbers,
            faults=faults,
            notes=notes,
        )
    except FieldError as error:
        raise FieldError(f"{file}: {error}") from None


def _find_entries(
    source: Sheet, header: int | None, soldiers: int | None
) -> tuple[int | None, int, list[str]]:
    """Return the positions of the header and of the first entry, with notes on what lies above."""
    if not source.rows:
        raise FieldError("It is empty.")
    top = source.rows[:TOP_ROWS]
    if header is None:
        head = find_header(top, soldiers)
    elif whole_number(header, "header", 0) == 0:
        head = None
    elif header in source.numbers:
        head = source.numbers.index(header)
    else:
        raise FieldError(f"Row {header} is empty, so it is not the header.")

    if head is None:
        # A title fills a cell or two; an entry, however bad, fills more or begins with a number.
        is_entry = [sum(map(bool, row)) > 2 or is_number(next(filter(None, row))) for row in top]
        is_entry = [entry or sum(map(is_number, row)) > 1 for entry, row in zip(is_entry, top, strict=True)]
        start = is_entry.index(True) if any(is_entry) else 0
    else:
        start = head + 1
    if start == len(source.rows):
        raise FieldError("It has a header but no entries.")
    notes = [f"The sheet is {source.name}."] if source.name else []
    notes.append("There is no header." if head is None else f"The header is row {source.numbers[head]}.")
    if titles := source.numbers[: start if head is None else head]:
        notes.append(f"Above the entries, and not among them: {_list_rows(titles)}.")
    return head, start, notes


def _summary_label(row: list[str]) -> str | None:
    """Return the label of a row such as "Total" or "Points", which is its first filled cell."""
    label = next(filter(None, row))
    return label if _NOT_AN_ENTRY.fullmatch(label) else None


def _misplaced_rows(
    rows: list[list[str]], numbers: list[int], table: Table, castles: list[int]
) -> dict[int, str]:
    """Return the rows that are summaries, or that run past the last castle, with the reason."""
    after = max(castles) + 1
    spare = after < len(table.labels) and not table.labels[after]
    spare = spare and 2 * sum(map(is_number, table.filled(after))) < len(table.rows)
    faults = {}
    for row, n in zip(rows, numbers, strict=True):
        if label := _summary_label(row):
            faults[n] = f"it is labelled {label!r}, so it is not taken for an entry"
        elif spare and is_number(row[after]):
            faults[n] = f"it has an extra number, {row[after]}, after the last castle"
    return faults


def _read_plans(
    rows: list[list[str]],
    numbers: list[int],
    faults: dict[int, str],
    castles: list[int],
    soldiers: int | None,
) -> tuple[list[list[Any]], int, str]:
    """Return the castle cells, as numbers where they are numbers, with the budget and a note on it."""
    distinct = {row[c] for row in rows for c in castles}
    doubtful = sorted(cell for cell in distinct if number(cell) != number(cell, thousands=False))
    readings = []
    for thousands in (True, False) if doubtful else (True,):
        parsed = {cell: cell if (value := number(cell, thousands)) is None else value for cell in distinct}
        plans: list[list[Any]] = [[parsed[row[c]] for c in castles] for row in rows]
        totals = _totals(plan for plan, n in zip(plans, numbers, strict=True) if n not in faults)
        budget = soldiers or max(totals, key=lambda total: (totals[total], total), default=0)
        readings.append((totals[budget], plans, budget, totals))
    if doubtful and readings[0][0] == readings[1][0] and readings[0][2] != readings[1][2]:
        raise FieldError(
            f"The cell {doubtful[0]!r} could be thousands or a decimal. Set soldiers to settle it."
        )
    count, plans, budget, totals = max(readings, key=lambda reading: reading[0])

    if soldiers:
        return plans, budget, f"The budget was given; {count:,} rows meet it exactly."
    if not budget:
        raise FieldError(f"No row has whole numbers of soldiers in all of the columns {spell(castles)}.")
    if budget > MAX_SOLDIERS:
        raise FieldError(f"The most common total is {budget:,} soldiers, but the limit is {MAX_SOLDIERS:,}.")
    tied = list(totals.values()).count(count) > 1
    which = "the largest of the equally common row totals" if tied else "the most common row total"
    return (
        plans,
        budget,
        f"No budget was given, so it is {budget:,}, {which} ({count:,} of {len(rows):,} rows).",
    )


def _totals(plans: Iterable[list[Any]]) -> Counter[int]:
    """Count the totals of the rows that have only whole numbers and blanks."""
    filled = (list(filter(None, plan)) for plan in plans)
    return Counter(sum(cells) for cells in filled if set(map(type, cells)) == {int} and min(cells) > 0)


def _fill_blanks(
    plans: list[list[Any]], numbers: list[int], faults: dict[int, str], rules: Rules
) -> list[str]:
    """Write zeros for blanks where the row meets the budget, and add the other blank rows to `faults`."""
    filled = []
    for plan, n in zip(plans, numbers, strict=True):
        if "" not in plan or n in faults:
            continue
        zeroed = [cell or 0 for cell in plan]
        if fault := rules.fault(zeroed):
            faults[n] = fault
        elif sum(zeroed) < rules.soldiers:
            sent = f"{sum(zeroed):,} of the {rules.soldiers:,} soldiers"
            faults[n] = f"castle {plan.index('') + 1} is blank, and the rest send only {sent}"
        else:
            plan[:] = zeroed
            filled.append(n)
    return (
        [f"Blank cells count as zeros in {_list_rows(filled)}, where the rest meet the budget."]
        if filled
        else []
    )


def _column_notes(table: Table, castles: list[int], named: list[int]) -> list[str]:
    notes = [f"The castles are columns {spell(castles)}."]
    if named:
        notes.append(f"Names come from column {' and '.join(map(table.describe, named))}.")
    unused = [
        c for c, label in enumerate(table.labels) if c not in castles + named and (label or table.filled(c))
    ]
    if unused:
        notes.append(f"Columns not used: {', '.join(map(table.describe, unused))}.")
    return notes


def _list_rows(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
