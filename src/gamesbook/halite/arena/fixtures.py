"""Many games through joblib, and a series between one line-up of agents."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamesbook._core.annotations import Workers, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import pool, progress, task
from gamesbook.halite.arena.agents import Agent
from gamesbook.halite.arena.faults import FaultLog
from gamesbook.halite.arena.playing import check_lineup, check_names, referee
from gamesbook.halite.arena.processes import OutOfTime, Supervisor
from gamesbook.halite.arena.seats import Terms
from gamesbook.halite.engine.board import EPISODE_STEPS
from gamesbook.halite.engine.state import State
from gamesbook.halite.replays.replay import Replay, describe

MAX_GAMES = 100_000

Auditor = Callable[[Replay], list[dict[str, int]]]


class Fixture(NamedTuple):
    """A game to play: its number, its seed, and the entrant in each seat."""

    game: int
    seed: int
    entrants: list[int]


class Result(NamedTuple):
    """A fixture and, for each seat, how it ended. `accounts` holds what an `Auditor` found, if one looked."""

    game: int
    seed: int
    entrants: list[int]
    rewards: list[int | None]
    places: list[int]
    faults: list[str]
    tracebacks: Sequence[str] = ()
    accounts: Sequence[dict[str, int]] = ()


def fixture(game: int, seed: int, table: Sequence[int]) -> Fixture:
    """Return game number `game` of a competition. Consecutive games move a table's entrants on by one seat."""
    own_seed = int(np.random.SeedSequence([seed, game]).generate_state(1)[0])
    return Fixture(game, own_seed, np.roll(table, game).tolist())


def _play(
    game: Fixture,
    agents: Sequence[Agent],
    terms: Terms,
    supervisor: Supervisor,
    audit: Auditor | None,
    start: State | None,
) -> Result | None:
    try:
        supervisor.check()
        replay = referee(agents, game.seed, terms, supervisor, False, start, game.game)
    except OutOfTime:
        return None
    seats, causes = range(len(agents)), {fault.seat: describe(fault) for fault in replay.faults}
    faults, tracebacks = ([texts.get(seat, "") for seat in seats] for texts in (causes, replay.tracebacks))
    return Result(*game, replay.rewards, replay.places, faults, tracebacks, audit(replay) if audit else ())


def play_fixtures(
    games: Iterable[Fixture],
    agents: Sequence[Agent],
    terms: Terms,
    supervisor: Supervisor,
    n_jobs: int | None,
    audit: Auditor | None = None,
    maps: Mapping[int, State] | None = None,
) -> Iterator[Result]:
    """Yield the results of `games`, in order. Each starts from the one of the `maps` that has its seed, if any.

    They end before the first game that was not over by the supervisor's deadline.
    """
    start = (maps or {}).get
    results = pool(n_jobs, return_as="generator", batch_size=1)(
        task(
            _play, game, [agents[each] for each in game.entrants], terms, supervisor, audit, start(game.seed)
        )
        for game in games
    )
    yield from takewhile(bool, results)
    deque(results, maxlen=0)  # joblib warns of jobs that are left


def with_faults_logged(results: Iterable[Result], names: Sequence[str]) -> Iterator[Result]:
    """Yield `results`, and tell of their faults as they pass."""
    log = FaultLog()
    for result in results:
        for entrant, fault, traceback in zip_longest(result.entrants, result.faults, result.tracebacks):
            if fault:
                log.add(names[entrant], fault, traceback or "")
        yield result


def tabulate(results: Sequence[Result], names: Sequence[str]) -> pd.DataFrame:
    """Return one row for each seat of each game."""
    rows: list[tuple[Any, ...]] = [
        (r.game, r.seed, seat, entrant, names[entrant], r.rewards[seat], r.places[seat], r.faults[seat])
        for r in results
        for seat, entrant in enumerate(r.entrants)
    ]
    columns = ["game", "seed", "seat", "entrant", "name", "reward", "place", "fault"]
    return pd.DataFrame(rows, columns=columns).astype({"reward": float})


@checked_except("agents", "act_timeout", "overage")
def series(
    agents: Sequence[Agent],
    games: int = 100,
    seed: int = 0,
    *,
    n_jobs: Workers | None = None,
    episode_steps: int = EPISODE_STEPS,
    act_timeout: float = 3,
    overage: float = 60,
    isolate: bool = True,
    names: Sequence[str | float] | None = None,
    logs: str | Path | None = None,
) -> pd.DataFrame:
    """Play `games` between the same `agents`, on fresh maps and with the seats rotated.

    The games run on `n_jobs` workers, by default every core. The other arguments are those of `play`.

    Returns
    -------
    pandas.DataFrame
        One row for each ``game`` and ``seat``: the ``seed`` with which `play` repeats the game, the ``entrant``
        (an index into `agents`), its ``name``, ``reward`` and ``place``, and a description of any ``fault``.

    Examples
    --------
    >>> from gamesbook import halite
    >>> results = halite.series([halite.miner_agent(), halite.random_agent()], games=2)
    >>> results.groupby("name").place.mean().to_dict()
    {'Miner': 1.0, 'Random': 2.0}
    """
    lineup, terms = check_lineup(agents), Terms(episode_steps, act_timeout, overage, isolate, logs)
    games, seed = whole_number(games, "games", 1, MAX_GAMES), whole_number(seed, "seed", 0)
    schedule = (fixture(game, seed, range(len(lineup))) for game in range(games))
    labels = check_names(names, lineup)
    with Supervisor() as supervisor:
        played = with_faults_logged(play_fixtures(schedule, lineup, terms, supervisor, n_jobs), labels)
        return tabulate(list(progress(played, "Playing", games)), labels)
