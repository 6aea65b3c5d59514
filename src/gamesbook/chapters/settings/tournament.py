"""The parameters of own/tournament."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_args

from gamesbook._core.resources import ROOT
from gamesbook.blotto.results import TieBreak
from gamesbook.chapters.parameters import choice, flag, items, text, whole
from gamesbook.chapters.settings.blotto import RuleSettings, round_or_file, rounds_or_files, source_in_words


def _tie_breaks(name: str, value: Any) -> list[str]:
    return [choice(*get_args(TieBreak))(name, each) for each in items(value)]


@dataclass(frozen=True, kw_only=True)
class TournamentSettings(RuleSettings):
    """The parameters of own/tournament."""

    field: Annotated[int | str | None, round_or_file] = None
    rounds: Annotated[list[int | str] | None, rounds_or_files] = None
    title: Annotated[str | None, text] = None
    tie_break: Annotated[list[TieBreak] | None, _tie_breaks] = None
    hide_plans: Annotated[bool, flag] = False
    seed: Annotated[int, whole(0)] = 0

    @property
    def sources(self) -> list[int | str]:
        """The rounds of the season, or else the one field. `field` is the latest, unless `rounds` lists it."""
        listed = list(self.rounds or [])
        if self.field is not None and _identity(self.field) not in map(_identity, listed):
            listed.append(self.field)
        return listed or [str(ROOT / "book" / "sample-field.csv")]

    @property
    def shown(self) -> int:
        """The position in `sources` of the round that the page reports in full: `field`, or else the last."""
        known = list(map(_identity, self.sources))
        return len(known) - 1 if self.field is None else known.index(_identity(self.field))

    def check(self, chapters: Collection[str]) -> None:
        known = list(map(_identity, self.sources))
        for number, source in enumerate(self.sources):
            if known[number] in known[:number]:
                raise ValueError(f"rounds lists {source_in_words(source)} twice. Keep one.")
            with warnings.catch_warnings(record=True, action="always") as doubts:
                field = self._read(source)
            for doubt in doubts:
                warnings.warn(f"{source_in_words(source)}: {doubt.message}", doubt.category, stacklevel=1)
            if len(known) > 1 and not any(field.names or ()):
                raise ValueError(
                    f"A season is added up by name, but {source_in_words(source)} has none. Set name_column."
                )


def _identity(source: int | str) -> int | Path:
    return source if isinstance(source, int) else Path(source).expanduser().resolve()
