"""Execute one chapter with papermill."""

import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import nbformat
import papermill

from gamesbook._core.jobs import wait_for
from gamesbook.publishing.contents import Chapter
from gamesbook.publishing.kernel import Kernel, started


class ChapterError(ValueError):
    """A chapter stopped before its end."""


def execute(
    chapter: Chapter, parameters: Mapping[str, Any], kernel: Kernel | None = None
) -> tuple[nbformat.NotebookNode, dict[str, bytes]]:
    """Run a chapter in the current folder. Return the notebook, and the CSV files that it saved, by name.

    A `kernel` that was started for it is used up.
    """
    if kernel is None:
        with started(chapter) as kernel:
            return execute(chapter, parameters, kernel)
    # On the main thread nbclient would take over Ctrl-C, and close its sockets in the middle of a cell.
    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(
                papermill.execute_notebook,
                chapter.read(),
                None,
                parameters=dict(parameters),
                kernel_name="python3",
                km=kernel,
                coalesce_streams=True,
                progress_bar={"desc": chapter.name, "leave": False} if sys.stderr.isatty() else False,
            )
            notebook = wait_for(running)
        except papermill.PapermillExecutionError as error:
            kind = (
                "" if error.ename == "ValueError" else f" with {error.ename}"
            )  # ours are meant for the reader
            raise ChapterError(f"{chapter.name} stopped{kind}: {error.evalue}") from error
        except RuntimeError as error:
            raise ChapterError(
                f"{chapter.name} lost its kernel: {kernel.cause_of_death() or error}."
            ) from error
        finally:
            kernel.kill()
    return _without_run_details(notebook), {path.name: path.read_bytes() for path in kernel.tables.iterdir()}


def _without_run_details(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Remove times, versions and random ids, so that equal results give equal files."""
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": notebook.metadata.kernelspec, "language_info": {"name": "python"}}
    )
    for cell in notebook.cells:
        cell.metadata.pop("papermill", None)
        cell.metadata.pop("execution", None)
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.id = "injected-parameters"
    return notebook
