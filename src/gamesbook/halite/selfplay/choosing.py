"""Orders drawn from scores, for many fleets at once, with illegal and self-colliding ones masked."""

import torch
from torch import Tensor

from gamesbook.halite.engine.board import CELLS, CONVERT_COST, NOBODY, SPAWN_COST, Move
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.selfplay.network import log_odds
from gamesbook.halite.selfplay.seas import Seas, Units, destinations

BARRED = -1e4  # the score of a masked move


def choose(seas: Seas, units: Units, scores: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Return an order for each unit, and the moves [unit, move] that were open to it.

    Spending comes first. Then ships choose from the surest down, each among the cells that are still free. So the
    chance of a ship's move is exactly its softmax over the open ones.
    """
    luck = torch.rand(len(scores), 6, generator=generator, device=scores.device).clamp(min=1e-12)
    spends = _spenders(seas, units, log_odds(scores, units.is_ship), luck[:, 5])
    is_ship, to = units.is_ship == 1, units.fleet[:, None] * CELLS + destinations(units.cell)[:, :5]
    sails, spawns = is_ship & ~spends, ~is_ship & spends
    rank = (-scores[:, :5].softmax(1).amax(1)).argsort(stable=True).argsort()
    wishes = (
        scores[:, :5] - (-luck[:, :5].log()).log()
    )  # with Gumbel's noise, the largest is a draw from the softmax

    # The best rank that has claimed each cell of each fleet. Ships that are outranked choose again, all at once.
    holder = torch.full((seas.bank.numel() * CELLS,), len(rank), device=rank.device)
    holder[to[spawns, 0]] = -1
    rank, moves = torch.where(sails, rank, len(rank)), torch.full_like(rank, -1)
    while True:
        free = holder[to] >= rank[:, None]
        free[:, Move.STAY] |= ~free.any(1)  # a ship with no way out stays
        before, moves = moves, wishes.masked_fill(~free, BARRED).argmax(1)
        if torch.equal(before, moves):
            break
        holder.scatter_reduce_(0, to.gather(1, moves[:, None])[:, 0], rank, "amin")
    spending = torch.where(is_ship, int(Move.CONVERT), SPAWN)
    return torch.where(spends, spending, moves * is_ship), free


def _spenders(seas: Seas, units: Units, odds: Tensor, luck: Tensor) -> Tensor:
    """Return which units spawn or convert. A fleet pays its yards first, and the keenest first, while it can."""
    is_ship, place = units.is_ship == 1, (units.game, units.cell)
    price = torch.where(is_ship, (CONVERT_COST - seas.cargo[place]).clamp(min=0), SPAWN_COST)
    (keen,) = ((luck < odds.sigmoid()) & ~(is_ship & (seas.yards[place] != NOBODY))).nonzero().T
    keen = keen[(-odds[keen]).argsort(stable=True)]
    keen = keen[(2 * units.fleet + units.is_ship)[keen].argsort(stable=True)]
    fleet, total = units.fleet[keen], price[keen].cumsum(0)
    spent = total - (total - price[keen])[torch.searchsorted(fleet, fleet)]
    return torch.zeros_like(is_ship).index_fill(0, keen[spent <= seas.bank.flatten()[fleet]], True)
