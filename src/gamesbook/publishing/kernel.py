"""A chapter's kernel: this very interpreter, which loads the chapter's libraries while its parameters are checked."""

import ast
import os
import re
import signal
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

from gamesbook.chapters import TABLES_VARIABLE
from gamesbook.publishing.contents import Chapter


class Kernel(AsyncKernelManager):
    """A kernel that ignores the user's own kernels and settings, and keeps its files in a private `folder`."""

    def __init__(self, folder: Path) -> None:
        # Sockets in a private folder are safer than TCP ports, but their paths must be short.
        private = os.name == "posix" and len(os.fsencode(folder)) < 93
        transport = {"transport": "ipc", "ip": str(folder / "k")} if private else {}
        super().__init__(
            kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **transport
        )
        self.tables, self.last_words, self._clients = folder / "tables", folder / "crash", list[Any]()

    def client(self, **options: Any) -> Any:
        self._clients.append(super().client(**options))
        return self._clients[-1]

    def cause_of_death(self) -> str | None:
        """Say how the process ended and, if it crashed, in which line of a reader's. Return None if it lives."""
        provisioner: Any = self.provisioner
        code = provisioner.process.poll() if provisioner and provisioner.process else None
        if code is None:
            return None
        if code >= 0:
            return f"it exited with status {code}"
        if -code == signal.SIGKILL:
            return "the system killed it, as it does when memory is short"
        stack = (
            self.last_words.read_text(errors="replace").partition("Current thread")[2].partition("\n\n")[0]
        )
        libraries = (*sysconfig.get_paths().values(), str(Path(__file__).parents[1]), str(self.tables.parent))
        places = [
            f" in {function}, at line {line} of {file}"
            for file, line, function in re.findall(r'File "(.*)", line (\d+) in (.*)', stack)
            if not file.startswith((*libraries, "<"))
        ]
        return f"it crashed ({signal.strsignal(-code)}){places[0] if places else ''}"

    def kill(self) -> None:
        """End the process now, even in the middle of a cell."""
        provisioner: Any = self.provisioner
        if provisioner and provisioner.process:
            provisioner.process.kill()
            provisioner.process.wait()

    def close(self) -> None:
        """End the process, and close the connections to it."""
        self.kill()
        for client in self._clients:
            client.stop_channels()
        run_sync(self.cleanup_resources)()


@contextmanager
def started(chapter: Chapter) -> Iterator[Kernel]:
    """Start a kernel for `chapter` in the current folder, without waiting for it, and end it afterwards."""
    with tempfile.TemporaryDirectory() as temporary:
        kernel = Kernel(Path(temporary))
        kernel.tables.mkdir()
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        # A kernel is killed, so it cannot clear up after itself.
        environment |= dict.fromkeys(["IPYTHONDIR", "TMPDIR", "TEMP"], temporary)
        environment |= {TABLES_VARIABLE: str(kernel.tables), "TQDM_DISABLE": "1"}
        # With so many libraries loaded, frequent garbage collections would take a fifth of the time.
        loading = "\n".join(["import gc; gc.set_threshold(100_000)", *_imports(chapter)])
        loading = (
            f"import faulthandler; faulthandler.enable(open({str(kernel.last_words)!r}, 'w'))\n{loading}"
        )
        arguments = ["--HistoryManager.enabled=False", f"--IPKernelApp.exec_lines=exec({loading!r}, dict())"]
        try:
            run_sync(kernel.start_kernel)(extra_arguments=arguments, env=environment)
            yield kernel
        finally:
            kernel.close()


def _imports(chapter: Chapter) -> list[str]:
    """Return the imports of the cell after the parameters."""
    sources = [cell.source for cell in chapter.read().cells if cell.cell_type == "code"]
    statements = ast.parse("".join(sources[1:2])).body
    return [ast.unparse(each) for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
