import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import risk_reference as reference
from hypothesis import given
from scipy.stats import chisquare

from gamesbook import risk

PUBLISHED = {
    (1, 1): (15, 21),
    (2, 1): (125, 91),
    (3, 1): (855, 441),
    (1, 2): (55, 161),
    (2, 2): (295, 420, 581),
    (3, 2): (2890, 2611, 2275),
    (3, 3): (6420, 10017, 12348, 17871),
}


@pytest.mark.parametrize(("dice", "counts"), PUBLISHED.items())
def test_published_counts_and_real_dice(dice, counts):
    roll = risk.roll(*dice)
    assert (roll.counts, roll.total) == (counts, 6 ** sum(dice))
    rng = random.Random(0)
    thrown = Counter(
        reference.losses(*([rng.randint(1, 6) for _ in range(n)] for n in dice), risk.CLASSIC)[0]
        for _ in range(10_000)
    )
    expected = [10_000 * float(p) for p in roll.probabilities]
    assert chisquare([thrown[lost] for lost in range(len(counts))], expected).pvalue > 0.001


@given(reference.rules)
def test_every_pairing_matches_brute_force(rules):
    table = risk.roll_table(rules)
    assert len(table.groupby(["attacker_dice", "defender_dice"])) == rules.attacker_dice * rules.defender_dice
    for row in table.itertuples():
        expected = reference.roll(row.attacker_dice, row.defender_dice, rules)
        assert (
            row.fraction
            == Fraction(row.count, row.of)
            == expected.get((row.attacker_loses, row.defender_loses), 0)
        )


@pytest.mark.slow
def test_the_largest_roll_is_counted_exactly():
    forward, mirror = risk.roll(10, 10), risk.roll(10, 10, rules="zombies")
    assert forward.total == 6**20
    assert forward.counts == mirror.counts[::-1]


def test_independence_gives_the_known_wrong_answer():
    joint = risk.comparisons(3, 2).to_numpy()
    assert (joint[0, 0], joint[0, 1] + joint[1, 0], joint[1, 1]) == risk.roll(3, 2).probabilities
    naive = np.outer(joint.sum(axis=1), joint.sum(axis=0)).astype(float)
    assert [naive[0, 0], naive[0, 1] + naive[1, 0], naive[1, 1]] == pytest.approx(
        [0.286, 0.506, 0.207], abs=1e-3
    )
    # The highest pair alone is a contest of the best of three against the best of two.
    highest = [
        max(a) > max(d) for a in reference.throws(3, risk.CLASSIC) for d in reference.throws(2, risk.CLASSIC)
    ]
    assert joint[0].sum() == Fraction(sum(highest), len(highest))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"attacker_dice": 0}, "attacker_dice must be at least 1"),
        ({"defender_dice": 11}, "limit is 10"),
        ({"faces": 1}, "faces must be at least 2"),
        ({"faces": 6.5}, "whole number"),
        ({"faces": 100}, "sorted ways"),
        ({"ties": "nobody"}, "'nobody'"),
        ({"defender_bonus": -1}, "defender_bonus"),
    ],
)
def test_impossible_rules_name_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        risk.Rules(**options)
