"""`solve_blotto`: solve a game of shapes, adding best responses until there are none left to add."""

import dataclasses
import itertools
import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NoReturn

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook._core.jobs import progress
from gamesbook.equilibrium.exact.checker import check_blotto
from gamesbook.equilibrium.game.armies import magnitude
from gamesbook.equilibrium.game.mixes import Mix
from gamesbook.equilibrium.game.rules import Game, Payoff, totals
from gamesbook.equilibrium.matrix.payoffs import over_one_denominator
from gamesbook.equilibrium.matrix.program import Floats, Program
from gamesbook.equilibrium.matrix.solver import Solution, solve_integers

MAX_SHAPES = 6000
MAX_SHAPES_OF_FEW = 2500  # with three castles or fewer, equilibria use far more of the shapes
_FEW = 50  # so few shapes are all taken at once
_CLOSE = 1e-9  # far above the rounding error of a float payoff, which is scaled to lie between -1 and 1


@checked
@dataclasses.dataclass(frozen=True)
class BlottoSolution:
    """An equilibrium of a Blotto game, certified by `check_blotto`.

    Attributes
    ----------
    game : Game
        The game.
    value
        The payoff that the first army can guarantee on average, and that the enemy can hold it to.
    row : Mix
        The first army's mix of allocations. ``row.sample(seed=...)`` draws a plan.
    column : Mix
        The enemy's.
    row_shapes : Mix
        The first army's mix of shapes. Shuffling it gives `row`.
    column_shapes : Mix
        The enemy's.
    """

    game: Game
    value: Fraction
    row: Mix = dataclasses.field(repr=False)
    column: Mix = dataclasses.field(repr=False)
    row_shapes: Mix
    column_shapes: Mix


def solve_blotto(
    soldiers: int, enemy: int, values: Iterable[float], payoff: Payoff = "sign"
) -> BlottoSolution:
    """Return a Blotto game's exact value and an equilibrium, certified against every allocation.

    The arguments are those of `Game`. A game may have other equilibria too; see `extreme_equilibria`.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.solve_blotto(6, 5, [1, 1, 1]).value
    Fraction(4, 9)
    >>> equilibrium.solve_blotto(6, 5, [1, 2, 3], payoff="margin").value
    Fraction(201, 215)
    """
    return solve_game(Game(soldiers, enemy, values, payoff))


def solve_game(game: Game) -> BlottoSolution:
    """Do as `solve_blotto`."""
    if not is_solvable(game):
        _refuse(game)
    mine, theirs = _Side(game), _Side(game.swapped())
    found = _solve_shapes(mine, theirs)
    shapes = enemy_shapes = mine.mix(found.row)
    row = column = game.shuffled(shapes)
    if game.soldiers != game.enemy:  # equal armies can share one mix
        enemy_shapes = theirs.mix(found.column)
        column = theirs.game.shuffled(enemy_shapes)
    solution = BlottoSolution(game, found.value * game.unit, row, column, shapes, enemy_shapes)
    check_blotto(game, solution.value, solution.row, solution.column)
    return solution


def is_solvable(game: Game) -> bool:
    """Say whether `game` is within the limits of `solve_blotto`."""
    return all(army.can_be_listed and army.shape_count <= _most_shapes(game) for army in game._armies)


def _most_shapes(game: Game) -> int:
    return MAX_SHAPES if len(game.values) > 3 else MAX_SHAPES_OF_FEW


def _refuse(game: Game) -> NoReturn:
    army = max(game._armies, key=lambda each: each.soldiers)
    size = f"{magnitude(army.allocation_count)} allocations"
    if army.can_be_listed:
        size += f" in {army.shape_count:,} shapes, and the limit is {_most_shapes(game):,} shapes"
    instead = "approximate_blotto" if game.payoff == "sign" else "solve_points"
    raise ValueError(
        f"This game is too large to solve exactly: {army.soldiers:,} soldiers on {len(game.values)} castles "
        f"have {size}. Use equilibrium.{instead} for an approximate solution."
    )


