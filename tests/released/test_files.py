"""The second promise: what users stored with commit ed1754a opens, whole. Never make these files again."""

import json
import shutil
import zipfile

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
import released_files as calls
from dependencies import require
from pandas.testing import assert_frame_equal

from gamesbook import halite, ladder, stored
from gamesbook.halite import experiments, imitation
from gamesbook.ladder.matches import Referee


@pytest.fixture
def files(tmp_path):
    return shutil.copytree(calls.FILES, tmp_path / "files")


def games_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()[1:]]


def test_a_stored_result_opens():
    table, settings = stored.load("result", calls.FILES)
    assert table.to_dict("list") == {"name": ["Zoë", "=1"], "plan": [[1, 2], [3, 0]], "share": [0.1, 1 / 3]}
    assert settings == {"seed": 4}


def test_the_notebook_of_a_report_runs_again_and_gives_its_tables(tmp_path, monkeypatch):
    report = zipfile.ZipFile(calls.FILES / "report.zip")
    notebook, variables = nbformat.reads(report.read("risk-roll.ipynb").decode(), 4), {}
    monkeypatch.setenv("GAMESBOOK_TABLES", str(tmp_path))
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    with matplotlib.rc_context():
        for cell in notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, variables)
    tables = {f"tables/risk-roll-{path.name}": path.read_bytes() for path in tmp_path.iterdir()}
    assert tables == {name: report.read(name) for name in notebook.metadata.gamesbook.tables} != {}


@pytest.mark.parametrize("build", [calls.built_in_ladder, calls.own_ladder])
def test_a_ladder_resumes_with_no_match_played_again(build, files, tmp_path, monkeypatch):
    fresh = build(tmp_path)
    monkeypatch.delattr(Referee, "play")
    for _ in ("as it was stored", "as this release left it"):
        assert_frame_equal(build(files).matches, fresh.matches)


def test_the_jobs_of_a_ladder_experiment_are_not_done_again(files, tmp_path, monkeypatch):
    fresh = calls.ladder_jobs(tmp_path)
    for work in ("solve", "outcome_chain"):
        monkeypatch.delattr(ladder, work)
    assert calls.ladder_jobs(files) == calls.ladder_jobs(files) == fresh


def test_a_league_keeps_its_games_and_goes_on(files):
    path = files / "league.jsonl"
    path.write_text(path.read_text().replace('"faults": [""', '"faults": ["marked"'))
    recorded = games_in(path)
    for games in (4, 5):
        results = calls.league(files, games).results
        assert results.query("seat == 0")["fault"].tolist() == ["marked"] * 3 + [""] * (games - 3)
        assert games_in(path)[:3] == recorded


@pytest.mark.parametrize(("name", "function"), [("miners", "against_miners"), ("parts",) * 2, ("duel",) * 2])
def test_a_halite_experiment_keeps_its_games(name, function, files, monkeypatch):
    (recorded,) = games_in(files / f"halite-{name}.jsonl")
    monkeypatch.setattr(experiments, "play_fixtures", lambda *_: iter(()))
    for _ in range(2):
        assert getattr(experiments, function)(files)[0]["reward"].tolist() == recorded["rewards"]


@pytest.mark.parametrize(("seed", "name"), [(0, "0.json.gz"), (1, "1.json.xz")])
def test_a_replay_opens(seed, name):
    replay = halite.read_replay(calls.FILES / "replays" / name)
    assert (replay.names, len(replay)) == (["Teacher", "Zoë"], 20)
    np.testing.assert_array_equal(replay.halite[0], halite.new_game(2, seed).halite)
    rebuilt = halite.resimulate(replay)
    assert rebuilt.rewards == replay.rewards
    np.testing.assert_array_equal(rebuilt.units, replay.units)


def test_a_model_gives_the_predictions_that_its_card_counts():
    from gamesbook.halite.imitation import agreement, lessons

    policy = imitation.Policy(calls.FILES / "model")
    games = lessons.split(lessons.read_lessons(calls.FILES / "replays", team="Teacher"))
    counts = agreement.tally(games.test, agreement.by_network(policy))
    assert counts.to_dict("list") == policy.card["test"]


def test_training_goes_on_from_its_checkpoint(files):
    require("torch").set_num_threads(1)
    from gamesbook.halite.imitation import lessons, training

    games = lessons.split(lessons.read_lessons(files / "replays", team="Teacher"))
    trainer = training.learn(games, files / "model", imitation.Recipe(96, **calls.RECIPE), "cpu")
    curve = pd.DataFrame(trainer.curve)
    assert curve["boards"].tolist() == [32, 64, 96]
    assert_frame_equal(curve[:2], pd.read_csv(calls.FILES / "model/curve.csv"))
