"""Starting positions. The distribution of halite is fitted to 705 maps from the 2020 leaderboard."""

import numpy as np

from gamesbook._core.checks import whole_number
from gamesbook.halite.engine.board import EPISODE_STEPS, SIZE, STARTING_BANK, STARTS, check_players
from gamesbook.halite.engine.state import State

_HALF = SIZE // 2 + 1
_CENTRE = np.s_[-2:, -2:]  # of the quadrant; mirrored, these are the board's nine middle cells


def new_game(players: int = 4, seed: int = 0, episode_steps: int = EPISODE_STEPS) -> State:
    """Return the first position of a game for 1, 2 or 4 `players`, on a random map that is mirrored both ways.

    Examples
    --------
    >>> from gamesbook import halite
    >>> halite.new_game(2, seed=1)
    <State at step 0: banks [5000, 5000], ships [1, 1]>
    """
    starts = STARTS[check_players(players)]
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    chance, richness = np.full((_HALF, _HALF), 0.405), np.ones((_HALF, _HALF))
    chance[_CENTRE], richness[_CENTRE] = 0.78, 2.1
    quadrant = rng.exponential(richness) * (rng.random(chance.shape) < chance)
    mirrored = np.pad(quadrant, (0, _HALF - 1), mode="reflect")
    total = np.clip(rng.normal(20_950, 1_000), 18_200, 22_800)
    return State.arrange(
        ships=[(seat, cell, 0) for seat, cell in enumerate(starts)],
        halite=np.rint(mirrored * total / mirrored.sum()),
        banks=[STARTING_BANK] * len(starts),
        episode_steps=episode_steps,
    )
