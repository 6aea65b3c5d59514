"""Exact Blotto against Nashpy on the full matrix, and the memory that the two large games take."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import nashpy
import numpy as np
from timing import cpu_seconds

from gamesbook import equilibrium


def seconds(work, repeats):
    return min(cpu_seconds(work) for _ in range(repeats))


def certify(soldiers, fields):
    solution = equilibrium.solve_blotto(soldiers, soldiers, [1] * fields)
    digits = max(len(str(chance.denominator)) for chance in solution.row_shapes.values())
    return (
        f"{soldiers} on {fields}: certified in {time.process_time():.1f} s and "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB (target 2,000); "
        f"{len(solution.row_shapes)} shapes, denominators of {digits} digits"
    )


if __name__ == "__main__":
    # Nashpy is handed its matrix. Our time includes building the game, lifting the answer and certifying it.
    matrix = np.array(equilibrium.Game(12, 12, [1] * 4).matrix(), dtype=float)
    peer = seconds(lambda: nashpy.Game(matrix).linear_program(), 5)
    ours = seconds(lambda: equilibrium.solve_blotto(12, 12, [1] * 4), 50)
    print(
        f"12 on 4: {peer / ours:.0f} times as fast as Nashpy (target 50); {ours * 1000:.1f} ms against {peer:.2f} s"
    )
    for game in ((40, 6), (50, 5)):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(certify, *game).result())
