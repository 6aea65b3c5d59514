from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from gamesbook import blotto, stored
from gamesbook.blotto import calibration, choosing, experiments, trials

RULES = blotto.Rules([2, 3, 4, 5, 6], 40)


def crowd(plan, rules, entries):
    return blotto.Field([plan] * entries, rules)


def margin_by_hand(plan, field):
    leads = np.sign(np.subtract(plan, field.plans)) @ field.rules.values
    return np.average(np.sign(leads), weights=field.weights)


@pytest.fixture
def rounds(shared, monkeypatch):
    monkeypatch.setenv("GAMESBOOK_DATA", str(shared("riddler/clean")))
    return experiments.first_rounds(5)


@pytest.mark.slow
@settings(max_examples=12)
@given(
    st.builds(
        blotto.Rules,
        st.lists(st.integers(0, 9), min_size=1, max_size=5).filter(any),
        st.sampled_from([1, 7, 30, 2000]),
        ranking=st.sampled_from(["margin", "wins", "points"]),
        step=st.sampled_from([1, 0.5]),
    ),
    st.sampled_from([None, 1, 12]),
    st.booleans(),
)
def test_any_game_and_any_past_get_a_legal_plan_and_sound_ranges(rules, size, repeated):
    old = rules if repeated else RULES
    past = size and [blotto.Field(blotto.random_plans(old, size), old, weights=np.arange(1, size + 1))]
    advice = blotto.recommend(rules, past, starts=5)
    assert [rules.check(plan) for plan in [advice.plan, *advice.runners_up.plan]]
    assert -1 <= advice.margin.low <= advice.margin.likely <= advice.margin.high <= 1
    assert advice.score.low <= advice.score.likely <= min(advice.score.high, advice.promised.score + 0.02)
    assert 1 <= advice.place.low <= advice.place.likely <= advice.place.high <= advice.entries + 1


def test_in_a_small_game_the_plan_is_near_the_best_of_all():
    rules = blotto.Rules([2, 3, 4], 15)
    advice = blotto.recommend(rules, starts=50)
    best = max(margin_by_hand(plan, advice.forecast) for plan in blotto.all_plans(rules))
    assert advice.promised.margin == pytest.approx(margin_by_hand(advice.plan, advice.forecast))
    assert advice.promised.margin >= 0.95 * best


@pytest.mark.slow
def test_seeds_choose_different_plans_and_the_runners_up_are_other_ideas():
    rules = blotto.Rules(range(1, 13), 120)
    first, again, *others = (blotto.recommend(rules, seed=seed, starts=100) for seed in (0, 0, 1, 2))
    assert first.plan == again.plan
    assert len({each.plan for each in (first, *others)}) == 3
    assert first.shortlisted >= 200
    plans = [first.plan, *first.runners_up.plan]
    assert len(plans) == 4
    assert min(np.abs(np.subtract(a, b)).sum() / 2 for a, b in combinations(plans, 2)) >= 24
    assert first.runners_up.margin.tolist() == pytest.approx(
        [margin_by_hand(p, first.forecast) for p in plans[1:]]
    )
    assert first.margin.likely < first.promised.margin - 0.1
    assert "from only 4 real rounds" in repr(first)


@pytest.mark.slow
@pytest.mark.parametrize("entries", [12, 200])
def test_the_advice_answers_the_past_that_it_is_given(entries):
    for plan in [(0, 0, 0, 10, 10), (7, 7, 6, 0, 0)]:
        past = crowd(plan, blotto.Rules(RULES.values, 20), entries)
        advice = blotto.recommend(RULES, [past], starts=30)
        assert margin_by_hand(advice.plan, crowd(np.multiply(plan, 2).tolist(), RULES, 1)) == 1
        assert (advice.entries, advice.repeated) == (entries, False)


def test_a_very_large_round_is_thinned_evenly():
    plans = [(8, 8, 8, 8, 7)] * 30_000 + [(0, 0, 9, 10, 20)] * 10_000
    advice = blotto.recommend(RULES, [blotto.Field(plans, blotto.Rules(RULES.values, 39))], starts=2)
    assert (advice.entries, len(advice.forecast)) == (40_000, 10_000)
    assert (advice.forecast.plans[:, 0] == 0).mean() == 0.25


def test_with_no_past_even_the_riddlers_game_is_new_to_the_crowd(round_1):
    advice = blotto.recommend(blotto.Rules(), starts=10)
    assert not advice.repeated
    assert (advice.forecast.plans == round_1.plans).all()


