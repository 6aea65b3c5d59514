"""Games from OpenSpiel, which is an optional extra."""

from importlib.util import find_spec
from typing import Any

from gamesbook.ladder.rules import Game


def from_openspiel(name: Any, /, *, cap: int | None = None, mcts_bot: bool = True, **options: Any) -> Game:
    """Return one of OpenSpiel's zero-sum games for two players who take turns, with nothing hidden.

    Whoever begins is the first player; if a roll decides that, it is OpenSpiel's player 0. A positive return is
    a win, whatever its size. Moves have OpenSpiel's names and numbers, but 63, 127 and so on, which no mask can
    hold, are numbered after the last. A game with over 4,032 numbers, such as chess, has its legal moves numbered
    in order. A roll with more outcomes than that takes two plies.

    Parameters
    ----------
    name : str or pyspiel.Game
        Such as "connect_four", or "connect_four(rows=4,columns=5)".
    cap : int or None
        The game is drawn after this many plies.
    mcts_bot : bool
        Search by OpenSpiel's MCTSBot, in C++. It seldom revisits a move that ends the game, so it is slow to see
        a threat. False searches by the book's UCT in Python, whose ladders can be compared with those of other
        games. So does a game with a cap, or with returns other than 1, 0 and -1.
    **options
        OpenSpiel's parameters for the game. They replace those in `name`.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> game = ladder.from_openspiel("connect_four", rows=4, columns=5)
    >>> ladder.position(game, 2, 2, 1).picture.split()
    ['.....', '.....', '..o..', '.xx..']
    """
    if find_spec("pyspiel") is None:
        raise ValueError('This needs OpenSpiel. In gamesbook\'s folder, run: pip install ".[openspiel]"')
    if not isinstance(mcts_bot, bool):
        raise ValueError(f"mcts_bot must be True or False, not {mcts_bot!r:.60}.")
    from gamesbook.ladder._openspiel import games, loading

    return games.create(loading.load(name, options), cap, mcts_bot)
