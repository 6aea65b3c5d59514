"""The planes against a plain reading of their names, and the augmentations against the engine."""

from dataclasses import replace

import numpy as np
import pytest
from halite_positions import positions
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import halite
from gamesbook.halite import Move, Orders, State
from gamesbook.halite.engine.board import DISTANCE, NEIGHBOURS
from gamesbook.halite.imitation import MOVES, PLANES, Symmetry, planes
from gamesbook.halite.imitation.augmenting import VIEWS, without_ships
from gamesbook.halite.imitation.features import SIDES
from gamesbook.halite.imitation.lessons import example

seeds = st.integers(0, 10**6)


def by_name(state, seat, previous=None):
    return dict(zip(PLANES, planes(state, seat, previous).reshape(441, -1).T, strict=True))


def random_turn(state, seed):
    orders = Orders(np.random.default_rng(seed).integers(5, size=441))
    return orders, state.after(orders)


@pytest.mark.slow
@given(positions(), st.data())
def test_the_articles_planes_say_what_their_names_do(state, data):
    seat = data.draw(st.integers(0, state.players - 1))
    image, owner, cargo = by_name(state, seat), state.ship_owner, state.cargo
    for side, who in zip(SIDES, [seat, *(other for other in range(4) if other != seat)], strict=True):
        mine, others = owner == who, (owner >= 0) & (owner != who)
        yards, foreign = state.yard_owner == who, (state.yard_owner >= 0) & (state.yard_owner != who)
        lighter = [(others & (cargo < cargo[cell]) & (DISTANCE[cell] <= 2)).sum() for cell in range(441)]
        expected = {
            "ships": mine,
            "yards": yards,
            "empty ships": mine & (cargo == 0),
            "cargo": mine * 2 * np.sqrt(cargo / 500),
            "bank": np.full(441, np.log1p(state.bank[who] / 500) / 4 if who < state.players else 0),
            "distance to yard": DISTANCE[yards].min(axis=0, initial=14) / 7 - 1,
            "distance to others' yards": DISTANCE[foreign].min(axis=0, initial=14) / 7 - 1,
            "dominance": np.maximum(5 - DISTANCE[mine], 0).sum(axis=0) / 10,
            "threat": mine * np.array(lighter) / 2,
        }
        for name, values in expected.items():
            np.testing.assert_allclose(image[f"{name}: {side}"], values, atol=1e-5, err_msg=name)
    np.testing.assert_allclose(image["halite"], 3 * np.minimum(state.halite / 500, 2), atol=1e-5)
    assert image["step"] == pytest.approx(state.step / 400)


@given(positions(), seeds)
def test_the_last_action_is_the_order_that_each_surviving_ship_was_given(before, seed):
    orders, state = random_turn(before, seed)
    image = by_name(state, 0, before)
    shown = np.array([image[f"last action: {move}"] for move in MOVES])
    assert shown.sum() == (state.ship_owner >= 0).sum()
    for cell in np.flatnonzero(state.ship_owner >= 0):
        assert shown[orders.moves[before.ship_id == state.ship_id[cell]].item(), cell] == 1


@given(positions())
def test_a_move_is_marked_when_a_lighter_enemy_can_meet_it(state):
    image = by_name(state, 0)
    for ship in state.ships(0):
        hunters = (state.ship_owner > 0) & (state.cargo < state.cargo[ship])
        for move, to in zip(MOVES, NEIGHBOURS[ship], strict=True):
            assert image[f"lighter: {move}"][ship] == (to in NEIGHBOURS[hunters])


@given(positions(), seeds, st.integers(0, 3))
def test_transforming_a_game_and_featurising_it_commute(before, seed, seat):
    view, seat = Symmetry.random(np.random.default_rng(seed)), seat % before.players
    view = view if before.players == 4 else replace(view, enemies=(1, 2, 3))
    _, state = random_turn(before, seed)
    transformed = planes(view.state(state, seat), seat, view.state(before, seat))
    np.testing.assert_allclose(view.planes(planes(state, seat, before)), transformed, atol=1e-5)


@given(positions(sizes=[4]), seeds)
def test_transformed_labels_play_the_transformed_game(state, seed):
    view, (orders, after) = Symmetry.random(np.random.default_rng(seed)), random_turn(state, seed)
    turned = Orders(view.moves[orders.moves[view.sources]])
    expected, played = view.state(after, 0), view.state(state, 0).after(turned)
    for name in ("units", "halite", "bank"):
        assert np.array_equal(getattr(played, name), getattr(expected, name))
    board = example(state, None, 0, orders.moves, view)
    assert sorted(board.cells) == sorted(view.state(state, 0).ships(0))
    assert (board.moves == turned.moves[board.cells]).all()


def test_the_views_of_play_are_the_eight_symmetries_of_the_square():
    assert len({tuple(view.moves) for view in VIEWS}) == 8
    assert Symmetry(flip=True).moves.tolist() == [Move.STAY, Move.NORTH, Move.WEST, Move.SOUTH, Move.EAST]
    assert Symmetry(shift=(1, 2)).cells[440] == 1


def test_dropping_a_ship_leaves_its_yard_and_gives_the_position_without_it():
    state = State.arrange([(0, 5, 0), (0, 9, 70)], [(0, 5)])
    dropped = without_ships(state, np.array([5]))
    assert np.array_equal(planes(dropped, 0), planes(State.arrange([(0, 9, 70)], [(0, 5)]), 0))
    assert len(state.ships(0)) == 2


def test_a_ship_that_converts_has_no_label():
    moves = np.zeros(441, np.int8)
    moves[5] = Move.CONVERT
    assert example(State.arrange([(0, 5, 0), (0, 9, 0), (1, 7, 0)]), None, 0, moves, Symmetry()).cells == [9]


def test_mistakes_are_refused():
    state = halite.new_game(2)
    for call, message in (
        (lambda: planes(state, 2), "seat is 2"),
        (lambda: planes(state, 0, state), "state before step 0"),
        (lambda: Symmetry(enemies=(1, 1, 2)), "once each"),
        (lambda: Symmetry(enemies=(2, 1, 3)).state(state, 0), "four players"),
    ):
        with pytest.raises(ValueError, match=message):
            call()
