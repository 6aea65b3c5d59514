"""Rules that run in plain Python, by choice or because Numba cannot compile them."""

import _thread
import functools
import linecache
import sys
import warnings
from dataclasses import replace
from fractions import Fraction

import pytest

from gamesbook import ladder
from gamesbook.ladder import LOSS, NEXT
from gamesbook.ladder._engine.compiler import compiled
from gamesbook.ladder._engine.notices import SlowRulesWarning
from gamesbook.ladder.games import pig

pytestmark = pytest.mark.slow


def takes(state, player):
    return (2 << min(state[0], 3)) - 2


def take(state, player, move):
    return (state[0] - move,), NEXT


MATCHES = ladder.Game("Matches", (10,), takes, take, stuck=LOSS)


@pytest.mark.parametrize("name", ["tic_tac_toe", "dots_and_boxes", "dao", "pig"])
def test_python_plays_the_same_games_as_machine_code(name):
    game = pig.create() if name == "pig" else ladder.game(name)
    with warnings.catch_warnings(action="error"):
        fast, slow = compiled(game), compiled(replace(game, compile=False))
    assert (fast.is_native, fast.notice, slow.is_native, slow.notice) == (True, None, False, None)
    for seed in range(-99, 99, 2):
        ends = []
        for rules in (fast, slow):
            row, move = rules.start.copy(), rules.moves(rules.start)[0]
            result = rules.advance(rules.start.ctypes.data, row.ctypes.data, move, seed * 3**35)
            ends.append((result, row.tolist()))
        assert ends[0] == ends[1]


def test_python_searches_solves_and_builds_alike():
    slow = replace(MATCHES, compile=False)
    assert ladder.search(slow, 300, 5).moves.equals(ladder.search(MATCHES, 300, 5).moves)
    assert ladder.solve(slow).winning_moves == (10 % 4,)
    assert ladder.perft(slow, 3) == 3**3
    ladders = [ladder.build(each, max_iterations=8, games=40, n_jobs=2) for each in (slow, MATCHES)]
    assert ladders[0].matches.equals(ladders[1].matches)


def by_list(state, player, move):
    heaps = list(state)
    heaps[0] -= move
    return tuple(heaps), NEXT


def by_generator(state, player, move):
    return (state[0] - sum(1 for _ in range(move)),), NEXT


COSTS = {1: 1, 2: 2, 3: 3}


def by_dict(state, player, move):
    return (state[0] - COSTS[move],), NEXT


@functools.cache
def less(pile, move):
    return pile - move


def by_cache(state, player, move):
    return (less(state[0], move),), NEXT


def by_library(state, player, move):
    return (int(Fraction(state[0] - move)),), NEXT


class Heap:
    def play(self, state, player, move):
        return (state[0] - move,), NEXT


def scaled(scale, state, player, move):
    return (state[0] - scale * move,), NEXT


LOG = []


def by_log(state, player, move):
    LOG.append(move)
    return (state[0] - move,), NEXT


@pytest.mark.parametrize(
    ("play", "text", "remedy"),
    [
        (by_list, "return tuple(heaps), NEXT", "bits.replace"),
        (by_generator, "sum(1 for _ in range(move))", "for loop"),
        (by_dict, "COSTS[move]", "NumPy array"),
        (by_cache, "return (less(state[0], move),)", "Remove the cache"),
        (by_library, "int(Fraction(", "Use only integers"),
        (Heap().play, "def play(self, state", "plain function"),
        (functools.partial(scaled, 1), "def scaled(", "plain function"),
        (by_log, "LOG.append(move)", "Use only integers"),
    ],
)
def test_what_numba_cannot_compile_runs_with_one_notice(play, text, remedy):
    game = replace(MATCHES, play=play)
    with pytest.warns(SlowRulesWarning) as caught:
        answers = [ladder.solve(game).winning_moves for _ in range(2)]
    assert answers == [(10 % 4,)] * 2
    line = next(number for number, each in enumerate(linecache.getlines(__file__), 1) if text in each)
    notice = compiled(game).notice
    assert [str(each.message) for each in caught] == [notice]
    assert all(part in notice for part in (f"line {line} of {__file__}", text, remedy, "times as slowly"))


@pytest.mark.filterwarnings("ignore::gamesbook.ladder._engine.notices.SlowRulesWarning")
def test_python_follows_a_change_to_an_object():
    limit = {"most": 3}
    game = replace(MATCHES, moves=lambda state, player: (2 << min(state[0], limit["most"])) - 2)
    assert ladder.solve(game).winning_moves == (10 % 4,)
    limit["most"] = 6
    assert ladder.solve(game).winning_moves == (10 % 7,)


@pytest.mark.parametrize("call", [ladder.solve, ladder.survey, lambda game: ladder.search(game, 500)])
@pytest.mark.parametrize(
    ("fault", "name"), [(lambda: {}[1], "KeyError"), (lambda: sys.exit(3), "SystemExit")]
)
def test_an_exception_comes_with_its_position_and_line(call, fault, name):
    def play(state, player, move):
        return fault() if (state, player, move) == ((4,), 1, 2) else take(state, player, move)

    with pytest.raises(ValueError, match=rf"play\(\(4,\), 1, 2\) raised {name}.* line \d+ of .*lambda"):
        call(replace(MATCHES, play=play, compile=False))


@pytest.mark.parametrize("iterations", [1000, 1_000_000])
def test_ctrl_c_comes_through(iterations, capfd):
    calls = []

    def play(state, player, move):
        calls.append(move)
        if len(calls) == 50:
            _thread.interrupt_main()
        return take(state, player, move)

    with pytest.raises(KeyboardInterrupt):
        ladder.search(replace(MATCHES, start=(1000,), play=play, compile=False), iterations)
    assert not capfd.readouterr().err
