"""Dominance and uniqueness, against SciPy's linear programs, the list of all corners, and textbook games."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.optimize import linprog

from gamesbook import equilibrium

# Small payoffs make ties, and so degenerate games.
games = arrays(
    int, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(-2, 3), fill=st.nothing()
)


def excess(game, row, strictly):
    """Return the most by which a mix of the other rows beats `row`: in every column, or in all of them together."""
    gains = np.delete(game, row, axis=0) - game[row]
    if not len(gains):
        return 0
    aim = [*np.zeros(len(gains)), 1] if strictly else [*gains.sum(axis=1), 0]
    floors = np.column_stack([-gains.T, np.ones(game.shape[1])])
    found = linprog(-np.array(aim), floors, np.zeros(len(floors)), [[1] * len(gains) + [0]], [1])
    return -found.fun if found.success else 0


def dominated_by_scipy(game):
    sides, found = {"row": game, "column": -game.T}, set()
    left = {player: list(range(len(own))) for player, own in sides.items()}
    for turn in range(1, sum(game.shape)):
        rest = game[np.ix_(left["row"], left["column"])]
        struck = {
            (player, left[player][i], turn)
            for player, own in (("row", rest), ("column", -rest.T))
            for i in range(len(own))
            if excess(own, i, strictly=True) > 1e-9
        }
        if not struck:
            break
        found |= struck
        for player, i, _ in struck:
            left[player].remove(i)
    return found | {(p, i, 0) for p in sides for i in left[p] if excess(sides[p], i, strictly=False) > 1e-9}


@settings(max_examples=30)
@given(games)
def test_the_dominated_strategies_are_scipys_and_each_mix_does_dominate(game):
    found = equilibrium.dominated_strategies(game)
    assert {(e.player, int(e.strategy) - 1, e.round) for e in found.itertuples()} == dominated_by_scipy(game)
    for each in found.itertuples():
        own = game if each.player == "row" else -game.T
        gone = found[(found.player != each.player) & found["round"].between(1, each.round - 1)].strategy
        gains = (
            sum(p * own[int(k) - 1].astype(object) for k, p in each.by.items()) - own[int(each.strategy) - 1]
        )
        gains = np.delete(gains, [int(label) - 1 for label in gone])
        assert sum(each.by.values()) == 1
        assert min(each.by.values()) > 0
        assert min(gains) > 0 if each.strictly else min(gains) >= 0 < max(gains)


def test_a_mix_that_only_weakly_dominates_is_found_among_those_that_tie():
    game = [[2, 0, 0], [0, 2, 0], [1, 1, 0], [1, 1, 0], [4, -2, 1], [-2, 4, 0]]
    found = equilibrium.dominated_strategies(game).query("player == 'row'").set_index("strategy")
    assert found.by["3"] == {"5": Fraction(1, 2), "6": Fraction(1, 2)}
    assert not found.strictly["3"]


def test_the_battle_of_the_bismarck_sea():
    game = pd.DataFrame([[2, 2], [1, 3]], ["Search north", "Search south"], ["Sail north", "Sail south"])
    assert equilibrium.dominated_strategies(game).to_numpy().tolist() == [
        ["column", "Sail south", {"Sail north": 1}, False, 0]
    ]
    both = equilibrium.solve_matrix(game), equilibrium.other_equilibrium(game)
    assert {(each.row, each.column) for each in both} == {((1, 0), (1, 0)), ((1, 0), (0.5, 0.5))}


@given(games)
def test_a_player_has_another_optimal_mix_just_if_they_have_several_corners(game):
    first, other = equilibrium.solve_matrix(game), equilibrium.other_equilibrium(game)
    corners = [equilibrium.extreme_strategies(side) for side in (game, -game.T)]
    second = other or first
    assert [second.row != first.row, second.column != first.column] == [len(each) > 1 for each in corners]
    assert second.row in corners[0]
    assert second.column in corners[1]
    assert other != first


def test_uniqueness_is_decided_where_the_corners_are_too_many_to_list():
    game = np.random.default_rng(0).integers(-(10**6), 10**6, (40, 40))
    assert equilibrium.other_equilibrium(game) is None
    played = np.argmax(equilibrium.solve_matrix(game).row)
    assert equilibrium.other_equilibrium([*game, game[played]]) is not None


def test_labels_carry_into_the_solution_and_change_nothing_else():
    plain = equilibrium.solve_matrix(rows := [[3, -1], [-2, 1]])
    solution = equilibrium.solve_matrix(pd.DataFrame(rows, ["Up", "Down"], [10, 20]))
    assert solution == plain
    assert (solution.row_labels, solution.column_labels) == (("Up", "Down"), ("10", "20"))
    assert repr(solution) == "<Solution: value 1/7, row (Up: 3/7, Down: 4/7), column (10: 2/7, 20: 5/7)>"
    assert repr(equilibrium.solve_matrix(pd.DataFrame(rows))) == repr(plain)


def test_a_game_too_large_or_with_a_repeated_label_is_refused():
    with pytest.raises(ValueError, match="51 x 2, but dominance is checked for at most 50"):
        equilibrium.dominated_strategies(np.zeros((51, 2)))
    with pytest.raises(ValueError, match="the same label"):
        equilibrium.dominated_strategies(pd.DataFrame([[1], [2]], ["a", "a"]))


@pytest.mark.parametrize(("soldiers", "values"), [(8, [1, 2, 3]), (6, [1, 1, 1]), (4, [1, 1, 3])])
def test_the_unbeaten_plans_are_those_that_never_take_fewer_points(soldiers, values):
    game = equilibrium.Game(soldiers, soldiers, values)
    plans = np.array(game.allocations())
    safe = [tuple(plan) for plan in plans if (np.sign(plan - plans) @ values).min() >= 0]
    assert equilibrium.unbeaten_plans(game) == safe
