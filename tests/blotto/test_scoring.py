import tracemalloc

import blotto_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import blotto


@given(st.data(), reference.fields() | reference.fields(most_soldiers=blotto.MAX_SOLDIERS))
def test_score_matches_plain_python(data, field):
    plan = data.draw(reference.plans(field.rules))
    record = blotto.score(plan, field)
    assert (record.wins, record.ties, record.losses) == reference.record(
        plan, field.plans.tolist(), field.rules.values
    )


@given(reference.fields())
def test_standings_match_plain_python(field):
    table, plans = blotto.standings(field), field.plans.tolist()
    for entry, row in table.iterrows():
        others = plans[:entry] + plans[entry + 1 :]
        assert (row.wins, row.ties, row.losses) == reference.record(plans[entry], others, field.rules.values)
        assert row.place == 1 + (table.margin > row.margin).sum()
        assert row.percentile == pytest.approx(100 * (table.margin <= row.margin).mean())
    assert table.margin.is_monotonic_decreasing


@pytest.mark.slow
def test_a_large_field_needs_no_square_matrix_and_no_count_overflows():
    rules = blotto.Rules()
    field = blotto.Field(blotto.random_plans(rules, 40_000), rules)
    blotto.score(field.plans[0], field)  # compile before measuring
    tracemalloc.start()
    table = blotto.standings(field)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(field) ** 2 / 16
    for entry in table.index[[0, 20_000, -1]]:
        lead = np.sign(field.plans[entry] - field.plans) @ np.arange(1, 11)
        assert (table.wins[entry], table.losses[entry]) == ((lead > 0).sum(), (lead < 0).sum())


def test_an_illegal_plan_is_not_scored(round_1):
    with pytest.raises(ValueError, match="110 soldiers"):
        blotto.score([11] * 10, round_1)
