"""`read_field`: the steps from a file to a field, and the notes that account for each of them."""

import warnings
from collections.abc import Iterable
from typing import Literal

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import whole_number
from gamesbook.blotto.field import Field, FieldError, FieldWarning, find_faults
from gamesbook.blotto.reading.entries import Given
from gamesbook.blotto.reading.layouts import Layout, find_entries
from gamesbook.blotto.reading.names import read_names, settle_repeats
from gamesbook.blotto.reading.notes import Caution
from gamesbook.blotto.reading.points import points_in, points_note
from gamesbook.blotto.reading.rows import (
    budget_note,
    doubt_stated_budget,
    fill_blanks,
    find_spills,
    read_plans,
)
from gamesbook.blotto.reading.sources import Source, open_sheet, title
from gamesbook.blotto.reading.summaries import find_summaries
from gamesbook.blotto.reading.table import Columns
from gamesbook.blotto.rules import MAX_SOLDIERS, Ranking, Rules
from gamesbook.blotto.variants import Scoring, Ties

__all__ = ["Layout", "Repeats", "read_field"]

Repeats = Literal["all", "first", "last"]


@checked_except("path", "values", "scoring", "columns", "name_column", "header", "sheet")
def read_field(
    path: Source,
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
    """Return the tournament in a CSV, TSV or Excel file, a text with a plan to a line, or a DataFrame.

    Titles, empty rows, and columns of names, times, totals or comments may stay in the file.
    ``field.notes`` says how it was read, ``field.cautions`` what is doubtful, and ``field.rejected`` lists each
    row that does not play, with its number in the spreadsheet.

    Parameters
    ----------
    path : str or os.PathLike or pandas.DataFrame or io.IOBase
        The file, which may be open as text or as bytes, or a table.
    soldiers
        The budget; by default the most common row total.
    values
        The points of each castle; by default those that the file states, or else 1, 2, 3 and so on.
    strict
        Raise on an illegal row, rather than set it aside with a warning.
    ranking, ties, step, scoring
        As for `Rules`.
    columns
        The castle columns in order, by header, letter or position from 1: ``["North", "South"]``,
        ``"B:K"`` or ``[2, 3, 4]``. One column means that each cell holds a whole plan.
        Needed only if the file is ambiguous.
    name_column
        The column of entrants' names, given in the same way. It is shown even if it holds e-mail addresses.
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
        By default the totals decide.

    Raises
    ------
    FieldError
        A ValueError that names the cause and the remedy.
    """
    called = title(path)
    budget = None if soldiers is None else whole_number(soldiers, "soldiers", 1, MAX_SOLDIERS)
    points = None if values is None else Rules(values).values
    if not isinstance(columns, str | set | frozenset) and isinstance(columns, Iterable):
        columns = list(columns)  # each layout looks at them
    given = Given(budget, len(points) if points else None, step != 1, columns, name_column, header)
    try:
        source = open_sheet(path, sheet, encoding, budget)
        entries = find_entries(source, layout, given)
        reading = read_plans(entries, budget, given.divided)
        named = read_names(entries, name_column)
        headings = [entries.table.heading(c) for c in entries.castles]
        in_header = points_in(headings, reading.budget)
        counting = tuple(range(1, len(headings) + 1))
        summaries = find_summaries(entries, reading, named.names, points or in_header or counting)
        stated = in_header or summaries.points
        rules = Rules(
            points or stated or counting,
            reading.budget,
            ranking=ranking,
            ties=ties,
            step=step,
            scoring=scoring,
        )

        numbers = entries.numbers
        unreadable = {i for i, n in enumerate(numbers) if n in entries.faults}
        filled, blanks = fill_blanks(reading.plans, rules, unreadable)
        faults = {numbers[i]: why for i, why in (blanks | find_spills(entries, reading)).items()}
        faults |= entries.faults
        strays = {numbers[i]: why for i, why in summaries.reasons.items()}
        dropped, repeated = settle_repeats(
            named.names,
            numbers,
            lambda: {*faults, *strays, *(numbers[i] for i in find_faults(reading.plans, rules))},
            repeats,
        )

        zeroed = [numbers[i] for i in filled if numbers[i] not in faults and numbers[i] not in strays]
        notes = [
            *entries.notes,
            *named.notes,
            *entries.unused_note(named.columns),
            budget_note(reading, budget, columns is not None or entries.numbered),
            *doubt_stated_budget([] if budget else source.rows[:3], reading.budget),
            *points_note(points, stated, bool(in_header), headings),
            *source.format_notes([*named.names, *headings], zeroed),
            *summaries.notes,
            *repeated,
        ]
        field = Field(
            reading.plans,
            rules,
            names=named.names if named.columns else None,
            castle_names=headings if all(headings) and not entries.numbered else None,
            strict=strict,
            rows=numbers,
            faults=faults,
            strays=strays,
            dropped=dropped,
            notes=[note for note in notes if not isinstance(note, Caution)],
            cautions=[str(note) for note in notes if isinstance(note, Caution)],
        )
    except FieldError as error:
        raise FieldError(f"{called}: {error}") from None
    for caution in field.cautions:
        warnings.warn(caution, FieldWarning, stacklevel=3)
    return field
