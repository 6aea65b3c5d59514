"""A Blotto game between two armies, and its payoffs."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._core.jobs import progress
from gamesbook.blotto.rules import MAX_SOLDIERS, Rules, whole_proportions
from gamesbook.equilibrium.game import kernels
from gamesbook.equilibrium.game.armies import Army, Table, magnitude
from gamesbook.equilibrium.game.mixes import Mix, Plan
from gamesbook.equilibrium.matrix.payoffs import MAX_CELLS

_MAX_POINTS = 2**31 - 1  # so that a total over every listed allocation fits an int64

Payoff = Literal["sign", "margin"]


@dataclass(frozen=True, init=False)
class Game:
    """Two armies, each divided in secret among the same castles, or battlefields. Whoever sends more to one takes it.

    Parameters
    ----------
    soldiers
        The army of the first player, whose payoffs these are.
    enemy
        The other army.
    values : list of float
        The points of each castle, none negative. Decimals and fractions are added up exactly.
    payoff
        "margin" is points won less points lost. "sign" is 1 for a win, 0 for a draw and -1 for a loss.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> game = equilibrium.Game(6, 6, [1, 1, 1])
    >>> len(game.allocations()), len(game.shapes())
    (28, 7)
    >>> game.score((3, 3, 0), game.shuffled((4, 1, 1)))
    Fraction(-1, 3)
    """

    soldiers: int
    enemy: int
    values: tuple[float, ...]
    payoff: Payoff

    def __init__(self, soldiers: int, enemy: int, values: Iterable[float], payoff: Payoff = "sign") -> None:
        if not isinstance(payoff, str) or payoff not in ("sign", "margin"):
            raise ValueError(f"payoff must be 'sign' or 'margin', not {payoff!r}.")
        vars(self).update(
            soldiers=whole_number(soldiers, "soldiers", 0, MAX_SOLDIERS),
            enemy=whole_number(enemy, "enemy", 0, MAX_SOLDIERS),
            values=Rules(values).values,
            payoff=payoff,
        )
        if sum(self.whole_values) > _MAX_POINTS:
            raise ValueError("The castles' values have too many digits to add up exactly. Round them.")

    @cached_property
    def whole_values(self) -> tuple[int, ...]:
        """The smallest whole numbers in the proportions of `values`."""
        return whole_proportions(self.values)

    @cached_property
    def unit(self) -> Fraction:
        """The payoff that one of those whole points stands for; 1 under the sign payoff."""
        largest, one = whole_proportions([max(self.values), 1])
        return Fraction(1) if self.payoff == "sign" else Fraction(largest, one * max(self.whole_values))

    @cached_property
    def _armies(self) -> tuple[Army, Army]:
        mine = Army(self.soldiers, self.whole_values)
        return mine, mine if self.enemy == self.soldiers else Army(self.enemy, self.whole_values)

    def swapped(self) -> "Game":
        """Return the game as the enemy sees it."""
        if self.enemy == self.soldiers:
            return self
        game = Game(self.enemy, self.soldiers, self.values, self.payoff)
        vars(game)["_armies"] = self._armies[::-1]  # so that neither is listed twice
        return game

    def allocations(self) -> list[Plan]:
        """Return the first army's plans that send every soldier, one shape after another."""
        return list(map(tuple, self._armies[0].allocations.tolist()))

    def shapes(self) -> list[Plan]:
        """Return the allocations that send equal castles their soldiers in descending order. The rest reorder them."""
        return list(map(tuple, self._armies[0].shapes.tolist()))

    def shuffled(self, strategy: Any) -> Mix:
        """Return the mix that draws a plan from `strategy`, then shuffles it among equal castles."""
        mix, army = self.check(strategy), self._armies[0]
        if (mix.plans.sum(axis=1) < self.soldiers).any():
            raise ValueError(f"A plan to be shuffled must send all {self.soldiers:,} soldiers.")
        shapes = army.shape_numbers(mix.plans)
        sizes = army.sizes[shapes]
        each = [share / size for share, size in zip(mix.values(), sizes.tolist(), strict=True)]
        return Mix(army.members(shapes), np.repeat(np.array(each, dtype=object), sizes))

    def check(self, strategy: Any) -> Mix:
        """Return a plan or a mix of plans as a `Mix`, or raise ValueError if the first army cannot play it."""
        mix = strategy if isinstance(strategy, Mix) else Mix(strategy)
        if mix.plans.shape[1] != len(self.values):
            raise ValueError(
                f"A plan needs {len(self.values)} numbers, one a castle, not {mix.plans.shape[1]}."
            )
        largest = mix.plans[mix.plans.sum(axis=1).argmax()]
        if largest.sum() > self.soldiers:
            raise ValueError(
                f"The plan {tuple(largest.tolist())} sends {largest.sum():,} soldiers, of only {self.soldiers:,}."
            )
        return mix

    @checked
    def matrix(self, shapes: bool = False) -> list[list[Fraction]]:
        """Return the payoff of each of the first army's allocations against each of the enemy's.

        With ``shapes``, return the average payoff of each shuffled shape against each.
        """
        mine, theirs = self._armies
        counts = [army.shape_count if shapes else army.allocation_count for army in self._armies]
        if counts[0] * counts[1] > MAX_CELLS:
            raise ValueError(
                f"That matrix has {magnitude(counts[0])} x {magnitude(counts[1])} payoffs, but the limit is "
                f"{MAX_CELLS:,}. solve_blotto does not need it."
            )
        sizes = mine.sizes if shapes else np.ones(counts[0], np.int64)
        sums = totals(self, mine.allocations, sizes, theirs.shapes if shapes else theirs.allocations)
        payoffs = cache(lambda total, size: self.unit * Fraction(total, size))
        return [
            [payoffs(total, size) for total in row]
            for row, size in zip(sums.tolist(), sizes.tolist(), strict=True)
        ]

    def score(self, strategy: Any, other: Any) -> Fraction:
        """Return the exact average payoff of the first army's `strategy` against the enemy's `other`."""
        mine, theirs = self.check(strategy), self.swapped().check(other)
        weights = theirs.whole_weights
        nets, total = weighted_totals(self, mine, theirs.plans)
        return self.unit * Fraction(int(nets @ weights), total * sum(weights))


