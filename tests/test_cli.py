import subprocess
import sys

import pytest

from gamesbook.publishing.chapters import all_chapters


def gamesbook(*arguments, cwd=None):
    return subprocess.run(
        [sys.executable, "-m", "gamesbook", *arguments], capture_output=True, text=True, cwd=cwd
    )


def test_chapters_lists_parameters_with_their_defaults():
    listing = gamesbook("chapters").stdout
    assert all(f"{chapter.name}: {chapter.title}" in listing for chapter in all_chapters())
    assert "starts = 3600" in listing


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-p", "strats", "10"], "Did you mean 'starts'?"),
        (["-p", "seed", "-1"], "seed must be at least 0"),
        (["-p", "seed", "1", "-p", "seed", "2"], "given twice"),
        (["-p", "field", "--out", "x"], "a name and a value"),
        (["-p", "field", "absent.csv"], "absent.csv: There is no such file."),
    ],
)
def test_a_failure_is_one_line(tmp_path, arguments, cause):
    done = gamesbook("run", "blotto", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())
