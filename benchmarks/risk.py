"""`risk.win_table` against a plain Python table, and how the time of one battle grows with its armies.

Then the command, against a Python that only imports NumPy.
"""

import subprocess
import sys
import timeit
from functools import partial

import numpy as np

from gamesbook import risk

SIZE = 1000


def plain_table(size):
    """The same recurrence, in nested lists."""
    rolls = {(a, d): [float(p) for p in risk.roll(a, d).probabilities] for a in (1, 2, 3) for d in (1, 2)}
    table = [[float(a > 0)] + [0.0] * size for a in range(size + 1)]
    for a in range(1, size + 1):
        for d in range(1, size + 1):
            chances = rolls[min(a, 3), min(d, 2)]
            pairs = len(chances) - 1
            total = 0.0
            for lost, chance in enumerate(chances):
                total += chance * table[a - lost][d - pairs + lost]
            table[a][d] = total
    return table


def seconds(function, *arguments, repeat=3):
    """Return the median time of a few calls."""
    return np.median(timeit.repeat(lambda: function(*arguments), number=1, repeat=repeat))


def main():
    if not np.allclose(risk.win_table(SIZE, SIZE), plain_table(SIZE), rtol=1e-11, atol=1e-300):
        raise SystemExit("The two tables differ.")
    fast, plain = seconds(risk.win_table, SIZE, SIZE, repeat=21), seconds(plain_table, SIZE)
    print(f"{SIZE} x {SIZE} table: {1000 * fast:.1f} ms, {plain / fast:.0f} times as fast as plain Python")

    risk.battle(100, 100)  # compile
    for function in (risk.win_probability, risk.battle):
        small, large = (seconds(function, round(0.853 * n), n) for n in (100_000, 1_000_000))
        print(
            f"{function.__name__}, a million defenders: {large:.2f} s, {large / small:.1f} times as long as 100,000"
        )

    run = partial(subprocess.run, check=True, capture_output=True)
    command = seconds(run, [sys.executable, "-m", "gamesbook", "risk", "20", "3", "4", "5"], repeat=11)
    bare = seconds(run, [sys.executable, "-c", "import numpy"], repeat=11)
    print(f"gamesbook risk 20 3 4 5: {command:.2f} s, {command / bare:.1f} times as long as importing NumPy")


if __name__ == "__main__":
    main()
