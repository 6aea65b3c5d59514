"""Converters from what a reader types, or passes from Python, to the plain values that chapters take.

papermill checks nothing: it ignores a misspelt name, and hands over a list as text. Each converter takes
a parameter's name and value, and returns the clean value or raises ValueError. It leaves a clean value as it is.
"""

import importlib
import math
import os
import re
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from gamesbook._core.checks import is_list, whole_number

Converter = Callable[[str, Any], Any]

_folders: list[str] = []  # what `defined_in` has added to sys.path
_siblings: list[str] = []  # and to sys.modules


def items(value: Any, *, files: bool = False) -> list[Any]:
    """Return the items of a list, or of text that spells one. Anything else is a list of one.

    Commas, semicolons or spaces part the items. Only commas part `files`, and not those in the name of one that exists.

    >>> items("(1; 2 3)"), items("['my bot.py', old.py]", files=True)
    (['1', '2', '3'], ['my bot.py', 'old.py'])
    """

    def is_plain_text(item: Any) -> bool:
        return isinstance(item, str) and not (files and os.path.exists(item))  # noqa: PTH110

    if is_plain_text(value):
        brackets, separator = ("[] ", ",") if files else ("[]() \t\n", r"\s*[,;]\s*|\s+")
        value = re.split(separator, value.strip(brackets))
    listed = value if is_list(value) else [value]
    return [item.strip(" '\"") if is_plain_text(item) else item for item in listed]


def whole(least: int, most: int | None = None) -> Converter:
    """Accept a whole number within bounds."""

    def convert(name: str, value: Any) -> int:
        digits = isinstance(value, str) and re.fullmatch(r"-?(\d{1,30}|\d{1,3}(,\d{3})+)", value.strip())
        return whole_number(int(value.replace(",", "")) if digits else value, name, least, most)

    return convert


def optional(converter: Converter) -> Converter:
    """Accept None, or the text "None", as well."""
    return lambda name, value: None if value is None or str(value) == "None" else converter(name, value)


def choice(*allowed: str) -> Converter:
    """Accept one of a few words."""

    def convert(name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in allowed:
            raise ValueError(f"{name} must be {' or '.join(allowed)}, not {value!r}.")
        return value

    return convert


def flag(name: str, value: Any) -> bool:
    """Accept true or false in any case, or 1 or 0."""
    if (word := str(value).lower()) not in ("true", "false", "1", "0"):
        raise ValueError(f"{name} must be true or false, not {value!r}.")
    return word in ("true", "1")


def text(name: str, value: Any) -> str:
    """Accept text or a path, or a whole number that was meant as text."""
    if isinstance(value, bool) or not isinstance(value, str | int | os.PathLike) or not str(value).strip():
        raise ValueError(f"{name} must be some text, not {value!r}.")
    return str(value)


def numbers(name: str, value: Any) -> list[int | float]:
    """Accept a list of numbers, or text such as "1,2,3", "[1, 2, 3]" or "1 2 3".

    >>> numbers("values", "[1, 2.5, 1/4]")
    [1, 2.5, 0.25]
    """
    pattern = r"-?(\d{1,30}(\.\d*|/[1-9]\d*)?|\.\d+)(e-?\d\d?)?"
    listed = [str(item) for item in items(value)]
    if not listed or not all(re.fullmatch(pattern, item) for item in listed):
        raise ValueError(f"{name} must be a list of numbers, such as 1,2,3, not {value!r}.")
    return [int(exact) if exact.denominator == 1 else float(exact) for exact in map(Fraction, listed)]


def number(name: str, value: Any) -> int | float:
    """Accept one number."""
    try:
        return numbers(name, [value])[0]
    except ValueError:
        raise ValueError(f"{name} must be a number, not {value!r}.") from None


def number_within(least: float, most: float) -> Converter:
    """Accept one number within bounds."""

    def convert(name: str, value: Any) -> int | float:
        with suppress(ValueError):
            if least <= (found := number(name, value)) <= most:
                return found
        raise ValueError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}.")

    return convert


def whole_list(least: int, most: int | None = None) -> Converter:
    """Accept one whole number or a list of them, within bounds, and return a list."""

    def convert(name: str, value: Any) -> list[int]:
        if isinstance(value, str) and re.fullmatch(r"\d{1,3}(,\d{3})+", value.strip()):
            raise ValueError(
                f"{name} {value} could be one number or a list. Write thousands without a comma, "
                f"or the list as [{value}]."
            )
        return [whole_number(item, name, least, most) for item in numbers(name, value)]

    return convert


def fraction(name: str, value: Any) -> float:
    """Accept a probability strictly between 0 and 1, written as 0.8 or 80%."""
    written = str(value).strip()
    try:
        chance = float(Fraction(written[:-1]) / 100) if written.endswith("%") else float(written)
    except (ValueError, ZeroDivisionError):
        chance = math.nan
    if not 0 < chance < 1:
        raise ValueError(f"{name} must be a chance between 0 and 1, such as 0.8 or 80%, not {value!r}.")
    return chance


def defined_in(file: str, name: str, kind: str) -> Any:
    """Run a reader's Python file, and return the function or other `kind` of thing that it calls `name`.

    The file can import the modules beside it, which are read afresh as it is.
    """
    try:
        with _beside(Path(file).resolve().parent):
            return runpy.run_path(file)[name]
    except (Exception, SystemExit) as error:
        raise ValueError(f"The {kind} {name} could not be loaded from {file}: {error!r}") from error


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Let the modules in `folder` be imported, in place of those that were beside the last file."""
    for name in _siblings:
        sys.modules.pop(name, None)
    _siblings.clear()
    # The folder stays, for imports inside functions and for worker processes. It comes last, to hide no library.
    sys.path[:] = [each for each in sys.path if each not in _folders]
    _folders[:] = [] if str(folder) in sys.path else [str(folder)]
    sys.path += _folders
    importlib.invalidate_caches()
    before = set(sys.modules)
    try:
        yield
    finally:
        for name in sys.modules.keys() - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "/").resolve().parent == folder:
                _siblings.append(name)
