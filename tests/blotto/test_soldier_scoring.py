"""Scoring functions that see the soldiers, or have too many castles for a table, against plain Python."""

import dataclasses
import functools
import itertools
import math
import pickle
import runpy
from fractions import Fraction

import blotto_reference as reference
import cloudpickle
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import blotto
from gamesbook.blotto import matches
from gamesbook.blotto.proof.exhaustive import proved_best
from gamesbook.blotto.refereeing import referee

pytestmark = pytest.mark.filterwarnings("error::gamesbook.blotto.refereeing.referee.SlowScoringWarning")

BUDGET = 20


def thrift(outcomes, values, mine, theirs):
    won = sum(value * (outcome + 1) / 2 for outcome, value in zip(outcomes, values, strict=True))
    return won + (BUDGET - sum(mine)) / 2, sum(values) - won + (BUDGET - sum(theirs)) / 2


def taken_by_two(values, mine, theirs):
    return sum(value for value, a, b in zip(values, mine, theirs, strict=True) if a >= b + 2)


def win_by_two(outcomes, values, mine, theirs):
    return taken_by_two(values, mine, theirs), taken_by_two(values, theirs, mine)


def largest_margin(outcomes, values, mine, theirs):
    gaps = [a - b for a, b in zip(mine, theirs, strict=True)]
    won, lost = blotto.variants.castle_points(outcomes, values)
    return won + 2 * (max(gaps) > -min(gaps)), lost + 2 * (max(gaps) < -min(gaps))


def in_fractions(outcomes, values, mine, theirs):
    """Numba has no fractions."""
    return tuple(map(Fraction, thrift(outcomes, values, mine, theirs)))


def points(mine, theirs, rules):
    outcomes = tuple((a > b) - (a < b) for a, b in zip(mine, theirs, strict=True))
    plans = (tuple(mine), tuple(theirs)) if rules.sees_soldiers else ()
    return rules.scoring(outcomes, rules.values, *plans)


def height(plan, field, without=None):
    """Return the exact score of a plan. The functions here give points that floats hold exactly."""
    rules, total, played = field.rules, Fraction(), 0
    for entry, other in enumerate(field.plans.tolist()):
        weight = (entry != without) * (1 if field.weights is None else int(field.weights[entry]))
        a, b = points(plan, other, rules)
        payoff = {"margin": (a > b) - (a < b), "wins": a > b, "points": Fraction(a) / sum(rules.values)}
        total, played = total + weight * payoff[rules.ranking], played + weight
    return total / played


def moves(plan, rules):
    """List the plans one soldier away: first from home, then between castles, then to home."""
    castles = range(rules.castles)
    pairs = [(-1, to) for to in castles] + list(itertools.permutations(castles, 2))
    pairs += [(source, -1) for source in castles if rules.sees_soldiers]
    near = [tuple(plan[c] - (c == source) + (c == to) for c in castles) for source, to in pairs]
    return [each for each in near if min(each) >= 0 and sum(each) <= rules.soldiers]


def assert_steepest(path, field):
    best = [max([plan, *moves(plan, field.rules)], key=lambda near: height(near, field)) for plan in path]
    assert best == [*path[1:], path[-1]]


def crowd(scoring, entries=150, **options):
    rules = blotto.Rules([1, 2, 3], BUDGET, scoring=scoring, **options)
    return blotto.Field(
        np.random.default_rng(0).multinomial(BUDGET, [0.2, 0.3, 0.4, 0.1], entries)[:, :3], rules
    )


@st.composite
def fields(draw):
    rules = blotto.Rules(
        draw(st.sampled_from([(1, 2, 3), (4, 0, 1)])),
        draw(st.sampled_from([3, 6])),
        ranking=draw(st.sampled_from(["margin", "wins", "points"])),
        scoring=draw(st.sampled_from([thrift, win_by_two, largest_margin])),
    )
    plans = draw(st.lists(reference.plans(rules), min_size=2, max_size=6))
    weights = st.lists(st.integers(1, 5), min_size=len(plans), max_size=len(plans))
    return blotto.Field(plans, rules, weights=draw(st.none() | weights))


def test_half_a_point_for_each_soldier_kept():
    field = blotto.Field([[1, 1, 1], [2, 9, 9]], blotto.Rules([1, 2, 3], BUDGET, scoring=thrift))
    assert blotto.standings(field)[["wins", "points"]].to_numpy().tolist() == [[1, 8.5], [0, 6]]
    both = matches.points(*field.plans, field.rules)
    assert np.multiply(both, matches.point_unit(field.rules)) == pytest.approx([8.5, 6])


