"""Is one agent better than another? Games in pairs, on one map with the seats swapped, until the answer is clear."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import effective_n_jobs

from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checks import check_time_limit, whole_number
from gamesbook._core.jobs import progress, workers
from gamesbook.halite.arena.agents import Agent, agent_names, check_agent, numbered
from gamesbook.halite.arena.checkpoints import Games, fingerprint
from gamesbook.halite.arena.fixtures import (
    MAX_GAMES,
    Fixture,
    Result,
    fixture,
    play_fixtures,
    tabulate,
    with_faults_logged,
)
from gamesbook.halite.arena.playing import check_names
from gamesbook.halite.arena.processes import Supervisor
from gamesbook.halite.arena.seats import Terms
from gamesbook.halite.arena.sequential import Evidence
from gamesbook.halite.bots.miner import miner_agent
from gamesbook.halite.engine.board import EPISODE_STEPS, Floats
from gamesbook.halite.replays.postmortem import accounts

BROKEN_AFTER = 4  # games, if one of the two agents has forfeited them all


@checked
@dataclass(frozen=True, eq=False)
class Comparison:
    """The outcome of `compare`.

    Attributes
    ----------
    names : list of str
        The two agents, and then the opponents.
    verdict : str
        The first agent is "better", "worse", or "level" within the margin. It is "undecided" if the budget ran out
        first, and "broken" if either forfeited all of the first four games.
    share : float
        Of the games, that in which the first finished ahead of the second. A tie counts half. With no games,
        it is a half, in an interval from 0 to 1.
    low : float
        The bottom of its 95% interval, which allows for having stopped when the answer looked clear.
    high : float
        The top.
    games : int
        The games played.
    results : pandas.DataFrame
        One row for each seat of each game, as from `series`, with the columns of `economy`, the ships lost to each
        cause of `losses`, and the ``yards lost``.
    """

    names: list[str]
    verdict: str
    share: float
    low: float
    high: float
    games: int
    results: pd.DataFrame = field(repr=False)

    def __repr__(self) -> str:
        if not self.games:
            return (
                f"<{self.names[0]} against {self.names[1]}: {self.verdict}. No pair of games ended in time>"
            )
        return (
            f"<{self.names[0]} against {self.names[1]}: {self.verdict}. Ahead in {self.share:.0%} of "
            f"{self.games:,} games (95% interval {self.low:.0%} to {self.high:.0%})>"
        )


class Pairs(Games):
    """The games so far of a comparison."""

    kind, label, format = "a comparison's checkpoint", "gamesbook halite comparison", 1

    def upgrade(self, content: dict[str, object]) -> None:
        """Do nothing: there is one format."""


@checked_except("one", "other", "opponents", "time_limit", "act_timeout", "overage")
def compare(
    one: Agent,
    other: Agent,
    opponents: Sequence[Agent] | None = None,
    games: int = 400,
    seed: int = 0,
    *,
    margin: float = 0.05,
    time_limit: float | None = None,
    checkpoint: str | Path | None = None,
    names: Sequence[str | float] | None = None,
    n_jobs: Workers | None = None,
    episode_steps: int = EPISODE_STEPS,
    act_timeout: float = 3,
    overage: float = 60,
    isolate: bool = True,
    logs: str | Path | None = None,
) -> Comparison:
    """Play `one` and `other` at one table until it is clear which finishes ahead more often, and return that verdict.

    Each map is played twice, with their seats swapped, so that much of the luck cancels. The chance that the
    interval ever leaves out the true share, and so of a wrong verdict, is at most 5%. The arguments not described
    here are those of `play`.

    Parameters
    ----------
    one, other
        The agents, such as your new one and your old one.
    opponents : list or None
        The agents for the other two seats: by default miners. One takes both, and more than two are drawn at random.
        With ``[]``, the games have two players.
    games
        The most games to play. An odd number is rounded down.
    margin
        Stop, and call them level, once the interval is within this of a half. With 0, play on.
    time_limit : float or None
        Seconds for this call. Games under way are then abandoned, and only the pairs before the first of them count,
        which may be none. These count but are not interrupted: reading a checkpoint, unpacking an agent, and one
        move of a `Bot` or of a callable that is not isolated, with any compiling. Tabulating the games comes after.
    checkpoint
        A file that records each game as it ends. The same call resumes from it, with any budget or margin.
    names
        For the two, and then for any `opponents`.
    n_jobs : int or None
        The number of workers, by default every core. The verdict does not depend on it.

    Examples
    --------
    >>> from gamesbook import halite
    >>> halite.compare(halite.miner_agent(), halite.random_agent(), [], episode_steps=60)
    <Miner against Random: better. Ahead in 100% of 16 games (95% interval 53% to 100%)>
    """
    deadline = time.time() + check_time_limit(time_limit)
    if isinstance(opponents, str) or not isinstance(opponents, Sequence | None):
        raise ValueError(f"opponents must be a list of agents, not {opponents!r:.60}.")
    if not 0 <= margin < 0.5:
        raise ValueError(f"margin must be at least 0 and below 0.5, such as 0.05, not {margin!r}.")
    agents = [check_agent(agent) for agent in (one, other, *(opponents or ()))]
    labels = check_names(names, agents)
    if opponents is None:
        agents.append(miner_agent())
        labels += agent_names(agents[2:])
    labels, terms = numbered(labels), Terms(episode_steps, act_timeout, overage, isolate, logs)
    pairs, seed = whole_number(games, "games", 2, MAX_GAMES) // 2, whole_number(seed, "seed", 0)
    settings = {"seed": seed, "agents": labels, "episode_steps": terms.episode_steps}
    settings |= {f"agent {name}": fingerprint(agent) for name, agent in zip(labels, agents, strict=True)}
    saved = Pairs(
        checkpoint, settings | {"act_timeout": float(act_timeout), "overage": float(overage)}, agents
    )

    def played(supervisor: Supervisor) -> Iterator[Result]:
        batch = effective_n_jobs(workers(n_jobs))
        for first in range(0, pairs, batch):
            numbers = range(first, min(first + batch, pairs))
            schedule = [game for number in numbers for game in pair(number, seed, len(agents) - 2)]
            yield from (recorded := saved.recall(schedule))
            if unplayed := schedule[len(recorded) :]:
                fresh = play_fixtures(unplayed, agents, terms, supervisor, n_jobs, accounts)
                yield from (finished := list(map(saved.append, fresh)))
                if len(finished) < len(unplayed):
                    return

    evidence, results, verdict = Evidence(), list[Result](), "undecided"
    with Supervisor(deadline) as supervisor:
        stream = iter(progress(with_faults_logged(played(supervisor), labels), "Comparing", 2 * pairs))
        for both in zip(stream, stream, strict=False):
            results += both
            evidence.add(sum(map(score, both)) / 2)
            if (verdict := "broken" if _is_broken(results) else evidence.verdict(margin)) != "undecided":
                break
    books = pd.DataFrame([seat for result in results for seat in result.accounts])
    share, low, high = (evidence.mean, *evidence.interval()) if results else (0.5, 0.0, 1.0)
    return Comparison(labels, verdict, share, low, high, len(results), tabulate(results, labels).join(books))


def pair(number: int, seed: int, opponents: int) -> tuple[Fixture, Fixture]:
    """Return two games that differ only in the seats of entrants 0 and 1.

    The seats and opponents are drawn for each pair, and not taken in turn, so that all pairs have the same mean.
    """
    rng, table = np.random.default_rng([seed, number]), [0, 1]
    if opponents:
        table = rng.permutation([0, 1, *np.resize(2 + rng.permutation(opponents), 2)]).tolist()
    own_seed, swapped = fixture(number, seed, table).seed, [{0: 1, 1: 0}.get(each, each) for each in table]
    return Fixture(2 * number, own_seed, table), Fixture(2 * number + 1, own_seed, swapped)


def score(result: Result) -> float:
    """Return 1 if entrant 0 finished ahead of entrant 1, a half for a tie, and else 0."""
    first, second = (result.places[result.entrants.index(entrant)] for entrant in (0, 1))
    return (first < second) + (first == second) / 2


def game_scores(results: pd.DataFrame) -> Floats:
    """Return the `score` of each game in the `results` of a comparison, as [pair, game]."""
    first, second = (results["place"][results["entrant"] == entrant].to_numpy() for entrant in (0, 1))
    return np.reshape((1 + np.sign(second - first)) / 2, (-1, 2))


def _is_broken(results: list[Result]) -> bool:
    return len(results) == BROKEN_AFTER and any(
        all(result.faults[result.entrants.index(entrant)] for result in results) for entrant in (0, 1)
    )
