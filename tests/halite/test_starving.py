"""Taking over a fleet in mid-game, and misleading the imitator about its friends."""

import numpy as np
import pytest
from halite_positions import positions
from hypothesis import given
from scipy.stats import ttest_rel

from gamesbook import halite, stored
from gamesbook.halite import Move, State
from gamesbook.halite.arena import starving
from gamesbook.halite.imitation import Policy

BOTS = [halite.miner_agent(), halite.greedy_agent(), halite.random_agent(), halite.greedy_agent()]


@pytest.fixture(scope="module")
def game():
    return halite.play(BOTS, seed=3)


def test_the_same_captains_play_on_as_they_did(game):
    course = halite.statistics(game).set_index(["step", "seat"])
    table, totals = starving.take_over(game, BOTS, 30, 90), ["mined", "kills", "losses"]
    assert table[totals].to_dict() == (course.loc[90, totals] - course.loc[30, totals]).to_dict()
    assert table.losses.any()
    fleets = course.loc[31:90].groupby("seat")[["empty_ships", "ships"]].sum()
    np.testing.assert_allclose(table["empty"], fleets.empty_ships / fleets.ships, atol=5e-4)


def test_an_agent_file_watches_the_opening_and_only_then_commands(game, tmp_path):
    (path := tmp_path / "north.py").write_text(
        "seen = []\n\n"
        "def agent(observation):\n"
        "    seen.append(observation['step'])\n"
        "    assert seen == list(range(len(seen)))\n"
        "    ships = observation['players'][0][2]\n"
        "    assert len(seen) < 30 or len(ships) > 3\n"  # alone, it would never have spawned
        "    return dict.fromkeys(ships, 'NORTH')\n"
    )
    table = starving.take_over(game, [halite.Submission(path), *BOTS[1:]], 30, 35)
    assert table.mined[0] == 0 < table.mined[1]


def test_a_captain_that_fails_spoils_the_measurement(game):
    class Clumsy(halite.Bot):
        def act(self, state):
            return 1 / 0

    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        starving.take_over(game, [Clumsy(), *BOTS[1:]], 30, 35)


@given(positions())
def test_a_disguise_loads_only_the_distant_empty_friends(state):
    for ship in state.ships(0)[:2]:
        expected = state.units.copy()
        for other in state.ships(0):
            gaps = np.abs(np.subtract(divmod(ship, 21), divmod(other, 21)))
            if np.minimum(gaps, 21 - gaps).sum() > 3 and not state.cargo[other]:
                expected[1, other] = 100
        assert np.array_equal(starving.disguised(state, ship).units, expected)


def test_only_empty_ships_are_misled_and_not_before_the_start():
    def sea(cargo, step):
        friends = [(0, cell, cargo) for cell in range(0, 42, 2)]
        return State.arrange([(0, 262, 0), (0, 264, 50), *friends], [(0, 265)], {262: 150}, step=step)

    plain, misled = Policy(), starving.Misled(100)
    assert np.array_equal(misled.log_chances(sea(0, 99), 0), plain.log_chances(sea(0, 99), 0))
    (empty, loaded), truth = misled.log_chances(sea(0, 100), 0)[:2], plain.log_chances(sea(0, 100), 0)
    np.testing.assert_allclose(empty, plain.log_chances(sea(100, 100), 0)[0], atol=1e-4)
    np.testing.assert_allclose(loaded, truth[1])
    assert empty[Move.STAY] > truth[0, Move.STAY]


def test_the_nudge_changes_only_the_odds_that_an_empty_ship_starts_to_mine():
    ships, cells = [(0, 262, 0), (0, 264, 50), (0, 100, 0)], {262: 150, 264: 150}
    for step, first in ((99, 1), (100, 4.5)):
        state = State.arrange(ships, [(0, 265)], cells, step=step)
        nudged, plain = (each.log_chances(state, 0) for each in (starving.Nudged(100), Policy()))
        gains = np.exp(nudged - plain)
        np.testing.assert_allclose(
            gains[:, :1] / gains[:, 1:], np.repeat([[first], [1], [1]], 4, 1), rtol=0.01
        )


def test_the_chances_to_mine_are_those_of_a_plain_count(game):
    taught, last_loaded, expected = [game.orders(step) for step in range(80)], {}, []
    policy = Policy()
    for step, state in enumerate(list(game)[:80]):
        guesses = policy.log_chances(state, 0, game[step - 1]) if step >= 60 else None
        for k, cell in enumerate(state.ships(0)):
            if state.cargo[cell]:
                last_loaded[state.ship_id[cell]] = step
            elif step >= 60 and state.halite[cell] >= 50:
                lately = step - last_loaded.get(state.ship_id[cell], -99) <= 20
                expected.append([lately, taught[step].moves[cell] == Move.STAY, guesses[k].argmax() == 0])
    assert starving.chances_to_mine(game, 0, taught, 60).to_numpy().tolist() == expected
    assert len(set(map(tuple, expected))) > 2


def test_the_stored_games_bear_out_the_chapters_diagnosis():
    mined = stored.load("halite-famine")[0].pivot_table("mined", index="game", columns="captain")

    def gain(one, other):
        return ttest_rel(mined[one], mined[other]).confidence_interval()

    assert min(gain("champion", "imitator").low, gain("nudged imitator", "imitator").low) > 0
    for pair in (("misled imitator", "imitator"), ("nudged imitator", "champion")):
        assert gain(*pair).low < 0 < gain(*pair).high
    idle = stored.load("halite-roles")[0].query("not loaded").groupby("whose")[["teacher", "network"]].sum()
    assert (idle.network / idle.teacher).to_dict() == pytest.approx({"his": 1, "its": 0.2}, abs=0.1)
