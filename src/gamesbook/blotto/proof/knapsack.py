"""The most average points, exactly. Each castle pays on its own, so this is a knapsack problem."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from gamesbook._core.jobs import progress
from gamesbook.blotto.rules import Integers, Plan


def best_plans(gains: Integers, most: int, check_the_time: Callable[[], None]) -> tuple[list[Plan], int]:
    """Return up to `most` of the plans that send every unit and gain the most, and that gain.

    `gains` is [castle, units], and never falls along a row.
    """
    plans, gained = zip(*each_best_plan(gains, most, check_the_time), strict=True)
    return list(plans), gained[0]


def each_best_plan(
    gains: Integers, most: int, check_the_time: Callable[[], None]
) -> Iterator[tuple[Plan, int]]:
    """Yield the plans of `best_plans` as they are found, each with its gain."""
    castles, size = gains.shape
    onward = gains.copy()  # onward[c, s] is the most that s units gain at castle c and those after it
    for castle in progress(range(castles - 2, -1, -1), "Castles"):
        onward[castle] = gains[castle, 0] + onward[castle + 1]
        # A unit that gains nothing here is no worse sent further on, so only the rises need trying.
        for sent in np.flatnonzero(np.diff(gains[castle])) + 1:
            check_the_time()
            np.maximum(
                onward[castle, sent:],
                gains[castle, sent] + onward[castle + 1, :-sent],
                out=onward[castle, sent:],
            )

    def endings(head: Plan, left: int) -> Iterator[Plan]:
        if (castle := len(head)) == castles - 1:
            yield (*head, left)
            return
        totals = gains[castle, : left + 1] + onward[castle + 1, left::-1]
        for sent in np.flatnonzero(totals == onward[castle, left])[:most][::-1]:
            yield from endings((*head, int(sent)), left - int(sent))

    for plan in islice(endings((), size - 1), most):
        yield plan, int(onward[0, -1])
        check_the_time()
