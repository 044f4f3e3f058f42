"""Whatever stops a run, the same command goes on, and ends with the same bytes."""

import os
import signal
import sys
import time

import pytest
from helpers import bots
from helpers.paths import EXAMPLES
from helpers.processes import CRUCIBLE, DEADLINE, finished, started, wait_until
from helpers.tiers import slow
from helpers.tiny import (
    CHAMP,
    JYNX,
    KARP,
    MAGNET,
    MOLE,
    backup,
    evaluate,
    round_robin,
    stop_at,
    write,
)

import crucible
from crucible.arena import engine, players
from crucible.run import checkpoint

posix = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
TEAMS = {"champ": CHAMP, "jynx": JYNX}
BATTLES = 20_000  # Their checkpoint takes about 170 kB, and their result 430 kB.
LONG = ["eval", "champ.txt", "--gauntlet=magnet.txt", "--arena=engine", "--pilot=rules"]
LONG += [f"--battles={BATTLES}"]


@pytest.fixture
def asked(monkeypatch):
    """How many Battles the arenas were given, call by call."""
    counts = []

    def spy_on(play):
        return lambda battles, *rest: counts.append(len(battles)) or play(battles, *rest)

    for each in (engine, players):
        monkeypatch.setattr(each, "play", spy_on(each.play))
    return counts


@pytest.fixture
def files(tmp_path, monkeypatch, compiled):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POKE_CONCURRENCY", "1")
    write(tmp_path / "champ.txt", CHAMP)
    write(tmp_path / "magnet.txt", MAGNET)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    team, gauntlet = write(folder / "champ.txt", CHAMP), write(folder / "magnet.txt", MAGNET)
    evaluate(team, gauntlet=gauntlet, battles=BATTLES).save(folder / "result.json")
    return (folder / "result.json").read_bytes()


def kept():
    """The bytes of work on disk."""
    return sum(path.stat().st_size for path in checkpoint.folder().rglob("*.jsonl"))


def leftovers():
    return [*checkpoint.folder().iterdir()]


def test_an_evaluation_plays_only_what_is_left(arena, field, asked, caplog):
    options = {"gauntlet": field({"magnet": MAGNET}), "arena": arena, "battles": 8}
    whole, all_of_it = evaluate(TEAMS, **options), sum(asked)
    with pytest.raises(KeyboardInterrupt):
        evaluate(TEAMS, progress=stop_at(10), **options)
    asked.clear()
    assert evaluate(TEAMS, **options | {"concurrency": 2}) == whole
    assert sum(asked) <= all_of_it - 10
    assert "Going on from a run that was stopped" in caplog.text
    assert not leftovers()


