"""The first assignment: one mission for each ship, with the greatest total value."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from gamesbook.halite.engine.board import Floats, Ints

NEVER, MUST = -1e7, 1e5  # the values of a mission that a ship cannot take, and of one that overrides the rest


class Mission(IntEnum):
    """What a ship is sent to do."""

    WAIT = 0
    MINE = 1
    DEPOSIT = 2
    HUNT = 3
    PATROL = 4
    GUARD = 5
    BUILD = 6
    CLEAR = 7
    CAMP = 8
    RAID = 9
    RETURN = 10
    ESCORT = 11


class Offer(NamedTuple):
    """Places for one ship each: their `targets`, their `values` as [ship, place], and in a hunt their `sides`."""

    mission: Mission
    targets: Ints
    values: Floats
    sides: Ints | None = None


class Duties(NamedTuple):
    """Each ship's mission, its target cell, its value in halite per turn, and a hunter's side of its prey."""

    missions: Ints
    targets: Ints
    values: Floats
    sides: Ints


def nothing(ships: Ints) -> Offer:
    """Offer no place."""
    return Offer(Mission.WAIT, ships[:0], np.zeros((len(ships), 0)))


def reserved(mission: Mission, targets: Ints, values: Floats) -> Offer:
    """Offer each ship a place that only it can take, given a target and a value by ship."""
    table = np.full((len(targets), len(targets)), NEVER)
    np.fill_diagonal(table, values)
    return Offer(mission, targets, table)


def assign_missions(ships: Ints, offers: Sequence[Offer]) -> Duties:
    """Give each ship one of the places on offer. A ship that has none worth taking waits."""
    width = len(ships) + sum(len(offer.targets) for offer in offers)
    values, labels = np.zeros((len(ships), width)), np.zeros((3, width), np.int64)
    start = len(ships)  # the places before this are for waiting
    for offer in offers:
        if len(offer.targets):
            places = slice(start, start := start + len(offer.targets))
            values[:, places], labels[0, places], labels[1, places] = (
                offer.values,
                offer.mission.value,
                offer.targets,
            )
            if offer.sides is not None:
                labels[2, places] = offer.sides
    rows, chosen = linear_sum_assignment(values, maximize=True)
    missions, targets, sides = labels.take(chosen, 1)
    return Duties(missions, np.where(missions, targets, ships), values[rows, chosen], sides)
