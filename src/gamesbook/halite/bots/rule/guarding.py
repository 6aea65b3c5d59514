"""Keeping enemies off the yards: with a sentry on each, or with a guard on a leash."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.missions import MUST, NEVER, Mission, Offer
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import COLLECT_RATE, NEIGHBOURS, NOBODY, SIZE, Floats, Ints

_BREACH = 400.0  # the cost of each step by which a guard leaves its yard open
_CLOSE = 2  # within this radius a guard keeps a step in hand, in case it has to dodge
LIGHT = 150  # an enemy with more cargo would lose too much by ramming, until it is next to the yard


class Watch(NamedTuple):
    """For each guarded yard: its cell, its guard's index, and the radius that the guard must be in next turn."""

    yards: Ints
    guards: Ints
    radii: Ints


def post_guards(view: View, spawning: Ints, settings: Settings) -> Watch:
    """Give a guard to each yard that is not `spawning`, to stay nearer to it than any enemy. A sentry stays on it."""
    needed = settings.uses("guarding") and view.state.turns_left > 2
    yards = np.array([yard for yard in view.yards.tolist() if needed and yard not in spawning], np.int64)
    yards = yards[: len(view.ships) // 2]
    radii, delays = _leashes(
        yards, view.ships, view.cargo, view.enemies, view.enemy_cargo, settings.uses("leash")
    )
    rows, guards = linear_sum_assignment(delays)
    return Watch(yards[rows], guards, radii[rows])


def guard_offer(view: View, watch: Watch) -> Offer:
    """Order home each guard that is at the end of its leash."""
    taut = [
        (yard, guard)
        for yard, guard, radius in zip(*(part.tolist() for part in watch), strict=True)
        if radius < max(view.reach[guard, yard] + bool(view.cargo[guard]), 1)
    ]
    values = np.full((len(view.ships), len(taut)), NEVER)
    for place, (_, guard) in enumerate(taut):
        values[guard, place] = MUST
    return Offer(Mission.GUARD, np.array([yard for yard, _ in taut], np.int64), values)


def leash_costs(view: View, watch: Watch) -> Floats:
    """Return the cost [ship, move] of a guard's straying. A sentry may give way to a ship that comes to unload."""
    return _leash_costs(view.ships, view.cargo, view.state.halite, *watch)


def besiegers(view: View, yard: int) -> list[int]:
    """Return the seat of each enemy ship next to a `yard`."""
    return [
        seat for seat in view.state.ship_owner[NEIGHBOURS[yard]].tolist() if seat not in (NOBODY, view.seat)
    ]


@jit
def _leashes(
    yards: Ints, ships: Ints, cargo: Ints, enemies: Ints, loads: Ints, slack: bool
) -> tuple[Ints, Floats]:
    """Return each yard's radius, and how ill placed each ship is to guard it."""
    radii, delays = np.zeros(len(yards), np.int64), np.zeros((len(yards), len(ships)))
    for k in range(len(yards)):
        radii[k] = SIZE * slack
        for j in range(len(enemies)):
            gap = STEPS[yards[k], enemies[j]]
            radii[k] = min(radii[k], gap - 1 + 2 * (loads[j] > LIGHT and gap > 1))
        if 0 < radii[k] <= _CLOSE:
            radii[k] -= 1
        for i in range(len(ships)):
            # A loaded guard must be home a turn sooner, because ships collide before they unload.
            delay = STEPS[yards[k], ships[i]] + 1.1 * (cargo[i] > 0)
            delays[k, i] = delay + 3 * (delay > radii[k] + 1.5)
    return radii, delays


@jit
def _leash_costs(ships: Ints, cargo: Ints, halite: Floats, yards: Ints, guards: Ints, radii: Ints) -> Floats:
    costs = np.zeros((len(ships), 5))
    for k in range(len(yards)):
        ship = guards[k]
        for move in range(5):
            to = NEIGHBOURS[ships[ship], move]
            gap = STEPS[yards[k], to]
            loaded = cargo[ship] > 0 or (move == 0 and COLLECT_RATE * halite[to] >= 1)
            excess = gap + (loaded and gap > 0) - radii[k]
            # Far from the yard, a guard has time to make up a step. But no cell is rich enough to bribe it.
            bribe = 2 * COLLECT_RATE * halite[to] * (move == 0)
            costs[ship, move] = max(excess, 0) * (_BREACH / (1 + radii[k] ** 2 / 12) + bribe)
        if radii[k] == 0:
            for other in range(len(ships)):
                for move in range(1, 5):
                    if other != ship and NEIGHBOURS[ships[other], move] == yards[k]:
                        costs[other, move] -= 0.75 * _BREACH * (cargo[other] > 0) + min(cargo[other], 200)
    return costs
