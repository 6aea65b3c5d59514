"""The parameters of own/game."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from gamesbook import ladder
from gamesbook._core.checks import is_list
from gamesbook.chapters.parameters import items, whole
from gamesbook.chapters.settings import Settings
from gamesbook.chapters.settings.ladder import game_options, game_spec, load_game, seconds
from gamesbook.ladder.uct import MAX_ITERATIONS

MAX_VARIANTS = 6
_COMMA_OUTSIDE_BRACKETS = r"\s*,\s*(?![^(]*\))"


def _games(name: str, value: Any) -> Any:
    """Accept one game or a list. Text stays whole, since a file's name may hold a comma."""
    if is_list(value) and not len(value := list(value)):
        raise ValueError(f"{name} must name at least one game, such as my.py:game.")
    return [game_spec(name, each) for each in value] if is_list(value) else game_spec(name, value)


def _choices(name: str, value: Any) -> dict[str, list[Any]]:
    """Accept a dict of lists, or text such as "size=3,4,5" or "size=3,4 swap=true,false"."""
    wrong = ValueError(f"{name} must give an option and its values, as in size=3,4,5, not {value!r:.60}.")
    if isinstance(value, str):
        before, *parts = re.split(r"[\s,;]*(\w+)\s*[=:]\s*", value.strip())
        if before or not parts or len(set(parts[::2])) < len(parts[::2]):
            raise wrong
        return {
            option: [game_options(name, f"{option}={word}")[option] for word in items(words)]
            for option, words in zip(parts[::2], parts[1::2], strict=True)
        }
    if not isinstance(value, Mapping) or not all(is_list(each) and len(each) for each in value.values()):
        raise wrong
    return {str(option): list(values) for option, values in value.items()}


@dataclass(frozen=True, kw_only=True)
class GameSettings(Settings):
    """The parameters of own/game. The games' reviews share `time_limit`, as `ladder.review` counts it."""

    game: Annotated[Any, _games] = "hexapawn,breakthrough"
    options: Annotated[dict[str, Any] | None, game_options] = None
    vary: Annotated[dict[str, list[Any]] | None, _choices] = None
    time_limit: Annotated[float, seconds] = 120
    max_iterations: Annotated[int | None, whole(1, MAX_ITERATIONS)] = None
    seed: Annotated[int, whole(0)] = 0

    def check(self, chapters: Collection[str]) -> None:
        self._variants()  # a reader's file runs only in the kernel, where a crash can be reported

    def load_games(self) -> list[ladder.Game]:
        """Return each variant, under a name of its own."""
        variants = self._variants()
        games = [load_game(spec, (self.options or {}) | own) for spec, own in variants]
        names = [game.name for game in games]
        hints = (
            [", ".join(f"{option}={value}" for option, value in own.items()) for _, own in variants],
            [spec if isinstance(spec, str) else "" for spec, _ in variants],
            [str(number + 1) for number in range(len(games))],
        )
        for hint in hints:
            uses, kinds = Counter(names), Counter(name for name, _ in set(zip(names, hint, strict=True)))
            names = [
                f"{name} ({word})" if uses[name] > 1 and kinds[name] > 1 and word else name
                for name, word in zip(names, hint, strict=True)
            ]
        return [
            game if game.name == name else replace(game, name=name)
            for game, name in zip(games, names, strict=True)
        ]

    def _variants(self) -> list[tuple[Any, dict[str, Any]]]:
        """Return each game with the options that are its alone."""
        listed = self.game if isinstance(self.game, list) else _split(self.game)
        vary = self.vary or {}
        if both := vary.keys() & (self.options or {}).keys():
            raise ValueError(f"{min(both)} is in both options and vary. Keep it in one.")
        total = len(listed) * math.prod(map(len, vary.values()))
        if total > MAX_VARIANTS:
            raise ValueError(f"That makes {total:,} variants, and a page compares at most {MAX_VARIANTS}.")
        return [
            (spec, own | dict(zip(vary, values, strict=True)))
            for spec, own in map(_with_options, listed)
            for values in product(*vary.values())
        ]


def _split(value: Any) -> list[Any]:
    if not isinstance(value, str):
        return [value]
    file, _, name = value.rpartition(":")
    if Path(file).is_file() and not re.search(_COMMA_OUTSIDE_BRACKETS, name):
        return [value]
    return re.split(_COMMA_OUTSIDE_BRACKETS, value.strip(" ,"))


def _with_options(spec: Any) -> tuple[Any, dict[str, Any]]:
    """Part "hex(size=4)" into a game and its options. OpenSpiel reads its own brackets."""
    found = (
        isinstance(spec, str)
        and not spec.startswith("openspiel:")
        and re.fullmatch(r"(.+)\(([^()]*)\)", spec)
    )
    if not found:
        return spec, {}
    return found[1], game_options("The brackets in game", found[2]) if found[2].strip() else {}
