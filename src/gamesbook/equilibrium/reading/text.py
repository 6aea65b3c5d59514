"""Split a text file into cells, at the separator that leaves payoffs in them."""

import csv
import re

from gamesbook.blotto.reading.cells import tidy
from gamesbook.blotto.reading.sheets import TOP_ROWS, Sheet, collect
from gamesbook.blotto.reading.text import split_records
from gamesbook.equilibrium.reading.cells import is_payoff

_SEPARATORS = "\t;|, "
_SAMPLED = 20  # cells of a line, by which to judge the separator


def split(lines: list[str]) -> tuple[Sheet, str]:
    """Return the sheet in some lines of text, and their separator."""
    separator = max(_SEPARATORS, key=lambda each: _score(lines[:TOP_ROWS], each))
    records = (_rejoined(record, separator) for record in split_records(lines, separator))
    return collect(enumerate(records, start=1)), separator


def _score(lines: list[str], separator: str) -> tuple[int, bool, int]:
    """Count the lines that become payoffs after any labels. Commas and spaces also occur in cells, so lose ties."""
    try:
        records = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return -1, False, 0
    rows = [[cell for cell in map(tidy, _rejoined(each[:_SAMPLED], separator)) if cell] for each in records]
    marks = ["".join("p" if is_payoff(cell) else "t" for cell in row) for row in rows if len(row) > 1]
    clean = sum(bool(re.fullmatch("t{0,2}p+t?", each)) for each in marks)
    return clean, separator not in ", " and bool(marks), "".join(marks).count("p")


def _rejoined(record: list[str], separator: str) -> list[str]:
    """Mend the pairs that were split: those in brackets, and 3, -3 between spaces."""
    cells: list[str] = []
    for cell in record:
        last = cells[-1] if cells else ""
        if (last.startswith("(") and ")" not in last and len(last) < 100) or (
            separator == " " and last.endswith(",")
        ):
            cells[-1] += f"{separator.strip()} {cell}"
        else:
            cells.append(cell)
    return cells
