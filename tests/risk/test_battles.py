from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
import risk_reference as reference
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import risk

small = st.integers(0, 9)


def endings(result):
    return {(row.attackers, row.defenders): row.probability for row in result.outcomes.itertuples()}


@pytest.mark.parametrize(
    ("a", "d", "chance"), [(2, 1, Fraction(1955, 2592)), (3, 2, Fraction(6610505, 10077696))]
)
def test_published_fractions(a, d, chance):
    assert risk.win_probability(a, d, exact=True) == chance


@pytest.mark.parametrize(
    ("a", "d", "rules", "chance"),
    [
        (10, 10, "classic", "0.5675928721351"),
        (100, 100, "classic", "0.8243628661250"),
        (861, 1000, "classic", "0.5597910395112"),
        (85_300, 100_000, "classic", "0.4632895615124"),
        (10, 10, "capital", "0.1902475829922"),
        (300, 800, "zombies", "0.88973326"),
    ],
)
def test_published_chances(a, d, rules, chance):
    expected = pytest.approx(float(chance), abs=10.0 ** (2 - len(chance)), rel=0)
    assert risk.win_probability(a, d, rules=rules) == expected
    assert risk.battle(a, d, rules=rules).win_probability == expected


def test_published_losses():
    result = risk.battle(10, 10)
    assert (result.attacker_losses, result.defender_losses) == pytest.approx(
        (7.3077995114690, 8.2370470042685), rel=1e-13
    )


@given(small, small, reference.rules, st.integers(0, 5))
def test_every_method_matches_recursion(a, d, rules, retreat_at):
    expected, rounds = reference.battle(a, d, rules, retreat_at)
    win = sum(p for (left, standing), p in expected.items() if left and not standing)
    terms = {"rules": rules, "retreat_at": retreat_at}

    exact = risk.battle(a, d, exact=True, **terms)
    assert (endings(exact), exact.rounds, exact.win_probability) == (expected, rounds, win)
    assert exact.attacker_losses == sum(p * (a - left) for (left, _), p in expected.items())
    assert exact.defender_losses == sum(p * (d - standing) for (_, standing), p in expected.items())
    assert isinstance(exact.win_probability, Fraction)

    floats = risk.battle(a, d, **terms)
    assert endings(floats) == pytest.approx(
        {ending: float(p) for ending, p in expected.items()}, rel=1e-12, abs=0
    )
    assert floats.rounds == pytest.approx(float(rounds), rel=1e-12)
    for chance in (
        floats.survivors.sum(),
        risk.win_probability(a, d, **terms),
        risk.win_table(9, 9, **terms).loc[a, d],
    ):
        assert chance == pytest.approx(float(win), rel=1e-12, abs=0)

    chain = risk.markov_chain(a, d, **terms)
    settled = np.linalg.matrix_power(chain.to_frame().to_numpy(), a + d)[0]
    assert chain.states[0] == (a, d)
    assert chain.matrix.sum(axis=1) == pytest.approx(1)
    assert dict(
        zip(chain.states[chain.transient :], settled[chain.transient :], strict=True)
    ) == pytest.approx(endings(floats))


@given(st.integers(1, 2500), st.integers(1, 2500), reference.rules, st.sampled_from([0, 0, 1, 2, 7, 400]))
def test_the_linear_method_keeps_the_tables_relative_accuracy(a, d, rules, retreat_at):
    column = risk.win_table(a, d, rules=rules, retreat_at=retreat_at)[d]
    # Also the longest shot that a float can hold.
    for attackers in {a, min(int(column.searchsorted(1e-300)), a)}:
        chance = risk.win_probability(attackers, d, rules=rules, retreat_at=retreat_at)
        assert chance == pytest.approx(column[attackers], rel=1e-11, abs=1e-310)


def test_a_far_tail_after_a_long_jump():
    table = risk.win_table(4500, 6500)
    attackers = int(table[6500].searchsorted(1e-298))
    assert 1e-298 < table.loc[attackers, 6500] < 1e-296
    for a in (attackers, 3500, 4500):
        assert risk.win_probability(a, 6500) == pytest.approx(table.loc[a, 6500], rel=1e-11, abs=0)


