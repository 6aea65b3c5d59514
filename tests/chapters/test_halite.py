"""The parameters of the Halite chapters."""

import json
import shutil
from pathlib import Path

import pytest

from gamesbook import halite
from gamesbook.chapters.settings.halite import HaliteSettings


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
    assert list(HaliteSettings(agents=str(folder)).own_agents()) == ["Miner (2)", "a, b", "idle"]
    assert list(HaliteSettings(agents=str(folder / "a, b.py")).own_agents()) == ["a, b"]
    for twice in (f"{idle}, {idle}", [idle, folder / "idle.py"], str([idle, idle])):
        assert HaliteSettings(agents=twice).own_agents() == {"idle": idle, "idle (2)": idle}


@pytest.mark.parametrize(
    ("value", "message"), [("nowhere.py", "not a .py file"), ("", "some text"), ([], "holds no")]
)
def test_bad_agents_are_refused(value, message):
    with pytest.raises(ValueError, match=message):
        HaliteSettings(agents=value).own_agents()


def test_the_seat_and_step_must_be_in_the_replay(short, tmp_path):
    settings = {"replay": str(short.save(tmp_path / "game.json")), "seat": 0, "step": None}
    assert HaliteSettings(seat=1).position(short) == 10
    for change, message in (
        ({"seat": 2}, "seat"),
        ({"step": 11}, "step"),
        ({"step": 1}, "no ship at step 1"),
    ):
        with pytest.raises(ValueError, match=message):
            HaliteSettings(**settings | change).check(["halite/bot"])


def test_a_league_begun_with_the_first_rule_bot_and_no_networks_goes_on(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "halite/first-league.jsonl", tmp_path))
    recorded = [json.loads(line)["rewards"] for line in path.read_text().splitlines()[1:]]
    with pytest.warns(UserWarning, match="rule bot is stronger now"):
        league, _ = HaliteSettings(games=3, checkpoint=path).load_league()
    assert league.results.groupby("game").reward.agg(list).tolist()[:2] == recorded
    assert (len(league.standings), league.results.game.nunique()) == (6, 3)
    assert HaliteSettings(games=3, checkpoint=path).load_league()[0].results.equals(league.results)


def test_a_model_is_checked_before_any_kernel_starts(tmp_path):
    with pytest.raises(ValueError, match=r"model\.onnx is no file"):
        HaliteSettings(model=tmp_path).check(["halite/imitation"])
