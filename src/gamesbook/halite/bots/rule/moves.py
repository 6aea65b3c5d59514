"""The costs of the second assignment, in halite: for each move, the delay to the mission plus the risk."""

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.danger import Outlook
from gamesbook.halite.bots.rule.missions import Duties, Mission
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import CELLS, COLLECT_RATE, NEIGHBOURS, SIZE, Floats, Ints

_MINE, _DEPOSIT, _RETURN = int(Mission.MINE), int(Mission.DEPOSIT), int(Mission.RETURN)
_HUNT, _BUILD = int(Mission.HUNT), int(Mission.BUILD)
_CLEAR, _RAID = int(Mission.CLEAR), int(Mission.RAID)
# A ship that is sent to ram, or to hold its ground, accepts a collision between equals.
_SHY = np.array([each not in (Mission.CLEAR, Mission.CAMP, Mission.RAID) for each in Mission])
_WRECK = 5000.0  # the cost of running into an enemy yard by accident
_HURRY = 40.0  # the most that a step's delay costs, but for the last return


def delay_costs(view: View, duties: Duties, ways: Floats, chances: Floats, settings: Settings) -> Floats:
    """Return the cost [ship, move] of not making for the target.

    Loaded ships follow the safe `ways` home. Hunters aim beside where the `chances` [enemy, move] put their prey.
    """
    state, flight = view.state, np.zeros((CELLS, 5))
    flight[view.enemies] = chances
    style = settings.pace, settings.spoiling, settings.greed, settings.discipline, settings.hurry
    fleet = view.ships, view.cargo, duties.missions, duties.targets, duties.values, duties.sides
    return _delays(*fleet, state.halite, view.yards, ways, flight, state.turns_left, *style)


def risk_costs(view: View, duties: Duties, outlook: Outlook, traps: Floats, settings: Settings) -> Floats:
    """Return the expected loss, as [ship, move]."""
    options = NEIGHBOURS[view.ships]
    intended = (duties.missions == _RAID)[:, None] & (options == duties.targets[:, None])
    costs: Floats = _WRECK * ((view.abroad[options] == 0) & ~intended)
    if settings.uses("dodging"):
        stake = (view.ship_worth + view.cargo)[:, None]
        ties = settings.tie_fear * _SHY[duties.missions, None] * outlook.tie
        costs += stake * (outlook.capture + ties + settings.trap_fear * traps)
        # An empty ship that stays takes on a whole trip home. Only a miner on its cell has priced that already.
        unplanned = (view.cargo == 0) & ((duties.missions != _MINE) | (duties.targets != view.ships))
        costs[:, 0] += unplanned * traps[:, 0] * (view.season * settings.commitment * view.ship_worth)
    return costs


@jit
def _outside_quadrant(prey: int, cell: int, side: int) -> int:
    """Return how far `cell` is from lying within the quadrant on that `side` of `prey`, if it has a side."""
    down = (cell // SIZE - prey // SIZE + SIZE // 2) % SIZE - SIZE // 2
    right = (cell % SIZE - prey % SIZE + SIZE // 2) % SIZE - SIZE // 2
    along = -down if side == 1 else right if side == 2 else down if side == 3 else -right
    across = abs(right) if side % 2 else abs(down)
    return min(max(across - along, 0), 2) if side else 0


@jit
def _delays(
    ships: Ints,
    cargo: Ints,
    missions: Ints,
    targets: Ints,
    values: Floats,
    sides: Ints,
    halite: Floats,
    yards: Ints,
    ways: Floats,
    flight: Floats,
    turns_left: int,
    pace: float,
    spoiling: float,
    greed: float,
    discipline: float,
    hurry: float,
) -> Floats:
    costs = np.zeros((len(ships), 5))
    for i in range(len(ships)):
        mission, target = missions[i], targets[i]
        urgency = pace + hurry * min(values[i], _HURRY)
        if mission == _RETURN:
            urgency += cargo[i] / max(turns_left + 1 - STEPS[ships[i], target], 1) ** 1.5
        for move in range(5):
            to = NEIGHBOURS[ships[i], move]
            gap = float(STEPS[to, target])
            # Of two ways forward take the one along the longer side. That keeps both open.
            rows = abs(to // SIZE - target // SIZE)
            skew = abs(2 * min(rows, SIZE - rows) - gap)
            if mission == _DEPOSIT:
                for k in range(len(yards)):
                    if yards[k] == target:
                        gap = (gap + ways[k, to]) / 2
            elif mission in (_HUNT, _CLEAR):
                gap = skew = 0.0
                for escape in range(5):
                    prey = NEIGHBOURS[target, escape]
                    astray = _outside_quadrant(prey, to, sides[i])
                    post = NEIGHBOURS[prey, sides[i]]
                    gap += flight[target, escape] * (STEPS[to, post] + discipline * astray)
            costs[i, move] = urgency * (gap + 0.03 * skew)
        yield_here = int(COLLECT_RATE * halite[ships[i]])
        if mission == _MINE and target == ships[i]:
            costs[i, 0] -= greed * yield_here
        elif cargo[i] == 0 and yield_here and mission != _BUILD:
            costs[i, 0] += spoiling * (0.3 if mission == _MINE else 1.0)
    return costs
