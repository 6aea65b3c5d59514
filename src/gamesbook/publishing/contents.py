"""The chapters of the book, as its table of contents lists them, and their parameters."""

import ast
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import yaml

from gamesbook._core.resources import ROOT

BOOK_ONLY = "book-only"  # the tag of cells about the book's own data, which reports leave out


@dataclass(frozen=True)
class Parameter:
    """One line of a chapter's ``parameters`` cell: ``name = default  # help``."""

    name: str
    default: Any
    help: str


@dataclass(frozen=True)
class Chapter:
    """A notebook of the book. Its `name` is the part and the notebook, as in "blotto/field"."""

    name: str
    path: Path
    for_report: bool = False

    @property
    def part(self) -> str:
        """The part of the book, as in "blotto"."""
        return self.name.split("/")[0]

    @property
    def answers(self) -> bool:
        """Whether it is of the part "own", whose pages stand alone and show no code."""
        return self.part == "own"

    @property
    def group(self) -> str:
        """What it shares settings and a menu with: its part, or in "own" only itself, as in "tournament"."""
        return self.path.stem if self.answers else self.part

    @property
    def stem(self) -> str:
        """How the files of its report begin, as in "blotto-field"."""
        return self.name.replace("/", "-")

    def read(self) -> nbformat.NotebookNode:
        """Return the notebook with its stored outputs; `for_report`, without the cells tagged `BOOK_ONLY`."""
        notebook: nbformat.NotebookNode = nbformat.v4.reads_json(self.path.read_text(encoding="utf-8"))
        if self.for_report:
            notebook.cells = [
                each for each in notebook.cells if BOOK_ONLY not in each.metadata.get("tags", [])
            ]
        return notebook

    @property
    def title(self) -> str:
        """The heading that opens the chapter."""
        return str(self.read().cells[0].source.splitlines()[0].lstrip("# "))

    @property
    def parameters(self) -> list[Parameter]:
        """The parameters, in the order of the chapter's ``parameters`` cell."""
        source = next(
            cell.source for cell in self.read().cells if "parameters" in cell.metadata.get("tags", [])
        )
        lines = source.splitlines()
        return [
            Parameter(
                ast.unparse(line.targets[0]),
                ast.literal_eval(line.value),
                lines[line.lineno - 1].partition("  # ")[2],
            )
            for line in ast.parse(source).body
            if isinstance(line, ast.Assign)
        ]


def all_chapters() -> list[Chapter]:
    """Return every chapter, in reading order."""
    contents = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    files = [entry["file"] for part in contents["parts"] for entry in part["chapters"]]
    found = [Chapter(file.removeprefix("book/"), ROOT / f"{file}.ipynb") for file in files]
    return [chapter for chapter in found if chapter.path.is_file()]


def select(target: str) -> list[Chapter]:
    """Return the chapters of a part such as "blotto", or the one chapter such as "blotto/field"."""
    if not isinstance(target, str):
        raise ValueError(f"target must name a part or a chapter, such as 'blotto/field', not {target!r:.60}.")
    chapters = all_chapters()
    name = target.removeprefix("book/").removesuffix(".ipynb").rstrip("/")
    if chosen := [chapter for chapter in chapters if name in (chapter.part, chapter.name, chapter.stem)]:
        return chosen
    names = dict.fromkeys(each for chapter in chapters for each in (chapter.part, chapter.name))
    raise ValueError(f"There is no part or chapter {target!r}. Choose from {', '.join(names)}.")
