"""The bot that a network alone steers, its shipped models, and what is stored about them."""

import hashlib

import numpy as np
import pytest
from halite_positions import positions
from hypothesis import given

from gamesbook import halite, stored
from gamesbook.halite import Move, imitation, selfplay
from gamesbook.halite.engine.board import NEIGHBOURS
from gamesbook.halite.selfplay import exams, spells
from gamesbook.halite.selfplay.player import SHIPPED

BOT = halite.selfplay_agent


@pytest.mark.slow
@given(positions())
def test_orders_are_affordable_and_keep_the_fleet_apart(state):
    orders, ships, yards = BOT().seated(state, 0).act(state), state.ships(0), state.yards(0)
    converts, sails = (ships[(orders.moves[ships] == Move.CONVERT) == kind] for kind in (True, False))
    cells = [*NEIGHBOURS[sails, orders.moves[sails]], *yards[orders.spawns[yards]]]
    assert len(cells) == len(set(cells))
    assert 500 * orders.spawns.sum() + np.maximum(500 - state.cargo[converts], 0).sum() <= state.bank[0]
    assert (state.yard_owner[converts] == -1).all()


@pytest.mark.parametrize("players", [1, 2])
def test_it_spawns_converts_and_mines_at_a_smaller_table(players):
    game = halite.play([BOT(), halite.greedy_agent()][:players])
    own = halite.statistics(game).query("seat == 0")
    assert not game.faults
    assert (own.yards.max() >= 1, own.ships.max() >= 8, own.mined.max() > 3000) == (True, True, True)


def test_each_kind_of_model_names_the_bot_that_plays_it():
    with pytest.raises(ValueError, match=r"Play it with halite\.selfplay_agent"):
        halite.imitation_agent(SHIPPED)
    with pytest.raises(ValueError, match=r"Play it with halite\.imitation_agent"):
        BOT(imitation.policy.SHIPPED)
    with pytest.raises(ValueError, match=r"no style 'teacher'\. Choose from rule bot"):
        BOT(style="teacher")


def test_a_spell_of_mining_is_told_from_the_steps_that_follow():
    game = halite.play([halite.rule_agent(), *[halite.miner_agent()] * 3])
    shares = []
    for step in range(len(game) - 1):
        now, then, ships = game[step], game[step + 1], game[step].ships(0)
        mined = [
            then.ship_id[cell] == now.ship_id[cell] and then.cargo[cell] > now.cargo[cell] for cell in ships
        ]
        shares.append(np.mean(mined) if mined else 0)
    expected = [np.mean(shares[step + 1 : step + 21]) >= 0.15 for step in range(300)]
    assert spells.mining_spells(game, 0)[:300].tolist() == expected
    assert len(set(expected)) == 2


def test_the_shipped_model_is_small_and_comes_from_the_shipped_pupil():
    player = selfplay.Player(selfplay.REFINED)
    assert player.card["refinement"]["start"] == hashlib.sha256(selfplay.PRACTISED.read_bytes()).hexdigest()
    assert len(player.model) < 10_000_000
    assert player.card["start"] == hashlib.sha256(selfplay.PUPIL.read_bytes()).hexdigest()
    assert player.card["curve"]["boards"][-1] >= player.card["recipe"]["boards"]
    assert max(player.card["curve"]["range"]) < 20  # the scores did not run away


@pytest.mark.parametrize(
    ("name", "model"), [("halite-selfplay", selfplay.PRACTISED), ("halite-refined", selfplay.REFINED)]
)
def test_the_stored_results_are_of_the_shipped_models_on_maps_that_they_never_saw(name, model):
    (table, settings), (_, styles) = stored.load(name), stored.load("halite-styles")
    assert (settings["player"], styles["player"]) == (
        repr(selfplay.Player(model)),
        repr(selfplay.Player(selfplay.PUPIL)),
    )
    assert exams.EXAM_SEED not in (settings["seed"], styles["seed"])
    assert table.seed.max() < exams.TRAINING_SEEDS[0]
    marks = exams.marks(table.query("opponent == 'Rule bot'"))
    assert marks["games"] == 200
    assert marks["mined"] > 0.7 * marks["their mined"]
    if model == selfplay.REFINED:
        assert min(exams.marks(games)["low"] for _, games in table.groupby("opponent")) > 0.5


@pytest.mark.slow
def test_fresh_games_are_like_the_stored_ones():
    """On another processor a game may go another way, so its exact result is no test."""
    table, settings = stored.load("halite-refined")
    fresh, table = (
        exams.beside(BOT(selfplay.REFINED), halite.rule_agent(), 2, settings["seed"]),
        table.query("opponent == 'Rule bot'"),
    )
    assert fresh.seed.tolist() == table.seed.tolist()[:8]
    mined = [each.groupby(["game", "name"]).mined.mean().unstack() for each in (fresh, table)]
    now, then = (each[exams.NETWORK] / each[exams.OPPONENT] for each in mined)
    assert now.mean() > then.quantile(0.02)


def test_the_default_bot_is_the_one_that_users_league_checkpoints_name():
    assert repr(BOT()) == "SelfTaught(seed=0, player=<Player d785a5f3, rule bot>)"
