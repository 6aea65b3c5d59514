from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.neighbors import KernelDensity

from gamesbook import convergence


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=6), st.integers(1, 4))
def test_closed_form_matches_listing_every_draw(scores, starts):
    bests = np.array([max(draw) for draw in product(scores, repeat=starts)])
    row = convergence.restart_curve(scores, [starts], resamples=1, confidence=0.93).loc[starts]
    assert row.confidence_exact == pytest.approx(np.mean(bests == max(scores)))
    assert row.best_mean_exact == pytest.approx(bests.mean())
    assert row.best_low_exact == np.quantile(bests, 0.07, method="inverted_cdf")


def test_bootstrap_agrees_with_the_closed_form():
    scores = np.random.default_rng(0).normal(size=800).round(1)
    curve = convergence.restart_curve(scores, resamples=10_000)
    assert curve.index[[0, -1]].tolist() == [1, 800]
    assert curve.confidence.to_numpy() == pytest.approx(curve.confidence_exact.to_numpy(), abs=0.02)
    assert curve.best_mean.to_numpy() == pytest.approx(curve.best_mean_exact.to_numpy(), abs=0.04)
    # A quantile of lumpy scores can jump a gap, so compare the probability on each side of it instead.
    for starts, low in curve.best_low.items():
        assert np.mean(scores < low) ** starts < 0.05 + 0.01
        assert np.mean(scores <= low) ** starts > 0.05 - 0.01


@given(st.integers(1, 30), st.integers(0, 300), st.sampled_from([0.5, 0.75, 0.95, 0.99]))
def test_starts_needed_is_the_first_number_that_suffices(hits, misses, confidence):
    needed = convergence.starts_needed([1] * hits + [0] * misses, confidence)
    miss = misses / (hits + misses)
    assert 1 - miss**needed >= confidence - 1e-9
    assert 1 - miss ** (needed - 1) < confidence


def test_density_and_its_cross_validation_match_scikit_learn():
    scores = np.random.default_rng(1).normal(size=120).round(1)
    estimate = convergence.density(scores)
    peer = KernelDensity(bandwidth=estimate.bandwidth).fit(scores[:, None])
    expected = np.exp(peer.score_samples(estimate.curve[["score"]].to_numpy()))
    assert estimate.curve.density.to_numpy() == pytest.approx(expected, abs=1e-9)
    held_out = sum(
        KernelDensity(bandwidth=estimate.bandwidth)
        .fit(scores[scores != level, None])
        .score(scores[scores == level, None])
        for level in np.unique(scores)
    )
    assert (
        estimate.likelihoods.max()
        == estimate.likelihoods[estimate.bandwidth]
        == pytest.approx(held_out / 120)
    )
    assert estimate.bandwidth > 0.1, "repeats must not collapse the bandwidth"


@pytest.mark.slow
def test_band_has_the_width_of_the_standard_error():
    scores = np.random.default_rng(2).normal(size=3000)
    estimate = convergence.density(scores)
    middle = estimate.curve.iloc[estimate.curve.score.abs().argmin()]
    error = stats.sem(stats.norm.pdf(middle.score, scores, estimate.bandwidth))
    assert middle.high - middle.low == pytest.approx(2 * 1.96 * error, rel=0.1)
    assert middle.density == pytest.approx(stats.norm.pdf(0), abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("scores", [[7], [0.5] * 20, [0, 1], [-1e9, 0, 1e-9, 3], np.arange(5000) ** 2])
def test_any_scores_give_a_density_of_area_one(scores):
    curve = convergence.density(scores, resamples=20).curve
    assert np.trapezoid(curve.density, curve.score) == pytest.approx(1, abs=1e-3)


def test_unseen_share_is_the_exact_bound_after_no_hits():
    assert convergence.unseen_share(200) == pytest.approx(
        stats.binomtest(0, 200, alternative="less").proportion_ci().high
    )


@pytest.mark.parametrize(
    "function", [convergence.density, convergence.restart_curve, convergence.starts_needed]
)
@pytest.mark.parametrize(
    ("scores", "cause"), [([], "shape"), ([[1, 2]], "shape"), ([1, np.nan], "nan"), (["a"], "numbers")]
)
def test_bad_scores_name_the_cause(function, scores, cause):
    with pytest.raises(ValueError, match=cause):
        function(scores)
