"""Battles on a real Dask cluster, on loopback."""

import contextlib
import os
import socket
import subprocess
import sys

import distributed
import psutil
import pytest
from helpers.paths import EXAMPLES
from helpers.processes import DEADLINE, is_gone, started, wait_until
from helpers.tiers import slow
from helpers.tiny import CHAMP, JYNX, MAGNET, MOLE, duel, evaluate, write

import crucible
from crucible.arena import cluster as clusters

TEAMS = {"champ": CHAMP, "jynx": JYNX}


@contextlib.contextmanager
def local_cluster(workers):
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=workers, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    """Two workers get killed, and on a busy machine Dask does not always restart one."""
    with local_cluster(3) as client:
        yield client


def processes_of(client):
    return [psutil.Process(pid) for pid in client.run(lambda: psutil.Process().pid).values()]


@pytest.mark.parametrize("arena", [slow("showdown"), "engine"])
@pytest.mark.slow
def test_killing_a_worker_midway_changes_no_byte(arena, client, field, tmp_path):
    battles = {"engine": 4000, "showdown": 16}[arena]
    options = {"gauntlet": field({"magnet": MAGNET}), "arena": arena, "battles": battles}
    victims, orphans = processes_of(client)[:1], []

    def kill_one(finished, total):
        if finished >= total // 4 and victims:
            orphans.extend(victims[0].children())
            victims.pop().kill()

    evaluate(TEAMS, cluster=client, progress=kill_one, **options).save(tmp_path / "there.json")
    evaluate(TEAMS, **options).save(tmp_path / "here.json")
    assert (tmp_path / "there.json").read_bytes() == (tmp_path / "here.json").read_bytes()
    assert not victims
    wait_until(lambda: all(map(is_gone, orphans)))


@pytest.mark.slow
def test_a_run_waits_for_its_only_worker_to_be_restarted(field, monkeypatch):
    """The test restarts the worker itself, since on a busy machine Dask does not always."""
    monkeypatch.setattr(clusters, "FIRST_WORKER_SECONDS", DEADLINE)
    monkeypatch.setattr(clusters, "NEXT_WORKER_SECONDS", DEADLINE)
    options = {"gauntlet": field({"magnet": MAGNET}), "battles": 4000}
    with local_cluster(0) as client, contextlib.ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", client.scheduler.address]
        command += ["--no-nanny", "--nthreads=1", "--host=127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        workers = []

        def start_worker():
            workers.append(stack.enter_context(started(command, stderr=subprocess.DEVNULL)))

        def restart_once(finished, _):
            if finished and len(workers) == 1:
                workers[0].kill()
                start_worker()

        start_worker()
        there = evaluate(TEAMS, cluster=client, progress=restart_once, **options)
        assert workers[1].pid in client.run(os.getpid).values()
    assert there == evaluate(TEAMS, **options)


def test_the_commands_take_an_address(client, command, tmp_path):
    write(tmp_path / "pair.txt", CHAMP + JYNX)
    write(tmp_path / "magnet.txt", MAGNET)
    words = ["compare", "pair.txt", "--leads", "--gauntlet=magnet.txt", "--max-battles=600"]
    words += ["--pilot=rules"]
    with distributed.get_task_stream(client) as tasks:
        there = command(*words, "--cluster", client.scheduler.address, "--out=there.json")
    assert (there.status, command(*words, "--out=here.json").status) == (0, 0)
    assert (tmp_path / "there.json").read_bytes() == (tmp_path / "here.json").read_bytes()
    assert tasks.data
    wait_until(
        lambda: all(is_gone(each) for one in processes_of(client) for each in one.children())
    )


@pytest.mark.slow
def test_a_bots_file_is_sent_to_workers_that_lack_it(client, tmp_path):
    bot = write(tmp_path / "bot.py", "from hitting import HardHitter")
    helper = write(tmp_path / "hitting.py", (EXAMPLES / "bot.py").read_text("utf-8"))

    def remove(*_):
        bot.unlink(missing_ok=True)
        helper.unlink(missing_ok=True)

    result = duel(f"{bot}:HardHitter", teams=MOLE, cluster=client, progress=remove)
    assert (len(result.battles), len(result.failed), len(result.forfeits)) == (2, 0, 0)


def test_a_pilot_that_cannot_be_built_there_says_why(client):
    with pytest.raises(crucible.CrucibleError, match="no_such_bot"):
        duel("no_such_bot:Bot", cluster=client)


@pytest.mark.parametrize(
    ("module", "name"),
    [("crucible.version", "VERSION"), ("crucible.showdown.install", "SHOWDOWN_VERSION")],
)
def test_a_worker_of_another_version_is_refused(client, module, name):
    def swap(version):
        import importlib

        place = vars(importlib.import_module(module))
        place[name], before = version, place[name]
        return before

    odd = [*client.nthreads()][:1]
    [before] = client.run(swap, "0.0.1", workers=odd).values()
    try:
        with pytest.raises(crucible.ClusterError, match=rf"{odd[0]} has .*0\.0\.1"):
            duel(
                "rules",
                arena="showdown",
                cluster=client,
                progress=lambda *_: pytest.fail("It played."),
            )
    finally:
        client.run(swap, before, workers=odd)


def test_a_decider_is_refused(client):
    with pytest.raises(crucible.UsageError, match="drop the cluster"):
        duel("random", cluster=client)


def test_an_address_where_nothing_listens(command, tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = command("eval", write(tmp_path / "team.txt", MOLE), "--cluster", address)
    assert (done.status, f"No Dask scheduler answers at {address}" in done.err) == (1, True)


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.1:abc", "http://127.0.0.1:1", 7])
def test_a_malformed_address_is_refused_at_once(address):
    with pytest.raises(crucible.UsageError, match="such as tcp://host:8786"):
        duel("rules", cluster=address)


def test_a_cluster_with_no_worker(monkeypatch):
    monkeypatch.setattr(clusters, "FIRST_WORKER_SECONDS", 0)
    with local_cluster(0) as client, pytest.raises(crucible.ClusterError, match="dask worker"):
        duel("rules", cluster=client)
