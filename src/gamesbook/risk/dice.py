"""Tables of what one roll does."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd

from gamesbook._core.checks import whole_number
from gamesbook.risk.rolls import Roll, chances, pairs_lost, roll, sorted_rolls
from gamesbook.risk.rules import CLASSIC, Rules, as_rules

__all__ = ["Roll", "chances", "comparisons", "roll", "roll_table"]


def roll_table(rules: Rules | str = CLASSIC) -> pd.DataFrame:
    """List every outcome of every pairing of dice that `rules` allows.

    Returns
    -------
    pandas.DataFrame
        One row for each ``attacker_dice``, ``defender_dice``, ``attacker_loses`` and ``defender_loses``: the
        ``count`` of ways, out ``of`` all, as a ``fraction`` and as a ``probability``.
    """
    rules = as_rules(rules)
    rolls = [
        roll(a, d, rules=rules)
        for d, a in product(range(1, rules.defender_dice + 1), range(1, rules.attacker_dice + 1))
    ]
    rows = [
        (
            each.attacker_dice,
            each.defender_dice,
            lost,
            each.pairs - lost,
            count,
            each.total,
            chance,
            float(chance),
        )
        for each in rolls
        for lost, (count, chance) in enumerate(zip(each.counts, each.probabilities, strict=True))
    ]
    columns = [
        "attacker_dice",
        "defender_dice",
        "attacker_loses",
        "defender_loses",
        "count",
        "of",
        "fraction",
        "probability",
    ]
    return pd.DataFrame(rows, columns=columns)


def comparisons(
    attacker_dice: int = 3, defender_dice: int = 2, *, rules: Rules | str = CLASSIC
) -> pd.DataFrame:
    """Return the joint chances, as Fractions, of who wins the ``highest pair`` (rows) and the ``second pair``.

    Examples
    --------
    >>> from gamesbook import risk
    >>> print(risk.comparisons().loc["attacker", "attacker"])
    1445/3888
    """
    attacker_dice = whole_number(attacker_dice, "attacker_dice", 2)
    defender_dice = whole_number(defender_dice, "defender_dice", 2)
    rules = replace(as_rules(rules), attacker_dice=attacker_dice, defender_dice=defender_dice)
    attacks, attack_ways = sorted_rolls(rules.attacker_dice, rules.faces, 2)
    defences, defence_ways = sorted_rolls(rules.defender_dice, rules.faces, 2)
    counts = np.zeros(4)
    for attack, ways in zip(attacks, attack_ways, strict=True):
        counts += ways * np.bincount(pairs_lost(attack, defences, rules) @ [2, 1], defence_ways, 4)
    joint = [[Fraction(int(count), int(counts.sum())) for count in row] for row in counts.reshape(2, 2)]
    sides = ["attacker", "defender"]
    return pd.DataFrame(joint, pd.Index(sides, name="highest pair"), pd.Index(sides, name="second pair"))
