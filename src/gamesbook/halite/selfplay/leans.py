"""Leans: a few extra weights that go straight from the senses to the scores, so that whole games can teach them."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from gamesbook.halite.selfplay.player import ORDERS
from gamesbook.halite.selfplay.senses import AT_STEP, OWN, Sights

# "ORDER: SENSE x SENSE" adds its weight, times those senses, to the score of that order; "move" is any of the five.
# Beside each is the spread with which it is tried.
SPREADS = {
    **dict.fromkeys(["spawn", "spawn: step", "spawn: opening", "spawn: fleet", "spawn: lead"], 0.6),
    **dict.fromkeys(["spawn: halite a ship", "spawn: ships a yard"], 0.6),
    **dict.fromkeys(["convert", "convert: step", "convert: home", "convert: abroad", "convert: yards"], 0.5),
    **dict.fromkeys(["convert: ships a yard", "convert: halite"], 0.5),
    **dict.fromkeys(["move: lighter", "move: equal", "move: heavier", "move: exits", "move: friend"], 0.4),
    **dict.fromkeys(["move: best wild claim", "move: best crop claim"], 0.5),
    **dict.fromkeys(["move: homeward x cargo", "move: homeward x time to go home"], 0.25),
    **dict.fromkeys(["move: outward x empty", "move: towards enemies x empty"], 0.15),
    "move: towards their yards x empty": 0.15,
    **dict.fromkeys(["stay", "stay: halite", "stay: cargo", "stay: at home"], 0.25),
    **dict.fromkeys(
        ["stay: crop", "stay: crop x step", "stay: crop x opening", "stay: crop x closing"], 0.35
    ),
}
_LOOKS_AT = [0, 1, 2, 3, 4, 0, 0]  # for each order, the move whose cell it is about


class Leans(nn.Module):
    """Maps `Sights` to what the leans add to the scores. Its `weights` are no parameters, so descent leaves them be."""

    weights: Tensor
    orders: Tensor
    at_step: Tensor
    own: Tensor

    def __init__(self, weights: Mapping[str, float]) -> None:
        super().__init__()
        self.named, orders, at_step, own = dict(weights), [], [], []
        for name in weights:
            order, _, product = name.partition(": ")
            senses = product.split(" x ")
            orders.append([each == order or (order == "move" and each in ORDERS[:5]) for each in ORDERS])
            at_step.append(next((1 + AT_STEP.index(sense) for sense in senses if sense in AT_STEP), 0))
            own.append(next((1 + OWN.index(sense) for sense in senses if sense in OWN), 0))
        tables = {
            "weights": torch.tensor(list(weights.values())).float(),
            "orders": torch.tensor(orders).float().T,
            "at_step": torch.tensor(at_step),
            "own": torch.tensor(own),
        }
        for name, table in tables.items():
            self.register_buffer(name, table, persistent=False)

    def forward(self, sights: Sights, weights: Tensor | None = None) -> Tensor:
        """Return the additions [unit, order], with other `weights` if they are given."""
        own, moves = (
            nn.functional.pad(each, (1, 0), value=1.0)
            for each in (sights.own, sights.moves[..., : len(AT_STEP)])
        )
        terms = moves.index_select(2, self.at_step)[:, _LOOKS_AT] * own.index_select(1, self.own)[:, None]
        return (terms * self.orders * (self.weights if weights is None else weights)).sum(2)
