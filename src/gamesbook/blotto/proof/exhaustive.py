"""The best score in a small game, proved by scoring every plan."""

from gamesbook.blotto.field import Field
from gamesbook.blotto.matches import more_never_hurts
from gamesbook.blotto.scoring import scores
from gamesbook.blotto.space import all_plans


def proved_best(field: Field) -> float | None:
    """Return the best score of any plan, if the game is small enough to score them all at once."""
    rules = field.rules
    if (
        rules.plan_count > 100_000
        or rules.plan_count * field.plans.size > 10**10
        or not more_never_hurts(rules)
    ):
        return None
    return float(scores(all_plans(rules), field).max())
