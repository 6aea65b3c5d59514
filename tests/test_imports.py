"""The import rules of docs/architecture.md."""

import subprocess
import sys

import pytest

PRESENTATION = {"matplotlib", "seaborn", "IPython", "nbformat", "papermill", "gamesbook.publishing"}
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
    assert loaded & (PRESENTATION | SUBJECTS) == {module} & SUBJECTS | MAY_USE.get(module, set())
