"""Playing matches under a scoring function: compiled if that gives the same points, and else in Python."""

import dataclasses
import math
import threading
import warnings
from functools import lru_cache
from typing import Any

import numpy as np

from gamesbook.blotto.refereeing import compiling, kernels
from gamesbook.blotto.refereeing.compiling import MOST_POINTS, SCALE
from gamesbook.blotto.refereeing.kernels import BLOCK, Desk, Floats
from gamesbook.blotto.rules import Integers, Rules

_FEW_MATCHES = 50_000  # Python plays these sooner than a function is compiled
_SAMPLES = 400
_COMPILED_EFFORT, _PYTHON_EFFORT = 20_000_000, 100_000  # in matches x castles; some hundredths of a second
_UNFAITHFUL = "its machine code does not give the points that Python gives"
_lock = threading.RLock()


class SlowScoringWarning(UserWarning):
    """A scoring function could not be compiled, and runs in Python."""


class Referee:
    """Plays matches between plans in units, for whole points. Get one from `referee_for`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._player: Any = None
        self._machine: Any = None  # the `_player`, compiled
        self._fingerprint = ""  # of the function as it was compiled
        self._cause: str | None = None  # why it runs in Python
        self._played, self._warned = 0, False
        self._samples = _sample_pairs(rules)
        self.check_fairness(*self._samples)

    def __getstate__(self) -> tuple[Rules, Any]:
        """Another process may not have the function's source, so it gets the function as rewritten here."""
        return self.rules, self._machine and self._player

    def __setstate__(self, state: tuple[Rules, Any]) -> None:
        """Restore enough for `points` and `run`."""
        self.rules, player = state
        with _lock:
            self._machine = player and compiling.compiled(player)

    @property
    def effort(self) -> int:
        """How many matches to play between two chances to hear Ctrl-C."""
        return (_PYTHON_EFFORT if self._machine is None else _COMPILED_EFFORT) // max(self.rules.castles, 10)

    def notice(self) -> str | None:
        """Compile the function if it is new or has changed. Return a sentence if that cannot be done."""
        with _lock:
            if self._cause is None and (
                not self._machine or self._fingerprint != compiling.fingerprint(self.rules)
            ):
                self._compile()
        if self._cause is None:
            return None
        name = getattr(self.rules.scoring, "__name__", type(self.rules.scoring).__name__)
        return (
            f"The scoring function {name} could not be compiled ({self._cause}). It runs in Python, where a "
            "search can take a thousand times as long. Use fewer starts, or write it with only numbers, lists, "
            "loops and plain functions."
        )

    def prepare(self, matches: int = _FEW_MATCHES) -> "Referee":
        """Get ready for so many more `matches`: once they add up, compile the function or warn that it is slow."""
        self._played += matches
        if (self._machine or self._played >= _FEW_MATCHES) and (notice := self.notice()) and not self._warned:
            self._warned = True
            warnings.warn(notice, SlowScoringWarning, stacklevel=2)
        return self

    def points(self, plans: Integers, others: Integers) -> Floats:
        """Return both sides' points, along a first axis. The other axes broadcast, but for the last: the castle."""
        rows = [
            np.array(each.reshape(-1, self.rules.castles), np.int64, order="C") for each in (plans, others)
        ]
        mine, theirs = np.broadcast_arrays(
            np.arange(len(rows[0])).reshape(plans.shape[:-1]),
            np.arange(len(rows[1])).reshape(others.shape[:-1]),
        )
        out, pairs = np.empty((2, mine.size)), np.array([mine, theirs], order="C").reshape(2, -1)
        for first in range(0, mine.size, effort := self.effort):
            self.run(kernels.play_pairs, 0, *rows, pairs, first, min(first + effort, mine.size), out)
        return out.reshape(2, *mine.shape)

    def run(self, kernel: Any, opponents: int, *arguments: Any) -> None:
        """Run one of the `kernels`, at a desk with room for so many `opponents`."""
        castles, blocks = self.rules.castles, -(-opponents // BLOCK) + 1
        desk = Desk(
            np.zeros(castles, np.int64),
            np.zeros((blocks, castles, BLOCK), np.int64),
            np.zeros(opponents, np.int64),
            np.array(self.rules.values, float),
            np.zeros((2, BLOCK)),
        )
        if (machine := self._machine) is not None:
            if not kernel(machine, desk, *arguments):
                return
            for block in desk.blocks:  # Python will say what went wrong, unless it was the compiler
                self._play(desk.plan, block, desk.points)
            self._machine, self._cause = None, _UNFAITHFUL
        kernel.py_func(self._play, desk, *arguments)

    def check_fairness(self, plans: Integers, others: Integers) -> None:
        """Raise ValueError unless each plan and the other in its row get the same points from either side."""
        for plan, other in zip(*map(self._as_tuples, (plans, others)), strict=True):
            there, back = self._match(plan, other), self._match(other, plan)
            if not _alike(there, back[::-1]):
                raise ValueError(
                    f"The scoring function must treat both sides alike, but {_named(plan)} against {_named(other)} "
                    f"scores {there[0] / SCALE:.12g} to {there[1] / SCALE:.12g}, and with the sides swapped "
                    f"{back[0] / SCALE:.12g} to {back[1] / SCALE:.12g}. Return my points, then my opponent's."
                )

    def _compile(self) -> None:
        self._machine = None
        self.check_fairness(*self._samples)
        expected, (plans, others) = self.points(*self._samples), self._samples
        for tuples in (True, False):
            try:
                self._player = compiling.block_player(self.rules, tuples)
                self._machine = compiling.compiled(self._player)
            except Exception as error:  # Numba raises many kinds
                cause = compiling.cause_of(error)
                continue
            if all(map(_alike, self.points(plans, others).T, expected.T)) and self._machine is not None:
                self._fingerprint = compiling.fingerprint(self.rules)
                return
            self._machine, self._cause, cause = None, None, _UNFAITHFUL
        self._cause = cause

    def _play(self, plan: Integers, block: Integers, out: Floats) -> None:
        (mine,) = self._as_tuples(plan[None])
        out[:, : block.shape[1]] = np.transpose(
            [self._match(mine, other) for other in self._as_tuples(block.T)]
        )

    def _as_tuples(self, units: Integers) -> list[tuple[float, ...]]:
        return list(map(tuple, self.rules.from_units(units).tolist()))

    def _match(self, mine: tuple[float, ...], theirs: tuple[float, ...]) -> tuple[float, float]:
        rules, outcomes = self.rules, tuple([(a > b) - (a < b) for a, b in zip(mine, theirs, strict=True)])
        assert rules.scoring is not None
        try:
            first, second = result = rules.scoring(
                outcomes, rules.values, *(mine, theirs) * rules.sees_soldiers
            )
            if math.fabs(first) + math.fabs(second) < MOST_POINTS:
                return float(round(float(first) * SCALE)), float(round(float(second) * SCALE))
        except Exception as error:
            raise ValueError(
                f"The scoring function must return both sides' points, but for {_named(mine)} against "
                f"{_named(theirs)} that failed: {error!r}"
            ) from error
        raise ValueError(
            f"The scoring function returned {result} for {_named(mine)} against {_named(theirs)}. "
            f"Points must be finite, and below {MOST_POINTS:g}."
        )


@dataclasses.dataclass(frozen=True)
class _Game:
    """What a referee depends on. The function counts by identity, since equal objects may come to differ."""

    key: tuple[Any, ...]
    rules: Rules = dataclasses.field(compare=False)


def referee_for(rules: Rules) -> Referee:
    """Return the referee of `rules`, after trying their scoring function on a sample of matches."""
    with _lock:
        return _referee(_Game((id(rules.scoring), rules.values, rules.soldiers, rules.step), rules))


@lru_cache(maxsize=16)
def _referee(game: _Game) -> Referee:
    return Referee(game.rules)


def _sample_pairs(rules: Rules) -> tuple[Integers, Integers]:
    """Return pairs of legal plans, among them lopsided ones, some that keep soldiers, and many ties and near ties."""
    rng, castles = np.random.default_rng(0), rules.castles
    sent = np.where(rng.random(_SAMPLES) < 0.5, rules.units, rng.integers(0, rules.units + 1, _SAMPLES))
    shares = rng.random((2, _SAMPLES, castles)) ** rng.choice([0.1, 1, 8], (2, _SAMPLES, 1)) + 1e-9
    plans, others = rng.multinomial([sent, rng.permutation(sent)], shares / shares.sum(axis=2, keepdims=True))
    near = np.maximum(plans - rng.integers(0, 3, plans.shape) * (rules.units // rules.soldiers), 0)
    others[1::4], others[2::4], others[3::40] = near[1::4], rng.permuted(plans[2::4], axis=1), plans[3::40]
    plans[-2:] = others[-1] = 0
    return plans, others


def _alike(first: Any, second: Any) -> bool:
    """Say whether two scores of a match have the same result, and the same points but for rounding."""
    close = all(math.isclose(a, b, rel_tol=1e-12, abs_tol=1) for a, b in zip(first, second, strict=True))
    return close and bool(np.sign(first[0] - first[1]) == np.sign(second[0] - second[1]))


def _named(plan: tuple[float, ...]) -> str:
    return "-".join(f"{sent:g}" for sent in plan)
