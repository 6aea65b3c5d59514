"""The first promise: a program or a notebook written against commit ed1754a keeps working.

Add to interface.json when a release adds to the interface. Never remove or change a line of it.
"""

import json
from importlib import import_module
from pathlib import Path

import matplotlib
import pytest
import released_interface as current
from dependencies import require

from gamesbook.experiments import EXPERIMENTS

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_text(encoding="utf-8"))
BOOK = Path(__file__).parents[2] / "book"


def assert_takes(arguments, released):
    """Check that each call that fitted the `released` arguments still fits, and means the same."""
    in_order = [argument for argument in released if "POSITIONAL" in argument[1]]
    assert [name for name, *_ in arguments[: len(in_order)]] == [name for name, *_ in in_order]
    now = {name: (kind, default) for name, kind, default in arguments}
    for name, kind, default in released:
        new_kind, new_default = now.pop(name)
        assert new_kind in (kind, "POSITIONAL_OR_KEYWORD")
        assert default in (None, new_default)
    assert all(default is not None or kind.startswith("VAR") for kind, default in now.values())


@pytest.mark.parametrize("module", RELEASED["modules"])
def test_a_module_can_be_imported(module):
    if module.endswith(("muon", "network", "trainer")):
        require("torch")
    parent, _, name = module.rpartition(".")
    assert import_module(module) is getattr(import_module(parent), name)


@pytest.mark.parametrize("name", RELEASED["names"])
def test_a_name_keeps_its_arguments_and_members(name):
    released, now = RELEASED["names"][name], current.describe(current.find(name))
    assert_takes(now.get("arguments", []), released.get("arguments", []))
    assert set(released.get("bases", [])) <= set(now.get("bases", []))
    for member, arguments in released.get("members", {}).items():
        assert (now["members"][member] is None) == (arguments is None)
        assert_takes(now["members"][member] or [], arguments or [])


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_keeps_its_arguments_and_options(command):
    released, now = RELEASED["commands"][command], current.commands()[command]
    in_order = [name for name in released if not name.startswith("-")]
    assert list(now)[: len(in_order)] == in_order
    for name, was in released.items():
        assert set(was["spellings"]) <= set(now[name]["spellings"])
        assert now[name]["default"] == was["default"]
    assert all(released[name]["required"] for name in now if now[name]["required"])


@pytest.mark.parametrize("chapter", RELEASED["parameters"])
def test_a_chapter_keeps_its_parameters_and_their_defaults(chapter):
    released, now = RELEASED["parameters"][chapter], current.parameters(BOOK / f"{chapter}.ipynb")
    assert {name: now[name] for name in released} == released


@pytest.mark.parametrize("chapter", RELEASED["openings"])
def test_a_downloaded_chapter_still_reads_its_parameters(chapter, short_game):
    variables = dict(RELEASED["parameters"][chapter])
    if "replay" in variables:
        variables["replay"] = str(short_game)
    with matplotlib.rc_context():
        exec(RELEASED["openings"][chapter], variables)
    assert variables.keys() & {"measure", "game", "league", "ours", "rules"}


@pytest.fixture
def short_game():
    return Path(__file__).parent / "files/replays/0.json.gz"


def test_every_experiment_can_still_be_run_by_its_name():
    assert set(RELEASED["experiments"]) <= set(EXPERIMENTS)
