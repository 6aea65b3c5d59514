from dataclasses import replace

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


def parsed(player):
    return BeautifulSoup(player.html, "html.parser")


def words(elements):
    """Return the text of each element, without the seats' shapes."""
    return [" ".join(word for word in each.text.split() if word not in "●▲◆▼") for each in elements]


def test_the_player_is_self_contained_and_keeps_names_as_text(game, tmp_path):
    html = viewer.player(game, 25, seat=0).save(tmp_path / "game.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    seats = [page.select_one(f"[data-seat='{seat}']") for seat in range(4)]
    assert [rows.bdi.text for rows in seats] == NAMES
    assert len(page.select("script")) == 1
    assert page.select_one("meta[name=gamesbook-format]")["content"] == "1"
    assert "http" not in html.replace(page.select_one("[data-game]")["data-game"], "")
    assert words(rows.select_one("[data-measure]") for rows in seats) == [f"{b:,}" for b in game.banks[25]]
    assert viewer.player(game, 25, seat=0).html in html


@pytest.mark.parametrize(
    ("options", "message"),
    [({"step": 40}, "limit is 39"), ({"seat": 4}, "limit is 3"), ({"seat": "Miner"}, "whole number")],
)
def test_the_player_refuses_a_step_or_seat_that_the_game_lacks(game, options, message):
    with pytest.raises(ValueError, match=message):
        viewer.player(game, **options)


@pytest.mark.parametrize(
    ("name", "result", "standings"),
    [
        (
            "1746731",
            "Seat 2 won with 287 halite, as the last player left.",
            [
                "Seat 2 1st: 287 at the end",
                "Seat 0 2nd: eliminated at step 182",
                "Seat 3 3rd: eliminated at step 134",
                "Seat 1 4th: timed out at step 368",
            ],
        ),
        (
            "1744232",
            "Seat 3 won with 27,020 halite, as the last player left.",
            ["Seat 3 1st: 27,020, its bank at step 315"],
        ),
        ("20200722_0", "Seat 3 won with 23,559 halite.", ["Seat 0 4th: crashed at step 153"]),
        (
            "3602885",
            "Stanley Zheng (seat 1) won with 160,166 halite.",
            ["Stanley Zheng (seat 0) 2nd: 13,222 at the end"],
        ),
    ],
)
def test_the_result_of_a_real_game_needs_no_script(shared, name, result, standings):
    page = parsed(viewer.player(halite.read_replay(shared(f"halite/replays/{name}.json.gz"))))
    assert words(page.select(".halite-result")) == [result]
    assert [row for row in words(page.select("tbody th")) if row in standings] == standings


def test_the_result_covers_ties_lone_players_and_games_without_a_winner(game):
    def result(replay):
        return words(parsed(viewer.player(replay)).select(".halite-result"))[0]

    tied = replace(game, names=list("ABCD"), rewards=[7, 7, 1, 7])
    assert result(tied) == "A, B and D tied for first with 7 halite."
    assert result(replace(game, rewards=[None] * 4)) == "Nobody won: every player forfeited."
    alone = halite.play([halite.miner_agent()], episode_steps=2)
    assert result(alone) == f"Miner finished with {alone.rewards[0]:,} halite."
    assert words(parsed(viewer.player(alone, seat=0)).select(".halite-moments")) == [
        "Miner lost no ship or yard."
    ]


def test_a_forfeit_is_one_moment(shared):
    page = parsed(viewer.player(halite.read_replay(shared("halite/replays/1746731.json.gz")), seat=1))
    first, *others = words(page.select(".halite-moments button"))
    assert first == "Step 368: timed out, and forfeited 100 ships and 18 yards"
    assert len(others) == 4
    assert not any("forfeit" in moment for moment in others)


def test_a_whole_real_game_makes_a_small_player(shared):
    game = halite.read_replay(shared("halite/replays/3575195.json.gz"))
    assert len(viewer.player(game, seat=0).html) < 120_000
