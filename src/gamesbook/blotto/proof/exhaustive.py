"""The best score in a small game, proved by scoring every plan."""

from gamesbook.blotto.field import Field
from gamesbook.blotto.matches import is_refereed, more_never_hurts
from gamesbook.blotto.refereeing.referee import referee_for
from gamesbook.blotto.scoring import scores
from gamesbook.blotto.space import MAX_LISTED_PLANS, contender_count, contenders

_MOST_EFFORTS = 100  # of a referee: some seconds


def proved_best(field: Field) -> float | None:
    """Return the best score of any plan, if the game is small enough to score them all at once."""
    rules = field.rules
    if is_refereed(rules):
        small = can_score_all(field)
    else:
        small = rules.plan_count <= 100_000 and rules.plan_count * field.plans.size <= 10**10
        small = small and more_never_hurts(rules)
    return float(scores(contenders(rules), field).max()) if small else None


def can_score_all(field: Field) -> bool:
    """Say whether a referee can play every legal plan against the field within some seconds."""
    count = contender_count(field.rules)
    if count * max(field.rules.castles, 10) > 10 * MAX_LISTED_PLANS:
        return False
    matches = count * len(field)
    return matches <= _MOST_EFFORTS * referee_for(field.rules).prepare(matches).effort
