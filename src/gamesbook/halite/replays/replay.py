"""A whole game as arrays, its result under the rules, and its re-simulation."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gamesbook._core.annotations import checked
from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.board import CELLS, SPAWN_COST, Flags, Floats, Ints
from gamesbook.halite.engine.ids import from_log
from gamesbook.halite.engine.kernels import SHIP_OWNER, YARD_OWNER
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.replays.writing import write_episode

FAULTS = ("ERROR", "TIMEOUT", "INVALID")


@checked
class Fault(NamedTuple):
    """How an agent forfeited a game."""

    seat: int
    """The agent's seat."""
    step: int
    """The first state without its ships and yards."""
    status: str
    """Kaggle's word for the cause, which is "ERROR", "TIMEOUT" or "INVALID"."""
    message: str = ""
    """What went wrong, if that is known."""


def describe(fault: Fault) -> str:
    """Return a fault as one line."""
    return f"{fault.status} at step {fault.step}: {fault.message}".removesuffix(": ")


@checked
@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """A game. ``replay[t]`` is its `State` at step t, and ``len(replay)`` the number of states.

    Attributes
    ----------
    halite : numpy.ndarray
        The halite of every state, as [step, cell].
    units : numpy.ndarray
        The units of every state, as [step, plane, cell].
    banks : numpy.ndarray
        The banks of every state, as [step, seat].
    log : numpy.ndarray
        The orders as given, in rows of step, seat, unit's number and order. `orders` has them by cell.
    rewards : list
        Each seat's final bank. It is negative after an elimination, and None after a fault.
    names : list of str
        The name of each seat.
    faults : list of Fault
        The agents that forfeited.
    episode_steps : int
        The number of states that the game would have had without an early end.
    champion : int or None
        The seat of the champion, in a file of his games.
    tracebacks : dict
        For the seat of each fault in a game from `play`, where its code failed or was stopped.
    slowest : dict
        For the seat of each agent with a clock in a game from `play`, the seconds of its slowest move after the
        first, which includes loading.
    """

    halite: Floats
    units: Ints
    banks: Ints
    log: Ints
    rewards: list[int | None]
    names: list[str]
    faults: list[Fault]
    episode_steps: int
    champion: int | None = None
    tracebacks: dict[int, str] = field(default_factory=dict)
    slowest: dict[int, float] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.halite)

    def __getitem__(self, step: int) -> State:
        if not -len(self) <= operator.index(step) < len(self):
            raise IndexError(f"The game has steps 0 to {len(self) - 1}, not {step}.")
        step = int(step) % len(self)
        return State(step, self.halite[step], self.units[step], self.banks[step], self.episode_steps)

    def __iter__(self) -> Iterator[State]:
        return (self[step] for step in range(len(self)))

    def __repr__(self) -> str:
        results = [f"{name} {reward}" for name, reward in zip(self.names, self.rewards, strict=True)]
        for fault in self.faults:
            results[fault.seat] = f"{self.names[fault.seat]} {fault.status} {fault.message}".strip()
        return f"<Replay of {len(self)} states: {', '.join(results)}>"

    @property
    def statuses(self) -> list[str]:
        """Kaggle's final status of each seat, which is "DONE" or the kind of its fault."""
        faulted = {fault.seat: fault.status for fault in self.faults}
        return [faulted.get(seat, "DONE") for seat in range(len(self.names))]

    @property
    def places(self) -> list[int]:
        """Each seat's place, from 1. Equal rewards share the better place, and faults come last."""
        scores = [-np.inf if reward is None else reward for reward in self.rewards]
        ranks = [1 + sum(other > score for other in scores) for score in scores]
        return [len(scores) if score == -np.inf else rank for score, rank in zip(scores, ranks, strict=True)]

    def orders(self, step: int) -> Orders:
        """Return the orders of all seats that turned state `step` into the next. The last state has none."""
        step = self[step].step
        return Orders(self._orders[0][step].copy(), self._orders[1][step].copy())

    @cached_property
    def _orders(self) -> tuple[Ints, Flags]:
        moves, spawns = np.zeros((len(self), CELLS), np.int8), np.zeros((len(self), CELLS), np.bool_)
        bounds = np.searchsorted(self.log[:, 0], np.arange(1, len(self)))
        for step, rows in enumerate(np.split(self.log, bounds)):
            kernels.place_orders(rows, self.units[step], moves[step], spawns[step])
        return moves, spawns

    def save(self, path: str | Path) -> Path:
        """Write the game in Kaggle's format, compressed if `path` ends in .gz or .xz, and return the path."""
        steps = _kaggle_steps(self)
        return write_episode(Path(path), steps, self.names, self.rewards, self.statuses, self.episode_steps)


