"""Another thread can follow a run through its handle, and cancel it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import bots
from helpers.paths import EXAMPLES
from helpers.processes import DEADLINE, wait_until
from helpers.tiny import CHAMP, ILLEGAL, JYNX, MAGNET, MOLE

import crucible

QUICK = {"pilot": "rules", "arena": "engine", "concurrency": 1}


def cancelling_at(count, handle):
    return lambda finished, _: finished == count and handle.cancel()


def test_it_has_the_progress_and_the_notes_and_the_logger_has_none(field, caplog):
    heard = []
    handle = crucible.RunHandle(on_note=heard.append)
    teams, gauntlet = {"champ": CHAMP, "banned": ILLEGAL}, field({"magnet": MAGNET})
    crucible.evaluate(teams, gauntlet=gauntlet, battles=6, handle=handle, **QUICK)
    assert handle.progress == (6, 6)
    assert "Left out, for the reasons given with the result: banned" in handle.notes
    assert (heard, caplog.text) == (handle.notes, "")


def test_runs_at_once_each_keep_their_own_notes(field):
    gauntlet, handles = field({"magnet": MAGNET}), {name: crucible.RunHandle() for name in "ab"}

    def evaluate(name):
        teams = {"champ": CHAMP, f"banned {name}": ILLEGAL}
        crucible.evaluate(teams, gauntlet=gauntlet, battles=2, handle=handles[name], **QUICK)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(evaluate, handles))
    for name, handle in handles.items():
        assert [note[-8:] for note in handle.notes if "Left out" in note] == [f"banned {name}"]


def test_a_cancelled_run_goes_on_to_the_same_result(field):
    options = {"gauntlet": field({"magnet": MAGNET}), "battles": 40, **QUICK}
    whole, handle = crucible.evaluate(CHAMP, **options), crucible.RunHandle()
    with pytest.raises(crucible.CancelledError):
        crucible.evaluate(CHAMP, handle=handle, progress=cancelling_at(15, handle), **options)
    assert handle.progress == (15, 40)
    handle.cancel()  # Too late for that run, and not meant for the next.
    assert crucible.evaluate(CHAMP, handle=handle, **options) == whole
    assert any("Going on" in note for note in handle.notes)


def test_a_run_is_cancelled_while_a_pilot_is_stuck():
    handle, options = crucible.RunHandle(), {"total": 2, "concurrency": 1, "move_timeout": 3600}
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(crucible.duel, bots.Stuck, "rules", MOLE, handle=handle, **options)
        wait_until(lambda: handle.progress == (0, 2) or call.done())
        handle.cancel()
        assert isinstance(call.exception(DEADLINE), crucible.CancelledError)


def test_a_duel_is_cancelled_while_a_model_is_thinking():
    handle, release = crucible.RunHandle(), threading.Event()

    def slow(menu):
        handle.cancel()
        release.wait(DEADLINE)

    with pytest.raises(crucible.CancelledError):
        crucible.duel(slow, "rules", CHAMP + JYNX, total=2, arena="engine", handle=handle)
    release.set()


def test_the_league_is_cancelled():
    handle = crucible.RunHandle()
    with pytest.raises(crucible.CancelledError):
        crucible.league.run(
            "random", seeds=8, concurrency=1, handle=handle, progress=cancelling_at(2, handle)
        )
    assert handle.progress == (2, 8)


def test_a_cancelled_design_measures_its_best_so_far(field, compiled):
    handle, gauntlet = crucible.RunHandle(), field({"magnet": MAGNET, "mole": MOLE})
    options = {"population": 2, "battles": 2, "max_battles": 400, "llm": False, **QUICK}
    design = crucible.design(
        EXAMPLES / "tss.txt",
        gauntlet=gauntlet,
        handle=handle,
        on_generation=lambda _: handle.cancel(),
        **options,
    )
    assert design.to_dict()["interrupted"]
    assert len(design.generations) == 1
    assert design.teams["strength"].notna().all()


def test_anything_else_is_refused_as_a_handle():
    with pytest.raises(crucible.UsageError, match="RunHandle"):
        crucible.evaluate(CHAMP, handle="mine")
