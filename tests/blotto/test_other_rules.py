"""Other rankings, ties, fractions of soldiers and scoring functions, against plain Python."""

from dataclasses import replace
from fractions import Fraction

import blotto_reference as reference
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import blotto
from gamesbook.blotto import matches


def spoiler(outcomes, values):
    """Taking the first castle costs its value, so more soldiers can hurt."""
    signed = (-values[0], *values[1:])
    return tuple(sum(v for o, v in zip(outcomes, signed, strict=True) if o == side) for side in (1, -1))


@st.composite
def fields(draw):
    scoring = draw(st.sampled_from([None, None, blotto.RunBonus(2, 3), blotto.Race(4), spoiler]))
    whole = blotto.Rules(
        draw(st.lists(st.integers(1, 4), min_size=2, max_size=4)), draw(st.sampled_from([2, 4, 6]))
    )
    parts = draw(st.sampled_from([1, 2]))
    rules = replace(
        whole,
        soldiers=whole.soldiers // parts,
        step=1 / parts,
        ranking=draw(st.sampled_from(["margin", "wins", "points"])),
        ties="split" if scoring else draw(st.sampled_from(["split", "nobody"])),
        scoring=scoring,
    )
    return blotto.Field(
        np.array(draw(st.lists(reference.plans(whole), min_size=2, max_size=7))) / parts, rules
    )


def points(mine, theirs, rules):
    outcomes = tuple((a > b) - (a < b) for a, b in zip(mine, theirs, strict=True))
    if rules.scoring:
        return tuple(map(Fraction, rules.scoring(outcomes, rules.values)))
    tie = Fraction(1, 2) if rules.ties == "split" else 0
    return tuple(
        sum(v * (tie if o == 0 else o == side) for o, v in zip(outcomes, rules.values, strict=True))
        for side in (1, -1)
    )


def plain_score(plan, opponents, rules):
    played = [points(plan, other, rules) for other in opponents]
    payoffs = {
        "margin": [(a > b) - (a < b) for a, b in played],
        "wins": [a > b for a, b in played],
        "points": [Fraction(a) / sum(rules.values) for a, _ in played],
    }
    return Fraction(sum(payoffs[rules.ranking])) / len(opponents)


@pytest.mark.slow
@given(fields())
@settings(max_examples=150)
def test_standings(field):
    plans, table = field.plans.tolist(), blotto.standings(field)
    for entry, row in table.iterrows():
        others = plans[:entry] + plans[entry + 1 :]
        played = [points(plans[entry], other, field.rules) for other in others]
        assert (row.wins, row.losses) == (sum(a > b for a, b in played), sum(a < b for a, b in played))
        assert row.points == pytest.approx(float(sum(a for a, _ in played)) / len(played))
        assert row.score == pytest.approx(float(plain_score(plans[entry], others, field.rules)))
    assert table.score.is_monotonic_decreasing


@pytest.mark.slow
@given(fields())
@settings(max_examples=150)
def test_climbs_rise_to_a_true_local_optimum(field):
    opponents, rules = field.plans.tolist(), field.rules
    for row in blotto.search(field, 3).itertuples():
        height = plain_score(row.plan, opponents, rules)
        assert row.score == blotto.score(row.plan, field).score == pytest.approx(float(height))
        assert all(
            plain_score(near, opponents, rules) <= height
            for step in {1, rules.step}
            for near in blotto.neighbours(row.plan, step)
        )
        climb = blotto.climb(row.start, field)
        assert (climb.plan, climb.steps) == (row.plan, row.steps)
        assert (np.diff(climb.path.score) > 0).all()


@pytest.mark.slow
@given(fields())
@settings(max_examples=150)
def test_best_response_is_exact_or_says_that_it_is_not(field):
    heights = {
        tuple(plan): plain_score(plan, field.plans.tolist(), field.rules)
        for plan in blotto.all_plans(field.rules).tolist()
    }
    best, result = max(heights.values()), blotto.best_response(field)
    assert result.bound >= best - 1e-12
    if matches.more_never_hurts(field.rules):
        assert result.complete
        assert set(result.plans) == {plan for plan, height in heights.items() if height == best}
    if result.proved:
        assert result.record.score == pytest.approx(float(best))


def test_the_two_scoring_functions_on_worked_examples():
    values = tuple(range(1, 11))
    assert blotto.RunBonus()((1, 1, 1, 1, -1, -1, 0, -1, -1, -1), values) == (10 + 3.5 + 10, 38 + 3.5 + 5)
    assert blotto.Race()((1, 1, 1, 1, 1, 1, -1, -1, -1, -1), values) == (21, 0)
    assert blotto.Race(ties="nobody")((0, 0, 1, 1, 1, 1, -1, -1, -1, 1), values) == (18, 24)


@pytest.mark.slow
def test_a_race_ranked_by_points_is_unproved(round_1):
    field = blotto.Field(round_1.plans[::20], blotto.Rules(ranking="points", scoring=blotto.Race()))
    result = blotto.best_response(field)
    assert not result.proved
    assert result.bound > result.record.score


def test_average_points_on_round_1_beat_every_climb(round_1):
    field = blotto.Field(round_1.plans, blotto.Rules(ranking="points"))
    result = blotto.best_response(field)
    assert (result.complete, result.boxes) == (True, 0)
    assert result.record.score >= blotto.search(field).score.max()


def test_cross_validation_uses_the_rules_score(round_1):
    field = blotto.Field(round_1.plans, blotto.Rules(ranking="wins"))
    row = blotto.cross_validate(field, folds=2, starts=5, top=1).iloc[0]
    test = blotto.split(field, 2)[0][1]
    assert row.test == blotto.score(row.plan, test).wins / len(test)


def test_tenths_are_read_and_compared_exactly(tmp_path):
    (tmp_path / "f.csv").write_text("C1;C2;C3\n0,1;0,2;0,7\n0,3;0,3;0,4\n0,7;0,2;0,1\n0,25;0,25;0,5\n")
    with pytest.warns(blotto.FieldWarning, match="not a multiple of 0.1"):
        field = blotto.read_field(tmp_path / "f.csv", step=0.1)
    assert (field.rules.soldiers, field.plans[0].tolist()) == (1, [0.1, 0.2, 0.7])
    assert blotto.score([0.1 + 0.2, 0.3, 0.4], field).ties == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ranking": "elo"}, "ranking"),
        ({"ties": "me"}, "ties"),
        ({"step": 0.3}, "divide one soldier"),
        ({"step": 0.00001}, "limit"),
        ({"scoring": "race"}, "must be a function"),
        ({"scoring": blotto.Race(), "ties": "nobody"}, "settles ties"),
        ({"scoring": lambda outcomes, values: 3}, "both sides"),
        ({"scoring": lambda outcomes, values: (2, 1)}, "alike"),
    ],
)
def test_bad_rules_name_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        blotto.standings(blotto.Field([[4, 6], [5, 5]], blotto.Rules([1, 2], 10, **options)))
