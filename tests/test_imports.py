"""The import rules of docs/architecture.md."""

import ast
import re
import subprocess
import sys

import pytest

from gamesbook._resources import ROOT

PRESENTATION = {"matplotlib", "seaborn", "IPython", "nbformat", "papermill", "gamesbook.publishing"}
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


@pytest.mark.parametrize("module", ["gamesbook", "gamesbook.cli", *sorted(SUBJECTS)])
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
    source, breaches = ROOT / "src", []
    for path in source.rglob("*.py"):
        module = ".".join(path.relative_to(source).with_suffix("").parts)
        if within(module, {"gamesbook.publishing", "gamesbook.cli"}):
            continue
        own = within(module.removesuffix("_plots"), SUBJECTS)
        allowed = own.union(*(MAY_USE.get(subject, ()) for subject in own))
        for name in imports_of(path):
            presents = within(name, PRESENTATION) or draws(name)
            if within(name, SUBJECTS - allowed | {"gamesbook.publishing"}) or (
                presents and not draws(module)
            ):
                breaches.append(f"{module} imports {name}")
    assert breaches == []
