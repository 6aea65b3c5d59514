"""How far `blotto.best_response` overruns its time limit, on the clock, at the worst sizes inside the limits."""

import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

from gamesbook import blotto


def win_by_two(outcomes, values, mine, theirs):
    won = sum(value for value, a, b in zip(values, mine, theirs, strict=True) if a >= b + 2)
    return won, sum(value for value, a, b in zip(values, mine, theirs, strict=True) if b >= a + 2)


def crowd(entries, castles, soldiers, **options):
    rules = blotto.Rules(range(1, castles + 1), soldiers, **options)
    plans = blotto.random_plans(rules, min(entries, 5000), sampling="by_value")
    return blotto.Field(np.resize(plans, (entries, castles)), rules)


# Entries, castles and soldiers; other rules; and the arguments of the call.
CASES = [
    ((1387, 51, 1000), {}, {}),
    ((5000, 200, 1000), {}, {}),
    ((500, 20, 200), {}, {"time_limit": 5, "checkpoint": "proof.json"}),
    ((3, 200, 100_000), {}, {"time_limit": 20, "max_plans": 10**6}),
    ((3, 200, 100_000), {}, {"time_limit": 5, "max_plans": 10**6, "checkpoint": "ties.json"}),
    ((3000, 200, 10), {}, {"time_limit": 20, "checkpoint": "deep.json"}),
    ((250_000, 10, 100), {}, {}),
    ((250_000, 3, 100_000), {}, {"time_limit": 3}),
    ((250_000, 200, 5), {}, {"time_limit": 10}),
    ((250_000, 200, 100_000), {}, {}),
    ((250_000, 200, 100_000), {}, {"time_limit": 5}),
    ((250_000, 200, 100_000), {"ranking": "points"}, {}),
    ((3, 200, 100_000), {"ranking": "points"}, {"time_limit": 3, "max_plans": 10**6}),
    ((20_000, 200, 10_000), {"step": 0.1}, {}),
    ((250_000, 10, 1000), {"scoring": blotto.RunBonus()}, {}),
    ((250_000, 200, 1000), {"scoring": win_by_two}, {"time_limit": 3}),
]


def main():
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        for size, rules, call in CASES:
            field, call = crowd(*size, **rules), {"time_limit": 1, **call}
            blotto.best_response(crowd(*size, **rules), 0.01)  # compile
            options = call | (
                {"checkpoint": Path(folder, call["checkpoint"])} if "checkpoint" in call else {}
            )
            overruns = []
            for _ in range(2):  # the first may still compile
                fresh, began = field.subset(range(len(field))), time.perf_counter()
                blotto.best_response(fresh, **options)
                overruns.append(time.perf_counter() - began - call["time_limit"])
                if overruns[-1] < 0.5:
                    break
            print(f"{min(overruns):+5.2f} s  {size} {', '.join(rules)} {call}", flush=True)


if __name__ == "__main__":
    main()
