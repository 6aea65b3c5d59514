"""Exact Blotto: the reference values, and brute force."""

import math
from collections import Counter
from fractions import Fraction as F
from itertools import permutations

import equilibrium_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from gamesbook import equilibrium
from gamesbook.equilibrium import Game, Mix
from gamesbook.equilibrium.exact import solver as exact_blotto

SIX = Game(6, 6, [1, 1, 1])
ARTICLE = {(4, 1, 1): F(3, 7), (3, 3, 0): F(3, 7), (2, 2, 2): F(1, 7)}
THIRDS = {(4, 1, 1): F(1, 3), (3, 3, 0): F(1, 3), (3, 2, 1): F(1, 3)}

values = st.lists(st.sampled_from([0, 1, 1, 2, 3, F(1, 2), 100]), min_size=1, max_size=4).filter(any)
games = st.builds(Game, st.integers(0, 5), st.integers(0, 5), values, st.sampled_from(["sign", "margin"]))


def brute_matrix(game):
    return reference.full_matrix(game.soldiers, game.enemy, game.values, game.payoff)


def assert_certified_on_the_full_matrix(solution):
    game = solution.game
    row, column = (
        [mix.get(plan, 0) for plan in reference.allocations(army, len(game.values))]
        for mix, army in ((solution.row, game.soldiers), (solution.column, game.enemy))
    )
    equilibrium.check_matrix(brute_matrix(game), solution.value, row, column)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("soldiers", "enemy", "values", "payoff", "value"),
    [
        (6, 6, [1] * 3, "sign", 0),
        (6, 6, [1] * 3, "margin", 0),
        (6, 5, [1] * 3, "sign", F(4, 9)),
        (8, 6, [1] * 3, "sign", F(13, 21)),
        (7, 6, [1] * 5, "sign", F(53, 115)),
        (7, 6, [1] * 5, "margin", F(1, 2)),
        (12, 10, [1] * 4, "sign", F(13411, 31312)),
        (12, 10, [1] * 4, "margin", F(2, 3)),
        (12, 12, [1] * 4, "sign", 0),
        (6, 5, [1, 2, 3], "sign", F(91, 207)),
        (6, 5, [1, 2, 3], "margin", F(201, 215)),
        (5, 6, [F(3, 10), F(1, 10), F(2, 10)], "margin", F(-201, 2150)),
    ],
)
def test_reference_values(soldiers, enemy, values, payoff, value):
    solution = equilibrium.solve_blotto(soldiers, enemy, values, payoff)
    assert (solution.value, type(solution.value)) == (value, F)
    assert_certified_on_the_full_matrix(solution)


def test_decimal_values_tie_exactly():
    assert equilibrium.solve_blotto(6, 5, [0.1, 0.2, 0.3]).value == F(91, 207)
    assert equilibrium.solve_blotto(6, 5, [10, 20, 30], "margin").value == F(2010, 215)


@pytest.mark.slow
@given(games)
def test_any_small_game_is_certified_by_brute_force(game):
    solution = equilibrium.solve_blotto(game.soldiers, game.enemy, game.values, game.payoff)
    assert_certified_on_the_full_matrix(solution)
    assert equilibrium.exploitability(solution.row, game) == 0
    assert equilibrium.pure_bounds(game) == equilibrium.pure_bounds(brute_matrix(game))
    assert equilibrium.solve_matrix(game.matrix(shapes=True)).value == solution.value


def test_lazy_best_responses_reach_the_value_of_the_whole_matrix():
    game = Game(13, 11, [2, 3, 4])
    solution = equilibrium.solve_blotto(13, 11, [2, 3, 4])
    assert solution.value == equilibrium.solve_matrix(brute_matrix(game)).value


@pytest.mark.parametrize("failure", ["sees no replies", "finds no optimum"])
def test_exact_arithmetic_finishes_the_job_when_floats_fail(monkeypatch, failure):
    monkeypatch.setattr(exact_blotto, "_FEW", 2)
    if failure == "sees no replies":
        monkeypatch.setattr(exact_blotto._Side, "likely_replies", lambda *_: [])
    else:
        monkeypatch.setattr(exact_blotto.Program, "solve", lambda _: None)
    assert equilibrium.solve_blotto(12, 10, [1] * 4).value == F(13411, 31312)


