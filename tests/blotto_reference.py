"""Blotto in plain Python, sharing no code with the package, and random fields to compare them on."""

from fractions import Fraction
from functools import cache
from math import lcm

from hypothesis import strategies as st

from gamesbook import blotto


@cache
def _whole(values):
    """Return the values as written, scaled to whole numbers."""
    exact = [Fraction(str(value)) for value in values]
    return [int(value * lcm(*(each.denominator for each in exact))) for value in exact]


def outcome(mine, theirs, values):
    """Award the points as the rules say, counted in halves, and compare the totals."""
    halves = [0, 0]
    for a, b, value in zip(mine, theirs, _whole(tuple(values)), strict=True):
        halves[0] += 2 * value if a > b else value if a == b else 0
        halves[1] += 2 * value if b > a else value if a == b else 0
    return (halves[0] > halves[1]) - (halves[0] < halves[1])


def record(plan, opponents, values):
    results = [outcome(plan, other, values) for other in opponents]
    return results.count(1), results.count(0), results.count(-1)


def climb_path(start, field):
    """Steepest ascent that scores every move. A soldier at home is at source -1."""

    def net(plan):
        wins, _, losses = record(plan, field.plans.tolist(), field.rules.values)
        return wins - losses

    path = [tuple(start)]
    while True:
        plan, castles = path[-1], range(len(start))
        sources = [-1] * (sum(plan) < field.rules.soldiers) + [c for c in castles if plan[c]]
        moves = [
            tuple(plan[c] - (c == a) + (c == b) for c in castles) for a in sources for b in castles if a != b
        ]
        best = max([plan, *moves], key=net)
        if best == plan:
            return path
        path.append(best)


@st.composite
def plans(draw, rules):
    """A legal plan, which usually sends every soldier."""
    total = draw(st.one_of(st.just(rules.soldiers), st.just(rules.soldiers), st.integers(0, rules.soldiers)))
    cuts = sorted(
        draw(st.lists(st.integers(0, total), min_size=rules.castles - 1, max_size=rules.castles - 1))
    )
    return tuple(high - low for low, high in zip([0, *cuts], [*cuts, total], strict=True))


@st.composite
def fields(draw, most_soldiers=10):
    """A small field, with values at the edges of each integer type, decimals, and duplicate entries."""
    value = draw(
        st.sampled_from(
            [
                st.integers(0, 4),
                st.integers(60, 70),
                st.integers(5000, 17000),
                st.integers(2**30 - 3, 2**30 + 3),
                st.sampled_from([0.1, 0.2, 0.3, 1.5]),
            ]
        )
    )
    values = draw(st.lists(value, min_size=1, max_size=5).filter(any))
    rules = blotto.Rules(values, draw(st.integers(1, most_soldiers)))
    entries = draw(st.lists(plans(rules), min_size=1, max_size=12))
    return blotto.Field(entries + entries[: draw(st.integers(0, 2))], rules)
