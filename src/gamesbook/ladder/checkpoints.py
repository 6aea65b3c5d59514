"""The matches of a ladder so far, kept in a JSON file (docs/formats.md)."""

import hashlib
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gamesbook._core.files import as_json, write_whole
from gamesbook.ladder._engine.compiler import compiled, fingerprint
from gamesbook.ladder._engine.positions import ONGOING, PLAYER, RESULT
from gamesbook.ladder.matches import Match, Referee
from gamesbook.ladder.rules import Game

FORMAT = 1
_SAMPLED_PLIES = 3000


class Checkpoint:
    """Plays each of a referee's matches once, and remembers it: in the file `path`, if there is one."""

    def __init__(self, referee: Referee, path: str | os.PathLike[str] | None) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise ValueError(f"checkpoint must be the path of a file, such as 'hex.json', not {path!r}.")
        self.referee, self.path = referee, None if path is None else Path(path).expanduser()
        self.matches: dict[tuple[int, int, int], Match] = {}
        names = ("seed", "games", "threshold", "exploration", "sequential")
        self.settings: dict[str, Any] = {
            "game": referee.game.name,
            "cap": referee.game.cap,
            "rules": _behaviour(referee.game) if self.path else None,
            **{name: getattr(referee, name) for name in names},
        }
        if not getattr(referee.game.play, "__module__", "").startswith("gamesbook."):
            # A reader's edit may touch only rare positions, so compare the code too.
            self.settings[f"code for {sys.implementation.cache_tag}"] = fingerprint(referee.game)
        if self.path and self.path.is_dir():
            raise ValueError(f"checkpoint must name a file, such as 'hex.json', but {self.path} is a folder.")
        if self.path and self.path.exists():
            self._read(self.path)
        self._write()  # a path that cannot be written fails now, not after a long match

    def play(self, number: int, weak: int, strong: int) -> Match:
        """Return a match, playing it only if it is new."""
        if (number, weak, strong) not in self.matches:
            self.matches[number, weak, strong] = self.referee.play(number, weak, strong)
            self._write()
        return self.matches[number, weak, strong]

    def _read(self, path: Path) -> None:
        remedy = "Delete it, or name another file."
        try:
            content = json.loads(path.read_bytes())
            version = content["format"]
            if version == FORMAT:
                settings, matches = dict(content["settings"]), [Match(**row) for row in content["matches"]]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not a ladder's checkpoint, or is damaged. {remedy}") from error
        if version != FORMAT:
            raise ValueError(f"{path} has format {version!r}, but this release reads {FORMAT}. {remedy}")
        for name, value in self.settings.items():
            is_code = name.startswith("code")  # absent if another version of Python made the file
            if settings.get(name, value if is_code else None) != value:
                was = (
                    "other rules"
                    if is_code or name == "rules"
                    else f"{name} {settings.get(name)!r}, not {value!r}"
                )
                raise ValueError(f"The checkpoint {path} was made with {was}. {remedy}")
        for match in matches:
            if not self._is_possible(match):
                raise ValueError(f"{path} is damaged: it holds the impossible {match}. {remedy}")
            self.matches[match.number, match.weak, match.strong] = match

    def _is_possible(self, match: Match) -> bool:
        fewest = 1 if self.referee.sequential else self.referee.games
        return (
            all(type(number) is int and number >= 0 for number in asdict(match).values())
            and fewest <= match.games <= self.referee.games
            and match.first_wins <= match.wins + match.losses
        )

    def _write(self) -> None:
        if self.path:
            matches = [asdict(match) for match in self.matches.values()]
            write_whole(self.path, as_json({"format": FORMAT, "settings": self.settings, "matches": matches}))


def _behaviour(game: Game) -> str:
    """Hash the course of some random games. Unlike a hash of code, it outlives new releases and new Pythons."""
    ready, hashed = compiled(game), hashlib.sha256()
    position = ready.start
    for _ in range(_SAMPLED_PLIES):
        moves = ready.moves(position)
        hashed.update(f"{position[PLAYER]}{moves}".encode())
        position = ready.after(position, moves[int.from_bytes(hashed.digest()) % len(moves)])
        if position[RESULT] != ONGOING:
            hashed.update(f"={position[RESULT]}".encode())
            position = ready.start
    return hashed.hexdigest()[:24]
