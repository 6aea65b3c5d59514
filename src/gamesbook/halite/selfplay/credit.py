"""Who earned what: a reward for each ship and yard, and how much better than expected each move turned out."""

from collections.abc import Sequence
from math import log

import torch
from torch import Tensor

from gamesbook.halite.engine.board import CELLS, COLLECT_RATE, DISTANCE, MAX_CELL_HALITE, REGROWTH_RATE, Move
from gamesbook.halite.selfplay.player import SEATS
from gamesbook.halite.selfplay.seas import Seas, Units

DISCOUNT, TRACE = 0.98, 0.88  # gamma and lambda
SHIP, YARD, CARGO = 500.0, 1000.0, 0.6  # what a ship, a yard and one halite afloat are worth
_FADE = 100  # turns before the end, from which ships and yards lose their worth
_HARVEST = 25  # turns before the end, when a crop is expected to be cut
_RIPE_YIELD = 7.0  # halite a turn, from a full cell that is mined whenever it fills
_NEARNESS = torch.tensor(1.25 - DISTANCE / 4).clamp(0, 1).float()


def worth(seas: Seas, units: Units, turns_left: Tensor) -> Tensor:
    """Return what each unit and its cargo are worth, at the prices of so many `turns_left` [game]."""
    hull = torch.where(units.is_ship == 1, SHIP, YARD) * (turns_left[units.game] / _FADE).clamp(max=1)
    return hull + CARGO * seas.cargo[units.game, units.cell] * units.is_ship


def growth_lost(seas: Seas, units: Units, orders: Tensor) -> Tensor:
    """Return how much less each ship's cell can yield later, if it mines now. Early halite is better spent."""
    halite, left = seas.halite[units.game, units.cell].float(), seas.turns_left[units.game]
    lost = _future_yield(halite, left) - _future_yield(halite * (1 - COLLECT_RATE), left)
    season = ((seas.step[units.game] - 40) / 40).clamp(0, 1) * (left / (2 * _HARVEST)).clamp(max=1)
    return lost * season * ((orders == Move.STAY) & (units.is_ship == 1))


def _future_yield(halite: Tensor, turns_left: Tensor) -> Tensor:
    turns, rate = (turns_left - _HARVEST).clamp(min=0), log(1 + REGROWTH_RATE)
    to_fill = (MAX_CELL_HALITE / halite.clamp(min=1e-3)).log() / rate
    return halite * (rate * torch.minimum(turns, to_fill)).exp() + _RIPE_YIELD * (turns - to_fill).clamp(
        min=0
    )


def handed_back(amounts: Tensor, parents: Tensor, count: int) -> Tensor:
    """Return the `amounts` of one turn's units to the `count` units of the turn before. A new ship has parent -1."""
    return amounts.new_zeros(count + 1).index_add(0, parents + 1, amounts)[1:]


def advantages(
    rewards: Sequence[Tensor], values: Sequence[Tensor], parents: Sequence[Tensor]
) -> list[Tensor]:
    """Return generalised advantage estimates along each unit's own life. `values` has one more turn than the rest."""
    found = [torch.zeros_like(values[-1])]
    for turn in reversed(range(len(rewards))):
        later = handed_back(values[turn + 1] + TRACE * found[-1], parents[turn], len(rewards[turn]))
        found.append(rewards[turn] + DISCOUNT * later - values[turn])
    return found[:0:-1]


def shared(own: Tensor, units: Units, games: int, spite: float) -> Tensor:
    """Add to each unit's advantage those of the friends near it, less `spite` times those of the enemies."""
    place = units.fleet * CELLS + units.cell
    near = own.new_zeros(games * SEATS * CELLS).index_add(0, place, own).view(games, SEATS, CELLS)
    near = near @ _NEARNESS.to(own.device)
    return ((1 + spite) * near - spite * near.sum(1, keepdim=True)).flatten()[place]
