"""Matches between two strengths of UCT, and the verdicts on them."""

import math
import time
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.checks import whole_number
from gamesbook.ladder._engine.compiler import Words
from gamesbook.ladder.batches import play_batches
from gamesbook.ladder.rules import Game
from gamesbook.ladder.uct import check_exploration, seeds

MAX_GAMES = 100_000
SELF_PLAY = 0
CONVERGED = 0.95  # the share of self-play that must end alike
CLEAR = 2.33  # standard errors between a sequential match and the other verdict: 99%, one-sided
FIRST_LOOK, FIRST_LOOK_IN_SELF_PLAY = 40, 200
_BATCH = 100_000  # games times iterations in one job


@dataclass(frozen=True)
class Match:
    """The `strong` player's record against the `weak` one, and how many games the first player won."""

    number: int  # its place in the ladder, or SELF_PLAY
    weak: int
    strong: int
    wins: int
    draws: int
    losses: int
    first_wins: int

    @property
    def games(self) -> int:
        """The number of games played."""
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The strong player's mean score. A draw counts half."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def outcomes(self) -> dict[str, float]:
        """The shares of the games that the first player won, drew and lost. They are NaN if there are no games."""
        second_wins = self.games - self.first_wins - self.draws
        counts = {"first_wins": self.first_wins, "draws": self.draws, "second_wins": second_wins}
        return {name: number / (self.games or math.nan) for name, number in counts.items()}


class OutOfTime(Exception):
    """A match was abandoned. `match` holds the games that were over."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.match = match


def lower_bound(points: float, games: int) -> float:
    """Return the lower end of the 95% Wilson interval of a score."""
    from statsmodels.stats.proportion import proportion_confint  # slow to import, and a search needs none

    return float(proportion_confint(points, games, alpha=0.05, method="wilson")[0])


@dataclass(frozen=True)
class Referee:
    """Plays the matches of one ladder.

    Each game has a seed of its own, made from `seed`, the match and its place in it. So a match does not depend
    on the workers or on earlier matches, and a sequential match is the beginning of the full one.
    """

    game: Game
    seed: int
    games: int
    threshold: float
    exploration: float
    sequential: bool
    n_jobs: int | None

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", whole_number(self.seed, "seed", 0))
        object.__setattr__(self, "games", whole_number(self.games, "games", 1, MAX_GAMES))
        object.__setattr__(self, "exploration", check_exploration(self.exploration))

    @cached_property
    def needed(self) -> float:
        """The least score in a full match whose lower bound exceeds the threshold; over 1 if none does."""
        halves = range(2 * self.games + 1)
        least = bisect_left(halves, True, key=lambda n: lower_bound(n / 2, self.games) > self.threshold)
        return least / 2 / self.games

    def play(self, number: int, weak: int, strong: int, seconds: float = math.inf) -> Match:
        """Play a match in which the strong player begins the even-numbered games. Raise OutOfTime after `seconds`."""
        deadline, late = time.time() + seconds, False
        strong_first = np.arange(self.games) % 2 == 0
        iterations = np.where(strong_first[:, None], [strong, weak], [weak, strong])
        luck, results = seeds(self.games, self.seed, number, weak, strong), np.empty(0, np.int64)
        look, is_clear = self._stopping(number == SELF_PLAY)
        while not late and len(results) < self.games and not (len(results) and is_clear(results)):
            upto = min(max(look, len(results) * 5 // 8 * 2), self.games)
            rest = slice(len(results), upto)
            results = np.concatenate([results, self._play_games(iterations[rest], luck[rest], deadline)])
            late = len(results) < upto
        losses, draws, wins = np.bincount(_for_strong(results), minlength=3).tolist()
        match = Match(number, weak, strong, wins, draws, losses, int((results == 2).sum()))
        if late:
            raise OutOfTime(match)
        return match

    def _stopping(self, self_play: bool) -> tuple[int, Callable[[Words], bool]]:
        """Return when to look first, and the test of whether the results so far leave the verdict clear."""

        def of_level(results: Words) -> bool:
            pairs = (
                _for_strong(results).reshape(-1, 2).mean(axis=1) / 2
            )  # a pair cancels the first move's edge
            return _is_clear(pairs, self.games / 2, self.needed)

        def of_convergence(results: Words) -> bool:
            return _is_clear(1.0 * (results == np.bincount(results).argmax()), self.games, CONVERGED)

        look, test = (FIRST_LOOK_IN_SELF_PLAY, of_convergence) if self_play else (FIRST_LOOK, of_level)
        return look if self.sequential else self.games, test

    def _play_games(self, iterations: Words, luck: Words, deadline: float) -> Words:
        size = max(_BATCH // int(iterations.max()), 1)
        played = play_batches(
            self.game, iterations, luck, self.exploration, size=size, n_jobs=self.n_jobs, deadline=deadline
        )
        return np.concatenate([np.empty(0, np.int64), *(batch.results for batch in played)])


def _for_strong(results: Words) -> Words:
    return np.where(np.arange(len(results)) % 2 == 0, results, 2 - results)


def _is_clear(sample: NDArray[np.float64], total: float, cutoff: float) -> bool:
    """Tell whether the mean of `total` values from 0 to 1, which begin with `sample`, is safely to one side."""
    spread = np.append(sample, [0, 1]).std()  # so that a run of equal results is not taken for certainty
    return bool(abs(sample.mean() - cutoff) > CLEAR * spread * np.sqrt(1 / len(sample) - 1 / total))
