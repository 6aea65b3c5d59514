"""Every page of the built book, and every chapter as a report, at the widths of a phone and a desktop."""

import re
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pandas as pd
import pytest
import yaml

from gamesbook._core.resources import ROOT
from gamesbook.chapters import page as chapter_page
from gamesbook.publishing import report
from gamesbook.publishing.contents import all_chapters

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
CONTENTS = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PAGES = [CONTENTS["root"], *(entry["file"] for part in CONTENTS["parts"] for entry in part["chapters"])]
SMALL_PHONE, PHONE = {"width": 360, "height": 740}, {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}
FAULTS = (Path(__file__).parent / "faults.js").read_text(encoding="utf-8")
TOOLS = {  # the control, what is typed in it, where the result appears, and what it says
    "blotto/field": ("[name=plan]", "0 6 7 12 12 21 3 32 3 4", "[role=status]", "83.7%: place 1 of"),
    "equilibrium/cycle": ("[name=plan]", "6 0 0", "[role=status]", "exploitability of 1,"),
    "risk/battles": ("[name=armies]", "3", "[role=status]", "them all is 0%"),
    "own/attack": ("[name=armies]", "3", "[role=status]", "them all is 0%"),
    "own/tournament": ("[name=find]", "viol", "[role=status]", "Showing 1 of 1."),
    "own/entry": ("[name=plan]", "0 6 7 12 12 21 3 32 3 4", "[role=status]", "83.7%: place 1 of"),
    "own/game": ("[type=range]", "0", "[role=status]", "The first player moves."),
    "own/bot": ("[type=range]", "37", ".halite-step", "Step 37"),
    "halite/bot": ("[type=range]", "37", ".halite-step", "Step 37"),
}


