import threading
import time

import numpy as np
import psutil
import pytest
from halite_reference import assert_same, ended, environment, kaggle

from gamesbook import halite
from gamesbook.halite import Move, State
from gamesbook.halite.bots import navigation
from gamesbook.halite.engine.board import NEIGHBOURS

MINER, GREEDY, RANDOM = halite.miner_agent(), halite.greedy_agent(), halite.random_agent()


def agent_file(tmp_path, body, name="agent.py"):
    (tmp_path / name).write_text(body, encoding="utf-8")
    return tmp_path / name


def hosts():
    return [child for child in psutil.Process().children() if "host.py" in " ".join(child.cmdline())]


@pytest.mark.slow
def test_bots_play_the_same_game_in_kaggles_environment(tmp_path):
    ours = halite.play([MINER, RANDOM, RANDOM, GREEDY], seed=5, episode_steps=70)
    file = agent_file(tmp_path, "from gamesbook import halite\nagent = halite.greedy_agent()\n")
    steps = environment(ours[0]).run([MINER, RANDOM, RANDOM, str(file)])
    for state, step in zip(ours, steps, strict=True):
        assert_same(state, step[0].observation)
    assert [seat.reward for seat in steps[-1]] == ours.rewards


def test_a_bot_forgets_one_game_before_the_next():
    def wrapped(observation, configuration):
        return RANDOM(observation, configuration)

    for seed in (1, 2, 1):
        direct = halite.play([RANDOM] * 2, seed, episode_steps=20)
        assert np.array_equal(
            halite.play([wrapped] * 2, seed, episode_steps=20, isolate=False).units, direct.units
        )


def test_a_bot_answers_with_whatever_ids_it_is_given():
    observation = {"step": 0, "player": 0, "halite": [0] * 441, "players": [[5000, {}, {"flagship": [7, 0]}]]}
    assert MINER(observation, {}) == {"flagship": "CONVERT"}


def test_a_file_written_for_kaggles_helpers_plays_as_it_does_there(tmp_path):
    kaggle()
    file = agent_file(
        tmp_path,
        """
from kaggle_environments.envs.halite.helpers import *
turns = []
def helper(): raise NotImplementedError
def agent(obs, config):
    print("chatter é" * 9999)
    turns.append(obs.step)
    me = Board(obs, config).current_player
    for k, ship in enumerate(me.ships):
        ship.next_action = [None, *ShipAction.moves()][(k + len(turns)) % 5] if me.shipyards else ShipAction.CONVERT
    for yard in me.shipyards:
        yard.next_action = ShipyardAction.SPAWN if obs.remainingOverageTime > 0 and config.size == 21 else None
    return me.next_actions
""",
    )
    ours = halite.play([file, GREEDY], episode_steps=25)
    assert not ours.faults
    assert_same(ours[-1], environment(ours[0]).run([str(file), GREEDY])[-1][0].observation)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("misdeed", "status", "message"),
    [
        ("1 / 0", "ERROR", "ZeroDivisionError"),
        ("sys.exit(3)", "ERROR", "SystemExit"),
        ("os._exit(0)", "ERROR", "process ended"),
        ("input()", "ERROR", "EOFError"),
        ("sum(range(10**15))", "TIMEOUT", "no answer"),
        ("{'0-1': 'north'}", "INVALID", "'north' is not an action"),
        ("{'0-1': ['NORTH']}", "INVALID", "is not an action"),
        ("42", "INVALID", "not a dictionary"),
    ],
)
def test_a_misbehaving_agent_forfeits_and_the_rest_play_on(tmp_path, misdeed, status, message):
    file = agent_file(
        tmp_path, f"import os, sys\ndef agent(obs):\n    return {misdeed} if obs.step == 3 else None\n"
    )
    clock = {"act_timeout": 1, "overage": 1} if status == "TIMEOUT" else {}
    game = halite.play([file, MINER, MINER, MINER], episode_steps=10, **clock)
    (fault,) = game.faults
    assert fault[:3] == (0, 4, status)
    assert message in fault.message
    assert (len(game), game.rewards[0], game.places[0]) == (10, None, 4)
    assert (len(game[3].ships(0)), len(game[4].ships(0))) == (1, 0)
    assert halite.resimulate(halite.read_replay(game.save(tmp_path / "game.json"))).rewards == game.rewards
    assert not hosts()


@pytest.mark.parametrize(
    ("code", "message"), [("def agent(:", "SyntaxError"), ("x = 1", "defines no function")]
)
def test_a_file_that_does_not_load_forfeits(tmp_path, code, message):
    assert message in halite.play([agent_file(tmp_path, code), GREEDY]).faults[0].message


def test_a_file_from_windows_can_import_its_neighbour(tmp_path):
    agent_file(tmp_path, "WORD = 'NORTH'", "compass.py")
    file = agent_file(
        tmp_path, "\ufeff# é\r\nimport compass\r\nagent = lambda o, c: {'0-1': compass.WORD}\r\n"
    )
    assert halite.play([str(file)], episode_steps=2)[1].ships(0).tolist() == [220 - 21]


