"""Small tools that run in a page with no kernel and no network. Each is a form, a script and the data for it."""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import jinja2


@dataclass(frozen=True, repr=False)
class Widget:
    """A fragment of `html` that displays in a notebook."""

    html: str

    def __repr__(self) -> str:
        return "<A tool for the page>"

    def _repr_html_(self) -> str:
        return self.html


def embed(name: str, label: str, data: dict[str, Any], **fields: Any) -> Widget:
    """Return the form ``name.html``, filled in with `fields`, and the scripts of that name for `data`."""
    packed = json.dumps(data, separators=(",", ":"))
    return render("frame.html", **fields, name=name, label=label, data=packed)


def render(template: str, **fields: Any) -> Widget:
    """Return one of the files here, filled in with `fields`, whose text stays text."""
    assets = {
        file.name: file.read_text(encoding="utf-8")
        for file in files(__name__).iterdir()
        if file.name.endswith((".html", ".css", ".js"))
    }
    environment = jinja2.Environment(
        loader=jinja2.DictLoader(assets), autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    return Widget(environment.get_template(template).render(fields, assets=assets))


def too_large(what: str) -> Widget:
    """Return a sentence in place of a tool."""
    return Widget(f"<p>This {what} is too large to try in the page.</p>")
