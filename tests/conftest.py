from contextlib import nullcontext
from pathlib import Path

import in_process
import installing
import matplotlib
import pytest
from bs4 import BeautifulSoup
from dependencies import missing
from matplotlib import pyplot as plt

from gamesbook import blotto

matplotlib.use("agg")


@pytest.fixture(scope="session")
def shared():
    """Return a function that finds a reference file beside the checkout, and skips without it (or fails, in CI)."""

    def find(name):
        path = Path(__file__).resolve().parents[2] / "shared" / name
        if not path.exists():
            missing(f"../shared/{name} is missing")
        return path

    return find


@pytest.fixture(scope="session")
def round_1():
    return blotto.riddler(1)


@pytest.fixture(scope="session")
def round_2():
    with pytest.warns(blotto.FieldWarning, match="1 of 932"):
        return blotto.riddler(2)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Return an environment with the project's wheel. Tests that use it share the xdist group "site"."""
    return installing.install(tmp_path_factory.mktemp("wheel"), installing.with_pip)


@pytest.fixture(scope="session")
def site(installed, tmp_path_factory):
    """Return the folder of the book, as that wheel builds it for a made-up repository."""
    work = tmp_path_factory.mktemp("work")
    options = ["--out", "site", "--repository", "https://github.com/OWNER/NAME@abc123"]
    installing.call(installed / "bin/gamesbook", "build", *options, cwd=work)
    return work / "site"


@pytest.fixture(scope="session")
def site_pages(site):
    """Return the parsed pages of the book, by their paths. Parsing takes seconds, so tests must not alter them."""
    paths = site.glob("book/**/*.html")
    return {path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in paths}


@pytest.fixture
def no_kernel(monkeypatch):
    """Make `running.run` execute its chapters in this process."""
    monkeypatch.setattr("gamesbook.publishing.running.started", nullcontext)
    monkeypatch.setattr("gamesbook.publishing.execution.execute", in_process.execute)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")
