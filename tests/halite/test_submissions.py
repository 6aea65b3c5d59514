"""Agents as people write and pack them for Kaggle."""

import ast
import functools
import io
import json
import sys
import tarfile
import venv
from pathlib import Path

import numpy as np
import pytest
from halite_reference import assert_same, environment, kaggle

from gamesbook import halite
from gamesbook.halite.arena import agents, host, processes
from gamesbook.halite.arena.comparing import edge

IDLE = "def agent(observation): return {}\n"
NORTH = "{'0-1': 'NORTH'}"
HELPERS = "from kaggle_environments.envs.halite.helpers import *\n"
STEER = "    for ship in board.current_player.ships: ship.next_action = ShipAction.NORTH\n"
# Each sails north, in Kaggle's environment and in ours, or forfeits in both.
FORMS = {
    "no argument": f"def agent(): return {NORTH}",
    "one argument": f"def agent(obs): return obs.step < 9 and {NORTH}",
    "a default": f"def agent(obs, config=None): return config.size == 21 and {NORTH}",
    "a third default": "def agent(obs, config, word='NORTH'): return {'0-1': word}",
    "keywords": f"def agent(obs, *, config=None, **more): return config is None and {NORTH}",
    "a lambda": f"agent = lambda obs, config: {NORTH}",
    "a method": f"class A:\n    def act(self, obs, config): return {NORTH}\nagent = A().act",
    "board_agent": f"{HELPERS}@board_agent\ndef agent(board):\n{STEER}",
    "board_agent, called": f"{HELPERS}def plan(board):\n{STEER}agent = board_agent(plan)",
    "a wrapper of more": f"""
import functools
def inner(obs, config, memory): return {NORTH}
@functools.wraps(inner)
def agent(obs, config): return inner(obs, config, [])""",
    "a wrapper of fewer": f"""
import functools
def inner(obs, config): return {NORTH}
@functools.wraps(inner)
def agent(obs): return inner(obs, None)""",
    "defined twice": f"def agent(obs): 1 / 0\ndef helper(obs): return {NORTH}\ndef agent(obs): 1 / 0",
    "a main guard": f"def agent(obs): return {NORTH}\nif __name__ == '__main__': 1 / 0",
    "copies": f"""
import copy, pickle
def agent(obs, config):
    for twin in copy.copy(obs), copy.deepcopy(obs), pickle.loads(pickle.dumps(obs)), type(obs)(**obs):
        twin.step += 1
        assert twin['step'] == vars(twin)['step'] == obs.step + 1 and twin.players == obs['players']
    return copy.deepcopy(config).size == 21 and {NORTH}""",
    "scribbles": f"""
def agent(obs, config):
    config.size -= 1
    obs.halite.clear()
    return config.size == 20 and {NORTH}""",
    "the seed": f"import numpy\ndef agent(obs, config): return numpy.random.seed(config.randomSeed) or {NORTH}",
    "three arguments": f"def agent(obs, config, more): return {NORTH}",
    "an import last": f"def agent(obs): return {NORTH}\nfrom os.path import basename",
    "a missing field": "def agent(obs): return obs.board",
}


def write(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code, encoding="utf-8")
    return folder / next(iter(files))


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, code in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(code)
            archive.addfile(member, io.BytesIO(code.encode()))
    return path


def sailed(agent, **options):
    """Return whether an agent went north in a game of one turn."""
    game = halite.play([agent], episode_steps=2, **options)
    assert not game.faults, game.tracebacks
    return game[1].ships(0).tolist() == [220 - 21]


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_agent_plays_as_it_does_at_kaggle(tmp_path, form):
    kaggle()
    file = str(write(tmp_path, {"agent.py": FORMS[form]}))
    ours = halite.play([file], episode_steps=4)
    theirs = environment(ours[0]).run([file])
    assert ours.statuses == [theirs[-1][0].status]
    assert bool(ours.faults) == (form in list(FORMS)[-3:])
    if not ours.faults:
        assert ours[-1].ships(0).tolist() == [220 - 3 * 21]
        assert_same(ours[-1], theirs[-1][0].observation)


@pytest.mark.slow
def test_the_reported_agents_play(shared):
    kaggle()
    names = ["decorated.py", "copies_observation.py", "reads_seed.py", "reads_own_path.py"]
    assert not halite.play([shared(f"cases/agents/{name}") for name in names], episode_steps=3).faults
    assert halite.play([shared("cases/agents/folder")], episode_steps=2)[1].ships(0).tolist() == [219]


