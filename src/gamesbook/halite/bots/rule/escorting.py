"""An empty ship beside a loaded one keeps hunters off, because they would sink with it."""

from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer, nothing
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import Floats, Move

_ALARM = 0.05  # the chance of being run down at which a ship calls for help


def escort_offer(view: View, traps: Floats, settings: Settings) -> Offer:
    """Offer empty ships a place beside each loaded ship that `traps` [ship, move] put in peril."""
    peril = traps[:, Move.NORTH :].mean(axis=1)
    if not (calling := peril > _ALARM).any():
        return nothing(view.ships)
    stakes, cells = (peril * (view.ship_worth + view.cargo))[calling], view.ships[calling]
    values = settings.rescue * stakes / (2.0 + view.reach.take(cells, 1))
    values[view.cargo > 0] = NEVER
    return Offer(Mission.ESCORT, cells, values)
