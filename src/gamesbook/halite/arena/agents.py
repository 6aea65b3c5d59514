"""The kinds of agent: checking them, naming them, and finding the files of a submission."""

import ast
import os
import shutil
import tarfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from gamesbook._core.annotations import checked
from gamesbook.halite.bots.base import Bot

MAIN = "main.py"
ARCHIVES = (".tar.gz", ".tgz")
MAX_ARCHIVE_BYTES = 1_000_000_000  # unpacked. Kaggle allows 100 MB packed.


@checked
@dataclass(frozen=True)
class Submission:
    """An agent as Kaggle takes it, and the interpreter that runs it. Without one, the bare path will do.

    Attributes
    ----------
    path : str or pathlib.Path
        A .py file, or a folder or .tar.gz with a main.py.
    python : str or pathlib.Path or None
        The path or command of Python 3.7 or later, with the agent's libraries. It does not need gamesbook.

    Examples
    --------
    >>> import pathlib, sys
    >>> from gamesbook import halite
    >>> _ = pathlib.Path("idle.py").write_text("def agent(observation): return {}")
    >>> halite.play([halite.Submission("idle.py", python=sys.executable)], episode_steps=3)
    <Replay of 3 states: idle 5000>
    """

    path: str | Path
    python: str | Path | None = None

    def __post_init__(self) -> None:
        path = Path(os.path.realpath(Path(self.path).expanduser()))
        if is_archive(path):
            with _opened(path) as archive:
                _members(archive)
        elif os.path.isdir(path):  # noqa: PTH112 (a name that is too long is no folder)
            if not (path / MAIN).is_file():
                raise ValueError(f"The folder {self.path} is not a .py file, and has no {MAIN}.")
        elif not os.path.isfile(path):  # noqa: PTH113
            raise ValueError(f"There is no file or folder {str(self.path)!r:.200}.")
        elif path.suffix.lower() != ".py":
            raise ValueError(
                f"{str(self.path)!r:.200} is not a .py file. Give an agent's file, or a folder or .tar.gz with a "
                f"{MAIN}."
            )
        object.__setattr__(self, "path", path)
        if self.python is not None:
            if not (found := shutil.which(os.path.expanduser(self.python))):  # noqa: PTH111 (it keeps "./")
                raise ValueError(
                    f"{str(self.python)!r:.200} is no program. Name a Python, such as old/bin/python."
                )
            object.__setattr__(self, "python", Path(found).absolute())  # a virtual environment's is a link


Agent = Bot | Callable[..., Any] | Submission | str | Path


def check_agent(agent: Agent) -> Agent:
    """Return a callable as it is and a path as a `Submission`, or raise ValueError."""
    if isinstance(agent, Submission | str | Path):
        return agent if isinstance(agent, Submission) else Submission(agent)
    if isinstance(agent, type) or not callable(agent):
        raise ValueError(f"{agent!r:.60} is not an agent. Give a bot, a callable or the path of a .py file.")
    if getattr(agent, "__annotations__", {}).get("return") is Bot:
        raise ValueError(f"{agent_name(agent)} makes an agent. Call it, as in {agent_name(agent)}().")
    return agent


def agent_name(agent: Agent) -> str:
    """Return the name that an agent has on its own."""
    if isinstance(agent, Submission | str | Path):
        path = Path(agent.path if isinstance(agent, Submission) else agent)
        return path.name if path.is_dir() else path.stem.removesuffix(".tar")
    return agent.name if isinstance(agent, Bot) else getattr(agent, "__name__", type(agent).__name__)


def agent_names(agents: Sequence[Agent]) -> list[str]:
    """Return the names of checked agents, so that different ones differ: "v1/main" and "v2/main", or by a number.

    Bots keep the names that their classes give them.
    """
    keys = [
        each if isinstance(each, Submission) else each.name if isinstance(each, Bot) else id(each)
        for each in agents
    ]
    names = {key: agent_name(agent) for key, agent in zip(keys, agents, strict=True)}
    paths = {key: Path(key.path) for key in names if isinstance(key, Submission)}
    for key, name in list(names.items()):
        namesakes = {path.parent for other, path in paths.items() if agent_name(other) == name}
        if isinstance(key, Submission) and len(namesakes) > 1:
            with suppress(ValueError):  # on different drives
                names[key] = (
                    paths[key].parent.relative_to(os.path.commonpath(list(namesakes))) / name
                ).as_posix()
    unique = dict(zip(names, numbered(list(names.values())), strict=True))
    return [unique[key] for key in keys]


def numbered(names: Sequence[str]) -> list[str]:
    """Return `names` with a number after each repeat. "a" twice becomes "a" and "a (2)"."""
    unique, copies = list[str](), Counter[str]()
    for name in names:
        candidate = name
        while candidate in unique:
            copies[name] += 1
            candidate = f"{name} ({copies[name] + 1})"
        unique.append(candidate)
    return unique


def is_archive(path: Path) -> bool:
    """Return whether a path is named as a packed submission."""
    return path.name.lower().endswith(ARCHIVES)


@contextmanager
def main_file(submission: Submission) -> Iterator[Path]:
    """Give the file to run. An archive is unpacked for the length of the block."""
    path = Path(submission.path)
    if not is_archive(path):
        yield path / MAIN if path.is_dir() else path
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with _opened(path) as archive:
            members, main = _members(archive)
            archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
            archive.extractall(folder, members)
        yield Path(folder) / main


@contextmanager
def _opened(path: Path) -> Iterator[tarfile.TarFile]:
    try:
        with tarfile.open(path) as archive:
            yield archive
    except (OSError, EOFError, tarfile.TarError, zlib.error, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0].rstrip(".:")
        raise ValueError(f"Cannot unpack the agent {path}: {cause}.") from None


def _members(archive: tarfile.TarFile) -> tuple[list[tarfile.TarInfo], PurePosixPath]:
    """Return all that an archive holds, and its main file: at the top, or in its one folder."""
    members, size = [], 0
    for member in archive:
        members.append(member)
        if (size := size + member.size) > MAX_ARCHIVE_BYTES:
            raise ValueError(f"it holds more than the limit of {MAX_ARCHIVE_BYTES:,} bytes")
    paths = {PurePosixPath(member.name) for member in members if member.isfile()}
    mains = sorted(
        (path for path in paths if path.name == MAIN and len(path.parts) <= 2), key=lambda p: len(p.parts)
    )
    if not mains or (len(mains) > 1 and len(mains[0].parts) > 1):
        raise ValueError(f"it needs one {MAIN}, at its top")
    return members, mains[0]


def source_files(path: Path) -> list[Path]:
    """Return the files that make a submission: all in its folder, or a file and the neighbours that it imports."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        return sorted(
            f
            for f in files
            if not any(part.startswith((".", "__pycache__")) for part in f.relative_to(path).parts)
        )
    found = [path]
    for file in found:
        for name in sorted(_imports(file)):
            candidates = [path.parent / f"{name}.py", *sorted((path.parent / name).rglob("*.py"))]
            found += [each for each in candidates if each.is_file() and each not in found]
    return found


def _imports(file: Path) -> set[str]:
    """Return the top-level modules that a Python file imports."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes()))) if file.suffix.lower() == ".py" else []
    except (SyntaxError, ValueError):
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names}
