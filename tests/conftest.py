"""Fixtures that every test module shares."""

import gc
import io
import logging
import os
import sys
from types import SimpleNamespace

import pytest
from helpers.paths import ROOT
from helpers.tiny import backup, write
from hypothesis import settings
from threadpoolctl import threadpool_limits

from crucible.arena import engine
from crucible.cli import main
from crucible.showdown.server import Server
from crucible.util.compiled import SLOW, is_compiled
from crucible.util.garbage import collect_sparingly

SHARED_DATA = ROOT.parent / "shared" / "data"

# The tests start hundreds of processes, and each would parse the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

collect_sparingly()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # The modules and the tests stay to the end, and need not be searched for garbage.


@pytest.fixture(scope="session", autouse=True)
def one_thread_of_blas():
    """The other core is running tests too, and a second thread would spin as it waited for it."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def server():
    """A real Showdown server."""
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def real_data():
    """Other people's teams and statistics, which the project does not contain."""
    if not SHARED_DATA.is_dir():
        pytest.skip("no real data: ../shared/data is absent")
    return SHARED_DATA


@pytest.fixture(params=["showdown", "engine"])
def arena(request):
    """A test that takes this is part of the contract that both arenas keep."""
    return request.param


@pytest.fixture
def compiled():
    if not is_compiled():
        assert not os.environ.get("CRUCIBLE_REQUIRE_COMPILED"), SLOW
        pytest.skip("no compiled build: run scripts/compile.py")


@pytest.fixture
def short_finish(monkeypatch):
    """`design` checks each winner in 2 Showdown battles, since more would be most of its time."""
    monkeypatch.setattr("crucible.defaults.REFEREE_BATTLES", 12)


@pytest.fixture
def battles(monkeypatch):
    """Every battle that the engine arena is given."""
    given, play = [], engine.play

    def spy(planned, *others):
        given.extend(planned)
        return play(planned, *others)

    monkeypatch.setattr(engine, "play", spy)
    return given


@pytest.fixture
def field(tmp_path):
    """Makes a Gauntlet file of the given Teams."""
    return lambda teams: write(tmp_path / "field.txt", backup(teams))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `crucible` in an empty folder, and in this process so that its workers are warm."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POKE_CONCURRENCY", "1")

    def run(*words, stdin=None):
        monkeypatch.setattr(logging.getLogger("crucible"), "handlers", [])
        monkeypatch.setattr(sys, "argv", ["crucible", *map(str, words)])
        monkeypatch.setattr(sys, "stdin", stdin or io.StringIO())
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ending.value.code, out=out, err=err)

    return run


@pytest.fixture(autouse=True)
def own_data_dir(tmp_path, monkeypatch):
    """No test sees or changes the user's own Gauntlets."""
    monkeypatch.setenv("CRUCIBLE_DATA_DIR", str(tmp_path / "crucible-data"))
