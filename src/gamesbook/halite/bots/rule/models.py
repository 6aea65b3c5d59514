"""The coefficients that `gamesbook.halite.bots.rule.fitting` has fitted on real games, from data/."""

from functools import cache

import numpy as np

from gamesbook import stored
from gamesbook.halite.engine.board import Floats

# Processors differ in the last bit of an exponential or a dot product. Rounding keeps games the same on all.
DECIMALS = 6


@cache
def coefficients(model: str, features: tuple[str, ...]) -> Floats:
    """Return the stored coefficient of each of a model's `features`."""
    table, _ = stored.load(f"halite-{model}")
    values: Floats = table.set_index("feature").loc[list(features), "coefficient"].to_numpy(np.float64)
    return values
