"""The commands: what they print and where, what they write, and how they exit."""

import io
import os
import re
import sys

import pytest
from helpers.processes import BOTS, CRUCIBLE, finished
from helpers.tiny import ILLEGAL, JYNX, KARP, MAGNET, MOLE, backup, write

import crucible
from crucible.run.checks import concurrency
from crucible.util.files import cache_dir

CACHE = cache_dir()  # Before any test moves the home folder.
PLAIN_EVAL = ("eval", "--gauntlet=field.txt", "--battles=2")
EVAL = (*PLAIN_EVAL, "--arena=engine", "--pilot=rules")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def run(command, tmp_path):
    """The command, in a folder with a few files."""
    write(tmp_path / "mole.txt", MOLE)
    write(tmp_path / "karp.txt", KARP)
    write(tmp_path / "field.txt", backup({"Steel/magnet": MAGNET, "Ice/jynx": JYNX}))
    return command


def test_eval_ranks_on_stdout_reports_on_stderr_and_saves_what_the_library_returns(run):
    done = run(*PLAIN_EVAL, "karp.txt", "mole.txt", "--seed=7")
    assert done.status == 0
    assert re.search(r"1 +mole +\d+\.\d% +\d+\.\d% to .* 4\n2 +karp +0\.0%", done.out)
    assert re.search(r"Steel +100\.0%.*\n +magnet +100\.0%", done.out)
    assert done.err.endswith("8 of 8 battles\nSaved poke-crucible-results.json\n")
    expected = crucible.evaluate(["karp.txt", "mole.txt"], gauntlet="field.txt", battles=2, seed=7)
    assert crucible.load("poke-crucible-results.json") == expected


def test_many_teams_are_broken_down_by_archetype_alone(run):
    done = run(*EVAL, "--battles=1", stdin=io.StringIO(backup(dict.fromkeys("abcde", KARP))))
    assert re.search(r"Wins by Archetype +Steel +Ice *\na +0% +0%", done.out)
    assert "magnet" not in done.out


def test_progress_gives_the_time_left(run, monkeypatch):
    for pause in ("LINES", "LOOKS"):
        monkeypatch.setattr(f"crucible.cli.progress._SECONDS_BETWEEN_{pause}", -1)
    done = run(*EVAL, "mole.txt", "--battles=4")
    assert re.search(r"^7 of 8 battles, (\d+ min )?\d+ s left$", done.err, re.MULTILINE)


