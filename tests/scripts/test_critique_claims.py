"""The checks of a critique pass a real one, and catch each way of falsifying it."""

import copy
import json

import pytest
from helpers.paths import EXAMPLES

import crucible
from scripts.validate import flaws
from scripts.validate.claims.checking import CHECKS, Tally, claims_in

pytestmark = pytest.mark.usefixtures("compiled")

[TEAM] = crucible.read_teams(EXAMPLES / "tss.txt")
FLAW = next(flaws.no_item(TEAM, 0))


@pytest.fixture(scope="module")
def original():
    options = {"gauntlet": "g1", "pilot": "rules", "battles": 4, "max_battles": 700}
    return crucible.critique(FLAW.team, llm=False, concurrency=1, **options).to_dict()


@pytest.fixture
def critique(original):
    return copy.deepcopy(original)


def faults(critique):
    tally = Tally()
    tally.add(critique, CHECKS["critique"])
    return "\n".join(tally.faults)


def first(critique, kind):
    return next(each for each in claims_in(critique) if each["kind"] == kind)


def a_wrong_count(critique):
    first(critique, "attrition")["facts"][-1]["count"] += 1


def a_wrong_trait(critique):
    first(critique, "no_item")["facts"][0]["value"] = "Leftovers"


def another_sentences_facts(critique):
    first(critique, "threatens")["kind"] = "walled"


def a_figure_by_the_wrong_name(critique):
    said = first(critique, "threatens")
    foe = said["text"].removeprefix("It threatens ").partition(" (")[0]
    said["text"] = said["text"].replace(foe, "Snorlax" if foe != "Snorlax" else "Celebi", 1)


def a_set_that_nobody_has(critique):
    fact = first(critique, "jobs")["facts"][0]
    fact["paste"] = fact["paste"].replace("Skarmory", "Forretress")


def a_gain_told_as_a_loss(critique):
    fix = next(each for each in critique["fixes"] if each["reasons"])
    fix["reasons"], fix["losses"] = [], fix["reasons"]


def a_fix_under_what_it_does_not_help(critique):
    fix = critique["fixes"][0]
    fix |= {"verdict": "better", "helps_against": []}
    critique["weaknesses"][fix["weakness"]] |= {"kind": "type", "part": "Water"}


def a_low_roll_called_half(critique):
    said = next(each for each in claims_in(critique) if each["kind"] in ("broken", "threatens"))
    hit = said["facts"][0]
    hit["low"] = hit["max_hp"] // 3
    span = f"{100 * hit['low'] // hit['max_hp']}-{100 * hit['high'] // hit['max_hp']}%"
    said |= {"kind": "broken", "text": f"It does half or more ({span}).", "facts": [hit]}


def a_hit_called_an_explosion(critique):
    first(critique, "threatens")["kind"] = "explodes"


def a_win_called_a_toss_up(critique):
    first(critique, "switches_in")["kind"] = "toss_up"


def a_boost_passed_over(critique):
    said = first(critique, "switches_in")
    said["text"] = said["text"].replace("unboosted ", "")
    for duel in (fact for fact in said["facts"] if fact["kind"] == "duel"):
        duel["attacker"]["boosts"] = {"atk": 1, "spa": 1}


def a_hard_hit_called_outhealed(critique):
    first(critique, "threatens")["kind"] = "outhealed"


def twin_fixes(critique):
    fix = copy.deepcopy(critique["fixes"][0])
    lines = fix["paste"].strip().split("\n")
    critique["fixes"].append(fix | {"paste": "\n".join([*lines[:-2], lines[-1], lines[-2]])})


def test_a_real_critique_has_no_fault(critique):
    assert faults(critique) == ""


@pytest.mark.parametrize(
    ("falsify", "fault"),
    [
        (a_wrong_count, "the evidence has"),
        (a_wrong_trait, "its item is"),
        (another_sentences_facts, "does not follow"),
        (a_figure_by_the_wrong_name, "no fact gives"),
        (a_set_that_nobody_has, "no Team here has that Forretress"),
        (a_gain_told_as_a_loss, "does not follow"),
        (a_fix_under_what_it_does_not_help, "not measured to help"),
        (a_low_roll_called_half, "does not follow"),
        (a_hit_called_an_explosion, "does not follow"),
        (a_win_called_a_toss_up, "does not follow"),
        (a_boost_passed_over, "does not follow"),
        (a_hard_hit_called_outhealed, "does not follow"),
        (twin_fixes, "only in the order"),
    ],
)
def test_a_falsified_critique_is_caught(critique, falsify, fault):
    falsify(critique)
    assert fault in faults(critique)


def test_a_trial_that_did_not_gain_still_says_what_it_does(critique, tmp_path):
    fix = next(each for each in critique["fixes"] if each["reasons"])
    fix |= {"verdict": "undecided", "difference": 0.0, "ci_low": -0.1, "ci_high": 0.1}
    (path := tmp_path / "critique.json").write_text(json.dumps(critique))
    assert f"The idea: {fix['reasons'][0]['text']}" in repr(crucible.load(path))


def test_a_planted_flaw_is_explained_only_if_a_reason_names_it(critique):
    assert flaws.finding(critique, FLAW)[:2] == (True, True)
    first(critique, "no_item")["text"] = "It could do better."
    assert flaws.finding(critique, FLAW)[:2] == (True, False)
    critique["weaknesses"] = []
    assert flaws.finding(critique, FLAW)[:2] == (False, False)
