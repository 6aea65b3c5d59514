"""Saving a game in Kaggle's format."""

import gzip
import json
import lzma
from pathlib import Path
from typing import Any

from gamesbook._core.files import write_whole
from gamesbook.halite.engine.board import kaggle_configuration

SCHEMA_VERSION = 1  # Kaggle's


def write_episode(
    path: Path,
    steps: list[Any],
    names: list[str],
    rewards: list[int | None],
    statuses: list[str],
    length: int,
) -> Path:
    """Write a game that was set to last `length` steps, compressed as the suffix of `path` says."""
    episode = {
        "name": "halite",
        "title": "Halite 4",
        "version": "1.2.1",
        "schema_version": SCHEMA_VERSION,
        "configuration": kaggle_configuration(length),
        "info": {"TeamNames": names},
        "rewards": rewards,
        "statuses": statuses,
        "steps": steps,
    }
    content = json.dumps(episode, separators=(",", ":")).encode()
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, compresslevel=6, mtime=0)
    elif path.suffix.lower() == ".xz":
        content = lzma.compress(content, preset=1)
    return write_whole(path, content)
