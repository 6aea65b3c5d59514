"""Finished games on disk: a line of JSON for the settings, then one for each game."""

import hashlib
import json
import warnings
from collections.abc import Sequence
from functools import partial
from numbers import Real
from pathlib import Path
from types import FunctionType
from typing import Any

from gamesbook import stored
from gamesbook._core.checkpoints import Checkpoint, Content, Damaged, hash_of
from gamesbook.halite.arena.agents import Agent, Submission, agent_name, source_files
from gamesbook.halite.arena.fixtures import Fixture, Result
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.imitation.bots import HybridSettings

_MODELS = ("moves", "traps", "spawning", "forecast")
# A release that retunes the rule bot adds its last `rule_defaults` here, so that users' leagues go on.
_WEAKER_DEFAULTS = {"first"}
_DEFAULTS_OF_FORMAT_1 = "b6f1df7c8705084e209d8369"  # which names only the settings that differ from them
# Its earliest files spell out the first ones.
_FIRST_TUNING = (
    ", homeward=0.47, stickiness=1.52, caution=0.1, wariness=2.3, sunk_risk=0.5, fallow=50.0, ripe=220.0, "
    "sowing=60.0, harvest=97.0, deposit=0.26, early_deposit=0.32, relief=42.0, flight=2.8, detour=1.2, "
    "fierce=0.9, calm=0.3, chase=150.0, warmup=80.0, territory=1.5, cutoff=1.35, discipline=1.4, "
    "appetite=0.3, rescue=0.7, doubt=0.01, tie_fear=1.7, trap_fear=2.2, commitment=2.2, greed=0.65, "
    "spoiling=50.0, pace=15.0, eagerness=2.1, payback=52000.0, ships_per_yard=3.5, yard_spacing=6.4"
)


def fingerprint(agent: Agent) -> str:
    """Return text that tells agents apart: a hash of a file's code, how a bot was made, or a callable's name."""
    if isinstance(agent, Submission):
        path = Path(agent.path)
        return hash_of([_digest(file) for file in source_files(path)]) if path.is_dir() else _digest(path)
    return repr(agent) if isinstance(agent, Bot) else agent_name(agent)


def _digest(file: Path) -> str:
    """Return the hash of a file, whatever its line endings."""
    return hashlib.sha256(b"\n".join(file.read_bytes().splitlines())).hexdigest()


def _neighbours(agents: Sequence[Agent]) -> str:
    """Return a hash of the modules that agent files import from beside them."""
    paths = [Path(agent.path) for agent in agents if isinstance(agent, Submission)]
    return hash_of([_digest(file) for path in paths if path.is_file() for file in source_files(path)[1:]])


def rule_defaults() -> str:
    """Return a hash of the default settings and the fitted coefficients of the rule bot and its kin."""
    models = [stored.load(f"halite-{model}")[0]["coefficient"].tolist() for model in _MODELS]
    return hash_of([vars(HybridSettings()), models])


def _numbers(thing: Any) -> Any:
    """Return the plain values in a bot or among a function's arguments. What a game could change is left out."""
    if isinstance(thing, Bot):
        found = {name: _numbers(value) for name, value in vars(thing).items()}
        return {name: value for name, value in found.items() if value is not None}
    if isinstance(thing, partial):
        return _numbers((thing.func, thing.args, *sorted(thing.keywords.items())))
    if isinstance(thing, FunctionType):
        return _numbers((thing.__defaults__, *sorted((thing.__kwdefaults__ or {}).items())))
    if isinstance(thing, tuple):
        return [_numbers(item) for item in thing]
    return float(thing) if isinstance(thing, Real) else thing if isinstance(thing, str) else None


class Games(Checkpoint):
    """The `results` so far of games between some `agents`, whose numbers and defaults join the `settings`."""

    kind = "a league's checkpoint"
    format = 3
    label = "gamesbook halite league"

    def __init__(self, path: str | Path | None, settings: Content, agents: Sequence[Agent]) -> None:
        if path:
            has_rules = any(isinstance(getattr(agent, "settings", None), Settings) for agent in agents)
            numbers, defaults = hash_of(_numbers(tuple(agents))), rule_defaults() if has_rules else None
            settings = settings | {"numbers": numbers, "defaults": defaults, "modules": _neighbours(agents)}
        hashed = {"numbers": "attributes or arguments of an agent", "defaults": "defaults of the rule bot"}
        super().__init__(
            path, settings, hashed | {"bots": "bots", "modules": "modules beside an agent's file"}
        )
        self.results = self.load(lambda content: _results(content["games"])) or []
        self.save(games=self.results)  # in this format, and with no torn line to append to

    def recall(self, schedule: Sequence[Fixture]) -> list[Result]:
        """Return the results that there are already for the first of some consecutive games."""
        results = self.results[schedule[0].game : schedule[-1].game + 1]
        for game, result in zip(schedule, results, strict=False):
            if result[: len(game)] != game:
                raise ValueError(
                    f"Game {game.game} in {self.path} is not the one that this league draws. Start a new file."
                )
        return results

    def append(self, result: Result) -> Result:
        """Add a finished game, and return it."""
        if self.path:
            with self.path.open("a", encoding="utf-8") as file:
                print(json.dumps(_record(result)), file=file)
        return result

    def encode(self, content: Content) -> bytes:
        header = {"kind": self.label, "format": self.format, **self.settings}
        lines = [header, *map(_record, content["games"])]
        return "".join(f"{json.dumps(line)}\n" for line in lines).encode()

    def decode(self, data: bytes) -> Content:
        first, *lines = (data or self.encode({"games": []})).decode("utf-8-sig").split("\n")
        if (header := json.loads(first))["kind"] != self.label:
            raise ValueError(header)
        # Whatever follows the last newline was being written at the interruption; that game is played again.
        return {"format": header["format"], "settings": header, "games": lines[:-1]}

    def upgrade(self, content: Content) -> None:
        found, wanted = content["settings"], self.settings
        if content["format"] == 1:
            text = json.dumps(found)
            defaults = "first" if _FIRST_TUNING in text else wanted["defaults"] and _DEFAULTS_OF_FORMAT_1
            text = text.replace(_FIRST_TUNING, "").replace("Settings(without=())", "Settings()")
            found.update(json.loads(text), numbers=wanted["numbers"], defaults=defaults)
            if found.get("bots") == wanted.get("bots", [])[:4]:  # it lists no more
                found["bots"] = wanted["bots"]
        found.setdefault("modules", wanted["modules"])  # from format 3
        if "favoured" in wanted:
            wanted["favoured"] = found.setdefault("favoured", [])
        if found["defaults"] in _WEAKER_DEFAULTS:
            warnings.warn(
                "The rule bot is stronger now than in the games that this checkpoint holds.", stacklevel=2
            )
            found["defaults"] = wanted["defaults"]


def roster(path: Path) -> list[str] | None:
    """Return the names of the agents in a checkpoint, or None if it cannot be read. `Games` then says why."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            return list(json.loads(file.readline())["agents"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _record(result: Result) -> Content:
    return {name: value for name, value in result._asdict().items() if value != ()}


def _results(lines: list[str]) -> list[Result]:
    return [_result(line, number) for number, line in enumerate(lines, 2) if line.strip()]


def _result(line: str, number: int) -> Result:
    try:
        result = Result(**json.loads(line))
        seats = zip(result.rewards, result.places, result.faults, result.entrants, strict=True)
        if all(isinstance(r, int | None) and p in range(1, 5) and isinstance(f, str) for r, p, f, _ in seats):
            return result
    except (TypeError, ValueError):
        pass
    raise Damaged(f"line {number} is no game")
