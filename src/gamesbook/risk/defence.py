"""The defender's choice: how many dice to roll, after seeing the attacker's."""

import dataclasses
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.risk import _kernels
from gamesbook.risk.battles import as_frame, check_battle, empty_table, shifted_table, win_probability
from gamesbook.risk.rolls import given_attack
from gamesbook.risk.rules import CLASSIC, Rules

MAX_DEFENCE_WORK = 1_000_000_000  # states x attacker's rolls x choices; some seconds


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Defence:
    """The attacker's chance of winning against three defenders, and the best one's choices.

    Attributes
    ----------
    best
        Against a defender who always picks the number of dice that minimises it.
    rule_of_thumb
        Against one who rolls a single die when the attacker's second die is high, and otherwise all.
    all_dice
        Against one who always rolls all its dice, as in `battle`.
    choices
        For each ``roll`` that the attacker can open with, less any dice too low to be compared: its
        ``probability``, the attacker's chance if the defender answers ``with 1``, ``with 2`` and so on and
        then plays its best, the ``best`` number of dice, and the number that the ``rule_of_thumb`` picks.
    table
        The chance against the best defender, for every smaller battle too, laid out like `win_table`.
    """

    best: float
    rule_of_thumb: float
    all_dice: float
    choices: pd.DataFrame = dataclasses.field(repr=False)
    table: pd.DataFrame = dataclasses.field(repr=False)


def best_defence(
    attackers: int,
    defenders: int,
    *,
    rules: Rules | str = CLASSIC,
    retreat_at: int = 0,
    high_die: int | None = None,
) -> Defence:
    """Return the odds and the best choices when the defender sees the attacker's roll before picking its dice.

    The attacker always rolls all its dice. `high_die` is the second die from which the rule of thumb rolls
    only one: by default any in the upper half, which is 4 on six faces. The rest is as for `battle`.

    Examples
    --------
    >>> from gamesbook import risk
    >>> result = risk.best_defence(10, 10)
    >>> [round(chance, 4) for chance in (result.all_dice, result.rule_of_thumb, result.best)]
    [0.5676, 0.4561, 0.4529]
    """
    a, d, rules, retreat_at = check_battle(attackers, defenders, rules, retreat_at)
    high = rules.faces // 2 + 1 if high_die is None else whole_number(high_die, "high_die", 1)
    if a * d > (most := largest_defence(rules)):
        raise ValueError(
            f"Attackers times defenders is {a * d:,}, but the limit for choosing dice is {most:,}."
        )
    best, thumb, shifted = empty_table(a, d), empty_table(a, d), shifted_table(a, d, retreat_at)
    for row in progress(range(retreat_at + 1, a + 1), "Defence"):
        rolls, chances, outcomes = _answers(min(row, rules.attacker_dice), rules)
        for table in (best, shifted):
            _kernels.fill_defence_row(table, row, chances, outcomes, np.zeros(len(rolls), np.int64))
        _kernels.fill_defence_row(thumb, row, chances, outcomes, _thumb(rolls, high, rules))
    all_dice = win_probability(a, d, rules=rules, retreat_at=retreat_at)
    choices = (
        _first_choices(best if best[a, d] < 0.5 else shifted, best[a, d] >= 0.5, rules, high)
        if d and a > retreat_at
        else pd.DataFrame()
    )
    return Defence(float(best[a, d]), float(thumb[a, d]), all_dice, choices, as_frame(best))


def largest_defence(rules: Rules) -> int:
    """Return the largest product of attackers and defenders that `best_defence` takes."""
    return MAX_DEFENCE_WORK // (len(_answers(rules.attacker_dice, rules)[0]) * rules.defender_dice**2)


@lru_cache(maxsize=64)
def _answers(dice: int, rules: Rules) -> tuple[NDArray[np.int64], _kernels.Floats, _kernels.Floats]:
    """Return the attacker's rolls, their chances, and the chances of its losses as [roll, defender's dice, lost]."""
    keep = min(dice, rules.defender_dice)
    tables = [given_attack(dice, answer, rules, keep) for answer in range(1, rules.defender_dice + 1)]
    rolls, ways, _ = tables[0]
    outcomes = np.zeros((len(rolls), rules.defender_dice + 1, keep + 1))
    for answer, (_, _, counts) in enumerate(tables, start=1):
        outcomes[:, answer, : counts.shape[1]] = counts / rules.faces**answer
    return rolls, ways / ways.sum(), outcomes


def _thumb(rolls: NDArray[np.int64], high: int, rules: Rules) -> NDArray[np.int64]:
    is_high = rolls[:, 1] >= high if rolls.shape[1] > 1 else np.zeros(len(rolls), bool)
    return np.where(is_high, 1, rules.defender_dice).astype(np.int64)


def _first_choices(table: _kernels.Floats, is_shifted: bool, rules: Rules, high: int) -> pd.DataFrame:
    a, d = table.shape[0] - 1, table.shape[1] - 1
    rolls, chances, outcomes = _answers(min(a, rules.attacker_dice), rules)
    allowed = min(d, rules.defender_dice)
    answers = {}
    for dice in range(1, allowed + 1):
        lost = np.arange(min(dice, rolls.shape[1]) + 1)
        answers[f"with {dice}"] = outcomes[:, dice, lost] @ table[a - lost, d - lost[-1] + lost]
    values = np.array(list(answers.values()))
    # Where rounding is all that separates the answers, roll more dice.
    best = allowed - (values - values.min(axis=0) <= 1e-13 * np.abs(values))[::-1].argmax(axis=0)
    thumb = np.minimum(_thumb(rolls, high, rules), allowed)
    answers = {name: chance + is_shifted for name, chance in answers.items()}
    shown = [tuple(roll) for roll in rolls.tolist()]
    return pd.DataFrame(
        {"roll": shown, "probability": chances, **answers, "best": best, "rule_of_thumb": thumb}
    )
