"""Ladders, leagues and searches on a local Dask cluster of separate processes, over loopback."""

import os
import socket
import subprocess
import sys
import threading
import time

import joblib
import psutil
import pytest
from dependencies import require

from gamesbook import blotto, equilibrium, halite, ladder
from gamesbook._core import cluster as _cluster
from gamesbook._core import jobs
from gamesbook.blotto.proof.state import Proof

pytestmark = pytest.mark.slow
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": "127.0.0.1:0",
}


@pytest.fixture(scope="module")
def cluster():
    distributed = require("distributed")
    with (
        # Otherwise Dask retires a worker for good if, 15 s after one death, it is restarting from the next.
        require("dask").config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **LOOPBACK) as workers,
        distributed.Client(workers) as client,
    ):
        yield client


def search(n_jobs):
    return blotto.search(blotto.riddler(1), starts=4_000, n_jobs=n_jobs)


def rungs(n_jobs):
    return ladder.build(ladder.game("tic_tac_toe"), max_iterations=200, n_jobs=n_jobs).levels


def league(n_jobs):
    bots = {"miner": halite.miner_agent(), "greedy": halite.greedy_agent(), "random": halite.random_agent()}
    return halite.league(bots, games=8, episode_steps=100, n_jobs=n_jobs).results


def proof(n_jobs, **options):
    rules = blotto.Rules(range(1, 8), 50)
    return blotto.best_response(
        blotto.Field(blotto.random_plans(rules, 200), rules), n_jobs=n_jobs, **options
    )


def tasks_seen(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


def kill_a_busy_worker(client, killed, is_over):
    pids = client.run(os.getpid)
    while not is_over.is_set() and not killed:
        if busy := [worker for worker, tasks in client.processing().items() if tasks]:
            psutil.Process(pids[busy[0]]).kill()
            killed.append(busy[0])
        time.sleep(0.002)
    while killed and killed[0] in client.nthreads():
        time.sleep(0.05)


@pytest.mark.parametrize("work", [search, rungs, league])
def test_the_result_is_that_of_one_core_also_when_a_worker_is_killed(cluster, work):
    expected, killed, is_over = work(1), [], threading.Event()
    cluster.wait_for_workers(2, timeout=60)
    with joblib.parallel_config(backend="dask"):
        before = tasks_seen(cluster)
        assert work(None).equals(expected)
        assert tasks_seen(cluster) > before
        killer = threading.Thread(target=kill_a_busy_worker, args=(cluster, killed, is_over))
        killer.start()
        try:
            assert work(None).equals(expected)
        finally:
            is_over.set()
            killer.join()
    assert killed


def test_the_variable_sends_a_proof_to_the_cluster(cluster, monkeypatch):
    expected, before = proof(1), tasks_seen(cluster)
    cluster.wait_for_workers(2, timeout=60)
    monkeypatch.setenv(_cluster.VARIABLE, cluster.scheduler.address)
    assert proof(None) == expected
    assert tasks_seen(cluster) > before
    _cluster.client(cluster.scheduler.address).close()
    _cluster.client.cache_clear()


def test_a_proof_that_was_stopped_on_a_cluster_resumes_there(cluster, monkeypatch, tmp_path):
    expected, file, advance = proof(1), tmp_path / "proof.json", Proof.advance_claim
    cluster.wait_for_workers(2, timeout=60)

    def stop_in_a_claim(self, still_open, made):
        advance(self, still_open, made)
        if len(still_open) >= 256:
            raise KeyboardInterrupt

    with joblib.parallel_config(backend="dask"):
        with monkeypatch.context() as patch:
            patch.setattr(Proof, "advance_claim", stop_in_a_claim)
            assert not proof(None, checkpoint=file).proved
        before = tasks_seen(cluster)
        monkeypatch.setattr(Proof, "begin_claim", None)  # the claim under way must come from the file
        assert proof(None, checkpoint=file) == expected
    assert tasks_seen(cluster) > before


def test_a_scan_on_a_cluster_gives_the_same_replies(cluster):
    game = equilibrium.Game(12, 12, range(1, 8))
    mix = blotto.random_plans(blotto.Rules(game.values, 12), 100)
    expected, before = equilibrium.scan(mix, game, n_jobs=1).replies, tasks_seen(cluster)
    with joblib.parallel_config(backend="dask"):
        assert equilibrium.scan(mix, game).replies.equals(expected)
    assert tasks_seen(cluster) > before


@pytest.mark.parametrize("named_by", ["variable", "parallel_config"])
def test_a_cluster_of_one_worker_does_the_jobs_itself(monkeypatch, named_by):
    distributed = require("distributed")
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, silence_logs=50, **LOOPBACK) as alone,
        distributed.Client(alone, set_as_default=False) as client,
        joblib.parallel_config(**{"backend": "dask", "client": client} if named_by != "variable" else {}),
    ):
        if named_by == "variable":
            monkeypatch.setenv(_cluster.VARIABLE, alone.scheduler_address)
            monkeypatch.setattr(_cluster, "client", {alone.scheduler_address: client}.get)
        places = jobs.run_jobs(lambda _: os.getpid(), range(4), description="", n_jobs=None)
        assert set(places) == set(client.run(os.getpid).values()) != {os.getpid()}


def command(*words):
    program = [sys.executable, "-c", "from gamesbook.cli import main; main()"]
    return subprocess.run([*program, *map(str, words)], capture_output=True, text=True)


def test_the_option_sends_a_chapters_jobs_to_the_cluster(cluster, tmp_path):
    cluster.wait_for_workers(2, timeout=60)
    before = tasks_seen(cluster)
    done = command(
        "run",
        "blotto/climb",
        "-p",
        "starts",
        600,
        "--scheduler",
        cluster.scheduler.address,
        "--out",
        tmp_path,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert tasks_seen(cluster) > before
    assert "83.7%" in (tmp_path / "blotto-climb.html").read_text(encoding="utf-8")


def test_a_scheduler_that_is_missing_or_has_no_workers_is_named(monkeypatch):
    monkeypatch.setattr(_cluster, "_PATIENCE", 1)
    with require("distributed").LocalCluster(n_workers=0, **LOOPBACK) as empty:  # noqa: SIM117
        with pytest.raises(ValueError, match="has no workers"):
            _cluster.use_scheduler(empty.scheduler_address)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ValueError, match="Cannot reach a Dask scheduler"):
            _cluster.use_scheduler(f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert _cluster.VARIABLE not in os.environ


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(_cluster, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"pip install \"\.\[cluster\]\""):
        _cluster.use_scheduler("tcp://127.0.0.1:1")
