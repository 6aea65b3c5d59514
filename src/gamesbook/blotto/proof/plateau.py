"""Plans that tie for the best score: finding more of them nearby, and choosing the safest. Soldiers are whole."""

import time
from collections.abc import Iterable
from itertools import islice

import numpy as np

from gamesbook.blotto import matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers, Plan
from gamesbook.blotto.scoring import as_tuples, nets

_MOST_MOVES = 2000  # tried around one plan; a game with more gets a random sample
_MOST_CELLS = 4_000_000  # in one array of plans x opponents
_POLISHED = 4  # plans from which to look for a safer one
_POLISH_STEPS = 100


def spread(
    plans: Iterable[Plan], net: int, field: Field, most: int, deadline: float
) -> tuple[list[Plan], int]:
    """Walk from `plans`, which all score `net`, to neighbours that do as well, until `most` are known.

    Return the plans and their net. If a neighbour does better, the walk starts again from there.
    """
    queue, rng = list(dict.fromkeys(plans)), np.random.default_rng(0)
    known, visited = set(queue), 0
    while visited < len(queue) < most and time.monotonic() < deadline:
        batch = queue[visited : visited + max(_MOST_MOVES // field.rules.castles**2, 1)]
        visited += len(batch)
        near = np.concatenate([_moves(np.array(plan), [1], rng) for plan in batch])
        scores = nets(near, field)
        if len(near) and scores.max() > net:
            queue, known, visited, net = [], set(), 0, int(scores.max())
        fresh = [plan for plan in dict.fromkeys(as_tuples(near[scores == net])) if plan not in known]
        queue += fresh
        known.update(fresh)
    return queue, net


def safest_first(plans: list[Plan], field: Field, look_further: bool, deadline: float) -> list[Plan]:
    """Order tying plans by the room in their narrowest wins. With `look_further`, also climb to a safer one."""
    ranked = _rank(np.array(plans), field)
    if look_further:
        polished = [_polish(np.array(plan), field, deadline) for plan in ranked[:_POLISHED]]
        ranked = list(dict.fromkeys([_rank(np.array(polished), field)[0], *ranked]))
    return ranked


def _room(plans: Integers, field: Field) -> Integers:
    """Return, for each plan, the leads in its few narrowest wins, from the narrowest."""
    counted = field.plans[field.whole_weights > 0]
    rooms = []
    for first in range(0, len(plans), size := max(_MOST_CELLS // counted.size, 1)):
        leads = np.subtract(*matches.points(plans[first : first + size, None], counted, field.rules))
        rooms.append(np.sort(np.where(leads > 0, leads, 2**62), axis=1)[:, :32])
    return np.concatenate(rooms)


def _rank(plans: Integers, field: Field) -> list[Plan]:
    return as_tuples(plans[np.lexsort(-_room(plans, field).T[::-1])])


def _polish(plan: Integers, field: Field, deadline: float) -> Integers:
    """Move soldiers, in lots of any size, for as long as that keeps the score and widens the narrowest wins."""
    rng, net = np.random.default_rng(0), nets(plan[None], field)[0]
    sizes = np.unique(np.geomspace(1, field.rules.soldiers, 20).astype(int)).tolist()
    for _ in islice(iter(lambda: time.monotonic() < deadline, False), _POLISH_STEPS):
        near = np.concatenate([plan[None], _moves(plan, sizes, rng)])
        best = np.array(_rank(near[nets(near, field) == net], field)[0])
        if (best == plan).all():
            break
        plan = best
    return plan


def _moves(plan: Integers, sizes: list[int], rng: np.random.Generator) -> Integers:
    """Return the plans made by moving one of `sizes` soldiers between two castles."""
    possible = (plan[:, None, None] >= np.array(sizes)) & ~np.eye(len(plan), dtype=bool)[:, :, None]
    moves = np.argwhere(possible)
    source, target, size = (
        moves if len(moves) <= _MOST_MOVES else rng.choice(moves, _MOST_MOVES, replace=False)
    ).T
    near, rows = np.tile(plan, (len(size), 1)), np.arange(len(size))
    near[rows, source] -= np.array(sizes)[size]
    near[rows, target] += np.array(sizes)[size]
    return near
