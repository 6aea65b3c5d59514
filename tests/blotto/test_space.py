from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import qmc

from gamesbook import blotto
from gamesbook.blotto.space import latin_points


@given(st.integers(1, 4), st.integers(1, 6))
def test_all_plans_and_neighbours_match_brute_force(castles, soldiers):
    rules = blotto.Rules([1] * castles, soldiers)
    expected = [plan for plan in product(range(soldiers + 1), repeat=castles) if sum(plan) == soldiers]
    assert list(map(tuple, blotto.all_plans(rules))) == expected
    assert rules.plan_count == len(expected)
    plan = expected[len(expected) // 2]
    assert sorted(blotto.neighbours(plan)) == [
        other for other in expected if np.abs(np.subtract(plan, other)).sum() == 2
    ]


def test_a_huge_space_is_not_listed():
    with pytest.raises(ValueError, match="4,263,421,511,271"):
        blotto.all_plans(blotto.Rules())


@given(
    st.lists(st.integers(0, 50), min_size=1, max_size=60).filter(any),
    st.integers(1, blotto.MAX_SOLDIERS),
    st.sampled_from(["latin", "multinomial", "by_value"]),
)
def test_random_plans_send_every_soldier(values, soldiers, sampling):
    plans = blotto.random_plans(blotto.Rules(values, soldiers), 20, sampling=sampling)
    assert plans.min() >= 0
    assert (plans.sum(axis=1) == soldiers).all()


def test_each_sampling_has_the_spread_that_it_promises():
    rules = blotto.Rules()
    latin, multinomial, by_value = (
        blotto.random_plans(rules, 4000, sampling=way) for way in ("latin", "multinomial", "by_value")
    )
    assert multinomial.var() == pytest.approx(100 * 0.1 * 0.9, rel=0.05)
    assert latin.var() > 3 * multinomial.var()
    # Independent draws would miss the mean by about 0.09; stratifying removes most of that.
    assert np.abs(latin.mean(axis=0) - 10).max() < 0.08
    assert by_value.mean(axis=0) == pytest.approx(100 * np.arange(1, 11) / 55, abs=0.6)


@pytest.mark.parametrize(("count", "axes"), [(1, 1), (7, 3), (3600, 10)])
def test_the_latin_hypercube_is_scipys(count, axes):
    theirs = qmc.LatinHypercube(axes, rng=np.random.default_rng(count)).random(count)
    assert np.array_equal(latin_points(count, axes, np.random.default_rng(count)), theirs)
