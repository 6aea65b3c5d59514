"""What the ladder chapters share: their parameters, the game that those describe, and the stored results."""

import re
from collections.abc import Mapping
from math import comb, perm
from pathlib import Path
from typing import Any

import pandas as pd

from gamesbook import ladder, stored
from gamesbook._core.resources import DATA
from gamesbook.chapters.parameters import Converter, defined_in, flag, fraction, number, optional, text, whole
from gamesbook.ladder.ladders import check_threshold
from gamesbook.ladder.matches import MAX_GAMES
from gamesbook.ladder.uct import MAX_ITERATIONS, check_exploration

RESULTS = {1: "first player", 0: "draw", -1: "second player"}

# Upper bounds on the states of the games that are too large to list: every arrangement, legal or not, and a mover.
_STATES_AT_MOST = {
    "Hex 5x5": 2 * 3**25,
    "Hex 5x5 with swap": 2 * 3**25,
    "27": 2 * comb(18 + 8, 8) * comb(18, 9),
    "Tak": 2 * 2**9 * sum(comb(a + b + 8, 8) * comb(a + b, a) for a in range(11) for b in range(11)),
    "Proteus": 2
    * 4**3
    * sum(comb(9, t) * perm(9, t) * comb(6, p) * perm(t, p) for t in range(10) for p in range(7)),
}


def _seconds(name: str, value: Any) -> int | float:
    if (seconds := number(name, value)) <= 0:
        raise ValueError(f"{name} must be a positive number of seconds, not {value!r}.")
    return seconds


def _options(name: str, value: Any) -> dict[str, Any]:
    """Accept a dict, or text such as "size=4,swap=true" or "size:4,swap:true"."""
    if isinstance(value, Mapping):
        return dict(value)
    words = re.split(r"\s*,\s*|\s+", re.sub(r"\s*[=:]\s*", "=", text(name, value).strip()))
    pairs = [word.split("=") for word in words]
    if any(len(pair) != 2 for pair in pairs) or len(dict(pairs)) < len(pairs):
        raise ValueError(f"{name} must give each name one value, as in size=4,swap=true, not {value!r}.")
    named = {"true": True, "false": False, "none": None}
    return {key: named[word.lower()] if word.lower() in named else number(key, word) for key, word in pairs}


PARAMETERS: dict[str, Converter] = {
    "game": text,
    "options": optional(_options),
    "threshold": fraction,
    "max_iterations": whole(2, MAX_ITERATIONS),
    "time_limit": optional(_seconds),
    "games": whole(2, MAX_GAMES),
    "exploration": optional(lambda name, value: check_exploration(number(name, value))),
    "sequential": flag,
    "checkpoint": optional(text),
    "seed": whole(0),
    "results": optional(text),
}


def preflight(settings: Mapping[str, Any]) -> None:
    """Check the parameters that depend on each other, and play a few games, so that mistakes cost no kernel."""
    if "game" in settings:
        check_threshold(settings["threshold"], settings["games"])
        ladder.survey(load_game(settings["game"], settings["options"]), games=100)
    if settings.get("results"):
        load_results(settings["results"])


def load_game(game: Any, options: Any) -> ladder.Game:
    """Return a `Game`, a built-in game with its options, or the game that "FILE.py:NAME" names."""
    chosen = PARAMETERS["options"]("options", options) or {}
    if not isinstance(game, ladder.Game) and ".py" not in text("game", game):
        return ladder.game(str(game), **chosen)
    if chosen:
        raise ValueError("options are for the built-in games. Set your own game's where you define it.")
    if isinstance(game, ladder.Game):
        return game
    file, _, name = str(game).rpartition(":")
    if not file.endswith(".py") or not Path(file).is_file():
        raise ValueError(f"game must name a Python file and a Game in it, such as my.py:game, not {game!r}.")
    own = defined_in(file, name, "game")
    if not isinstance(own, ladder.Game):
        raise ValueError(f"{name} in {file} must be a ladder.Game, not a {type(own).__name__}.")
    return own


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
