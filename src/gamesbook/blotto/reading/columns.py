"""Decide which columns hold the castles and which the names.

Numbered headers settle it. Without them the evidence is the budget: most entries send the same total,
so the castle columns are those whose sum is most often the same.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading import headers
from gamesbook.blotto.reading.cells import is_number, number, tidy
from gamesbook.blotto.rules import MAX_CASTLES, MAX_SOLDIERS

Columns = str | int | Sequence[str | int]

_DATE_OR_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d:\d\d|\d+ \w+ \d{4}|\w+ \d+, \d{4}")


@dataclass(frozen=True)
class Table:
    """A sample of the entries' rows, with the header's labels (all empty if there is no header)."""

    labels: list[str]
    rows: list[list[str]]

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """The cells as [row, column], with 0 for any that holds no number."""
        return np.array([[number(cell) or 0 for cell in row] for row in self.rows], dtype=float)

    @cached_property
    def numeric(self) -> list[int]:
        """The columns in which at least half of the filled cells are numbers."""
        return [
            c for c in range(len(self.labels)) if 2 * sum(map(is_number, self.filled(c))) >= self._count(c)
        ]

    def filled(self, column: int) -> list[str]:
        """Return the cells of `column` that are not blank."""
        return [row[column] for row in self.rows if row[column]]

    def _count(self, column: int) -> int:
        return max(len(self.filled(column)), 1)

    def agreement(self, columns: list[int], soldiers: int | None) -> int:
        """Count the rows in which `columns` add up to the budget, or to their most common total."""
        totals = Counter(self.numbers[:, columns].sum(axis=1).tolist())
        return totals[soldiers] if soldiers else max(totals.values())

    def describe(self, column: int) -> str:
        """Return the column's letter, with its label if it has one."""
        return letter(column) + (f" ({self.labels[column][:40]})" if self.labels[column] else "")


