"""`blotto.search` against the plain climb, on a field ten times as large, and under a scoring function."""

import os
import time
from itertools import permutations

import numpy as np
from timing import cpu_seconds

from gamesbook import blotto

STARTS = 3600
PLAIN_STARTS = 100  # the plain method is timed on the first of the same starts


def plain_climb(start, opponents, values):
    """The article's method: steepest ascent in Python, one NumPy expression a plan, memoised in a dict."""
    known = {}

    def margin(plan):
        if plan not in known:
            known[plan] = np.sign(np.sign(np.array(plan) - opponents) @ values).mean()
        return known[plan]

    plan = start
    while True:
        best = plan
        for source, target in permutations(range(len(plan)), 2):
            if plan[source]:
                moved = list(plan)
                moved[source] -= 1
                moved[target] += 1
                if margin(tuple(moved)) > margin(best):
                    best = tuple(moved)
        if best == plan:
            return plan
        plan = best


def win_by_two(outcomes, values, mine, theirs):
    won = sum(value for value, a, b in zip(values, mine, theirs, strict=True) if a >= b + 2)
    return won, sum(value for value, a, b in zip(values, mine, theirs, strict=True) if b >= a + 2)


def timed_search(field, **options):
    """Return the median seconds of five searches, and their result."""
    seconds = []
    for _ in range(5):
        began = time.perf_counter()
        climbs = blotto.search(field, STARTS, **options)
        seconds.append(time.perf_counter() - began)
    return np.median(seconds), climbs


def main():
    field = blotto.riddler(1)
    blotto.search(field, 10)  # compile
    seconds, climbs = timed_search(field)
    one_core, _ = timed_search(field, n_jobs=1)

    values = np.array(field.rules.values)
    began = time.perf_counter()
    summits = [plain_climb(start, field.plans, values) for start in climbs.start[:PLAIN_STARTS]]
    plain = (time.perf_counter() - began) / PLAIN_STARTS
    if summits != climbs.plan[:PLAIN_STARTS].tolist():
        raise SystemExit("The two methods reach different plans.")

    print(f"One plain climb: {1000 * plain:.0f} ms (mean of {PLAIN_STARTS}, each ending on the same plan)")
    print(
        f"{STARTS:,} starts, {os.cpu_count()} cores: {seconds:.2f} s, {STARTS * plain / seconds:,.0f} times as fast"
    )
    print(f"{STARTS:,} starts, 1 core: {one_core:.2f} s, {STARTS * plain / one_core:,.0f} times as fast")

    # Ten copies leave every margin, and so every step, as it was. The kernel does not merge duplicates.
    tenfold, _ = timed_search(blotto.Field(np.tile(field.plans, (10, 1)), field.rules))
    print(f"10 times the entries: {tenfold:.2f} s, {tenfold / seconds:.1f} times as long")

    rules = blotto.Rules(range(1, 13), 100, scoring=win_by_two)
    crowd = blotto.Field(blotto.random_plans(rules, 1000, seed=1, sampling="by_value"), rules)
    blotto.search(crowd, 1)  # compile
    refereed = cpu_seconds(lambda: blotto.search(crowd, 300, n_jobs=1))
    print(f"Win by two, 300 starts, 1,000 entries, 12 castles: {refereed:.1f} s of CPU")


if __name__ == "__main__":
    main()