def test_thirty_soldiers_on_five_fields():
    solution = equilibrium.solve_blotto(30, 30, [1] * 5)
    replies = np.array(solution.game.allocations())
    assert len(set(map(tuple, replies.tolist()))) == math.comb(34, 4)
    sampled = replies[np.random.default_rng(0).choice(len(replies), 1500)]
    scores = np.sign(np.sign(solution.row.plans - sampled[:, None]).sum(axis=2)) @ solution.row.probabilities
    assert (solution.value, scores.min()) == (0, pytest.approx(0, abs=1e-12))


@given(games)
def test_allocations_and_shapes_are_listed_and_counted(game):
    every = reference.allocations(game.soldiers, len(game.values))
    assert sorted(game.allocations()) == every
    kinds = {tuple(sorted(zip(game.values, plan, strict=True))) for plan in every}
    assert len(game.shapes()) == len(kinds) == game._armies[0].shape_count


def test_the_articles_counts():
    twelve = Game(12, 12, [1] * 4)
    assert (len(twelve.allocations()), len(twelve.shapes()), len(SIX.allocations())) == (455, 34, 28)
    assert equilibrium.pure_bounds(SIX) == (-1, 1)
    assert equilibrium.count_beat_triangles(SIX) == 180


@pytest.mark.parametrize("game", [SIX, Game(5, 5, [1, 2, 3]), Game(4, 4, [1, 1])])
def test_beat_triangles_are_the_brute_force_ones(game):
    rings = {
        frozenset(ring)
        for ring in permutations(reference.allocations(game.soldiers, len(game.values)), 3)
        if all(reference.payoff(ring[i - 1], ring[i], game.values) > 0 for i in range(3))
    }
    found = list(equilibrium.beat_triangles(game))
    assert set(map(frozenset, found)) == rings
    assert len(found) == len(rings) == equilibrium.count_beat_triangles(game)
    assert all(reference.payoff(a, b, game.values) > 0 for a, b, _ in found)


@pytest.mark.parametrize(
    ("strategy", "against_equilibrium", "if_watched", "counter"),
    [
        ((2, 2, 2), 0, -1, (3, 3, 0)),
        ((3, 3, 0), 0, F(-1, 3), (4, 1, 1)),
        ((4, 1, 1), 0, -1, (2, 2, 2)),
        ((6, 0, 0), F(-5, 7), -1, (4, 1, 1)),
        (SIX.allocations(), F(-27, 196), F(-9, 28), (2, 2, 2)),
    ],
)
def test_the_articles_table(strategy, against_equilibrium, if_watched, counter):
    mix = SIX.shuffled(strategy)
    assert SIX.score(mix, SIX.shuffled(ARTICLE)) == against_equilibrium
    assert equilibrium.best_counter(mix, SIX) == equilibrium.Counter(counter, if_watched)
    assert equilibrium.exploitability(mix, SIX) == -if_watched


def test_the_three_extreme_equilibria_and_what_they_do_to_mistakes():
    found = [
        (dict(mix), SIX.score((6, 0, 0), SIX.shuffled(mix)), SIX.score(SIX.allocations(), SIX.shuffled(mix)))
        for mix in equilibrium.extreme_equilibria(SIX)
    ]
    assert found == [
        ({(4, 2, 0): 1}, F(-1, 3), F(-1, 28)),
        (ARTICLE, F(-5, 7), F(-27, 196)),
        (THIRDS, F(-7, 9), F(-13, 84)),
    ]


