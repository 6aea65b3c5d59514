"""A whole game in a few kilobytes, for ``unpacking.js``.

Each board is guessed from the one before and the ships' moves, and only the errors of the guess are stored. So the
player shows exactly what the replay holds, though it knows few of the rules.
"""

import base64
import json
import zlib

import numpy as np

from gamesbook.halite.engine.board import CELLS, MAX_CELL_HALITE, NEIGHBOURS, Ints, Move
from gamesbook.halite.engine.kernels import CARGO, SHIP_ID, SHIP_OWNER, YARD_OWNER
from gamesbook.halite.replays.replay import Replay

_UNIT = 1000  # the rules keep halite to thousandths
_GONE = NEIGHBOURS.shape[1]  # in place of a move


def pack(replay: Replay, **extras: object) -> str:
    """Return the boards and banks of `replay`, and any `extras`, as JSON that is deflated and in base 64."""
    thousandths = np.minimum(np.rint(replay.halite * _UNIT), (replay.halite // 1 + 1) * _UNIT - 1)
    ship, cargo, yard = (replay.units[:, plane] for plane in (SHIP_OWNER, CARGO, YARD_OWNER))
    boards = np.stack([thousandths.astype(np.int64), ship + 1, cargo, yard + 1], axis=1)
    moves = [_moves(*replay.units[step : step + 2, SHIP_ID]) for step in range(len(replay) - 1)]
    guesses = [np.zeros_like(boards[0]), *map(_guess, boards, moves)]
    errors = [(board - guess).ravel() for board, guess in zip(boards, guesses, strict=True)]
    game = {
        "moves": ["".join(map(str, each.tolist())) for each in moves],
        "places": [np.flatnonzero(each).tolist() for each in errors],
        "errors": [each[each != 0].tolist() for each in errors],
        "earnings": np.diff(replay.banks, axis=0, prepend=0).T.tolist(),
    }
    text = json.dumps(game | extras, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def _moves(ids: Ints, next_ids: Ints) -> Ints:
    """Return the move that each ship made, in order of their cells."""
    cells = np.flatnonzero(ids)
    found = next_ids[NEIGHBOURS[cells]] == ids[cells, None]
    return np.asarray(np.where(found.any(axis=1), found.argmax(axis=1), _GONE))


def _guess(board: Ints, moves: Ints) -> Ints:
    """Return `board` [plane, cell] after ships move, mine and deposit, and halite regrows. The script's must match."""
    halite, ship, cargo, yard = board
    cells, moves = np.flatnonzero(ship)[moves != _GONE], moves[moves != _GONE]
    targets = NEIGHBOURS[cells, moves]
    mined = np.where(moves == Move.STAY, halite[cells] // (4 * _UNIT), 0)
    next_halite = np.minimum((halite * 102 + 50) // 100, MAX_CELL_HALITE * _UNIT)
    next_ship, next_cargo = np.zeros((2, CELLS), np.int64)
    next_halite[targets] = halite[targets] - mined * _UNIT
    next_ship[targets] = ship[cells]
    next_cargo[targets] = np.where(yard[targets], 0, cargo[cells] + mined)
    return np.stack([next_halite, next_ship, next_cargo, yard])
