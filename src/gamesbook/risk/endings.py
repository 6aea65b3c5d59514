"""How a battle ends, in time linear in the armies.

While both sides have all their dice, rolls are independent and alike, so the losses after n of them are a
power of one roll's polynomial. Of its coefficients only about sqrt(n) are within the range of a float.
Repeated squaring jumps to the last roll at which neither side can yet be short of dice. About sqrt(n)
more rolls then carry that band over the edge, and the rest is a narrow strip. Each stage is linear.

The only approximation is to drop chances below 10 ** -digits. With the default, what is dropped is too
small for a float. Chances are scaled up meanwhile, so that none underflows on the way.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from gamesbook.risk import _kernels
from gamesbook.risk._kernels import Floats
from gamesbook.risk.rolls import chances
from gamesbook.risk.rules import ALL_DIGITS, Rules

_SCALE = 2.0**510  # a product of two scaled chances still fits


@dataclass(frozen=True)
class Endings:
    """The chance of each ending.

    ``wins[a]`` is for a win with a attackers left, and ``stops[a - floor, d]`` for the attack
    ending with a attackers and d defenders. `rolls` is the expected number of rolls.
    """

    wins: Floats
    stops: Floats
    floor: int
    rolls: float


def certain(attackers: int) -> Floats:
    """Return the distribution that is sure to have this many attackers."""
    start = np.zeros(attackers + 1)
    start[attackers] = 1
    return start


def fight(
    start: Floats, defenders: int, rules: Rules, retreat_at: int, digits: float = ALL_DIGITS
) -> Endings:
    """Fight with ``start[a]`` as the chance of having a attackers. It must be zero up to `retreat_at`."""
    table, cutoff = chances(rules), math.exp(math.log(_SCALE) - digits * math.log(10))
    pairs = table.shape[2] - 1
    fewest = max(rules.attacker_dice, retreat_at + 1)  # the fewest attackers that roll all their dice
    floor = max(retreat_at + 1 - pairs, 0)  # the fewest that can be left
    few_attackers = np.zeros((fewest - floor, defenders + 1))
    few_defenders = np.zeros((rules.defender_dice, len(start)))
    rolls = 0.0
    if defenders < rules.defender_dice:
        few_defenders[defenders] = start * _SCALE
    else:
        short = start[floor:fewest]
        few_attackers[: len(short), defenders] = short * _SCALE
        if len(sizes := fewest + np.flatnonzero(start[fewest:])):
            least, most = int(sizes[0]), int(sizes[-1])
            jump, lowest, band = _jump(
                table[-1, -1], least - fewest, defenders - rules.defender_dice, digits, cutoff
            )
            rolls = jump * start[fewest:].sum() * _SCALE
            for top in range(most, max(most - pairs, least - 1), -1):
                weights = start[least : top + 1][::-pairs].copy()
                armies, lowest_left = top + defenders - pairs * jump, defenders - pairs * jump + lowest
                rolls += _kernels.sweep(
                    weights,
                    armies,
                    band,
                    lowest_left,
                    table,
                    fewest,
                    floor,
                    cutoff,
                    few_attackers,
                    few_defenders,
                )
    rolls += _kernels.finish(few_attackers, few_defenders, table, retreat_at, floor, cutoff)

    for d in range(1, min(rules.defender_dice, defenders + 1)):
        stopped = few_defenders[d, floor:fewest]
        few_attackers[: len(stopped), d] = stopped
    # One roll's chances add up to 1 only to rounding. Rescaling the total takes out that drift.
    total = few_defenders[0].sum() + few_attackers.sum()
    factor = start.sum() / total if total else 0.0
    return Endings(few_defenders[0] * factor, few_attackers * factor, floor, rolls * factor)


def _jump(
    roll: Floats, spare_attackers: int, spare_defenders: int, digits: float, cutoff: float
) -> tuple[int, int, Floats]:
    """Return a number of rolls that the spare armies outlast, and the attacker's losses: the least, and chances."""
    pairs, mean = len(roll) - 1, float(roll @ np.arange(len(roll)))

    def too_many(n: int) -> bool:
        reach = pairs * math.sqrt(n * digits * math.log(10) / 2)  # by Hoeffding's inequality
        worst = (min(pairs * n, n * rate + reach) for rate in (mean, pairs - mean))
        return next(worst) > spare_attackers or next(worst) > spare_defenders

    count = bisect_left(range(spare_attackers + spare_defenders + 2), True, key=too_many) - 1
    lowest, band = 0, np.array([_SCALE])
    for bit in f"{count:b}":
        lowest, band = 2 * lowest, _kernels.square(band)
        if bit == "1":
            band = np.convolve(band, roll).astype(float)
        band *= _SCALE / band.sum()  # or rounding errors in the total would double with each squaring
        kept = np.flatnonzero(band >= cutoff)
        lowest, band = lowest + int(kept[0]), band[kept[0] : kept[-1] + 1]
    # The bound puts anything outside these limits below the cutoff; make sure of it.
    first = max(pairs * count - spare_defenders - lowest, 0)
    return count, lowest + first, band[first : spare_attackers - lowest + 1]
