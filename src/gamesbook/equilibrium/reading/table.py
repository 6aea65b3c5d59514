"""A game as any format writes it, and the matrix that it stands for."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from gamesbook.equilibrium.reading.cells import Payoffs

MAX_STRATEGIES = 200


class Table(NamedTuple):
    """The payoffs, row after row, with each player's name and labels. Any of those may be blank."""

    payoffs: list[Payoffs]
    labels: Sequence[list[str]]
    players: Sequence[str]
    title: str = ""

    def matrix(self) -> pd.DataFrame:
        """Return the row player's payoffs, or raise ValueError if the other's do not follow from them."""
        rows, columns = (
            pd.Index(_distinct(labels), name=player or None)
            for labels, player in zip(self.labels, self.players, strict=True)
        )
        totals = [sum(cell) if len(cell) == 2 else 0 for cell in self.payoffs]
        if odd := next((k for k, total in enumerate(totals) if total != totals[0]), 0):
            i, j = divmod(odd, len(columns))
            raise ValueError(
                f"The game is neither zero-sum nor constant-sum: the payoffs add up to {totals[0]} for "
                f"{rows[0]!r} against {columns[0]!r}, but to {totals[odd]} for {rows[i]!r} against {columns[j]!r}. "
                "gamesbook solves only games in which one player's gain is the other's loss. "
                "For this one, use Nashpy or Gambit."
            )
        mine = np.reshape(np.array([cell[0] for cell in self.payoffs], object), (len(rows), len(columns)))
        matrix = pd.DataFrame(mine, rows, columns)
        matrix.attrs = {"title": self.title, "total": totals[0]}
        return matrix


def check_size(rows: int, columns: int) -> None:
    """Refuse a game that is past the limit."""
    if max(rows, columns) > MAX_STRATEGIES:
        raise ValueError(
            f"The game is {rows:,} x {columns:,}, but the limit is {MAX_STRATEGIES} strategies a side."
        )


def _distinct(labels: list[str]) -> list[str]:
    """Number the labels that are blank or repeated."""
    named = [label or str(n) for n, label in enumerate(labels, start=1)]
    uses = Counter(named)
    if len(uses) == len(named):
        return named
    return _distinct([f"{name} ({n})" if uses[name] > 1 else name for n, name in enumerate(named, start=1)])
