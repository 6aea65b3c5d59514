"""What number, if any, a cell of text holds."""

import re
import unicodedata
from functools import lru_cache

Number = int | float

BLANKS = frozenset({"", "-", "\u2013", "\u2014"})  # accounting formats show zero as a dash

_DECIMAL = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '\u2019])\d{3}(\1\d{3}){0,5}([.,]0{1,2})?", re.ASCII)
_FULL_WIDTH = {0xFF10 + digit: str(digit) for digit in range(10)} | {0x2212: "-"}


@lru_cache(maxsize=2**17)
def number(cell: str, thousands: bool = True) -> Number | None:
    """Return the number in `cell`, or None. `thousands` says whether "1,200" is 1200 or 1.2.

    >>> from gamesbook.blotto.reading.cells import number
    >>> number("12.0"), number("2,5"), number("1,200"), number("1,200", thousands=False), number("2p")
    (12, 2.5, 1200, 1.2, None)
    """
    text = cell.translate(_FULL_WIDTH)
    decimal = _DECIMAL.fullmatch(text)
    if (grouped := _GROUPED.fullmatch(text)) and (thousands or not decimal):
        return int(text.removesuffix(grouped[3] or "").replace(grouped[1], ""))
    if not decimal:
        return None
    value = float(text.replace(",", "."))
    # A formula can leave 28.999999999999996 where the sheet shows 29.
    return round(value) if abs(value - round(value)) < 1e-9 else value


def rough_number(cell: str) -> Number:
    """Return the number in `cell` even if it is stuck to other text, as in "Ann: 2" or "[23", or else 0."""
    value = number(cell)
    if value is None and (stuck := re.search(r"(?<![\d.])(\d{1,6})\W*$", cell[-12:], re.ASCII)):
        return int(stuck[1])
    return value or 0


def is_number(cell: str) -> bool:
    """Say whether `cell` holds a number."""
    return number(cell) is not None


def tidy(cell: str) -> str:
    """Return `cell` on one line, without control characters or padding."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    visible = re.sub(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff]", " ", unicodedata.normalize("NFC", cell))
    return " ".join(visible.split())
