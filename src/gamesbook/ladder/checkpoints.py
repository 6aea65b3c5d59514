"""The checkpoints of ladders and of the experiments on them (docs/formats.md)."""

import hashlib
import math
import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from gamesbook._core.checkpoints import Checkpoint, Content, Damaged, hash_of
from gamesbook._native.freezing import digest
from gamesbook.ladder._engine.compiler import compiled, fingerprint
from gamesbook.ladder._engine.positions import COUNT, ONGOING, PLAYER, RESULT
from gamesbook.ladder._engine.rolls import odds
from gamesbook.ladder.matches import Match, Referee
from gamesbook.ladder.rules import Game

_SAMPLED_PLIES = 3000
_CODE = f"code for {sys.implementation.cache_tag}"


class Matches(Checkpoint):
    """Plays each of a referee's matches once, and remembers it: in the file `path`, if there is one."""

    kind = "a ladder's checkpoint"

    def __init__(self, referee: Referee, path: str | os.PathLike[str] | None) -> None:
        game, names = referee.game, ("seed", "games", "threshold", "exploration", "sequential")
        settings = {"game": game.name, "cap": game.cap, "rules": _behaviour(game) if path else None}
        settings |= {name: getattr(referee, name) for name in names}
        if not str(getattr(game.play, "__module__", "")).startswith("gamesbook."):
            settings[_CODE] = fingerprint(game)  # a reader's edit may touch only rare positions
        super().__init__(path, settings, {"rules": "rules", _CODE: "rules"})
        self.referee = referee
        self.matches = {
            (each.number, each.weak, each.strong): each for each in self.load(self._restore) or ()
        }
        self._write()  # a path that cannot be written fails now, not after a long match

    def play(self, number: int, weak: int, strong: int, seconds: float = math.inf) -> Match:
        """Return a match, playing it only if it is new. One that runs out of time is not remembered."""
        if (number, weak, strong) not in self.matches:
            self.matches[number, weak, strong] = self.referee.play(number, weak, strong, seconds)
            self._write()
        return self.matches[number, weak, strong]

    def upgrade(self, content: Content) -> None:
        content["settings"].setdefault(_CODE, self.settings.get(_CODE))  # another Python made the file

    def _restore(self, content: Content) -> list[Match]:
        matches, most = [Match(**row) for row in content["matches"]], self.referee.games
        for match in matches:
            if not (
                all(type(number) is int and number >= 0 for number in asdict(match).values())
                and (1 if self.referee.sequential else most) <= match.games <= most
                and match.first_wins <= match.wins + match.losses
            ):
                raise Damaged(f"it holds the impossible {match}")
        return matches

    def _write(self) -> None:
        if self.path:
            self.save(matches=[asdict(match) for match in self.matches.values()])


class Job(Checkpoint):
    """One row of an experiment on a game, in a file of `folder` that is named by all that decides the row."""

    kind = "a ladder experiment's checkpoint"
    format = 2

    def __init__(self, folder: Path, name: str, game: Game, settings: Content) -> None:
        settings = {"rules": fingerprint(game), **settings}
        super().__init__(folder / f"{name}-{self.format}-{hash_of(settings)}.json", settings)
        # Format 1 is the bare row. Its name leaves out the exploration constant, which was the square root of 2.
        arguments = tuple(settings[key] for key in ("key", "options", "iterations"))
        former = folder / f"{name}-1-{digest(settings['seed'], settings['rules'], arguments)}.json"
        if settings["exploration"] == math.sqrt(2) and former.is_file():
            self.path = former

    def row(self, compute: Callable[[], Content]) -> Content:
        """Return the saved row, or else compute and save it."""
        if (row := self.load(lambda content: dict(content["row"]))) is None:
            self.save(row=(row := dict(compute())))
        return row

    def decode(self, data: bytes) -> Content:
        content = super().decode(data)
        return content if "format" in content else {"format": 1, "settings": self.settings, "row": content}


def _behaviour(game: Game) -> str:
    """Hash the course of some random games. Unlike a hash of code, it outlives new releases and new Pythons."""
    ready, hashed = compiled(game), hashlib.sha256()
    position = ready.start
    for _ in range(_SAMPLED_PLIES):
        moves = ready.moves(position)
        hashed.update(f"{position[PLAYER]}{moves}".encode())
        if position[COUNT] < 0:
            hashed.update(f"~{odds(ready, position)}".encode())
        position = ready.after(position, moves[int.from_bytes(hashed.digest()) % len(moves)])
        if position[RESULT] != ONGOING:
            hashed.update(f"={position[RESULT]}".encode())
            position = ready.start
    return hashed.hexdigest()[:24]
