import json
import random
from collections import Counter

import numpy as np
import pytest
from halite_reference import WORDS, assert_same, environment, kaggle, reckless_actions
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import halite
from gamesbook.halite import Move, Orders, State
from gamesbook.halite.engine import board
from gamesbook.halite.engine.kernels import round_to_thousandths
from gamesbook.halite.engine.state import to_orders

CORNER = [0, 1, 20, 21, 22, 41, 420, 421, 440]  # nine neighbouring cells, across both seams of the torus


def after(state, moves=(), spawns=()):
    orders = Orders()
    for cell, move in dict(moves).items():
        orders.moves[cell] = move
    orders.spawns[list(spawns)] = True
    return state.after(orders)


def test_regrowth_rounds_as_python_does_at_every_near_tie():
    values = [
        (thousandths / 1000 - mined) * 1.02 for thousandths in range(9025, 500_000, 50) for mined in (0, 7)
    ]
    assert [round_to_thousandths(value) for value in values] == [round(value, 3) for value in values]
    assert any(np.round(value, 3) != round(value, 3) for value in values)


def test_the_lightest_ship_wins_and_a_tie_sinks_all():
    moves = {0: Move.EAST, 2: Move.WEST}
    won = after(State.arrange([(0, 0, 5), (1, 2, 9), (2, 1, 9)]), moves)
    assert (won.ship_owner[1], won.cargo[1]) == (0, 23)
    assert not after(State.arrange([(0, 0, 5), (1, 2, 5), (2, 1, 9)]), moves).active.any()


def test_ships_that_swap_cells_do_not_meet():
    state = after(State.arrange([(0, 0, 0), (1, 20, 9)]), {0: Move.WEST, 20: Move.EAST})
    assert (state.ships(0).tolist(), state.ships(1).tolist()) == ([20], [0])


def test_the_older_yard_gets_scarce_money():
    assert after(State.arrange(yards=[(0, 300), (0, 5)], banks=[999]), spawns=[5, 300]).ships(0).tolist() == [
        300
    ]


def test_one_conversion_cannot_pay_for_the_next_and_the_failed_ship_mines():
    state = State.arrange([(0, 0, 2000), (0, 9, 0)], halite={0: 80, 9: 103}, banks=[0])
    state = after(state, {0: Move.CONVERT, 9: Move.CONVERT})
    assert (state.yards(0).tolist(), state.bank[0], state.cargo[9]) == ([0], 1500, 25)
    assert state.halite[[0, 9]].tolist() == [0, 78]


@st.composite
def crowded_turns(draw):
    players = draw(st.sampled_from([1, 2, 4]))
    seats, cells = st.integers(0, players - 1), st.sampled_from(CORNER)
    money = st.sampled_from([0, 0, 1, 250, 499, 500, 750, 1000])
    ships = draw(st.dictionaries(cells, st.tuples(seats, money), min_size=2))
    yards = draw(st.dictionaries(cells, seats, max_size=4))
    state = State.arrange(
        [(seat, cell, cargo) for cell, (seat, cargo) in ships.items()],
        [(ships[cell][0] if cell in ships else seat, cell) for cell, seat in yards.items()],
        draw(st.dictionaries(cells, st.floats(0, 900))),
        [draw(money) for _ in range(players)],
        step=draw(st.integers(0, 398)),
    )
    words = st.sampled_from([*WORDS, None])
    wishes = [{name: draw(words) for name in (*p[1], *p[2])} for p in state.observation(0)["players"]]
    return state, [{name: word for name, word in own.items() if word} for own in wishes]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(crowded_turns())
def test_any_crowded_turn_matches_kaggle(turn):
    state, actions = turn
    observation = state.observation(0) | {"remainingOverageTime": 60}
    theirs = kaggle("kaggle_environments.envs.halite.helpers").Board(observation, board.RULES, actions).next()
    assert_same(state.after(to_orders(state, actions)), theirs.observation)


def reckless_game(seed):
    """Play Kaggle's environment from a crowded start, now and then with a fault."""
    rng = random.Random(seed)
    players = (4, 2, 4, 1)[seed % 4]
    cells = rng.sample(CORNER, 2 * players)
    env = environment(
        State.arrange(
            [(k % players, cell, rng.choice([0, 0, 40, 700])) for k, cell in enumerate(cells)],
            halite=halite.new_game(players, seed).halite,
            banks=[rng.choice([0, 450, 1500, 5000]) for _ in range(players)],
            episode_steps=30,
        )
    )
    faults = [RuntimeError(), kaggle("kaggle_environments.errors").DeadlineExceeded(), {"0-1": "UP"}]
    while not env.done:
        actions = [reckless_actions(env.state[0].observation, seat, rng) for seat in range(players)]
        actions = [rng.choice(faults) if rng.random() < 0.008 else own for own in actions]
        env.step(
            [own if seat.status == "ACTIVE" else None for own, seat in zip(actions, env.state, strict=True)]
        )
    return env.toJSON()


