"""`solve_matrix` against the article's four cross-checks, and where floats fail."""

import signal
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import combinations, count, product

import nashpy
import numpy as np
import pandas as pd
import pytest
from equilibrium_reference import allocations, support_enumeration
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import equilibrium
from gamesbook.equilibrium.matrix import simplex, solver

TINY = Fraction(1, 10**25)


def matrices(cells, most=4):
    shapes = st.tuples(st.integers(1, most), st.integers(1, most))
    return shapes.flatmap(
        lambda shape: st.lists(
            st.lists(cells, min_size=shape[1], max_size=shape[1]), min_size=shape[0], max_size=shape[0]
        )
    )


def true_value(matrix):
    return next(support_enumeration(matrix))[0]


@pytest.mark.slow
def test_every_3x3_matrix_over_three_payoffs_agrees_with_support_enumeration():
    every = list(product(product((-1, 0, 1), repeat=3), repeat=3))
    assert len(every) == 19_683
    value_of = cache(true_value)  # the order of the rows does not change it
    assert [m for m in every if equilibrium.solve_matrix(m).value != value_of(tuple(sorted(m)))] == []


@pytest.mark.slow
def test_every_2x2_matrix_over_five_payoffs_agrees_with_the_closed_form():
    for a, b, c, d in product(range(-2, 3), repeat=4):
        solution = equilibrium.solve_matrix([[a, b], [c, d]])
        lower, upper = max(min(a, b), min(c, d)), min(max(a, c), max(b, d))
        assert equilibrium.pure_bounds([[a, b], [c, d]]) == (lower, upper)
        if lower == upper:
            assert solution.value == lower
        else:
            cross = a - b - c + d
            assert solution.value == Fraction(a * d - b * c, cross)
            assert (solution.row[0], solution.column[0]) == (Fraction(d - c, cross), Fraction(d - b, cross))


@given(matrices(st.integers(-5, 5), most=6))
def test_fictitious_play_brackets_the_value(matrix):
    value, history = (
        equilibrium.solve_matrix(matrix).value,
        equilibrium.fictitious_play(matrix, 20_000).history,
    )
    assert (history.lower <= float(value) + 1e-12).all()
    assert (history.upper >= float(value) - 1e-12).all()
    assert history.exploitability.iloc[-1] < 0.1


def test_no_mix_on_a_grid_of_eighteenths_does_better():
    grid, met = np.array(allocations(18, 3)), 0
    for matrix in np.random.default_rng(0).integers(-1, 2, (300, 3, 3)):
        solution = equilibrium.solve_matrix(matrix)
        best = Fraction(int((grid @ matrix).min(axis=1).max()), 18)
        assert solution.value - Fraction(2, 18) <= best <= solution.value
        if all((18 * chance).denominator == 1 for chance in solution.row):
            met += 1
            assert best == solution.value
    assert met > 200


def test_a_larger_game_agrees_with_nashpy():
    matrix = np.random.default_rng(0).integers(-50, 50, (40, 55))
    row, column = nashpy.Game(matrix).linear_program()
    solution = equilibrium.solve_matrix(matrix)
    assert np.array(solution.row, float) == pytest.approx(row, abs=1e-8)
    assert np.array(solution.column, float) == pytest.approx(column, abs=1e-8)
    assert solution.value.denominator > 10**20


@given(matrices(st.builds(lambda big, small: big + small * TINY, st.integers(-1, 1), st.integers(-2, 2))))
def test_differences_that_floats_cannot_see(matrix):
    assert equilibrium.solve_matrix(matrix).value == true_value(matrix)


def test_exact_pivots_take_over_from_a_wrong_float_basis(monkeypatch):
    starts, optimise = [], simplex.optimise
    monkeypatch.setattr(
        simplex, "optimise", lambda payoffs, start: starts.append(start) or optimise(payoffs, start)
    )
    solution = equilibrium.solve_matrix([[TINY, 0, 1], [0, 2 * TINY, 1]])
    assert (solution.value, solution.row) == (2 * TINY / 3, (Fraction(2, 3), Fraction(1, 3)))
    assert len(starts) == 1
    assert starts[0].rows


def test_a_degenerate_game_with_a_tiny_tilt():
    rng = np.random.default_rng(0)
    tilt = rng.integers(0, 3, (28, 28))
    matrix = np.array(equilibrium.Game(6, 6, [1, 1, 1]).matrix()) + TINY * tilt
    solution = equilibrium.solve_matrix(matrix)
    assert min(np.array(solution.row) @ matrix) == solution.value == max(matrix @ np.array(solution.column))
    assert 0 < solution.value < 2 * TINY


@given(matrices(st.integers(-1, 1), most=3))
def test_every_starting_basis_leads_to_the_value(matrix):
    """Feasible, infeasible or singular."""
    m, n, value = len(matrix), len(matrix[0]), true_value(matrix)
    for size in range(min(m, n) + 1):
        for rows, columns in product(combinations(range(m), size), combinations(range(n), size)):
            assert solver.solve_integers(matrix, simplex.Basis(list(rows), list(columns))).value == value


