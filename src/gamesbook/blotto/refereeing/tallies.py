"""Records under a referee."""

import numpy as np

from gamesbook._core.jobs import run_jobs
from gamesbook.blotto.field import Field
from gamesbook.blotto.refereeing.kernels import Floats
from gamesbook.blotto.refereeing.referee import Referee, referee_for
from gamesbook.blotto.rules import Integers


def tally(plans: Integers, field: Field, n_jobs: int | None) -> tuple[Integers, Integers, Floats]:
    """Return the weight of the wins and of the losses of each plan, in units, and its weighted whole points."""
    referee = referee_for(field.rules).prepare(len(plans) * len(field))
    size = max(referee.effort // len(field), 1)
    batches = [plans[first : first + size] for first in range(0, max(len(plans), 1), size)]
    done = run_jobs(
        _tally, batches, referee, field.units, field.whole_weights, description="Scoring", n_jobs=n_jobs
    )
    wins, losses, points = (np.concatenate(part) for part in zip(*done, strict=True))
    return wins, losses, points


def check_round_robin(wins: Integers, losses: Integers, field: Field) -> None:
    """Raise ValueError, naming a match that is to blame, unless the field's own wins and losses balance."""
    if wins @ field.whole_weights != losses @ field.whole_weights:
        referee, units = referee_for(field.rules), field.units
        for plan in units:
            there, back = referee.points(plan, units), referee.points(units, plan)
            suspects = units[(there != back[::-1]).any(axis=0)]
            referee.check_fairness(np.broadcast_to(plan, suspects.shape), suspects)


def _tally(
    plans: Integers, referee: Referee, others: Integers, weights: Integers
) -> tuple[Integers, Integers, Floats]:
    mine, theirs = referee.points(plans[:, None], others)
    return (mine > theirs) @ weights, (mine < theirs) @ weights, (mine * weights).sum(axis=1)
