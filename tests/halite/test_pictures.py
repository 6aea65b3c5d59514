import base64
import zlib

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from legible_figures import assert_legible
from matplotlib import pyplot as plt
from matplotlib.patches import FancyArrow, Rectangle

from gamesbook import halite, theme
from gamesbook.halite import plots, viewer

NAMES = ["<script>alert(1)</script>", r"$\oops$", "_hidden", "名前"]
LABELS = ["<script>alert(1)<…", r"\$\oops\$", "_hidden", "Seat 3"]


@pytest.fixture(scope="module")
def game():
    return halite.play([halite.miner_agent(), halite.greedy_agent()] * 2, episode_steps=40, names=NAMES)


def texts(legend):
    legend.figure.canvas.draw()
    return [text.get_text() for text in legend.get_texts()]


def test_the_board_shows_every_unit_and_move(game):
    state, orders = game[30], game.orders(30)
    ax = plots.board(state, orders, names=game.names)
    arrows, yards = (sum(isinstance(patch, kind) for patch in ax.patches) for kind in (FancyArrow, Rectangle))
    assert (arrows, yards) == (np.isin(orders.moves, [1, 2, 3, 4]).sum(), (state.yard_owner >= 0).sum())
    assert len(ax.patches) - arrows - yards == (state.ship_owner >= 0).sum()
    assert np.array_equal(ax.images[0].get_array().ravel(), state.halite)
    assert texts(ax.get_legend()) == LABELS


def test_a_close_up_wraps_around_the_torus_and_gives_amounts():
    ax = plots.board(halite.State.arrange([(0, 440, 77)], halite={1: 120}), centre=0, radius=1)
    assert ax.patches[0].center == (0, 0)
    assert {text.get_text() for text in ax.texts} == {"77", "120"}


def test_a_close_up_can_leave_the_amounts_out():
    assert not plots.board(halite.State.arrange([(0, 220, 77)]), radius=1, amounts=False).texts


@pytest.mark.slow
def test_long_names_stay_legible_and_inside_their_figures(game):
    names = [f"A very long name for agent {number}" for number in range(12)]
    league = halite.league(dict.fromkeys(names, halite.random_agent()), 2, episode_steps=3)
    table = halite.statistics(game).assign(name=names[0])
    with plt.rc_context():
        theme.use()
        board = plots.board(game[30], names=names[:4])
        for figure in (board.figure, plots.ratings(league).figure, plots.statistics(table)):
            figure.canvas.draw()
            assert_legible(figure)
            box = figure.get_tightbbox()
            assert 0 <= box.x0 < box.x1 <= theme.WIDTH


def test_one_game_has_a_line_for_each_seat(game):
    figure = plots.statistics(halite.statistics(game))
    assert np.array_equal([line.get_ydata() for line in figure.axes[0].lines], game.banks.T)
    assert texts(figure.legends[0]) == LABELS


def test_several_games_are_averaged_by_name():
    miner, greedy = halite.miner_agent(), halite.greedy_agent()
    one, two = (
        halite.play([miner, greedy], 1, episode_steps=30),
        halite.play([greedy, miner], 2, episode_steps=30),
    )
    ax = plots.statistic(pd.concat([halite.statistics(one), halite.statistics(two)]), "halite")
    assert texts(ax.get_legend()) == ["Miner", "Greedy"]
    assert np.array_equal(ax.lines[0].get_ydata(), (one.banks[:, 0] + two.banks[:, 1]) / 2)
    with pytest.raises(ValueError, match="from halite, ships"):
        plots.statistic(halite.statistics(one), "gold")


def test_ratings_end_at_the_standings():
    league = halite.league({name: halite.random_agent(k) for k, name in enumerate(NAMES)}, 4, episode_steps=9)
    ax = plots.ratings(league)
    assert [line.get_ydata()[-1] for line in ax.lines] == league.standings["mu"].tolist()
    assert set(LABELS[:3]) < set(texts(ax.get_legend()))
    assert "<script>" not in league._repr_html_()


def test_the_player_is_self_contained_and_keeps_names_as_text(game, tmp_path):
    html = viewer.player(game, step=25).save(tmp_path / "game.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert [name.text for name in page.select("bdi")] == NAMES
    assert len(page.select("script")) == 1
    assert "http" not in html.replace(page.select_one("[data-game]")["data-game"], "")
    assert [row.td.text for row in page.select("tbody tr")] == [f"{bank:,}" for bank in game.banks[25]]
    with pytest.raises(ValueError, match="limit is 39"):
        viewer.player(game, step=40)


def test_the_players_data_is_the_game(game):
    packed = BeautifulSoup(viewer.player(game).html, "html.parser").div["data-game"]
    data = zlib.decompress(base64.b64decode(packed))
    scores = np.frombuffer(data, "<i4", 40 * 16).reshape(40, 4, 4).cumsum(axis=0)
    shades, yards, ships = np.frombuffer(data, np.int8, offset=scores.size * 4).reshape(3, 40, 441)
    assert np.array_equal(scores[..., 0], game.banks)
    assert np.array_equal(shades.cumsum(axis=0) > 0, game.halite >= 1)
    assert np.array_equal(yards.cumsum(axis=0) - 1, [state.yard_owner for state in game])
    assert np.array_equal(ships % 8 - 1, [state.ship_owner for state in game])
    assert np.array_equal(ships >= 8, [state.cargo > 0 for state in game])


def test_a_whole_real_game_makes_a_small_player(shared):
    assert len(viewer.player(halite.read_replay(shared("halite/replays/3575195.json.gz"))).html) < 120_000
