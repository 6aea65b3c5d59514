import _thread
import signal
import threading
from fractions import Fraction
from itertools import product

import blotto_reference as reference
import joblib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import blotto
from gamesbook.blotto import matches
from gamesbook.blotto.proof import branching, plateau, problem, solver


def brute_force(field, weights=None):
    """Return the best margin and every plan that sends all the soldiers and reaches it."""
    rules, opponents = field.rules, field.plans.tolist()
    weights = [Fraction(str(weight)) for weight in weights or [1] * len(opponents)]
    heads = (
        head
        for head in product(range(rules.soldiers + 1), repeat=rules.castles - 1)
        if sum(head) <= rules.soldiers
    )
    nets = {
        plan: sum(
            weight * reference.outcome(plan, other, rules.values)
            for other, weight in zip(opponents, weights, strict=True)
        )
        for plan in ((*head, rules.soldiers - sum(head)) for head in heads)
    }
    best = max(nets.values())
    return best / sum(weights), {plan for plan, net in nets.items() if net == best}


@pytest.mark.slow
@given(reference.fields(most_soldiers=7), st.booleans(), st.data())
@settings(max_examples=100)
def test_the_whole_set_of_optima_matches_brute_force(field, weighted, data):
    each = st.sampled_from([0, 1, 3, 0.1, 0.25, 40_000])
    weights = (
        data.draw(st.lists(each, min_size=len(field), max_size=len(field)).filter(any)) if weighted else None
    )
    margin, optima = brute_force(field, weights)
    result = blotto.best_response(blotto.Field(field.plans, field.rules, weights=weights))
    assert sorted(result.plans) == sorted(optima)
    assert (result.proved, result.complete, result.more) == (True, True, False)
    assert result.bound == result.record.margin == pytest.approx(float(margin))


@pytest.mark.slow
@given(reference.fields(most_soldiers=7), st.integers(1, 6))
def test_branch_and_bound_needs_no_help_and_says_when_there_are_more(field, max_plans):
    margin, optima = brute_force(field)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "_climb", lambda proof, n_jobs: None)
        patch.setattr(plateau, "spread", lambda plans, net, *_: (dict.fromkeys(plans), net))
        result = blotto.best_response(field, max_plans=max_plans)
    assert result.proved
    assert result.record.margin == pytest.approx(float(margin))
    assert set(result.plans) <= optima
    assert len(set(result.plans)) == len(result.plans) == min(len(optima), max_plans)
    assert result.more == (len(optima) > max_plans) != result.complete


@pytest.mark.slow
@pytest.mark.parametrize(("castles", "soldiers"), [(3, 900), (6, 30)])
def test_games_that_take_many_waves_match_scoring_every_plan(castles, soldiers):
    rules = blotto.Rules(range(2, castles + 2), soldiers)
    field = blotto.Field(blotto.random_plans(rules, 150, seed=1), rules)
    plans = blotto.all_plans(rules)
    nets = sum(np.sign(np.sign(plans - other) @ np.array(rules.values)) for other in field.plans)
    result = blotto.best_response(field)
    assert set(result.plans) == set(map(tuple, plans[nets == nets.max()].tolist()))


def nets_of(plans, field):
    """The net of each plan, by the package's plain NumPy scorer."""
    pairs = zip(field.plans, field.whole_weights, strict=True)
    return sum(weight * matches.payoffs(plans, other, field.rules) for other, weight in pairs)


