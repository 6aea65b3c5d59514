"""Steepest ascent under a referee. It takes the steps of the usual climb, and also moves soldiers home."""

import math
import time
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.jobs import run_jobs
from gamesbook.blotto.field import Field
from gamesbook.blotto.refereeing import kernels
from gamesbook.blotto.refereeing.referee import Referee, referee_for
from gamesbook.blotto.rules import Integers

_RANKINGS = {"margin": kernels.MARGIN, "wins": kernels.WINS, "points": kernels.POINTS}


class _Hill(NamedTuple):
    referee: Referee
    opponents: Integers
    weights: Integers
    ranking: int
    moves: Integers  # (source, target), in the order that settles ties; home comes after the last castle
    deadline: float  # by the calendar's clock, which workers share
    stop: NDArray[np.bool_]


def path_from(start: Integers, field: Field) -> list[Integers]:
    """Return the plan, in units, after each step of one climb."""
    return [start, *(plans[0] for plans, _ in _steps(start[None], _hill(field, math.inf)))]


def summits_from(
    starts: Integers, field: Field, n_jobs: int | None, seconds: float = math.inf
) -> tuple[Integers, Integers]:
    """Return where the climb from each start ends, in units, and its steps. After `seconds`, all end where they are."""
    hill = _hill(field, time.time() + seconds)
    size = max(hill.referee.effort // (len(hill.moves) * len(field)), 1)
    batches = [starts[first : first + size] for first in range(0, len(starts), size)]
    try:
        done = run_jobs(_climb, batches, hill, description="Climbing", n_jobs=n_jobs)
    finally:
        hill.stop[0] = True  # after Ctrl-C, threads would otherwise finish their climbs
    ends, steps = (np.concatenate(part) for part in zip(*done, strict=True))
    return ends, steps


def _hill(field: Field, deadline: float) -> _Hill:
    rules, home = field.rules, field.rules.castles
    moves = [(home, to) for to in range(home)] + list(permutations(range(home), 2))
    moves += [(source, home) for source in range(home) if rules.sees_soldiers]
    return _Hill(
        referee_for(rules).prepare(),
        np.array(field.units, order="C"),
        np.array(field.whole_weights),
        _RANKINGS[rules.ranking],
        np.array(moves),
        deadline,
        np.zeros(1, bool),
    )


def _climb(starts: Integers, hill: _Hill) -> tuple[Integers, Integers]:
    ends, steps = starts, np.zeros(len(starts), np.int64)
    for plans, moved in _steps(starts, hill):
        ends, steps = plans, steps + moved
    return ends, steps


def _steps(starts: Integers, hill: _Hill) -> Iterator[tuple[Integers, NDArray[np.bool_]]]:
    """Climb from all the starts side by side. Whenever any move, yield all the plans and which those were."""
    rules, opponents = hill.referee.rules, len(hill.opponents)
    soldier = rules.units // rules.soldiers
    plans = np.column_stack([starts, rules.units - starts.sum(axis=1)])
    sizes = np.full(len(plans), soldier)  # of each plan's next move; 0 at a summit
    while len(active := np.flatnonzero(sizes)):
        best, chosen = np.full(len(active), -np.inf), np.zeros((len(active), 2), np.int64)
        at_once = max(hill.referee.effort // (len(active) * opponents), 4)
        for first in range(0, len(hill.moves), at_once):
            if hill.stop[0] or time.time() >= hill.deadline:
                return
            trial = plans[active], sizes[active], hill.moves[first : first + at_once], best, chosen
            hill.referee.run(kernels.try_moves, opponents, hill.opponents, hill.weights, hill.ranking, *trial)
        source, target = chosen.T
        plans[active, source] -= sizes[active]
        plans[active, target] += sizes[active]
        moved = np.zeros(len(plans), bool)
        moved[active] = source != target
        sizes = np.where(moved, soldier, sizes > 1)
        if moved.any():
            yield plans[:, :-1].copy(), moved
