from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import blotto

TWELVE = blotto.Rules(range(1, 13), 120)
games = st.builds(
    blotto.Rules,
    st.lists(st.sampled_from([0, 0.5, 1, 2, 7, 100]), min_size=1, max_size=7).filter(any),
    st.integers(1, 200),
    step=st.sampled_from([1, 0.5, 0.1]),
)


@pytest.mark.slow
@given(games, games, st.integers(0, 99), st.booleans())
def test_every_entry_stays_legal_and_uses_its_share_of_the_budget(old, new, seed, habits):
    full = blotto.random_plans(old, 6, seed)
    field = blotto.Field([*full, *(full // 2), [0] * old.castles], old)
    carried = blotto.rescale(field, new, seed, habits=habits)
    assert (carried.rules, len(carried), len(carried.rejected)) == (new, len(field), 0)
    shares = field.plans.sum(axis=1) / old.soldiers
    assert carried.plans.sum(axis=1) == pytest.approx(shares * new.soldiers, abs=new.step / 2 + 1e-9)
    assert (carried.plans == blotto.rescale(field, new, seed, habits=habits).plans).all()


@given(
    st.permutations([1, 2, 5, 9]), st.permutations([3, 4, 10, 11]), st.integers(1, 300), st.integers(0, 99)
)
def test_soldiers_per_point_go_to_the_castle_of_the_same_rank(old, new, soldiers, seed):
    rules = blotto.Rules(old, 40)
    field = blotto.Field(blotto.random_plans(rules, 3, seed), rules)
    carried = blotto.rescale(field, blotto.Rules(new, soldiers), seed)
    for before, after in zip(field.plans.tolist(), carried.plans.tolist(), strict=True):
        rates = [Fraction(sent, value) for value, sent in sorted(zip(old, before, strict=True))]
        wants = [rates[sorted(new).index(value)] * value for value in new]
        assert all(
            abs(sent - soldiers * want / sum(wants)) < 1 for sent, want in zip(after, wants, strict=True)
        )


@pytest.mark.parametrize("values", [[5, 1, 3], range(1, 21), [2, 2, 0, 2]])
def test_a_proportional_plan_stays_proportional_at_any_number_of_castles(values):
    field = blotto.Field([range(1, 11)] * 9, blotto.Rules(range(1, 11), 55))
    assert (blotto.rescale(field, blotto.Rules(values, 2 * sum(values))).plans == 2 * np.array(values)).all()


def test_whoever_fought_for_the_top_castles_still_does():
    field = blotto.Field([[0] * 5 + [20] * 5] * 50, blotto.Rules())
    for castles in (2, 4, 14):
        plans = blotto.rescale(field, blotto.Rules(range(castles, 0, -1), 100)).plans
        assert plans[:, : castles // 2].all()
        assert not plans[:, castles // 2 :].any()


def test_equal_castles_are_treated_alike_and_rounding_favours_none(round_1):
    assert blotto.rescale(round_1, blotto.Rules([1] * 4, 10)).plans.mean(axis=0) == pytest.approx(
        2.5, abs=0.15
    )


def test_names_weights_and_divided_soldiers_are_kept():
    rules = blotto.Rules([1, 2], 3, step=0.1)
    field = blotto.Field(
        [[0.7, 2.3], [1.5, 1]], rules, names=["<b>", "Bo"], weights=[0.25, 3], castle_names=["hill", "dale"]
    )
    carried = blotto.rescale(field, blotto.Rules([10, 20], 6, step=0.2, ranking="wins"))
    assert carried.plans.tolist() == [[1.4, 4.6], [3, 2]]
    assert (carried.names, carried.castle_names) == (field.names, field.castle_names)
    assert carried.weights.tolist() == [0.25, 3]
    assert blotto.rescale(field, TWELVE).castle_names is None


@pytest.mark.parametrize("habits", [False, True])
def test_other_scoring_alone_changes_no_plan(round_1, habits):
    assert (
        blotto.rescale(round_1, blotto.Rules(ranking="points"), habits=habits).plans == round_1.plans
    ).all()


def test_habits_keep_round_numbers_and_one_above_as_common_as_they_were(round_1):
    def remainders(field):
        sent = field.plans[field.plans >= 5]
        return np.bincount(sent % 5)[:2] / len(sent)

    assert remainders(blotto.rescale(round_1, TWELVE, habits=True)) == pytest.approx(
        remainders(round_1), abs=0.02
    )
    assert remainders(blotto.rescale(round_1, TWELVE))[0] < remainders(round_1)[0] - 0.05
