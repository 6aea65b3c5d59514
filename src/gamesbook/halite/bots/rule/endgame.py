"""The last return: getting every cargo banked before the game ends."""

import numpy as np

from gamesbook.halite.bots.rule.missions import MUST, NEVER, Mission, Offer, nothing, reserved
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import CONVERT_COST, NEIGHBOURS, Flags, Ints

CLOSING = 40  # the turns at the end in which the return is planned
_MARGIN = 1  # spare turns, for a dodge on the way


def time_left(view: View) -> Ints:
    """Return the turns in which each ship must be home. A yard takes one a turn, so the near ones go first."""
    time = np.full(len(view.ships), view.state.turns_left)
    if view.state.turns_left <= CLOSING and len(view.yards):
        nearest, gaps = _nearest_yards(view), view.home[view.ships]
        rank = gaps * len(gaps) + np.arange(len(gaps))
        queue = (nearest[:, None] == nearest) & (view.cargo > 0)
        behind = queue & (rank[:, None] < rank)
        time -= behind.sum(axis=1) + _MARGIN * (gaps > 1) + (view.pressure[view.ships] > 0.5)
        # An empty ship takes on no load for which its yard would have no turn left.
        time[(view.cargo == 0) & (queue.sum(axis=1) + 2 * _MARGIN >= view.state.turns_left - 1)] = 0
    return time


def return_offer(view: View, time: Ints) -> Offer:
    """Order home each loaded ship whose `time` is up. This alone may send more than four to a yard."""
    if view.state.turns_left > CLOSING or not len(view.yards):
        return nothing(view.ships)
    due = (view.cargo > 0) & (view.home[view.ships] >= time)
    return reserved(Mission.RETURN, _nearest_yards(view), np.where(due, 2 * MUST, NEVER))


def cashing_in(view: View, moves: Ints) -> Flags:
    """Return which ships should convert on the last turn: they miss the yards, and carry more than it costs."""
    stranded: Flags = (view.home[NEIGHBOURS[view.ships, moves]] > 0) & (view.cargo > CONVERT_COST)
    return stranded


def _nearest_yards(view: View) -> Ints:
    nearest: Ints = view.yards[view.reach.take(view.yards, 1).argmin(axis=1)]
    return nearest
