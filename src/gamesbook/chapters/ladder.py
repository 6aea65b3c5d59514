"""Tables of ladders, as the chapters write them."""

from typing import Any

import pandas as pd


def beside(ours: "pd.Series[Any]", theirs: "pd.Series[Any]", form: str = "{}") -> "pd.Series[str]":
    """Return our figures as text, each followed in brackets by the article's if it has one."""
    cells = {}
    for name, mine in ours.items():
        quoted = theirs.get(name)
        cells[name] = form.format(mine) + ("" if pd.isna(quoted) else f" [{form.format(quoted)}]")
    return pd.Series(cells)


def level_table(promotions: list[dict[str, int]]) -> pd.DataFrame:
    """Return the level table of a stored ladder, in the form of `readable`."""
    columns = ["iterations", "match", "wins", "draws", "losses"]
    won = pd.DataFrame(promotions, pd.RangeIndex(2, len(promotions) + 2), columns, float)
    won["games"] = won["wins"] + won["draws"] + won["losses"]
    won["score"] = (won["wins"] + won["draws"] / 2) / won["games"]
    return readable(won.reindex(pd.RangeIndex(1, len(won) + 2, name="level")).fillna({"iterations": 1}))


def readable(levels: pd.DataFrame) -> pd.DataFrame:
    """Return a table of levels as text, with Random's row left empty."""
    forms = dict.fromkeys(["iterations", "match", "games", "wins", "draws", "losses"], "{:,.0f}")
    forms |= {"score": "{:.1%}", "lower": "{:.2%}"}
    shown = {
        name: levels[name].map(form.format, na_action="ignore")
        for name, form in forms.items()
        if name in levels
    }
    return pd.DataFrame(shown, dtype=object).fillna("")