def test_progress_is_a_bar_on_a_terminal(run, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    run(*EVAL, "mole.txt")
    assert re.search(r"━.* 4 of 4 battles", screen.getvalue())


def test_refused_input_exits_1_and_the_rest_is_done(run):
    done = run(*EVAL, "mole.txt", "-", "--out=new/r.json", stdin=io.StringIO(ILLEGAL))
    assert done.status == 1
    assert re.search(r"Left out \(1\):\n +stdin\n +Mewtwo .*banned", done.out)
    assert list(crucible.load("new/r.json").strength["team"]) == ["mole"]


def test_a_run_that_ranks_nobody_leaves_an_earlier_result_alone(run, tmp_path):
    out, illegal = tmp_path / "poke-crucible-results.json", write(tmp_path / "typo.txt", ILLEGAL)
    assert (run(*EVAL, illegal).status, [*crucible.load(out).errors]) == (1, ["typo"])
    run(*EVAL, "mole.txt")
    done = run(*EVAL, illegal)
    assert (done.status, "left as it was" in done.err, "typo" in done.out) == (1, True, True)
    assert [*crucible.load(out).strength["team"]] == ["mole"]


def test_a_failed_battle_exits_1(run):
    done = run(*PLAIN_EVAL, "mole.txt", f"--pilot={BOTS}:Raiser", "--pilot-arg=at=jynx")
    assert done.status == 1
    assert re.search(r"not counted: 2\n +2 x .*out of ideas", done.out)


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_stdin_is_read_when_no_file_is_given_with_a_hint_on_a_terminal(run, stream):
    done = run(*EVAL, stdin=stream(MOLE))
    assert done.status == 0
    assert re.search(r"1 +stdin", done.out)
    assert ("Paste a Team" in done.err) == (stream is Terminal)


def test_duel_gives_each_pilot_its_arguments_and_reports_by_side(run):
    picky, raiser = f"{BOTS}:Picky", f"{BOTS}:Raiser"
    arguments = ["--pilot-arg=move=1", "--opponent-arg=at=dugtrio"]
    done = run("duel", picky, raiser, "mole.txt", "--total=2", *arguments)
    assert done.status == 0
    assert "bots.py:Picky(move=1) won 100.0% of 2 battles" in done.out
    assert re.search(r"Raiser\(at='dugtrio'\) +0 +2 +0", done.out)
    assert crucible.load("poke-crucible-duel.json").win_rate == 1


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["eval", "absent.txt"], 1, "no such file"),
        (["eval"], 1, "No Team was found"),
        (["eval", "mole.txt", "--gauntlet-version=g7"], 1, "The Gauntlets are g1, g2"),
        (["eval", "mole.txt", "--out=."], 1, "it is a folder"),
        (["eval", "mole.txt", "--out=karp.txt/r.json"], 1, "Not a directory"),
        (["eval", "mole.txt", "--replays=karp.txt"], 1, "Not a directory"),
        (["duel", "rules", "rules", "mole.txt", "--out=karp.txt/r.json"], 1, "Cannot write"),
        (["eval", "mole.txt", "--out=./mole.txt"], 2, "would overwrite an input"),
        (["eval", "mole.txt", "--out=~/mole.txt"], 2, "would overwrite an input"),
        (["eval", "mole.txt", "--battles=0"], 2, "battles must be"),
        (["eval", "mole.txt", "--mode=swiss"], 2, "round-robin"),
        (["eval", "mole.txt", "--pilot-arg=depth"], 2, "depth=3"),
        (["duel", "rules", "mole.txt", "karp.txt"], 2, "no Pilot called 'mole.txt'"),
    ],
)
def test_a_mistake_is_explained_before_any_battle(
    run, words, status, message, monkeypatch, tmp_path
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("CRUCIBLE_CACHE_DIR", str(CACHE))
    done = run(*words)
    assert (done.status, done.out) == (status, "")
    assert message in done.err
    assert not re.search(r"0 of \S+ battles", done.err)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["field.txt", "karp.txt", "mole.txt"]


def test_concurrency_is_the_option_then_the_environment_then_the_cores(run, monkeypatch):
    monkeypatch.setenv("POKE_CONCURRENCY", "many")
    assert "POKE_CONCURRENCY must be" in run(*EVAL, "mole.txt").err
    assert run(*EVAL, "mole.txt", "--concurrency=1").status == 0
    monkeypatch.setenv("POKE_CONCURRENCY", "5")
    assert concurrency(None) == 5
    monkeypatch.delenv("POKE_CONCURRENCY")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)
    monkeypatch.setattr("pathlib.Path.read_text", lambda *_, **__: "max 100000")
    assert concurrency(None) == 3
    monkeypatch.setattr("pathlib.Path.read_text", lambda *_, **__: "150000 100000")
    assert concurrency(None) == 2


def test_markup_and_escape_sequences_in_names_stay_text(run):
    teams = {"[bold]x[red] :smile:": MOLE, "a\x1b[2Jb\x07": KARP, "[blink]c\x1b]0;t\x07": ILLEGAL}
    done = run(*EVAL, "--seed=[/oops]", stdin=io.StringIO(backup(teams)))
    for text in ("[bold]x[red] :smile:", "[blink]c", "seed [/oops]"):
        assert text in done.out
    assert not {"\x1b", "\x07"} & set(done.out + done.err)


def test_help_imports_nothing_heavy():
    status, out, err = finished([CRUCIBLE[0], "-X", "importtime", *CRUCIBLE[1:], "--help"])
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert status == 0
    assert {"eval", "duel", "gauntlet", "doctor"} <= set(out.split())
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "poke_env", "pydantic", "statsmodels", "rich"}


def test_version(run):
    assert run("--version").out == f"crucible {crucible.__version__}\n"
