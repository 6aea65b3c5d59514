"""The chapters' parameters, their tables, and a report on a reader's own game."""

import pandas as pd
import pytest

from gamesbook import ladder
from gamesbook.chapters.ladder import beside
from gamesbook.chapters.settings.ladder import LadderSettings
from gamesbook.ladder.results import load_results
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

OWN = """
from gamesbook import ladder

def moves(state, player):
    return (2 << min(state[0], 3)) - 2

def play(state, player, move):
    return (state[0] - move,), ladder.NEXT

game = ladder.Game("<b>$x^$ *Matches*", (10,), moves, play, stuck=ladder.LOSS, label=lambda move: f"=take<i>{move}")
broken = ladder.Game("Broken", (10,), moves, play)
"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    (tmp_path / "my.py").write_text(OWN)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "options", ["size=4,swap=true,cap=None", " size = 4  swap:True", {"size": 4, "swap": True}]
)
def test_options_are_read_as_typed(options):
    assert repr(LadderSettings(game="hex", options=options).load_game()) == repr(
        ladder.game("hex", size=4, swap=True)
    )


@pytest.mark.usefixtures("own")
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"game": "chess"}, "There is no game 'chess'"),
        ({"options": "size=4"}, "no option 'size'"),
        ({"game": "go", "options": "komi=7,5"}, "one value"),
        ({"game": "go", "options": "komi=big"}, "komi must be a number"),
        ({"game": "my.py"}, "such as my.py:game"),
        ({"game": "my.py:absent"}, "could not be loaded"),
        ({"game": "my.py:moves"}, "must be a ladder.Game"),
        ({"game": "my.py:broken"}, "no legal move"),
        ({"game": "my.py:game", "options": "cap=3"}, "built-in games"),
        ({"threshold": "40%"}, "at least 0.5"),
        ({"games": "101"}, "must be even"),
        ({"time_limit": "0"}, "positive number of seconds"),
        ({"results": "."}, "holds no results"),
    ],
)
def test_a_bad_parameter_is_refused_before_any_kernel_starts(given, message):
    with pytest.raises(ValueError, match=message):
        running.check_parameters(select("ladder"), given)


@pytest.mark.slow
@pytest.mark.usefixtures("own", "no_kernel")
def test_a_report_on_a_game_of_ones_own_keeps_its_text_as_text(tmp_path):
    given = {"game": "my.py:game", "max_iterations": "20", "games": "100", "threshold": "55%"}
    (page,) = running.run("ladder/levels", given, tmp_path / "report")
    html = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;$x^$ *Matches*" in html
    assert "<i>2" not in html
    moves = pd.read_csv(tmp_path / "report/tables/ladder-levels-first-moves.csv")
    assert moves.query("value == 1")["label"].tolist() == ["'=take<i>2"]


def test_our_figures_stand_beside_the_articles():
    ours, _, article = load_results(None)
    assert article.index.difference(ours.index).tolist() == ["Claustrophobia"]
    assert ours.loc["Tic Tac Toe", ["result", "exact", "bits"]].tolist() == ["draw", "draw", "13"]
    assert ours["depth"].str.endswith("+").equals(ours["result"] == "open")
    assert beside(pd.Series({"a": 1, "b": 2}), pd.Series({"b": 3, "c": 4})).tolist() == ["1", "2 [3]"]
