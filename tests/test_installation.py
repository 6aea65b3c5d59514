"""The package as others get it: from a wheel and from a git URL, far from the checkout and with no network."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import version
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from packaging.requirements import Requirement

from gamesbook._core.resources import ROOT

PROJECT = [
    "src",
    "book",
    "data",
    "_config.yml",
    "_toc.yml",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    ".gitignore",
]


def call(*command, cwd):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHON"))
    }
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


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
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_run_and_build_after_installing(tmp_path, way):
    source, home, work = tmp_path / "source", tmp_path / "venv", tmp_path / "work"
    source.mkdir()
    work.mkdir()
    for name in PROJECT:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    if way == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, cwd=source)
        (target,) = tmp_path.glob("*.whl")
    else:
        call("git", "init", cwd=source)
        call("git", "add", ".", cwd=source)
        identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ]
        call("git", *identity, "commit", "-m", "test", cwd=source)
        target = f"git+{source.as_uri()}"

    # The new environment borrows the dependencies from this one, but not its editable gamesbook.
    venv.create(home, symlinks=True)
    packages = next(home.glob("lib/python*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (home / "share").symlink_to(Path(sys.prefix) / "share")  # nbconvert keeps its templates there
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    call(home / "bin/python", "-m", "pip", "install", *offline, target, cwd=work)
    shutil.rmtree(source)
    assert (
        str(packages)
        in call(home / "bin/python", "-c", "import gamesbook; print(gamesbook)", cwd=work).stdout
    )

    done = call(
        home / "bin/gamesbook", "run", "blotto/climb", "-p", "starts", "500", "--out", "report", cwd=work
    )
    assert (done.stdout, done.stderr) == ("Wrote report/blotto-climb.html\n", "")
    assert "83.7%" in (work / "report/blotto-climb.html").read_text(encoding="utf-8")

    call(home / "bin/gamesbook", "build", "--out", "site", cwd=work)
    assert sorted(path.name for path in work.iterdir()) == ["report", "site"]
    assert "68.4%" in (work / "site/book/blotto/field.html").read_text(encoding="utf-8")
    for path in (work / "site/book").rglob("*.html"):
        for tag in BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").select("script[src], img"):
            assert (path.parent / tag["src"].split("?")[0]).is_file()
