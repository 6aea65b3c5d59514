"""The parameters of own/entry."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any

from gamesbook import blotto
from gamesbook._core.checks import is_list, whole_number
from gamesbook.blotto.matches import more_never_hurts
from gamesbook.chapters.parameters import numbers, whole
from gamesbook.chapters.settings.blotto import ReadingSettings, RuleSettings, rounds_or_files

PAST_OPTIONS = "To give a past round's budget and points, set past_soldiers and past_values."


def _budgets(name: str, value: Any) -> list[int]:
    return [whole_number(each, name, 1, blotto.MAX_SOLDIERS) for each in numbers(name, value)]


def _value_lists(name: str, value: Any) -> list[Any]:
    """Accept one list of numbers, or several: as a list of lists, or as text with a colon between them."""
    if isinstance(value, str) and ":" in value:
        return [numbers(name, each) for each in value.split(":")]
    several = is_list(value) and len(value := list(value)) > 1 and all(map(is_list, value))
    return [numbers(name, each) for each in value] if several else numbers(name, value)


@dataclass(frozen=True, kw_only=True)
class EntrySettings(RuleSettings):
    """The parameters of own/entry. `soldiers` and `values` are those of the contest to come."""

    rounds: Annotated[list[int | str] | None, rounds_or_files] = None
    past_soldiers: Annotated[list[int] | None, _budgets] = None
    past_values: Annotated[list[float] | list[list[float]] | None, _value_lists] = None
    plan: Annotated[list[float] | None, numbers] = None
    entries: Annotated[int | None, whole(1, blotto.MAX_ENTRIES)] = None
    starts: Annotated[int | None, whole(1, blotto.MAX_STARTS)] = None
    seed: Annotated[int, whole(0)] = 0

    def load_past(self) -> list[blotto.Field]:
        """Return the past rounds, each under its own budget and castles."""
        listed: list[Any] = self.past_values or []
        values = self._for_each_round(
            "past_values", [listed] if listed and not is_list(listed[0]) else listed
        )
        stated = zip(self._for_each_round("past_soldiers", self.past_soldiers or []), values, strict=True)
        return [self._load_round(source, *own) for source, own in zip(self.rounds or [], stated, strict=True)]

    def contest(self, past: list[blotto.Field]) -> blotto.Rules:
        """Return the rules to enter under. What is not given is as in the last `past` round, or as in the Riddler."""
        usual = past[-1].rules if past else blotto.Rules()
        return blotto.Rules(self.values or usual.values, self.soldiers or usual.soldiers, **self._rules())

    def check(self, chapters: Collection[str]) -> None:
        rules = self.contest(self.load_past())
        more_never_hurts(rules)  # tries a scoring function
        if self.plan:
            rules.check(self.plan)

    def _for_each_round(self, name: str, given: list[Any]) -> list[Any]:
        rounds = len(self.rounds or [])
        if given and not rounds:
            raise ValueError(f"{name} describes past rounds, but none is listed. Name their files in rounds.")
        if given and len(given) not in (1, rounds):
            raise ValueError(
                f"{name} is given for {len(given)} rounds, but rounds lists {rounds}. Give it once for all, or once "
                "for each, as in past_soldiers 100,50 and past_values 1,2,3:5,5,5,5."
            )
        return given if len(given) == rounds else (given or [None]) * rounds

    def _load_round(
        self, source: int | str, soldiers: int | None, values: list[float] | None
    ) -> blotto.Field:
        if isinstance(source, int):  # its rules and its layout are known
            return RuleSettings().load_field(source)
        options = {each.name: getattr(self, each.name) for each in fields(ReadingSettings)}
        reader = replace(RuleSettings(**options, step=self.step), soldiers=soldiers, values=values)
        try:
            field = reader.load_field(source)
        except ValueError as error:
            if soldiers is None and values is None and not re.search("soldiers|values", str(error)):
                raise
            message = str(error).removesuffix(" For a plan under new rules, run own/entry.")
            raise ValueError(f"{message} {PAST_OPTIONS}") from error
        if values is None and self.values and len(self.values) == field.rules.castles:
            # The same castles, presumably, unless the file gives other points, which brings a caution.
            alike = replace(reader, values=self.values).load_field(source)
            return alike if set(alike.cautions) <= set(field.cautions) else field
        return field