def _kaggle_steps(replay: Replay) -> list[Any]:
    """Return `replay` as Kaggle's steps, each of which holds the actions that led to it."""
    players, statuses = len(replay.names), replay.statuses
    actions: list[Any] = [[{}] * players, *from_log(replay.log, len(replay) - 1, players)]
    for fault in replay.faults:
        actions[fault.step][fault.seat] = None
    playing = activity(replay.units, replay.banks)
    playing[-1] = False
    return [
        [
            {
                "action": actions[state.step][seat],
                "reward": int(state.bank[seat]) if active else replay.rewards[seat],
                "info": {},
                "observation": {"player": seat} if seat else state.observation(0),
                "status": "ACTIVE" if active else statuses[seat],
            }
            for seat, active in enumerate(playing[state.step])
        ]
        for state in replay
    ]


def activity(units: Ints, banks: Ints) -> Flags:
    """Return `State.active` for a whole game, as [step, seat]."""
    seats = np.arange(banks.shape[1], dtype=np.int8)[:, None]
    ships, yards = (
        (units[:, None, plane].astype(np.int8) == seats).any(axis=2) for plane in (SHIP_OWNER, YARD_OWNER)
    )
    return np.asarray(ships | (yards & (banks >= SPAWN_COST)))


def decided(active: Flags) -> Flags:
    """Return whether too few seats are `active` [..., seat] for a game to go on."""
    return np.asarray(active.sum(axis=-1) < min(2, active.shape[-1]))


def final_rewards(
    active: Flags, banks: Ints, faults: Sequence[Fault], episode_steps: int
) -> list[int | None]:
    """Return the rewards of a game that ends with the last row of `active` and `banks`."""
    # Kaggle does not update the reward of a lone survivor on the turn that ends the game.
    bank = banks[-2] if len(banks) > 1 and decided(active[-1]) else banks[-1]
    rewards: list[int | None] = [
        int(bank[seat] if alive.all() else alive.argmin() - episode_steps - 1)
        for seat, alive in enumerate(active.T)
    ]
    for fault in faults:
        rewards[fault.seat] = None
    return rewards


def simulate(first: State, log: Ints, turns: int, names: list[str], faults: list[Fault]) -> Replay:
    """Return the game that `log` produces from `first` in `turns` turns, or fewer if the rules end it."""
    halite = np.empty((turns + 1, CELLS))
    units = np.empty((turns + 1, *first.units.shape), np.int32)
    banks = np.empty((turns + 1, first.players), np.int64)
    halite[0], units[0], banks[0] = first.halite, first.units, first.bank
    expelled_at = np.zeros(first.players, np.int64)
    for fault in faults:
        expelled_at[fault.seat] = fault.step
    kernels.play_log(halite, units, banks, log, expelled_at)

    active = activity(units, banks)
    over = decided(active)
    end = int(over.argmax()) + 1 if over.any() else turns + 1
    faults = [fault for fault in faults if fault.step < end]
    rewards = final_rewards(active[:end], banks[:end], faults, first.episode_steps)
    log = log[: np.searchsorted(log[:, 0], end - 1)]
    return Replay(halite[:end], units[:end], banks[:end], log, rewards, names, faults, first.episode_steps)


def resimulate(replay: Replay) -> Replay:
    """Return a game rebuilt from its first state, orders and faults alone. The rewards are computed afresh.

    Examples
    --------
    >>> from gamesbook import halite
    >>> game = halite.play([halite.random_agent()] * 4, seed=1, episode_steps=50)
    >>> halite.resimulate(game).rewards == game.rewards
    True
    """
    check_replay(replay)
    rebuilt = simulate(replay[0], replay.log, len(replay) - 1, replay.names, replay.faults)
    return replace(rebuilt, champion=replay.champion)


def check_replay(replay: Replay) -> None:
    """Raise ValueError unless `replay` is one."""
    if not isinstance(replay, Replay):
        raise ValueError(f"Expected a Replay, not {replay!r:.60}. Get one from read_replay or play.")


def stack(states: Sequence[State], log: Ints, names: list[str], faults: list[Fault]) -> Replay:
    """Return the replay of consecutive `states`, with the rewards that the rules give."""
    halite, units, banks = (
        np.array([getattr(s, name) for s in states]) for name in ("halite", "units", "bank")
    )
    rewards = final_rewards(activity(units, banks), banks, faults, states[0].episode_steps)
    return Replay(halite, units, banks, log, rewards, names, faults, states[0].episode_steps)