def test_a_field_that_was_mostly_set_aside_gives_no_advice(round_1):
    over = (round_1.plans.sum(axis=1) > 80).sum()
    with pytest.warns(blotto.FieldWarning):
        remnant = blotto.Field(round_1.plans, blotto.Rules(soldiers=80))
    with pytest.raises(
        ValueError, match=rf"Past round 2 .* 80 soldiers for 10 castles .* {over:,} of its 1,387 rows"
    ):
        blotto.recommend(remnant.rules, [round_1, remnant])


@pytest.mark.parametrize("wrong", [{"entries": 0}, {"starts": 0}, {"seed": -1}, {"past": "office.csv"}])
def test_bad_arguments_are_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        blotto.recommend(RULES, **wrong)


def test_smoothing_keeps_the_weights_the_totals_and_the_average_plan():
    field = blotto.Field([(8, 8, 8, 8, 8), (4, 4, 4, 4, 14)], RULES, weights=[3, 1])
    plans = choosing.smooth(field, 0.5, 2000, seed=0).plans
    assert np.bincount(plans.sum(axis=1))[[40, 30]].tolist() == [1500, 500]
    assert plans.mean(axis=0) == pytest.approx([7, 7, 7, 7, 9.5], abs=0.1)
    assert len(np.unique(plans, axis=0)) > 100


def test_the_range_is_the_textbook_prediction_interval_and_seeds_do_not_narrow_it():
    kept, usual = np.array([0.4, 0.5, 0.55, 0.7]), np.array([-1.0, 1])
    record = pd.DataFrame({"round": np.repeat(range(4), 50), "expected": 1, "score": np.repeat(kept, 50)})
    ends = stats.t.interval(0.8, 3, kept.mean(), kept.std(ddof=1) * np.sqrt(1 + 1 / 4))
    large, small = (calibration.score_range(0.5, usual, entries, record) for entries in (10**8, 12))
    assert large[1:] == pytest.approx(0.5 * np.array(ends), abs=0.005)
    assert small.high - small.low > 2 * 1.28 / np.sqrt(12)


@pytest.mark.slow
@pytest.mark.parametrize("small_past", [False, True])
def test_ranges_made_without_a_round_hold_most_of_its_results(small_past):
    record, held = calibration.track_record(small_past), []
    for row in record.itertuples():
        others = record[record["round"] != row.round]
        for entries, score, place in (
            (row.entries, row.score, row.place),
            (12, row.office_score, row.office_place),
        ):
            margins = calibration.score_range(row.expected, np.array([-1.0, 1]), entries, others)
            places = calibration.place_range(entries, others)
            held.append([margins.low <= score <= margins.high, places.low <= place <= places.high])
    assert np.reshape(held, (-1, 4)).mean(axis=0).min() >= calibration.CHANCE


@pytest.mark.parametrize(
    ("name", "candidates"),
    [
        ("new-rules", trials.NEW_RULES),
        ("repeated-rules", trials.REPEATED_RULES),
        ("small-past", trials.SMALL_PAST),
    ],
)
def test_every_candidate_is_stored_with_ten_seeds(name, candidates):
    table = stored.load(f"blotto-{name}")[0]
    assert table.method.unique().tolist() == list(candidates)
    assert (table.groupby(["method", "round"]).seed.nunique() == 10).all()


def stored_row(name, **keys):
    table = stored.load(f"blotto-{name}")[0]
    (row,) = table[(table[list(keys)] == pd.Series(keys)).all(axis=1)].to_dict("records")
    return row | {"plan": tuple(row.get("plan", ()))}


@pytest.mark.slow
def test_the_stored_trials_are_what_the_code_gives_and_what_recommend_advises(rounds):
    for name, method, came in ("new-rules", "first round", 5), ("repeated-rules", "smoothed", 3):
        row, past = stored_row(name, method=method, round=came, seed=3), rounds[: came - 1]
        fresh = trials.enter((trials.NEW_RULES | trials.REPEATED_RULES)[method], past, rounds[came - 1], 3)
        assert fresh.items() <= row.items()
        assert blotto.recommend(rounds[came - 1].rules, past, seed=3).plan == row["plan"]
        assert row["score"] == pytest.approx(margin_by_hand(row["plan"], rounds[came - 1]))
    fresh = next(trials.with_small_past(rounds[3], rounds[4], 7))
    assert fresh.items() <= stored_row("small-past", method=fresh["method"], round=5, seed=7).items()
    error = stored_row("rescaling", source=3, round=5, habits=True, seed=1)["error"]
    assert trials.rescaling_error(rounds[2], rounds[4], True, 1) == pytest.approx(error)
