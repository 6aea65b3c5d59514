"""Execute one chapter with papermill, in a kernel of this very interpreter."""

import os
import sys
import tempfile
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import matplotlib
import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbconvert.preprocessors import CoalesceStreamsPreprocessor

from gamesbook._core.jobs import wait_for
from gamesbook.chapters.page import TABLES_VARIABLE
from gamesbook.publishing.contents import Chapter


class ChapterError(ValueError):
    """A chapter stopped before its end."""


def execute(
    chapter: Chapter, parameters: Mapping[str, Any]
) -> tuple[nbformat.NotebookNode, dict[str, bytes]]:
    """Run a chapter in the current folder. Return the notebook, and the CSV files that it saved, by name."""
    matplotlib.get_cachedir()  # in a read-only home this picks another, and warns here, not in the report
    stop = threading.Event()
    # On the main thread nbclient would take over Ctrl-C, and close its sockets in the middle of a cell.
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(1) as thread:
        tables = Path(temporary) / "tables"
        tables.mkdir()
        # A kernel is killed, so it cannot clear up after itself.
        environment = dict.fromkeys(["IPYTHONDIR", "TMPDIR", "TEMP"], temporary)
        environment |= {TABLES_VARIABLE: str(tables), "TQDM_DISABLE": "1"}
        try:
            running = thread.submit(
                papermill.execute_notebook,
                chapter.read(),
                None,
                parameters=dict(parameters),
                kernel_name="python3",
                kernel_manager_class=_own_kernel(environment, Path(temporary) / "k", stop),
                shutdown_kernel="immediate",
                progress_bar={"desc": chapter.name, "leave": False} if sys.stderr.isatty() else False,
            )
            notebook = wait_for(running)
        except papermill.PapermillExecutionError as error:
            raise ChapterError(f"{chapter.name} stopped with {error.ename}: {error.evalue}") from error
        except RuntimeError as error:
            raise ChapterError(f"{chapter.name} lost its kernel ({error}). Is memory short?") from error
        finally:
            stop.set()
        return _without_run_details(notebook), {path.name: path.read_bytes() for path in tables.iterdir()}


def _own_kernel(
    environment: Mapping[str, str], socket: Path, stop: threading.Event
) -> type[AsyncKernelManager]:
    """Return a manager that ignores the user's own kernels and settings, and kills its kernel on `stop`."""

    # Sockets in a private folder are safer than TCP ports, but their paths must be short.
    private = os.name == "posix" and len(os.fsencode(socket)) < 95
    transport = {"transport": "ipc", "ip": str(socket)} if private else {}

    class OwnKernel(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options, **transport, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            inherited = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
            await super().start_kernel(**options, env=inherited | dict(environment))
            provisioner: Any = self.provisioner
            process = provisioner.process
            threading.Thread(target=lambda: stop.wait() and process.kill(), daemon=True).start()

    return OwnKernel


def _without_run_details(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Remove times, versions, random ids and the breaks between flushes, so that equal results give equal files."""
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": notebook.metadata.kernelspec, "language_info": {"name": "python"}}
    )
    for cell in notebook.cells:
        cell.metadata.pop("papermill", None)
        cell.metadata.pop("execution", None)
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.id = "injected-parameters"
    coalesced: nbformat.NotebookNode = CoalesceStreamsPreprocessor().preprocess(notebook, {})[0]
    return coalesced
