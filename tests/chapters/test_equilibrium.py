"""The chapters stay true on games other than their defaults."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from reports import assert_reads_cleanly, text_of

from gamesbook import blotto, equilibrium
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

pytestmark = pytest.mark.usefixtures("no_kernel")


def prose_of(name, for_report=False):
    """Return the Markdown of a stored chapter, typed and computed."""
    (chapter,) = select(name)
    cells = replace(chapter, for_report=for_report).read().cells
    typed = [cell.source for cell in cells if cell.cell_type == "markdown"]
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    return " ".join(" ".join(typed + [data.get("text/markdown", "") for data in outputs]).split())


def test_the_articles_figure_lies_within_each_range_that_is_said_to_hold_it():
    prose = prose_of("equilibrium/cycle")
    ranges = re.findall(r"Drawing among the \w+ gives ([\d.]+) to ([\d.]+)\. ", prose)
    assert [float(low) <= 0.0035 <= float(high) for low, high in ranges] == [True, True]


def test_a_report_on_the_riddlers_game_names_the_riddler_only_as_the_source_of_its_field():
    prose = prose_of("equilibrium/perfect", for_report=True)
    assert prose.count("Riddler") == prose.count("The field is round 1 of FiveThirtyEight's") == 1


def test_a_report_keeps_no_typed_sentence_about_the_default_army():
    (chapter,) = select("equilibrium/perfect")
    cells = replace(chapter, for_report=True).read().cells
    typed = [cell.source for cell in cells if cell.cell_type == "markdown"]
    assert not re.search(r"(100|hundred) soldiers|1 to 10", " ".join(typed), re.IGNORECASE)


@pytest.mark.slow
def test_a_readers_plan_gets_one_exploitability_shuffled_and_another_as_it_stands(tmp_path):
    (page,) = running.run("equilibrium/cycle", {"plan": "4,2,0", "rounds": 10}, tmp_path)
    assert "every time, its exploitability is 1. Shuffled, its exploitability is 0." in text_of(page)
    row = pd.read_csv(tmp_path / "tables/equilibrium-cycle-trials.csv").iloc[0]
    assert (row["if watched"], row["if watched, unshuffled"]) == (0, -1)
    soup = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    assert [soup.find("td", {"data-label": name}).text for name in ("shuffled", "unshuffled")] == ["0", "1"]
    assert soup.select_one(".widget [name=plan]")["value"] == "4, 2, 0"


@pytest.mark.slow
def test_the_first_chapter_on_unequal_castles_writes_a_true_certificate(tmp_path):
    given = {"values": "1,2,3", "payoff": "margin", "plan": "1,2,3", "rounds": 1000}
    (page,) = running.run("equilibrium/cycle", given, tmp_path)
    assert_reads_cleanly([page])
    assert "The value of 6 against 5 is 201/215" in text_of(page)
    assert "0.0035" not in text_of(page)
    table = pd.read_csv(tmp_path / "tables/equilibrium-cycle-certificate.csv")
    mixes = [
        {
            (row.plan_1, row.plan_2, row.plan_3): Fraction(row.numerator, row.denominator)
            for row in side.itertuples()
        }
        for _, side in table.groupby("player", sort=False)
    ]
    equilibrium.check_blotto(equilibrium.Game(6, 5, [1, 2, 3], "margin"), Fraction(201, 215), *mixes)


@pytest.mark.slow
def test_both_chapters_on_a_game_with_a_best_move(tmp_path):
    given = {"soldiers": 3, "values": "1,5", "enemy": 9, "rounds": 100, "population": 100, "starts": 10}
    first, second = running.run("equilibrium", given, tmp_path)
    assert_reads_cleanly([first, second])
    assert "some plan never loses" in text_of(first)
    assert "random plans stand in for people" in text_of(second)


@pytest.mark.slow
def test_a_pure_equilibrium_is_named_and_a_plan_is_taken_as_the_tables_print_it(tmp_path):
    plans = np.array(equilibrium.Game(8, 8, [1, 2, 3]).allocations())
    (safe,) = ("-".join(map(str, p)) for p in plans if (np.sign(p - plans) @ [1, 2, 3]).min() >= 0)
    given = {"soldiers": 8, "values": "1,2,3", "plan": "4\N{NON-BREAKING HYPHEN}3-1", "rounds": 10}
    (page,) = running.run("equilibrium/cycle", given, tmp_path)
    assert f"some plan never loses. So you need no dice. Play {safe} every time." in text_of(page)
    assert "Your 4-3-1 is in the first row." in text_of(page)


@pytest.mark.slow
def test_the_second_chapter_on_an_office_tournament(tmp_path):
    plans = blotto.random_plans(blotto.Rules(range(1, 6), 30), 40)
    pd.DataFrame(plans, columns=[f"Castle {n}" for n in range(1, 6)]).to_csv(
        tmp_path / "office.csv", index=False
    )
    given = {"field": tmp_path / "office.csv", "population": 1000, "starts": 100}
    (page,) = running.run("equilibrium/perfect", given, tmp_path / "out")
    assert_reads_cleanly([page])
    assert not re.search("Riddler|FiveThirtyEight|100 soldiers", text_of(page))
    assert re.search(r"the mix is exploitable by at least \d", text_of(page))
    war = pd.read_csv(tmp_path / "out/tables/equilibrium-perfect-war.csv")
    results = np.sign(np.sign(war.filter(like="plan_").to_numpy()[:, None] - plans) @ np.arange(1, 6))
    assert f"a margin of {war.probability @ results.mean(axis=1):.1%} against the entries" in text_of(page)
