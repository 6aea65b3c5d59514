"""What each cell is worth to each ship in halite per turn, and which cells are better left to grow."""

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.bots.navigation import mining_rate
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import COLLECT_RATE, MAX_CELL_HALITE, REGROWTH_RATE, SIZE, Floats, Ints

_GROWTH = np.cumprod([1.0] + [1 + REGROWTH_RATE] * SIZE)
_RATES = mining_rate(np.arange(40 * SIZE) / 10)  # by tenths of a turn under way
_BARE = 1 / COLLECT_RATE  # a poorer cell yields nothing
_GLEANING = 25  # the last turns, in which nothing is left to grow


def tenure(view: View, settings: Settings) -> Floats:
    """Return from 0 to 1 how surely each cell is the bot's: near its yards, and clearly farther from all others."""
    near = (settings.farm_radius - view.home) / 2 + 0.5
    clear = (view.abroad - view.home - settings.frontier) / 3 + 0.5
    shares: Floats = np.maximum(np.minimum(np.minimum(near, clear), 1), 0)
    return shares


def farm(view: View, shares: Floats) -> Ints:
    """Return the crops, which are the cells with halite that are mostly the bot's by their `shares` of tenure."""
    return ((shares >= 0.5) & (view.state.halite > 0)).nonzero()[0]


def floors(view: View, shares: Floats, settings: Settings) -> Floats:
    """Return the least halite at which each cell is mined.

    A cell regrows in proportion to what it holds, so a full one yields most. That pays only where the
    bot will be the one to gather it, which is where it has `shares` of tenure and its own ships dominate.
    """
    state = view.state
    if not settings.uses("farming"):
        return np.full(len(shares), _BARE)
    left = min(max(state.turns_left - _GLEANING, 0) / max(settings.harvest - _GLEANING, 1), 1)
    grown = min(max(state.step - settings.sowing, 0) / settings.ripening, 1)
    safety = np.minimum(np.maximum(1 + settings.poaching * view.dominance, 0.3), 1)
    settled = min(state.step / settings.settling, 1) ** 4
    fallow = (settings.early_fallow + (settings.fallow - settings.early_fallow) * settled) * left
    crop = (
        view.blend(settings.early_seed_corn, settings.seed_corn) * left
        + settings.ripe * min(grown, left) * safety
    )
    level: Floats = np.minimum(_BARE + fallow + shares * (crop - fallow), 0.95 * MAX_CELL_HALITE)
    return level


def ready(view: View, shares: Floats, settings: Settings) -> Ints:
    """Return the cells that may be mined. One that a ship has begun may be taken somewhat below its floor."""
    floor, begun = floors(view, shares, settings), view.ships[view.cargo > 0]
    floor[begun] = np.maximum(floor[begun] / (1 + settings.second_helping), _BARE)
    return (view.state.halite >= floor).nonzero()[0]


def mining_offer(
    view: View, cells: Ints, tastes: Floats, hazards: Floats, time: Ints, settings: Settings
) -> Offer:
    """Offer `cells` to each ship that can mine there and be home in its `time`.

    Where enemies dominate or would come first, a cell loses a share of its halite, and the `hazards` of being
    run down there count too. The bot's `tastes` multiply what each cell holds.
    """
    amounts, home = view.state.halite[cells] * tastes[cells], view.home * bool(len(view.yards))
    wariness = rivalry = 0.0
    if settings.uses("dominance"):
        amounts /= 1 + settings.taken * (view.enemy_gap[cells] == 0)
        amounts /= 1 - settings.caution * np.minimum(view.dominance[cells], 0)
        wariness, rivalry = settings.wariness * view.season, settings.rivalry
    homeward = view.blend(settings.early_homeward, settings.homeward)
    stickiness = view.blend(settings.early_stickiness, settings.stickiness)
    stakes = wariness * np.where(
        view.cargo, settings.sunk_risk * (view.ship_worth + view.cargo), view.ship_worth
    )
    style = homeward, settings.on_the_way, stickiness, rivalry
    values = _yields(
        view.ships, view.cargo, stakes, time, cells, amounts, hazards, view.enemy_gap, home, *style
    )
    return Offer(Mission.MINE, cells, values)


def patrol_offer(view: View, crops: Ints, settings: Settings) -> Offer:
    """Offer empty ships a post at each of the `crops`, to keep thieves away. A rich crop with a thief near is first."""
    exposed = view.state.halite[crops] / MAX_CELL_HALITE * 6 / (2 + view.enemy_gap[crops])
    values = (0.5 + settings.vigilance * view.season * exposed) / (1 + view.support[crops])
    values = values * 4 / (4.0 + view.reach.take(crops, 1))
    values[view.cargo > 0] = NEVER
    return Offer(Mission.PATROL, crops, values)


@jit
def _yields(
    ships: Ints,
    cargo: Ints,
    stakes: Floats,
    time: Ints,
    cells: Ints,
    halite: Floats,
    hazards: Floats,
    enemy_gap: Ints,
    home: Ints,
    homeward: float,
    on_the_way: float,
    stickiness: float,
    rivalry: float,
) -> Floats:
    values = np.full((len(ships), len(cells)), NEVER)
    for i in range(len(ships)):
        due = on_the_way * home[ships[i]] * (cargo[i] > 0)  # a loaded ship has that trip to make anyway
        for j in range(len(cells)):
            away, back = STEPS[ships[i], cells[j]], home[cells[j]]
            if away + back < time[i]:
                amount = min(halite[j] * _GROWTH[away], MAX_CELL_HALITE) if away else stickiness * halite[j]
                amount /= 1 + rivalry * min(max(away + 1 - enemy_gap[cells[j]], 0), 4)
                travel = min(int(10 * (away + homeward * max(back - due, 0.0)) + 0.5), len(_RATES) - 1)
                values[i, j] = (amount - hazards[j] * stakes[i]) * _RATES[travel]
    return values
