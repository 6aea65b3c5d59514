"""The best response where a referee scores the matches. Nothing bounds it, so only trying every plan proves it."""

import math
import time

import numpy as np

from gamesbook.blotto.field import Field
from gamesbook.blotto.proof import exhaustive, plateau
from gamesbook.blotto.refereeing.climbs import summits_from
from gamesbook.blotto.refereeing.referee import referee_for
from gamesbook.blotto.rules import Integers, Plan
from gamesbook.blotto.scoring import as_tuples, nets
from gamesbook.blotto.space import contenders, proportional_plan, starting_plans

BATCHES = (2, 2, 16, 16, 128, 128, 512, 512)  # of climbs; they grow, so that a deadline finds some finished


class Trials:
    """The state of the search, which may be cut off anywhere. `best` is the highest net, with its plans."""

    def __init__(self, field: Field, max_plans: int, deadline: float) -> None:
        self.field, self.max_plans, self.deadline = field, max_plans, deadline
        self.referee, self.exhausted = referee_for(field.rules), False
        plan = proportional_plan(field.rules)
        self.best: tuple[float, dict[Plan, None]] = (nets(np.array([plan]), field)[0], {plan: None})

    @property
    def ceiling(self) -> float:
        """A net that no plan exceeds."""
        if self.exhausted:
            return self.best[0]
        return math.inf if self.field.rules.ranking == "points" else int(self.field.whole_weights.sum())

    def run(self, n_jobs: int | None) -> None:
        """Climb, and then try every plan if they are few. Raise TimeoutError at the deadline."""
        rules = self.field.rules
        self._seconds_left()
        small = exhaustive.can_score_all(self.field)
        for seed, starts in enumerate(BATCHES[: 2 if small else None]):
            origins = starting_plans(rules, starts, seed, "latin" if seed % 2 else "by_value")
            ends, steps = summits_from(rules.to_units(origins), self.field, n_jobs, self._seconds_left())
            if time.monotonic() >= self.deadline:
                ends = ends[steps > 0]
            self._offer(rules.from_units(ends))
            if self.best[0] >= self.ceiling:
                break
        if small:
            plans, size = contenders(rules), max(self.referee.effort // len(self.field), 1)
            for first in range(0, len(plans), size):
                self._seconds_left()
                self._offer(plans[first : first + size])
            self.exhausted = True

    def ties(self) -> list[Plan]:
        """Return the best plans. As many as can be played again in a moment come safest first."""
        plans, few = list(self.best[1]), max(4 * self.referee.effort // len(self.field), 1)
        return plateau.safest_first(plans[:few], self.field, False, self.deadline) + plans[few:]

    def _offer(self, plans: Integers) -> None:
        reached = nets(plans, self.field)
        if len(plans) and (net := reached.max()) >= self.best[0]:
            known = self.best[1] if net == self.best[0] else {}
            if len(known) <= self.max_plans:
                self.best = (net, known | dict.fromkeys(as_tuples(plans[reached == net])))

    def _seconds_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left