@pytest.mark.slow
@given(fields())
@settings(max_examples=30, derandomize=True, deadline=None)
def test_standings_climbs_and_the_best_response_match_brute_force(field):
    rules = field.rules
    for entry, row in blotto.standings(field).iterrows():
        assert row.score == pytest.approx(float(height(row.plan, field, without=entry)))
    for row in blotto.search(field, 2).itertuples():
        path = blotto.climb(row.start, field).path.plan.tolist()
        assert_steepest(path, field)
        assert (row.plan, row.steps) == (path[-1], len(path) - 1)
        assert row.score == pytest.approx(float(height(row.plan, field)))
    legal = (plan for plan in itertools.product(range(7), repeat=3) if sum(plan) <= rules.soldiers)
    heights = {plan: height(plan, field) for plan in legal}
    best, result = max(heights.values()), blotto.best_response(field)
    assert (result.proved, result.complete) == (True, True)
    assert set(result.plans) == {plan for plan in heights if heights[plan] == best}
    assert result.bound == proved_best(field) == pytest.approx(float(best))


@pytest.mark.slow
@pytest.mark.parametrize("ranking", ["margin", "wins", "points"])
def test_a_climb_against_several_blocks_of_opponents_is_steepest(ranking):
    field = crowd(largest_margin, ranking=ranking)
    assert_steepest(blotto.climb([9, 4, 5], field).path.plan.tolist(), field)


@pytest.mark.slow
def test_search_keeps_soldiers_at_home_and_the_seed_alone_decides(monkeypatch):
    field = crowd(runpy.run_path(__file__)["thrift"])  # as a reader's file is loaded
    climbs = blotto.search(field, 20, n_jobs=1)
    assert [sum(start) for start in climbs.start[::2]] == [BUDGET] * 10
    assert min(map(sum, climbs.start)) < BUDGET
    assert sum(blotto.local_optima(climbs).plan[0]) < BUDGET
    monkeypatch.setattr(referee, "_COMPILED_EFFORT", 5000)  # a job for each start, and a few moves at a time
    pd.testing.assert_frame_equal(climbs, blotto.search(field, 20, n_jobs=3))
    here = referee.referee_for(field.rules)
    there = pickle.loads(cloudpickle.dumps(here))  # as it travels to another process
    assert there.effort == here.effort  # so it is compiled
    assert (there.points(field.plans[0], field.plans) == here.points(field.plans[0], field.plans)).all()


@pytest.mark.slow
def test_a_function_that_cannot_be_compiled_warns_once_and_gives_the_same():
    field = crowd(in_fractions, 70)
    with pytest.warns(referee.SlowScoringWarning) as heard:
        climbs, _ = blotto.search(field, 3), blotto.search(field, 1)
    (warning,) = heard
    assert str(warning.message) == matches.slow_scoring_notice(field.rules)
    assert all(words in str(warning.message) for words in ("in_fractions", "Fraction", "times as long"))
    pd.testing.assert_frame_equal(climbs, blotto.search(crowd(thrift, 70), 3))
    assert (
        matches.slow_scoring_notice(crowd(thrift).rules)
        is matches.slow_scoring_notice(blotto.Rules())
        is None
    )


@pytest.mark.slow
def test_machine_code_that_overflows_is_not_used():
    def huge(outcomes, values, mine, theirs):
        return mine[0] ** 30 % 7, theirs[0] ** 30 % 7

    assert "Python gives" in matches.slow_scoring_notice(crowd(huge).rules)


@pytest.mark.slow
def test_a_changed_constant_is_compiled_again(tmp_path):
    (tmp_path / "my.py").write_text("CASTLE = 0\ndef points(o, v, a, b):\n    return a[CASTLE], b[CASTLE]\n")
    function = runpy.run_path(str(tmp_path / "my.py"))["points"]
    field = crowd(function, ranking="points")
    assert blotto.climb([5, 5, 5], field).plan == (20, 0, 0)
    function.__globals__["CASTLE"] = 2
    assert blotto.climb([5, 5, 5], field).plan == (0, 0, 20)


@pytest.mark.slow
def test_a_function_of_outcomes_has_no_limit_of_castles():
    rules = blotto.Rules(
        range(1, 15), 20, scoring=lambda outcomes, values: (outcomes.count(1), outcomes.count(-1))
    )
    field = blotto.Field(blotto.random_plans(rules, 6), rules)
    assert_steepest(blotto.climb([1] * 14, field).path.plan.tolist(), field)
    assert {sum(plan) for plan in blotto.search(field, 4).plan} == {20}


