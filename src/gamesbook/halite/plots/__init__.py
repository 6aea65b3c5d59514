"""Figures of Halite positions, games and leagues. A seat has the same colour and shape in all of them.

Those of the rule bot's reasoning are in `plots.rule_bot`, and those of the network in `plots.network`.
"""

from gamesbook._core import aliases
from gamesbook.halite.plots.games import board, ratings, statistic, statistics

__all__ = ["board", "ratings", "statistic", "statistics"]

aliases.serve(__name__)
