"""Load a game of OpenSpiel, or say why it cannot be used."""

import difflib
import re
import subprocess
import sys
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import numpy as np
import pyspiel

from gamesbook.ladder._openspiel import trial

_TYPE = pyspiel.GameType
_PATIENCE = 60  # seconds
_KINDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}
_EXAMPLE = "'connect_four(rows=4,columns=5)'"


def names() -> list[str]:
    """Return the names of the registered games that suit a ladder."""
    return sorted(kind.short_name for kind in pyspiel.registered_games() if not _objections(kind))


def load(source: Any, options: dict[str, Any]) -> Any:
    """Return the game that `source` is or names, with `options` in place of its parameters."""
    if not isinstance(source, str | pyspiel.Game):
        raise ValueError(f"name must be text, such as {_EXAMPLE}, or a pyspiel.Game, not {source!r:.60}.")
    afresh = options or isinstance(source, str) or source.get_parameters().get("ansi_color_output")
    game: Any = _from_text(str(source), options) if afresh else source
    if objections := _objections(game.get_type(), game.num_players()):
        raise ValueError(
            f"OpenSpiel's {title(game)} {' and '.join(objections)}. A ladder needs a zero-sum game for two players "
            f"who take turns, with nothing hidden: {', '.join(names())}."
        )
    if game.new_initial_state().is_terminal():
        raise ValueError(f"OpenSpiel's {title(game)} is over before its first move. Change its parameters.")
    given = game.get_parameters()
    if given.get("swap") and given.get("num_rows") != given.get("num_cols"):  # it writes outside the board
        raise ValueError(
            f"OpenSpiel's {title(game)} swaps wrongly unless the board is square. Leave out swap."
        )
    return game


def title(game: Any) -> str:
    """Return the text that loads a game, without the parameter that keeps colour out of its pictures."""
    return re.sub(r"ansi_color_output=False,?", "", str(game)).replace(",)", ")").removesuffix("()")


def _objections(kind: Any, players: int | None = None) -> list[str]:
    players = players or min(max(2, kind.min_num_players), kind.max_num_players)
    faults = {
        f"is for {players} player{'s' * (players != 1)}": players != 2,
        "is not played in turns": kind.dynamics != _TYPE.Dynamics.SEQUENTIAL,
        "hides information": kind.information == _TYPE.Information.IMPERFECT_INFORMATION,
        "is not zero-sum": kind.utility != _TYPE.Utility.ZERO_SUM,
        "does not give the odds of its chance moves": kind.chance_mode == _TYPE.ChanceMode.SAMPLED_STOCHASTIC,
    }
    return [fault for fault, found in faults.items() if found]


def _from_text(text: str, options: dict[str, Any]) -> Any:
    given = _parse(text)
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if (name := given.pop("name", "")) not in kinds:
        close = difflib.get_close_matches(name.lower(), kinds)
        hint = f"Did you mean {' or '.join(close)}?" if close else f"Choose from {', '.join(names())}."
        raise ValueError(f"OpenSpiel has no game {name!r:.60}. {hint}")
    defaults = kinds[name].parameter_specification
    given = {key: _parameter(name, key, value, defaults) for key, value in (given | options).items()}
    risky = bool(given) or not kinds[name].default_loadable
    if "ansi_color_output" in defaults:
        given["ansi_color_output"] = False
    text = pyspiel.game_parameters_to_string({"name": name, **given})
    if risky and not name.startswith("python_"):  # which a new process has not registered
        _try_apart(text)
    return pyspiel.load_game(name, given)


def _parse(text: str) -> dict[str, Any]:
    text = re.sub(r"\s*([(),=])\s*", r"\1", text.strip())
    rest, found = text, 1
    while found:
        rest, found = re.subn(r"\((\w+=[^(),]*(,\w+=[^(),]*)*)?\)(?=[,)]|$)", "", rest)
    if not rest or re.search(r"[(),=]", rest):
        raise ValueError(f"{text!r:.80} is not the name of a game. Write it as in {_EXAMPLE}.")
    try:
        return dict(pyspiel.game_parameters_from_string(text))
    except (RuntimeError, ValueError, IndexError) as error:
        raise ValueError(f"OpenSpiel cannot read {text!r:.80}: {error}. Write it as in {_EXAMPLE}.") from None


def _parameter(name: str, key: str, value: Any, defaults: dict[str, Any]) -> Any:
    """Return a parameter in the very type that OpenSpiel insists on."""
    if key not in defaults:
        takes = f"It takes {', '.join(defaults)}" if defaults else "It takes none"
        raise ValueError(
            f"OpenSpiel's {name} has no parameter {key!r}. {takes}; cap is an argument of its own."
        )
    kind = type(defaults[key])
    if kind is dict and isinstance(value, str | pyspiel.Game):  # the game inside a wrapper, such as misere
        return _parse(str(value))
    if isinstance(value, bool | np.bool_):
        fits = kind is bool
    else:
        fits = isinstance(value, {int: Integral, float: Real}.get(kind, kind))
    if not fits or (kind is int and abs(value) >= 2**31):
        wanted = _KINDS.get(kind, "a game")
        raise ValueError(f"In {name}, {key} must be {wanted}, such as {defaults[key]!r}, not {value!r:.60}.")
    return kind(value)


@lru_cache(maxsize=256)
def _try_apart(text: str) -> None:
    command = [sys.executable, "-P", trial.__file__, text]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_PATIENCE)
    except subprocess.TimeoutExpired:
        raise ValueError(f"OpenSpiel hangs on {title(text)}. Change its parameters.") from None
    if done.returncode:
        said = re.sub(r"\S+\.(cc|h):\d+ ", "", " ".join(done.stdout.split()))[:300].rstrip(".")
        fault = f"cannot play {title(text)}: {said}" if said else f"crashes on {title(text)}"
        raise ValueError(f"OpenSpiel {fault}. Change its parameters.")
