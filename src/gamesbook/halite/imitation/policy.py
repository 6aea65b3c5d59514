"""A trained network, run by onnxruntime."""

import json
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from scipy.special import log_softmax

from gamesbook._core.annotations import array_of, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.resources import DATA
from gamesbook.halite.engine.board import CELLS, SIZE, Floats, Ints
from gamesbook.halite.engine.state import State
from gamesbook.halite.imitation.augmenting import VIEWS
from gamesbook.halite.imitation.features import MOVES, Planes, planes

FORMAT = 1  # of the model file; it fixes the meaning of the planes
SHIPPED = DATA / "halite-imitation.onnx"
MODEL = "model.onnx"  # in the folder of a run of training
MAX_BYTES = 500_000_000
LABEL = "gamesbook"  # the key of its card
# By that key: the command that writes a kind of model, and the function that plays it.
_KINDS = {
    LABEL: ("gamesbook train", "imitation_agent"),
    "gamesbook player": ("gamesbook selfplay", "selfplay_agent"),
}

Cells = Annotated[Ints, array_of(None, whole=True)]


@checked_except("model")
class Policy:
    """The chances that a network gives to each move of each ship.

    Parameters
    ----------
    model
        An ONNX file that `train` wrote, or its folder. The default is the shipped copy of the 2020 champion.
    views
        How many turned and flipped views to average, from 1 to 8.

    Attributes
    ----------
    card : dict
        The model's ``recipe``, its numbers of ``games``, its learning ``curve``, and its ``test`` results.

    Examples
    --------
    >>> import numpy as np
    >>> from gamesbook import halite
    >>> from gamesbook.halite import imitation
    >>> state = halite.State.arrange(ships=[(0, 110, 400)], yards=[(0, 111)], step=395)
    >>> chances = np.exp(imitation.Policy().log_chances(state, seat=0))
    >>> chances.shape, imitation.MOVES[chances.argmax()]
    ((1, 5), 'east')
    """

    def __init__(self, model: str | Path | None = None, views: int = 4) -> None:
        self.views = whole_number(views, "views", 1, len(VIEWS))
        self._model, self.card = read_model(SHIPPED if model is None else model, LABEL, FORMAT)

    def __repr__(self) -> str:
        return f"<Policy {zlib.crc32(self._model):08x}, {self.views} views>"

    def logits(self, images: Annotated[Planes, array_of(None, SIZE, SIZE, None)], cells: Cells) -> Planes:
        """Return the network's output [cell, move] at `cells`, each numbered board x 441 + cell."""
        (logits,) = session(self._model).run(
            None, {"images": images.astype(np.float32, copy=False), "cells": cells.astype(np.int64)}
        )
        return np.asarray(logits)

    def by_view(self, state: State, seat: int, previous: State | None, cells: Cells) -> Floats:
        """Return the logits [view, cell, move] at `cells`, with each view's moves turned back."""
        image, views = planes(state, seat, previous), VIEWS[: self.views]
        if not len(cells):
            return np.zeros((len(views), 0, len(MOVES)))
        places = np.concatenate([board * CELLS + view.cells[cells] for board, view in enumerate(views)])
        logits = self.logits(np.stack([view.planes(image) for view in views]), places)
        pairs = zip(views, np.split(logits, len(views)), strict=True)
        return np.array([own[:, view.moves] for view, own in pairs], np.float64)

    def log_chances(
        self, state: State, seat: int, previous: State | None = None, cells: Cells | None = None
    ) -> Floats:
        """Return log-probabilities [ship, move] for the ships on `cells`, or else for ``state.ships(seat)``.

        The moves are stay, north, east, south and west. `previous` is the state one turn earlier.
        """
        cells = state.ships(seat) if cells is None else np.asarray(cells)
        return np.asarray(log_softmax(self.by_view(state, seat, previous, cells).mean(axis=0), axis=1))


@lru_cache(maxsize=8)
def session(model: bytes) -> Any:
    """Return a model, ready to run on one core."""
    import onnxruntime  # slow to load, and most of the package does without it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # games run side by side
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def read_model(model: str | Path, label: str, newest: int) -> tuple[bytes, dict[str, Any]]:
    """Return a model's bytes, which travel whole to other processes, and the card that it keeps under `label`."""
    if not isinstance(model, str | Path):
        raise ValueError(f"Give the path of a model's .onnx file, not {model!r:.60}.")
    path = Path(model).expanduser()
    path = path / MODEL if path.is_dir() else path
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is no file of at most {MAX_BYTES:,} bytes. Give a model's .onnx file.")
    content, problem = path.read_bytes(), f"It is damaged, or is not a model that {_KINDS[label][0]} wrote."
    try:
        cards = session(content).get_modelmeta().custom_metadata_map
        for other in _KINDS.keys() & cards.keys() - {label}:
            problem = "It is a model that {} wrote. Play it with halite.{}.".format(*_KINDS[other])
        card: dict[str, Any] = json.loads(cards[label])
        if card["format"] == newest:
            return content, card
        problem = f"It has format {card['format']}, but this release reads {newest}. Upgrade gamesbook."
    except ImportError:
        raise
    except Exception:  # onnxruntime's errors share no narrower base
        pass
    raise ValueError(f"Cannot read {path}. {problem}")
