"""Decide which column holds the entrants' names."""

import re

from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.table import Table

_DATE_OR_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d:\d\d|\d+ \w+ \d{4}|\w+ \d+, \d{4}")


def find_names(table: Table, castles: list[int]) -> list[int]:
    """Return the column of names, two for first and last names, or none."""
    others = [c for c in range(len(table.labels)) if c not in castles and table.filled(c)]
    words = {c: labels.words(table.labels[c]) for c in others}
    first = [c for c in others if re.search(r"\b(first|given) ?name$", words[c])]
    last = [c for c in others if re.search(r"\b(last|family|sur) ?name$", words[c])]
    if first and last:
        return [first[0], last[0]]
    # A form fills its own name column with "anonymous".
    others = [c for c in others if {cell.casefold() for cell in table.filled(c)} != {"anonymous"}]
    if ranked := [(rank, c) for c in others if (rank := labels.name_rank(table.labels[c])) is not None]:
        return [min(ranked)[1]]
    text = sorted(
        (c for c in others if _is_free_text(table, c)), key=lambda c: not _is_short_and_varied(table, c)
    )
    # Names come before the castles. After them, only short text that differs from row to row will pass.
    return [c for c in text if c < min(castles) or _is_short_and_varied(table, c)][:1]


def _is_free_text(table: Table, column: int) -> bool:
    cells, label = table.filled(column), table.labels[column]
    if column in table.numeric or (label and labels.bookkeeping_word(label)):
        return False
    return 2 * sum(bool(_DATE_OR_TIME.search(cell)) for cell in cells) < len(cells)


def _is_short_and_varied(table: Table, column: int) -> bool:
    cells = table.filled(column)
    return len(set(cells)) >= 0.9 * len(table.rows) and all(len(cell.split()) <= 4 for cell in cells)
