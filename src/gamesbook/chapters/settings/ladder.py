"""The parameters of the ladder chapters, and the game that those describe."""

import faulthandler
import inspect
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from joblib.externals import loky

from gamesbook import ladder
from gamesbook.chapters.parameters import defined_in, flag, fraction, items, number, text, whole
from gamesbook.chapters.settings import Settings
from gamesbook.ladder.ladders import check_threshold
from gamesbook.ladder.matches import MAX_GAMES
from gamesbook.ladder.results import load_results
from gamesbook.ladder.uct import EXPLORATION, MAX_ITERATIONS, check_exploration

Spec = str | ladder.Game | Callable[..., ladder.Game]

_OPENSPIEL = "openspiel:"


def game_spec(name: str, value: Any) -> Spec:
    """Accept a `Game`, a function that makes one, or text for `load_game`."""
    return value if isinstance(value, ladder.Game) or callable(value) else text(name, value)


def _exploration(name: str, value: Any) -> float:
    return check_exploration(number(name, value))


def seconds(name: str, value: Any) -> int | float:
    """Accept a positive number of seconds."""
    if (found := number(name, value)) <= 0:
        raise ValueError(f"{name} must be a positive number of seconds, not {value!r}.")
    return found


def game_options(name: str, value: Any) -> dict[str, Any]:
    """Accept a dict, or text such as "size=4,swap=true,shape=ring" or "size:4,swap:true"."""
    if isinstance(value, Mapping):
        return {text(f"Each name in {name}", key): each for key, each in value.items()}
    words = items(re.sub(r"\s*[=:]\s*", "=", text(name, value)))
    pairs = [word.split("=") for word in words]
    if any(len(pair) != 2 for pair in pairs) or len(dict(pairs)) < len(pairs):
        raise ValueError(f"{name} must give each name one value, as in size=4,swap=true, not {value!r}.")
    return {key: _option(word) for key, word in pairs}


def _option(word: str) -> Any:
    with suppress(ValueError):
        return number("", word)
    return {"true": True, "false": False, "none": None}.get(word.lower(), word.strip("'\""))


def load_game(spec: Spec, options: Mapping[str, Any] | str | None = None) -> ladder.Game:
    """Return the game that `spec` describes, with its `options`. Every game takes the option ``cap``.

    `spec` is a `Game`, a function that takes options and returns one, "FILE.py:NAME" for either of those, the name
    of a built-in game, or one of OpenSpiel's such as "openspiel:connect_four(rows=4,columns=5)".

    >>> load_game("hex", "size=4,cap=10")
    Game(name='Hex 4x4', cap=10)
    """
    spec, given = game_spec("game", spec), game_options("options", options) if options else {}
    if not isinstance(spec, str):
        return _made(spec, getattr(spec, "__name__", "The game"), given)
    if spec.startswith(_OPENSPIEL):
        return _made(lambda **rest: ladder.from_openspiel(spec.removeprefix(_OPENSPIEL), **rest), spec, given)
    if ".py" not in spec:
        return ladder.game(spec, **given)
    file, _, name = spec.rpartition(":")
    if not file.endswith(".py") or not Path(file).is_file():
        raise ValueError(f"game must name a Python file and a Game in it, such as my.py:game, not {spec!r}.")
    return _made(defined_in(file, name, "game"), f"{name} in {file}", given)


def _made(maker: Any, title: str, options: dict[str, Any]) -> ladder.Game:
    """Return `maker` if it is a game, or else what it makes of the `options`. Set the cap, unless it does."""
    if not (isinstance(maker, ladder.Game) or callable(maker)):
        raise ValueError(
            f"{title} must be a ladder.Game, or a function that returns one, not a {type(maker).__name__}."
        )
    parameters = [] if isinstance(maker, ladder.Game) else [*inspect.signature(maker).parameters.values()]
    names = [each.name for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    own = {name: value for name, value in options.items() if name != "cap" or name in names}
    unknown = [name for name in own if name not in names]
    if unknown and not any(each.kind == each.VAR_KEYWORD for each in parameters):
        remedy = "" if names else " For more, name a function that takes options and returns the Game."
        allowed = ", ".join(dict.fromkeys([*names, "cap"]))
        raise ValueError(f"{title} has no option {unknown[0]!r}. It takes {allowed}.{remedy}")
    needed = [each.name for each in parameters if each.name in names and each.default is each.empty]
    if missing := [name for name in needed if name not in own]:
        raise ValueError(
            f"{title} needs the option {missing[0]}. Give it, as in {missing[0]}=3, or give it a default. "
            "It must be a ladder.Game, or a function that returns one."
        )
    try:
        game = maker if isinstance(maker, ladder.Game) else maker(**own)
    except (Exception, SystemExit) as error:
        if isinstance(error, ValueError) and title.startswith(_OPENSPIEL):
            raise
        raise ValueError(f"{title} could not make a game with the options {own}: {error!r}") from error
    if not isinstance(game, ladder.Game):
        raise ValueError(f"{title} must return a ladder.Game, not a {type(game).__name__}.")
    return game if len(own) == len(options) else replace(game, cap=options["cap"])


def _try_apart(spec: str, options: dict[str, Any] | None) -> None:
    """Look for mistakes in a reader's rules, in a process that may crash alone. The kernel will then say why."""
    with suppress(BrokenExecutor), loky.ProcessPoolExecutor(1) as pool:
        for message in pool.submit(_try, spec, options).result():
            warnings.warn(message, stacklevel=2)


def _try(spec: str, options: dict[str, Any] | None) -> list[Warning | str]:
    faulthandler.disable()
    with warnings.catch_warnings(record=True) as heard:
        ladder.survey(load_game(spec, options), games=100)
    return [each.message for each in heard]


@dataclass(frozen=True, kw_only=True)
class LadderSettings(Settings):
    """The parameters of the ladder chapters. `time_limit` covers `ladder.build`, and not the rest of the page."""

    game: Annotated[Spec, game_spec] = "tic_tac_toe"
    options: Annotated[dict[str, Any] | None, game_options] = None
    threshold: Annotated[float, fraction] = 0.6
    max_iterations: Annotated[int | None, whole(2, MAX_ITERATIONS)] = 2000
    time_limit: Annotated[float | None, seconds] = None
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
            if isinstance(self.game, str) and ".py" in self.game:
                _try_apart(self.game, self.options)
            else:
                ladder.survey(self.load_game(), games=100)
        if self.results:
            load_results(self.results)

    def load_game(self) -> ladder.Game:
        """Return the game, with its options."""
        return load_game(self.game, self.options)
