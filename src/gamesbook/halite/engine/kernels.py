"""The compiled turn of Halite, and the loops over a whole game.

A position is `halite` [cell], `units` [plane, cell] and `bank` [seat]. Orders are `moves` and `spawns`, by cell. A
`log` holds orders as they are recorded: rows of (step, seat, unit's number, order), sorted by step.
"""

import numpy as np

from gamesbook._native.caching import helper, jit
from gamesbook.halite.engine.board import (
    CELLS,
    COLLECT_RATE,
    CONVERT_COST,
    MAX_CELL_HALITE,
    NEIGHBOURS,
    NOBODY,
    REGROWTH_RATE,
    SPAWN_COST,
    Flags,
    Floats,
    Ints,
    Move,
)

SHIP_OWNER, CARGO, SHIP_ID, YARD_OWNER, YARD_ID = range(5)  # the planes of `units`
MINED, KILLS, LOSSES = range(3)  # the columns of a `tally`
STAY, CONVERT = int(Move.STAY), int(Move.CONVERT)
SPAWN = CONVERT + 1  # an order in a log
IDS_PER_STEP = 1024  # Kaggle's id "s-n" is the number s x 1024 + n, so numbers rise in order of creation

_CHAINS = 251
_CELL, _OWNER, _LOAD, _ID, _MOVED = range(5)  # the columns of `fleet`, the ships between moving and colliding


@jit
def round_to_thousandths(value: float) -> float:
    """Return Python's ``round(value, 3)``, which rounds the exact binary value."""
    scaled = value * 1000.0
    nearest = np.rint(scaled)
    if abs(scaled - nearest) == 0.5:
        # The product may have been rounded onto the tie. Veltkamp's split recovers its error exactly.
        spread = value * 134217729.0
        high = spread - (spread - value)
        error = (high * 1000.0 - scaled) + (value - high) * 1000.0
        if error != 0:
            nearest = scaled + 0.5 if error > 0 else scaled - 0.5
    return float(nearest / 1000.0)


@helper
def _add_ship(fleet: Ints, row: int, cell: int, owner: int, cargo: int, number: int, moved: bool) -> None:
    fleet[row, _CELL], fleet[row, _OWNER], fleet[row, _LOAD] = cell, owner, cargo
    fleet[row, _ID], fleet[row, _MOVED] = number, moved


@helper
def _remove_ship(units: Ints, cell: int) -> None:
    units[SHIP_OWNER, cell], units[CARGO, cell], units[SHIP_ID, cell] = NOBODY, 0, 0


@helper
def _remove_yard(units: Ints, cell: int) -> None:
    units[YARD_OWNER, cell], units[YARD_ID, cell] = NOBODY, 0


@helper
def _oldest_first(cells: Ints, count: int, cell: int, numbers: Ints) -> None:
    """Insert `cell` among the first `count` of `cells`, keeping them in order of creation."""
    while count and numbers[cells[count - 1]] > numbers[cell]:
        cells[count] = cells[count - 1]
        count -= 1
    cells[count] = cell


@helper
def _build(
    step: int, halite: Floats, units: Ints, bank: Ints, moves: Ints, spawns: Flags, fleet: Ints
) -> int:
    """Spawn and convert, as far as each bank allows. Return the number of new ships, which begin `fleet`."""
    yards, ships = np.empty(CELLS, np.int64), np.empty(CELLS, np.int64)
    spawning = converting = 0
    for cell in range(CELLS):
        if units[YARD_OWNER, cell] != NOBODY:
            if spawns[cell]:
                _oldest_first(yards, spawning, cell, units[YARD_ID])
                spawning += 1
        elif moves[cell] == CONVERT and units[SHIP_OWNER, cell] != NOBODY:
            _oldest_first(ships, converting, cell, units[SHIP_ID])
            converting += 1

    number, spawned = (step + 1) * IDS_PER_STEP, 0
    for seat in range(len(bank)):
        for cell in yards[:spawning]:
            if units[YARD_OWNER, cell] == seat and bank[seat] >= SPAWN_COST:
                bank[seat] -= SPAWN_COST
                number += 1
                _add_ship(fleet, spawned, cell, seat, 0, number, False)
                spawned += 1
        surplus = 0  # banked last, so that one conversion cannot pay for the next
        for cell in ships[:converting]:
            change = units[CARGO, cell] - CONVERT_COST
            if units[SHIP_OWNER, cell] == seat and bank[seat] + change >= 0:
                bank[seat] += min(change, 0)
                surplus += max(change, 0)
                number += 1
                units[YARD_OWNER, cell], units[YARD_ID, cell], halite[cell] = seat, number, 0.0
                _remove_ship(units, cell)
        bank[seat] += surplus
    return spawned


@helper
def _sail(units: Ints, moves: Ints, fleet: Ints, count: int) -> int:
    """Lift every ship off the board into `fleet`, at the cell that it is bound for. Return the new count."""
    for cell in range(CELLS):
        owner, move = units[SHIP_OWNER, cell], moves[cell]
        if owner != NOBODY:
            moved = STAY < move < CONVERT
            to = NEIGHBOURS[cell, move] if moved else cell
            _add_ship(fleet, count, to, owner, units[CARGO, cell], units[SHIP_ID, cell], moved)
            _remove_ship(units, cell)
            count += 1
    return count