@given(games, st.data())
def test_the_best_counter_is_the_brute_force_one(game, data):
    plans = st.sampled_from(reference.allocations(game.soldiers, len(game.values)))
    mix = Mix(data.draw(st.dictionaries(plans, st.integers(1, 10**30), min_size=1, max_size=4)))
    for strategy in (mix, game.shuffled(mix), Mix(mix.plans // 2)):
        counter = equilibrium.best_counter(strategy, game)
        assert counter.worst_case == reference.worst_case(strategy, game.enemy, game.values, game.payoff)
        assert counter.worst_case == game.score(strategy, counter.plan)
        assert sum(counter.plan) == game.enemy


def test_exploitability_between_unequal_armies_is_measured_from_the_value():
    assert equilibrium.exploitability((2, 2, 2), Game(6, 5, [1, 1, 1])) == F(4, 9)


def test_one_plan_is_countered_at_full_size():
    plan, game = (3, 5, 8, 10, 13, 1, 26, 30, 2, 2), Game(100, 100, range(1, 11))
    counter = equilibrium.best_counter(plan, game)
    assert reference.payoff(plan, counter.plan, game.values) == counter.worst_case == -1


def test_the_sure_win_army_on_three_fields_is_half_as_large_again():
    assert [sum(equilibrium.sure_win(enemy, [1] * 3)) for enemy in range(1, 25)] == [
        math.ceil(1.5 * enemy) for enemy in range(1, 25)
    ]


@given(st.integers(0, 3), values.filter(lambda each: len(each) < 4))
def test_the_sure_win_army_is_the_smallest(enemy, values):
    plan = equilibrium.sure_win(enemy, values)
    assert reference.worst_case({plan: 1}, enemy, values) == 1
    assert equilibrium.solve_blotto(sum(plan) - 1, enemy, values).value < 1


def test_samples_are_seeded_and_follow_the_mix():
    mix = equilibrium.solve_blotto(12, 10, [1] * 4).row
    assert mix.sample(50, seed=1) == mix.sample(50, seed=1) != mix.sample(50, seed=2)
    assert mix.sample(50, seed=None) != mix.sample(50, seed=None)
    drawn = Counter(mix.sample(100_000))
    assert set(drawn) <= set(mix)
    assert chisquare([drawn[plan] for plan in mix], [100_000 * float(p) for p in mix.values()]).pvalue > 0.01


def test_a_mix_merges_and_scales_its_weights():
    mix = Mix([(1, 2), (3, 0), (1, 2), (0, 3)], [0.1, F(1, 5), 0.2, 0])
    assert mix == {(1, 2): F(3, 5), (3, 0): F(2, 5)}
    assert mix.marginals().tolist() == [[0, 0.6, 0, 0.4], [0.4, 0, 0.6, 0]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: equilibrium.solve_blotto(-1, 5, [1]), "soldiers must be at least 0"),
        (lambda: equilibrium.solve_blotto(5, 2.5, [1]), "enemy must be a whole number"),
        (lambda: equilibrium.solve_blotto(5, 5, []), "worth more than zero"),
        (lambda: equilibrium.solve_blotto(5, 5, 3), "values must list"),
        (lambda: equilibrium.solve_blotto(5, 5, [1, -1]), "zero or more, not -1"),
        (lambda: equilibrium.solve_blotto(5, 5, [1, math.nan]), "not nan"),
        (lambda: equilibrium.solve_blotto(5, 5, [1, 1e-12]), "too many digits"),
        (lambda: equilibrium.solve_blotto(5, 5, [1], "wins"), "'sign' or 'margin'"),
        (
            lambda: equilibrium.solve_blotto(100, 9, range(1, 11)),
            "4,263,421,511,271 allocations.*approximate_blotto",
        ),
        (lambda: equilibrium.solve_blotto(9, 100, range(1, 11), "margin"), "too large.*solve_points"),
        (lambda: equilibrium.solve_blotto(40, 40, [1, 2, 3, 4]), "12,341 shapes"),
        (lambda: equilibrium.solve_blotto(10**5, 10**5, [1] * 200), r"about 10\^622 allocations"),
        (lambda: Game(50, 50, [1] * 3).matrix(), "1,326 x 1,326"),
        (lambda: Game(100, 100, [1] * 10).shapes(), "limit for listing"),
        (lambda: equilibrium.extreme_equilibria(Game(60, 60, [1] * 3)), "at most 200"),
        (
            lambda: equilibrium.best_counter([[10] * 10, [9] * 10], Game(100, 100, [1] * 10)),
            "equilibrium.attack",
        ),
        (lambda: equilibrium.best_counter((4, 4, 4), SIX), "sends 12 soldiers"),
        (lambda: equilibrium.best_counter((3, 3), SIX), "needs 3 numbers"),
        (lambda: equilibrium.count_beat_triangles(Game(6, 5, [1] * 3)), "armies are equal"),
        (lambda: equilibrium.sure_win(100, [1] * 10), "sure to beat 100 soldiers"),
        (lambda: equilibrium.check_blotto(Game(100, 100, [1] * 10), 0, {}, {}), "limit for listing"),
        (lambda: equilibrium.attack(SIX, (2, 2, 2)), "game must be a Game"),
        (lambda: equilibrium.solve_matrix(SIX), "Pass its matrix"),
        (lambda: SIX.shuffled((1, 1, 1)), "all 6 soldiers"),
        (lambda: Mix([(1, 2), (3,)]), "differ in length"),
        (lambda: Mix((1.5, 2)), "whole numbers"),
        (lambda: Mix("4-1-1"), "A strategy is a plan"),
        (lambda: Mix({(1, 2): -1}), "must not be negative"),
        (lambda: Mix([(1, 2)], [1, 1]), "one for each plan"),
    ],
)
def test_impossible_and_oversized_games_are_refused_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
