"""own/tournament, run as an organiser runs it."""

import re
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from reports import assert_reads_cleanly, text_of

from gamesbook import blotto
from gamesbook.chapters.settings.blotto import BlottoSettings
from gamesbook.chapters.tournament import near_namesakes
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

pytestmark = [
    pytest.mark.usefixtures("no_kernel"),
    pytest.mark.filterwarnings("ignore::gamesbook.blotto.FieldWarning"),
]
HEADER = "Name,Castle 1,Castle 2,Castle 3\n"
CYCLE = (
    "Rock,137,163,0\n*Paper*,0,171,129\n<i>Shears</i>,129,0,171\nIdle,1,1,1\n"  # each of three beats another
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cycle.csv").write_text(HEADER + CYCLE)


def run(**parameters):
    (page,) = running.run("own/tournament", {"values": "1,1,1", **parameters})
    assert_reads_cleanly([page])
    return page


@pytest.mark.slow
def test_a_shared_first_place_names_everyone_and_the_page_stands_alone():
    Path("cycle.csv").write_text(HEADER + CYCLE + "Greedy,200,200,200\n")
    page = run(field="cycle.csv", title="The $5 *Cup*")
    text, soup = text_of(page), BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    opening = text[: text.index("Standings")]
    assert (
        "Rock, *Paper* and <i>Shears</i> share first place in The $5 *Cup*, with a margin of 33.3%" in opening
    )
    assert "Rock sent 137, 163, 0. *Paper* sent 0, 171, 129." in opening
    assert "Row 6 (Greedy) does not play: it sends 600 soldiers" in opening
    assert "300 soldiers for 3 castles worth 1, 1, 1 points" in opening
    assert not soup.select("a, link, script[src], iframe, pre")
    assert [image["src"][:14] for image in soup.select("img[alt]")] == ["data:image/png"] * 2
    best = tuple(map(int, re.search(r"(?:found is|better than) (\d+), (\d+), (\d+)\.", text).groups()))
    assert blotto.score(best, blotto.read_field("cycle.csv", values=[1, 1, 1])).wins == 4
    assert "it would have won, with 4 wins" in text


@pytest.mark.slow
def test_hidden_plans_are_in_no_file_of_the_report_and_a_tie_break_is_announced():
    Path("cycle.csv").write_text(HEADER + CYCLE + "Greedy,163,171,129\nTypo,0,137.5,2\nWordy,0,171 or so,2\n")
    page = run(field="cycle.csv", hide_plans="true", tie_break="head-to-head,points,earliest")
    assert "Rock wins the tournament" in text_of(page)
    assert "(Greedy) does not play: it sends 463 soldiers, more than the 300 allowed" in text_of(page)
    assert "(Typo) does not play: the reason would show part of its plan" in text_of(page)
    assert "No tie-break is used here" in text_of(page)
    assert "*Paper* and <i>Shears</i> had the same margin, and lost on the tie-break" in text_of(page)
    saved = pd.read_csv("report/tables/own-tournament-standings.csv")
    assert saved.place.tolist() == [1, 2, 3, 4]
    assert saved.points.tolist() == pytest.approx([5 / 3] * 3 + [1]), "what the tie-break went by"
    for file in Path("report").rglob("*.*"):
        assert not re.search(
            r"\b(137|163|171|129)\b", re.sub(r"[\w+/]{60,}", "", file.read_text(encoding="utf-8"))
        )


@pytest.mark.slow
def test_a_season_of_rounds_with_other_budgets_and_a_resubmission():
    Path("two.csv").write_text(HEADER + "Idle,0,0,9\nrock,9,0,0\nNew,0,9,0\nIdle,3,3,3\n*Papers*,0,0,9\n")
    text = text_of(run(rounds="cycle.csv,two.csv", repeats="last"))
    assert "Idle wins round 2" in text
    assert text.index("These are for round 2") < text.index("Every match") < text.index("The rounds are")
    assert "After 2 rounds, rock leads the season with 7 points" in text
    assert "*Paper* and *Papers* count as two players" in text
    assert "cycle.csv (4 entries, 300 soldiers for 3 castles" in text
    saved = pd.read_csv("report/tables/own-tournament-season.csv").set_index("name")
    assert saved.points.to_dict() == {
        "rock": 7,
        "Idle": 5,
        "*Paper*": 4,
        "<i>Shears</i>": 4,
        "New": 3,
        "*Papers*": 3,
    }


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Jonathan Smith", "Jonathon Smith", True),
        ("Ann", "Ann Lee", True),
        ("Lee, Ann", "Ann Lee", True),
        ("Ann Lee", "Ann Wu", False),
        ("Player 10", "Player 11", False),
    ],
)
def test_names_that_may_be_one_player(one, other, alike):
    season = blotto.season([pd.DataFrame({"name": [name], "place": [1]}) for name in (one, other)])
    assert len(near_namesakes(season)) == alike


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"rounds": "cycle.csv,./cycle.csv"}, "cycle.csv twice"),
        ({"rounds": "cycle.csv,1"}, "Riddler round 1 has none"),
        ({"tie_break": "coin"}, "head-to-head or points"),
        ({"field": 1, "soldiers": 80}, "1,378 of its 1,387 entries are illegal with 80 soldiers"),
    ],
)
def test_mistakes_are_named(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        running.check_parameters(select("own/tournament"), parameters)


@pytest.mark.parametrize("target", ["own/tournament", "blotto"])
@pytest.mark.parametrize(
    ("scoring", "remark"), [("race", "nobody can reach"), ("race:4", "never changes who wins")]
)
def test_an_idle_race_gets_a_warning(target, scoring, remark):
    with pytest.warns(blotto.FieldWarning, match=remark):
        running.check_parameters(select(target), {"field": "cycle.csv", "scoring": scoring})


KEPT = """
def points(outcomes, values, mine, theirs):
    taken = [sum(v for o, v in zip(outcomes, values) if o == side) for side in (1, -1)]
    return taken[0] + eval("300 - sum(mine)") / 200, taken[1] + eval("300 - sum(theirs)") / 200
"""


@pytest.mark.slow
def test_a_function_that_sees_the_soldiers_and_cannot_be_compiled():
    Path("mine.py").write_text(KEPT)
    Path("cycle.csv").write_text(HEADER + "Home,1,1,0\nAway,0,2,298\n")
    parameters = {"field": "cycle.csv", "soldiers": 300, "scoring": "mine.py:points", "hide_plans": True}
    text = text_of(run(**parameters))
    assert "Home wins" in text
    assert "from the soldiers that each side sent" in text
    assert "points could not be compiled" in text


def test_the_rounds_of_a_forecast_share_one_scoring_function():
    Path("mine.py").write_text(
        "def points(outcomes, values):\n    return outcomes.count(1), outcomes.count(-1)\n"
    )
    settings = BlottoSettings(scoring="mine.py:points")
    assert settings.load_field("cycle.csv").rules == settings.load_field("cycle.csv").rules
