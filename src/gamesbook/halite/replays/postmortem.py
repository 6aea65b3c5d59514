"""Why a game went as it did: each lost ship and yard, and where each seat's halite came from and went."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.board import CELLS, CONVERT_COST, NOBODY, SPAWN_COST, Ints
from gamesbook.halite.engine.ids import unit_name
from gamesbook.halite.engine.kernels import CARGO, SHIP_ID, SHIP_OWNER, YARD_ID, YARD_OWNER
from gamesbook.halite.replays.replay import Replay, check_replay
from gamesbook.halite.replays.stats import statistics

CAUSES = ("own ship", "lighter enemy", "equal enemy", "ramming", "conversion", "forfeit")
PRICES = {"ship": SPAWN_COST, "yard": SPAWN_COST + CONVERT_COST}  # a yard uses up a ship


class _Arrival(NamedTuple):
    """A row of `kernels.arrivals`."""

    step: int
    cell: int
    seat: int
    cargo: int
    number: int
    yard_owner: int
    yard_number: int


class _Loss(NamedTuple):
    step: int
    seat: int
    unit: str
    number: int
    cell: int
    cargo: int
    cause: str
    by: int = NOBODY
    cargo_to: int = NOBODY


def losses(replay: Replay) -> pd.DataFrame:
    """Return every ship and yard that left the board, with the cause.

    Returns
    -------
    pandas.DataFrame
        One row a loss, in order of ``step``, which is the first state without the unit. It has the owner's ``seat``
        and ``name``; the ``unit``, "ship" or "yard", and its ``id``; the ``cell`` where it ended; its ``cargo``;
        the ``cause``; the seat ``by`` which it was lost, and the seat that its cargo went to, ``cargo_to``, or
        else -1; and the ``cost``. That is 500 for a ship or 1,000 for a yard, plus any cargo that the owner lost.

        The cause of a collision is the lightest other ship in it: an "own ship", a "lighter enemy" or an
        "equal enemy". "ramming" ends both a ship and an enemy's yard. A "conversion" costs nothing, since the ship
        becomes a yard. A "forfeit" takes all that an agent owns after its fault.

    Examples
    --------
    >>> from gamesbook import halite
    >>> game = halite.play([halite.miner_agent()], episode_steps=50)
    >>> halite.losses(game).loc[0, ["id", "cause"]].tolist()
    ['0-1', 'conversion']
    """
    check_replay(replay)
    arrivals = kernels.arrivals(replay.units, replay.banks, *replay._orders)
    found = [*_conversions(replay, arrivals), *_wrecks(arrivals)]
    found += _forfeits(replay, found)
    table = pd.DataFrame(sorted(found), columns=_Loss._fields)
    table = table.astype({name: str if name in ("unit", "cause") else int for name in table})
    kept = table["cargo_to"] == table["seat"]
    cost = (table["unit"].map(PRICES) + table["cargo"].mask(kept, 0)).mask(table["cause"] == "conversion", 0)
    table.insert(2, "name", np.array(replay.names)[table["seat"]])
    table.insert(4, "id", [unit_name(number) for number in table.pop("number")])
    return table.assign(cost=cost.astype(int))


def _conversions(replay: Replay, arrivals: Ints) -> Iterator[_Loss]:
    """Yield the ships that were told to convert, and did not arrive anywhere."""
    for step, cell in np.argwhere(replay._orders[0][:-1] == kernels.CONVERT).tolist():
        seat, cargo, number = replay.units[step, [SHIP_OWNER, CARGO, SHIP_ID], cell].tolist()
        start, end = np.searchsorted(arrivals[:, 0], [step + 1, step + 2])
        if number not in arrivals[start:end, 4]:
            yield _Loss(step + 1, seat, "ship", number, cell, cargo, "conversion", seat, seat)


def _wrecks(arrivals: Ints) -> Iterator[_Loss]:
    """Yield what is lost where ships meet each other or an enemy's yard."""
    step, cell, seat, _, _, yard_owner, _ = arrivals.T
    _, place, crowd = np.unique(step * CELLS + cell, return_inverse=True, return_counts=True)
    fateful = (crowd[place] > 1) | ((yard_owner != NOBODY) & (yard_owner != seat))
    for _, group in groupby(sorted(map(_Arrival._make, arrivals[fateful].tolist())), lambda ship: ship[:2]):
        ships = sorted(group, key=lambda ship: ship.cargo)
        winner = ships[0] if len(ships) == 1 or ships[0].cargo < ships[1].cargo else None
        rams = winner and winner.yard_owner not in (NOBODY, winner.seat)
        for ship in ships:
            lost = ship.step, ship.seat, "ship", ship.number, ship.cell, ship.cargo
            if ship is not winner:
                others = (other for other in ships if other is not ship)
                other = min(others, key=lambda other: (other.cargo, other.seat == ship.seat))
                enemy = "lighter enemy" if other.cargo < ship.cargo else "equal enemy"
                cause = "own ship" if other.seat == ship.seat else enemy
                yield _Loss(*lost, cause, other.seat, winner.seat if winner and not rams else NOBODY)
            elif rams:
                yield _Loss(*lost, "ramming", ship.yard_owner)
                yield _Loss(
                    ship.step, ship.yard_owner, "yard", ship.yard_number, ship.cell, 0, "ramming", ship.seat
                )


