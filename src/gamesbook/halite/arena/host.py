"""The program that runs one foreign agent, in a process of its own, for one game.

It is started as a script and imports nothing of gamesbook, so it starts quickly. It reads pickles from standard
input and answers each with a line of JSON: ``[status, actions or message]``.
"""

import inspect
import json
import os
import pickle
import queue
import random
import signal
import sys
import threading
import tokenize
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

WORDS = ("NORTH", "EAST", "SOUTH", "WEST", "CONVERT", "SPAWN")


class Fields(dict[str, Any]):
    """A dictionary whose keys are also attributes, as Kaggle's observations are."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self.__dict__ = self


def load_file(path: str) -> Callable[..., Any]:
    """Run an agent file, and return the last callable that it defines."""
    module = sys.modules["kaggle_agent"] = types.ModuleType("kaggle_agent")
    module.__file__ = path
    sys.path.append(str(Path(path).parent))
    with tokenize.open(path) as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    callables: list[Callable[..., Any]] = [value for value in vars(module).values() if callable(value)]
    if not callables:
        raise ValueError(f"{Path(path).name} defines no function.")
    return callables[-1]


def describe(error: BaseException) -> str:
    """Return an exception as one short line."""
    return traceback.format_exception_only(error)[-1].strip()[:300]


def ask(agent: Callable[..., Any], observation: dict[str, Any], configuration: dict[str, Any]) -> list[Any]:
    """Return ``["OK", actions]``, or the status of the agent's fault and a message."""
    arguments = [Fields(observation), Fields(configuration)]
    try:
        inspect.signature(agent).bind(*arguments)
    except TypeError:
        arguments.pop()
    except ValueError:
        pass  # a compiled function need not have a signature
    try:
        actions = agent(*arguments)
    except (Exception, SystemExit) as error:
        return ["ERROR", describe(error)]
    if actions is None:
        return ["OK", {}]
    if not isinstance(actions, dict):
        return ["INVALID", f"It returned {actions!r:.60}, not a dictionary."]
    for word in actions.values():
        if not isinstance(word, str) or word not in WORDS:
            return ["INVALID", f"{word!r:.60} is not an action."]
    return ["OK", {name: word for name, word in actions.items() if isinstance(name, str)}]


def _listen(source: BinaryIO, requests: "queue.Queue[Any]") -> None:
    """Pass requests on. When the referee has gone, end this process and its children, even in mid-move."""
    try:
        while True:
            requests.put(pickle.load(source))
    finally:
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)


def main() -> None:
    """Serve one agent. What it prints is discarded, and it reads an empty input."""
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", encoding="ascii")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    requests: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()

    def reply(message: list[Any]) -> None:
        print(json.dumps(message), file=replies, flush=True)

    sys.path[:], code, seed, configuration = requests.get()
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (agents use the global generator)
    try:
        agent = pickle.loads(code) if isinstance(code, bytes) else None
        reply(["OK", {}])
        while True:
            observation = requests.get()
            if agent is None:
                agent = load_file(code)  # on the clock of the first move, as at Kaggle
            reply(ask(agent, observation, configuration))
    except BaseException as error:
        reply(["ERROR", describe(error)])
        threading.Event().wait()  # for the referee to end the process


if __name__ == "__main__":
    main()
