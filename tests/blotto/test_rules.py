from fractions import Fraction

import numpy as np
import pytest

from gamesbook import blotto


def test_rules_compare_by_content():
    assert blotto.Rules(range(1, 4), 10) == blotto.Rules(np.array([1.0, 2.0, 3.0]), np.int64(10))


@pytest.mark.parametrize(
    ("values", "whole"),
    [
        ([0.1, 0.2, 0.3], (1, 2, 3)),
        ([1 / 3, 1], (1, 3)),
        ([Fraction(1, 7), 2], (1, 14)),
        ([0, 10**30], (0, 1)),
    ],
)
def test_values_are_scaled_exactly(values, whole):
    assert blotto.Rules(values, 5).whole_values == whole


@pytest.mark.parametrize(
    ("values", "soldiers", "cause"),
    [
        ([], 10, "worth more than zero"),
        ([0, 0], 10, "worth more than zero"),
        ([1, -2], 10, "-2"),
        ([1, float("nan")], 10, "nan"),
        ([1, float("inf")], 10, "inf"),
        ("123", 10, "must list"),
        ({1: 3, 2: 5}, 10, "must list"),
        (10, 10, "must list"),
        (range(10**12), 10, "200 castles"),
        ([1e-30, 1], 10, "too many digits"),
        ([1, 2], 0, "at least 1"),
        ([1, 2], 2.5, "whole number"),
        ([1, 2], True, "whole number"),
        ([1, 2], 10**9, "limit is 100,000"),
    ],
)
def test_impossible_rules_name_the_cause(values, soldiers, cause):
    with pytest.raises(ValueError, match=cause):
        blotto.Rules(values, soldiers)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ([5, 5], "2 numbers for 3 castles"),
        ([5, 5, 1], "11 soldiers"),
        ([5, -1, 1], "negative"),
        ([1.5, 1, 1], "not a whole number"),
        ([1, "2", 1], "not a number"),
        ([1, 2**70, 1], "more than the 10"),
        ("1,2,3", "list of 3 numbers"),
    ],
)
def test_illegal_plans_name_the_cause(plan, cause):
    with pytest.raises(ValueError, match=cause):
        blotto.Rules([1, 2, 3], 10).check(plan)
