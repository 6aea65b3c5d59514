"""All the equilibria of a small game. They form a polytope, so its corners describe them."""

import math
import operator
from fractions import Fraction
from typing import Any

from gamesbook.equilibrium.matrix.checker import check_matrix
from gamesbook.equilibrium.matrix.payoffs import (
    exact_matrix,
    mirrored,
    over_one_denominator,
    whole_matrix,
)
from gamesbook.equilibrium.matrix.solver import Solution, optimal_rows, solve_matrix, with_labels

MAX_STRATEGIES = 200
MAX_CORNERS = 1000


class TooManyCorners(ValueError):
    """The equilibria of a game are too many to list."""


def other_equilibrium(rows: Any) -> Solution | None:
    """Return an equilibrium other than that of `solve_matrix`, or None if there is no other.

    Each player's mix differs from the first equilibrium's, unless it is that player's only optimal mix.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.other_equilibrium([[3, -1], [-2, 1]]) is None
    True
    >>> equilibrium.other_equilibrium([[1, -1], [-1, 1], [0, 0]]) is None
    False
    """
    matrix = exact_matrix(rows)
    first = solve_matrix(matrix)
    row, column = (
        next((mix for mix in optimal_rows(whole_matrix(side)[0], "different") if mix != known), known)
        for side, known in ((matrix, first.row), (mirrored(matrix), first.column))
    )
    other = with_labels(Solution(first.value, row, column), rows)
    check_matrix(matrix, other.value, row, column)
    return None if other == first else other


def extreme_strategies(rows: Any) -> list[tuple[Fraction, ...]]:
    """Return the corners of the row player's optimal strategies. The others are averages of these.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> corners = equilibrium.extreme_strategies([[1, -1], [-1, 1], [0, 0]])
    >>> [tuple(map(str, corner)) for corner in corners]
    [('1/2', '1/2', '0'), ('0', '0', '1')]
    """
    matrix = exact_matrix(rows)
    check_size(max(len(matrix), len(matrix[0])))
    solution = solve_matrix(matrix)
    # Only a best reply to the other side's equilibrium can be played. The columns of that come first: they cut most.
    usable = [i for i, row in enumerate(matrix) if _dot(row, solution.column) == solution.value]
    order = sorted(range(len(matrix[0])), key=lambda j: not solution.column[j])
    corners = {(1 << len(usable)) - 1 - (1 << k): [int(i == u) for i in usable] for k, u in enumerate(usable)}
    for bit, j in enumerate(order, start=len(usable)):
        surplus, _ = over_one_denominator([matrix[i][j] - solution.value for i in usable])
        corners = _cut(corners, surplus, 1 << bit, bool(solution.column[j]))
    spread = [dict(zip(usable, corner, strict=True)) for corner in corners.values()]
    found = [
        tuple(Fraction(each.get(i, 0), sum(each.values())) for i in range(len(matrix))) for each in spread
    ]
    return sorted(found, reverse=True)


def _cut(corners: dict[int, list[int]], surplus: list[int], bit: int, exactly: bool) -> dict[int, list[int]]:
    """Keep the part of a polytope with no negative surplus, or with `exactly` none (the double description method).

    A corner's key has a bit for each constraint that it meets exactly. Two corners share an edge if no third
    meets all that both do, and each edge that crosses the cut makes a new corner.
    """
    heights = {key: _dot(corner, surplus) for key, corner in corners.items()}
    above, below = ([key for key in corners if sign * heights[key] > 0] for sign in (1, -1))
    kept = {key | bit: corner for key, corner in corners.items() if not heights[key]}
    kept |= {} if exactly else {key: corners[key] for key in above}
    for high in above:
        for low in below:
            both = high & low
            if both.bit_count() < len(surplus) - 2:
                continue
            if not any(key & both == both and key not in (high, low) for key in corners):
                crossing = [
                    heights[high] * b - heights[low] * a
                    for a, b in zip(corners[high], corners[low], strict=True)
                ]
                common = math.gcd(*crossing)
                kept[both | bit] = [each // common for each in crossing]
        if len(kept) > MAX_CORNERS:
            raise TooManyCorners(
                f"Listing these equilibria takes over {MAX_CORNERS:,} corners. Try a smaller game."
            )
    return kept


def check_size(strategies: int) -> None:
    """Raise `TooManyCorners` if a side has too many strategies."""
    if strategies > MAX_STRATEGIES:
        raise TooManyCorners(
            f"Equilibria are listed for at most {MAX_STRATEGIES} strategies or shapes a side. Try a smaller game."
        )


def _dot(left: Any, right: Any) -> Any:
    return sum(map(operator.mul, left, right))
