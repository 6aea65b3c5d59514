import csv

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from gamesbook import blotto
from gamesbook.chapters import page

AWKWARD = [
    "<script>alert(1)</script>",
    "*a* _b_ `c`",
    "[x](y)",
    "$x$",
    "www.example.com",
    "# 1. a",
    "&amp;",
    "1. a",
]


@given(
    st.sampled_from(AWKWARD)
    | st.text(st.characters(min_codepoint=32, max_codepoint=126), min_size=1).filter(str.strip)
)
@example("a@example.com")
def test_escaped_text_renders_as_itself(text):
    html = MarkdownIt("gfm-like").use(dollarmath_plugin).render(page.escape(text))
    soup = BeautifulSoup(html, "html.parser")
    assert soup.get_text().strip() == " ".join(text.split())
    assert {tag.name for tag in soup.find_all()} <= {"p", "span"}


def test_tables_escape_their_text(monkeypatch):
    shown = []
    monkeypatch.setattr(page, "display", lambda bundle, raw: shown.append(bundle["text/html"]))
    page.show(pd.DataFrame({"name": [*AWKWARD, "long " * 40 + "end"]}))
    cells = [cell.get_text() for cell in BeautifulSoup(shown[0], "html.parser").find_all("td")]
    assert cells == [*AWKWARD, "long " * 40 + "end"]


def test_every_named_level_of_an_index_is_shown_and_saved(monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr(page, "display", lambda bundle, raw: shown.append(bundle["text/html"]))
    monkeypatch.setenv(page.TABLES_VARIABLE, str(tmp_path))
    table = pd.DataFrame({"game": ["a"], "ship": ["b"], "wins": [3]})
    page.show(table.set_index(["game", "ship"]), "t")
    assert [cell.get_text() for cell in BeautifulSoup(shown[0], "html.parser").select("td")] == [
        "a",
        "b",
        "3",
    ]
    assert pd.read_csv(tmp_path / "t.csv").equals(table)


def test_csv_has_no_live_formulas_but_keeps_negative_numbers(tmp_path):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "a;=1", "Zoë-Ann"]
    page.write_csv(pd.DataFrame({"=name": names, "margin": -0.5}), tmp_path / "t.csv")
    header, *rows = csv.reader((tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header == ["'=name", "margin"]
    assert [row[0] for row in rows] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "a;'=1", "Zoë-Ann"]
    assert {row[1] for row in rows} == {"-0.5"}


def test_saved_standings_read_back_as_a_field(tmp_path, round_1):
    table = blotto.standings(round_1)
    page.write_csv(table, tmp_path / "standings.csv")
    assert list(map(tuple, blotto.read_field(tmp_path / "standings.csv").plans)) == table.plan.tolist()


@pytest.mark.parametrize("text", ["1st", "2nd", "3rd", "4th", "11th", "112th", "413th", "1,021st"])
def test_ordinals(text):
    assert page.ordinal(int(text[:-2].replace(",", ""))) == text
