"""A matrix game's linear program in floats, kept by HiGHS so that it can grow and be solved again."""

import highspy
import numpy as np
from numpy.typing import NDArray

from gamesbook.equilibrium.matrix import highs
from gamesbook.equilibrium.matrix.simplex import Basis

Floats = NDArray[np.float64]


class Program:
    """Maximise sum(z), subject to A z <= 1 and z >= 0, where the payoffs A lie between 1 and 3."""

    def __init__(self) -> None:
        self._highs = highs.quiet()
        self._highs.setOptionValue("solver", "simplex")
        self._highs.setOptionValue("presolve", "off")  # a dense matrix leaves it nothing to do
        self._highs.changeObjectiveSense(highspy.ObjSense.kMaximize)

    def add_rows(self, payoffs: Floats) -> None:
        """Add rows, given their payoffs against the columns so far."""
        ones = np.ones(len(payoffs))
        self._highs.addRows(len(ones), -np.inf * ones, ones, *_compressed(payoffs))

    def add_columns(self, payoffs: Floats) -> None:
        """Add columns, given as [new column, row so far]."""
        ones = np.ones(len(payoffs))
        self._highs.addCols(len(ones), ones, 0 * ones, np.inf * ones, *_compressed(payoffs))

    def solve(self) -> tuple[Floats, Floats] | None:
        """Return the row player's distribution and the column player's, or None if floats could not cope."""
        if not highs.run(self._highs):
            return None
        solution = self._highs.getSolution()
        row, column = np.abs(solution.row_dual), np.abs(solution.col_value)
        return row / row.sum(), column / column.sum()

    def basis(self) -> Basis:
        """Return the basis of the last solution."""
        found, basic = self._highs.getBasis(), highspy.HighsBasisStatus.kBasic
        return Basis(
            [i for i, status in enumerate(found.row_status) if status != basic],
            [j for j, status in enumerate(found.col_status) if status == basic],
        )


def _compressed(lines: Floats) -> tuple[int, NDArray[np.int32], NDArray[np.int32], Floats]:
    """Return dense lines as HiGHS takes them: the count of entries, each line's start, the indices, the entries."""
    count, length = lines.shape
    starts, indices = (
        np.arange(count, dtype=np.int32) * length,
        np.tile(np.arange(length, dtype=np.int32), count),
    )
    return lines.size, starts, indices, lines.ravel()
