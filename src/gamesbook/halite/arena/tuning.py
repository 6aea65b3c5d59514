"""Tuning a bot by self-play. Every seat tries other settings, so one game says something about them all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gamesbook._core.checkpoints import Checkpoint
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.halite.arena.checkpoints import rule_defaults
from gamesbook.halite.arena.fixtures import MAX_GAMES
from gamesbook.halite.arena.playing import play
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.miner import Miner
from gamesbook.halite.bots.rule.bot import RuleBot
from gamesbook.halite.bots.rule.pirate import Pirate
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.engine.board import EPISODE_STEPS, Floats, check_episode_steps

_SPREAD, _RATE = 0.45, 0.05
_CUSHION = 3_000  # added to banks before their logarithm, so that a wipe-out does not drown all else
# These vary a third as much.
_NARROW = {
    "stickiness",
    "early_stickiness",
    "farm_radius",
    "harvest",
    "too_late",
    "last_expansion",
    "yard_spacing",
}


def vary(settings: Settings, names: Sequence[str], nudges: Floats) -> Settings:
    """Return `settings` with each of `names` scaled up or down by its nudge, in standard deviations."""
    changes: dict[str, Any] = {
        name: getattr(settings, name) * float(np.exp(nudge * _SPREAD / (3 if name in _NARROW else 1)))
        for name, nudge in zip(names, nudges, strict=True)
    }
    return replace(settings, **changes)


def tune(
    settings: Settings,
    names: Sequence[str],
    seed: int,
    episode_steps: int = EPISODE_STEPS,
    sparring: Sequence[Bot | None] = (None,),
    make: Callable[..., Bot] = RuleBot,
    played: int = 0,
) -> Iterator[Settings]:
    """Yield the settings after each game of an endless evolution strategy.

    The seats take random nudges that cancel out, and the settings move towards those that banked more. Each game
    gives one seat to a bot drawn from `sparring`, unless that is None. `make` builds a bot from its settings.
    To resume, give the `settings` that were reached and the number of games `played`.
    """
    rng = np.random.default_rng(seed)
    for number in count():
        partner = sparring[int(rng.integers(len(sparring)))]
        nudges = rng.choice([-1.0, 1.0], (3 if partner else 4, len(names)))
        nudges -= nudges.mean(axis=0)
        order, map_seed = rng.permutation(4), int(rng.integers(2**32))
        if number < played:
            continue
        bots = [*(make(settings=vary(settings, names, nudge)) for nudge in nudges), partner]
        game = play([bots[k] for k in order], map_seed, episode_steps=episode_steps)
        if game.faults:
            raise RuntimeError(f"A bot failed while tuning: {game.faults[0].message}")
        scores = np.log(_CUSHION + game.banks[-1, order.argsort()[: len(nudges)]])
        settings = vary(settings, names, _RATE * scores @ nudges)
        yield settings


def retune(names: Sequence[str], games: int, seed: int, steps: int, checkpoint: Path | None) -> pd.DataFrame:
    """Return the ``default`` and ``tuned`` values of some settings. Half the games have a miner or a pirate in them."""
    defaults = {name: value for name, value in vars(Settings()).items() if isinstance(value, float)}
    if unknown := [name for name in names if name not in defaults]:
        raise ValueError(f"The rule bot has no setting {unknown[0]!r}. Choose from {', '.join(defaults)}.")
    names, sparring = list(dict.fromkeys(names)), (None, None, Miner(), Pirate())
    games, seed = whole_number(games, "games", 1, MAX_GAMES), whole_number(seed, "seed", 0)
    terms = {"names": names, "seed": seed, "steps": check_episode_steps(steps), "defaults": rule_defaults()}
    terms["sparring"] = repr(sparring)
    saved = Checkpoint(checkpoint, terms, {"defaults": "defaults of the rule bot"})
    course = saved.load(lambda content: [replace(Settings(), **row) for row in content["course"]]) or []
    fresh = tune(course[-1] if course else Settings(), names, seed, steps, sparring, played=len(course))
    for _ in progress(range(len(course), games), "Tuning"):
        course.append(next(fresh))
        saved.save(course=[{name: getattr(each, name) for name in names} for each in course])
    return pd.DataFrame({"default": defaults, "tuned": vars(course[games - 1])}).loc[names].astype(float)
