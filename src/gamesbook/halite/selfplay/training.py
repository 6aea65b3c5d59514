"""The runs of training from start to end: lessons that make a pupil, self-play that improves it, and refinement."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from gamesbook._core.annotations import Workers, checked_except
from gamesbook._core.checkpoints import hash_of
from gamesbook._core.checks import whole_number
from gamesbook.halite.imitation.lessons import read_lessons, split
from gamesbook.halite.imitation.policy import MODEL
from gamesbook.halite.imitation.training import check_run
from gamesbook.halite.selfplay.exams import rule_lessons
from gamesbook.halite.selfplay.player import PRACTISED, PUPIL, STYLES, Player
from gamesbook.halite.selfplay.recipes import Practice, Schooling

if TYPE_CHECKING:
    from gamesbook.halite.selfplay.learner import Learner


@checked_except("recipe", "device")
def teach(
    out: str | Path,
    recipe: Schooling | None = None,
    *,
    replays: str | Path | None = None,
    seat: int | None = None,
    team: str | None = None,
    device: str | None = None,
) -> Player:
    """Return a new network that gives every order as the rule bot does, or as the teacher in some `replays`.

    It needs the ``train`` extra. The folder `out` gets model.onnx, curve.csv and checkpoint.pt, and the same call
    resumes an interrupted run. The other arguments are those of `imitation.train`. Without `replays` the pupil
    has one style, the rule bot's.
    """
    if not isinstance(recipe, Schooling | None):
        raise ValueError(f"Give the settings as a Schooling, not {recipe!r:.60}.")
    if replays is None and (seat, team) != (None, None):
        raise ValueError("A seat or a team names the teacher in some replays. Give their folder too.")
    out, recipe = check_run(out, device), recipe or Schooling()
    from gamesbook.halite.imitation.trainer import choose_device
    from gamesbook.halite.selfplay.school import School

    teachers = [] if replays is None else [split(read_lessons(replays, seat, team))]
    games = [split(rule_lessons(recipe.rule_games, recipe.seed)), *teachers]
    school = School(recipe, choose_device(device), games)
    school.run(
        out, hash_of([(lesson.digest, lesson.seat) for each in games for part in each for lesson in part])
    )
    counts = [{name: len(part) for name, part in each._asdict().items()} for each in games]
    return _finish(school, out, {"styles": STYLES if teachers else STYLES[:1], "games": counts})


@checked_except("recipe", "start", "device")
def train(
    out: str | Path,
    recipe: Practice | None = None,
    *,
    start: str | Path | None = None,
    device: str | None = None,
) -> Player:
    """Improve a network by letting it play itself, write it to the folder `out`, and return it.

    It needs the ``train`` extra. The same call resumes an interrupted run, and on a CPU gives the model that an
    unbroken run would have given.

    Parameters
    ----------
    out
        The folder for model.onnx, curve.csv, checkpoint.pt and the model that sat each exam.
    recipe
        The settings. A finished run goes on if it is given more ``boards``.
    start
        A model from `teach` or `train`. The default is the book's pupil.
    device
        PyTorch's name for it, such as "cpu" or "cuda". The default is a GPU if there is one.
    """
    if not isinstance(recipe, Practice | None):
        raise ValueError(f"Give the settings as a Practice, not {recipe!r:.60}.")
    out, recipe = check_run(out, device), recipe or Practice()
    first = Player(PUPIL if start is None else start, recipe.style)
    from gamesbook.halite.imitation.trainer import choose_device
    from gamesbook.halite.selfplay.coach import Coach
    from gamesbook.halite.selfplay.network import actor_of

    coach, source = (
        Coach(recipe, choose_device(device), actor_of(first)),
        hashlib.sha256(first.model).hexdigest(),
    )
    coach.run(out, source)
    return _finish(coach, out, {"styles": [recipe.style], "start": source})


@checked_except("start")
def refine(
    out: str | Path,
    games: int = 2000,
    seed: int = 0,
    *,
    start: str | Path | None = None,
    n_jobs: Workers | None = None,
) -> Player:
    """Learn a few extra weights of a network from its final bank, write it to the folder `out`, and return it.

    These *leans* make it keener or slower to spawn, convert, stay, flee and so on. It needs the ``train`` extra. The
    same call resumes an interrupted run, and gives the model that an unbroken run would have given.

    Parameters
    ----------
    out
        The folder for model.onnx, curve.csv and checkpoint.json.
    games
        How many to play beside rule bots, rounded up to a multiple of 40. A finished run goes on if it is given more.
    seed
        Seeds the maps and the trials.
    start
        A model from `teach`, `train` or `refine`. The default is the book's practised network.
    n_jobs : int or None
        Workers; by default every core, or what ``joblib.parallel_config`` says.
    """
    games, seed = whole_number(games, "games", 1, 10**6), whole_number(seed, "seed", 0)
    out, first = check_run(out, "cpu"), Player(PRACTISED if start is None else start)
    from gamesbook.halite.selfplay.evolution import evolve

    return evolve(first, out, games, seed, n_jobs)


def _finish(learner: "Learner", out: Path, card: dict[str, Any]) -> Player:
    from gamesbook.halite.selfplay.network import write_model

    curve = pd.DataFrame(learner.curve).drop(columns="minutes")
    card |= {"recipe": asdict(learner.recipe), "exams": learner.exams}
    card["curve"] = curve.astype(object).where(curve.notna(), None).to_dict("list")  # JSON has no NaN
    return Player(write_model(learner.actor, card, out / MODEL))
