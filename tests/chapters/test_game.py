"""own/game and its manual, as a designer uses them."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from dependencies import require

from gamesbook import ladder
from gamesbook._core.resources import ROOT
from gamesbook.chapters.settings.game import GameSettings
from gamesbook.ladder import reviews
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

DROP, QUESTIONS, RACE = re.findall(r"```python\n(.*?)```", (ROOT / "book/own-game.md").read_text(), re.S)
# A line that leaves the board on the right comes back on the left.
WRAPPING = DROP.replace(
    "board.has_line(mine, line)", "board.has_line(mine, line) or mine & mine >> 1 & mine >> 2 & mine >> 3"
)
ODD = """
def take(state, player, move):
    return tuple(list((state[0] - move,))), ladder.NEXT

def legal(state, player):
    return (2 << min(state[0], 3)) - 2

odd = ladder.Game("<b>$x^$ *Odd*", (6,), legal, take, stuck=ladder.LOSS, label=lambda move: f"=<i>{move}")
"""
CRASH = """
import ctypes
from gamesbook import ladder

def play(state, player, move):
    return (len(ctypes.string_at(8)),), ladder.WIN

game = ladder.Game("Crash", (0,), lambda state, player: 1, play)
"""


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my.py").write_text(DROP + RACE + ODD)


def report(**given):
    (page,) = running.run("own/game", {"max_iterations": 10, **given})
    return " ".join(BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").get_text().split())


def table(name):
    return pd.read_csv(f"report/tables/own-game-{name}.csv")


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ({"game": "my.py:game", "vary": "line=3,4"}, ["Drop (line=3)", "Drop (line=4)"]),
        ({"game": "my.py:game, my.py:race", "options": "cap=20"}, ["Drop", "Race"]),
        ({"game": "my.py:game,sim"}, ["Drop", "Sim"]),
        ({"game": "hex(size=4,swap=true),go(komi=4)"}, ["Hex 4x4 with swap", "Go, komi 4"]),
        ({"game": "hex", "vary": {"size": [2, 3]}}, ["Hex 2x2", "Hex 3x3"]),
        ({"game": ["sim", "sim"]}, ["Sim (1)", "Sim (2)"]),
    ],
)
def test_each_variant_gets_a_name_of_its_own(given, names):
    assert [game.name for game in GameSettings(**given).load_games()] == names


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vary": "3,4"}, "an option and its values"),
        ({"vary": "size=2,3,4,5"}, "8 variants"),
        ({"vary": "cap=2,3", "options": "cap=4"}, "both options and vary"),
        ({"time_limit": "0"}, "positive number of seconds"),
    ],
)
def test_a_bad_parameter_is_refused_before_any_kernel_starts(given, message):
    with pytest.raises(ValueError, match=message):
        running.check_parameters(select("own/game"), given)


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_the_manuals_game_is_solved_with_tromps_count_of_positions():
    text = report(game="my.py:game", time_limit=600)
    assert "Drop is solved, over all its 3,945,711 states. With perfect play it is a draw." in text
    assert "by the first player in 7 plies" in text
    assert table("openings").set_index("label")["perfect"].to_dict() == {"a": 0, "e": 0} | dict.fromkeys(
        "bcd", 0.5
    )
    assert text.index("Fair?") < text.index("Are these the rules")


@pytest.mark.slow
def test_the_manuals_questions_are_answered(capsys):
    exec(DROP + QUESTIONS, {"__name__": "my"})
    assert "2 . . O . .\n1 . X X . .\n  a b c d e\nThe second player moves." in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_a_line_that_wraps_round_the_edge_shows_in_the_sample_games():
    Path("wraps.py").write_text(WRAPPING)
    report(game="wraps.py:game", options="rows=3,columns=3")  # where no true line of four fits
    right = ladder.game("connect_four", rows=3, columns=3)
    shortest = table("samples").set_index("sample").loc["The shortest win"]
    assert shortest["result"] != 0
    assert ladder.position(right, *shortest["moves"].split("; ")).result is None


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_dice_and_plain_python_are_compared_and_names_stay_text():
    with pytest.warns(UserWarning, match=r"plain Python.*line \d+ of .*my.py"):
        text = report(game="my.py:race,my.py:odd")
    assert "Warning: The rules of <b>$x^$ *Odd* cannot be compiled" in text
    assert "With perfect play the best is =<i>2" in text
    assert re.search(r"Race is solved.*?the first player scores \d\d\.\d\d%", text)
    assert "'=<i>2" in table("openings")["label"].tolist()
    assert table("differences").query("measure == 'length'")["higher"].tolist() == ["Race"]


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_a_game_that_is_too_large_for_the_time_still_gets_a_report():
    require("pyspiel")
    text = report(game="openspiel:breakthrough(rows=6,columns=6)", time_limit=1)
    assert "is not solved" in text
    assert "That is weak play" in text
    assert not re.search(r"\bnan\b", text)


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize("others", ["", ",hexapawn"])
def test_a_game_that_is_too_slow_for_two_random_games_is_named(monkeypatch, others):
    def self_play(start, *arguments, **options):
        played = ladder.self_play(start, *arguments, **options)
        return played.iloc[:0] if getattr(start, "name", "") == "Sim" else played

    monkeypatch.setattr(reviews, "self_play", self_play)
    text = report(game=f"sim{others}", max_iterations=1)
    assert "We found out nothing about Sim: not even two random games ended in time. Raise time_limit" in text
    assert {phrase in text for phrase in ("Fair?", "How deep is it?", "What is proved?")} == {bool(others)}


@pytest.mark.slow
@pytest.mark.parametrize("chapter", ["own/game", "ladder/levels"])
def test_the_command_survives_a_crash_and_names_the_line(chapter):
    Path("crash.py").write_text(CRASH)
    command = [sys.executable, "-m", "gamesbook", "run", chapter, "-p", "game", "crash.py:game"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.fullmatch(
        r"Error: .* crashed \(Segmentation fault.*\) in play, at line 6 of .*crash.py.\n", done.stderr
    )


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_a_proof_comes_before_weak_play_that_contradicts_it():
    text = report(game="hexapawn", max_iterations=1)
    assert (
        "Fair? Not with perfect play, where the second player wins in 6 plies. Our players have not" in text
    )
    assert "perfect play they all lose." in text
