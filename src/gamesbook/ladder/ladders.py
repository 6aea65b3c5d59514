"""Skill ladders, by Stephen Tavener's procedure."""

import os
import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, takewhile
from numbers import Real

import pandas as pd

from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checks import check_time_limit, whole_number
from gamesbook._core.jobs import progress
from gamesbook.ladder._engine.compiler import Compiled, compiled
from gamesbook.ladder._engine.positions import COUNT, ONGOING, RESULT
from gamesbook.ladder._engine.rolls import roll
from gamesbook.ladder.checkpoints import Matches
from gamesbook.ladder.matches import (
    CONVERGED,
    FIRST_LOOK_IN_SELF_PLAY,
    MAX_GAMES,
    SELF_PLAY,
    Match,
    OutOfTime,
    Referee,
    lower_bound,
)
from gamesbook.ladder.rules import Game
from gamesbook.ladder.uct import EXPLORATION, MAX_ITERATIONS, check_iterations, warm_up

DEFAULT_BUDGET = 2000
GROWTH = 1.1
_MATCH_SHARE = 0.75  # of the time left, after which a match is abandoned. The rest is for self-play.
_GRACE = 0.25  # seconds that self-play gets when time is up
_SAMPLED_PLIES = 100  # in search of the first choice of a game with chance


@checked
@dataclass(frozen=True, eq=False)
class Ladder:
    """The levels of skill that UCT found in a game.

    Attributes
    ----------
    name : str
        The game's.
    levels : pandas.DataFrame
        One row a ``level``, from Random, which is level 1: its ``iterations`` a move, the ``match`` that it won
        against the level before, and that match's other columns.
    matches : pandas.DataFrame
        One row a ``match``: the ``weak`` and ``strong`` players' iterations; the ``games`` played; the strong
        player's ``wins``, ``draws``, ``losses``, ``score`` and its ``lower`` bound; and whether it was ``promoted``.
    self_play : pandas.Series
        The last match, of the strongest player against itself: its ``iterations``, its ``games``, and the shares
        of ``first_wins``, ``draws`` and ``second_wins``. A time limit may cut it short: see `build`.
    conclusive : bool
        Whether self-play can show that play has converged. It cannot in a game with chance, where even perfect
        players get mixed results, nor if a time limit left it too few games.
    """

    name: str
    levels: pd.DataFrame = field(repr=False)
    matches: pd.DataFrame = field(repr=False)
    self_play: "pd.Series[float]" = field(repr=False)
    conclusive: bool = field(default=True, repr=False)

    @property
    def value(self) -> int | None:
        """The first player's result in 95% of conclusive self-play (1 for a win, 0 a draw, -1 a loss), or else None."""
        shares = self.self_play[["first_wins", "draws", "second_wins"]].to_numpy()
        return 1 - int(shares.argmax()) if self.conclusive and shares.max() >= CONVERGED else None

    @property
    def converged(self) -> bool:
        """Whether self-play has settled on one result. That need not be the game's true value."""
        return self.value is not None

    @property
    def depth(self) -> str:
        """The number of levels, as "7"; or as "13+", a lower bound, if play has not converged."""
        return f"{len(self.levels)}{'' if self.converged else '+'}"

    def __repr__(self) -> str:
        return f"Ladder({self.name!r}, depth={self.depth!r}, iterations={self.levels['iterations'].tolist()})"


