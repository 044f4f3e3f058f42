"""No command destroys a file or finished work that the user did not mean to lose."""

import os
import time

import pytest
from battling import bots
from battling.tiny import CHAMP, JYNX, MAGNET, MOLE, write

import crucible
from crucible.run import checkpoint
from crucible.run.options import RunOptions, usual_options
from crucible.run.run import Run

QUICK = ["--gauntlet=mole.txt", "--battles=2", "--arena=engine", "--pilot=rules"]


class StuckAgainstJynx(bots.Attacker):
    def choose_move(self, battle):
        time.sleep(600 * (battle.opponent_active_pokemon.species == "jynx"))
        return super().choose_move(battle)


def stop_at(count):
    def progress(finished, _):
        if finished >= count:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize(
    "words",
    [
        ["eval", "mole.txt", *QUICK, "--out"],
        ["report", "result.json", "--out"],
        ["design", "--pastes"],
        ["league", "run", "--model=random", "--out"],
    ],
    ids=lambda words: words[0],
)
def test_a_file_that_crucible_did_not_write_is_left_alone(words, command, tmp_path):
    write(tmp_path / "mole.txt", MOLE)
    assert command("eval", "mole.txt", *QUICK, "--out=result.json").status == 0
    other = write(tmp_path / "other.txt", JYNX)
    done = command(*words, other)
    assert (done.status, other.read_text(encoding="utf-8")) == (2, JYNX)
    assert "would overwrite" in done.err


def test_its_own_files_are_written_over(command, tmp_path):
    write(tmp_path / "mole.txt", MOLE)
    for words in 2 * [["eval", "mole.txt", *QUICK], ["report", "poke-crucible-results.json"]]:
        assert command(*words).status == 0


def test_more_time_after_a_timeout_plays_only_what_timed_out():
    options = {"total": 4, "concurrency": 1}
    first = crucible.duel(StuckAgainstJynx, "rules", [MOLE, JYNX], move_timeout=1, **options)
    assert len(first.forfeits) == 2
    handle = crucible.RunHandle()
    with pytest.raises(KeyboardInterrupt):
        crucible.duel(
            StuckAgainstJynx,
            "rules",
            [MOLE, JYNX],
            move_timeout=2,
            handle=handle,
            progress=stop_at(2),
            **options,
        )
    assert any("Going on" in note for note in handle.notes)


def test_no_resume_keeps_the_old_work_until_it_has_its_own(field):
    def work():
        return [path.read_bytes() for path in checkpoint.folder().glob("*/*.jsonl")]

    options = {"gauntlet": field({"magnet": MAGNET}), "battles": 40, "arena": "engine"}
    options |= {"pilot": "rules", "concurrency": 1}
    with pytest.raises(KeyboardInterrupt):
        crucible.evaluate(CHAMP, progress=stop_at(25), **options)
    [old] = work()
    handle = crucible.RunHandle()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("crucible.arena.engine.play", lambda *_: (handle.cancel() or [] for _ in "a"))
        with pytest.raises(crucible.CancelledError):
            crucible.evaluate(CHAMP, resume=False, handle=handle, **options)
    assert work() == [old]
    with pytest.raises(KeyboardInterrupt):
        crucible.evaluate(CHAMP, resume=False, progress=stop_at(1), **options)
    [new] = work()
    assert 0 < len(new) < len(old)


def test_there_are_no_more_showdown_workers_by_default_than_fit_in_memory(monkeypatch):
    monkeypatch.delenv("POKE_CONCURRENCY", raising=False)
    monkeypatch.setattr("crucible.run.checks.usable_cores", lambda: 32)
    pages = {"SC_PHYS_PAGES": 2**20, "SC_PAGE_SIZE": 4096}
    monkeypatch.setattr(os, "sysconf", pages.get, raising=False)
    usual, asked = (
        Run(usual_options(RunOptions.__annotations__, concurrency=n)) for n in (None, 9)
    )
    assert (usual.concurrency, usual.showdown_workers, asked.showdown_workers) == (32, 5, 9)
