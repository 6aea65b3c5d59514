"""The shipped model, the bots that it steers, and their stored results."""

import pickle
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from halite_positions import assert_safe_and_affordable, positions, together
from halite_reference import environment
from hypothesis import given
from scipy.stats import ttest_1samp

from gamesbook import halite, stored
from gamesbook.halite import Move, State, experiments
from gamesbook.halite.arena.comparing import edge
from gamesbook.halite.engine.board import NEIGHBOURS
from gamesbook.halite.imitation import Policy, Recipe, agreement, planes
from gamesbook.halite.imitation.augmenting import VIEWS
from gamesbook.halite.imitation.bots import Hybrid, HybridSettings, PureNetwork
from gamesbook.halite.imitation.lessons import sample, split
from gamesbook.halite.imitation.policy import SHIPPED
from gamesbook.halite.plots import network as plots


class Opinion:
    """Stands in for a network that wants every ship to make one move."""

    def __init__(self, move, doubt=0.05):
        self.chances = np.log(np.where(np.arange(5) == move, 1 - 4 * doubt, doubt))

    def log_chances(self, state, seat, previous, cells):
        return np.tile(self.chances, (len(cells), 1))


@pytest.fixture(scope="module")
def game():
    return halite.play([halite.miner_agent()] * 4, episode_steps=60)


def test_the_shipped_model_is_small_made_by_the_default_recipe_and_meets_the_target():
    card = Policy().card
    assert SHIPPED.stat().st_size < 5_000_000
    assert Recipe(**card["recipe"]) == Recipe(precision="bfloat16")
    assert sum(card["games"].values()) == 705
    assert agreement.accuracy(pd.DataFrame(card["test"]))["Network"] >= 0.6


@pytest.mark.slow
@pytest.mark.xdist_group("champion")
def test_the_stored_agreement_repeats_on_some_test_games(champion):
    test = split(champion.lessons).test
    network, (rules, _) = pd.DataFrame(Policy().card["test"]), stored.load("halite-agreement")
    labelled = sum(len(batch.moves) for lesson in test[:3] for batch in sample([lesson], 400))
    assert rules.moves.sum() == network.query("predictor == 'Network'").moves.sum()
    predictors = agreement.by_network(Policy()), agreement.by_bot(halite.rule_agent(), "Rule bot")
    counts = pd.concat(agreement.tally(test[:3], each) for each in predictors)
    assert set(counts.groupby("predictor").moves.sum()) == {labelled}
    fresh = agreement.accuracy(counts)
    expected = agreement.accuracy(pd.concat([network, rules]))
    assert fresh.to_dict() == pytest.approx(expected.to_dict(), abs=0.04)


def test_views_are_averaged_as_if_the_game_itself_were_turned(game):
    policy, state, before = Policy(views=8), game[50], game[49]
    logits = []
    for view in VIEWS:
        image = planes(view.state(state, 2), 2, view.state(before, 2))
        logits.append(policy.logits(image[None], view.cells[state.ships(2)])[:, view.moves])
    expected = np.exp(np.mean(logits, axis=0))
    chances = np.exp(policy.log_chances(state, 2, before))
    np.testing.assert_allclose(chances, expected / expected.sum(axis=1, keepdims=True), atol=1e-4)
    assert (np.argmax(logits, axis=2) == chances.argmax(axis=1)).mean() > 0.7


@pytest.mark.slow
@pytest.mark.parametrize("pure", [False, True])
@given(state=positions())
def test_no_two_of_its_ships_ever_meet_and_it_orders_only_what_it_can_pay_for(pure, state):
    assert_safe_and_affordable(state, halite.imitation_agent(pure=pure, views=1).seated(state, 0).act(state))


