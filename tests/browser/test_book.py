"""Every page of the built book in Chromium, at the widths of a phone and a desktop."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup

from gamesbook._core.resources import ROOT
from gamesbook.publishing import report
from gamesbook.publishing.contents import all_chapters, select

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
CONTENTS = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PAGES = [CONTENTS["root"], *(entry["file"] for part in CONTENTS["parts"] for entry in part["chapters"])]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
both_widths = pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth && image.alt)")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_its_images_and_maths_and_does_not_scroll_sideways(page, address, name):
    page.goto(f"{address}/{name}.html")
    page.wait_for_function(
        "[...document.querySelectorAll('.math')].every((each) => each.querySelector('mjx-math'))"
    )
    assert page.locator("mjx-merror").count() == 0
    for screen in (PHONE, DESKTOP):
        page.set_viewport_size(screen)
        assert_fits(page)


def test_every_link_within_the_book_leads_to_a_file_and_an_anchor(site):
    pages = {
        path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.glob("book/**/*.html")
    }
    anchors = {path: {tag["id"] for tag in soup.select("[id]")} for path, soup in pages.items()}
    broken = []
    for path, soup in pages.items():
        for link in (urlsplit(tag["href"]) for tag in soup.select("a[href]")):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            is_there = target.is_file() and (not link.fragment or unquote(link.fragment) in anchors[target])
            if not link.scheme and not is_there:
                broken.append((path.name, link.geturl()))
    assert len(pages) == len(PAGES)
    assert broken == []


@pytest.mark.parametrize("chapter", all_chapters(), ids=lambda chapter: chapter.name)
def test_a_chapter_downloads_as_the_notebook_that_nbval_runs(site, chapter):
    path = site / f"book/{chapter.name}.html"
    link = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").select_one(
        "a.btn-download-source-button"
    )
    assert nbformat.read(path.parent / link["href"], 4).cells == chapter.read().cells


@both_widths
def test_the_menu_and_the_search_lead_to_chapters(page, address, screen):
    page.set_viewport_size(screen)
    page.goto(f"{address}/book/intro.html")
    if screen == PHONE:
        page.locator("button.primary-toggle:visible").click()
    page.locator(".bd-docs-nav").get_by_role("link", name="What does one roll do?").click()
    page.wait_for_url("**/risk/roll.html")
    page.locator("button.search-button__button:visible").last.click()
    page.locator("input[type=search]:visible").fill("segmentation")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name="Can a network copy a champion?").first.click()
    page.wait_for_url("**/halite/imitation.html*")


def test_the_findings_fit_on_the_first_screen(page, address):
    page.set_viewport_size(DESKTOP)
    page.goto(f"{address}/book/intro.html")
    box = page.locator(".findings").bounding_box()
    assert page.locator(".findings img").count() == len(CONTENTS["parts"]) - 1
    assert box["y"] + box["height"] <= DESKTOP["height"]


@both_widths
@pytest.mark.parametrize("where", ["book", "report"])
@pytest.mark.parametrize(
    ("name", "control", "typed", "result", "expected"),
    [
        ("blotto/field", "[name=plan]", "0 6 7 12 12 21 3 32 3 4", "[role=status]", "83.7%: place 1 of"),
        ("equilibrium/cycle", "[name=plan]", "6 0 0", "[role=status]", "exploitability of 1,"),
        ("risk/battles", "[name=attackers]", "2", "[role=status]", "them all is 0%"),
        ("halite/bot", "[type=range]", "37", ".halite-step", "Step 37"),
    ],
)
def test_a_tool_responds(page, address, tmp_path, screen, where, name, control, typed, result, expected):
    page.set_viewport_size(screen)
    if where == "book":
        page.goto(f"{address}/book/{name}.html")
    else:
        (chapter,) = select(name)
        notebook = chapter.read()
        notebook.metadata["gamesbook"] = nbformat.from_dict({"format": 1, "tables": []})
        (tmp_path / "report.html").write_text(report.to_html(notebook, chapter, [chapter]), encoding="utf-8")
        page.goto((tmp_path / "report.html").as_uri())
    tool = page.locator(".widget, .halite-player")
    tool.locator(control).fill(typed)
    if name == "equilibrium/cycle":
        tool.locator(control).press("Enter")
    tool.locator(result, has_text=expected).wait_for()
    assert_fits(page)
