"""Every state that can follow a position, and the moves between them, found within limits on memory and time."""

import math
import threading
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.checks import check_time_limit, whole_number
from gamesbook._core.jobs import progress_bar
from gamesbook.ladder._engine import graph
from gamesbook.ladder._engine.compiler import Words, compiled, fingerprint, interruptible
from gamesbook.ladder._engine.positions import NO_END, ONGOING, RESULT
from gamesbook.ladder.positions import Position, unfinished
from gamesbook.ladder.rules import MAX_PLIES, Game

Answer = TypeVar("Answer")

MAX_STATES = 200_000_000
_STEP = 1 << 20  # the most moves, or states, in one call of a kernel
_WORDS = 1 << 22  # and the most integers in those states


class TooLarge(ValueError):
    """A game needs more states, or more time, than were allowed.

    Attributes
    ----------
    states : int
        How many states had been found.
    plies : int
        Every state within this many plies was among them.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> from gamesbook.ladder.solver import TooLarge
    >>> try:
    ...     ladder.solve(ladder.game("tic_tac_toe"), max_states=100)
    ... except TooLarge as error:
    ...     print(error.plies)
    2
    """

    def __init__(self, message: str, states: int = 0, plies: int = 0) -> None:
        super().__init__(message)
        self.states, self.plies = states, plies


