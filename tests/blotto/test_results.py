"""Tie-breaks, ranges of places and seasons, against plain loops and cases worked by hand."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import blotto
from gamesbook.blotto import results

RULES = blotto.Rules([1, 1, 2], 4)


def points(mine, theirs):
    return sum(
        value * ((a > b) + (a == b) / 2) for value, a, b in zip(RULES.values, mine, theirs, strict=True)
    )


def net(plan, others):
    return sum(np.sign(points(plan, other) - points(other, plan)) for other in others)


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(blotto.all_plans(RULES).tolist()), min_size=2, max_size=9),
    st.lists(st.sampled_from(["head-to-head", "points", "wins", "earliest"]), max_size=3),
)
def test_ties_break_as_a_plain_sort_would(plans, by):
    keys = [(net(plan, plans),) for plan in plans]
    for rule in by:
        tied = [[other for other, theirs in zip(plans, keys, strict=True) if theirs == key] for key in keys]
        merit = {
            "head-to-head": list(map(net, plans, tied)),
            "points": [sum(points(plan, other) for other in plans) for plan in plans],
            "wins": [sum(net(plan, [other]) > 0 for other in plans) for plan in plans],
            "earliest": range(0, -len(plans), -1),
        }[rule]
        keys = [(*key, more) for key, more in zip(keys, merit, strict=True)]
    field = blotto.Field(plans, RULES)
    table = blotto.break_ties(blotto.standings(field), field, by)
    assert table.place.is_monotonic_increasing
    assert table.place.sort_index().tolist() == [1 + sum(other > key for other in keys) for key in keys]


@pytest.mark.parametrize("cells", [results._CELLS, 20_000], ids=["whole", "in blocks"])
def test_ranges_of_places_match_all_3125_crowds(monkeypatch, cells):
    monkeypatch.setattr(results, "_CELLS", cells)
    plans = [(0, 1, 3), (2, 2, 0), (1, 1, 2), (0, 2, 2), (0, 2, 2)]
    duels = np.array([[net(plan, [other]) for other in plans] for plan in plans])
    nets = np.array([duels[:, crowd].sum(axis=1) for crowd in product(range(5), repeat=5)])
    places = 1 + (nets[:, None, :] > nets[:, :, None]).sum(axis=2)
    ranges = blotto.place_ranges(blotto.Field(plans, RULES), resamples=10_000).sort_index()
    assert ranges["first"].to_numpy() == pytest.approx((places == 1).mean(axis=0), abs=0.015)
    for entry, (best, worst) in enumerate(zip(ranges.best, ranges.worst, strict=True)):
        chances = Counter(places[:, entry])
        assert max((places[:, entry] < best).mean(), (places[:, entry] > worst).mean()) < 0.03
        assert min((places[:, entry] <= best).mean(), (places[:, entry] >= worst).mean()) > 0.02, chances


def test_a_season_adds_up_by_name():
    first = pd.DataFrame({"name": ["Red", "Blue", "Green", "red", ""], "place": [1, 2, 2, 4, 5]})
    second = pd.DataFrame({"name": ["BLUE ", "Pink"], "place": [1, 2]})
    table = blotto.season([first, second]).fillna(0)
    assert table.to_numpy().tolist() == [
        [1, "BLUE ", 6, 2, 2, 1],
        [2, "Red", 5, 1, 1, 0],
        [3, "Green", 4, 1, 2, 0],
        [4, "Pink", 1, 1, 0, 2],
    ]
    with pytest.raises(ValueError, match="round 2 has none"):
        blotto.season([first, second.drop(columns="name")])
