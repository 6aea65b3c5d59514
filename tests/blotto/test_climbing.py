import blotto_reference as reference
import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import blotto


@given(st.data(), reference.fields())
def test_climb_takes_the_same_steps_as_plain_python(data, field):
    start = data.draw(reference.plans(field.rules))
    result = blotto.climb(start, field)
    assert result.path.plan.tolist() == reference.climb_path(start, field)
    assert result.path.margin.tolist() == [blotto.score(plan, field).margin for plan in result.path.plan]


@pytest.mark.slow
@pytest.mark.parametrize(
    "values", [range(1, 7), [40_000, 3, 39_999, 20_001, 19_999, 7], [2**40 + k for k in range(6)]]
)
def test_long_climbs_match_plain_python_in_every_integer_type(values):
    rules = blotto.Rules(values, 18)
    field = blotto.Field(blotto.random_plans(rules, 40, seed=1), rules)
    for row in blotto.search(field, 5).itertuples():
        path = reference.climb_path(row.start, field)
        assert (row.plan, row.steps) == (path[-1], len(path) - 1)


@pytest.mark.parametrize("ranking", ["margin", "wins"])
@pytest.mark.parametrize(
    ("values", "soldiers"), [([1, 2, 3, 4], 12), ([63, 40, 24, 0], 126), ([64, 40, 23, 0], 127)]
)
def test_climbs_against_common_and_rare_weights_take_the_first_best_move(values, soldiers, ranking):
    rules, rng = blotto.Rules(values, soldiers, ranking=ranking), np.random.default_rng(0)
    weights = rng.permutation([0] * 70 + [1] * 140 + [900] * 65 + list(range(2, 90)))
    opponents = np.concatenate(
        [blotto.random_plans(rules, len(weights) - 4), soldiers * np.eye(4, dtype=int)]
    )

    def net(plan):
        results = np.sign(np.sign(np.array(plan) - opponents) @ values)
        return weights @ (results if ranking == "margin" else results > 0)

    field = blotto.Field(opponents, rules, weights=weights)
    for start in [*blotto.random_plans(rules, 8, seed=1), *opponents[-4:]]:
        path = blotto.climb(start, field).path.plan.tolist()
        assert [max([plan, *blotto.neighbours(plan)], key=net) for plan in path] == [*path[1:], path[-1]]


def test_a_climb_may_be_longer_than_the_kernels_log():
    rules = blotto.Rules([1, 2], 3000)
    field = blotto.Field(blotto.all_plans(rules), rules)
    assert blotto.climb([3000, 0], field).steps == 3000
    climbs = blotto.search(field, 8)
    assert set(climbs.plan) == {(0, 3000)}
    assert climbs.steps.tolist() == [start[0] for start in climbs.start]


def test_counts_do_not_overflow_in_a_large_field(round_1):
    many = blotto.Field(np.tile(round_1.plans, (60, 1)), round_1.rules)
    pd.testing.assert_frame_equal(blotto.search(many, 10), blotto.search(round_1, 10))


def test_search_reaches_the_brute_force_optimum_of_a_small_game():
    rules = blotto.Rules([1, 2, 3, 4], 10)
    field = blotto.Field(blotto.random_plans(rules, 25), rules)
    records = [
        reference.record(plan, field.plans.tolist(), rules.values)
        for plan in blotto.all_plans(rules).tolist()
    ]
    assert blotto.search(field, 500).margin.max() == max(wins - losses for wins, _, losses in records) / 25


@pytest.mark.slow
def test_the_seed_alone_decides_the_result(round_1):
    alone = blotto.search(round_1, 700, seed=3, n_jobs=1)
    pd.testing.assert_frame_equal(alone, blotto.search(round_1, 700, seed=3, n_jobs=3))
    with joblib.parallel_config(backend="loky", n_jobs=2):
        pd.testing.assert_frame_equal(alone, blotto.search(round_1, 700, seed=3))
    assert alone.start.tolist() != blotto.search(round_1, 700, seed=4).start.tolist()


def test_local_optima_count_every_start(round_1):
    climbs = blotto.search(round_1, 300)
    optima = blotto.local_optima(climbs)
    assert optima.starts.tolist() == [climbs.plan.tolist().count(plan) for plan in optima.plan]
    assert optima.starts.sum() == 300
    assert optima.margin.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"starts": 0}, "at least 1"),
        ({"starts": 10**9}, "limit"),
        ({"seed": -1}, "seed"),
        ({"sampling": "x"}, "latin"),
    ],
)
def test_bad_searches_are_refused(round_1, options, cause):
    with pytest.raises(ValueError, match=cause):
        blotto.search(round_1, **options)
