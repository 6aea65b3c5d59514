"""The value of every state: `Results` for a game without chance, and `Expectations` for one with it."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.jobs import progress
from gamesbook.ladder._engine import bounds
from gamesbook.ladder._engine.compiler import Words
from gamesbook.ladder._engine.graph import FINISHED, settle
from gamesbook.ladder._engine.positions import ONGOING, PLAYER, RESULT
from gamesbook.ladder._engine.states import States
from gamesbook.ladder.positions import Position
from gamesbook.ladder.rules import MAX_PLIES

Floats = NDArray[np.float64]
Appraisal = tuple[Words | Floats, Floats, float]  # values, plies to a win or NaN, and a bound on the error

MAX_ERROR = 1e-6
_COMPONENTS = 1024  # in one call of a kernel


class Results:
    """Who wins from each state, and how soon. The table knows no cap: a win that comes too late is a draw."""

    def __init__(self, graph: States) -> None:
        deque(graph.explore(), maxlen=0)
        self.graph = graph
        self._results, self._plies = np.empty(graph.count, np.int8), np.empty(graph.count, np.int32)
        settle(graph.tags(), graph.ends, graph.targets, self._results, self._plies, graph.stop)
        graph.check_time()
        graph.ends, graph.targets = np.empty(0, np.int64), np.empty(0, np.int32)  # most of the memory

    def judge(self, positions: Words, played: Words | int) -> tuple[Words, Words]:
        """Return the first player's value of positions reached after `played` plies, and the plies to a win."""
        states, over = self.graph.find(positions), positions[:, RESULT] != ONGOING
        plies = np.where(over, 0, self._plies[states]).astype(np.int64)
        values = np.where(over, positions[:, RESULT], self._results[states]) - 1
        return np.where(played + plies <= (self.graph.root.game.cap or np.inf), values, 0), plies

    def appraise(self, here: Position) -> Appraisal:
        """Judge a position, and then each of its moves."""
        row = self.graph.rules.row(here)
        positions = np.array([row, *self._options(row)])
        steps = np.arange(len(positions)).clip(max=1)
        values, plies = self.judge(positions, len(here.history) + steps)
        return values, np.where(values, plies + steps, np.nan), 0

    def line(self, here: Position) -> tuple[int, ...]:
        """Return perfect play from a position, until the game ends or, if it has no cap, comes round again."""
        rules, line, seen = self.graph.rules, [], set()
        row, played = rules.row(here), len(here.history)
        while row[RESULT] == ONGOING and played < (here.game.cap or MAX_PLIES - 1):
            if (state := self.graph.find(row[None])[0]) in seen and not here.game.cap:
                break
            seen.add(state)
            options, played = np.array(self._options(row)), played + 1
            values, plies = self.judge(options, played)
            gains = values * (1 - 2 * row[PLAYER])
            best = np.lexsort((gains * plies, -gains))[0]
            line.append(rules.moves(row)[best])
            row = options[best]
        return tuple(line)

    def _options(self, row: Words) -> list[Words]:
        options = []
        for move in self.graph.rules.moves(row):
            self.graph.check_time()
            options.append(self.graph.rules.after(row, move))
        return options


class Expectations:
    """A lower and an upper bound on the first player's expected result from each state."""

    def __init__(self, graph: States) -> None:
        deque(graph.explore(), maxlen=0)
        self.graph, self._moves = graph, (graph.tags(), graph.ends, graph.targets, graph.odds)
        self._bounds = graph.tabulate(self._first_bounds, float, 2)
        if not graph.root.game.cap:
            self._close_in()

    def appraise(self, here: Position) -> Appraisal:
        """Judge a position, and then each of its moves."""
        graph = self.graph
        state = graph.find(graph.rules.row(here)[None])[0]
        now, then = self._before_cap(int(graph.left(here))) if here.game.cap else (self._bounds,) * 2
        low, high = np.vstack([now[state], then[graph.targets[graph.ends[state] : graph.ends[state + 1]]]]).T
        error = float((high - low).max())  # twice what a midpoint needs, which covers its rounding
        if error > MAX_ERROR:
            raise graph.too_large(
                f"has a value from {low[0]:.6f} to {high[0]:.6f}, but some ending is too rare for the values of "
                "all moves to settle. Give the game a cap, or odds that are less extreme."
            )
        return (low + high) / 2, np.full(len(low), np.nan), error

    def _first_bounds(self, run: slice) -> Words:
        doubt = (self._moves[0][run] < FINISHED) & (not self.graph.root.game.cap)
        results = self.graph.results(run.start, run.stop)
        return np.column_stack([results - doubt, results + doubt])

    def _close_in(self) -> None:
        graph = self.graph
        order, starts = bounds.components(graph.ends, graph.targets, graph.count, graph.stop)
        floors = graph.tabulate(lambda _: np.nan, float)
        for first in progress(range(0, len(starts) - 1, _COMPONENTS), "Values"):
            some = starts[first : first + _COMPONENTS + 1]
            bounds.close_in(self._moves, order, some, self._bounds, floors, graph.stop)
            graph.check_time()
        graph.check_time()

    def _before_cap(self, plies: int) -> tuple[Floats, Floats]:
        """Return the bounds with so many plies left, and with one fewer, by working back from the cap."""
        graph = self.graph
        now, then = (graph.tabulate(lambda run: self._bounds[run], float, 2) for _ in range(2))
        for left in progress(range(1, plies + 1), "Values"):
            now, then = then, now
            reachable = graph.within[min(int(graph.left(graph.root)) - left, len(graph.within) - 1)]
            changed = bounds.step_back(self._moves, reachable, then, now, graph.stop)
            graph.check_time()
            if not changed:
                break
        return now, then
