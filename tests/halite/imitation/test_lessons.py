"""Reading a teacher's games, splitting them, and streaming boards from them."""

import shutil
from itertools import islice

import numpy as np
import pytest

from gamesbook import halite
from gamesbook.halite.imitation import PLANES, agreement, lessons
from gamesbook.halite.imitation.lessons import Lesson, read_lessons, sample, split, stream


@pytest.fixture(scope="module")
def games(replays):
    return read_lessons(replays, team="Teacher")


def test_a_team_is_followed_from_seat_to_seat_and_its_games_are_rebuilt(replays, games):
    assert [lesson.seat for lesson in games] == [1, 0] * 4
    assert {lesson.seat for lesson in read_lessons(replays, seat=1)} == {1}
    assert np.array_equal(games[3].replay().units, halite.read_replay(replays / "3.json.gz").units)


def test_copies_hidden_files_and_other_teams_games_change_nothing(replays, games, tmp_path):
    folder = shutil.copytree(replays, tmp_path / "games")
    halite.read_replay(folder / "3.json.gz").save(folder / "again" / "COPY.JSON")
    halite.play([halite.greedy_agent()] * 2, 99, episode_steps=5).save(folder / "strangers.json")
    (folder / "._3.json.gz").write_bytes(b"\0\5\26\7")
    (folder / "notes.txt").write_text("From the leaderboard")
    again = split(read_lessons(folder, team="Teacher"))
    assert [[lesson.digest for lesson in part] for part in again] == [
        [lesson.digest for lesson in part] for part in split(games[::-1])
    ]


def test_no_game_is_in_two_sets(games):
    parts = [{lesson.name for lesson in part} for part in split(games)]
    assert [len(part) for part in parts] == [6, 1, 1]
    assert len(set.union(*parts)) == 8


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({}, r"Give a seat or a team.*'Other', 'Teacher'"),
        ({"team": "teacher"}, "No game .* has the team 'teacher'. Its teams include"),
        ({"seat": 2}, r"seat in 0\.json\.gz is 2, but the limit is 1"),
        ({"seat": 0, "team": "Teacher"}, "not both"),
    ],
)
def test_the_teacher_must_be_clear(replays, choice, message):
    with pytest.raises(ValueError, match=message):
        read_lessons(replays, **choice)


def test_bad_folders_are_refused(replays, games, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="not a folder"):
        read_lessons(replays / "0.json.gz", 0)
    with pytest.raises(ValueError, match="holds 0 replays"):
        read_lessons(tmp_path, 0)
    (tmp_path / "cut.json").write_text('{"steps": [')
    with pytest.raises(ValueError, match=r"cut\.json.*cut short"):
        read_lessons(tmp_path, 0)
    with pytest.raises(ValueError, match="a game each, but there are 2"):
        split(games[:2])
    monkeypatch.setattr(lessons, "MAX_GAMES", 7)
    with pytest.raises(ValueError, match="holds 8 replays"):
        read_lessons(replays, 0)


def test_a_teacher_that_forfeits_teaches_nothing_from_then_on():
    def fragile(observation):
        return {"0-1": "NORTH" if observation["step"] < 4 else "UP"}

    game = halite.play([fragile, halite.miner_agent()], episode_steps=20, isolate=False)
    assert Lesson.of(game, 0).steps.tolist() == [0, 1, 2, 3]


@pytest.mark.slow
def test_the_stream_is_seeded_resumes_anywhere_and_labels_the_teachers_ships(games):
    first = list(islice(stream(games, 0, start=94), 4))  # across the end of a round
    for batch, again in zip(first[1:], stream(games, 0, start=95), strict=False):
        assert all(np.array_equal(*parts) for parts in zip(batch, again, strict=True))
        own = batch.images[..., PLANES.index("ships: own")].ravel()
        assert own[batch.cells].all()
        assert len(batch.cells) > 0.95 * own.sum()
    assert not np.array_equal(first[0].images, next(stream(games, 1, start=94)).images)


def test_a_bot_agrees_fully_with_itself_and_the_baseline_is_the_commonest_move(games):
    counts = agreement.with_baseline(agreement.tally(games, agreement.by_bot(halite.miner_agent(), "Miner")))
    moves = np.concatenate([batch.moves for batch in sample(games, 10_000)])
    assert counts.query("predictor == 'Miner'").moves.sum() == len(moves)
    assert agreement.accuracy(counts).to_dict() == {
        "Miner": 1,
        "Commonest move": np.bincount(moves).max() / len(moves),
    }
