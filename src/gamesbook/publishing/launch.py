"""Colab and Binder: the site's buttons, and the branch of notebooks that they open."""

import re
import textwrap
from importlib.metadata import requires
from pathlib import Path
from string import Template
from typing import Any

import nbformat

from gamesbook.publishing.contents import all_chapters

BRANCH = "gh-notebooks"  # .github/workflows/pages.yml pushes it

# No chapter needs these, or its service brings its own. A newer IPython or ipykernel could break Colab's kernel.
LEFT_OUT = {
    "ipykernel",
    "ipython",
    "jupyter-book",
    "jupyter-client",
    "jupyter-core",
    "latex2mathml",
    "markdown-it-py",
    "mdit-py-plugins",
    "nbformat",
    "papermill",
    "pygments",
    "sphinx-mathjax-offline",
}

_ADDRESS = re.compile(r"(https://github\.com/[\w-]+/[\w.-]+?)(\.git)?/?(@\w[\w./-]*)?", re.ASCII)
_INSTALL = Path(__file__).parent / "templates" / "install.py.txt"


def buttons(repository: str) -> dict[str, Any]:
    """Return the theme's options for buttons that open the chapters on `BRANCH` of a repository on GitHub."""
    address = _ADDRESS.fullmatch(repository) if isinstance(repository, str) else None
    if not address:
        raise ValueError(
            f"repository must be like https://github.com/OWNER/NAME, with or without @COMMIT, not {repository!r:.80}. "
            "Colab opens notebooks only from GitHub."
        )
    return {
        "repository_url": address[1],
        "repository_branch": BRANCH,
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "colab_url": "https://colab.research.google.com",
            "notebook_interface": "jupyterlab",
        },
    }


def write_branch(folder: Path, source: str) -> None:
    """Write the files of `BRANCH`: each chapter with a first cell that installs `source`, and Binder's settings."""
    cell = nbformat.v4.new_code_cell(install_code(source), id="install")
    for chapter in all_chapters():
        notebook = chapter.read()
        notebook.cells.insert(0, cell)
        path = folder / "book" / f"{chapter.name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
    (folder / "requirements.txt").write_text(f"{source}\n", encoding="utf-8")
    (folder / "runtime.txt").write_text("python-3.11\n", encoding="utf-8")


def install_code(source: str) -> str:
    """Return Python that installs the package from `source`, an address for pip, with what its chapters need."""
    needs = [
        need
        for need in requires("gamesbook") or []
        if "extra ==" not in need and re.split(r"[^\w-]", need)[0] not in LEFT_OUT
    ]
    template = Template(_INSTALL.read_text(encoding="utf-8").strip())
    return template.substitute(
        source=repr(source), needs=textwrap.fill(" ".join(needs), 78, break_on_hyphens=False)
    )
