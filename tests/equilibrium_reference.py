"""Slow, plain versions of the equilibrium computations, which share no code with the package."""

from fractions import Fraction
from itertools import combinations, product


def allocations(soldiers, fields):
    return [plan for plan in product(range(soldiers + 1), repeat=fields) if sum(plan) == soldiers]


def payoff(mine, theirs, values, kind="sign"):
    lead = sum(value * ((a > b) - (a < b)) for a, b, value in zip(mine, theirs, values, strict=True))
    return lead if kind == "margin" else (lead > 0) - (lead < 0)


def full_matrix(soldiers, enemy, values, kind="sign"):
    columns = allocations(enemy, len(values))
    return [[payoff(x, y, values, kind) for y in columns] for x in allocations(soldiers, len(values))]


def worst_case(mix, enemy, values, kind="sign"):
    return min(
        sum(chance * payoff(plan, reply, values, kind) for plan, chance in mix.items())
        for reply in allocations(enemy, len(values))
    )


def determinant(square):
    if not square:
        return 1
    minors = ([row[:j] + row[j + 1 :] for row in square[1:]] for j in range(len(square)))
    return sum((-1) ** j * square[0][j] * determinant(minor) for j, minor in enumerate(minors))


def equalising(square):
    """By Cramer's rule, the mix of the columns against which every row scores alike; None if there is none."""
    size = len(square)
    weights = [determinant([[*row[:j], 1, *row[j + 1 :]] for row in square]) for j in range(size)]
    total = sum(weights)
    return [Fraction(w, total) for w in weights] if total and all(w * total >= 0 for w in weights) else None


def support_enumeration(matrix):
    """Yield (value, row strategy) for each square support that is an equilibrium. These are all the corners."""
    m, n = len(matrix), len(matrix[0])
    for size in range(1, min(m, n) + 1):
        for rows, columns in product(combinations(range(m), size), combinations(range(n), size)):
            y = equalising([[matrix[i][j] for j in columns] for i in rows])
            x = y and equalising([[matrix[i][j] for i in rows] for j in columns])
            if x:
                lower = min(sum(p * matrix[i][j] for p, i in zip(x, rows, strict=True)) for j in range(n))
                upper = max(sum(q * matrix[i][j] for q, j in zip(y, columns, strict=True)) for i in range(m))
                if lower == upper:
                    yield lower, tuple(dict(zip(rows, x, strict=True)).get(i, 0) for i in range(m))
