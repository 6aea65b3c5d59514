"""Type a plan, and see its record, its place and its best change against a field."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gamesbook.blotto import Field, Rules, matches
from gamesbook.chapters.page import listed
from gamesbook.chapters.widgets import Widget, embed, too_large

MAX_NUMBERS = 200_000  # distinct entries x castles
MAX_WORK = 10_000_000  # the same x castles again, which is done at every key
MAX_SCORED_CASTLES = 10  # under a scoring function, whose table goes into the page
_EXACT = 2**52  # JavaScript adds whole numbers exactly below this


def plan_scorer(field: Field, table: pd.DataFrame, plan: ArrayLike, *, recognise: bool = True) -> Widget:
    """Return the tool for a `field` and its standings `table`, showing `plan` at first.

    It gives an existing entry its own record, unless the field is weighted or `recognise` is false, as for a forecast.
    """
    rules = field.rules
    if rules.sees_soldiers:
        return Widget(
            "<p>A page cannot run your scoring function. To try a plan, set the parameter plan.</p>"
        )
    plans, first, which = np.unique(field.units, axis=0, return_index=True, return_inverse=True)
    if plans.size > min(MAX_NUMBERS, MAX_WORK // rules.castles) or (
        rules.scoring is not None and rules.castles > MAX_SCORED_CASTLES
    ):
        return too_large("tournament")
    result, measure = _measures(rules)
    total = int(field.whole_weights.sum())
    points = max(map(abs, measure.get("table", [2 * sum(rules.whole_values)])))
    if points * (total if rules.ranking == "points" else 1) >= _EXACT or total >= _EXACT:
        return too_large("tournament")
    data = {
        "field": plans.tolist(),
        "weights": np.bincount(which.ravel(), field.whole_weights).astype(np.int64).tolist(),
        "weight": 1 if field.weights is None else field.weights.sum() / total,
        "entries": len(field),
        "standings": sorted(table["score"].value_counts().items()),
        "budget": rules.units,
        "parts": rules.units // rules.soldiers,
        "result": result,
        "measure": measure,
        "unit": matches.payoff_unit(rules),
        "name": rules.measure,
        "entered": None,
    }
    if recognise and field.weights is None:
        entries = table.loc[first]
        names = [
            name or f"row {row:,}"
            for name, row in zip(entries.get("name", [""] * len(first)), entries["row"], strict=True)
        ]
        data["entered"] = list(zip(names, entries["score"].tolist(), entries["place"].tolist(), strict=True))
    return embed("blotto", "Score a plan", data, plan=listed(rules.check(plan)))


def _measures(rules: Rules) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return how to find who wins a match, and how to find what the ranking counts. See blotto.js."""
    if rules.scoring is not None:
        table = matches.table_of(rules)
        digits = {"gains": [[0, 3**castle, 2 * 3**castle] for castle in range(rules.castles)]}
        winners = np.sign(table.points - table.points[::-1])
        return digits | {"table": winners.tolist()}, digits | {"table": table.payoffs.tolist()}
    leads = [[-value, 0, value] for value in rules.whole_values]
    points = [[0, value * (rules.ties == "split"), 2 * value] for value in rules.whole_values]
    counted = points if rules.ranking == "points" else leads
    return {"gains": leads, "rule": "margin"}, {"gains": counted, "rule": rules.ranking}