class _Side:
    """The shapes that one army has taken up so far, and how each does against every shape of the other's."""

    def __init__(self, game: Game) -> None:
        self.game, (self.army, self.other) = game, game._armies
        self.most = 1 if game.payoff == "sign" else sum(game.whole_values)
        self.chosen: list[int] = []
        self.totals = np.zeros((0, len(self.other.shapes)), np.int64)
        self.averages = np.zeros(self.totals.shape)  # scaled to lie between -1 and 1

    def take(self, shapes: list[int]) -> Floats:
        """Add `shapes`, and return their new rows of `averages`."""
        if not shapes:
            return self.averages[:0]
        sizes = self.army.sizes[shapes]
        sums = totals(self.game, self.army.members(shapes), sizes, self.other.shapes)
        averages = sums / sizes[:, None] / self.most
        self.chosen += shapes
        self.totals, self.averages = np.vstack([self.totals, sums]), np.vstack([self.averages, averages])
        return averages

    def likely_replies(self, chances: Floats, taken: list[int]) -> list[int]:
        """Return the enemy's best shapes against `chances`, if they do better than those `taken`."""
        scores = chances @ self.averages
        best = np.argsort(scores, kind="stable")[: 10 + len(taken) // 10]
        return list(best[scores[best] < scores[taken].min() - _CLOSE].tolist())

    def exact_replies(self, chances: tuple[Fraction, ...], value: Fraction, taken: list[int]) -> list[int]:
        """Return the enemy's shapes, beyond those `taken`, that hold `chances` below `value`."""
        if len(taken) == len(self.other.shapes):
            return []
        scores = np.array(chances, dtype=float) @ self.averages
        near = np.setdiff1d(
            np.flatnonzero(scores < float(value) / self.most + _CLOSE), taken
        )  # floats dismiss the clear cases
        each = [
            chance / size for chance, size in zip(chances, self.army.sizes[self.chosen].tolist(), strict=True)
        ]
        (needed, *weights), _ = over_one_denominator([value, *each])
        nets = np.array(weights, dtype=object) @ self.totals[:, near].astype(object)
        return list(near[nets < needed].tolist())

    def mix(self, chances: tuple[Fraction, ...]) -> Mix:
        """Return `chances` as a mix of shapes, in the army's order."""
        order = np.argsort(self.chosen)
        return Mix(self.army.shapes[self.chosen][order], [chances[i] for i in order])


def _solve_shapes(mine: _Side, theirs: _Side) -> Solution:
    """Return an equilibrium, over the shapes that the sides end up with, that no other shape can upset."""
    program = Program()
    rows, columns = (
        list(range(0, count, 1 + count // _FEW)) for count in (len(mine.army.shapes), len(theirs.army.shapes))
    )
    for _ in progress(itertools.count(), "Adding best responses"):
        program.add_rows(2 + mine.take(rows)[:, theirs.chosen])
        program.add_columns(2 - theirs.take(columns)[:, mine.chosen])
        if rough := program.solve():
            rows, columns = (
                theirs.likely_replies(rough[1], mine.chosen),
                mine.likely_replies(rough[0], theirs.chosen),
            )
            if rows or columns:
                continue
        sizes = mine.army.sizes[mine.chosen].astype(object)
        scale = math.lcm(*sizes)
        payoffs = mine.totals[:, theirs.chosen] * (scale // sizes)[:, None]
        scaled = solve_integers(payoffs.tolist(), program.basis() if rough else None)
        found = Solution(scaled.value / scale, scaled.row, scaled.column)
        rows, columns = (
            theirs.exact_replies(found.column, -found.value, mine.chosen),
            mine.exact_replies(found.row, found.value, theirs.chosen),
        )
        if not rows and not columns:
            break
    return found
