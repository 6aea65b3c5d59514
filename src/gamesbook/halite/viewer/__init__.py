"""A replay player for notebooks and static pages. It needs no kernel and makes no requests."""

import base64
import zlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2
import numpy as np

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._core.files import write_whole
from gamesbook.halite.engine.board import MAX_CELL_HALITE
from gamesbook.halite.engine.kernels import CARGO, SHIP_OWNER, YARD_OWNER
from gamesbook.halite.plots.games import COLOURS
from gamesbook.halite.replays.replay import Replay, check_replay
from gamesbook.halite.replays.stats import statistics

__all__ = ["Player", "player"]

_COLUMNS = {"halite": "Bank", "cargo": "Cargo", "ships": "Ships", "yards": "Yards"}
_SHADES = 15
_LOADS = (1, 200, 500)  # the cargoes at which a ship is drawn filled, then larger
_SHAPES = "●▲◆▼"


@checked
@dataclass(frozen=True, repr=False)
class Player:
    """A game that displays in a notebook, with controls to play and scrub it.

    Attributes
    ----------
    html : str
        A fragment that can be placed in any page, any number of times.
    """

    html: str

    def __repr__(self) -> str:
        return "<Halite replay player>"

    def _repr_html_(self) -> str:
        return self.html

    def save(self, path: str | Path) -> Path:
        """Write the player as a page of its own, and return the path."""
        return write_whole(Path(path), _render("page.html", player=self.html).encode())


def player(replay: Replay, step: int | None = None) -> Player:
    """Return a player of `replay`, paused at `step`, which by default is the middle of the game.

    Examples
    --------
    >>> from gamesbook.halite import greedy_agent, play, viewer
    >>> "Greedy" in viewer.player(play([greedy_agent()] * 2, episode_steps=20)).html
    True
    """
    check_replay(replay)
    step = len(replay) // 2 if step is None else whole_number(step, "step", 0, len(replay) - 1)
    scores = statistics(replay)[list(_COLUMNS)].to_numpy().reshape(len(replay), -1, len(_COLUMNS))
    owner, cargo, yard = (replay.units[:, plane] for plane in (SHIP_OWNER, CARGO, YARD_OWNER))
    shades = np.ceil(_SHADES * np.minimum(replay.halite // 1 / MAX_CELL_HALITE, 1) ** 0.7)
    # The layout that player.js unpacks. Whatever changes slowly is stored as differences, which compress well.
    blocks = (
        np.diff(scores, axis=0, prepend=0).astype("<i4"),
        np.diff(shades, axis=0, prepend=0).astype(np.int8),
        np.diff(yard + 1, axis=0, prepend=0).astype(np.int8),
        (owner + 1 + 8 * np.digitize(cargo, _LOADS)).astype(np.int8),
    )
    game = zlib.compress(b"".join(block.tobytes() for block in blocks), 9)
    return Player(
        _render(
            "player.html",
            game=base64.b64encode(game).decode(),
            step=step,
            last=len(replay) - 1,
            shades=_SHADES,
            headings=_COLUMNS.values(),
            seats=zip(replay.names, COLOURS, _SHAPES, scores[step].tolist(), strict=False),
            style=_asset("player.css"),
            script=_asset("player.js"),
        )
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _render(template: str, **values: object) -> str:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(_asset(template)).render(values)
