"""`checked`: hold the arguments of a public function to their annotations.

It takes every form that plainly means the same, such as 3.0 for 3 or a generator for a list, and passes on the
usual one. It knows types only: limits are for the function itself, with the help of `gamesbook._core.checks`.
"""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, MappingView, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from numbers import Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike

Item = TypeVar("Item")
Target = TypeVar("Target", bound=Callable[..., Any])

_LONGEST = 1_000_000  # a generator may be endless
_SAMPLE = 100  # the items of a list or a dictionary that are looked at
_NEVER_STAND_INS = {"builtins", "collections", "gamesbook", "matplotlib", "numpy", "pandas", "pathlib"}


class Kind(NamedTuple):
    """What an argument must be. In ``Annotated[hint, kind]`` it takes the place of the hint."""

    wanted: str
    take: Callable[[Any], Any]  # returns the value to pass on, or raises one of _MISFITS


_MISFITS = (ValueError, TypeError, AttributeError, ArithmeticError)


def checked(target: Target) -> Target:
    """Make a function, or a class's constructor and public methods, raise ValueError for a wrong type.

    This adds a frame to the stack, which a warning's ``stacklevel`` must count.
    """
    return checked_except()(target)


def checked_except(*own: str) -> Callable[[Target], Target]:
    """Do as `checked`, but for the arguments that the function checks itself."""

    def decorate(target: Any) -> Any:
        if not isinstance(target, type):
            return _guard(target, own, target.__module__)
        for name, member in list(vars(target).items()):
            function = member.__func__ if isinstance(member, staticmethod) else member
            if inspect.isfunction(function) and (name in ("__init__", "__new__") or name[0] != "_"):
                guarded = _guard(function, own, target.__module__)
                setattr(target, name, guarded if function is member else staticmethod(guarded))
        return target

    return decorate


def table_from(source: str, *columns: str) -> Kind:
    """Ask for a DataFrame with these columns, such as `source` gives. A dictionary or a record array will do."""

    def take(value: Any) -> Any:
        from pandas import DataFrame  # loaded already, by whoever annotates with it

        table = DataFrame(value) if isinstance(value, dict | np.ndarray) else value
        return _provided(table, all(column in table.columns for column in columns))

    return Kind(
        f"a table from {source}, with the column{'s' * (len(columns) > 1)} {', '.join(columns)}", take
    )


def array_of(*shape: int | None, whole: bool = False) -> Kind:
    """Ask for an array of numbers with this shape, in which None is any length. No shape means any."""

    def take(value: Any) -> Any:
        array = np.asarray(value)
        if array.dtype.kind == "O" or (whole and array.dtype.kind == "f"):
            array = np.reshape([_whole(item) if whole else item for item in array.flat], array.shape)
        if shape:
            _provided(array, all(want in (None, got) for want, got in zip(shape, array.shape, strict=True)))
        fits = array.dtype.kind in ("iu" if whole else "biuf") or not array.size
        return _provided(array, fits and array.ndim > 0)

    sides = " x ".join(str(side or "n") for side in shape)
    return Kind(f"an array of {sides} {'whole ' * whole}numbers".replace("  ", " "), take)


def _guard(function: Callable[..., Any], own: Sequence[str], module: str) -> Callable[..., Any]:
    parameters = inspect.signature(function).parameters.values()
    checks = {}
    for each in parameters:
        hint = each.annotation
        if each.name in own or each.name[0] == "_" or hint in (each.empty, Any):
            continue
        if isinstance(hint, str):  # such as "pd.Series[float]", whose brackets are for mypy only
            hint = eval(hint.partition("[")[0], vars(sys.modules[module]))
        checks[each.name] = _OFF_BY_DEFAULT if each.default is False else _kind(hint)
    in_order = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]

    def take(name: str, value: Any) -> Any:
        try:
            return checks[name].take(value) if name in checks else value
        except _MISFITS:
            raise ValueError(f"{name} must be {checks[name].wanted}, not {_shown(value)}.") from None

    @functools.wraps(function)
    def guarded(*arguments: Any, **named: Any) -> Any:
        for name in named:
            named[name] = take(name, named[name])
        return function(*map(take, in_order, arguments), *arguments[len(in_order) :], **named)

    return guarded if checks else function


def _kind(hint: Any) -> Kind:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        kind: Kind = parts[1]
        return kind
    if hint == ArrayLike:
        return Kind("numbers, in a list or an array", _numbers)
    if origin in (Union, UnionType):
        return _either([_kind(part) for part in parts if part is not NoneType], optional=NoneType in parts)
    if origin is Literal:
        wanted = " or ".join(", ".join(map(repr, parts)).rsplit(", ", 1))
        return Kind(wanted, lambda value: _provided(value, _text(value) in parts))
    if origin in (list, tuple, Sequence, Collection, Iterable):
        return _list(origin, [_kind(part) for part in parts if part is not ...], ... in parts)
    if origin in (dict, Mapping):
        return _dictionary(*map(_kind, parts))
    if origin is np.ndarray:
        return array_of()
    if getattr(origin, "_is_protocol", False):
        wanted = f"a {origin.__name__}: a function, or an object to call"
        return Kind(wanted, lambda value: _provided(value, callable(value) and not isinstance(value, type)))
    return _SIMPLE.get(origin) or Kind(f"a {_name(origin)}", functools.partial(_instance, origin))


