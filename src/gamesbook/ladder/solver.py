"""Exact values, and how far UCT falls short of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.ladder._engine.states import States
from gamesbook.ladder._engine.states import TooLarge as TooLarge
from gamesbook.ladder._engine.values import Expectations, Results
from gamesbook.ladder.matches import MAX_GAMES
from gamesbook.ladder.positions import Position, labels, unfinished
from gamesbook.ladder.rules import Game
from gamesbook.ladder.uct import EXPLORATION, Tree, check_exploration, check_iterations, seeds

NEAR_PERFECT_GAMES, FLAWED_GAMES_ALLOWED = 100, 5


@checked_except("exploration")
@dataclass(frozen=True, eq=False)
class Solution:
    """A game under perfect play, from its start or from some position.

    Attributes
    ----------
    value : int or float
        1 if the first player wins, 0 for a draw, and -1 if the second player wins. With chance it is the first
        player's expected result, from -1 to 1.
    plies : int or None
        How many more plies a win takes, if the winner hurries and the loser delays. None for a draw, or with chance.
    winning_moves : tuple of int
        The moves after which the player to move is sure to win.
    states : int
        The pairs of a state and a player to move that `solve` could reach.
    finished : int
        How many of those end the game.
    moves : pandas.DataFrame
        For each legal ``move``: its ``label``, and the ``value`` and ``plies`` of the game that it begins.
    error : float
        A proved bound on how far any of these values is from the truth. It is 0 without chance.
    """

    value: float
    plies: int | None
    winning_moves: tuple[int, ...]
    states: int
    finished: int
    moves: pd.DataFrame = field(repr=False)
    _states: Results | Expectations = field(repr=False)
    error: float = field(default=0, repr=False)
    _position: Position | None = field(default=None, repr=False)

    @property
    def position(self) -> Position:
        """Where play begins."""
        return self._position or self._states.graph.root

    @property
    def best_moves(self) -> tuple[int, ...]:
        """The moves that keep the `value`, to within the `error`. There are none where chance picks the move."""
        keeps = (self.moves["value"] - self.value).abs() <= 2 * self.error
        return () if self.position.odds else tuple(self.moves.index[keeps].tolist())

    @cached_property
    def line(self) -> tuple[int, ...]:
        """The moves of one game of perfect play, in which the winner hurries and the loser delays.

        A draw that could go on for ever stops where a position first comes round again. With chance it is empty.

        >>> from gamesbook import ladder
        >>> solution = ladder.solve(ladder.game("hexapawn"))
        >>> solution.position.after(*solution.line).status
        'The second player has won.'
        """
        return self._states.line(self.position) if isinstance(self._states, Results) else ()

    def at(self, position: Position) -> "Solution":
        """Return the solution from a later position, without listing the states again.

        It is a look-up, unless the game has both chance and a cap.

        >>> from gamesbook import ladder
        >>> solution = ladder.solve(ladder.game("tic_tac_toe"))
        >>> solution.at(solution.position.after(4, 1)).winning_moves
        (0, 2, 3, 5, 6, 8)
        """
        if not (isinstance(position, Position) and self._states.graph.covers(unfinished(position))):
            raise ValueError(
                f"position must be one that can follow where {self.position.game.name} was solved from. "
                "Make it with solution.position.after(...), or else call solve(position)."
            )
        return _solution(self._states, position, position.moves)

    def flawless(
        self, iterations: int, seed: int = 0, *, games: int = 100, exploration: float = EXPLORATION
    ) -> float:
        """Return the share of UCT's games against itself in which no move changes the exact value.

        A game with chance is refused, since luck alone changes its value.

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
        iterations, here, rules = check_iterations(iterations), self.position, self._states.graph.rules
        if not isinstance(self._states, Results):
            raise ValueError(
                f"{here.game.name} has chance, so even flawless play changes its value. "
                "To judge a move, compare it with solution.at(position).best_moves."
            )
        tree = Tree(rules, iterations, check_exploration(exploration))
        for luck in progress(seeds(games, whole_number(seed, "seed", 0), iterations)[:, None], "Games"):
            _, trail = tree.play(np.full((1, 2), iterations), luck, rules.row(here))
            values, _ = self._states.judge(trail, len(here.history) + np.arange(len(trail)))
            yield bool((values != self.value).any())


def solve(
    game: Game | Position, max_states: int = 10_000_000, *, time_limit: float | None = None
) -> Solution:
    """Return a game's result under perfect play, by listing its states and working back from the finished ones.

    Play that can go round for ever is a draw, and so is a win that would come after the game's cap. With chance,
    each player makes the most of their expected result, and a lower and an upper bound close in on each value.

    Parameters
    ----------
    game : Game or Position
        The game, or a position to solve it from. The plies already played count towards the cap.
    max_states : int
        Raise `TooLarge` on finding more states than this. Each takes about 100 bytes.
    time_limit : float or None
        Raise `TooLarge` after this many seconds. Compiling counts, but is not interrupted; nor is one call of a rule.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> ladder.solve(ladder.game("achi"))
    Solution(value=1, plies=11, winning_moves=(4,), states=5724, finished=1004)
    >>> ladder.solve(ladder.position(ladder.game("tic_tac_toe"), 0, 1, 8)).best_moves
    (4,)
    """
    graph = States(game, max_states, time_limit)
    method = Expectations if graph.root.game.odds else Results
    return graph.in_time(lambda: _solution(method(graph), graph.root, labels(game)))


def _solution(solved: Results | Expectations, here: Position, names: dict[int, str]) -> Solution:
    values, plies, error = solved.appraise(here)
    moves = pd.DataFrame(
        {"label": list(names.values()), "value": values[1:], "plies": plies[1:]},
        pd.Index(list(names), name="move"),
    )
    winning = tuple(moves.index[moves["value"] * (-1) ** here.player >= 1 - error].tolist())
    length = None if np.isnan(plies[0]) else int(plies[0])
    graph = solved.graph
    return Solution(
        values[0].item(), length, winning, graph.count, graph.finished, moves, solved, error, here
    )
