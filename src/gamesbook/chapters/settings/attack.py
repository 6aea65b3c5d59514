"""The parameters of own/attack."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any

from gamesbook import risk
from gamesbook.chapters.parameters import choice, items, whole
from gamesbook.chapters.settings.risk import HOUSE_RULES, Situation
from gamesbook.risk.routes import MAX_ROUNDS, Route, plan_route


def _kinds(name: str, value: Any) -> Any:
    kind = choice(*risk.PRESETS, "ordinary")
    each = [item if isinstance(item, risk.Rules) else kind(name, item) for item in items(value)]
    return each[0] if len(each) == 1 else each


@dataclass(frozen=True, kw_only=True)
class AttackSettings(Situation):
    """A situation with rules for each territory and two more ways to hold back."""

    rules: Annotated[Any, _kinds] = "classic"
    reserve: Annotated[int, whole(0, risk.MAX_ARMIES)] = 0
    rounds: Annotated[int | None, whole(1, MAX_ROUNDS)] = None

    def check(self, chapters: Collection[str]) -> None:
        self.route()

    def route(self) -> Route:
        """Return the territories and the terms. House rules apply to each territory."""
        changes = {name: getattr(self, name) for name in HOUSE_RULES}
        kinds = [risk.house_rules(each, **changes) for each in items(self.rules)]
        rules = kinds[0] if len(kinds) == 1 else kinds
        return plan_route(self.defenders, self.garrison, rules, self.retreat_at, self.reserve, self.rounds)
