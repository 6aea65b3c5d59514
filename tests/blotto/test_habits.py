import blotto_reference as reference
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from gamesbook import blotto

RULES = blotto.Rules([1] * 8, 400)


def planted(rng, entries, rounders):
    """Entries even over 8 to 32, of whom a share `rounders` round every number to a multiple of 5."""
    plans = rng.integers(8, 33, (entries, 8))
    rounds = rng.random(entries) < rounders
    plans[rounds] = (plans[rounds] + 2) // 5 * 5
    return blotto.Field(plans, RULES)


@pytest.mark.slow
@pytest.mark.parametrize(("rounders", "ratio"), [(0, 1), (0.25, 2)])
def test_intervals_cover_a_planted_bias_although_entries_are_clusters(rounders, ratio):
    rng = np.random.default_rng(0)
    results = pd.DataFrame(
        blotto.round_number_bias(planted(rng, 100, rounders)).loc["both"] for _ in range(150)
    )
    assert results.ratio.mean() == pytest.approx(ratio, abs=0.05)
    assert 0.9 <= ((results.low <= ratio) & (ratio <= results.high)).mean() <= 0.995


def test_free_soldier_matches_replaying_every_match():
    rules = blotto.Rules([1, 2, 3, 4], 30)
    field = blotto.Field(blotto.random_plans(rules, 25), rules)
    plans, gains = field.plans.tolist(), {True: [], False: []}
    for entry, plan in enumerate(plans):
        others = plans[:entry] + plans[entry + 1 :]
        for castle in (c for c in range(4) if plan[c] >= 3):
            more = [sent + (c == castle) for c, sent in enumerate(plan)]
            change = sum(
                reference.outcome(more, o, rules.values) - reference.outcome(plan, o, rules.values)
                for o in others
            )
            gains[plan[castle] % 5 == 0].append(change / 24)
    result = blotto.one_more_soldier(field)
    assert result.gain["free"] == pytest.approx(np.mean(gains[True]))
    assert result.gain["free elsewhere"] == pytest.approx(np.mean(gains[False]))


def test_paid_soldier_matches_replaying_when_there_is_one_donor():
    plans = [[a, 23 - a] for a in (5, 5, 10, 10, 15, 20, 3, 8, 13, 6, 11, 18)]
    changes = []
    for entry, plan in enumerate(plans):
        others = plans[:entry] + plans[entry + 1 :]
        for step in (1, -1):
            if plan[step == -1] % 5 == 0:
                moved = [plan[0] + step, plan[1] - step]
                changes.append(
                    sum(
                        reference.outcome(moved, o, [1, 2]) - reference.outcome(plan, o, [1, 2])
                        for o in others
                    )
                )
    paid = blotto.one_more_soldier(blotto.Field(plans, blotto.Rules([1, 2], 23))).loc["paid"]
    assert (paid.placements, paid.gain) == pytest.approx((len(changes), np.mean(changes) / 11))


def test_observed_gap_matches_a_regression_with_explicit_dummies(round_1):
    margin = blotto.standings(round_1).margin.sort_index()
    data = pd.DataFrame(
        {"entry": entry, "margin": margin[entry], "above": sent % 5, "cell": f"{castle}-{sent // 5}"}
        for (entry, castle), sent in np.ndenumerate(round_1.plans)
        if sent >= 5 and sent % 5 < 2
    )
    data = data[data.groupby("cell").above.transform("nunique") == 2]
    fit = smf.ols("margin ~ above + C(cell)", data).fit(
        cov_type="cluster", cov_kwds={"groups": data.entry}, use_t=True
    )
    observed = blotto.one_more_soldier(round_1).loc["observed"]
    assert [observed.gain, observed.low, observed.high] == pytest.approx(
        [fit.params["above"], *fit.conf_int().loc["above"]]
    )


def test_a_game_without_round_numbers_gives_no_estimates():
    field = blotto.Field([[1, 1, 1], [2, 1, 0], [0, 1, 2]], blotto.Rules([1, 2, 3], 3))
    assert blotto.round_number_bias(field).ratio.isna().all()
    assert blotto.one_more_soldier(field).gain.isna().all()
