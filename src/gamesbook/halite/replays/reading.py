"""Reading Kaggle's replays, and the compact files of the champion's games."""

import gzip
import json
import lzma
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from gamesbook._core.checks import whole_number
from gamesbook.halite.engine.board import check_configuration
from gamesbook.halite.engine.ids import UNKNOWN, to_log, unit_number
from gamesbook.halite.engine.state import State
from gamesbook.halite.replays.replay import FAULTS, Fault, Replay, activity, decided, simulate, stack
from gamesbook.halite.replays.writing import SCHEMA_VERSION

MAX_BYTES = 100_000_000  # uncompressed; a full game takes about 3 MB

_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7": lzma.open}


def read_replay(path: str | Path) -> Replay:
    """Return the game of Halite IV in a file, with its rewards as recorded.

    The file holds Kaggle's JSON, that JSON inside a string, ``{"replay": "..."}``, the page that Kaggle's
    ``render(mode="html")`` gives, or one of the champion's games, whose states are rebuilt from its actions.
    It may be compressed with gzip or xz.

    Raises
    ------
    ValueError
        If the file is missing, cut short, damaged, of another game, or played under other rules.

    Examples
    --------
    >>> from gamesbook import halite
    >>> game = halite.play([halite.greedy_agent()] * 2, episode_steps=20)
    >>> len(halite.read_replay(game.save("game.json.gz")))
    20
    """
    if not isinstance(path, str | Path):
        raise ValueError(f"Give the path of a replay file, not {path!r:.60}.")
    try:
        content = _unwrap(_contents(Path(path).expanduser()))
        return _kaggle_game(content) if "steps" in content else _champion_game(content)
    except ValueError as error:
        raise ValueError(f"Cannot read {path}. {error}") from None
    except (LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(
            f"Cannot read {path}. It is not a whole replay ({cause}). Download it again."
        ) from None


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            opener = _OPENERS.get(file.peek(2)[:2])
            content: bytes = (opener(file) if opener else file).read(MAX_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error):
        raise ValueError("The compressed data is cut short or damaged. Download it again.") from None
    except OSError as error:
        raise ValueError(f"{error.strerror}. Give the path of a replay file.") from None
    if len(content) > MAX_BYTES:
        raise ValueError(f"It holds more than the limit of {MAX_BYTES:,} bytes. Give a single game.")
    return content


def _unwrap(text: bytes) -> dict[str, Any]:
    """Return the game inside any of Kaggle's wrappings."""
    try:
        if page := re.search(rb"^window\.kaggle = ({.*?^});", text, re.DOTALL | re.MULTILINE):
            content = json.loads(page[1]).get("environment")
        else:
            content = json.loads(text)
        if isinstance(content, dict) and "replay" in content:
            content = content["replay"]
        if isinstance(content, str):
            content = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"It is cut short, or is not JSON or Kaggle's page of a game ({error}). Download the replay as JSON."
        ) from None
    if not isinstance(content, dict) or not ("steps" in content or "final_players" in content):
        raise ValueError("It is JSON, but not a Halite replay: it has no steps. Give an episode's replay.")
    if content.get("name", "halite") != "halite":
        raise ValueError(f"It is a replay of {content['name']!r:.40}. Give one of Halite IV.")
    if content.get("schema_version", SCHEMA_VERSION) != SCHEMA_VERSION:
        raise ValueError(
            f"It has schema version {content['schema_version']!r:.20}, but this release reads {SCHEMA_VERSION}."
        )
    return content


def _state(observation: dict[str, Any], step: int, configuration: dict[str, Any]) -> State:
    try:
        if observation.get("step", step) != step:
            raise ValueError(f"The file has step {observation['step']!r:.20} here, so some are missing.")
        state = State.from_observation({**observation, "step": step}, configuration)
        for _, yards, ships in observation["players"]:
            for name in (*yards, *ships):
                if unit_number(name) == UNKNOWN:
                    raise ValueError(f'The id {name!r:.20} is not of the form "12-3", as in Halite IV.')
    except ValueError as error:
        raise ValueError(f"At step {step}: {error}") from None
    return state


def _names(content: dict[str, Any], players: int) -> list[str]:
    names = (content.get("info") or {}).get("TeamNames") or [None] * players
    if not isinstance(names, list) or len(names) != players:
        raise ValueError(f"It has {players} players, but its TeamNames are {names!r:.60}.")
    return [f"Seat {seat}" if name is None else str(name) for seat, name in enumerate(names)]


def _as_recorded(replay: Replay, rewards: list[Any]) -> Replay:
    """Return a finished `replay` with the file's own rewards."""
    if len(replay) < replay.episode_steps and not decided(activity(replay.units[-1:], replay.banks[-1:])):
        raise ValueError(
            f"The game stops unfinished after {len(replay)} of {replay.episode_steps} states. Give a whole game."
        )
    if len(rewards) != len(replay.names):
        raise ValueError(f"It has {len(replay.names)} players, but {len(rewards)} rewards.")
    lowest = -replay.episode_steps - 1
    return replace(replay, rewards=[r if r is None else whole_number(r, "A reward", lowest) for r in rewards])


def _kaggle_game(content: dict[str, Any]) -> Replay:
    steps, configuration = content["steps"], content["configuration"]
    whole_number(len(steps), "The number of steps", 1, check_configuration(configuration))
    states = [_state(step[0]["observation"], t, configuration) for t, step in enumerate(steps)]
    players = states[0].players
    if any(state.players != players for state in states):
        raise ValueError("The number of players changes during the game. Download it again.")
    log = to_log([[seat["action"] for seat in step] for step in steps[1:]], players)
    faults: dict[int, Fault] = {}
    for t, step in enumerate(steps):
        for seat, record in enumerate(step):
            if record["status"] in FAULTS:
                faults.setdefault(seat, Fault(seat, t, record["status"]))
    replay = stack(states, log, _names(content, players), list(faults.values()))
    return _as_recorded(replay, content["rewards"])


def _champion_game(content: dict[str, Any]) -> Replay:
    actions, configuration = content["actions"], content["configuration"]
    turns = whole_number(len(actions), "The number of turns", 1, check_configuration(configuration) - 1)
    first = _state({"halite": content["halite"], "players": content["players"]}, 0, configuration)
    champion = whole_number(content["champion"], "The champion's seat", 0, first.players - 1)
    names = _names(content, first.players)
    names[champion] = "Champion"
    faults = [
        Fault(seat, next((t + 1 for t, step in enumerate(actions) if step[seat] is None), turns), status)
        for seat, status in enumerate(content["statuses"])
        if status in FAULTS
    ]
    replay = simulate(first, to_log(actions, first.players), turns, names, faults)
    if replay[-1].observation(0)["players"] != content["final_players"]:
        raise ValueError("Its actions do not lead to its final state, so some are missing or altered.")
    return replace(_as_recorded(replay, content["rewards"]), champion=champion)
