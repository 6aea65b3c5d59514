import json
import pickle
import time
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy.stats import binomtest

from gamesbook import halite, stored
from gamesbook.halite.arena import fixtures, pairs, processes, trials
from gamesbook.halite.arena.sequential import Evidence
from gamesbook.halite.bots.miner import Miner

SHORT = {"episode_steps": 4, "n_jobs": 1}


@dataclass(eq=False)
class Builder(halite.Bot):
    """Spends 500 on a yard with this `chance`, and so ends behind a bot that does not."""

    chance: float = 0

    def act(self, state):
        orders = halite.Orders()
        if state.step == 0 and self.rng.random() < self.chance:
            orders.moves[state.ships(self.seat)] = halite.Move.CONVERT
        return orders


@pytest.mark.parametrize(("chances", "verdict", "share"), [((0, 1), "better", 1), ((1, 0), "worse", 0)])
def test_a_clear_difference_stops_the_games(chances, verdict, share):
    result = halite.compare(*(Builder(chance=each) for each in chances), [Builder()], **SHORT)
    assert (result.verdict, result.share, result.games) == (verdict, share, 16)
    assert result.names == ["Builder", "Builder (2)", "Builder (3)"]
    assert result.results.groupby("entrant")["on_yards"].mean().tolist() == [*(500 * np.array(chances)), 0]


def test_pairing_cancels_all_the_luck_between_twins():
    result = halite.compare(Builder(chance=0.5), Builder(chance=0.5), [], margin=0.2, **SHORT)
    scores = pairs.game_scores(result.results)
    assert (result.verdict, set(scores.mean(axis=1)), set(scores.flat)) == ("level", {0.5}, {0, 0.5, 1})
    assert 0.3 <= result.low < result.high <= 0.7


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(0, 99), st.integers(0, 5))
def test_a_pair_differs_only_in_the_two_seats(number, seed, opponents):
    first, second = pairs.pair(number, seed, opponents)
    assert first.seed == second.seed != pairs.pair(number + 1, seed, opponents)[0].seed
    assert sorted((a, b) for a, b in zip(first.entrants, second.entrants, strict=True) if a != b) == [
        (0, 1),
        (1, 0),
    ]
    assert (len(first.entrants), len(set(first.entrants))) == (4 if opponents else 2, 2 + min(opponents, 2))


@pytest.mark.parametrize(("moves", "games"), [(2, 0), (8, 2), (11, 2), (14, 4)])
def test_the_time_limit_abandons_the_game_under_way(monkeypatch, moves, games):
    made = []

    class Ticking(Builder):
        def act(self, state):
            made.append(state.step)
            return super().act(state)

    for module in (pairs, processes):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: len(made)))
    found = halite.compare(Ticking(), Builder(), [], time_limit=moves, **SHORT)
    assert (len(made), found.games, len(found.results)) == (moves, games, 2 * games)
    assert (found.verdict, found.share, "No pair" in repr(found)) == ("undecided", 0.5, not games)


def test_an_agent_that_is_thinking_at_the_time_limit_does_not_forfeit(tmp_path, monkeypatch, caplog):
    began, agent = tmp_path / "began", tmp_path / "stuck.py"
    agent.write_text(f"import time\ndef agent(_):\n    open({str(began)!r}, 'w')\n    time.sleep(1000)\n")
    for module in (pairs, processes):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=began.exists, monotonic=time.monotonic))
    assert halite.compare(agent, Builder(), [], time_limit=1, **SHORT).games == 0
    assert not caplog.records


def test_the_deadline_travels_to_other_processes():
    with pytest.raises(processes.OutOfTime):
        pickle.loads(pickle.dumps(processes.Supervisor(0))).check()


