"""A Sphinx extension that writes the rules of the games into ``book/ladder/rules.md``, from the games themselves."""

import inspect
import random
from importlib import import_module
from typing import Any

from gamesbook import ladder
from gamesbook.chapters.page import count, escape, joined
from gamesbook.chapters.widgets.ladder import sample_games
from gamesbook.ladder.positions import Position, position

MARKER = "% publishing/rulebook.py writes the rest of this page."


def setup(app: Any) -> dict[str, bool]:
    """Have Sphinx replace `MARKER` as it reads a page."""

    def fill(app: Any, name: str, source: list[str]) -> None:
        if MARKER in source[0]:
            source[0] = source[0].replace(MARKER, rulebook())

    app.connect("source-read", fill)
    return {"parallel_read_safe": True}


def rulebook() -> str:
    """Return Markdown: a table of the games, and a section for each."""
    games = {
        name: ladder.game(name) for name in sorted(ladder.GAMES, key=lambda name: ladder.game(name).name)
    }
    rows = [
        f"| [{escape(game.name)}](#{_anchor(name)}) | {game.cap or 'none'} |" for name, game in games.items()
    ]
    table = "\n".join(["| Game | Ply cap |", "|---|--:|", *rows])
    return "\n\n".join([table, *(_section(name, game) for name, game in games.items())])


def casual_game(game: ladder.Game, seed: int = 0) -> Position:
    """Return the end of a game between players who look two plies ahead, and otherwise move at random."""
    rng, here = random.Random(seed), position(game)
    while here.result is None:
        if odds := here.odds:
            here = here.after(*rng.choices(list(odds), list(map(float, odds.values()))))
            continue
        options = _next(here)
        rng.shuffle(options)
        win = 1 - 2 * here.player
        wins = (each for each in options if each.result == win)
        safe = (each for each in options if not _ends_in(each, -win))
        here = next(wins, None) or next(safe, options[0])
    return here


def _next(here: Position) -> list[Position]:
    return [here.after(move) for move in here.game.legal_moves(here.state, here.player)]


def _ends_in(here: Position, result: int) -> bool:
    """Tell whether the game has this `result`, or may have after the next move of the player whom it favours."""
    if here.result is not None or 1 - 2 * here.player != result:
        return here.result == result
    return any(each.result == result for each in _next(here))


def _anchor(name: str) -> str:
    return f"rules-{name.replace('_', '-')}"


def _switched_on(name: str, option: str) -> str:
    """Return the paragraphs that an option adds to a game's rules."""
    usual, changed = (ladder.game(name, **{option: on}).description.split("\n\n") for on in (False, True))
    added = " ".join(each for each in changed if each not in usual)
    return f"With `{option}=True`: {escape(added)}" if added else ""


def _section(name: str, game: ladder.Game) -> str:
    start, tool = position(game), sample_games({"A sample game": casual_game(game)})
    first_moves = [f"`{move}`" for move in start.moves.values()]
    create = import_module(f"gamesbook.ladder.games.{name}").create
    defaults = {key: each.default for key, each in inspect.signature(create).parameters.items()}
    options = [f"`{key}={value!r}`" for key, value in (defaults | {"cap": game.cap}).items()]
    parts = [
        f"({_anchor(name)})=\n## {escape(game.name)}",
        f"```text\n{start.picture}\n```",
        *map(escape, game.description.split("\n\n")),
        f"**The cap is {game.cap:,} plies.** If the game has not ended by then, it is a draw."
        if game.cap
        else "**There is no ply cap.**",
        f"The first player has {count(len(first_moves), 'opening move')}"
        + (f", such as {joined(first_moves[:3])}." if len(first_moves) > 3 else f": {joined(first_moves)}."),
        f'`ladder.game("{name}")` makes this game, with the option{"s" * (len(options) > 1)} {joined(options)}.',
        *(_switched_on(name, key) for key, value in defaults.items() if value is False),
        f'~~~~{{raw}} html\n<div class="text_html">{tool.html}</div>\n~~~~',  # the search quotes none of that class
    ]
    return "\n\n".join(parts)
