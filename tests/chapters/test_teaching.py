"""A chapter shows its method, and a reader can follow every name on the page."""

import ast
import base64
import io

import pytest
from cell_names import flow
from matplotlib.image import imread
from released_tables import RELEASED

from gamesbook import theme
from gamesbook.publishing.contents import BOOK_ONLY, all_chapters

every_notebook = pytest.mark.parametrize("chapter", all_chapters(), ids=lambda chapter: chapter.name)
every_lesson = pytest.mark.parametrize(
    "chapter", [each for each in all_chapters() if not each.answers], ids=lambda chapter: chapter.name
)


def code_of(chapter):
    """Return the source and the tags of each code cell."""
    cells = [cell for cell in chapter.read().cells if cell.cell_type == "code"]
    return [(cell.source, set(cell.metadata.get("tags", []))) for cell in cells]


def lines(sources):
    return sum(bool(line.strip()) for source in sources for line in source.splitlines())


def leaks(chapter, tag):
    """Return the names that a cell without the `tag` takes from a cell with it."""
    tagged, found = set(), []
    for source, tags in code_of(chapter):
        needed, made = flow(source)
        found += [] if tag in tags else sorted(needed & tagged)
        tagged = tagged | made if tag in tags else tagged - made
    return found


@every_lesson
def test_fewer_lines_are_removed_than_shown(chapter):
    cells = code_of(chapter)
    shown = lines(source for source, tags in cells if not tags & {"remove-input", "hide-input", "hide-cell"})
    assert lines(source for source, tags in cells if "remove-input" in tags) < shown


@every_lesson
def test_only_the_parameters_and_the_imports_are_folded(chapter):
    assert [number for number, (_, tags) in enumerate(code_of(chapter)) if "hide-input" in tags] == [0, 1]


@every_notebook
def test_no_visible_cell_uses_a_name_from_a_removed_one(chapter):
    assert leaks(chapter, "remove-input") == []


@every_notebook
def test_a_report_needs_no_name_from_the_cells_that_it_leaves_out(chapter):
    assert leaks(chapter, BOOK_ONLY) == []


@every_lesson
def test_a_report_leaves_out_no_released_table(chapter):
    left_out = ast.parse("\n".join(source for source, tags in code_of(chapter) if BOOK_ONLY in tags))
    calls = [node for node in ast.walk(left_out) if isinstance(node, ast.Call)]
    names = {
        ast.unparse(name).strip("'")
        for call in calls
        if ast.unparse(call.func) in ("show", "save")
        for name in call.args[1:]
    }
    assert not names & set(RELEASED.get(chapter.name, ()))


@every_lesson
def test_a_plain_version_is_shown_and_checked_against_the_package(chapter):
    shown = "\n".join(source for source, tags in code_of(chapter) if not tags - {BOOK_ONLY})
    assert "def " in shown
    assert "assert " in shown


@every_notebook
def test_nothing_sticks_out_of_a_figure_and_shrinks_it(chapter):
    outputs = [output.get("data", {}) for cell in chapter.read().cells for output in cell.get("outputs", [])]
    images = [
        imread(io.BytesIO(base64.b64decode(data["image/png"]))) for data in outputs if "image/png" in data
    ]
    assert all(image.shape[1] <= theme.WIDTH * 120 + 15 for image in images)
