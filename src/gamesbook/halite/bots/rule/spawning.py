"""Whether to buy another ship: a logistic model of the champion's choices, overruled on a very rich or poor map."""

import math

import numpy as np

from gamesbook.halite.bots.rule.models import coefficients
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import SPAWN_COST

FEATURES = (
    "constant",
    "time left",
    "lateness",
    "ships",
    "lead in ships",
    "log halite per ship",
    "lead in wealth",
)
_SKELETON, _LARGEST = 4, 60  # the fleet is kept within these sizes
_OWN_LOSS = 0.3  # about the share of all ships that is the bot's, in a game of four
_FIXED_FLEET = 20  # without the model


def describe(view: View) -> list[float]:
    """Return the `FEATURES` of the choice."""
    state, ships = view.state, len(view.ships)
    fleets, banks = np.bincount(view.owners, minlength=state.players).tolist(), state.bank.tolist()
    wealth = [bank + SPAWN_COST * fleet for bank, fleet in zip(banks, fleets, strict=True)]
    del fleets[view.seat]
    lead = wealth.pop(view.seat) - max(wealth, default=0)
    return [
        1,
        min(state.turns_left, 400) / 100,
        max(150 - state.turns_left, 0) / 100,
        ships / 10,
        (ships - max(fleets, default=0)) / 10,
        math.log((state.halite.sum() + 1) / (len(view.afloat) + 1) / 250),
        min(max(lead / 5000, -2), 2),
    ]


def ships_wanted(view: View, settings: Settings) -> int:
    """Return how many ships the bot would buy this turn, at most one for each yard."""
    ships, turns_left = len(view.ships), view.state.turns_left
    if turns_left < settings.too_late:
        fleet = int(turns_left > 10)
    elif settings.uses("spawn model"):
        prospects = view.state.halite.sum() / (len(view.afloat) + 1) * turns_left / settings.payback
        # A new ship takes some of its halite from the bot's other ships.
        prospects *= min(max(1 - ships / (len(view.afloat) + 1), _OWN_LOSS) / (1 - _OWN_LOSS), 1)
        log_odds = np.dot(describe(view), coefficients("spawning", FEATURES)) + math.log(settings.eagerness)
        fleet = _LARGEST if prospects > 1 or (log_odds > 0 and prospects > settings.hopeless) else _SKELETON
    else:
        fleet = _FIXED_FLEET if turns_left > 100 else _SKELETON
    return min(max(fleet - ships, 0), len(view.yards))
