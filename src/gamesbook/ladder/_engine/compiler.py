"""Turn a `Game` into code that the kernels can call, and their faults into messages.

A reader's rules are compiled with checks. Wherever one fails, plain Python takes that step again, and so gives the
right answer or a message with the position. The book's own games are tested instead, and run without them.
"""

import random
import threading
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.jobs import wait_for
from gamesbook._native.caching import c_function
from gamesbook._native.callbacks import STEP, callback
from gamesbook._native.freezing import digest, freeze
from gamesbook._native.watching import Snapshot
from gamesbook.ladder._engine import notices, positions
from gamesbook.ladder._engine.interpreting import SEQUELS, Rules, failure, interpreted
from gamesbook.ladder._engine.jitting import ENGINE
from gamesbook.ladder._engine.positions import (
    BAD_ODDS,
    BAD_ODDS_MESSAGE,
    BAD_SEQUEL,
    HEADER,
    LEFT,
    NO_END,
    NO_MOVE,
    ONGOING,
    PLAYER,
    RAISED,
    RESULT,
    STOPPED,
    UNCAPPED,
)
from gamesbook.ladder.positions import Position
from gamesbook.ladder.rules import AGAIN, MAX_PLIES, NEXT, Game

Words = NDArray[np.int64]

_SIGNATURE = "int64(CPointer(int64), CPointer(int64), int64, int64)"
_BOOK = "gamesbook.ladder.games."
_REHEARSED_PLIES = 200
_REMEMBERED_GAMES = 128

_machine_code: dict[str, Any] = {}  # by the digest of the rules
_obstacles: dict[str, str] = {}  # by the outline of rules that cannot be compiled
_rehearsed: set[tuple[str, tuple[int, ...]]] = set()
_recent: dict[Any, tuple["Compiled", Snapshot | None]] = {}
_lock = threading.RLock()


@dataclass(frozen=True)
class Compiled:
    """A game as the kernels take it: a pointer to its `positions.advance`, and its first position.

    Unless it `is_native`, that runs the rules in plain Python. A `notice` then says why, if nobody asked for it.
    """

    game: Game
    advance: Any
    start: Words
    is_native: bool = True
    notice: str | None = None

    @property
    def masks(self) -> int:
        """Where in a position the masks of moves begin."""
        return HEADER + len(self.game.start)

    def row(self, position: Position) -> Words:
        """Return an unfinished position of this game as the kernels take it."""
        row = self.start.copy()
        row[PLAYER], row[HEADER : self.masks] = position.player, position.state
        row[LEFT] -= len(position.history)
        return self.after(row, -1)

    def position(self, row: Words, history: Iterable[int]) -> Position:
        """Return the position that a row stands for, given the moves that led to it."""
        state = getattr(self.game.start, "_make", tuple)(row[HEADER : self.masks].tolist())
        result = None if row[RESULT] == ONGOING else int(row[RESULT]) - 1
        return Position(self.game, state, int(row[PLAYER]), tuple(history), result)

    def after(self, position: Words, move: int) -> Words:
        """Return the position that a legal move leads to."""
        target = np.zeros_like(position)
        self.check(self.advance(position.ctypes.data, target.ctypes.data, move, 0), target)
        return target

    def moves(self, position: Words) -> list[int]:
        """Return the legal moves of a position."""
        masks = position[self.masks :].astype("<i8").view(np.uint8)
        return [int(move) for move in np.flatnonzero(np.unpackbits(masks, bitorder="little"))]

    def check(self, result: int, position: Words) -> None:
        """Raise ValueError if `result` is a fault, which arose at `position`."""
        if result >= ONGOING:
            return
        if error := failure(position):
            raise error
        state = tuple(position[HEADER : self.masks].tolist())
        messages = {
            NO_MOVE: f"player {position[PLAYER]} has no legal move in state {state}, but the game is not over. "
            "End it in play, offer a pass, or say what being stuck means, as in stuck=ladder.LOSS.",
            NO_END: f"a game has not ended after {MAX_PLIES:,} plies. End it in play, or draw it with a cap, "
            "as in cap=100.",
            BAD_SEQUEL: f"play returned state {state} with something other than {SEQUELS}.",
            BAD_ODDS: BAD_ODDS_MESSAGE.format(state=state),
            RAISED: "moves or play raised an exception. Look for an index out of range or a division by zero.",
        }
        raise ValueError(f"In {self.game.name}, {messages.get(result, 'the search was stopped.')}")


