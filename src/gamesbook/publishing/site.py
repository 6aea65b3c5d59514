"""Build the book's web site from the outputs stored in its chapters."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from gamesbook._core.resources import ROOT
from gamesbook.publishing import output

_JUPYTER_BOOK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]


def build(out: str | os.PathLike[str] = "site") -> Path:
    """Build the site into the folder `out`, and return its front page.

    Any warning fails the build, and then `out` stays as it was.
    """
    folder = output.check_folder(out)
    with tempfile.TemporaryDirectory() as temporary:
        # Jupyter Book writes beside its source, which may be read-only.
        source = Path(temporary)
        shutil.copytree(ROOT / "book", source / "book", ignore=shutil.ignore_patterns(".*"))
        for name in ("_config.yml", "_toc.yml"):
            shutil.copyfile(ROOT / name, source / name)
        command = [*_JUPYTER_BOOK, "build", ".", "-W", "-n", "--keep-going", "-q"]
        done = subprocess.run(command, cwd=source, capture_output=True, text=True, errors="replace")
        if done.returncode:
            log = (
                re.sub(r"\x1b\[[\d;]*m", "", done.stdout + done.stderr)
                .replace(f"{source}{os.sep}", "")
                .splitlines()
            )
            problems = [line for line in log if re.search("WARNING|ERROR|CRITICAL", line)] or log[-10:]
            raise ValueError("The book did not build:\n" + "\n".join(problems[:20]))
        output.publish(source / "_build" / "html", folder)
    return folder / "index.html"
