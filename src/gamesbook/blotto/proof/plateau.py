"""Plans that tie for the best score: finding more of them nearby, and choosing the safest."""

import math
import time
from collections.abc import Iterable

import numpy as np

from gamesbook.blotto import matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.rules import Integers, Plan
from gamesbook.blotto.scoring import as_tuples, nets

_MOST_MOVES = 2000  # tried around one plan; a game with more gets a random sample
_MOST_CELLS = 4_000_000  # in one array of plans x opponents x castles
_MOST_COMPARISONS = 10**9  # by the compiled scorer, between two looks at the clock
_MOST_RANKED = 20_000  # under a time limit
_GRACE = 0.2  # seconds that ranking gets when time is up
_POLISHED = 4  # plans from which to look for a safer one
_POLISH_STEPS = 100


def spread(
    plans: Iterable[Plan], net: int, field: Field, most: int, deadline: float
) -> tuple[dict[Plan, None], int]:
    """Walk from `plans`, which all score `net`, to neighbours that do as well, until `most` are known.

    Return the plans and their net. If a neighbour does better, the walk starts again from there.
    """
    known, rules, rng = dict.fromkeys(plans), field.rules, np.random.default_rng(0)
    queue, visited = list(known), 0
    while visited < len(queue) < most and time.monotonic() < deadline:
        batch = queue[visited : visited + max(_MOST_MOVES // rules.castles**2, 1)]
        visited += len(batch)
        near = rules.from_units(np.concatenate([_moves(plan, [1], rng) for plan in rules.to_units(batch)]))
        scores = _nets_in_time(near, field, deadline)
        if len(scores) and scores.max() > net:
            queue, known, visited, net = [], {}, 0, int(scores.max())
        ties = as_tuples(near[np.flatnonzero(scores == net)])
        fresh = {plan: None for plan in ties if plan not in known}
        queue += fresh
        known |= fresh
    return known, net


def safest_first(plans: list[Plan], field: Field, look_further: bool, deadline: float) -> list[Plan]:
    """Order tying plans by the room in their narrowest wins. With `look_further`, also climb to a safer one.

    Those that there is no time to compare come last.
    """
    most = len(plans) if math.isinf(deadline) else _MOST_RANKED
    ranked = _rank(plans[:most], field, deadline + _GRACE) + plans[most:]
    if look_further:
        polished = [_polish(plan, field, deadline) for plan in ranked[:_POLISHED]]
        safest = _rank(polished, field, deadline + _GRACE)[0]
        ranked = [safest, *(plan for plan in ranked if plan != safest)]
    return ranked


def _nets_in_time(plans: Integers, field: Field, deadline: float) -> Integers:
    """Return the nets of as many of the first plans as there is time for."""
    size, scored = max(_MOST_COMPARISONS // field.plans.size, 1), [np.zeros(0, np.int64)]
    for first in range(0, len(plans), size):
        if time.monotonic() >= deadline:
            break
        scored.append(nets(plans[first : first + size], field))
    return np.concatenate(scored)


def _room(plans: Integers, field: Field, deadline: float) -> Integers | None:
    """Return, for each plan, the leads in its few narrowest wins, from the narrowest; or None if time runs out."""
    parts = []
    for first in range(0, len(field), size := _MOST_CELLS // field.rules.castles):
        if time.monotonic() >= deadline:
            return None
        parts.append(
            np.subtract(*matches.points(plans[:, None], field.plans[first : first + size], field.rules))
        )
    leads = np.hstack(parts)[:, field.whole_weights > 0]
    return np.asarray(np.sort(np.where(leads > 0, leads, 2**62), axis=1)[:, :32])


def _rank(plans: list[Plan], field: Field, deadline: float) -> list[Plan]:
    rooms, size = [], max(_MOST_CELLS // field.plans.size, 1)
    for first in range(0, len(plans) if len(plans) > 1 else 0, size):
        if (room := _room(np.array(plans[first : first + size]), field, deadline)) is None:
            break
        rooms.append(room)
    order = np.lexsort(-np.concatenate(rooms).T[::-1]).tolist() if rooms else []
    return [plans[place] for place in order] + plans[len(order) :]


def _polish(plan: Plan, field: Field, deadline: float) -> Plan:
    """Move soldiers, in lots of any size, for as long as that keeps the score and widens the narrowest wins."""
    rules, rng = field.rules, np.random.default_rng(0)
    sizes = np.unique(np.geomspace(1, rules.units, 20).astype(int)).tolist()
    for _ in range(_POLISH_STEPS):
        near = np.concatenate([[plan], rules.from_units(_moves(rules.to_units(plan), sizes, rng))])
        scores = _nets_in_time(near, field, deadline)
        ties = as_tuples(near[np.flatnonzero(scores == scores[:1])])
        if not ties or (best := _rank(ties, field, deadline)[0]) == plan:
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
