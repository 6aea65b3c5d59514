import io
import sys

import pytest

from gamesbook._core.jobs import progress_bar
from gamesbook._core.resources import ROOT


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Cell(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(("stream", "drawn"), [(io.StringIO, False), (Terminal, True), (Cell, True)])
def test_a_bar_is_drawn_in_a_terminal_or_a_notebook_but_not_in_a_log(monkeypatch, stream, drawn):
    monkeypatch.setattr(sys, "stderr", stream())
    assert list(progress_bar(range(3), desc="Playing", delay=0, disable=False)) == [0, 1, 2]
    assert ("Playing" in sys.stderr.getvalue()) == drawn


def test_every_bar_is_made_there():
    makers = [
        file.name for file in (ROOT / "src").rglob("*.py") if "tqdm(" in file.read_text(encoding="utf-8")
    ]
    assert makers == ["jobs.py"]
