"""A sparring partner that does what the rule bot's own kin would not: it rams any yard, guarded or not."""

from dataclasses import dataclass

from gamesbook.halite.bots.rule.bot import RuleBot
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import NOBODY, Floats

_WAVE = 2  # the ships sent against one yard; the first may only sink its guard
_SMALLEST_FLEET = 14
_RAMMING = 200.0  # the value of the mission, before distance


@dataclass(eq=False)
class Pirate(RuleBot):
    """Sends ships against the nearest enemy yard while it has ships to spare."""

    def ventures(self, view: View, peril: Floats) -> list[Offer]:
        offers, owner = super().ventures(view, peril), view.state.yard_owner
        yards = ((owner != NOBODY) & (owner != view.seat)).nonzero()[0]
        if len(yards) and len(view.ships) >= _SMALLEST_FLEET:
            targets = yards[view.home[yards].argmin()].repeat(_WAVE)
            values = _RAMMING / (2.0 + view.reach.take(targets, 1))
            values[view.cargo > 0] = NEVER
            offers.append(Offer(Mission.RAID, targets, values))
        return offers
