"""Rerun chapters with papermill: into a report, or in place for the book."""

import difflib
import json
import os
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import nbformat

from gamesbook._core import resources
from gamesbook._core.files import replace_file
from gamesbook.chapters import WARNING
from gamesbook.chapters.settings import settings_class
from gamesbook.publishing import output
from gamesbook.publishing.contents import Chapter, all_chapters, select
from gamesbook.publishing.kernel import started

REPORT_FORMAT = 1  # docs/formats.md


def run(
    target: str, parameters: Mapping[str, Any] | None = None, out: str | os.PathLike[str] = "report"
) -> list[Path]:
    """Rerun a part or a chapter, and write its notebooks, HTML pages and CSV tables to the folder `out`.

    Parameters are checked before any cell runs; each goes to the chapters that have it. Earlier pages in `out`
    are kept, and marked if this run contradicts them. If anything fails, `out` stays as it was.

    Returns
    -------
    list of pathlib.Path
        The HTML pages, in reading order.
    """
    chapters = [replace(chapter, for_report=True) for chapter in select(target)]
    folder = output.check_folder(out)
    with tempfile.TemporaryDirectory() as temporary, started(chapters[0]) as first_kernel:
        from gamesbook.publishing import earlier, execution, report  # while that kernel loads

        settings = check_parameters(chapters, {} if parameters is None else parameters)
        staged, before, now = Path(temporary), earlier.runs_in(folder), dict[str, earlier.Run]()
        (staged / "tables").mkdir()
        kept = before.keys() - {chapter.name for chapter in chapters}
        number = 1 + max((before[name]["run"] for name in kept), default=0)
        for chapter in chapters:
            own = {p.name: settings[p.name] for p in chapter.parameters if p.name in settings}
            inputs = earlier.digests(own)
            notebook, tables = execution.execute(chapter, own, None if now else first_kernel)
            _repeat_warnings(notebook)
            files = {f"tables/{chapter.stem}-{name}": content for name, content in sorted(tables.items())}
            notebook.metadata["gamesbook"] = now[chapter.name] = {
                "format": REPORT_FORMAT,
                "chapter": chapter.name,
                "parameters": own,
                "tables": list(files),
                "run": number,
                "files": inputs,
            }
            files[f"{chapter.stem}.html"] = report.to_html(notebook, chapter, []).encode()
            files[f"{chapter.stem}.ipynb"] = _serialise(notebook)
            for name, content in files.items():
                (staged / name).write_bytes(content)
        output.publish(staged, folder, earlier.reconcile(staged, folder, before, now))
    return [folder / f"{chapter.stem}.html" for chapter in chapters]


def refresh(target: str | None = None) -> list[Path]:
    """Rerun a checkout's chapters with their defaults, and store the outputs in them once all have run.

    Without a `target`, the pictures of the front page are drawn again too.
    """
    from gamesbook.publishing.execution import execute

    if not resources.IN_CHECKOUT:
        raise ValueError("refresh rewrites the book's source, so it needs a checkout. Use gamesbook run.")
    notebooks = {
        chapter.path: execute(chapter, {})[0] for chapter in (select(target) if target else all_chapters())
    }
    for path, notebook in notebooks.items():
        replace_file(path, _serialise(notebook))
    if not target:
        from gamesbook.publishing import covers  # loads every subject

        covers.draw(resources.ROOT / "book" / "covers")
    return list(notebooks)


def check_parameters(chapters: list[Chapter], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return `given` as the settings of the chapters' part convert it, or raise ValueError for the first mistake."""
    if not isinstance(given, Mapping):
        raise ValueError(
            f"parameters must be a dict of names and values, such as {{'seed': 1}}, not {given!r:.60}."
        )
    names = list(dict.fromkeys(parameter.name for chapter in chapters for parameter in chapter.parameters))
    for name in given:
        if name not in names:
            close = difflib.get_close_matches(str(name), names, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(names)}."
            owner = chapters[0].name if len(chapters) == 1 else chapters[0].part
            raise ValueError(f"{owner} has no parameter {name!r}. {hint}")
    converted: dict[str, Any] = {}
    for name, members in groupby(chapters, lambda chapter: chapter.group):
        group = list(members)
        known = {parameter.name for chapter in group for parameter in chapter.parameters}
        own = {name: value for name, value in given.items() if name in known}
        settings = settings_class(name)(**own)
        converted |= {name: _plain(name, getattr(settings, name)) for name in own}
        settings.check([chapter.name for chapter in group])
    return converted


def _plain(name: str, value: Any) -> Any:
    try:
        json.dumps(value)
    except TypeError:
        raise ValueError(
            f"{name} must be plain text or numbers to reach a chapter, not {value!r:.60}. "
            "Give it as on the command line, or set it in the notebook itself."
        ) from None
    return value


def _repeat_warnings(notebook: nbformat.NotebookNode) -> None:
    """Warn again of what `gamesbook.chapters.page.warnings_shown` put in the page."""
    for shown in (each for cell in notebook.cells for each in cell.get("outputs", [])):
        if (text := shown.get("data", {}).get("text/plain", "")).startswith(WARNING):
            warnings.warn(text.removeprefix(WARNING).strip(), stacklevel=3)


def _serialise(notebook: nbformat.NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
