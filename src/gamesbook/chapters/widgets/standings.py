"""Every entrant's place, with a search box, and any entrant's matches, castle by castle."""

import base64
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook.blotto import Field, matches
from gamesbook.chapters.page import percent
from gamesbook.chapters.widgets import Widget, embed, render

MAX_LISTED = 20_000
MAX_NUMBERS = 1_000_000  # entries x castles, for the plans to go into the page
MAX_REPLAYED = 3000  # entries, where the page cannot play the matches and must hold their results
MAX_GRID = 24
_EXACT = 2**52  # JavaScript adds whole numbers exactly below this


def standings_table(field: Field, table: pd.DataFrame, hide_plans: bool = False) -> Widget:
    """Return the tool for a `field` and its standings `table`. With `hide_plans`, it holds no plan at all."""
    rules, plans = field.rules, field.plans[table.index]
    data: dict[str, Any] = {}
    if not hide_plans and plans.size <= MAX_NUMBERS and len(table) <= MAX_LISTED:
        castles = field.castle_names or range(1, rules.castles + 1)
        data = {"plans": plans.tolist(), "castles": list(castles), "values": list(map(float, rules.values))}
        if rules.scoring is None and 2 * sum(rules.whole_values) < _EXACT:
            data |= {"whole": rules.whole_values, "share": 0.5 * (rules.ties == "split")}
    if "whole" not in data and len(table) <= MAX_REPLAYED:
        data["results"] = _packed(_results(field, table))
    columns = {"#": table["place"], "name": labels(table), rules.measure: table["score"].map(percent)}
    columns |= {"won": table["wins"], "tied": table["ties"], "lost": table["losses"]}
    opens = "whole" in data or "results" in data
    missing = "matches" if not opens else "" if hide_plans or "plans" in data else "plans"
    return _searchable("The standings", columns, data if opens else {}, missing)


def season_table(season: pd.DataFrame) -> Widget:
    """Return the table of `blotto.season`, with a search box."""
    places = season.filter(like="round_").astype("string").fillna("\N{EN DASH}").agg(", ".join, axis=1)
    columns = {"#": season["place"], "name": season["name"], "points": season["points"], "places": places}
    return _searchable("The season", columns, {}, "")


def _searchable(label: str, columns: dict[str, Any], data: dict[str, Any], missing: str) -> Widget:
    rows = list(zip(*columns.values(), strict=True))
    shown = {"headings": list(columns), "rows": rows[:MAX_LISTED], "entries": len(rows)}
    return embed("standings", label, data, **shown, opens=bool(data), missing=missing)


def head_to_head(field: Field, table: pd.DataFrame) -> Widget:
    """Return the result of every match, as a grid in the order of the standings `table`."""
    rows = zip(labels(table), _results(field, table).tolist(), strict=True)
    return render("grid.html", rows=list(rows))


def labels(table: pd.DataFrame) -> list[str]:
    """Return the names, with its row in the file after any that is blank or repeated."""
    names = table["name"] if "name" in table else pd.Series("", table.index)
    return [
        f"Row {row}" if not name else f"{name} (row {row})" if repeated else name
        for name, row, repeated in zip(names, table["row"], names.duplicated(keep=False), strict=True)
    ]


def _results(field: Field, table: pd.DataFrame) -> NDArray[np.int8]:
    """Return 1, 0 or -1 for each entry against each other, in the order of the `table`."""
    plans, results = field.plans[table.index], np.zeros((len(table), len(table)), np.int8)
    for row in range(1, len(plans)):
        results[row, :row] = np.sign(np.subtract(*matches.points(plans[row], plans[:row], field.rules)))
    return results - results.T


def _packed(results: NDArray[np.int8]) -> str:
    """Return the results below the diagonal as base64, five to a byte. See standings.js."""
    digits = results[np.tri(len(results), k=-1, dtype=bool)] + 1
    fives = np.pad(digits, (0, -len(digits) % 5)).reshape(-1, 5)
    return base64.b64encode((fives @ 3 ** np.arange(5)).astype(np.uint8).tobytes()).decode()
