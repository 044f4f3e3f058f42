"""What a plan advises against each of their Pokémon is never what the game rules out."""

import re

import pytest
from helpers.plans import (
    BALANCE,
    BULKY,
    CHEAP,
    ENTRIES,
    LEFT,
    OURS,
    SANDY,
    SPECIAL,
    STURDY,
    THEIRS,
    TRICKY,
    faults,
    members,
    said,
    text_of,
)
from helpers.tiny import member

import crucible


def test_nothing_switches_into_a_move_that_it_is_weak_to(prepared):
    assert members(prepared, *ENTRIES, foe="Tyranitar") == ["Swampert"]
    assert members(prepared, *ENTRIES, foe="Breloom")[0] == "Gengar"
    assert "Tyranitar" not in members(prepared, *ENTRIES, foe="Breloom")


def test_a_switch_in_comes_with_what_each_move_does_to_it(prepared):
    [entry] = said(prepared.to_dict(), *ENTRIES, foe="Tyranitar")
    foe, swampert = THEIRS.split("\n\n")[0], OURS.split("\n\n")[2]
    answer = crucible.calc(foe, swampert).to_dict()
    assert len(answer["moves"]) == 2
    for row in answer["moves"]:
        low, high = (100 * row["rolls"][at] // answer["defender"]["stats"]["hp"] for at in (0, -1))
        assert f"{low}-{high}% from {row['move']}" in entry["text"]
    [entry] = said(prepared.to_dict(), *ENTRIES, foe="Breloom", member="Gengar")
    assert (
        "nothing from Mach Punch or Sky Uppercut. Spore can put your Gengar to sleep"
        in entry["text"]
    )


def test_what_a_trapper_picks_off_is_a_warning_and_never_its_answer(prepared):
    assert {"Tyranitar", "Magneton"} <= {*members(prepared, "trapped", foe="Dugtrio")}
    answers = members(prepared, *ENTRIES, "preserve", foe="Dugtrio")
    assert "Skarmory" in answers
    assert not {"Tyranitar", "Magneton"} & {*answers}


@pytest.mark.parametrize(
    "foe",
    [
        # Skarmory cannot touch it, and burns to nothing.
        member("Weezing", "Levitate", "Will-O-Wisp", "Pain Split", evs=BULKY),
        # Metagross wins too, but so slowly that all three layers go down.
        member("Skarmory", "Keen Eye", "Spikes", "Toxic", evs=BULKY),
    ],
    ids=["a wall that falls", "a slow win over a Spiker"],
)
def test_taking_no_damage_does_not_make_a_switch_in(foe):
    ours = (
        member("Skarmory @ Leftovers", "Keen Eye", "Spikes", "Protect", evs=BULKY)
        + member("Metagross @ Leftovers", "Clear Body", "Rock Slide")
        + member("Moltres", "Pressure", "Flamethrower", evs=SPECIAL)
    )
    result = crucible.prepare(ours, against=foe, max_battles=50, **CHEAP)
    assert members(result, *ENTRIES)[0] == "Moltres"
    assert "Skarmory" not in members(result, "switch in", "risky switch")


def test_a_wall_that_only_runs_out_of_pp_is_still_the_switch_in():
    moves = "Seismic Toss", "Counter", "Thunder Wave", "Soft-Boiled"
    ours = member(f"Blissey {LEFT}", "Natural Cure", *moves, evs=BULKY)
    ours += member("Tyranitar", "Sand Stream", "Earthquake")
    zapdos = member(f"Zapdos {LEFT}", "Pressure", "Thunderbolt", "Rest", evs="252 HP / 252 SpD")
    result = crucible.prepare(ours, against=zapdos, max_battles=50, **CHEAP)
    assert members(result, "switch in") == ["Blissey"]


def test_their_spikes_and_sand_are_planned_for(balance):
    assert text_of(balance, "spin", foe="Skarmory") == (
        "Claydol can clear its Spikes with Rapid Spin, unless their Gengar blocks that."
    )
    assert text_of(balance, "sand").endswith("Leftovers of your Suicune and Celebi.")
    assert "with sand cancelling Leftovers" in text_of(balance, "boosted", foe="Tyranitar")


def test_a_revenge_that_may_not_ko_says_from_when_and_what_comes_back():
    [magneton] = (each for each in BALANCE.split("\n\n") if "Magneton" in each)
    alone = crucible.prepare(magneton, against=SANDY, max_battles=50, **CHEAP)
    text = text_of(alone, "revenge", foe="Swampert", member="Magneton")
    assert re.search(r"does (\d+)-\d+%\. That is a sure KO only from \1% or less", text)
    assert "If it survives, its Earthquake does" in text


def test_no_revenge_is_risked_on_a_foe_that_the_switch_in_beats(balance):
    assert "wins" in text_of(balance, "switch in", foe="Swampert")
    assert "Magneton" not in members(balance, "revenge", foe="Swampert")


def test_a_revenge_that_may_ko_gives_the_chance(balance, prepared, tricky):
    text = " ".join(text_of(each, "revenge") for each in (balance, prepared, tricky))
    close = re.findall(r"outspeeds it, [^.]* does \d\d-1\d\d%(.{7})", text)
    assert close
    assert all(each.startswith(", a KO ") for each in close)


def test_nothing_revenges_a_foe_whose_boosted_priority_kos_it_first(tricky):
    assert not members(tricky, "revenge", foe="Linoone")


def test_a_revenge_tells_of_priority_that_it_survives():
    ours = member("Aerodactyl", "Rock Head", "Aerial Ace") + member("Gengar", "Levitate", "Psychic")
    theirs = member("Breloom", "Effect Spore", "Mach Punch", "Sky Uppercut")
    result = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP)
    assert "Its Mach Punch strikes first, for " in text_of(result, "revenge", member="Aerodactyl")


