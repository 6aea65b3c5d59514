"""A run of training from start to end: read the games, resume, learn, export and test."""

import hashlib
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pandas as pd

from gamesbook._core.annotations import checked, checked_except
from gamesbook._core.files import write_whole
from gamesbook._core.jobs import progress
from gamesbook.halite.imitation import agreement
from gamesbook.halite.imitation.lessons import BATCH, Split, read_lessons, sample, split, stream
from gamesbook.halite.imitation.policy import MODEL, Policy
from gamesbook.halite.imitation.recipes import Recipe

if TYPE_CHECKING:
    from gamesbook.halite.imitation.trainer import Trainer

CURVE, CHECKPOINT = "curve.csv", "checkpoint.pt"
_REVIEWS = 40  # in a run, each with a checkpoint
_LONGEST_GAP = 32_000  # boards between two of them
_REVIEW_BOARDS = 1_000


@checked
@dataclass(frozen=True, eq=False)
class Training:
    """What a run of training made.

    Attributes
    ----------
    model : pathlib.Path
        The ONNX file, for `Policy` and `imitation_agent`.
    curve : pandas.DataFrame
        A row for each review, with the ``boards`` seen, the ``minutes`` taken, the ``training_loss`` since the
        last review, and the ``loss`` and ``accuracy`` on the validation games.
    test : pandas.DataFrame
        The teacher's ``moves`` in the test games, counted by ``predictor``, ``phase`` (a first step), and the
        moves ``made`` and ``predicted``.
    """

    model: Path
    curve: pd.DataFrame
    test: pd.DataFrame

    @property
    def accuracy(self) -> float:
        """The share of the teacher's moves in the test games that the network predicts."""
        return float(agreement.accuracy(self.test)[agreement.NETWORK])


def require_torch() -> None:
    """Raise ValueError unless the optional packages for training are installed."""
    if missing := [name for name in ("torch", "onnx", "onnxscript") if find_spec(name) is None]:
        raise ValueError(
            f'Training needs {", ".join(missing)}. In gamesbook\'s folder, run: pip install ".[train]"'
        )


def check_run(out: str | Path, device: str | None) -> Path:
    """Return the folder `out`, or raise ValueError if no run on that `device` could be written to it."""
    if isinstance(device, bool) or not (isinstance(device, str | Integral | None) or hasattr(device, "type")):
        raise ValueError(f"device must be a name, such as 'cpu', or a torch.device, not {device!r:.60}.")
    require_torch()
    from gamesbook.halite.imitation.trainer import choose_device

    if (out := Path(out).expanduser()).is_file():
        raise ValueError(f"{out} is a file. Give a folder for the model.")
    choose_device(device)
    return out


def check_no_model(out: Path) -> None:
    """Raise ValueError if a run that has nothing to resume from would overwrite a model in `out`."""
    if (out / MODEL).exists():
        raise ValueError(f"{out} holds a model, but no checkpoint to resume from. Choose another folder.")


@checked_except("recipe", "device")
def train(
    replays: str | Path,
    out: str | Path,
    recipe: Recipe | None = None,
    *,
    seat: int | None = None,
    team: str | None = None,
    device: str | None = None,
) -> Training:
    """Teach a network the moves of one player, write it to the folder `out`, and return its path and results.

    It needs the ``train`` extra. The same call resumes an interrupted run, and gives the model that an unbroken
    run would have given.

    Parameters
    ----------
    replays
        A folder of at least three games, in any form that `read_replay` takes.
    out
        The folder for model.onnx, curve.csv and checkpoint.pt.
    recipe
        The settings. A finished run goes on if it is given more ``boards``.
    seat, team
        The teacher, by seat or by name. The champion's own files need neither.
    device
        PyTorch's name for it, such as "cpu" or "cuda". The default is a GPU if there is one.
    """
    if not isinstance(recipe, Recipe | None):
        raise ValueError(f"Give the settings as a Recipe, not {recipe!r:.60}.")
    out = check_run(out, device)
    from gamesbook.halite.imitation.trainer import export, write_model

    recipe, games = recipe or Recipe(), split(read_lessons(replays, seat, team))
    trainer = learn(games, out, recipe, device)

    model, curve = export(trainer.network), pd.DataFrame(trainer.curve)
    card = {
        "recipe": asdict(recipe),
        "games": {name: len(part) for name, part in games._asdict().items()},
        "curve": curve.drop(columns="minutes").to_dict("list"),
    }
    with TemporaryDirectory() as folder:
        policy = Policy(write_model(model, card, Path(folder) / MODEL))
    test = agreement.tally(games.test, agreement.by_network(policy))
    return Training(write_model(model, card | {"test": test.to_dict("list")}, out / MODEL), curve, test)


def learn(games: Split, out: Path, recipe: Recipe, device: str | None = None) -> "Trainer":
    """Train on `games` from where the checkpoint in `out` left off, without a look at the test games."""
    from gamesbook.halite.imitation.trainer import Trainer, Weights, choose_device

    trainer = Trainer(recipe, choose_device(device))
    listing = ", ".join(f"{lesson.digest} {lesson.seat}" for part in games for lesson in part)
    settings = asdict(recipe) | {"games and teacher": hashlib.sha256(listing.encode()).hexdigest()[:12]}
    del settings["boards"]
    saved = Weights(out / CHECKPOINT, settings, {"games and teacher": "games and teacher"})
    if not saved.load(trainer.restore):
        check_no_model(out)
    if trainer.boards >= recipe.boards + recipe.batch:
        raise ValueError(
            f"The run in {out} has seen {trainer.boards:,} boards already. Ask for at least that."
        )

    validation = sample(games.validation, min(_REVIEW_BOARDS, recipe.boards // _REVIEWS + 1))
    batches = stream(games.training, recipe.seed, trainer.boards // BATCH)
    gap = max(min(recipe.boards // _REVIEWS, _LONGEST_GAP) // recipe.batch, 1) * recipe.batch
    for seen in progress(range(trainer.boards, recipe.boards, recipe.batch), "Training"):
        trainer.step(batches, recipe.pace(seen))
        if trainer.boards % gap == 0 or trainer.boards >= recipe.boards:
            trainer.review(validation)
            saved.save(**trainer.state())
            write_whole(out / CURVE, pd.DataFrame(trainer.curve).to_csv(index=False).encode())
    return trainer
