"""What decides the outcome of the lessons, and of self-play."""

from dataclasses import dataclass

from gamesbook._core.annotations import checked_except
from gamesbook.halite.engine.board import EPISODE_STEPS
from gamesbook.halite.imitation.recipes import check_recipe
from gamesbook.halite.selfplay.player import STYLES

PARTNERS = ("rule bot", "pupil")


@checked_except("learning_rate")
@dataclass(frozen=True)
class Schooling:
    """The settings of the lessons that make a pupil.

    Attributes
    ----------
    boards : int
        How many positions to learn from, counting repeats.
    seed : int
        Seeds the first weights, the rule bots' games and the order of the positions.
    width : int
        The network's numbers for each direction.
    depth : int
        How often the directions confer.
    rule_games : int
        How many games four rule bots play for it to study.
    learning_rate : float
        The highest rate, which holds for the first half of the run.
    precision : str
        "float32", or "bfloat16", which is faster on hardware that has it and far slower elsewhere.
    """

    boards: int = 240_000
    seed: int = 0
    width: int = 64
    depth: int = 1
    rule_games: int = 100
    learning_rate: float = 0.005
    precision: str = "float32"

    def __post_init__(self) -> None:
        check_recipe(self, {"width": (8, 512), "depth": (1, 8), "rule_games": (3, 5_000)}, {})


@checked_except("learning_rate")
@dataclass(frozen=True)
class Practice:
    """The settings of a run of self-play.

    Attributes
    ----------
    boards : int
        How many positions to play. A game has 399, and the first 400 at each table teach only the critic.
    seed : int
        Seeds the maps, the orders and the value network.
    style : str
        The style in which the pupil starts.
    tables : int
        The games played at once. A GPU wants about 1,000.
    sparring : float
        The share of the tables at which a partner that does not learn holds two of the seats.
    partner : str
        "rule bot", which runs on one core of the CPU, or "pupil": the starting network, which suits a GPU.
    pull : float
        The price, in halite a move, of straying by one nat from the starting network.
    thrift : float
        The share of a crop's lost growth that is charged to the ship that mines it.
    spite : float
        What an enemy's loss is worth, as a share of one's own.
    exams : int
        How often it is saved and meets three rule bots. It never learns from those games.
    exam_games : int
        The games in each exam.
    learning_rate : float
        As for `Schooling`.
    precision : str
        As for `Schooling`.
    """

    boards: int = 500_000
    seed: int = 0
    style: str = STYLES[0]
    tables: int = 48
    sparring: float = 0.75
    partner: str = PARTNERS[0]
    pull: float = 1.0
    thrift: float = 0.7
    spite: float = 0.33
    exams: int = 3
    exam_games: int = 24
    learning_rate: float = 0.0006
    precision: str = "float32"

    def __post_init__(self) -> None:
        check_recipe(
            self,
            {"tables": (2, 4096), "exams": (0, 100), "exam_games": (2, 1_000)},
            {"style": STYLES, "partner": PARTNERS},
        )
        for name, most in {"sparring": 1, "pull": 100, "thrift": 2, "spite": 1}.items():
            if not 0 <= (value := getattr(self, name)) <= most:
                raise ValueError(f"{name} must be from 0 to {most}, not {value}.")
            object.__setattr__(self, name, float(value))
        if self.boards <= (warm_up := EPISODE_STEPS * self.tables):
            raise ValueError(
                f"At {self.tables} tables, only the critic learns from the first {warm_up:,} boards. Ask for many "
                "more boards than that, or for fewer tables."
            )
