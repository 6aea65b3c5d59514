"""The Riddler's game, and the mix for it that ships."""

from gamesbook import stored
from gamesbook.equilibrium.game.mixes import Mix
from gamesbook.equilibrium.game.rules import Game

RIDDLER = Game(100, 100, range(1, 11))


def riddler_mix() -> Mix:
    """Return the stored approximate equilibrium for winning the Riddler's war: 100 soldiers, castles worth 1 to 10.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> (plan,) = equilibrium.riddler_mix().sample(seed=2026)
    >>> len(plan), sum(plan)
    (10, 100)
    """
    table, _ = stored.load("equilibrium-mix")
    return Mix([[int(sent) for sent in plan.split("-")] for plan in table["plan"]], table["weight"])
