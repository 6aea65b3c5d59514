"""The figures fit a phone, also for awkward games."""

import matplotlib
import numpy as np
import pandas as pd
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


def long_labels(plot, rows, columns):
    labels = [
        [f"{n} is a strategy with a Wide, long $name^$" for n in range(count)] for count in (rows, columns)
    ]
    game = pd.DataFrame(np.random.default_rng(0).integers(-999, 999, (rows, columns)), *labels)
    return plot(game, equilibrium.solve_matrix(game)).figure


def large_grid():
    return long_labels(plots.payoff_grid, 30, 30)


def many_lines():
    return long_labels(plots.envelope, 2, 20)


def test_the_envelope_has_the_replies_as_lines_and_its_dot_at_the_solution():
    game = np.array([[2, 3, 11], [7, 5, 2]])
    for rows, sign in (game, 1), (-game.T, -1):
        band, *replies, dot = plots.envelope(rows, equilibrium.solve_matrix(rows)).lines
        assert [line.get_ydata()[[-1, 0]].tolist() for line in replies] == (sign * game.T).tolist()
        assert dot.get_xydata().tolist() == [[3 / 11, sign * 49 / 11]]
        assert max(sign * band.get_ydata()) == pytest.approx(49 / 11)
    with pytest.raises(ValueError, match="Neither player mixes just two"):
        plots.envelope(np.eye(3), equilibrium.solve_matrix(np.eye(3)))


def test_the_graph_draws_and_names_the_plan_that_nothing_beats():
    game = Game(8, 8, [1, 2, 3])
    ax, name = plots.beat_graph(game), "-".join(map(str, equilibrium.unbeaten_plans(game)[0]))
    assert f"Nothing beats {name} " in ax.get_title()
    assert [text.get_text() for text in ax.texts if text.get_weight() == "bold"] == [name]


@pytest.mark.slow
@pytest.mark.parametrize(
    "draw", [many_castles, long_plans, long_run, large_tournament, large_grid, many_lines]
)
def test_text_is_legible_and_stays_inside_the_figure(draw):
    with matplotlib.rc_context():
        theme.use()
        figure = draw()
        figure.draw_without_rendering()
        box = figure.get_tightbbox()
    assert_legible(figure)
    assert 0 <= box.x0 < box.x1 <= theme.WIDTH
