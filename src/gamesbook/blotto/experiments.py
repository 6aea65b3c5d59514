"""The long experiments on the Riddler rounds. ``gamesbook experiment`` stores their results in data/."""

import time
import warnings

import pandas as pd

from gamesbook.blotto.backtesting import backtest
from gamesbook.blotto.field import Field, FieldWarning
from gamesbook.blotto.proof.restarts import judge_restarts
from gamesbook.blotto.proof.solver import best_response
from gamesbook.blotto.rounds import riddler
from gamesbook.blotto.scoring import standings
from gamesbook.stored import Result


def proofs() -> Result:
    """Prove each round for up to ten minutes, and judge restarts against the result."""
    time_limit, starts, seed, rows = 600, 100_000, 0, []
    for number, field in enumerate(first_rounds(5), start=1):
        began = time.monotonic()
        result = best_response(field, time_limit)
        rows.append(
            {
                "round": number,
                "entries": len(field),
                "castles": field.rules.castles,
                "winner": float(standings(field)["margin"].iloc[0]),
                "plans": result.plans,
                "margin": result.record.margin,
                "bound": result.bound,
                "proved": result.proved,
                "boxes": result.boxes,
                "seconds": round(time.monotonic() - began),
                **judge_restarts(field, result.record.score, starts, seed),
            }
        )
    return pd.DataFrame(rows), {"time_limit": time_limit, "starts": starts, "seed": seed}


def backtests() -> Result:
    """Enter each standard forecaster's best reply in rounds 2 to 4. Round 5 has other castles."""
    starts, resamples, seed = 3600, 2000, 0
    return backtest(first_rounds(4), None, starts, resamples, seed), {
        "starts": starts,
        "resamples": resamples,
        "seed": seed,
    }


def first_rounds(last: int) -> list[Field]:
    """Return the Riddler rounds from 1 to `last`."""
    with warnings.catch_warnings(action="ignore", category=FieldWarning):  # round 2's row in tenths
        return [riddler(number) for number in range(1, last + 1)]
