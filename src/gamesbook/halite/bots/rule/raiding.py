"""Ramming enemy yards: when a chance comes up, and with idle ships at the end."""

import numpy as np

from gamesbook.halite.bots.rule.forecast import holdings
from gamesbook.halite.bots.rule.memory import Memory
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer, nothing
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import NEIGHBOURS, NOBODY, SPAWN_COST, Flags, Floats
from gamesbook.halite.engine.state import State

LAST_RAID = 40  # the turns at the end in which idle ships raid
_WAVE = 3  # the ships sent against one yard; the first may only sink its guard
_PASSING, _IDLE = 150.0, 5.0  # the values of a raid on a yard next door, and of one at the end
# The article's prices of a ship, a yard and a unit of cargo, while more than so many turns are left.
_PRICES = ((199, (500, 1000, 0.8)), (99, (400, 400, 0.8)), (29, (100, 100, 0.9)), (-1, (0, 0, 0.9)))


def worth(state: State) -> Floats:
    """Return each seat's bank, plus its ships, yards and cargo at prices that fall as the game goes on."""
    prices = next(prices for turns, prices in _PRICES if state.turns_left > turns)
    total: Floats = state.bank + np.array(prices) @ holdings(state)
    return total


def worth_raiding(state: State, seat: int) -> Flags:
    """Return which seats are enough of a threat to `seat` to spend a ship on."""
    worths = worth(state)
    threats: Flags = (worths > 0.8 * worths[seat]) & (worths > worths[seat] - 2000)
    threats[seat] = False
    return threats


def raid_offer(view: View, memory: Memory, rival: int) -> Offer:
    """Offer empty ships the undefended yards next to them and, at the end, every yard of the `rival`."""
    state = view.state
    if state.turns_left > LAST_RAID and 1 not in view.abroad[view.ships].tolist():
        return nothing(view.ships)
    yards = ((state.yard_owner != NOBODY) & (state.yard_owner != view.seat)).nonzero()[0]
    owners, gaps = state.yard_owner[yards], view.reach.take(yards, 1)
    values = np.full(gaps.shape, NEVER)
    if (gaps == 1).any():
        around = NEIGHBOURS[yards]
        guarded = ((state.ship_owner[around] == owners[:, None]) & (state.cargo[around] == 0)).any(axis=1)
        spawning = (state.bank >= SPAWN_COST) & (memory.lapses == 0)
        open_yards = (worth_raiding(state, view.seat) & ~spawning)[owners] & ~guarded
        values[(gaps == 1) & open_yards] = _PASSING
    places = np.ones(len(yards), np.int64)
    if state.turns_left <= LAST_RAID:
        in_time = (gaps < state.turns_left) & (owners == rival)
        values = np.where(in_time, np.maximum(values, _IDLE * 10 / (10.0 + gaps)), values)
        places[owners == rival] = _WAVE
    values[view.cargo > 0] = NEVER
    return Offer(Mission.RAID, yards.repeat(places), values.repeat(places, axis=1))
