"""The parameters of the Halite chapters, and what the chapters say."""

import json
import re
import shutil
from dataclasses import replace
from itertools import combinations, pairwise, product
from pathlib import Path

import pytest
from reports import assert_reads_cleanly, text_of
from scipy.stats import binomtest

from gamesbook import halite, stored
from gamesbook.chapters.settings.halite import HaliteSettings
from gamesbook.halite.arena.comparing import edge
from gamesbook.halite.arena.meetings import meetings
from gamesbook.publishing import running
from gamesbook.publishing.contents import select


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
    ("value", "message"), [("nowhere.py", "no file or folder"), ("", "some text"), ([], "holds no")]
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


def words_of(name):
    """Return the prose and the printed text of a committed chapter, on one line."""
    (chapter,) = select(name)
    parts = []
    for cell in chapter.read().cells:
        parts += [cell.source] if cell.cell_type == "markdown" else []
        for output in cell.get("outputs", []):
            parts.append(output.get("text") or output.get("data", {}).get("text/markdown", ""))
    return " ".join(" ".join(parts).split())


def test_the_bots_record_is_told_apart_from_the_game_that_it_loses():
    words = words_of("halite/bot")
    assert "In this game **Rule bot came 2nd** of 4. This is not one of the 100 games" in words
    assert "One is a copy of itself" in words


def test_the_rule_of_elimination_is_the_engines_and_explains_the_small_bots_scores():
    words = words_of("halite/bot")
    assert "no ship and cannot spawn one, for want of a yard or of 500 halite" in words
    state = halite.State.arrange([(0, 0, 0)], [(1, 1), (2, 2)], banks=[0, 500, 499, 5000])
    assert state.active.tolist() == [True, True, False, False]
    small, careful = (401 + int(score) for score in re.findall(r"Bot (-\d+), RuleBot", words))
    assert f"from step {small} to step {careful}" in words


def test_the_league_opens_with_the_winners_and_bolds_only_the_leader():
    opening, _, standings, *_ = words_of("halite/league").split("##")
    for name, bots in (("winners", ["Hybrid", "Rule bot"]), ("winners-refined", ["Refined network"])):
        played, settings = stored.load(f"halite-{name}")
        for bot, rival in product(bots, settings["programs"]):
            assert edge(played, bot, rival).low > 0.5
    assert "Three of our bots beat the program of the 2020 champion" in opening
    assert edge(stored.load("halite-duel")[0], "Hybrid", "Rule bot").low > 0.5
    assert re.findall(r"\*\*(.+?)\*\*", standings) == ["Refined network is the strongest"]


def test_the_league_and_its_playoff_order_all_but_three_bots_and_those_are_level():
    (league, _), (playoff, _) = HaliteSettings().load_league(), stored.load("halite-playoff")
    names = league.standings.index.tolist()
    assert set(names[1:5]) == set(playoff.name)
    for pair in [*product(names[:1], names[1:5]), *product(names[1:5], names[5:6]), *pairwise(names[5:])]:
        assert binomtest(*meetings(league, *pair)).proportion_ci().low > 0.5, pair
    level = ["Hybrid", "Rule bot", "Practised network"]
    assert min(edge(playoff, name, "No hunting").low for name in level) > 0.5
    for each in (edge(playoff, *pair) for pair in combinations(level, 2)):
        assert 0.42 < each.low < 0.5 < each.high < 0.58
    seatings = playoff.groupby("game").name.agg(tuple).value_counts()
    assert (len(seatings), seatings.nunique(), playoff.fault.any()) == (24, 1, False)


def test_the_ratings_worked_by_hand_are_those_that_the_code_prints():
    words = words_of("halite/league")
    by_hand = re.findall(r"\| (\d\w\w) \| \S+ \| \S+ \| (\S+) \|", words)
    assert len(by_hand) == 4
    assert by_hand == re.findall(r"(\d\w\w): (\S+) ±", words)
    (sigma,) = re.findall(r"1st: \S+ ± (\S+)", words)
    assert f"or {1 - (float(sigma) / 8.33) ** 2:.1%}, so one game teaches little" in words


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_the_bot_chapter_reports_on_a_readers_replay(short, tmp_path):
    game = replace(short, names=["*Ann*", "Bob"], rewards=[10, 20])
    settings = {"replay": game.save(tmp_path / "game.json"), "seat": 1, "step": 0}
    (page,) = running.run("halite/bot", settings, tmp_path / "report")
    assert_reads_cleanly([page])
    words = " ".join(text_of(page).split())
    assert "Bob came 1st" in words
    assert "No loaded ship was run down" in words
    assert "in blue" not in words
