"""One small network that every ship and yard runs for itself, and its export to ONNX with the senses inside."""

import copy
import json
from base64 import b64decode, b64encode
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxscript.optimizer
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from gamesbook._core.files import write_whole
from gamesbook.halite.engine.board import Move
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.engine.maps import new_game
from gamesbook.halite.imitation.policy import session
from gamesbook.halite.imitation.trainer import to_onnx
from gamesbook.halite.selfplay.leans import Leans
from gamesbook.halite.selfplay.player import FORMAT, LABEL, STYLES, Player
from gamesbook.halite.selfplay.seas import Seas, Units
from gamesbook.halite.selfplay.senses import BY_MOVE, OWN, Senses, Sights

_WEIGHTS = "gamesbook weights"  # a key of the model's metadata


class Exchange(nn.Module):
    """The unit hears from its four directions, and then they hear from it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gather = nn.Sequential(
            nn.Linear(4 * width, 2 * width), nn.ReLU(), nn.Linear(2 * width, 2 * width)
        )
        self.tell, self.hear = nn.Linear(2 * width, width), nn.Linear(width, width, bias=False)
        self.reply = nn.Linear(width, width)

    def forward(self, unit: Tensor, ways: Tensor) -> tuple[Tensor, Tensor]:
        """Return the new `unit` [unit, 2 x width] and `ways` [direction, unit, width]."""
        unit = unit + self.gather(torch.cat([unit, ways.mean(0), ways.amax(0)], 1))
        return unit, ways + self.reply((self.hear(ways) + self.tell(unit)).relu())


class Actor(nn.Module):
    """Maps `Sights` and a style to seven scores: five for the moves, and the log-odds of converting and spawning.

    The four directions share their weights, so it plays alike on a turned or flipped board.
    """

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width = width
        self.style = nn.Embedding(len(STYLES), 2 * width, _weight=torch.zeros(len(STYLES), 2 * width))
        self.unit, self.way = nn.Linear(len(OWN) + len(BY_MOVE), 2 * width), nn.Linear(len(BY_MOVE), width)
        self.tell = nn.Linear(2 * width, width, bias=False)
        self.exchanges = nn.ModuleList(Exchange(width) for _ in range(depth))
        self.in_place, self.go = nn.Linear(2 * width, 3), nn.Linear(width, 1)
        self.leans: Leans | None = None

    def forward(self, sights: Sights, style: Tensor, leans: Tensor | None = None) -> Tensor:
        """Return the scores [unit, order]. `leans` stand in for the weights of its own."""
        unit = (self.unit(torch.cat([sights.own, sights.moves[:, 0]], 1)) + self.style(style)).relu()
        ways = (self.way(sights.moves[:, 1:].transpose(0, 1)) + self.tell(unit)).relu()
        for exchange in self.exchanges:
            unit, ways = exchange(unit, ways)
        in_place = self.in_place(unit)
        scores = torch.cat([in_place[:, :1], self.go(ways)[..., 0].T, in_place[:, 1:]], 1)
        return scores if self.leans is None else scores + self.leans(sights, leans)


def log_odds(scores: Tensor, is_ship: Tensor) -> Tensor:
    """Return the log-odds that each unit spends: that a ship converts, or that a yard spawns."""
    return torch.where(is_ship == 1, scores[:, Move.CONVERT], scores[:, SPAWN])


class Critic(nn.Module):
    """Maps `Sights` and a role, such as learner or sparring partner, to what a unit will soon earn."""

    def __init__(self, width: int, roles: int) -> None:
        super().__init__()
        self.role = nn.Embedding(roles, 2 * width, _weight=torch.zeros(roles, 2 * width))
        self.first = nn.Linear(len(OWN) + 3 * len(BY_MOVE), 2 * width)
        self.rest = nn.Sequential(nn.ReLU(), nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, sights: Sights, role: Tensor) -> Tensor:
        """Return a value for each unit."""
        ways = sights.moves[:, 1:]
        summary = torch.cat([sights.own, sights.moves[:, 0], ways.amax(1), ways.amin(1)], 1)
        values: Tensor = self.rest(self.first(summary) + self.role(role))
        return values[:, 0]


class _Whole(nn.Module):
    def __init__(self, actor: Actor) -> None:
        super().__init__()
        self.senses, self.actor = Senses(), actor

    def forward(self, position: list[Tensor], units: Tensor, leans: Tensor | None = None) -> Tensor:
        seat, cell, is_ship, style = units.unbind(1)
        scores: Tensor = self.actor(
            self.senses(Seas(*position), Units(0 * seat, seat, cell, is_ship)), style, leans
        )
        return scores


def export(actor: Actor, open_leans: bool = False) -> onnx.ModelProto:
    """Return the senses and `actor` as one graph. With `open_leans`, their weights are one more input."""
    leans = tuple(actor.leans.named) if actor.leans else ()
    model = copy.deepcopy(_traced(actor.width, len(actor.exchanges), leans))
    weights = dict([*actor.named_parameters("actor"), *actor.named_buffers("actor")])
    for slot in model.graph.initializer:
        if slot.name in weights:
            slot.CopyFrom(onnx.numpy_helper.from_array(weights[slot.name].numpy(force=True), slot.name))
    if actor.leans and not open_leans:
        name = model.graph.input.pop().name
        model.graph.initializer.append(
            onnx.numpy_helper.from_array(actor.leans.weights.numpy(force=True), name)
        )
    return onnxscript.optimizer.optimize(model)


@cache
def _traced(width: int, depth: int, leans: tuple[str, ...]) -> onnx.ModelProto:
    """Return the graph of any actor of one shape, with its weights under their own names. This takes seconds.

    The weights of its leans, if it has any, are the last input.
    """
    with torch.random.fork_rng(devices=[]):
        actor = Actor(width, depth)
    actor.leans = Leans(dict.fromkeys(leans, 0.0)) if leans else None
    inputs: list[Any] = [list(Seas.of([new_game()])), torch.zeros(3, 4, dtype=torch.long)]
    names, shapes = [*Seas._fields, "units"], [[None] * len(Seas._fields), {0: "units"}]
    if actor.leans:
        inputs, names, shapes = [*inputs, actor.leans.weights.clone()], [*names, "leans"], [*shapes, {}]
    return to_onnx(_Whole(actor), tuple(inputs), names, tuple(shapes), optimize=False)


def write_model(actor: Actor, card: dict[str, Any], path: Path) -> Path:
    """Write the senses and `actor` as one graph, so that a model plays alike whatever later releases sense.

    The export rearranges the weights, so the file also keeps a plain copy, from which training can go on.
    """
    model = export(actor)
    weights = parameters_to_vector(actor.parameters()).numpy(force=True).astype("<f4").tobytes()
    card = {"format": FORMAT, "width": actor.width, "depth": len(actor.exchanges), **card}
    card |= {"leans": actor.leans.named} if actor.leans else {}
    onnx.helper.set_model_props(model, {LABEL: json.dumps(card), _WEIGHTS: b64encode(weights).decode()})
    return write_whole(path, model.SerializeToString())


def actor_of(player: Player) -> Actor:
    """Return the network of a `player`, ready for more training."""
    weights = b64decode(session(player.model).get_modelmeta().custom_metadata_map[_WEIGHTS])
    with torch.random.fork_rng(devices=[]):
        actor = Actor(player.card["width"], player.card["depth"])
    vector_to_parameters(torch.tensor(np.frombuffer(weights, "<f4")), actor.parameters())
    actor.leans = Leans(player.card["leans"]) if "leans" in player.card else None
    return actor
