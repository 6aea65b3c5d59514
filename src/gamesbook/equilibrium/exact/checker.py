"""The check of a claimed Blotto equilibrium, as `matrix.checker` does it. Nothing here knows how a solver works."""

import functools
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from gamesbook._core.jobs import progress
from gamesbook.equilibrium.game.rules import Game, as_game
from gamesbook.equilibrium.matrix.checker import CertificateError, whole_weights
from gamesbook.equilibrium.matrix.payoffs import exact

Plan = tuple[int, ...]


def check_blotto(
    game: Game, value: Fraction, row: Mapping[Plan, Fraction], column: Mapping[Plan, Fraction]
) -> None:
    """Return None if two mixes of allocations are an equilibrium worth `value`, or else raise `CertificateError`.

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
    weights, total = whole_weights(mix.values(), player)
    weighted, values = dict(zip(mix, weights, strict=True)), game.whole_values
    for plan in weighted:
        whole = isinstance(plan, Sequence) and all(
            isinstance(sent, int | np.integer) and sent >= 0 for sent in plan
        )
        if not whole or len(plan) != len(values) or sum(map(int, plan)) > game.soldiers:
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
