"""A rated league, in which agents of similar skill meet in games of four."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
from openskill.models import PlackettLuce

from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.halite.arena.agents import Agent, check_agent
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
from gamesbook.halite.arena.processes import Supervisor
from gamesbook.halite.arena.seats import Terms
from gamesbook.halite.engine.board import EPISODE_STEPS, Floats, Ints

SEATS = 4
MAX_AGENTS = 1_000


@checked
@dataclass(frozen=True, eq=False)
class League:
    """The outcome of `league`.

    Attributes
    ----------
    standings : pandas.DataFrame
        One row an agent, best first: its rating ``mu``, the uncertainty ``sigma``, the ``seats`` that it has
        filled, its ``wins``, ``mean_place`` and ``faults``.
    history : pandas.DataFrame
        The ``mu`` and ``sigma`` of each agent, by ``name``, after each ``game`` that it played.
    results : pandas.DataFrame
        One row for each seat of each game, as from `series`.
    """

    standings: pd.DataFrame
    history: pd.DataFrame
    results: pd.DataFrame

    def __repr__(self) -> str:
        return repr(self.standings.round(2))

    def _repr_html_(self) -> str:
        return self.standings.round(2).to_html()


class Ratings:
    """Weng and Lin's Plackett-Luce ratings, from openskill, with no drift: a bot's skill does not change."""

    def __init__(self, entrants: int) -> None:
        self._model = PlackettLuce(tau=0.0)
        self.mu, self.sigma = np.full(entrants, self._model.mu), np.full(entrants, self._model.sigma)
        self.seats = np.zeros(entrants, np.int64)
        self.history: list[tuple[int, int, float, float]] = []

    def update(self, result: Result) -> None:
        """Rate a game. An entrant with several seats counts once, at its mean place."""
        places: dict[int, list[int]] = {}
        for entrant, place in zip(result.entrants, result.places, strict=True):
            places.setdefault(entrant, []).append(place)
            self.seats[entrant] += 1
        teams = [[self._model.rating(float(self.mu[each]), float(self.sigma[each]))] for each in places]
        means = [fmean(own) for own in places.values()]
        rated = self._model.rate(
            teams, ranks=[sorted(means).index(mean) for mean in means]
        )  # it wants whole ranks
        for entrant, (rating,) in zip(places, rated, strict=True):
            self.mu[entrant], self.sigma[entrant] = rating.mu, rating.sigma
            self.history.append((result.game, entrant, rating.mu, rating.sigma))


def draw_tables(
    mu: Floats, sigma: Floats, seats: Ints, rng: np.random.Generator, favoured: Sequence[int] = ()
) -> list[list[int]]:
    """Return one round's tables of four. With fewer than four entrants, those with the fewest `seats` take two.

    Each table is the entrant with the fewest seats so far, among its neighbours in a ranking drawn from the
    ratings' uncertainty. Cutting one ranking into fours instead would keep the fourth and fifth from ever meeting.
    While any `favoured` entrant has had no seat, the table is of those, and of others that have played least.
    """
    entrants, seats, tables = len(mu), seats.copy(), []
    for _ in range(-(-entrants // SEATS)):
        waiting = np.lexsort((rng.random(entrants), seats))
        if entrants <= SEATS:
            table = np.resize(waiting, SEATS)
        elif newcomers := [entrant for entrant in favoured if not seats[entrant]]:
            table = np.array(list(dict.fromkeys([*newcomers, *waiting]))[:SEATS])
        else:
            ranking = np.argsort(rng.normal(mu, sigma)).tolist()
            first = min(max(ranking.index(waiting[0]) - int(rng.integers(SEATS)), 0), entrants - SEATS)
            table = np.array(ranking[first : first + SEATS])
        seats[table] += SEATS
        tables.append(rng.permutation(table).tolist())
    return tables


@checked_except("agents", "act_timeout", "overage")
def league(
    agents: Mapping[str, Agent],
    games: int = 100,
    seed: int = 0,
    *,
    checkpoint: str | Path | None = None,
    n_jobs: Workers | None = None,
    episode_steps: int = EPISODE_STEPS,
    act_timeout: float = 3,
    overage: float = 60,
    isolate: bool = True,
    favour: Sequence[str] = (),
    logs: str | Path | None = None,
) -> League:
    """Play agents against others of similar skill, and return their ratings and results.

    Each round draws tables of four, and each table plays four games, so that every agent has every seat. An
    agent that forfeits comes last in that game, and the league goes on. An agent file is code, and runs with
    your rights. The arguments not described here are those of `play`.

    Parameters
    ----------
    agents : dict
        Two or more agents, by name. With fewer than four, some take two seats.
    games
        The total number of games.
    seed
        Chooses the tables and the maps. The result does not depend on the number of workers.
    checkpoint
        A file that records each game as it ends. The same call resumes from it, and more `games` extend it.
    n_jobs : int or None
        The number of workers, by default every core.
    favour : list of str
        The names of agents to seat at the first tables, so that they play even in a short league. A league that
        resumes keeps those that it began with.

    Examples
    --------
    >>> from gamesbook import halite
    >>> agents = {"random": halite.random_agent(), "greedy": halite.greedy_agent()}
    >>> halite.league(agents, games=2).standings.index.tolist()
    ['greedy', 'random']
    """
    if not isinstance(agents, Mapping) or not all(isinstance(name, str) for name in agents):
        raise ValueError(f'Give the agents by name, as in {{"mine": "bot.py"}}, not {agents!r:.60}.')
    whole_number(len(agents), "The number of agents", 2, MAX_AGENTS)
    names, entrants = list(agents), [check_agent(agent) for agent in agents.values()]
    games, seed = whole_number(games, "games", 1, MAX_GAMES), whole_number(seed, "seed", 0)
    terms = Terms(episode_steps, act_timeout, overage, isolate, logs)
    if isinstance(favour, str) or not set(favour) <= set(names):
        raise ValueError(f"favour must list names of the agents, not {favour!r:.60}.")

    settings = {
        "seed": seed,
        "agents": names,
        **{f"agent {name}": fingerprint(agent) for name, agent in zip(names, entrants, strict=True)},
        "episode_steps": terms.episode_steps,
        "act_timeout": float(act_timeout),
        "overage": float(overage),
        "favoured": [names.index(name) for name in favour],
    }
    saved, ratings = Games(checkpoint, settings, entrants), Ratings(len(names))

    def season(supervisor: Supervisor) -> Iterator[Result]:
        for schedule in _rounds(ratings, games, seed, saved.settings["favoured"]):
            yield from (recorded := saved.recall(schedule))
            if unplayed := schedule[len(recorded) :]:
                yield from map(saved.append, play_fixtures(unplayed, entrants, terms, supervisor, n_jobs))

    results = []
    with Supervisor() as supervisor:
        for result in progress(with_faults_logged(season(supervisor), names), "League", games):
            ratings.update(result)
            results.append(result)
    return _summarise(ratings, results, names)


def rate(results: pd.DataFrame) -> League:
    """Return the league that produced a table of `results`, in which every entrant appears."""
    names = results.groupby("entrant")["name"].first().tolist()
    ratings, games = Ratings(len(names)), []
    for _, rows in results.groupby("game"):
        rewards = [None if np.isnan(reward) else int(reward) for reward in rows["reward"]]
        game, seed, entrants, places, faults = (
            rows[c].tolist() for c in ("game", "seed", "entrant", "place", "fault")
        )
        games.append(Result(game[0], seed[0], entrants, rewards, places, faults))
        ratings.update(games[-1])
    return _summarise(ratings, games, names)


def _rounds(ratings: Ratings, games: int, seed: int, favoured: Sequence[int]) -> Iterator[list[Fixture]]:
    """Yield the fixtures of each round, drawn from the ratings as they stand when it is asked for."""
    played, rng = 0, np.random.default_rng(seed)
    while played < games:
        tables = draw_tables(ratings.mu, ratings.sigma, ratings.seats, rng, favoured)
        size = min(SEATS * len(tables), games - played)
        yield [fixture(played + k, seed, tables[k // SEATS]) for k in range(size)]
        played += size


def _summarise(ratings: Ratings, results: Sequence[Result], names: list[str]) -> League:
    table = tabulate(results, names)
    own = table.assign(won=table["place"] == 1, faulted=table["fault"] != "").groupby("name")
    standings = pd.DataFrame(
        {
            "mu": ratings.mu,
            "sigma": ratings.sigma,
            "seats": ratings.seats,
            "wins": own["won"].sum().reindex(names, fill_value=0),
            "mean_place": own["place"].mean(),
            "faults": own["faulted"].sum().reindex(names, fill_value=0),
        },
        index=pd.Index(names, name="name"),
    )
    rows = [(game, names[entrant], mu, sigma) for game, entrant, mu, sigma in ratings.history]
    history = pd.DataFrame(rows, columns=["game", "name", "mu", "sigma"])
    return League(standings.sort_values("mu", ascending=False, kind="stable"), history, table)