class States:
    """The states that can follow a `root` within the game's cap, numbered in order of their distance from it.

    The first ``within[n]`` can be reached in n plies. The moves of a state lead to the states
    ``targets[ends[state]:ends[state + 1]]``, and have `odds` if chance picks them.
    """

    def __init__(self, game: Game | Position, max_states: int, time_limit: float | None) -> None:
        self._most = whole_number(max_states, "max_states", 1, MAX_STATES)
        self._seconds, self._began = check_time_limit(time_limit), time.monotonic()
        self.rules = compiled(game.game if isinstance(game, Position) else game)
        self.root = unfinished(game)
        if self.rules.row(self.root)[RESULT] != ONGOING or self.left(self.root) < 1:
            raise ValueError("The game is over in this position. Make positions with ladder.position.")
        self.count, self.finished, self.within = 1, 0, [1]
        self.ends, self.targets, self.odds = (
            np.zeros(1, np.int64),
            np.empty(0, np.int32),
            np.empty(0, np.int32),
        )
        self.stop = np.zeros(1, bool)  # kernels return early once it is set
        self._rows = np.array([[self.root.player, *self.root.state]], np.int64)
        self._table, self._step = np.empty(0, np.int32), min(_STEP, _WORDS // self._rows.size)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"rules": None}  # machine code cannot be pickled

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, rules=compiled(state["root"].game))

    def in_time(self, work: Callable[[], Answer]) -> Answer:
        """Return ``work()``, and set `stop` at the time limit or on Ctrl-C."""
        seconds = self._began + self._seconds - time.monotonic()
        alarm = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.stop.fill, [True])
        alarm.start()
        try:
            answer: Answer = interruptible(lambda _: work(), self.stop)
        finally:
            alarm.cancel()
            alarm.join()
        self.stop[0] = False
        return answer

    def check_time(self) -> None:
        """Raise TooLarge if `stop` is set, since a kernel may then have left its work half done."""
        if self.stop[0]:
            raise self.too_large(
                f"needs over {self._seconds:g} s, counting any compiling, and has at least {self.count:,} "
                "states. Raise time_limit."
            )

    def too_large(self, reason: str) -> TooLarge:
        """Return the error for giving up now."""
        return TooLarge(f"{self.root.game.name} {reason}", self.count, len(self.within) - 1)

    def explore(self) -> Iterator[tuple[int, int]]:
        """Search breadth first. Yield the first and the end of each run of new states."""
        rules, done, left = self.rules, 0, self.left(self.root)
        scratch, widest = np.zeros((2, len(rules.start)), np.int64), 64 * (len(rules.start) - rules.masks)
        with progress_bar(desc=rules.game.name, unit=" states", unit_scale=True) as bar:
            while done < self.count and len(self.within) <= left:
                old, last = self.count, min(self.within[-1], done + self._step // widest)
                self._reserve(last, int(self.ends[done]), (last - done) * widest)
                arrays, to_cap = (self._rows, self.ends, self.odds), len(self.within) == left
                fault = graph.expand(rules.advance, scratch, arrays, done, last, old, to_cap, self.stop)
                self.check_time()
                rules.check(NO_END if len(self.within) > MAX_PLIES + 1 else fault, scratch[1])
                found = self.targets[self.ends[done] : self.ends[last]]
                self._rehash(old + len(found))
                known = graph.merge(self._table, self._rows, old, found)
                bar.update(known - old)
                done, self.count = last, known
                self.finished += int((self._rows[old:known, 0] >= graph.FINISHED).sum())
                yield old, known
                if known > self._most:
                    raise self.too_large(
                        f"has over {self._most:,} states. Raise max_states, if there is memory."
                    )
                if done == self.within[-1]:
                    self.within.append(known)
        _grow(self.ends, self.count + 1)
        self.ends[done : self.count + 1] = self.ends[done]

    def left(self, here: Position) -> float:
        """Return the plies from a position to the cap, or infinity."""
        return (self.root.game.cap or math.inf) - len(here.history)

    def tags(self) -> NDArray[np.int8]:
        """Return each state's tag, as `graph` defines it."""
        return self.tabulate(lambda run: self._rows[run, 0], np.int8)

    def tabulate(self, values: Callable[[slice], Any], dtype: Any, *shape: int) -> NDArray[Any]:
        """Return an array with an entry for each state, from the `values` of one run of them at a time."""
        table = np.empty((self.count, *shape), dtype)
        for run in self._runs(self.count):
            table[run] = values(run)
        return table

    def results(self, first: int, last: int) -> Words:
        """Return the first player's result in a run of states, with 0 for those that are not finished."""
        tags = self._rows[first:last, 0]
        return np.where(tags < graph.FINISHED, 0, tags // 2 + ONGOING - 1)

    def find(self, positions: Words) -> Words:
        """Return the number of each position's state, or `graph.EMPTY`."""
        found: Words = graph.find(self._table, self._rows, self.count, positions)
        return found

    def covers(self, here: Position) -> bool:
        """Tell whether everything that can follow an unfinished position is listed."""
        if here.game is not self.root.game and fingerprint(here.game) != fingerprint(self.root.game):
            return False
        state = int(self.find(self.rules.row(here)[None])[0])
        soonest = self.left(self.root) - bisect_right(self.within, state)
        return state != graph.EMPTY and 1 <= self.left(here) <= soonest

    def reach(self, state: int) -> Position:
        """Return a state's position, by a shortest way from the root."""
        choices = []
        for depth in range(bisect_right(self.within, state), 0, -1):
            low, high = ([0, *self.within[max(depth - 2, 0) : depth]])[-2:]
            ends = self.ends[low : high + 1]
            edge = ends[0] + np.argmax(self.targets[ends[0] : ends.max()] == state)
            state = low + int(np.argmax(ends > edge)) - 1
            choices.append(edge - self.ends[state])
        row, history = self.rules.row(self.root), list(self.root.history)
        for choice in reversed(choices):
            self.check_time()
            history.append(self.rules.moves(row)[choice])
            row = self.rules.after(row, history[-1])
        return self.rules.position(row, history)

    def _runs(self, length: int) -> Iterator[slice]:
        """Cut a long job into short ones, and check the time before each."""
        for first in range(0, length, self._step):
            self.check_time()
            yield slice(first, min(first + self._step, length))

    def _reserve(self, expanded: int, moves: int, more: int) -> None:
        """Make room for `more` moves, each to a new state."""
        _grow(self._rows, self.count + more + 1)
        _grow(self.ends, expanded + 1)
        _grow(self.targets, moves + more)
        _grow(self.odds, moves + more if self.root.game.odds else 0)
        self.odds[moves : moves + more] = 0

    def _rehash(self, states: int) -> None:
        """Make sure that so many states would fill no more than two thirds of the hash table."""
        if 3 * states > 2 * len(self._table):
            self._table = np.empty(
                1 << (2 * states).bit_length(), np.int32
            )  # frees the old one before it is filled
            for run in self._runs(len(self._table)):
                self._table[run] = graph.EMPTY
            for run in self._runs(self.count):
                graph.merge(self._table, self._rows, run.start, np.empty(run.stop - run.start, np.int32))


def _grow(array: NDArray[np.integer], length: int) -> None:
    """Lengthen an array in place. The new part holds anything."""
    if len(array) < length:
        array.flags.writeable = False  # or NumPy would fill it with zeros, which can take seconds
        array.resize((length + length // 4, *array.shape[1:]), refcheck=False)
        array.flags.writeable = True
