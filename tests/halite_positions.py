"""What the tests of Halite bots share: random positions, and checks on a turn."""

import numpy as np
from hypothesis import strategies as st

from gamesbook import halite
from gamesbook.halite import Move, State
from gamesbook.halite.engine.board import NEIGHBOURS

CROWDED = [row * 21 + column for row in (19, 20, 0, 1, 2, 3) for column in (19, 20, 0, 1, 2, 3)]


@st.composite
def positions(draw, sizes=(1, 2, 4)):
    """Draw a crowded corner of the board, across both edges."""
    players = draw(st.sampled_from(sizes))
    seats, cells = st.integers(0, players - 1) | st.just(0), st.sampled_from(CROWDED)
    ships = draw(st.dictionaries(cells, st.tuples(seats, st.sampled_from([0, 0, 0, 40, 700])), max_size=30))
    yards = {
        cell: ships.get(cell, [seat])[0]
        for cell, seat in draw(st.dictionaries(cells, seats, max_size=5)).items()
    }
    amounts = halite.new_game(seed=draw(st.integers(0, 3))).halite.copy()
    amounts[list(yards)] = 0
    return State.arrange(
        [(seat, cell, 0 if cell in yards else cargo) for cell, (seat, cargo) in ships.items()],
        [(seat, cell) for cell, seat in yards.items()],
        amounts,
        draw(st.lists(st.sampled_from([0, 499, 500, 5000]), min_size=players, max_size=players)),
        draw(st.sampled_from([0, 20, 60, 200, 310, 370, 395, 398])),
    )


def assert_safe_and_affordable(state, orders):
    """Check that no two ships of seat 0 meet, and that it orders only what it can pay for."""
    ships, moves = state.ships(0), orders.moves
    sailing, converting = ships[moves[ships] != Move.CONVERT], ships[moves[ships] == Move.CONVERT]
    cells = [*NEIGHBOURS[sailing, moves[sailing]], *np.flatnonzero(orders.spawns)]
    assert len(set(cells)) == len(cells)
    assert (state.yard_owner[orders.spawns] == 0).all()
    assert 500 * orders.spawns.sum() + np.maximum(500 - state.cargo[converting], 0).sum() <= state.bank[0]


def together(bots, state):
    """Return the orders of all the seated `bots`."""
    orders = [bot.act(state) for bot in bots]
    return halite.Orders(sum(o.moves for o in orders), sum(o.spawns for o in orders) > 0)
