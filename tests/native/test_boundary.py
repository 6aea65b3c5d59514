"""Numba stays inside `_native`, and the subjects stay outside."""

import re

from gamesbook._core.resources import ROOT

PACKAGE = ROOT / "src" / "gamesbook"
NATIVE = set((PACKAGE / "_native").rglob("*.py"))


def files_that_match(pattern, paths):
    return [path for path in sorted(paths) if re.search(pattern, path.read_text(encoding="utf-8"), re.M)]


def test_no_other_folder_imports_numba_or_llvmlite():
    pattern = r"^\s*(from|import)( [\w.]+,)* (numba|llvmlite)\b"
    assert files_that_match(pattern, NATIVE)
    assert files_that_match(pattern, set(PACKAGE.rglob("*.py")) - NATIVE) == []


def test_it_names_no_subject():
    assert files_that_match(r"(?i)\b(blotto|convergence|equilibrium|halite|ladder|risk)\b", NATIVE) == []


def test_nothing_uses_the_unguarded_cache():
    assert files_that_match(r"\bcache=True|enable_caching", PACKAGE.rglob("*.py")) == []
