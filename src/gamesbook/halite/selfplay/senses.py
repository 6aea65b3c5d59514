"""What a ship or a yard sees, worked out on the training device and exported with the network.

A unit looks at the cells within seven moves. Each of the four directions is described in the same terms, so
turning or flipping the board only reorders them, and no augmentation is needed.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gamesbook.halite.engine.board import CELLS, DISTANCE, MAX_CELL_HALITE, NEIGHBOURS, SIZE, SPAWN_COST
from gamesbook.halite.selfplay.player import SEATS
from gamesbook.halite.selfplay.seas import Seas, Units

RINGS = ((1, 1), (2, 2), (3, 4), (5, 7))  # distances
# Summed over each ring, in each direction.
CROWDS = (
    "halite",
    "crops",
    "empty friends",
    "loaded friends",
    "lighter enemies",
    "equal enemies",
    "heavier enemies",
    "cornered prey",
    "own yards",
    "yards to guard",
    "enemy yards",
)
# At the cell that a move leads to. The first five are as in `imitation.planes`.
AT_STEP = (
    "lighter",
    "equal",
    "heavier",
    "homeward",
    "best yield",
    "best wild claim",
    "best crop claim",
    "halite",
    "any halite",
    "crop",
    "friend",
    "exits",
    "outward",
    "towards enemies",
    "towards their yards",
)
OWN = (
    "is ship",
    "cargo",
    "empty",
    "home",
    "at home",
    "abroad",
    "nearest enemy",
    "time to go home",
    "step",
    "opening",
    "first turns",
    "closing",
    "bank",
    "can spawn",
    "can spawn twice",
    "fleet",
    "empty fleet",
    "yards",
    "no yard",
    "ships a yard",
    "largest rival",
    "lead",
    "halite a ship",
)
BY_MOVE = (*AT_STEP, *(f"{name}: {near} to {far}" for name in CROWDS for near, far in RINGS))
_FAR = 14  # greater distances look alike
_FARM = 3  # a cell is a crop within this distance of a yard, if no enemy's yard is as near
_NO_SHIP = 1e9

_WINDOW = np.array(
    [*NEIGHBOURS[0], *(cell for far in range(2, 8) for cell in np.flatnonzero(DISTANCE[0] == far))]
)
_GAPS = DISTANCE[np.ix_(_WINDOW, _WINDOW)]
_TWO_STEPS, _FOUR_STEPS = (int((_GAPS[0] <= far).sum()) for far in (2, 4))


class Sights(NamedTuple):
    """What some units see: `own` [unit, OWN], and `moves` [unit, move, BY_MOVE]."""

    own: Tensor
    moves: Tensor

    def of(self, some: Tensor) -> "Sights":
        """Return what the units with `some` numbers see."""
        return Sights(self.own.index_select(0, some), self.moves.index_select(0, some))


def _sectors() -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
    """Return how much each cell of the window counts for each [move, ring]. Staying has the mean of the four."""
    down, right = ((part + SIZE // 2) % SIZE - SIZE // 2 for part in np.divmod(_WINDOW, SIZE))
    shares = np.maximum([-down, right, down, -right], 0) / np.maximum(_GAPS[0], 1)
    rings = np.array([(near <= _GAPS[0]) & (_GAPS[0] <= far) for near, far in RINGS])
    weights = (
        np.vstack([shares.mean(axis=0), shares])[:, None] * rings / np.sqrt(rings.sum(axis=1) / 4)[:, None]
    )
    return np.asarray(weights.reshape(-1, len(_WINDOW)).T)


class Senses(nn.Module):
    """Maps positions and some of their units to `Sights`. It has no weights."""

    lines: Tensor
    down: Tensor
    right: Tensor
    gaps: Tensor
    sectors: Tensor
    ahead: Tensor
    rivals: Tensor

    def __init__(self) -> None:
        super().__init__()
        down, right = ((np.arange(SIZE)[:, None] + part) % SIZE for part in np.divmod(_WINDOW, SIZE))
        tables = {
            "lines": torch.tensor(DISTANCE[:SIZE, :SIZE]).float(),
            "down": torch.tensor(down * SIZE),
            "right": torch.tensor(right),
            "gaps": torch.tensor(_GAPS[:_FOUR_STEPS]).float(),
            "sectors": torch.tensor(_sectors()).float(),
            "ahead": torch.tensor(np.nonzero(_GAPS[1:5] < _GAPS[0])[1]),  # the cells that each step nears
            "rivals": (torch.arange(SEATS)[:, None] + torch.arange(1, SEATS)).flatten() % SEATS,
        }
        for name, table in tables.items():
            self.register_buffer(name, table, persistent=False)

    def forward(self, seas: Seas, units: Units) -> Sights:
        """Return what the `units` see."""
        seats = torch.arange(SEATS, device=units.seat.device)[:, None]
        ships, yards, cargo = seas.ships[:, None] == seats, seas.yards[:, None] == seats, seas.cargo.float()
        homes, fleets = self._distance_to(yards), self._distance_to(ships)
        abroad, foes = self._of_rivals(homes).amin(2), self._of_rivals(fleets).amin(2)
        threats = self._of_rivals(_around(torch.where(ships, cargo[:, None], _NO_SHIP)).amin(0)).amin(2)
        trapped = ((_around(threats) < cargo[:, None]).float().mean(0) * ships).sum(1)

        window = self.down[units.cell // SIZE] + self.right[units.cell % SIZE]
        in_game, in_fleet = (units.game[:, None] * CELLS + window, units.fleet[:, None] * CELLS + window)
        afloat = torch.where(seas.ships < 0, -1.0, cargo)
        halite, load, cornered = (_look(grid, in_game) for grid in (seas.halite.float(), afloat, trapped))
        home, away, fleet, foe = (_look(grid, in_fleet) for grid in (homes, abroad, fleets, foes))

        # Flags are 0.0 or 1.0 from here on, which PyTorch multiplies several times as fast as booleans.
        is_ship, distance, rich = units.is_ship.float(), self.gaps[0], halite / MAX_CELL_HALITE
        own_cargo = load[:, 0].clamp(min=0) * is_ship
        friend, enemy, excess = _zero(fleet), _zero(foe), load - own_cargo[:, None]
        lighter, heavier = enemy * _positive(-excess), enemy * _positive(excess)
        equal, loaded = enemy - lighter - heavier, friend * _positive(load)
        crop, own_yard = _positive(_FARM + 1 - home) * _positive(away - home), _zero(home)
        claim = _zero(distance - fleet)  # no friend is nearer
        urgency = (1 - (foe - distance) / 5).clamp(0.0, 1.2)
        crowds = [rich, rich * crop, friend - loaded, loaded, lighter, equal, heavier, 2 * heavier * cornered]
        crowds += [own_yard, own_yard * claim * urgency, _zero(away)]
        around = torch.stack([(crowd @ self.sectors).view(-1, 5, len(RINGS)) for crowd in crowds], 2)

        rate = halite / (3 + distance + home / 2)
        beside, near = _positive(2 - self.gaps[:_TWO_STEPS, :5]), slice(_TWO_STEPS)
        reachable = lighter[:, :_FOUR_STEPS] @ _positive(3 - self.gaps[:, near])
        at_step = [(each[:, near] @ beside).clamp(max=1) for each in (lighter, equal, heavier)]
        at_step += [torch.cat([own_yard[:, :1], _positive(home[:, :1] - home[:, 1:5])], 1)]
        at_step += [self._best(rate, share) for share in (1 - friend, claim * (1 - crop), claim * crop)]
        at_step += [
            2 * rich[:, :5].clamp(max=2).sqrt(),
            (halite[:, :5] >= 4).float(),
            crop[:, :5],
            friend[:, :5],
        ]
        at_step += [_zero(reachable) @ beside / 3]
        at_step += [home[:, :5] - home[:, :1], foe[:, :1] - foe[:, :5], away[:, :1] - away[:, :5]]

        left = seas.turns_left.float()[units.game]
        own = [is_ship, 2 * (own_cargo / 500).clamp(max=4).sqrt(), _zero(own_cargo)]
        own += [home[:, 0].clamp(max=_FAR) / 4 - 1, own_yard[:, 0], away[:, 0].clamp(max=_FAR) / 4 - 1]
        own += [foe[:, 0].clamp(max=6) / 2 - 1, 2 * (1 - (left - home[:, 0]) / 12).clamp(0.0, 1.25)]
        standing = self._standing(seas, ships, yards).flatten(0, 1)[units.fleet]
        moves = torch.cat([torch.stack(at_step, 2), around.flatten(2)], 2)
        return Sights(torch.cat([torch.stack(own, 1), standing], 1), moves)

    def _standing(self, seas: Seas, ships: Tensor, yards: Tensor) -> Tensor:
        """Return the last of `OWN`, which a whole side shares, as [game, seat, sense]."""
        fleet, bases, bank = ships.float().sum(2), yards.float().sum(2), seas.bank.float()
        empty = (ships & (seas.cargo[:, None] == 0)).float().sum(2)
        step, left, wealth = (
            seas.step.float()[:, None],
            seas.turns_left.float()[:, None],
            bank / SPAWN_COST + fleet,
        )
        plenty = (seas.halite.float().sum(1, keepdim=True) + 1) / (fleet.sum(1, keepdim=True) + 1)
        senses = [
            1 - left.clamp(max=400) / 200,
            2 * (1 - step / 100).clamp(min=0),
            2 * (1 - step / 12).clamp(min=0),
        ]
        senses += [2 * (1 - left / 70).clamp(min=0), (bank / SPAWN_COST).log1p() / 2]
        senses += [(bank >= SPAWN_COST).float(), (bank >= 2 * SPAWN_COST).float(), fleet / 10 - 2]
        senses += [
            2 * empty / fleet.clamp(min=1) - 1,
            bases / 2 - 1,
            _zero(bases),
            fleet / (bases + 1) / 3 - 1,
        ]
        senses += [self._of_rivals(fleet).amax(2) / 10 - 2]
        senses += [
            ((wealth - self._of_rivals(wealth).amax(2)) / 10).clamp(-2, 2),
            (plenty / 250).log().clamp(-3, 3),
        ]
        return torch.stack([sense.expand_as(fleet) for sense in senses], 2)

    def _distance_to(self, marks: Tensor) -> Tensor:
        """Return the distance [game, seat, cell] to the nearest mark, first along rows and then along columns."""
        steps = torch.where(marks, 0.0, float(SIZE)).flatten(0, 1).T.reshape(SIZE, SIZE, -1)
        for _ in range(2):
            steps = (steps.contiguous() + self.lines[..., None, None]).amin(1).transpose(0, 1)
        return steps.permute(2, 0, 1).reshape(-1, SEATS, CELLS)

    def _of_rivals(self, values: Tensor) -> Tensor:
        """Turn [game, seat, ...] into [game, seat, rival, ...]."""
        return torch.unflatten(values.index_select(1, self.rivals), 1, (SEATS, SEATS - 1))

    def _best(self, rate: Tensor, share: Tensor) -> Tensor:
        """Return the most halite a turn, at the unit's own cell and at any that each step nears."""
        ahead = torch.unflatten((rate * share).index_select(1, self.ahead), 1, (4, -1)).amax(2)
        return torch.cat([rate[:, :1], ahead], 1).sqrt() / 4


def _look(grid: Tensor, places: Tensor) -> Tensor:
    return grid.flatten().index_select(0, places.flatten()).view_as(places)


def _around(grid: Tensor) -> Tensor:
    """Return [move, game, seat, cell]: what `grid` holds where each move leads, in any order of the moves."""
    square = torch.unflatten(grid, 2, (SIZE, SIZE))
    return torch.stack([square, *(square.roll(by, axis) for by in (1, -1) for axis in (2, 3))]).flatten(3)


def _positive(whole: Tensor) -> Tensor:
    return whole.clamp(0, 1)


def _zero(natural: Tensor) -> Tensor:
    return (1 - natural).clamp(min=0)
