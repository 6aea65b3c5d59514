"""Rerunning into a folder that already holds a report."""

import zipfile
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from gamesbook._core.resources import ROOT
from gamesbook.publishing import execution, running

REPORT = Path("report")
NOTICE = REPORT / "tables/OUT-OF-DATE.txt"
SAMPLE = (ROOT / "book/sample-field.csv").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def tables(no_kernel, tmp_path, monkeypatch):
    """Make every chapter run at once, and save the tables in the dict that is returned."""
    saved = {"result.csv": b"first"}
    cells = [nbformat.v4.new_markdown_cell("# Title")]
    monkeypatch.setattr(execution, "execute", lambda *_: (nbformat.v4.new_notebook(cells=cells), dict(saved)))
    monkeypatch.chdir(tmp_path)
    Path("office.csv").write_text(SAMPLE)
    return saved


def soup(page):
    return BeautifulSoup((REPORT / page).read_text(encoding="utf-8"), "html.parser")


def marked():
    alerts = {page.stem: soup(page.name).select("[role=alert]") for page in REPORT.glob("*.html")}
    assert all(len(found) <= 1 for found in alerts.values())
    return {name.partition("-")[2]: found[0].text for name, found in alerts.items() if found}


def contents():
    return {path: path.read_bytes() for path in REPORT.rglob("*.*")}


def test_the_same_chapter_again_keeps_the_menu_and_marks_nothing():
    pages = running.run("blotto", {"field": "office.csv"})
    before = [page.read_bytes() for page in pages]
    running.run("blotto/climb", {"field": "office.csv", "seed": 0})
    assert [page.read_bytes() for page in pages] == before
    assert [link["href"] for link in soup("blotto-climb.html").select("nav a")] == [
        page.name for page in pages
    ]


def test_chapters_that_are_run_one_by_one_link_to_each_other():
    running.run("risk/battles")
    running.run("risk/roll")
    assert len(soup("risk-battles.html").select("nav a")) == len(soup("risk-roll.html").select("nav a")) == 2


def test_other_parameters_mark_the_pages_that_they_contradict_until_those_are_rerun():
    running.run("blotto", {"field": "office.csv"})
    fresh = contents()
    running.run("blotto/climb", {"field": "office.csv", "starts": 50})
    assert marked().keys() == {"confidence", "proof", "forecast"}
    assert "starts was 3600, but in a later run of blotto/climb it was 50" in marked()["confidence"]
    assert soup("blotto-field.html").nav.text.count("(out of date)") == 3
    assert "tables/blotto-confidence-result.csv" in NOTICE.read_text()
    assert contents().keys() == {*fresh, NOTICE}

    running.run("blotto/field", {"field": "office.csv"})
    assert marked().keys() == {"confidence", "proof", "forecast"}
    running.run("blotto", {"field": "office.csv"})
    assert contents() == fresh


def test_a_file_that_is_edited_in_place_marks_the_pages_of_any_part_that_read_it():
    running.run("blotto/field", {"field": "office.csv"})
    running.run("risk/roll")
    Path("office.csv").write_text(SAMPLE + "Late,6,6,6,6,6\n")
    running.run("own/tournament", {"field": "office.csv"})
    assert marked().keys() == {"field"}
    assert "office.csv changed" in marked()["field"]
    assert not soup("own-tournament.html").nav


def test_a_table_that_is_no_longer_written_is_moved_and_never_overwritten(tables):
    for content in (b"one", b"two"):
        tables["extra.csv"] = content
        running.run("risk/roll")
        del tables["extra.csv"]
        running.run("risk/roll")
    assert {
        str(path.relative_to(REPORT / "tables")): data
        for path, data in contents().items()
        if path.suffix == ".csv"
    } == {
        "risk-roll-result.csv": b"first",
        "earlier/risk-roll-extra.1.csv": b"one",
        "earlier/risk-roll-extra.2.csv": b"two",
    }


def test_a_released_report_is_marked_and_loses_nothing():
    zipfile.ZipFile(ROOT / "tests/released/files/report.zip").extractall(REPORT)
    (REPORT / "risk-battles.ipynb").write_text("not a notebook")
    before = contents()
    running.run("risk/battles", {"faces": 7})
    assert marked().keys() == {"roll"}
    page, after = REPORT / "risk-roll.html", contents()
    assert after[page].partition(b"<main>")[2] == before[page].partition(b"<main>")[2] != b""
    assert all(after[path] == before[path] for path in before if "roll" in path.name and path != page)
