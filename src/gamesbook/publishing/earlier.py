"""What a new run does to the pages that a folder already holds: it links them, and marks those that it contradicts."""

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from gamesbook.publishing.contents import Chapter, all_chapters
from gamesbook.publishing.report import with_masthead

NOTICE = "tables/OUT-OF-DATE.txt"

Run = Mapping[str, Any]  # a notebook's ``metadata.gamesbook``


def runs_in(folder: Path) -> dict[str, Run]:
    """Return how each chapter in a report was run, by its name."""
    found = {}
    for chapter in all_chapters():
        with suppress(OSError, ValueError, KeyError, TypeError):  # no such notebook, or not one of ours
            run = json.loads((folder / f"{chapter.stem}.ipynb").read_bytes())["metadata"]["gamesbook"]
            found[chapter.name] = {"run": 0, "files": {}, "tables": [], "parameters": {}} | run
    return found


def digests(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Return the SHA-256 of each file that the parameters name. A checkpoint is no input, and changes by itself."""
    found = {}
    for name in _file_names(parameters):
        with suppress(OSError, ValueError):
            if (path := Path(name).expanduser()).is_file():
                with path.open("rb") as file:
                    found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def _file_names(parameters: Mapping[str, Any]) -> Iterator[str]:
    for name, value in parameters.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and name != "checkpoint":
                yield from (item, item.rpartition(":")[0])  # as in my.py:points


def reconcile(staged: Path, folder: Path, before: Mapping[str, Run], now: Mapping[str, Run]) -> list[Path]:
    """Add to the `staged` files of the runs made `now` the changes to those from `before`.

    Returns the files in `folder` that are then superseded.
    """
    runs = {**before, **now}
    chapters = [chapter for chapter in all_chapters() if chapter.name in runs]
    pages = {
        chapter: page
        for chapter in chapters
        if (page := (staged if chapter.name in now else folder) / f"{chapter.stem}.html").is_file()
    }
    stale = {chapter.name: why for chapter in chapters if (why := _why_stale(chapter, chapters, runs))}
    for chapter, page in pages.items():
        siblings = [each for each in pages if each.group == chapter.group]
        old = page.read_bytes().decode(errors="surrogateescape")
        if (new := with_masthead(old, chapter, siblings, stale, stale.get(chapter.name, ""))) != old:
            (staged / page.name).write_bytes(new.encode(errors="surrogateescape"))

    superseded = _retire_tables(
        staged, folder, [table for name in now for table in _dropped(name, before, now)]
    )
    if not stale:
        return [*superseded, folder / NOTICE]
    listing = "\n\n".join("\n".join([f"{name}: {why}", *runs[name]["tables"]]) for name, why in stale.items())
    (staged / NOTICE).write_text(f"These tables are out of date.\n\n{listing}\n", encoding="utf-8")
    return superseded


def _why_stale(chapter: Chapter, chapters: list[Chapter], runs: Mapping[str, Run]) -> str | None:
    """Return how a later run contradicts that of `chapter`, if one does."""
    own = runs[chapter.name]
    for later in (each for each in chapters if runs[each.name]["run"] > own["run"]):
        if cause := _difference(chapter, own, later, runs[later.name]):
            return f"{cause} Run {chapter.name} again to bring this page and its tables up to date."
    return None


def _difference(chapter: Chapter, own: Run, later: Chapter, theirs: Run) -> str | None:
    if later.group == chapter.group:
        mine, others = _settings(chapter, own), _settings(later, theirs)
        if name := next((name for name in mine if others.get(name, mine[name]) != mine[name]), None):
            was, became = ("left out" if each is None else each for each in (mine[name], others[name]))
            return f"Here {name} was {was}, but in a later run of {later.name} it was {became}."
    for file in _file_names(own["parameters"]):
        if file in theirs["files"] and own["files"].get(file) != theirs["files"][file]:
            changed = "changed" if file in own["files"] else "may have changed"
            return f"{Path(file).name} {changed} between this run and a later run of {later.name}."
    return None


def _settings(chapter: Chapter, run: Run) -> dict[str, Any]:
    return {each.name: run["parameters"].get(each.name, each.default) for each in chapter.parameters}


def _dropped(name: str, before: Mapping[str, Run], now: Mapping[str, Run]) -> list[str]:
    """Return the tables that a chapter wrote last time, and not this time."""
    old = before[name]["tables"] if name in before else []
    return [Path(table).name for table in old if table not in now[name]["tables"]]


def _retire_tables(staged: Path, folder: Path, names: list[str]) -> list[Path]:
    """Stage a copy of each table under ``tables/earlier``, beside any from before, and return the originals."""
    tables = [table for name in names if (table := folder / "tables" / name).is_file()]
    for table in tables:
        copies = (Path("tables", "earlier", f"{table.stem}.{number}.csv") for number in itertools.count(1))
        copy = staged / next(each for each in copies if not (folder / each).exists())
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(table.read_bytes())
    return tables
