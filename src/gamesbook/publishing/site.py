"""Build the book's web site from the outputs stored in its chapters."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from gamesbook._core.resources import ROOT
from gamesbook.publishing import launch, output, report
from gamesbook.publishing.contents import select

_MAIN = "import gc; gc.set_threshold(100_000); from jupyter_book.cli.main import main; main()"
_JUPYTER_BOOK = [sys.executable, "-c", _MAIN]


def build(out: str | os.PathLike[str] = "site", repository: str | None = None) -> Path:
    """Build the site into the folder `out`.

    Any warning fails the build, and then `out` stays as it was.

    Parameters
    ----------
    out
        The folder for the site.
    repository
        The book's address on GitHub, as in ``https://github.com/OWNER/NAME``, with ``@COMMIT`` after it to
        install that commit. Each chapter then has Colab and Binder buttons. They open the notebooks that are
        written to the site's folder ``launch``, which must be pushed to the branch ``gh-notebooks``.

    Returns
    -------
    pathlib.Path
        The front page.
    """
    folder = output.check_folder(out)
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    if repository is not None:
        config["sphinx"]["config"]["html_theme_options"] |= launch.buttons(repository)
    with tempfile.TemporaryDirectory() as temporary:
        # Jupyter Book writes beside its source, which may be read-only.
        source = Path(temporary)
        shutil.copytree(ROOT / "book", source / "book", ignore=shutil.ignore_patterns(".*"))
        shutil.copyfile(ROOT / "_toc.yml", source / "_toc.yml")
        (source / "_config.yml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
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
        built = source / "_build" / "html"
        (calculator,) = select("own/attack")
        (built / "attack.html").write_text(report.standalone(calculator), encoding="utf-8")
        if repository is not None:
            launch.write_branch(built / "launch", f"git+{repository}")
        output.publish(built, folder)
    return folder / "index.html"