@helper
def _land(halite: Floats, units: Ints, bank: Ints, fleet: Ints, count: int, tally: Ints) -> None:
    """Put the ships back on the board: they collide, ram, deposit and mine."""
    lightest, total = np.full(CELLS, -1, np.int64), np.zeros(CELLS, np.int64)
    tied = np.zeros(CELLS, np.bool_)
    for ship in range(count):
        cell, cargo = fleet[ship, _CELL], fleet[ship, _LOAD]
        total[cell] += cargo
        if lightest[cell] < 0 or cargo < fleet[lightest[cell], _LOAD]:
            lightest[cell], tied[cell] = ship, False
        elif cargo == fleet[lightest[cell], _LOAD]:
            tied[cell] = True

    for ship in range(count):
        cell, owner = fleet[ship, _CELL], fleet[ship, _OWNER]
        yard, winner = units[YARD_OWNER, cell], fleet[lightest[cell], _OWNER]
        if tied[cell] or lightest[cell] != ship:
            tally[owner, LOSSES] += 1
            if not tied[cell] and winner != owner:
                tally[winner, KILLS] += 1
        elif yard != NOBODY and yard != owner:
            tally[owner, LOSSES] += 1
            _remove_yard(units, cell)
        else:
            units[SHIP_OWNER, cell], units[SHIP_ID, cell] = owner, fleet[ship, _ID]
            if yard == owner:
                bank[owner] += total[cell]
            else:
                mined = 0 if fleet[ship, _MOVED] else int(halite[cell] * COLLECT_RATE)
                halite[cell] -= mined
                units[CARGO, cell] = total[cell] + mined
                tally[owner, MINED] += mined


@jit
def turn(step: int, halite: Floats, units: Ints, bank: Ints, moves: Ints, spawns: Flags, tally: Ints) -> None:
    """Turn the position of `step` into the next, in place, and add what happened to `tally` [seat, event]."""
    fleet = np.empty((2 * CELLS, 5), np.int64)
    spawned = _build(step, halite, units, bank, moves, spawns, fleet)
    _land(halite, units, bank, fleet, _sail(units, moves, fleet, spawned), tally)
    for cell in range(CELLS):
        if halite[cell] > 0 and units[SHIP_OWNER, cell] == NOBODY:
            halite[cell] = min(round_to_thousandths(halite[cell] * (1 + REGROWTH_RATE)), MAX_CELL_HALITE)


@jit
def arrivals(units: Ints, banks: Ints, moves: Ints, spawns: Flags) -> Ints:
    """Return where each ship of a game [step, ...] arrives, before collisions. New ships arrive at their yards.

    A row has the step after the turn, the cell, the ship's owner, cargo and number, and the yard's owner and number.
    """
    most = np.count_nonzero(units[:, SHIP_ID]) + np.count_nonzero(spawns)
    rows, fleet, count = np.empty((most, 7), np.int64), np.empty((2 * CELLS, 5), np.int64), 0
    for step in range(len(units) - 1):
        board = units[step].copy()
        spawned = _build(step, np.empty(CELLS), board, banks[step].copy(), moves[step], spawns[step], fleet)
        for ship in fleet[: _sail(board, moves[step], fleet, spawned)]:
            row, cell = rows[count], ship[_CELL]
            row[0], row[1], row[2], row[3], row[4] = step + 1, cell, ship[_OWNER], ship[_LOAD], ship[_ID]
            row[5], row[6] = board[YARD_OWNER, cell], board[YARD_ID, cell]
            count += 1
    return rows[:count]


@jit
def expel(units: Ints, bank: Ints, seat: int) -> None:
    """Take away everything that `seat` owns."""
    bank[seat] = 0
    for cell in range(CELLS):
        if units[SHIP_OWNER, cell] == seat:
            _remove_ship(units, cell)
        if units[YARD_OWNER, cell] == seat:
            _remove_yard(units, cell)


@jit
def place_orders(log: Ints, units: Ints, moves: Ints, spawns: Flags) -> None:
    """Write one step's rows of a log onto the cells of their units, ignoring those that fit no unit of their seat."""
    # Units are chained by the remainders of their numbers. Link k is the ship on cell k, or the yard on k - CELLS.
    first, following = np.full(_CHAINS, -1, np.int16), np.empty(2 * CELLS, np.int16)
    for offset, plane in ((0, SHIP_ID), (CELLS, YARD_ID)):
        for cell in range(CELLS):
            if units[plane, cell]:
                chain = units[plane, cell] % _CHAINS
                following[offset + cell], first[chain] = first[chain], offset + cell
    for row in range(len(log)):
        seat, number, order = log[row, 1], log[row, 2], log[row, 3]
        link = first[number % _CHAINS]
        while link >= 0:
            cell = link % CELLS
            if number == units[SHIP_ID, cell] and seat == units[SHIP_OWNER, cell] and order != SPAWN:
                moves[cell] = order
            elif number == units[YARD_ID, cell] and seat == units[YARD_OWNER, cell] and order == SPAWN:
                spawns[cell] = True
            link = following[link]


@jit
def play_log(halite: Floats, units: Ints, banks: Ints, log: Ints, expelled_at: Ints) -> None:
    """Fill in a game's positions [step, ...] from its first. Each seat is expelled at its step in `expelled_at`."""
    tally, end = np.zeros((banks.shape[1], 3), np.int64), 0
    for step in range(len(halite) - 1):
        start = end
        while end < len(log) and log[end, 0] == step:
            end += 1
        moves, spawns = np.zeros(CELLS, np.int8), np.zeros(CELLS, np.bool_)
        place_orders(log[start:end], units[step], moves, spawns)
        _copy(halite[step], halite[step + 1])
        _copy(units[step].ravel(), units[step + 1].ravel())
        _copy(banks[step], banks[step + 1])
        turn(step, halite[step + 1], units[step + 1], banks[step + 1], moves, spawns, tally)
        for seat in range(len(expelled_at)):
            if expelled_at[seat] == step + 1:
                expel(units[step + 1], banks[step + 1], seat)


@helper
def _copy(source: Floats | Ints, target: Floats | Ints) -> None:
    for i in range(len(source)):  # a slice assignment takes seconds to compile
        target[i] = source[i]
