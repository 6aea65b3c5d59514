"""The chapters' parameters, their tables, and a report on a reader's own game."""

import re

import matplotlib
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from gamesbook import ladder
from gamesbook.chapters.ladder import beside, perfection_table, solution_table
from gamesbook.chapters.settings.ladder import LadderSettings
from gamesbook.ladder.matches import lower_bound
from gamesbook.ladder.results import load_results
from gamesbook.publishing import running
from gamesbook.publishing.contents import BOOK_ONLY, select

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
        ({"game": "my.py:game", "options": "size=3"}, "no option 'size'. It takes cap"),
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
def test_a_report_on_a_game_of_ones_own_keeps_its_text_as_text_and_speaks_of_no_other_game(tmp_path):
    given = {"game": "my.py:game", "max_iterations": "20", "games": "100", "threshold": "55%"}
    (page,) = running.run("ladder/levels", given, tmp_path / "report")
    html = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;$x^$ *Matches*" in html
    assert "<i>2" not in html
    moves = pd.read_csv(tmp_path / "report/tables/ladder-levels-first-moves.csv")
    assert moves.query("value == 1")["label"].tolist() == ["'=take<i>2"]

    report = BeautifulSoup(html, "html.parser")
    prose = " ".join(each.get_text() for each in report.select("h1, h2, h3, p, li"))
    assert "a win for the first player" in prose
    others = [ladder.game(name).name.split()[0].strip(",") for name in ladder.GAMES if name != "twenty_seven"]
    others = {*others, "Nim", "Domineering", "stones?", "piles?", "cells?", "board"} - {"One"}
    assert re.findall(rf"\b(?:{'|'.join(others)})\b", prose) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "check"),
    [
        ("sqrt(2) * doubt", "doubt", "ladder.search"),
        ("(tried[m].visits, tried[m].points)", "tried[m].visits", "ladder.build"),
    ],
)
def test_the_checks_that_allow_for_chance_still_notice_a_slip_in_the_plain_uct(right, wrong, check):
    (chapter,) = select("ladder/levels")
    parameters, imports, *cells = (cell for cell in chapter.read().cells if cell.cell_type == "code")
    sources = [parameters.source, imports.source]
    sources += [cell.source for cell in cells if BOOK_ONLY in cell.metadata.get("tags", [])]
    last, variables = next(n for n, source in enumerate(sources) if check in source), {}
    with matplotlib.rc_context():
        exec("\n".join(sources[:last]).replace(right, wrong), variables)
    with pytest.raises(AssertionError):
        exec(sources[last], variables)


@pytest.mark.parametrize("chapter", select("ladder"), ids=lambda chapter: chapter.name)
def test_no_long_table_is_too_wide_for_a_phone(chapter):
    outputs = [output for cell in chapter.read().cells for output in cell.get("outputs", [])]
    tables = [html for output in outputs if (html := output.get("data", {}).get("text/html"))]
    long = [table for table in tables if table.count("<tr>") > 5]
    assert long
    assert not any("dataframe wide" in table for table in long)


def test_the_score_that_the_chapter_quotes_is_the_one_that_a_level_needs():
    (chapter,) = select("ladder/levels")
    prose = " ".join(cell.source for cell in chapter.read().cells if cell.cell_type == "markdown")
    assert "a threshold of 60% in 1,000 games takes a score of just over 63%" in prose
    assert lower_bound(630, 1000) < 0.6 < lower_bound(631, 1000)


def test_our_figures_stand_beside_the_articles():
    ours, _, article = load_results(None)
    assert article.index.difference(ours.index).tolist() == ["Claustrophobia"]
    assert ours.loc["Tic Tac Toe", ["result", "exact", "bits"]].tolist() == ["draw", "draw", "13"]
    assert ours["depth"].str.endswith("+").equals(ours["result"] == "open")
    assert beside(pd.Series({"a": 1, "b": 2}), pd.Series({"b": 3, "c": 4})).tolist() == ["1", "2 [3]"]


def test_the_tables_of_solved_games_mark_what_was_not_reached():
    ours, _, _ = load_results(None)
    games = ours.loc[["Dots and Boxes", "Tic Tac Toe", "Hexapawn"]]
    assert solution_table(games)["best first moves"].tolist() == ["8 of 12", "all", "none"]
    assert solution_table(games)["winner"].tolist() == ["first", "draw", "second"]
    costs = perfection_table(games)
    assert costs.index.tolist() == ["Hexapawn", "Tic Tac Toe", "Dots and Boxes"]
    assert costs["near-perfect"].str.startswith("over").tolist() == [False, False, True]
    assert costs["last level"].str.endswith("+").tolist() == [False, False, True]
