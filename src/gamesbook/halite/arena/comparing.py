"""Which of two agents is stronger, from games in which both played."""

from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from gamesbook._core.annotations import checked, table_from


@checked
class Edge(NamedTuple):
    """The `share` of meetings that one agent won, its 95% interval, and the number of `games`."""

    share: float
    low: float
    high: float
    games: int


@checked
def edge(
    results: Annotated[pd.DataFrame, table_from("halite.series", "game", "name", "place")],
    one: str | float,
    other: str | float,
) -> Edge:
    """Return how often a seat named `one` finished ahead of a seat named `other`, in `results` from `series`.

    A tie counts half. The seats of one game are not independent, so each game counts once in Student's interval.

    Examples
    --------
    >>> import pandas as pd
    >>> from gamesbook.halite.arena import comparing
    >>> results = pd.DataFrame({"game": [0, 0, 1, 1], "name": ["A", "B"] * 2, "place": [1, 2, 1, 1]})
    >>> comparing.edge(results, "A", "B")
    Edge(share=0.75, low=0.0, high=1.0, games=2)
    """
    if one == other:
        raise ValueError(
            f"{one!r} cannot be compared with itself. Tell the agents apart with series(names=...)."
        )
    first, second = (results.loc[results["name"] == name, ["game", "place"]] for name in (one, other))
    pairs = first.merge(second, on="game")
    won = (1 + np.sign(pairs["place_y"] - pairs["place_x"])) / 2
    shares = pd.Series(won).groupby(pairs["game"]).mean().to_numpy()
    if len(shares) < 2:
        raise ValueError(f"{one!r} and {other!r} met in {len(shares)} games. An interval takes at least 2.")
    share, games = float(shares.mean()), len(shares)
    margin = float(stdtrit(games - 1, 0.975) * shares.std(ddof=1) / games**0.5)
    if not margin:  # every game went the same way, so take the exact binomial bound
        margin = 1 - 0.025 ** (1 / games)
    return Edge(share, max(share - margin, 0.0), min(share + margin, 1.0), games)
