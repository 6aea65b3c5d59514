"""The parameters of the Risk chapters, and the rules and situation that those describe."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated, Any

from gamesbook import risk
from gamesbook.chapters.parameters import choice, fraction, whole, whole_list
from gamesbook.chapters.settings import Settings
from gamesbook.risk.routes import check_route
from gamesbook.risk.rules import MAX_DICE, MAX_FACES
from gamesbook.risk.simulation import MAX_TRIALS

HOUSE_RULES = ("attacker_dice", "defender_dice", "faces", "ties", "attacker_bonus", "defender_bonus")


def _preset(name: str, value: Any) -> Any:
    return value if isinstance(value, risk.Rules) else choice(*risk.PRESETS)(name, value)


def _garrison(name: str, value: Any) -> int | list[int]:
    each = whole_list(0, risk.MAX_ARMIES)(name, value)
    return int(each[0]) if len(each) == 1 else list(each)


@dataclass(frozen=True, kw_only=True)
class Situation(Settings):
    """The armies and the house rules."""

    attackers: Annotated[int, whole(1, risk.MAX_ARMIES)] = 20
    defenders: Annotated[list[int], whole_list(1, risk.MAX_ARMIES)] = field(default_factory=lambda: [3, 4, 5])
    garrison: Annotated[int | list[int], _garrison] = 1
    retreat_at: Annotated[int, whole(0, risk.MAX_ARMIES)] = 0
    target: Annotated[float, fraction] = 0.8
    attacker_dice: Annotated[int | None, whole(1, MAX_DICE)] = None
    defender_dice: Annotated[int | None, whole(1, MAX_DICE)] = None
    faces: Annotated[int | None, whole(2, MAX_FACES)] = None
    ties: Annotated[str | None, choice("defender", "attacker")] = None
    attacker_bonus: Annotated[int | None, whole(0, MAX_FACES)] = None
    defender_bonus: Annotated[int | None, whole(0, MAX_FACES)] = None


@dataclass(frozen=True, kw_only=True)
class RiskSettings(Situation):
    """The parameters of the Risk chapters."""

    trials: Annotated[int, whole(1, MAX_TRIALS)] = 20_000
    seed: Annotated[int, whole(0)] = 0
    rules: Annotated[str | risk.Rules, _preset] = "classic"

    def check(self, chapters: Collection[str]) -> None:
        self.load_rules()
        if "risk/battles" in chapters:
            self.situation()

    def load_rules(self) -> risk.Rules:
        """Return the preset, changed by the house rules."""
        return risk.house_rules(self.rules, **{name: getattr(self, name) for name in HOUSE_RULES})

    def situation(self) -> tuple[int, list[int], int | list[int], int]:
        """Return attackers, defenders, garrison and retreat_at, or raise ValueError if there is no battle to tell."""
        rules = self.load_rules()
        check_route(self.defenders, self.garrison)
        if self.attackers <= self.retreat_at:
            raise ValueError(
                f"With retreat_at {self.retreat_at:,}, {self.attackers:,} attackers would never roll. Lower retreat_at."
            )
        if not risk.roll(rules.attacker_dice, 1, rules=rules).defender_losses:
            raise ValueError(
                "With that bonus the last defender cannot lose, so no attack succeeds. Lower defender_bonus."
            )
        if not risk.roll(rules.attacker_dice, rules.defender_dice, rules=rules).attacker_losses:
            raise ValueError(
                "With that bonus the attacker cannot lose, so every attack succeeds. Lower attacker_bonus."
            )
        return self.attackers, self.defenders, self.garrison, self.retreat_at
