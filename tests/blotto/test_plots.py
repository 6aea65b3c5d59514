from itertools import pairwise

import numpy as np
import pytest
from legible_figures import assert_legible
from matplotlib import colormaps, rc_context
from matplotlib import pyplot as plt

from gamesbook import blotto, theme
from gamesbook.blotto import plots

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def test_histogram_bars_count_entries_and_take_their_mean_margin(round_1):
    table = blotto.standings(round_1)
    figure = plots.castle_histograms(round_1, table)
    low, high = figure.axes[-1].get_xlim()
    bars = {round(bar.get_center()[0]): bar for bar in figure.axes[7].patches}
    assert sum(bar.get_height() for bar in bars.values()) == len(round_1)
    for sent in (0, 20, 21):
        margins = table.margin[[plan[7] == sent for plan in table.plan]]
        assert bars[sent].get_height() == len(margins)
        assert bars[sent].get_facecolor() == colormaps["viridis"]((margins.mean() - low) / (high - low))


def test_each_parallel_line_has_its_entrys_percentile(round_1):
    field = round_1.subset(range(100, 1300, 100))
    table = blotto.standings(field)
    lines = plots.parallel_coordinates(field, table).collections[0]
    percentile = dict(zip(table.plan, table.percentile, strict=True))
    assert len(lines.get_segments()) == 12
    for line, colour in zip(lines.get_segments(), lines.get_colors(), strict=True):
        assert tuple(colour[:3]) == colormaps["viridis"](percentile[tuple(line[:, 1])] / 100)[:3]


@pytest.mark.parametrize(
    ("castles", "flat", "plans", "edges"),
    [(2, False, 4, 3), (3, False, 10, 18), (3, True, 10, 18), (4, True, 20, 60)],
)
def test_plan_space_draws_every_plan_and_every_move(castles, flat, plans, edges):
    lines = plots.plan_space(castles, 3, flat).lines
    assert sum(len(line.get_xdata()) for line in lines if line.get_linestyle() == "None") == plans
    assert sum(line.get_linewidth() == 0.8 for line in lines) == edges


def test_a_plot_draws_on_the_axes_that_it_is_given(round_1):
    _, ax = plt.subplots()
    assert plots.percentile_curve(blotto.standings(round_1), ax) is ax
    assert len(ax.lines[-1].get_xdata()) == 1387


def test_castle_names_stay_text():
    rules = blotto.Rules([1, 2, 3], 12)
    field = blotto.Field(blotto.random_plans(rules, 9), rules, castle_names=[r"$\oops{$", "城", "North"])
    ax = plots.plan_against_field([4, 4, 4], field)
    ax.figure.canvas.draw()  # would raise on bad maths, and warn of a missing glyph
    plots.castle_histograms(field, blotto.standings(field)).canvas.draw()
    assert [label.get_text() for label in ax.get_xticklabels()] == [r"\$\oops{\$", "2", "North"]
    assert np.sum([bar.get_height() for bar in ax.patches]) == pytest.approx(3)


def assert_fits_a_phone(figure):
    """No text is small, nothing sticks out at the sides, and no two labels of an x axis touch."""
    assert_legible(figure)
    figure.draw_without_rendering()
    box = figure.get_tightbbox()
    assert -0.02 < box.x0 < box.x1 < theme.WIDTH + 0.02
    for ax in figure.axes:
        low, high = ax.get_xlim()
        labels = [label for label in ax.get_xticklabels() if low <= label.get_position()[0] <= high]
        for row in (labels, [text for text in ax.texts if text.get_text()[0].isdigit()]):
            assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in pairwise(row))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("castles", "soldiers", "draw"),
    [
        (4, 1000, "castle_histograms"),
        (4, 1000, "parallel_coordinates"),
        (4, 1000, "popularity"),
        (24, 5000, "plan_against_field"),
        (51, 538, "plan_against_field"),
        (51, 538, "parallel_coordinates"),
    ],
)
def test_long_names_and_many_castles_fit_a_phone(castles, soldiers, draw):
    rules = blotto.Rules(range(3, 3 + castles), soldiers, ranking="points")
    names = [f"Northumberland and Durham {castle}" for castle in range(castles)]
    field = blotto.Field(blotto.random_plans(rules, 30), rules, castle_names=names)
    arguments = {"popularity": [field], "plan_against_field": [field.plans[0], field]}
    with rc_context():
        theme.use()
        drawn = getattr(plots, draw)(*arguments.get(draw, [field, blotto.standings(field)]))
        assert_fits_a_phone(drawn.figure)
