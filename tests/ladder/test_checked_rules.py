"""A reader's compiled rules give what plain Python would, or a message with the position."""

# ruff: noqa: E701

import runpy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gamesbook import ladder
from gamesbook._core import watchdog
from gamesbook.ladder import LOSS, NEXT, bits
from gamesbook.ladder._engine import compiler, interpreting
from gamesbook.ladder._engine.positions import HEADER

pytestmark = pytest.mark.slow

TABLE, ROW = np.arange(5) * 7, (3, 1, 4)


def triangle(n):
    return n + triangle(n - 1) if n else 0


# fmt: off
def calculate(a, b, kind):
    if kind == 0: return (a + b) // 4
    if kind == 1: return (a - b) >> 2
    if kind == 2: return a * b % 1009
    if kind == 3: return (a << b % 200 - 5) >> 140 - 70 * (b % 3)
    if kind == 4: return a >> b % 200 - 5
    if kind == 5: return (a * 31 + (b << 9) ^ a) & 0xFFFF_FFFF
    if kind == 6: return a * b % 1024
    if kind == 7: return (a % 50 - 9) ** (b % 40) % 1009
    if kind == 8: return -a // (b or 1) // 2
    if kind == 9: return sum((a, b, a)) // 8 + abs(a) // 4
    if kind == 10: return 1 if a * 2.0 > b else 0
    if kind == 11: return int(a / 3) % 1000 + round(b * 4.0) % 1000
    if kind == 12: return TABLE[a % 16 - 8] + ROW[b % 8 - 4]
    if kind == 13: return bits.count(a) + 100 * bits.lowest(b)
    if kind == 14: return triangle(a % 600 - 2)
    if kind == 15: return 1 if (a << 3) & b > 0 else 0
    if kind == 16: return a // (b % 3)
    if kind == 17:
        try:
            return a * b // 2**62 // 4
        except Exception:
            return 0
    if a > b:
        late = 1
    return late
# fmt: on


CALCULATOR = ladder.Game(
    "Calculator",
    (1, 6, 0),
    lambda state, player: 1,
    lambda state, player, move: ((calculate(state[0], state[1], state[2]), 0, 0), NEXT),
)
WORDS = st.integers(-(2**63), 2**63 - 1) | st.builds(
    lambda sign, power, less: sign * (2**power - less),
    st.sampled_from([1, -1]),
    st.integers(0, 63),
    st.integers(1, 3),
)


def compiled_answer(state):
    rules = compiler.compiled(CALCULATOR)
    assert rules.is_native
    row = rules.start.copy()
    row[HEADER : rules.masks] = state
    return rules.after(row, 0)[HEADER]


@given(WORDS, WORDS)
@example(-(2**63), -1)
@example(0, 0)
@settings(max_examples=150, deadline=None, derandomize=True)
def test_arithmetic_is_pythons_or_else_the_position_is_named(a, b):
    for kind in range(19):
        try:
            right = calculate(a, b, kind)
        except Exception:
            right = None
        if right is not None and -(2**63) <= right < 2**63:
            assert compiled_answer((a, b, kind)) == right, kind
        else:
            with pytest.raises(ValueError, match=rf"play\(\({a}, {b}, {kind}\), 0, 0\)"):
                compiled_answer((a, b, kind))


@pytest.mark.parametrize(
    "state", [(2**62 + 1, 2**61, 5), (2**62 + 1, 12345, 6), (2**62, 99, 15), (200, 0, 14)]
)
def test_a_masked_overflow_and_a_shallow_recursion_stay_in_machine_code(state, monkeypatch):
    compiler.compiled(CALCULATOR)
    monkeypatch.setattr(interpreting.Rules, "_call", None)
    assert compiled_answer(state) == calculate(*state)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("doubling", rf"play\(\({2**62},\), 0, 1\) overflows"),
        ("packed_nim", r"play\(\(\d+,\), 0, 1\) overflows"),
        ("recursion", r"play\(\(6, 4\), 0, 1\) raised RecursionError.*line 3"),
    ],
)
def test_rules_that_fail_in_a_rare_position_are_not_solved(shared, file, message):
    with pytest.raises(ValueError, match=message):
        ladder.solve(runpy.run_path(str(shared(f"cases/games/{file}.py")))["game"])


def spin(state, player, move):
    n = state[0]
    while n == 250 and TABLE[n % 5] == 0:
        n = n * n % 1000 // 2
    return (n + 1,), NEXT


def test_a_loop_that_never_ends_is_named(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    with pytest.raises(ValueError, match=r"play\(\(250,\), 0, 0\) had not returned.*line"):
        ladder.search(ladder.Game("Spin", (0,), lambda state, player: 1, spin, cap=300), 10)


def test_a_negative_mask_in_a_late_position_is_named():
    game = ladder.Game(
        "Late", (0,), lambda s, p: 1 if s[0] < 250 else ~1, lambda s, p, m: ((s[0] + 1,), NEXT), stuck=LOSS
    )
    with pytest.raises(ValueError, match=r"moves\(\(250,\), 0\) returned -2"):
        ladder.solve(game)


@pytest.mark.parametrize("name", ["connect_four", "pig"])
def test_checks_change_no_search(name):
    game = ladder.game(name)
    moves = game.moves.py_func if hasattr(game.moves, "py_func") else game.moves
    mine = replace(game, moves=lambda state, player: moves(state, player))
    assert compiler.compiled(mine).is_native
    assert ladder.outcome_chain(mine, [20], games=20).equals(ladder.outcome_chain(game, [20], games=20))
