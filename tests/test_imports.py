"""The import rules of docs/architecture.md."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from gamesbook._core.aliases import MOVED
from gamesbook._core.resources import ROOT

PAGES = {"gamesbook.chapters", "gamesbook.publishing"}
PRESENTATION = {"matplotlib", "IPython", "nbformat", "papermill", *PAGES}
OPTIONAL = {"torch", "onnx", "distributed"}
SUBJECTS = {
    "gamesbook.blotto",
    "gamesbook.convergence",
    "gamesbook.equilibrium",
    "gamesbook.halite",
    "gamesbook.ladder",
    "gamesbook.risk",
}
MAY_USE = {"gamesbook.equilibrium": {"gamesbook.blotto"}}
ROOMS = {  # a room may import those before it
    "gamesbook": "_core _native stored theme blotto convergence convergence_plots equilibrium risk ladder halite "
    "experiments chapters publishing cli __main__",
    "gamesbook.equilibrium": "matrix reading game exact full_size plots experiments",
    "gamesbook.halite": "engine replays bots imitation arena selfplay plots viewer experiments",
}
SOURCE = {
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts): path
    for path in (ROOT / "src").rglob("*.py")
}


@pytest.mark.slow
@pytest.mark.parametrize("module", ["gamesbook", "gamesbook.cli", "gamesbook.experiments", *sorted(SUBJECTS)])
def test_a_module_loads_no_other_subject_and_no_presentation(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = set(
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout.split()
    )
    assert loaded & (PRESENTATION | OPTIONAL | SUBJECTS) == {module} & SUBJECTS | MAY_USE.get(module, set())


def imports_of(path):
    """Return every module that a file imports, at the top or inside a function."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def within(module, packages):
    return {package for package in packages if f"{module}.".startswith(f"{package}.")}


def draws(module):
    return bool(re.search(r"(^|[._])(plots|viewer|theme)(\.|$)", module))


def test_no_file_of_a_subject_imports_another_subject_and_only_figures_import_presentation():
    breaches = []
    for module, path in SOURCE.items():
        if within(module, {*PAGES, "gamesbook.cli"}):
            continue
        own = within(module.removesuffix("_plots"), SUBJECTS)
        allowed = own.union(*(MAY_USE.get(subject, ()) for subject in own))
        for name in imports_of(path):
            presents = within(name, PRESENTATION) or draws(name)
            if within(name, SUBJECTS - allowed | PAGES) or (presents and not draws(module)):
                breaches.append(f"{module} imports {name}")
    assert breaches == []


def modules_imported_by(module):
    """Return the package's own files from which a module takes names."""
    ways = ([name, f"{name}.__init__", name.rpartition(".")[0]] for name in imports_of(SOURCE[module]))
    return {next(way for way in each if way in SOURCE) for each in ways if SOURCE.keys() & each}


@pytest.mark.parametrize("package", ROOMS)
def test_every_file_has_a_room_and_imports_run_one_way(package):
    order = [*ROOMS[package].split(), "__init__"]
    level = {
        module: order.index(module.split(".")[package.count(".") + 1])
        for module in SOURCE
        if module.startswith(f"{package}.")
    }
    upwards = [
        (module, other)
        for module in level
        for other in modules_imported_by(module)
        if level.get(other, 0) > level[module]
    ]
    assert upwards == []


def test_no_modules_import_each_other_in_a_ring():
    graph = {module: modules_imported_by(module) - {module} for module in SOURCE}
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCE)


def test_matrix_games_know_nothing_of_blotto():
    files = [path for module, path in SOURCE.items() if within(module, {"gamesbook.equilibrium.matrix"})]
    assert not [name for path in files for name in imports_of(path) if within(name, {"gamesbook.blotto"})]


def test_the_package_uses_no_path_that_has_moved():
    gone = {f"gamesbook.{old}" for old in MOVED if f"gamesbook.{old}.__init__" not in SOURCE}
    assert [name for path in SOURCE.values() for name in imports_of(path) if within(name, gone)] == []