def test_a_wrapper_of_any_arguments_gets_those_of_what_it_wraps():
    def inner(observation):
        return {"0-1": "NORTH"}

    assert sailed(functools.wraps(inner)(lambda *arguments: inner(*arguments)), isolate=False)


BUNDLE = {
    "main.py": "import pathlib\nfrom lib import compass\n"
    "def agent(obs, config): return {'0-1': compass.read(pathlib.Path(config['__raw_path__']).parent)}",
    "lib/compass.py": "def read(folder): return (folder / 'word.txt').read_text()",
    "word.txt": "NORTH",
}


@pytest.mark.parametrize("inside", [None, "", "./", "mine/"])
def test_a_folder_or_an_archive_is_one_agent(tmp_path, inside):
    if inside is None:
        path = write(tmp_path / "v1.2", BUNDLE).parent
    else:
        path = pack(tmp_path / "v1.2.tar.gz", {inside + name: code for name, code in BUNDLE.items()})
    assert sailed(path)
    assert agents.agent_name(path) == "v1.2"


def test_a_bad_submission_is_refused_with_the_cause(tmp_path, monkeypatch):
    whole = pack(tmp_path / "whole.tar.gz", {"main.py": IDLE + np.random.default_rng(0).bytes(9000).hex()})
    (tmp_path / "cut.tar.gz").write_bytes(whole.read_bytes()[:4000])
    for arguments, message in [
        ([tmp_path], "has no main.py"),
        ([pack(tmp_path / "a.tar.gz", {"agent.py": IDLE})], "needs one main.py"),
        ([pack(tmp_path / "b.tar.gz", {"a/main.py": IDLE, "b/main.py": IDLE})], "needs one main.py"),
        ([tmp_path / "cut.tar.gz"], "Cannot unpack"),
        ([write(tmp_path, {"text.tgz": IDLE})], "Cannot unpack"),
        ([tmp_path / "absent.tar.gz"], "No such file"),
        ([whole, "absent/python"], "is no program"),
    ]:
        with pytest.raises(ValueError, match=message):
            halite.Submission(*arguments)
    monkeypatch.setattr(agents, "MAX_ARCHIVE_BYTES", 1000)
    with pytest.raises(ValueError, match="limit of 1,000 bytes"):
        halite.Submission(whole)


@pytest.mark.skipif(sys.platform == "win32", reason="The paths are those of POSIX")
def test_an_agent_runs_under_the_interpreter_that_is_named(tmp_path, monkeypatch):
    venv.create(tmp_path / "old", symlinks=True)
    (libraries,) = (tmp_path / "old").glob("lib/*/site-packages")
    write(libraries, {"vintage.py": "WORD = 'NORTH'"})
    code = """
from importlib.util import find_spec
import vintage
assert not any(map(find_spec, ["numpy", "gamesbook", "seats"]))
def agent(obs): return {"0-1": vintage.WORD}"""
    file = write(tmp_path, {"agent.py": code})
    monkeypatch.setenv("PYTHONPATH", str(Path(np.__file__).parents[1]))
    monkeypatch.chdir(tmp_path)
    assert sailed(halite.Submission(file, "old/bin/python"), overage=np.float32(60))
    assert "No module named 'vintage'" in halite.play([file]).faults[0].message
    write(tmp_path, {"other": "#!/bin/sh\necho 'no such option' >&2"}).chmod(0o755)
    with pytest.raises(ValueError, match=r"Name Python 3.7 or later.\nno such option"):
        halite.play([halite.Submission(file, "./other")])


def test_the_host_keeps_to_the_syntax_and_library_of_an_old_python():
    nodes = list(ast.walk(ast.parse(Path(host.__file__).read_text(), feature_version=(3, 7))))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in modules} <= sys.stdlib_module_names


