"""All that a designer would ask about a game, found out within a budget of time."""

import math
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import pandas as pd

from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checks import check_time_limit, whole_number
from gamesbook.ladder import estimates
from gamesbook.ladder._engine.compiler import compiled
from gamesbook.ladder._engine.positions import ONGOING, RESULT
from gamesbook.ladder.ladders import Ladder, build
from gamesbook.ladder.matches import CONVERGED, lower_bound
from gamesbook.ladder.positions import Position, position
from gamesbook.ladder.practice import self_play
from gamesbook.ladder.rules import WIN, Game
from gamesbook.ladder.shortest import shortest_win
from gamesbook.ladder.solver import Solution, TooLarge, solve
from gamesbook.ladder.uct import MAX_ITERATIONS, check_iterations, seeds, warm_up

GAMES, GAMES_AN_OPENING = 400, 200
ENOUGH, FEWEST = 100, 30  # games for which a strength is worth starting, and worth keeping
SETTLED_FROM = 3000  # iterations below which equal results may only mean that neither side sees a plan
MAX_STATES = 20_000_000
_GRACE = 1.0  # seconds that the first two games get, however short the limit


@checked
@dataclass(frozen=True, eq=False)
class Review:
    """What `review` found out. A part that there was no time for is None or empty.

    If `games` is empty, there was no time for any part.

    Attributes
    ----------
    game : Game
        The game.
    games : pandas.DataFrame
        Each game that UCT played against itself, as from `self_play`, with its ``iterations`` a move.
    strengths : pandas.DataFrame
        By ``iterations``: the ``games`` played, the first player's ``score`` (a draw counts half), the share of
        ``draws`` and the mean ``length`` in plies. Each has a 95% interval, as in ``score_low`` and ``score_high``.
    choice : Position
        The first position in which there is more than one move; or the start, if `games` is empty.
    openings : pandas.DataFrame
        The like for each ``move`` there, best first, with its ``label``, the ``iterations`` of the games that
        followed, and whether it is clearly ``worse`` than the best. The score is of the player who chose.
    ladder : Ladder or None
        Its skill ladder, by sequential matches.
    solution : Solution or None
        The result of perfect play.
    states : int
        The states that the solver found. Without a solution, there are more.
    shortest : Position or None
        The end of the shortest win that was found, by either player and with the other's help.
    shortest_is_proved : bool
        Whether no win is shorter; or, without a `shortest`, that nobody can ever win.
    faults : tuple of str
        Mistakes in the rules, each of which cut a part short.
    """

    game: Game
    games: pd.DataFrame
    strengths: pd.DataFrame
    choice: Position
    openings: pd.DataFrame
    ladder: Ladder | None
    solution: Solution | None
    states: int
    shortest: Position | None
    shortest_is_proved: bool
    faults: tuple[str, ...]

    def __repr__(self) -> str:
        if self.games.empty:
            return (
                f"<Review of {self.game.name}: empty. Two random games did not end in time. Raise time_limit>"
            )
        parts = (f"{name}={getattr(self, name)!r}" for name in ("game", "ladder", "solution", "faults"))
        return f"Review({', '.join(parts)})"


