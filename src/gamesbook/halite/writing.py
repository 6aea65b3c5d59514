"""Saving a game in Kaggle's format."""

import gzip
import json
import lzma
from pathlib import Path
from typing import Any

from gamesbook._files import write_whole
from gamesbook.halite._ids import from_log
from gamesbook.halite.board import kaggle_configuration
from gamesbook.halite.replays import Replay, activity

SCHEMA_VERSION = 1  # Kaggle's


def write_replay(replay: Replay, path: Path) -> Path:
    """Write `replay` to `path`, compressed as its suffix says."""
    content = json.dumps(kaggle_episode(replay), separators=(",", ":")).encode()
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, compresslevel=6, mtime=0)
    elif path.suffix.lower() == ".xz":
        content = lzma.compress(content, preset=1)
    return write_whole(path, content)


def kaggle_episode(replay: Replay) -> dict[str, Any]:
    """Return `replay` as Kaggle's JSON object, where each step holds the actions that led to it."""
    players, statuses = len(replay.names), replay.statuses
    actions: list[Any] = [[{}] * players, *from_log(replay.log, len(replay) - 1, players)]
    for fault in replay.faults:
        actions[fault.step][fault.seat] = None
    playing = activity(replay.units, replay.banks)
    playing[-1] = False
    steps = [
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
    return {
        "name": "halite",
        "title": "Halite 4",
        "version": "1.2.1",
        "schema_version": SCHEMA_VERSION,
        "configuration": kaggle_configuration(replay.episode_steps),
        "info": {"TeamNames": replay.names},
        "rewards": replay.rewards,
        "statuses": statuses,
        "steps": steps,
    }
