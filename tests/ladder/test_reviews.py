"""A designer's review, against exact figures."""

import math
from functools import cache

import numpy as np
import pandas as pd
import pytest
from ladder_reference import wilson
from scipy import stats

from gamesbook import ladder
from gamesbook.ladder import LOSS, NEXT, estimates, reviews

pytestmark = pytest.mark.slow


@cache
def reviewed(name, seed=0, **options):
    return ladder.review(ladder.game(name, **options), seed=seed, max_iterations=300, n_jobs=1)


def test_tic_tac_toe_is_reviewed_as_it_is_known_to_be():
    found = reviewed("tic_tac_toe")
    at_random = found.strengths.loc[1]  # the first player wins 737/1260 of random games, and 8/63 are drawn
    assert at_random["score_low"] < 737 / 1260 + 4 / 63 < at_random["score_high"]
    assert at_random["draws_low"] < 8 / 63 < at_random["draws_high"]
    assert at_random["length_low"] < 3203 / 420 < at_random["length_high"]
    assert found.strengths.index.tolist() == [1, 3, 10, 30, 100, 300]
    assert (found.solution.value, found.states, found.faults) == (0, 5478, ())
    assert (len(found.shortest.history), found.shortest_is_proved) == (5, True)
    assert set(found.openings["label"][:5]) == {"b2", "a1", "a3", "c1", "c3"}


def test_every_opening_that_loses_is_clearly_worse():
    found = reviewed("hex")
    assert {4} <= set(found.openings.index[~found.openings["worse"]]) <= set(found.solution.winning_moves)


def test_the_swap_rule_clearly_differs_and_another_seed_does_not():
    plain = reviewed("hex")
    table = ladder.differences([plain, reviewed("hex", swap=True)]).set_index("measure")
    assert table.loc[["exact value", "score"], "higher"].tolist() == ["Hex 3x3"] * 2
    assert "draws" not in table.index
    assert ladder.differences([plain, reviewed("hex", seed=1)]).empty


def test_intervals_are_wilsons_and_students():
    rng = np.random.default_rng(0)
    games = pd.DataFrame({"result": rng.integers(-1, 2, 50), "plies": rng.integers(5, 30, 50), "by": 0})
    row, plies = estimates.summary(games, "by").iloc[0], games["plies"]
    assert row["draws_low"] == pytest.approx(wilson((games["result"] == 0).mean(), 50))
    assert row["score_low"] == pytest.approx(wilson((games["result"].mean() + 1) / 2, 50))
    assert (row["length_low"], row["length_high"]) == pytest.approx(
        stats.ttest_1samp(plies, 0).confidence_interval()
    )


@pytest.mark.parametrize("share", [0.02, 0.5])
def test_equal_samples_are_seldom_told_apart(share):
    samples = 1.0 * (np.random.default_rng(0).random((400, 2, 40)) < share)
    assert np.mean([estimates.clearly_above(*map(pd.Series, pair)) for pair in samples]) < 0.04


@pytest.mark.parametrize("name", ["connect_four", "pig"])
def test_with_no_time_there_are_still_some_games(name):
    found = ladder.review(ladder.game(name), 0.01, n_jobs=1)
    assert found.solution is None
    assert found.strengths["games"].min() >= 2
    assert not found.ladder.converged
    assert found.shortest.result in (1, -1)


def test_a_rare_mistake_ends_only_the_parts_that_meet_it():
    def play(state, player, move):
        return (state[0] + 1, state[1] + move + 0 // (state[1] + move - 24)), NEXT

    game = ladder.Game("Rare", (0, 0), lambda s, p: 0b11 * (s[0] < 24), play, stuck=LOSS, compile=False)
    with pytest.warns(UserWarning, match=r"play\(\(23, 23\), 1, 1\) raised ZeroDivisionError"):
        found = ladder.review(game, max_iterations=1, n_jobs=1)
    assert (found.solution, len(found.faults), len(found.games)) == (None, 1, reviews.GAMES)


@pytest.mark.parametrize("seconds", [0, None, math.inf, "long"])
def test_a_review_needs_a_time_limit(seconds):
    with pytest.raises(ValueError, match="time_limit"):
        ladder.review(ladder.game("hexapawn"), seconds)
