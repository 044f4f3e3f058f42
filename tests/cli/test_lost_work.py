"""No command destroys a file or finished work that the user did not mean to lose."""

import os
import re
import time
from pathlib import Path

import pytest
from helpers import bots
from helpers.games import BOLT, PECK, showing, written
from helpers.tiers import slow
from helpers.tiny import CHAMP, JYNX, MAGNET, MOLE, stop_at, write

import crucible
from crucible.run import checkpoint
from crucible.run.keywords import checked_options
from crucible.run.run import Run
from crucible.run.shared_options import RunOptions

QUICK = ["--gauntlet=mole.txt", "--battles=2", "--arena=engine", "--pilot=rules"]
ONE_BROOD = ["--population=2", "--generations=1", "--sparring=0", "--battles=2"]


class StuckAgainstJynx(bots.Attacker):
    def choose_move(self, battle):
        time.sleep(600 * (battle.opponent_active_pokemon.species == "jynx"))
        return super().choose_move(battle)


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


# The default files, and two runs whose results differ.
TWO_RUNS = {
    "eval": (["results.json"], ["eval", *QUICK], ["mole.txt", "jynx.txt"]),
    "review": (["review.json", "review.html"], ["review", "--steps=20"], ["peck.log", "bolt.log"]),
    "scout": (
        ["scouting.json", "scouting.html"],
        ["scout", "--player=Ash"],
        ["jolteon.log", "raikou.log"],
    ),
    "design": (
        ["design.json", "design.txt"],
        ["design", "--gauntlet=mole.txt", "--pilot=rules", "--no-llm", *ONE_BROOD],
        ["--keep=Jynx", "--keep=Machamp"],
    ),
}


@pytest.fixture
def files(tmp_path):
    """Writes the inputs, and gives a function for the contents of what commands have saved."""
    texts = {"mole.txt": MOLE, "jynx.txt": JYNX, "peck.log": written(PECK)}
    texts["bolt.log"] = written(BOLT, winner="Ash")
    texts |= {f"{each.lower()}.log": showing(f"{each}: Thunder") for each in ("Jolteon", "Raikou")}
    for name, text in texts.items():
        write(tmp_path / name, text)
    return lambda: {path.name: path.read_bytes() for path in tmp_path.glob("poke-*")}


@pytest.mark.usefixtures("short_finish")
@pytest.mark.parametrize("name", [slow(each) if each == "design" else each for each in TWO_RUNS])
def test_a_different_result_under_the_default_name_is_set_aside(name, command, files):
    defaults, words, (first, second) = TWO_RUNS[name]
    assert command(*words, first).status == 0
    earlier = files()
    assert {*earlier} == {f"poke-crucible-{each}" for each in defaults}
    done = command(*words, second)
    moved = dict(re.findall(r"The earlier (\S+) was different, and is kept as (\S+)", done.err))
    now = files()
    assert {name: now[kept] for name, kept in moved.items()} == earlier
    assert len({Path(kept).stem for kept in moved.values()}) == 1
    assert all(now[name] != content for name, content in earlier.items())
    if name != "design":  # It is the slowest.
        assert ("earlier" in command(*words, second).err, files()) == (False, now)


def test_results_of_the_same_second_are_all_kept(command, files):
    for seed in "abc":
        command("eval", "mole.txt", *QUICK, f"--seed={seed}")
        os.utime("poke-crucible-results.json", (10**9, 10**9))
    assert sorted(crucible.load(name).seed for name in files()) == ["a", "b", "c"]


def test_what_is_named_in_out_is_overwritten_with_its_page(command, files):
    scout = ["scout", "--player=Ash", "--out=poke-crucible-scouting.json"]
    for log in ("jolteon.log", "raikou.log"):
        command(*scout, log)
    assert [b"Raikou" in content for content in files().values()] == [True, True]
    Path("poke-crucible-scouting.json").unlink()  # Its page is now all that there is of it.
    assert "The earlier poke-crucible-scouting.html" in command(*scout, "jolteon.log").err


def test_a_report_sets_aside_the_page_of_another_result(command, files):
    for team in ("mole.txt", "jynx.txt"):
        command("eval", team, *QUICK, "--out=poke-mine.json")
        done = command("report", "poke-mine.json")
    kept = re.search(r"kept as (\S+)", done.err)[1]
    assert (b"mole wins" in files()[kept], b"jynx wins" in files()["poke-mine.html"]) == (
        True,
        True,
    )


def scanned(monkeypatch, is_held):
    """As on Windows, a rename fails while `is_held` says that a virus scanner has the file open."""

    def guarded(rename):
        def attempt(source, target, **options):
            if is_held(Path(source)):
                raise PermissionError(13, "Access is denied")
            return rename(source, target, **options)

        return attempt

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


def test_a_result_is_saved_once_a_virus_scanner_lets_go(command, files, monkeypatch):
    command("eval", "mole.txt", *QUICK)
    tries = []
    scanned(monkeypatch, lambda path: tries.append(path) or tries.count(path) <= 2)
    assert command("eval", "jynx.txt", *QUICK).status == 0
    assert sorted(crucible.load(name).strength["team"][0] for name in files()) == ["jynx", "mole"]


def test_an_earlier_result_stays_in_place_if_a_write_fails(command, files, monkeypatch):
    command("eval", "mole.txt", *QUICK)
    earlier = files()
    scanned(monkeypatch, lambda path: path.suffix == ".tmp" and path.parent == Path.cwd())
    monkeypatch.setattr(time, "sleep", lambda _: None)
    done = command("eval", "jynx.txt", *QUICK)
    assert (done.status, "Cannot write" in done.err, files()) == (1, True, earlier)


@pytest.mark.slow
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
    usual, asked = (Run(checked_options(RunOptions, concurrency=n)) for n in (None, 9))
    assert (usual.concurrency, usual.showdown_workers, asked.showdown_workers) == (32, 5, 9)
