"""All the equilibria of a small Blotto game, as the corners of a polytope."""

from gamesbook.equilibrium.game.mixes import Mix
from gamesbook.equilibrium.game.rules import Game, as_game
from gamesbook.equilibrium.matrix.extremes import check_size, extreme_strategies


def extreme_equilibria(game: Game) -> list[Mix]:
    """Return the corners of the first army's equilibria that shuffle equal castles, as mixes of shapes.

    Examples
    --------
    >>> from gamesbook import equilibrium
    >>> game = equilibrium.Game(6, 6, [1, 1, 1])
    >>> for mix in equilibrium.extreme_equilibria(game):
    ...     print(mix)
    <Mix: 1 of 4-2-0>
    <Mix: 3/7 of 4-1-1, 3/7 of 3-3-0, 1/7 of 2-2-2>
    <Mix: 1/3 of 4-1-1, 1/3 of 3-3-0, 1/3 of 3-2-1>
    """
    check_size(max(army.shape_count for army in as_game(game)._armies))
    return [Mix(game.shapes(), corner) for corner in extreme_strategies(game.matrix(shapes=True))]
