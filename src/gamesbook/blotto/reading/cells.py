"""What a cell of text holds."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

Number = int | float

BLANKS = frozenset({"", "-", "\u2013", "\u2014"})  # accounting formats show zero as a dash
EMAIL = re.compile(r"(?<![\w.+'%-])[\w.+'%-]++@[\w-]++(?:\.[\w-]++)+")
FULL_WIDTH = {0xFF10 + digit: str(digit) for digit in range(10)} | {0x2212: "-", 0xFF0C: ",", 0xFF1A: ":"}

_DECIMAL = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '\u2019])\d{3}(\1\d{3}){0,5}([.,]0{1,2})?", re.ASCII)
_ERROR = re.compile(r"#[A-Z/0_]{2,12}[!?]|#N/A|Err:\d{3}")
_RULE = re.compile(r"[-=|+:` \u2500-\u257f]{3,}")


@lru_cache(maxsize=2**17)
def number(cell: str, thousands: bool = True) -> Number | None:
    """Return the number in `cell`, or None. `thousands` says whether "1,200" is 1200 or 1.2.

    >>> from gamesbook.blotto.reading.cells import number
    >>> number("12.0"), number("2,5"), number("1,200"), number("1,200", thousands=False), number("2p")
    (12, 2.5, 1200, 1.2, None)
    """
    text = cell.translate(FULL_WIDTH)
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


def is_error(cell: str) -> bool:
    """Say whether `cell` is a spreadsheet's error, such as #REF!."""
    return bool(_ERROR.fullmatch(cell))


def is_rule(text: str) -> bool:
    """Say whether `text` is a line ruled across a table, as under a Markdown header."""
    return bool(_RULE.fullmatch(text))


def quotable(cell: str) -> str:
    """Return `cell` if it is a slip such as "1O" or "ten", but not if it could be a comment or an address."""
    is_slip = " " not in cell or (sum(map(str.isalpha, cell)) <= 8 and any(map(str.isdigit, cell)))
    return cell if is_slip and len(cell) <= 30 and "@" not in cell else "(text)"


def as_text(value: object) -> str:
    """Return the text of a cell in a workbook or a DataFrame."""
    if isinstance(value, float):
        if value.is_integer():
            return f"{value:.0f}"
        # A fourth decimal keeps a stored 1.125 from reading as 1125 with a thousands separator.
        return f"{value:.4f}" if round(value, 3) == value != round(value, 2) else str(value)
    return ", ".join(map(as_text, value)) if isinstance(value, list | tuple | np.ndarray) else str(value)


def tidy(cell: str) -> str:
    """Return `cell` on one line, without control characters or padding."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    visible = re.sub(r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\ufeff]", " ", unicodedata.normalize("NFC", cell))
    return " ".join(visible.split())
