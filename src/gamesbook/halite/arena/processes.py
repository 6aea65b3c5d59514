"""The processes of foreign agents, which can be ended whatever they are doing."""

import contextlib
import json
import math
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from gamesbook._core.jobs import WAKE_EVERY
from gamesbook.halite.arena import host

MAX_LOG_BYTES = 10_000_000  # of one agent's output in one game
_LAST_WORDS_SECONDS = 2
_STACK = "Stack (most recent call first):"  # as faulthandler begins one


class OutOfTime(Exception):
    """A game was abandoned at its supervisor's deadline. That is no agent's fault."""


def _check_time(deadline: float) -> None:
    if time.time() >= deadline:
        raise OutOfTime


class Process:
    """`host`, under this interpreter or another `python`. What it prints is kept in the file `log`, if one is given."""

    def __init__(self, python: str | Path | None, log: Path | None, deadline: float = math.inf) -> None:
        self._deadline = deadline
        foreign = ("PYTHONPATH", "PYTHONHOME") if python else ()
        environment = {name: value for name, value in os.environ.items() if name not in foreign}
        # The hash seed keeps sets of ids in one order.
        environment |= {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}
        if log:
            log.write_bytes(b"")
        self._child = subprocess.Popen(
            [python or sys.executable, "-u", host.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        self._replies: queue.Queue[list[Any] | None] = queue.Queue()
        self._closing, self._tail = threading.Lock(), b""
        self._recorder = threading.Thread(target=self._record, args=(log,), daemon=True)
        self._recorder.start()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as lines:
            for line in lines:
                with contextlib.suppress(ValueError):  # an interpreter may print as it starts
                    if isinstance(reply := json.loads(line), list):
                        self._replies.put(reply)
        self._replies.put(None)

    def _record(self, log: Path | None) -> None:
        assert self._child.stderr
        room = MAX_LOG_BYTES
        with self._child.stderr as output:
            while chunk := os.read(output.fileno(), 1 << 16):
                self._tail = (self._tail + chunk)[-host.MAX_TRACEBACK :]
                if log and room > 0:
                    with (
                        contextlib.suppress(OSError),
                        log.open("ab") as file,
                    ):  # a full disk is not the agent's fault
                        room -= file.write(chunk[:room])

    def ask(self, request: Any, seconds: float) -> list[Any]:
        """Send `request`, and return the reply that comes within `seconds`, as `host.ask` gives it."""
        assert self._child.stdin
        with contextlib.suppress(OSError, ValueError):  # the listener reports a process that has ended
            self._child.stdin.write(f"{json.dumps(request, default=float)}\n".encode())
            self._child.stdin.flush()
        deadline = time.monotonic() + seconds
        while True:
            try:
                reply = self._replies.get(timeout=min(max(deadline - time.monotonic(), 0), WAKE_EVERY))
                return reply or ["ERROR", "Its process ended.", self._last_words()]
            except queue.Empty:
                _check_time(self._deadline)
                if time.monotonic() >= deadline:
                    self._child.terminate()
                    _, heading, stack = self._last_words().rpartition(_STACK)
                    return [
                        "TIMEOUT",
                        f"It gave no answer in {seconds:.3g} seconds.",
                        heading and heading + stack,
                    ]

    def _last_words(self) -> str:
        """Return the end of the output of a process that is ending, less the host's part of any stack."""
        self._recorder.join(_LAST_WORDS_SECONDS)
        lines = self._tail.decode(errors="replace").splitlines()
        return "\n".join(line for line in lines if host.__file__ not in line).strip()

    def close(self) -> None:
        """End the process and any that it started."""
        assert self._child.stdin
        with self._closing:
            if not self._child.stdin.closed:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    if sys.platform == "win32":
                        self._child.kill()
                    else:
                        os.killpg(self._child.pid, signal.SIGKILL)
                self._child.wait()
                self._recorder.join(_LAST_WORDS_SECONDS)
                with contextlib.suppress(OSError):
                    self._child.stdin.close()


class Supervisor:
    """Owns the processes of some games. Leaving its ``with`` block stops those games, on whatever thread.

    A copy in a joblib process starts empty: joblib ends those workers itself, and their agents follow.
    The games raise `OutOfTime` at the `deadline`, which is by ``time.time()``, the clock that all workers share.
    """

    def __init__(self, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self._processes: set[Process] = set()
        self._lock = threading.Lock()
        self._stopped = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Supervisor, (self.deadline,)

    def __enter__(self) -> "Supervisor":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopped = True
            for process in self._processes:
                process.close()

    def check(self) -> None:
        """Raise InterruptedError once the games are to stop, or `OutOfTime`."""
        if self._stopped:
            raise InterruptedError("The games were stopped.")
        _check_time(self.deadline)

    def start(self, python: str | Path | None, log: Path | None) -> Process:
        """Return a new `Process`."""
        with self._lock:
            self.check()
            process = Process(python, log, self.deadline)
            self._processes.add(process)
        return process

    def end(self, process: Process) -> None:
        """End a process."""
        process.close()
        with self._lock:
            self._processes.discard(process)
