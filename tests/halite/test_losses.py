import random

import numpy as np
import pytest
from halite_losses import disagreements
from halite_reference import reckless_actions
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import halite
from gamesbook.halite import State
from gamesbook.halite.engine.ids import to_log
from gamesbook.halite.replays.replay import simulate

LEFT, MIDDLE, RIGHT, ABOVE = 100, 101, 102, 80
TO_MIDDLE = {LEFT: "EAST", RIGHT: "WEST", ABOVE: "SOUTH"}


def one_turn(ships, yards=(), orders=None):
    """Send the `ships` to the middle, give any other `orders` by id, and return each loss without its cell."""
    start = State.arrange(ships, [*yards, (3, 400)], banks=[1000] * 4)  # the last yard keeps the game going
    actions = [
        {name: TO_MIDDLE[cell] for name, (cell, _) in fleet.items() if cell in TO_MIDDLE} | (orders or {})
        for _, _, fleet in start.observation(0)["players"]
    ]
    lost = halite.losses(simulate(start, to_log([actions], 4), 1, list("abcd"), []))
    assert set(zip(lost["step"], lost["cell"], strict=True)) <= {(1, MIDDLE)}
    return [tuple(row) for row in lost[["name", "unit", "cargo", "cause", "by", "cargo_to", "cost"]].values]


@pytest.mark.parametrize(
    ("ships", "yards", "orders", "expected"),
    [
        ([(0, LEFT, 0)], [], {}, []),
        ([(0, LEFT, 80), (1, RIGHT, 79)], [], {}, [("a", "ship", 80, "lighter enemy", 1, 1, 580)]),
        ([(0, LEFT, 80), (0, RIGHT, 79)], [], {}, [("a", "ship", 80, "own ship", 0, 0, 500)]),
        (
            [(0, LEFT, 7), (1, RIGHT, 7), (2, ABOVE, 9)],
            [],
            {},
            [
                ("a", "ship", 7, "equal enemy", 1, -1, 507),
                ("b", "ship", 7, "equal enemy", 0, -1, 507),
                ("c", "ship", 9, "lighter enemy", 0, -1, 509),
            ],
        ),
        (
            [(0, LEFT, 5), (1, RIGHT, 9)],
            [(1, MIDDLE)],
            {},
            [
                ("a", "ship", 5, "ramming", 1, -1, 505),
                ("b", "ship", 9, "lighter enemy", 0, -1, 509),
                ("b", "yard", 0, "ramming", 0, -1, 1000),
            ],
        ),
        (  # a new ship saves its yard, and is in no state
            [(0, LEFT, 0)],
            [(1, MIDDLE)],
            {"0-2": "SPAWN"},
            [("a", "ship", 0, "equal enemy", 1, -1, 500), ("b", "ship", 0, "equal enemy", 0, -1, 500)],
        ),
        (  # nor is a yard that is rammed as it is built
            [(0, LEFT, 0), (1, MIDDLE, 60)],
            [],
            {"0-2": "CONVERT"},
            [
                ("a", "ship", 0, "ramming", 1, -1, 500),
                ("b", "ship", 60, "conversion", 1, 1, 0),
                ("b", "yard", 0, "ramming", 0, -1, 1000),
            ],
        ),
        ([(1, MIDDLE, 60)], [(1, MIDDLE)], {"0-1": "CONVERT"}, []),
    ],
)
def test_each_cause(ships, yards, orders, expected):
    assert one_turn(ships, yards, orders) == expected


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_a_brawl_agrees_with_the_engine(seed):
    rng = random.Random(seed)
    cells = rng.sample([row * 21 + column for row in range(5) for column in range(5)], 16)
    ships = [(k % 4, cell, rng.choice([0, 0, 50, 600])) for k, cell in enumerate(cells)]
    start = State.arrange(ships, halite=np.full(441, 90), banks=[4000] * 4, episode_steps=15)
    agents = [lambda observation: reckless_actions(observation, observation.player, rng)] * 4
    game = halite.play(agents, episode_steps=15, isolate=False, start=start)
    assert len(halite.losses(game)) > 5
    assert not disagreements(game)


def test_a_forfeit_takes_everything(shared):
    game = halite.read_replay(shared("halite/replays/1746731.json.gz"))
    forfeited = halite.losses(game).query("cause == 'forfeit'")
    assert set(zip(forfeited["step"], forfeited["seat"], strict=True)) == {(368, 1)}
    assert forfeited["cargo"].sum() == game[367].cargo[game[367].ships(1)].sum()
    assert not disagreements(game)


@pytest.mark.slow
@pytest.mark.xdist_group("champion")
def test_the_losses_of_all_the_champions_games_agree_with_the_engine(champion):
    assert champion.disagreements == [[]] * 705
