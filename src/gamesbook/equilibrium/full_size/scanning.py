"""The true best counters to a mix, from the score of every reply. `sweeping` has the method."""

import dataclasses
import math
import os
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from gamesbook._core.annotations import Workers, checked, checked_except
from gamesbook._core.checkpoints import Checkpoint, Content, hash_of
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import pool, progress, task
from gamesbook.blotto.rules import Integers
from gamesbook.blotto.scoring import as_tuples
from gamesbook.equilibrium.full_size import sweeping
from gamesbook.equilibrium.game.armies import magnitude
from gamesbook.equilibrium.game.mixes import Plan
from gamesbook.equilibrium.game.rules import Game, as_game

MAX_KEPT = 100_000
MAX_POINTS = 20_000  # the whole values' total, for each of which there is a stencil
MAX_WORK = 10**13  # in rows of the table; a core does about a billion a second
_WORK_PER_JOB = 10**8
_JOBS = 64  # to a wave


@checked
@dataclasses.dataclass(frozen=True, eq=False)
class Scan:
    """The best of all the replies to a mix. The payoffs are the attacker's.

    Attributes
    ----------
    plan
        A best counter.
    payoff
        Its exact average payoff. Between equal armies, this **is** the exploitability.
    replies
        The best few, in order: each ``plan`` and its ``payoff``, as a float. Where a plan sends a castle more than
        it takes to be sure of it, one that wastes no soldier stands for it.
    """

    plan: Plan
    payoff: Fraction
    replies: pd.DataFrame = dataclasses.field(repr=False)


@checked_except("game", "checkpoint")
def scan(
    strategy: Any,
    game: Game,
    keep: int = 100,
    *,
    checkpoint: str | os.PathLike[str] | None = None,
    n_jobs: Workers | None = None,
) -> Scan:
    """Score every reply to a mix under the sign payoff, and return the best.

    Against 20,000 plans on castles worth 1 to 10, a core takes seconds for 30 soldiers, and half an hour for 100.

    Parameters
    ----------
    strategy
        The first army's mix.
    game
        The game.
    keep
        How many of the best replies to list.
    checkpoint : str or None
        A file that is saved every ten seconds. The same call resumes from it, with any workers or cluster.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> game = equilibrium.Game(6, 6, [1, 1, 1])
    >>> equilibrium.scan(game.allocations(), game).payoff
    Fraction(9, 28)
    """
    mix, keep = as_game(game).check(strategy), whole_number(keep, "keep", 1, MAX_KEPT)
    if game.payoff != "sign":
        raise ValueError("scan is for the sign payoff. Under margin, best_counter is exact at any size.")
    whole_number(sum(game.whole_values), "Scaled to whole numbers, the castles' total", 1, MAX_POINTS)
    weights = mix.whole_weights // math.gcd(*mix.whole_weights)
    if (total := sum(weights)) >= 2**62:
        raise ValueError(
            "The probabilities have too many digits to add up exactly. Round them to 15 decimals."
        )
    weights = weights.astype(
        next(kind for kind in (np.int16, np.int32, np.int64) if total < np.iinfo(kind).max)
    )
    crowd, order = sweeping.lay_out(mix.plans, weights, np.array(game.whole_values), game.enemy)
    sweeps, work = math.prod(crowd.sweeps), crowd.sweep_work
    if sweeps * work > MAX_WORK:
        raise ValueError(
            f"Scanning that takes {magnitude(sweeps * work)} steps, but the limit is {magnitude(MAX_WORK)}, or some "
            "hours. Use equilibrium.attack to search for a counter."
        )

    # More soldiers never hurt, so it is enough to try the plans that send all who can be of use.
    useful = min(game.enemy, int((crowd.sizes - 1).sum()))
    settings = {"values": list(game.whole_values), "enemy": game.enemy, "keep": keep}
    settings["mix"] = None if checkpoint is None else hash_of([mix.plans.tolist(), weights.tolist()])
    best = _best_of_all(crowd, useful, keep, _File(checkpoint, settings, {"mix": "plans or weights"}), n_jobs)
    plans = best[:, 1 + np.argsort(order)[: len(game.values)]]
    plans[:, np.argmax(game.whole_values)] += game.enemy - useful
    replies = pd.DataFrame({"plan": as_tuples(plans), "payoff": best[:, 0] / total})
    return Scan(replies["plan"][0], Fraction(int(best[0, 0]), total), replies)


class _File(Checkpoint):
    kind = "a scan's checkpoint"

    def vital(self, content: Content) -> list[Any]:
        return [content["done"], content["best"]]

    @staticmethod
    def restore(content: Content) -> tuple[int, Integers]:
        return content["done"], np.array(content["best"], np.int64)


def _best_of_all(
    crowd: sweeping.Crowd, soldiers: int, keep: int, file: _File, n_jobs: int | None
) -> Integers:
    """Return a row for each of the best plans: its net, and its soldiers in the crowd's order of the castles."""
    done, best = file.load(file.restore) or (0, np.zeros(0, np.int64))
    best, sweeps = best.reshape(-1, 1 + len(crowd.sizes)), math.prod(crowd.sweeps)
    file.save(done=done, best=best.tolist())  # a path that cannot be written fails now
    size = max(min(_WORK_PER_JOB // crowd.sweep_work, sweeps // 8), 1)
    with pool(n_jobs) as parallel:
        for first in progress(range(done, sweeps, _JOBS * size), "Scanning"):
            last, floor = min(first + _JOBS * size, sweeps), _floor(best, keep)
            runs = [range(start, min(start + size, last)) for start in range(first, last, size)]
            found = parallel(task(_best_of_some, run, crowd, soldiers, floor, keep) for run in runs)
            best = _best_first(np.concatenate([best, *found]), keep)
            if last == sweeps or file.is_due:
                file.save(done=last, best=best.tolist())
    return best


def _best_of_some(run: range, crowd: sweeping.Crowd, soldiers: int, floor: int, keep: int) -> Integers:
    """Return the best plans above `floor` in a `run` of the sweeps, as `_best_of_all` does."""
    desk, best = sweeping.Desk.create(crowd, 2 * keep + 10_000), np.zeros((0, 1 + len(crowd.sizes)), np.int64)
    most = int((crowd.sizes[: sweeping.TAIL] - 1).sum())
    strides = np.cumprod([1, *crowd.sweeps[:0:-1]])[::-1]
    for place in np.array(run)[:, None] // strides % crowd.sweeps:
        lowest, head = int(place[0]) * sweeping.ROW, place[1:]
        if not lowest <= (left := soldiers - int(head.sum())) <= most:
            continue
        bar = floor
        while count := sweeping.sweep(head, lowest, left, bar, crowd, desk):
            found = np.column_stack([desk.found[:count], np.tile(head, (count, 1))])
            if count < len(desk.found):
                best = _best_first(np.concatenate([best, found]), keep)
                break
            # The desk is full. Keep those at the new bar, and sweep again for those above it.
            found = _best_first(found, keep)
            bar = _floor(found, keep)
            best = _best_first(np.concatenate([best, found[found[:, 0] == bar]]), keep)
        floor = max(floor, _floor(best, keep))
    return best


def _best_first(rows: Integers, keep: int) -> Integers:
    return rows[np.argsort(-rows[:, 0], kind="stable")[:keep]]


def _floor(best: Integers, keep: int) -> int:
    """Return the net that a plan must beat to join the `best`."""
    return int(best[-1, 0]) if len(best) == keep else -(2**62)
