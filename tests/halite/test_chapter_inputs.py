"""The parameters of the Halite chapters, and the scenes that they pick from a game."""

import json
import shutil
from pathlib import Path

import pytest

from gamesbook import halite
from gamesbook.chapters import halite as chapters
from gamesbook.halite.plots import rule_bot as bot_plots


@pytest.fixture
def folder(tmp_path):
    for name in ("a, b.py", "Miner.py", "idle.py"):
        (tmp_path / name).write_text("def agent(observation, configuration):\n    return {}\n")
    return tmp_path


@pytest.fixture(scope="module")
def short():
    return halite.play([halite.greedy_agent()] * 2, episode_steps=12)


def test_agents_are_files_lists_or_folders_and_never_take_a_bots_name(folder):
    idle = str(folder / "idle.py")
    assert list(chapters.own_agents(str(folder))) == ["Miner (2)", "a, b", "idle"]
    assert list(chapters.own_agents(str(folder / "a, b.py"))) == ["a, b"]
    for twice in (f"{idle}, {idle}", [idle, folder / "idle.py"], str([idle, idle])):
        assert chapters.own_agents(twice) == {"idle": idle, "idle (2)": idle}


@pytest.mark.parametrize(
    ("value", "message"), [("nowhere.py", "not a .py file"), ("", "some text"), ([], "holds no")]
)
def test_bad_agents_are_refused(value, message):
    with pytest.raises(ValueError, match=message):
        chapters.own_agents(value)


def test_the_seat_and_step_must_be_in_the_replay(short, tmp_path):
    settings = {"replay": str(short.save(tmp_path / "game.json")), "seat": 0, "step": None}
    assert chapters.position(short, 1, None) == 10
    for change, message in (
        ({"seat": 2}, "seat"),
        ({"step": 11}, "step"),
        ({"step": 1}, "no ship at step 1"),
    ):
        with pytest.raises(ValueError, match=message):
            chapters.preflight(settings | change)


def test_the_reasoning_shown_is_what_the_bot_did():
    game = halite.play([halite.rule_agent(), halite.miner_agent()], episode_steps=40)
    plan = chapters.reasoning(game, 0, 30)
    assert (plan.orders.moves[plan.ships] == game.orders(30).moves[plan.ships]).all()
    lines = bot_plots.missions(game[30], plan, 0).lines
    assert len(plan.ships) <= len(lines) <= 2 * len(plan.ships)


def test_a_game_without_kills_has_no_hunt(short):
    assert chapters.best_hunt(short) is None


def test_a_league_begun_with_the_first_rule_bot_and_no_networks_goes_on(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("first-league.jsonl"), tmp_path))
    recorded = [json.loads(line)["rewards"] for line in path.read_text().splitlines()[1:]]
    with pytest.warns(UserWarning, match="rule bot is stronger now"):
        league, _ = chapters.load_league(None, 3, 0, str(path))
    assert league.results.groupby("game").reward.agg(list).tolist()[:2] == recorded
    assert (len(league.standings), league.results.game.nunique()) == (6, 3)
    assert chapters.load_league(None, 3, 0, str(path))[0].results.equals(league.results)


def test_a_model_is_checked_before_any_kernel_starts(tmp_path):
    with pytest.raises(ValueError, match=r"model\.onnx is no file"):
        chapters.preflight({"replay": None, "model": str(tmp_path)})
