"""An executed chapter as one HTML file that needs no network."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from gamesbook._core.resources import ROOT
from gamesbook.publishing.contents import Chapter

_STYLES = [ROOT / "book" / "_static" / name for name in ("code.css", "figures.css", "tables.css")]


def to_html(notebook: nbformat.NotebookNode, chapter: Chapter, siblings: list[Chapter]) -> str:
    """Render `notebook` with its code folded away, and with links to `siblings` and to its tables."""
    page = (
        _templates()
        .get_template("report.html.j2")
        .render(
            notebook=notebook,
            chapter=chapter,
            book_style="".join(path.read_text(encoding="utf-8") for path in _STYLES),
            code_style=HtmlFormatter().get_style_defs(".highlight"),
        )
    )
    return with_masthead(page, chapter, siblings)


def standalone(chapter: Chapter) -> str:
    """Return a chapter's stored outputs as a light page for the top of the site, with a link to save it."""
    notebook = replace(chapter, for_report=True).read()
    notebook.metadata["gamesbook"] = {"format": 1, "tables": []}
    save = f'<a href="{chapter.path.stem}.html" download>Save this page</a>'
    notebook.cells.append(
        nbformat.v4.new_markdown_cell(f"{save}, or read [the book](book/{chapter.name}.html).")
    )
    return to_html(notebook, chapter, [])


def with_masthead(
    page: str, chapter: Chapter, siblings: list[Chapter], stale: Collection[str] = (), notice: str = ""
) -> str:
    """Return a report's `page` with new links to its `siblings`, of which some are `stale`, and a `notice`."""
    masthead = (
        _templates()
        .get_template("masthead.html.j2")
        .render(chapter=chapter, siblings=siblings, stale=stale, notice=notice)
    )
    old = r'(?<=<body>)\s*(<nav aria-label="Chapters">.*?</nav>)?\s*(<p role="alert".*?</p>)?\s*'
    return re.sub(old, lambda _: masthead, page, count=1, flags=re.DOTALL)


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(loader=loader, keep_trailing_newline=True)
    environment.filters["prose"] = (
        MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_mathml).render
    )
    environment.filters["python"] = lambda code: highlight(code, PythonLexer(), HtmlFormatter())
    return environment


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return str(convert(latex, display="block" if options["display_mode"] else "inline"))
