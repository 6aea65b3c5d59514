"""Games against outside programs: the folder, the seats, the checks on their strength, and the stored result."""

import tarfile
from collections import Counter

import pytest

from gamesbook import halite, stored
from gamesbook.halite import experiments
from gamesbook.halite.arena import rivals
from gamesbook.halite.arena.comparing import edge

IDLE = "def agent(observation, configuration):\n    return {}\n"
NORTHBOUND = """
def agent(observation, configuration):
    return dict.fromkeys(observation.players[observation.player][2], "NORTH")
"""


def test_a_folder_holds_three_agents_of_any_form_beside_other_files(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("a.py", "b/main.py", "._a.py", "notes.txt"):
        (tmp_path / name).write_text(IDLE)
    with pytest.raises(ValueError, match="must hold 3 agents, but it holds 2"):
        rivals.from_folder(tmp_path)
    with tarfile.open(tmp_path / "c.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "a.py", "main.py")
    assert list(rivals.from_folder(tmp_path)) == ["a", "b", "c"]


def test_the_experiments_say_what_they_need(monkeypatch):
    monkeypatch.delenv(experiments.WINNERS_VARIABLE, raising=False)
    for experiment in (experiments.winners, experiments.likeness):
        with pytest.raises(ValueError, match="Set GAMESBOOK_WINNERS to a folder"):
            experiment()


def test_both_challengers_get_the_same_table_and_the_maps_go_through_every_seating():
    games = rivals.schedule(list(range(100, 124)), 2)
    assert [game.game for game in games] == list(range(48))
    for first, second in zip(games[::2], games[1::2], strict=True):
        assert first.seed == second.seed
        assert [entrant or 1 for entrant in first.entrants] == second.entrants
    assert len({tuple(game.entrants) for game in games[::2]}) == 24
    assert all(sorted(game.entrants) == [0, 2, 3, 4] for game in games[::2])


def test_repeated_moves_are_counted_against_the_record(tmp_path):
    game = halite.play([halite.random_agent(), halite.greedy_agent()], episode_steps=40)
    made = Counter(
        move for step in range(30) for move in game.orders(step).moves[game[step].ships(1)].tolist()
    )
    for source, move in ((IDLE, halite.Move.STAY), (NORTHBOUND, halite.Move.NORTH)):
        (path := tmp_path / f"{move.name}.py").write_text(source)
        assert made[move] > 0
        assert rivals.repeated_moves(halite.Submission(path), game, 1, 30) == (made[move], made.total())
    path.write_text("def agent(observation):\n    return 1 / 0\n")
    with pytest.raises(ValueError, match=r"failed at step 0.*ZeroDivisionError"):
        rivals.repeated_moves(halite.Submission(path), game, 1, 30)


def test_the_audit_times_only_the_seats_that_have_a_clock(tmp_path):
    (path := tmp_path / "slow.py").write_text(
        "import time\n\ndef agent(observation):\n    time.sleep(0.05)\n"
    )
    slow, quick = rivals.audit(halite.play([path, halite.greedy_agent()], episode_steps=4))
    assert (slow["slowest"] >= 50, quick["slowest"]) == (True, 0)


@pytest.mark.parametrize(
    ("result", "own", "maps"),
    [("halite-winners", ["Hybrid", "Rule bot"], 100), ("halite-winners-refined", ["Refined network"], 48)],
)
def test_the_stored_games_were_fair_to_the_winners(result, own, maps):
    table, settings = stored.load(result)
    assert (table.game.nunique(), settings["maps"]) == (len(own) * maps, maps)
    assert not table.fault.any()
    assert table.slowest.max() < 2000  # after a slower move, the champion's program cuts corners
    for name in own:
        seats = table.seat[table.name == name].value_counts()
        assert (len(seats), seats.sum()) == (4, settings["maps"])
        assert seats.max() - seats.min() <= 1
    assert edge(table, own[0], min(settings["programs"])).low > 0.5


def test_only_the_champions_program_repeats_his_recorded_moves():
    totals = stored.load("halite-likeness")[0].groupby("name")[["same", "moves"]].sum()
    champion, *others = totals.same / totals.moves
    assert champion > 0.9 > 0.5 > max(others)


def test_the_champion_is_known_by_name_and_not_by_alphabetical_order(tmp_path, monkeypatch):
    monkeypatch.setenv(experiments.WINNERS_VARIABLE, str(tmp_path))
    for name in ("10th.py", "1st.py", "4th.py"):
        (tmp_path / name).write_text("def agent(observation):\n    return {}\n")
    assert str(experiments.champion_program().path).endswith("1st.py")
    (tmp_path / "1st.py").rename(tmp_path / "2nd.py")
    with pytest.raises(ValueError, match='begins "1st"'):
        experiments.champion_program()