def test_slow_moves_use_up_the_reserve():
    reserves = []

    def slow(observation):
        reserves.append(observation.remainingOverageTime)
        time.sleep(0.05)

    assert halite.play([slow], act_timeout=0, overage=0.4, isolate=False).statuses == ["TIMEOUT"]
    assert reserves[0] == 0.4
    assert all(np.diff(reserves) <= -0.049)


def test_a_callable_is_seeded_and_commands_only_its_own_ships():
    def wanderer(observation, configuration):
        import random

        words = ["NORTH", "EAST", "SOUTH", "WEST"]
        return {"0-1": random.choice(words), "0-2": "CONVERT", "junk": words[np.random.randint(4)]}  # noqa: NPY002

    first, second = (halite.play([wanderer, lambda o: None], seed=1, episode_steps=9) for _ in range(2))
    assert np.array_equal(first.units, second.units)
    assert first[-1].ships(1).tolist() == [225]


def test_a_process_that_an_agent_starts_ends_with_the_game(tmp_path):
    code = f"""
import pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(child.pid))
def agent(obs): return {{}}
"""
    assert not halite.play([agent_file(tmp_path, code)], episode_steps=3).faults
    assert ended(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(("result", "status"), [(lambda: 1 / 0, "ERROR"), (dict, "INVALID")])
def test_a_broken_bot_forfeits_too(result, status):
    class Broken(halite.Bot):
        def act(self, state):
            return result()

    assert halite.play([Broken(), GREEDY]).statuses == [status, "DONE"]


def test_a_callable_that_cannot_be_copied_is_refused_with_the_remedy():
    lock = threading.Lock()

    def agent(observation):
        return {} if lock else None

    with pytest.raises(ValueError, match="isolate=False"):
        halite.play([agent])
    assert halite.play([agent], episode_steps=3, isolate=False).rewards == [5000]


@pytest.mark.parametrize(
    ("agents", "options", "message"),
    [
        ([MINER] * 3, {}, "1, 2 or 4"),
        (MINER, {}, "list of"),
        (["absent.py"], {}, "no file or folder 'absent.py'"),
        ([7], {}, "not an agent"),
        ([halite.miner_agent], {}, r"miner_agent\(\)"),
        ([MINER], {"names": ["a", "b"]}, "one name for each"),
        ([MINER], {"overage": -1}, "overage"),
        ([MINER], {"act_timeout": float("nan")}, "act_timeout"),
    ],
)
def test_bad_line_ups_are_refused(agents, options, message):
    with pytest.raises(ValueError, match=message):
        halite.play(agents, **options)


@pytest.mark.slow
def test_the_starters_rank_as_their_names_say():
    results = halite.series([MINER, GREEDY, RANDOM, RANDOM], games=4, n_jobs=1)
    places = results.groupby("name")["place"].mean()
    assert places["Miner"] == 1
    assert places["Greedy"] < places["Random"]
    assert (results["fault"] == "").all()


@pytest.mark.slow
def test_miners_open_nearly_as_fast_as_the_champion():
    # His medians are 15 ships and 5,500 mined at step 50, and 22 ships and 9,000 at step 100.
    games = [halite.statistics(halite.play([MINER] * 4, seed)) for seed in range(3)]
    at = {
        step: np.median([g.loc[g.step == step, ["ships", "mined"]] for g in games], axis=(0, 1))
        for step in (50, 100)
    }
    assert (at[50] >= 0.85 * np.array([15, 5500])).all()
    assert (at[100] >= 0.85 * np.array([22, 9000])).all()


def test_a_lone_miner_never_loses_a_ship_and_banks_its_cargo():
    end = halite.statistics(halite.play([MINER], seed=1)).iloc[-1]
    assert end["losses"] == 0
    assert end["cargo"] < 0.01 * end["halite"]


def test_a_loaded_miner_leaves_a_rich_cell_when_a_lighter_enemy_is_near():
    def move(enemy_cargo):
        state = State.arrange([(0, 100, 50), (1, 101, enemy_cargo)], [(0, 300)], {100: 500}, [0, 0], step=100)
        return MINER.seated(state, 0).act(state).moves[100]

    assert move(60) == Move.STAY
    assert move(0) in (Move.NORTH, Move.SOUTH, Move.WEST)


def test_the_mining_rate_is_that_of_the_best_stay():
    for travel in (0, 1, 4.5, 20):
        best = max((1 - 0.75**stay) / (travel + stay) for stay in range(1, 50))
        assert navigation.mining_rate(np.array(travel)) == pytest.approx(best)


def test_assigned_moves_are_the_cheapest_without_a_collision():
    ships, rng = np.array([0, 1, 21, 22]), np.random.default_rng(0)
    plans = np.array([plan for plan in np.ndindex(5, 5, 5, 5) if len(set(NEIGHBOURS[ships, plan])) == 4])
    for costs in rng.normal(size=(20, 4, 5)):
        assert (
            navigation.assign_moves(ships, costs).tolist()
            == plans[costs[range(4), plans].sum(1).argmin()].tolist()
        )


def test_the_greedy_bot_never_jams_its_own_yard():
    banks = halite.statistics(halite.play([GREEDY], seed=1)).halite.to_numpy()
    assert (banks[150::50] > banks[100:-50:50]).all()
