"""The parameters of own/matrix."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, get_args

import pandas as pd

from gamesbook import equilibrium
from gamesbook._core.resources import ROOT
from gamesbook.chapters.parameters import choice, text
from gamesbook.chapters.settings import Settings
from gamesbook.equilibrium.matrix.dominance import MAX_STRATEGIES
from gamesbook.equilibrium.matrix.payoffs import exact_matrix, whole_matrix
from gamesbook.equilibrium.reading.cells import Decimal
from gamesbook.equilibrium.reading.layout import Labelled

MAX_DIGITS = 60  # of a payoff, over the common denominator. An answer can be MAX_STRATEGIES times as long.


@dataclass(frozen=True, kw_only=True)
class MatrixSettings(Settings):
    """The parameters of own/matrix. All but `matrix` are arguments of `equilibrium.read_matrix`."""

    matrix: Annotated[str | None, text] = None
    labels: Annotated[Labelled | None, choice(*get_args(Labelled))] = None
    decimal: Annotated[Decimal | None, choice(*get_args(Decimal))] = None
    sheet: Annotated[str | None, text] = None
    encoding: Annotated[str | None, text] = None

    @property
    def path(self) -> Path:
        """The reader's file, or else the book's example."""
        return Path(self.matrix or ROOT / "book" / "sample-matrix.csv")

    def load(self) -> pd.DataFrame:
        """Return the game, or raise ValueError if it is too large for a page."""
        game = equilibrium.read_matrix(
            self.path, labels=self.labels, decimal=self.decimal, sheet=self.sheet, encoding=self.encoding
        )
        instead = "In Python, equilibrium.solve_matrix(equilibrium.read_matrix(path)) goes further."
        if max(game.shape) > MAX_STRATEGIES:
            raise ValueError(
                f"{self.path}: The game is {len(game)} x {game.shape[1]}, but the page takes at most "
                f"{MAX_STRATEGIES} strategies a side. {instead}"
            )
        whole, unit = whole_matrix(exact_matrix(game))
        if max(unit, *(abs(payoff) for row in whole for payoff in row)) >= 10**MAX_DIGITS:
            raise ValueError(
                f"{self.path}: Over one denominator its payoffs have more than {MAX_DIGITS} digits, which is the "
                f"limit for the page. Round them. {instead}"
            )
        return game

    def check(self, chapters: Collection[str]) -> None:
        with warnings.catch_warnings(action="ignore"):  # the page gives them
            self.load()
