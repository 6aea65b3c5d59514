"""Two ways to approach an equilibrium by playing a matrix game against yourself."""

import dataclasses
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook._native.caching import helper, jit
from gamesbook.equilibrium.matrix.payoffs import float_matrix
from gamesbook.equilibrium.matrix.program import Floats

MAX_ROUNDS = 100_000_000
_WORK_PER_CALL = 10**8  # in rounds x payoffs; Ctrl-C is heard between calls

Pair = tuple[Floats, Floats]  # the row player's, and the column player's


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Learning:
    """Where self-play ended, and how it got there.

    Attributes
    ----------
    row
        The row player's average strategy.
    column
        The column player's.
    history
        By ``round``, at about 20 rounds to each power of ten: the ``lower`` and ``upper`` bounds that the two
        averages put on the value, and their mean ``exploitability``, which is half the gap.
    """

    row: Floats
    column: Floats
    history: pd.DataFrame = dataclasses.field(repr=False)


def fictitious_play(rows: Any, rounds: int = 100_000) -> Learning:
    """Let each player answer everything that the other has played so far with a best reply (Brown, 1951).

    Return their average strategies, with the bounds on the value along the way.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> last = equilibrium.fictitious_play([[3, -1], [-2, 1]]).history.iloc[-1]
    >>> bool(last.lower <= 1 / 7 <= last.upper < last.lower + 0.01)
    True
    """
    return _learn(rows, rounds, _reply)


@checked
def regret_matching(
    rows: Any, rounds: int = 100_000, *, sampled: bool = False, alternating: bool = False, seed: int = 0
) -> Learning:
    """Let each player favour each strategy by how much better it would have done (Hart and Mas-Colell, 2000).

    If `sampled`, they draw a strategy each round, by `seed`. Otherwise they learn from expected payoffs, and
    nothing is random. If `alternating`, the column player learns from the row player's mix as just updated,
    which without sampling is often far quicker.

    Return their average strategies, with the bounds on the value along the way.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.regret_matching([[3, -1], [-2, 1]]).row.round(2).tolist()
    [0.43, 0.57]
    """
    rng = np.random.default_rng(whole_number(seed, "seed", 0))

    def play(payoffs: Pair, played: Pair, regrets: Pair, count: int) -> None:
        _match_regrets(payoffs, played, regrets, rng.random((count, 2 * bool(sampled))), bool(alternating))

    return _learn(rows, rounds, play)


def _learn(rows: Any, rounds: int, play: Callable[[Pair, Pair, Pair, int], None]) -> Learning:
    matrix, rounds = float_matrix(rows), whole_number(rounds, "rounds", 1, MAX_ROUNDS)
    payoffs = np.ascontiguousarray(matrix.T), -matrix  # each is [the other's strategy, one's own]
    played, tallies = ((np.zeros(matrix.shape[0]), np.zeros(matrix.shape[1])) for _ in range(2))
    marks = {int(mark) for mark in np.round(10 ** np.arange(0, np.log10(rounds), 0.05))} | {rounds}
    stops = sorted(marks.union(range(0, rounds, 1 + _WORK_PER_CALL // (matrix.size + 100))))
    history = []
    for start, stop in progress(itertools.pairwise(stops), "Playing", len(stops) - 1):
        play(payoffs, played, tallies, stop - start)
        row, column = (counts / counts.sum() for counts in played)
        if stop in marks:
            lower, upper = (row @ matrix).min(), (matrix @ column).max()
            history.append((stop, lower, upper, max(upper - lower, 0) / 2))
    table = pd.DataFrame(history, columns=["round", "lower", "upper", "exploitability"])
    return Learning(row, column, table.set_index("round"))


@jit
def _reply(payoffs: Pair, played: Pair, earnings: Pair, count: int) -> None:
    for _ in range(count):
        choices = earnings[0].argmax(), earnings[1].argmax()
        for player in range(2):
            played[player][choices[player]] += 1
            _add(earnings[player], payoffs[player][choices[1 - player]], 1.0)


@jit
def _match_regrets(payoffs: Pair, played: Pair, regrets: Pair, draws: Floats, alternating: bool) -> None:
    for draw in draws:
        mixes = _favoured(regrets[0]), _favoured(regrets[1])
        for player in range(2):
            _add(played[player], mixes[player], 1.0)
            if len(draw):
                running = mixes[player].cumsum()
                mixes[player][:] = 0
                mixes[player][np.searchsorted(running, (1 - draw[player]) * running[-1])] = 1
        for player in range(2):
            earnings = np.zeros(len(regrets[player]))
            for other in np.flatnonzero(mixes[1 - player]):
                _add(earnings, payoffs[player][other], mixes[1 - player][other])
            _add(regrets[player], earnings - (earnings * mixes[player]).sum(), 1.0)
            if alternating:
                mixes[player][:] = 0
                _add(mixes[player], _favoured(regrets[player]), 1.0)


@helper
def _add(total: Floats, terms: Floats, weight: float) -> None:
    """Do ``total[:] += weight * terms``, which Numba takes seconds to compile, and runs more slowly."""
    for i in range(len(total)):
        total[i] += weight * terms[i]


@helper
def _favoured(regrets: Floats) -> Floats:
    weights: Floats = np.maximum(regrets, 0) if regrets.max() > 0 else np.ones(len(regrets))
    weights /= weights.sum()
    return weights
