"""Games of UCT against itself, move by move."""

import time
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from gamesbook._core.annotations import Workers, checked_except
from gamesbook._core.checks import check_time_limit, is_list, whole_number
from gamesbook.ladder.batches import play_batches
from gamesbook.ladder.matches import MAX_GAMES
from gamesbook.ladder.positions import Position
from gamesbook.ladder.rules import Game
from gamesbook.ladder.uct import EXPLORATION, check_exploration, check_iterations, seeds, setting, warm_up

_BATCH = 5000  # games times iterations in one job. A job that is late wastes those after it.
_MOST_IN_A_BATCH = 200  # games. Their moves are listed after the job is stopped, and may be 10,000 each.


@checked_except("game", "iterations", "time_limit", "exploration")
def self_play(
    game: Game | Position,
    iterations: int | Sequence[int],
    seed: int = 0,
    *,
    games: int = 100,
    time_limit: float | None = None,
    exploration: float = EXPLORATION,
    n_jobs: Workers | None = None,
) -> pd.DataFrame:
    """Let UCT play itself, and return the games.

    Parameters
    ----------
    game : Game or Position
        The game, or the position to play on from.
    iterations : int or tuple of int
        The playouts for each move, or a pair: the first player's and the second player's. With one, play is random.
    seed : int
        Each game's luck comes from this and its row alone, whatever the number of games or workers.
    games : int
        How many to play, up to 100,000.
    time_limit : float or None
        Seconds for this call, after compiling. It then returns the games before the first unfinished one, which
        may be none. One call of a rule is not interrupted, nor is starting a worker's process. Nor is a search by
        OpenSpiel's MCTSBot, so none begins unless it would fit twice at the slowest pace so far.
    exploration : float
        UCT's constant, as in `search`.
    n_jobs : int or None
        The number of workers, as in `build`.

    Returns
    -------
    pandas.DataFrame
        One row a ``game``: its ``result`` for the first player (1 for a win, 0 a draw, -1 a loss), its number of
        ``plies``, and its ``moves`` as a tuple of numbers. Both count from the position given, and include rolls.

    Examples
    --------
    >>> from gamesbook import ladder
    >>> game = ladder.game("tic_tac_toe")
    >>> played = ladder.self_play(game, 2000, games=3)
    >>> played["result"].tolist()
    [0, 0, 0]
    >>> ladder.position(game, *played["moves"][0]).status
    'A draw.'
    """
    pair, exploration = _check_pair(iterations), check_exploration(exploration)
    luck = seeds(whole_number(games, "games", 1, MAX_GAMES), whole_number(seed, "seed", 0))
    seconds, (rules, start) = check_time_limit(time_limit), setting(game)
    warm_up(rules)
    played = play_batches(
        rules.game,
        np.tile(pair, (len(luck), 1)),
        luck,
        exploration,
        size=min(max(_BATCH // max(pair), 1), _MOST_IN_A_BATCH),
        n_jobs=n_jobs,
        deadline=time.time() + seconds,
        start=start,
        record=True,
    )
    moves = [each for batch in played for each in batch.moves]
    columns = {
        "result": np.concatenate([np.empty(0, np.int64), *(batch.results - 1 for batch in played)]),
        "plies": np.array([len(each) for each in moves], np.int64),
        "moves": pd.Series(moves, dtype=object),
    }
    return pd.DataFrame(columns).rename_axis("game")


def _check_pair(iterations: Any) -> list[int]:
    pair = list(islice(iterations, 3)) if is_list(iterations) else [iterations] * 2
    if len(pair) != 2:
        raise ValueError(
            f"iterations must be a number, or a pair for the two players such as (100, 1), not {iterations!r:.60}."
        )
    return [check_iterations(each) for each in pair]
