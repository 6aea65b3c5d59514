"""Real rule bots as sparring partners. They need ships' ids, so their games also run on the compiled engine."""

from collections.abc import Sequence

import numpy as np

from gamesbook.halite.bots.rule.bot import rule_agent
from gamesbook.halite.engine.board import Ints
from gamesbook.halite.engine.kernels import SPAWN
from gamesbook.halite.engine.maps import new_game
from gamesbook.halite.engine.state import Orders
from gamesbook.halite.selfplay.player import SEATS


class Bout:
    """One game in which rule bots hold some `seats`. Orders are arrays [is_ship, cell], numbered as in `ORDERS`."""

    def __init__(self, seed: int, length: int, seats: Sequence[int]) -> None:
        self.opening, self.log = (seed, length, list(seats)), list[Ints]()
        self.state = new_game(SEATS, seed, length)
        self._bots = [rule_agent().seated(self.state, seat) for seat in seats]

    def orders(self, wished: Ints) -> Ints:
        """Return the `wished` orders, with the rule bots' own in their seats. Call it once a turn."""
        given = wished.astype(np.int8)
        for bot in (bot for bot in self._bots if self.state.active[bot.seat]):
            orders, ships, yards = bot.act(self.state), self.state.ships(bot.seat), self.state.yards(bot.seat)
            given[0, yards], given[1, ships] = SPAWN * orders.spawns[yards], orders.moves[ships]
        return given

    def play(self, given: Ints) -> Ints:
        """Play a turn with the `given` orders, and return them."""
        self.state = self.state.after(Orders(given[1], given[0] == SPAWN))
        self.log.append(given)
        return given
