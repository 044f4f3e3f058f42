"""The checks of a plan pass real ones, and catch each way of falsifying them."""

import copy

import pytest
from helpers.plans import (
    faults,
    said,
)

VICTIM = {"member": "Tyranitar", "foe": "Dugtrio"}


def reworded(old, new):
    return lambda claim: claim.update(text=claim["text"].replace(old, new))


def without(kind, words):
    def edit(claim):
        claim["facts"] = [each for each in claim["facts"] if each["kind"] != kind]
        reworded(words, "")(claim)

    return edit


def test_the_checker_finds_no_fault(prepared, scouted, balance, tricky):
    for result in (prepared, scouted, balance, tricky):
        assert len(result.claims) > 15
        assert faults(result.to_dict()) == []


@pytest.mark.parametrize(
    ("kind", "foe", "lie", "fault"),
    [
        ("switch in", "Tyranitar", lambda c: c["about"].update(member="Zapdos"), "not give the"),
        ("switch in", "Tyranitar", reworded("Earthquake", "Rock Slide"), "Earthquake does"),
        ("switch in", "Breloom", without("inflicts", "Spore can"), "does not warn of Spore"),
        (
            "switch in",
            "Dugtrio",
            lambda c: c.update(kind="preserve", about=VICTIM),
            "traps and KOs",
        ),
        ("opening", "Tyranitar", reworded("Swampert", "Magneton"), "Magneton does not switch in"),
        ("opening", "Tyranitar", reworded("299", "328"), "no fact gives 328"),
        ("boosted", "Tyranitar", reworded("3HKO", "2HKO"), "it takes 3 hits"),
    ],
)
def test_the_checker_catches_a_falsified_claim(prepared, kind, foe, lie, fault):
    fields = copy.deepcopy(prepared.to_dict())
    lie(said(fields, kind, foe=foe)[0])
    assert any(fault in each for each in faults(fields))


@pytest.mark.parametrize(
    ("kind", "lie", "fault"),
    [
        ("opening", reworded(" after Intimidate", ""), "is after Intimidate"),
        ("win condition", reworded("%)", "% after Intimidate)"), "changes none of its figures"),
        ("win condition", lambda c: c["facts"][0].update(times=3, played=5), "not lopsided"),
        ("sand", reworded("Suicune and ", ""), "wrong about Suicune's Leftovers"),
        ("spin", without("hit", ", unless their Gengar blocks that"), "whether Gengar blocks"),
        ("boosted", reworded(", with sand cancelling Leftovers", ""), "Leftovers or sand"),
    ],
)
def test_the_checker_catches_a_missing_or_false_caveat(balance, kind, lie, fault):
    fields = copy.deepcopy(balance.to_dict())
    lie(said(fields, kind)[0])
    assert any(fault in each for each in faults(fields))


@pytest.mark.parametrize(
    ("kind", "foe", "lie", "fault"),
    [
        ("check", "Metagross", lambda c: c.update(kind="risky switch"), "KO it on the way in"),
        (
            "check",
            "Metagross",
            reworded(" explodes", " flees"),
            "wrong about Metagross's Explosion",
        ),
        ("revenge", "Metagross", reworded("Explosion", "blast"), "does not warn of Explosion"),
        ("revenge", "Metagross", lambda c: c["about"].update(foe="Linoone"), "may KO it first"),
        ("switch in", "Skarmory", reworded("can take its", "is"), "whether Thief takes its item"),
        ("switch in", "Linoone", reworded("above ", "above 1% and not "), "1% is not enough"),
        ("other lead", "Heracross", lambda c: c["facts"].reverse(), "the lead does not lose"),
    ],
)
def test_the_checker_catches_advice_that_a_known_move_beats(tricky, kind, foe, lie, fault):
    fields = copy.deepcopy(tricky.to_dict())
    fields["plans"][0]["claims"] = said(fields, kind, "opening", foe=foe)
    for claim in said(fields, kind):
        lie(claim)
    assert any(fault in each for each in faults(fields))


@pytest.mark.parametrize(("table", "key"), [("damage", "high"), ("speeds", "speed")])
def test_the_checker_catches_a_falsified_table(prepared, table, key):
    fields = copy.deepcopy(prepared.to_dict())
    fields["plans"][0][table][0][key] += 1
    assert len(faults(fields)) == 1


def test_the_checker_catches_spikes_on_a_foe_that_flies(prepared):
    fields = copy.deepcopy(prepared.to_dict())
    [moltres] = (foe for foe in fields["plans"][0]["foes"] if foe["species"] == "Moltres")
    said(fields, "spikes")[0]["facts"][1]["paste"] = moltres["paste"]
    assert any("hurt_by:spikes is False" in each for each in faults(fields))