@checked_except("game", "time_limit")
def review(
    game: Game,
    time_limit: float = 120,
    seed: int = 0,
    *,
    max_iterations: int | None = None,
    n_jobs: Workers | None = None,
) -> Review:
    """Return a review of a game: how fair, drawish, long and deep it is, and which openings are best.

    It tries to solve the game, looks for the shortest win, lets UCT play itself at 1, 3, 10, 30... iterations a
    move, tries each opening, and climbs the skill ladder. It stops early once play has settled on one result.
    A mistake in the rules raises ValueError if random play meets it. A rarer one is a warning, and ends one part.

    Parameters
    ----------
    game : Game
        The game.
    time_limit : float
        The seconds to spend, with the exceptions of `self_play`. If compiling and imports take over half of them, the
        rest still get half. The review is empty if two random games fit neither in half the time left nor in a second.
    seed : int
        The same seed gives the same games. How many of them fit in the time depends on the machine.
    max_iterations : int or None
        The most iterations a move, if the time is not to be the only limit.
    n_jobs : int or None
        The number of workers, as in `build`.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> found = ladder.review(ladder.game("hexapawn"), max_iterations=100)
    >>> found.solution.value, len(found.shortest.history), found.ladder.depth
    (-1, 3, '4')
    >>> found.strengths.score.round(1).loc[[1, 100]].tolist()
    [0.6, 0.0]
    """
    if math.isinf(seconds := check_time_limit(time_limit)):
        raise ValueError(f"time_limit must be a positive number of seconds, not {time_limit!r}.")
    most = MAX_ITERATIONS if max_iterations is None else check_iterations(max_iterations, "max_iterations")
    work, faults = _Work(game, seconds, whole_number(seed, "seed", 0), most, n_jobs), list[str]()
    if not work.play_at_random():
        return work.finish(())
    for stage, share in (  # of the time that is still left
        (work.solve, 0.25),
        (work.find_shortest, 0.04),
        (work.raise_strength, 0.36),
        (work.recall_shortest, 1),
        (work.try_openings, 0.35),
        (work.climb, 1),
    ):
        try:
            stage(time.monotonic() + share * _left(work.end))
        except ValueError as fault:
            if str(fault) not in faults:
                faults.append(str(fault))
                warnings.warn(str(fault), stacklevel=3)
    return work.finish(tuple(faults))


