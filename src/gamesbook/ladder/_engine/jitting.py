"""The decorator of the ladder's kernels, whose code and constants come from several files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from gamesbook._native import caching, checking, freezing, intrinsics

_LADDER = Path(__file__).parents[1]
_SOURCES = [
    *(Path(str(module.__file__)) for module in (caching, checking, freezing, intrinsics)),
    *(_LADDER / name for name in ("_engine/positions.py", "bits.py", "rules.py")),
]
ENGINE = freezing.digest([path.read_bytes() for path in _SOURCES])


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that is cached on disk until its own file or one in the ENGINE changes."""
    return caching.jit(function, version=ENGINE, error_model="numpy")
