"""The simplex method in exact rationals, from any starting basis.

With every payoff positive, the column player's program is: maximise sum(z), subject to A z + slack = 1.
Its dual is the row player's. Both solutions total 1 / value, and become distributions when scaled.

Variables are numbered: the n columns, then the m slacks, then one artificial variable.
"""

import itertools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from flint import fmpq, fmpq_mat

from gamesbook._core.jobs import progress

Positive = Sequence[Sequence[int]]
Preference = Literal["different", "punishing"]


class Basis(NamedTuple):
    """Equally many rows and columns: those that may be played."""

    rows: list[int]
    columns: list[int]


def weights(payoffs: Positive, basis: Basis) -> tuple[list[fmpq], list[fmpq]]:
    """Return weights on the basis's rows that score 1 against each of its columns, and the converse.

    Raises ZeroDivisionError if the basis is singular.
    """
    size = len(basis.rows)
    square = fmpq_mat(size, size, [payoffs[i][j] for i in basis.rows for j in basis.columns])
    ones = _column([1] * size)
    return square.transpose().solve(ones).entries(), square.solve(ones).entries()


def optimise(payoffs: Positive, start: Basis) -> Basis:
    """Pivot from `start`, which must not be singular but may be infeasible, to an optimal basis."""
    m, n = len(payoffs), len(payoffs[0])
    variables, basic = _program(payoffs, start)
    levels = _matrix(variables, basic).solve(_column([1] * m)).entries()
    if min(levels) < 0:
        # Raising the artificial variable raises every basic one alike. Let it in, then drive it to zero.
        artificial = [-sum(variables[j][i] for j in basic) for i in range(m)]
        feasible = [m + n if i == levels.index(min(levels)) else j for i, j in enumerate(basic)]
        basic = _climb([*variables, artificial], [0] * (m + n) + [-1], feasible)
    basic = _climb(variables, [1] * n + [0] * m, basic)
    return Basis([i for i in range(m) if n + i not in basic], sorted(j for j in basic if j < n))


def break_tie(payoffs: Positive, optimal: Basis, prefer: Preference) -> list[fmpq]:
    """Return the columns' weights in the optimal solution that is best by a second aim.

    A "different" one has the most weight outside the basis, so it is the basis's own only if there is no other.
    A "punishing" one has the most slack: it gains most from the rows that are mistakes.
    """
    m, n = len(payoffs), len(payoffs[0])
    variables, basic = _program(payoffs, optimal)
    prices = _matrix(variables, basic).transpose().solve(_column([int(j < n) for j in basic]))
    costs = (fmpq_mat(list(map(list, variables))) * prices).entries()
    free = [j for j, cost in enumerate(costs) if cost == int(j < n)]  # any other would spoil the first aim
    gains = [int(j not in basic if prefer == "different" else j >= n) for j in free]
    basic = [free[k] for k in _climb([variables[j] for j in free], gains, [free.index(j) for j in basic])]
    levels = dict(zip(basic, _matrix(variables, basic).solve(_column([1] * m)).entries(), strict=True))
    return [levels.get(j, fmpq(0)) for j in range(n)]


def _program(payoffs: Positive, basis: Basis) -> tuple[list[Sequence[int]], list[int]]:
    """Return each variable's coefficients, and the variables that are basic."""
    m, n = len(payoffs), len(payoffs[0])
    slacks = ([int(i == j) for i in range(m)] for j in range(m))
    basic = [*basis.columns, *(n + i for i in range(m) if i not in basis.rows)]
    return [*zip(*payoffs, strict=True), *slacks], basic


def _climb(variables: Sequence[Sequence[int]], gains: list[int], basic: list[int]) -> list[int]:
    """Pivot from a feasible basis until no variable would raise the total gain.

    Ties for the leaving variable are broken lexicographically, as if the right-hand side were nudged by ever
    smaller multiples of the first basis's columns. No two rows of an inverse are parallel, so one variable
    always wins and no basis recurs. From the slack basis, those columns are the slacks'.
    """
    size = len(basic)
    everything, first, ones = fmpq_mat(list(map(list, variables))), _matrix(variables, basic), [1] * size
    for _ in progress(itertools.count(), "Exact pivots"):
        current = _matrix(variables, basic)
        prices = current.transpose().solve(_column([gains[j] for j in basic]))
        profits = [gain - cost for gain, cost in zip(gains, (everything * prices).entries(), strict=True)]
        if max(profits) <= 0:
            break
        entering = profits.index(max(profits))
        levels, rates = (
            current.solve(fmpq_mat([ones, list(variables[entering])]).transpose()).transpose().tolist()
        )
        ratios = {i: levels[i] / rates[i] for i in range(size) if rates[i] > 0}
        least = min(ratios.values())
        tied = [i for i, ratio in ratios.items() if ratio == least]
        if len(tied) > 1:
            picks = fmpq_mat([[int(i == j) for j in tied] for i in range(size)])
            nudges = (current.transpose().solve(picks).transpose() * first).tolist()
            tied = [min(([x / rates[i] for x in nudge], i) for i, nudge in zip(tied, nudges, strict=True))[1]]
        basic = [entering if i == tied[0] else j for i, j in enumerate(basic)]
    return basic


def _matrix(variables: Sequence[Sequence[int]], basic: list[int]) -> fmpq_mat:
    return fmpq_mat([list(variables[j]) for j in basic]).transpose()


def _column(entries: list[int]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, entries)