def as_game(game: Any) -> Game:
    """Return `game`, or raise ValueError if it is something else."""
    if not isinstance(game, Game):
        raise ValueError(f"game must be a Game, such as Game(6, 6, [1, 1, 1]), not {game!r:.60}.")
    return game


def totals(game: Game, plans: Table, sizes: Table, opponents: Table) -> Table:
    """Return the total payoff, in `Game.unit`, of each run of `sizes` plans against each of `opponents`."""
    dtype = kernels.narrowest(game.whole_values, max(game.soldiers, game.enemy))
    mine, troops = (np.array(table, dtype, order="C") for table in (plans, opponents.T))
    return kernels.totals(mine, sizes, troops, np.array(game.whole_values, dtype), game.payoff == "sign")


def weighted_totals(game: Game, mix: Mix, opponents: Table) -> tuple[NDArray[np.object_], int]:
    """Return the payoff of `mix` against each of `opponents`, in `Game.unit`, as numerators and one denominator."""
    weights = mix.whole_weights
    levels, which, sizes = np.unique(weights, return_inverse=True, return_counts=True)
    plans, step = mix.plans[np.argsort(which)], int(np.clip(10**9 // mix.plans.size, 64, 4096))
    firsts = range(0, len(opponents), step)
    nets = [
        levels @ totals(game, plans, sizes, opponents[i : i + step]).astype(object)
        for i in progress(firsts, "Scoring")
    ]
    return np.concatenate(nets), sum(weights)
