"""The Colab and Binder buttons. tests/test_installation.py runs a notebook's first cell with the real pip."""

import importlib.util
import re
import subprocess
import sys
from importlib.metadata import packages_distributions

import nbformat
import numpy as np
import pytest
import yaml
from bs4 import BeautifulSoup
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gamesbook._core.resources import ROOT
from gamesbook.publishing import launch
from gamesbook.publishing.contents import all_chapters
from gamesbook.publishing.site import build

SOURCE = "git+https://github.com/OWNER/NAME@abc123"  # as the fixture `site` has it


@pytest.mark.slow
@pytest.mark.xdist_group("site")
@pytest.mark.parametrize("chapter", all_chapters(), ids=lambda chapter: chapter.name)
def test_the_buttons_open_the_chapter_with_one_cell_more(site, chapter):
    html, path = (
        (site / f"book/{chapter.name}.html").read_text(encoding="utf-8"),
        f"book/{chapter.name}.ipynb",
    )
    header = BeautifulSoup(html[: html.index("<article")], "html.parser")
    assert [link["href"] for link in header.select(".dropdown-launch-buttons a")] == [
        f"https://mybinder.org/v2/gh/OWNER/NAME/gh-notebooks?urlpath=lab/tree/{path}",
        f"https://colab.research.google.com/github/OWNER/NAME/blob/gh-notebooks/{path}",
    ]
    first, *rest = nbformat.read(site / "launch" / path, 4).cells
    assert (first.source, rest) == (launch.install_code(SOURCE), chapter.read().cells)
    assert not any(re.search(r"\bpip\b", cell.source) for cell in rest if cell.cell_type == "code")
    assert (site / "launch/requirements.txt").read_text() == f"{SOURCE}\n"


def test_a_build_without_an_address_has_no_buttons(tmp_path, monkeypatch):
    def jupyter_book(command, cwd, **_):
        (cwd / "_build/html").mkdir(parents=True)
        (cwd / "_config.yml").rename(cwd / "_build/html/config")
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", jupyter_book)
    build(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"attack.html", "config"}
    assert not re.search("launch_buttons|repository", (tmp_path / "config").read_text())


@pytest.mark.parametrize("ending", ["", "/", ".git", "@v1.0", ".git@release/2"])
def test_an_address_may_name_a_commit(ending):
    address = "https://github.com/an-owner/a.book"
    assert launch.buttons(address + ending)["repository_url"] == address


@pytest.mark.parametrize(
    "address",
    [
        "",
        3,
        "OWNER/NAME",
        "https://github.com/OWNER",
        "https://example.org/a/b",
        "https://github.com/a/b/tree/c",
    ],
)
def test_any_other_address_is_refused_before_the_build(tmp_path, address):
    with pytest.raises(ValueError, match=r"repository must be like https://github\.com/OWNER/NAME"):
        build(tmp_path / "site", address)
    assert not (tmp_path / "site").exists()


def test_the_workflow_pushes_the_branch_that_the_buttons_open():
    jobs = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text())["jobs"]
    script = "\n".join(step.get("run", "") for job in jobs.values() for step in job["steps"])
    assert '--repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY@$GITHUB_SHA"' in script
    assert f"git push --force origin {launch.BRANCH}\n" in script


def run_first_cell(monkeypatch, is_installed, failure=""):
    """Run the cell with a stand-in for pip, and return the arguments of each ``pip install``."""
    calls = []

    def pip(command, **_):
        calls.append(command[command.index("--quiet") + 1 :])
        return subprocess.CompletedProcess(command, bool(failure), "", failure)

    code = launch.install_code(SOURCE)
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", pip)
        patch.setattr(importlib.util, "find_spec", {"gamesbook": np.__spec__ if is_installed else None}.get)
        exec(code, {})
    return calls


def test_the_first_cell_keeps_the_numpy_that_is_running(monkeypatch):
    needs, package = run_first_cell(monkeypatch, is_installed=False)
    assert f"numpy=={np.__version__}" in needs
    assert package == ["--no-deps", SOURCE]


def test_the_first_cell_installs_once_and_shows_why_pip_failed(monkeypatch):
    assert run_first_cell(monkeypatch, is_installed=True) == []
    with pytest.raises(RuntimeError, match="pip failed:\nNo space left"):
        run_first_cell(monkeypatch, is_installed=False, failure="No space left")


def test_the_first_cell_installs_all_that_chapters_import_and_spares_the_kernel(monkeypatch):
    needs = {Requirement(need).name for need in run_first_cell(monkeypatch, is_installed=False)[0]}
    sources = [
        cell.source for each in all_chapters() for cell in each.read().cells if cell.cell_type == "code"
    ]
    assert not any("gamesbook.publishing" in source for source in sources)
    sources += [
        path.read_text(encoding="utf-8")
        for path in (ROOT / "src").rglob("*.py")
        if path.parent.name not in ("publishing", "src")
    ]
    modules = set(re.findall(r"^\s*(?:from|import) (\w+)", "\n".join(sources), re.MULTILINE))
    owners = packages_distributions()
    used = {
        canonicalize_name(name) for each in modules - sys.stdlib_module_names for name in owners.get(each, [])
    }
    assert used - needs <= {
        "gamesbook",
        "ipython",
        "distributed",
        "onnx",
        "onnxscript",
        "open-spiel",
        "torch",
    }
    assert not needs & {"ipykernel", "ipython", "jupyter-client"}
