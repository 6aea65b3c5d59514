"""What the hand-written instructions buy: the time of `ladder.search` with a plain loop in place of each.

The searches are identical. Each ratio is the median over interleaved rounds, in CPU time on one core.
"""

import os
from contextlib import ExitStack
from functools import partial
from itertools import product
from types import FunctionType
from unittest.mock import patch

import numpy as np
from timing import cpu_seconds

from gamesbook import ladder
from gamesbook._native.caching import inlined
from gamesbook._native.freezing import digest
from gamesbook._native.intrinsics import LANES, trailing_zeros
from gamesbook.ladder._engine import compiler, kernels, positions
from gamesbook.ladder._engine.jitting import kernel

ROUNDS = {10_000: 45, 100_000: 15}  # by the iterations of one search
GAMES = [
    *map(ladder.game, ["hexapawn", "tic_tac_toe", "go", "dots_and_boxes", "sim"]),
    ladder.game("hex", size=5),
    ladder.game("proteus"),
]


@inlined
def plain_choose(parent, urge, means, doubts, changed, mean, doubt):
    """Do as `kernels._choose`, a child at a time. Storing `mean` first, or a ``for`` loop, is slower."""
    best = np.int64(np.float32(mean + urge * doubt).view(np.uint32) & -LANES) << 32 | changed
    child, end = np.uint64(parent.child), np.uint64(parent.child + parent.width)
    while True:
        bound = np.int64(np.float32(means[child] + urge * doubts[child]).view(np.uint32) & -LANES)
        best = max(best, bound << 32 | np.int64(child) if child != changed else 0)
        child += np.uint64(1)
        if child >= end:
            return np.uint32(best)


@inlined
def plain_nth_bit(mask, n):
    for _ in range(n):
        mask &= mask - 1
    return trailing_zeros(mask)


def grow_with(**helpers):
    """Return a copy of the search kernel that calls other helpers."""
    copy = FunctionType(kernels.grow.py_func.__code__, vars(kernels) | helpers)
    copy.__qualname__ += f"_{digest(*helpers.values())}"
    return kernel(copy)


CHANGES = {
    "as it is": [],
    "without vectors": [(kernels, "grow", grow_with(_choose=plain_choose))],
    "without PDEP": [
        (kernels, "grow", grow_with(nth_bit=plain_nth_bit)),
        (positions, "nth_bit", plain_nth_bit),
        (compiler, "ENGINE", digest(compiler.ENGINE, plain_nth_bit)),  # so that games are compiled again
    ],
}


def with_changes(changes, function):
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(patch.object(*change))
        return function()


def main():
    if hasattr(os, "sched_setaffinity"):  # a long search runs on a thread, which might get another core
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for game, (iterations, rounds) in product(GAMES, ROUNDS.items()):
        search = partial(ladder.search, game, iterations)
        assert all(with_changes(changes, search) == search() for changes in CHANGES.values())
        timed = partial(cpu_seconds, search)
        times = np.array([[with_changes(each, timed) for each in CHANGES.values()] for _ in range(rounds)])
        ratios = np.median(times[:, 1:] / times[:, :1], axis=0)
        costs = ", ".join(
            f"{ratio:.2f} {name}" for ratio, name in zip(ratios, list(CHANGES)[1:], strict=True)
        )
        print(f"{game.name} ({ladder.perft(game, 1)} first moves), {iterations:,} iterations: {costs}")


if __name__ == "__main__":
    main()
