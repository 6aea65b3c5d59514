"""Monte Carlo tree search with upper confidence bounds (UCT), and games between two such players."""

import ctypes
import math
import random
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._native.intrinsics import LANES
from gamesbook.ladder._engine import hosting, kernels
from gamesbook.ladder._engine.compiler import Compiled, Words, compiled, interruptible
from gamesbook.ladder._engine.halting import Flag, watched
from gamesbook.ladder._engine.positions import COUNT, ONGOING, RESULT, STOPPED
from gamesbook.ladder.positions import Position, labels, unfinished
from gamesbook.ladder.rules import MAX_PLIES, Game, HostedGame, Tried

EXPLORATION = math.sqrt(2)
MAX_ITERATIONS = 2_000_000
_HUGE_PAGE = 2**21
_BRIEF_SEARCH, _BRIEF_GAMES = 50_000, 200  # iterations that do not repay the thread that lets Ctrl-C in
_SMALL_SEARCH = 5000  # iterations that do not repay setting up a Tree in Python


@checked
@dataclass(frozen=True)
class Search:
    """What UCT makes of a position.

    Attributes
    ----------
    move : int
        Its choice: the move that it visited most.
    """

    move: int
    _game: Game | Position = field(repr=False)
    _tried: Tried = field(repr=False)

    @property
    def moves(self) -> pd.DataFrame:
        """Each move tried, best first, with its ``label``, its ``visits`` and their mean ``score``, from 0 to 1."""
        names = labels(self._game)
        rows = [(move, names[move], visits, points / visits / 2) for move, visits, points in self._tried]
        table = pd.DataFrame(rows, columns=["move", "label", "visits", "score"]).set_index("move")
        return table.sort_values(["visits", "score"], ascending=False, kind="stable")


def search(
    game: Game | Position, iterations: int, seed: int = 0, *, exploration: float = EXPLORATION
) -> Search:
    """Return UCT's choice of move, from uniformly random playouts and no knowledge but the rules.

    Parameters
    ----------
    game : Game or Position
        The game, to search from its start; or a position in which a player chooses.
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
    >>> ladder.search(ladder.position(ladder.game("tic_tac_toe"), 0, 4, 1), 1000).move
    2
    """
    iterations, exploration = check_iterations(iterations), check_exploration(exploration)
    seed = seed if type(seed) is int and seed >= 0 else whole_number(seed, "seed", 0)
    rules, start = setting(game)
    if start[COUNT] < 0:
        raise ValueError(
            f"In {rules.game.name}, chance makes the next move, so there is no choice to search. Give the position "
            f"after a roll, as in ladder.position(game).after({rules.moves(start)[0]})."
        )
    if isinstance(rules.game, HostedGame):
        tried = hosting.search(rules, start, iterations, exploration, random.Random(seed))
        return Search(hosting.favourite(tried), game, tried)
    if iterations <= _SMALL_SEARCH and seed < 2**63 and rules.is_native:
        address = ctypes.c_size_t.from_buffer(rules.advance).value
        urges, siblings = _urges(exploration, _SMALL_SEARCH + 1), _siblings(rules, iterations)
        found = iter(
            kernels.small_search(address, rules.masks, start, iterations, seed, urges, siblings).tolist()
        )
        if (move := next(found, None)) is not None:  # or else meet the fault again below, to explain it
            unchecked = object.__new__(Search)
            vars(unchecked).update(
                move=move, _game=game, _tried=tuple(zip(found, found, found, strict=False))
            )
            return unchecked
    tree = Tree(rules, iterations, exploration)
    tree.positions[0] = start
    tree.run(kernels.grow, iterations, int(seeds(1, seed)[0]), False, brief=iterations <= _BRIEF_SEARCH)
    root = tree.nodes[0]
    row = tree.nodes[root["child"] : root["child"] + root["width"]]
    return Search(kernels.favourite(tree.nodes), game, tuple(row[["move", "visits", "points"]].tolist()))


def setting(game: Game | Position) -> tuple[Compiled, Words]:
    """Return the compiled rules, and the row of a game's start or of an unfinished position."""
    if isinstance(game, Position):
        rules = compiled(unfinished(game).game)
        return rules, rules.row(game)
    rules = compiled(game)
    return rules, rules.start


class Played(NamedTuple):
    """Some finished games."""

    results: Words  # the first player's half-points
    moves: list[tuple[int, ...]]  # empty, unless they were to be recorded
    trail: Words  # the positions of the last game, if none was abandoned


