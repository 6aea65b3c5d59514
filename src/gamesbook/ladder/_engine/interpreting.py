"""Run a game's rules in plain Python, where any code will do and a mistake is easy to explain."""

import ctypes
import itertools
import linecache
import struct
import traceback
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from gamesbook._core import watchdog
from gamesbook._native.callbacks import Step
from gamesbook._native.freezing import is_own
from gamesbook.ladder._engine import positions
from gamesbook.ladder._engine.positions import COUNT, RAISED, RESULT
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, MAX_WORDS, NEXT, WIN, Game, State, are_words

SEQUELS = "ladder.NEXT, AGAIN, WIN, DRAW or LOSS"
_SEQUELS = (NEXT, AGAIN, WIN, DRAW, LOSS)
_WORD = 2**64 - 1
_KEPT_FAILURES = 256  # more than there can be threads that have yet to ask for theirs
_Row = ctypes.c_int64 * 2**20

_failures: dict[int, BaseException] = {}
_tickets = itertools.count(1)


class Rules:
    """The rules of a game, which return Python's own integers or raise ValueError with the position."""

    def __init__(self, game: Game) -> None:
        self.game, self._make = game, getattr(game.start, "_make", tuple)
        self._state = struct.Struct(f"{len(game.start)}q")
        self.start: State = self._make(map(int, game.start))
        watchdog.watch(Rules._call.__code__)
        self.width = 0  # the number of masks, which the first position sets
        self.width = len(self.moves(self.start, 0))

    def moves(self, state: State, player: int) -> tuple[int, ...]:
        """Return the masks of the legal moves."""
        found = self._call("moves", state, player)
        if type(found) is int and 0 <= found < 2**63 and self.width == 1:
            return (found,)
        masks = found if isinstance(found, tuple) else (found,)
        if not are_words(masks) or min(masks) < 0 or self.width not in (0, len(masks)):
            raise ValueError(
                f"In {self.game.name}, moves{state, player} returned {found!r:.200}. It must return a mask from 0 "
                f"to 2**63 - 1, with bit m set if move m is legal, or a tuple of up to {MAX_WORDS} masks, "
                "as many each time."
            )
        return tuple(map(int, masks))

    def play(self, state: State, player: int, move: int) -> tuple[State, int]:
        """Return the next state, and what follows."""
        found = self._call("play", state, player, move)
        try:
            after, sequel = found
            words = self._make(self._state.unpack(self._state.pack(*after)))
            if isinstance(after, tuple) and type(sequel) is not bool and sequel.__index__() in _SEQUELS:
                return words, int(sequel)
        except (TypeError, ValueError, AttributeError, OverflowError, struct.error):
            match found:
                case (tuple(after), _) if any(type(n) is int and not are_words((n,)) for n in after):
                    raise ValueError(
                        f"In {self.game.name}, play{state, player, move} overflows: it returned the state "
                        f"{after!r:.200}, but each integer must be below 2**63. Spread a large one over several."
                    ) from None
        raise ValueError(
            f"In {self.game.name}, play{state, player, move} returned {found!r:.200}. It must return a state, "
            f"which is a tuple of {len(state)} integers below 2**63, and then {SEQUELS}."
        )

    def odds(self, state: State, player: int, move: int) -> int:
        """Return the odds of a move."""
        if not are_words((found := self._call("odds", state, player, move),)):
            raise ValueError(
                f"In {self.game.name}, odds{state, player, move} returned {found!r:.200}. It must return a whole "
                "number below 2**63: positive where chance picks the move, and 0 where the player does."
            )
        return int(found)

    def _call(self, rule: str, *arguments: Any) -> Any:
        try:
            return getattr(self.game, rule)(*arguments)
        except watchdog.Endless as error:
            raise ValueError(
                f"In {self.game.name}, {rule}{arguments} had not returned after {watchdog.PATIENCE:g} s"
                f"{_place(error)}. Look for a loop that never ends."
            ) from None
        except (Exception, SystemExit) as error:
            raise ValueError(
                f"In {self.game.name}, {rule}{arguments} raised {error!r:.200}{_place(error)}. Mend that rule."
            ) from error


def interpreted(rules: Rules, bound: dict[str, Any]) -> Step:
    """Return `positions.advance` as plain Python, on the addresses of rows. `failure` tells why it RAISED."""
    space: dict[str, Any] = vars(positions) | _PLAIN | bound | {"MOVES": rules.moves, "PLAY": rules.play}
    space |= {"ODDS": rules.odds} if rules.game.odds else {}
    for name, value in space.items():
        if isinstance(value, FunctionType) and value.__module__ == positions.__name__:
            space[name] = FunctionType(value.__code__, space, name, value.__defaults__)
    space["Exception"] = ()  # so that `advance` catches nothing
    advance, row = space["advance"], _Row.from_address

    def step(source: int, target: int, move: int, seed: int) -> int:
        try:
            result: int = advance(row(source), row(target), move, seed)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            _failures[ticket := next(_tickets)] = error
            _failures.pop(ticket - _KEPT_FAILURES, None)
            row(target)[RESULT], row(target)[COUNT], result = RAISED, ticket, RAISED
        return result

    return step


def failure(position: Any) -> BaseException | None:
    """Return the exception that an interpreted step met, given the row that it left."""
    return _failures.pop(int(position[COUNT]), None) if position[RESULT] == RAISED else None


def quoted(file: str, line: int) -> str:
    """Name a line of source, with its text if that can be found."""
    text = linecache.getline(file, line).strip()
    return f"line {line} of {file}" + (f" (`{text:.200}`)" if text else "")


def _place(error: BaseException) -> str:
    """Name the last line that ran outside any library."""
    lines = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not (home := str(frame.f_globals.get("__name__"))).startswith("gamesbook.")
        and is_own(ModuleType(home))
    ]
    return f" at {quoted(*lines[-1])}" if lines else ""


def _scramble(counter: int) -> int:
    z = counter & _WORD
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB & _WORD
    z ^= z >> 31
    return z - (z >> 63 << 64)


def _nth_bit(mask: int, n: int) -> int:
    for _ in range(n):
        mask &= mask - 1
    return (mask & -mask).bit_length() - 1


def _store(row: Any, offset: int, words: tuple[int, ...]) -> None:
    row[offset : offset + len(words)] = words


_PLAIN: dict[str, Callable[..., Any]] = {  # in place of machine instructions
    "scramble": _scramble,
    "nth_bit": _nth_bit,
    "popcount": int.bit_count,
    "as_words": lambda value, like: value if isinstance(value, tuple) else (value,),
    "load": lambda row, offset, like: getattr(like, "_make", tuple)(row[offset : offset + len(like)]),
    "store": _store,
}
