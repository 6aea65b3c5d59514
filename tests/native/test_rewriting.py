"""A rewritten function must return what the original does."""

import runpy

import pytest

from gamesbook._native.caching import inlined
from gamesbook._native.freezing import freeze
from gamesbook._native.rewriting import rewritten
from gamesbook._native.sources import definition

SHARES = {1: 1, 0: 0.5, -1: 0}
ARGUMENTS = [((1, 0, -1, 1), (4, 2, 7, 1)), ((-1, -1, -1, -1), (0, 3, 3, 2))]


def reductions(signs, values):
    won = [v for s, v in zip(signs, values, strict=True) if s > 0]
    return sum(won) + max(won, default=-9) + len(won), signs.count(-1) + any(s == 0 for s in signs)


def inner_functions(signs, values, *, bonus=3):
    def side(sign: int) -> float:
        return sum(v * SHARES[s * sign] for s, v in zip(signs, values, strict=True)) + bonus

    first, second = (side(sign) for sign in (1, -1))
    return first - second, max(range(len(values)), key=lambda i: values[i] * signs[i])


def slices(signs, values):
    gaps = [s - v for s, v in zip(signs, values, strict=True)]
    return sum(all(s < 0 for s in signs[i : i + 2]) for i in range(3)), min(gaps) + gaps[signs[2]]


def shadows(signs, values):
    s, limit = 10, 3
    low = [v for v in values if v < limit]
    limit = 0
    return sum(s for s in signs) + s + limit, sum(low) + sum(a * b for a in signs for b in values if a < b)


PAIR = lambda signs, values: sum(v for v in values), lambda signs, values: sum(s for s in signs)


@pytest.mark.parametrize("function", [reductions, inner_functions, slices, shadows, *PAIR])
def test_the_rewritten_function_agrees_in_python(function):
    copy = rewritten(function, None)
    assert copy is not function
    assert [copy(*each) for each in ARGUMENTS] == [function(*each) for each in ARGUMENTS]


@pytest.mark.slow
@pytest.mark.parametrize("function", [inner_functions, slices])
def test_it_agrees_when_compiled_with_tuples(function):
    compiled = inlined(freeze(rewritten(function, 4), function.__name__, {}))
    assert [compiled(*each) for each in ARGUMENTS] == [function(*each) for each in ARGUMENTS]


def test_a_source_that_has_changed_is_not_used(tmp_path):
    (file := tmp_path / "my.py").write_text("def f(x):\n    return x + 1\n")
    function = runpy.run_path(str(file))["f"]
    assert definition(function).name == "f"
    file.write_text("def f(x):\n    return x + 22\n")
    assert definition(function) is None
