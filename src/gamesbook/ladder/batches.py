"""Many games of UCT against UCT, shared among workers, and within a deadline."""

import math
import time
from itertools import takewhile

import numpy as np
from joblib.parallel import get_active_backend

from gamesbook._core.jobs import pool, progress, task
from gamesbook.ladder._engine.compiler import Words, compiled
from gamesbook.ladder._engine.halting import Flag, alarm
from gamesbook.ladder.rules import Game
from gamesbook.ladder.uct import Played, Tree

Batch = tuple[Words, Words]  # for each game, the two players' iterations; and its seed


def play_batches(
    game: Game,
    iterations: Words,
    luck: Words,
    exploration: float,
    *,
    size: int,
    n_jobs: int | None,
    deadline: float = math.inf,
    start: Words | None = None,
    record: bool = False,
) -> list[Played]:
    """Play a game for each seed in `luck`, `size` to a job, as `Tree.games` does.

    Return the games before the first that was not over by the `deadline`, which is by ``time.time()``.
    """
    batches = [(iterations[i : i + size], luck[i : i + size]) for i in range(0, len(luck), size)]
    stop = np.zeros(1, bool)
    shared = game, exploration, start, record, stop, deadline
    if not compiled(game).is_native and getattr(get_active_backend("threads")[0], "uses_threads", False):
        n_jobs = 1  # threads would only wait for each other
    try:
        if len(batches) == 1:
            return [_play_batch(batches[0], *shared)]
        in_time = takewhile(lambda _: not stop[0] and time.time() < deadline, batches)
        jobs = pool(n_jobs, return_as="generator")(task(_play_batch, batch, *shared) for batch in in_time)
        played, whole = [], True
        for each in progress(jobs, "Games", len(batches)):
            if whole:
                played.append(each)
            if len(each.results) < size:
                whole, stop[0] = False, True
        return played
    finally:
        stop[0] = True  # after Ctrl-C or a fault, this ends the jobs under way on other threads


def _play_batch(
    batch: Batch,
    game: Game,
    exploration: float,
    start: Words | None,
    record: bool,
    stop: Flag,
    deadline: float,
) -> Played:
    iterations, luck = batch
    tree = Tree(compiled(game), int(iterations.max()), exploration, stop)
    with alarm(stop, deadline):
        return tree.games(iterations, luck, start, record=record, deadline=deadline)
