import math
import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from functools import partial

import ladder_reference as reference
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ladder_strength import cpp_bot, match, our_bot, python_bot
from scipy.stats import chisquare

from gamesbook import ladder
from gamesbook.ladder import uct
from gamesbook.ladder._engine.compiler import compiled
from gamesbook.ladder.games.dots_and_boxes import CLOSED


# One move, whose result is a pair of bits in the state.
def arms(state, player):
    return (1 << state[0]) - 1


def pull(state, player, move):
    return state, ladder.LOSS + (state[1] >> 2 * move & 3)


@given(
    st.lists(st.integers(0, 2), min_size=1, max_size=30), st.integers(0, 400), st.sampled_from([0.3, 1, 2.5])
)
def test_visits_follow_ucb1(points, extra, exploration):
    game = ladder.Game("Arms", (len(points), sum(p << 2 * k for k, p in enumerate(points))), arms, pull)
    moves = ladder.search(game, len(points) + extra, exploration=exploration).moves.sort_index()
    pulls = reference.bandit([p / 2 for p in points], len(points) + extra, exploration)
    assert (2 * moves["score"]).tolist() == points
    assert sorted(zip(points, moves["visits"], strict=True)) == sorted(zip(points, pulls, strict=True))


@pytest.mark.parametrize("name", ["tic_tac_toe", "proteus"])
def test_one_iteration_is_uniformly_random(name):
    game = ladder.game(name, cap=1)
    tree, seen = uct.Tree(compiled(game), 1, 0), []
    for luck in uct.seeds(1500, 0)[:, None]:
        seen.append(tree.play(np.ones((1, 2), int), luck)[1][-1].tobytes())
    counts = np.unique(seen, return_counts=True)[1]
    assert len(counts) == ladder.perft(game, 1)
    assert chisquare(counts).pvalue > 0.001


def test_playouts_are_uniformly_random():
    """Random Tic Tac Toe is won by the first player with chance 737/1260, and drawn with chance 160/1260."""
    rules = compiled(ladder.game("tic_tac_toe"))
    target = rules.start.copy()
    results = [
        rules.advance(rules.start.ctypes.data, target.ctypes.data, -1, s)
        for s in uct.seeds(50_000, 0).tolist()
    ]
    assert chisquare(np.bincount(results), np.array([363, 160, 737]) / 1260 * 50_000).pvalue > 0.001


@pytest.mark.parametrize(
    ("name", "options"), [("hex", {}), ("breakthrough", {}), ("achi", {}), ("go", {"komi": 4.5})]
)
def test_enough_iterations_find_a_winning_move(name, options):
    game = ladder.game(name, **options)
    chosen = {ladder.search(game, 30_000, seed).move for seed in range(3)}
    assert chosen <= set(ladder.solve(game).winning_moves)


@pytest.mark.slow
@given(st.sets(st.integers(0, 11), min_size=5, max_size=7))
def test_extra_turns_are_played_perfectly_in_endgames_of_dots_and_boxes(edges):
    drawn = ladder.bits.mask(edges)
    game = replace(ladder.game("dots_and_boxes"), start=(0, int(CLOSED[drawn]), drawn))
    values = reference.minimax(game, 12)
    assert values[ladder.search(game, 20_000).move] == max(values.values())


def test_the_seed_alone_decides():
    game = ladder.game("sim")
    first, again, other = (ladder.search(game, 300, seed).moves for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("name", ["hexapawn", "proteus"])
def test_memory_is_bounded_by_the_iterations_whatever_the_branching(name):
    game, iterations = ladder.game(name), 200_000
    ladder.search(game, 1)
    tracemalloc.start()
    ladder.search(game, iterations)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 50 * iterations < peak < 250 * iterations


@given(
    st.sampled_from(["hexapawn", "achi", "twenty_seven", "proteus"]), st.integers(1, 300), st.integers(0, 99)
)
def test_a_search_stays_inside_its_arrays(name, iterations, seed):
    tree = uct.Tree(compiled(ladder.game(name)), iterations + 50, 0.1)
    tree.nodes["visits"], tree.positions[:] = 12345, 12345
    tree.positions[0] = tree.rules.start
    tree.run(uct.kernels.grow, iterations, seed, False)
    assert tree.nodes["visits"][0] == iterations
    assert (tree.nodes["visits"][2 * iterations + 1 :] == 12345).all()
    assert (tree.positions[iterations + 1 :] == 12345).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("peer", "opponent", "iterations", "games", "expected"),
    [
        ("hex(board_size=5)", cpp_bot, 100, 400, 0.5),
        ("tic_tac_toe", partial(python_bot, bonus_for_endings=True), 100, 200, 0.5),
        ("tic_tac_toe", cpp_bot, 200, 1000, 0.63),
    ],
    ids=["hex", "tic tac toe, with a bonus for endings", "tic tac toe"],
)
def test_is_neither_stronger_nor_weaker_than_textbook_uct(peer, opponent, iterations, games, expected):
    """OpenSpiel's own Python search, given that bonus, also scores about 63%: see `ladder_strength`."""
    game = ladder.game("tic_tac_toe") if peer == "tic_tac_toe" else ladder.game("hex", size=5)
    score, error = match(peer, our_bot(game), opponent, iterations, games)
    assert abs(score - expected) < 3 * error
    assert error < 0.03


@pytest.mark.slow
def test_a_processor_without_special_instructions_gives_the_same_search(tmp_path):
    code = "from gamesbook.ladder import *; print(search(game('sim'), 3000).moves.to_dict())"
    plain = os.environ | {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    printed = subprocess.run(
        [sys.executable, "-c", code], env=plain, capture_output=True, text=True, check=True
    )
    assert printed.stdout.strip() == str(ladder.search(ladder.game("sim"), 3000).moves.to_dict())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"iterations": 0}, "at least 1"),
        ({"iterations": 10**7}, "limit is 2,000,000"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"exploration": math.nan}, "exploration must be"),
        ({"game": "hex"}, "must be a Game"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        ladder.search(**{"game": ladder.game("hex"), "iterations": 10} | arguments)
