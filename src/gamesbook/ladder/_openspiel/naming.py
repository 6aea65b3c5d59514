"""Two ways to name a state of OpenSpiel by a few integers. Either can give back the actions that lead to it."""

import hashlib
import math
import secrets
import struct
import threading
from array import array
from collections.abc import Callable
from typing import Any

from gamesbook.ladder.rules import MAX_WORDS, State

Key = Callable[
    [Any, int], object
]  # of a state and the number of choices, as opposed to rolls, that led to it


def _plain(state: Any, choices: int) -> object:
    return str(state), state.current_player()


def _timed(state: Any, choices: int) -> object:
    return str(state), state.current_player(), choices


def _with_half_move(state: Any, choices: int) -> object:
    return str(state), state.current_player(), choices % 3, choices % 3 and state.history()[-1]


# All that decides the rest of a game, by OpenSpiel's source. The others hide something from their text, such as
# the positions that may not recur, a die or the moves since a capture, so their histories are kept apart.
KEYS: dict[str, Key] = {
    **dict.fromkeys(["breakthrough", "clobber", "connect_four", "dots_and_boxes", "gomoku", "mnk"], _plain),
    **dict.fromkeys(["nim", "nine_mens_morris", "othello", "pentago", "tic_tac_toe", "y"], _plain),
    **dict.fromkeys(["havannah", "hex", "pig", "quoridor"], _timed),  # for a swap, or a limit on moves
    "amazons": _with_half_move,
}
_FOREIGN = "this is not a state of the game; reach a position by its moves"
_lock = threading.Lock()


class Histories:
    """A state holds its actions as the digits of one long number, so it needs no memory and suits any process.

    Its first integer names where those actions begin. That is the start, unless a game outgrew the state.
    """

    def __init__(self, game: Any, actions: int) -> None:
        self.base = actions + 1
        words = math.ceil(game.max_move_number() * math.log2(self.base) / 64)
        self.size = 8 * min(max(words, 1), MAX_WORDS - 1)  # in bytes
        self.layout = f"<{self.size // 8}q"
        self.start = (_hash(str(game), 8) >> 1, *struct.unpack(self.layout, bytes(self.size)))
        self.outgrown: dict[int, tuple[int, int]] = {}

    def after(self, state: State, action: int, child: Any, chosen: bool) -> State:
        """Name `child`, to which an action leads. It was `chosen` by a player, or else by chance."""
        origin, earlier = state[0], self._number(state)
        if (number := earlier * self.base + action + 1).bit_length() > 8 * self.size:
            origin, number = _hash(state, 8) >> 1, action + 1
            self.outgrown[origin] = state[0], earlier
        return (origin, *struct.unpack(self.layout, number.to_bytes(self.size, "little")))

    def history(self, state: State) -> list[int]:
        """Return the actions that lead to a state."""
        origin, number, backwards = state[0], self._number(state), []
        while number or origin != self.start[0]:
            if number:
                number, digit = divmod(number, self.base)
                backwards.append(digit - 1)
            elif origin in self.outgrown:
                origin, number = self.outgrown[origin]
            else:
                raise ValueError(_FOREIGN)
        return backwards[::-1]

    def _number(self, state: State) -> int:
        return int.from_bytes(struct.pack(self.layout, *state[1:]), "little")


class Table:
    """A state is a row in a table, which grows with every new one. States with the same key share a row."""

    def __init__(self, key: Key | None) -> None:
        self.key = key
        self.start = (secrets.randbits(62),)  # rows count from here, so that none passes for another table's
        self.rows: dict[int, int] = {}
        self.parents, self.actions, self.choices = (array("i", [0]) for _ in range(3))

    def after(self, state: State, action: int, child: Any, chosen: bool) -> State:
        """Do as `Histories.after`."""
        parent = state[0] - self.start[0]
        choices = self.choices[parent] + chosen
        key = _hash(self.key(child, choices), 15) if self.key else parent << 30 | action
        with _lock:
            if (row := self.rows.setdefault(key, len(self.parents))) == len(self.parents):
                self.parents.append(parent)
                self.actions.append(action)
                self.choices.append(choices)
        return (self.start[0] + row,)

    def history(self, state: State) -> list[int]:
        """Return the actions that first led to a state."""
        row, backwards = state[0] - self.start[0], []
        if not 0 <= row < len(self.parents):
            raise ValueError(_FOREIGN)
        while row:
            backwards.append(self.actions[row])
            row = self.parents[row]
        return backwards[::-1]


def _hash(value: object, size: int) -> int:
    return int.from_bytes(hashlib.blake2b(str(value).encode(), digest_size=size).digest())
