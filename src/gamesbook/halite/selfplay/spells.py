"""A teacher's spells of mining and of hunting, as seen with hindsight."""

import numpy as np

from gamesbook.halite.engine.board import Flags, Floats
from gamesbook.halite.engine.kernels import CARGO, SHIP_ID, SHIP_OWNER
from gamesbook.halite.replays.replay import Replay

AHEAD = 20  # steps
BUSY = 0.15  # the least share of the fleet that mines in a spell of mining


def mining_shares(game: Replay, seat: int) -> Floats:
    """Return the share of a seat's ships that stayed and took on cargo, at each step but the last."""
    now, then = game.units[:-1], game.units[1:]
    own = now[:, SHIP_OWNER] == seat
    mined = own & (now[:, SHIP_ID] == then[:, SHIP_ID]) & (then[:, CARGO] > now[:, CARGO])
    return np.asarray(mined.sum(axis=1) / np.maximum(own.sum(axis=1), 1))


def mining_spells(game: Replay, seat: int) -> Flags:
    """Return whether the fleet is about to be `BUSY`. A step's own moves are left out, since they are the lesson."""
    shares = mining_shares(game, seat)
    coming = np.pad(shares[1:], (0, AHEAD), constant_values=1.0)
    return np.asarray(np.convolve(coming, np.ones(AHEAD) / AHEAD, "valid") >= BUSY)
