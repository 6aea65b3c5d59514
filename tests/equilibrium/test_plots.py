"""The figures fit a phone, also for awkward games."""

import matplotlib
import pytest
from legible_figures import assert_legible

from gamesbook import blotto, equilibrium, theme
from gamesbook.equilibrium import Game, Mix, plots


def many_castles():
    mix = Mix(blotto.random_plans(blotto.Rules(range(1, 52), 300), 20))
    mixes = {f"A mix with a very long name, number {number}": mix for number in range(3)}
    return plots.marginals(mixes, range(1, 52), "A title that is too long for one line " * 3)


def long_plans():
    game = Game(2, 2, range(1, 11))
    return plots.beat_graph(game, next(equilibrium.beat_triangles(game), ())).figure


def long_run():
    run = equilibrium.fictitious_play([[3, -1], [-2, 1]], 1_000_000)
    return plots.learning_curves({"A run with a very long name " * 3: run}).figure


def large_tournament():
    return plots.tournament(equilibrium.entering(Mix([10] * 10), blotto.riddler(1))).figure


@pytest.mark.slow
@pytest.mark.parametrize("draw", [many_castles, long_plans, long_run, large_tournament])
def test_text_is_legible_and_stays_inside_the_figure(draw):
    with matplotlib.rc_context():
        theme.use()
        figure = draw()
        figure.draw_without_rendering()
        box = figure.get_tightbbox()
    assert_legible(figure)
    assert 0 <= box.x0 < box.x1 <= theme.WIDTH