def test_a_set_up_sweeper_is_judged_by_what_it_does_once_boosted(tricky):
    text = text_of(tricky, *ENTRIES, foe="Linoone", member="Swampert")
    assert re.search(r"After its Belly Drum, Extreme Speed does .*, so keep Swampert above", text)
    theirs = TRICKY.split("\n\n")[1]
    alone = crucible.prepare(STURDY, against=theirs, max_battles=50, **CHEAP)
    assert "After its Belly Drum, it beats your Starmie (" in text_of(alone, "threat")


def test_nothing_switches_into_a_seen_explosion_that_kos_it(tricky):
    blown_up = tricky.damage.query("move == 'Explosion' and high >= max_hp")
    assert len(blown_up) > 3
    for foe, name in zip(blown_up["foe"], blown_up["member"], strict=True):
        assert name not in members(tricky, *ENTRIES[:-1], "preserve", foe=foe)
    assert "unless their Metagross explodes." in text_of(tricky, "check", foe="Metagross")
    assert "Explosion does" in text_of(tricky, "revenge", foe="Metagross")


@pytest.mark.parametrize(
    ("ours", "theirs", "kinds"),
    [
        (
            member(f"Forretress {LEFT}", "Sturdy", "Earthquake", evs="252 HP / 252 SpD"),
            member(f"Metagross {LEFT}", "Clear Body", "Earthquake", evs="252 HP / 252 Atk"),
            ENTRIES[:2],
        ),
        (
            member(f"Celebi {LEFT}", "Natural Cure", "Hidden Power Grass", "Recover", evs="252 HP"),
            member(f"Medicham {LEFT}", "Pure Power", "Shadow Ball", "Substitute"),
            ENTRIES,
        ),
    ],
    ids=["not after the hit", "only by luck"],
)
def test_a_narrow_win_is_not_planned_on(ours, theirs, kinds):
    assert not members(crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP), *kinds)


def test_theft_guts_and_pursuit_are_told(tricky):
    assert "Thief can take its Leftovers." in text_of(tricky, *ENTRIES, foe="Skarmory")
    assert "Keep Will-O-Wisp off it" in text_of(tricky, "guts", foe="Heracross")
    assert members(tricky, "pursuit", foe="Claydol") == ["Tyranitar"]


def test_a_rain_sweeper_is_given_with_its_speed_and_damage_in_rain():
    ours = member("Jolteon", "Volt Absorb", "Thunderbolt", evs=SPECIAL)
    ours += member("Tyranitar", "Sand Stream", "Rock Slide")
    theirs = member("Kingdra", "Swift Swim", "Rain Dance", "Hydro Pump", evs="252 SpA")
    fields = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP).to_dict()
    [rain] = said(fields, "weather")
    assert rain["text"].startswith("After its Rain Dance it outspeeds your Jolteon, 412 to 359")
    assert rain["text"].endswith("Your Tyranitar's sand ends that when it comes in.")
    assert faults(fields) == []
    rain["facts"][2]["weather"] = ""
    assert any("not in the weather of Rain Dance" in each for each in faults(fields))


