"""Reading a payoff matrix, or any one number, exactly."""

import math
from collections.abc import Iterable, Sequence, Sized
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.checks import is_list

MAX_CELLS = 1_000_000
_LARGEST_FLOAT = 1e280

Matrix = list[list[Fraction]]
Labels = tuple[str, ...]


def exact(number: Any, name: str) -> Fraction:
    """Return `number` as a fraction. A float stands for the decimal that it prints as, so 0.1 is 1/10."""
    if isinstance(number, bool) or not isinstance(number, Real | Decimal):
        raise ValueError(f"{name} is {number!r}, which is not a number. Use an integer or a Fraction.")
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))  # NumPy's integers would overflow
    if not (written := Decimal(str(number))).is_finite():
        raise ValueError(f"{name} is {number}, which is not finite. Use an integer or a Fraction.")
    return Fraction(written)


def exact_list(probabilities: Any, name: str) -> list[Fraction]:
    """Return a list of `probabilities` as fractions, or raise ValueError."""
    if not (is_list(probabilities) and isinstance(probabilities, Sized)):
        raise ValueError(
            f"{name} must be a list of probabilities, such as [1, 0], not {probabilities!r:.60}."
        )
    given: Any = probabilities
    return [exact(each, "A probability") for each in given]


def over_one_denominator(numbers: Sequence[Any]) -> tuple[list[int], int]:
    """Return integers, Fractions or flint's rationals as numerators over their least common denominator."""
    unit = math.lcm(*{int(number.denominator) for number in numbers})
    return [int(number.numerator) * (unit // int(number.denominator)) for number in numbers], unit


def exact_matrix(rows: Any) -> Matrix:
    """Return `rows` as fractions, or raise ValueError to say why they are not a payoff matrix."""
    table = _rectangle(rows)
    if len(table) * len(table[0]) > MAX_CELLS:
        raise ValueError(
            f"The matrix has {len(table):,} x {len(table[0]):,} payoffs, but the limit is {MAX_CELLS:,}. "
            "Use regret_matching for an approximate solution."
        )
    return [
        [cell if type(cell) is Fraction else _payoff(cell, i, j) for j, cell in enumerate(row)]
        for i, row in enumerate(table)
    ]


def labels_of(rows: Any) -> tuple[Labels | None, Labels | None]:
    """Return the labels of a DataFrame's rows and columns. An index that only counts from 0 has none."""

    def labels(axis: Any) -> Labels | None:
        return None if list(axis) == list(range(len(axis))) and axis.name is None else tuple(map(str, axis))

    return (labels(rows.index), labels(rows.columns)) if hasattr(rows, "columns") else (None, None)


def names_of(labels: Labels | None, count: int) -> Labels:
    """Return what to call a player's strategies: their labels, or else their numbers from 1."""
    return labels or tuple(str(number + 1) for number in range(count))


def mirrored(matrix: Matrix) -> Matrix:
    """Return the game as the column player sees it, with their strategies as the rows."""
    return [[-payoff for payoff in column] for column in zip(*matrix, strict=True)]


def whole_matrix(matrix: Matrix) -> tuple[list[list[int]], int]:
    """Return the payoffs as numerators over their least common denominator."""
    cells, unit = over_one_denominator([payoff for row in matrix for payoff in row])
    width = len(matrix[0])
    return [cells[first : first + width] for first in range(0, len(cells), width)], unit


def float_matrix(rows: Any) -> NDArray[np.float64]:
    """Return `rows` rounded to floats, at any size."""
    table = _rectangle(rows)
    if not (isinstance(table, np.ndarray) and table.dtype.kind in "iuf" and np.isfinite(table).all()):
        table = np.array([[_payoff(cell, i, j) for j, cell in enumerate(row)] for i, row in enumerate(table)])
    elif table.dtype != float:
        table = table.astype(float)
    if abs(table).max() > _LARGEST_FLOAT:
        raise ValueError(
            f"A payoff exceeds {_LARGEST_FLOAT:g}, too much to add up in floats. Scale the matrix down."
        )
    return np.ascontiguousarray(table, dtype=float)


def _payoff(cell: Any, i: int, j: int) -> Fraction:
    return Fraction(cell) if type(cell) is int else exact(cell, f"The payoff in row {i + 1}, column {j + 1}")


def _rectangle(rows: Any) -> Any:
    given = rows.to_numpy(dtype=object) if hasattr(rows, "to_numpy") else rows
    if isinstance(given, np.ndarray) and given.ndim == 2 and given.size:
        return np.asarray(given)
    if not (is_list(given) or getattr(given, "ndim", None) == 2):
        hint = " Pass its matrix()." * hasattr(rows, "matrix")
        raise ValueError(f"A matrix is a list of rows, such as [[1, -1], [-1, 1]], not {rows!r:.60}.{hint}")
    table = [_cells(row, number) for number, row in enumerate(given, start=1)]
    if not any(table):
        raise ValueError("The matrix is empty. Each player needs at least one strategy.")
    for number, row in enumerate(table, start=1):
        if len(row) != len(table[0]):
            raise ValueError(
                f"The matrix is ragged: row {number} has length {len(row):,}, but row 1 has length {len(table[0]):,}."
            )
    return table


def _cells(row: Iterable[Any], number: int) -> list[Any]:
    if not is_list(row):
        raise ValueError(f"Row {number} is {row!r:.60}, not a list. A matrix looks like [[1, -1], [-1, 1]].")
    return list(row)