def test_no_basis_recurs_in_a_game_full_of_ties(monkeypatch):
    payoffs = [[int(cell) + 2 for cell in row] for row in equilibrium.Game(7, 7, [1, 1, 1]).matrix()]
    seen, matrix = [], simplex._matrix
    monkeypatch.setattr(
        simplex, "_matrix", lambda variables, basic: seen.append(frozenset(basic)) or matrix(variables, basic)
    )
    basis = simplex.optimise(payoffs, simplex.Basis([], []))
    visited = seen[2:]  # the first basis is also laid out twice before the climb
    assert len(set(visited)) == len(visited) > 10
    assert [sum(side) for side in simplex.weights(payoffs, basis)] == [1 / simplex.fmpq(2)] * 2


@given(matrices(st.integers(-3, 3)), st.fractions(Fraction(1, 99), 10**30), st.fractions())
def test_the_value_follows_a_change_of_scale_and_of_sides(matrix, scale, shift):
    value = equilibrium.solve_matrix(matrix).value
    assert (
        equilibrium.solve_matrix([[scale * x + shift for x in row] for row in matrix]).value
        == scale * value + shift
    )
    assert equilibrium.solve_matrix(-np.array(matrix).T).value == -value


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ([[0.1, 0], [0, Decimal("0.1")]], Fraction(1, 20)),
        (np.array([[0.1, 0], [0, 0.1]], np.float32), Fraction(1, 20)),
        (pd.DataFrame({"a": [2**60 + 1, 0], "b": [2.0**61, 0.5]}), 2**60 + 1),
        (np.array([[2**62, -(2**62)], [-(2**62), 2**62]]), 0),
        ([[10**400, 0], [0, 10**400]], 10**400 // 2),
        ((iter(row) for row in [[3, 1]]), 1),
        ([[7]], 7),
    ],
)
def test_numbers_as_people_have_them(rows, value):
    solution = equilibrium.solve_matrix(rows)
    assert solution.value == value
    assert {type(each) for each in (solution.value, *solution.row, *solution.column)} == {Fraction}


@pytest.mark.parametrize("solve", [equilibrium.solve_matrix, equilibrium.regret_matching])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "empty"),
        ([[], []], "empty"),
        (np.zeros((3, 0)), "empty"),
        ([[1, 2], [3]], "ragged: row 2 has length 1"),
        ([[], [3]], "ragged"),
        ([[1, float("nan")]], "row 1, column 2 is nan, which is not finite"),
        (np.array([[1], [np.inf]]), "row 2, column 1 is inf, which is not finite"),
        ([[1, "2"]], "'2', which is not a number"),
        ([[1, None]], "None, which is not a number"),
        ([[1j]], "not a number"),
        ([1, 2], "Row 1 is 1, not a list"),
        (np.zeros((2, 2, 2)), "list of rows"),
        ("12", "list of rows"),
    ],
)
def test_a_bad_matrix_is_refused_with_the_cause(solve, rows, cause):
    with pytest.raises(ValueError, match=cause):
        solve(rows)


def test_a_matrix_past_the_limit_is_refused_but_can_be_learnt():
    matrix = np.eye(1001)
    with pytest.raises(ValueError, match=r"1,001 x 1,001 .* regret_matching"):
        equilibrium.solve_matrix(matrix)
    assert equilibrium.regret_matching(matrix, 2).row == pytest.approx(np.full(1001, 1 / 1001))


@given(matrices(st.integers(-1, 1), most=5))
def test_extreme_strategies_agree_with_support_enumeration(matrix):
    corners = equilibrium.extreme_strategies(matrix)
    assert sorted(corners) == sorted({row for _, row in support_enumeration(matrix)})


def test_a_tall_matrix_is_pivoted_from_its_short_side():
    tall = [[i % 2 + i * TINY, 1 - i % 2 + i * TINY] for i in range(2000)]
    assert equilibrium.solve_matrix(tall).value == true_value(tall[-2:])


def test_one_huge_payoff_does_not_blind_the_float_guess(monkeypatch):
    matrix = np.random.default_rng(0).integers(-9, 10, (60, 60)).tolist()
    monkeypatch.setattr(simplex, "optimise", lambda *_: pytest.fail("needed exact pivots"))
    assert (
        equilibrium.solve_matrix([*matrix, [-(10**12)] * 60]).value == equilibrium.solve_matrix(matrix).value
    )


@pytest.mark.parametrize(
    "solve",
    [
        lambda: equilibrium.solve_matrix(np.random.default_rng(0).integers(-9, 10, (100, 100))),
        lambda: equilibrium.solve_blotto(20, 18, [2, 3, 4]),
        lambda: equilibrium.solve_points(40, 30, range(1, 6)),
    ],
)
def test_ctrl_c_stops_highs_cleanly(monkeypatch, solve):
    steps = count(1)
    monkeypatch.setattr("tqdm.tqdm.update", lambda _: next(steps) == 1 and signal.raise_signal(signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            solve()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, previous)
    assert next(steps) < 5
