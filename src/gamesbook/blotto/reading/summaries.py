"""Find the rows that are no entries: a repeated header, the castles' points, and totals or averages.

A label only raises the question, since someone may be called Max or Average Joe. The row's numbers and its place
answer it. If they cannot, the row plays, with a caution.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gamesbook.blotto.reading import labels
from gamesbook.blotto.reading.cells import is_number
from gamesbook.blotto.reading.entries import Entries
from gamesbook.blotto.reading.rows import Reading
from gamesbook.blotto.reading.wording import list_rows

_END = 12  # summaries are looked for among so many rows at each end


@dataclass
class Summaries:
    """Why each such row is no entry, by position, and the castles' points if a row states them."""

    reasons: dict[int, str] = field(default_factory=dict)
    points: tuple[float, ...] | None = None
    cautions: list[str] = field(default_factory=list)


def find_summaries(
    entries: Entries, reading: Reading, names: list[str], values: tuple[float, ...]
) -> Summaries:
    """Judge each row of `entries`. `values` are the castles' points, as far as they are known."""
    found, plans, sums = Summaries(), reading.plans, reading.sums
    tags = [name or labels.row_label(row) for name, row in zip(names, entries.rows, strict=True)]
    for i, (row, n) in enumerate(zip(entries.rows, entries.numbers, strict=True)):
        if row == entries.table.labels:
            found.reasons[i] = "it repeats the header"
        elif n in entries.strays:
            found.reasons[i] = entries.strays[n]
        elif labels.is_summary(tags[i]) and sums[i] != reading.budget:
            found.reasons[i] = _labelled(tags[i])
        elif isinstance(plans[i][0], str) and n not in entries.faults and not _is_attempt(plans[i]):
            found.reasons[i] = "it has no numbers" if any(plans[i]) else "all its castles are blank"

    order = [i for i in range(len(plans)) if i not in found.reasons and sums[i] is not None]
    order = [i for i in order if entries.numbers[i] not in entries.faults]
    ends = [_while_labelled(side[:_END], tags) for side in (order, order[::-1])]
    body = [i for i in order if i not in ends[0] and i not in ends[1]]
    doubtful = []
    for i in sorted({*ends[0], *ends[1]}):
        statistic = labels.statistic(tags[i])
        if labels.is_summary(tags[i]):
            found.reasons[i] = _labelled(tags[i])
        elif statistic and _equals(statistic, plans, i, body):
            found.reasons[i] = f"it is labelled as a summary, and holds each castle's {statistic}"
        elif labels.mentions_worth(tags[i]) and tuple(plans[i]) == values:
            found.reasons[i] = "it holds the castles' points"
        elif statistic not in ("max", "min") and (len(body) > 1 or not body):
            doubtful.append(i)

    if len(body) > 1:
        first, last = body[0], body[-1]
        is_short = sums[first] != reading.budget and 2 * reading.on_budget >= len(body)
        is_nameless = not entries.rows[first][0] and all(entries.rows[i][0] for i in body[1:])
        if is_nameless and 0 not in entries.castles and (is_short or tuple(plans[first]) == values):
            found.reasons[first] = "it has no name and lies under the header, like a row of castle values"
        elif is_short and len(body) > 2 and tuple(plans[first]) == values:
            found.reasons[first] = "it holds the castles' points"
        elif is_short and reading.on_budget == len(body) - 1 > 1 and _is_a_scale(plans[first]):
            doubtful.append(first)
        others = [i for i in body[:-1] if i not in found.reasons]
        if (sums[last] or 0) > reading.budget and _equals("sum", plans, last, others):
            found.reasons[last] = "it holds each castle's sum"
        elif len(others) > 2 and len(set(plans[last])) > 2 and _equals("mean", plans, last, others):
            doubtful.append(last)

    stated = [plans[i] for i in found.reasons if labels.is_worth(tags[i]) and sums[i] and "" not in plans[i]]
    found.points = tuple(stated[0]) if len(stated) == 1 and min(stated[0]) >= 0 else None
    if doubtful:
        rows = list_rows([entries.numbers[i] for i in doubtful])
        found.cautions.append(
            f"A summary or the castles' points may be playing as an entry: {rows}. If so, delete it."
        )
    return found


def _labelled(tag: str) -> str:
    return f"it is labelled {tag!r}, so it is not taken for an entry"


def _is_a_scale(plan: list[Any]) -> bool:
    return all(plan) and len(set(plan)) > 2 and sorted(plan) in (plan, plan[::-1])


def _is_attempt(plan: list[Any]) -> bool:
    """Say whether anything in a row's castles was meant as a plan."""
    return any(not isinstance(cell, str) or is_number(cell[:1]) or cell[:1] == "#" for cell in plan)


def _while_labelled(positions: list[int], tags: list[str]) -> list[int]:
    """Return the first few `positions`, for as long as their labels have a summary's word in them."""
    plain = (
        n
        for n, i in enumerate(positions)
        if not (labels.statistic(tags[i]) or labels.mentions_worth(tags[i]))
    )
    return positions[: next(plain, len(positions))]


def _equals(statistic: str, plans: list[list[Any]], position: int, others: list[int]) -> bool:
    """Say whether a row holds that statistic of the other rows, give or take rounding."""
    if len(others) < 2:
        return False
    row, *table = ([cell or 0 for cell in plans[i]] for i in (position, *others))
    return bool(np.all(np.abs(getattr(np, statistic)(table, axis=0) - row) <= 0.5))
