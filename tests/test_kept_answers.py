"""Answers that the first release paid for and kept are not asked for again."""

import shutil
from pathlib import Path

import pytest

import crucible

FIXTURES = Path(__file__).parent / "fixtures"
MODEL = "decider.py:first"


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """A copy of them, with a model that fails if it is asked."""
    folder = shutil.copytree(FIXTURES / "release-1", tmp_path / "release")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CRUCIBLE_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setenv("NO_ANSWERS", "1")
    return folder


def test_the_benchmark_writes_the_same_summaries_from_them(kept):
    before = {path: path.read_bytes() for path in kept.glob("runs/*/*/*.summary.json")}
    for path in before:
        path.unlink()
    assert crucible.bench.evaluate(FIXTURES / "scenarios-v1.json", MODEL).unfinished == []
    assert len(before) == 2
    assert {path: path.read_bytes() for path in before} == before


def test_the_league_plays_its_run_from_them(kept):
    runs = crucible.league.run(MODEL, seeds=1, bag="none").runs
    assert runs[["decisions", "invalid", "hp_lost"]].to_numpy().tolist() == [[38, 0, 1005]]
    with pytest.raises(crucible.ModelError, match="asked again"):
        crucible.league.run(MODEL, seeds=1, bag="none", cache=False)
