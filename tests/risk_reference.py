"""Risk in plain Python, sharing no code with the package, and random rules to compare them on."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st

from gamesbook import risk

rules = st.sampled_from(list(risk.PRESETS.values())) | st.builds(
    risk.Rules,
    attacker_dice=st.integers(1, 4),
    defender_dice=st.integers(1, 3),
    faces=st.integers(2, 4),
    ties=st.sampled_from(["defender", "attacker"]),
    attacker_bonus=st.sampled_from([0, 0, 1, 4]),
    defender_bonus=st.sampled_from([0, 0, 1, 4]),
)


def losses(attack, defence, rules):
    """Return what the attacker and the defender lose with these dice."""
    attack, defence = sorted(attack), sorted(defence)
    attack[-1] += rules.attacker_bonus
    defence[-1] += rules.defender_bonus
    lost = killed = 0
    while attack and defence:
        mine, theirs = attack.pop(), defence.pop()
        if mine > theirs or (mine == theirs and rules.ties == "attacker"):
            killed += 1
        else:
            lost += 1
    return lost, killed


def throws(dice, rules):
    return list(product(range(1, rules.faces + 1), repeat=dice))


@cache
def roll(attacker_dice, defender_dice, rules):
    ways = Counter(
        losses(a, d, rules) for a in throws(attacker_dice, rules) for d in throws(defender_dice, rules)
    )
    return {outcome: Fraction(count, ways.total()) for outcome, count in ways.items()}


@cache
def battle(a, d, rules, retreat_at):
    """Return the chance of each ending, and the expected rolls, by recursion."""
    if d == 0 or a <= retreat_at:
        return {(a, d): Fraction(1)}, Fraction(0)
    endings, rounds = Counter(), Fraction(1)
    for (lost, killed), chance in roll(
        min(a, rules.attacker_dice), min(d, rules.defender_dice), rules
    ).items():
        later, more = battle(a - lost, d - killed, rules, retreat_at)
        endings.update({ending: chance * p for ending, p in later.items()})
        rounds += chance * more
    return dict(endings), rounds


@cache
def wins(a, d, rules, retreat_at, reserve, rounds):
    """Return the chance of winning with each number left, holding back in all three ways."""
    if d == 0:
        return {a: Fraction(1)} if a > 0 else {}
    total = Counter()
    if a > retreat_at and a > reserve and rounds != 0:
        dice = min(a - reserve, rules.attacker_dice), min(d, rules.defender_dice)
        for (lost, killed), chance in roll(*dice, rules).items():
            later = wins(a - lost, d - killed, rules, retreat_at, reserve, rounds and rounds - 1)
            total.update({left: chance * p for left, p in later.items()})
    return dict(total)


def stages(a, route, *terms):
    """Yield the chances of `wins` for each (defenders, garrison, rules) of a route."""
    armies = {a: 1}
    for defenders, garrison, rules in route:
        total = Counter()
        for army, chance in armies.items():
            total.update({left: chance * p for left, p in wins(army, defenders, rules, *terms).items()})
        yield dict(total)
        armies = {left - garrison: chance for left, chance in total.items()}


def campaign(a, territories, garrisons, rules, retreat_at):
    """Return the chance of taking every territory with each number left."""
    wins = {
        left: p for (left, d), p in battle(a, territories[0], rules, retreat_at)[0].items() if left and not d
    }
    if len(territories) == 1:
        return wins
    total = Counter()
    for left, chance in wins.items():
        onward = campaign(max(left - garrisons[0], 0), territories[1:], garrisons[1:], rules, retreat_at)
        total.update({survivors: chance * p for survivors, p in onward.items()})
    return dict(total)


def play(rng, a, territories, rules, retreat_at=0):
    """Throw real dice through a campaign with garrisons of one. Return the survivors, or 0 for a failure."""
    for number, d in enumerate(territories):
        a -= number > 0
        while d and a > retreat_at:
            attack = [rng.randint(1, rules.faces) for _ in range(min(a, rules.attacker_dice))]
            defence = [rng.randint(1, rules.faces) for _ in range(min(d, rules.defender_dice))]
            lost, killed = losses(attack, defence, rules)
            a, d = a - lost, d - killed
        if d:
            return 0
    return a
