"""Equilibria of zero-sum games: exact and certified for matrices and small Blotto games, and at full size too.

The figures are in `gamesbook.equilibrium.plots`.
"""

from gamesbook.equilibrium.approximate import Attack, approximate_blotto, as_field, attack
from gamesbook.equilibrium.checker import CertificateError, check_blotto, check_matrix
from gamesbook.equilibrium.counters import Counter, best_counter, exploitability
from gamesbook.equilibrium.exact_blotto import BlottoSolution, solve_blotto
from gamesbook.equilibrium.experiments import riddler_mix
from gamesbook.equilibrium.extremes import TooManyCorners, extreme_equilibria, extreme_strategies
from gamesbook.equilibrium.game import Game
from gamesbook.equilibrium.learning import Learning, fictitious_play, regret_matching
from gamesbook.equilibrium.mixes import Mix
from gamesbook.equilibrium.points import PointsSolution, solve_points
from gamesbook.equilibrium.pure import beat_triangles, count_beat_triangles, pure_bounds, sure_win
from gamesbook.equilibrium.solver import Solution, solve_matrix
from gamesbook.equilibrium.tournaments import Entry, entering

__all__ = [
    "Attack",
    "BlottoSolution",
    "CertificateError",
    "Counter",
    "Entry",
    "Game",
    "Learning",
    "Mix",
    "PointsSolution",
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
    "entering",
    "exploitability",
    "extreme_equilibria",
    "extreme_strategies",
    "fictitious_play",
    "pure_bounds",
    "regret_matching",
    "riddler_mix",
    "solve_blotto",
    "solve_matrix",
    "solve_points",
    "sure_win",
]
