import nashpy
import numpy as np
import pytest
from equilibrium_reference import full_matrix

from gamesbook import equilibrium

SIX = full_matrix(6, 6, [1, 1, 1])
UNEVEN = np.random.default_rng(0).normal(size=(4, 6))


@pytest.mark.slow
def test_deterministic_regret_matching_reaches_the_reference_figure():
    """The last digit depends on rounding, and so on the order in which the allocations are listed."""
    orders = [np.random.default_rng(seed).permutation(28) for seed in range(9)]
    runs = [equilibrium.regret_matching(np.array(SIX)[np.ix_(order, order)]) for order in orders]
    ends = [round(run.history.exploitability[100_000], 4) for run in runs]
    assert 0.001 < min(ends) <= 0.0015 <= max(ends) < 0.0025


@pytest.mark.slow
def test_sampled_regret_matching_scatters_about_the_articles_figure():
    runs = [equilibrium.regret_matching(SIX, sampled=True, seed=seed) for seed in (*range(10), 0)]
    ends = [run.history.exploitability.iloc[-1] for run in runs]
    assert ends[0] == ends[-1] != ends[1]
    assert 0.003 < np.median(ends) < 0.013


@pytest.mark.parametrize("alternating", [False, True])
def test_regret_matching_is_the_textbook_loop(alternating):
    def mix(regret):
        positive = np.maximum(regret, 0) if regret.max() > 0 else np.ones(len(regret))
        return positive / positive.sum()

    regrets, totals = [np.zeros(4), np.zeros(6)], [np.zeros(4), np.zeros(6)]
    for _ in range(200):
        x, y = map(mix, regrets)
        totals = [totals[0] + x, totals[1] + y]
        regrets[0] += UNEVEN @ y - x @ UNEVEN @ y
        x = mix(regrets[0]) if alternating else x
        regrets[1] += x @ UNEVEN @ y - x @ UNEVEN
    learnt = equilibrium.regret_matching(UNEVEN, 200, alternating=alternating)
    assert [*learnt.row, *learnt.column] == pytest.approx(np.concatenate(totals) / 200)
    assert learnt.history.lower[200] == pytest.approx((learnt.row @ UNEVEN).min())


@pytest.mark.parametrize("learn", [equilibrium.fictitious_play, equilibrium.regret_matching])
def test_both_approach_the_peers_equilibrium(learn):
    learnt = learn(UNEVEN, 200_000)
    assert [*learnt.row, *learnt.column] == pytest.approx(
        np.concatenate(nashpy.Game(UNEVEN).linear_program()), abs=0.02
    )
    assert learnt.history.index[[0, -1]].tolist() == [1, 200_000]
