"""The parameters of the Blotto chapters, and the fields that those describe."""

import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, get_args

from gamesbook import blotto
from gamesbook._core.checks import is_list, whole_number
from gamesbook.blotto.backtesting import MAX_BACKTEST_ENTRIES, MAX_RESAMPLES
from gamesbook.blotto.matches import more_never_hurts, slow_scoring_notice
from gamesbook.blotto.proof.solver import MAX_PLANS
from gamesbook.blotto.reading.reader import Layout, Repeats
from gamesbook.blotto.rounds import round_file
from gamesbook.blotto.rules import Ranking
from gamesbook.blotto.space import Sampling
from gamesbook.blotto.variants import Scoring, Ties
from gamesbook.chapters.parameters import choice, defined_in, flag, items, number_within, numbers, text, whole
from gamesbook.chapters.settings import Settings


def round_or_file(name: str, value: Any) -> int | str:
    """Accept the number of a Riddler round, or the path of a file."""
    source = text(name, value)
    return int(source) if re.fullmatch(r"[0-9]{1,3}", source) else source


def source_in_words(source: int | str) -> str:
    """Return "Riddler round 2", or the name of a file without its folder."""
    return f"Riddler round {source}" if isinstance(source, int) else Path(source).name


def rounds_or_files(name: str, value: Any) -> list[int | str]:
    """Accept a list of those."""
    if not (listed := items(value, files=True)):
        raise ValueError(f"{name} must list at least one round, such as a.csv,b.csv.")
    return [round_or_file(name, item) for item in listed]


def _columns(name: str, value: Any) -> str | list[str | int]:
    """Accept a list of headers, letters or positions. Text is left whole, since only the file can say what it means."""
    if is_list(value):
        return [item if type(item) is int else text(name, item) for item in value]
    return text(name, value)


@dataclass(frozen=True, kw_only=True)
class ReadingSettings(Settings):
    """How to read a tournament. Each field is the argument of `blotto.read_field` that has its name."""

    soldiers: Annotated[int | None, whole(1, blotto.MAX_SOLDIERS)] = None
    values: Annotated[list[float] | None, numbers] = None
    strict: Annotated[bool, flag] = False
    columns: Annotated[str | list[str | int] | None, _columns] = None
    name_column: Annotated[str | None, text] = None
    header: Annotated[int | None, whole(0)] = None
    sheet: Annotated[str | None, text] = None
    encoding: Annotated[str | None, text] = None
    repeats: Annotated[Repeats, choice(*get_args(Repeats))] = "all"
    layout: Annotated[Layout | None, choice(*get_args(Layout))] = None

    def load_field(self, source: int | str) -> blotto.Field:
        """Return a round or a file. It does not warn of rows set aside, which `describe_field` lists."""
        with warnings.catch_warnings(action="ignore", category=blotto.FieldWarning):
            return self._read(source)

    def _read(self, source: int | str) -> blotto.Field:
        options = {each.name: getattr(self, each.name) for each in fields(ReadingSettings)} | self._rules()
        field = blotto.read_field(round_file(source) if isinstance(source, int) else source, **options)
        if field.illegal > len(field):
            raise ValueError(
                f"{source_in_words(source)}: {field.illegal:,} of its {field.illegal + len(field):,} entries are "
                f"illegal with {field.rules.soldiers:,} soldiers, so the rest would mislead. Check soldiers, step "
                "and columns. For a plan under new rules, run own/entry."
            )
        if remark := race_remark(field.rules):
            warnings.warn(remark, blotto.FieldWarning, stacklevel=1)
        if len(field) < 2:
            raise ValueError(f"{source}: A tournament needs at least two legal entries, and this has one.")
        return field

    def _rules(self) -> dict[str, Any]:
        """Return the arguments of `blotto.read_field` that change how matches are played."""
        return {}


@dataclass(frozen=True, kw_only=True)
class RuleSettings(ReadingSettings):
    """Those, and how matches are played and ranked."""

    ranking: Annotated[Ranking, choice(*get_args(Ranking))] = "margin"
    ties: Annotated[Ties, choice(*get_args(Ties))] = "split"
    step: Annotated[float, number_within(1 / blotto.MAX_SOLDIERS, 1)] = 1
    scoring: Annotated[str | None, text] = None

    def _rules(self) -> dict[str, Any]:
        scoring = {"scoring": self._function} if self.scoring else {"ties": self.ties}
        return {"ranking": self.ranking, "step": self.step, **scoring}

    @cached_property
    def _function(self) -> Scoring:
        """The scoring function, loaded once, so that all rounds have equal rules."""
        warnings.simplefilter("ignore", blotto.SlowScoringWarning)  # the page says so with the rules
        return _scoring(str(self.scoring), self.ties)