def _either(kinds: list[Kind], optional: bool) -> Kind:
    def take(value: Any) -> Any:
        if value is None and optional:
            return None
        for kind in kinds[:-1]:
            try:
                return kind.take(value)
            except _MISFITS:
                pass
        return kinds[-1].take(value)

    is_path = kinds == [_SIMPLE[str], _PATH]
    return Kind(_PATH.wanted if is_path else " or ".join(dict.fromkeys(kind.wanted for kind in kinds)), take)


def _list(origin: Any, kinds: list[Kind], any_length: bool) -> Kind:
    fixed = origin is tuple and not any_length

    def take(value: Any) -> Any:
        if not isinstance(value, list | tuple):
            _provided(value, not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0)
            if isinstance(value, Mapping):  # its keys can be meant as names, but hardly as numbers
                _provided(value, all(isinstance(key, str) for key in value))
            unordered = isinstance(value, Set) and not isinstance(value, MappingView)
            _provided(
                value, not hasattr(value, "columns") and (origin in (Collection, Iterable) or not unordered)
            )
            value = (tuple if origin is tuple else list)(islice(value, _LONGEST + 1))
            _provided(value, len(value) <= _LONGEST)
        sample = value if fixed else value[:_SAMPLE]
        for kind, item in zip(kinds if fixed else kinds * len(sample), sample, strict=True):
            kind.take(item)
        return value

    items = ", ".join(kind.wanted for kind in kinds)
    return Kind(
        f"({items})" if fixed else f"a list with each item {items}".removesuffix(" with each item anything"),
        take,
    )


def _dictionary(keys: Kind, values: Kind) -> Kind:
    def take(given: Any) -> Any:
        for key, value in islice(given.items(), _SAMPLE):
            keys.take(key)
            values.take(value)
        return given if isinstance(given, Mapping) else dict(given.items())

    return Kind(f"a dictionary from {keys.wanted} to {values.wanted}", take)


def _instance(wanted: Any, value: Any) -> Any:
    """Take an instance, or a user's own stand-in with some of the class's attributes."""
    if isinstance(value, wanted):
        return value
    names = (name for name in (*dir(wanted), *inspect.get_annotations(wanted)) if name[0] != "_")
    foreign = type(value).__module__.partition(".")[0] not in _NEVER_STAND_INS
    return _provided(value, foreign and any(hasattr(value, name) for name in names))


def _provided(value: Any, condition: Any) -> Any:
    if not condition:
        raise TypeError
    return value


def _text(value: Any) -> Any:
    return _provided(value, isinstance(value, str))


def _number(value: Any, nan: bool = False) -> Any:
    if type(value) not in (int, float):
        value = value[()] if isinstance(value, np.ndarray) else value
        _provided(value, isinstance(value, Real | Decimal) and not isinstance(value, bool))
    return _provided(value, nan or value == value)


def _float(value: Any, nan: bool = False) -> Any:
    return float(value) if isinstance(value := _number(value, nan), Decimal) else value


def _whole(value: Any) -> Any:
    return (
        value
        if isinstance(value, int) and type(value) is not bool
        else _provided(int(_number(value)), not value % 1)
    )


def _number_or_digits(value: Any) -> Any:
    _number(float(value) if isinstance(value, str) else value)
    return value


def _workers(value: Any) -> int:
    count = int(value if isinstance(value, str) else _number(value))
    return int(_provided(count, count or not value))


def _flag(value: Any) -> bool:
    return bool(_provided(value, isinstance(value, bool | np.bool_) or _number(value) in (0, 1)))


def _numbers(value: Any) -> Any:
    array = np.asarray(value)
    if array.ndim and array.dtype.kind == "U":
        array = array.astype(float)
    if array.dtype == object:
        for item in array.flat:
            _number(item)
        return array
    return _provided(
        array, array.dtype.kind in "iu" or (array.dtype.kind == "f" and not np.isnan(array).any())
    )


def _name(cls: type) -> str:
    """Return a class as a user writes it, such as blotto.Rules or pandas.DataFrame."""
    package = cls.__module__.removeprefix("gamesbook.").partition(".")[0]
    return cls.__name__ if package == "builtins" else f"{package}.{cls.__name__}"


def _shown(value: Any) -> str:
    if type(value).__name__ == "DataFrame":
        return f"a table with the columns {list(value.columns)!r:.100}"
    text = " ".join(repr(value).split())
    cut = text if len(text) <= 60 else f"{text[:57]}..."
    return cut if type(value).__module__ == "builtins" else f"the {_name(type(value))} {cut}"


_PATH = Kind("the path of a file or folder", Path)
_SIMPLE: dict[Any, Kind] = {
    Any: Kind("anything", lambda value: value),
    bool: Kind("True or False", _flag),
    int: Kind("a whole number", _whole),
    float: Kind("a number", _float),
    Fraction: Kind("a number", _number),
    str: Kind("text", _text),
    Path: _PATH,
    os.PathLike: _PATH,
    Callable: Kind("a function", lambda value: _provided(value, callable(value))),
}
_OFF_BY_DEFAULT = Kind("True or False", lambda value: value is not None and _flag(value))

Estimate = Annotated[float, Kind("a number, or NaN", functools.partial(_float, nan=True))]
OrDigits = Annotated[Item, Kind("a number", _number_or_digits)]  # for a function that also reads "3" as 3
Workers = Annotated[int, Kind("a number of workers", _workers)]