@pytest.mark.parametrize(
    "call",
    [
        lambda _, **more: crucible.duel("rules", "random", TEAMS, total=200, **more),
        lambda field, **more: crucible.compare(CHAMP, JYNX, gauntlet=field, pilot="rules", **more),
        lambda field, **more: evaluate(TEAMS, gauntlet=field, battles=900, target_error=3, **more),
    ],
    ids=["duel", "compare", "target error"],
)
def test_other_calls_go_on_too(call, field, asked):
    gauntlet, options = field({"magnet": MAGNET}), {"arena": "engine", "concurrency": 1}
    whole, all_of_it = call(gauntlet, **options), sum(asked)
    with pytest.raises(KeyboardInterrupt):
        call(gauntlet, progress=stop_at(all_of_it // 2), **options)
    asked.clear()
    assert call(gauntlet, **options) == whole
    assert sum(asked) <= all_of_it // 2 + 2


@pytest.mark.slow
def test_a_design_gives_its_best_so_far_and_then_goes_on(field, asked, compiled):
    options = {"gauntlet": field({"magnet": MAGNET, "mole": MOLE}), "llm": False, "concurrency": 1}
    options |= {"population": 2, "generations": 3, "battles": 2, "max_battles": 400}
    options |= {"pilot": "rules"}
    whole, all_of_it = crucible.design(EXAMPLES / "tss.txt", **options), sum(asked)
    stops = [stop_at(40)]

    def once(finished, total):
        if finished >= 40 and stops:
            stops.pop()(finished, total)

    assert crucible.design(EXAMPLES / "tss.txt", progress=once, **options) != whole
    asked.clear()
    assert crucible.design(EXAMPLES / "tss.txt", **options) == whole
    assert sum(asked) <= all_of_it - 40


@pytest.mark.parametrize("change", [{"seed": "other"}, {"pilot": "rules-v1"}, {"resume": False}])
def test_what_is_kept_is_not_used_for_other_battles(change, field, asked):
    options = {"gauntlet": field({"magnet": MAGNET}), "arena": "engine", "battles": 8}
    with pytest.raises(KeyboardInterrupt):
        evaluate(TEAMS, progress=stop_at(10), **options)
    asked.clear()
    evaluate(TEAMS, **options | change)
    assert asked[0] == 16


def test_a_bot_that_was_edited_starts_afresh(tmp_path, asked):
    bot = "from poke_env import RandomPlayer as Bot\nfrom folder import settings\n"
    pilot = f"{write(tmp_path / 'bot.py', bot)}:Bot"
    for depth in (1, 1, 2):
        write(tmp_path / "folder" / "settings.py", f"DEPTH = {depth}")
        with pytest.raises(KeyboardInterrupt):
            crucible.duel(
                pilot, "rules", MOLE, total=6, concurrency=1, progress=stop_at(len(asked) + 1)
            )
    assert asked == [6, 5, 6]


@pytest.mark.slow
def test_a_class_from_a_notebook_starts_afresh_once_what_it_uses_has_changed(asked):
    for depth in (1, 1, 2):

        class Mine(bots.Attacker):
            settings = (depth,)

        with pytest.raises(KeyboardInterrupt):
            crucible.duel(
                Mine, "rules", MOLE, total=6, concurrency=1, progress=stop_at(len(asked) + 1)
            )
    assert asked == [6, 5, 6]


def test_a_critique_of_one_team_leaves_anothers_work_alone(field, caplog):
    both = evaluate(TEAMS, gauntlet=field({"magnet": MAGNET, "mole": MOLE}), arena="engine")
    options = {"llm": False, "max_battles": 400, "concurrency": 1}
    with pytest.raises(KeyboardInterrupt):
        crucible.critique(both, team="champ", progress=stop_at(1), **options)
    crucible.critique(both, team="jynx", **options)
    assert ("Going on" in caplog.text, bool(kept())) == (False, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda work: b"x" * len(work),
        lambda work: work[:40].ljust(len(work), b"x"),
        lambda work: work[:-9],
        lambda work: work[:20] + work[20:30][::-1] + work[30:],
        lambda work: b'\n7\n"text"\n{}\n\xff' + work,
    ],
    ids=["all of it", "past its start", "cut short", "inside a line", "stray lines"],
)
def test_damaged_work_is_played_again(field, damage):
    options = {"gauntlet": field({"magnet": MAGNET}), "arena": "engine", "battles": 8}
    whole = evaluate(TEAMS, **options)
    with pytest.raises(KeyboardInterrupt):
        evaluate(TEAMS, progress=stop_at(10), **options)
    [path] = checkpoint.folder().glob("*/*.jsonl")
    path.write_bytes(damage(path.read_bytes()))
    assert evaluate(TEAMS, **options) == whole


def test_a_run_that_can_keep_nothing_says_so_and_still_ends(field, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("CRUCIBLE_DATA_DIR", str(write(tmp_path / "a file", "")))
    assert len(evaluate(TEAMS, gauntlet=field({"magnet": MAGNET}), arena="engine").battles) == 4
    assert "cannot be resumed" in caplog.text


def test_work_that_nobody_came_back_for_is_dropped(field):
    names = ["earlier-release-1.sqlite", "stale-1/work.jsonl", "recent-1/work.jsonl"]
    earlier, stale, recent = (write(checkpoint.folder() / name, "") for name in names)
    for path in (earlier, stale, stale.parent, recent.parent):
        os.utime(path, (time.time() - 31 * 24 * 3600,) * 2)
    evaluate(TEAMS, gauntlet=field({"magnet": MAGNET}))
    assert leftovers() == [recent.parent]


@pytest.mark.slow
def test_a_pilot_that_never_answers_stops_the_run_soon(field, asked):
    with pytest.raises(crucible.PilotError, match=r"first 2 battles(.|\n)*Stuck took over 0.5"):
        evaluate(TEAMS, gauntlet=field({"m": MAGNET}), pilot=bots.Stuck, move_timeout=0.5)


@pytest.mark.slow
@posix
def test_a_worker_that_is_killed_again_and_again_as_it_starts_is_replaced(tmp_path):
    arguments = {"death": "killed", "times": 3, "marks": tmp_path}
    result = round_robin([MOLE, KARP], pilot=bots.Doomed, pilot_args=arguments)
    assert len([*tmp_path.glob("*.died")]) == 3
    assert (len(result.battles), result.failed.empty) == (2, True)


@posix
@pytest.mark.parametrize(
    ("death", "message"), [("killed", "killed 2 times.*memory"), slow("crashed", "built by itself")]
)
def test_a_pilot_that_is_never_built_stops_the_run(death, message, tmp_path, monkeypatch):
    monkeypatch.setattr("crucible.arena.players.SEATING_KILLS", 2)
    arguments = {"death": death, "times": 4, "marks": tmp_path}
    with pytest.raises(crucible.PilotError, match=message):
        round_robin([MOLE, KARP], pilot=bots.Doomed, pilot_args=arguments)


@posix
@pytest.mark.parametrize("name", [slow("SIGKILL"), "SIGINT"])
@pytest.mark.slow
def test_a_command_goes_on_after_a_signal(name, files, undisturbed, tmp_path, command):
    def hear_ctrl_c():
        """A shell starts its background jobs, perhaps this suite, with Ctrl-C ignored."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with started([*CRUCIBLE, *LONG], preexec_fn=hear_ctrl_c) as process:
        wait_until(lambda: kept() > 15_000)
        process.send_signal(getattr(signal, name))
        said = process.communicate(timeout=DEADLINE)[1]
    assert ("run the same command" in said) == (name == "SIGINT")
    again = command(*LONG)
    assert (again.status, "Going on" in again.err, leftovers()) == (0, True, [])
    assert (tmp_path / "poke-crucible-results.json").read_bytes() == undisturbed


@posix
@pytest.mark.parametrize(
    ("room", "unwritten"),
    [(40_000, ".jsonl"), slow(300_000, "poke-crucible-results.json")],
    ids=["for the work", "for the result"],
)
@pytest.mark.slow
def test_a_command_goes_on_after_there_was_no_room(
    room, unwritten, files, undisturbed, tmp_path, command
):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    status, _, err = finished([*CRUCIBLE, *LONG], preexec_fn=limit)
    assert (status, "Make room" in err, "Traceback" in err) == (1, True, False)
    assert unwritten in err
    again = command(*LONG)
    assert (again.status, "Going on" in again.err) == (0, True)
    assert (tmp_path / "poke-crucible-results.json").read_bytes() == undisturbed


@pytest.mark.slow
def test_the_same_command_twice_at_once(files, undisturbed, tmp_path):
    with started([*CRUCIBLE, *LONG]) as first, started([*CRUCIBLE, *LONG]) as second:
        for each in (first, second):
            each.communicate(timeout=DEADLINE)
    assert (first.returncode, second.returncode, leftovers()) == (0, 0, [])
    assert (tmp_path / "poke-crucible-results.json").read_bytes() == undisturbed


@pytest.mark.parametrize(
    "words",
    [["eval"], ["duel", "rules", "rules"], ["compare", "--leads"], ["critique"], ["design"]],
)
def test_an_out_that_cannot_be_written_fails_before_any_battle(words, command, tmp_path, asked):
    team = write(tmp_path / "team.txt", backup({"pair": CHAMP + JYNX}))
    done = command(*words, team, "--out", team / "result.json")
    assert (done.status, "Cannot write" in done.err, asked) == (1, True, [])