def test_the_pure_bot_takes_the_likeliest_joint_move_without_a_collision():
    ships = [(0, cell, 90) for cell in (199, 219, 221, 241)]
    state = State.arrange(ships, [(0, 220)], step=397)
    chances, cells = Policy().log_chances(state, 0), state.ships(0)
    assert len(set(NEIGHBOURS[cells, chances.argmax(axis=1)])) < 4
    legal = [moves for moves in product(range(5), repeat=4) if len(set(NEIGHBOURS[cells, moves])) == 4]
    best = max(chances[range(4), moves].sum() for moves in legal)
    made = halite.imitation_agent(pure=True).seated(state, 0).act(state).moves[cells]
    assert chances[range(4), made].sum() == pytest.approx(best)


@pytest.mark.parametrize(
    ("ships", "yard", "step", "wish"),
    [
        ([(0, 220, 400), (1, 222, 0)], 215, 200, Move.EAST),  # into a hunter's reach
        ([(0, 220, 0), (0, 0, 0), (1, 221, 0)], 220, 200, Move.WEST),  # off a yard with an enemy beside it
        ([(0, 220, 400)], 222, 397, Move.WEST),  # away from home, with two turns left
    ],
)
def test_the_hybrid_overrules_a_blunder_that_the_pure_bot_makes(ships, yard, step, wish):
    state = State.arrange(ships, [(0, yard)], step=step)
    pure, hybrid = (kind(policy=Opinion(wish)).seated(state, 0).act(state) for kind in (PureNetwork, Hybrid))
    assert pure.moves[220] == wish != hybrid.moves[220]


def test_the_hybrid_takes_the_way_home_that_the_network_prefers_in_the_opening():
    state = State.arrange([(0, 220, 400), (1, 217, 900)], [(0, 286)], step=20)
    for wish in (Move.EAST, Move.SOUTH):
        assert Hybrid(policy=Opinion(wish)).seated(state, 0).act(state).moves[220] == wish


def test_the_hybrid_follows_the_network_onto_a_cell_in_the_opening_but_not_onto_a_growing_crop():
    for step, stays in ((10, True), (200, False)):
        state = State.arrange([(0, 220, 0), (1, 217, 900)], [(0, 222)], {220: 60, 224: 500}, step=step)
        bot = Hybrid(policy=Opinion(Move.STAY), settings=HybridSettings(trust=60))
        assert (bot.seated(state, 0).act(state).moves[220] == Move.STAY) == stays


@pytest.mark.parametrize(
    ("cargo", "enemy", "doubt", "stays"),
    [(0, 217, 1e-4, False), (0, 217, 0.1, True), (0, 215, 1e-4, True), (20, 217, 1e-4, True)],
)
def test_later_it_heeds_only_a_strong_warning_to_an_empty_miner_near_an_enemy(cargo, enemy, doubt, stays):
    state = State.arrange([(0, 220, cargo), (1, enemy, 900)], [(0, 222)], {220: 500}, step=200)
    assert halite.rule_agent().seated(state, 0).act(state).moves[220] == Move.STAY
    bot = Hybrid(policy=Opinion(Move.EAST, doubt))
    assert (bot.seated(state, 0).act(state).moves[220] == Move.STAY) == stays


@pytest.mark.slow
def test_with_no_trust_in_the_network_the_hybrid_is_the_rule_bot():
    deaf = Hybrid(policy=Opinion(Move.EAST), settings=HybridSettings(trust=0, warning=0))
    ours, theirs = (halite.play([bot] * 4, seed=3, episode_steps=120) for bot in (deaf, halite.rule_agent()))
    np.testing.assert_array_equal(ours.units, theirs.units)


@pytest.mark.slow
def test_both_bots_play_the_same_game_in_kaggles_environment_after_pickling():
    bots = [halite.imitation_agent(), halite.imitation_agent(pure=True)]
    ours = halite.play(bots, seed=5, episode_steps=110)  # long enough to be worth buying ships
    env = environment(ours[0])
    env.run(pickle.loads(pickle.dumps(bots)))
    assert [seat.reward for seat in env.state] == ours.rewards
    assert halite.statistics(ours).mined.iloc[-2:].min() > 2000


