import blotto_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import blotto


@pytest.mark.slow
@given(reference.fields(), st.sampled_from([1, 0.1, 1e-9, 5000]), st.data())
def test_a_weight_acts_like_that_many_copies(field, scale, data):
    copies = data.draw(st.lists(st.integers(0, 4), min_size=len(field), max_size=len(field)).filter(any))
    weighted = blotto.Field(field.plans, field.rules, weights=[float(f"{scale * n:.6g}") for n in copies])
    repeated = blotto.Field(np.repeat(field.plans, copies, axis=0), field.rules)
    start = data.draw(reference.plans(field.rules))
    ours, theirs = blotto.climb(start, weighted), blotto.climb(start, repeated)
    assert ours.path.plan.tolist() == theirs.path.plan.tolist()
    assert ours.record.margin == pytest.approx(theirs.record.margin)
    assert ours.record.wins == pytest.approx(scale * theirs.record.wins)


def test_irrational_weights_match_a_weighted_mean(round_1):
    weights = np.random.default_rng(0).exponential(size=len(round_1))
    field = blotto.Field(round_1.plans, round_1.rules, weights=weights)
    table = blotto.standings(field)
    for entry in table.index[[0, 700, -1]]:
        results = np.sign(np.sign(field.plans[entry] - field.plans) @ np.arange(1, 11))
        assert blotto.score(field.plans[entry], field).margin == pytest.approx(
            np.average(results, weights=weights), abs=1e-6
        )
        others = np.average(np.delete(results, entry), weights=np.delete(weights, entry))
        assert table.margin[entry] == pytest.approx(others, abs=1e-6)


def test_weights_follow_their_rows():
    with pytest.warns(blotto.FieldWarning):
        field = blotto.Field([[9, 9], [4, 6], [5, 5]], blotto.Rules([1, 2], 10), weights=[7, 2, 3])
    assert (field.weights.tolist(), field.subset([1]).weights.tolist()) == ([2, 3], [3])


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], ["a", "b"]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        blotto.Field([[4, 6], [5, 5]], blotto.Rules([1, 2], 10), weights=weights)
