"""Branch and bound over boxes of plans, compiled.

A box is a lowest and a highest number of soldiers for each castle. More soldiers never hurt, so no plan
in it scores more than its upper corner, although that corner usually sends too many to be a plan.
Scores are nets (see `gamesbook.blotto.matches`), and soldiers are counted in units.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesbook._native.caching import helper, jit
from gamesbook.blotto import _kernels
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers

_MOST_CUTS = 24  # cuts tried for each castle of a box
_MOST_FOUND = 2048  # plans that one call returns


class Problem(NamedTuple):
    """A field, laid out for `explore`.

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
    cuts: NDArray[np.int64]
    rank: NDArray[np.int32]
    stakes: NDArray[np.float64]


def prepare(field: Field) -> Problem:
    """Merge identical entries, and list the cuts."""
    game = _kernels.pack(field)
    troops, values, weights = game.troops, game.values, game.weights
    distinct, which = np.unique(troops, axis=1, return_inverse=True)
    merged = np.bincount(which.ravel(), weights).astype(np.int16 if weights.sum() < 2**15 else np.int32)
    padding, soldiers = -len(merged) % _kernels.LANES, game.units
    cuts = np.zeros((len(values), min(soldiers, 2 * len(merged))), np.int64)
    rank = np.zeros((len(values), soldiers + 1), np.int32)
    stakes = np.zeros((len(values), cuts.shape[1] + 1))
    for castle, sent in enumerate(distinct):
        crowd = np.bincount(sent, merged, soldiers + 1) * float(
            field.rules.values[castle] if not len(game.payoffs) else 1 + field.rules.values[castle]
        )
        change = crowd[:-1] + crowd[1:]
        (useful,) = change.nonzero()
        cuts[castle, : len(useful)] = useful
        rank[castle, 1:] = np.cumsum(change > 0)
        stakes[castle, 1 : len(useful) + 1] = np.cumsum(change[useful])
    padded = np.ascontiguousarray(np.pad(distinct, ((0, 0), (0, padding))))
    return Problem(
        padded, np.pad(merged, (0, padding)), values, soldiers, game.loss, game.payoffs, cuts, rank, stakes
    )


@helper
def _lower(lead: Integers, theirs: Integers, old: int, new: int, value: int) -> None:
    """Update the leads for a castle going down from `old` to `new` soldiers."""
    narrow = lead.dtype.type
    high, low, step, zero = narrow(old), narrow(new), narrow(value), narrow(0)
    for o in range(len(lead)):
        sent = theirs[o]
        lost = narrow((step if low <= sent else zero) + (step if low < sent else zero))
        lost_before = narrow((step if high <= sent else zero) + (step if high < sent else zero))
        lead[o] = narrow(lead[o] - lost + lost_before)


@helper
def _net(lead: Integers, weights: Integers, loss: int, payoffs: Integers) -> int:
    total, narrow = 0, weights.dtype.type
    centre = len(payoffs) // 2
    if centre:
        for o in range(len(lead)):
            total += weights[o] * payoffs[centre + lead[o]]
        return total
    net = narrow(0)
    if loss:
        for o in range(len(lead)):
            net = narrow(net + weights[o] * ((lead[o] > 0) - (lead[o] < 0)))
    else:
        for o in range(len(lead)):
            net = narrow(net + weights[o] * (lead[o] > 0))
    return int(np.int64(net))


@helper
def _tighten(box: NDArray[np.int64], soldiers: int) -> bool:
    """Shrink a box to the plans in it that send exactly `soldiers`. Return whether there are any."""
    slack, excess = soldiers, -soldiers
    for c in range(box.shape[1]):
        slack -= box[0, c]
        excess += box[1, c]
    for c in range(box.shape[1]):
        box[0, c], box[1, c] = max(box[0, c], box[1, c] - excess), min(box[1, c], box[0, c] + slack)
    return slack >= 0 and excess >= 0


@helper
def _choose_cut(
    box: NDArray[np.int64], cuts: NDArray[np.int64], rank: NDArray[np.int32], stakes: NDArray[np.float64]
) -> tuple[int, int]:
    """Return the castle to cut and the most soldiers of the lower half, or castle -1 for a single plan.

    The lower half's corner gives up the stakes above the cut, and the upper half ties down the soldiers
    below it. Both should hurt, so this maximises their product.
    """
    best, castle, cut = 0.0, -1, 0
    for c in range(box.shape[1]):
        low = box[0, c]
        first, last = rank[c, low], rank[c, box[1, c]]
        for i in range(first, last, 1 if last - first <= _MOST_CUTS else 1 + (last - first) // _MOST_CUTS):
            harm = (cuts[c, i] + 1 - low) * (stakes[c, last] - stakes[c, i])
            if harm > best:
                best, castle, cut = harm, c, cuts[c, i]
    if castle < 0:
        # Every plan in the box scores alike. Halve it, to list them.
        for c in range(box.shape[1]):
            if box[1, c] - box[0, c] > best:
                best, castle, cut = box[1, c] - box[0, c], c, (box[0, c] + box[1, c]) // 2
    return castle, cut


@jit
def explore(
    boxes: NDArray[np.int64], problem: Problem, need: int, effort: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], int, int]:
    """Search `boxes`, [box, low or high, castle], for plans with a net of `need` or more.

    Stop after about `effort` boxes. Return those still open, the best plans found, their net, and the
    number of boxes examined. Finding a better plan raises `need` to its net.
    """
    troops, weights, values, soldiers, loss, payoffs, cuts, rank, stakes = problem
    castles, opponents = troops.shape
    depth = min(max(2**23 // opponents, 16), 128)
    stack = np.empty((depth, 2, castles), np.int64)
    corners = np.empty((depth, castles), np.int64)  # the corner that each row of `leads` describes
    leads = np.empty((depth, opponents), troops.dtype)
    found = np.empty((_MOST_FOUND, castles), np.int64)
    top, waiting, count, examined = -1, len(boxes), 0, 0

    while (top >= 0 or waiting) and examined < effort and count < _MOST_FOUND and top < depth - 1:
        if top < 0:
            waiting, top = waiting - 1, 0
            for c in range(castles):  # Numba takes seconds to compile the assignment of a whole array
                stack[0, 0, c], stack[0, 1, c] = boxes[waiting, 0, c], boxes[waiting, 1, c]
            corners[0] = soldiers + 1
            leads[0] = values.sum()
        box, corner, lead = stack[top], corners[top], leads[top]
        examined += 1
        if not _tighten(box, soldiers):
            top -= 1
            continue
        moved = False
        for c in range(castles):
            if corner[c] != box[1, c]:
                _lower(lead, troops[c], corner[c], box[1, c], values[c])
                corner[c], moved = box[1, c], True
        # An unmoved corner passed this test for the box that it was cut from.
        if moved and _net(lead, weights, loss, payoffs) < need:
            top -= 1
            continue
        castle, cut = _choose_cut(box, cuts, rank, stakes)
        if castle < 0:
            net = _net(lead, weights, loss, payoffs)
            if net > need:
                need, count = net, 0
            if net == need:
                for c in range(castles):
                    found[count, c] = corner[c]
                count += 1
            top -= 1
            continue

        # The upper half stays here, and the lower half goes on top.
        top += 1
        for c in range(castles):
            stack[top, 0, c], stack[top, 1, c], corners[top, c] = box[0, c], box[1, c], corner[c]
        copy = leads[top]
        for o in range(opponents):
            copy[o] = lead[o]
        stack[top, 1, castle], box[0, castle] = cut, cut + 1
    return np.concatenate((boxes[:waiting], stack[: top + 1])), found[:count].copy(), need, examined
