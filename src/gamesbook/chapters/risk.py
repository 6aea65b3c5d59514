"""What the Risk chapters share: their parameters, and the rules and situation that those describe."""

from collections.abc import Mapping
from typing import Any

from gamesbook import risk
from gamesbook.chapters.parameters import Converter, choice, fraction, optional, whole, whole_list
from gamesbook.risk.campaigns import check_route
from gamesbook.risk.rules import MAX_DICE, MAX_FACES
from gamesbook.risk.simulation import MAX_TRIALS

_HOUSE_RULES: dict[str, Converter] = {
    "attacker_dice": optional(whole(1, MAX_DICE)),
    "defender_dice": optional(whole(1, MAX_DICE)),
    "faces": optional(whole(2, MAX_FACES)),
    "ties": optional(choice("defender", "attacker")),
    "attacker_bonus": optional(whole(0, MAX_FACES)),
    "defender_bonus": optional(whole(0, MAX_FACES)),
}


def _garrison(name: str, value: Any) -> int | list[int]:
    each = whole_list(0, risk.MAX_ARMIES)(name, value)
    return int(each[0]) if len(each) == 1 else list(each)


PARAMETERS: dict[str, Converter] = {
    "rules": choice(*risk.PRESETS),
    **_HOUSE_RULES,
    "attackers": whole(1, risk.MAX_ARMIES),
    "defenders": whole_list(1, risk.MAX_ARMIES),
    "garrison": _garrison,
    "retreat_at": whole(0, risk.MAX_ARMIES),
    "target": fraction,
    "trials": whole(1, MAX_TRIALS),
    "seed": whole(0),
}


def preflight(settings: Mapping[str, Any]) -> None:
    """Check the parameters that depend on each other, so that mistakes cost no kernel."""
    rules = load_rules(settings["rules"], *(settings[name] for name in _HOUSE_RULES))
    if "attackers" in settings:
        load_situation(
            rules, *(settings[name] for name in ("attackers", "defenders", "garrison", "retreat_at"))
        )


def load_rules(preset: Any, *changes: Any) -> risk.Rules:
    """Return a preset with changes to attacker_dice, defender_dice, faces, ties and the two bonuses, in that order."""
    given = {
        name: convert(name, value)
        for (name, convert), value in zip(_HOUSE_RULES.items(), changes, strict=True)
    }
    return risk.house_rules(preset, **given)


def load_situation(
    rules: risk.Rules, attackers: Any, defenders: Any, garrison: Any, retreat_at: Any
) -> tuple[int, list[int], int | list[int], int]:
    """Return the same four parameters as plain values, or raise ValueError if they leave nothing to write about."""
    given = {"attackers": attackers, "defenders": defenders, "garrison": garrison, "retreat_at": retreat_at}
    attackers, defenders, garrison, retreat_at = (
        PARAMETERS[name](name, value) for name, value in given.items()
    )
    check_route(defenders, garrison)
    if attackers <= retreat_at:
        raise ValueError(
            f"With retreat_at {retreat_at:,}, {attackers:,} attackers would never roll. Lower retreat_at."
        )
    if not risk.roll(rules.attacker_dice, 1, rules=rules).defender_losses:
        raise ValueError(
            "With that bonus the last defender cannot lose, so no attack succeeds. Lower defender_bonus."
        )
    if not risk.roll(rules.attacker_dice, rules.defender_dice, rules=rules).attacker_losses:
        raise ValueError(
            "With that bonus the attacker cannot lose, so every attack succeeds. Lower attacker_bonus."
        )
    return attackers, defenders, garrison, retreat_at


def shrink(attackers: int, defenders: int, retreat_at: int, most: int) -> tuple[int, int, int]:
    """Scale a battle down, if need be, until neither side has more than `most` armies."""
    scale = min(most / max(attackers, defenders), 1)
    smaller = max(round(attackers * scale), 1)
    return smaller, max(round(defenders * scale), 1), min(round(retreat_at * scale), smaller - 1)
