"""An empty ship parked beside a yard stops loaded ships from coming in. Clear the enemies', and place its own."""

import numpy as np

from gamesbook.halite.bots.rule.memory import Memory
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer, nothing
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import COLLECT_RATE, NOBODY, Ints

PATIENCE = 8  # the turns for which an enemy may loiter beside a yard; twice as many at two steps
_CLEARING = 400.0  # the value of the mission, before distance
_SPARE_FLEET = 20  # a smaller fleet has no ship to spare for camping
_SEASON = 100


def enemy_campers(view: View, memory: Memory) -> Ints:
    """Return the cells of the empty enemy ships that have outstayed the bot's patience."""
    near = view.enemies[view.home[view.enemies] <= 2]
    turns = np.array([memory.loitering.get(ship, 0) for ship in view.state.ship_id[near].tolist()])
    # Trading ship for ship with a seat that always sends another helps only the other two.
    patience = PATIENCE * view.home[near] * (1 + memory.cleared[view.state.ship_owner[near]] ** 2)
    campers: Ints = near[turns >= patience]
    return campers


def clearing_offer(view: View, campers: Ints) -> Offer:
    """Offer one empty ship the job of ramming each camper. Both sink, unless the camper gives way."""
    if not len(campers):
        return nothing(view.ships)
    values = _CLEARING / (2.0 + view.reach.take(campers, 1))
    values[view.cargo > 0] = NEVER
    return Offer(Mission.CLEAR, campers, values)


def camping_offer(view: View, memory: Memory, rival: int, settings: Settings) -> Offer:
    """Offer one bare cell beside a yard of the `rival`, until a camper has been sunk."""
    state = view.state
    if len(view.ships) < _SPARE_FLEET or state.step < _SEASON or memory.countered:
        return nothing(view.ships)
    sites = (
        (view.homes[rival] == 1) & (state.halite < 1 / COLLECT_RATE) & (state.yard_owner == NOBODY)
    ).nonzero()[0]
    values = settings.camping / (2.0 + view.reach.take(sites, 1))
    values[view.cargo > 0] = NEVER
    best = (-values.max(axis=0, initial=NEVER)).argsort(kind="stable")[:1]
    return Offer(Mission.CAMP, sites[best], values[:, best])
