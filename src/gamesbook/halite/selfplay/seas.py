"""Many games at once, as tensors on the training device. The tests hold each turn to the compiled engine's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gamesbook.halite.engine.board import (
    CELLS,
    COLLECT_RATE,
    CONVERT_COST,
    MAX_CELL_HALITE,
    NEIGHBOURS,
    NOBODY,
    REGROWTH_RATE,
    SPAWN_COST,
    Move,
)
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.engine.state import State
from gamesbook.halite.selfplay.player import SEATS, as_arrays

_STEPS = torch.tensor(
    NEIGHBOURS[:, [Move.STAY, Move.NORTH, Move.EAST, Move.SOUTH, Move.WEST, Move.STAY, Move.STAY]]
)
_HEAVIEST = 2**62


class Seas(NamedTuple):
    """Positions, as [game, cell]. `ships` and `yards` hold their owners, and `bank` is [game, seat]."""

    halite: Tensor
    ships: Tensor
    cargo: Tensor
    yards: Tensor
    bank: Tensor
    step: Tensor
    turns_left: Tensor

    @staticmethod
    def of(states: Sequence[State], device: torch.device | str = "cpu") -> "Seas":
        """Return `states` side by side."""
        parts = zip(*(as_arrays(state).values() for state in states), strict=True)
        return Seas(*(torch.from_numpy(np.concatenate(part)).to(device) for part in parts))

    def units(self) -> "Units":
        """Return every yard and ship. Within a game the yards come first."""
        owners = torch.stack([self.yards, self.ships], 1)
        game, is_ship, cell = (owners != NOBODY).nonzero().unbind(1)
        return Units(game, owners[game, is_ship, cell], cell, is_ship)


class Units(NamedTuple):
    """Some ships and yards. `is_ship` is 1 or 0."""

    game: Tensor
    seat: Tensor
    cell: Tensor
    is_ship: Tensor

    @property
    def fleet(self) -> Tensor:
        """The number of each unit's side, counted through all the games."""
        return self.game * SEATS + self.seat


class Turn(NamedTuple):
    """The next positions, and what became of each unit.

    `paid` is what it added to its bank. `heirs` [game, is_ship, cell] names the unit from which each one of the new
    positions comes: itself, the yard that spawned it or the ship that converted.
    """

    seas: Seas
    paid: Tensor
    heirs: Tensor


def destinations(cells: Tensor) -> Tensor:
    """Return the cell [unit, order] at which each order leaves a ship."""
    return _STEPS.to(cells.device)[cells]


def turn(seas: Seas, units: Units, orders: Tensor) -> Turn:
    """Play one turn, with an order for each of ``seas.units()``. Every order must be legal and affordable.

    Units have no ids here, because their age only decides who goes without when a bank is short.
    """
    games, numbers = len(seas.step), torch.arange(len(orders), device=orders.device)
    halite, yards, load = seas.halite.flatten().clone(), seas.yards.flatten().clone(), seas.cargo.flatten()
    here, is_ship = units.game * CELLS + units.cell, units.is_ship == 1
    converts, spawns = orders == Move.CONVERT, orders == SPAWN
    load = load[here] * is_ship
    paid = converts * (load - CONVERT_COST) - spawns * SPAWN_COST
    yards[here[converts]], halite[here[converts]] = units.seat[converts], 0.0

    afloat = numbers[is_ship & ~converts | spawns]
    to = units.game * CELLS + destinations(units.cell)[numbers, orders]
    to, load = to[afloat], load[afloat]
    lightest = torch.full_like(yards, _HEAVIEST).scatter_reduce(0, to, load, "amin")[to] == load
    won = lightest & (torch.zeros_like(yards).index_add(0, to, lightest.long())[to] == 1)
    afloat, load, to = afloat[won], torch.zeros_like(yards).index_add(0, to, load)[to[won]], to[won]

    home = yards[to] == units.seat[afloat]
    rams = (yards[to] != NOBODY) & ~home
    yards[to[rams]] = NOBODY
    afloat, load, to, home = afloat[~rams], load[~rams], to[~rams], home[~rams]
    mined = (halite[to] * COLLECT_RATE).long() * ((orders[afloat] == Move.STAY) & ~home)
    halite[to] -= mined
    paid[afloat] += load * home

    ships, cargo = torch.full_like(yards, NOBODY), torch.zeros_like(yards)
    ships[to], cargo[to] = units.seat[afloat], (load + mined) * ~home
    grown = _round_to_thousandths(halite * (1 + REGROWTH_RATE)).clamp(max=MAX_CELL_HALITE)
    halite = torch.where(ships == NOBODY, grown, halite)
    bank = seas.bank.flatten().index_add(0, units.fleet, paid).view(games, SEATS)

    heirs = torch.zeros(2, games * CELLS, dtype=torch.long, device=orders.device)
    heirs[0, here[~is_ship | converts]], heirs[1, to] = numbers[~is_ship | converts], afloat
    planes = (plane.view(games, CELLS) for plane in (halite, ships, cargo, yards))
    after = Seas(*planes, bank, seas.step + 1, seas.turns_left - 1)  # type: ignore[call-arg]
    return Turn(after, paid, heirs.view(2, games, CELLS).transpose(0, 1))


def _round_to_thousandths(values: Tensor) -> Tensor:
    """Round as `kernels.round_to_thousandths` does."""
    scaled, spread = values * 1000, values * 134217729
    nearest, high = scaled.round(), spread - (spread - values)
    error = (high * 1000 - scaled) + (values - high) * 1000
    nearest = torch.where(
        ((scaled - nearest).abs() == 0.5) & (error != 0), scaled + error.sign() / 2, nearest
    )
    return nearest / nearest.new_tensor(1000)  # a GPU would turn a plain number into its inexact reciprocal
