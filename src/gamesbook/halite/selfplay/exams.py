"""Games of other bots: as lessons, and as exams that measure a model and teach it nothing."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from gamesbook._core.jobs import run_jobs
from gamesbook.halite.arena.comparing import edge
from gamesbook.halite.arena.fixtures import Fixture, fixture
from gamesbook.halite.arena.playing import play
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.rule.bot import rule_agent
from gamesbook.halite.imitation.lessons import Lesson
from gamesbook.halite.replays.replay import Replay
from gamesbook.halite.replays.stats import statistics
from gamesbook.halite.selfplay.player import SEATS, selfplay_agent
from gamesbook.halite.selfplay.recipes import Practice

TRAINING_SEEDS = 2**32, 2**62  # of maps. Every `fixture` has a smaller one, so no test is played on these.
NETWORK, OPPONENT = "Network", "Opponent"
EXAM_SEED = 10
MIDDLE = 100, 200  # steps


def rule_lessons(games: int, seed: int) -> list[Lesson]:
    """Return `games` between four rule bots."""
    seeds = [TRAINING_SEEDS[0] + fixture(game, seed, range(SEATS)).seed for game in range(games)]
    return run_jobs(_lesson, seeds, rule_agent(), description="Playing lessons", n_jobs=None)


def _lesson(seed: int, bot: Bot) -> Lesson:
    return Lesson.of(play([bot] * SEATS, seed), 0)


def beside(bot: Bot, opponent: Bot, games: int, seed: int) -> pd.DataFrame:
    """Seat a `bot` with three of an `opponent`. A row has a seat's totals, and what it mined in the `middle`."""
    schedule = [fixture(game, seed, range(SEATS)) for game in range(games)]
    return pd.concat(run_jobs(_game, schedule, bot, opponent, description="Playing", n_jobs=None))


def faultless_game(bots: Mapping[str, Bot], names: list[str], seed: int) -> Replay:
    """Play the `bots` that `names` lists by seat. A fault would spoil a measurement, so it raises."""
    replay = play([bots[name] for name in names], seed, names=names)
    if replay.faults:
        raise RuntimeError(f"A bot failed: {replay.faults[0].message}")
    return replay


def _game(game: Fixture, bot: Bot, opponent: Bot) -> pd.DataFrame:
    names = [OPPONENT if entrant else NETWORK for entrant in game.entrants]
    replay = faultless_game({NETWORK: bot, OPPONENT: opponent}, names, game.seed)
    table = statistics(replay)
    start, end = table["mined"].to_numpy().reshape(-1, SEATS).take(MIDDLE, axis=0, mode="clip")
    fleet = np.round(table.groupby("seat")["ships"].mean().to_numpy(), 1)
    ends = table.tail(SEATS)[["seat", "name", "halite", "mined", "kills", "losses"]]
    return ends.assign(game=game.game, seed=game.seed, place=replay.places, middle=end - start, fleet=fleet)


def marks(results: pd.DataFrame) -> dict[str, float]:
    """Return how often the network finished ahead of an opponent, with its interval, and the means of both."""
    means = results.groupby("name")[["halite", "mined", "middle", "kills", "losses", "fleet"]].mean()
    found = edge(results, NETWORK, OPPONENT)._asdict()
    for whose, name in (("", NETWORK), ("their ", OPPONENT)):
        found |= {f"{whose}{column}": means[column][name] for column in means}
    return {name: np.round(value, 3).item() for name, value in found.items()}


def sit(model: Path, recipe: Practice) -> dict[str, float]:
    """Return the `marks` of a `model`. Every exam is on the same maps."""
    return marks(
        beside(selfplay_agent(model, style=recipe.style), rule_agent(), recipe.exam_games, EXAM_SEED)
    )
