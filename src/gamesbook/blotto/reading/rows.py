"""Turn the castle cells of each row into a plan, find the budget, and account for each row's numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import BLANKS, is_number, number, quotable
from gamesbook.blotto.reading.entries import Entries
from gamesbook.blotto.reading.notes import Caution
from gamesbook.blotto.reading.table import spell
from gamesbook.blotto.rules import MAX_SOLDIERS, Rules

_STATED_BUDGET = re.compile(r"\b(\d{1,6}) soldiers|\b(?:budget|soldiers) ?[:=] ?(\d{1,6})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """Each row's castle cells, as numbers, text or "" for a blank, and how often each total occurs."""

    plans: list[list[Any]]
    sums: list[float | None]  # None for a row with text or with nothing
    totals: Counter[int]
    budget: int

    @property
    def on_budget(self) -> int:
        """The number of rows that meet the budget exactly."""
        return self.totals[self.budget]


def read_plans(entries: Entries, soldiers: int | None, divided: bool) -> Reading:
    """Read the numbers. If "1,200" could be thousands or a decimal, take the reading that fits the budget best."""
    rows, castles = entries.rows, entries.castles
    distinct = {row[c] for row in rows for c in castles}
    doubtful = sorted(cell for cell in distinct if number(cell) != number(cell, thousands=False))
    counted = [
        i
        for i, n in enumerate(entries.numbers)
        if i >= entries.above and not (n in entries.faults or labels.is_summary(labels.row_label(rows[i])))
    ]
    readings = []
    for thousands in (True, False) if doubtful else (True,):
        parsed: dict[str, Any] = {
            cell: quotable(cell) if (n := number(cell, thousands)) is None else n for cell in distinct
        }
        parsed |= dict.fromkeys(BLANKS, "")
        plans = [[parsed[row[c]] for c in castles] for row in rows]
        sums = list(map(_sum, plans))
        totals = Counter(
            int(total)
            for i in counted
            if (total := sums[i]) and total % 1 == 0 and (divided or isinstance(total, int))
            if min(filter(None, plans[i])) > 0
        )
        commonest = max(((count, total) for total, count in totals.items()), default=(0, 0))[1]
        readings.append(Reading(plans, sums, totals, soldiers or commonest))
    best = max(readings, key=lambda reading: reading.on_budget)
    if any(other.on_budget == best.on_budget and other.budget != best.budget for other in readings):
        raise FieldError(
            f"The cell {doubtful[0]!r} could be thousands or a decimal. Set soldiers to settle it."
        )
    if not best.budget:
        if entries.faults:
            row = min(entries.faults)
            raise FieldError(f"No entry is legal. The first is row {row}: {entries.faults[row]}.")
        where = spell(list(entries.spent) or castles)
        raise FieldError(f"No row has whole numbers of soldiers in all of the columns {where}.")
    if best.budget > MAX_SOLDIERS:
        raise FieldError(
            f"The most common total is {best.budget:,} soldiers, but the limit is {MAX_SOLDIERS:,}."
        )
    return best


def budget_note(reading: Reading, given: int | None, columns_are_sure: bool) -> str:
    """Say where the budget comes from and how many rows meet it: as a caution if the totals do not bear it out."""
    share = f"{reading.on_budget:,} of {len(reading.plans):,} rows"
    if not given:
        tied = list(reading.totals.values()).count(reading.on_budget) > 1
        which = "the largest of the equally common row totals" if tied else "the most common row total"
        note = f"No budget was given, so it is {reading.budget:,}, {which} ({share})."
        is_usual = 2 * reading.on_budget > reading.totals.total()
        return note if is_usual else Caution(f"{note} If that is wrong, set soldiers.")
    counts = reading.totals
    is_exceeded = 2 * sum(rows for total, rows in counts.items() if total > given) >= counts.total()
    is_scattered = not reading.on_budget and 2 * max(counts.values(), default=0) < len(reading.plans)
    note = f"The budget was given, and is met exactly by {share}."
    doubt = Caution(f"{note} Check the castle columns, and that each row is one entry.")
    return doubt if (is_exceeded or is_scattered) and not columns_are_sure else note


def doubt_stated_budget(top: list[list[str]], budget: int) -> list[str]:
    """Return a caution if a title among the `top` rows allows more soldiers than the `budget` that was inferred."""
    titles = " | ".join(cell for row in top if not any(map(is_number, row)) for cell in row)
    stated = [int(found[1] or found[2]) for found in _STATED_BUDGET.finditer(titles)]
    if not stated or max(stated) <= budget:
        return []
    return [
        Caution(
            f"The file speaks of {max(stated):,} soldiers, but {budget:,} was used. To change it, set soldiers."
        )
    ]


def _sum(plan: list[Any]) -> float | None:
    try:
        return None if plan.count("") == len(plan) else round(sum(filter(None, plan)), 6)
    except TypeError:
        return None


def find_spills(entries: Entries, reading: Reading) -> dict[int, str]:
    """Return, by position, the rows in which a number of the plan seems to lie just outside the castles."""
    table, before, after = entries.table, min(entries.castles) - 1, max(entries.castles) + 1
    is_spare = after < len(table.labels) and 2 * sum(map(is_number, table.filled(after))) < len(table.rows)
    is_text = before >= 0 and before not in table.numeric and not entries.spent
    faults = {}
    for i, (row, total) in enumerate(zip(entries.rows, reading.sums, strict=True)):
        extra = number(row[after]) if is_spare else None
        if extra is not None and (not table.labels[after] or (extra and total == reading.budget - extra)):
            faults[i] = f"it has an extra number, {row[after]}, after the last castle"
        elif is_text and not row[after - 1] and re.search(r"(^|[ :])0$", row[before]):
            faults[i] = "its numbers seem to begin one column early"
    return faults


def fill_blanks(plans: list[list[Any]], rules: Rules, skipped: set[int]) -> tuple[list[int], dict[int, str]]:
    """Write zeros for blanks where the row then meets the budget. Return those rows, and why the others fail."""
    filled, faults = [], {}
    for i, plan in enumerate(plans):
        if "" not in plan or i in skipped:
            continue
        zeroed = [cell or 0 for cell in plan]
        if fault := rules.fault(zeroed):
            faults[i] = fault
        elif sum(zeroed) < rules.soldiers - 1e-9:
            sent = f"{sum(zeroed):,} of the {rules.soldiers:,} soldiers"
            faults[i] = f"castle {plan.index('') + 1} is blank, and the rest send only {sent}"
        else:
            plan[:] = zeroed
            filled.append(i)
    return filled, faults
