"""`league study`: its file, its seal, and its verdicts."""

import codecs
import contextlib
import math
import shutil

import numpy as np
import pytest
from helpers.model_clients import isolate
from helpers.paths import EXAMPLES
from helpers.tiers import fuzzed, slow
from helpers.tiny import write
from hypothesis import strategies as st
from scipy import stats

import crucible
from crucible import league
from crucible.league.study_file import read_plan
from crucible.stats.contrasts import contrast

STUDY = """\
title = "Bags"
seeds = 6
models = ["random", "max-damage"]

[setups.full]
[setups.empty]
bag = {}

[[predictions]]
claim = "Attacking beats chance."
measure = "battles_won"
model = ["max-damage", "random"]
setup = "full"
above = 0

[[predictions]]
claim = "Chance never wastes an item."
measure = "items_at_half"
model = "random"
setup = "full"
below = 1

[[predictions]]
claim = "The bag narrows the gap."
measure = "hp_lost_a_decision"
model = ["max-damage", "random"]
setup = ["full", "empty"]
above = 0.1
below = 0.2
"""
BRIEF = STUDY.replace("seeds = 6", "seeds = 2")  # For when no verdict matters.


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def study(tmp_path):
    return lambda text=STUDY, **options: league.study(
        write(tmp_path / "bags.toml", text), concurrency=1, **options
    )


def test_predictions_are_judged_by_paired_intervals(study):
    result = study(STUDY.replace("above = 0.1\nbelow = 0.2", "above = 0"))
    held, failed, _ = result.predictions.itertuples()
    wins = result.runs.pivot(index="seed", columns=["model", "setup"], values="battles_won")
    paired = stats.ttest_rel(wins["max-damage", "full"], wins["random", "full"])
    assert (held.ci_low, held.ci_high) == pytest.approx(paired.confidence_interval(0.9), abs=1e-5)
    assert (held.verdict, failed.verdict, result.edits) == ("held", "failed", [])

    both = result.exploratory.query("measure == 'battles_won'").iloc[-1]
    gaps = wins["random"] - wins["max-damage"]
    assert (both["models"], both["setups"]) == (["random", "max-damage"], ["empty", "full"])
    expected = stats.ttest_rel(gaps["empty"], gaps["full"]).confidence_interval(0.9)
    assert (both["ci_low"], both["ci_high"]) == pytest.approx(expected, abs=1e-5)


def test_what_was_predicted_is_not_also_exploratory(study):
    explored = study(BRIEF).exploratory.query("measure == 'battles_won'")
    assert [setups for setups in explored["setups"] if len(setups) == 1] == [["empty"]]


def test_an_undecided_prediction_says_how_many_seeds_it_needs(study):
    value = study().predictions["value"][0]
    row = study(STUDY.replace("above = 0\n", f"above = {value - 0.2}\n")).predictions.iloc[-1]
    assert (row["verdict"], row["seeds_needed"] > 6) == ("undecided", True)


def test_that_many_seeds_settle_it_about_four_times_in_five():
    draws = np.random.default_rng(0)
    pilot = draws.normal(size=10)
    pilot = 0.3 + (pilot - pilot.mean()) / pilot.std(ddof=1)
    needed = contrast([(1, [(each, 1) for each in pilot])]).count_to_clear(0, 0.9)
    studies = draws.normal(0.3, 1, (1000, needed))
    lows = [contrast([(1, [(x, 1) for x in each])]).interval(0.9)[0] for each in studies]
    assert np.mean(np.array(lows) > 0) == pytest.approx(0.8, abs=0.04)


def test_the_interval_of_a_difference_of_ratios_covers_nine_times_in_ten():
    draws, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        luck, terms = draws.normal(0, 2, 10), []
        for sign, rate in ((1, 14), (-1, 9)):
            decisions = draws.integers(15, 60, 10)
            lost = decisions * (rate + luck + draws.normal(0, 3, 10))
            terms.append((sign, [*zip(lost, decisions, strict=True)]))
        low, high = contrast(terms).interval(0.9)
        covered += low < 5 < high
    assert covered / 1000 == pytest.approx(0.9, abs=0.03)


