"""Which prey to hunt, with how many ships, and from which sides."""

import numpy as np
from numba import njit

from gamesbook.halite.board import NEIGHBOURS, SIZE, Floats, Ints
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer, nothing
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import STEPS, View

PEACE, SPELL, LAST_SPELL = 50, 60, 320  # the article's schedule, in steps
_RANGE = 7  # a ship farther from the prey has no part in the hunt
_CORNERED = 2.0  # the extra value of prey with at most one safe move
_SHOOING = 0.1  # the value of following an empty intruder, as a share of a place in a hunt


def aggressiveness(step: int, settings: Settings) -> float:
    """Return the largest share of the fleet that may hunt: none at first, then fierce and calm spells in turn."""
    if step < PEACE:
        return 0.0
    if not settings.uses("schedule"):
        return (settings.fierce + settings.calm) / 2
    return settings.calm if step >= LAST_SPELL or (step - PEACE) // SPELL % 2 else settings.fierce


@njit(cache=True, nogil=True)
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
    return _priorities(view.seat, view.afloat, view.owners, view.loads, view.homes, near, settings.territory)


def hunting_offer(view: View, settings: Settings) -> Offer:
    """Offer four places around each loaded enemy and one behind each empty intruder, to the ships that may hunt."""
    most = int(aggressiveness(view.state.step, settings) * len(view.ships))
    if not most:
        return nothing(view.ships)
    intruding = view.hostile & (view.loads == 0) & (view.home[view.afloat] <= 2)
    chase = settings.chase * min(0.1 + (view.state.step - PEACE) / settings.warmup, 1)
    worth, flanking = chase * priorities(view, settings), settings.uses("quadrants")
    worth[intruding] = _SHOOING * chase
    prey, sides, values, best = _places(
        view.ships,
        view.cargo,
        view.afloat,
        view.owners,
        view.loads,
        worth,
        view.homes,
        flanking,
        settings.cutoff,
    )
    values[(-best).argsort(kind="stable")[most:]] = NEVER
    return Offer(Mission.HUNT, prey, values, sides)


@njit(cache=True, nogil=True)
def _priorities(
    seat: int, cells: Ints, owners: Ints, loads: Ints, homes: Ints, near: int, territory: float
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
        enclosure = ((1 + filled[1] + filled[2] + filled[3] + filled[4]) / 5) ** 2
        cornered = unsafe[0] + unsafe[1] + unsafe[2] + unsafe[3] + unsafe[4] >= 4
        urgency = 1 + _CORNERED * cornered + territory * (homes[seat, prey] <= near)
        far_from_safety = min(homes[owners[i], prey], 6) / 6
        worth[i] = urgency * enclosure * far_from_safety * (1 + min(loads[i], 1000) / 500)
    return worth


@njit(cache=True, nogil=True)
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
) -> tuple[Ints, Ints, Floats, Floats]:
    """Return each place's prey and side, the values [ship, place], and each ship's best value."""
    prey, sides = np.zeros(4 * len(cells), np.int64), np.zeros(4 * len(cells), np.int64)
    values, best = np.full((len(ships), 4 * len(cells)), NEVER), np.zeros(len(ships))
    place = 0
    for j in range(len(cells)):
        for side in range(1, 1 if worth[j] == 0 else 5 if loads[j] else 2):
            prey[place], sides[place] = cells[j], side if flanking and loads[j] else 0
            post = NEIGHBOURS[cells[j], sides[place]]
            value = worth[j] * (cutoff if homes[owners[j], post] < homes[owners[j], cells[j]] else 1.0)
            for i in range(len(ships)):
                gap = STEPS[ships[i], cells[j]]
                if gap <= _RANGE and cargo[i] == 0:
                    # A ship in another quadrant must first get round the prey.
                    placed = sides[place] == 0 or quadrant(cells[j], ships[i]) == side
                    extra = 0 if placed else 1 if STEPS[ships[i], post] < gap else 5
                    values[i, place] = value / (2 + gap + extra)
                    best[i] = max(best[i], values[i, place])
            place += 1
    return prey[:place], sides[:place], values[:, :place], best