@checked_except("game", "time_limit", "threshold", "exploration", "sequential")
def build(
    game: Game,
    seed: int = 0,
    max_iterations: int | None = None,
    time_limit: float | None = None,
    *,
    threshold: float = 0.6,
    games: int = 1000,
    exploration: float = EXPLORATION,
    sequential: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    n_jobs: Workers | None = None,
) -> Ladder:
    """Climb a game's skill ladder, and return its levels with the matches that decided them.

    Random is level 1. Ever stronger UCT players challenge the top level, and one that clearly beats it becomes
    the next. Their iterations rise by 1 up to the number of first moves, and then by 10%. When the budget is
    spent, the strongest plays itself, to show whether play has converged.

    In a game with chance, the first moves are those of the first real choice. Its play never counts as
    converged, so its depth is always a lower bound.

    Parameters
    ----------
    game : Game
        The game.
    seed : int
        The same seed gives the same ladder, at any number of workers.
    max_iterations : int or None
        The most iterations a move. With neither this nor `time_limit`, it is 2,000.
    time_limit : float or None
        Seconds for this call, after compiling and imports, with the exceptions of `self_play`. Opening a checkpoint
        plays 3,000 plies, which count but are not interrupted. How far the ladder gets depends on the machine.
        No match begins unless it and the last one seem to fit, and one that overruns is left out. If self-play
        overruns, the games that were over stand for it; if there are none, some of Random's do; and if not even
        one of those ends, it has 0 games and its shares are NaN. No abandoned match is saved in a checkpoint.
    threshold : float
        What the lower end of the 95% Wilson interval of a challenger's score must exceed. A draw counts half.
    games : int
        The games in a match. The players take turns to begin.
    exploration : float
        UCT's constant, as in `search`.
    sequential : bool
        Stop each match once it is 99% clear what the verdict of all its games would be.
    checkpoint : str or None
        A file that is saved after each match. A later call resumes from it, with the same budget or another.
        Any other change, to the rules or the settings, is refused.
    n_jobs : int or None
        The number of workers; by default all cores, or what ``joblib.parallel_config`` sets.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> result = ladder.build(ladder.game("hexapawn"), max_iterations=100)
    >>> result.converged, result.value
    (True, -1)
    """
    budget, seconds = _check_budget(max_iterations, time_limit)
    if not isinstance(sequential, bool):
        raise ValueError(f"sequential must be True or False, not {sequential!r}.")
    referee = Referee(game, seed, games, check_threshold(threshold, games), exploration, sequential, n_jobs)
    warm_up(rules := compiled(game))

    deadline, pace, top, matches = time.monotonic() + seconds, 0.0, 1, []
    rungs = list(takewhile(lambda rung: rung <= budget, schedule(_first_moves(rules, deadline))))
    saved = Matches(referee, checkpoint)
    typical = min(referee.games, FIRST_LOOK_IN_SELF_PLAY) if sequential else referee.games  # games in a match
    for number, strong in enumerate(progress(rungs, game.name), start=1):
        began, is_new = time.monotonic(), (number, top, strong) not in saved.matches
        if is_new and began + pace * typical * (top + 3 * strong) > deadline:  # self-play costs 2 * strong
            break
        try:
            matches.append(match := saved.play(number, top, strong, _MATCH_SHARE * (deadline - began)))
        except OutOfTime:
            break
        if is_new:
            pace = (time.monotonic() - began) / match.games / (top + strong)
        if match.score >= referee.needed:
            top = strong
    last, conclusive = _self_play(saved, matches[-1].strong if matches else 1, deadline - time.monotonic())
    return _tabulate(game.name, matches, referee.needed, last, conclusive and game.odds is None)


def _first_moves(rules: Compiled, deadline: float) -> int:
    """Return the number of first moves. With chance, it is the most at the first real choice of some games."""
    row, most, rng = rules.start, max(int(rules.start[COUNT]), 1), random.Random(0)
    for _ in range(_SAMPLED_PLIES if rules.game.odds and most == 1 else 0):
        if time.monotonic() > deadline:
            break
        row = rules.after(row, roll(rules, row, rng) if row[COUNT] < 0 else rules.moves(row)[0])
        if row[RESULT] != ONGOING:
            row = rules.start
        elif row[COUNT] > 1:
            row, most = rules.start, max(most, int(row[COUNT]))
    return most


