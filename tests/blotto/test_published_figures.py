"""Figures from Matt Fay's article and from independent runs on the Riddler rounds."""

import pytest

from gamesbook import blotto, convergence

OPTIMA_1 = {(0, 6, 7, 12, 12, 21, 3, 32, 3, 4), (0, 6, 7, 12, 12, 21, 3, 31, 3, 5)}


def counts(result):
    return result.wins, result.ties, result.losses


@pytest.fixture(scope="module")
def climbs(round_1):
    return blotto.search(round_1)


def test_round_1_standings(round_1):
    table = blotto.standings(round_1)
    first, last = table.iloc[0], table.iloc[-1]
    assert len(table) == 1387
    assert (first.plan, counts(first)) == ((3, 5, 8, 10, 13, 1, 26, 30, 2, 2), (1162, 10, 214))
    assert round(first.margin, 3) == 0.684
    assert (last.plan, counts(last)) == ((100, 0, 0, 0, 0, 0, 0, 0, 0, 0), (0, 0, 1386))
    top_tenth = table[table.percentile >= 90]
    assert (len(top_tenth), round(top_tenth.margin.min(), 3)) == (139, 0.432)


def test_the_plan_chosen_by_eye(round_1):
    record = blotto.score([2, 3, 3, 3, 13, 22, 24, 24, 3, 3], round_1)
    assert counts(record) == (1060, 25, 302)
    assert blotto.place(record.margin, blotto.standings(round_1)) == 41


def test_the_single_climb(round_1):
    result = blotto.climb([14, 20, 9, 11, 16, 7, 7, 0, 14, 2], round_1)
    assert (result.plan, result.steps, counts(result.record)) == (
        (12, 6, 5, 19, 25, 6, 4, 3, 13, 7),
        26,
        (804, 2, 581),
    )


@pytest.mark.parametrize("plan", sorted(OPTIMA_1))
def test_round_1_optima(round_1, plan):
    result = blotto.climb(plan, round_1)
    assert (result.steps, counts(result.record), round(result.record.margin, 3)) == (0, (1272, 4, 111), 0.837)


@pytest.mark.slow
def test_long_search_finds_both_optima_and_nothing_as_good(round_1):
    climbs = blotto.search(round_1, 20_000)
    assert set(climbs.plan[climbs.margin >= (1272 - 111) / 1387]) == OPTIMA_1


@pytest.mark.slow
def test_figures_that_depend_on_the_starts_come_out_near(round_1, climbs):
    assert len(climbs) == 3600
    assert climbs.plan.nunique() == pytest.approx(1473, rel=0.05)
    assert convergence.hit_rate(climbs.margin).rate == pytest.approx(0.02, abs=0.005)
    assert 100 <= convergence.starts_needed(climbs.margin) <= 200
    drop = blotto.validation_summary(blotto.cross_validate(round_1)).loc["drop"]
    assert drop["mean"] == pytest.approx(0.025, abs=0.015)


def test_round_2_winner(round_2):
    first = blotto.standings(round_2).iloc[0]
    assert len(round_2) == 931
    assert (first.plan, counts(first)) == ((0, 1, 2, 16, 21, 3, 2, 1, 32, 22), (751, 5, 174))


@pytest.mark.parametrize(
    ("plan", "record", "place"),
    [
        ((0, 8, 11, 15, 4, 25, 4, 4, 6, 23), (588, 22, 321), 124),
        ((0, 6, 7, 12, 12, 21, 3, 32, 3, 4), (493, 13, 425), 413),
        ((0, 0, 12, 0, 2, 23, 4, 5, 32, 22), (792, 10, 129), 1),
    ],
)
def test_round_2_outsiders(round_2, plan, record, place):
    result = blotto.score(plan, round_2)
    assert counts(result) == record
    assert blotto.place(result.margin, blotto.standings(round_2)) == place


@pytest.mark.slow
def test_round_2_optimum_is_the_only_best_of_a_long_search(round_2):
    climbs = blotto.search(round_2, 50_000)
    assert set(climbs.plan[climbs.margin >= (792 - 129) / 931]) == {(0, 0, 12, 0, 2, 23, 4, 5, 32, 22)}
