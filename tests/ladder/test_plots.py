from dataclasses import replace
from itertools import combinations

import pandas as pd
import pytest
from legible_figures import assert_legible
from matplotlib import pyplot as plt

from gamesbook import ladder, theme
from gamesbook.ladder import plots

LONG = "Wild Mamba Women's Showdown on a Very Wide Board"


@pytest.fixture
def _themed():
    with plt.rc_context():
        theme.use()
        yield


def assert_fits_a_phone(figure):
    assert_legible(figure)
    figure.draw_without_rendering()
    drawn = figure.get_tightbbox()
    assert -0.02 < drawn.x0 < drawn.x1 < theme.WIDTH + 0.02
    assert -0.02 < drawn.y0 < drawn.y1 < figure.get_figheight() + 0.02
    for ax in figure.axes:
        low, high = ax.get_xlim()
        ticks = [tick for tick in ax.get_xticklabels() if low <= tick.get_position()[0] <= high]
        assert ticks
        parts = [*ticks, *ax.texts, ax.xaxis.label, *filter(None, [ax.get_legend()])]
        boxes = [part.get_window_extent() for part in parts]
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_the_figures_show_the_levels_and_the_outcomes():
    game = ladder.game("hexapawn")
    result = ladder.build(game, max_iterations=50, games=200)
    ax = plots.challenges(result)
    assert [note.xy[0] for note in ax.texts] == result.levels["iterations"].tolist()[1:]
    chain = ladder.outcome_chain(game, [1, 200], games=200)
    assert (
        plots.outcome_chain(chain)
        .get_title(plt.rcParams["axes.titlelocation"])
        .endswith(f"{chain['second_wins'][1]:.0%} of games to 100%")
    )
    assert len(plots.outcome_chains({"long": chain, "short": chain.head(1)}, "Two").axes) == 2


@pytest.mark.slow
@pytest.mark.usefixtures("_themed")
@pytest.mark.parametrize("budget", [2, 5, 50])
def test_the_figures_of_one_game_fit_a_phone_with_a_long_name_and_any_budget(budget):
    game = replace(ladder.game("hexapawn"), name=LONG)
    assert_fits_a_phone(plots.challenges(ladder.build(game, max_iterations=budget, games=200)).figure)
    assert_fits_a_phone(plots.outcome_chain(ladder.outcome_chain(game, [1, budget], games=20)).figure)


@pytest.mark.usefixtures("_themed")
def test_the_figures_of_many_games_fit_a_phone_with_long_names():
    names, title = [f"{n} {LONG}" for n in range(3)], LONG * 2
    games = pd.DataFrame({"rungs": [[1, 2, 900]] * 3, "budget": 2_000_000, "depth": "13+"}, names)
    chain = pd.DataFrame({"first_wins": 0.5, "draws": 0.2, "second_wins": 0.3}, [1, 2_000_000])
    levels, states = pd.Series([14, 9, 4], names), pd.Series([100, 5000, 10**8], names)
    runs = pd.DataFrame({"game": names * 10, "levels": 7, "matches": ["full", "sequential"] * 15})
    assert_fits_a_phone(plots.rungs(games, title).figure)
    assert_fits_a_phone(plots.outcome_chains(dict.fromkeys(names, chain), title))
    assert_fits_a_phone(plots.scatter(levels, {"States": states}, title))
    assert_fits_a_phone(plots.spread(runs, "matches", title).figure)


@pytest.mark.usefixtures("_themed")
def test_no_name_in_a_scatter_covers_a_dot():
    names = ["Low", "Top", "Just above and left", "Farthest to the right"]
    levels, states = pd.Series([4, 14, 12, 11], names), pd.Series([10, 8000, 40_000, 200_000], names)
    figure = plots.scatter(levels, {"States": states}, "A title")
    figure.draw_without_rendering()
    (ax,) = figure.axes
    dots = ax.transData.transform(list(zip(states, levels, strict=True)))
    assert {text.get_text()[:3] for text in ax.texts} == {"Top", "Far"}
    assert not any(text.get_window_extent().padded(3).count_contains(dots) for text in ax.texts)
