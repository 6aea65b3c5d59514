"""A regression that predicts the final banks, and so which opponent stands between the bot and a better place."""

import numpy as np

from gamesbook.halite.bots.rule.models import coefficients
from gamesbook.halite.engine.board import Floats, Ints
from gamesbook.halite.engine.state import State

HORIZON = 100  # the regression is fitted on positions with at most this many turns left
FEATURES = (
    "cargo",
    "time",
    "ships x time",
    "yards x time",
    "nearby halite x time",
    "share of the map x time",
)


def holdings(state: State) -> Ints:
    """Return the ships, yards and cargo of each seat, as three rows."""
    ships, yards, seats = state.ship_owner + 1, state.yard_owner + 1, state.players + 1
    counts = (
        np.bincount(ships, None, seats),
        np.bincount(yards, None, seats),
        np.bincount(ships, state.cargo, seats),
    )
    return np.array(counts, np.int64)[:, 1:]


def describe(state: State, homes: Ints) -> Floats:
    """Return the `FEATURES` of each seat, given its distances `homes` [seat, cell]."""
    ships, yards, cargo = holdings(state)
    time = np.full(state.players, min(state.turns_left / HORIZON, 1))
    nearby = (homes <= 3) @ state.halite
    share = state.halite.sum() * ships / max(ships.sum(), 1)
    return np.array([cargo, time, ships * time, yards * time, nearby * time, share * time]).T


def final_banks(state: State, homes: Ints) -> Floats:
    """Return the bank with which each seat is expected to end."""
    banks: Floats = state.bank + describe(state, homes) @ coefficients("forecast", FEATURES)
    return banks


def nearest_rival(scores: Floats, seat: int) -> int:
    """Return the other seat whose score is nearest to that of `seat`: the one it might pass, or be passed by."""
    gaps = np.abs(scores - scores[seat]) * np.where(scores > scores[seat], 0.7, 1.0)
    gaps[seat] = np.inf
    return int(gaps.argmin())
