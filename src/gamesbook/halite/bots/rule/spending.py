"""The purse: it pays for yards, for ships that defend them, and for growth, in that order of urgency."""

import numpy as np

from gamesbook.halite.bots.rule import converting, guarding, spawning
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import CONVERT_COST, NEIGHBOURS, SPAWN_COST, Flags, Floats, Ints, Move
from gamesbook.halite.engine.state import Orders

REVIEW = 5  # the turns between choices of a site
_RAIDER = 0.2  # an opponent this likely to ram a yard is a known raider


class Purse:
    """Call `budget` before the ships are given their moves, and `spawn` after.

    Attributes
    ----------
    site
        The cell of the next yard, if one is planned.
    slips
        The yards that should spawn this turn.
    is_short
        Whether more money would be spent at once.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self.is_short, self._has_looked = settings, False, False
        self.site: int | None = None
        self.slips: Ints = np.zeros(0, np.int64)
        self._yards = self.slips

    def budget(self, view: View, raiding: Floats, orders: Orders) -> None:
        """Convert a ship if it is time, and choose the `slips`. `raiding` is each seat's chance of ramming a yard."""
        if not self._has_looked or view.state.step % REVIEW == 0:
            wanted, self._has_looked = converting.wants_yard(view, self.settings), True
            self.site = converting.choose_site(view, self.site, self.settings) if wanted else None
        builder = converting.builder(view, self.site)
        if builder is not None:
            orders.moves[builder], self.site = Move.CONVERT, None
            view.build(builder)
        # Keep back the price of a planned yard, or of a defender if an opponent is known to raid.
        raided = raiding.max() > _RAIDER and len(view.ships) > 2 * len(view.yards) + 4
        saving = CONVERT_COST if self.site is not None else SPAWN_COST if raided else 0
        ships = spawning.ships_wanted(view, self.settings)
        affordable = min(ships, max(view.bank - saving, 0) // SPAWN_COST)
        # A new ship goes where enemies press hardest and friends are fewest.
        yards = view.yards[view.dominance[view.yards].argsort(kind="stable")]
        self._yards = yards[yards != builder]
        self.slips, self.is_short = self._yards[:affordable], ships > affordable or view.bank < saving

    def in_the_way(self, view: View) -> Flags:
        """Return which moves end on one of the `slips`, as [ship, move]."""
        blocking: Flags = (NEIGHBOURS[view.ships][..., None] == self.slips).any(axis=2)
        return blocking

    def spawn(self, view: View, raiding: Floats, moves: Ints, orders: Orders) -> None:
        """Spawn on the yards that need it for defence, and then for growth, wherever the `moves` leave room."""
        if view.bank < SPAWN_COST:
            return
        taken, turns_left, needy = set(NEIGHBOURS[view.ships, moves].tolist()), view.state.turns_left, []
        free = [yard for yard in self._yards.tolist() if yard not in taken]
        for yard in free if self.settings.uses("guarding") and turns_left > 5 else ():
            if seats := guarding.besiegers(view, yard):
                likely = raiding[seats].max() > _RAIDER
                if len(self.slips) or likely or turns_left > 80 or len(view.yards) == 1:
                    needy.append(yard)
        count = min(max(len(self.slips), len(needy)), view.bank // SPAWN_COST)
        orders.spawns[sorted(free, key=lambda yard: yard not in needy)[:count]] = True
