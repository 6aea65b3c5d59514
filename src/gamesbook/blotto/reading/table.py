"""A sample of a sheet's entries by column, and the ways in which users name columns."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading.cells import BLANKS, EMAIL, is_error, is_number, rough_number, tidy
from gamesbook.blotto.reading.labels import is_summary, row_label

Columns = str | int | Iterable[str | int]

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Table:
    """Some rows of entries, with the header's labels (all empty without one) and the budget if it is known."""

    labels: list[str]
    rows: list[list[str]]
    soldiers: int | None

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """The cells as [row, column], with 0 for any that holds no number."""
        return np.array([[rough_number(cell) for cell in row] for row in self.rows], dtype=float)

    @cached_property
    def numeric(self) -> list[int]:
        """The columns in which at least half of the filled cells are numbers."""
        return [c for c in range(len(self.labels)) if self.share(c, is_number) >= 0.5]

    def filled(self, column: int) -> list[str]:
        """Return the cells of `column` that are neither blank nor errors."""
        return [cell for row in self.rows if (cell := row[column]) not in BLANKS and not is_error(cell)]

    def share(self, column: int, test: Callable[[str], object]) -> float:
        """Return the share of the column's filled cells that pass `test`."""
        cells = self.filled(column)
        return sum(map(bool, map(test, cells))) / max(len(cells), 1)

    def counts_rows(self, column: int) -> bool:
        """Say whether `column` mostly goes up by one from row to row."""
        return len(self.rows) > 1 and bool(np.mean(np.diff(self.numbers[:, column]) == 1) > 0.7)

    def agreement(self, columns: Iterable[int]) -> float:
        """Count the rows in which `columns` add up to the budget, or else to their most common total."""
        return agreement(self.numbers[:, list(columns)].sum(axis=1).tolist(), self.soldiers)

    def heading(self, column: int) -> str:
        """Return the column's label, without any e-mail address."""
        return EMAIL.sub("…", self.labels[column])

    def describe(self, column: int) -> str:
        """Return the column's letter, with its label if it has one."""
        label = self.heading(column)
        return letter(column) + (f" ({label[:50]}{'…' * (len(label) > 50)})" if label else "")


def agreement(totals: Iterable[float], soldiers: int | None) -> float:
    """Count the totals that equal the budget, or else the most common total."""
    counts = Counter(round(total, 6) for total in totals)
    common = max(counts.values())
    # With a known budget, the most common total only breaks ties.
    return counts[soldiers] + common / (counts.total() + 1) if soldiers else common


def sample(labels: list[str], rows: list[list[str]], soldiers: int | None, may_shift: bool = True) -> Table:
    """Return enough ordinary rows to judge the columns by."""
    rows = rows[:: -(-len(rows) // _SAMPLE_ROWS)]
    rows = [row for row in rows if not is_summary(row_label(row)) and row != labels] or rows
    # A template's unused rows have an index and a total of 0, and no plan.
    rows = [row for row in rows if any(cell != "0" and is_number(cell) for cell in row[1:])] or rows
    table, width = Table(labels, rows, soldiers), len(labels)
    if (
        may_shift
        and labels[0]
        and not labels[-1]
        and table.agreement(range(1, width)) >= max(2 * table.agreement(range(width - 1)), 2)
    ):
        return Table(["", *labels[:-1]], rows, soldiers)  # R writes no label above its row names
    return table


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
    if isinstance(wanted, set | frozenset):
        raise FieldError(f"columns must be a list, in the order of the castles, not the set {wanted!r:.60}.")
    if isinstance(wanted, str) and not _headed(wanted, table):
        wanted = wanted.split(",")
    items = [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else list(wanted)
    spans = [str(item).split(":", 1) if not _headed(item, table) else [str(item)] for item in items]
    ends = [end for span in spans for end in span]
    # In "B:D", B must not mean the header B while D means the letter.
    by_header = not any(isinstance(item, Integral) for item in items) and all(
        _headed(end, table) for end in ends
    )
    if by_header and len(ends) > len(spans):
        lettered = [_lettered(end, table) for end in ends]
        if all(lettered) and lettered != [_headed(end, table) for end in ends]:
            raise FieldError(
                f"{','.join(map(str, items))} could be headers or letters. List the columns one by one."
            )
    found: list[int] = []
    for span in spans:
        first, last = (_one_column(end, table, by_header) for end in (span[0], span[-1]))
        found += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    if not found or len(set(found)) < len(found):
        raise FieldError(f"Name each column once, not {items!r}.")
    return found


def _headed(item: object, table: Table) -> list[int]:
    label = tidy(str(item)).casefold()
    return [c for c, each in enumerate(table.labels) if each and each.casefold() == label]


def _lettered(item: str, table: Table) -> list[int]:
    return [c for c in range(len(table.labels)) if item.strip().upper() in (letter(c), str(c + 1))]


def _one_column(item: str, table: Table, by_header: bool) -> int:
    matches = ([] if by_header else _lettered(item, table)) or _headed(item, table)
    if len(matches) > 1:
        raise FieldError(f"Columns {spell(matches)} are all headed {item!r}. Name them by letter.")
    if not matches:
        known = ", ".join(map(table.describe, range(min(len(table.labels), 30))))
        raise FieldError(f"There is no column {item!r}. The columns are {known}.")
    return matches[0]