class Files(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def address(browser, site, server):
    """Return where the book is: on disk for Chromium, which has no loopback, and on a server for Firefox."""
    return site.as_uri() if browser.browser_type.name == "chromium" else server


def write_report(notebook, chapter, path):
    notebook.metadata["gamesbook"] = nbformat.from_dict({"format": 1, "tables": []})
    path.write_text(report.to_html(notebook, chapter, [chapter]), encoding="utf-8")
    return path.as_uri()


@pytest.fixture(scope="session")
def reports(tmp_path_factory):
    """Return the address of each chapter's stored outputs as a report, alone in its folder."""
    return {
        chapter.name: write_report(chapter.read(), chapter, tmp_path_factory.mktemp("report") / "report.html")
        for chapter in all_chapters()
    }


def use_tool(page, name):
    """Type into a chapter's tool, see it answer, and put it back as it was."""
    control, typed, result, expected = TOOLS[name]
    tool = page.locator(".widget, .halite-player").first
    answer, first = tool.locator(result), tool.locator(control).input_value()
    assert expected not in answer.text_content()
    tool.locator(control).fill(typed)
    if name == "equilibrium/cycle":
        tool.locator(control).press("Enter")
    assert expected in answer.text_content()
    if name == "equilibrium/cycle":
        tool.locator("[name=again]").press("Enter")
    tool.locator(control).fill(first)


def enlarge_a_figure(page, screen):
    """Enlarge the first figure, if there is one: by pointer on a phone, and by keyboard on a desktop."""
    measure = """() => {
        const image = document.querySelector(".enlargeable img");
        if (image && !image.closest(":popover-open")) image.parentElement.focus();
        return image?.getBoundingClientRect().toJSON();
    }"""
    if not (before := page.evaluate(measure)):
        return
    if screen == DESKTOP:
        page.keyboard.press("Enter")
    else:
        page.mouse.click(before["x"] + before["width"] / 2, max(before["y"], 0) + 100)
    assert page.evaluate(measure)["width"] > 1.3 * before["width"]
    if screen == DESKTOP:
        page.keyboard.press("Escape")
    else:
        page.mouse.click(screen["width"] / 2, screen["height"] / 2)
    assert page.evaluate(measure) == pytest.approx(before, abs=1)


def resize(page, screen):
    """Change the window, and skip to the end of the menu's slide."""
    page.set_viewport_size(screen)
    page.evaluate("document.getAnimations().forEach((each) => each.finish())")


def assert_suits_any_screen(page, name):
    faults = []
    for screen in (PHONE, DESKTOP):
        resize(page, screen)
        if name in TOOLS:
            use_tool(page, name)
        faults += page.evaluate(FAULTS, screen == DESKTOP)
        enlarge_a_figure(page, screen)
    resize(page, SMALL_PHONE)
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    assert faults == []


def typeset(page):
    page.evaluate("async () => { await window.MathJax?.startup?.promise; await document.fonts.ready; }")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_suits_any_screen(page, address, name):
    page.goto(f"{address}/{name}.html")
    typeset(page)
    assert page.evaluate("document.querySelector('.math:not(:has(mjx-math)), mjx-merror')?.outerHTML") is None
    assert_suits_any_screen(page, name.removeprefix("book/"))


@pytest.mark.parametrize("name", [chapter.name for chapter in all_chapters()])
def test_a_report_suits_any_screen(page, reports, name):
    page.goto(reports[name])
    assert_suits_any_screen(page, name)


def test_every_tool_is_in_a_chapter():
    assert TOOLS.keys() <= {chapter.name for chapter in all_chapters()}


@pytest.mark.parametrize("where", ["book", "report"])
def test_long_names_and_many_columns_hide_no_column(page, address, reports, monkeypatch, where):
    shown = []
    monkeypatch.setattr(chapter_page, "display", lambda bundle, raw: shown.append(bundle["text/html"]))
    for name in ("Ann", "Wolfeschlegelsteinhausen" * 8, "The team " * 20, "王伟" * 6, "WWWWWWWWWWWW"):
        for columns in (1, 3, 4, 6, 9, 14, 30):
            results = {f"wins {column}": [1234, 5] for column in range(columns)}
            chapter_page.show(pd.DataFrame({"name": [name, "Bo"], **results}))
        chapter_page.show(
            pd.DataFrame({"name": [name], "plan": [tuple(range(51))], f"against {name}": [0.5]})
        )
    page.goto(f"{address}/book/bibliography.html" if where == "book" else reports["risk/roll"])
    tables = f'<div class="cell_output"><div class="output text_html">{"".join(shown)}</div></div>'
    page.locator(".bd-article" if where == "book" else "main").evaluate(
        "(e, html) => e.innerHTML = html", tables
    )
    for width in (390, 600, 800, 1000, 1280):
        resize(page, {"width": width, "height": 800})
        assert page.evaluate(FAULTS, False) == []


@pytest.mark.parametrize("screen", [SMALL_PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_menu_and_the_search_lead_to_chapters(page, address, screen):
    page.set_viewport_size(screen)
    page.goto(f"{address}/book/intro.html")
    if screen != DESKTOP:
        page.locator("button.primary-toggle:visible").click()
    page.locator(".bd-docs-nav a", has_text="What does one roll do?").click()
    page.wait_for_url("**/risk/roll.html")
    page.locator("button.search-button__button:visible").last.click()
    page.locator("input[type=search]:visible").fill("segmentation")
    page.keyboard.press("Enter")
    result = page.locator("#search-results li", has_text="Can a network copy a champion?").first
    quoted = result.locator(".context").text_content()
    result.locator("a").click()
    page.wait_for_url("**/halite/imitation.html#passage-*")
    typeset(page)
    passage = page.locator(".found")
    assert "segmentation" in quoted
    assert max(quoted.split("…"), key=len).strip()[:30] in " ".join(passage.text_content().split())
    box = passage.bounding_box()
    assert 0 <= box["y"] < box["y"] + box["height"] <= screen["height"]


@pytest.mark.parametrize("query", ["import", "bincount", "strategies", "seed"])
def test_a_search_quotes_only_prose(page, address, prose, query):
    page.goto(f"{address}/search.html?q={query}")
    page.wait_for_function(
        """() => document.querySelector(".search-summary").textContent
            && !document.querySelector("ul.search li:not(:has(.context, span))")"""
    )
    results = page.locator("ul.search .context").evaluate_all(
        """(all) => all.map((each) => {
            each.querySelector("em")?.remove();
            const link = each.previousElementSibling;
            return [link.getAttribute("href"), link.hash, each.textContent];
        })"""
    )
    assert results
    for path, anchor, quoted in results:
        assert anchor
        assert all(part.strip() in prose(urlsplit(path).path) for part in quoted.split("…")), quoted


@pytest.fixture(scope="module")
def prose(site, site_pages):
    """Return a function that gives the paragraphs of a page, with its simple maths as plain text."""

    @cache
    def read(path):
        soup = site_pages[site / path[path.rindex("book/") :]]
        text = " ".join(each.get_text() for each in soup.select("article p:not(.text_html p)"))
        return " ".join(re.sub(r"\\[()]", "", text).split())

    return read


def test_the_findings_fit_on_the_first_screen(page, address):
    page.set_viewport_size(DESKTOP)
    page.goto(f"{address}/book/intro.html")
    box = page.locator(".findings").bounding_box()
    assert page.locator(".findings img").count() == len(
        {each.part for each in all_chapters() if not each.answers}
    )
    assert box["y"] + box["height"] <= DESKTOP["height"]


def test_the_risk_calculator_is_one_tap_from_the_front_page_and_answers_on_the_first_screen(
    page, address, site
):
    page.set_viewport_size(SMALL_PHONE)
    page.goto(f"{address}/book/intro.html")
    page.locator(".sd-card", has_text="odds of your attack").click()
    page.wait_for_url("**/attack.html")
    assert "91.9%" in page.get_by_role("status").inner_text()
    box = page.get_by_role("status").bounding_box()
    assert box["y"] + box["height"] < 600
    assert (site / "attack.html").stat().st_size < 50_000
    for link in page.locator("a").all():
        assert (site / link.get_attribute("href")).is_file()
    assert_suits_any_screen(page, "own/attack")


def test_every_link_within_the_book_leads_to_a_file_and_an_anchor(site_pages):
    anchors = {path: {tag["id"] for tag in soup.select("[id]")} for path, soup in site_pages.items()}
    broken = []
    for path, soup in site_pages.items():
        for link in (urlsplit(tag["href"]) for tag in soup.select("a[href]")):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            is_there = target.is_file() and (not link.fragment or unquote(link.fragment) in anchors[target])
            if not link.scheme and not is_there:
                broken.append((path.name, link.geturl()))
    assert len(site_pages) == len(PAGES)
    assert broken == []


@pytest.mark.parametrize("chapter", all_chapters(), ids=lambda chapter: chapter.name)
def test_a_chapter_downloads_as_the_notebook_that_nbval_runs(site, site_pages, chapter):
    path = site / f"book/{chapter.name}.html"
    link = site_pages[path].select_one("a.btn-download-source-button")
    assert nbformat.read(path.parent / link["href"], 4).cells == chapter.read().cells
