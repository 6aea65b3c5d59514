"""Open a text file or a workbook as numbered rows of text."""

import csv
import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from gamesbook.blotto.field import MAX_ENTRIES, FieldError
from gamesbook.blotto.reading.cells import is_number, tidy
from gamesbook.blotto.rules import MAX_CASTLES

MAX_BYTES = 200_000_000
MAX_COLUMNS = 1000
TOP_ROWS = 100  # the header is among these, and they show which columns hold numbers

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_SEPARATORS = ",;\t| "
_TOO_LONG = f"It has more than {MAX_ENTRIES:,} entries, which is the limit."


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty, padded to one width, with the numbers that a spreadsheet shows."""

    rows: list[list[str]]
    numbers: list[int]
    usual_width: int = 0  # the most common number of cells in a row, before padding
    name: str | None = None
    assumed_encoding: str | None = None


def open_sheet(path: Path, sheet: str | None, encoding: str | None) -> Sheet:
    """Read `path`, as a workbook if its suffix says so and as delimited text otherwise."""
    try:
        if not path.is_file():
            raise FieldError("It is a folder, not a file." if path.is_dir() else "There is no such file.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise FieldError(f"It takes {size / 1e6:,.0f} MB, but the limit is {MAX_BYTES // 10**6} MB.")
        if path.suffix.lower() in _WORKBOOKS:
            return _open_workbook(path, sheet)
        if sheet is not None:
            raise FieldError(f"It is a text file, so it has no sheet {sheet!r}. Leave sheet out.")
        return _open_text(path.read_bytes(), encoding)
    except OSError as error:
        raise FieldError(f"It cannot be read: {error.strerror or error}.") from error


def _open_text(data: bytes, encoding: str | None) -> Sheet:
    if encoding:
        try:
            text, assumed = data.decode(encoding).removeprefix("\ufeff"), None
        except LookupError:
            raise FieldError(
                f"{encoding!r} is not an encoding. Try one such as cp1251 or shift_jis."
            ) from None
        except UnicodeError:
            raise FieldError(f"It is not valid {encoding}. Set another encoding.") from None
    else:
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
        text, assumed = decoded.unicode_markup or "", decoded.original_encoding
    if text[:1000].count("\0") > 10:
        raise FieldError(
            "It is not plain text. Save it as CSV, give a workbook its .xlsx suffix, or state its encoding."
        )
    lines = io.StringIO(text, newline="").readlines()
    separator = max(_SEPARATORS, key=lambda candidate: _count_numbers(lines[: 3 * TOP_ROWS], candidate))
    most = MAX_ENTRIES + TOP_ROWS
    if len(lines) > most and sum(map(any, _records(lines, separator))) > most:
        raise FieldError(_TOO_LONG)  # before the slow work on each cell
    doubtful = assumed if assumed and not assumed.startswith("utf") else None
    return replace(_collect(_records(lines, separator)), assumed_encoding=doubtful)


def _count_numbers(lines: list[str], separator: str) -> float:
    """Score a separator by the numbers that it frees, less the tabs and semicolons that it leaves in cells."""
    try:
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
    except csv.Error:
        return -1
    if separator == " " and any(mark in line for line in lines[-2:] for mark in "\t;|,"):
        return -1
    joined = sum(cell.count(";") / 2 + 2 * cell.strip().count("\t") for cell in cells)
    return sum(is_number(tidy(cell)) for cell in cells) - joined


def _records(lines: list[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for record in reader:
            if reader.line_num > start + 1:
                # A stray quote would swallow the entries below it; a real multi-line cell parses strictly.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
                ends_are_rows = all(
                    line.count(separator) + 1 == len(record) for line in (spanned[0], spanned[-1])
                )
                if (
                    ends_are_rows
                    and sum(map(is_number, spanned[0].split(separator))) > 1
                    and is_number(record[-1])
                ):
                    raise csv.Error("it runs into a later entry")
            start = reader.line_num
            yield record
    except csv.Error as error:
        raise FieldError(
            f"Line {start + 1} has a quotation mark that is not closed properly ({error}). Close or remove it."
        ) from error


def _open_workbook(path: Path, name: str | None) -> Sheet:
    try:
        with CalamineWorkbook.from_path(path) as book:
            if name is not None and name not in book.sheet_names:
                raise FieldError(f"It has no sheet {name!r}. Set sheet to one of {book.sheet_names}.")
            visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = [_read_worksheet(book.get_sheet_by_name(each)) for each in ([name] if name else visible)]
    except (CalamineError, OverflowError) as error:  # the second for an absurd date or duration
        raise FieldError(f"It does not open as a workbook ({error}). Save it again, or as CSV.") from error
    tables = [s for s in sheets if any(sum(map(is_number, row)) >= 2 for row in s.rows[:TOP_ROWS])]
    if len(tables) > 1:
        raise FieldError(f"Several sheets hold numbers. Set sheet to one of {[s.name for s in tables]}.")
    return (tables or sheets or [Sheet([], [])])[0]


def _read_worksheet(sheet: CalamineSheet) -> Sheet:
    if sheet.end is not None:
        _check_width(sheet.end[1] + 1)
    return replace(_collect(map(_as_text, sheet.to_python(skip_empty_area=False))), name=sheet.name)


def _as_text(row: Sequence[object]) -> list[str]:
    return [_float_text(cell) if isinstance(cell, float) else str(cell) for cell in row]


def _float_text(value: float) -> str:
    if value.is_integer():
        return f"{value:.0f}"
    # A fourth decimal keeps a stored 1.125 from reading as 1125 with a thousands separator.
    return f"{value:.4f}" if round(value, 3) == value != round(value, 2) else str(value)


def _collect(records: Iterable[list[str]]) -> Sheet:
    numbered = ((n, [sys.intern(tidy(cell)) for cell in record]) for n, record in enumerate(records, start=1))
    rows, numbers = [], []
    widths: Counter[int] = Counter()
    for n, row in islice((pair for pair in numbered if any(pair[1])), MAX_ENTRIES + TOP_ROWS + 1):
        widths[len(row)] += 1
        while not row[-1]:
            row.pop()
        _check_width(len(row))
        rows.append(row)
        numbers.append(n)
    if len(rows) > MAX_ENTRIES + TOP_ROWS:
        raise FieldError(_TOO_LONG)
    width = max(map(len, rows), default=0)
    for row in rows:
        row.extend([""] * (width - len(row)))
    return Sheet(rows, numbers, max(widths, key=lambda cells: (widths[cells], cells), default=0))


def _check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise FieldError(
            f"It has {columns:,} columns, but the limits are {MAX_COLUMNS:,} columns and {MAX_CASTLES} castles. "
            "Each entry must be a row."
        )
