"""What a chapter uses to write its page: computed prose, and tables that also go to the report as CSV."""

import html
import os
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from numbers import Integral
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import pandas as pd
from IPython.display import display

from gamesbook.chapters import TABLES_VARIABLE, WARNING
from gamesbook.chapters.widgets import Widget

_PHONE, _WRAP = 40, 12  # characters: across a phone, and in the longest cell that stays on one line
_LONG = ' class="long"'


def say(markdown: str) -> None:
    """Show prose. Pass any text that came from a user through `escape` first."""
    _display({"text/markdown": textwrap.dedent(markdown).strip()})


def fold(summary: str, lines: Iterable[str]) -> None:
    """Show a list of Markdown `lines` that opens at a tap on its plain `summary`."""
    items = "".join(f"- {line}\n" for line in lines)
    say(f"<details><summary>{html.escape(summary)}</summary>\n\n{items}\n</details>")


@contextmanager
def warnings_shown() -> Iterator[None]:
    """Show the warnings of a block as prose. ``gamesbook run`` repeats them in the terminal."""
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always", UserWarning)
        yield
    for text in dict.fromkeys(str(each.message) for each in heard):
        _display({"text/markdown": f"**{WARNING}** {escape(text)}", "text/plain": f"{WARNING} {text}"})


def alert(headline: str, details: str) -> None:
    """Show a warning with preformatted `details`, both plain text. ``gamesbook run`` repeats it in the terminal."""
    block = f'<pre style="white-space: pre-wrap; overflow-wrap: anywhere">{html.escape(details)}</pre>'
    shown = f"<p><strong>{WARNING}</strong> {html.escape(headline)}</p>{block * bool(details)}"
    shown = f'<div class="tex2jax_ignore mathjax_ignore">{shown}</div>'
    _display({"text/html": shown, "text/plain": f"{WARNING} {headline}\n{details}"})


def put(tool: Widget) -> None:
    """Show a tool from `gamesbook.chapters.widgets`."""
    _display({"text/html": tool.html})


def escape(text: object) -> str:
    r"""Return Markdown that shows `text` as it is: no emphasis, links, HTML or maths.

    >>> escape("*Ann* <b>")
    '&#42;Ann&#42; &#60;b&#62;'
    """
    line = " ".join(str(text).split())
    safe = re.sub(r"[!-&*+\-/:<-@\[-`{-~]|\.(?=\S)|(?<=\d)[.)]", lambda mark: f"&#{ord(mark[0])};", line)
    # MathJax reads the finished page, where an entity is a plain dollar sign again.
    return f'<span class="tex2jax_ignore mathjax_ignore">{safe}</span>' if re.search(r"[$\\]", line) else safe


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Return "1 row" or "1,387 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def large(number: int) -> str:
    """Return Markdown for a number of any size: in full below 10**15, and as a power of ten from there."""
    if number < 10**15:
        return f"{number:,}"
    digits, power = f"{Decimal(number):.1e}".split("e+")
    return f"about {digits} \N{MULTIPLICATION SIGN} 10<sup>{power}</sup>"


def ordinal(number: int) -> str:
    """Return "1st", "12th" or "1,022nd"."""
    suffix = "th" if 10 <= number % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


def percent(share: float) -> str:
    """Return "68.4%", rounded as ``f"{share:.1%}"`` rounds it in a sentence. So do the tools in the page."""
    return f"{share:z.1%}"


def listed(items: Iterable[object]) -> str:
    """Return "3, 5, 8"."""
    return ", ".join(f"{item:.12g}" if isinstance(item, float) else str(item) for item in items)


