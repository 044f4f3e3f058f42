"""Installing Showdown, with stand-ins for Node and npm, and what `doctor` says of it."""

import fnmatch
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from helpers.paths import ROOT
from helpers.processes import DEADLINE, is_gone, started, wait_until
from helpers.tiny import write
from typer.testing import CliRunner

from crucible import ShowdownError
from crucible.cli import app
from crucible.showdown.install import ensure_installed, install_dir, is_installed
from crucible.showdown.server import Server

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

# It says when it is about to install, so that a test can line two of them up.
INSTALL = [
    sys.executable,
    "-uc",
    "from crucible.showdown.install import ensure_installed as go; print('ready'); print(go())",
]
NPM = """
echo $$ >> "$CALLS"
/bin/mkdir -p node_modules/pokemon-showdown
while [ -e "$HOLD" ]; do /bin/sleep 0.05; done
echo whole > node_modules/pokemon-showdown/last-file
"""


class Machine:
    """An empty cache, and a PATH with only what a test puts there."""

    def __init__(self, folder):
        self.bin, self.cache = folder / "bin", folder / "cache"
        self.calls, self.hold = write(folder / "calls", ""), folder / "hold"

    def has(self, program, script):
        write(self.bin / program, f"#!/bin/sh\n{script}").chmod(0o755)

    def npm_runs(self):
        return [int(pid) for pid in self.calls.read_text().split()]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    made = Machine(tmp_path)
    made.has("node", "echo v22.1.0")
    made.has("npm", NPM)
    places = {"PATH": made.bin, "CRUCIBLE_CACHE_DIR": made.cache}
    for name, path in (places | {"CALLS": made.calls, "HOLD": made.hold}).items():
        monkeypatch.setenv(name, str(path))
    return made


def test_it_installs_into_the_cache_once(machine):
    home = ensure_installed()
    assert ensure_installed() == home
    assert home.is_relative_to(machine.cache)
    assert (home / "last-file").exists()
    assert len(machine.npm_runs()) == 1


def test_the_install_outlasts_a_virus_scanner(machine, monkeypatch):
    refusals, rename = [PermissionError(13, "Access is denied")] * 2, Path.rename

    def scanned(source, target):
        if refusals:
            raise refusals.pop()
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", scanned)
    assert (ensure_installed() / "last-file").exists()


def test_a_numpy_that_warns_falsely_on_an_m4_is_not_installed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert "numpy>=2.4" in project["project"]["dependencies"]


def test_two_at_once_do_the_work_once(machine):
    machine.hold.touch()
    with started(INSTALL) as first, started(INSTALL) as second:
        assert first.stdout.readline() == second.stdout.readline() == "ready\n"
        wait_until(machine.npm_runs)
        machine.hold.unlink()
        assert first.wait(DEADLINE) == second.wait(DEADLINE) == 0
    assert len(machine.npm_runs()) == 1
    assert (ensure_installed() / "last-file").exists()


def test_an_interrupted_install_is_not_mistaken_for_one_and_is_cleared_away(machine):
    machine.hold.touch()
    with started(INSTALL):
        wait_until(machine.npm_runs)
        npm = psutil.Process(machine.npm_runs()[0])
    npm.kill()
    wait_until(lambda: is_gone(npm))
    machine.hold.unlink()
    assert not is_installed()
    assert (ensure_installed() / "last-file").exists()
    assert [path for path in machine.cache.iterdir() if path.is_dir()] == [install_dir()]


def test_a_failed_install_quotes_npm_and_leaves_nothing(machine):
    machine.has("npm", "echo 'network is down' >&2; exit 1")
    with pytest.raises(ShowdownError, match=r"(?s)npm could not fetch.*network is down"):
        ensure_installed()
    assert not [path for path in machine.cache.iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("program", "script", "part", "cause"),
    [
        ("node", None, "Node.js", "not on the PATH"),
        ("node", "echo v18.19.0", "Node.js", "v18.19.0, too old"),
        ("node", "exit 1", "Node.js", "does not run"),
        ("npm", None, "Showdown", "npm, which installs Showdown, is not on the PATH"),
    ],
)
def test_what_is_missing_is_named_with_how_to_get_it(machine, program, script, part, cause):
    if script:
        machine.has(program, script)
    else:
        (machine.bin / program).unlink()
    with pytest.raises(ShowdownError, match=f"{cause}.*Install Node.js 20 or later"):
        Server().start()
    doctor = CliRunner().invoke(app, ["doctor"], catch_exceptions=False)
    assert doctor.exit_code == 1
    assert doctor.stdout.splitlines()[-1].split()[:2] == ["FAILED", part]
    assert cause in doctor.stdout


def test_a_cache_that_cannot_be_written_names_the_setting(machine):
    machine.cache.touch()
    with pytest.raises(ShowdownError, match="set CRUCIBLE_CACHE_DIR"):
        ensure_installed()


def test_a_damaged_install_says_what_to_delete(machine):
    machine.has("node", '[ "$1" = --version ] && echo v22.1.0 || echo "Error: no module" >&2')
    with Server() as server, pytest.raises(ShowdownError) as raised:
        server.formats()
    assert f"Delete {install_dir()}" in str(raised.value)
    assert "Error: no module" in str(raised.value)


def test_doctor_plays_a_battle_on_a_healthy_machine():
    doctor = CliRunner().invoke(app, ["doctor"], catch_exceptions=False)
    assert doctor.exit_code == 0
    assert [line.split()[:2] for line in doctor.stdout.splitlines()] == [
        ["ok", part] for part in ("Python", "Node.js", "Showdown", "Engine", "Workers", "Battle")
    ]


def test_wheels_are_tested_only_on_pythons_for_which_orjson_has_a_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    [skipped] = project["tool"]["cibuildwheel"]["test-skip"]
    builds = ["cp311-win_amd64", "cp314-macosx_arm64", "cp315-manylinux_x86_64"]
    assert fnmatch.filter(builds, skipped) == builds[2:]
