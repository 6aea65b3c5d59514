"""Installing the package as others do, far from the checkout and with no network."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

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
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}  # pip reads the second backwards


def call(*command, cwd):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHON"))
    }
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, env=environment | OFFLINE
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def copy_project(source):
    source.mkdir()
    for name in PROJECT:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    return source


def as_wheel(source):
    """Return a wheel of the project in `source`."""
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", source.parent, cwd=source)
    (wheel,) = source.parent.glob("*.whl")
    return wheel


def as_git_url(source):
    """Commit the project in `source`, and return its address for pip."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    call("git", "init", cwd=source)
    call("git", "add", ".", cwd=source)
    call("git", *identity, "commit", "-m", "test", cwd=source)
    return f"git+{source.as_uri()}@{call('git', 'rev-parse', 'HEAD', cwd=source).stdout.strip()}"


def new_environment(home):
    """Make one that borrows the dependencies of this one, but not its editable gamesbook. Return its packages."""
    venv.create(home, symlinks=True)
    packages = next(home.glob("lib/python*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def with_pip(python, source):
    """Install a wheel of the project in `source`."""
    call(
        python, "-m", "pip", "install", "--no-deps", "--ignore-installed", as_wheel(source), cwd=source.parent
    )


def install(folder, installer):
    """Install the project in a new environment under `folder`, remove its source, and return the environment."""
    source, home = copy_project(folder / "source"), folder / "venv"
    packages = new_environment(home)
    installer(home / "bin/python", source)
    shutil.rmtree(source)
    imported = call(home / "bin/python", "-c", "import gamesbook; print(gamesbook)", cwd=folder)
    assert str(packages) in imported.stdout
    return home
