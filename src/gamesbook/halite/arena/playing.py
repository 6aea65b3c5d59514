"""Refereeing one game between any agents."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from gamesbook._core.annotations import checked_except
from gamesbook._core.jobs import progress
from gamesbook.halite.arena.agents import Agent, agent_names, check_agent
from gamesbook.halite.arena.faults import FaultLog
from gamesbook.halite.arena.processes import Supervisor
from gamesbook.halite.arena.seats import BotSeat, ForeignSeat, Forfeit, Terms
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.engine import kernels
from gamesbook.halite.engine.board import EPISODE_STEPS, Ints, check_players
from gamesbook.halite.engine.kernels import SHIP_ID, SHIP_OWNER, SPAWN, YARD_ID, YARD_OWNER
from gamesbook.halite.engine.maps import new_game
from gamesbook.halite.engine.state import Orders, State
from gamesbook.halite.replays.replay import Fault, Replay, decided, describe, stack


@checked_except("agents", "act_timeout", "overage", "start")
def play(
    agents: Sequence[Agent],
    seed: int = 0,
    *,
    names: Sequence[str | float] | None = None,
    episode_steps: int = EPISODE_STEPS,
    act_timeout: float = 3,
    overage: float = 60,
    isolate: bool = True,
    start: State | None = None,
    logs: str | Path | None = None,
) -> Replay:
    """Play one game, and return its replay.

    An agent that raises, runs out of time or returns nonsense forfeits, and the rest play on. The cause and
    its traceback go to standard error, through the logger "gamesbook.halite". An agent file is code, and runs
    with your rights. Use only files that you trust.

    Parameters
    ----------
    agents : list
        For each of 1, 2 or 4 seats: a `Bot`, a Kaggle callable, a `Submission`, or the path of one: a .py file,
        or a folder or .tar.gz with a main.py.
    seed
        Chooses the map, and seeds the global generators in each foreign agent's process.
    names
        The seats' names in the replay.
    episode_steps
        The number of states in a full game.
    act_timeout, overage
        A foreign agent's seconds for each move, and its reserve for the game.
    isolate
        Whether a callable runs as a copy in its own process, as a file always does. Without that it can be
        debugged and need not be picklable, but it is not seeded, and cannot be stopped if it hangs.
    start
        A position at step 0 to play from instead of a new map, such as ``read_replay(path)[0]``.
    logs
        A folder in which to keep what each agent's process prints, as one file for each game and seat.

    Examples
    --------
    >>> from gamesbook import halite
    >>> def clumsy(observation, configuration):
    ...     return {"0-2": "UP"}
    >>> game = halite.play([lambda observation: {}, clumsy])
    >>> game.rewards, game.faults[0].message
    ([5000, None], "'UP' is not an action.")
    """
    lineup, terms = check_lineup(agents), Terms(episode_steps, act_timeout, overage, isolate, logs)
    labels = check_names(names, lineup)
    if start is not None and (not isinstance(start, State) or start.step or start.players != len(lineup)):
        raise ValueError(f"start must be a State at step 0 with {len(lineup)} players, not {start!r:.80}.")
    with Supervisor() as supervisor:
        replay = referee(lineup, seed, terms, supervisor, show_progress=True, start=start)
    log = FaultLog()
    for fault in replay.faults:
        log.add(labels[fault.seat], describe(fault), replay.tracebacks[fault.seat])
    return replace(replay, names=labels)


def check_names(names: Sequence[str | float] | None, agents: Sequence[Agent]) -> list[str]:
    """Return the `names` given to checked `agents`, or else their own."""
    if names is not None and (isinstance(names, str) or len(names) != len(agents)):
        raise ValueError(f"Give one name for each of the {len(agents)} agents, not {names!r:.60}.")
    return agent_names(agents) if names is None else [str(name) for name in names]


def check_lineup(agents: Sequence[Agent]) -> list[Agent]:
    """Return the agents of one game, or raise ValueError."""
    if isinstance(agents, str) or not isinstance(agents, Sequence):
        raise ValueError(f"Give a list of 1, 2 or 4 agents, not {agents!r:.60}.")
    check_players(len(agents))
    return [check_agent(agent) for agent in agents]


def referee(
    agents: Sequence[Agent],
    seed: int,
    terms: Terms,
    supervisor: Supervisor,
    show_progress: bool = False,
    start: State | None = None,
    game: int = 0,
) -> Replay:
    """Play a game between checked agents. Its number, `game`, names its logs."""
    state = replace(start or new_game(len(agents), seed), episode_steps=terms.episode_steps)
    states, given, active = [state], [], state.active
    faults: dict[Fault, str] = {}
    with take_seats(agents, terms, supervisor, seed, game) as seats:
        turns = range(state.turns_left)
        for _ in progress(turns, "Playing") if show_progress else turns:
            orders, fresh = collect_orders(state, {int(seat): seats[seat] for seat in np.flatnonzero(active)})
            supervisor.check()
            state = _without(state.after(orders), list(fresh))
            states.append(state)
            given.append(orders)
            faults |= fresh
            active = state.active
            if decided(active):
                break
    replay = stack(states, np.empty((0, 4), np.int32), agent_names(agents), list(faults))
    tracebacks = {fault.seat: text for fault, text in faults.items()}
    slowest = {seat: each.slowest for seat, each in enumerate(seats) if isinstance(each, ForeignSeat)}
    return replace(replay, log=_log(replay.units, given), tracebacks=tracebacks, slowest=slowest)


@contextmanager
def take_seats(
    agents: Sequence[Agent], terms: Terms, supervisor: Supervisor, seed: int, game: int
) -> Iterator[list[BotSeat | ForeignSeat]]:
    """Seat the `agents` for one game, and end their processes afterwards."""
    with ExitStack() as cleanup:
        seats: list[BotSeat | ForeignSeat] = []
        for seat, agent in enumerate(agents):
            if isinstance(agent, Bot):
                seats.append(BotSeat(agent, seat))
            else:
                foreign = ForeignSeat(agent, seat, terms, supervisor)
                cleanup.callback(foreign.close)
                foreign.start(seed, game)
                seats.append(foreign)
        yield seats


def collect_orders(state: State, seats: dict[int, BotSeat | ForeignSeat]) -> tuple[Orders, dict[Fault, str]]:
    """Return what the `seats` order for their own units, and the fault and traceback of each that fails to."""
    together, faults = Orders(), {}
    for seat, source in seats.items():
        try:
            orders = source.orders(state)
        except Forfeit as forfeit:
            status, message, traceback = forfeit.args
            faults[Fault(seat, state.step + 1, status, message)] = traceback
            source.close()
        else:
            np.copyto(together.moves, orders.moves, where=state.ship_owner == seat)
            np.copyto(together.spawns, orders.spawns, where=state.yard_owner == seat)
    return together, faults


def _without(state: State, faults: list[Fault]) -> State:
    for fault in faults:
        units, bank = state.units.copy(), state.bank.copy()
        kernels.expel(units, bank, fault.seat)
        state = replace(state, units=units, bank=bank)
    return state


def _log(units: Ints, given: list[Orders]) -> Ints:
    """Return the orders of a game as rows of (step, seat, unit's number, order)."""
    moves, spawns = np.array([o.moves for o in given]), SPAWN * np.array([o.spawns for o in given], np.int8)
    parts = []
    for orders, owner, number in ((moves, SHIP_OWNER, SHIP_ID), (spawns, YARD_OWNER, YARD_ID)):
        step, cell = orders.nonzero()
        parts.append([step, units[step, owner, cell], units[step, number, cell], orders[step, cell]])
    log = np.concatenate(parts, axis=1).T.astype(np.int32)
    return np.ascontiguousarray(log[log[:, 0].argsort(kind="stable")])
