"""The long experiments on Halite. ``gamesbook experiment`` stores their results in data/."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gamesbook._jobs import progress
from gamesbook.halite import _checkpoint, fitting
from gamesbook.halite._seats import Agent, Supervisor, Terms
from gamesbook.halite.board import EPISODE_STEPS
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.miner import miner_agent
from gamesbook.halite.bots.rule.bot import rule_agent
from gamesbook.halite.bots.rule.settings import PARTS
from gamesbook.halite.bots.starters import greedy_agent, random_agent
from gamesbook.halite.fixtures import Fixture, fixture, play_fixtures, tabulate
from gamesbook.halite.leagues import league
from gamesbook.halite.playing import play
from gamesbook.halite.reading import read_replay
from gamesbook.halite.stats import statistics

Stored = tuple[pd.DataFrame, dict[str, Any]]
CHAMPION_VARIABLE = "GAMESBOOK_CHAMPION"  # the folder of the champion's games
_PARTS_OFF = (0, 2, 4, 5)  # in the four seats of a game
COURSE_STEPS = [*range(0, EPISODE_STEPS, 10), EPISODE_STEPS - 1]
_COLUMNS = ["halite", "ships", "empty_ships", "yards", "cargo", "mined", "kills", "losses"]


def entrants() -> dict[str, Bot]:
    """Return the bots of the book's league, by name."""
    return {
        "Rule bot": rule_agent(),
        "No hunting": rule_agent(without=["hunting"]),
        "No lookahead": rule_agent(without=["lookahead", "escorts"]),
        "Miner": miner_agent(),
        "Greedy": greedy_agent(),
        "Random": random_agent(),
    }


def against_miners(checkpoints: Path | None = None) -> Stored:
    """Play the rule bot against three miners, with the seats rotated."""
    games, seed = 100, 1
    schedule = [fixture(game, seed, range(4)) for game in range(games)]
    bots = [rule_agent(), *[miner_agent()] * 3]
    table = _play(schedule, bots, ["Rule bot", *["Miner"] * 3], checkpoints, "miners")
    return table, {"games": games, "seed": seed}


def rated_league(checkpoints: Path | None = None) -> Stored:
    """Rate the `entrants`. The ratings follow from the stored results."""
    games, seed = 64, 2
    outcome = league(entrants(), games, seed, checkpoint=_file(checkpoints, "league"))
    return outcome.results, {"games": games, "seed": seed}


def parts_design(games: int, seed: int) -> list[list[str]]:
    """Return the parts that each seat of each game lacks. They are dealt like cards, so that all get equal turns."""
    rng, design = np.random.default_rng(seed), []
    deck: list[str] = []
    for _ in range(games):
        for size in rng.permutation(_PARTS_OFF):
            if len(deck) < size:
                deck += [part for part in rng.permutation(list(PARTS)).tolist() if part not in deck]
            design.append(sorted(deck[:size]))
            del deck[:size]
    return design


def parts(checkpoints: Path | None = None) -> Stored:
    """Play games between four rule bots that each lack some parts. A seat's name lists them."""
    games, seed = 100, 3
    design = parts_design(games, seed)
    schedule = [fixture(game, seed, range(4 * game, 4 * game + 4)) for game in range(games)]
    bots, names = [rule_agent(off) for off in design], [", ".join(off) for off in design]
    return _play(schedule, bots, names, checkpoints, "parts"), {"games": games, "seed": seed}


def course() -> Stored:
    """Average the statistics of each bot among copies of itself, and of the champion in his real games."""
    games, first_seed, every = 8, 4000, 7
    real = []
    for file in progress(champion_files()[::every], "Reading games"):
        game = read_replay(file)
        real.append(statistics(game).query(f"seat == {game.champion}").assign(name="Champion"))
    own = [
        statistics(play([bot] * 4, seed, names=[name] * 4))
        for name, bot in (("Rule bot", rule_agent()), ("Miner", miner_agent()))
        for seed in progress(range(first_seed, first_seed + games), name)
    ]
    settings = {"games": games, "first_seed": first_seed, "champion_games": len(real), "every": every}
    return average([*real, *own]), settings


def average(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the mean of some games' statistics for each name, at the `COURSE_STEPS`."""
    rows = pd.concat(tables)
    means = rows[rows["step"].isin(COURSE_STEPS)].groupby(["name", "step"], sort=False)[_COLUMNS].mean()
    return means.round(2).reset_index()


def champion_files() -> list[Path]:
    """Return the files of the champion's games, or raise ValueError."""
    folder = os.environ.get(CHAMPION_VARIABLE)
    files = sorted(Path(folder).expanduser().glob("*.xz")) if folder else []
    if not files:
        raise ValueError(
            f"This experiment needs the champion's games, which gamesbook does not include. Set {CHAMPION_VARIABLE} "
            f"to the folder of their .xz files{f'; {folder} holds none' if folder else ''}."
        )
    return files


def _fitted(fit: Callable[[Sequence[Path]], Stored], every: int) -> Stored:
    table, figures = fit(champion_files()[::every])
    return table, {"every": every, **figures}


def _file(checkpoints: Path | None, name: str) -> Path | None:
    if checkpoints:
        checkpoints.mkdir(parents=True, exist_ok=True)
    return checkpoints and checkpoints / f"halite-{name}.jsonl"


def _play(
    schedule: Sequence[Fixture],
    bots: Sequence[Agent],
    names: Sequence[str],
    checkpoints: Path | None,
    name: str,
) -> pd.DataFrame:
    """Play a `schedule`, from where its checkpoint left off."""
    path = _file(checkpoints, name)
    settings = {"first": schedule[0].seed, "bots": [_checkpoint.fingerprint(bot) for bot in bots[:4]]}
    results = _checkpoint.resume(path, settings)[: len(schedule)] if path else []
    with Supervisor() as supervisor:
        fresh = play_fixtures(schedule[len(results) :], bots, Terms(EPISODE_STEPS, 3, 60), supervisor, None)
        for result in progress(fresh, "Playing", len(schedule) - len(results)):
            if path:
                _checkpoint.append(path, result)
            results.append(result)
    return tabulate(results, names)


EXPERIMENTS: dict[str, Callable[..., Stored]] = {
    "halite-spawning": partial(_fitted, fitting.fit_spawning, 2),
    "halite-forecast": partial(_fitted, fitting.fit_forecast, 2),
    "halite-moves": partial(_fitted, fitting.fit_moves, 5),
    "halite-traps": partial(_fitted, fitting.fit_traps, 3),
    "halite-miners": against_miners,
    "halite-league": rated_league,
    "halite-parts": parts,
    "halite-course": course,
}
