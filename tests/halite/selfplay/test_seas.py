"""The engine, senses, masks and credit on the training device, each against something independent."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from dependencies import require
from halite_positions import positions
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import halite
from gamesbook.halite import Move, Orders, State
from gamesbook.halite.engine.board import DISTANCE, NEIGHBOURS
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.imitation import MOVES, PLANES, Symmetry, planes

torch = require("torch", whole_module=True)
from gamesbook.halite.selfplay import credit, senses  # noqa: E402
from gamesbook.halite.selfplay.choosing import choose  # noqa: E402
from gamesbook.halite.selfplay.network import Actor  # noqa: E402
from gamesbook.halite.selfplay.seas import Seas, turn  # noqa: E402

DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


@pytest.fixture(scope="module")
def game():
    return halite.play([halite.rule_agent(), halite.miner_agent()] * 2)


def by_cell(units, orders):
    given = Orders()
    for cell, is_ship, order in zip(
        units.cell.tolist(), units.is_ship.tolist(), orders.tolist(), strict=True
    ):
        (given.moves if is_ship else given.spawns)[cell] = order
    return given


def drawn(seas, seed, spread=2.0):
    generator, units = torch.Generator().manual_seed(seed), seas.units()
    return units, *choose(
        seas, units, spread * torch.randn(len(units.cell), 7, generator=generator), generator
    )


def assert_same(found, expected):
    for name, ours, theirs in zip(Seas._fields, found, expected, strict=True):
        assert torch.equal(ours, theirs), name


@pytest.mark.parametrize("device", DEVICES)
def test_every_state_of_a_game_follows_as_in_the_compiled_engine(game, device):
    seas = Seas.of(list(game)[:-1], device)
    units, given = seas.units(), [game.orders(step) for step in range(len(game) - 1)]
    table = torch.tensor(np.array([(SPAWN * each.spawns, each.moves) for each in given]), device=device)
    after = turn(seas, units, table[units.game, units.is_ship, units.cell])
    assert_same(after.seas, Seas.of(list(game)[1:], device))


@given(positions(), st.integers(0, 99), st.booleans())
def test_a_crowded_turn_ends_as_in_the_compiled_engine_and_each_unit_has_its_parent(state, seed, reckless):
    seas = Seas.of([state])
    units, orders, _ = drawn(seas, seed)
    if reckless:  # so that a fleet's own ships meet too
        orders = torch.where(
            (units.is_ship == 1) & (orders < Move.CONVERT), (orders + units.cell) % 5, orders
        )
    after, expected = turn(seas, units, orders), state.after(by_cell(units, orders))
    assert_same(after.seas, Seas.of([expected]))
    for cell in np.flatnonzero(expected.ship_owner >= 0):
        parent = after.heirs[0, 1, cell]
        if orders[parent] != SPAWN:
            assert state.ship_id[units.cell[parent]] == expected.ship_id[cell]
        else:
            assert units.cell[parent] == cell


@given(positions(), st.integers(0, 99))
def test_drawn_orders_are_affordable_and_only_a_ship_with_no_way_out_meets_a_friend(state, seed):
    units, orders, free = drawn(Seas.of([state]), seed)
    given = by_cell(units, orders)
    for seat in range(state.players):
        ships, spawns = state.ships(seat), state.yards(seat)[given.spawns[state.yards(seat)]]
        converts, sails = (ships[(given.moves[ships] == Move.CONVERT) == kind] for kind in (True, False))
        assert 500 * len(spawns) + np.maximum(500 - state.cargo[converts], 0).sum() <= state.bank[seat]
        assert (state.yard_owner[converts] == -1).all()
        cells = [*NEIGHBOURS[sails, given.moves[sails]], *spawns]
        boxed = [cell for cell in sails if cells.count(cell) > 1 and set(NEIGHBOURS[cell]) <= set(cells)]
        assert len(cells) - len(set(cells)) == len([cell for cell in boxed if given.moves[cell] == Move.STAY])
    sailing = (units.is_ship == 1) & (orders < Move.CONVERT)
    assert free[sailing, orders[sailing]].all()


def test_the_surer_ship_chooses_first_and_the_other_by_its_softmax_over_what_is_left():
    seas = Seas.of([State.arrange([(0, 100, 0), (0, 102, 0)])] * 4000)
    units, chances = seas.units(), torch.tensor([[0.1, 0.1, 0.6, 0.1, 0.1], [0.3, 0.1, 0.05, 0.05, 0.5]])
    scores = torch.cat([chances.log(), torch.full((2, 2), -99.0)], 1).repeat(4000, 1)
    orders, free = choose(seas, units, scores, torch.Generator().manual_seed(0))
    first, second = orders.view(-1, 2).T
    blocked = first == Move.EAST
    assert torch.equal(~free[1::2, Move.WEST], blocked)
    for moves, expected in [
        (first, chances[0]),
        (second[~blocked], chances[1]),
        (second[blocked], [0.6, 0.2, 0.1, 0.1, 0]),
    ]:
        np.testing.assert_allclose(np.bincount(moves, minlength=5) / len(moves), expected, atol=0.03)


@pytest.mark.parametrize("device", DEVICES)
def test_the_senses_that_the_planes_share_agree_state_by_state(game, device):
    states = list(game)[::5]
    seas = Seas.of(states, device)
    units = seas.units()
    seen = senses.Senses().to(device)(seas, units).moves.cpu().numpy()
    columns = [[PLANES.index(f"{name}: {move}") for name in senses.AT_STEP[:5]] for move in MOVES]
    for number, state in enumerate(states):
        for seat in range(4):
            own = ((units.game == number) & (units.seat == seat) & (units.is_ship == 1)).cpu()
            expected = planes(state, seat).reshape(441, -1)[units.cell.cpu()[own].numpy()][:, columns]
            np.testing.assert_allclose(seen[own.numpy(), :, :5], expected, atol=1e-5)


@given(positions(sizes=(4,)), st.integers(0, 99))
def test_the_network_plays_alike_on_a_turned_flipped_and_shifted_board(state, seed):
    view, ships = Symmetry.random(np.random.default_rng(seed)), state.ships(0)
    torch.manual_seed(seed)
    actor, look = Actor(8, 1), senses.Senses()

    def scores(position, cells):
        units = (seas := Seas.of([position])).units()
        rows = {cell: row for row, cell in enumerate(units.cell.tolist()) if units.is_ship[row]}
        return actor(look(seas, units), 0 * units.cell).detach().numpy()[[rows[cell] for cell in cells]]

    turned = scores(view.state(state, 0), view.cells[ships])
    np.testing.assert_allclose(turned[:, [*view.moves[:5], 5, 6]], scores(state, ships), atol=1e-4)


def test_advantages_follow_each_unit_through_deaths_and_births():
    rng = np.random.default_rng(0)
    lives = [
        rng.permutation([unit for unit in range(9) if unit - 4 <= step < unit + 2]).tolist()
        for step in range(7)
    ]
    rewards, values = ([torch.tensor(rng.normal(size=len(alive))) for alive in lives] for _ in range(2))
    parents = [
        torch.tensor([now.index(u) if u in now else -1 for u in then]) for now, then in pairwise(lives)
    ]
    found = credit.advantages(rewards[:-1], values, parents)

    def of(series, unit, step):
        return series[step][lives[step].index(unit)].item() if unit in lives[step] else 0.0

    for start, alive in enumerate(lives[:-1]):
        for unit in alive:
            surprises = [
                of(rewards, unit, step)
                + credit.DISCOUNT * of(values, unit, step + 1)
                - of(values, unit, step)
                for step in range(start, len(lives) - 1)
            ]
            expected = sum(each * (credit.DISCOUNT * credit.TRACE) ** k for k, each in enumerate(surprises))
            assert of(found, unit, start) == pytest.approx(expected)


@given(positions())
def test_a_shared_advantage_is_a_sum_over_the_units_nearby(state):
    units = Seas.of([state, state]).units()
    own = torch.linspace(-50, 90, len(units.cell))
    game, seat, cell = (part.numpy() for part in units[:3])
    weights = np.clip(1.25 - DISTANCE[np.ix_(cell, cell)] / 4, 0, 1) * (game[:, None] == game)
    expected = (weights * np.where(seat[:, None] == seat, 1, -0.3)) @ own.numpy()
    np.testing.assert_allclose(credit.shared(own, units, 2, 0.3), expected, atol=1e-3)


def test_the_growth_charged_for_a_young_crop_is_what_the_engine_would_have_grown():
    def grown(amount):
        state = State.arrange([], halite={5: amount}, step=330)
        while state.turns_left > 25:
            state = state.after(Orders())
        return state.halite[5]

    state = State.arrange([(0, 5, 0)], halite={5: 120}, step=330)
    for step, order, expected in [(330, 0, grown(120) - grown(90)), (330, 1, 0), (20, 0, 0)]:
        seas = Seas.of([replace(state, step=step)])
        assert credit.growth_lost(seas, seas.units(), torch.tensor([order])).item() == pytest.approx(
            expected, abs=0.1
        )