def test_seeds_that_all_agree_still_leave_room_for_those_that_would_not():
    never = contrast([(1, [(0, 1)] * 6)], 1)
    assert never.interval(0.9) == pytest.approx((0, 0.31), abs=0.005)
    assert never.count_to_clear(0.01, 0.9) == 268
    assert contrast([(1, [(0, 1)] * 268)], 1).interval(0.9)[1] < 0.01
    level = contrast([(1, [(2, 1)] * 6), (-1, [(2, 1)] * 6)], 5)
    assert level.interval(0.9) == pytest.approx((-1.55, 1.55), abs=0.005)


@pytest.mark.slow
def test_the_seal_covers_a_models_code_and_outlasts_its_name(study, tmp_path):
    text = STUDY.replace('"max-damage"', '"mine.py:pick"')
    write(tmp_path / "mine.py", "def pick(menu): return menu.options[0]")
    study(text)
    write(tmp_path / "mine.py", "def pick(menu): return menu.options[-1]")
    edited = study(text)
    assert edited.edits == ['The model "mine.py:pick" was changed.']
    assert [*edited.predictions["exploratory"]] == [True, False, True]
    assert [*study().predictions["verdict"][:3]] == ["undecided", "failed", "undecided"]


def test_a_study_that_lacks_a_key_is_not_sealed(study, tmp_path):
    with pytest.raises(crucible.ModelError, match="TYPESAFE_API_KEY"):
        study(STUDY.replace('"max-damage"', '"typesafe:jev-latest"'))
    assert not [*tmp_path.glob("*.seal")]


def test_instructions_may_be_a_file_beside_the_study(tmp_path):
    write(tmp_path / "my rules.txt", "Never heal.\n")
    path = write(tmp_path / "s.toml", STUDY.replace("bag = {}", 'instructions = "my rules.txt"'))
    assert read_plan(path).setups[1].instructions == "Never heal."


