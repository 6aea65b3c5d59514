"""One roll: what each side loses, by counting every way that the dice can fall."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook.risk.rules import CLASSIC, Rules, as_rules


@checked
@dataclass(frozen=True)
class Roll:
    """The outcomes of one roll. ``counts[i]`` is the number of ways for the attacker to lose i armies.

    The defender loses the rest of the `pairs`.
    """

    attacker_dice: int
    defender_dice: int
    counts: tuple[int, ...]

    @property
    def pairs(self) -> int:
        """The number of dice compared, which is the number of armies that fall."""
        return len(self.counts) - 1

    @property
    def total(self) -> int:
        """The number of ways that the dice can fall."""
        return sum(self.counts)

    @property
    def probabilities(self) -> tuple[Fraction, ...]:
        """The chance that the attacker loses 0, 1, 2 and so on."""
        return tuple(Fraction(count, self.total) for count in self.counts)

    @property
    def attacker_losses(self) -> Fraction:
        """The attacker's expected losses."""
        return Fraction(sum(lost * count for lost, count in enumerate(self.counts)), self.total)

    @property
    def defender_losses(self) -> Fraction:
        """The defender's expected losses."""
        return self.pairs - self.attacker_losses


def roll(attacker_dice: int = 3, defender_dice: int = 2, *, rules: Rules | str = CLASSIC) -> Roll:
    """Return the number of ways in which one roll can have each outcome.

    `rules` gives the faces, ties and bonuses; its limits on dice do not apply.

    Examples
    --------
    >>> from gamesbook import risk
    >>> risk.roll(3, 2).counts
    (2890, 2611, 2275)
    >>> print(risk.roll(1, 1).probabilities[0])
    5/12
    """
    rules = replace(as_rules(rules), attacker_dice=attacker_dice, defender_dice=defender_dice)
    _, ways, outcomes = given_attack(rules.attacker_dice, rules.defender_dice, rules)
    return Roll(rules.attacker_dice, rules.defender_dice, tuple((ways @ outcomes).tolist()))


def pairs_lost(attack: NDArray[np.int64], defence: NDArray[np.int64], rules: Rules) -> NDArray[np.bool_]:
    """Say which pairs the attacker loses. The last axis of each holds equally many dice, highest first."""
    lead = attack - defence
    lead[..., 0] += rules.attacker_bonus - rules.defender_bonus
    return np.asarray(lead <= 0 if rules.ties == "defender" else lead < 0)


@lru_cache(maxsize=256)
def sorted_rolls(dice: int, faces: int, keep: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the distinct values of the highest `keep` of `dice` dice, and the ways to roll each."""
    ways: Counter[tuple[int, ...]] = Counter()
    for values in combinations_with_replacement(range(faces, 0, -1), dice):
        ways[values[:keep]] += math.factorial(dice) // math.prod(
            map(math.factorial, Counter(values).values())
        )
    return np.array(list(ways), dtype=np.int64), np.array(list(ways.values()), dtype=np.int64)


def given_attack(
    attacker_dice: int, defender_dice: int, rules: Rules, keep: int = 1
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Return the attacker's distinct rolls, the ways to roll each, and counts of its losses as [roll, lost].

    Rolls differ in the dice that are compared, or in their highest `keep` if that is more.
    """
    pairs = min(attacker_dice, defender_dice)
    attacks, ways = sorted_rolls(attacker_dice, rules.faces, max(pairs, keep))
    defences, defence_ways = sorted_rolls(defender_dice, rules.faces, pairs)
    outcomes = [
        np.bincount(pairs_lost(each[:pairs], defences, rules).sum(axis=1), defence_ways, pairs + 1)
        for each in attacks
    ]
    return attacks, ways, np.array(outcomes, dtype=np.int64)


@lru_cache(maxsize=64)
def all_rolls(rules: Rules) -> dict[tuple[int, int], Roll]:
    """Return the roll of each pairing that `rules` allows."""
    pairings = product(range(1, rules.attacker_dice + 1), range(1, rules.defender_dice + 1))
    return {(a, d): roll(a, d, rules=rules) for a, d in pairings}


@lru_cache(maxsize=64)
def chances(rules: Rules) -> NDArray[np.float64]:
    """Return the kernels' table of probabilities: [attacker's dice, defender's dice, attacker's losses]."""
    table = np.zeros(
        (rules.attacker_dice + 1, rules.defender_dice + 1, min(rules.attacker_dice, rules.defender_dice) + 1)
    )
    for (a, d), each in all_rolls(rules).items():
        table[a, d, : each.pairs + 1] = each.probabilities
    return table
