"""The stored results: that they are complete, and that a sample of each comes out the same again."""

import json
import shutil
from dataclasses import replace

import pytest
from ladder_published import LARGE, SMALL
from released_files import FILES, HEXAPAWN

from gamesbook import ladder, stored
from gamesbook._core.resources import DATA
from gamesbook.ladder import experiments
from gamesbook.ladder.ladders import schedule
from gamesbook.ladder.matches import Referee
from gamesbook.ladder.results import YARDSTICKS, load_results

ENTRIES = {entry.game.name: entry for entry in experiments.ENTRIES}


def rows(name):
    return json.loads((DATA / f"{name}.json").read_text())["rows"]


def row_of(name, game):
    return next(row for row in rows(name) if row["game"] == game)


def test_every_game_is_stored_with_its_budget():
    assert {entry.key for entry in experiments.ENTRIES} == set(ladder.GAMES)
    assert {row["game"]: row["budget"] for row in rows("ladder-games")} == {
        n: e.budget for n, e in ENTRIES.items()
    }
    solved = {name: entry.perfect_budget for name, entry in ENTRIES.items() if entry.perfect_budget}
    assert {row["game"]: row["budget"] for row in rows("ladder-solutions")} == solved
    budgets = stored.load("ladder-repeats")[0].groupby("game")["budget"].max().to_dict()
    assert budgets == {entry.game.name: entry.budget for entry in experiments.REPEATED}


def test_each_ladder_converged_or_was_climbed_to_the_last_level_of_the_article():
    ours, _, article = load_results(None)
    aims = article["last_level"].reindex(ours.index[~ours["converged"]]).dropna()
    assert len(aims)
    for name, aim in aims.items():
        assert ours["chain"][name].index.max() >= aim, name
        rungs = schedule(ladder.perft(ENTRIES[name].game, 1))
        assert next(rung for rung in rungs if rung >= aim) == aim, "his level is one of our challengers"


def test_the_ladder_whose_last_level_the_article_lacks_was_climbed_past_all_that_it_gives():
    ours, _, article = load_results(None)
    lacking = ours[~ours["converged"]].drop(
        [*article["last_level"].dropna().index, *YARDSTICKS], errors="ignore"
    )
    assert lacking.index.tolist() == ["Hex 5x5 with swap"]
    assert lacking["chain"].iloc[0].index.max() > article["last_level"].max()


@pytest.mark.slow
def test_a_whole_ladder_comes_out_the_same_and_resumes(tmp_path, monkeypatch):
    expected = row_of("ladder-games", "Hexapawn")
    expected["log_orders"] = pytest.approx(expected["log_orders"])
    assert experiments.climb(ENTRIES["Hexapawn"], tmp_path) == expected
    monkeypatch.delattr(Referee, "play")
    assert experiments.climb(ENTRIES["Hexapawn"], tmp_path) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in ENTRIES if name != "Go, komi 9.5"])
def test_the_first_promotion_of_each_game_comes_out_the_same(name):
    game, won = ENTRIES[name].game, row_of("ladder-games", name)["promotions"][0]
    match = Referee(game, 0, 1000, 0.6, 2**0.5, True, 1).play(won["match"], 1, won["iterations"])
    assert (match.wins, match.draws, match.losses) == (won["wins"], won["draws"], won["losses"])
    rungs = schedule(2 if name == "Pig" else ladder.perft(game, 1))  # Pig's first choice: roll or hold
    assert [next(rungs) for _ in range(won["match"])][-1] == won["iterations"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Tic Tac Toe", "Hex 3x3"])
def test_a_solution_comes_out_the_same(tmp_path, name):
    assert experiments.solve(ENTRIES[name], tmp_path) == row_of("ladder-solutions", name)


def test_the_stored_solutions_agree_with_another_program():
    found = {row["game"]: row for row in rows("ladder-solutions")}
    known = {ladder.game(key, **options).name: facts for key, options, facts in SMALL + LARGE}
    assert len(found.keys() & known.keys()) > 20
    for name in found.keys() & known.keys():
        assert {key: found[name][key] for key in known[name]} == known[name]


@pytest.mark.slow
def test_a_repeat_comes_out_the_same(tmp_path):
    row = [row for row in rows("ladder-repeats") if row["game"] == "Hex 3x3"][-1]
    entry = replace(ENTRIES["Hex 3x3"], budget=row["budget"])
    assert experiments.repeat(entry, row["seed"], row["exploration"], row["sequential"], tmp_path) == row


@pytest.mark.parametrize("saved_by_format_1", [False, True])
def test_a_stored_job_is_done_again_at_another_exploration_constant(tmp_path, monkeypatch, saved_by_format_1):
    if saved_by_format_1:
        shutil.copytree(FILES / "jobs", tmp_path, dirs_exist_ok=True)
    usual = experiments.solve(HEXAPAWN, tmp_path)
    monkeypatch.setattr(experiments, "EXPLORATION", 100.0)
    expected = ladder.solve(HEXAPAWN.game).near_perfect(HEXAPAWN.perfect_budget, exploration=100.0) or 0
    assert experiments.solve(HEXAPAWN, tmp_path)["near_perfect"] == expected != usual["near_perfect"]


def test_a_damaged_job_is_named(tmp_path):
    experiments.solve(HEXAPAWN, tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(ValueError, match=f"{path.name} is not .* or is damaged"):
        experiments.solve(HEXAPAWN, tmp_path)
