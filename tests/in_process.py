"""Running a chapter inside the test's own process, which saves starting a kernel and importing the package again.

The cells, the parameters, the tables and the report are the real ones. nbval and a few tests use real kernels.
"""

import ast
import base64
import io
import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
import pytest
from IPython.core.formatters import DisplayFormatter
from legible_figures import assert_legible
from matplotlib import pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from nbformat.v4 import new_output
from papermill.iorw import load_notebook_node
from papermill.parameterize import parameterize_notebook

from gamesbook.chapters import page
from gamesbook.publishing import execution


def execute(chapter, parameters, kernel=None):
    """Do as `execution.execute`."""
    notebook = parameterize_notebook(load_notebook_node(chapter.read()), dict(parameters))
    variables = {"__name__": "__main__"}
    with TemporaryDirectory() as tables, pytest.MonkeyPatch.context() as patch, matplotlib.rc_context():
        patch.setenv(page.TABLES_VARIABLE, tables)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = _run(cell.source, variables, patch)
        saved = {path.name: path.read_bytes() for path in Path(tables).iterdir()}
    return execution._without_run_details(notebook), saved


def _run(source, variables, patch):
    """Return the outputs of a cell."""
    outputs, printed, complaints = [], io.StringIO(), io.StringIO()

    def display(bundle, raw=True):
        outputs.append(new_output("display_data", bundle))

    def show():
        for figure in map(plt.figure, plt.get_fignums()):
            assert_legible(figure)
            figure.set_dpi(30)
            FigureCanvasAgg(figure).print_png(image := io.BytesIO())  # savefig would draw it twice
            display({"image/png": base64.b64encode(image.getvalue()).decode()})
        plt.close("all")

    patch.setattr(page, "display", display)
    patch.setattr(plt, "show", show)
    module = ast.parse(source)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    with (
        redirect_stdout(printed),
        redirect_stderr(complaints),
        warnings.catch_warnings(record=True) as warned,
    ):
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)
        exec(compile(module, "<cell>", "exec"), variables)
        if (
            last
            and (value := eval(compile(ast.Expression(last.value), "<cell>", "eval"), variables)) is not None
        ):
            display(DisplayFormatter().format(value)[0])
    complaints.writelines(str(warning.message) for warning in warned)
    streams = {"stdout": printed.getvalue(), "stderr": complaints.getvalue()}
    return outputs + [new_output("stream", name=name, text=text) for name, text in streams.items() if text]
