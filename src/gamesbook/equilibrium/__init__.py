"""Equilibria of zero-sum games: exact and certified for matrices and small Blotto games, and at full size too.

The figures are in `gamesbook.equilibrium.plots`.
"""

from gamesbook._core import aliases
from gamesbook.equilibrium.exact.checker import check_blotto
from gamesbook.equilibrium.exact.counters import Counter, best_counter, exploitability
from gamesbook.equilibrium.exact.extremes import extreme_equilibria
from gamesbook.equilibrium.exact.pure import (
    beat_triangles,
    count_beat_triangles,
    pure_bounds,
    sure_win,
    unbeaten_plans,
)
from gamesbook.equilibrium.exact.solver import BlottoSolution, solve_blotto
from gamesbook.equilibrium.full_size.approximate import Attack, approximate_blotto, as_field, attack
from gamesbook.equilibrium.full_size.hardening import Hardening, harden
from gamesbook.equilibrium.full_size.points import PointsSolution, solve_points
from gamesbook.equilibrium.full_size.riddler import riddler_mix
from gamesbook.equilibrium.full_size.scanning import Scan, scan
from gamesbook.equilibrium.full_size.tournaments import Entry, entering
from gamesbook.equilibrium.game.mixes import Mix
from gamesbook.equilibrium.game.rules import Game
from gamesbook.equilibrium.matrix.checker import CertificateError, check_matrix
from gamesbook.equilibrium.matrix.dominance import dominated_strategies
from gamesbook.equilibrium.matrix.extremes import TooManyCorners, extreme_strategies, other_equilibrium
from gamesbook.equilibrium.matrix.learning import Learning, fictitious_play, regret_matching
from gamesbook.equilibrium.matrix.solver import Solution, solve_matrix
from gamesbook.equilibrium.reading.reader import read_matrix

__all__ = [
    "Attack",
    "BlottoSolution",
    "CertificateError",
    "Counter",
    "Entry",
    "Game",
    "Hardening",
    "Learning",
    "Mix",
    "PointsSolution",
    "Scan",
    "Solution",
    "TooManyCorners",
    "approximate_blotto",
    "as_field",
    "attack",
    "beat_triangles",
    "best_counter",
    "check_blotto",
    "check_matrix",
    "count_beat_triangles",
    "dominated_strategies",
    "entering",
    "exploitability",
    "extreme_equilibria",
    "extreme_strategies",
    "fictitious_play",
    "harden",
    "other_equilibrium",
    "pure_bounds",
    "read_matrix",
    "regret_matching",
    "riddler_mix",
    "scan",
    "solve_blotto",
    "solve_matrix",
    "solve_points",
    "sure_win",
    "unbeaten_plans",
]

aliases.serve(__name__)
