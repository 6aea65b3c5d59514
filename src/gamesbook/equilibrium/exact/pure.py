"""What can and cannot be done without randomising: cycles of plans, pure bounds, and the army that cannot lose."""

import bisect
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.jobs import progress
from gamesbook.blotto.rules import MAX_SOLDIERS
from gamesbook.equilibrium.game import kernels
from gamesbook.equilibrium.game.armies import Army
from gamesbook.equilibrium.game.mixes import Plan
from gamesbook.equilibrium.game.rules import Game, as_game
from gamesbook.equilibrium.matrix.payoffs import exact_matrix


def beats(game: Game) -> NDArray[np.bool_]:
    """Return whether each of ``game.allocations()`` beats each other. The armies must be equal."""
    if as_game(game).soldiers != game.enemy:
        raise ValueError(
            f"Plans can beat each other in a ring only if the armies are equal, not {game.soldiers} and {game.enemy}."
        )
    return np.array([[payoff.numerator > 0 for payoff in row] for row in game.matrix()])


def unbeaten_plans(game: Game) -> list[Plan]:
    """Return the allocations that no other beats. Between equal armies, each is an equilibrium all by itself.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.unbeaten_plans(equilibrium.Game(3, 3, [1, 5]))
    [(0, 3)]
    """
    wins, plans = beats(game), game.allocations()
    return [plans[k] for k in np.flatnonzero(~wins.any(axis=0))]


def beat_triangles(game: Game) -> Iterator[tuple[Plan, Plan, Plan]]:
    """Return an iterator over the rings of three allocations in which each beats the next, every ring once.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> next(equilibrium.beat_triangles(equilibrium.Game(6, 6, [1, 1, 1])))
    ((5, 1, 0), (1, 0, 5), (0, 5, 1))
    """
    wins, plans = beats(game), game.allocations()
    return (
        (plans[first], plans[first + second], plans[first + third])
        for first, later in ((i, wins[i:, i:]) for i in range(len(plans)))
        for second, third in np.argwhere(later[0, :, None] & later & later[:, 0]).tolist()
    )


def count_beat_triangles(game: Game) -> int:
    """Return the number of `beat_triangles`, without listing them.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.count_beat_triangles(equilibrium.Game(6, 6, [1, 1, 1]))
    180
    """
    wins = beats(game).astype(float)
    return int((wins @ wins * wins.T).sum()) // 3


def pure_bounds(game: Any) -> tuple[Fraction, Fraction]:
    """Return the first player's best payoff if they must show their choice first, and if the other must.

    `game` is a `Game` or a matrix. Its value lies between the two, and equals both if there is a best move.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.pure_bounds(equilibrium.Game(6, 6, [1, 1, 1]))
    (Fraction(-1, 1), Fraction(1, 1))
    """
    if isinstance(game, Game):
        return _safest(game)[1], -_safest(game.swapped())[1]
    matrix = exact_matrix(game)
    return max(map(min, matrix)), min(map(max, zip(*matrix, strict=True)))


def sure_win(enemy: int, values: Iterable[float]) -> Plan:
    """Return a plan with as few soldiers as possible that beats every allocation of `enemy` soldiers.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> equilibrium.sure_win(6, [1, 1, 1])
    (3, 3, 3)
    """
    game = Game(enemy, enemy, values)
    safest = cache(lambda extra: _safest(Game(game.enemy + extra, game.enemy, game.values)))
    extras = range(MAX_SOLDIERS - game.enemy + 1)
    most = (
        bisect.bisect(
            extras, False, key=lambda extra: not Army(game.enemy + extra, game.whole_values).can_be_listed
        )
        - 1
    )
    enough = 0
    while enough > most or safest(enough)[1] <= 0:
        if enough >= most:
            raise ValueError(
                f"An army that is sure to beat {game.enemy:,} soldiers on {len(game.values)} castles has too many "
                "allocations to search. Try fewer soldiers or castles."
            )
        enough = min(enough + 1 + enough // 2, most)
    plan: Plan = safest(bisect.bisect(range(enough), False, key=lambda extra: safest(extra)[1] > 0))[0]
    return plan


def _safest(game: Game) -> tuple[Plan, Fraction]:
    """Return the plan that does best against an enemy who knows it, and its payoff."""
    shapes, values = game._armies[0].shapes, np.array(game.whole_values)
    step = 1 + 10**8 // (len(values) * (game.enemy + 1))
    firsts = progress(range(0, len(shapes), step), "Trying plans")
    leads = np.concatenate([kernels.worst_leads(shapes[i : i + step], values, game.enemy) for i in firsts])
    best = np.sign(leads.max()) if game.payoff == "sign" else leads.max()
    return tuple(shapes[leads.argmax()].tolist()), game.unit * int(best)
