"""Getting one seat's orders from any kind of agent, and surviving those that misbehave."""

import contextlib
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import cloudpickle

from gamesbook._core.jobs import WAKE_EVERY
from gamesbook.halite.arena import host
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.engine.board import check_episode_steps, kaggle_configuration
from gamesbook.halite.engine.state import Orders, State, check_orders, to_orders

Agent = Bot | Callable[..., Any] | str | Path

_STARTUP_SECONDS = 120
_MAX_SECONDS = 86_400


class Forfeit(Exception):
    """An agent has lost by a fault. The arguments are Kaggle's status and a message."""


@dataclass(frozen=True)
class Terms:
    """The length of a game, and how foreign agents are run."""

    episode_steps: int
    act_timeout: float
    overage: float
    isolate: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "episode_steps", check_episode_steps(self.episode_steps))
        for name in ("act_timeout", "overage"):
            seconds: Any = getattr(self, name)
            if (
                isinstance(seconds, bool)
                or not isinstance(seconds, Real)
                or not 0 <= float(seconds) <= _MAX_SECONDS
            ):
                raise ValueError(f"{name} must be from 0 to {_MAX_SECONDS:,} seconds, not {seconds!r}.")

    @property
    def configuration(self) -> dict[str, Any]:
        """What an agent is told."""
        return kaggle_configuration(self.episode_steps, self.act_timeout, self.overage)


def check_agent(agent: Agent) -> Agent:
    """Return a callable as it is and a file as an absolute path, or raise ValueError."""
    if isinstance(agent, str | Path):
        path = Path(agent).expanduser().resolve()
        if path.suffix.lower() != ".py" or not path.is_file():
            raise ValueError(f"{str(agent)!r:.200} is not a .py file. Give an agent's file, or a callable.")
        return path
    if isinstance(agent, type) or not callable(agent):
        raise ValueError(f"{agent!r:.60} is not an agent. Give a bot, a callable or the path of a .py file.")
    if getattr(agent, "__annotations__", {}).get("return") is Bot:
        raise ValueError(f"{agent_name(agent)} makes an agent. Call it, as in {agent_name(agent)}().")
    return agent


def agent_name(agent: Agent) -> str:
    """Return the name that an agent has in a replay."""
    if isinstance(agent, str | Path):
        return Path(agent).stem
    return agent.name if isinstance(agent, Bot) else getattr(agent, "__name__", type(agent).__name__)


class Process:
    """A foreign agent in its own process, which can be ended whatever it is doing."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", host.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONHASHSEED": "0"},  # so that sets of ids keep one order
            start_new_session=True,
        )
        self._replies: queue.Queue[list[Any]] = queue.Queue()
        self._closing = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as lines, contextlib.suppress(ValueError):
            for line in lines:
                self._replies.put(json.loads(line))
        self._replies.put(["ERROR", "Its process ended."])

    def ask(self, request: Any, seconds: float) -> list[Any]:
        """Send `request`, and return the reply that comes within `seconds`."""
        assert self._child.stdin
        with contextlib.suppress(OSError, ValueError):  # the listener reports a process that has ended
            self._child.stdin.write(pickle.dumps(request))
            self._child.stdin.flush()
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self._replies.get(timeout=min(max(deadline - time.monotonic(), 0), WAKE_EVERY))
            except queue.Empty:
                if time.monotonic() >= deadline:
                    return ["TIMEOUT", f"It gave no answer in {seconds:.3g} seconds."]

    def close(self) -> None:
        """End the process and any that it started."""
        assert self._child.stdin
        with self._closing:
            if self._child.returncode is None:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    if sys.platform == "win32":
                        self._child.kill()
                    else:
                        os.killpg(self._child.pid, signal.SIGKILL)
                self._child.wait()
                with contextlib.suppress(OSError):
                    self._child.stdin.close()


class Supervisor:
    """Owns the processes of some games. Leaving its ``with`` block stops those games, on whatever thread.

    A copy in a joblib process starts empty: joblib ends those workers itself, and their agents follow.
    """

    def __init__(self) -> None:
        self._processes: set[Process] = set()
        self._lock = threading.Lock()
        self._stopped = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Supervisor, ()

    def __enter__(self) -> "Supervisor":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopped = True
            for process in self._processes:
                process.close()

    def check(self) -> None:
        """Raise InterruptedError once the games are to stop."""
        if self._stopped:
            raise InterruptedError("The games were stopped.")

    def start(self) -> Process:
        """Return a new process."""
        with self._lock:
            self.check()
            process = Process()
            self._processes.add(process)
        return process

    def end(self, process: Process) -> None:
        """End a process."""
        process.close()
        with self._lock:
            self._processes.discard(process)


class BotSeat:
    """A `Bot`, which plays on arrays in this process."""

    def __init__(self, bot: Bot, seat: int) -> None:
        self._bot, self._seat = bot, seat
        self._player: Bot | None = None

    def orders(self, state: State) -> Orders:
        """Return the seat's orders, or raise Forfeit."""
        try:
            self._player = self._player or self._bot.seated(state, self._seat)
            orders = self._player.act(state)
        except Exception as error:
            raise Forfeit("ERROR", host.describe(error)) from error
        try:
            return Orders(*check_orders(orders))
        except ValueError as error:
            raise Forfeit("INVALID", str(error)) from error

    def close(self) -> None:
        """Do nothing: a bot has no process."""


class ForeignSeat:
    """A Kaggle agent, on Kaggle's clock: a limit for each move, and a reserve for the whole game."""

    def __init__(self, agent: Agent, seat: int, terms: Terms, supervisor: Supervisor) -> None:
        self._agent, self._seat, self._terms, self._supervisor = agent, seat, terms, supervisor
        self._reserve = terms.overage
        self._process: Process | None = None

    def start(self, seed: int) -> None:
        """Start the agent's process, if it is to have one."""
        agent = self._agent
        if callable(agent) and not self._terms.isolate:
            return
        try:
            code = cloudpickle.dumps(agent) if callable(agent) else str(agent)
        except Exception as error:
            status, message = "ERROR", host.describe(error)
        else:
            self._process = self._supervisor.start()
            setup = sys.path, code, seed, self._terms.configuration
            status, message = self._process.ask(setup, _STARTUP_SECONDS)
        if status != "OK":
            self._supervisor.check()
            raise ValueError(
                f"The agent {agent_name(agent)} cannot be moved to its own process ({message}). "
                "Put it in a .py file, or pass isolate=False."
            )

    def orders(self, state: State) -> Orders:
        """Return the seat's orders, or raise Forfeit."""
        observation = state.observation(self._seat) | {"remainingOverageTime": self._reserve}
        allowed, start = self._terms.act_timeout + self._reserve, time.monotonic()
        if self._process:
            status, answer = self._process.ask(observation, allowed)
        else:
            assert callable(self._agent)
            status, answer = host.ask(self._agent, observation, self._terms.configuration)
        seconds = time.monotonic() - start
        if status == "OK" and seconds > allowed:
            status, answer = "TIMEOUT", f"It took more than {allowed:.3g} seconds."
        if status != "OK":
            raise Forfeit(status, answer)
        self._reserve -= max(seconds - self._terms.act_timeout, 0)
        return to_orders(state, [answer if seat == self._seat else None for seat in range(state.players)])

    def close(self) -> None:
        """End the agent's process."""
        if self._process:
            self._supervisor.end(self._process)
