"""Compiling with a disk cache that can only save time: if it is unwritable, full or damaged, compile anyway."""

# mypy: allow-untyped-calls

import hashlib
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, ccallback, errors, serialize, sigutils
from numba.extending import register_jitable

from gamesbook._core.files import replace_file

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILE_ERRORS = (errors.NumbaError, errors.UnsupportedBytecodeError)
_LEAN: dict[str, Any] = {"no_cfunc_wrapper": True}  # nothing calls a kernel from C, so spare compiling that

_warned = False


def jit(function: Function, version: str = "", **options: Any) -> Function:
    """Compile a function on first use. It releases the GIL, and is cached until its file or `version` changes."""
    if version:
        function.__qualname__ += f"_{version}"
    compiled: Any = numba.njit(function, nogil=True, **_LEAN, **options)
    compiled._cache = _cache_for(function)
    return compiled  # type: ignore[no-any-return]


def helper(function: Function) -> Function:
    """Compile a function into the kernels that call it, and so into their caches. It is quicker to build than `jit`."""
    return register_jitable(function)


def bare_helper(function: Function) -> Function:
    """Inline a helper that makes no arrays. It counts no references, which can cost more than a short loop."""
    return register_jitable(_nrt=False, forceinline=True, **_LEAN)(function)


def bare_jit(function: Function) -> Function:
    """Do as `jit`, for a kernel that makes no arrays and calls only bare helpers."""
    return jit(function, _nrt=False)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a helper into each place that calls it."""
    return numba.njit(function, forceinline=True, **_LEAN)


def c_function(function: Callable[..., Any], signature: str) -> Any:
    """Compile a function now, cached as by `jit`, for calls through its ``address``. May raise COMPILE_ERRORS."""
    compiled: Any = ccallback.CFunc(function, sigutils.normalize_signature(signature), locals={}, options={})
    compiled._cache = _cache_for(function)
    compiled.compile()
    return compiled


def _cache_for(function: Callable[..., Any]) -> Any:
    try:
        return _Cache(function)
    except (RuntimeError, OSError):  # Numba found no folder that it may write in
        return _NoCache()


class _NoCache(caching.NullCache):
    def save_overload(self, sig: Any, cres: Any) -> None:
        _warn_once("no folder for it can be written")


class _Cache(caching.FunctionCache):
    """Numba's choice of folder and of what to store, in files of our own."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stem = Path(self.cache_path, self._impl.filename_base)
        self._cache_file: Any = _SealedFiles(stem, self._impl.locator.get_source_stamp())

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            _warn_once(f"{self.cache_path}: {error.strerror}")


class _SealedFiles:
    """A file for each signature of a function, which begins with a checksum of its content and of the source.

    Numba's own files have no checksum, and garbled machine code crashes the process. They also share an index,
    which points to the code of an older source if the disk fills between the two writes.
    """

    def __init__(self, stem: Path, source_stamp: Any) -> None:
        self._stem, self._origin = stem, repr((numba.__version__, source_stamp)).encode()

    def load(self, key: Any) -> Any:
        with suppress(OSError, ImportError, AttributeError):  # the last two if a class in it has moved
            seal, _, content = self._path(key).read_bytes().partition(b"\n")
            if seal == self._seal(content):
                stored_key, code = pickle.loads(content)
                if stored_key == key:  # different types can print alike
                    return code
        return None

    def save(self, key: Any, code: Any) -> None:
        content = serialize.dumps((key, code))
        replace_file(self._path(key), self._seal(content) + b"\n" + content)

    def _path(self, key: Any) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.nbc")

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._origin + content).hexdigest().encode()


def _warn_once(reason: str) -> None:
    """Name the remedy, but only at a terminal: a notebook would keep the warning among its results."""
    global _warned
    if not _warned and sys.stderr and sys.stderr.isatty():
        _warned = True
        warnings.warn(
            f"Compiled code cannot be cached ({reason}), so each run compiles it again. "
            "To start faster, set NUMBA_CACHE_DIR to a writable folder with free space.",
            stacklevel=1,
        )