def test_the_seal_is_written_before_the_first_run(study, tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(BRIEF, progress=stop)
    assert study(BRIEF.replace("below = 1", "below = 20")).edits


def test_an_edited_prediction_is_reported_and_the_sealed_one_is_still_judged(study):
    first, edited = study(), study(STUDY.replace("below = 1", "below = 20"))
    assert edited.seal == first.seal
    assert edited.edits == ['The prediction "Chance never wastes an item." was changed.']
    rows = edited.predictions.query("measure == 'items_at_half'")
    assert [*zip(rows["verdict"], rows["exploratory"], strict=True)] == [
        ("failed", False),
        ("held", True),
    ]


@pytest.mark.parametrize(
    ("old", "new", "edit", "exploratory"),
    [
        ('"Bags"', '"Bags, again"  # Tidied.', None, [False] * 3),
        ("seeds = 2", "seeds = 3", "seeds went from 2 to 3", [True] * 3),
        ("bag = {}", "bag = 'Potion'", 'set-up "empty" was changed', [False, False, True]),
        (STUDY[STUDY.rindex("[[") :], "", '"The bag narrows the gap." was removed', [False] * 3),
    ],
)
def test_other_edits(study, old, new, edit, exploratory):
    study(BRIEF)
    result = study(BRIEF.replace(old, new))
    assert [edit in each for each in result.edits] == ([True] if edit else [])
    assert [*result.predictions["exploratory"]] == exploratory


def test_an_edited_seal_is_refused(study, tmp_path):
    study(BRIEF)
    seal = tmp_path / "bags.toml.seal"
    seal.write_text(seal.read_text().replace('"below": 1.0', '"below": 20.0'))
    with pytest.raises(crucible.InputError, match="is damaged or was edited"):
        study(BRIEF)


@pytest.mark.slow
def test_a_study_resumes_and_gives_no_verdict_until_it_has_finished(study, tmp_path):
    calls = tmp_path / "calls"
    write(
        tmp_path / "mine.py",
        f"""
from pathlib import Path
def first(menu):
    with Path({str(calls)!r}).open("a") as calls:
        calls.write(".")
        if calls.tell() == 150:
            raise OSError("The power went.")
    return menu.options[0]
""",
    )
    text = STUDY.replace('"max-damage"', '"mine.py:first"')
    stopped = study(text)
    assert "The power went" in stopped.errors["mine.py:first"][0]
    assert "undecided" in [*stopped.predictions["verdict"]]
    resumed = study(text)
    assert not resumed.errors
    assert len(calls.read_text()) == resumed.runs.query("model != 'random'")["decisions"].sum() + 1


@pytest.mark.parametrize("name", ["threat-notes", slow("small-bag"), slow("count-or-line")])
def test_the_examples_run_with_no_key(command, tmp_path, name):
    shutil.copytree(
        EXAMPLES / "league", tmp_path / "league", ignore=shutil.ignore_patterns("*.seal")
    )
    file = tmp_path / "league" / f"{name}.toml"
    write(file, file.read_text("utf-8").replace("seeds = 40", "seeds = 3"))
    done = command("league", "study", file)
    assert done.status == 0
    for row in crucible.load("poke-crucible-study.json").predictions.itertuples():
        assert f"{row.verdict.capitalize()}: {row.claim}" in done.out
        assert math.isfinite(row.value)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + STUDY.replace("\n", "\r\n").encode(),
        STUDY.encode("utf-16"),
        f"```toml\n{STUDY}```\n".encode(),
        STUDY.replace('"Bags"', "\u201cBags\u201d").encode("cp1252"),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "saved.toml").write_bytes(saved)
    assert read_plan(tmp_path / "saved.toml") == read_plan(write(tmp_path / "clean.toml", STUDY))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds = 6", "seeds 6", "is not TOML.*line 2"),
        ("seeds = 6", "seedz = 6", "no such key. Did you mean seeds?"),
        ("seeds = 6", "seeds = 9000", "36,000 runs"),
        ("bag = {}", "threat_note = true", "Did you mean threat_notes?"),
        ("bag = {}", "bag = { Potin = 1 }", "Did you mean Potion?"),
        ("bag = {}", "party = 'absent.txt'", "absent.txt"),
        ('"battles_won"', '"battles won"', "predictions.1.*Did you mean battles_won?"),
        ("above = 0\n", "", "it has no rule"),
        ("below = 1", "below = -1", "runs from 0"),
        ('"items_at_half"', '"item_share"\nabove = -50', "write 50% as 0.5"),
        ("bag = {}", "bag = 'Potion=-1'", "An item is written as"),
        ("below = 0.2", "below = 0", "Swap them"),
        ('model = "random"', 'model = "rules"', 'no model "rules"'),
        ('model = "random"\n', "", "names no model"),
        ('"random", "max-damage"]\n\n', '"random", "max-damage", "gpt"]\n\n', "is not a model"),
    ],
)
def test_a_bad_file_is_refused_with_the_fix_and_is_not_sealed(study, tmp_path, old, new, message):
    with pytest.raises(crucible.CrucibleError, match=message):
        study(STUDY.replace(old, new))
    assert not [*tmp_path.glob("*.seal")]


_VALUES = st.sampled_from(
    ["0", "-1", "nan", "1e999", "true", '""', '"\\u0000"', "[]", "[[]]", "{}", "[{}]", "1979-05-27"]
)


@fuzzed(
    50,
    300,
    edits=st.lists(st.tuples(st.integers(0, 29), _VALUES | st.text(max_size=8)), max_size=3),
    extra=st.sampled_from(["party", "bag", "style", "instructions", "threat_notes"]),
    tail=st.sampled_from([b"", b"", b"", b"\xff\xfe", b"\x00"]),
)
def test_any_file_gives_a_plan_or_one_of_our_errors(tmp_path_factory, edits, extra, tail):
    lines = STUDY.replace("bag = {}", f"{extra} = {{}}").splitlines()
    for at, value in edits:
        key, equals, _ = lines[at % len(lines)].partition("=")
        lines[at % len(lines)] = f"{key}= {value}" if equals else key
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_bytes("\n".join(lines).encode(errors="replace") + tail)
    with contextlib.suppress(crucible.InputError):
        assert read_plan(path).seeds >= 1
