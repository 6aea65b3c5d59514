"""Open a workbook as a sheet.

Calamine reads every format, and quickly. But it fills the whole rectangle around a sheet's cells, and gives an
error such as #REF! as a blank. So an .xlsx that has either is first rewritten in memory: `_compact`.
"""

import io
import re
import zlib
from collections import Counter
from dataclasses import replace
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.cells import as_text, is_number
from gamesbook.blotto.reading.runs import plan_length
from gamesbook.blotto.reading.sheets import MAX_BYTES, TOP_ROWS, Sheet, check_size, collect
from gamesbook.blotto.reading.table import letter

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_WORKSHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_ADDRESS = re.compile(
    rb' r="([A-Z]{1,3})(\d{1,7})"(?=[^<>]*+(?<!/)>\s*<(?!/))'
)  # of a cell that has contents
_NO_ADDRESS = re.compile(rb"<(?:\w+:)?c(?![^<>]* r=\")[ >]")
_ERROR = re.compile(rb' t="e"(?=[^<>]*+>)')
_GAP = 26  # so many empty columns end the table
_SMALL = 100_000  # cells
_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError)


def open_workbook(data: bytes, name: str | None) -> Sheet:
    """Return the worksheet called `name`, or else the only visible one that holds numbers."""
    try:
        data, numbers, width = _compact(data) if data.startswith(b"PK") else (data, None, None)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            if name is not None and name not in book.sheet_names:
                raise FieldError(f"It has no sheet {name!r}. Set sheet to one of {book.sheet_names}.")
            visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = {
                each: _read(book.get_sheet_by_name(each), numbers, width)
                for each in ([name] if name else visible)
            }
    except _DAMAGE as error:
        raise FieldError(f"It does not open as a workbook ({error}). Save it again, or as CSV.") from error
    tops = {each: sheet.rows[:TOP_ROWS] for each, sheet in sheets.items()}
    tables = [each for each, top in tops.items() if any(sum(map(is_number, row)) >= 2 for row in top)]
    tables = tables or [
        each for each, top in tops.items() if sum(any(map(plan_length, row)) for row in top) > 1
    ]
    if len(tables) > 1:
        raise FieldError(f"Several sheets hold numbers. Set sheet to one of {tables}.")
    return (
        sheets[tables[0]]
        if tables
        else max(sheets.values(), key=lambda s: len(s.rows), default=Sheet([], []))
    )


def _read(worksheet: CalamineSheet, numbers: list[int] | None, width: int | None) -> Sheet:
    check_size(0, min(worksheet.total_width + 1, width or 2**31))
    rows = worksheet.to_python(skip_empty_area=False)
    numbered = zip(numbers or range(1, len(rows) + 1), rows, strict=False)
    sheet = collect((n, map(as_text, row[:width])) for n, row in numbered)
    notes = [f"The sheet is {worksheet.name}."]
    if width and any(str(cell).strip() for row in rows for cell in row[width:]):
        notes.append(f"Cells far to the right of column {letter(width - 1)} are not used.")
    return replace(sheet, notes=tuple(notes))


def _compact(data: bytes) -> tuple[bytes, list[int] | None, int | None]:
    """Return the workbook with its errors as text, no empty rows, and all far cells in the column after the table.

    The numbers that the rows had, and the table's width, come with it. A plain workbook is returned as it is.
    """
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 10 * MAX_BYTES:
            raise FieldError(f"It unpacks to more than {MAX_BYTES // 10**8} GB, which is the limit.")
        sheets = {name: archive.read(name) for name in archive.namelist() if _WORKSHEET.fullmatch(name)}
        rows: set[bytes] = set()
        cells: Counter[bytes] = Counter()
        for xml in sheets.values():
            for address in _ADDRESS.finditer(xml):
                cells[address[1]] += 1
                rows.add(address[2])
        if not rows:
            return data, None, None
        numbers, columns = sorted(map(int, rows)), {_position(each): n for each, n in cells.items()}
        width = _table_width(columns)
        is_dense = width > max(columns) and numbers[-1] * width < max(_SMALL, 2 * len(numbers) * width)
        is_plain = is_dense and not any(map(_ERROR.search, sheets.values()))
        if is_plain or any(map(_NO_ADDRESS.search, sheets.values())):  # such cells could not be moved
            return data, None, None

        new_row = {old: b"%d" % new for new, old in enumerate(numbers, start=1)}
        new_column = {each: letter(min(_position(each), width)).encode() for each in cells}
        with ZipFile(result := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                part = sheets.get(name) or archive.read(name)
                if name in sheets:
                    part = _ADDRESS.sub(
                        lambda at: b' r="%s%s"' % (new_column[at[1]], new_row[int(at[2])]), part
                    )
                    part = _ERROR.sub(b' t="str"', part)
                copy.writestr(name, part)
    return result.getvalue(), numbers, width


def _position(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(letters))) - 1


def _table_width(cells: dict[int, int]) -> int:
    """Return the columns up to the first wide gap that has most of the `cells` to its left."""
    width, passed, total = 0, 0, sum(cells.values())
    for column in sorted(cells):
        if column - width > _GAP and 2 * passed > total:
            break
        width, passed = column + 1, passed + cells[column]
    return width
