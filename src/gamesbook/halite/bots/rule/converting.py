"""When and where to build a yard."""

import numpy as np

from gamesbook.halite.bots.rule.guarding import LIGHT
from gamesbook.halite.bots.rule.missions import NEVER, Mission, Offer
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import STEPS, View
from gamesbook.halite.engine.board import CONVERT_COST, DISTANCE, NOBODY, SIZE, SPAWN_COST, Floats

_CATCHMENT = (
    np.array([0, 16, 14, 10, 4] + [0] * SIZE, np.float32)[DISTANCE] / 16
)  # sums of whole numbers stay exact
_FOUNDERS = 7  # the fleet that builds the second yard
_BUILDING = 600.0  # the value of the mission, before distance
_LOYALTY = 1.5  # a site once chosen is kept until another is this much better
_ELBOW_ROOM = 4  # the least distance from an enemy yard


def wants_yard(view: View, settings: Settings) -> bool:
    """Return whether the fleet has outgrown its yards."""
    state, yards = view.state, len(view.yards)
    in_season = (
        state.step >= settings.first_expansion + settings.interval * (yards - 1)
        and state.turns_left > settings.last_expansion
    )
    outgrown = len(view.ships) >= _FOUNDERS + settings.ships_per_yard * (yards - 1)
    return bool(yards and in_season and outgrown and settings.uses("expansion"))


def site_values(view: View) -> Floats:
    """Return what a yard on each cell would gain: the halite around it that no yard serves, less its own."""
    halite = view.state.halite
    unserved = np.minimum(view.homes.min(axis=0) / 4, 1)
    # A cell that is poor now will regrow, so having any halite counts for much.
    crop = (60 * (halite > 0) + 0.5 * halite) * unserved
    values: Floats = _CATCHMENT @ crop.round().astype(np.float32) - 0.7 * halite
    return values


def choose_site(view: View, previous: int | None, settings: Settings) -> int | None:
    """Return the best cell for another yard: a short way from two of its own, and away from enemies."""
    gaps = np.sort(STEPS[view.yards], axis=0)[:2]
    allowed = (np.abs(gaps[0] - settings.yard_spacing) <= 1.5) & (view.abroad >= _ELBOW_ROOM)
    values = site_values(view) * allowed * np.minimum(view.abroad + 3, settings.privacy)
    values /= (1 + settings.compactness * np.maximum(gaps[-1] - settings.yard_spacing, 0)) * (
        1 + 0.1 * view.pressure
    )
    values /= 1 + 0.04 * view.reach.min(axis=0)
    if previous is not None:
        values[previous] *= _LOYALTY
    return int(values.argmax()) if values.max() > 0 else None


def building_offer(view: View, site: int) -> Offer:
    """Offer the `site` to the ships that could pay for it. A loaded one banks its cargo that way."""
    gaps = STEPS[site, view.ships]
    values = (_BUILDING + view.cargo) / (4.0 + gaps)
    values[view.cargo + view.bank < CONVERT_COST] = NEVER
    return Offer(Mission.BUILD, np.array([site]), values[:, None])


def builder(view: View, site: int | None) -> int | None:
    """Return the cell of a ship that should become a yard now: on the `site`, or anywhere if there is no yard."""
    state, funds = view.state, view.cargo + view.bank
    if len(view.yards) and site is None:
        return None
    nearest_enemy = view.reach.take(view.enemies[view.enemy_cargo <= LIGHT], 1).min(axis=1, initial=SIZE)
    able = (funds >= CONVERT_COST) & (state.yard_owner[view.ships] == NOBODY)
    if len(view.yards):
        if view.abroad[site] < _ELBOW_ROOM:
            return None
        escort = np.sort(STEPS[site, view.ships])[:2].max()
        defensible = (nearest_enemy >= view.season * escort) | (funds >= CONVERT_COST + SPAWN_COST)
        return site if (able & (view.ships == site) & (nearest_enemy > 1) & defensible).any() else None
    if len(view.ships) == 1:
        able &= funds >= CONVERT_COST + SPAWN_COST
    if not able.any() or (state.turns_left < 30 and view.cargo.sum() <= CONVERT_COST):
        return None
    scores = (site_values(view)[view.ships] + view.cargo + 1000) * np.minimum(nearest_enemy, 3)
    return int(view.ships[np.where(able, scores, NEVER).argmax()])
