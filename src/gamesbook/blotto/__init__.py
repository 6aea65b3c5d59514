"""Colonel Blotto tournaments: read a field, score it, and search for the plan that beats it.

The figures are in `gamesbook.blotto.plots`.
"""

from gamesbook.blotto import forecasts
from gamesbook.blotto.backtesting import backtest, placings
from gamesbook.blotto.calibration import Range
from gamesbook.blotto.climbing import Climb, climb, local_optima, search
from gamesbook.blotto.clustering import Families, families
from gamesbook.blotto.field import MAX_ENTRIES, Field, FieldError, FieldWarning
from gamesbook.blotto.habits import one_more_soldier, round_number_bias
from gamesbook.blotto.proof.probing import proof_size
from gamesbook.blotto.proof.solver import BestResponse, best_response
from gamesbook.blotto.reading.reader import read_field
from gamesbook.blotto.recommending import Recommendation, recommend
from gamesbook.blotto.refereeing.referee import SlowScoringWarning
from gamesbook.blotto.rescaling import rescale
from gamesbook.blotto.results import break_ties, place_ranges, season
from gamesbook.blotto.rounds import riddler
from gamesbook.blotto.rules import MAX_CASTLES, MAX_SOLDIERS, Rules
from gamesbook.blotto.scoring import Record, place, score, standings
from gamesbook.blotto.space import MAX_STARTS, all_plans, neighbours, proportional_plan, random_plans
from gamesbook.blotto.validation import cross_validate, split, validation_summary
from gamesbook.blotto.variants import Race, RunBonus

__all__ = [
    "MAX_CASTLES",
    "MAX_ENTRIES",
    "MAX_SOLDIERS",
    "MAX_STARTS",
    "BestResponse",
    "Climb",
    "Families",
    "Field",
    "FieldError",
    "FieldWarning",
    "Race",
    "Range",
    "Recommendation",
    "Record",
    "Rules",
    "RunBonus",
    "SlowScoringWarning",
    "all_plans",
    "backtest",
    "best_response",
    "break_ties",
    "climb",
    "cross_validate",
    "families",
    "forecasts",
    "local_optima",
    "neighbours",
    "one_more_soldier",
    "place",
    "place_ranges",
    "placings",
    "proof_size",
    "proportional_plan",
    "random_plans",
    "read_field",
    "recommend",
    "rescale",
    "riddler",
    "round_number_bias",
    "score",
    "search",
    "season",
    "split",
    "standings",
    "validation_summary",
]