class Tree:
    """The memory for searches of up to `iterations`, which is all that they use."""

    def __init__(
        self, rules: Compiled, iterations: int, exploration: float, stop: Flag | None = None
    ) -> None:
        self.rules, self.exploration = rules, exploration
        self.stop = np.zeros(1, bool) if stop is None else stop
        slots, node = 2 * iterations + 1 + LANES, kernels.NODE
        sizes = np.cumsum([slots * node.itemsize, (iterations + 1) * rules.start.nbytes, slots * 8])
        nodes, positions, bounds, _ = np.split(_allocate(int(sizes[-1])), sizes)
        self.nodes, self.positions = nodes.view(node), positions.view(np.int64).reshape(iterations + 1, -1)
        means, doubts = bounds.view(np.float32).reshape(2, -1)
        urges = _urges(exploration, 1 << iterations.bit_length())
        self.memory = self.nodes, means, doubts, self.positions, urges, _siblings(rules, iterations)

    def run(self, kernel: Any, *arguments: Any, brief: bool = False) -> None:
        """Call a kernel on this tree, and raise ValueError on a fault. Ctrl-C waits for a `brief` call to end."""
        arguments = self.rules.advance, self.rules.masks, self.memory, *arguments
        if brief and self.rules.is_native:
            answer = kernel(*arguments, self.stop)
        else:
            answer = interruptible(watched, self.stop, kernel, *arguments)
        if answer != STOPPED:
            self.rules.check(answer, self.positions[0])

    def play(self, iterations: Words, luck: Words, start: Words | None = None) -> tuple[Words, Words]:
        """Do as `games`. Return the first player's half-points in each game, and the positions of the last one."""
        played = self.games(iterations, luck, start)
        return played.results, played.trail

    def games(
        self,
        iterations: Words,
        luck: Words,
        start: Words | None = None,
        *,
        record: bool = False,
        deadline: float = math.inf,
    ) -> Played:
        """Play a game for each seed in `luck`, with the two players' iterations in a row of `iterations`.

        Once `stop` is raised, return those that are over. The `deadline` is when that is due, for `hosting.Host`.
        """
        longest = self.rules.game.cap or MAX_PLIES
        trail = np.empty((longest + 1, len(self.rules.start)), np.int64)
        trail[0] = self.rules.start if start is None else start
        results, lengths = np.full(len(luck), ONGOING, np.int64), np.zeros(len(luck), np.int64)
        if isinstance(self.rules.game, HostedGame):
            host, moves = hosting.Host(self.rules, self.exploration, self.stop, deadline), []
            for game, seed in enumerate(luck.tolist()):
                if (made := host.play(trail, iterations[game], seed)) is None:
                    break
                results[game], lengths[game] = trail[len(made), RESULT], len(made)
                moves += made * record
        else:
            log = np.empty(len(luck) * longest * record, np.int16)
            arguments = trail, np.array(iterations), np.array(luck), results, lengths, log
            self.run(kernels.play_games, *arguments, brief=iterations.sum() <= _BRIEF_GAMES)
            moves = log[: lengths.sum()].tolist()
        over = results != ONGOING
        spans = pairwise([0, *lengths[over].cumsum().tolist()]) if record else ()
        return Played(results[over], [tuple(moves[a:b]) for a, b in spans], trail[: lengths[-1] + 1])


def warm_up(rules: Compiled) -> None:
    """Compile the kernels that play a game, so that a clock need not count that."""
    Tree(rules, 1, 0, np.ones(1, bool)).games(np.ones((1, 2), np.int64), np.zeros(1, np.int64))


def _siblings(rules: Compiled, iterations: int) -> NDArray[np.uint32] | None:
    return np.empty(2 * iterations + 1, np.uint32) if rules.game.odds else None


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
    if type(value) is int and 1 <= value <= MAX_ITERATIONS:  # quick, for a small search
        return value
    return whole_number(value, name, 1, MAX_ITERATIONS)


def check_exploration(value: Any) -> float:
    """Return an exploration constant, or raise ValueError."""
    if isinstance(value, bool) or not isinstance(value, (float, Real)) or not 0 <= float(value) <= 100:
        raise ValueError(f"exploration must be a number from 0 to 100, such as 1.4, not {value!r}.")
    return float(value)
