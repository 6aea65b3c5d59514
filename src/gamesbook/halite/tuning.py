"""Tuning the rule bot by self-play. Every seat tries other settings, so one game says something about them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gamesbook.halite.board import EPISODE_STEPS, Floats
from gamesbook.halite.bots.rule.bot import RuleBot
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.playing import play

_SPREAD, _RATE = 0.35, 0.08
_NARROW = {"stickiness", "harvest", "ships_per_yard", "yard_spacing"}  # these vary half as much


def vary(settings: Settings, names: Sequence[str], nudges: Floats) -> Settings:
    """Return `settings` with each of `names` scaled up or down by its nudge, in standard deviations."""
    changes: dict[str, Any] = {
        name: getattr(settings, name) * float(np.exp(nudge * _SPREAD / (2 if name in _NARROW else 1)))
        for name, nudge in zip(names, nudges, strict=True)
    }
    return replace(settings, **changes)


def tune(
    settings: Settings, names: Sequence[str], seed: int, episode_steps: int = EPISODE_STEPS
) -> Iterator[Settings]:
    """Yield the settings after each game of an endless evolution strategy.

    Two pairs of seats take opposite random nudges, and the settings move towards those that banked more.
    """
    rng = np.random.default_rng(seed)
    while True:
        pair = rng.standard_normal((2, len(names)))
        nudges = rng.permutation(np.concatenate([pair, -pair]))
        bots = [RuleBot(settings=vary(settings, names, nudge)) for nudge in nudges]
        game = play(bots, int(rng.integers(2**32)), episode_steps=episode_steps)
        if game.faults:
            raise RuntimeError(f"The bot failed while tuning: {game.faults[0].message}")
        banks = game.banks[-1]
        advantage = (banks - banks.mean()) / max(banks.mean(), 1)
        settings = vary(settings, names, _RATE * advantage @ nudges)
        yield settings
