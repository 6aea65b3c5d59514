"""A field, laid out for branch and bound."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesbook.blotto import _kernels
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers

Boxes = NDArray[np.int64]  # [box, low or high, castle]. Each end of each range is reached by some plan

_MOST_MERGED = 2_000_000  # entries x castles, beyond which finding the identical ones takes too long
_WIDE_GAP = 0.22  # as a share of all the weight


class Problem(NamedTuple):
    """The arrays of `_kernels.Game`, with the cuts that are worth trying.

    Cutting a castle after s soldiers is worthwhile only if s + 1 fares differently from s. `cuts` lists
    those numbers, ``rank[castle, s]`` counts the ones below s, and ``stakes[castle, i]`` adds up the points
    that change hands, over all opponents, at the first i of them.
    """

    troops: Integers
    weights: Integers
    values: Integers
    soldiers: int
    loss: int
    payoffs: Integers
    cuts: Integers
    rank: Integers
    stakes: NDArray[np.float64]
    wide_gap: int  # a corner whose net is this far above the need will take hundreds of cuts

    @property
    def everything(self) -> Boxes:
        """The one box that holds every plan."""
        castles = len(self.values)
        return np.array(
            [[[0 if castles > 1 else self.soldiers] * castles, [self.soldiers] * castles]], np.int64
        )

    @property
    def box_work(self) -> int:
        """The rough cost of a box. A core does 30 billion of these units a second."""
        castles, opponents = self.troops.shape
        each = 10 if len(self.payoffs) else self.troops.itemsize
        return int((opponents * each + 600) * max(castles, 10) // 10)


def prepare(field: Field, check_the_time: Callable[[], None]) -> Problem:
    """Merge identical entries, narrow the types, and list the cuts."""
    game, weight = _kernels.pack(field), int(field.whole_weights.sum())
    troops, weights, values, soldiers = game.troops, game.weights, game.values, game.units
    if troops.size <= _MOST_MERGED:
        troops, which = np.unique(troops, axis=1, return_inverse=True)
        weights, padding = np.bincount(which.ravel(), weights), -troops.shape[1] % _kernels.LANES
        troops, weights = np.pad(troops, ((0, 0), (0, padding))), np.pad(weights, (0, padding))
    cuts = np.zeros((len(values), min(soldiers, 2 * len(weights))), np.int32)
    rank = np.zeros((len(values), soldiers + 1), np.int32)
    stakes = np.zeros((len(values), cuts.shape[1] + 1))
    for castle, sent in enumerate(troops):
        check_the_time()
        worth = field.rules.whole_values[castle] + bool(len(game.payoffs))
        crowd = np.bincount(sent, weights, soldiers + 1) * float(worth)
        change = crowd[:-1] + crowd[1:]
        (useful,) = change.nonzero()
        cuts[castle, : len(useful)] = useful
        rank[castle, 1:] = np.cumsum(change > 0)
        stakes[castle, 1 : len(useful) + 1] = np.cumsum(change[useful])
    narrow = np.int8 if max(values.sum(), soldiers + 1) <= np.iinfo(np.int8).max else values.dtype
    span = np.ptp(game.payoffs) / 2 if len(game.payoffs) else (1 + game.loss) / 2
    return Problem(
        np.ascontiguousarray(troops, narrow),
        weights.astype(np.int16 if weight < 2**15 else np.int32),
        values.astype(narrow),
        soldiers,
        game.loss,
        game.payoffs,
        cuts,
        rank,
        stakes,
        int(_WIDE_GAP * weight * span),
    )
