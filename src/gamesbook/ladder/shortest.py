"""The shortest win, with both players' help."""

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook.ladder._engine.states import States
from gamesbook.ladder.positions import Position
from gamesbook.ladder.rules import Game


def shortest_win(
    game: Game | Position,
    player: int | None = None,
    *,
    max_states: int = 10_000_000,
    time_limit: float | None = None,
) -> Position | None:
    """Return the end of a shortest game that is won, if both players and any dice help to make it short.

    The search is breadth first and stops at the first win, so the game may be far too large to `solve`.

    Parameters
    ----------
    game : Game or Position
        The game, or a position to play on from.
    player : int or None
        Who must win: 0 for the first player, 1 for the second, or None for either.
    max_states : int
        Raise `TooLarge` on finding more states than this. Its ``plies`` were too few for a win.
    time_limit : float or None
        Raise `TooLarge` after this many seconds. Compiling counts, but is not interrupted; nor is one call of a rule.

    Returns
    -------
    Position or None
        The final position, with all the moves in its ``history``. None proves that there is no such win.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> ladder.shortest_win(ladder.game("tic_tac_toe"), player=1).history
    (0, 1, 2, 4, 3, 7)
    """
    wanted = (1, -1) if player is None else ((-1) ** whole_number(player, "player", 0, 1),)
    graph = States(game, max_states, time_limit)

    def search() -> Position | None:
        for first, last in graph.explore():
            if len(wins := np.flatnonzero(np.isin(graph.results(first, last), wanted))):
                return graph.reach(first + int(wins[0]))
        return None

    return graph.in_time(search)
