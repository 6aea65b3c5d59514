"""The flow program and the approximate solver, against exact solutions, and the stored results."""

import math

import equilibrium_reference as reference
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import parallel_config

from gamesbook import blotto, equilibrium, stored
from gamesbook.equilibrium import Game, Mix
from gamesbook.equilibrium.experiments import RIDDLER
from gamesbook.equilibrium.full_size import approximate, points
from gamesbook.equilibrium.game import kernels

values = st.lists(st.integers(0, 9), min_size=1, max_size=4).filter(any)


@pytest.mark.slow
@pytest.mark.parametrize(("enemy", "expected"), [(100, 27.5), (80, 32.93605835)])
def test_reference_points_at_full_size(enemy, expected):
    solution = equilibrium.solve_points(100, enemy, range(1, 11))
    assert solution.points == pytest.approx(expected, abs=1e-8)
    assert 0 <= solution.upper - solution.lower < 1e-8
    mine, theirs = np.array(solution.row.sample(50_000, 0)), np.array(solution.column.sample(50_000, 1))
    assert (set(mine.sum(axis=1)), set(theirs.sum(axis=1))) == ({100}, {enemy})
    assert ((np.sign(mine - theirs) + 1) / 2 @ np.arange(1, 11)).mean() == pytest.approx(expected, abs=0.15)


@settings(max_examples=40)
@given(st.integers(0, 9), st.integers(0, 9), values)
def test_the_flow_program_brackets_the_exact_value(soldiers, enemy, values):
    solution = equilibrium.solve_points(soldiers, enemy, values)
    assert (
        solution.lower <= equilibrium.solve_blotto(soldiers, enemy, values, "margin").value <= solution.upper
    )
    assert solution.upper - solution.lower < 1e-6
    assert solution.lower == reference.worst_case(solution.row, enemy, values, "margin")


def test_caps_that_bind_are_noticed_and_raised(monkeypatch):
    asked, edges = [], points._edges

    def tight_at_first(soldiers, caps):
        asked.append(caps.copy())
        return edges(soldiers, np.full(4, 3) if len(asked) <= 2 else caps)

    monkeypatch.setattr(points, "_edges", tight_at_first)
    assert equilibrium.solve_points(12, 10, [1] * 4).margin == pytest.approx(2 / 3)
    assert asked[2].tolist() == (2 * asked[0]).tolist()


def test_a_flow_program_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="too many for the flow program"):
        equilibrium.solve_points(1000, 1000, range(1, 11))


@pytest.mark.slow
@pytest.mark.parametrize(("soldiers", "scale"), [(127, 1), (20, 12), (200, 1), (20, 10**6)])
def test_wandering_keeps_true_scores_in_every_integer_width(soldiers, scale):
    rng, values = np.random.default_rng(0), [scale, 2 * scale, 3 * scale, 4 * scale + 7]
    dtype = kernels.narrowest(values, soldiers)
    plans, opponents = (blotto.random_plans(blotto.Rules(values, soldiers), count) for count in (20, 5000))
    moves = np.dstack([*rng.integers(4, size=(2, 20, 30)), rng.integers(1, soldiers, (20, 30))])
    troops = np.array(opponents.T, dtype, order="C")
    reached, scores = kernels.wander(
        plans.astype(dtype), moves, np.zeros((20, 30)), troops, np.array(values, dtype), None
    )
    before, after = (
        np.sign(np.sign(each[:, None] - opponents) @ values).mean(axis=1) for each in (plans, reached)
    )
    assert scores == pytest.approx(after)
    assert (after >= before).all()
    assert (after > before).any()
    assert set(reached.sum(axis=1)) == {soldiers}


