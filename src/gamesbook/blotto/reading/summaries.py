"""Find the rows that are no entries: a repeated header, the castles' points, and totals or averages.

A label only raises the question, since someone may be called Max or Average Joe. The row's numbers and its place
answer it. If they cannot, the row plays, with a caution.
"""

from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from gamesbook.blotto.field import FieldError
from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import EMAIL, is_number
from gamesbook.blotto.reading.entries import Entries
from gamesbook.blotto.reading.notes import Caution, list_rows
from gamesbook.blotto.reading.points import Points, points_in
from gamesbook.blotto.reading.rows import Reading
from gamesbook.blotto.reading.runs import plan_length

_END = 12  # summaries are looked for among so many rows at each end
_POINTS = "it holds the castles' points"


class Summaries(NamedTuple):
    """Why each such row is no entry, by position; the castles' points if a row states them; and any cautions."""

    reasons: dict[int, str]
    points: Points | None
    notes: list[str]


def find_summaries(entries: Entries, reading: Reading, names: list[str], values: Points) -> Summaries:
    """Judge each row of `entries`. `values` are the castles' points, as far as they are known."""
    plans, sums, numbers = reading.plans, reading.sums, entries.numbers
    tags = [
        EMAIL.sub("", name or labels.row_label(row)) for name, row in zip(names, entries.rows, strict=True)
    ]
    reasons = dict.fromkeys(range(entries.above), "it stands above the header")
    stated, late, doubtful, notes = [], [], [], list[str]()
    for i, row in enumerate(entries.rows[entries.above :], start=entries.above):
        if row == entries.table.labels:
            reasons[i] = "it repeats the header"
        elif sums[i] is None and any(row) and sorted(row) == sorted(entries.table.labels):
            raise FieldError(
                f"Row {numbers[i]} repeats the header in another order. Give all rows one order."
            )
        elif sums[i] is None and (worth := points_in([row[c] for c in entries.castles], reading.budget)):
            reasons[i] = _POINTS
            stated.append(worth)
        elif sums[i] != reading.budget and labels.is_summary(tags[i]):
            reasons[i] = _labelled(tags[i])
        elif sums[i] is None and numbers[i] not in entries.faults and not _is_attempt(plans[i]):
            reasons[i] = "it has no numbers" if any(plans[i]) else "all its castles are blank"
            late += [numbers[i]] * any(plan_length(cell) >= len(values) for cell in row)

    order = [i for i, n in enumerate(numbers) if not (i in reasons or sums[i] is None or n in entries.faults)]
    ends = {i for side in (order, order[::-1]) for i in takewhile(lambda i: _hints(tags[i]), side[:_END])}
    body = [i for i in order if i not in ends]
    for i in sorted(ends):
        statistic = labels.statistic(tags[i])
        if labels.is_summary(tags[i]):
            reasons[i] = _labelled(tags[i])
        elif statistic and _equals(statistic, plans, i, body):
            reasons[i] = f"it is labelled as a summary, and holds each castle's {statistic}"
        elif labels.mentions(tags[i], labels.WORTH) and tuple(plans[i]) == values:
            reasons[i] = _POINTS
        elif statistic not in ("max", "min") and len(body) != 1:
            doubtful.append(i)

    # With no label to go by, the first row may be the points, and the last a statistic.
    if len(body) > 1:
        first, last = body[0], body[-1]
        is_short = sums[first] != reading.budget and 2 * reading.on_budget >= len(body)
        nameless = [i for i in body if not (names[i] or entries.rows[i][0] or 0 in entries.castles)]
        is_nameless = nameless == [first]
        if tuple(plans[first]) == values and (is_nameless or (is_short and len(body) > 2)):
            reasons[first] = _POINTS
        elif is_nameless and is_short:
            reasons[first] = "it has no name and lies under the header, like a row of castle values"
            note = f"Row {numbers[first]} has no name, and does not play."
            notes.append(Caution(f"{note} If it holds the castles' points, set values."))
        elif is_nameless or (
            is_short and reading.on_budget == len(body) - 1 > 1 and _is_a_scale(plans[first])
        ):
            doubtful.append(first)
        others = [i for i in body[:-1] if i not in reasons]
        if (sums[last] or 0) > reading.budget and _equals("sum", plans, last, others):
            reasons[last] = "it holds each castle's sum"
        elif (nameless == [last] or (len(others) > 2 and len(set(plans[last])) > 2)) and _equals(
            "mean", plans, last, others
        ):
            doubtful.append(last)

    if doubtful:
        what, rows = "A summary, an example or the castles' points", list_rows([numbers[i] for i in doubtful])
        notes.append(Caution(f"{what} may be playing as an entry: {rows}. If so, delete it."))
    if late:
        note = f"A remark holds what may be a plan, which is not used: {list_rows(late)}."
        notes.append(Caution(f"{note} If it should play, enter it like the others."))
    stated += [
        tuple(plans[i]) for i in reasons if labels.is_worth(tags[i]) and sums[i] and "" not in plans[i]
    ]
    return Summaries(reasons, stated[0] if len(stated) == 1 and min(stated[0]) >= 0 else None, notes)


def _hints(tag: str) -> bool:
    """Say whether a row's label has a summary's word in it."""
    return bool(labels.statistic(tag)) or labels.mentions(tag, f"{labels.WORTH}|{labels.INSTRUCTION}")


def _labelled(tag: str) -> str:
    return f"it is labelled {tag!r}, so it is not taken for an entry"


def _is_a_scale(plan: list[Any]) -> bool:
    return all(plan) and len(set(plan)) > 2 and sorted(plan) in (plan, plan[::-1])


def _is_attempt(plan: list[Any]) -> bool:
    """Say whether anything in a row's castles was meant as a plan."""
    return any(not isinstance(cell, str) or is_number(cell[:1]) or cell[:1] == "#" for cell in plan)


def _equals(statistic: str, plans: list[list[Any]], position: int, others: list[int]) -> bool:
    """Say whether a row holds that statistic of the other rows, give or take rounding."""
    if len(others) < 2:
        return False
    row, *table = ([cell or 0 for cell in plans[i]] for i in (position, *others))
    return bool(np.all(np.abs(getattr(np, statistic)(table, axis=0) - row) <= 0.5))
