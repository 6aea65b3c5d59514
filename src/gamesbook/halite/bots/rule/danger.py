"""The risks and chances of each move: whom it may meet next turn."""

from typing import NamedTuple

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import NEIGHBOURS, Floats, Ints

_WARINESS = 0.25  # the least chance given to a lighter enemy's taking a cell within its reach
_MIRRORED = 0.4
_YARD_TOO = 1.5  # a ship that is struck on its yard loses the yard as well


class Outlook(NamedTuple):
    """What each move may bring, as [ship, move]."""

    capture: Floats
    """The chance of meeting a lighter enemy."""
    tie: Floats
    """The chance of meeting an enemy with the same cargo."""
    loot: Floats
    """The halite expected from meeting heavier enemies, with the worth of their ships."""


def outlook(view: View, chances: Floats, raiding: Floats, doubt: float) -> Outlook:
    """Judge each move, given the `chances` [enemy, move] and how often each seat is seen `raiding` a yard."""
    ramming = raiding[view.owners[view.hostile]]
    capture, tie, loot = _meetings(
        view.ships,
        view.cargo,
        view.enemies,
        view.enemy_cargo,
        chances,
        ramming,
        view.home,
        view.ship_worth,
        doubt,
    )
    return Outlook(capture, tie, loot)


@jit
def _meetings(
    ships: Ints,
    cargo: Ints,
    enemies: Ints,
    loads: Ints,
    chances: Floats,
    ramming: Floats,
    home: Ints,
    ship_worth: float,
    doubt: float,
) -> tuple[Floats, Floats, Floats]:
    capture, tie, loot = np.zeros((len(ships), 5)), np.zeros((len(ships), 5)), np.zeros((len(ships), 5))
    for i in range(len(ships)):
        for j in range(len(enemies)):
            if STEPS[ships[i], enemies[j]] > 2:
                continue
            for move in range(5):
                to = NEIGHBOURS[ships[i], move]
                for reply in range(5):
                    if NEIGHBOURS[enemies[j], reply] != to:
                        continue
                    chance = chances[j, reply]
                    if loads[j] > cargo[i]:
                        loot[i, move] += chance * (loads[j] + ship_worth)
                    elif loads[j] == cargo[i]:
                        # An equal cargo is seldom chance: that ship has mirrored this one, and may do so again.
                        chance = min(chance + (_MIRRORED if cargo[i] else doubt), 1.0)
                        tie[i, move] += (1 - tie[i, move]) * chance * (home[to] > 0)
                    else:
                        # To strike on a yard costs the enemy its own ship, which few will pay.
                        chance = (
                            _WARINESS + (1 - _WARINESS) * chance
                            if home[to]
                            else min(_YARD_TOO * ramming[j], 1.0)
                        )
                        capture[i, move] += (1 - capture[i, move]) * chance
    return capture, tie, loot
