"""Checks of a claimed equilibrium, by multiplying and adding. Nothing here knows how a solver works.

If one player's mix gets at least `value` against every reply, and the other's concedes at most `value`,
then neither can do better by any mix at all. So a certificate that passes is a proof.
"""

import functools
import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from gamesbook._jobs import progress
from gamesbook.equilibrium.game import Game, as_game
from gamesbook.equilibrium.matrices import exact, exact_matrix

Plan = tuple[int, ...]


class CertificateError(ValueError):
    """A claimed equilibrium is not one. The message says where it fails."""


def check_matrix(rows: Any, value: Fraction, row: Sequence[Fraction], column: Sequence[Fraction]) -> None:
    """Raise `CertificateError` unless `row` and `column` are an equilibrium of the matrix, worth `value`.

    Examples
    --------
    >>> half = Fraction(1, 2)
    >>> check_matrix([[1, -1], [-1, 1]], 0, [half, half], [half, half])
    >>> check_matrix([[1, -1], [-1, 1]], 0, [1, 0], [half, half])
    Traceback (most recent call last):
    gamesbook.equilibrium.checker.CertificateError: The row player's mix gets -1 against column 2, not 0.
    """
    matrix, value = exact_matrix(rows), exact(value, "The value")
    sides = ("row", row, list(zip(*matrix, strict=True)), "column", 1), ("column", column, matrix, "row", -1)
    for player, mix, replies, other, sign in sides:
        if len(mix) != len(replies[0]):
            raise CertificateError(f"There are {len(mix):,} probabilities for {len(replies[0]):,} {player}s.")
        weights, total = _whole_weights(mix, player)
        for number, payoffs in enumerate(replies, start=1):
            unit = math.lcm(*{payoff.denominator for payoff in payoffs})
            whole = (payoff.numerator * (unit // payoff.denominator) for payoff in payoffs)
            average = Fraction(sum(map(operator.mul, weights, whole)), total * unit)
            if sign * average < sign * value:
                raise CertificateError(
                    f"The {player} player's mix gets {sign * average} against {other} {number}, not {sign * value}."
                )


def check_blotto(
    game: Game, value: Fraction, row: Mapping[Plan, Fraction], column: Mapping[Plan, Fraction]
) -> None:
    """Raise `CertificateError` unless the two mixes of allocations are an equilibrium of `game`, worth `value`.

    Each mix is held against every allocation of the other army. Where it has verified that swapping two equal
    castles leaves the mix unchanged, it scores just one of two replies that differ by that swap.
    """
    value = exact(value, "The value")
    if not isinstance(row, Mapping) or not isinstance(column, Mapping):
        raise CertificateError("Each mix must be a dictionary from plans to probabilities.")
    for army in as_game(game)._armies:
        army.check_size()
    _check_guarantee(game, row, value, "row")
    if (game.enemy, -value) != (
        game.soldiers,
        value,
    ) or column is not row:  # or else it is the very same check
        _check_guarantee(game.swapped(), column, -value, "column")


def _check_guarantee(game: Game, mix: Mapping[Plan, Fraction], value: Fraction, player: str) -> None:
    weights, total = _whole_weights(mix.values(), player)
    weighted, values = dict(zip(mix, weights, strict=True)), game.whole_values
    for plan in weighted:
        whole = all(isinstance(sent, int | np.integer) and sent >= 0 for sent in plan)
        if len(plan) != len(values) or not whole or sum(map(int, plan)) > game.soldiers:
            raise CertificateError(f"The {player} player's plan {plan} is not a legal one.")

    plans = sorted(weighted, key=weighted.__getitem__)  # plans of one weight are added up together
    firsts = [i for i, plan in enumerate(plans) if not i or weighted[plan] != weighted[plans[i - 1]]]
    levels, troops = [weighted[plans[i]] for i in firsts], np.array(plans, np.int64).T

    @functools.cache
    def leads(castle: int, sent: int) -> Any:
        return (values[castle] * np.sign(troops[castle] - sent)).astype(np.min_scalar_type(-sum(values) - 1))

    needed = math.ceil(value * total / game.unit)
    for reply in progress(_replies(game.enemy, _twins(weighted, values)), "Checking"):
        lead = sum(leads(castle, sent) for castle, sent in enumerate(reply))
        sums = np.add.reduceat(np.sign(lead) if game.payoff == "sign" else lead, firsts, dtype=np.int64)
        net = sum(map(operator.mul, levels, sums.tolist()))
        if net < needed:
            average = game.unit * Fraction(net, total)
            raise CertificateError(f"The {player} player's mix gets {average} against {reply}, not {value}.")


def _twins(mix: Mapping[Plan, int], values: Sequence[int]) -> list[int | None]:
    """For each castle, return the last equal castle before it, if swapping the two leaves `mix` unchanged."""
    twins: list[int | None] = [None] * len(values)
    for castle, value in enumerate(values):
        if earlier := [f for f in range(castle) if values[f] == value]:
            order = list(range(len(values)))
            order[castle], order[earlier[-1]] = earlier[-1], castle
            swap = operator.itemgetter(*order)
            if all(mix.get(swap(plan), 0) == weight for plan, weight in mix.items()):
                twins[castle] = earlier[-1]
    return twins


def _replies(soldiers: int, twins: Sequence[int | None], start: Plan = ()) -> Iterator[Plan]:
    """Yield the allocations that send no castle more than its twin. Keeping soldiers at home never helps."""
    twin = twins[len(start)]
    most = soldiers if twin is None else min(soldiers, start[twin])
    if len(start) < len(twins) - 1:
        for sent in range(most + 1):
            yield from _replies(soldiers - sent, twins, (*start, sent))
    elif most == soldiers:
        yield (*start, soldiers)


def _whole_weights(probabilities: Iterable[Fraction], player: str) -> tuple[list[int], int]:
    """Return a distribution as whole numbers and their total."""
    ratios = [
        (p if type(p) is Fraction else exact(p, "A probability")).as_integer_ratio() for p in probabilities
    ]
    total = math.lcm(*{denominator for _, denominator in ratios})
    weights = [numerator * (total // denominator) for numerator, denominator in ratios]
    if min(weights, default=0) < 0:
        raise CertificateError(f"The {player} player has a negative probability.")
    if sum(weights) != total:
        raise CertificateError(
            f"The {player} player's probabilities total {Fraction(sum(weights), total)}, not 1."
        )
    return weights, total
