"""Rewrite a zipped workbook in memory, so that its errors are text and its empty regions are small.

Calamine reads every format, and quickly. But it fills the whole rectangle around a sheet's cells, and gives an
error such as #REF! as a blank.
"""

import io
import re
from collections import Counter
from collections.abc import Mapping
from zipfile import ZipFile

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.sheets import MAX_BYTES
from gamesbook.blotto.reading.table import letter
from gamesbook.blotto.rules import MAX_CASTLES

SKIP = "\ue000"  # with a number after it, a cell that stands for so many empty rows
GAP = 26  # so many empty columns end the table

_WORKSHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_ADDRESS = re.compile(
    rb' r="([A-Z]{1,3})(\d{1,7})"(?=[^<>]*+(?<!/)>\s*<(?!/))'
)  # of a cell that has contents
_NO_ADDRESS = re.compile(rb"<(?:\w+:)?c(?![^<>]* r=\")[ >]")
_ERROR = re.compile(rb' t="e"(?=[^<>]*+>)')

_ODS_ERROR = re.compile(rb'<table:table-cell (?=[^<>]*:value-type="error")([^<>]*)>')
_ODS_EMPTY = rb"<table:table-cell(?![^<>]*office:)[^<>]*/>"
_ODS_EMPTY_ROWS = re.compile(
    rb'<table:table-row [^<>]*rows-repeated="(\d{2,9})"[^<>]*>(?:\s*%s)*+\s*</table:table-row>' % _ODS_EMPTY
)
_ODS_EMPTY_CELLS = re.compile(rb'(?=%s)<[^<>]*columns-repeated="(\d{3,9})"[^<>]*>' % _ODS_EMPTY)
_ODS_SKIP = (
    f'<table:table-row><table:table-cell office:value-type="string" office:string-value="{SKIP}\\1"/>'
    "</table:table-row>"
).encode()


def compact(data: bytes) -> tuple[bytes, list[int] | None, bool]:
    """Return the workbook, the numbers that its rows had if they moved, and whether its errors now show."""
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 10 * MAX_BYTES:
            raise FieldError(f"It unpacks to more than {MAX_BYTES // 10**8} GB, which is the limit.")
        names = dict.fromkeys(archive.namelist())
        if "content.xml" in names:
            parts, numbers = {"content.xml": _compact_ods(archive.read("content.xml"))}, None
        else:
            parts, numbers = _compact_xlsx(
                {name: archive.read(name) for name in names if _WORKSHEET.fullmatch(name)}
            )
        with ZipFile(result := io.BytesIO(), "w") as copy:
            for name in names:
                copy.writestr(name, parts.get(name) or archive.read(name))
    return result.getvalue(), numbers, bool(parts)


def table_width(cells: Mapping[int, int]) -> int:
    """Return the columns up to the first wide gap that has most of the `cells` to its left."""
    width, passed, total = 0, 0, sum(cells.values())
    for column in sorted(cells):
        if column - width > GAP and 2 * passed > total:
            break
        width, passed = column + 1, passed + cells[column]
    return width


def _compact_ods(xml: bytes) -> bytes:
    """Keep only the text of each error, and shorten the runs of empty rows and cells."""

    def as_text(cell: re.Match[bytes]) -> bytes:
        return b'<table:table-cell office:value-type="string" %s>' % re.sub(
            rb'(office|calcext):[\w-]+="[^"]*"', b"", cell[1]
        )

    def shortened(cells: re.Match[bytes]) -> bytes:
        return b'<table:table-cell table:number-columns-repeated="%d"/>' % min(
            int(cells[1]), MAX_CASTLES + GAP
        )

    return _ODS_EMPTY_CELLS.sub(shortened, _ODS_EMPTY_ROWS.sub(_ODS_SKIP, _ODS_ERROR.sub(as_text, xml)))


def _compact_xlsx(sheets: dict[str, bytes]) -> tuple[dict[str, bytes], list[int] | None]:
    """Make errors text, close up the empty rows, and gather the far cells in one column."""
    sheets = {name: _ERROR.sub(b' t="str"', xml) for name, xml in sheets.items()}
    rows: set[bytes] = set()
    cells: Counter[bytes] = Counter()
    for xml in sheets.values():
        for address in _ADDRESS.finditer(xml):
            cells[address[1]] += 1
            rows.add(address[2])
    numbers, columns = sorted(map(int, rows)), {_position(each): n for each, n in cells.items()}
    far = table_width(columns) + GAP + 1
    is_dense = not rows or (max(columns) <= far and numbers[-1] < 2 * len(numbers))
    if is_dense or any(map(_NO_ADDRESS.search, sheets.values())):  # such cells could not be moved
        return sheets, None
    new_row = {old: b"%d" % new for new, old in enumerate(numbers, start=1)}
    new_column = {each: letter(min(_position(each), far)).encode() for each in cells}

    def moved(at: re.Match[bytes]) -> bytes:
        return b' r="%s%s"' % (new_column[at[1]], new_row[int(at[2])])

    return {name: _ADDRESS.sub(moved, xml) for name, xml in sheets.items()}, numbers


def _position(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(letters))) - 1
