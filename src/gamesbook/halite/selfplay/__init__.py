"""A small network that gives every order of Halite. It copies two teachers, and then improves by playing.

Playing needs only onnxruntime. `teach`, `train` and `refine` need PyTorch, from the ``train`` extra. The figures are in
`gamesbook.halite.plots.network`.
"""

from gamesbook.halite.selfplay.player import ORDERS, PRACTISED, PUPIL, REFINED, STYLES, Player
from gamesbook.halite.selfplay.recipes import Practice, Schooling
from gamesbook.halite.selfplay.training import refine, teach, train

__all__ = [
    "ORDERS",
    "PRACTISED",
    "PUPIL",
    "REFINED",
    "STYLES",
    "Player",
    "Practice",
    "Schooling",
    "refine",
    "teach",
    "train",
]
