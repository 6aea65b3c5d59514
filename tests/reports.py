"""Reading the pages that `gamesbook run` writes."""

import re
from functools import lru_cache

import nbformat
from bs4 import BeautifulSoup


def text_of(path):
    """Return a report's prose, tables and printed output, without its code."""
    return _text_in(path.read_text(encoding="utf-8"))


@lru_cache(maxsize=8)
def _text_in(html):
    soup = BeautifulSoup(html, "html.parser")
    for code in soup.select(".highlight:not(.output .highlight), style"):
        code.decompose()
    return " ".join(soup.get_text().split())


def assert_reads_cleanly(pages):
    for path in pages:
        assert not re.search(
            r"\b(nan|inf|None)\b|np\.\w+\(|\*\*|\b1 (entries|rows|wins|starts|climbs)\b", text_of(path)
        )
        assert text_of(path).count("Matt Fay") <= 1, "only the credit may mention the article"
        notebook = nbformat.read(path.with_suffix(".ipynb"), as_version=4)
        assert not [
            out for cell in notebook.cells for out in cell.get("outputs", []) if out.get("name") == "stderr"
        ]
