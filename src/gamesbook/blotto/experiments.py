"""The long experiments on the Riddler rounds. ``gamesbook experiment`` stores their results in data/."""

import time
import warnings
from itertools import product
from pathlib import Path

import pandas as pd

from gamesbook._core.jobs import progress
from gamesbook.blotto import trials
from gamesbook.blotto.backtesting import backtest
from gamesbook.blotto.choosing import STARTS
from gamesbook.blotto.field import Field, FieldWarning
from gamesbook.blotto.proof.probing import proof_size
from gamesbook.blotto.proof.restarts import judge_restarts
from gamesbook.blotto.proof.solver import best_response
from gamesbook.blotto.rounds import riddler
from gamesbook.blotto.scoring import standings
from gamesbook.stored import Result

_EFFORT = {"seeds": trials.SEEDS, "starts": STARTS}


def proofs(checkpoints: Path | None = None) -> Result:
    """Prove each round, and judge restarts and the probes' estimates against the result.

    The ``seconds`` are those of this run, and leave out any work that a checkpoint held.
    """
    time_limit, starts, seed, probes, seeds, rows = 3600, 100_000, 0, 10_000, 20, []
    for number, field in enumerate(first_rounds(5), start=1):
        began = time.monotonic()
        result = best_response(
            field, time_limit, checkpoint=checkpoints and checkpoints / f"proof-{number}.json"
        )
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
                "estimates": [
                    round(proof_size(field, result.record.score, probes, each)) for each in range(seeds)
                ],
                **judge_restarts(field, result.record.score, starts, seed),
            }
        )
    return pd.DataFrame(rows), {"time_limit": time_limit, "starts": starts, "seed": seed, "probes": probes}


def backtests() -> Result:
    """Enter each standard forecaster's best reply in rounds 2 to 4. Round 5 has other castles."""
    starts, resamples, seed = 3600, 2000, 0
    return backtest(first_rounds(4), None, starts, resamples, seed), {
        "starts": starts,
        "resamples": resamples,
        "seed": seed,
    }


def rescalings() -> Result:
    """Measure how well each of rounds 1 to 4, rescaled, forecasts round 5, and round 5 each of them."""
    rounds = dict(enumerate(first_rounds(5), start=1))
    pairs = [pair for number in range(1, 5) for pair in ((number, 5), (5, number))]
    rows = [
        (source, target, habits, seed, trials.rescaling_error(rounds[source], rounds[target], habits, seed))
        for (source, target), habits, seed in product(pairs, (False, True), range(trials.SEEDS))
    ]
    return pd.DataFrame(rows, columns=["source", "round", "habits", "seed", "error"]), {"seeds": trials.SEEDS}


def repeated_rules() -> Result:
    """Enter each candidate for repeated rules in rounds 2 to 4, from the rounds before each."""
    rounds = first_rounds(4)
    rows = [
        {"round": known + 1, "method": name, **trials.enter(method, rounds[:known], rounds[known], seed)}
        for seed in progress(range(trials.SEEDS), "Seeds")
        for known in (1, 2, 3)
        for name, method in trials.REPEATED_RULES.items()
    ]
    return pd.DataFrame(rows), _EFFORT


def new_rules() -> Result:
    """Enter each candidate for new rules in round 5, from rounds 1 to 4; and the favourite from the two that ship."""
    *past, came = first_rounds(5)
    entrants = [(name, method, 4) for name, method in trials.NEW_RULES.items()]
    entrants.append((*next(iter(trials.NEW_RULES.items())), 2))
    rows = [
        {"round": 5, "known": known, "method": name, **trials.enter(method, past[:known], came, seed)}
        for seed in progress(range(trials.SEEDS), "Seeds")
        for name, method, known in entrants
    ]
    return pd.DataFrame(rows), _EFFORT


def small_past() -> Result:
    """Enter rounds 2 to 5, knowing only a dozen entries of the round before."""
    rounds = first_rounds(5)
    rows = [
        {"round": known + 1, **row}
        for seed in progress(range(trials.SEEDS), "Seeds")
        for known in (1, 2, 3, 4)
        for row in trials.with_small_past(rounds[known - 1], rounds[known], seed)
    ]
    return pd.DataFrame(rows), _EFFORT | {"office": trials.OFFICE}


def first_rounds(last: int) -> list[Field]:
    """Return the Riddler rounds from 1 to `last`."""
    with warnings.catch_warnings(action="ignore", category=FieldWarning):  # round 2's row in tenths
        return [riddler(number) for number in range(1, last + 1)]
