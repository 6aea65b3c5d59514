"""Every state that a game can reach, with its exact result."""

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from gamesbook.ladder._engine import graph
from gamesbook.ladder._engine.compiler import Compiled, Words, interruptible
from gamesbook.ladder._engine.positions import NO_END, ONGOING, RESULT
from gamesbook.ladder.rules import MAX_PLIES

_STEP = 1 << 20  # the most moves, or states, in one call of a kernel


class TooLarge(ValueError):
    """A game has more states than the solver was allowed."""


class States:
    """The solved states of a game, as far as its cap."""

    def __init__(self, rules: Compiled, most: int) -> None:
        self.rules, self.count = rules, 1
        self._rows = np.array([[0, *rules.game.start]], np.int64)
        self._table = np.empty(0, np.int32)
        ends, targets = self._explore(most)
        tags = self._rows[: self.count, 0].astype(np.int8)
        self.finished = int((tags >= 2).sum())
        self._results, self._plies = np.empty(self.count, np.int8), np.empty(self.count, np.int32)
        interruptible(graph.settle, np.zeros(1, bool), tags, ends, targets, self._results, self._plies)

    def judge(self, positions: Words, played: Words) -> tuple[Words, Words]:
        """Return the first player's value of positions reached after `played` plies, and the plies to a win."""
        at_cap = (positions[:, RESULT] == 1) & (played == self.rules.game.cap)  # the table knows no cap
        rows = graph.find(self._table, self._rows, self.count, positions)
        plies = np.where(at_cap, 0, self._plies[rows]).astype(np.int64)
        in_time = played + plies <= (self.rules.game.cap or np.inf)
        return np.where(in_time & ~at_cap, self._results[rows] - 1, 0).astype(np.int64), plies

    def _explore(self, most: int) -> tuple[Words, NDArray[np.int32]]:
        """Search breadth first. Return the moves between states, as a compressed sparse matrix."""
        rules, game = self.rules, self.rules.game
        ends, targets = np.zeros(1, np.int64), np.empty(0, np.int32)
        scratch, widest = np.zeros((2, len(rules.start)), np.int64), 64 * (len(rules.start) - rules.masks)
        done, frontier, depth = 0, 1, 0
        with tqdm(desc=game.name, unit=" states", unit_scale=True, delay=2, leave=False) as bar:
            while done < self.count and depth != game.cap:
                last = min(frontier, done + _STEP // widest)
                self._reserve(self.count + (last - done) * widest + 1)
                _grow(ends, last + 1)
                _grow(targets, int(ends[done]) + (last - done) * widest)
                known = graph.expand(
                    rules.advance, scratch, self._table, self._rows, ends, targets, done, last, self.count
                )
                rules.check(NO_END if depth > MAX_PLIES else min(known, ONGOING), scratch[1])
                if known > most:
                    raise TooLarge(
                        f"{game.name} has over {most:,} states. Raise max_states, if there is memory."
                    )
                bar.update(last - done)
                done, self.count = last, known
                if done == frontier:
                    frontier, depth = known, depth + 1
        _grow(ends, self.count + 1)
        ends[done:] = ends[done]
        return ends, targets

    def _reserve(self, states: int) -> None:
        _grow(self._rows, states)
        if 3 * states > 2 * len(self._table):
            self._table = np.full(1 << (2 * states).bit_length(), graph.EMPTY, np.int32)
            for first in range(0, self.count, _STEP):
                graph.index(self._table, self._rows, first, min(first + _STEP, self.count))


def _grow(array: NDArray[np.integer], length: int) -> None:
    if len(array) < length:
        array.resize((length + length // 4, *array.shape[1:]), refcheck=False)
