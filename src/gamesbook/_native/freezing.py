"""Compile plain functions together with all that they refer to, under a name that changes when any of it does.

Numba's disk cache watches one file, so it misses a change to a helper or a table elsewhere, and it cannot
cache a notebook's functions. Naming each compiled copy by a digest of everything in it mends both.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import njit
from numba.extending import overload

from gamesbook._native.checking import BUILTINS, CheckedCompiler

# Numba has its own versions of what these packages hold, and of what `compile_as` has given it.
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba", "scipy"}
_overloaded_modules: set[str] = set()
_common: dict[str, Any] = {}  # by their digests, the compiled helpers that depend on nothing `bound`
_OPTIONS: dict[str, Any] = dict.fromkeys(
    ["boundscheck", "forceinline", "no_cfunc_wrapper", "no_cpython_wrapper"], True
)


def digest(*values: Any) -> str:
    """Return a hash of values and of the code of functions, with every constant and helper that they use."""
    hashed, seen = hashlib.sha256(), set()

    def add(value: Any) -> None:
        value = getattr(value, "py_func", value)
        if is_own(value):
            hashed.update(value.__name__.encode())
            if isinstance(value, FunctionType) and value not in seen:
                seen.add(value)
                add((value.__code__, value.__defaults__, _cells(value), list(_globals(value).items())))
            elif isinstance(value, ModuleType):
                add([item for item in vars(value).items() if not item[0].startswith("__")])
        elif isinstance(value, CodeType):
            add((value.co_code, value.co_consts, value.co_names, value.co_argcount))
        elif isinstance(value, np.ndarray):
            hashed.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        elif isinstance(value, tuple | list):
            hashed.update(f"({len(value)}{getattr(value, '_fields', '')}".encode())
            for item in value:
                add(item)
        elif isinstance(value, type):
            add((value.__name__, getattr(value, "_fields", ()), repr(getattr(value, "__members__", ""))))
        else:
            hashed.update(f"{getattr(value, '__name__', value)!r},".encode())

    add(values)
    return hashed.hexdigest()[:24]


def freeze(
    function: Callable[..., Any], tag: str, bound: dict[str, Any], checked: bool = False
) -> FunctionType:
    """Return a copy of `function` whose helpers are compiled copies, all with `tag` in their names.

    In the module of `function`, the names in `bound` take the values given there. If `checked`, the functions
    of other modules raise where they might differ from plain Python, and lose their ``except`` clauses, which would
    swallow that. A helper that is the same for every `bound` is compiled once, and keeps its first tag.
    """
    compiled: dict[FunctionType, Any] = {}

    def is_common(value: Any) -> bool:
        if not isinstance(value, FunctionType) or value.__module__ != function.__module__:
            return False
        used = references(value)
        return not used.keys() & bound and all(map(is_common, filter(is_own, used.values())))

    def frozen(value: Any) -> Any:
        value = getattr(value, "py_func", value)
        if type(value) in (list, tuple):
            return tuple(map(frozen, value))
        if not is_own(value):
            return value
        if isinstance(value, ModuleType):
            module = ModuleType(f"{value.__name__}_{tag}_{len(compiled)}")
            vars(module).update({k: frozen(v) for k, v in vars(value).items() if not k.startswith("__")})
            return module
        if value not in compiled:
            cells = tuple(CellType() for _ in value.__closure__ or ())
            names = {"__name__": __name__}
            inside, code = value.__module__ == function.__module__, value.__code__
            options: dict[str, Any] = _OPTIONS | (
                {"pipeline_class": CheckedCompiler} if checked and not inside else {}
            )
            code = code.replace(co_exceptiontable=b"") if checked and not inside else code
            copy = FunctionType(code, names, None, value.__defaults__, cells)
            copy.__qualname__ = f"{value.__name__.strip('<>')}_{tag}_{len(compiled)}"
            compiled[value] = njit(copy, **options)
            for cell, content in zip(cells, _cells(value), strict=True):
                cell.cell_contents = frozen(content)
            builtins = {name: BUILTINS[name] for name in names_in(code) if checked and name in BUILTINS}
            for name, item in (builtins | _globals(value)).items():
                names[name] = frozen(bound.get(name, item) if inside else item)
            if value is not function and is_common(value):
                compiled[value] = _common.setdefault(digest(value, checked), compiled[value])
        return compiled[value]

    top: FunctionType = frozen(function).py_func
    return top


def compile_as(function: Callable[..., Any], native: Callable[..., Any]) -> None:
    """Have compiled code call `native` in place of `function`.

    The module of `function` then counts as a library: `digest` and `freeze` do not look inside it.
    """
    overload(function, strict=False)(lambda *_, **__: native)
    _overloaded_modules.add(function.__module__)


def is_own(value: Any) -> bool:
    """Tell whether `value` is a function or module of the caller's, rather than a library's."""
    if not isinstance(value, FunctionType | ModuleType):
        return False
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    return home not in _overloaded_modules and home.partition(".")[0] not in _LIBRARIES


def references(function: FunctionType) -> dict[str, Any]:
    """Return, by name, all that `function` takes from its module and from the functions around it."""
    return _globals(function) | dict(zip(function.__code__.co_freevars, _cells(function), strict=True))


def _cells(function: FunctionType) -> list[Any]:
    names = list(names_in(function.__code__))
    return [_narrowed(cell.cell_contents, names) for cell in function.__closure__ or ()]


def _globals(function: FunctionType) -> dict[str, Any]:
    names = list(names_in(function.__code__))
    known = function.__globals__
    return {name: _narrowed(known[name], names) for name in names if name in known}


def _narrowed(value: Any, names: list[str]) -> Any:
    """Cut a module down to the attributes that a function names."""
    if not (isinstance(value, ModuleType) and is_own(value)):
        return value
    module = ModuleType(value.__name__)
    for name in names:
        if name in vars(value):
            setattr(module, name, _narrowed(vars(value)[name], [other for other in names if other != name]))
    return module


def names_in(code: CodeType) -> Iterator[str]:
    """Yield the globals and attributes that some code names."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
