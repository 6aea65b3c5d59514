"""`read_field`: the steps from a file to a field, and the notes that account for each of them."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import whole_number
from gamesbook.blotto.field import Field, FieldError, FieldWarning, find_faults
from gamesbook.blotto.reading.castles import find_castles
from gamesbook.blotto.reading.cells import is_number
from gamesbook.blotto.reading.headers import locate
from gamesbook.blotto.reading.names import find_names
from gamesbook.blotto.reading.repeats import settle_repeats
from gamesbook.blotto.reading.rows import Reading, fill_blanks, find_strays, read_plans, summary_label
from gamesbook.blotto.reading.sheets import Sheet, open_sheet
from gamesbook.blotto.reading.table import Columns, Table, resolve, spell
from gamesbook.blotto.rules import MAX_SOLDIERS, Ranking, Rules
from gamesbook.blotto.variants import Scoring, Ties

Repeats = Literal["all", "first", "last"]
Layout = Literal["rows", "columns", "long"]

_SAMPLE_ROWS = 1000


@checked_except("values", "scoring", "columns", "name_column", "header", "sheet")
def read_field(
    path: str | os.PathLike[str],
    soldiers: int | None = None,
    values: Iterable[float] | None = None,
    strict: bool = False,
    *,
    ranking: Ranking = "margin",
    ties: Ties = "split",
    step: float = 1,
    scoring: Scoring | None = None,
    columns: Columns | None = None,
    name_column: str | int | None = None,
    header: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    repeats: Repeats = "all",
    layout: Layout | None = None,
) -> Field:
    """Return the tournament in a CSV, TSV or Excel file that has one row for each entry.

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
    ranking, ties, step, scoring
        As for `Rules`.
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
    repeats
        Which entries play when a name is repeated: "all", with a warning, or its "first" or "last" legal one.
    layout
        Whether the entries are "rows" or "columns", or "long": a row for each entrant and castle.

    Raises
    ------
    FieldError
        A ValueError that names the cause and the remedy.
    """
    file = Path(path).expanduser()
    budget = None if soldiers is None else whole_number(soldiers, "soldiers", 1, MAX_SOLDIERS)
    points = None if values is None else Rules(values).values
    try:
        if layout not in (None, "rows"):
            raise FieldError("Each entry must be a row.")
        source = open_sheet(file, sheet, encoding)
        head, start = locate(source, header, budget)
        table = _sample(source, head, start, budget)
        named = [] if name_column is None else resolve([name_column], table)
        if columns is None:
            overhang = [c for c in range(source.usual_width, len(table.labels)) if not table.labels[c]]
            castles, numbered = find_castles(table, len(points) if points else None, named + overhang)
        else:
            castles, numbered = resolve(columns, table), False
        if points and len(points) != len(castles):
            raise FieldError(
                f"There are {len(points)} values for {len(castles)} castles (columns {spell(castles)}). "
                "Give one value for each castle, or set columns."
            )
        named = named or find_names(table, castles)

        # A row of numbers above the header is set aside, not passed over as a title.
        above = [
            i
            for i in range(head or 0)
            if 2 * sum(is_number(source.rows[i][c]) for c in castles) > len(castles)
        ]
        rows = source.rows[start:]
        reading = read_plans(rows, castles, budget, divided=step != 1)
        rules = Rules(
            points or range(1, len(castles) + 1),
            reading.budget,
            ranking=ranking,
            ties=ties,
            step=step,
            scoring=scoring,
        )
        strays = find_strays(rows, reading, table, castles, rules)
        filled, blanks = fill_blanks(reading.plans, rules)
        faults = {source.numbers[start + i]: reason for i, reason in (blanks | strays).items()}
        faults |= {source.numbers[i]: "it stands above the header" for i in above}
        positions = [*above, *range(start, len(source.rows))]

        names = [" ".join(source.rows[i][c] for c in named).strip() for i in positions] if named else None
        headings = [table.labels[c] for c in castles]
        cautions = _cautions(
            source, reading, [*(names or []), *headings], sure=numbered or columns is not None
        )
        notes = [
            *_layout_notes(source, head, start),
            *_column_notes(table, castles, named),
            _budget_note(reading, budget),
        ]
        if not points:
            notes.append(f"No values were given, so the castles are worth 1 to {len(castles)}.")
        if zeroed := [source.numbers[start + i] for i in filled if i not in strays]:
            notes.append(
                f"Blank cells count as zeros in {_list_rows(zeroed)}, where the rest meet the budget."
            )
        plans = [[source.rows[i][c] for c in castles] for i in above] + reading.plans
        numbers = [source.numbers[i] for i in positions]
        dropped: dict[int, str] = {}
        if names:
            set_aside = {*faults, *(numbers[i] for i in find_faults(plans, rules))}
            dropped, repeated = settle_repeats(names, numbers, set_aside, repeats)
            cautions += repeated
        field = Field(
            plans,
            rules,
            names=names,
            castle_names=headings if all(headings) and not numbered else None,
            strict=strict,
            rows=numbers,
            faults=faults,
            notes=notes,
            cautions=cautions,
            strays={
                row: why
                for row, why in faults.items()
                if why.startswith(("it is lab", "it rep", "it has no n"))
            },
            dropped=dropped,
        )
    except FieldError as error:
        raise FieldError(f"{file}: {error}") from None
    for caution in cautions:
        warnings.warn(caution, FieldWarning, stacklevel=3)
    return field


def _sample(source: Sheet, head: int | None, start: int, soldiers: int | None) -> Table:
    """Return enough ordinary rows to judge the columns by."""
    rows = source.rows[start :: -(-(len(source.rows) - start) // _SAMPLE_ROWS)]
    labels = [""] * len(rows[0]) if head is None else source.rows[head]
    rows = [row for row in rows if not summary_label(row) and row != labels] or rows
    # A template's unused rows have an index and a total of 0, and no plan.
    rows = [row for row in rows if any(cell != "0" and is_number(cell) for cell in row[1:])] or rows
    table, width = Table(labels, rows, soldiers), len(labels)
    if (
        labels[0]
        and not labels[-1]
        and table.agreement(range(1, width)) >= max(2 * table.agreement(range(width - 1)), 2)
    ):
        return Table(["", *labels[:-1]], rows, soldiers)  # R writes no label above its row names
    return table


def _cautions(source: Sheet, reading: Reading, text: list[str], sure: bool) -> list[str]:
    """Return the notes that are worth a warning. `sure` says that the castle columns were not a guess."""
    cautions = []
    if source.assumed_encoding and not "".join(text).isascii():
        cautions.append(
            f"The file is not Unicode and was read as {source.assumed_encoding}. "
            "If names look wrong, set encoding, or save it as UTF-8."
        )
    if (
        not sure
        and not reading.on_budget
        and max(reading.totals.values(), default=0) < len(reading.plans) / 2
    ):
        cautions.append(
            f"No row sends all {reading.budget:,} soldiers. Check the castle columns, and that each row is one entry."
        )
    return cautions


def _layout_notes(source: Sheet, head: int | None, start: int) -> list[str]:
    notes = [f"The sheet is {source.name}."] if source.name else []
    notes.append("There is no header." if head is None else f"The header is row {source.numbers[head]}.")
    if titles := source.numbers[: start if head is None else head]:
        notes.append(f"Above the entries, and not among them: {_list_rows(titles)}.")
    return notes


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


def _budget_note(reading: Reading, given: int | None) -> str:
    share = f"{reading.on_budget:,} of {len(reading.plans):,} rows"
    if given:
        return f"The budget was given, and is met exactly by {share}."
    tied = list(reading.totals.values()).count(reading.on_budget) > 1
    which = "the largest of the equally common row totals" if tied else "the most common row total"
    return f"No budget was given, so it is {reading.budget:,}, {which} ({share})."


def _list_rows(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
