"""What programs can rely on, as plain data: names with their arguments, commands, and chapter parameters.

``tests/released/interface.json`` is this description of commit ed1754a. To print it for the gamesbook that Python
imports, run this file.
"""

import ast
import dataclasses
import inspect
import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import nbformat
import typer

import gamesbook
from gamesbook import cli

# The docs name these, though the reference does not.
DOCUMENTED = [
    "gamesbook.stored:load",
    "gamesbook.stored:save",
    "gamesbook.cli:main",
    "gamesbook.halite.tuning:tune",
    "gamesbook.halite.bots.imitators:Hybrid",
    "gamesbook.halite.bots.imitators:OVERRIDES_ONLY",
    "gamesbook.ladder.experiments:ENTRIES",
]


def find(name):
    """Return what "module:name" or "module:name.attribute" names, as ``from module import name`` would."""
    module, _, path = name.partition(":")
    first, *rest = path.split(".")
    found = getattr(__import__(module, fromlist=[first]), first)
    for attribute in rest:
        found = getattr(found, attribute)
    return found


def arguments(function):
    """Return each argument as [name, kind, default], with None for no default."""
    try:
        parameters = inspect.signature(getattr(function, "py_func", function)).parameters.values()
    except ValueError:  # an exception with Python's own constructor
        return []
    return [[p.name, p.kind.name, None if p.default is p.empty else _plain(p.default)] for p in parameters]


def _plain(default):
    return default.name if isinstance(default, Path) else getattr(default, "__name__", repr(default))


def describe(thing):
    """Return the arguments of a function, and also the members of a class."""
    if inspect.isclass(thing):
        own = [base for base in thing.__mro__ if base.__module__.startswith("gamesbook")]
        names = {name for base in own for name in vars(base)}
        names |= (
            {field.name for field in dataclasses.fields(thing)} if dataclasses.is_dataclass(thing) else set()
        )
        members = {name: getattr(thing, name, None) for name in sorted(names) if not name.startswith("_")}
        return {
            "arguments": [] if issubclass(thing, int | Exception) else arguments(thing),
            "members": {
                name: arguments(it) if callable(it) and inspect.isroutine(it) else None
                for name, it in members.items()
            },
            "bases": [base.__name__ for base in thing.__mro__[1:] if base.__module__ == "builtins"],
        }
    return {"arguments": arguments(thing)} if inspect.isfunction(getattr(thing, "py_func", thing)) else {}


def api_names(root):
    """Return the public names of every module in the reference, and the functions that it lists by a full name."""
    files = [root / "book/api.md", *sorted(root.glob("book/api/*.rst"))]
    page = "\n".join(file.read_text(encoding="utf-8") for file in files)
    names = [":".join(name.rsplit(".", 1)) for name in re.findall(r"autofunction:: (gamesbook\S+)", page)]
    for path in re.findall(r"automodule:: (\S+)", page):
        module = import_module(path)
        defined = [n for n, it in vars(module).items() if getattr(it, "__module__", "") == module.__name__]
        public = getattr(module, "__all__", [name for name in defined if not name.startswith("_")])
        names += [f"{path}:{name}" for name in public]
    return names


def chapter_names(code):
    """Return what some code imports from gamesbook, and the attributes that it takes from those modules."""
    nodes = list(ast.walk(ast.parse(code)))
    imported = {
        alias.asname or alias.name: f"{node.module}:{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("gamesbook")
        for alias in node.names
    }
    modules = {local: name for local, name in imported.items() if inspect.ismodule(find(name))}
    used = [
        f"{modules[node.value.id]}.{node.attr}"
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules
    ]
    return [*imported.values(), *used]


def code_cells(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def parameters(path):
    """Return a chapter's parameters with their defaults."""
    cells = nbformat.read(path, 4).cells
    exec(next(c.source for c in cells if "parameters" in c.metadata.get("tags", [])), {}, defaults := {})
    return defaults


def commands():
    """Return each command's arguments and options, by their first spelling."""
    return {
        name: {
            each.opts[0]: {
                "spellings": each.opts,
                "required": each.required,
                "default": None if each.default is None else str(each.default),
            }
            for each in command.params
        }
        for name, command in typer.main.get_command(cli.app).commands.items()
    }


def interface(root):
    chapters = {f"{path.parent.name}/{path.stem}": path for path in sorted(root.glob("book/*/*.ipynb"))}
    used = [name for path in chapters.values() for name in chapter_names("\n".join(code_cells(path)))]
    modules = [each.name for each in pkgutil.walk_packages(gamesbook.__path__, "gamesbook.")]
    return {
        "modules": [name for name in modules if "._" not in name],
        "names": {name: describe(find(name)) for name in sorted({*api_names(root), *used, *DOCUMENTED})},
        "commands": commands(),
        "experiments": sorted(path.stem for path in root.glob("data/*.json")),
        "parameters": {name: parameters(path) for name, path in chapters.items()},
        "openings": {name: code_cells(path)[1] for name, path in chapters.items()},
    }


if __name__ == "__main__":
    sections = interface(Path(gamesbook.__file__).parents[2])
    for number, (title, section) in enumerate(sections.items()):  # an entry to a line
        entries = [{key: section[key]} if isinstance(section, dict) else [key] for key in section]
        opening, *_, closing = json.dumps(section)
        lines = ",\n".join(f" {json.dumps(entry)[1:-1]}" for entry in entries)
        print(f'{"," if number else "{"}"{title}": {opening}\n{lines}\n{closing}', end="")
    print("}")
