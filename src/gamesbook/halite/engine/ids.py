"""Kaggle's names for units and orders, and the numbers that stand for them in arrays."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from gamesbook.halite.engine.board import Ints, Move
from gamesbook.halite.engine.kernels import IDS_PER_STEP, SPAWN

UNKNOWN = -1
WORDS = {move.value: move.name for move in Move if move != Move.STAY} | {SPAWN: "SPAWN"}
ORDERS = {word: order for order, word in WORDS.items()}

Actions = dict[str, str]


@lru_cache(maxsize=1 << 14)
def unit_number(name: str) -> int:
    """Return the number for an id such as "12-3", or UNKNOWN if Kaggle would never give that id."""
    match = re.fullmatch(r"(0|[1-9][0-9]{0,3})-([1-9][0-9]{0,2})", name)
    return int(match[1]) * IDS_PER_STEP + int(match[2]) if match else UNKNOWN


@lru_cache(maxsize=1 << 14)
def unit_name(number: int) -> str:
    """Return Kaggle's id for a unit's number."""
    return "{}-{}".format(*divmod(number, IDS_PER_STEP))


def to_log(actions: Sequence[Sequence[Actions | None]], players: int) -> Ints:
    """Return ``actions[step][seat]`` as rows of (step, seat, unit's number, order)."""
    if any(len(step) != players for step in actions):
        raise ValueError(f"Every step needs the actions of {players} players.")
    given = [each or {} for step in actions for each in step]
    step, seat = np.divmod(np.repeat(np.arange(len(given)), list(map(len, given))), players)
    numbers = np.fromiter(map(unit_number, chain.from_iterable(given)), np.int32, len(step))
    try:
        words = chain.from_iterable(map(dict.values, given))
        orders = np.fromiter(map(ORDERS.__getitem__, words), np.int32, len(step))
    except KeyError as error:
        raise ValueError(f"{error} is not an action. Use one of {', '.join(ORDERS)}.") from None
    return np.stack([step, seat, numbers, orders], axis=1, dtype=np.int32)


def from_log(log: Ints, steps: int, players: int) -> list[list[dict[str, str]]]:
    """Return a log as ``actions[step][seat]``."""
    actions: list[list[dict[str, str]]] = [[{} for _ in range(players)] for _ in range(steps)]
    for step, seat, number, order in log[log[:, 2] != UNKNOWN].tolist():
        actions[step][seat][unit_name(number)] = WORDS[order]
    return actions
