"""Exact values by retrograde analysis, and how far UCT falls short of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.ladder._engine.compiler import compiled
from gamesbook.ladder._engine.states import States
from gamesbook.ladder.matches import MAX_GAMES
from gamesbook.ladder.rules import Game
from gamesbook.ladder.uct import EXPLORATION, Tree, check_exploration, check_iterations, seeds

MAX_STATES = 200_000_000
NEAR_PERFECT_GAMES, FLAWED_GAMES_ALLOWED = 100, 5


@checked_except("exploration")
@dataclass(frozen=True, eq=False)
class Solution:
    """A game under perfect play.

    Attributes
    ----------
    value : int
        1 if the first player wins, 0 for a draw, and -1 if the second player wins.
    plies : int or None
        How long a win takes, if the winner hurries and the loser delays.
    winning_moves : tuple of int
        The first moves that win.
    states : int
        The pairs of a state and a player to move that can be reached.
    finished : int
        How many of those end the game.
    moves : pandas.DataFrame
        For each first ``move``: its ``label``, and the ``value`` and ``plies`` of the game that it begins.
    """

    value: int
    plies: int | None
    winning_moves: tuple[int, ...]
    states: int
    finished: int
    moves: pd.DataFrame = field(repr=False)
    _states: States = field(repr=False)

    def flawless(
        self, iterations: int, seed: int = 0, *, games: int = 100, exploration: float = EXPLORATION
    ) -> float:
        """Return the share of UCT's games against itself in which no move changes the exact value.

        >>> from gamesbook import ladder
        >>> solution = ladder.solve(ladder.game("tic_tac_toe"))
        >>> solution.flawless(1) < 0.1 < 0.9 < solution.flawless(2000)
        True
        """
        games = whole_number(games, "games", 1, MAX_GAMES)
        return 1 - sum(self._flaws(iterations, seed, games, exploration)) / games

    def near_perfect(
        self, max_iterations: int, seed: int = 0, *, exploration: float = EXPLORATION
    ) -> int | None:
        """Return the first of 1, 2, 4, 8... iterations at which 95 of 100 games are `flawless`, or else None."""
        for power in range(check_iterations(max_iterations, "max_iterations").bit_length()):
            flawed = filter(None, self._flaws(2**power, seed, NEAR_PERFECT_GAMES, exploration))
            if not any(islice(flawed, FLAWED_GAMES_ALLOWED, None)):
                return int(2**power)
        return None

    def _flaws(self, iterations: int, seed: int, games: int, exploration: float) -> Iterator[bool]:
        iterations = check_iterations(iterations)
        tree = Tree(self._states.rules, iterations, check_exploration(exploration))
        for luck in progress(seeds(games, whole_number(seed, "seed", 0), iterations)[:, None], "Games"):
            _, trail = tree.play(np.full((1, 2), iterations), luck)
            yield bool((self._states.judge(trail, np.arange(len(trail)))[0] != self.value).any())


def solve(game: Game, max_states: int = 10_000_000) -> Solution:
    """Return a game's result under perfect play, by listing its states and working back from the finished ones.

    Play that can go round for ever is a draw, and so is a win that would come after the game's cap.

    Parameters
    ----------
    game : Game
        The game.
    max_states : int
        Raise ValueError on finding more states than this. Each takes about 100 bytes.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> ladder.solve(ladder.game("achi"))
    Solution(value=1, plies=11, winning_moves=(4,), states=5724, finished=1004)
    """
    max_states, rules = whole_number(max_states, "max_states", 1, MAX_STATES), compiled(game)
    states, first_moves = States(rules, max_states), rules.moves(rules.start)
    positions = np.array([rules.start, *(rules.after(rules.start, move) for move in first_moves)])
    played = np.arange(len(positions)).clip(max=1)
    values, plies = states.judge(positions, played)
    moves = pd.DataFrame(
        {
            "label": [game.label(move) for move in first_moves],
            "value": values[1:],
            "plies": np.where(values, plies + played, np.nan)[1:],
        },
        pd.Index(first_moves, name="move"),
    )
    winning = tuple(moves.index[moves["value"] == 1].tolist())
    length = int(plies[0]) if values[0] else None
    return Solution(int(values[0]), length, winning, states.count, states.finished, moves, states)
