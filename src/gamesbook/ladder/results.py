"""The stored ladders, joined with the exact solutions and the sizes of their games."""

from math import comb, perm
from pathlib import Path
from typing import Any

import pandas as pd

from gamesbook import stored
from gamesbook._core.resources import DATA

RESULTS = {1: "first player", 0: "draw", -1: "second player"}
YARDSTICKS = (  # the games that a reader is likely to know
    "Tic Tac Toe",
    "Dots and Boxes",
    "Hex 5x5",
    "Go, komi 7.5",
    "Connect Four 7x6",
    "Othello 6x6",
    "Mancala",
    "Pig",
)

# Upper bounds on the states of the games that are too large to list: every arrangement, legal or not, and a mover.
_STATES_AT_MOST = {
    "Hex 5x5": 2 * 3**25,
    "Hex 5x5 with swap": 2 * 3**25,
    "27": 2 * comb(18 + 8, 8) * comb(18, 9),
    "Tak": 2 * 2**9 * sum(comb(a + b + 8, 8) * comb(a + b, a) for a in range(11) for b in range(11)),
    "Connect Four 7x6": 2 * 3**42,
    "Othello 6x6": 2 * 3**36,
    "Mancala": 2 * comb(48 + 13, 13),
    "Pig": 2 * 2 * 106**3,
    "Proteus": 2
    * 4**3
    * sum(comb(9, t) * perm(9, t) * comb(6, p) * perm(t, p) for t in range(10) for p in range(7)),
}


def load_results(folder: str | None) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return our ladders with their exact solutions, the repeated ladders, and the article's figures.

    A result that `folder` lacks is taken from the book's own.
    """
    names, own = ("ladder-games", "ladder-solutions", "ladder-repeats"), Path(folder or DATA).expanduser()
    folders = [own if (own / f"{name}.json").is_file() else DATA for name in names]
    if own not in folders:
        raise ValueError(
            f"{own} holds no results. Make some with: gamesbook experiment ladder-games --out {own}"
        )
    games, solutions, repeats = (stored.load(*each)[0] for each in zip(names, folders, strict=True))
    solutions = solutions.rename(columns={"budget": "budget_for_perfection"})
    ours = games.set_index("game").join(solutions.set_index("game"))
    ours["depth"] = ours["levels"].astype(str) + ours["converged"].map({True: "", False: "+"})
    ours["rungs"] = [[1, *(each["iterations"] for each in won)] for won in ours["promotions"]]
    ours["chain"] = pd.Series(
        {name: pd.DataFrame(rows).set_index("iterations") for name, rows in ours["chain"].items()}
    )
    ours["result"] = ours["commonest"].map(RESULTS).where(ours["converged"], "open")
    ours["exact"] = ours["value"].map(RESULTS)
    ours["bits"] = [_bits(str(name), row) for name, row in ours.iterrows()]
    return ours, repeats, pd.read_csv(DATA / "ladder-article.csv", index_col="game", dtype={"levels": str})


def _bits(name: str, row: "pd.Series[Any]") -> str:
    """Return the bits needed to number a game's states."""
    if pd.isna(row["states"]):
        return f"≤{(_STATES_AT_MOST[name] - 1).bit_length()}"
    views = 8 if row["symmetries_merged"] else 1
    return "≤" * (views > 1) + str((views * int(row["states"]) - 1).bit_length())
