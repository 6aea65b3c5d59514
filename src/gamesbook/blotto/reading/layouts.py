"""Decide how the entries lie in a sheet.

Each layout is tried, and judged by how many of its entries send the same total. A row for each entry is the
custom, so another layout must do better. If the evidence is divided, the caller must choose.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.entries import Entries, Given, by_cells, by_rows
from gamesbook.blotto.reading.lines import split_lines
from gamesbook.blotto.reading.long import by_pairs
from gamesbook.blotto.reading.notes import Caution, list_rows
from gamesbook.blotto.reading.runs import is_plan
from gamesbook.blotto.reading.sheets import MAX_COLUMNS, TOP_ROWS, Sheet, collect
from gamesbook.blotto.reading.table import spell

Layout = Literal["rows", "columns", "long"]

_Found = TypeVar("_Found")
_MEANING = {"columns": "a column for each entry", "long": "a row for each entrant and castle"}


def find_entries(sheet: Sheet, layout: Layout | None, given: Given) -> Entries:
    """Return the entries in `sheet`, in the stated layout or else in the one that the data bears out."""
    if not sheet.rows:
        raise FieldError("It is empty.")
    if all(len(row) - row.count("") == 1 for row in sheet.rows):
        sheet = split_lines(sheet, given.soldiers, given.divided)
        is_gone = given.header and given.header < sheet.numbers[0]
        entries = by_rows(sheet, replace(given, header=0) if is_gone else given)
    elif layout is None:
        entries = _best_layout(sheet, given)
    elif found := _TURNED.get(layout, _by_rows_or_cells)(sheet, given):
        entries = found
    else:
        raise FieldError(f"It does not have {_MEANING[layout]}. Leave layout out, or set columns as well.")
    return replace(entries, notes=sheet.notes + entries.notes)


def _best_layout(sheet: Sheet, given: Given) -> Entries:
    usual = _attempt(_by_rows_or_cells, sheet, given)
    fit = usual.fit if isinstance(usual, Entries) else 0
    if isinstance(usual, Entries) and (
        (usual.numbered and (usual.says_castles or fit > 0.5)) or (fit > 0.5 and len(usual.rows) > TOP_ROWS)
    ):
        return usual
    unaided = Given(given.soldiers, given.castles, given.divided)
    tried = {layout: _attempt(reading, sheet, unaided) for layout, reading in _TURNED.items()}
    needed = max(usual.witnesses, 2) if isinstance(usual, Entries) and fit > 0.5 else 2
    rivals = {
        layout: each
        for layout, each in tried.items()
        if isinstance(each, Entries) and each.fit >= fit
        if each.says_castles or (each.fit > 0.5 and each.witnesses >= needed)
    }
    if not rivals:
        if isinstance(usual, Entries):
            return usual
        raise tried["long"] if isinstance(tried["long"], FieldError) else usual
    layout, rival = max(rivals.items(), key=lambda pair: (pair[1].says_castles, pair[1].fit, pair[0]))
    is_called = rival.says_castles
    choice = f"If it has {_MEANING[layout]}, set layout to {layout}."

    is_strong = rival.fit >= 0.75 and fit <= 0.5 and (rival.witnesses > 2 or bool(given.soldiers))
    if (is_called or is_strong) and given.columns is None and given.header is None:
        entries = rival if given.name_column is None else _TURNED[layout](sheet, given) or rival
        guess = f"By its totals, the file has {_MEANING[layout]}. If that is wrong, set layout to rows."
        return entries if is_called else replace(entries, notes=(*entries.notes, Caution(guess)))
    if not isinstance(usual, Entries):
        raise FieldError(f"{usual} {choice}")
    if is_called or is_strong or (rival.fit > fit and rival.witnesses > 3):
        raise FieldError(f"It is unclear whether each row is one entry. If so, set layout to rows. {choice}")
    if usual.numbered or fit == rival.fit < 1 or np.array_equal(usual.plans, rival.plans):
        return usual
    doubt = f"Each row was taken for an entry, but the file's totals agree in another layout too. {choice}"
    return replace(usual, notes=(*usual.notes, Caution(doubt)))


def _attempt(reading: Callable[[Sheet, Given], _Found], sheet: Sheet, given: Given) -> _Found | FieldError:
    try:
        return reading(sheet, given)
    except FieldError as error:
        return error


def _by_rows_or_cells(sheet: Sheet, given: Given) -> Entries:
    """Read a row for each entry, whether its plan is spread over columns or sits in one cell."""
    spread = _attempt(by_rows, sheet, given)
    options = [spread] if isinstance(spread, Entries) and len(spread.castles) > 1 else []
    if options and (options[0].says_castles or given.columns is not None):
        return options[0]
    packed = [each for each in by_cells(sheet, given) if each.castles]
    bare = [each for each in packed if each.table.share(each.spent[0], is_plan) > 0.5]
    if options:  # a comment with numbers in it is no rival to columns of them
        options += [each for each in bare if each.witnesses > 1]
    else:
        options = [each for each in packed if each.fit > 0.5 and each.witnesses > 1]
        # Without the totals on its side, a column of plans must be named, or be all that there is.
        options = options or [each for each in packed if given.columns is not None or _stands_alone(each)]
    if not options:
        if isinstance(spread, FieldError):
            raise spread
        return spread
    best, *others = sorted(options, key=lambda each: -each.fit)
    if others and others[0].fit == best.fit and not np.array_equal(best.plans, others[0].plans):
        first, second = (spell(list(each.spent) or each.castles) for each in (best, others[0]))
        raise FieldError(
            f"The plans could be in column{'s' * (not best.spent)} {first}, or in {second} alone. "
            "Set columns to one or the other."
        )
    return best


def _stands_alone(packed: Entries) -> bool:
    """Say whether a column holds bare plans, with no columns of numbers beside it that could be castles."""
    table = packed.table
    return len({*table.numeric} - {*packed.castles}) < 2 and any(map(is_plan, table.filled(packed.spent[0])))


def _by_columns(sheet: Sheet, given: Given) -> Entries:
    """Read a column for each entry, by turning the sheet so that its first column is the header."""
    if len(sheet.rows) > MAX_COLUMNS:
        raise FieldError(f"It has {len(sheet.rows):,} rows, which is too many to be castles.")
    # A lone cell is a title or a footnote, or else the name of a castle that everyone left blank.
    first = next((i for i, row in enumerate(sheet.rows) if sum(map(bool, row)) > 1), 0)
    kept = [i for i, row in enumerate(sheet.rows) if i >= first and (any(row[1:]) or row[0].count(" ") < 2)]
    entries = by_rows(collect(enumerate(zip(*(sheet.rows[i] for i in kept), strict=True), start=1)), given)
    rows = list_rows([sheet.numbers[kept[c]] for c in entries.castles])
    notes = (
        f"Each entry is a column, and the castles are {rows}.",
        "Below, rows and columns have changed places: the entry in row 2 is column B of the file.",
    )
    return replace(entries, notes=(*notes, *(note for note in entries.notes if isinstance(note, Caution))))


_TURNED: dict[Layout, Callable[[Sheet, Given], Entries | None]] = {"columns": _by_columns, "long": by_pairs}