@dataclass(frozen=True, kw_only=True)
class BlottoSettings(RuleSettings):
    """The parameters of the Blotto chapters."""

    field: Annotated[int | str, round_or_file] = 1
    plan: Annotated[list[float] | None, numbers] = None
    start: Annotated[list[float] | None, numbers] = None
    families: Annotated[int | None, whole(1, 24)] = None
    starts: Annotated[int, whole(1, blotto.MAX_STARTS)] = 3600
    sampling: Annotated[Sampling, choice(*get_args(Sampling))] = "latin"
    resamples: Annotated[int, whole(1, 100_000)] = 2000
    folds: Annotated[int, whole(2)] = 10
    fold_starts: Annotated[int, whole(1, blotto.MAX_STARTS)] = 100
    top: Annotated[int, whole(1)] = 10
    time_limit: Annotated[float | None, number_within(0, 10**6)] = 60
    max_plans: Annotated[int, whole(1, MAX_PLANS)] = 10_000
    checkpoint: Annotated[str | None, text] = None
    rounds: Annotated[list[int | str] | None, rounds_or_files] = None
    percentile: Annotated[float, number_within(0, 100)] = 90
    spacing: Annotated[int, whole(0)] = 5
    leaders: Annotated[float, number_within(0.001, 1)] = 0.1
    seed: Annotated[int, whole(0)] = 0

    @property
    def past_rounds(self) -> list[int | str]:
        """The rounds to forecast from. By default that is `field` alone, but round 1 brings round 2 with it."""
        if self.rounds is not None:
            return self.rounds
        return [1, 2] if self.field == 1 else [self.field]

    def check(self, chapters: Collection[str]) -> None:
        field = self._read(self.field)
        more_never_hurts(field.rules)  # tries a scoring function on every outcome
        if notice := slow_scoring_notice(field.rules):
            warnings.warn(f"{notice} Here starts is {self.starts:,}; try 10 at first.", stacklevel=1)
        if "blotto/forecast" in chapters:
            whole_number(self.resamples, "For the forecast chapter, resamples", 1, MAX_RESAMPLES)
        if self.rounds is not None:
            past = [self.load_field(each) for each in self.rounds]
            largest = max(map(len, past[1:]), default=2)
            whole_number(largest, "The size of a round to backtest", 2, MAX_BACKTEST_ENTRIES)
        for plan in filter(None, (self.plan, self.start)):
            field.rules.check(plan)
        if self.families:
            whole_number(self.families, "families", 1, len(set(map(bytes, field.plans))))


def race_remark(rules: blotto.Rules) -> str:
    """Return a sentence if the rules are a race that cannot change who wins a match, and otherwise nothing."""
    total = float(sum(rules.values))
    if not isinstance(rules.scoring, blotto.Race) or rules.scoring.target <= total / 2:
        return ""
    if rules.scoring.target > total:
        return (
            f"The castles are worth only {total:g} points in all, so no match stops early: "
            f"nobody can reach the race's target of {rules.scoring.target:g}."
        )
    return (
        f"The race's target is over half of the {total:g} points, so stopping early never changes who wins."
    )


def _scoring(spec: str, ties: Ties) -> Scoring:
    """Return the function named by "runs", "runs:LENGTH:BONUS", "race", "race:TARGET" or "FILE.py:FUNCTION"."""
    kind, *settings = spec.split(":")
    if len(settings) <= {"runs": 2, "race": 1}.get(kind, -1):
        given: list[Any] = numbers("The settings of scoring", settings) if settings else []
        builtin: Any = blotto.RunBonus if kind == "runs" else blotto.Race
        function: Scoring = builtin(*given, ties=ties)
        return function
    file, _, name = spec.rpartition(":")
    if not file.endswith(".py") or not Path(file).is_file():
        raise ValueError(
            f"scoring must be runs, race, or a Python file and its function such as my.py:points, not {spec!r}."
        )
    if ties != "split":
        raise ValueError("Your scoring function settles ties itself. Leave ties out.")
    own: Scoring = defined_in(file, name, "function")
    return own
