"""Turn the castle cells of each row into a plan, and find the budget."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import BLANKS, is_number, number
from gamesbook.blotto.reading.table import Table, spell
from gamesbook.blotto.rules import MAX_SOLDIERS, Rules


@dataclass(frozen=True)
class Reading:
    """Each row's castle cells, as numbers, text or "" for a blank, and how often each total occurs."""

    plans: list[list[Any]]
    totals: Counter[int]
    budget: int

    @property
    def on_budget(self) -> int:
        """The number of rows that meet the budget exactly."""
        return self.totals[self.budget]


def summary_label(row: list[str]) -> str | None:
    """Return the label of a row such as "Total" or "Points", which is its first filled cell."""
    label = next(filter(None, row))
    return label if labels.is_summary(label) else None


def read_plans(rows: list[list[str]], castles: list[int], soldiers: int | None, divided: bool) -> Reading:
    """Read the numbers. If "1,200" could be thousands or a decimal, take the reading that fits the budget best."""
    distinct = {row[c] for row in rows for c in castles}
    doubtful = sorted(cell for cell in distinct if number(cell) != number(cell, thousands=False))
    is_entry = [not summary_label(row) for row in rows]
    readings = []
    for thousands in (True, False) if doubtful else (True,):
        parsed: dict[str, Any] = {
            cell: cell if (n := number(cell, thousands)) is None else n for cell in distinct
        }
        parsed |= dict.fromkeys(BLANKS, "")
        plans = [[parsed[row[c]] for c in castles] for row in rows]
        totals = _totals((plan for plan, counted in zip(plans, is_entry, strict=True) if counted), divided)
        commonest = max(((count, total) for total, count in totals.items()), default=(0, 0))[1]
        readings.append(Reading(plans, totals, soldiers or commonest))
    best = max(readings, key=lambda reading: reading.on_budget)
    if any(other.on_budget == best.on_budget and other.budget != best.budget for other in readings):
        raise FieldError(
            f"The cell {doubtful[0]!r} could be thousands or a decimal. Set soldiers to settle it."
        )
    if not best.budget:
        raise FieldError(f"No row has whole numbers of soldiers in all of the columns {spell(castles)}.")
    if best.budget > MAX_SOLDIERS:
        raise FieldError(
            f"The most common total is {best.budget:,} soldiers, but the limit is {MAX_SOLDIERS:,}."
        )
    return best


def _totals(plans: Iterable[list[Any]], divided: bool = True) -> Counter[int]:
    """Count the whole totals of the rows that have only blanks and numbers, whole unless soldiers may be `divided`."""
    filled, allowed = (list(filter(None, plan)) for plan in plans), {int, float} if divided else {int}
    sums = (
        round(sum(cells), 6)
        for cells in filled
        if cells and set(map(type, cells)) <= allowed and min(cells) > 0
    )
    return Counter(int(total) for total in sums if total % 1 == 0)


def find_strays(
    rows: list[list[str]], reading: Reading, table: Table, castles: list[int], rules: Rules
) -> dict[int, str]:
    """Return, by position, why any row is no entry, or has more numbers than there are castles."""
    after = max(castles) + 1
    spare = after < len(table.labels) and not table.labels[after]
    spare = spare and 2 * sum(map(is_number, table.filled(after))) < len(table.rows)
    faults = {}
    for i, (row, plan) in enumerate(zip(rows, reading.plans, strict=True)):
        # Someone may be called Max or Worth. Such a row stays if it meets the budget and lies among the entries.
        if (label := summary_label(row)) and (
            _totals([plan]) != Counter([reading.budget]) or _is_at_an_end(i, label, rows)
        ):
            faults[i] = f"it is labelled {label!r}, so it is not taken for an entry"
        elif row == table.labels:
            faults[i] = "it repeats the header"
        elif spare and is_number(row[after]):
            faults[i] = f"it has an extra number, {row[after]}, after the last castle"
    # The castles' values are often typed under the header, in a row with no name.
    first = reading.plans[0]
    nameless = not rows[0][0] and 0 not in castles and all(row[0] for row in rows[1:])
    if nameless and (tuple(first) == rules.values or _totals([first]) != Counter([reading.budget])):
        faults.setdefault(0, "it has no name and lies under the header, like a row of castle values")
    return faults


def _is_at_an_end(position: int, label: str, rows: list[list[str]]) -> bool:
    return position in (0, len(rows) - 1) and label.casefold() not in ("max", "min")


def fill_blanks(plans: list[list[Any]], rules: Rules) -> tuple[list[int], dict[int, str]]:
    """Write zeros for blanks where the row then meets the budget. Return those rows, and why the others fail."""
    filled, faults = [], {}
    for i, plan in enumerate(plans):
        if "" not in plan:
            continue
        zeroed = [cell or 0 for cell in plan]
        if fault := rules.fault(zeroed):
            faults[i] = fault
        elif set(plan) == {""}:
            faults[i] = "all its castles are blank"
        elif sum(zeroed) < rules.soldiers - 1e-9:
            sent = f"{sum(zeroed):,} of the {rules.soldiers:,} soldiers"
            faults[i] = f"castle {plan.index('') + 1} is blank, and the rest send only {sent}"
        else:
            plan[:] = zeroed
            filled.append(i)
    return filled, faults
