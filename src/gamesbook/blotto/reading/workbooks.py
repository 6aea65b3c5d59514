"""Open a workbook as a sheet."""

import io
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.cells import as_text
from gamesbook.blotto.reading.compacting import GAP, SKIP, compact, table_width
from gamesbook.blotto.reading.runs import plan_length
from gamesbook.blotto.reading.sheets import TOP_ROWS, Sheet, check_size, collect
from gamesbook.blotto.reading.table import letter

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError)


def open_workbook(data: bytes, name: str | None, is_numeric: Callable[[str], bool]) -> Sheet:
    """Return the worksheet called `name`, or else the only visible one that holds numeric cells."""
    try:
        data, numbers, shows_errors = compact(data) if data.startswith(b"PK") else (data, None, False)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            if name is not None and name not in book.sheet_names:
                raise FieldError(f"It has no sheet {name!r}. Set sheet to one of {book.sheet_names}.")
            visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = {
                each: _read(book.get_sheet_by_name(each), numbers) for each in ([name] if name else visible)
            }
    except _DAMAGE as error:
        raise FieldError(f"It does not open as a workbook ({error}). Save it again, or as CSV.") from error
    tops = {each: sheet.rows[:TOP_ROWS] for each, sheet in sheets.items()}
    tables = [each for each, top in tops.items() if any(sum(map(is_numeric, row)) >= 2 for row in top)]
    tables = tables or [
        each for each, top in tops.items() if sum(any(map(plan_length, row)) for row in top) > 1
    ]
    if len(tables) > 1:
        raise FieldError(f"Several sheets hold numbers. Set sheet to one of {tables}.")
    fullest = max(sheets.values(), key=lambda sheet: len(sheet.rows), default=Sheet([], []))
    return replace(sheets[tables[0]] if tables else fullest, hides_errors=not shows_errors)


def _read(worksheet: CalamineSheet, numbers: list[int] | None) -> Sheet:
    check_size(0, worksheet.total_width + 1 - GAP)
    rows, skipped = {}, 0
    for n, row in zip(numbers or count(1), worksheet.to_python(skip_empty_area=False), strict=False):
        if str(row[0]).startswith(SKIP) and (run := str(row[0])[1:]).isdecimal():
            skipped += int(run) - 1
        else:
            rows[n + skipped] = row
    filled = Counter(c for row in rows.values() for c, cell in enumerate(row) if cell not in ("", " "))
    width = table_width(filled)
    notes = [f"The sheet is {worksheet.name}."]
    if width <= max(filled, default=-1):
        notes.append(f"Cells far to the right of column {letter(width - 1)} are not used.")
    return replace(collect((n, map(as_text, row[:width])) for n, row in rows.items()), notes=tuple(notes))
