"""A sheet read in one way, with a row for each entry; and the readings that need no turning of the sheet."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.castles import doubt_edges, find_castles
from gamesbook.blotto.reading.cells import is_error, is_number
from gamesbook.blotto.reading.headers import doubt_header, header_notes, labels_at, locate, locate_above_plans
from gamesbook.blotto.reading.lines import spread
from gamesbook.blotto.reading.runs import find_plans, find_runs, is_plan, plan_length
from gamesbook.blotto.reading.sheets import TOP_ROWS, Sheet, check_size
from gamesbook.blotto.reading.table import Columns, Table, agreement, resolve, sample, spell


@dataclass(frozen=True)
class Given:
    """What the caller has stated."""

    soldiers: int | None
    castles: int | None
    divided: bool
    columns: Columns | None = None
    name_column: str | int | None = None
    header: int | None = None


@dataclass(frozen=True)
class Entries:
    """Rows that each hold one entry, with their numbers in the file, and the columns that are their castles."""

    rows: list[list[str]]
    numbers: list[int]
    table: Table  # a sample of the rows, with the header
    castles: list[int]
    notes: tuple[str, ...]
    numbered: bool = False  # the headers do no more than number the castles
    called: bool = False  # a header says that they are castles
    spent: tuple[int, ...] = ()  # the file's columns that the castles were made from
    faults: Mapping[int, str] = field(default_factory=dict)
    above: int = 0  # so many of the first rows stand above the header

    @property
    def fit(self) -> float:
        """The share of entries that meet the budget, or that share the most common total."""
        agreed = int(self.table.agreement(self.castles))
        return agreed / len(self.table.rows) if agreed > 1 or self.table.soldiers else 0

    @property
    def plans(self) -> NDArray[np.float64]:
        """The sample's numbers in the castle columns."""
        return self.table.numbers[:, self.castles]

    @property
    def witnesses(self) -> int:
        """How many different plans share a total. Copies of one plan would agree in any reading."""
        return int(agreement(np.unique(self.plans, axis=0).sum(axis=1).tolist(), None))

    @property
    def says_castles(self) -> bool:
        """Whether the header itself calls these columns castles."""
        heads = self.table.labels
        return self.called or all(labels.castle_number(heads[c]) is not None for c in self.castles)

    def unused_note(self, named: list[int]) -> list[str]:
        """Return a note of the columns that give neither castles nor names."""
        table, used = self.table, {*self.castles, *self.spent, *named}
        unused = [c for c, label in enumerate(table.labels) if c not in used and (label or table.filled(c))]
        return [f"Columns not used: {', '.join(map(table.describe, unused))}."] * bool(unused)


def by_rows(sheet: Sheet, given: Given) -> Entries:
    """Read a row for each entry, and a column for each castle."""
    head, start = locate(sheet, sheet.header if given.header is None else given.header, given.soldiers)
    table = sample(labels_at(sheet, head), sheet.rows[start:], given.soldiers)
    if given.columns is None:
        named = [] if given.name_column is None else resolve([given.name_column], table)
        overhang = [c for c in range(sheet.usual_width, len(table.labels)) if not table.labels[c]]
        castles, numbered = find_castles(table, given.castles, named + overhang)
        doubts = [] if numbered or given.castles else doubt_edges(table, castles, sheet.usual_width)
    else:
        castles, numbered, doubts = resolve(given.columns, table), False, []
    if head is not None and given.header is None and sheet.header is None:
        doubts += doubt_header(sheet, head)
    if given.castles not in (None, len(castles)):
        raise FieldError(
            f"There are {given.castles} values for {len(castles)} castles (columns {spell(castles)}). "
            "Give one value for each castle, or set columns."
        )
    # A row of numbers above the header is set aside, not passed over as a title.
    above = [
        i for i in range(head or 0) if 2 * sum(is_number(sheet.rows[i][c]) for c in castles) > len(castles)
    ]
    return Entries(
        [sheet.rows[i] for i in above] + sheet.rows[start:],
        [sheet.numbers[i] for i in above] + sheet.numbers[start:],
        table,
        castles,
        (*header_notes(sheet, head, start), f"The castles are columns {spell(castles)}.", *doubts),
        numbered,
        called=labels.means_castle(table.labels[0]) and 0 not in castles,
        faults=sheet.faults,
        above=len(above),
    )


def by_cells(sheet: Sheet, given: Given) -> Iterator[Entries]:
    """Read a row for each entry, with its whole plan in one cell, for each column that is like that."""
    top = Table([""] * len(sheet.rows[0]), sheet.rows[:TOP_ROWS], None)
    if given.columns is None:  # bare plans come before text with numbers in it
        columns = [c for c in range(len(top.labels)) if not _are_dates(top.filled(c)[1:])]
        likely = [c for c in columns if top.share(c, is_plan) > 1 / 3]
        likely = likely or [c for c in columns if top.share(c, plan_length) > 1 / 3]
    else:  # "4,6" is a plan only if the caller says so
        likely = [c for c in range(len(top.labels)) if top.share(c, find_runs) > 1 / 3]
    for column in likely:
        head, start = locate_above_plans(sheet, column, given.header)
        table = replace(top, labels=labels_at(sheet, head))
        if given.columns is None or resolve(given.columns, table) == [column]:
            yield _unpack(sheet, column, head, start, given)


def _are_dates(cells: list[str]) -> bool:
    """Say whether cells such as "1/3/26" all end in one year."""
    dates = [re.fullmatch(r"[0-3]?\d[-/][0-3]?\d[-/](\d\d)", cell) for cell in cells]
    return all(dates) and len({date[1] for date in dates if date}) == 1


def _unpack(sheet: Sheet, column: int, head: int | None, start: int, given: Given) -> Entries:
    rows, numbers, heads = sheet.rows[start:], sheet.numbers[start:], labels_at(sheet, head)
    castles, plans = find_plans([row[column] for row in rows], given.soldiers, given.divided)
    check_size(0, castles)
    entries = with_castles(heads, rows, numbers, [""] * castles, [spread(p, castles) for p in plans], given)
    faults = {}
    for n, row, plan in zip(numbers, rows, plans, strict=False):
        if plan is None and row[column]:
            faults[n] = f"its plan is {row[column] if is_error(row[column]) else 'not a list of numbers'}"
        elif plan and (plan.fault or plan.guessed):
            faults[n] = plan.fault or f"it has {castles + 1} numbers for {castles} castles"
    note = f"The plans are in column {entries.table.describe(column)}, with {castles} numbers in each cell."
    return replace(entries, notes=(*header_notes(sheet, head, start), note), spent=(column,), faults=faults)


def with_castles(
    heads: list[str],
    rows: list[list[str]],
    numbers: list[int],
    castles: list[str],
    plans: list[list[str]],
    given: Given,
) -> Entries:
    """Return `rows` with their plans in new columns on the right, so that the file's columns keep their letters."""
    wide = [row + plan for row, plan in zip(rows, plans, strict=False)] or [heads + castles]
    added = list(range(len(heads), len(heads) + len(castles)))
    return Entries(wide, numbers, sample(heads + castles, wide, given.soldiers, may_shift=False), added, ())
