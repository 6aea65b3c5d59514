"""Strategies that another strategy, or a mix of others, always matches or beats."""

import itertools
import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import pandas as pd

from gamesbook._core.jobs import progress
from gamesbook.equilibrium.matrix.payoffs import (
    exact_matrix,
    labels_of,
    mirrored,
    names_of,
    over_one_denominator,
    whole_matrix,
)
from gamesbook.equilibrium.matrix.solver import optimal_rows, solve_integers

MAX_STRATEGIES = 50

Weights = dict[int, Fraction]


def dominated_strategies(rows: Any) -> pd.DataFrame:
    """Find the dominated strategies of a zero-sum game, with at most 50 a side.

    Strictly dominated strategies are struck out in rounds, since losing some can expose others. No equilibrium
    plays them. Then come those of the rest that are weakly dominated in the whole game.

    Returns
    -------
    pandas.DataFrame
        A row for each: the ``player`` ("row" or "column"), the ``strategy`` (its label, or its number from 1),
        ``by`` (the probability of each strategy in a mix that dominates it, which is a single one if possible),
        ``strictly``, and the ``round`` in which it goes, which is 0 if it stays.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.dominated_strategies([[3, 0], [0, 3], [1, 1]]).iloc[0].tolist()[:3]
    ['row', '3', {'1': Fraction(1, 2), '2': Fraction(1, 2)}]
    """
    matrix = exact_matrix(rows)
    shape = len(matrix), len(matrix[0])
    if max(shape) > MAX_STRATEGIES:
        raise ValueError(
            f"The game is {shape[0]:,} x {shape[1]:,}, but dominance is checked for at most {MAX_STRATEGIES} "
            "strategies a side. equilibrium.solve_matrix solves larger games."
        )
    names = [names_of(labels, count) for labels, count in zip(labels_of(rows), shape, strict=True)]
    if any(len(set(each)) < len(each) for each in names):
        raise ValueError("Two of a player's strategies have the same label. Give each its own.")
    found = [
        (
            ("row", "column")[side],
            names[side][i],
            {names[side][k]: p for k, p in by.items()},
            bool(turn),
            turn,
        )
        for side, i, by, turn in _dominations([whole_matrix(each)[0] for each in (matrix, mirrored(matrix))])
    ]
    return pd.DataFrame(found, columns=["player", "strategy", "by", "strictly", "round"])


def _dominations(games: list[list[list[int]]]) -> Iterator[tuple[int, int, Weights, int]]:
    """Yield the side, the strategy, what dominates it and the round, given the game as each side sees it."""
    left = [list(range(len(game))) for game in games]
    # A best reply to some mix is safe for as long as all the strategies in that mix are left.
    excuses: dict[tuple[int, int], set[int]] = {}
    for turn in progress(itertools.count(1), "Rounds of dominance"):
        struck = []
        for side, i in [(each, i) for each in (0, 1) for i in left[each]]:
            replies = left[1 - side]
            if len(left[side]) == 1 or excuses.get((side, i), {-1}) <= set(replies):
                continue
            gains = _gains(games[side], i, left[side], replies)
            if better := [k for k in gains if min(gains[k]) > 0]:
                struck.append((side, i, _strongest(better, gains), turn))
            elif min(map(max, zip(*gains.values(), strict=True))) <= 0:
                continue  # it is a best reply to a single strategy
            elif (best := solve_integers(list(gains.values()))).value > 0:
                struck.append((side, i, _simplified(best.row, gains), turn))
            else:
                excuses[side, i] = {j for j, p in zip(replies, best.column, strict=True) if p}
        if not struck:
            break
        yield from struck
        for side, i, _, _ in struck:
            left[side].remove(i)
    for side, game in enumerate(games):
        for i in left[side]:
            if by := _weakly(_gains(game, i, list(range(len(game))), list(range(len(game[0]))))):
                yield side, i, by, 0


def _gains(game: list[list[int]], row: int, rows: list[int], columns: list[int]) -> dict[int, list[int]]:
    """Return how much more each of the other `rows` earns than `row`, against each of the `columns`."""
    return {k: [game[k][j] - game[row][j] for j in columns] for k in rows if k != row}


def _strongest(better: list[int], gains: dict[int, list[int]]) -> Weights:
    return {max(better, key=lambda k: sum(gains[k])): Fraction(1)}


def _simplified(mix: tuple[Fraction, ...], gains: dict[int, list[int]]) -> Weights:
    """Return a strictly dominating `mix`, rounded to halves, thirds and so on if it then still dominates."""
    columns = list(zip(*gains.values(), strict=True))
    rounded = ([round(p * parts) for p in mix] for parts in range(2, 101))
    works = (each for each in rounded if all(sum(map(operator.mul, each, column)) > 0 for column in columns))
    weights = next(works, None) or over_one_denominator(mix)[0]
    return {k: Fraction(w, sum(weights)) for k, w in zip(gains, weights, strict=True) if w}


def _weakly(gains: dict[int, list[int]]) -> Weights:
    """Return a mix whose gains are never negative and sometimes positive, or nothing."""
    if better := [k for k in gains if min(gains[k]) >= 0 and any(gains[k])]:
        return _strongest(better, gains)
    columns = list(zip(*gains.values(), strict=True))
    if not gains or min(map(max, columns)) < 0:
        return {}
    _, mix = optimal_rows(list(gains.values()), "punishing")
    averages = [sum(p * gain for p, gain in zip(mix, column, strict=True) if p) for column in columns]
    return (
        {k: p for k, p in zip(gains, mix, strict=True) if p} if min(averages) >= 0 and any(averages) else {}
    )
