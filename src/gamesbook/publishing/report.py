"""An executed chapter as one HTML file that needs no network."""

from pathlib import Path
from typing import Any

import nbformat
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbconvert.exporters import HTMLExporter
from pygments.formatters import HtmlFormatter

from gamesbook._core.resources import ROOT
from gamesbook.publishing.contents import Chapter

_TEMPLATE = Path(__file__).parent / "templates" / "report.html.j2"
_STYLES = [ROOT / "book" / "_static" / name for name in ("code.css", "figures.css", "tables.css")]


def to_html(notebook: nbformat.NotebookNode, chapter: Chapter, siblings: list[Chapter]) -> str:
    """Render `notebook` with its code folded away, and with links to `siblings` and to its tables."""
    markdown = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_mathml)
    exporter = HTMLExporter(template_file=str(_TEMPLATE), template_name="basic")
    exporter.register_filter("prose", markdown.render)
    details = {
        "title": chapter.title,
        "pages": [(each.title, f"{each.stem}.html", each == chapter) for each in siblings],
        "book_style": "".join(path.read_text(encoding="utf-8") for path in _STYLES),
        "code_style": HtmlFormatter().get_style_defs(".highlight"),
    }
    html, _ = exporter.from_notebook_node(notebook, resources={"report": details})
    return str(html)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return str(convert(latex, display="block" if options["display_mode"] else "inline"))
