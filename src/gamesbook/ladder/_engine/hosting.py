"""Searches and games by the UCT of the library that hosts a game."""

import math
import random
import time
from typing import Any

from gamesbook.ladder._engine.compiler import Compiled, Words
from gamesbook.ladder._engine.halting import Flag, watched
from gamesbook.ladder._engine.positions import COUNT, HEADER, LEFT, ONGOING, PLAYER, RESULT
from gamesbook.ladder._engine.rolls import roll
from gamesbook.ladder.rules import Tried

_LONG_ENOUGH = 0.05  # seconds of search, by which to judge a longer one
_MARGIN = 2  # how many times slower a search may be than the slowest so far


def search(rules: Compiled, row: Words, iterations: int, exploration: float, rng: random.Random) -> Tried:
    """Return the moves that the host tried, in a random order."""
    game: Any = rules.game
    state = getattr(game.start, "_make", tuple)(row[HEADER : rules.masks].tolist())
    plies_left = int(row[LEFT]) if game.cap else None
    tried = game.search(state, plies_left, iterations, exploration, rng.getrandbits(31))
    tried = [(int(move), int(visits), int(points)) for move, visits, points in tried if visits]
    if not tried or not {move for move, _, _ in tried} <= set(rules.moves(row)):
        raise ValueError(
            f"In {game.name}, search returned {tried!r:.200} in state {state}. It must visit some legal moves."
        )
    rng.shuffle(tried)
    return tuple(tried)


def favourite(tried: Tried) -> int:
    """Return the most visited move. Ties go to the most points, and then to the first."""
    return max(tried, key=lambda each: each[1:])[0]


class Host:
    """Plays games until `stop` is raised. Not every search can be stopped, so none begins that may pass `deadline`."""

    def __init__(self, rules: Compiled, exploration: float, stop: Flag, deadline: float) -> None:
        self.rules, self.exploration, self.stop, self.deadline = rules, exploration, stop, deadline
        self._timed, self._seconds = 1, 0.0  # the iterations of the largest search, and how long it took
        self._pace = 0.0  # the most seconds an iteration, in any search that was long enough to judge by

    def play(self, trail: Words, iterations: Words, seed: int) -> list[int] | None:
        """Play on from ``trail[0]`` and fill in `trail`. Return the moves, or None if the game was abandoned."""
        rng, moves = random.Random(seed % 2**64), list[int]()
        while (row := trail[len(moves)])[RESULT] == ONGOING:
            budget = int(iterations[row[PLAYER]])
            if self.stop[0]:
                return None
            if row[COUNT] < 0:
                move = roll(self.rules, row, rng)
            elif budget == 1 or row[COUNT] == 1:
                move = rng.choice(self.rules.moves(row))
            elif self._has_time(row, budget):
                move = favourite(self._search(row, budget, rng))
                if self.stop[0]:  # the search may have been cut short
                    return None
            else:
                return None
            moves.append(move)
            trail[len(moves)] = self.rules.after(row, move)
        return moves

    def _has_time(self, row: Words, iterations: int) -> bool:
        if self.deadline == math.inf:
            return True
        while self._seconds < _LONG_ENOUGH and 8 * self._timed < iterations:
            self._search(row, 4 * self._timed, random.Random(0))
        pace = max(self._pace, self._seconds / self._timed)
        return time.time() + _MARGIN * pace * iterations < self.deadline

    def _search(self, row: Words, iterations: int, rng: random.Random) -> Tried:
        began = time.monotonic()
        tried: Tried = watched(
            lambda _: search(self.rules, row, iterations, self.exploration, rng), self.stop
        )
        if (seconds := time.monotonic() - began) >= _LONG_ENOUGH:
            self._pace = max(self._pace, seconds / iterations)
        if iterations >= self._timed:
            self._timed, self._seconds = iterations, seconds
        return tried
