"""The course of a game in numbers, after the charts in Kha Vo's account of the 2020 competition."""

import numpy as np
import pandas as pd

from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.board import NOBODY, Ints
from gamesbook.halite.engine.kernels import CARGO, KILLS, LOSSES, MINED, SHIP_OWNER, YARD_OWNER
from gamesbook.halite.replays.replay import Replay, check_replay


def statistics(replay: Replay) -> pd.DataFrame:
    """Return the standing of each seat at each step of a game.

    Returns
    -------
    pandas.DataFrame
        One row for each ``step`` and ``seat``, with its ``name``, its banked ``halite``, its ``ships``,
        ``empty_ships`` and ``yards``, and the ``cargo`` afloat. Three columns are totals so far: the halite
        ``mined``, the ``kills`` of enemy ships in collisions that it won, and its ``losses`` of ships in any
        collision or ramming.

    Examples
    --------
    >>> from gamesbook import halite
    >>> game = halite.play([halite.miner_agent()], episode_steps=50)
    >>> table = halite.statistics(game)
    >>> table.loc[:2, ["step", "halite", "ships", "yards"]].to_numpy().tolist()
    [[0, 5000, 1, 0], [1, 4500, 0, 1], [2, 4000, 1, 1]]
    """
    check_replay(replay)
    steps, players = replay.banks.shape
    events = np.zeros((steps, players, 3), np.int64)
    for step in range(steps - 1):
        position = replay.halite[step].copy(), replay.units[step].copy(), replay.banks[step].copy()
        orders = replay.orders(step)
        kernels.turn(step, *position, orders.moves, orders.spawns, events[step + 1])
    totals = events.cumsum(axis=0)
    owner, cargo = replay.units[:, SHIP_OWNER], replay.units[:, CARGO]
    columns = {
        "step": np.arange(steps).repeat(players),
        "seat": np.tile(np.arange(players), steps),
        "name": np.array(replay.names * steps),
        "halite": replay.banks,
        "ships": _count_by_seat(owner, players),
        "empty_ships": _count_by_seat(np.where(cargo == 0, owner, NOBODY), players),
        "yards": _count_by_seat(replay.units[:, YARD_OWNER], players),
        "cargo": np.stack([cargo.sum(axis=1, where=owner == seat) for seat in range(players)], axis=1),
        "mined": totals[..., MINED],
        "kills": totals[..., KILLS],
        "losses": totals[..., LOSSES],
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def _count_by_seat(owners: Ints, players: int) -> Ints:
    """Return how many cells each seat has in `owners` [step, cell], as [step, seat]."""
    return np.stack([np.count_nonzero(owners == seat, axis=1) for seat in range(players)], axis=1)
