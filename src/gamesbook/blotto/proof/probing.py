"""How many boxes a proof will take, estimated by random probes of its tree.

Knuth (1975) follows one random path down, and counts each box on it for all those that it was chosen from. Many
paths side by side, which share the chances when some of them end, vary far less (Rubinstein's stochastic enumeration).
"""

import math
import sys
from collections.abc import Callable

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook.blotto import matches
from gamesbook.blotto.field import Field
from gamesbook.blotto.proof.branching import explore
from gamesbook.blotto.proof.problem import Boxes, Problem, prepare

MAX_PROBES = 100_000
_CALL_WORK = 2_000_000  # of a call of `explore` that does nothing; see `Problem.box_work`


@checked
def proof_size(field: Field, score: float, probes: int = 10_000, seed: int = 0) -> float:
    """Return an estimate of the boxes that it takes to find every plan that reaches `score` against `field`.

    For the best score, that is the last and largest part of `best_response`. The estimate is unbiased unless some plan
    does better. It is more often too low than too high, so try a few seeds.

    Parameters
    ----------
    field
        The opponents.
    score
        A margin, or the rules' other score, such as the best of a `search`.
    probes
        How many boxes to follow at each depth.
    seed
        The same seed gives the same estimate.

    Examples
    --------
    >>> from gamesbook import blotto
    >>> print(f"{blotto.proof_size(blotto.riddler(1), 0.837):.0e}")
    5e+06
    """
    rules, probes = field.rules, whole_number(probes, "probes", 1, MAX_PROBES)
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    if matches.is_separable(rules) or not matches.more_never_hurts(rules):
        raise ValueError("best_response uses no boxes under these rules, so there is nothing to estimate.")
    net = score / matches.payoff_unit(rules) * int(field.whole_weights.sum())
    need, problem = math.ceil(np.clip(net - 1e-6, -(2**62), 2**62)), prepare(field, lambda: None)
    return estimate(problem.everything, problem, need, probes, rng, lambda: None)


def estimate(
    boxes: Boxes,
    problem: Problem,
    need: int,
    probes: int,
    rng: np.random.Generator,
    check_the_time: Callable[[], None],
    most_work: float = math.inf,
) -> float:
    """Return about how many boxes `explore` would make of `boxes`, or NaN if finding out takes over `most_work`."""
    total, weight = 0.0, 1.0  # each box that is followed stands for `weight` boxes
    while len(boxes):
        check_the_time()
        if len(boxes) > probes:
            weight *= len(boxes) / probes
            boxes = boxes[((np.arange(probes) + rng.random()) * len(boxes) / probes).astype(int)]
        most_work -= _CALL_WORK + 10 * len(boxes) * problem.box_work
        if most_work < 0:
            return math.nan
        boxes, _, _, made = explore(boxes, problem, need, sys.maxsize, once=True)
        total += weight * made if made else 0
    return total
