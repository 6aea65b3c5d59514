"""Turn a scoring function into the machine code that `kernels` call as `play`."""

import ctypes
import functools
import inspect
import re
import warnings
from collections import namedtuple
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from gamesbook._native import rows
from gamesbook._native.caching import c_function
from gamesbook._native.freezing import digest, freeze
from gamesbook._native.rewriting import rewritten
from gamesbook.blotto.refereeing.kernels import BLOCK
from gamesbook.blotto.rules import Rules

SCALE = 1e9  # whole points in a real one, so that 0.1 + 0.2 ties with 0.3
MOST_POINTS = 1e100

_SIGNATURE = "int64(CPointer(int64), CPointer(int64), CPointer(float64), CPointer(float64), int64)"
_PLAY = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_size_t] * 4, ctypes.c_int64)
# Spelt out for each castle, the tuples stay in registers, and a simple function is played on many opponents at once.
_BLOCK_SOURCE = """
def play_block(plan, troops, worth, points, count):
    mine, values, fault = as_row(({mine})), as_row(({values})), False
    for o in range(count):
        theirs = as_row(({theirs}))
        outcomes = as_row(({outcomes}))
        first, second = scoring({arguments})
        points[o], points[BLOCK + o] = np.rint(first * SCALE), np.rint(second * SCALE)
        fault |= not abs(float(first)) + abs(float(second)) < MOST_POINTS
    return fault
"""
_ROWS = Path(rows.__file__).read_bytes()  # `digest` knows an intrinsic only by its name
_machine_code: dict[str, Any] = {}
PLAY_BLOCK: Any = None  # bound by `freeze`


def _play(plan: Any, troops: Any, worth: Any, points: Any, count: int) -> int:
    try:
        return int(PLAY_BLOCK(plan, troops, worth, points, count))
    except Exception:
        return 1


def block_player(rules: Rules, tuples: bool) -> Any:
    """Return a function, fit only for compiling, that plays a block of matches by the rewritten scoring function.

    With `tuples`, its comprehensions are taken to have an item for each castle, which is quicker where it is true.
    """
    function, arguments, constants = _unwrapped(rules)
    parts = rules.units // rules.soldiers
    soldiers = "" if parts == 1 else f" / {parts}"
    whole = all(isinstance(value, int) for value in rules.values)
    items = {
        "mine": "plan[{c}]" + soldiers,
        "values": "int(worth[{c}])" if whole else "worth[{c}]",
        "theirs": "troops[{c} * BLOCK + o]" + soldiers,
        "outcomes": "int(mine[{c}] > theirs[{c}]) - int(mine[{c}] < theirs[{c}])",
    }
    spelt = {
        name: "".join(f"{item.format(c=c)}, " for c in range(rules.castles)) for name, item in items.items()
    }
    space = {
        "__name__": "block",
        "np": np,
        "as_row": rows.as_row,
        "BLOCK": BLOCK,
        "SCALE": SCALE,
        "MOST_POINTS": MOST_POINTS,
    }
    space |= constants | {"scoring": rewritten(function, rules.castles if tuples else None)}
    exec(_BLOCK_SOURCE.format(arguments=", ".join(arguments), **spelt), space)
    return space["play_block"]


def compiled(play_block: Any) -> Any:
    """Compile a `block_player`, or fetch it from memory or disk. Any exception means that it cannot be done."""
    tag = digest(_ROWS, _play, play_block)
    if tag not in _machine_code:
        with warnings.catch_warnings(action="ignore"):  # Numba's remarks on code that the reader never saw
            _machine_code[tag] = c_function(freeze(_play, tag, {"PLAY_BLOCK": play_block}), _SIGNATURE)
    return _PLAY(_machine_code[tag].address)


def fingerprint(rules: Rules) -> str:
    """Return a hash that changes with the scoring function's code, helpers and constants."""
    function, _, constants = _unwrapped(rules)
    return digest(function, list(constants.values()))


def cause_of(error: Exception) -> str:
    """Return the line of a compiler's message that says what it could not do."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    if "use of yield" in text:
        return (
            "it has a generator that could not be made a loop, which takes a source in a file or a notebook"
        )
    if unknown := re.search(r"Untyped global name '(\w+)'", text):
        return f"Numba cannot use {unknown[1]}"
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    return re.sub(r" at 0x\w+", "", lines[0]).rstrip(".:")[:160] if lines else type(error).__name__


def _unwrapped(rules: Rules) -> tuple[FunctionType, list[str], dict[str, Any]]:
    """Return the plain function inside a partial, method or object, its arguments by name, and those that are fixed."""
    function: Any = rules.scoring
    varying = {
        object(): name for name in ("outcomes", "values", "mine", "theirs")[: 4 if rules.sees_soldiers else 2]
    }
    given: list[Any] = list(varying)
    named: dict[str, Any] = {}
    while not isinstance(function, FunctionType):
        if isinstance(function, functools.partial):
            function, given, named = function.func, [*function.args, *given], function.keywords | named
        elif isinstance(function, MethodType):
            settings = {name: value for name, value in vars(function.__self__).items() if name[0] != "_"}
            record: Any = namedtuple("Settings", settings)  # type: ignore[misc]
            function, given = function.__func__, [record(**settings), *given]
        elif hasattr(function, "py_func") or hasattr(function, "cache_info"):
            function = function.__wrapped__
        elif isinstance(function.__call__, MethodType):
            function = function.__call__
        else:
            raise TypeError("it is not written in Python")
    bound = inspect.signature(function, follow_wrapped=False).bind(*given, **named)
    bound.apply_defaults()
    values = [*bound.args, *bound.kwargs.values()]
    names = [varying[value] if type(value) is object else f"fixed_{n}" for n, value in enumerate(values)]
    return (
        function,
        names,
        {name: value for name, value in zip(names, values, strict=True) if type(value) is not object},
    )
