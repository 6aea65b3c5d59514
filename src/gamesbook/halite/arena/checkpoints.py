"""A league's record on disk: a line of JSON for its settings, then one for each finished game."""

import hashlib
import json
import warnings
from pathlib import Path
from typing import Any

from gamesbook._core.files import write_whole
from gamesbook.halite.arena.fixtures import Result
from gamesbook.halite.arena.seats import Agent, agent_name
from gamesbook.halite.bots.base import Bot

FORMAT = 1
_KIND = "gamesbook halite league"
# Fingerprints once spelt out all the rule bot's default settings. These were they.
_FIRST_TUNING = (
    ", homeward=0.47, stickiness=1.52, caution=0.1, wariness=2.3, sunk_risk=0.5, fallow=50.0, ripe=220.0, "
    "sowing=60.0, harvest=97.0, deposit=0.26, early_deposit=0.32, relief=42.0, flight=2.8, detour=1.2, "
    "fierce=0.9, calm=0.3, chase=150.0, warmup=80.0, territory=1.5, cutoff=1.35, discipline=1.4, "
    "appetite=0.3, rescue=0.7, doubt=0.01, tie_fear=1.7, trap_fear=2.2, commitment=2.2, greed=0.65, "
    "spoiling=50.0, pace=15.0, eagerness=2.1, payback=52000.0, ships_per_yard=3.5, yard_spacing=6.4"
)


def fingerprint(agent: Agent) -> str:
    """Return text that changes with a file's code, a bot's settings or a callable's name."""
    if isinstance(agent, Path):
        return hashlib.sha256(b"\n".join(agent.read_bytes().splitlines())).hexdigest()
    return repr(agent) if isinstance(agent, Bot) else agent_name(agent)


def resume(path: Path, settings: dict[str, Any]) -> list[Result]:
    """Return the games in a checkpoint, which is created if need be, and leave it ready for `append`."""
    header = {"kind": _KIND, "format": FORMAT, **settings}
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        results = _parse(text, header) if text else []
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ValueError(f"Cannot use the checkpoint {path}: {cause}. Choose another path.") from None
    write_whole(path, "".join(map(_line, [header, *(r._asdict() for r in results)])).encode())
    return results


def roster(path: Path) -> list[str] | None:
    """Return the names of the agents in a checkpoint, or None if it cannot be read. `resume` then says why."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            return list(json.loads(file.readline())["agents"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def append(path: Path, result: Result) -> None:
    """Add a finished game."""
    with path.open("a", encoding="utf-8") as file:
        file.write(_line(result._asdict()))


def _line(record: dict[str, Any]) -> str:
    return json.dumps(record) + "\n"


def _parse(text: str, header: dict[str, Any]) -> list[Result]:
    first, *lines = text.split("\n")
    try:
        found = json.loads(first)
    except ValueError:
        found = None
    if not isinstance(found, dict) or found.get("kind") != _KIND:
        raise ValueError("it is not a league's checkpoint")
    if _FIRST_TUNING in first:
        first = first.replace(_FIRST_TUNING, "").replace("Settings(without=())", "Settings()")
        found = json.loads(first)
        warnings.warn(
            "The rule bot is stronger now than in the games that this checkpoint holds.", stacklevel=2
        )
    for name, wanted in header.items():
        if found.get(name) != wanted:
            raise ValueError(f"it has {name} {found.get(name)!r:.200}, but this league has {wanted!r:.200}")
    results = []
    # Whatever follows the last newline was being written at the interruption; that game is played again.
    for number, line in enumerate(lines[:-1], 2):
        if line.strip():
            try:
                results.append(_result(json.loads(line)))
            except (TypeError, ValueError):
                raise ValueError(f"line {number} is damaged") from None
    return results


def _result(record: dict[str, Any]) -> Result:
    result = Result(**record)
    for reward, place, fault, _ in zip(result.rewards, result.places, result.faults, range(4), strict=True):
        if not (isinstance(reward, int | None) and place in range(1, 5) and isinstance(fault, str)):
            raise ValueError(record)
    return result
