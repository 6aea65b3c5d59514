"""Numbered rows of text, which is what every source becomes."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from gamesbook.blotto.field import MAX_ENTRIES, FieldError
from gamesbook.blotto.reading.cells import is_rule, tidy
from gamesbook.blotto.reading.notes import Caution, list_rows
from gamesbook.blotto.rules import MAX_CASTLES

MAX_BYTES = 200_000_000
MAX_COLUMNS = 1000
TOP_ROWS = 100  # the header is among these, and they show which columns hold numbers
MAX_ROWS = MAX_ENTRIES + TOP_ROWS


class TooLarge(FieldError):
    """A table has too many rows or columns."""


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty, padded to one width, with the numbers that a spreadsheet shows."""

    rows: list[list[str]]
    numbers: list[int]
    usual_width: int = 0  # the most common number of cells in a row, before padding
    header: int | None = None  # its row number, if the source knows it
    assumed_encoding: str | None = None
    hides_errors: bool = False  # an error such as #REF! comes as a blank
    notes: tuple[str, ...] = ()
    faults: Mapping[int, str] = field(default_factory=dict)  # why a row is illegal, by its number

    def format_notes(self, shown: list[str], zeroed: list[int]) -> Iterator[str]:
        """Say what the file's format leaves unsure, in the `shown` text and in rows whose blanks became zeros."""
        if self.assumed_encoding and not "".join(shown).isascii():
            note = f"The file is not Unicode and was read as {self.assumed_encoding}."
            yield Caution(f"{note} If names look wrong, set encoding, or save it as UTF-8.")
        if zeroed:
            note = f"Blank cells count as zeros in {list_rows(zeroed)}, where the rest meet the budget."
            doubt = "In this format an error such as #REF! looks blank too. To be sure, save it as .xlsx."
            yield Caution(f"{note} {doubt}") if self.hides_errors else note


def collect(records: Iterable[tuple[int, Iterable[str]]]) -> Sheet:
    """Return the sheet of some numbered records. A line ruled across a table counts as empty."""
    rows, numbers = [], []
    widths: Counter[int] = Counter()
    for n, record in records:
        row = [sys.intern(tidy(cell)) for cell in record]
        if not any(row) or is_rule("".join(row)):
            continue
        widths[len(row)] += 1
        while not row[-1]:
            row.pop()
        rows.append(row)
        numbers.append(n)
        check_size(len(rows), len(row))
    width = max(map(len, rows), default=0)
    for row in rows:
        row.extend([""] * (width - len(row)))
    return Sheet(rows, numbers, max(widths, key=lambda cells: (widths[cells], cells), default=0))


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that is past the limits."""
    if rows > MAX_ROWS:
        raise TooLarge(f"It has more than {MAX_ENTRIES:,} entries, which is the limit.")
    if columns > MAX_COLUMNS:
        raise TooLarge(
            f"It has {columns:,} columns, but the limits are {MAX_COLUMNS:,} columns and {MAX_CASTLES} castles. "
            "Give each entry a row."
        )
