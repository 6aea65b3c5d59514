"""All that some functions reach, with a quick test of whether any of it has changed since."""

from collections.abc import Callable, Iterator
from operator import is_
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gamesbook._native.freezing import digest, is_own, names_in

_ABSENT = object()


class Snapshot:
    """The functions, modules, lists and arrays that `freeze` would copy, as they now stand."""

    def __init__(self, *values: Any) -> None:
        self.functions: dict[FunctionType, tuple[CodeType, Any]] = {}
        self._names: list[tuple[dict[str, Any], str, Any]] = []
        self._cells: list[tuple[Any, Any]] = []
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._arrays: list[tuple[Any, tuple[Any, ...]]] = []
        self._kinds: list[Any] = list(map(_kind, values))
        self._seen: set[int] = set()
        for value in values:
            self._add(value, [])

    def holds(self) -> bool:
        """Tell whether all is as it was."""
        for function, (code, defaults) in self.functions.items():
            if function.__code__ is not code or function.__defaults__ is not defaults:
                return False
        for space, name, value in self._names:
            if space.get(name, _ABSENT) is not value:
                return False
        for cell, value in self._cells:
            if _content(cell) is not value:
                return False
        for items, copy in self._lists:
            if len(items) != len(copy) or not all(map(is_, items, copy)):
                return False
        return all(_bytes(array) == copy for array, copy in self._arrays)

    def outline(self) -> str:
        """Return a hash of the code, and of the kinds of data that it names. A cache can fill and not change it."""
        return digest([(code, code.co_name) for code, _ in self.functions.values()], self._kinds)

    def _add(self, value: Any, names: list[str]) -> None:
        value = getattr(value, "py_func", value)
        if isinstance(value, ModuleType) and is_own(value):
            for name in filter(vars(value).__contains__, names):
                self._add_name(vars(value), name, [other for other in names if other != name])
        elif isinstance(value, FunctionType | tuple | list | np.ndarray) and id(value) not in self._seen:
            self._seen.add(id(value))
            if isinstance(value, np.ndarray):
                self._arrays.append((value, _bytes(value)))
            elif isinstance(value, tuple | list):
                self._lists += [(value, value.copy())] if isinstance(value, list) else []
                for item in value:
                    self._add(item, names)
            elif is_own(value):
                self._add_function(value)

    def _add_function(self, function: FunctionType) -> None:
        self.functions[function] = function.__code__, function.__defaults__
        names = list(dict.fromkeys(names_in(function.__code__)))
        self._add(function.__defaults__, names)
        for cell in function.__closure__ or ():
            self._cells.append((cell, value := _content(cell)))
            self._kinds.append(_kind(value))
            self._add(value, names)
        for name in names:
            self._add_name(function.__globals__, name, names)

    def _add_name(self, space: dict[str, Any], name: str, names: list[str]) -> None:
        self._names.append((space, name, value := space.get(name, _ABSENT)))
        self._kinds.append(_kind(value))
        self._add(value, names)


def lines_of(function: Callable[..., Any]) -> Iterator[int]:
    """Yield the numbers of the lines of a function, with those of the functions inside it."""
    pending = [function.__code__]
    for code in pending:
        pending += [each for each in code.co_consts if isinstance(each, CodeType)]
        yield from (line for _, _, line in code.co_lines() if line)


def _content(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # not yet assigned
        return _ABSENT


def _bytes(array: Any) -> tuple[Any, ...]:
    return array.dtype, array.shape, array.tobytes()


def _kind(value: Any) -> str:
    """Name a value's type, in enough detail to tell a table that compiles from one that does not."""
    if isinstance(value, tuple):
        return f"({sorted(set(map(_kind, value)))})"
    if isinstance(value, int):
        return "int" if value.bit_length() < 64 else "long"
    return f"{type(value).__name__}{value.dtype if isinstance(value, np.ndarray) else ''}"
