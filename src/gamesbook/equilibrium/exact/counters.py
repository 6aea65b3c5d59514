"""What an opponent who knows your strategy can do to it, exactly."""

import dataclasses
from fractions import Fraction
from typing import Any

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook.blotto.proof.knapsack import best_plans
from gamesbook.equilibrium.exact.solver import solve_game
from gamesbook.equilibrium.game.armies import magnitude
from gamesbook.equilibrium.game.mixes import Mix, Plan
from gamesbook.equilibrium.game.rules import Game, as_game, weighted_totals

MAX_MATCHES = 10**10  # plans x replies
MAX_PRODUCTS = 10**8  # distinct probabilities x replies; each is a product of Python integers


@checked
@dataclasses.dataclass(frozen=True)
class Counter:
    """The enemy's best reply to a strategy.

    Attributes
    ----------
    plan
        A best reply.
    worst_case
        The strategy's average payoff against it.
    """

    plan: Plan
    worst_case: Fraction


def best_counter(strategy: Any, game: Game) -> Counter:
    """Return the enemy's best reply to a plan or a mix. For the other side, pass ``game.swapped()``.

    A single plan, or any mix under the margin payoff, is answered by dynamic programming, so the game may be
    large. Otherwise every reply is tried, and of equally good ones the first in ``game.allocations()`` is taken.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> game = equilibrium.Game(6, 6, [1, 1, 1])
    >>> equilibrium.best_counter(game.shuffled((3, 3, 0)), game)
    Counter(plan=(4, 1, 1), worst_case=Fraction(-1, 3))
    """
    mix, enemy = as_game(game).check(strategy), game._armies[1]
    if game.payoff == "margin" or len(mix) == 1:
        plan = _most_points(mix, game)
        return Counter(plan, game.score(mix, plan))
    if enemy.can_be_listed:
        replies = enemy.shapes if _is_shuffled(mix, game) else enemy.allocations
        if (
            len(replies) * len(mix) <= MAX_MATCHES
            and len(replies) * len(set(mix.whole_weights)) <= MAX_PRODUCTS
        ):
            nets, total = weighted_totals(game, mix, replies)
            return Counter(tuple(replies[nets.argmin()].tolist()), game.unit * Fraction(nets.min(), total))
    raise ValueError(
        f"There are too many matches to try: {len(mix):,} plans against {magnitude(enemy.allocation_count)} replies. "
        "Use equilibrium.scan, which goes much further, or equilibrium.attack to search for a counter."
    )


def exploitability(strategy: Any, game: Game) -> Fraction:
    """Return how far below the value of the game the best counter holds a plan or a mix. Equilibria get 0.

    Between equal armies the value is 0. Otherwise the game is solved first.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> game = equilibrium.Game(6, 6, [1, 1, 1])
    >>> print(equilibrium.exploitability(game.allocations(), game))
    9/28
    >>> print(equilibrium.exploitability(game.shuffled((4, 2, 0)), game))
    0
    """
    worst_case = best_counter(strategy, game).worst_case
    return (0 if game.soldiers == game.enemy else solve_game(game).value) - worst_case


def _most_points(mix: Mix, game: Game) -> Plan:
    """Each castle pays on its own, so the enemy's best margin is a knapsack problem."""
    weights = mix.whole_weights
    crowd = np.zeros((len(game.values), max(game.soldiers, game.enemy) + 1), dtype=object)
    for castle, sent in enumerate(mix.plans.T):
        np.add.at(crowd[castle], sent, weights)
    half_points = (2 * crowd.cumsum(axis=1) - crowd) * np.array(game.whole_values, dtype=object)[:, None]
    (plan,), _ = best_plans(half_points[::-1, : game.enemy + 1], 1, lambda: None)
    return tuple(map(int, plan[::-1]))  # reversed, so that ties favour the first castles


def _is_shuffled(mix: Mix, game: Game) -> bool:
    """Say whether `mix` treats equal castles alike, so that a reply's order among them does not matter."""
    army = game._armies[0]
    if not army.can_be_listed or (mix.plans.sum(axis=1) < game.soldiers).any():
        return False
    pairs = set(zip(army.shape_numbers(mix.plans), mix.whole_weights, strict=True))
    shapes = list({shape for shape, _ in pairs})
    return len(pairs) == len(shapes) and int(army.sizes[shapes].sum()) == len(mix)
