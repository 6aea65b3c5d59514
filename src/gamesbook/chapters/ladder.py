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


def winners(results: "pd.Series[Any]", missing: str = "unsolved") -> "pd.Series[str]":
    """Return results in one word each, such as "first" for "first player"."""
    return results.map(lambda result: missing if pd.isna(result) else result.removesuffix(" player"))


def ladder_table(games: pd.DataFrame, article: pd.DataFrame) -> pd.DataFrame:
    """Return the levels and the results of some stored games, with the article's figures in brackets."""
    table = {
        "levels": beside(games["depth"], article["levels"]),
        "last level": beside(games["last_level"], article["last_level"], "{:,.0f}"),
        "budget": games["budget"].map("{:,}".format),
        "UCT's result": beside(games["result"], article["result"]),
        "exact result": games["exact"].fillna("not solved"),
        "winner": winners(games["exact"]),
    }
    return pd.DataFrame(table).rename_axis("game")


def size_table(games: pd.DataFrame, article: pd.DataFrame) -> pd.DataFrame:
    """Return the sizes of some stored games, with the article's figures in brackets."""
    table = {
        "cells": games["cells"],
        "length": beside(games["length"], article["length"], "{:.1f}"),
        "branching": beside(games["branching"], article["branching"], "{:.1f}"),
        "log orders": beside(games["log_orders"], article["log_space"], "{:.1f}"),
        "states": games["states"].map("{:,.0f}".format, na_action="ignore").fillna("not listed"),
        "state bits": beside(games["bits"], article["bits"].dropna().astype(int)),
    }
    return pd.DataFrame(table).rename_axis("game")


def solution_table(games: pd.DataFrame) -> pd.DataFrame:
    """Return the exact results of some solved games, with the first moves that keep them."""
    table = {
        "exact result": games["exact"],
        "plies to win": games["plies"].map(lambda plies: f"{plies:.0f}" if plies else ""),
        "best first moves": [_best_moves(row) for _, row in games.iterrows()],
        "winner": winners(games["exact"]),
    }
    return pd.DataFrame(table).rename_axis("game")


def _best_moves(row: "pd.Series[Any]") -> str:
    best = row["best_moves"]
    if row["value"] < 0:
        return "none"
    if len(best) == row["first_moves"]:
        return "all"
    return "; ".join(best) if len(best) <= 5 else f"{len(best)} of {row['first_moves']:.0f}"


def perfection_table(games: pd.DataFrame) -> pd.DataFrame:
    """Return the iterations of near-perfect play in some solved games, cheapest first."""
    needed, whole = games["near_perfect"].where(games["near_perfect"] > 0), "{:,.0f}".format
    never = "over " + games["budget_for_perfection"].map(whole)
    table = {
        "states": games["states"].map(whole),
        "last level": games["last_level"].map(whole) + games["converged"].map({True: "", False: "+"}),
        "near-perfect": needed.map(whole).where(needed.notna(), never),
    }
    return pd.DataFrame(table).loc[games.assign(needed=needed).sort_values(["needed", "states"]).index]


def seed_table(full: pd.DataFrame, sequential: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each game that was climbed with many seeds, by full and by sequential matches."""
    runs = full.groupby("game", sort=False)
    table = {
        "mean levels": runs["levels"].mean(),
        "if sequential": sequential.groupby("game")["levels"].mean(),
        "last level": runs["last_level"].agg(lambda each: f"{each.min():,} to {each.max():,}"),
        "budget": runs["budget"].max().map("{:,}".format),
        "converged": runs["converged"].agg(lambda each: f"{each.sum()} of {len(each)}"),
    }
    return pd.DataFrame(table, runs.size().index)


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
