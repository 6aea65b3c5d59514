"""Two weak bots, as the bottom rungs of a league."""

from dataclasses import dataclass

import numpy as np

from gamesbook.halite.bots.base import Bot
from gamesbook.halite.bots.navigation import assign_moves
from gamesbook.halite.engine.board import CELLS, DISTANCE, NEIGHBOURS, NOBODY, SPAWN_COST, Move
from gamesbook.halite.engine.state import Orders, State


class Random(Bot):
    """Wanders, and builds on a whim."""

    def act(self, state: State) -> Orders:
        orders, ships, yards = Orders(), state.ships(self.seat), state.yards(self.seat)
        orders.moves[ships] = self.rng.integers(Move.CONVERT, size=len(ships))
        if len(yards):
            orders.spawns[yards] = self.rng.random(len(yards)) < (0.05 if len(ships) else 1)
        elif state.bank[self.seat] >= 2 * SPAWN_COST:
            orders.moves[ships[:1]] = Move.CONVERT
        return orders


@dataclass(eq=False)
class Greedy(Bot):
    """Sends one ship after another to the best cell left, and home when it is full."""

    fleet: int = 12
    full: int = 400

    def act(self, state: State) -> Orders:
        orders, ships, yards = Orders(), state.ships(self.seat), state.yards(self.seat)
        if not len(yards):
            if len(ships) > 1 or state.bank[self.seat] >= 2 * SPAWN_COST:
                orders.moves[ships[:1]] = Move.CONVERT
            return orders
        unclaimed, costs = state.halite.copy(), np.zeros((len(ships), NEIGHBOURS.shape[1]))
        foreign = (state.yard_owner != NOBODY) & (state.yard_owner != self.seat)
        for row, ship in enumerate(ships):
            target = yards[DISTANCE[ship, yards].argmin()]
            late = state.turns_left < DISTANCE[ship, target] + self.fleet
            if state.cargo[ship] < (1 if late else self.full):
                target = (unclaimed / (DISTANCE[ship] + 1)).argmax()
                unclaimed[target] = 0
            costs[row] = DISTANCE[target, NEIGHBOURS[ship]] + CELLS * foreign[NEIGHBOURS[ship]]
        orders.moves[ships] = moves = assign_moves(ships, costs)  # ships may swap, so none jams the yard
        if len(ships) < (self.fleet if state.turns_left > state.step else 1):
            orders.spawns[yards[0]] = yards[0] not in NEIGHBOURS[ships, moves]
        return orders


def random_agent(seed: int = 0) -> Bot:
    """Return a bot that moves at random.

    Examples
    --------
    >>> from gamesbook import halite
    >>> halite.random_agent(7)
    Random(seed=7)
    """
    return Random(seed)


def greedy_agent() -> Bot:
    """Return a bot with one yard and twelve ships, each of which takes the best cell left. It ignores enemy ships.

    Examples
    --------
    >>> from gamesbook import halite
    >>> halite.greedy_agent()(halite.new_game().observation(0), {})
    {'0-1': 'CONVERT'}
    """
    return Greedy()
