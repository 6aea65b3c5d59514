"""One battle: the chance of winning it, and what is left afterwards.

Throughout, *attackers* are the armies that can fight. They exclude the one that must stay behind.
"""

import dataclasses
from fractions import Fraction
from typing import Literal, overload

import numpy as np
import pandas as pd

from gamesbook._core.annotations import checked
from gamesbook.risk import _kernels
from gamesbook.risk.endings import certain, fight
from gamesbook.risk.exact import exact_endings
from gamesbook.risk.rolls import chances
from gamesbook.risk.rules import CLASSIC, Rules, armies, as_rules

MAX_TABLE_CELLS = 30_000_000
_QUICK_DIGITS = 32  # enough for any answer above _QUICK_FLOOR, at a tenth of the work
_QUICK_FLOOR = 1e-9


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Battle:
    """Everything about how a battle ends. The numbers are floats, or Fractions if it was solved exactly.

    Attributes
    ----------
    attackers
        The attacker's armies at the start.
    defenders
        The defender's.
    win_probability
        The chance that the attacker takes the territory.
    attacker_losses
        The attacker's expected losses, win or lose.
    defender_losses
        The defender's.
    rounds
        The expected number of rolls.
    outcomes
        Every ending, from the attacker's worst to its best: ``attackers`` and ``defenders`` left, and its
        ``probability``. Endings too unlikely for a float are left out.
    """

    attackers: int
    defenders: int
    win_probability: float | Fraction
    attacker_losses: float | Fraction
    defender_losses: float | Fraction
    rounds: float | Fraction
    outcomes: pd.DataFrame = dataclasses.field(repr=False)

    @property
    def survivors(self) -> "pd.Series[float]":
        """The chance of winning with each number of attackers left. It adds up to ``win_probability``."""
        wins = self.outcomes[(self.outcomes["defenders"] == 0) & (self.outcomes["attackers"] > 0)]
        return wins.set_index("attackers")["probability"]


def battle(
    attackers: int, defenders: int, exact: bool = False, *, rules: Rules | str = CLASSIC, retreat_at: int = 0
) -> Battle:
    """Return the chance of every ending of a battle in which both sides roll all the dice that they may.

    Parameters
    ----------
    attackers
        The armies that can attack, which is one fewer than stand on the territory.
    defenders
        The armies that defend. An empty territory falls to any attacker, but not to none.
    exact
        Work in Fractions, for up to 500 armies a side.
    rules
        A `Rules`, or "classic", "capital" or "zombies".
    retreat_at
        Stop once this many attackers or fewer are left. A roll can cost several, so fewer may be.

    Examples
    --------
    >>> from gamesbook import risk
    >>> result = risk.battle(10, 10)
    >>> round(result.win_probability, 4), round(result.attacker_losses, 2)
    (0.5676, 7.31)
    """
    a, d, rules, retreat_at = check_battle(attackers, defenders, rules, retreat_at)
    _check_exact(exact)
    rounds: float | Fraction
    if exact or d == 0 or a <= retreat_at:
        endings, rounds = exact_endings(a, d, rules, retreat_at) if exact else ({(a, d): 1.0}, 0.0)
        outcomes = pd.DataFrame(
            [(*left, p) for left, p in endings.items()], columns=["attackers", "defenders", "probability"]
        )
    else:
        ends = fight(certain(a), d, rules, retreat_at)
        (won,), (stopped, standing), rounds = ends.wins.nonzero(), ends.stops.nonzero(), float(ends.rolls)
        outcomes = pd.DataFrame(
            {
                "attackers": np.concatenate([won, stopped + ends.floor]),
                "defenders": np.concatenate([0 * won, standing]),
                "probability": np.concatenate([ends.wins[won], ends.stops[stopped, standing]]),
            }
        )
    outcomes = outcomes.sort_values(["defenders", "attackers"], ascending=[False, True], ignore_index=True)
    number = Fraction if exact else float
    left, standing, chance = (outcomes[name].to_numpy(object if exact else None) for name in outcomes)
    return Battle(
        a,
        d,
        win_probability=min(number(chance[(standing == 0) & (left > 0)].sum()), number(1)),
        attacker_losses=number(((a - left) * chance).sum()),
        defender_losses=number(((d - standing) * chance).sum()),
        rounds=rounds,
        outcomes=outcomes,
    )