def joined(names: Iterable[str]) -> str:
    """Return "Red, Green and Blue"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def show(
    table: pd.DataFrame,
    name: str | None = None,
    *,
    rows: int = 10,
    percent: Iterable[str] = (),
    index: bool = True,
    columns: Iterable[str] | Mapping[str, str] | None = None,
) -> None:
    """Show the first `rows` of a table, and `save` all of it as `name`.

    The `percent` columns are shown in per cent. An index appears if it has a name, unless `index` is false.
    `columns` chooses what is shown, the index included, and in what order; a mapping also gives headings.
    """
    table = table if index else table.reset_index(drop=True)
    if name:
        save(table, name)
    shown, shares = _with_index(table).head(rows), set(percent)
    chosen = list(shown if columns is None else columns)
    headings: Mapping[Any, str] = columns if isinstance(columns, Mapping) else {}
    cells = {
        headings.get(column, str(column).replace("_", " ")): _format_column(shown[column], column in shares)
        for column in chosen
    }
    rest = f"<p><small>The first {rows:,} of {len(table):,} rows.</small></p>" if len(table) > rows else ""
    _display({"text/html": _html(cells) + rest})


def _html(columns: Mapping[str, list[str]]) -> str:
    """Return a table that ``tables.css`` restacks wherever it does not fit, if it is too wide for a phone."""
    characters = sum(_narrowest(heading, cells) + 1 for heading, cells in columns.items())
    is_wide = characters > _PHONE
    head = "".join(f"<th>{html.escape(heading)}</th>" for heading in columns)
    cells = [
        [
            f'<td data-label="{html.escape(heading)}"{_LONG * (_width(cell) > _WRAP)}>{html.escape(cell)}</td>'
            for cell in column
        ]
        for heading, column in columns.items()
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>\n" for row in zip(*cells, strict=True))
    classes = f"dataframe{' wide' * is_wide} tex2jax_ignore mathjax_ignore"
    style = "overflow-x: auto" + f"; --characters: {characters}" * is_wide
    return (
        f'<div class="table-box" style="{style}"><table class="{classes}">\n'
        f"<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table></div>"
    )


def _narrowest(heading: str, cells: list[str]) -> int:
    """Return the characters that a column needs, if headings and long cells wrap."""
    return max([1, *map(_width, heading.split()), *(min(_width(cell), _WRAP) for cell in cells)])


def _width(text: str) -> int:
    """Return the length of `text`, with broad letters, Chinese characters and emoji counted twice."""
    return sum(2 if letter in "MW@" or east_asian_width(letter) in "WF" else 1 for letter in text)


def save(table: pd.DataFrame, name: str, *, index: bool = True) -> None:
    """Write a table to the report that is being made, if one is."""
    if folder := os.environ.get(TABLES_VARIABLE):
        write_csv(table if index else table.reset_index(drop=True), Path(folder) / f"{name}.csv")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write CSV that a spreadsheet opens safely. A column of plans becomes ``plan_1``, ``plan_2`` and so on."""
    parts = []
    for name, column in _with_index(table).items():
        if len(column) and isinstance(column.iloc[0], tuple):
            parts.append(pd.DataFrame(column.tolist()).rename(columns=lambda i: i + 1).add_prefix(f"{name}_"))
        else:
            parts.append(
                column.to_frame() if pd.api.types.is_numeric_dtype(column) else column.map(_defuse).to_frame()
            )
    flat = pd.concat(parts, axis=1).rename(columns=_defuse)
    # Excel needs the byte-order mark to know UTF-8.
    flat.to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\r\n", float_format="%.10g")


def _defuse(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run, also after a semicolon or tab that it splits at."""
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", cell) if isinstance(cell, str) else cell


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    return table.reset_index(drop=all(name is None for name in table.index.names))


def _format_column(column: "pd.Series[Any]", is_share: bool) -> list[str]:
    """Format a column with the decimals that it needs, two at most."""
    floats = [value for value in column if isinstance(value, float) and pd.notna(value)]
    decimals = next((d for d in (0, 1) if all(round(value, d) == value for value in floats)), 2)
    return [_format(value, is_share, decimals) for value in column]


def _format(value: Any, is_share: bool, decimals: int) -> str:
    if isinstance(value, tuple):
        return listed(value)
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, Integral) and not isinstance(value, bool) else str(value)
    if pd.isna(value):
        return "n/a"
    if is_share and 0.9995 <= value < 1:
        return ">99.9%"
    return percent(value) if is_share else f"{value:z,.{decimals}f}"


def _display(bundle: dict[str, str]) -> None:
    display(bundle, raw=True)
