"""Compiling with Numba's disk cache."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function, **options: Any) -> Function:
    """Compile a function on first use. It releases the GIL, and is cached on disk until its file changes."""
    compiled: Function = njit(function, cache=True, nogil=True, **options)
    return compiled