def test_a_comparison_resumes_and_does_not_depend_on_the_workers(tmp_path, monkeypatch):
    def compare(games, **options):
        return halite.compare(Builder(chance=0.4), Builder(seed=1, chance=0.5), [], games, **SHORT | options)

    path, whole = tmp_path / "games.jsonl", compare(11, n_jobs=2)
    assert (whole.verdict, whole.games) == ("undecided", 10)
    assert compare(100, checkpoint=path, time_limit=1e-9).games == 0
    compare(6, checkpoint=path)
    assert compare(100, checkpoint=path, time_limit=1e-9).games == 6
    path.write_bytes(path.read_bytes()[:-30])
    played, referee = [], fixtures.referee
    monkeypatch.setattr(fixtures, "referee", lambda *arguments: played.append(1) or referee(*arguments))
    assert_frame_equal(compare(10, checkpoint=path).results, whole.results)
    assert (len(played), json.loads(path.read_text().splitlines()[0])["format"]) == (5, 1)
    with pytest.raises(ValueError, match="made with seed 0"):
        compare(10, checkpoint=path, seed=1)
    with pytest.raises(ValueError, match="not a league's checkpoint"):
        halite.league({"a": Builder(), "b": Builder()}, checkpoint=path)


def test_an_agent_that_always_forfeits_is_broken_and_a_resumed_run_says_why(tmp_path, caplog):
    for _ in range(2):
        options = {"names": ["new", "old"], "isolate": False, "checkpoint": tmp_path / "games.jsonl"}
        result = halite.compare(Builder(), lambda obs: 1 / 0, **options, **SHORT)
        assert (result.verdict, result.games, result.names) == ("broken", 4, ["new", "old", "Miner"])
    assert [told.startswith("old forfeited") and "1 / 0" in told for told in caplog.messages] == [True] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": "a.py"}, "list of agents"),
        ({"games": 1}, "games"),
        ({"margin": 5}, "margin"),
        ({"names": ["a"]}, "one name"),
    ],
)
def test_bad_comparisons_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        halite.compare(Builder(), Builder(), **options)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.integers(1, 300), st.floats(0, 1))
def test_the_interval_holds_the_exact_one_for_a_fixed_number_of_games_and_agrees_with_the_verdict(
    games, share
):
    wins = round(share * games)
    evidence = Evidence([1] * wins + [0] * (games - wins))
    (low, high), exact = evidence.interval(), binomtest(wins, games).proportion_ci()
    assert low <= exact.low
    assert exact.high <= high
    assert high - low < 2 * (exact.high - exact.low)
    level = "level" if low >= 0.4 and high <= 0.6 else "undecided"
    assert evidence.verdict(0.1) == ("better" if low > 0.5 else "worse" if high < 0.5 else level)


def test_the_exact_chance_of_ever_calling_a_fair_coin_biased_is_under_5_per_cent():
    undecided, wrong = np.ones(1), 0  # by the number of wins
    for games in range(1, 121):
        undecided = np.convolve(undecided, [0.5, 0.5])
        for wins in np.flatnonzero(undecided).tolist():
            if Evidence([1] * wins + [0] * (games - wins)).verdict(0) != "undecided":
                wrong, undecided[wins] = wrong + undecided[wins], 0
    assert 0.01 < wrong < 0.05


def test_the_stored_error_rates_are_as_stated_and_come_out_again():
    table, design = stored.load("halite-error-rates")
    assert (table[["wrong", "missed"]] <= 0.05).all(axis=None)
    case = table.iloc[-1]
    again = trials.simulate(case["scores"], case["share"], design["runs"], design["games"], design["seed"])
    assert again == pytest.approx(case[list(again)].to_dict())


@pytest.mark.parametrize(
    ("scores", "saved"),
    [([[0, 1], [1, 0]], 1), ([[0, 0], [1, 1]], -1), ([[0, 0], [0, 1], [1, 0], [1, 1]], 0)],
)
def test_what_pairing_saves(scores, saved):
    assert trials.saving(np.array(scores * 20), np.random.default_rng(0))["saved"] == pytest.approx(saved)


@pytest.mark.slow
def test_a_stored_pair_comes_out_the_same():
    table, design = stored.load("halite-pairing")
    result = halite.compare(Miner(stickiness=1.4), Miner(), games=4, seed=design["seed"])
    assert pairs.game_scores(result.results).tolist() == table["scores"].iloc[1][:2]