def _self_play(saved: Matches, iterations: int, seconds: float) -> tuple[Match, bool]:
    """Return as much of the last match as there is time for, and whether that is conclusive."""
    try:
        return saved.play(SELF_PLAY, iterations, iterations, max(seconds, _GRACE)), True
    except OutOfTime as late:
        match = late.match
    if match.games:
        return match, lower_bound(max(match.outcomes.values()) * match.games, match.games) >= CONVERGED
    return _self_play(saved, 1, 0)[0] if iterations > 1 else match, False


@checked_except("game", "iterations", "exploration")
def outcome_chain(
    game: Game,
    iterations: Iterable[int],
    seed: int = 0,
    *,
    games: int = 1000,
    exploration: float = EXPLORATION,
    n_jobs: Workers | None = None,
) -> pd.DataFrame:
    """Let UCT play itself at each strength in `iterations`. The other arguments are those of `build`.

    Returns
    -------
    pandas.DataFrame
        By ``iterations``, the shares of ``first_wins``, ``draws`` and ``second_wins``.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> chain = ladder.outcome_chain(ladder.game("tic_tac_toe"), [1, 1000], games=100)
    >>> chain.idxmax(axis="columns").tolist()
    ['first_wins', 'draws']
    """
    listed = isinstance(iterations, Iterable) and getattr(iterations, "ndim", 1) == 1
    strengths = sorted({check_iterations(each) for each in iterations}) if listed else []
    if not strengths:
        raise ValueError(f"iterations must be a list of strengths, such as [1, 10, 100], not {iterations!r}.")
    compiled(game)
    referee = Referee(game, seed, games, 0.5, exploration, False, n_jobs)
    rows = [referee.play(SELF_PLAY, each, each).outcomes for each in progress(strengths, game.name)]
    return pd.DataFrame(rows, pd.Index(strengths, name="iterations"))


def schedule(first_moves: int) -> Iterator[int]:
    """Yield the challengers' iterations without end.

    >>> from itertools import islice
    >>> from gamesbook.ladder.ladders import schedule
    >>> list(islice(schedule(9), 16))
    [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 18, 19]
    """
    yield from range(2, first_moves + 1)
    yield from (round(first_moves * GROWTH**k) for k in count(1))


def check_threshold(threshold: float, games: int) -> float:
    """Return `threshold`, or raise ValueError if it would promote an equal player, or could promote nobody."""
    if not isinstance(threshold, Real) or not 0.5 <= threshold < 1:
        raise ValueError(f"threshold must be at least 0.5 and below 1, such as 0.6, not {threshold!r}.")
    games = whole_number(games, "games", 2, MAX_GAMES)
    if games % 2:
        raise ValueError(f"games must be even, so that each player begins half of them, not {games:,}.")
    if lower_bound(games, games) <= threshold:
        raise ValueError(
            f"Even winning all {games:,} games would not pass a threshold of {threshold}. Play more games."
        )
    return float(threshold)


def _check_budget(max_iterations: int | None, time_limit: float | None) -> tuple[int, float]:
    seconds = check_time_limit(time_limit)
    if max_iterations is None:
        max_iterations = DEFAULT_BUDGET if time_limit is None else MAX_ITERATIONS
    return check_iterations(max_iterations, "max_iterations"), seconds


def _tabulate(name: str, played: list[Match], needed: float, last: Match, conclusive: bool) -> Ladder:
    columns = ["weak", "strong", "games", "wins", "draws", "losses", "score"]
    rows = [[getattr(match, column) for column in columns] for match in played]
    matches = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="match"), columns)
    matches["lower"] = [lower_bound(match.wins + match.draws / 2, match.games) for match in played]
    matches["promoted"] = matches["score"] >= needed

    won = matches[matches["promoted"]].drop(columns=["weak", "promoted"]).reset_index()
    levels = won.set_axis(won.index + 2).reindex(pd.RangeIndex(1, len(won) + 2, name="level"))
    levels.insert(0, "iterations", [1, *levels.pop("strong").iloc[1:].astype(int)])
    self_play = pd.Series({"iterations": last.strong, "games": last.games, **last.outcomes})
    return Ladder(name, levels, matches, self_play, conclusive)
