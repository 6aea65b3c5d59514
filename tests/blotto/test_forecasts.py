from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from gamesbook import blotto, stored
from gamesbook.blotto import forecasts
from gamesbook.blotto.proof.restarts import judge_restarts

RULES = blotto.Rules([1, 2, 3, 4], 30)


def crowd(seed, sampling="latin", entries=120):
    return blotto.Field(blotto.random_plans(RULES, entries, seed, sampling=sampling), RULES)


@pytest.mark.slow
def test_the_recipe_comes_out_near_the_articles_counts(round_1):
    distinct, strong, spaced, forecast = forecasts.Recipe().steps(round_1).values()
    assert [len(distinct), len(strong), len(spaced), len(forecast)] == pytest.approx(
        [1473, 890, 396, 535], rel=0.15
    )
    assert len(forecast) - len(spaced) == 139
    assert min(blotto.score(plan, round_1).margin for plan in strong) > 0.432
    assert min(np.abs(np.subtract(a, b)).sum() for a, b in combinations(spaced, 2)) > 10
    assert all(np.abs(np.subtract(spaced, plan)).sum(axis=1).min() <= 10 for plan in strong)


@pytest.mark.slow
def test_a_margin_against_a_mix_is_the_mix_of_the_margins():
    parts = [crowd(0), forecasts.mix([crowd(1, entries=7), crowd(2)], [1, 1])]
    each = [blotto.score([3, 7, 9, 11], part).margin for part in parts]
    assert blotto.score([3, 7, 9, 11], forecasts.mix(parts, [1, 3])).margin == pytest.approx(
        np.average(each, weights=[1, 3]), abs=1e-6
    )


@pytest.mark.slow
def test_the_reply_for_average_points_is_exact_whatever_the_starts():
    field = blotto.Field(crowd(0).plans, blotto.Rules(RULES.values, 30, ranking="points"))
    best = max(blotto.score(plan, field).points for plan in blotto.all_plans(RULES))
    assert blotto.score(forecasts.best_reply(field, starts=1), field).points == pytest.approx(best)


def test_pooling_learns_whether_old_rounds_matter():
    a, b = crowd(0, "multinomial"), crowd(1, "by_value")
    assert forecasts.Pooled().fit([a, b, b]) == 0
    assert forecasts.Pooled().fit([a, b, a]) == 1
    expected = (blotto.score([3, 7, 9, 11], a).margin + 4 * blotto.score([3, 7, 9, 11], b).margin) / 5
    assert blotto.score([3, 7, 9, 11], forecasts.Pooled(0.25)([a, b])).margin == pytest.approx(
        expected, abs=1e-6
    )


def test_the_mixture_recovers_planted_shares(round_1):
    mixture, rng = forecasts.Mixture(), np.random.default_rng(0)
    kinds = mixture.kinds(round_1).values()
    plans = np.concatenate(
        [rng.choice(kind.plans, size) for kind, size in zip(kinds, (1200, 600, 200), strict=True)]
    )
    assert mixture.fit([round_1, blotto.Field(plans, round_1.rules)]) == pytest.approx(
        [0.6, 0.3, 0.1], abs=0.04
    )


@pytest.mark.slow
def test_a_forecast_never_sees_its_round_or_a_later_one():
    rounds = [crowd(seed) for seed in range(4)]
    real, altered = (
        blotto.backtest([*rounds[:3], last], starts=50, resamples=20)
        for last in (rounds[3], crowd(9, "by_value"))
    )
    assert real.plan.tolist() == altered.plan.tolist()
    pd.testing.assert_frame_equal(real[real["round"] < 4], altered[altered["round"] < 4])
    assert real.score.tolist() != altered.score.tolist()


def test_equal_searches_are_made_once_and_unequal_ones_never_confused(monkeypatch):
    made, field = [], crowd(41)
    monkeypatch.setattr(forecasts, "search", lambda *given: made.append(given) or blotto.search(*given))
    forecasts.shared_search(field, 9, 0).pop("plan")
    variants = [
        (crowd(41), 9, 0),
        (field, 9, 1),
        (field, 8, 0),
        (crowd(42), 9, 0),
        (blotto.Field(field.plans, RULES, weights=range(120)), 9, 0),
        (blotto.Field(field.plans, blotto.Rules([4, 3, 2, 1], 30)), 9, 0),
    ]
    for given in variants:
        pd.testing.assert_frame_equal(forecasts.shared_search(*given), blotto.search(*given))
    assert len(made) == len(variants)


@pytest.mark.slow
def test_intervals_match_replaying_redrawn_tournaments():
    field, plan, rng = crowd(0, entries=60), (2, 6, 10, 12), np.random.default_rng(5)
    redrawn = [field.subset(rng.integers(60, size=60)) for _ in range(600)]
    margins = [blotto.score(plan, each).margin for each in redrawn]
    places = [
        blotto.place(margin, blotto.standings(each)) for margin, each in zip(margins, redrawn, strict=True)
    ]
    row = blotto.placings([plan], field).iloc[0]
    assert [row.score_low, row.score_high] == pytest.approx(np.quantile(margins, [0.025, 0.975]), abs=0.05)
    assert [row.place_low, row.place_high] == pytest.approx(np.quantile(places, [0.025, 0.975]), abs=2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: blotto.backtest([crowd(0)]), "two rounds"),
        (lambda: blotto.backtest([crowd(0), blotto.riddler(1)]), "other rules"),
        (
            lambda: forecasts.mix([crowd(0), blotto.rescale(crowd(0), blotto.Rules(ranking="wins"))], [1, 1]),
            "round 2 of the 2 given .*: 100 soldiers for 10 castles worth 1 to 10, not 30 soldiers for 4 castles "
            "worth 1 to 4; ranking by wins, not ranking by margin. .*rescale",
        ),
        (lambda: forecasts.LastRound()(crowd(0)), "list of one or more"),
        (lambda: forecasts.Pooled(2), "decay"),
        (lambda: forecasts.Recipe(top=10), "share"),
    ],
)
def test_bad_forecasts_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.slow
def test_the_stored_backtest_is_what_the_code_gives(shared, monkeypatch, round_1, round_2):
    monkeypatch.setenv("GAMESBOOK_DATA", str(shared("riddler/clean")))
    table, settings = stored.load("blotto-backtest")
    fresh = blotto.backtest([round_1, round_2, blotto.riddler(3)], **settings)
    pd.testing.assert_frame_equal(
        fresh, table[table["round"] <= 3].assign(plan=lambda rows: rows.plan.map(tuple))
    )


@pytest.mark.slow
def test_the_stored_proofs_are_what_the_code_gives(shared, monkeypatch, round_1, round_2):
    monkeypatch.setenv("GAMESBOOK_DATA", str(shared("riddler/clean")))
    table, settings = stored.load("blotto-proofs")
    for row, field in zip(
        table.itertuples(), [round_1, round_2, *map(blotto.riddler, (3, 4, 5))], strict=True
    ):
        assert {blotto.score(plan, field).margin for plan in row.plans} == {row.margin}
        assert row.proved == (row.bound == row.margin)
    again = judge_restarts(round_2, table.margin[1], settings["starts"], settings["seed"])
    assert again == pytest.approx(table.loc[1, list(again)].to_dict())


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "x.json").write_text('{"format": 2}')
    with pytest.raises(ValueError, match="Upgrade"):
        stored.load("x", tmp_path)