def compiled(game: Game) -> Compiled:
    """Compile the rules as they now stand, or fetch them from memory or disk, or else run them in Python."""
    if not isinstance(game, Game):
        raise ValueError(f"game must be a Game, such as ladder.game('tic_tac_toe'), not {game!r}.")
    if not game.compile:
        return _in_python(Rules(game), None)
    ready, snapshot = _recent.get(id(game), (None, None))
    if ready and (snapshot is None or snapshot.holds()):
        return Compiled(game, ready.advance, ready.start.copy())
    with _lock:
        if (key := _book_key(game)) in _recent:
            ready = Compiled(game, _recent[key][0].advance, _recent[key][0].start.copy())
        else:
            snapshot = Snapshot(game.moves, game.play, game.odds, game.start)
            ready = _prepare(Rules(game), snapshot)
        if ready.is_native:  # an entry holds its game, so no other can get that id
            kept = Compiled(game, ready.advance, ready.start.copy())
            _recent[id(game)] = _recent[key or id(game)] = kept, None if key else snapshot
            while len(_recent) > _REMEMBERED_GAMES:
                del _recent[next(iter(_recent))]
    return ready


def fingerprint(game: Game) -> str:
    """Return a hash that changes with the code or the options of a game's rules."""
    odds = [game.odds] if game.odds else []
    return digest(tuple(map(int, game.start)), game.moves, game.play, game.stuck, game.cap, *odds)


def interruptible(kernel: Callable[..., Any], stop: NDArray[np.bool_], *arguments: Any) -> Any:
    """Return ``kernel(*arguments, stop)``, run beside this thread so that Ctrl-C can raise its `stop` flag."""
    if threading.current_thread() is not threading.main_thread():  # which alone hears Ctrl-C
        return kernel(*arguments, stop)
    with ThreadPoolExecutor(1) as pool:
        try:
            return wait_for(pool.submit(kernel, *arguments, stop))
        except BaseException:
            stop[0] = True
            raise


def _book_key(game: Game) -> Any:
    """Return what sets apart the rules of one of the book's games, whose modules never change; or else None."""
    rules = [getattr(rule, "py_func", rule) for rule in (game.play, game.moves, game.odds or game.play)]
    if not all(type(rule) is FunctionType and str(rule.__module__).startswith(_BOOK) for rule in rules):
        return None
    try:
        hash(key := (*map(_closed_over, rules), type(game.start), game.start, game.stuck, game.cap))
    except (LookupError, TypeError, RecursionError):
        return None
    return key


def _closed_over(value: Any) -> Any:
    """Return a key for a value that a book's rule holds. Raise LookupError if it is a reader's function."""
    if (kind := type(value)) is int:
        return value
    if kind is FunctionType:
        if not str(value.__module__).startswith("gamesbook."):
            raise LookupError
        held = [*[cell.cell_contents for cell in value.__closure__ or ()], *(value.__defaults__ or ())]
        return id(value.__code__), *[_closed_over(each) for each in held if each is not value]
    if kind is np.ndarray:
        return value.dtype, value.shape, value.tobytes()
    return (kind, *map(_closed_over, value)) if isinstance(value, tuple | list) else (kind, value)


