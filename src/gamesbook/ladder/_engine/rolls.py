"""The odds of a position in which chance moves, for code that is not a kernel."""

import random

from gamesbook.ladder._engine.compiler import Compiled, Words
from gamesbook.ladder._engine.positions import COUNT, ROLL, WEIGH


def odds(rules: Compiled, row: Words) -> list[int]:
    """Return the odds of each legal move."""
    return [rules.advance(row.ctypes.data, row.ctypes.data, move, WEIGH) for move in rules.moves(row)]


def roll(rules: Compiled, row: Words, rng: random.Random) -> int:
    """Return a move, picked by the odds."""
    move: int = rules.advance(row.ctypes.data, row.ctypes.data, int(rng.random() * -row[COUNT]), ROLL)
    rules.check(min(move, 0), row)
    return move
