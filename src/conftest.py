"""Run the package's examples as a reader would paste them: with nothing imported, in an empty folder."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest

if not find_spec("torch") and os.environ.get("CI") != "true":
    collect_ignore = [f"gamesbook/halite/imitation/{name}.py" for name in ("muon", "network", "trainer")]
    _WITH_TORCH = "choosing", "coach", "credit", "learner", "network", "school", "seas", "senses"
    collect_ignore += [f"gamesbook/halite/selfplay/{name}.py" for name in _WITH_TORCH]


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item: pytest.DoctestItem) -> None:
    """Take away the module's names and pytest's. The chapters' helpers are not in the reference, and keep theirs."""
    if not item.name.startswith("gamesbook.chapters."):
        item.dtest.globs = {"__name__": "__main__"}
