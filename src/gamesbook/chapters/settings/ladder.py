"""The parameters of the ladder chapters, and the game that those describe."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from gamesbook import ladder
from gamesbook.chapters.parameters import defined_in, flag, fraction, items, number, text, whole
from gamesbook.chapters.settings import Settings
from gamesbook.ladder.ladders import check_threshold
from gamesbook.ladder.matches import MAX_GAMES
from gamesbook.ladder.results import load_results
from gamesbook.ladder.uct import EXPLORATION, MAX_ITERATIONS, check_exploration


def _game(name: str, value: Any) -> str | ladder.Game:
    return value if isinstance(value, ladder.Game) else text(name, value)


def _exploration(name: str, value: Any) -> float:
    return check_exploration(number(name, value))


def _seconds(name: str, value: Any) -> int | float:
    if (seconds := number(name, value)) <= 0:
        raise ValueError(f"{name} must be a positive number of seconds, not {value!r}.")
    return seconds


def _options(name: str, value: Any) -> dict[str, Any]:
    """Accept a dict, or text such as "size=4,swap=true" or "size:4,swap:true"."""
    if isinstance(value, Mapping):
        return {text(f"Each name in {name}", key): each for key, each in value.items()}
    words = items(re.sub(r"\s*[=:]\s*", "=", text(name, value)))
    pairs = [word.split("=") for word in words]
    if any(len(pair) != 2 for pair in pairs) or len(dict(pairs)) < len(pairs):
        raise ValueError(f"{name} must give each name one value, as in size=4,swap=true, not {value!r}.")
    named = {"true": True, "false": False, "none": None}
    return {key: named[word.lower()] if word.lower() in named else number(key, word) for key, word in pairs}


@dataclass(frozen=True, kw_only=True)
class LadderSettings(Settings):
    """The parameters of the ladder chapters."""

    game: Annotated[str | ladder.Game, _game] = "tic_tac_toe"
    options: Annotated[dict[str, Any] | None, _options] = None
    threshold: Annotated[float, fraction] = 0.6
    max_iterations: Annotated[int | None, whole(2, MAX_ITERATIONS)] = 2000
    time_limit: Annotated[float | None, _seconds] = None
    games: Annotated[int, whole(2, MAX_GAMES)] = 1000
    exploration: Annotated[float | None, _exploration] = None
    sequential: Annotated[bool, flag] = False
    checkpoint: Annotated[str | None, text] = None
    seed: Annotated[int, whole(0)] = 0
    results: Annotated[str | None, text] = None

    @property
    def uct_constant(self) -> float:
        """The `exploration` constant, or the usual one if none is given."""
        return EXPLORATION if self.exploration is None else self.exploration

    def check(self, chapters: Collection[str]) -> None:
        if "ladder/levels" in chapters:
            check_threshold(self.threshold, self.games)
            ladder.survey(self.load_game(), games=100)  # a mistake in the rules shows only in play
        if self.results:
            load_results(self.results)

    def load_game(self) -> ladder.Game:
        """Return a `Game`, a built-in game with its options, or the game that "FILE.py:NAME" names."""
        game = self.game
        if isinstance(game, str) and ".py" not in game:
            return ladder.game(game, **self.options or {})
        if self.options:
            raise ValueError("options are for the built-in games. Set your own game's where you define it.")
        if isinstance(game, ladder.Game):
            return game
        file, _, name = game.rpartition(":")
        if not file.endswith(".py") or not Path(file).is_file():
            raise ValueError(
                f"game must name a Python file and a Game in it, such as my.py:game, not {game!r}."
            )
        own = defined_in(file, name, "game")
        if not isinstance(own, ladder.Game):
            raise ValueError(f"{name} in {file} must be a ladder.Game, not a {type(own).__name__}.")
        return own
