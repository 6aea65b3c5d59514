"""What every committed chapter must have, and that nbval really guards it."""

import ast
import os
import shutil
import subprocess
import sys

import papermill
import pytest
from cell_names import names_read, names_set

from gamesbook._core.resources import ROOT
from gamesbook.chapters.settings import settings_class
from gamesbook.publishing.contents import all_chapters

every_chapter = pytest.mark.parametrize("chapter", all_chapters(), ids=lambda chapter: chapter.name)


def test_every_notebook_is_in_the_table_of_contents():
    assert {chapter.path for chapter in all_chapters()} == set((ROOT / "book").glob("*/*.ipynb"))


@every_chapter
def test_chapter_is_stored_as_run_from_top_to_bottom(chapter):
    cells = [cell for cell in chapter.read().cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        assert "injected-parameters" not in cell.metadata.get("tags", [])
        assert not any(
            output.output_type == "error" or output.get("name") == "stderr" for output in cell.outputs
        )
        figures = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        assert figures == cell.source.count("plt.show()")
        assert not figures or cell.metadata.mystnb.image.alt


@every_chapter
def test_parameters_have_help_a_converter_and_are_seen_by_papermill(chapter):
    settings = settings_class(chapter.group)
    assert list(papermill.inspect_notebook(chapter.path)) == [
        parameter.name for parameter in chapter.parameters
    ]
    for parameter in chapter.parameters:
        assert parameter.help
        assert getattr(settings(**{parameter.name: parameter.default}), parameter.name) == parameter.default
        assert getattr(settings(), parameter.name) == parameter.default


@every_chapter
def test_every_parameter_goes_into_the_settings_and_is_never_read_raw(chapter):
    names = [parameter.name for parameter in chapter.parameters]
    _, *cells = (cell.source for cell in chapter.read().cells if cell.cell_type == "code")
    statements = ast.parse("\n".join(cells)).body
    (built,) = (each for each in statements if "settings" in names_set([each]))
    keywords = ", ".join(f"{name}={name}" for name in names)
    assert ast.unparse(built) == f"settings = {settings_class(chapter.group).__name__}({keywords})"
    raw = {*names, "globals", "locals", "eval"}
    for statement in statements:
        assert statement is built or not names_read(statement) & raw, ast.unparse(statement)
        raw -= names_set(statement.targets) if isinstance(statement, ast.Assign) else set()


@pytest.mark.slow
def test_changing_the_scorer_makes_nbval_fail(tmp_path):
    for name in ("src", "data"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "book/blotto/field.ipynb", tmp_path)
    kernels = tmp_path / "src/gamesbook/blotto/_kernels.py"
    source = kernels.read_text()
    assert source.count("wins + weight[o] * (lead[o] > 0)") == 1
    kernels.write_text(
        source.replace("wins + weight[o] * (lead[o] > 0)", "wins + weight[o] * (lead[o] > 1)")
    )  # a one-point win is now a tie

    command = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval",
        "--nbval-current-env",
        "-x",
        "--color=no",
        "field.ipynb",
    ]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Cell outputs differ" in done.stdout
    assert "1 failed, 3 passed" in done.stdout
