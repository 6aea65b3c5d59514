"""A network that learns to play Halite from replays, by labelling each cell with the move of the ship on it.

Playing needs only onnxruntime. `train` needs PyTorch, from the ``train`` extra. The figures are in
`gamesbook.halite.plots.network`.
"""

from gamesbook._core import aliases
from gamesbook.halite.imitation.augmenting import Symmetry
from gamesbook.halite.imitation.features import MOVES, PLANES, planes
from gamesbook.halite.imitation.policy import Policy
from gamesbook.halite.imitation.recipes import Recipe
from gamesbook.halite.imitation.training import Training, train

__all__ = ["MOVES", "PLANES", "Policy", "Recipe", "Symmetry", "Training", "planes", "train"]

aliases.serve(__name__)
