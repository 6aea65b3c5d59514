"""The constants of Halite IV and the geometry of its torus. A cell is row x 21 + column, with row 0 on top."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.checks import whole_number

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

SIZE = 21
CELLS = SIZE * SIZE
EPISODE_STEPS = 400
MAX_EPISODE_STEPS = 2_000
STARTING_BANK = 5_000
SPAWN_COST = CONVERT_COST = 500
COLLECT_RATE = 0.25
REGROWTH_RATE = 0.02
MAX_CELL_HALITE = 500
NOBODY = -1
STARTS = {1: (220,), 2: (215, 225), 4: (110, 120, 320, 330)}

# The settings that change the outcome of a turn, under Kaggle's names.
RULES = {
    "size": SIZE,
    "spawnCost": SPAWN_COST,
    "convertCost": CONVERT_COST,
    "moveCost": 0,
    "collectRate": COLLECT_RATE,
    "regenRate": REGROWTH_RATE,
    "maxCellHalite": MAX_CELL_HALITE,
}


class Move(IntEnum):
    """What a ship can do in a turn. A ship that stays mines its cell."""

    STAY = 0
    NORTH = 1
    EAST = 2
    SOUTH = 3
    WEST = 4
    CONVERT = 5


def _geometry() -> tuple[Ints, Ints]:
    row, column = np.divmod(np.arange(CELLS), SIZE)
    steps = ((0, 0), (-1, 0), (0, 1), (1, 0), (0, -1))
    neighbours = np.stack([(row + down) % SIZE * SIZE + (column + right) % SIZE for down, right in steps], 1)
    gaps = np.abs([row[:, None] - row, column[:, None] - column])
    distance = np.minimum(gaps, SIZE - gaps).sum(axis=0)
    neighbours.flags.writeable = distance.flags.writeable = False
    return neighbours, distance


# NEIGHBOURS[cell, move] is where one of the first five moves leads; DISTANCE[a, b] counts the moves between cells.
NEIGHBOURS, DISTANCE = _geometry()


def check_players(players: Any) -> int:
    """Return `players`, or raise ValueError unless a game can have that many."""
    if whole_number(players, "The number of players", 0) not in STARTS:
        raise ValueError(f"A game has 1, 2 or 4 players, not {players}.")
    return int(players)


def check_episode_steps(steps: Any) -> int:
    """Return `steps`, or raise ValueError unless a game can have that many states."""
    return whole_number(steps, "episode_steps", 2, MAX_EPISODE_STEPS)


def check_configuration(configuration: Mapping[str, Any]) -> int:
    """Return the length of the game, or raise ValueError unless Kaggle's `configuration` has the standard rules."""
    for name, standard in RULES.items():
        if configuration.get(name, standard) != standard:
            raise ValueError(
                f"The game has {name} = {configuration[name]!r}, but only the standard {standard} is supported."
            )
    return check_episode_steps(configuration.get("episodeSteps", EPISODE_STEPS))


def kaggle_configuration(episode_steps: int, act_timeout: float = 3, overage: float = 60) -> dict[str, Any]:
    """Return the configuration that Kaggle gives to agents and writes in replays."""
    return {
        **RULES,
        "episodeSteps": episode_steps,
        "startingHalite": 24_000,
        "actTimeout": act_timeout,
        "agentTimeout": overage,
        "runTimeout": 9_600,
    }