class _Work:
    """A review under way. Each stage takes its deadline."""

    def __init__(self, game: Game, seconds: float, seed: int, most: int, n_jobs: int | None) -> None:
        began = time.monotonic()
        _compile_for(game)
        self.end = max(began + seconds, time.monotonic() + seconds / 2)
        self.game, self.seed, self.n_jobs, self.choice = game, seed, n_jobs, position(game)
        self.played: dict[int, pd.DataFrame] = {}
        self.openings = pd.DataFrame(columns=["label", "iterations", *estimates.COLUMNS, "worse"])
        self.ladder: Ladder | None = None
        self.solution: Solution | None = None
        self.shortest: Position | None = None
        self.most, self.states, self.too_short, self.pace = most, 0, 0, 0.0
        self.is_proved = False

    def play_at_random(self) -> bool:
        """Tell whether two games ended in time. One alone has no interval, and is dropped."""
        games = self._self_play(self.game, 1, GAMES, _left(self.end) / 10)
        if len(games) < 2:
            games = self._self_play(self.game, 1, 2, max(_left(self.end) / 2, _GRACE))
        if len(games) < 2:
            self.played[1] = games.iloc[:0]
            return False
        self.played[1], self.choice = games, _first_choice(self.game)
        return True

    def solve(self, deadline: float) -> None:
        try:
            self.solution = solve(self.game, MAX_STATES, time_limit=_left(deadline))
            self.states = self.solution.states
        except TooLarge as refusal:
            self.states = refusal.states

    def find_shortest(self, deadline: float) -> None:
        try:
            self.shortest = shortest_win(self.game, max_states=MAX_STATES, time_limit=_left(deadline))
            self.is_proved = True
        except TooLarge as refusal:
            self.too_short = refusal.plies

    def raise_strength(self, deadline: float) -> None:
        for strength in _strengths():
            cost, left = self.pace * strength * ENOUGH, _left(deadline)
            if strength > self.most or cost > left or self._is_settled():
                return
            began, is_last = time.monotonic(), 4 * cost > left  # the next would cost three times as much
            games = self._self_play(self.game, strength, GAMES, left if is_last else left / 4)
            if len(games) < FEWEST:
                return
            self.played[strength], self.pace = games, (time.monotonic() - began) / len(games) / strength

    def recall_shortest(self, deadline: float) -> None:
        """If the search gave up, take the shortest win that was played."""
        wins = pd.concat(self.played.values()).query("result != 0")
        if self.is_proved or wins.empty:
            return
        rules, moves = compiled(self.game), wins["moves"].iloc[int(wins["plies"].argmin())]
        row = rules.start
        for move in moves:
            if time.monotonic() > deadline + _GRACE:
                return
            row = rules.after(row, move)
        self.shortest, self.is_proved = rules.position(row, moves), len(moves) == self.too_short + 1

    def try_openings(self, deadline: float) -> None:
        """Play on from each opening, at the greatest strength that costs no more than the last one did."""
        moves, top = [] if self.choice.odds else list(self.choice.moves), max(self.played)
        effort = top * len(self.played[top]) / GAMES_AN_OPENING
        strength = max(each for each in self.played if each == 1 or each * len(moves) <= effort)
        rows, scores = [], {}
        for done, move in enumerate(moves):
            if time.monotonic() > deadline:
                return
            after, seconds = self.choice.after(move), _left(deadline) / (len(moves) - done)
            if after.result is None:
                games = self._self_play(after, strength, GAMES_AN_OPENING, seconds, move + 1)
            else:
                games = pd.DataFrame({"result": [after.result] * GAMES_AN_OPENING, "plies": 0, "moves": None})
            if len(games) < 2:
                return
            side = 1 - 2 * self.choice.player
            games = games.assign(
                result=side * games["result"], plies=games["plies"] + len(after.history), move=move
            )
            rows.append(estimates.summary(games, "move"))
            scores[move] = estimates.measures(games)["score"]
        if rows:
            self._rank_openings(pd.concat(rows), scores, strength)

    def _rank_openings(
        self, table: pd.DataFrame, scores: "dict[int, pd.Series[float]]", strength: int
    ) -> None:
        table, worse = table.sort_values("score", ascending=False, kind="stable"), []
        pairs = len(scores) * (len(scores) - 1) // 2  # the best was picked after the games
        for move in table.index:
            if time.monotonic() > self.end:
                return
            worse.append(estimates.clearly_above(scores[table.index[0]], scores[move], pairs or 1))
        table.insert(0, "label", table.index.map(self.choice.moves))
        table.insert(1, "iterations", strength)
        self.openings = table.assign(worse=worse)

    def climb(self, deadline: float) -> None:
        budget = max(self.played) if self._is_settled() else self.most
        self.ladder = build(
            self.game, self.seed, budget, _left(deadline), sequential=True, n_jobs=self.n_jobs
        )

    def finish(self, faults: tuple[str, ...]) -> Review:
        games = pd.concat([each.assign(iterations=n) for n, each in self.played.items()], ignore_index=True)
        return Review(
            self.game,
            games,
            estimates.summary(games, "iterations"),
            self.choice,
            self.openings.rename_axis("move"),
            self.ladder,
            self.solution,
            self.states,
            self.shortest,
            self.is_proved,
            faults,
        )

    def _is_settled(self) -> bool:
        """Tell whether the last two strengths nearly always reached one result, and not a provably wrong one."""
        if max(self.played) < SETTLED_FROM:
            return False
        last = [games["result"] for games in list(self.played.values())[-2:]]
        result = self.solution.value if self.solution else last[-1].mode()[0]
        return all((results == result).mean() >= CONVERGED for results in last)

    def _self_play(
        self, start: Game | Position, strength: int, games: int, seconds: float, opening: int = 0
    ) -> pd.DataFrame:
        seed = (
            int(seeds(1, self.seed, strength, opening)[0]) % 2**63
        )  # so that no two samples share their luck
        return self_play(start, strength, seed, games=games, time_limit=seconds, n_jobs=self.n_jobs)


def _compile_for(game: Game) -> None:
    """Compile and import all that the stages need, so that none of them spends its share on that."""
    warm_up(compiled(game))
    lower_bound(1, 1)
    odds = game.odds and (lambda *_: 1)
    solve(Game("", (0,), lambda *_: 1, lambda *_: ((1,), WIN), odds=odds, compile=False))


def _first_choice(game: Game) -> Position:
    rules, history = compiled(game), []
    row = rules.start
    while len(moves := rules.moves(row)) == 1 and (after := rules.after(row, moves[0]))[RESULT] == ONGOING:
        row = after
        history += moves
    return rules.position(row, history)


def _strengths() -> Iterator[int]:
    """Yield 3, 10, 30, 100 and so on."""
    for power in count():
        yield from (3 * 10**power, 10 ** (power + 1))


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 1e-3)
