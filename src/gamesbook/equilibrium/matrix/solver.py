"""`solve_matrix`: floats suggest which strategies to play, and exact arithmetic has the last word."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np
from flint import fmpq, fmpz_mat

from gamesbook._core.annotations import checked
from gamesbook.equilibrium.matrix import simplex
from gamesbook.equilibrium.matrix.checker import check_matrix
from gamesbook.equilibrium.matrix.payoffs import (
    Labels,
    exact_matrix,
    labels_of,
    over_one_denominator,
    whole_matrix,
)
from gamesbook.equilibrium.matrix.program import Program
from gamesbook.equilibrium.matrix.simplex import Basis, Positive


@checked
@dataclass(frozen=True)
class Solution:
    """An equilibrium of a matrix game. It is its own certificate: see `check_matrix`.

    Attributes
    ----------
    value
        What the row player can guarantee on average, and the column player can hold them to.
    row
        The probability of each row.
    column
        The probability of each column.
    row_labels
        The name of each row, if the matrix had labels.
    column_labels
        The name of each column, likewise.
    """

    value: Fraction
    row: tuple[Fraction, ...]
    column: tuple[Fraction, ...]
    # These are not fields, so that a solution still unpacks into its three parts.
    row_labels: ClassVar[Labels | None] = None
    column_labels: ClassVar[Labels | None] = None

    def __repr__(self) -> str:
        row, column = (
            ", ".join(map("{}: {}".format, labels, mix) if labels else map(str, mix))
            for labels, mix in ((self.row_labels, self.row), (self.column_labels, self.column))
        )
        return f"<Solution: value {self.value}, row ({row}), column ({column})>"


def solve_matrix(rows: Any) -> Solution:
    """Return the exact value of a zero-sum game and an equilibrium, after checking them.

    Parameters
    ----------
    rows : array_like
        What the column player pays the row player: a list of rows, an array or a DataFrame, of integers or
        Fractions. A float stands for the decimal that it prints as. A DataFrame's labels carry into the solution.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.solve_matrix([[3, -1], [-2, 1]])
    <Solution: value 1/7, row (3/7, 4/7), column (2/7, 5/7)>
    """
    matrix = exact_matrix(rows)
    whole, scale = whole_matrix(matrix)
    found = solve_integers(whole)
    solution = Solution(found.value / scale, found.row, found.column)
    check_matrix(matrix, solution.value, solution.row, solution.column)
    return with_labels(solution, rows)


def with_labels(solution: Solution, rows: Any) -> Solution:
    """Give a new solution the labels of its matrix, and return it."""
    vars(solution).update(zip(("row_labels", "column_labels"), labels_of(rows), strict=True))
    return solution


def two_way_mix(solution: Solution) -> tuple[int, list[int]] | None:
    """Return a side (0 for rows) that has or mixes just two strategies, and those two, or None."""
    for side, mix in sorted(enumerate((solution.row, solution.column)), key=lambda each: len(each[1])):
        if len(two := [k for k, chance in enumerate(mix) if chance or len(mix) == 2]) == 2:
            return side, two
    return None


def solve_integers(payoffs: list[list[int]], guess: Basis | None = None) -> Solution:
    """Solve a matrix of Python integers, starting from the basis `guess`, or else from HiGHS's."""
    positive, shift = _positive(payoffs)
    found, _ = _optimum(positive, guess)
    return Solution(found.value - shift, found.row, found.column)


def optimal_rows(
    payoffs: list[list[int]], prefer: simplex.Preference
) -> tuple[tuple[Fraction, ...], tuple[Fraction, ...]]:
    """Return an optimal mix of the rows, and then the optimal mix that does best by the second aim `prefer`."""
    positive, _ = _positive([[-cell for cell in column] for column in zip(*payoffs, strict=True)])
    found, basis = _optimum(positive)  # the simplex method moves the columns' weights, so the players swap
    weights, _ = over_one_denominator(simplex.break_tie(positive, basis, prefer))
    return found.column, _distribution(weights)


def _positive(payoffs: list[list[int]]) -> tuple[Positive, int]:
    shift = 1 - min(map(min, payoffs))
    return [[cell + shift for cell in row] for row in payoffs], shift


def _optimum(positive: Positive, guess: Basis | None = None) -> tuple[Solution, Basis]:
    start, found = Basis([], []), None
    for basis in _guesses(positive) if guess is None else [guess]:
        with contextlib.suppress(ZeroDivisionError):  # rounding can make a singular basis look sound
            found, start = _if_optimal(positive, basis), basis
        if found:
            return found, start
    found = _if_optimal(positive, basis := _pivot(positive, start))
    assert found is not None
    return found, basis


def _guesses(payoffs: Positive) -> Iterator[Basis]:
    """Yield HiGHS's basis. If a few huge payoffs may have drowned the rest, yield another with those clipped."""
    highest = max(map(max, payoffs))
    yield _guess(payoffs, 0, highest)
    cells = sorted(itertools.chain(*payoffs))
    low, high = cells[len(cells) // 5], cells[-1 - len(cells) // 5]
    reach = 100 * (high - low)
    if 0 < reach < highest // 10:
        yield _guess(payoffs, low - reach, high + reach)


def _guess(payoffs: Positive, low: int, high: int) -> Basis:
    scaled = np.array(
        [[1 + (min(max(cell, low), high) - low) / (high - low) for cell in row] for row in payoffs]
    )
    program = Program()
    program.add_rows(scaled[:, :0])
    program.add_columns(scaled.T)
    return program.basis() if program.solve() else Basis([], [])


def _pivot(payoffs: Positive, start: Basis) -> Basis:
    """Optimise as the player with more choices, since a pivot's cost grows with the other's."""
    if len(payoffs) <= len(payoffs[0]):
        return simplex.optimise(payoffs, start)
    ceiling = 1 + max(map(max, payoffs))
    mirrored = [[ceiling - cell for cell in column] for column in zip(*payoffs, strict=True)]
    try:
        columns, rows = simplex.optimise(mirrored, Basis(start.columns, start.rows))
    except ZeroDivisionError:  # shifting the payoffs can make the start singular
        columns, rows = simplex.optimise(mirrored, Basis([], []))
    return Basis(rows, columns)


def _if_optimal(payoffs: Positive, basis: Basis) -> Solution | None:
    """Return the solution that `basis` stands for, or None if either player could do better."""
    row, column = simplex.weights(payoffs, basis)
    if not row or min(row + column) < 0:
        return None
    mine, theirs = _spread(row, basis.rows, len(payoffs)), _spread(column, basis.columns, len(payoffs[0]))
    matrix = fmpz_mat(payoffs)
    (w, w_unit), (z, z_unit) = over_one_denominator(mine), over_one_denominator(theirs)
    if (
        min((fmpz_mat([w]) * matrix).entries()) < w_unit
        or max((matrix * fmpz_mat([z]).transpose()).entries()) > z_unit
    ):
        return None
    return Solution(Fraction(w_unit, sum(w)), _distribution(w), _distribution(z))


def _spread(weights: list[fmpq], places: list[int], length: int) -> list[fmpq]:
    chosen, zero = dict(zip(places, weights, strict=True)), fmpq(0)
    return [chosen.get(place, zero) for place in range(length)]


def _distribution(weights: list[int]) -> tuple[Fraction, ...]:
    total = sum(weights)
    return tuple(Fraction(weight, total) for weight in weights)
