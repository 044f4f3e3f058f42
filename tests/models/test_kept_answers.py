"""Kept answers: the first release's are not paid for again, and none outlasts its model's code."""

import importlib.util
import json
import shutil
import sys
from types import ModuleType

import pytest
from helpers.paths import FIXTURES
from helpers.tiny import write

import crucible
from crucible.models.fingerprint import fingerprint

MODEL = "decider.py:first"
KEPT = " answers were kept from before. --no-cache asks afresh."
CALLS_A_HELPER = """
import its_helper

def pick(menu):
    return menu.options[its_helper.place()]

class Picker:
    def decide(self, menu):
        return pick(menu)
"""
TYPED_IN = """
def place():
    return {helper}

class Picker:
    def decide(self, menu):
        return menu.options[place() + {method}]
"""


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
    for path, summary in before.items():
        now, then = json.loads(path.read_bytes()), json.loads(summary)
        assert now == then | {"totals": then["totals"] | {"truncated": 0}}


def test_the_league_uses_those_whose_menus_are_unchanged(kept, monkeypatch):
    monkeypatch.delenv("NO_ANSWERS")
    handle = crucible.RunHandle()
    crucible.league.run(MODEL, seeds=1, bag="none", handle=handle)
    assert int(handle.notes[0].removesuffix(KEPT)) >= 10


def test_the_leagues_first_version_is_played_back_as_it_was():
    league = crucible.load(FIXTURES / "league-v1.json")
    decisions = league.decisions
    last = decisions.groupby(["model", "seed"]).tail(1)
    for row, options in zip(last.index, last["options"], strict=True):
        assert [option.name for option in league.menu(row).options] == options


@pytest.mark.parametrize("given", ["model.py:pick", "function", "object"])
def test_a_model_is_asked_again_once_a_helper_of_its_has_changed(given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write(tmp_path / "model.py", CALLS_A_HELPER)
    choices = []
    for place in ("0", "0 - 1"):
        write(tmp_path / "its_helper.py", f"def place():\n    return {place}\n")
        for name in ("model", "its_helper"):
            monkeypatch.delitem(sys.modules, name, raising=False)
        module = importlib.import_module("model")
        model = {"function": module.pick, "object": module.Picker()}.get(given, given)
        crucible.bench.evaluate(FIXTURES / "scenarios-v1.json", model)
        summaries = sorted(tmp_path.glob("runs/*/*/*.summary.json"))
        choices.append([[*crucible.load(each).answers["choice"]] for each in summaries])
    assert choices[0] != choices[1]


@pytest.mark.parametrize("edited", ["method", "helper"])
def test_a_class_that_has_no_file_is_another_model_once_it_is_edited(edited, monkeypatch):
    """As in a notebook, or at a prompt."""

    def typed(method=0, helper=0):
        main = sys.modules["__main__"] = ModuleType("__main__")
        exec(TYPED_IN.format(method=method, helper=helper), vars(main))
        return fingerprint(main.Picker())

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    assert typed() == typed() != typed(**{edited: 1})


def test_our_pilots_say_how_to_mend_scenarios_that_have_no_logs(tmp_path):
    with pytest.raises(crucible.ModelError, match="Run `crucible bench scenarios` again"):
        crucible.bench.evaluate(FIXTURES / "scenarios-v1.json", "rules", out=tmp_path)


def test_our_own_pilots_answers_do_not_outlast_its_code(tmp_path, monkeypatch):
    def asked():
        return crucible.bench.preview(scenarios, "random", out=tmp_path).costs["requests"][0]

    scenarios = FIXTURES / "scenarios-v1.json"
    crucible.bench.evaluate(scenarios, "random", out=tmp_path)
    assert asked() == 0
    monkeypatch.setattr("crucible.bench.evaluation.code_digest", lambda: "a later crucible")
    assert asked() == 5
