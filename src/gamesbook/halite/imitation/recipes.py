"""What decides the outcome of training, apart from the games."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

from gamesbook._core.annotations import checked_except
from gamesbook._core.checks import whole_number
from gamesbook.halite.imitation.lessons import BATCH

BLOCKS = ("plain", "efficient")
PRECISIONS = ("float32", "bfloat16")
_WARM_UP = 30  # steps
_COOLING = 0.5  # the share of the run over which the learning rate falls to nothing


def check_recipe(recipe: Any, limits: dict[str, tuple[int, int]], words: dict[str, tuple[str, ...]]) -> None:
    """Check the settings that every run has, and its own whole numbers and words."""
    for name, (least, most) in ({"boards": (1, 10**10), "seed": (0, 2**63 - 1)} | limits).items():
        object.__setattr__(recipe, name, whole_number(getattr(recipe, name), name, least, most))
    for name, choices in (words | {"precision": PRECISIONS}).items():
        if (value := getattr(recipe, name)) not in choices:
            raise ValueError(f"There is no {name} {value!r:.40}. Choose {' or '.join(choices)}.")
    if not isinstance(rate := recipe.learning_rate, Real) or not 0 < float(rate) <= 0.1:
        raise ValueError(f"learning_rate must be above 0 and at most 0.1, not {rate!r:.40}.")
    object.__setattr__(recipe, "learning_rate", float(rate))


@checked_except("learning_rate")
@dataclass(frozen=True)
class Recipe:
    """The settings of one run of training.

    Attributes
    ----------
    boards : int
        How many boards to learn from, counting repeats. A game has 399.
    seed : int
        Seeds the first weights, the order of the boards and their augmentation.
    block : str
        "plain" for two full convolutions, or "efficient" for EfficientNet's block.
    width : int
        The channels of the first layers, from 8 to 256.
    batch : int
        The boards in one step, a multiple of 32.
    learning_rate : float
        The highest rate, which holds for the first half of the run.
    precision : str
        "float32", or "bfloat16", which is faster on hardware that has it and far slower elsewhere.
    """

    boards: int = 1_280_000
    seed: int = 0
    block: str = "plain"
    width: int = 32
    batch: int = 128
    learning_rate: float = 0.003
    precision: str = "float32"

    def __post_init__(self) -> None:
        check_recipe(self, {"width": (8, 256), "batch": (BATCH, 4096)}, {"block": BLOCKS})
        if self.batch % BATCH:
            raise ValueError(f"batch must be a multiple of {BATCH}, not {self.batch}.")

    def pace(self, seen: int) -> float:
        """Return the share of the learning rate for the step after `seen` boards."""
        return min((seen / self.batch + 1) / _WARM_UP, 1, (1 - seen / self.boards) / _COOLING)
