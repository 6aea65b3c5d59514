import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import joblib
import numpy as np
import pytest
from halite_reference import ended, eventually
from hypothesis import given, settings
from hypothesis import strategies as st
from openskill.models import PlackettLuce
from pandas.testing import assert_frame_equal

from gamesbook import halite, stored
from gamesbook.halite import experiments
from gamesbook.halite.arena import fixtures
from gamesbook.halite.arena.leagues import Ratings, draw_tables
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.imitation.bots import HybridSettings

SHORT = {"episode_steps": 12, "n_jobs": 1}
RANDOMS = {f"r{seed}": halite.random_agent(seed) for seed in range(6)}


@dataclass(eq=False)
class Spender(halite.Bot):
    """Ends with 500 less for each ship that it buys, so the true ranking is known."""

    ships: int = 0

    def act(self, state):
        orders = halite.Orders()
        orders.moves[state.ships(self.seat)] = halite.Move.NORTH if state.step else halite.Move.CONVERT
        orders.spawns[state.yards(self.seat)] = state.step <= self.ships
        return orders


def assert_same_league(one, other):
    for name in ("standings", "history", "results"):
        assert_frame_equal(getattr(one, name), getattr(other, name))


def test_ratings_find_the_true_order_and_neighbours_meet_most():
    league = halite.league(
        {str(n): Spender(ships=n) for n in (3, 7, 0, 5, 1, 6, 2, 4)}, 200, episode_steps=9, n_jobs=1
    )
    assert league.standings.index.tolist() == list("01234567")
    assert league.history.groupby("name")["sigma"].is_monotonic_decreasing.all()
    tables = league.results.groupby("game")["name"].agg(set)
    assert sum({"0", "1"} <= table for table in tables) > 3 * sum({"0", "7"} <= table for table in tables)
    assert (league.results.groupby(["name", "seat"]).size().unstack().nunique(axis=1) == 1).all()


def test_ratings_are_openskills_for_the_results():
    league, model = halite.league(RANDOMS, 10, **SHORT), PlackettLuce(tau=0.0)
    ratings = {name: model.rating() for name in RANDOMS}
    for _, game in league.results.groupby("game"):
        rated = model.rate([[ratings[name]] for name in game["name"]], ranks=game["place"].tolist())
        ratings |= {name: team[0] for name, team in zip(game["name"], rated, strict=True)}
    assert league.standings["mu"].to_dict() == pytest.approx({name: r.mu for name, r in ratings.items()})


def test_a_league_game_can_be_played_again_from_its_row():
    game = halite.league(RANDOMS, 3, **SHORT).results.query("game == 2")
    again = halite.play([RANDOMS[name] for name in game["name"]], game["seed"].iloc[0], episode_steps=12)
    assert again.rewards == game["reward"].tolist()


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.integers(2, 13), st.integers(0, 99))
def test_every_table_has_someone_who_has_waited_longest(entrants, seed):
    rng, seats = np.random.default_rng(seed), np.zeros(entrants, int)
    for _ in range(7):
        for table in draw_tables(rng.normal(25, 5, entrants), np.ones(entrants), seats, rng):
            assert (len(table), len(set(table))) == (4, min(4, entrants))
            assert seats[table].min() == seats.min()
            np.add.at(seats, table, 4)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_the_result_does_not_depend_on_the_workers(backend):
    def coin(observation):
        import random

        return {
            name: "CONVERT" for name in observation.players[observation.player][2] if random.random() < 0.1
        }

    agents = {"coin": coin, "miner": halite.miner_agent(), "a": RANDOMS["r0"], "b": RANDOMS["r1"]}
    with joblib.parallel_config(backend=backend, n_jobs=2):
        parallel = halite.league(agents, 5, seed=3, episode_steps=12)
    assert_same_league(parallel, halite.league(agents, 5, seed=3, **SHORT))


def test_with_three_agents_the_winner_is_rated_above_one_with_the_next_two_places():
    ratings = Ratings(3)
    ratings.update(fixtures.Result(0, 0, [0, 1, 1, 2], [9, 9, 5, 0], [1, 1, 3, 4], [""] * 4))
    ratings.update(fixtures.Result(1, 0, [0, 1, 1, 2], [9, 9, 9, 0], [2, 2, 3, 4], [""] * 4))
    model = PlackettLuce(tau=0.0)
    teams = model.rate(model.rate([[model.rating()] for _ in range(3)]))
    assert ratings.mu == pytest.approx([team[0].mu for team in teams])


@pytest.mark.parametrize("seed", range(3))
def test_the_favoured_play_in_the_shortest_league(seed):
    league = halite.league(RANDOMS, 1, seed, favour=["r0", "r5", "r3"], **SHORT)
    assert set(league.results["name"]) > {"r0", "r5", "r3"}
    with pytest.raises(ValueError, match="favour must list names"):
        halite.league(RANDOMS, favour=["nobody"])


def test_the_league_goes_on_without_an_agent_that_fails():
    league = halite.league({"broken": lambda obs: 1 / 0, "a": Spender(), "b": Spender(ships=1)}, 4, **SHORT)
    assert league.standings.index.tolist() == ["a", "b", "broken"]
    assert league.standings.loc["broken", "faults"] == league.standings.loc["broken", "seats"]
    assert "ERROR at step 1: ZeroDivisionError" in league.results.query("name == 'broken'")["fault"].iloc[0]


