"""The most average points, exactly. Each castle pays on its own, so this is a knapsack problem."""

from collections.abc import Callable, Iterator

import numpy as np

from gamesbook._core.jobs import progress
from gamesbook.blotto.rules import Integers, Plan


def best_plans(gains: Integers, check_the_time: Callable[[], None]) -> Iterator[tuple[Plan, int]]:
    """Yield each plan that sends every unit and gains the most, with that gain.

    `gains` is [castle, units], and never falls along a row.
    """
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
        for sent in np.flatnonzero(totals == onward[castle, left])[::-1]:
            yield from endings((*head, int(sent)), left - int(sent))

    for plan in endings((), size - 1):
        yield plan, int(onward[0, -1])
        check_the_time()
