"""Monte Carlo tree search with upper confidence bounds (UCT), and games between two such players."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._native.intrinsics import LANES
from gamesbook.ladder._engine import kernels
from gamesbook.ladder._engine.compiler import Compiled, Words, compiled, interruptible
from gamesbook.ladder.rules import MAX_PLIES, Game

EXPLORATION = math.sqrt(2)
MAX_ITERATIONS = 2_000_000
_HUGE_PAGE = 2**21
_BRIEF_SEARCH, _BRIEF_GAMES = 50_000, 200  # iterations that do not repay the thread that lets Ctrl-C in


@checked
@dataclass(frozen=True)
class Search:
    """What UCT makes of the first move.

    Attributes
    ----------
    move : int
        Its choice: the move that it visited most.
    """

    move: int
    _game: Game = field(repr=False)
    _tried: tuple[tuple[int, int, int], ...] = field(repr=False)

    @property
    def moves(self) -> pd.DataFrame:
        """Each move tried, best first, with its ``label``, its ``visits`` and their mean ``score``, from 0 to 1."""
        rows = [
            (move, self._game.label(move), visits, points / visits / 2)
            for move, visits, points in self._tried
        ]
        table = pd.DataFrame(rows, columns=["move", "label", "visits", "score"]).set_index("move")
        return table.sort_values(["visits", "score"], ascending=False, kind="stable")


def search(game: Game, iterations: int, seed: int = 0, *, exploration: float = EXPLORATION) -> Search:
    """Return UCT's choice of first move, from uniformly random playouts and no knowledge but the rules.

    Parameters
    ----------
    game : Game
        The game.
    iterations : int
        The number of playouts, up to 2,000,000. With one, the move is uniformly random.
    seed : int
        The same seed gives the same search.
    exploration : float
        The constant c in the bound ``mean + c * sqrt(log(parent's visits) / visits)``, for rewards from 0 to 1.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> ladder.search(ladder.game("tic_tac_toe"), 10_000).move
    4
    """
    iterations, exploration = check_iterations(iterations), check_exploration(exploration)
    luck = int(seeds(1, whole_number(seed, "seed", 0))[0])
    tree = Tree(compiled(game), iterations, exploration)
    tree.positions[0] = tree.rules.start
    tree.run(kernels.grow, iterations, luck, brief=iterations <= _BRIEF_SEARCH)
    root = tree.nodes[0]
    tried = tree.nodes[root["child"] : root["child"] + root["width"]]
    return Search(kernels.favourite(tree.nodes), game, tuple(tried[["move", "visits", "points"]].tolist()))


class Tree:
    """The memory for searches of up to `iterations`, which is all that they use."""

    def __init__(
        self, rules: Compiled, iterations: int, exploration: float, stop: NDArray[np.bool_] | None = None
    ) -> None:
        self.rules = rules
        self.stop = np.zeros(1, bool) if stop is None else stop
        slots, node = 2 * iterations + 1 + LANES, kernels.NODE
        sizes = np.cumsum([slots * node.itemsize, (iterations + 1) * rules.start.nbytes, slots * 8])
        nodes, positions, bounds, _ = np.split(_allocate(int(sizes[-1])), sizes)
        self.nodes, self.positions = nodes.view(node), positions.view(np.int64).reshape(iterations + 1, -1)
        means, doubts = bounds.view(np.float32).reshape(2, -1)
        urges = _urges(exploration, 1 << iterations.bit_length())
        self.memory = self.nodes, means, doubts, self.positions, urges

    def run(self, kernel: Any, *arguments: Any, brief: bool = False) -> int:
        """Call a kernel on this tree, and raise ValueError on a fault. Ctrl-C waits for a `brief` call to end."""
        arguments = self.rules.advance, self.rules.masks, self.memory, *arguments
        answer: int = kernel(*arguments, self.stop) if brief else interruptible(kernel, self.stop, *arguments)
        self.rules.check(answer, self.positions[0])
        return answer

    def play(self, iterations: Words, luck: Words) -> tuple[Words, Words]:
        """Play a game for each seed in `luck`, with the two players' iterations in a row of `iterations`.

        Return the first player's half-points in each game, and the positions of the last one.
        """
        trail = np.empty(((self.rules.game.cap or MAX_PLIES) + 1, len(self.rules.start)), np.int64)
        trail[0], results = self.rules.start, np.empty(len(luck), np.int64)
        brief = iterations.sum() <= _BRIEF_GAMES
        plies = self.run(
            kernels.play_games, trail, np.array(iterations), np.array(luck), results, brief=brief
        )
        return results, trail[: plies + 1]


def _allocate(size: int) -> NDArray[np.uint8]:
    """Return bytes that, if they are many, fill whole huge pages. Faults on small ones can take a third of a search."""
    if size < _HUGE_PAGE:
        return np.empty(size, np.uint8)
    block = np.empty(size + 2 * _HUGE_PAGE, np.uint8)
    return block[-block.ctypes.data % _HUGE_PAGE :]


@lru_cache(maxsize=8)
def _urges(exploration: float, size: int) -> NDArray[np.float32]:
    """Tabulate the exploration constant times sqrt(log(visits))."""
    table: NDArray[np.float32] = (exploration * np.sqrt(np.log(np.arange(size).clip(1)))).astype(np.float32)
    return table


def seeds(games: int, *key: int) -> Words:
    """Return a seed for each game. The first ones do not depend on how many there are."""
    return np.random.SeedSequence(key).generate_state(games, np.uint64).view(np.int64)


def check_iterations(value: Any, name: str = "iterations") -> int:
    """Return a number of iterations, or raise ValueError."""
    return whole_number(value, name, 1, MAX_ITERATIONS)


def check_exploration(value: Any) -> float:
    """Return an exploration constant, or raise ValueError."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 100:
        raise ValueError(f"exploration must be a number from 0 to 100, such as 1.4, not {value!r}.")
    return float(value)
