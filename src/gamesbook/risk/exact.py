"""How a battle ends, in fractions."""

import math
from collections import defaultdict
from fractions import Fraction

from gamesbook.risk.rolls import all_rolls
from gamesbook.risk.rules import Rules

MAX_EXACT_ARMIES = 500


def exact_endings(
    attackers: int, defenders: int, rules: Rules, retreat_at: int
) -> tuple[dict[tuple[int, int], Fraction], Fraction]:
    """Return the chance of each final (attackers, defenders), and the expected number of rolls."""
    if max(attackers, defenders) > MAX_EXACT_ARMIES:
        raise ValueError(
            f"Fractions are limited to {MAX_EXACT_ARMIES} armies a side, not {max(attackers, defenders):,}. "
            "Leave out exact=True."
        )
    # A chance times unit ** (armies fallen) is a whole number, which spares a gcd at every step.
    rolls = all_rolls(rules)
    unit = rules.faces ** max(math.ceil((a + d) / roll.pairs) for (a, d), roll in rolls.items())
    weights = {
        key: [count * unit**roll.pairs // roll.total for count in roll.counts] for key, roll in rolls.items()
    }
    diagonals: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    diagonals[0][attackers] = 1
    endings, expected_rolls = {}, Fraction(0)
    for fallen in range(attackers + defenders + 1):
        fighting, scale = 0, unit**fallen
        for a, weight in diagonals.pop(fallen, {}).items():
            d = attackers + defenders - fallen - a
            if d == 0 or a <= retreat_at:
                endings[a, d] = Fraction(weight, scale)
                continue
            fighting += weight
            outcomes = weights[min(a, rules.attacker_dice), min(d, rules.defender_dice)]
            following = diagonals[fallen + len(outcomes) - 1]
            for lost, ways in enumerate(outcomes):
                if ways:
                    following[a - lost] += weight * ways
        expected_rolls += Fraction(fighting, scale)
    return endings, expected_rolls
