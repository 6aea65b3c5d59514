import random

import numpy as np
import pytest
import risk_reference as reference
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import risk

routes = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=1, max_size=3)


def test_published_campaigns():
    short = risk.campaign(20, [3, 4, 5])
    assert (short.win_probability, short.expected_survivors) == pytest.approx(
        (0.9188018299209, 9.3315290695664), rel=1e-13
    )
    # Norvig's risk.ipynb counts the army that stays, so his 72 is our 71.
    long = risk.campaign(71, [22, 8, 2, 2, 2, 7, 1, 1, 3, 1, 2, 3, 5, 1])
    assert long.win_probability == pytest.approx(0.8105485936352178, rel=1e-13)


@given(st.integers(0, 12), routes, reference.rules, st.integers(0, 4))
def test_campaign_matches_recursion(attackers, route, rules, retreat_at):
    territories, garrisons = map(list, zip(*route, strict=True))
    result = risk.campaign(
        attackers, territories, garrison=garrisons[:-1], rules=rules, retreat_at=retreat_at
    )
    for stage, row in result.stages.iterrows():
        wins = reference.campaign(attackers, territories[:stage], garrisons, rules, retreat_at)
        assert row["take"] == pytest.approx(float(sum(wins.values())), rel=1e-12, abs=0)
        if stage < len(route):
            fewest = garrisons[stage - 1] + (retreat_at if territories[stage] else 0)
            assert result.stages.reach[stage + 1] == pytest.approx(
                float(sum(p for a, p in wins.items() if a > fewest))
            )
    assert result.survivors.to_dict() == pytest.approx({a: float(p) for a, p in wins.items()})


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "attackers"), [("classic", 3000), ("classic", 1500), ("capital", 4000)])
def test_a_large_campaign_matches_its_first_battle_and_a_table(rules, attackers):
    second = risk.win_table(attackers, 2800, rules=rules, retreat_at=5)[2800].to_numpy()
    first = risk.battle(attackers, 500, rules=rules, retreat_at=5).survivors
    expected = first.to_numpy() @ second[np.maximum(first.index - 7, 0)]
    assert expected > 1e-290
    result = risk.campaign(attackers, [500, 2800], garrison=7, rules=rules, retreat_at=5)
    assert result.win_probability == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("attackers", "territories", "rules", "retreat_at"),
    [
        (10, [10], risk.CLASSIC, 0),
        (10, [10], risk.CAPITAL, 0),
        (30, [80], risk.ZOMBIES, 0),
        (20, [3, 4, 5], risk.CLASSIC, 0),
        (14, [3, 4], risk.Rules(faces=8, defender_bonus=1), 3),
    ],
)
def test_both_simulations_agree_with_the_exact_answer(attackers, territories, rules, retreat_at):
    exact = risk.campaign(attackers, territories, rules=rules, retreat_at=retreat_at)
    rng = random.Random(0)
    plain = np.array([reference.play(rng, attackers, territories, rules, retreat_at) for _ in range(4000)])
    trials = risk.simulate(attackers, territories, 50_000, rules=rules, retreat_at=retreat_at)
    for survivors in (plain, (trials.attackers * trials.won).to_numpy()):
        won, p = survivors[survivors > 0], exact.win_probability
        assert len(won) / len(survivors) == pytest.approx(p, abs=4 * np.sqrt(p * (1 - p) / len(survivors)))
        assert won.mean() == pytest.approx(exact.expected_survivors, abs=4 * won.std() / np.sqrt(len(won)))


def test_a_simulation_repeats_for_its_seed():
    assert risk.simulate(9, [4, 4], 200, seed=1).equals(risk.simulate(9, [4, 4], 200, seed=1))
    assert not risk.simulate(9, [4, 4], 200, seed=1).equals(risk.simulate(9, [4, 4], 200, seed=2))


def test_likely_survivors_hold_the_share_promised():
    result = risk.campaign(20, [3, 4, 5])
    low, high = result.likely_survivors(0.8)
    given_a_win = result.survivors / result.win_probability
    assert given_a_win.loc[: low - 1].sum() <= 0.1 < given_a_win.loc[:low].sum()
    assert given_a_win.loc[high + 1 :].sum() <= 0.1 < given_a_win.loc[high:].sum()


def test_published_even_chance():
    assert risk.armies_needed(1000, 0.5) == 855


@given(routes, st.sampled_from([0.01, 0.37, 0.8, 0.99]), reference.rules, st.integers(0, 3))
def test_armies_needed_is_the_first_army_that_suffices(route, target, rules, retreat_at):
    territories = [defenders for defenders, _ in route]
    terms = {"rules": rules, "retreat_at": retreat_at}
    enough = (
        a for a in range(40) if risk.campaign(a, territories, **terms).win_probability >= target - 1e-15
    )
    if (expected := next(enough, None)) is not None:
        assert risk.armies_needed(territories, target, **terms) == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: risk.campaign(5, []), "at least one territory"),
        (lambda: risk.campaign(5, [1, -1]), "defenders must be at least 0"),
        (lambda: risk.campaign(5, "345"), "whole number"),
        (lambda: risk.campaign(5, [1] * 101), "100 territories"),
        (lambda: risk.campaign(5, [1, 1, 1], garrison=[1]), "2 here"),
        (lambda: risk.armies_needed(5, 80), "between 0 and 1"),
        (lambda: risk.armies_needed(5, 1), "between 0 and 1"),
        (lambda: risk.armies_needed(1, rules=risk.Rules(defender_bonus=5)), "cannot lose"),
        (lambda: risk.armies_needed(2_000_000, rules="capital"), "more than 2,000,000"),
        (lambda: risk.simulate(10_000, 10_000, 10**6), "trials"),
    ],
)
def test_bad_campaigns_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