@pytest.mark.slow
@pytest.mark.parametrize("ranking", ["margin", "points"])
def test_a_large_game_is_unproved_and_stops_at_its_time_limit(ranking):
    rules = blotto.Rules([1, 2, 3], 400, ranking=ranking, scoring=win_by_two)
    field = blotto.Field(blotto.random_plans(rules, 30), rules)
    result, hurried = blotto.best_response(field), blotto.best_response(field, time_limit=0)
    assert (result.proved, result.complete, result.bound) == (
        False,
        False,
        1 if ranking == "margin" else math.inf,
    )
    assert hurried.plans == (blotto.proportional_plan(rules),)
    assert hurried.record.score < result.record.score == pytest.approx(float(height(result.plans[-1], field)))


def test_parts_of_soldiers_reach_the_function_as_soldiers_and_tenths_tie():
    rules = blotto.Rules([1, 1], 1, step=0.1, scoring=lambda o, v, mine, theirs: (sum(mine), sum(theirs)))
    record = blotto.score([0.1, 0.2], blotto.Field([[0.3, 0], [0.2, 0], [0, 0.4]], rules))
    assert (record.wins, record.ties, record.losses, record.points) == (1, 1, 1, 0.3)


def test_habits_survive_a_function_that_refuses_a_soldier_over_the_budget():
    def root(outcomes, values, mine, theirs):
        return mine[0] + math.sqrt(BUDGET - sum(mine)), theirs[0] + math.sqrt(BUDGET - sum(theirs))

    gains = blotto.one_more_soldier(crowd(root, 20)).gain
    assert gains[["free", "paid"]].isna().tolist() == [True, False]


def optional(outcomes, values, bonus=1, ties="split"): ...


@functools.wraps(thrift)
def wrapped(*arguments): ...


@functools.wraps(thrift)
def narrowed(outcomes, values): ...


@dataclasses.dataclass
class Unhashable:
    def __call__(self, outcomes, values, mine, theirs):
        return mine[0], theirs[0]


def test_only_a_function_that_needs_four_arguments_sees_the_soldiers():
    blind = [
        None,
        optional,
        narrowed,
        blotto.Race(),
        lambda *both: 0,
        functools.partial(thrift, mine=0, theirs=0),
    ]
    seeing = [thrift, wrapped, Unhashable(), functools.partial(lambda k, o, v, a, b, more=1: 0, 2)]
    assert not any(blotto.Rules(scoring=function).sees_soldiers for function in blind)
    assert all(blotto.Rules(scoring=function).sees_soldiers for function in seeing)
    assert blotto.score([7, 0, 0], crowd(Unhashable())).points == 7
    assert not matches.more_never_hurts(crowd(Unhashable()).rules)


@pytest.mark.parametrize(
    ("scoring", "cause"),
    [
        (lambda o, v, a, b: (a[0] + 1, b[0]), r"alike, but \d+-\d+-\d+ against \d+-\d+-\d+ scores"),
        (lambda o, v, a, b: (a[0] >= b[0], a[0] < b[0]), "alike"),
        (lambda o, v, a, b: (math.nan, 0), r"for \d+-\d+-\d+ against .* finite"),
        (lambda o, v, a, b: ("1", "1"), "both sides' points"),
        (lambda o, v, a, b: (1 / a[0], 1 / b[0]), r"0-\d+-\d+ .*ZeroDivisionError"),
    ],
)
def test_a_faulty_function_is_refused_with_the_plans(scoring, cause):
    with pytest.raises(ValueError, match=cause):
        blotto.standings(crowd(scoring, 3))


def rare_faults(outcomes, values, mine, theirs):
    if mine[0] + theirs[0] == 1 and mine[1] + theirs[1] == 777:
        return math.inf, math.inf
    return 1.0 if mine[0] == 2 and theirs[1] == 777 else 0.0, 0.0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "cause"), [(1, "for 1-0-0 against 0-777-0. .*finite"), (2, "2-0-0 against 0-777-0")]
)
def test_a_fault_that_the_sample_misses_is_named_when_it_is_met(first, cause):
    rules = blotto.Rules([1, 2, 3], 1000, scoring=rare_faults)
    assert matches.slow_scoring_notice(rules) is None
    with pytest.raises(ValueError, match=cause):
        blotto.standings(blotto.Field([[first, 0, 0], [0, 777, 0]], rules))