@pytest.mark.slow
def test_reckless_games_match_kaggle_in_every_state_status_and_reward(tmp_path):
    seen = Counter()
    for seed in range(16):
        episode = reckless_game(seed)
        (tmp_path / "theirs.json").write_text(json.dumps(episode))
        ours = halite.resimulate(halite.read_replay(tmp_path / "theirs.json"))
        assert (ours.rewards, ours.statuses) == (episode["rewards"], episode["statuses"])
        saved = json.loads(ours.save(tmp_path / "ours.json").read_text())
        for state, theirs, written in zip(ours, episode["steps"], saved["steps"], strict=True):
            assert_same(state, theirs[0]["observation"])
            assert [(s["status"], s["reward"]) for s in written] == [
                (s["status"], s["reward"]) for s in theirs
            ]

        seen.update(ours.statuses)
        seen["elimination"] += any(reward is not None and reward < 0 for reward in ours.rewards)
        seen["early end"] += len(ours) < 30
        seen["kill"] += halite.statistics(ours)["kills"].max()
        for step in range(len(ours) - 1):
            before, later = ours[step], ours[step + 1]
            seen["failed conversion"] += (
                (ours.orders(step).moves == Move.CONVERT) & (later.yard_id == 0)
            ).sum()
            seen["ramming"] += 0 if ours.faults else ((before.yard_id > 0) & (later.yard_id == 0)).sum()
    wanted = [
        "ERROR",
        "TIMEOUT",
        "INVALID",
        "elimination",
        "early end",
        "kill",
        "failed conversion",
        "ramming",
    ]
    assert all(seen[event] for event in wanted), seen


@pytest.mark.parametrize("players", [1, 2, 4])
def test_new_games_are_seeded_symmetric_and_start_as_at_kaggle(players):
    state = halite.new_game(players, seed=3)
    grid = state.halite.reshape(21, 21)
    assert (grid == grid[::-1]).all()
    assert (grid == grid[:, ::-1]).all()
    assert (state.halite == halite.new_game(players, seed=3).halite).all()
    assert (state.halite != halite.new_game(players, seed=4).halite).any()
    assert state.observation(0)["players"] == kaggle().make("halite").reset(players)[0].observation.players


def test_maps_have_the_totals_density_and_peaks_of_real_ones():
    maps = np.array([halite.new_game(seed=seed).halite for seed in range(400)])
    assert 18_000 < maps.sum(axis=1).min() < maps.sum(axis=1).max() < 23_000
    assert (maps > 0).mean() == pytest.approx(0.41, abs=0.015)
    assert 0.45 < (maps.max(axis=1) > 500).mean() < 0.7
    assert np.percentile(maps[maps > 0], [25, 50, 90]) == pytest.approx([33, 78, 271], rel=0.08)


def test_distances_are_the_fewest_moves():
    assert (board.DISTANCE[0, board.NEIGHBOURS[:, 1:]].min(axis=1)[1:] == board.DISTANCE[0, 1:] - 1).all()
    assert board.NEIGHBOURS[0].tolist() == [0, 420, 1, 21, 20]


def test_a_state_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        halite.new_game().cargo[110] = 1000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: halite.new_game(3), "1, 2 or 4 players, not 3"),
        (lambda: halite.new_game(seed=-1), "seed"),
        (lambda: halite.new_game(episode_steps=10**9), "limit is 2,000"),
        (lambda: State.arrange([(0, 441, 0)]), "cell must be a whole number from 0 to 440, not 441"),
        (lambda: State.arrange([(4, 0, 0)]), "seat must be"),
        (lambda: State.arrange([(0, 0, 0.5)]), "Cargo must be a whole number"),
        (lambda: State.arrange([(0, 7)]), r"as \(seat, cell, cargo\)"),
        (lambda: State.arrange([(0, 7, 0), (1, 7, 0)]), "Cell 7 has two ships"),
        (lambda: State.arrange(halite={3: float("nan")}), "Halite must be"),
        (lambda: State.arrange(halite=[1, 2]), "441 cells, not 2"),
        (lambda: State.from_observation({"step": 0}), "needs step, halite and players"),
        (lambda: State.from_observation(halite.new_game().observation(0), {"size": 15}), "size = 15"),
        (lambda: halite.new_game().after(Orders(moves=np.full(441, 6))), "from 0 to 5"),
        (lambda: halite.new_game().after(Orders(moves=np.zeros(3, int))), "441 moves"),
        (lambda: halite.resimulate("game.json"), "read_replay"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
