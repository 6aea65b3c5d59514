"""Turn a `Game` into machine code that the kernels can call, and their faults into messages."""

import ctypes
import random
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesbook._core.jobs import wait_for
from gamesbook._native.caching import COMPILE_ERRORS, c_function
from gamesbook._native.freezing import digest, freeze
from gamesbook.ladder._engine import positions
from gamesbook.ladder._engine.jitting import ENGINE
from gamesbook.ladder._engine.positions import (
    BAD_SEQUEL,
    HEADER,
    NO_END,
    NO_MOVE,
    ONGOING,
    PLAYER,
    RAISED,
    UNCAPPED,
)
from gamesbook.ladder.rules import AGAIN, DRAW, LOSS, MAX_PLIES, MAX_WORDS, NEXT, WIN, Game, are_words

Words = NDArray[np.int64]

_SIGNATURE = "int64(CPointer(int64), CPointer(int64), int64, int64)"
_ADVANCE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int64, ctypes.c_int64)
_SEQUELS = "ladder.NEXT, AGAIN, WIN, DRAW or LOSS"
_REHEARSED_PLIES = 200
_GENERAL_REMEDY = (
    "Use only integers, tuples, NumPy arrays and plain functions, and return the same shape every time."
)
_REMEDIES = {  # by a phrase of Numba's message
    "use of yield": "Replace each generator expression, such as any(... for ...), with a for loop.",
    "IMPORT_NAME": "Move imports out of the rules.",
    "attribute 'mask'": "Call bits.mask outside the rules, to make a constant.",
}

_machine_code: dict[str, Any] = {}
_rehearsed: set[tuple[str, tuple[int, ...]]] = set()
_lock = threading.Lock()


@dataclass(frozen=True)
class Compiled:
    """A game as the kernels take it: a pointer to its `positions.advance`, and its first position."""

    game: Game
    advance: Any
    start: Words

    @property
    def masks(self) -> int:
        """Where in a position the masks of moves begin."""
        return HEADER + len(self.game.start)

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
        state = tuple(position[HEADER : self.masks].tolist())
        messages = {
            NO_MOVE: f"player {position[PLAYER]} has no legal move in state {state}, but the game is not over. "
            "End it in play, offer a pass, or say what being stuck means, as in stuck=ladder.LOSS.",
            NO_END: f"a game has not ended after {MAX_PLIES:,} plies. End it in play, or draw it with a cap, "
            "as in cap=100.",
            BAD_SEQUEL: f"play returned state {state} with something other than {_SEQUELS}.",
            RAISED: "moves or play raised an exception. Look for an index out of range or a division by zero.",
        }
        raise ValueError(f"In {self.game.name}, {messages.get(result, 'the search was stopped.')}")


def compiled(game: Game) -> Compiled:
    """Compile the rules as they now stand, or fetch them from memory or disk."""
    if not isinstance(game, Game):
        raise ValueError(f"game must be a Game, such as ladder.game('tic_tac_toe'), not {game!r}.")
    masks = _masks(game, game.start, 0)
    zeros = (0,) * len(game.start)
    bound = {
        "MOVES": game.moves,
        "PLAY": game.play,
        "STUCK": NEXT if game.stuck is None else game.stuck,
        "STATE": getattr(game.start, "_make", tuple)(zeros),
        "MASKS": (0,) * len(masks),
    }
    tag = digest(ENGINE, list(bound.values()))
    start = np.array([ONGOING, 0, game.cap or UNCAPPED, 0, *game.start, *masks], np.int64)
    with _lock:
        steps = [] if (tag, game.start) in _rehearsed else _rehearse(game)
        if tag not in _machine_code:
            _machine_code[tag] = _compile(game, tag, bound)
        ready = Compiled(game, _ADVANCE(_machine_code[tag].address), start)
        start[:] = ready.after(start, -1)
        _compare(ready, steps)
        _rehearsed.add((tag, game.start))
    if start[0] != ONGOING:
        raise ValueError(
            f"In {game.name}, there is no legal move in the first state, {game.start}. Check moves."
        )
    return ready


def fingerprint(game: Game) -> str:
    """Return a hash that changes with the code or the options of a game's rules."""
    return digest(tuple(map(int, game.start)), game.moves, game.play, game.stuck, game.cap)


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


def _compile(game: Game, tag: str, bound: dict[str, Any]) -> Any:
    try:
        return c_function(freeze(positions.advance, tag, bound), _SIGNATURE)
    except COMPILE_ERRORS as error:
        lines = [line.strip() for line in str(error).splitlines()]
        cause = next((line for line in lines if line and not line.startswith("Failed in")), "")
        remedy = next((remedy for sign, remedy in _REMEDIES.items() if sign in str(error)), _GENERAL_REMEDY)
        raise ValueError(
            f"The rules of {game.name} cannot be compiled. {remedy} Numba says: {cause}"
        ) from error


def _rehearse(game: Game) -> list[tuple[int, tuple[int, ...]]]:
    """Play a random game in plain Python, where mistakes are easy to explain. Return each move and its state."""
    rng, state, player, steps = random.Random(0), game.start, 0, []
    for _ in range(_REHEARSED_PLIES):
        _masks(game, state, player)
        if not (moves := game.legal_moves(state, player)):
            break
        move = rng.choice(moves)
        match _call(game, "play", state, player, move):
            case (after, sequel) if are_words(after) and len(after) == len(state) and _is_sequel(sequel):
                state, player = after, player ^ (sequel != AGAIN)
            case other:
                raise ValueError(
                    f"In {game.name}, play{state, player, move} returned {other!r}. It must return a state, "
                    f"which is a tuple of {len(state)} integers below 2**63, and then {_SEQUELS}."
                )
        steps.append((move, tuple(state)))
        if sequel not in (NEXT, AGAIN):
            break
    return steps


def _is_sequel(value: Any) -> bool:
    return (
        isinstance(value, Integral)
        and not isinstance(value, bool)
        and int(value) in (NEXT, AGAIN, WIN, DRAW, LOSS)
    )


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
                "Keep every number below 2**63, even in the middle of a sum, and use no chance."
            )


def _masks(game: Game, state: tuple[int, ...], player: int) -> tuple[int, ...]:
    found = _call(game, "moves", state, player)
    masks = found if isinstance(found, tuple) else (found,)
    if not are_words(masks) or min(masks) < 0:
        raise ValueError(
            f"In {game.name}, moves{state, player} returned {found!r}. It must return a mask from 0 to "
            f"2**63 - 1, with bit m set if move m is legal, or a tuple of up to {MAX_WORDS} masks."
        )
    return masks


def _call(game: Game, rule: str, *arguments: Any) -> Any:
    try:
        return getattr(game, rule)(*arguments)
    except Exception as error:
        raise ValueError(f"In {game.name}, {rule}{arguments} raised {error!r}. Mend that rule.") from error
