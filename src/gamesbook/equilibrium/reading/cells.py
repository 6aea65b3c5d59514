"""What the cells of a payoff matrix say: one number each, or a pair, with decimal points or decimal commas."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from gamesbook.blotto.reading.cells import FULL_WIDTH, is_error
from gamesbook.blotto.reading.notes import Caution

Decimal = Literal["point", "comma"]
Payoffs = tuple[Fraction, ...]  # the row player's, or both players'

_STYLES: list[tuple[Decimal, int]] = [("point", 1), ("comma", 1), ("point", 2), ("comma", 2)]
_PLAIN = FULL_WIDTH | str.maketrans("\u2010\u2011\u2012\u2013\u2044\uff0e", "----/.", "$€£¥")
_VULGAR = re.compile("[\u00bc-\u00be\u2150-\u215e]")
_FRACTION = re.compile(r"(?:(\d{1,30}) +)?(\d{1,30}) ?/ ?([1-9]\d{0,29})", re.ASCII)
_DECIMAL = re.compile(
    r"([1-9]\d{0,2}([, '\u2019])\d{3}(\2\d{3}){0,8}|\d{1,30}|(?=\.\d))(\.\d{0,30})?([eE][+-]?\d\d?)?",
    re.ASCII,
)
_IN_BRACKETS = re.compile(r"\([$€£]?[\d.,]+\)")  # a loss, as accountants write it
_MONTH = "(jan|feb|mar|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d( [\d:]+)?|\d\d?[./]\d\d?[./]\d{{4}}|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d",
    re.IGNORECASE,
)


def number(text: str, decimal: Decimal) -> Fraction | None:
    """Return the number in `text` exactly, or None.

    >>> from gamesbook.equilibrium.reading.cells import number
    >>> [str(number(text, "comma")) for text in ("-1/3", "1 1/2", "0,25", "1.200", "5%", "1.2")]
    ['-1/3', '3/2', '1/4', '1200', '1/20', 'None']
    """
    text = (
        _VULGAR.sub(lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text).translate(_PLAIN).strip()
    )
    scale = Fraction(-1 if text.startswith("-") else 1, 100 if text.endswith("%") else 1)
    text = text[text.startswith(("+", "-")) :].removesuffix("%").strip()
    if parts := _FRACTION.fullmatch(text):
        return scale * (int(parts[1] or 0) + Fraction(int(parts[2]), int(parts[3])))
    text = text.translate(str.maketrans(",.", ".,")) if decimal == "comma" else text
    parts = _DECIMAL.fullmatch(text)
    return scale * Fraction(text.replace(parts[2] or ",", "")) if parts else None


@lru_cache(maxsize=2**16)
def _read(cell: str, decimal: Decimal, size: int) -> Payoffs | None:
    parts = [cell]
    if size == 2:
        inside = cell[1:-1] if cell.startswith("(") and cell.endswith(")") else cell
        parts = re.split("[,;|]" if decimal == "point" else "[;|]|, ", inside)
        if re.fullmatch(r"-0,\d+|-?\d+,0\d+", cell):  # nobody writes -0 or 05 in a pair
            return None
    found = [each for part in parts[:3] if (each := number(part, decimal)) is not None]
    return tuple(found) if len(found) == len(parts) == size else None


def any_reading(cell: str) -> Payoffs | None:
    """Return the payoffs in `cell`, by the first style of writing that fits it."""
    return next(filter(None, (_read(cell, *style) for style in _STYLES)), None)


def is_payoff(cell: str) -> bool:
    """Say whether `cell` holds payoffs, or what a spreadsheet makes of them by mistake."""
    return bool(any_reading(cell) or is_error(cell) or _DATE.fullmatch(cell) or _IN_BRACKETS.fullmatch(cell))


def read_cells(
    cells: Mapping[str, str], decimal: Decimal | None, separator: str | None, notes: list[str]
) -> list[Payoffs]:
    """Return the payoffs in `cells`, whose keys are their addresses. One style of writing must fit them all."""
    texts = list(cells.values())
    tried = {
        style: [_read(text, *style) for text in texts] for style in _STYLES if decimal in (None, style[0])
    }
    fits = {style: list(filter(None, found)) for style, found in tried.items() if all(found)}
    if not fits:
        closest = min(tried.values(), key=lambda found: found.count(None))
        raise ValueError(_fault(*list(cells.items())[closest.index(None)], decimal))
    if {size for _, size in fits} == {1, 2}:  # as with 3,7
        pairs, doubt = (
            fits.pop(("point", 2)),
            f"Each cell, such as {texts[0]!r}, could be one number or a pair.",
        )
        remedy = "Put each pair in brackets, or for decimal commas set decimal to comma."
        mine, theirs = map(sorted, zip(*pairs, strict=True))
        is_textbook = len(set(map(sum, pairs))) == 1 or mine == theirs  # constant-sum, or symmetric
        if is_textbook or (any(mine) and not decimal and separator != ";"):
            raise ValueError(f"{doubt} {remedy}")
        if any(mine):
            notes.append(Caution(f"{doubt} It was read as one number. {remedy}"))
    found, *others = fits.values()
    for (address, text), one, other in zip(cells.items(), found, others[0] if others else found, strict=True):
        if one != other and (separator != "," or "," in text):  # beside commas, a point is a decimal point
            raise ValueError(
                f"Cell {address} holds {text!r}, where the mark could set off thousands or decimals. "
                "Set decimal to point or comma, whichever this file puts before decimals."
            )
    exact = [tuple(map(_unrounded, payoffs)) for payoffs in found]
    if mended := [(text, new) for text, old, new in zip(texts, found, exact, strict=True) if old != new]:
        text, new = mended[0]
        notes.append(
            f"Long decimals were read as the fractions that they round: {text} as {', '.join(map(str, new))}."
        )
    return exact


def _unrounded(value: Fraction) -> Fraction:
    """Return 1/3 for 0.333333333, as a spreadsheet saves it. A short decimal means just what it says."""
    places = next((places for places in range(40) if 10**places % value.denominator == 0), 0)
    if places < 8:
        return value
    simple = value.limit_denominator(100 if places < 12 else 1000)
    return simple if abs(simple - value) < max(Fraction(1, 10**places), abs(value) / 10**14) else value


def _fault(address: str, text: str, decimal: Decimal | None) -> str:
    if not text:
        return f"Cell {address} is empty. Give every row a payoff in every column, with 0 for nothing."
    if _DATE.fullmatch(text):
        why = "a date. A spreadsheet turns 1/3 into one: type =1/3 instead."
    elif is_error(text):
        why = "a spreadsheet's error. Mend its formula."
    elif any_reading(text):
        why = (
            f"unlike {'what decimal says' if decimal else 'other cells'}. "
            "Use one decimal mark throughout, and write pairs in every cell or in none."
        )
    elif _IN_BRACKETS.fullmatch(text):
        why = "one number in brackets. Write a loss with a minus sign."
    else:
        why = (
            "not a payoff. Write a number such as -2, 0.5 or 1/3, of at most 30 digits, or a pair such as (3, -3). "
            "Keep nothing beside the matrix but its labels, and if some of those are numbers, set labels to both."
        )
    return f"Cell {address} holds {text[:40]!r}, which is {why}"
