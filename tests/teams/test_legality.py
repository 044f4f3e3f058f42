"""Showdown rules on legality, and a refusal says how to mend the Team."""

import re

import pytest
from helpers.paths import FIXTURES
from helpers.tiny import member

from crucible.dex.hidden_power import HIDDEN_POWER_TYPES, hidden_power_power, hidden_power_type
from crucible.dex.team import Team
from crucible.teams import check, read

CLEAN = (FIXTURES / "teams" / "clean.txt").read_text("utf-8")


@pytest.fixture
def ruled(server):
    return lambda source: check(read(source), server, "gen3ou")


def test_legal_teams_go_on_and_the_others_are_named(ruled):
    reading = ruled(
        {
            "uber": CLEAN.replace("Zapdos", "Mewtwo"),
            "good": f"A title\n\n{CLEAN}",
            "broken": CLEAN.replace("8 Def", "8 Deff"),
            "empty": Team(name="", members=()),
        }
    )
    assert [team.name for team in reading.teams] == ["good"]
    assert [refusal.team for refusal in reading.refusals] == ["broken", "uber", "empty"]
    assert "Mewtwo is tagged Uber" in str(reading.refusals[1])
    assert "A title" in reading.notes[0]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Skarmory", "Skarmoy"),
        ("Blissey", "Blisey"),
        ("Whirlwind", "Wirlwind"),
        ("Choice Band", "Choise Band"),
        ("Levitate", "Levitat"),
        ("Impish", "Impesh"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion(ruled, right, wrong):
    (refusal,) = ruled(CLEAN.replace(right, wrong)).refusals
    assert f"Did you mean {right}?" in str(refusal)


def test_a_name_like_no_other_gets_no_suggestion(ruled):
    (refusal,) = ruled(CLEAN.replace("Skarmory", "Qqqqzzzz")).refusals
    [problem] = refusal.problems
    assert problem.startswith('The Pokemon "qqqqzzzz" does not exist. See line 10,')


def test_showdowns_nicknames_for_things_work(ruled):
    assert ruled(CLEAN.replace("Tyranitar", "Ttar").replace("Leftovers", "Lefties")) == ruled(CLEAN)


def test_an_empty_move_slot_is_explained(ruled):
    assert "empty slot" in str(ruled(CLEAN.replace("Roar", "(No Move)")).refusals[0])


@pytest.mark.parametrize(
    ("species", "ability", "moves", "is_legal"),
    [
        ("Dugtrio", "Arena Trap", ["Earthquake", "Mud-Slap"], False),
        ("Umbreon", "Synchronize", ["Mean Look", "Mud-Slap"], False),
        ("Dugtrio", "Arena Trap", ["Earthquake"], True),
        ("Umbreon", "Synchronize", ["Toxic", "Mud-Slap"], True),
    ],
)
def test_a_trapper_may_not_lower_accuracy(ruled, species, ability, moves, is_legal):
    """The server shortens this rule's search."""
    reading = ruled(member(species, ability, *moves))
    assert len(reading.teams) == is_legal
    assert all("a trapping move/ability" in str(each) for each in reading.refusals)


def test_hidden_power_with_no_ivs_gets_showdowns(ruled):
    zapdos = ruled(CLEAN.replace("IVs: 2 Atk / 30 Def\n", "")).teams[0].members[3]
    assert (hidden_power_type(zapdos.ivs), hidden_power_power(zapdos.ivs)) == ("Ice", 70)


def test_plain_hidden_power_takes_its_type_from_the_ivs(ruled):
    assert ruled(CLEAN.replace(" [Ice]", "")).teams[0].members[3].hidden_power == "Ice"


def test_hidden_power_ice_with_no_attack_is_told_the_usual_ivs(ruled):
    (refusal,) = ruled(CLEAN.replace("2 Atk / 30 Def", "0 Atk")).refusals
    assert "IVs: 2 Atk / 30 Def would fit." in str(refusal)


@pytest.mark.parametrize("type_name", HIDDEN_POWER_TYPES)
def test_the_ivs_offered_for_a_hidden_power_do_fit(ruled, type_name):
    ivs = "IVs: 0 Atk / 30 SpA" if type_name == "Dragon" else "IVs: 0 Atk"
    paste = f"Magneton\nAbility: Sturdy\nEVs: 252 SpA\n{ivs}\n- Hidden Power [{type_name}]"
    offered = re.search(r"(IVs: .*) would fit", str(ruled(paste).refusals[0]))[1]
    (magneton,) = ruled(paste.replace(ivs, offered)).teams[0].members
    assert hidden_power_power(magneton.ivs) == 70
    assert magneton.ivs.attack <= 3


def test_a_real_backup_has_62_legal_teams_and_8_illegal(ruled, real_data):
    reading = ruled(real_data / "teams" / "backup.txt")
    assert (len(reading.teams), len(reading.refusals), reading.notes) == (62, 8, ())