def test_a_league_resumes_after_a_torn_write_and_repeats_no_game(tmp_path, monkeypatch):
    path, whole = tmp_path / "league.jsonl", halite.league(RANDOMS, 11, **SHORT)
    halite.league(RANDOMS, 7, checkpoint=path, **SHORT)
    path.write_bytes(path.read_bytes()[:-30])
    played, referee = [], fixtures.referee
    monkeypatch.setattr(fixtures, "referee", lambda *arguments: played.append(1) or referee(*arguments))
    assert_same_league(halite.league(RANDOMS, 11, checkpoint=path, **SHORT), whole)
    assert halite.league(RANDOMS, 2, checkpoint=path, **SHORT).results["game"].max() == 1
    assert_same_league(halite.league(RANDOMS, 11, checkpoint=path, **SHORT), whole)
    assert len(played) == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"seed": 0', '"seed": 1', "made with seed 1, not 0"),
        ('"format": 3', '"format": 4', "has format 4"),
        ("Random(seed=2)", "Random(seed=9)", "made with agent r2"),
        ('"kind"', '"notes"', "not a league's checkpoint"),
        ('"places"', '"ranks"', "damaged: line 2"),
        ('"game": 1', '"game": 5', "not the one that this league draws"),
    ],
)
def test_another_leagues_checkpoint_is_refused_and_kept(tmp_path, old, new, message):
    path = tmp_path / "league.jsonl"
    halite.league(RANDOMS, 2, checkpoint=path, **SHORT)
    text = path.read_text().replace(old, new)
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        halite.league(RANDOMS, 4, checkpoint=path, **SHORT)
    assert path.read_text() == text


class Cautious(Spender):
    def __init__(self, caution):
        super().__init__()
        self.caution = caution


def idler(patience):
    def agent(observation, configuration, patience=patience):
        return {}

    return agent


@pytest.mark.parametrize("make", [Cautious, idler, lambda number: partial(idler(0), patience=number)])
def test_a_number_that_a_name_does_not_show_is_noticed(tmp_path, make):
    def league(number):
        agents = {"mine": make(number), "other": Spender()}
        return halite.league(agents, 1, checkpoint=tmp_path / "league.jsonl", isolate=False, **SHORT)

    assert_same_league(league(1), league(1))
    with pytest.raises(ValueError, match="other attributes or arguments of an agent"):
        league(2)


def retune_a_default(monkeypatch):
    """Do as an edit of settings.py would, which leaves the bot's `repr` as it was."""
    for kind in (Settings, HybridSettings):
        without, homeward, *rest = kind.__init__.__defaults__
        monkeypatch.setattr(kind.__init__, "__defaults__", (without, homeward / 2, *rest))
    monkeypatch.setattr(Settings.__dataclass_fields__["homeward"], "default", homeward / 2)


def refit_a_model(monkeypatch):
    load = stored.load
    monkeypatch.setattr(stored, "load", lambda name: (load(name)[0].assign(coefficient=1.0), {}))


@pytest.mark.parametrize("change", [retune_a_default, refit_a_model])
def test_a_retuned_rule_bot_is_noticed_unless_it_does_not_play(tmp_path, monkeypatch, change):
    def league(name, make):
        return halite.league({name: make(), "other": Spender()}, 1, checkpoint=tmp_path / name, **SHORT)

    league("rules", halite.rule_agent)
    unaffected, written = league("miner", halite.miner_agent), repr(halite.rule_agent())
    change(monkeypatch)
    assert repr(halite.rule_agent()) == written
    with pytest.raises(ValueError, match="other defaults of the rule bot"):
        league("rules", halite.rule_agent)
    assert_same_league(league("miner", halite.miner_agent), unaffected)


def test_the_experiment_on_parts_notices_a_change_to_its_last_bot(tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "play_fixtures", lambda *_: iter(()))
    design = experiments.parts_design(**experiments.parts(tmp_path)[1])
    monkeypatch.setattr(experiments, "parts_design", lambda *_: [*design[:-1], ["dodging"]])
    with pytest.raises(ValueError, match="made with other bots"):
        experiments.parts(tmp_path)


@pytest.mark.parametrize(
    ("agents", "games", "message"),
    [
        ([1, 2], 1, "by name"),
        ({"a": Spender()}, 1, "at least 2"),
        (RANDOMS, 0, "games"),
        (RANDOMS, 10**9, "limit"),
    ],
)
def test_bad_leagues_are_refused(agents, games, message):
    with pytest.raises(ValueError, match=message):
        halite.league(agents, games)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_ctrl_c_stops_a_league_whose_agents_hang_and_leaves_no_process(tmp_path, backend):
    (tmp_path / "stuck.py").write_text(
        "import os, pathlib\ndef agent(obs):\n    pathlib.Path(f'{os.getpid()}.pid').touch()\n    while True: pass\n"
    )
    code = f"""
import joblib, signal
from gamesbook import halite
signal.signal(signal.SIGINT, signal.default_int_handler)
agents = {{"stuck": "stuck.py", **{{name: halite.random_agent() for name in "abc"}}}}
with joblib.parallel_config(backend={backend!r}, n_jobs=2):
    halite.league(agents, overage=9999)
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as league:
        try:
            assert eventually(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
            league.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in league.communicate(timeout=90)[1]
        finally:
            league.kill()
    assert all(ended(int(file.stem)) for file in tmp_path.glob("*.pid"))
