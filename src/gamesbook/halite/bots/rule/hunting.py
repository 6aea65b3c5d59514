"""Which prey to hunt, with how many ships, and from which sides."""

import numpy as np

from gamesbook._native.caching import jit
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer, nothing
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import CELLS, NEIGHBOURS, SIZE, Floats, Ints

PEACE, SPELL, LAST_SPELL = 50, 60, 320  # the article's schedule, in steps
_RANGE = 7  # a ship farther from the prey shuts no quadrant
_SUMMONS = 10  # nor is one farther than this sent after it


def aggressiveness(step: int, settings: Settings) -> float:
    """Return the largest share of the fleet that may hunt: none at first, then fierce and calm spells in turn."""
    if step < PEACE:
        return 0.0
    if not settings.uses("schedule"):
        return (settings.fierce + settings.calm) / 2
    return settings.calm if step >= LAST_SPELL or (step - PEACE) // SPELL % 2 else settings.fierce


@jit
def quadrant(prey: int, cell: int) -> int:
    """Return the `Move` that names the quadrant around `prey`, between two diagonals, in which `cell` lies."""
    down = (cell // SIZE - prey // SIZE + SIZE // 2) % SIZE - SIZE // 2
    right = (cell % SIZE - prey % SIZE + SIZE // 2) % SIZE - SIZE // 2
    if abs(down) > abs(right) or down == right:
        return 1 if down < 0 else 3
    return 2 if right > 0 else 4


def priorities(view: View, settings: Settings) -> Floats:
    """Return how much each ship afloat is worth hunting, which is 0 unless it is a loaded enemy."""
    near = 2 + len(view.ships) // 12  # a larger fleet claims more water
    tastes = settings.territory, settings.cornered, settings.plunder, settings.enclosure
    return _priorities(view.seat, view.afloat, view.owners, view.loads, view.homes, near, *tastes)


def hunting_offer(view: View, settings: Settings) -> Offer:
    """Offer four places around each loaded enemy and one behind each empty intruder, to the ships that may hunt."""
    most = int(aggressiveness(view.state.step, settings) * len(view.ships))
    if not most:
        return nothing(view.ships)
    intruding = view.hostile & (view.loads == 0) & (view.home[view.afloat] <= 2)
    chase = settings.chase * min(0.1 + (view.state.step - PEACE) / settings.warmup, 1)
    worth, flanking = chase * priorities(view, settings), settings.uses("quadrants")
    worth[intruding] = settings.shooing * chase
    prey, sides, values = _places(
        view.ships,
        view.cargo,
        view.afloat,
        view.owners,
        view.loads,
        worth,
        view.homes,
        flanking,
        settings.cutoff,
        settings.outflanking,
    )
    # Hunters who spread over all the prey catch none, so only the most promising are on offer.
    promise = np.bincount(prey, values.max(axis=0, initial=0), CELLS) * (view.state.cargo > 0)
    chosen = promise[prey] >= np.sort(promise)[-1 - int(most / settings.pack)]
    chosen |= view.state.cargo[prey] == 0
    prey, sides, values = prey[chosen], sides[chosen], values[:, chosen]
    best = values.max(axis=1, initial=0)
    values[(-best).argsort(kind="stable")[most:]] = NEVER
    return Offer(Mission.HUNT, prey, values, sides)


@jit
def _priorities(
    seat: int,
    cells: Ints,
    owners: Ints,
    loads: Ints,
    homes: Ints,
    near: int,
    territory: float,
    cornering: float,
    plunder: float,
    closing: float,
) -> Floats:
    worth = np.zeros(len(cells))
    for i in range(len(cells)):
        if owners[i] == seat or loads[i] == 0:
            continue
        prey, filled, unsafe = cells[i], np.zeros(5), np.zeros(5)
        for j in range(len(cells)):
            gap = STEPS[prey, cells[j]]
            # A lighter ship of a third player shuts a quadrant as well as one of our own.
            if gap <= _RANGE and owners[j] != owners[i] and loads[j] < loads[i]:
                side = quadrant(prey, cells[j])
                filled[side] = max(filled[side], min(1.0, (_RANGE + 1 - gap) / (_RANGE - 1)))
                for move in range(5):
                    if STEPS[NEIGHBOURS[prey, move], cells[j]] <= 1:
                        unsafe[move] = 1
        enclosure = ((1 + filled[1] + filled[2] + filled[3] + filled[4]) / 5) ** closing
        cornered = unsafe[0] + unsafe[1] + unsafe[2] + unsafe[3] + unsafe[4] >= 4
        urgency = 1 + cornering * cornered + territory * (homes[seat, prey] <= near)
        far_from_safety = min(homes[owners[i], prey], 6) / 6
        worth[i] = urgency * enclosure * far_from_safety * (1 + plunder * min(loads[i], 1000) / 500)
    return worth


@jit
def _places(
    ships: Ints,
    cargo: Ints,
    cells: Ints,
    owners: Ints,
    loads: Ints,
    worth: Floats,
    homes: Ints,
    flanking: bool,
    cutoff: float,
    outflanking: float,
) -> tuple[Ints, Ints, Floats]:
    """Return each place's prey and side, and the values [ship, place]."""
    prey, sides = np.zeros(4 * len(cells), np.int64), np.zeros(4 * len(cells), np.int64)
    values = np.full((len(ships), 4 * len(cells)), NEVER)
    place = 0
    for j in range(len(cells)):
        for side in range(1, 1 if worth[j] == 0 else 5 if loads[j] else 2):
            prey[place], sides[place] = cells[j], side if flanking and loads[j] else 0
            post = NEIGHBOURS[cells[j], sides[place]]
            value = worth[j] * (cutoff if homes[owners[j], post] < homes[owners[j], cells[j]] else 1.0)
            for i in range(len(ships)):
                gap = STEPS[ships[i], cells[j]]
                if gap <= _SUMMONS and cargo[i] == 0:
                    # A ship in another quadrant must first get round the prey.
                    placed = sides[place] == 0 or quadrant(cells[j], ships[i]) == side
                    extra = 0.0 if placed else 1.0 if STEPS[ships[i], post] < gap else outflanking
                    values[i, place] = value / (2 + gap + extra)
            place += 1
    return prey[:place], sides[:place], values[:, :place]
