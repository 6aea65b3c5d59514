"""A replay player for notebooks and static pages. It needs no kernel and makes no requests."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2

from gamesbook._core.annotations import checked
from gamesbook._core.checks import whole_number
from gamesbook._core.files import write_whole
from gamesbook.halite.plots.games import COLOURS
from gamesbook.halite.replays.postmortem import losses
from gamesbook.halite.replays.replay import Replay, check_replay
from gamesbook.halite.replays.stats import statistics
from gamesbook.halite.viewer import story
from gamesbook.halite.viewer.packing import pack

__all__ = ["Player", "player"]

_COLUMNS = {"halite": "Bank", "cargo": "Cargo", "ships": "Ships", "yards": "Yards"}
_SHAPES = "●▲◆▼"
_SCRIPTS = ("unpacking.js", "board.js", "chart.js", "readout.js", "player.js")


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


def player(replay: Replay, step: int | None = None, *, seat: int | None = None) -> Player:
    """Return a player of `replay`, with its result, its losses, a chart and every cell's contents.

    Parameters
    ----------
    replay
        The game.
    step
        Where the player is paused at first. By default, the middle of the game.
    seat
        A seat whose five costliest `losses` become buttons that play them. A forfeit counts as one.

    Examples
    --------
    >>> from gamesbook.halite import greedy_agent, play, viewer
    >>> "Greedy" in viewer.player(play([greedy_agent()] * 2, episode_steps=20), seat=0).html
    True
    """
    check_replay(replay)
    last, seats = len(replay) - 1, range(len(replay.names))
    step = len(replay) // 2 if step is None else whole_number(step, "step", 0, last)
    seat = None if seat is None else whole_number(seat, "seat", 0, seats[-1])
    lost = losses(replay).query("cause != 'conversion'")
    moments = [] if seat is None else story.moments(replay, lost[lost["seat"] == seat])
    return Player(
        _render(
            "player.html",
            game=pack(
                replay,
                losses=[story.told(row)._asdict() for row in lost.itertuples()],
                moments=[{**loss._asdict(), "trail": trail} for loss, trail in moments],
                exits=story.exits(replay),
            ),
            step=step,
            last=last,
            names=story.distinct_names(replay),
            colours=COLOURS,
            shapes=_SHAPES,
            result=story.result(replay),
            fates=story.fates(replay),
            ranking=sorted(seats, key=replay.places.__getitem__),
            headings=_COLUMNS.values(),
            scores=statistics(replay).set_index("step").loc[[step], list(_COLUMNS)].to_numpy().tolist(),
            chosen=seat,
            moments=moments,
            style=_asset("player.css"),
            script="\n".join(map(_asset, _SCRIPTS)),
        )
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _render(template: str, **values: object) -> str:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(_asset(template)).render(values)