def letter(column: int) -> str:
    """Return the spreadsheet's name for a column counted from 0: A to Z, then AA."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def spell(columns: list[int]) -> str:
    """Return `columns` as a user could type them: "B:K", or "D,C,B"."""
    if len(columns) > 1 and columns == list(range(columns[0], columns[-1] + 1)):
        return f"{letter(columns[0])}:{letter(columns[-1])}"
    return ",".join(map(letter, columns))


def resolve(wanted: Columns, table: Table) -> list[int]:
    """Return the columns that a user named by header, letter, position from 1, or a range such as "B:K"."""
    if isinstance(wanted, str):
        wanted = [wanted] if _matches(wanted, table) else wanted.split(",")
    found: list[int] = []
    for item in [wanted] if isinstance(wanted, int) else wanted:
        ends = [str(item)] if _matches(str(item), table) else str(item).split(":", 1)
        first, last = (_one_column(end, table, isinstance(item, int)) for end in (ends[0], ends[-1]))
        found += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    if not found or len(set(found)) < len(found):
        raise FieldError(f"Name each column once, not {wanted!r}.")
    return found


def _matches(label: str, table: Table) -> list[int]:
    return [c for c, each in enumerate(table.labels) if each and each.casefold() == tidy(label).casefold()]


def _one_column(item: str, table: Table, is_position: bool) -> int:
    key, width = item.strip().upper(), len(table.labels)
    matches = [] if is_position else _matches(item, table)
    if len(matches) > 1:
        raise FieldError(f"Columns {spell(matches)} are all headed {item!r}. Name them by letter.")
    matches = matches or [c for c in range(width) if key in (letter(c), str(c + 1))]
    if not matches:
        known = ", ".join(map(table.describe, range(min(width, 30))))
        raise FieldError(f"There is no column {item!r}. The columns are {known}.")
    return matches[0]


def find_castles(table: Table, soldiers: int | None, count: int | None) -> tuple[list[int], bool]:
    """Return the castle columns in order, and whether headers number them. `count` is how many to expect."""
    numbered = headers.numbered_castles(dict(enumerate(table.labels)), set(table.numeric))
    candidates = _candidates(table)
    castles = numbered or _drop_bookkeeping(table, candidates, soldiers, count)
    if len(castles) < 2:
        raise FieldError(
            "It has no table with a row for each entry and a column of numbers for each castle. "
            "If it does, set columns to the castle columns, such as columns='B:K'."
        )
    if len(castles) > MAX_CASTLES:
        raise FieldError(f"It has {len(castles):,} castles, but the limit is {MAX_CASTLES}.")
    if numbered:
        _refuse_if_one_is_missing(table, numbered, candidates, soldiers)
    elif len(castles) != count:
        _refuse_if_one_is_extra(table, castles, soldiers)
    return castles, bool(numbered)


def _candidates(table: Table) -> list[int]:
    """Return the columns that could be castles by their labels and the size of their numbers."""
    headed = any(table.labels)
    columns = [c for c in table.numeric if not (headed and headers.is_not_a_castle(table.labels[c]))]
    columns = [c for c in columns if np.median(table.numbers[:, c]) <= MAX_SOLDIERS]
    # A castle that everyone left blank still counts, if it lies between two others.
    inside = range(columns[0], columns[-1]) if columns else range(0)
    blank = [c for c in inside if not table.filled(c) and not headers.is_not_a_castle(table.labels[c])]
    if not headed and (gaps := [c for c in inside if not table.filled(c)]):
        raise _ambiguous(f"column {letter(gaps[0])} is empty, and may or may not be a castle", columns)
    return sorted(columns + blank)


def _drop_bookkeeping(table: Table, columns: list[int], soldiers: int | None, count: int | None) -> list[int]:
    """Remove from both ends of `columns` any index, time stamp, total or stray cell."""
    while len(columns) > max(2, count or 0):
        for edge in (columns[0], columns[-1]):
            rest = [c for c in columns if c != edge]
            if _is_bookkeeping(table, edge, rest, soldiers):
                columns = rest
                break
        else:
            break
    return columns


def _is_bookkeeping(table: Table, edge: int, rest: list[int], soldiers: int | None) -> bool:
    cells, rows = table.numbers[:, edge], len(table.rows)
    with_it, without = table.agreement([edge, *rest], soldiers), table.agreement(rest, soldiers)
    if without < with_it:
        return False
    # An index still on the other end hides a total, so try the sum without that end too.
    others = table.numbers[:, rest]
    far_end = others[:, 0 if edge > rest[0] else -1]
    sums = (others.sum(axis=1), others.sum(axis=1) - far_end)[: 2 if len(rest) > 2 else 1]
    is_total = any(np.mean(cells == each) > 0.7 for each in sums) and cells.any()
    counts_rows = rows > 2 and np.mean(np.diff(cells) == 1) > 0.7
    is_key = without > with_it and len(set(cells.tolist())) == rows and (edge < rest[0] or any(cells % 1))
    is_stray = edge > rest[-1] and 2 * len(table.filled(edge)) < rows and without > with_it
    return bool(is_total or (not table.labels[edge] and (counts_rows or is_key or is_stray)))


def _refuse_if_one_is_extra(table: Table, castles: list[int], soldiers: int | None) -> None:
    agreed, rows = table.agreement(castles, soldiers), len(table.rows)
    for column in castles:
        rest = [c for c in castles if c != column]
        if table.agreement(rest, soldiers) > max(1.25 * agreed, 1):
            raise _ambiguous(f"more rows reach the same total without column {table.describe(column)}", rest)
        cells = table.numbers[:, column]
        at_an_end = column in (castles[0], castles[-1])
        stands_still = cells[0] and (cells == cells[0]).all() and np.ptp(table.numbers[:, rest], axis=0).any()
        if not soldiers and at_an_end and rows > 4 and stands_still:
            raise _ambiguous(f"column {table.describe(column)} is {cells[0]:g} in every row", rest)
    if not soldiers and rows > 2 and agreed < max(2, rows / 5):
        raise _ambiguous("few rows have the same total, so set soldiers if all of these are castles", castles)


def _refuse_if_one_is_missing(
    table: Table, castles: list[int], candidates: list[int], soldiers: int | None
) -> None:
    agreed = table.agreement(castles, soldiers)
    for column in candidates:
        if column not in castles and table.agreement([*castles, column], soldiers) > max(2 * agreed, 1):
            reason = f"column {table.describe(column)} completes the totals but is not numbered like the rest"
            raise _ambiguous(reason, sorted([*castles, column]))


def _ambiguous(reason: str, suggestion: list[int]) -> FieldError:
    return FieldError(
        f"The castle columns are ambiguous: {reason}. Name them, for example with columns='{spell(suggestion)}' "
        f"(on the command line, -p columns {spell(suggestion)})."
    )


def find_names(table: Table, castles: list[int]) -> list[int]:
    """Return the column of names, two for first and last names, or none."""
    others = [c for c in range(len(table.labels)) if c not in castles and table.filled(c)]
    labels = {c: table.labels[c].casefold() for c in others}
    first = [c for c in others if re.fullmatch(r"(first|given)[ _]?name", labels[c])]
    last = [c for c in others if re.fullmatch(r"(last|family|sur)[ _]?name", labels[c])]
    if first and last:
        return [first[0], last[0]]
    ranked = [
        (rank, len(labels[c]), c) for c in others if (rank := headers.name_rank(table.labels[c])) is not None
    ]
    if ranked:
        return [min(ranked)[2]]
    text = [
        c
        for c in others
        if c not in table.numeric
        and not (labels[c] and headers.is_not_a_castle(labels[c]))
        and 2 * sum(bool(_DATE_OR_TIME.search(cell)) for cell in table.filled(c)) < len(table.filled(c))
    ]
    # Names come before the castles. After them, only short text in every row passes for names.
    return [c for c in text if c < min(castles) or _looks_like_names(table.filled(c), len(table.rows))][:1]


def _looks_like_names(cells: list[str], rows: int) -> bool:
    return len(set(cells)) >= 0.9 * rows and all(len(cell.split()) <= 4 for cell in cells)
