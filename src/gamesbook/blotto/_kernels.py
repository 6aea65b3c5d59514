"""A field as arrays, and the compiled loop that scores plans against it.

Every inner loop runs along opponents and becomes SIMD. A `lead` is my points minus an opponent's. Under a
scoring function the castles are worth powers of 3, so that the lead spells the outcomes and indexes a table.
Numba widens small integers to 64 bits at each operation; casting straight back keeps 16 in a register.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gamesbook._native.caching import helper, jit
from gamesbook.blotto import matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers

_TILE = 2048  # opponents at a time: they stay in cache
LANES = 64  # opponents of no weight fill up to a multiple of this, so that no loop ends in a scalar tail


class Game(NamedTuple):
    """A field and its rules as arrays. Soldiers are counted in units of ``rules.step``."""

    troops: Integers  # [castle, opponent]
    values: Integers
    weights: Integers
    units: int  # the budget
    loss: int  # what a loss takes from the net, where there is no table
    points: Integers  # with `payoffs`, the scoring function's table; both empty without one
    payoffs: Integers


_packed: WeakKeyDictionary[Field, Game] = WeakKeyDictionary()


def pack(field: Field) -> Game:
    """Lay out a field in the narrowest types that hold any lead, and a tile's weight. Do not change the arrays."""
    if (game := _packed.get(field)) is None:
        game = _packed[field] = _lay_out(field)
    return game


def _lay_out(field: Field) -> Game:
    rules, weights, nothing = field.rules, field.whole_weights, np.zeros(0, np.int64)
    table = None if rules.scoring is None else matches.table_of(rules)
    values = [3**castle for castle in range(rules.castles)] if table else rules.whole_values
    largest = max(sum(values) + 2 * max(values), 2 * rules.units + 2)
    dtype = next(t for t in (np.int16, np.int32, np.int64) if largest <= np.iinfo(t).max)
    light = min(weights.sum(), weights.max() * _TILE) < 2**15
    padding = -len(field) % LANES
    troops = np.zeros((rules.castles, len(field) + padding), dtype)
    for first in range(0, len(field), _TILE):
        part = rules.to_units(field.plans[first : first + _TILE])
        troops[:, first : first + len(part)] = part.T
    return Game(
        troops,
        np.array(values, dtype=dtype),
        np.pad(weights.astype(np.int16 if light else np.int32), (0, padding)),
        rules.units,
        int(rules.ranking == "margin"),
        table.points if table else nothing,
        table.payoffs if table else nothing,
    )


@helper
def _add_castle(lead: Integers, theirs: Integers, mine: int, value: int) -> None:
    narrow = lead.dtype.type
    sent, won, lost, zero = narrow(mine), narrow(value), narrow(-value), narrow(0)
    for o in range(len(lead)):
        lead[o] = narrow(lead[o] + (won if sent > theirs[o] else zero) + (lost if sent < theirs[o] else zero))


@jit
def tally(plans: Integers, game: Game) -> Integers:
    """Return the weight of each plan's wins and of its losses, and its tabulated points, as [plan, 3]."""
    troops, values, points = game.troops, game.values, game.points
    counts = np.zeros((len(plans), 3), np.int64)
    buffer, narrow, centre = np.empty(_TILE, troops.dtype), game.weights.dtype.type, len(points) // 2
    for first in range(0, troops.shape[1], _TILE):
        weight = game.weights[first : first + _TILE]
        lead = buffer[: len(weight)]
        for p in range(len(plans)):
            lead[:] = 0
            for castle in range(len(values)):
                _add_castle(lead, troops[castle, first : first + _TILE], plans[p, castle], values[castle])
            if centre:
                for o in range(len(lead)):
                    mine = points[centre + lead[o]]
                    counts[p, 2] += weight[o] * mine
                    lead[o] = np.sign(mine - points[centre - lead[o]])
            wins = losses = narrow(0)
            for o in range(len(lead)):
                wins = narrow(wins + weight[o] * (lead[o] > 0))
                losses = narrow(losses + weight[o] * (lead[o] < 0))
            counts[p, 0] += wins
            counts[p, 1] += losses
    return counts
