"""Tell a reader why their rules run in plain Python, where the obstacle is, and what would remove it."""

import linecache
import re
from pathlib import Path
from types import FunctionType

from gamesbook._native.watching import Snapshot, lines_of
from gamesbook.ladder._engine.interpreting import quoted
from gamesbook.ladder.rules import Game

_GENERAL = (
    "Use only integers, tuples, NumPy arrays and plain functions, and return the same shape every time."
)
_TABLE = "Keep a table in a NumPy array, indexed by numbers, and a set of cells as the bits of an integer."
_PLAIN = "Make it a plain function, which takes its options from the function around it."
_REMEDIES = {  # by a pattern in Numba's message
    r"use of yield": "Replace each generator expression, such as any(... for ...), with a for loop.",
    r"IMPORT_NAME": "Move imports out of the rules.",
    r"attribute 'mask'|global name 'mask'": "Call bits.mask outside the rules, to make a constant.",
    r"<class 'tuple'>": "Write a tuple out item by item, or change one item of it with gamesbook.ladder.bits.replace.",
    r"_lru_cache_wrapper": "Remove the cache: compiled code is quicker without it.",
    r"<class '(method|functools.partial)'>": _PLAIN,
    r"<class '(dict|set|frozenset|collections\.\w+)'>|DictType|(SET|MAP)_ADD": _TABLE,
    r"attribute 'bit_count'": "Count bits with bits.count.",
    r"Int value is too large": "Keep every constant below 2**63.",
}


class SlowRulesWarning(UserWarning):
    """The rules of a game cannot be compiled, so they run in plain Python. The results are the same."""


def obstacle(game: Game, snapshot: Snapshot, error: Exception) -> str:
    """Return the part of a notice that depends only on the rules, given the `error` of compiling them."""
    for name in ("moves", "play", "odds"):
        rule = getattr(game, name)
        if rule is not None and not isinstance(getattr(rule, "py_func", rule), FunctionType):
            return f"The obstacle is that {name} is a {type(rule).__name__}{_origin(rule)}. {_PLAIN}"
    message = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    remedy = next((remedy for sign, remedy in _REMEDIES.items() if re.search(sign, message)), _GENERAL)
    return f"The obstacle is at {_line_at_fault(game, snapshot, message)}. {remedy}"


def notice(game: Game, obstacle: str) -> str:
    """Return the text of the warning."""
    return (
        f"The rules of {game.name} cannot be compiled, so they run in plain Python: with the same results, but "
        f"about 100 times as slowly, and on one core. {obstacle} Or accept the cost with Game(..., compile=False)."
    )


def _line_at_fault(game: Game, snapshot: Snapshot, message: str) -> str:
    """Return the first of the reader's lines that Numba names, or else the start of the rule that it does."""
    own = {
        (Path(each.__code__.co_filename).resolve(), line): each.__code__.co_filename
        for each in snapshot.functions
        for line in lines_of(each)
    }
    for file, line in re.findall(r'(?:File "| at )([^"\n]*?)(?:", line | \((?=\d+\)))(\d+)', message):
        if (place := (Path(file).resolve(), int(line))) in own:  # Numba may give a relative path
            return quoted(own[place], int(line))
    engine = "".join(
        linecache.getline(file, int(line)) for file, line in re.findall(r"at (.*) \((\d+)\)", message)
    )
    name = "moves" if "MOVES" in engine else "odds" if "ODDS" in engine and game.odds else "play"
    return f"{name}{_origin(getattr(game, name))}"


def _origin(rule: object) -> str:
    """Say where the function behind a method, a partial, a cache or an object begins."""
    inner = [getattr(rule, name, None) for name in ("py_func", "func", "__wrapped__")]
    for function in (*inner, rule, type(rule).__call__):
        if code := getattr(function, "__code__", None):
            return f", from {quoted(code.co_filename, code.co_firstlineno)}"
    return ""
