"""Figures of Blotto results. A single panel takes an optional `ax` and returns it; a grid returns its figure."""

from gamesbook.blotto.plots.climbs import climb_path, plan_against_field, start_spread, summits, validation
from gamesbook.blotto.plots.habits import family_profiles, intervals, popularity
from gamesbook.blotto.plots.proofs import backtest_places, pruned_boxes
from gamesbook.blotto.plots.results import leaders, plans_in_crowd
from gamesbook.blotto.plots.spaces import latin_hypercube, plan_space
from gamesbook.blotto.plots.tournament import castle_histograms, parallel_coordinates, percentile_curve

__all__ = [
    "backtest_places",
    "castle_histograms",
    "climb_path",
    "family_profiles",
    "intervals",
    "latin_hypercube",
    "leaders",
    "parallel_coordinates",
    "percentile_curve",
    "plan_against_field",
    "plan_space",
    "plans_in_crowd",
    "popularity",
    "pruned_boxes",
    "start_spread",
    "summits",
    "validation",
]
