"""What the losses of any game must agree with: its states, and the engine's own tally."""

from unittest import mock

import numpy as np

from gamesbook import halite
from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.ids import unit_number
from gamesbook.halite.replays import postmortem


def disagreements(game):
    """Return the ways in which `halite.losses` and `halite.economy` contradict a game."""
    lost, course = halite.losses(game), halite.statistics(game)
    with mock.patch.multiple(postmortem, losses=lambda _: lost, statistics=lambda _: course):
        books = halite.economy(game)  # which would work both out again
    listed = {(row.step, unit_number(row.id)) for row in lost.itertuples()}
    numbers = game.units[:, [kernels.SHIP_ID, kernels.YARD_ID]].reshape(len(game), -1)
    held = np.flatnonzero(numbers > 0)
    last_seen = dict(zip(numbers.take(held).tolist(), (held // numbers.shape[1]).tolist(), strict=True))
    vanished = {(step + 1, number) for number, step in last_seen.items() if step + 1 < len(game)}
    stillborn = {(step, number) for step, number in listed if number // kernels.IDS_PER_STEP == step}

    def so_far(rows, seat):
        counts = np.zeros(game.banks.shape, int)
        np.add.at(counts, (rows["step"], rows[seat]), 1)
        return counts.cumsum(axis=0).ravel()

    sunk = lost[(lost["unit"] == "ship") & ~lost["cause"].isin(["conversion", "forfeit"])]
    left = books.start + books.mined + books.captured - books.on_ships - books.on_yards - books.lost
    checks = {
        "units": listed - stillborn == vanished and len(listed) == len(lost),
        "losses": (so_far(sunk, "seat") == course["losses"]).all(),
        "kills": (so_far(sunk[sunk["cause"] == "lighter enemy"], "by") >= course["kills"]).all(),
        "captures": (
            so_far(sunk[(sunk.cargo_to >= 0) & (sunk.cargo_to != sunk.seat)], "by") <= course.kills
        ).all(),
        "books": ((left - books.afloat == books.bank) | np.equal(game.rewards, None)).all(),
    }
    return [name for name, holds in checks.items() if not holds]