@pytest.mark.parametrize(
    ("ours", "theirs", "kind"),
    [
        (
            member("Jolteon", "Volt Absorb", "Hidden Power Grass", evs=SPECIAL),
            member("Dugtrio", "Arena Trap", "Earthquake", evs="252 Atk"),
            "revenge",
        ),
        (
            member("Tyranitar", "Sand Stream", "Hidden Power Grass", evs=SPECIAL),
            member("Swampert", "Torrent", "Earthquake", evs="252 HP"),
            "check",
        ),
    ],
    ids=["trapped if it fails", "crushed before it wins"],
)
def test_a_member_is_not_sent_to_be_lost(ours, theirs, kind):
    result = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP)
    assert not members(result, kind)
    assert said(result.to_dict(), "unanswered")


def test_a_revenge_that_may_not_ko_is_left_to_one_that_a_burn_does_not_cripple():
    ours = member("Metagross @ Choice Band", "Clear Body", "Meteor Mash", evs="252 Atk")
    ours += member("Starmie", "Natural Cure", "Psychic", evs="252 Spe")
    theirs = member("Weezing", "Levitate", "Will-O-Wisp", "Fire Blast", "Explosion", evs="252 SpD")
    result = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP)
    assert members(result, "revenge") == ["Starmie"]


@pytest.mark.parametrize(("move", "is_named_above"), [("Rapid Spin", False), ("Surf", True)])
def test_a_read_is_made_with_the_member_that_a_wrong_guess_costs_least(move, is_named_above):
    ours = member("Tyranitar", "Sand Stream", "Crunch")
    ours += member("Starmie", "Natural Cure", move, evs=BULKY)
    theirs = member("Metagross", "Clear Body", "Explosion", "Meteor Mash", "Psychic")
    result = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP)
    text = text_of(result, "read")
    assert ("Starmie" in members(result, *ENTRIES)) == is_named_above
    assert ("Starmie" in text, "Tyranitar" in text) == (not is_named_above, False)


def test_a_sleep_absorber_is_told_as_one(balance):
    text = text_of(balance, *ENTRIES, foe="Breloom", member="Celebi")
    assert "put your Celebi to sleep. Natural Cure ends that" in text


def test_what_was_seen_is_kept_apart_from_what_is_guessed(scouted):
    [entry, *_] = said(scouted.to_dict(), *ENTRIES, foe="Breloom")
    seen, guessed = entry["text"].split("would take")
    assert ("Mach Punch" in seen, "Focus Punch" in guessed) == (True, True)
    assert "leaves out the 3 of its Pokémon that no game has shown" in repr(scouted)


def test_a_member_that_takes_less_spares_a_switch_in_that_is_hit_hard():
    ours = member("Salamence", "Intimidate", "Dragon Claw")
    ours += member("Tyranitar @ Choice Band", "Sand Stream", "Rock Slide", evs="252 HP / 252 Atk")
    ours += member(f"Snorlax {LEFT}", "Immunity", "Body Slam", evs="60 Atk / 160 SpD")
    theirs = member(f"Zapdos {LEFT}", "Pressure", "Thunderbolt", evs="124 HP / 200 SpA")
    result = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP)
    assert members(result, "switch in") + members(result, "pivot") == ["Tyranitar", "Snorlax"]
    assert text_of(result, "opening").endswith("so go to Snorlax.")
    assert not members(result, "preserve")
    assert faults(result.to_dict()) == []


@pytest.mark.parametrize(
    ("theirs", "is_told"),
    [
        (member("Salamence", "Intimidate", "Aerial Ace", evs="4 HP"), False),
        (member("Zapdos", "Pressure", "Thunderbolt", evs="4 HP"), True),
    ],
    ids=["Salamence", "Zapdos"],
)
def test_no_roll_is_given_that_the_foes_intimidate_may_spoil(theirs, is_told):
    ours = member("Tyranitar", "Sand Stream", "Rock Slide", evs="252 Atk")
    fields = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP).to_dict()
    assert any(each["text"].startswith("Your") for each in said(fields, "roll")) == is_told


def test_with_no_sure_answer_the_one_that_usually_wins_is_named():
    ours = member("Starmie", "Natural Cure", "Thunder", evs=SPECIAL)
    theirs = member("Gyarados @ Choice Band", "Intimidate", "Double-Edge", evs="252 Atk")
    fields = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP).to_dict()
    [unanswered] = said(fields, "unanswered")
    assert unanswered["text"].endswith("Starmie usually wins with Thunder.")
    assert faults(fields) == []
    unanswered["facts"][0]["outcome"] = "toss-up"
    assert any("Starmie does not usually stop it" in each for each in faults(fields))
