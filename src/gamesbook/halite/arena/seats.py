"""Getting one seat's orders from any kind of agent, and surviving those that misbehave."""

import base64
import re
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from gamesbook.halite.arena import host
from gamesbook.halite.arena.agents import Agent, Submission, agent_name, main_file
from gamesbook.halite.arena.processes import Process, Supervisor
from gamesbook.halite.bots.base import Bot
from gamesbook.halite.engine.board import EPISODE_STEPS, check_episode_steps, kaggle_configuration
from gamesbook.halite.engine.state import Orders, State, check_orders, to_orders

_STARTUP_SECONDS = 120
_MAX_SECONDS = 86_400


class Forfeit(Exception):
    """An agent has lost by a fault. The arguments are Kaggle's status, a message and a traceback."""


@dataclass(frozen=True)
class Terms:
    """The length of a game, and how foreign agents are run."""

    episode_steps: int
    act_timeout: float
    overage: float
    isolate: bool = True
    logs: str | Path | None = None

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
        if self.logs is not None:
            folder = Path(self.logs).expanduser().absolute()
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise ValueError(
                    f"logs must name a folder, and {folder} cannot be one: {error.strerror}."
                ) from None
            object.__setattr__(self, "logs", folder)


KAGGLE = Terms(EPISODE_STEPS, act_timeout=3, overage=60)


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
            raise Forfeit("ERROR", *host.explain(error)) from error
        try:
            return Orders(*check_orders(orders))
        except ValueError as error:
            raise Forfeit("INVALID", str(error), "") from error

    def close(self) -> None:
        """Do nothing: a bot has no process."""


class ForeignSeat:
    """A Kaggle agent, on Kaggle's clock: a limit for each move, and a reserve for the whole game."""

    def __init__(self, agent: Agent, seat: int, terms: Terms, supervisor: Supervisor) -> None:
        self._agent, self._seat, self._terms, self._supervisor = agent, seat, terms, supervisor
        self._reserve, self.slowest = terms.overage, 0.0
        self._configuration = kaggle_configuration(terms.episode_steps, terms.act_timeout, terms.overage)
        self._process: Process | None = None
        self._cleanup = ExitStack()

    def start(self, seed: int, game: int) -> None:
        """Start the agent's process, if it is to have one, for the `game` of that number and `seed`."""
        agent, name = self._agent, agent_name(self._agent)
        self._configuration["randomSeed"] = int(seed) % 2**32
        if callable(agent) and not self._terms.isolate:
            return
        python = agent.python if isinstance(agent, Submission) else None
        own_seed = int(np.random.SeedSequence([int(seed), self._seat]).generate_state(1)[0])
        path = [] if python else [each for each in sys.path if isinstance(each, str)]
        setup: dict[str, Any] = {"path": path, "seed": own_seed, "configuration": self._configuration}
        if isinstance(agent, Submission):
            file = self._cleanup.enter_context(main_file(agent))
            setup["file"] = self._configuration["__raw_path__"] = str(file)
        log = f"game-{game}-seat-{self._seat}-{re.sub(r'[^A-Za-z0-9_]+', '-', name)[:60].strip('-')}.txt"
        try:
            if callable(agent):
                setup["pickle"] = base64.b64encode(cloudpickle.dumps(agent)).decode()
        except Exception as error:
            status, message, details = "ERROR", *host.explain(error)
        else:
            self._process = self._supervisor.start(
                python, Path(self._terms.logs, log) if self._terms.logs else None
            )
            self._cleanup.callback(self._supervisor.end, self._process)
            status, message, details = self._process.ask(setup, _STARTUP_SECONDS)
        if status == "OK":
            return
        self._supervisor.check()
        if python:
            raise ValueError(
                f"{python} could not start {name}. Name Python 3.7 or later.\n{details or message}"
            )
        raise ValueError(
            f"The agent {name} cannot be moved to its own process ({message}). "
            "Put it in a .py file, or pass isolate=False."
        )

    def orders(self, state: State) -> Orders:
        """Return the seat's orders, or raise Forfeit."""
        observation = state.observation(self._seat) | {"remainingOverageTime": self._reserve}
        allowed, start = self._terms.act_timeout + self._reserve, time.monotonic()
        if self._process:
            status, answer, details = self._process.ask(observation, allowed)
        else:
            assert callable(self._agent)
            status, answer, details = host.ask(self._agent, observation, self._configuration)
        seconds = time.monotonic() - start
        if status == "OK" and seconds > allowed:
            status, answer = "TIMEOUT", f"It took more than {allowed:.3g} seconds."
        if status != "OK":
            raise Forfeit(status, answer, details)
        self._reserve -= max(seconds - self._terms.act_timeout, 0)
        self.slowest = max(self.slowest, seconds) if state.step else 0.0
        return to_orders(state, [answer if seat == self._seat else None for seat in range(state.players)])

    def close(self) -> None:
        """End the agent's process, and remove what was unpacked for it."""
        self._cleanup.close()
