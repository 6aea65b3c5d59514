"""The rules of a Risk battle, and the checks on armies."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from gamesbook._core.checks import whole_number

MAX_ARMIES = 2_000_000
MAX_DICE = 10
MAX_FACES = 100
MAX_SORTED_ROLLS = 6000  # for one side; this also keeps every count of rolls below 2**53
ALL_DIGITS = 332  # a chance below 10 ** -332 cannot affect a float


@dataclass(frozen=True, kw_only=True)
class Rules:
    """How a roll is made and decided.

    Each side rolls one die for each army, up to its limit. The dice are paired off from the highest down,
    and the loser of each pair loses an army.

    Parameters
    ----------
    attacker_dice, defender_dice
        The most dice that each side rolls.
    faces
        The faces of a die, numbered from 1.
    ties
        Who wins a pair of equal dice: "defender" or "attacker".
    attacker_bonus, defender_bonus
        What each side adds to its highest die.

    Examples
    --------
    >>> from gamesbook import risk
    >>> risk.Rules(defender_dice=3) == risk.CAPITAL
    True
    """

    attacker_dice: int = 3
    defender_dice: int = 2
    faces: int = 6
    ties: Literal["defender", "attacker"] = "defender"
    attacker_bonus: int = 0
    defender_bonus: int = 0

    def __post_init__(self) -> None:
        dice, bonus = (1, MAX_DICE), (0, MAX_FACES)
        bounds = {
            "attacker_dice": dice,
            "defender_dice": dice,
            "faces": (2, MAX_FACES),
            "attacker_bonus": bonus,
            "defender_bonus": bonus,
        }
        for name, (least, most) in bounds.items():
            object.__setattr__(self, name, whole_number(getattr(self, name), name, least, most))
        if not isinstance(self.ties, str) or self.ties not in ("defender", "attacker"):
            raise ValueError(f"ties must be 'defender' or 'attacker', whoever wins them, not {self.ties!r}.")
        most_dice = max(self.attacker_dice, self.defender_dice)
        if (rolls := math.comb(self.faces + most_dice - 1, most_dice)) > MAX_SORTED_ROLLS:
            raise ValueError(
                f"{most_dice} dice with {self.faces} faces fall in {rolls:,} sorted ways, but the limit is "
                f"{MAX_SORTED_ROLLS:,}. Use fewer dice or fewer faces."
            )

    def __str__(self) -> str:
        bonuses = (("attacker", self.attacker_bonus), ("defender", self.defender_bonus))
        extras = "".join(f"; the {side} adds {bonus} to its highest die" for side, bonus in bonuses if bonus)
        dice = f"dice with {self.faces} faces, at most {self.attacker_dice} against {self.defender_dice}"
        return f"{dice}; the {self.ties} wins ties{extras}"


CLASSIC = Rules()
CAPITAL = Rules(defender_dice=3)
ZOMBIES = Rules(ties="attacker")
PRESETS = {"classic": CLASSIC, "capital": CAPITAL, "zombies": ZOMBIES}
_NAMED = PRESETS | {"ordinary": CLASSIC}  # as the calculator calls a territory


def as_rules(rules: Rules | str) -> Rules:
    """Return `rules`, or the preset of that name."""
    if isinstance(rules, Rules):
        return rules
    if not isinstance(rules, str) or rules not in _NAMED:
        raise ValueError(f"rules must be one of {', '.join(PRESETS)}, not {rules!r}.")
    return _NAMED[rules]


def house_rules(preset: Rules | str = CLASSIC, **changes: Any) -> Rules:
    """Return a preset with some of its fields changed. A change of None is no change.

    Examples
    --------
    >>> from gamesbook import risk
    >>> print(risk.house_rules("capital", attacker_bonus=1))
    dice with 6 faces, at most 3 against 3; the defender wins ties; the attacker adds 1 to its highest die
    """
    return replace(as_rules(preset), **{name: value for name, value in changes.items() if value is not None})


def armies(value: object, name: str, most: int = MAX_ARMIES) -> int:
    """Return `value` as a number of armies, or raise ValueError."""
    return whole_number(value, name, 0, most)
