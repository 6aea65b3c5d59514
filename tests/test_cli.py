import signal
import subprocess
import sys
import warnings

import pytest
from typer.testing import CliRunner

from gamesbook import cli, stored
from gamesbook.ladder import experiments
from gamesbook.publishing.contents import all_chapters


@pytest.fixture
def gamesbook(monkeypatch, capsys, tmp_path):
    """Return a function that runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gamesbook", *arguments])
        with warnings.catch_warnings(), pytest.raises(SystemExit) as ending:
            cli.main()
        return subprocess.CompletedProcess(arguments, ending.value.code, *capsys.readouterr())

    return run


@pytest.mark.slow
def test_a_failure_is_one_line_in_a_process_of_its_own():
    command = [sys.executable, "-m", "gamesbook", "risk", "5", "-3"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_chapters_lists_parameters_with_their_defaults(gamesbook):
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
def test_a_failure_is_one_line(gamesbook, tmp_path, arguments, cause):
    done = gamesbook("run", "blotto", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_risk_gives_the_odds_and_says_how_attackers_are_counted(gamesbook):
    printed = gamesbook("risk", "20", "3", "4", "5", "--target", "90%").stdout
    for part in (
        "all 3 territories: 91.9%",
        "9.3 on average",
        "you have 21 on the territory",
        "needed for 90%: 20",
    ):
        assert part in printed


@pytest.mark.parametrize(
    ("arguments", "chance"),
    [
        (["0", "3"], "0%"),
        (["3", "0"], "100%"),
        (["300", "3"], "over 99.9%"),
        (["10", "10", "--defender-dice", "3"], "19.0%"),
    ],
)
def test_risk_tells_certain_from_nearly_certain(gamesbook, arguments, chance):
    assert f"take the territory: {chance}\n" in gamesbook("risk", *arguments).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["5", "-3"], "at least 0"),
        (["2.5", "3"], "whole number"),
        (["5", "3", "--rulez", "x"], "no option --rulez"),
    ],
)
def test_risk_refuses_bad_armies_in_one_line(gamesbook, arguments, cause):
    done = gamesbook("risk", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_a_ladder_experiment_keeps_its_checkpoints_where_it_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "ENTRIES", [experiments.Entry("hexapawn", {}, 20, None)])
    folders = ["--out", str(tmp_path / "out"), "--checkpoints", str(tmp_path / "saved")]
    assert CliRunner().invoke(cli.app, ["experiment", "ladder-games", *folders]).exit_code == 0
    assert stored.load("ladder-games", tmp_path / "out")[0]["game"].tolist() == ["Hexapawn"]
    assert (tmp_path / "saved" / "hexapawn.json").is_file()
