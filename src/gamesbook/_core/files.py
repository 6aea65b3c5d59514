"""Writing a file so that an interruption leaves the old one or the new one, never a part."""

import glob
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any


def replace_file(path: Path, content: bytes) -> Path:
    """Write `content` to `path` in one step, making its folder if need be, and return the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def remove_parts(path: Path) -> None:
    """Remove what was left by a process that was killed while it replaced `path`."""
    with suppress(OSError):
        for part in path.parent.glob(f"{glob.escape(path.name)}.[0-9]*.part"):
            part.unlink()


def write_whole(path: Path, content: bytes) -> Path:
    """Do as `replace_file` to a path that a user gave, or raise ValueError with the remedy."""
    path = path.expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give the path of a file.")
    try:
        return replace_file(path, content)
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def as_json(content: dict[str, Any]) -> bytes:
    """Return `content` as JSON, with one item to a line."""
    return f"{json.dumps(content, indent=1)}\n".encode()