@overload
def win_probability(
    attackers: int,
    defenders: int,
    exact: Literal[False] = False,
    *,
    rules: Rules | str = CLASSIC,
    retreat_at: int = 0,
) -> float: ...
@overload
def win_probability(
    attackers: int, defenders: int, exact: Literal[True], *, rules: Rules | str = CLASSIC, retreat_at: int = 0
) -> Fraction: ...
def win_probability(
    attackers: int, defenders: int, exact: bool = False, *, rules: Rules | str = CLASSIC, retreat_at: int = 0
) -> float | Fraction:
    """Return the chance that the attacker takes the territory. The arguments are those of `battle`.

    It takes time linear in the armies. A float is within 1e-10 of the truth in relative terms, down
    to 1e-300; below that the absolute error is under 1e-310.

    Examples
    --------
    >>> from gamesbook import risk
    >>> print(risk.win_probability(2, 1, exact=True))
    1955/2592
    >>> round(risk.win_probability(85_300, 100_000), 10)
    0.4632895615
    """
    a, d, rules, retreat_at = check_battle(attackers, defenders, rules, retreat_at)
    _check_exact(exact)
    if not exact and d > 0 and a > retreat_at:
        quick = float(fight(certain(a), d, rules, retreat_at, _QUICK_DIGITS).wins.sum())
        if quick > _QUICK_FLOOR:
            return min(quick, 1.0)
    return battle(a, d, exact, rules=rules, retreat_at=retreat_at).win_probability


def win_table(
    attackers: int, defenders: int, *, rules: Rules | str = CLASSIC, retreat_at: int = 0
) -> pd.DataFrame:
    """Solve every battle up to these sizes.

    Returns
    -------
    pandas.DataFrame
        The attacker's chance of winning, with a row for each number of ``attackers`` and a column for each
        number of ``defenders``, both from 0.

    Examples
    --------
    >>> from gamesbook import risk
    >>> print(risk.win_table(10, 10).loc[3, 2].round(4))
    0.656
    """
    a, d, rules, retreat_at = check_battle(attackers, defenders, rules, retreat_at)
    table = empty_table(a, d)
    _kernels.fill_table(table, chances(rules), retreat_at)
    return as_frame(np.minimum(table, 1, out=table))


def check_battle(
    attackers: int, defenders: int, rules: Rules | str, retreat_at: int
) -> tuple[int, int, Rules, int]:
    """Return the arguments of a battle as plain values, or raise ValueError."""
    return (
        armies(attackers, "attackers"),
        armies(defenders, "defenders"),
        as_rules(rules),
        armies(retreat_at, "retreat_at"),
    )


def _check_exact(exact: object) -> None:
    if not isinstance(exact, bool | np.bool_):
        raise ValueError(
            f"exact must be True or False, not {exact!r}. Pass rules by name, as rules='capital'."
        )


def empty_table(attackers: int, defenders: int) -> _kernels.Floats:
    """Return a table of chances in which only the battles against nobody are filled in."""
    if (cells := (attackers + 1) * (defenders + 1)) > MAX_TABLE_CELLS:
        raise ValueError(
            f"A table of {attackers:,} by {defenders:,} has {cells:,} cells, but the limit is {MAX_TABLE_CELLS:,}. "
            "For one large battle, use win_probability."
        )
    table = np.zeros((attackers + 1, defenders + 1))
    table[1:, 0] = 1
    return table


def shifted_table(attackers: int, defenders: int, retreat_at: int) -> _kernels.Floats:
    """Return the start of a table of chances less 1. Filled in, it tells apart chances that round to 1."""
    table = empty_table(attackers, defenders)
    table[:, 0] -= 1
    table[: retreat_at + 1, 1:] = -1
    return table


def as_frame(table: _kernels.Floats) -> pd.DataFrame:
    """Label a table by attackers and defenders."""
    rows, columns = (
        pd.RangeIndex(table.shape[0], name="attackers"),
        pd.RangeIndex(table.shape[1], name="defenders"),
    )
    return pd.DataFrame(table, rows, columns, copy=False)
