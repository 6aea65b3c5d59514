"""The Blotto chapters on the field, the climb and the proof describe the reader's tournament, and not the book's."""

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from reports import assert_reads_cleanly, text_of

from gamesbook import blotto
from gamesbook.chapters import page
from gamesbook.chapters.blotto import describe_field
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

SPLIT, MOST_POINTS, MARGIN = "equal forces split", "more points wins the match", "ranked by *margin*"


def first_castle(outcomes, values):
    return outcomes[0] > 0, outcomes[0] < 0


def description(monkeypatch, source, **options):
    said = []
    monkeypatch.setattr(page, "say", said.append)
    describe_field(source, blotto.Field([[1, 2, 3], [3, 2, 1]], blotto.Rules([1, 2, 3], 6, **options)))
    return " ".join(said)


@pytest.mark.parametrize(
    ("options", "stated", "replaced"),
    [
        ({}, "The larger force takes a castle", []),
        ({"ties": "nobody"}, "a tied castle goes to nobody", [SPLIT]),
        ({"ranking": "wins"}, "ranked by wins", [MARGIN]),
        ({"ranking": "points"}, "divided by the 6 points", [MARGIN]),
        ({"step": 0.5}, "steps of 0.5", []),
        ({"scoring": blotto.Race(4)}, "points reach 4", [MOST_POINTS]),
        ({"scoring": blotto.Race(ties="nobody")}, "goes to nobody", [SPLIT, MOST_POINTS]),
        ({"scoring": blotto.RunBonus(2, 7)}, "2 castles in a row earns a bonus of 7", []),
        ({"scoring": first_castle}, page.escape("first_castle"), [SPLIT, MOST_POINTS]),
    ],
)
def test_only_the_rules_in_force_are_stated(monkeypatch, options, stated, replaced):
    text = description(monkeypatch, "office.csv", **options)
    assert stated in text
    assert [plain for plain in (SPLIT, MOST_POINTS, MARGIN) if plain not in text] == replaced


def test_a_race_that_nobody_can_finish_is_pointed_out(monkeypatch):
    assert "only 6 points in all" in description(monkeypatch, "office.csv", scoring=blotto.Race(7))
    assert "stops early" not in description(monkeypatch, "office.csv", scoring=blotto.Race(4))


def test_the_credit_follows_the_data(monkeypatch):
    assert "FiveThirtyEight's Battle for Riddler Nation (CC BY 4.0)" in description(monkeypatch, 2)
    assert "Riddler" not in description(monkeypatch, "office.csv")


@pytest.mark.parametrize("name", ["blotto/field", "blotto/climb", "blotto/proof"])
def test_prose_that_every_report_keeps_names_neither_the_riddler_nor_a_rule_for_ties(name):
    (chapter,) = select(name)
    cells = [cell for cell in chapter.read().cells if cell.cell_type == "markdown"]
    prose = [cell.source for cell in cells if "book-only" not in cell.metadata.get("tags", [])]
    assert not [text for text in prose if "Riddler" in text or "FiveThirtyEight" in text]
    assert all("toy" in text for text in prose if "larger force" in text or "tied castle" in text)


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_an_office_with_long_names_and_its_own_rules(tmp_path):
    plans = blotto.random_plans(blotto.Rules([1, 2, 3, 4], 20), 12)
    entries = pd.DataFrame(plans, columns=[f"Castle {castle}" for castle in range(1, 5)])
    entries.insert(0, "Name", [f"Accounts Payable and Receivable, desk {desk}" for desk in range(12)])
    entries.to_csv(tmp_path / "office.csv", index=False)
    given = {"field": tmp_path / "office.csv", "scoring": "race:4", "ties": "nobody", "ranking": "wins"}
    (report,) = running.run("blotto/field", given, tmp_path)

    assert_reads_cleanly([report])
    text = text_of(report)
    assert all(rule in text for rule in ("points reach 4", "goes to nobody", "ranked by wins"))
    assert not any(words in text for words in ("Riddler", "FiveThirtyEight", SPLIT, MOST_POINTS))
    tables = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser").select("table.dataframe")
    assert [heading.text for heading in tables[0].select("th")][:3] == ["#", "name", "win rate"]
    assert len(tables[0].select("td.long")) == 12  # these wrap
    assert not [table for table in tables if "wide" in table["class"]]


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_a_plan_that_was_entered_keeps_its_place(tmp_path):
    (tmp_path / "f.csv").write_text("Name,A,B,C\nRed,0,5,5\nBlue,3,3,4\nGreen,8,1,1\n")
    (page,) = running.run("blotto/field", {"field": tmp_path / "f.csv", "plan": "(0, 5, 5)"}, tmp_path)
    assert "that of Red. A margin of 100.0% took 1st place of 3," in text_of(page)
