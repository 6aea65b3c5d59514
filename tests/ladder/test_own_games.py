"""Games that a reader writes: as in a notebook, broken, and edited between runs."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from typing import NamedTuple

import joblib
import numpy as np
import pytest
from numba import njit

from gamesbook import ladder
from gamesbook.ladder import LOSS, NEXT, bits

NOTEBOOK = """
from gamesbook import ladder

MOST = 3

def takes(pile):
    return (2 << min(pile, MOST)) - 2

def moves(state, player):
    return takes(state[0])

def play(state, player, move):
    return (state[0] - move,), ladder.NEXT

game = ladder.Game("Matches", (11,), moves, play, stuck=ladder.LOSS)
"""


def notebook():
    names = {"__name__": "__main__"}
    exec(NOTEBOOK, names)
    return names


@pytest.mark.slow
def test_a_notebook_game_follows_edits_to_its_constants_and_helpers():
    names = notebook()
    assert ladder.solve(names["game"]).winning_moves == (11 % 4,)
    exec("MOST = 4", names)
    assert ladder.solve(names["game"]).winning_moves == (11 % 5,)
    exec("def takes(pile): return (2 << min(pile, 2)) - 2", names)
    assert ladder.solve(names["game"]).winning_moves == (11 % 3,)


@pytest.mark.slow
def test_a_notebook_game_has_the_same_ladder_on_processes(monkeypatch):
    monkeypatch.setattr(ladder.matches, "_BATCH", 500)
    game = notebook()["game"]
    with joblib.parallel_config(backend="loky", n_jobs=2):
        apart = ladder.build(game, max_iterations=30, games=100)
    assert apart.matches.equals(ladder.build(game, max_iterations=30, games=100, n_jobs=1).matches)
    assert len(apart.levels) > 1


@pytest.mark.slow
def test_the_disk_cache_is_used_but_never_stale(tmp_path):
    """The edit is to a table in another file, which Numba alone would miss."""
    script = NOTEBOOK.replace("MOST = 3", "import limits").replace("MOST", "limits.MOST[0]")
    script += """
print(ladder.search(game, 20_000).move, ladder._engine.kernels.grow.stats.cache_hits.total())
print(sum(code.cache_hits for code in ladder._engine.compiler._machine_code.values()))
"""
    (tmp_path / "mine.py").write_text(script)
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(most):
        (tmp_path / "limits.py").write_text(f"import numpy as np\nMOST = np.array([{most}])")
        done = subprocess.run(
            [sys.executable, tmp_path / "mine.py"], env=settings, capture_output=True, check=True
        )
        return list(map(int, done.stdout.split()))

    assert [run(3), run(3), run(4)] == [[3, 0, 0], [3, 1, 1], [1, 1, 0]]


class Heaps(NamedTuple):
    a: int
    b: int
    c: int


@pytest.mark.slow
def test_nim_with_named_states_closures_lists_recursion_and_a_jitted_helper():
    places = [0, 8, 16]

    @njit
    def up_to(n):
        return (2 << n) - 2

    def total(n):
        return 0 if n == 0 else 1 + total(n - 1)

    def moves(state, player):
        return up_to(state.a) << places[0] | up_to(state.b) << places[1] | up_to(state.c) << places[2]

    def play(state, player, move):
        return Heaps(*bits.replace(state, move // 8, state[move // 8] - total(move % 8))), NEXT

    game = ladder.Game("Nim", Heaps(3, 5, 7), moves, play, stuck=LOSS)
    assert ladder.solve(game).winning_moves == (1, 9, 17)
    assert ladder.solve(replace(game, start=Heaps(1, 2, 3))).value == -1


def two(state, player):
    return 0b11


def count_up(state, player, move):
    return (state[0] + 1,), NEXT


TABLE = np.zeros(300, int)
STUCK = ladder.Game("Stuck", (0,), lambda state, player: 0b11 * (state[0] < 5), count_up)
ENDLESS = ladder.Game("Endless", (0,), two, count_up)
CALLS = {
    "search": lambda game: ladder.search(game, 10),
    "build": lambda game: ladder.build(game, n_jobs=2),
    "solve": ladder.solve,
    "survey": ladder.survey,
    "chain": lambda game: ladder.outcome_chain(game, [1000], n_jobs=2),
}


@pytest.mark.slow
@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("game", "message"),
    [(STUCK, r"player 1 has no legal move in state \(5,\)"), (ENDLESS, "not ended after 10,000 plies.*cap")],
    ids=["stuck", "endless"],
)
def test_a_broken_game_is_an_error_everywhere(game, message, call):
    with pytest.raises(ValueError, match=message):
        CALLS[call](game)


@pytest.mark.slow
def test_the_remedies_work():
    assert ladder.solve(replace(STUCK, stuck=LOSS)).value == 1
    assert ladder.solve(replace(ENDLESS, cap=20)).states == 21
    assert ladder.perft(replace(ENDLESS, cap=20), 20) == 2**20
    with pytest.raises(ValueError, match="no legal move"):
        ladder.perft(STUCK, 6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("moves", "play", "message"),
    [
        (lambda s, p: 0, count_up, "no legal move"),
        (lambda s, p: [0, 1], count_up, r"returned \[0, 1\]. It must return a mask"),
        (lambda s, p: ~s[0], count_up, "It must return a mask"),
        (lambda s: 1, count_up, "raised TypeError"),
        (two, lambda s, p, m: s, "It must return a state"),
        (two, lambda s, p, m: ((0.5,), NEXT), "It must return a state"),
        (two, lambda s, p, m: (s, p == 1), "and then ladder.NEXT"),
        (two, lambda s, p, m: (s, NEXT if p == 0 else 1 // m // 0), "raised ZeroDivisionError"),
        (two, lambda s, p, m: ((random.randint(0, 10**9),), NEXT), "in Python but not when compiled"),
        # These go wrong too late in the game for a rehearsal in Python to see.
        (two, lambda s, p, m: ((s[0] + 1 + TABLE[s[0]],), NEXT), r"play\(\(300,\), 0, .\) raised IndexError"),
        (
            two,
            lambda s, p, m: ((s[0] + 1,), NEXT if s[0] < 300 else 9),
            r"state \(301,\) with something other",
        ),
    ],
)
def test_a_mistake_in_the_rules_is_explained(moves, play, message):
    with pytest.raises(ValueError, match=message):
        ladder.search(ladder.Game("Mine", (0,), moves, play), 10)


@pytest.mark.parametrize(
    "change",
    [{"start": 5}, {"start": ()}, {"start": (2**63,)}, {"moves": 3}, {"stuck": NEXT}, {"name": None}],
)
def test_a_malformed_game_is_refused(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        replace(ENDLESS, **change)
