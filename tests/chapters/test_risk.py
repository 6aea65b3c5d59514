"""The Risk chapters say only what is true, under the classic rules and under house rules."""

import json
import math
import re
from fractions import Fraction

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from reports import assert_reads_cleanly, text_of

from gamesbook import risk
from gamesbook.chapters import page
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

(BATTLES,) = select("risk/battles")


def work_by_hand(rule, defenders):
    """Follow the steps of a printed rule, with exact arithmetic and a square root of twenty decimals."""
    root = Fraction(math.isqrt(defenders * 10**40), 10**20)
    armies = None
    for step in rule.replace(", then ", ";").replace(",", "").split(";"):
        match step.split():
            case ["multiply", "the", "defenders", "by", number]:
                armies = defenders * Fraction(number)
            case ["add" | "subtract" as verb, number, *rest]:
                factor = {"": 1, "times their square root": root}[" ".join(rest)]
                armies += {"add": 1, "subtract": -1}[verb] * Fraction(number) * factor
            case ["round", "up"]:
                armies = math.ceil(armies)
            case ["take", "at", "least", number]:
                armies = max(armies, int(number))
            case _:
                pytest.fail(f"A reader cannot follow {step!r}")
    return armies


def assert_rule_gives_its_table(outputs):
    prose, markup = (
        "".join(each.get(kind, "") for each in outputs) for kind in ("text/markdown", "text/html")
    )
    (rule,) = re.findall(r"\*\*(multiply .*?)\*\*", prose)
    soup = BeautifulSoup(markup, "html.parser")
    assert [each.text for each in soup.select("th")] == ["defenders", "exact", "rule of thumb"]
    rows = [[int(cell.text.replace(",", "")) for cell in row.select("td")] for row in soup.select("tbody tr")]
    assert [work_by_hand(rule, defenders) for defenders, _, _ in rows] == [thumb for *_, thumb in rows] != []
    assert f"exact in {sum(exact == thumb for _, exact, thumb in rows)} of these {len(rows)}" in prose


def section(heading):
    """Return the code cells from a heading of the battles chapter to the next."""
    cells = BATTLES.read().cells
    starts = [
        i for i, cell in enumerate(cells) if cell.cell_type == "markdown" and cell.source.startswith("#")
    ]
    start = next(i for i in starts if cells[i].source.lstrip("# ").startswith(heading))
    return [cell for cell in cells[start : starts[starts.index(start) + 1]] if cell.cell_type == "code"]


def test_the_books_rule_of_thumb_worked_as_printed_gives_its_table():
    cells = section("A rule of thumb")
    assert_rule_gives_its_table([output.get("data", {}) for cell in cells for output in cell.outputs])


@pytest.mark.parametrize(
    "parameters",
    [
        {"rules": "capital", "target": 0.99},
        {"rules": "zombies", "target": 0.5},
        {"target": 0.01},
        {"attacker_dice": 1, "defender_dice": 1, "faces": 2},
        {"attacker_dice": 6, "defender_dice": 1, "attacker_bonus": 4, "target": 0.3},
        {"attacker_dice": 1, "defender_dice": 10, "defender_bonus": 4, "defenders": 1},
    ],
    ids=str,
)
def test_so_does_the_rule_for_any_house_rules(parameters, monkeypatch):
    outputs, variables = [], {}
    monkeypatch.setattr(page, "display", lambda bundle, raw: outputs.append(bundle))
    monkeypatch.setattr("gamesbook.theme.use", lambda: None)
    defaults, *cells = section("Should I attack") + section("A rule of thumb")
    exec(defaults.source, variables)
    variables |= parameters
    for cell in cells:
        exec(cell.source, variables)
    assert_rule_gives_its_table(outputs)


def test_the_calculator_comes_straight_after_the_answer():
    cells = [cell for cell in BATTLES.read().cells if cell.get("outputs")]
    assert "Your chance of taking" in cells[0].outputs[0].data["text/markdown"]
    assert "widget-risk" in cells[1].outputs[0].data["text/html"]


@pytest.mark.parametrize("chapter", select("risk"), ids=lambda chapter: chapter.name)
def test_chances_typed_in_the_prose_are_those_of_a_fixed_example(chapter):
    cells = chapter.read().cells
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    printed = str([cell.outputs for cell in cells if cell.get("outputs") and "plt." not in cell.source])
    typed = set(re.findall(r"\d\.\d{3}", prose))
    assert typed
    assert typed <= set(re.findall(r"\d\.\d{3}", printed))


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_a_report_under_house_rules_drops_what_is_true_only_of_the_classic_ones(tmp_path):
    house = {"attacker_dice": 2, "defender_dice": 1, "ties": "attacker", "faces": 8, "garrison": 0}
    pages = running.run("risk", {**house, "attackers": 9, "trials": 200}, tmp_path)
    assert_reads_cleanly(pages)
    roll, battles = map(text_of, pages)
    assert "favoured in 2 of 2 pairings" in roll
    assert "this defender has no choice to make" in battles
    for classic in ("exactly when it throws more dice", "near one third", "Small edges", "A million a side"):
        assert classic not in roll + battles
    # With no garrison and one defending die, three territories are no different from one.
    assert re.search(r"campaign needs (\d+ attackers), and .* would need \1", battles)
    chances = pd.read_csv(tmp_path / "tables/risk-battles-splits.csv")["attacker's chance"]
    assert chances.tolist() == pytest.approx([chances[0]] * 5)


def attack_page(folder, **parameters):
    (path,) = running.run("own/attack", parameters, folder)
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.usefixtures("no_kernel")
def test_the_attack_page_opens_on_its_own_situation(tmp_path):
    given = {"attackers": "15", "defenders": "2,6,3", "garrison": "1,4", "rules": "ordinary,capital,zombies"}
    soup = attack_page(tmp_path, **given, reserve=2, rounds="9", target="90%")
    assert json.loads(soup.form["data-widget"])["opening"] == {
        "armies": "16",
        "defenders": "2,6,3",
        "kind": "ordinary,capital,zombies",
        "garrison": "1,4",
        "target": "90",
        "stop": "",
        "reserve": "2",
        "rounds": "9",
    }
    assert "15 attacking 2 then 6 then 3" in soup.noscript.text


@pytest.mark.usefixtures("no_kernel")
def test_an_attack_too_large_for_the_tool_is_answered_in_words(tmp_path):
    soup = attack_page(tmp_path, attackers=85_300, defenders=100_000)
    assert not soup.form
    assert not soup.noscript
    assert "the territory: 46.3%" in soup.strong.text
    assert "too large to try in the page" in soup.text
    soup = attack_page(tmp_path, attackers=1500, defenders="900 800")
    *_, take, _ = (cell.text for cell in soup.select("tbody tr:last-child td"))
    assert take == f"{risk.campaign(1500, [900, 800]).win_probability:.1%}"