@pytest.mark.parametrize(("a", "d", "retreat_at"), [(300, 40, 0), (40, 300, 0), (250, 250, 100)])
def test_every_ending_of_a_large_battle_matches_fractions(a, d, retreat_at):
    exact, floats = (risk.battle(a, d, exact, retreat_at=retreat_at) for exact in (True, False))
    assert sum(exact.outcomes.probability) == 1
    assert endings(floats) == pytest.approx(
        {ending: float(p) for ending, p in endings(exact).items()}, rel=1e-12, abs=0
    )
    assert floats.rounds == pytest.approx(float(exact.rounds), rel=1e-12)


def diagonal_of_the_win_table(total):
    """Return the chance of winning with a attackers against total - a defenders, for every a."""
    rolls = {
        (a, d): [(*k, float(p)) for k, p in reference.roll(a, d, risk.CLASSIC).items()]
        for a in (1, 2, 3)
        for d in (1, 2)
    }
    back = {1: np.zeros(1)}
    for t in range(1, total + 1):
        now = np.zeros(t + 1)
        now[t] = 1
        if t > 4:
            now[3 : t - 1] = sum(p * back[2][3 - lost : t - 1 - lost] for lost, _, p in rolls[3, 2])
        for a in {1, 2, t - 1} & set(range(1, t)) if t < 6 else (1, 2, t - 1):
            now[a] = sum(
                p * back[lost + killed][a - lost] for lost, killed, p in rolls[min(a, 3), min(t - a, 2)]
            )
        back = {1: now, 2: back[1]}
    return back[1]


@pytest.mark.slow
@pytest.mark.parametrize("a", [853_000, 802_000], ids=["close", "far tail"])
def test_a_million_defenders_against_forty_digit_arithmetic(a):
    d, left = 1_000_000, 20_000
    rounds = (a + d - left) // 2
    onward = diagonal_of_the_win_table(left)
    # The coefficients of (2890 + 2611 x + 2275 x^2) ^ rounds obey a three-term recurrence. Battles that end
    # before then are 11 standard deviations out.
    with localcontext(prec=40, Emin=-(10**8)):
        before, chance, total = 0, (Decimal(2890) / 7776) ** rounds, 0
        for lost in range(a):
            if a - lost <= left:
                total += chance * Decimal(onward[a - lost])
            following = (2611 * (rounds - lost) * chance + 2275 * (2 * rounds - lost + 1) * before) / (
                2890 * (lost + 1)
            )
            before, chance = chance, following
    assert total > 1e-300
    assert risk.win_probability(a, d) == pytest.approx(float(total), rel=1e-10, abs=0)
    assert risk.battle(a, d).win_probability == pytest.approx(float(total), rel=1e-10, abs=0)


@pytest.mark.parametrize(("a", "d"), [(10**6, 7), (7, 10**6)])
def test_a_huge_army_against_a_small_one_loses_as_a_merely_large_one_does(a, d):
    huge, large = risk.battle(a, d), risk.battle(min(a, 400), min(d, 400), exact=True)
    assert huge.win_probability == pytest.approx(float(a > d))
    for measure in ("attacker_losses", "defender_losses", "rounds"):
        assert getattr(huge, measure) == pytest.approx(float(getattr(large, measure)), rel=1e-10)


def test_zero_armies():
    assert [risk.win_probability(a, d) for a, d in ((5, 0), (0, 5), (0, 0))] == [1, 0, 0]
    assert endings(risk.battle(5, 0)) == {(5, 0): 1}


def test_a_retreat_can_come_one_army_late():
    assert {a for a, d in endings(risk.battle(10, 10, retreat_at=4)) if d} == {3, 4}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: risk.win_probability(-1, 3), "attackers must be at least 0"),
        (lambda: risk.win_probability(3, 2.5), "defenders must be a whole number"),
        (lambda: risk.win_probability("3", 2), "whole number"),
        (lambda: risk.win_probability(float("nan"), 2), "whole number"),
        (lambda: risk.win_probability(10**9, 2), "limit is 2,000,000"),
        (lambda: risk.win_probability(501, 2, exact=True), "500 armies"),
        (lambda: risk.win_probability(3, 2, rules="capitol"), "classic, capital, zombies"),
        (lambda: risk.win_probability(3, 2, "capital"), "rules by name"),
        (lambda: risk.battle(3, 2, retreat_at=-1), "retreat_at"),
        (lambda: risk.win_table(10**5, 10**5), "win_probability"),
        (lambda: risk.markov_chain(1000, 1000), "limit is 300,000"),
    ],
)
def test_bad_battles_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
