"""What each cell is worth to each ship in halite per turn, and which cells are better left to grow."""

import numpy as np
from numba import njit

from gamesbook.halite.board import COLLECT_RATE, MAX_CELL_HALITE, NOBODY, REGROWTH_RATE, SIZE, Floats, Ints
from gamesbook.halite.bots.navigation import mining_rate
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import STEPS, View

FARM_RADIUS = 3
_GROWTH = np.cumprod([1.0] + [1 + REGROWTH_RATE] * SIZE)
_RATES = mining_rate(np.arange(40 * SIZE) / 10)  # by tenths of a turn under way
_BARE = 1 / COLLECT_RATE  # a poorer cell yields nothing
_TAKEN = 0.6  # what is left of a cell that an enemy is on
_RIPENING = 100  # the steps over which the farm's level rises
_GLEANING = 25  # the last turns, in which nothing is left to grow


def farm(view: View) -> Ints:
    """Return the cells with halite that are near its yards, and clearly nearer to them than to any other."""
    return ((view.home <= FARM_RADIUS) & (view.abroad > view.home + 1) & (view.state.halite > 0)).nonzero()[0]


def floors(view: View, crops: Ints, settings: Settings) -> Floats:
    """Return the least halite at which each cell is mined.

    A cell regrows in proportion to what it holds, so a full one yields most. That pays only where the
    bot will be the one to gather it, which is on the `crops` that its own ships dominate.
    """
    state, level = view.state, np.full(len(view.home), _BARE)
    if settings.uses("farming"):
        left = min(max(state.turns_left - _GLEANING, 0) / (settings.harvest - _GLEANING), 1)
        grown = min(max(state.step - settings.sowing, 0) / _RIPENING, 1)
        level += settings.fallow * left
        safety = np.minimum(np.maximum(1 + view.dominance[crops] / 4, 0.3), 1)
        level[crops] += settings.ripe * min(grown, left) * safety
    return level


def ready(view: View, crops: Ints, settings: Settings) -> Ints:
    """Return the cells that may be mined. One that a ship has begun may be taken somewhat below its floor."""
    floor, begun = floors(view, crops, settings), view.ships[view.cargo > 0]
    floor[begun] = np.maximum(0.7 * floor[begun], _BARE)
    return (view.state.halite >= floor).nonzero()[0]


def mining_offer(view: View, cells: Ints, hazards: Floats, time: Ints, settings: Settings) -> Offer:
    """Offer `cells` to each ship that can mine there and be home in its `time`.

    Where enemies dominate, a cell loses a share of its halite, and the `hazards` of being run down there count too.
    """
    amounts, home = view.state.halite[cells], view.home[cells] * bool(len(view.yards))
    wariness = 0.0
    if settings.uses("dominance"):
        owner = view.state.ship_owner[cells]
        amounts *= np.where((owner != NOBODY) & (owner != view.seat), _TAKEN, 1)
        amounts /= 1 - settings.caution * np.minimum(view.dominance[cells], 0)
        wariness = settings.wariness * view.ship_worth * view.season
    trips = view.ships, view.cargo, time, cells, amounts, wariness * hazards, home
    return Offer(
        Mission.MINE, cells, _yields(*trips, settings.homeward, settings.stickiness, settings.sunk_risk)
    )


def patrol_offer(view: View, crops: Ints) -> Offer:
    """Offer empty ships with nothing better to do a post at each of the `crops`, to keep thieves away."""
    values = (0.5 + view.state.halite[crops] / MAX_CELL_HALITE) / (1 + view.support[crops])
    values = values * 4 / (4.0 + view.reach.take(crops, 1))
    values[view.cargo > 0] = NEVER
    return Offer(Mission.PATROL, crops, values)


@njit(cache=True, nogil=True)
def _yields(
    ships: Ints,
    cargo: Ints,
    time: Ints,
    cells: Ints,
    halite: Floats,
    risks: Floats,
    home: Ints,
    homeward: float,
    stickiness: float,
    sunk_risk: float,
) -> Floats:
    values = np.full((len(ships), len(cells)), NEVER)
    for i in range(len(ships)):
        for j in range(len(cells)):
            away = STEPS[ships[i], cells[j]]
            if away + home[j] < time[i]:
                amount = min(halite[j] * _GROWTH[away], MAX_CELL_HALITE) if away else stickiness * halite[j]
                travel = min(int(10 * (away + homeward * home[j]) + 0.5), len(_RATES) - 1)
                values[i, j] = (amount - risks[j] * (sunk_risk if cargo[i] else 1.0)) * _RATES[travel]
    return values