@pytest.mark.slow
@given(
    st.sampled_from([(1, 9), (2, 300), (3, 126), (3, 127), (5, 14), (17, 3), (35, 2)]),
    st.sampled_from([{}, {"ranking": "wins"}, {"scoring": blotto.RunBonus(2, 3)}]),
    st.sampled_from([1, 3, 10**6]),
    st.integers(0, 1000),
)
@settings(max_examples=40)
def test_dropping_settled_opponents_at_every_chance_loses_no_plan(size, options, effort, seed):
    (castles, soldiers), rng = size, np.random.default_rng(seed)
    rules = blotto.Rules(rng.integers(1, 4, castles).tolist(), soldiers, **options if castles < 9 else {})
    field = blotto.Field(blotto.random_plans(rules, 200, seed), rules, weights=rng.integers(4, size=200))
    laid_out = problem.prepare(field, lambda: None)._replace(wide_gap=0)
    boxes, need, found = laid_out.everything, -(10**9), set()
    while len(boxes):
        boxes, plans, net, _ = branching.explore(boxes, laid_out, need, 20 * effort)
        need, found = net, (found if net == need else set()) | set(map(tuple, plans.tolist()))
    plans = blotto.all_plans(rules)
    nets = nets_of(plans, field)
    assert (need, found) == (nets.max(), set(map(tuple, plans[nets == nets.max()].tolist())))


@pytest.fixture(scope="module")
def proof_of_round_1(round_1):
    return blotto.best_response(round_1)


@pytest.mark.slow
def test_round_1_has_exactly_the_two_published_optima(proof_of_round_1):
    assert set(proof_of_round_1.plans) == {
        (0, 6, 7, 12, 12, 21, 3, 32, 3, 4),
        (0, 6, 7, 12, 12, 21, 3, 31, 3, 5),
    }
    assert proof_of_round_1.complete


@pytest.mark.slow
def test_round_2_has_exactly_the_published_optimum(round_2):
    result = blotto.best_response(round_2)
    assert (result.plans, result.record, result.complete) == (
        ((0, 0, 12, 0, 2, 23, 4, 5, 32, 22),),
        blotto.Record(792, 10, 129),
        True,
    )


@pytest.mark.slow
@pytest.mark.parametrize("checks", [0, 3, 9, 19, 35, 50, 80])
def test_the_bound_is_true_wherever_the_search_is_cut_off(round_1, proof_of_round_1, monkeypatch, checks):
    allowed = iter(range(checks))

    def interrupt(self):
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    monkeypatch.setattr(solver.Proof, "check_the_time", interrupt)
    monkeypatch.setattr(solver.Descent, "_probe", lambda self: None)  # so that it makes the easier claims too
    result = blotto.best_response(round_1)
    assert not result.proved
    assert result.record == blotto.score(result.plans[0], round_1)
    assert result.record.margin <= proof_of_round_1.bound <= result.bound <= 1


@pytest.mark.slow
def test_a_time_limit_and_ctrl_c_end_a_hopeless_proof():
    rules = blotto.Rules(range(10, 30), 200)
    field = blotto.Field(blotto.random_plans(rules, 500, sampling="by_value"), rules)
    assert not blotto.best_response(field, time_limit=0.3).proved
    heard = []

    def interrupt(*_):
        heard.append(True)
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        threading.Timer(1, _thread.interrupt_main).start()
        result = blotto.best_response(field, time_limit=120)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert heard
    assert not result.proved
    assert result.record.margin < result.bound


def test_a_small_field_returns_a_capped_list_with_a_safe_plan_first(round_1):
    field = round_1.subset(range(100, 1300, 100))
    result = blotto.best_response(field, max_plans=500)
    leads = np.sign(np.array(result.plans)[:, None] - field.plans) @ np.arange(1, 11)
    assert (result.proved, result.more, result.bound, len(set(result.plans))) == (True, True, 1, 500)
    assert leads.min() > 0
    assert leads[0].min() == leads.min(axis=1).max() > np.median(leads.min(axis=1))


@pytest.mark.slow
def test_the_result_does_not_depend_on_the_workers(round_1):
    field = round_1.subset(range(0, 1387, 9))
    alone = blotto.best_response(field, max_plans=3, n_jobs=1)
    with joblib.parallel_config(backend="loky", n_jobs=2):
        assert blotto.best_response(field, max_plans=3) == alone


@pytest.mark.parametrize("options", [{"time_limit": -1}, {"time_limit": "1"}, {"max_plans": 0}])
def test_bad_settings_are_refused(round_1, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        blotto.best_response(round_1, **options)
