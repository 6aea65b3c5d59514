"""Tuning a bot by self-play. Every seat tries other settings, so one game says something about them all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gamesbook.halite.arena.playing import play
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.rule.bot import RuleBot
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.engine.board import EPISODE_STEPS, Floats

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
) -> Iterator[Settings]:
    """Yield the settings after each game of an endless evolution strategy.

    The seats take random nudges that cancel out, and the settings move towards those that banked more. Each game
    gives one seat to a bot drawn from `sparring`, unless that is None. `make` builds a bot from its settings.
    """
    rng = np.random.default_rng(seed)
    while True:
        partner = sparring[int(rng.integers(len(sparring)))]
        nudges = rng.choice([-1.0, 1.0], (3 if partner else 4, len(names)))
        nudges -= nudges.mean(axis=0)
        bots = [*(make(settings=vary(settings, names, nudge)) for nudge in nudges), partner]
        order = rng.permutation(4)
        game = play([bots[k] for k in order], int(rng.integers(2**32)), episode_steps=episode_steps)
        if game.faults:
            raise RuntimeError(f"A bot failed while tuning: {game.faults[0].message}")
        scores = np.log(_CUSHION + game.banks[-1, order.argsort()[: len(nudges)]])
        settings = vary(settings, names, _RATE * scores @ nudges)
        yield settings
