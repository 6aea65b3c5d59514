"""What the bot has learnt about its opponents' habits in this game."""

import numpy as np

from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import DISTANCE, NEIGHBOURS, NOBODY, SPAWN_COST, Floats

_PRIOR_RAIDS, _PRIOR_CHANCES = 0.15, 3.0
_PRIOR_LOSSES = 3
_LOITERING_RADIUS = 2


class Memory:
    """Habits by seat, brought up to date by `observe`.

    Attributes
    ----------
    rams, passes
        How often a seat's ships, next to a yard of the bot's, have struck it and have not.
    lapses
        How often in a row a seat that could have spawned has left a yard empty with an enemy next to it.
    expected_losses, losses
        The loaded ships that the model of traps expected the bot to lose, and those that it lost.
    countered
        Whether one of the bot's campers has been sunk.
    cleared
        How many of a seat's campers the bot has sunk.
    manned
        The cells on which the bot's last orders put a ship.
    loitering
        For each enemy ship near one of the bot's yards, by id: the turns for which it has been there.
    campers
        The ids of the bot's own campers.
    """

    def __init__(self, players: int) -> None:
        self.rams, self.passes = np.zeros(players), np.zeros(players)
        self.lapses, self.countered = np.zeros(players, np.int64), False
        self.expected_losses, self.losses = 0.0, 0
        self.cleared = np.zeros(players, np.int64)
        self.manned: set[int] = set()
        self.loitering: dict[int, int] = {}
        self.campers: set[int] = set()
        self._before: View | None = None

    @property
    def raiding(self) -> Floats:
        """The chance that a ship of each seat rams a yard that it is next to."""
        return (self.rams + _PRIOR_RAIDS) / (self.rams + self.passes + _PRIOR_CHANCES)

    @property
    def ferocity(self) -> float:
        """How much deadlier this game's hunters have been than those of the real games."""
        return min(max((self.losses + _PRIOR_LOSSES) / (self.expected_losses + _PRIOR_LOSSES), 0.5), 3.0)

    def observe(self, view: View) -> None:
        """Compare `view` with the turn before."""
        state = view.state
        near = view.enemies[(view.home[view.enemies] <= _LOITERING_RADIUS) & (view.enemy_cargo == 0)]
        self.loitering = {ship: self.loitering.get(ship, 0) + 1 for ship in state.ship_id[near].tolist()}
        if before := self._before:
            alive = set(state.ship_id[view.afloat].tolist())
            self.countered |= not self.campers <= alive
            loaded = before.state.ship_id[before.ships[before.cargo > 0]].tolist()
            self.losses += sum(ship not in alive for ship in loaded)
            self._note_raids(before, view, alive)
            self._note_defence(before, view)
        self._before = view

    def _note_raids(self, before: View, view: View, alive: set[int]) -> None:
        now = view.state
        struck = [
            yard
            for yard in before.yards.tolist()
            if now.yard_owner[yard] != view.seat
            or (yard in self.manned and now.ship_owner[yard] != view.seat)
        ]
        for cell in before.enemies[before.home[before.enemies] == 1].tolist():
            seat = before.state.ship_owner[cell]
            if before.state.ship_id[cell] in alive:
                self.passes[seat] += 0.25  # a guard may have put it off
            elif any(DISTANCE[cell, yard] == 1 for yard in struck):
                self.rams[seat] += 1
            elif before.state.cargo[cell] == 0:
                self.cleared[seat] += 1

    def _note_defence(self, before: View, view: View) -> None:
        then, now = before.state, view.state
        for ship in before.ships[before.abroad[before.ships] == 1].tolist():
            for yard in NEIGHBOURS[ship, 1:].tolist():
                seat = then.yard_owner[yard]
                if seat not in (NOBODY, view.seat) and then.bank[seat] >= SPAWN_COST:
                    if now.ship_owner[yard] != seat and now.bank[seat] >= then.bank[seat]:
                        self.lapses[seat] += 1
                    elif now.ship_id[yard] not in then.ship_id or now.bank[seat] < then.bank[seat]:
                        self.lapses[seat] = 0
