from collections import Counter
from functools import cache
from itertools import product

import pytest
import risk_reference as reference
from hypothesis import given
from hypothesis import strategies as st

from gamesbook import risk


def test_published_values():
    result = risk.best_defence(10, 10)
    assert (result.best, result.rule_of_thumb) == pytest.approx((0.4529244262154, 0.4561202760681), abs=1e-13)


@given(st.integers(0, 5), st.integers(0, 4), reference.rules, st.integers(0, 2))
def test_best_defence_matches_a_search_over_real_dice(attackers, defenders, rules, retreat_at):
    @cache
    def answer(attack, dice):
        return Counter(reference.losses(attack, defence, rules) for defence in reference.throws(dice, rules))

    def after(a, d, attack, dice):
        ways = answer(tuple(sorted(attack)), dice)
        return sum(n * value(a - lost, d - killed) for (lost, killed), n in ways.items()) / ways.total()

    @cache
    def value(a, d):
        if d == 0 or a <= retreat_at:
            return float(d == 0 and a > 0)
        attacks = reference.throws(min(a, rules.attacker_dice), rules)
        options = range(1, min(d, rules.defender_dice) + 1)
        return sum(min(after(a, d, attack, dice) for dice in options) for attack in attacks) / len(attacks)

    result = risk.best_defence(attackers, defenders, rules=rules, retreat_at=retreat_at)
    assert result.best == pytest.approx(value(attackers, defenders))
    assert result.best <= min(result.rule_of_thumb, result.all_dice) + 1e-12
    for row in result.choices.to_dict("records"):
        chosen = after(attackers, defenders, row["roll"], row["best"])
        assert chosen == pytest.approx(row[f"with {row['best']}"])
        assert chosen == pytest.approx(min(chance for name, chance in row.items() if name.startswith("with")))


def test_a_rule_of_thumb_that_never_fires_is_the_ordinary_battle():
    assert risk.best_defence(12, 9, high_die=7).rule_of_thumb == pytest.approx(risk.win_probability(12, 9))


@given(
    st.integers(0, 20), st.integers(1, 4), st.integers(0, 6), reference.rules, st.integers(0, 2), st.data()
)
def test_best_split_matches_trying_every_split(attackers, territories, spare, rules, retreat_at, data):
    garrison = data.draw(st.lists(st.integers(0, 3), min_size=territories - 1, max_size=territories - 1))
    terms = {"garrison": garrison, "rules": rules, "retreat_at": retreat_at}
    splits = [
        each for each in product(range(1, spare + 2), repeat=territories) if sum(each) == territories + spare
    ]
    chances = {split: risk.campaign(attackers, split, **terms).win_probability for split in splits}
    result = risk.best_split(attackers, territories + spare, territories, **terms)
    assert result.win_probability == pytest.approx(min(chances.values()), rel=1e-11, abs=0)
    assert chances[result.defenders] == pytest.approx(result.win_probability, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: risk.best_defence(10**5, 10**5), "limit for choosing dice"),
        (lambda: risk.best_split(10, 2, 3), "cannot hold 3"),
        (lambda: risk.best_split(10**4, 20, 3), "limit is 300"),
        (lambda: risk.best_split(300, 300, 42), "limit is 50,000,000"),
    ],
)
def test_limits(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_choices_stay_right_when_the_attackers_chance_rounds_to_one():
    sure = risk.best_defence(200, 5)
    assert sure.best == pytest.approx(1, abs=1e-12)
    assert sure.choices.best[sure.choices.roll == (6, 6)].item() == 1
    assert sure.choices.best[sure.choices.roll == (1, 1)].item() == 2


def test_best_split_stays_right_when_the_attackers_chance_rounds_to_one():
    def holds(split):
        return 1 - sum(reference.campaign(95, split, [1], risk.CLASSIC, 0).values())

    assert holds((3, 3)) < 1e-16
    assert risk.best_split(95, 6, 2).defenders == max(((n, 6 - n) for n in range(1, 6)), key=holds)
