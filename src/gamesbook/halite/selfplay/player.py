"""A bot whose network gives every order: moves, conversions and spawns. It runs on onnxruntime."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit, log_softmax

from gamesbook._core.annotations import checked, checked_except
from gamesbook._core.checks import whole_number
from gamesbook._core.resources import DATA
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves
from gamesbook.halite.engine.board import CONVERT_COST, NEIGHBOURS, NOBODY, SPAWN_COST, Floats, Move
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.imitation.policy import read_model, session

FORMAT, LABEL = 1, "gamesbook player"  # of the model file, and the key of its card
PUPIL, PRACTISED = DATA / "halite-pupil.onnx", DATA / "halite-selfplay.onnx"
REFINED = DATA / "halite-refined.onnx"
SHIPPED = PRACTISED  # the default. Users' league checkpoints name it, so another would be refused
SEATS = 4
ORDERS = ("stay", "north", "east", "south", "west", "convert", "spawn")
# Whom to play like. The teacher is the player in the replays: at any time, or in one of its two kinds of spell.
STYLES = ("rule bot", "teacher", "teacher hunting", "teacher mining")
_TAKEN = 1e9  # the cost of a move onto a yard that spawns


def as_arrays(state: State) -> dict[str, Any]:
    """Return a `state` as a batch of one, under the names of a model's inputs. Absent seats own nothing."""
    bank = np.pad(state.bank, (0, SEATS - state.players))
    whole = {"ships": state.ship_owner, "cargo": state.cargo, "yards": state.yard_owner, "bank": bank}
    whole |= {"step": state.step, "turns_left": state.turns_left}  # type: ignore[dict-item]
    return {"halite": state.halite[None]} | {name: np.array([part], np.int64) for name, part in whole.items()}


@checked_except("model", "style")
class Player:
    """A network that scores every order of every ship and yard.

    Parameters
    ----------
    model
        An ONNX file that `train` wrote, or its folder. The default is `PRACTISED`, which learnt by self-play.
        `PUPIL` is the same network before that, and `REFINED`, the strongest, is it after `refine`.
    style
        One of the card's ``styles``, by default the first.

    Attributes
    ----------
    model : bytes
        The content of the file.
    card : dict
        The model's ``recipe``, its ``styles``, its learning ``curve`` and the results of its ``exams``; after
        `refine`, also its ``leans`` and that ``refinement``.

    Examples
    --------
    >>> from gamesbook import halite
    >>> from gamesbook.halite import selfplay
    >>> ships, yards = selfplay.Player().scores(halite.new_game(), seat=0)
    >>> selfplay.ORDERS[ships.argmax()], yards.shape
    ('convert', (0, 7))
    """

    _extra_inputs: Mapping[str, Any] = {}  # for a graph that has more than a file's

    def __init__(self, model: str | Path | None = None, style: str | None = None) -> None:
        self.model, self.card = read_model(SHIPPED if model is None else model, LABEL, FORMAT)
        styles = self.card["styles"]
        if style is not None and (not isinstance(style, str) or style not in styles):
            raise ValueError(f"This model has no style {style!r:.40}. Choose from {', '.join(styles)}.")
        self.style: str = styles[0] if style is None else style

    def __repr__(self) -> str:
        return f"<Player {zlib.crc32(self.model):08x}, {self.style}>"

    @checked
    def scores(self, state: State, seat: int) -> tuple[Floats, Floats]:
        """Return the scores [unit, order] of ``state.ships(seat)``, and those of ``state.yards(seat)``.

        `ORDERS` names the columns. The softmax of the first five gives a ship's chance of each move. The other two
        are the log-odds that a ship converts instead, and that a yard spawns.
        """
        seat, style = whole_number(seat, "seat", 0, state.players - 1), STYLES.index(self.style)
        ships, yards = state.ships(seat), state.yards(seat)
        rows = [(seat, cell, is_ship, style) for is_ship, cells in ((1, ships), (0, yards)) for cell in cells]
        if not rows:
            return np.zeros((0, len(ORDERS))), np.zeros((0, len(ORDERS)))
        inputs = {**as_arrays(state), "units": np.array(rows, np.int64), **self._extra_inputs}
        (scores,) = session(self.model).run(None, inputs)
        return scores[: len(ships)].astype(float), scores[len(ships) :].astype(float)


@dataclass(eq=False)
class SelfTaught(Bot):
    """Spawns and converts by its network's chances, and takes the likeliest moves that keep its ships apart."""

    player: Player = field(default_factory=Player)

    def act(self, state: State) -> Orders:
        ships, yards, orders = state.ships(self.seat), state.yards(self.seat), Orders()
        of_ships, of_yards = self.player.scores(state, self.seat)
        bank = int(state.bank[self.seat])

        for yard in yards[self._drawn(of_yards[:, SPAWN])][: bank // SPAWN_COST]:
            orders.spawns[yard], bank = True, bank - SPAWN_COST
        for ship in ships[self._drawn(of_ships[:, Move.CONVERT])]:
            price = max(CONVERT_COST - int(state.cargo[ship]), 0)
            if price <= bank and state.yard_owner[ship] == NOBODY:
                orders.moves[ship], bank = Move.CONVERT, bank - price

        sailing = orders.moves[ships] != Move.CONVERT
        if sailing.any():
            costs = _TAKEN * orders.spawns[NEIGHBOURS[ships]] - log_softmax(of_ships[:, :5], axis=1)
            orders.moves[ships[sailing]] = moves = assign_moves(ships[sailing], costs[sailing])
            orders.spawns[NEIGHBOURS[ships[sailing], moves]] = False  # where a ship has no way out
        return orders

    def _drawn(self, log_odds: Floats) -> Any:
        """Return which of some units say yes, the keenest first."""
        order = np.argsort(-log_odds, kind="stable")
        return order[self.rng.random(len(order)) < expit(log_odds[order])]


@checked_except("model", "style")
def selfplay_agent(model: str | Path | None = None, *, style: str | None = None) -> Bot:
    """Return a bot whose network gives every order. Its only rules forbid illegal orders and self-collisions.

    The arguments are those of `selfplay.Player`. By default it is the network that learnt by self-play.
    Pass `selfplay.REFINED` for a stronger one.

    Examples
    --------
    >>> from gamesbook import halite
    >>> halite.play([halite.selfplay_agent(), *[halite.greedy_agent()] * 3]).places[0]
    1
    """
    return SelfTaught(player=Player(model, style))
