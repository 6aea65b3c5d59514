"""The program that runs one foreign agent, in a process of its own, for one game.

It is started as a script under the agent's own interpreter, so it needs only the standard library of Python 3.7.
It reads lines of JSON from standard input, and answers each with one: ``[status, actions or message, traceback]``.
"""

from __future__ import annotations

import base64
import contextlib
import faulthandler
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

WORDS = ("NORTH", "EAST", "SOUTH", "WEST", "CONVERT", "SPAWN")
MAX_TRACEBACK = 4_000  # characters, from its end


class Fields(dict):  # type: ignore[type-arg]
    """A dictionary whose keys are also attributes, as Kaggle's observations are."""

    def __init__(self, *fields: Any, **named: Any) -> None:
        super().__init__(*fields, **named)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        return Fields, (dict(self),)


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


def explain(error: BaseException) -> list[str]:
    """Return an exception as one short line, and as a traceback from below the frame that caught it."""
    frames = error.__traceback__
    while frames and (frames is error.__traceback__ or frames.tb_frame.f_globals is globals()):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames)
    last = traceback.format_exception_only(type(error), error)[-1]
    return [last.strip().partition("\n")[0][:300], "".join(lines).rstrip()[-MAX_TRACEBACK:]]


def count_arguments(agent: Callable[..., Any]) -> int:
    """Return how many arguments to pass. Kaggle counts a function's own, and not those of one that it wraps."""
    if inspect.isfunction(agent) and not agent.__code__.co_flags & inspect.CO_VARARGS:
        return agent.__code__.co_argcount
    try:
        inspect.signature(agent).bind(None, None)
    except TypeError:
        return 1
    except ValueError:
        pass  # a compiled function need not have a signature
    return 2


def ask(agent: Callable[..., Any], observation: dict[str, Any], configuration: dict[str, Any]) -> list[Any]:
    """Return ``["OK", actions, ""]``, or the status of the agent's fault, a message and a traceback."""
    try:
        actions = agent(*[Fields(observation), Fields(configuration)][: count_arguments(agent)])
    except (Exception, SystemExit) as error:
        return ["ERROR", *explain(error)]
    if actions is None:
        return ["OK", {}, ""]
    if not isinstance(actions, dict):
        return ["INVALID", f"It returned {actions!r:.60}, not a dictionary.", ""]
    for word in actions.values():
        if not isinstance(word, str) or word not in WORDS:
            return ["INVALID", f"{word!r:.60} is not an action.", ""]
    return ["OK", {name: word for name, word in actions.items() if isinstance(name, str)}, ""]


def _listen(source: BinaryIO, requests: queue.Queue[Any]) -> None:
    """Pass requests on. When the referee has gone, end this process and its children, even in mid-move."""
    try:
        for line in source:
            requests.put(json.loads(line))
    finally:
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)


def main() -> None:
    """Serve one agent. All that it prints goes to standard error, and it reads an empty input."""
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":  # so that an agent that is stopped for its time says where it was
        faulthandler.register(signal.SIGTERM, all_threads=False, chain=True)
    requests: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()

    def reply(message: list[Any]) -> None:
        print(json.dumps(message), file=replies, flush=True)

    setup = requests.get()
    sys.path[:] = setup["path"] or [
        each for each in sys.path if Path(each) != Path(__file__).resolve().parent
    ]
    random.seed(setup["seed"])
    with contextlib.suppress(ImportError):
        __import__("numpy").random.seed(setup["seed"])
    try:
        agent = pickle.loads(base64.b64decode(setup["pickle"])) if "pickle" in setup else None
        reply(["OK", {}, ""])
        while True:
            observation = requests.get()
            if agent is None:
                agent = load_file(setup["file"])  # on the clock of the first move, as at Kaggle
            reply(ask(agent, observation, setup["configuration"]))
    except BaseException as error:
        reply(["ERROR", *explain(error)])
        threading.Event().wait()  # for the referee to end the process


if __name__ == "__main__":
    main()
