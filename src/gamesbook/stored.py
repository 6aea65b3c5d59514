"""Results of experiments too long for a chapter, kept in data/ as JSON (docs/formats.md)."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from gamesbook._core.annotations import checked
from gamesbook._core.files import as_json, replace_file
from gamesbook._core.resources import DATA

FORMAT = 1
Result = tuple[pd.DataFrame, dict[str, Any]]  # a table, and the settings that made it


@checked
def save(name: str | Path, table: pd.DataFrame, settings: dict[str, Any], folder: Path) -> Path:
    """Write `table` with the settings and the command that made it, and return the file."""
    content = {
        "format": FORMAT,
        "command": f"gamesbook experiment {name}",
        "settings": settings,
        "rows": table.to_dict("records"),
    }
    return replace_file(folder / f"{name}.json", as_json(content))


@checked
def load(name: str | Path, folder: Path = DATA) -> Result:
    """Return a stored table and its settings."""
    path = folder / f"{name}.json"
    if not path.is_file():
        raise ValueError(
            f"There is no stored result {path}. Check the name, or run gamesbook experiment {name}."
        )
    content = json.loads(path.read_text(encoding="utf-8"))
    if content.get("format") != FORMAT:
        raise ValueError(
            f"{path} has format {content.get('format')}, but this release reads {FORMAT}. Upgrade gamesbook."
        )
    return pd.DataFrame(content["rows"]), content["settings"]
