"""The course of a game in numbers, after the charts in Kha Vo's account of the 2020 competition."""

import numpy as np
import pandas as pd

from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.board import CELLS, NOBODY, Flags, Ints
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
    positions = replay.halite.copy(), replay.units.copy(), replay.banks.copy()
    for turn in zip(range(steps), *positions, *replay._orders, events[1:], strict=False):
        kernels.turn(*turn)
    totals = events.cumsum(axis=0)
    owner, cargo = replay.units[:, SHIP_OWNER], replay.units[:, CARGO]

    def by_seat(owners: Ints, amounts: Ints | Flags | None = None) -> Ints:
        """Return the number of each seat's cells in `owners` [step, cell], or the sum of their `amounts`."""
        step, cell = np.divmod(np.flatnonzero(owners != NOBODY), CELLS)
        weights = None if amounts is None else amounts[step, cell]
        return np.bincount(step * players + owners[step, cell], weights, steps * players).astype(np.int64)

    columns = {
        "step": np.arange(steps).repeat(players),
        "seat": np.tile(np.arange(players), steps),
        "name": np.array(replay.names * steps),
        "halite": replay.banks,
        "ships": by_seat(owner),
        "empty_ships": by_seat(owner, cargo == 0),
        "yards": by_seat(replay.units[:, YARD_OWNER]),
        "cargo": by_seat(owner, cargo),
        "mined": totals[..., MINED],
        "kills": totals[..., KILLS],
        "losses": totals[..., LOSSES],
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})