@pytest.mark.slow
def test_playing_needs_no_pytorch():
    code = (
        "import sys; sys.modules.update(onnx=None, onnxscript=None); from gamesbook import halite;"
        "game = halite.play([halite.imitation_agent()], episode_steps=9); print(game.faults, 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[] False\n"


def test_a_file_that_is_no_model_of_this_release_is_refused(tmp_path):
    model = SHIPPED.read_bytes()
    for content, message in (
        (b"", "damaged"),
        (model[:9000], "damaged"),
        (model.replace(b'{"format": 1', b'{"format": 2'), "format 2.*Upgrade"),
        (model.replace(b"gamesbook", b"otherbook"), "not a model that gamesbook train wrote"),
    ):
        (tmp_path / "model.onnx").write_bytes(content)
        with pytest.raises(ValueError, match=message):
            halite.imitation_agent(tmp_path)
    for wrong, message in (
        ({"model": "none.onnx"}, "no file"),
        ({"model": 3}, "path"),
        ({"views": 9}, "limit is 8"),
    ):
        with pytest.raises(ValueError, match=message):
            halite.imitation_agent(**wrong)


def test_the_stored_duel_meets_the_target_with_students_interval():
    table, _ = stored.load("halite-duel")
    assert not table.fault.any()
    assert (table.groupby(["name", "seat"]).size() == 120).all()
    shares = [
        np.mean(
            [
                (np.sign(a - b) + 1) / 2
                for a, b in product(*(rewards for _, rewards in seats.groupby("name").reward))
            ]
        )
        for _, seats in table.groupby("game")
    ]
    low, high = ttest_1samp(shares, 0.5).confidence_interval()
    assert edge(table, "Hybrid", "Rule bot") == pytest.approx((np.mean(shares), low, high, 240))
    assert low > 0.5


@pytest.mark.slow
def test_a_fresh_game_of_the_duel_is_within_the_range_of_the_stored_ones():
    """On another processor the game may go another way, so its exact result is no test."""
    table, _ = stored.load("halite-duel")
    rows, bots = table.query("game == 0"), experiments.entrants()
    game = halite.play([bots[name] for name in rows.name], int(rows.seed.iloc[0]))
    fresh, totals = rows.assign(reward=game.rewards), table.groupby(["game", "name"]).reward.sum().unstack()
    banked = fresh.groupby("name").reward.sum()
    assert not game.faults
    assert banked["Hybrid"] / banked["Rule bot"] > (totals["Hybrid"] / totals["Rule bot"]).min()


@pytest.mark.slow
def test_the_openings_of_the_stored_contest_repeat():
    """Processors differ in the last bits of a network's output, so only a game's opening is likely to repeat."""
    table, _ = stored.load("halite-contest")
    bots, repeated = experiments.contestants(), 0
    for _, rows in table.query("game < 3").groupby("game"):
        state = halite.new_game(seed=int(rows.seed.iloc[0]))
        players = [bots[name].seated(state, seat) for seat, name in enumerate(rows.name)]
        for _ in range(experiments.OPENING):
            state = state.after(together(players, state))
        repeated += state.bank.tolist() == rows.opening.tolist()
    assert repeated >= 2, "A bot has changed: rerun the Halite experiments."


def test_the_shipped_block_won_the_stored_comparison_at_equal_time():
    final = stored.load("halite-blocks")[0].groupby("block").last()
    assert final.minutes.max() < 1.1 * final.minutes.min()
    assert final.loss.idxmin() == Recipe().block


def test_the_choices_drawn_are_the_likely_moves():
    state = State.arrange([(0, 0, 0), (0, 440, 0)])
    chances = np.array([[0.5, 0.47, 0.01, 0.01, 0.01], [0.01, 0.01, 0.32, 0.33, 0.33]])
    assert len(plots.choices(state, 0, np.log(chances)).patches) == 2 + 5