def _prepare(rules: Rules, snapshot: Snapshot) -> Compiled:
    game, bound, outline = rules.game, _bound(rules), snapshot.outline()
    if outline in _obstacles:
        return _in_python(rules, notices.notice(game, _obstacles[outline]))
    try:
        tag = digest(ENGINE, list(bound.values()))
    except Exception as error:  # such as from a list that holds itself
        return _fall_back(rules, snapshot, error)
    steps = [] if (tag, game.start) in _rehearsed else _rehearse(rules)
    if tag not in _machine_code:
        try:
            _machine_code[tag] = c_function(
                freeze(positions.advance, tag, bound, bound["CHECKED"]), _SIGNATURE
            )
        except Exception as error:  # Numba has errors of every kind for code that it does not expect
            return _fall_back(rules, snapshot, error)
    address = _machine_code[tag].address
    ready = _started(
        rules,
        callback(interpreted(rules, bound), STOPPED, address, RAISED) if bound["CHECKED"] else STEP(address),
    )
    _compare(ready, steps)
    _rehearsed.add((tag, game.start))
    return ready


def _bound(rules: Rules) -> dict[str, Any]:
    """Return the values of the names in capitals in `positions`."""
    game = rules.game
    return {
        "MOVES": game.moves,
        "PLAY": game.play,
        "CHECKED": _book_key(game) is None,
        "CHANCE": game.odds is not None,
        "ODDS": game.odds or positions.no_odds,
        "STUCK": NEXT if game.stuck is None else game.stuck,
        "STATE": getattr(game.start, "_make", tuple)((0,) * len(game.start)),
        "MASKS": (0,) * rules.width,
    }


def _fall_back(rules: Rules, snapshot: Snapshot, error: Exception) -> Compiled:
    obstacle = notices.obstacle(rules.game, snapshot, error)
    ready = _in_python(rules, notices.notice(rules.game, obstacle))
    warnings.warn(str(ready.notice), notices.SlowRulesWarning, stacklevel=5)
    _obstacles[snapshot.outline()] = obstacle
    return ready


def _in_python(rules: Rules, notice: str | None) -> Compiled:
    ready = _started(rules, callback(interpreted(rules, _bound(rules)), STOPPED))
    return Compiled(ready.game, ready.advance, ready.start, False, notice)


def _started(rules: Rules, advance: Any) -> Compiled:
    game = rules.game
    start = np.array([ONGOING, 0, game.cap or UNCAPPED, 0, *rules.start, *[0] * rules.width], np.int64)
    ready = Compiled(game, advance, start)
    start[:] = ready.after(start, -1)
    if start[0] != ONGOING:
        raise ValueError(
            f"In {game.name}, there is no legal move in the first state, {game.start}. Check moves."
        )
    return ready


def _rehearse(rules: Rules) -> list[tuple[int, tuple[int, ...]]]:
    """Play a random game in plain Python, where mistakes are easy to explain. Return each move and its state."""
    rng, state, player, steps = random.Random(0), rules.start, 0, []
    for _ in range(_REHEARSED_PLIES):
        masks = rules.moves(state, player)
        if not (moves := [m for m in range(64 * len(masks)) if masks[m // 64] >> m % 64 & 1]):
            break
        if rules.game.odds:
            rules.odds(state, player, moves[0])
        state, sequel = rules.play(state, player, move := rng.choice(moves))
        player ^= sequel != AGAIN
        steps.append((move, tuple(state)))
        if sequel not in (NEXT, AGAIN):
            break
    return steps


def _compare(ready: Compiled, steps: list[tuple[int, tuple[int, ...]]]) -> None:
    """Check that the machine code repeats the rehearsal."""
    position = ready.start
    for move, state in steps:
        if position[0] != ONGOING:
            break
        legal = move in ready.moves(position)
        position = ready.after(position, move) if legal else position
        if not legal or tuple(position[HEADER : ready.masks]) != state:
            raise ValueError(
                f"The rules of {ready.game.name} reach {state} in Python but not when compiled. "
                "Draw no random numbers (give the game odds instead), and keep tables in arrays of int64."
            )
