"""When a cargo is worth taking home, to which yard, and by which way."""

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import OUTWARDS, STEPS, View
from gamesbook.halite.engine.board import CELLS, NEIGHBOURS, Floats, Ints, Move

BERTHS = 4  # the most ships bound for one yard


def routes(view: View, settings: Settings) -> Floats:
    """Return the length of the safest way to each yard, as [yard, cell]. Steps near hunters count extra."""
    return _routes(view.yards, view.pressure, settings.detour if settings.uses("lookahead") else 0.0)


def deposit_offer(view: View, ways: Floats, traps: Floats, needs_money: bool, settings: Settings) -> Offer:
    """Offer `BERTHS` places at each yard, worth cargo over distance, and more to a ship that `traps` threaten."""
    keenness = view.blend(settings.early_deposit, settings.reinvestment) if needs_money else settings.deposit
    relief = settings.relief * view.season
    gains = keenness * (view.cargo + relief) + settings.flight * traps[:, Move.STAY] * (
        view.cargo + view.ship_worth
    )
    values = _berths(view.ships, view.cargo, view.yards, ways, gains)
    return Offer(Mission.DEPOSIT, view.yards.repeat(BERTHS), values)


@jit
def _berths(ships: Ints, cargo: Ints, yards: Ints, ways: Floats, gains: Floats) -> Floats:
    values = np.full((len(ships), BERTHS * len(yards)), NEVER)
    for i in range(len(ships)):
        for place in range(values.shape[1] if cargo[i] else 0):
            k = place // BERTHS
            values[i, place] = gains[i] / (1 + 0.25 * ways[k, ships[i]] + 0.75 * STEPS[yards[k], ships[i]])
    return values


@jit
def _routes(yards: Ints, pressure: Floats, detour: float) -> Floats:
    lengths, tolls = np.full((len(yards), CELLS), np.inf), 1 + detour * pressure**2 / (1 + pressure)
    for k in range(len(yards)):
        lengths[k, yards[k]] = 0
        # The first sweep finds the direct ways, and the second those that step back to get round a hunter.
        for _ in range(2):
            for rank in range(1, CELLS):
                cell, best = OUTWARDS[yards[k], rank], np.inf
                for move in range(1, 5):
                    best = min(best, lengths[k, NEIGHBOURS[cell, move]])
                lengths[k, cell] = best + tolls[cell]
    return lengths
