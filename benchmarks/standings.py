"""`blotto.standings` on 100,000 entries read from a file: peak memory, and speed against plain NumPy."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from gamesbook import blotto

ENTRIES = 100_000
PLAIN_ENTRIES = 300  # NumPy is timed on this many entries, each against the whole field


def main():
    blotto.standings(blotto.riddler(1))  # compile
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "field.csv"
        np.savetxt(path, blotto.random_plans(blotto.Rules(), ENTRIES), fmt="%d", delimiter=",")
        field = blotto.read_field(path)

    began = time.perf_counter()
    table = blotto.standings(field)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    values = np.array(field.rules.values)
    began = time.perf_counter()
    wins = [(np.sign(plan - field.plans) @ values > 0).sum() for plan in field.plans[:PLAIN_ENTRIES]]
    plain = (time.perf_counter() - began) * ENTRIES / PLAIN_ENTRIES
    if wins != table.wins.sort_index()[:PLAIN_ENTRIES].tolist():
        raise SystemExit("The two methods count different wins.")

    print(
        f"Standings of {len(field):,} entries: {seconds:.1f} s, {plain / seconds:.0f} times as fast as NumPy"
    )
    print(f"Peak memory of the whole process: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
