"""The checkers accept exactly the true certificates."""

from fractions import Fraction

import pytest
from equilibrium_reference import allocations, worst_case
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import equilibrium
from gamesbook.equilibrium import CertificateError, Game, Mix, check_blotto, check_matrix
from gamesbook.equilibrium.exact import checker
from gamesbook.equilibrium.matrix import checker as matrix_checker

TINY = Fraction(1, 10**40)
MATRIX, VALUE = [[3, -1], [-2, 1], [-3, -3]], Fraction(1, 7)
ROW, COLUMN = (Fraction(3, 7), Fraction(4, 7), 0), (Fraction(2, 7), Fraction(5, 7))


@pytest.mark.parametrize(
    ("value", "row", "column", "fault"),
    [
        (VALUE + TINY, ROW, COLUMN, "row player's mix gets 1/7 against column 1"),
        (VALUE - TINY, ROW, COLUMN, "column player's mix gets -1/7 against row 1"),
        (VALUE, (ROW[0] + TINY, ROW[1] - TINY, 0), COLUMN, "against column 2"),
        (VALUE, ROW, (COLUMN[0] - TINY, COLUMN[1] + TINY), "against row 2"),
        (VALUE, (ROW[0] + TINY, ROW[1], -TINY), COLUMN, "negative probability"),
        (VALUE, (ROW[0] * 2, ROW[1] * 2, 0), COLUMN, "total 2, not 1"),
        (VALUE, ROW, (0, 0), "total 0, not 1"),
        (VALUE, ROW[:2], COLUMN, "2 probabilities for 3 rows"),
        (VALUE, (3 / 7, 4 / 7, 0), COLUMN, "row player"),
    ],
)
def test_a_tampered_matrix_certificate_is_rejected(value, row, column, fault):
    check_matrix(MATRIX, VALUE, ROW, COLUMN)
    with pytest.raises(CertificateError, match=fault):
        check_matrix(MATRIX, value, row, column)


def test_a_tampered_blotto_certificate_is_rejected():
    true = equilibrium.solve_blotto(12, 10, [1] * 4)
    first, second = list(true.row)[:2]
    lopsided = {**true.row, first: true.row[first] + TINY, second: true.row[second] - TINY}
    for value, row, column, fault in [
        (true.value + TINY, true.row, true.column, "row player's mix gets"),
        (true.value - TINY, true.row, true.column, "column player's mix gets"),
        (true.value, lopsided, true.column, "row player's mix gets"),
        (true.value, true.row_shapes, true.column, "row player's mix gets"),
        (true.value, true.row, true.row, "column player's plan .* not a legal one"),
        (true.value, {(13, 13, 13, -27): 1}, true.column, "not a legal one"),
        (true.value, {(2.5, 3.5, 3, 3): 1}, true.column, "not a legal one"),
        (true.value, {(4, 4, 4): 1}, true.column, "not a legal one"),
        (true.value, {}, true.column, "total 0"),
    ]:
        with pytest.raises(CertificateError, match=fault):
            check_blotto(true.game, value, row, column)


@given(st.data(), st.lists(st.integers(1, 2), min_size=1, max_size=4), st.sampled_from(["sign", "margin"]))
def test_the_guarantee_is_the_brute_force_one_whatever_the_symmetry(data, values, payoff):
    game = Game(4, 3, values, payoff)
    plans = data.draw(st.lists(st.sampled_from(allocations(4, len(values))), min_size=1, max_size=4))
    mirrored = plans + [(*plan[1::-1], *plan[2:]) for plan in plans]
    for mix in (Mix(plans), Mix(mirrored), game.shuffled(plans)):
        true = worst_case(mix, 3, values, payoff)
        checker._check_guarantee(game, mix, true, "row")
        with pytest.raises(CertificateError):
            checker._check_guarantee(game, mix, true + TINY, "row")


@pytest.mark.parametrize(
    ("module", "uses"),
    [(checker, {"checker", "rules", "payoffs", "jobs"}), (matrix_checker, {"checker", "payoffs"})],
)
def test_the_checker_uses_no_solver(module, uses):
    modules = {
        getattr(each, "__module__", None) or getattr(each, "__name__", "") for each in vars(module).values()
    }
    ours = {name.rpartition(".")[2] for name in modules if name.startswith(("gamesbook", "highspy", "flint"))}
    assert ours == uses
