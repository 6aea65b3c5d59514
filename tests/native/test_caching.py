"""The disk cache saves time when it can, and never stops a run or changes an answer."""

import os
import runpy
import subprocess
import sys
from contextlib import contextmanager

import numba
import pytest

from gamesbook._native import caching

SOURCE = """
def add(n):
    return n + {}
"""


def garble_machine_code(content):
    """Leave the pickle valid. With ELF, as on Linux, this aborts a process that loads the code."""
    at = max(content.find(b"\x7fELF") + 16, len(content) // 50)
    return content[:at] + b"\xff" * 400 + content[at + 400 :]


DAMAGES = {
    "empty": lambda content: b"",
    "truncated": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "garbled machine code": garble_machine_code,
}


@pytest.fixture(params=["jit", "c_function"])
def run(request, tmp_path, monkeypatch):
    """Return a function that compiles ``10 + step`` as a new process would, and returns it and the cache's hits."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(caching, "_warned", False)
    path = tmp_path / "adding.py"

    def run(step=1):
        if not path.exists() or path.read_text() != SOURCE.format(step):
            path.write_text(SOURCE.format(step))
        names = {"__name__": "__main__"}
        exec(compile(path.read_text(), path, "exec"), names)
        if request.param == "jit":
            add = caching.jit(names["add"])
            return add(10), add.stats.cache_hits.total()
        add = caching.c_function(names["add"], "int64(int64)")
        return add.ctypes(10), add.cache_hits

    return run


@contextmanager
def nearly_full_disk():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def block_every_folder(tmp_path, monkeypatch):
    """Put a file where each folder would be, which stops even root."""
    for name in ("cache", "__pycache__", "home"):
        (tmp_path / name).touch()
    monkeypatch.setattr("numba.core.caching.AppDirs.user_cache_dir", str(tmp_path / "home"))


def cached_files(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_cache_is_used_until_the_source_changes_and_does_not_grow(run, tmp_path):
    assert [run(1), run(1), run(20), run(20)] == [(11, 0), (11, 1), (30, 0), (30, 1)]
    assert len(cached_files(tmp_path)) == 1


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_compiled_again_and_healed(run, damage, tmp_path):
    run()
    (path,) = cached_files(tmp_path)
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert [run(), run()] == [(11, 0), (11, 1)]


def test_a_file_that_can_be_neither_read_nor_replaced_is_passed_over(run, tmp_path):
    run()
    (path,) = cached_files(tmp_path)
    path.unlink()
    path.mkdir()
    assert [run(), run()] == [(11, 0), (11, 0)]


def test_a_full_disk_leaves_no_stale_code_and_no_litter(run, tmp_path):
    run(1)
    with nearly_full_disk():
        answers = [run(20), run(20)]
    assert len(cached_files(tmp_path)) == 1
    assert [*answers, run(20), run(20)] == [(30, 0), (30, 0), (30, 0), (30, 1)]


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize("trouble", ["no folder", "full disk"])
def test_only_a_terminal_is_told_the_remedy_and_only_once(
    run, trouble, terminal, tmp_path, monkeypatch, recwarn
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    if trouble == "no folder":
        block_every_folder(tmp_path, monkeypatch)
    with nearly_full_disk():
        answers = [run(), run()]
    assert answers == [(11, 0), (11, 0)]
    assert ["set NUMBA_CACHE_DIR" in str(warning.message) for warning in recwarn] == [True] * terminal


def test_each_signature_and_version_has_its_own_code(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    path = tmp_path / "adding.py"
    path.write_text(SOURCE.format("STEP"))

    def run(step, version):
        add = caching.jit(runpy.run_path(path, {"STEP": step}, "__main__")["add"], version)
        return add(10), add(0.5), add.stats.cache_hits.total()

    assert [run(1, "a"), run(2, "b"), run(1, "a")] == [(11, 1.5, 0), (12, 2.5, 0), (11, 1.5, 2)]


@pytest.mark.slow
def test_every_subject_imports_and_a_game_is_played_with_no_folder_for_a_cache():
    code = """
import numba.core.caching
numba.core.caching.CacheImpl._locator_classes = []
from gamesbook import blotto, equilibrium, halite, ladder, risk
import gamesbook.halite.bots.rule.bot, gamesbook.halite.imitation.features
print(ladder.perft(ladder.game("tic_tac_toe"), 3), round(risk.campaign(20, [3, 4, 5]).win_probability, 3))
"""
    quiet = os.environ | {"TQDM_DISABLE": "1"}
    done = subprocess.run([sys.executable, "-c", code], env=quiet, capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", ["504", "0.919"])
