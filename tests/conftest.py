"""Fixtures that every test module shares."""

from pathlib import Path

import pytest
from hypothesis import settings

from crucible.showdown.server import Server

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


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


@pytest.fixture(autouse=True)
def own_data_dir(tmp_path, monkeypatch):
    """No test sees or changes the user's own Gauntlets."""
    monkeypatch.setenv("CRUCIBLE_DATA_DIR", str(tmp_path / "crucible-data"))
