"""Tests of why the imitator starves: other captains for its fleet, and the roles that its teacher hides."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gamesbook.halite.arena.agents import Agent
from gamesbook.halite.arena.playing import collect_orders, take_seats
from gamesbook.halite.arena.processes import Supervisor
from gamesbook.halite.arena.seats import KAGGLE
from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.board import DISTANCE, Floats, Move
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.imitation.policy import Cells, Policy
from gamesbook.halite.replays.replay import Replay

NEAR = 3  # moves, within which a ship sees its friends as they are
LOAD = 100  # the cargo that the other empty ones seem to have
NUDGE = 1.5  # added to a score, which makes its move 4.5 times as likely as it was, beside the others
RICH = 50  # the halite on a cell that is worth mining
LATELY = 20  # steps


def disguised(state: State, ship: int) -> State:
    """Return the `state` with cargo on all the friends of a `ship` that are not `NEAR` it."""
    far = (state.ship_owner == state.ship_owner[ship]) & (DISTANCE[ship] > NEAR)
    units = state.units.copy()
    units[kernels.CARGO, far & (state.cargo == 0)] = LOAD
    return replace(state, units=units)


class _Altered(Policy):
    """The shipped network, which is changed from step `start` on."""

    def __init__(self, start: int) -> None:
        super().__init__()
        self.start = start


class Misled(_Altered):
    """Its empty ships see the fleet `disguised`."""

    def by_view(self, state: State, seat: int, previous: State | None, cells: Cells) -> Floats:
        logits = super().by_view(state, seat, previous, cells)
        for k in np.flatnonzero((state.cargo[cells] == 0) & (state.step >= self.start)):
            logits[:, [k]] = super().by_view(disguised(state, cells[k]), seat, previous, cells[[k]])
        return logits


class Nudged(_Altered):
    """Its empty ships are keener to start mining."""

    def by_view(self, state: State, seat: int, previous: State | None, cells: Cells) -> Floats:
        logits = super().by_view(state, seat, previous, cells)
        can_start = (state.cargo[cells] == 0) & (state.halite[cells] >= 4)  # less would yield nothing
        logits[..., Move.STAY] += NUDGE * can_start * (state.step >= self.start)
        return logits


def chances_to_mine(game: Replay, seat: int, taught: list[Orders], start: int) -> pd.DataFrame:
    """Return a row for each step, from `start` on, of each empty ship of a `seat` that is on a `RICH` cell.

    It says whether the ship was ``loaded`` in the last `LATELY` steps, whether the ``teacher`` told it to stay, by
    the orders `taught` at each step, and whether that is the likeliest move of the shipped ``network``.
    """
    policy = Policy()
    rows: list[tuple[bool, bool, bool]] = []
    for step, orders in enumerate(taught[start:], start):
        state, past = game[step], game.units[max(step - LATELY, 0) : step]
        ships = state.ships(seat)
        cells = ships[(state.cargo[ships] == 0) & (state.halite[ships] >= RICH)]
        loaded = np.isin(state.ship_id[cells], past[:, kernels.SHIP_ID][past[:, kernels.CARGO] > 0])
        guesses = policy.log_chances(state, seat, game[step - 1], cells).argmax(axis=1)
        rows += zip(loaded, orders.moves[cells] == Move.STAY, guesses == Move.STAY, strict=True)
    return pd.DataFrame(rows, columns=["loaded", "teacher", "network"])


def take_over(game: Replay, agents: list[Agent], start: int, end: int) -> pd.DataFrame:
    """Let `agents` watch a `game` up to step `start`, and play on from there to step `end`.

    Return what each seat ``mined`` meanwhile, its ``kills`` and ``losses``, and the share of its ships that were
    ``empty``.
    """
    tally, fleets = np.zeros((len(agents), 3), np.int64), np.zeros((len(agents), 2))
    with Supervisor() as supervisor, take_seats(agents, KAGGLE, supervisor, seed=0, game=0) as seats:
        state = game[0]
        for step in range(end):
            orders, faults = collect_orders(
                state, {k: seats[k] for k in np.flatnonzero(state.active).tolist()}
            )
            if faults:
                raise RuntimeError(f"An agent failed: {next(iter(faults)).message}")
            if step < start:
                state = game[step + 1]
                continue
            position = state.halite.copy(), state.units.copy(), state.bank.copy()
            kernels.turn(step, *position, orders.moves, orders.spawns, events := np.zeros_like(tally))
            state, tally = State(step + 1, *position), tally + events
            afloat = state.ship_owner >= 0
            np.add.at(fleets, (state.ship_owner[afloat], np.sign(state.cargo[afloat])), 1)
    columns = {"mined": kernels.MINED, "kills": kernels.KILLS, "losses": kernels.LOSSES}
    table = pd.DataFrame({name: tally[:, column] for name, column in columns.items()})
    return table.assign(empty=np.round(fleets[:, 0] / np.maximum(fleets.sum(axis=1), 1), 3))
