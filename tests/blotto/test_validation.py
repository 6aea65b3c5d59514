import pytest
from scipy import stats

from gamesbook import blotto


def test_every_entry_is_held_out_once_and_never_trained_on_then(round_1):
    folds = blotto.split(round_1, 10)
    assert sorted(row for _, test in folds for row in test.rows) == round_1.rows.tolist()
    assert {len(test) for _, test in folds} == {138, 139}
    for train, test in folds:
        assert set(train.rows) == set(round_1.rows) - set(test.rows)


def test_plans_are_chosen_on_the_training_entries_alone(round_1):
    results = blotto.cross_validate(round_1, folds=3, starts=40, top=4, seed=2)
    assert results["rank"].tolist() == [1, 2, 3, 4] * 3
    for (train, test), (_, rows) in zip(
        blotto.split(round_1, 3, seed=2), results.groupby("fold"), strict=True
    ):
        assert rows.train.is_monotonic_decreasing
        assert rows.plan.is_unique
        assert rows.train.tolist() == [blotto.score(plan, train).margin for plan in rows.plan]
        assert rows.test.tolist() == [blotto.score(plan, test).margin for plan in rows.plan]
        assert all(blotto.climb(plan, train).steps == 0 for plan in rows.plan)


def test_summary_is_a_paired_t_interval(round_1):
    results = blotto.cross_validate(round_1, folds=5, starts=20)
    means = results.groupby("fold")[["train", "test"]].mean()
    drop = blotto.validation_summary(results).loc["drop"]
    assert (drop.low, drop.high) == pytest.approx(
        tuple(stats.ttest_rel(means.train, means.test).confidence_interval())
    )


def test_more_folds_than_entries_is_refused(round_1):
    with pytest.raises(ValueError, match="fewer folds"):
        blotto.cross_validate(round_1.subset(range(4)))
