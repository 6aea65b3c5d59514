import gzip
import json
import lzma

import numpy as np
import pytest
from halite_reference import assert_same, kaggle
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import halite
from gamesbook.halite.replays import reading

REAL = ["3575195", "3602885", "3285764", "1746731", "20200722_0", "1744232"]


@pytest.fixture(scope="module")
def game():
    agents = [halite.miner_agent(), halite.greedy_agent(), halite.random_agent(), halite.random_agent()]
    return halite.play(agents, seed=2, episode_steps=12, names=["Ünal", "b", "c", "d"])


@pytest.fixture(scope="module")
def text(game, tmp_path_factory):
    return game.save(tmp_path_factory.mktemp("halite") / "game.json").read_text()


def read(tmp_path, content):
    (tmp_path / "game").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return halite.read_replay(tmp_path / "game")


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_real_replays_are_rebuilt_state_by_state(shared, name):
    path = shared(f"halite/replays/{name}.json.gz")
    raw = json.loads(gzip.decompress(path.read_bytes()))
    raw = json.loads(raw) if isinstance(raw, str) else json.loads(raw["replay"]) if "replay" in raw else raw
    recorded = halite.read_replay(path)
    rebuilt = halite.resimulate(recorded)
    assert recorded.rewards == rebuilt.rewards == raw["rewards"]
    assert rebuilt.statuses == raw["statuses"]
    assert np.array_equal(recorded.units, rebuilt.units)
    for state, step in zip(rebuilt, raw["steps"], strict=True):
        assert_same(state, step[0]["observation"])


@pytest.mark.slow
@pytest.mark.xdist_group("champion")
def test_all_the_champions_games_end_as_recorded(champion):
    for rebuilt, recorded in champion.endings:
        assert rebuilt == recorded
    assert (len(champion.endings), sum(place == 1 for place in champion.places)) == (705, 554)


def test_a_champions_game_is_read_whole_or_refused(shared, tmp_path):
    path = shared("halite/champion/3287012.json.xz")
    assert halite.read_replay(path).rewards == [9557, 3398, 5984, -70]
    raw = json.loads(lzma.decompress(path.read_bytes()))
    del raw["actions"][-1]
    with pytest.raises(ValueError, match="do not lead to its final state"):
        read(tmp_path, raw)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("wrap", [json.loads, str, lambda text: {"replay": text}])
def test_every_wrapping_reads_alike(game, text, tmp_path, wrap, compress):
    again = read(tmp_path, compress(json.dumps(wrap(text), sort_keys=True).encode()))
    assert (again.rewards, again.names) == (game.rewards, game.names)
    assert np.array_equal(again.halite, game.halite)
    assert np.array_equal(again.units, game.units)
    assert all(np.array_equal(again.orders(t).moves, game.orders(t).moves) for t in range(len(game)))


@pytest.mark.parametrize(("suffix", "decompress"), [(".gz", gzip.decompress), (".xz", lzma.decompress)])
def test_the_suffix_chooses_the_compression(game, text, tmp_path, suffix, decompress):
    assert decompress(game.save(tmp_path / "new" / f"game.json{suffix}").read_bytes()).decode() == text


def test_kaggle_loads_and_repeats_a_saved_game(game, text):
    saved = json.loads(text)
    env = kaggle().make("halite", configuration=saved["configuration"], steps=saved["steps"][:1])
    for step in saved["steps"][1:]:
        env.step([seat["action"] for seat in step])
    assert env.done
    assert_same(game[-1], env.state[0].observation)
    assert [seat.reward for seat in env.state] == game.rewards


def test_resimulation_ignores_the_recorded_states_and_rewards(game, text, tmp_path):
    content = json.loads(text) | {"rewards": [1, 2, 3, 4]}
    for step in content["steps"][1:]:
        step[0]["observation"] |= {"halite": [0] * 441, "players": [[0, {}, {}]] * 4}
    forged = read(tmp_path, content)
    assert forged.rewards == [1, 2, 3, 4]
    assert halite.resimulate(forged).rewards == game.rewards
    assert np.array_equal(halite.resimulate(forged).units, game.units)