@pytest.mark.slow
@pytest.mark.parametrize("game", [Game(20, 20, [1, 2, 3, 4]), Game(12, 10, [1] * 4), Game(10, 12, [1] * 4)])
def test_an_approximate_mix_is_nearly_exact_and_an_attack_finds_its_best_counter(game):
    mix = equilibrium.approximate_blotto(game.soldiers, game.enemy, game.values, plans=2000)
    assert equilibrium.exploitability(mix, game) < 0.03
    assert equilibrium.attack(mix, game, 200).found == -equilibrium.best_counter(mix, game).worst_case


def test_weighing_the_plans_of_a_mix_gives_the_same_attack_as_listing_their_copies(monkeypatch):
    mix = Mix(blotto.random_plans(blotto.Rules(), 50), range(1, 51))
    weighed = [equilibrium.attack(mix, RIDDLER, 1, seed) for seed in range(5)]
    monkeypatch.setattr(approximate, "_MANY_COPIES", math.inf)
    assert weighed == [equilibrium.attack(mix, RIDDLER, 1, seed) for seed in range(5)]
    assert len({each.plan for each in weighed}) > 1


@pytest.mark.parametrize("weights", [[1, 2, 3], [10**20, 10**20 + 1, 3 * 10**19]])
def test_branch_and_bound_closes_the_gap_in_a_small_game(weights):
    game, mix = Game(9, 10, [2, 3, 4]), Mix([(3, 3, 3), (0, 4, 5), (5, 0, 4)], weights)
    result, true = (
        equilibrium.attack(mix, game, 1, time_limit=60),
        -reference.worst_case(mix, 10, game.values),
    )
    assert result.found == true
    assert true - 1e-15 <= result.bound < true + 1e-6


@pytest.mark.slow
def test_the_mix_is_the_same_at_any_number_of_workers():
    def mix(seed=0, n_jobs=None):
        return equilibrium.approximate_blotto(
            100, 100, range(1, 11), plans=6000, rounds=3, seed=seed, n_jobs=n_jobs
        )

    with parallel_config(backend="loky", n_jobs=2):
        in_processes = mix()
    assert in_processes == mix(n_jobs=1) == mix(n_jobs=2) != mix(seed=1)


@pytest.mark.slow
def test_a_fresh_search_of_ten_thousand_starts_gains_little_on_the_stored_mix():
    mix = equilibrium.riddler_mix()
    assert set(mix.plans.sum(axis=1)) == {100}
    found = blotto.search(equilibrium.as_field(mix, RIDDLER), 10_000, seed=2).margin.max()
    assert 0 < found <= min(0.03, stored.load("equilibrium-attacks")[1]["bound"])


def test_the_stored_attacks_score_as_stated():
    mix, (attacks, _) = equilibrium.riddler_mix(), stored.load("equilibrium-attacks")
    for each in attacks.itertuples():
        plain = np.sign(np.sign(np.array(each.plan) - mix.plans) @ RIDDLER.values) @ mix.probabilities
        assert each.found == pytest.approx(plain)
        assert each.found <= 0.03


def test_the_stored_rounds_are_current(round_1):
    rounds, _ = stored.load("equilibrium-rounds")
    summary = equilibrium.entering(equilibrium.riddler_mix(), round_1).summary()
    assert rounds.iloc[0].to_dict() == pytest.approx({"round": 1, **summary})


def test_entering_a_mix_weighs_each_plan_by_its_chance(round_1):
    mix = Mix({(10,) * 10: 1, (3, 5, 8, 10, 13, 1, 26, 30, 2, 2): 2, (6, 6, 7, 11, 12, 21, 26, 3, 4, 4): 4})
    entry, margins = equilibrium.entering(mix, round_1), [blotto.score(plan, round_1).margin for plan in mix]
    places = [blotto.place(margin, entry.standings) for margin in margins]
    assert entry.draws.place.tolist() == places
    assert entry.summary()["score"] == pytest.approx(np.average(margins, weights=[1, 2, 4]))
    assert entry.summary()["median_place"] == places[2]
    assert entry.summary()["chance_of_first"] == pytest.approx(
        sum(p for p, at in zip(mix.values(), places, strict=True) if at == 1)
    )
