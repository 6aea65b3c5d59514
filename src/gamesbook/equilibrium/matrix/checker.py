"""Checks of a claimed equilibrium, by multiplying and adding. Nothing here knows how a solver works.

If one player's mix gets at least `value` against every reply, and the other's concedes at most `value`,
then neither can do better by any mix at all. So a certificate that passes is a proof.
"""

import math
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from gamesbook.equilibrium.matrix.payoffs import exact, exact_list, exact_matrix


class CertificateError(ValueError):
    """A claimed equilibrium is not one. The message says where it fails."""


def check_matrix(rows: Any, value: Fraction, row: Sequence[Fraction], column: Sequence[Fraction]) -> None:
    """Return None if `row` and `column` are an equilibrium worth `value`, or else raise `CertificateError`.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from gamesbook import equilibrium
    >>> half = Fraction(1, 2)
    >>> equilibrium.check_matrix([[1, -1], [-1, 1]], 0, [half, half], [half, half])
    >>> equilibrium.check_matrix([[1, -1], [-1, 1]], 0, [1, 0], [half, half])
    Traceback (most recent call last):
    gamesbook.equilibrium.matrix.checker.CertificateError: The row player's mix gets -1 against column 2, not 0.
    """
    matrix, value = exact_matrix(rows), exact(value, "The value")
    sides = ("row", row, list(zip(*matrix, strict=True)), "column", 1), ("column", column, matrix, "row", -1)
    for player, given, replies, other, sign in sides:
        mix = exact_list(given, player)
        if len(mix) != len(replies[0]):
            raise CertificateError(f"There are {len(mix):,} probabilities for {len(replies[0]):,} {player}s.")
        weights, total = whole_weights(mix, player)
        for number, payoffs in enumerate(replies, start=1):
            unit = math.lcm(*{payoff.denominator for payoff in payoffs})
            whole = (payoff.numerator * (unit // payoff.denominator) for payoff in payoffs)
            average = Fraction(sum(map(operator.mul, weights, whole)), total * unit)
            if sign * average < sign * value:
                raise CertificateError(
                    f"The {player} player's mix gets {sign * average} against {other} {number}, not {sign * value}."
                )


def whole_weights(probabilities: Iterable[Fraction], player: str) -> tuple[list[int], int]:
    """Return a distribution as whole numbers and their total."""
    ratios = [
        (p if type(p) is Fraction else exact(p, "A probability")).as_integer_ratio() for p in probabilities
    ]
    total = math.lcm(*{denominator for _, denominator in ratios})
    weights = [numerator * (total // denominator) for numerator, denominator in ratios]
    if min(weights, default=0) < 0:
        raise CertificateError(f"The {player} player has a negative probability.")
    if sum(weights) != total:
        raise CertificateError(
            f"The {player} player's probabilities total {Fraction(sum(weights), total)}, not 1."
        )
    return weights, total
