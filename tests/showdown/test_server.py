"""The server and workers are ours: private, silent on the network, and gone when we are."""

import http.client
import os
import signal
import socket
import struct
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import psutil
import pytest
from helpers.processes import BOTS, CRUCIBLE, DEADLINE, finished, is_gone, started, wait_until
from helpers.tiers import slow
from helpers.tiny import MOLE, write
from helpers.web_site import Site

from crucible import ShowdownError, read_teams
from crucible.showdown.install import ensure_installed, find_node
from crucible.showdown.server import Server

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
# Node announces every socket and look-up here, whichever of its modules starts it.
RECORDER = """
require('node:async_hooks').createHook({
  init(id, type) {
    if (/^(TCP|UDP|TLS|GET...?.INFO|QUERY)/.test(type))
      require('node:fs').appendFileSync(`${__dirname}/seen.txt`, `${type}\\n`);
  },
}).enable();
"""


def status_of(server, method, path, **request):
    connection = http.client.HTTPConnection("127.0.0.1", server.address.port, timeout=DEADLINE)
    try:
        connection.request(method, path, **request)
        return connection.getresponse().status
    finally:
        connection.close()


def test_it_listens_on_one_loopback_port(server):
    port = server.address.port
    listening = [
        [tuple(link.laddr) for link in child.net_connections() if link.status == "LISTEN"]
        for child in psutil.Process().children()
        if not is_gone(child)
    ]
    assert [("127.0.0.1", port)] in listening


@pytest.mark.parametrize(
    ("method", "path", "more", "welcome"),
    [
        ("POST", "/formats", {"body": "{}"}, 200),
        ("GET", "/showdown/websocket", {"headers": UPGRADE}, 101),
    ],
    ids=["command", "websocket"],
)
def test_it_answers_only_those_who_know_the_secret(server, method, path, more, welcome):
    secret = server.address.secret
    for wrong in ("", "?secret=", f"?secret={secret[:-1]}"):
        assert status_of(server, method, path + wrong, **more) == 403
    assert status_of(server, method, f"{path}?secret={secret}", **more) == welcome


def test_a_refused_caller_who_hangs_up_does_no_harm(server):
    request = b"GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.address.port), DEADLINE) as caller:
        caller.sendall(request)
        assert b"403" in caller.recv(100)
        caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert "gen3ou" in server.formats()


def test_each_launch_has_its_own_port_and_secret_and_ends_when_closed(server):
    with Server() as other:
        assert other.address.port != server.address.port
        assert other.address.secret != server.address.secret
        assert other.address.secret not in repr(other.address)
    assert not other.alive
    with pytest.raises(ShowdownError, match="stopped"):
        other.formats()


def test_a_run_reaches_out_to_nobody_not_even_a_proxy(tmp_path):
    recorder = write(tmp_path / "recorder.js", RECORDER)
    command = [*CRUCIBLE, "duel", "rules", "rules", write(tmp_path / "t.txt", MOLE), "--total=1"]
    with Site() as proxy:
        names = ["http_proxy", "https_proxy", "all_proxy", "ws_proxy"]
        environment = {key: text for key, text in os.environ.items() if key.lower() != "no_proxy"}
        environment |= dict.fromkeys([*names, *map(str.upper, names)], proxy.url)
        environment["NODE_OPTIONS"] = f'--require "{recorder}"'
        status, out, err = finished(command, env=environment, cwd=tmp_path)
    assert status == 0, err
    assert "of 1 battle" in out
    assert proxy.requests == []
    # Its listening socket, and the callers that it accepted.
    assert set((tmp_path / "seen.txt").read_text().split()) == {"TCPSERVERWRAP", "TCPWRAP"}


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), slow("SIGINT", 130)])
def test_nothing_outlives_the_parent_even_with_a_pilot_stuck(name, status, tmp_path):
    mark, team = tmp_path / "mark", write(tmp_path / "team.txt", MOLE)
    command = [*CRUCIBLE, "duel", f"{BOTS}:Once", "rules", team, "--total=1", "--move-timeout=600"]
    command += ["--pilot-arg=does=hangs_with_a_child", f"--pilot-arg=mark={mark}"]
    # A shell starts its background jobs, perhaps this suite, with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with started(command, cwd=tmp_path) as parent:
        signal.signal(signal.SIGINT, previous)
        wait_until(lambda: mark.exists() and mark.read_text())
        family = psutil.Process(parent.pid).children(recursive=True)
        assert len(family) >= 3  # The server, the worker and the Pilot's own child.
        parent.send_signal(getattr(signal, name))
        _, err = parent.communicate(timeout=DEADLINE)
    wait_until(lambda: all(map(is_gone, family)))
    assert parent.returncode == status
    assert "Traceback" not in err
    assert not list(tmp_path.glob("*.json"))


@pytest.mark.slow
@pytest.mark.parametrize("format", ["gen3randombattle", "gen9randombattle"])
def test_caching_handler_lookups_changes_no_battle(format):
    script = Path(__file__).with_name("logs.js")
    command = [find_node(), script, ensure_installed(), format]
    untouched = subprocess.check_output(command)
    cached = subprocess.check_output([*command, files("crucible.showdown") / "lookups.js"])
    assert untouched.count(b"|faint|") > 10
    assert cached == untouched


def test_teams_that_it_has_ruled_on_need_no_server(server):
    teams = read_teams(MOLE)
    rulings = server.validate(teams, "gen3ou", keep=True)
    stopped = Server()
    stopped.close()
    assert stopped.validate(teams, "gen3ou", keep=True) == rulings
    for others, format in (
        (read_teams(MOLE.replace("Earthquake", "Dig")), "gen3ou"),
        (teams, "gen3nu"),
    ):
        with pytest.raises(ShowdownError, match="stopped"):
            stopped.validate(others, format, keep=True)