def _forfeits(replay: Replay, known: list[_Loss]) -> Iterator[_Loss]:
    """Yield the units that a faulty agent had left after the collisions of its last turn."""
    for seat, step, *_ in replay.faults:
        gone, units = {loss.number for loss in known if loss.step == step}, replay.units[max(step - 1, 0)]
        for unit, owner, number in (("ship", SHIP_OWNER, SHIP_ID), ("yard", YARD_OWNER, YARD_ID)):
            for cell in np.flatnonzero(units[owner] == seat).tolist():
                if units[number, cell] not in gone and units[number, cell] not in replay.units[step, number]:
                    cargo = int(units[CARGO, cell]) * (unit == "ship")
                    yield _Loss(step, seat, unit, int(units[number, cell]), cell, cargo, "forfeit")


def economy(replay: Replay) -> pd.DataFrame:
    """Return where each seat's halite came from, and where it went.

    Returns
    -------
    pandas.DataFrame
        One row a ``seat``, with its ``name``. In came its ``start`` and what it ``mined`` and ``captured``. Out went
        what it spent ``on_ships`` and ``on_yards``, the cargo that it ``lost``, and the cargo still ``afloat`` at
        the end. The rest is its final ``bank``, unless it forfeited that.

    Examples
    --------
    >>> from gamesbook import halite
    >>> game = halite.play([halite.miner_agent()], episode_steps=100)
    >>> own = halite.economy(game).loc[0]
    >>> int(own.start + own.mined - own.on_ships - own.on_yards - own.afloat) == game.rewards[0]
    True
    """
    lost, course = losses(replay), statistics(replay)
    first, last = (course[course["step"] == step].set_index("seat") for step in (0, len(replay) - 1))
    ships, away = lost[lost["unit"] == "ship"], lost[lost["cargo_to"] != lost["seat"]]

    def total(seats: Any, amounts: Any = None) -> Ints:
        return np.bincount(seats + 1, amounts, len(replay.names) + 1)[1:].astype(int)

    table = {
        "name": last["name"],
        "start": first["halite"] + first["cargo"],
        "mined": last["mined"],
        "captured": total(away["cargo_to"], away["cargo"]),
        "on_ships": SPAWN_COST * (last["ships"] - first["ships"] + total(ships["seat"])),
        "on_yards": CONVERT_COST * total(ships["seat"][ships["cause"] == "conversion"]),
        "lost": total(away["seat"], away["cargo"]),
        "afloat": last["cargo"],
        "bank": last["halite"],
    }
    return pd.DataFrame(table)


def accounts(replay: Replay) -> list[dict[str, int]]:
    """Return for each seat its `economy`, its ships lost to each cause, and its "yards lost"."""
    lost, books = losses(replay), economy(replay).drop(columns="name")
    counts = Counter(
        zip(lost["seat"], lost["cause"].where(lost["unit"] == "ship", "yards lost"), strict=True)
    )
    return [
        {str(name): int(value) for name, value in row.items()}
        | {cause: counts[seat, cause] for cause in (*CAUSES, "yards lost")}
        for seat, row in books.iterrows()
    ]
