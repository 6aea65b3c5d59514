"""The package as others get it: from a wheel and from a git URL, far from the checkout and with no network."""

import tomllib
from importlib.metadata import version

import installing
import nbformat
import pytest
from packaging.requirements import Requirement

from gamesbook._core.resources import ROOT
from gamesbook.publishing import launch

pytestmark = pytest.mark.xdist_group("site")


def test_requirements_pin_every_dependency_of_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [
        line
        for line in (ROOT / "requirements.txt").read_text().splitlines()
        if not line.strip().startswith("#")
    ]
    pins = {pin.name: pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate()}
    for needed in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        (pinned,) = pins[needed.name].specifier
        assert pinned.operator == "=="
        assert pinned.version in needed.specifier
        assert pinned.version == version(needed.name)


@pytest.mark.slow
def test_a_wheel_runs_a_chapter(installed, tmp_path):
    command = ["run", "blotto/climb", "-p", "starts", "500", "--out", "report"]
    done = installing.call(installed / "bin/gamesbook", *command, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("Wrote report/blotto-climb.html\n", "")
    assert "83.7%" in (tmp_path / "report/blotto-climb.html").read_text(encoding="utf-8")
    assert [path.name for path in tmp_path.iterdir()] == ["report"]


@pytest.mark.slow
def test_a_wheel_builds_the_book(site, site_pages):
    assert list(site.parent.iterdir()) == [site]
    assert "68.4%" in (site / "book/blotto/field.html").read_text(encoding="utf-8")
    for path, page in site_pages.items():
        for tag in page.select("script[src], img"):
            assert (path.parent / tag["src"].split("?")[0]).is_file()


def files_of(home):
    """Return what decides an installation's behaviour: the package, its command and its requirements."""
    packages = next(home.glob("lib/python*/site-packages"))
    paths = [*packages.glob("gamesbook/**/*"), *packages.glob("gamesbook-*/METADATA")]
    files = {
        path.relative_to(packages): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }
    return files | {"command": (home / "bin/gamesbook").read_text().replace(str(home), "")}


def as_on_colab(python, source):
    """Run a chapter that installs the project from a git URL, in a process that has imported NumPy."""
    branch = source.parent / "branch"
    launch.write_branch(branch, installing.as_git_url(source))
    cells = nbformat.read(branch / "book/risk/roll.ipynb", 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    script = ["import matplotlib, numpy; matplotlib.use('agg')", *code, "print(sys.modules['gamesbook'])"]
    (branch / "chapter.py").write_text("\n".join(script), encoding="utf-8")
    assert str(python.parents[1]) in installing.call(python, "chapter.py", cwd=branch).stdout.splitlines()[-1]


@pytest.mark.slow
def test_a_notebook_installs_from_a_git_url_the_same_as_a_wheel_to_the_byte(installed, tmp_path):
    from_git = installing.install(tmp_path, as_on_colab)
    assert len(files_of(from_git)) > 200
    assert files_of(from_git) == files_of(installed)