@pytest.mark.slow
@pytest.mark.parametrize(
    ("misdeed", "words"),
    [
        ("{}['lost']", "KeyError: 'lost'"),
        ("ctypes.string_at(0)", "Segmentation fault"),
        ("time.sleep(99)", "Stack"),
    ],
)
def test_a_fault_reaches_the_terminal_once_with_the_line_that_failed(tmp_path, caplog, misdeed, words):
    code = f"import ctypes, time\ndef plan():\n    {misdeed}\ndef agent(obs):\n    return plan()"
    clock = {"act_timeout": 1, "overage": 0} if "sleep" in misdeed else {}
    halite.series([write(tmp_path, {"mine.py": code})], 2, **clock)
    (told,) = caplog.messages
    assert told.startswith("mine forfeited.")
    assert words in told
    assert 'mine.py", line 3' in told
    assert "host.py" not in told


def test_a_replay_has_the_traceback_of_a_bot_too(caplog):
    class Broken(halite.Bot):
        def act(self, state):
            return 1 / 0

    traceback = halite.play([halite.random_agent(), Broken()]).tracebacks[1]
    assert traceback.splitlines()[1].endswith("in act")
    assert caplog.messages == [
        f"Broken forfeited. ERROR at step 1: ZeroDivisionError: division by zero\n{traceback}"
    ]


def test_what_an_agent_prints_can_be_kept_up_to_a_limit(tmp_path, monkeypatch):
    code = (
        "import sys\ndef agent(obs, c):\n    print('é', obs.step)\n    print(c.randomSeed, file=sys.stderr)"
    )
    file, logs = write(tmp_path, {"my bot.py": code}), tmp_path / "logs"
    seeds = halite.series([file], 2, episode_steps=3, logs=logs)["seed"]
    for game, seed in enumerate(seeds):
        assert (logs / f"game-{game}-seat-0-my-bot.txt").read_text("utf-8") == f"é 0\n{seed}\né 1\n{seed}\n"
    monkeypatch.setattr(processes, "MAX_LOG_BYTES", 4)
    halite.play([file], episode_steps=3, logs=logs)
    assert (logs / "game-0-seat-0-my-bot.txt").read_text("utf-8") == "é 0"
    with pytest.raises(ValueError, match="logs must name a folder"):
        halite.play([file], logs=file)


def test_different_agents_have_different_names(tmp_path):
    write(
        tmp_path, {"v1/main.py": IDLE, "v2/main.py": "agent = lambda: {'0-1': 'CONVERT', '0-2': 'CONVERT'}"}
    )
    old, new = tmp_path / "v1/main.py", tmp_path / "v2/main.py"
    results = halite.series([old, new], 2, episode_steps=3)
    assert edge(results, "v1/main", "v2/main").share == 1
    with pytest.raises(ValueError, match="compared with itself"):
        edge(results, "v1/main", "v1/main")
    lineup = [old, old, halite.Submission(old, sys.executable), lambda: {}, lambda: {}, old.parent]
    names = agents.agent_names([agents.check_agent(each) for each in lineup])
    assert names == ["main", "main", "main (2)", "<lambda>", "<lambda> (2)", "v1"]


@pytest.mark.parametrize(("entry", "changed"), [("main.py", "lib/compass.py"), ("", "word.txt")])
def test_a_checkpoint_notices_a_change_beside_the_main_file(tmp_path, entry, changed):
    def league():
        entrants = {"mine": tmp_path / "bot" / entry, **dict.fromkeys("abc", halite.random_agent())}
        return halite.league(entrants, 1, checkpoint=tmp_path / "games.jsonl", episode_steps=2)

    write(tmp_path / "bot", BUNDLE)
    assert league().results.equals(league().results)
    write(tmp_path / "bot", {changed: "# new"})
    with pytest.raises(ValueError, match="was made with"):
        league()


@pytest.mark.parametrize("save", [str.encode, lambda page: page.replace("\n", "\r\n").encode("utf-8-sig")])
def test_the_page_that_kaggle_renders_is_a_replay(tmp_path, save):
    env = kaggle().make("halite", configuration={"episodeSteps": 6})
    env.run([lambda obs: print("\n};") or {"0-1": "EAST"}, lambda obs: {"0-2": "CONVERT"}])
    page = save(env.render(mode="html"))
    (tmp_path / "game.html").write_bytes(page)
    game = halite.read_replay(tmp_path / "game.html")
    assert game.rewards == json.loads(env.render(mode="json"))["rewards"]
    assert_same(game[-1], env.steps[-1][0].observation)
    (tmp_path / "game.html").write_bytes(page[: len(page) // 2])
    with pytest.raises(ValueError, match="cut short"):
        halite.read_replay(tmp_path / "game.html")