def test_the_orders_of_a_step_lead_to_the_next_state(game):
    for step in range(len(game) - 1):
        assert_same(game[step].after(game.orders(step)), game[step + 1].observation(0))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: b"", "cut short, or is not JSON"),
        (lambda text: text[:5000].encode(), "cut short, or is not JSON"),
        (lambda text: gzip.compress(text.encode())[:900], "compressed data is cut short"),
        (lambda text: lzma.compress(text.encode())[:900], "compressed data is cut short"),
        (lambda text: b"\x89PNG\r\n", "not JSON"),
        (lambda text: [1, 2], "not a Halite replay"),
        (lambda text: json.loads(text) | {"name": "connectx"}, "replay of 'connectx'"),
        (lambda text: json.loads(text) | {"schema_version": 2}, "schema version 2"),
        (lambda text: json.loads(text) | {"configuration": {"spawnCost": 9}}, "spawnCost = 9"),
        (lambda text: json.loads(text) | {"steps": json.loads(text)["steps"][:5]}, "after 5 of 12 states"),
        (lambda text: json.loads(text) | {"steps": json.loads(text)["steps"][1:]}, "some are missing"),
        (lambda text: json.loads(text) | {"rewards": [1]}, "4 players, but 1 rewards"),
        (lambda text: text.replace('"SPAWN"', '"FLY"').encode(), "'FLY' is not an action"),
        (lambda text: text.replace('"0-1"', '"abc"').encode(), "'abc' is not of the form"),
        (lambda text: text.replace('"status"', '"state"').encode(), "lacks 'status'"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_name(text, tmp_path, spoil, message):
    with pytest.raises(ValueError, match=f"Cannot read .*game.*{message}"):
        read(tmp_path, spoil(text))


def test_missing_and_oversized_files_are_refused(text, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="No such file"):
        halite.read_replay(tmp_path / "absent.json")
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="limit of 1,000 bytes"):
        read(tmp_path, gzip.compress(text.encode()))


@pytest.mark.slow
@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.data())
def test_any_damaged_value_is_refused_or_leaves_a_usable_game(text, tmp_path_factory, data):
    content = parent = json.loads(text)
    key = data.draw(st.sampled_from(["steps", "steps", "steps", *content]))
    for _ in range(data.draw(st.integers(0, 7))):
        if isinstance(parent[key], dict | list) and parent[key]:
            parent = parent[key]
            key = data.draw(st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent)))))
    parent[key] = data.draw(st.sampled_from([None, -1, 10**30, 0.5, "x", "ERROR", [], [[1]], {}, {"a": 1}]))
    try:
        replay = read(tmp_path_factory.getbasetemp(), content)
    except ValueError as error:
        assert str(error).startswith("Cannot read")  # noqa: PT017
    else:
        assert len(halite.statistics(halite.resimulate(replay))) > 0


def test_statistics_agree_with_the_observations_of_a_real_game(shared):
    replay = halite.read_replay(shared("halite/replays/3575195.json.gz"))
    table = halite.statistics(replay).set_index(["step", "seat"])
    for state in replay:
        for seat, (bank, yards, ships) in enumerate(state.observation(0)["players"]):
            cargoes = [cargo for _, cargo in ships.values()]
            if state.step % 57 == 0:
                row = table.loc[(state.step, seat), ["halite", "ships", "empty_ships", "yards", "cargo"]]
                assert row.tolist() == [bank, len(ships), cargoes.count(0), len(yards), sum(cargoes)]
    # What the board loses under ships, other than to new yards, is what they mine.
    under_ship = (replay.units[1:, 0] >= 0) & (replay.units[1:, 3] < 0)
    assert table.loc[399, "mined"].sum() == pytest.approx(-np.diff(replay.halite, axis=0)[under_ship].sum())


def test_kills_and_losses_go_to_the_right_seats():
    class Scripted(halite.Bot):
        def act(self, state):
            orders = halite.Orders()
            if self.seat == 0 and state.step:
                orders.moves[state.ships(0)] = halite.Move.EAST
            return orders

    seed = next(s for s in range(99) if halite.new_game(2, s).halite[225] > 50)
    table = halite.statistics(halite.play([Scripted()] * 2, seed))
    assert table["step"].max() == 11
    assert table.tail(2)[["kills", "losses", "ships"]].to_numpy().tolist() == [[1, 0, 1], [0, 1, 0]]
    assert table["cargo"].iloc[-2] == table["mined"].tail(2).sum()
