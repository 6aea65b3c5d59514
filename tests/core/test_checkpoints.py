import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesbook._core import checkpoints
from gamesbook._core.checkpoints import Checkpoint

settings = st.fixed_dictionaries(
    {"seed": st.integers(0, 1), "name": st.sampled_from(["a", "é\n"]), "rate": st.sampled_from([None, 0.1])}
)


def rows(content):
    return content["rows"]


@given(settings, settings)
def test_only_the_same_settings_resume_and_a_refused_file_is_kept(first, second):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "saved.json")
        assert Checkpoint(path, first).load(rows) is None
        Checkpoint(path, first).save(rows=[1, 2])
        if differing := [name for name in second if first[name] != second[name]]:
            with pytest.raises(ValueError, match=f"made with {differing[0]} "):
                Checkpoint(path, second).load(rows)
        assert Checkpoint(path, first).load(rows) == [1, 2]


@pytest.mark.parametrize(("fault", "raised"), [(KeyboardInterrupt,) * 2, (OSError(28, "Full"), ValueError)])
def test_a_save_that_is_cut_short_leaves_the_last_one_and_nothing_else(tmp_path, monkeypatch, fault, raised):
    def fail(_):
        raise fault

    saved = Checkpoint(tmp_path / "saved.json", {})
    saved.save(rows=1)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        saved.save(rows=2)
    assert list(tmp_path.iterdir()) == [saved.path]
    assert saved.load(rows) == 1


def test_a_save_is_due_ten_seconds_after_the_last(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "time", SimpleNamespace(monotonic=lambda: now))
    now = 0
    saved, unsaved, times = Checkpoint(tmp_path / "saved.json", {}), Checkpoint(None, {}), []
    for now in range(0, 40, 4):
        assert not unsaved.is_due
        if saved.is_due:
            saved.save()
            times.append(now)
    assert times == [12, 24, 36]


def test_resuming_removes_what_a_killed_run_left(tmp_path):
    for name in ("a[1].json.4321.part", "a[1].json.mine.part", "b.json.4321.part"):
        (tmp_path / name).touch()
    Checkpoint(tmp_path / "a[1].json", {}).load(rows)
    assert {path.name for path in tmp_path.iterdir()} == {"a[1].json.mine.part", "b.json.4321.part"}
