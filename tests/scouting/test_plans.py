"""A plan says nothing that the game rules out, and the checker would know if it did."""

import copy
import json
import re

import pytest
from helpers.games import showing
from helpers.samples import Document
from helpers.tiny import member

import crucible
from scripts.validate.claims.checking import CHECKS, Tally

CHEAP = {"pilot": "rules", "concurrency": 1}
BULKY, SPECIAL = "252 HP / 252 Def", "252 SpA / 252 Spe"
OURS = (
    member("Zapdos", "Pressure", "Thunderbolt", "Hidden Power Ice", evs=SPECIAL)
    + member("Tyranitar", "Sand Stream", "Rock Slide", "Earthquake", "Dragon Dance")
    + member("Swampert @ Leftovers", "Torrent", "Earthquake", "Hydro Pump", evs=BULKY)
    + member("Skarmory @ Leftovers", "Keen Eye", "Spikes", "Drill Peck", "Roar", evs=BULKY)
    + member("Gengar", "Levitate", "Ice Punch", "Thunderbolt", "Fire Punch", evs=SPECIAL)
    + member("Magneton", "Magnet Pull", "Thunderbolt", "Hidden Power Fire", evs=SPECIAL)
)
THEIRS = (
    member("Tyranitar", "Sand Stream", "Rock Slide", "Earthquake", "Dragon Dance")
    + member("Breloom", "Effect Spore", "Mach Punch", "Sky Uppercut", "Spore")
    + member("Dugtrio @ Choice Band", "Arena Trap", "Earthquake", "Rock Slide")
    + member("Forretress", "Sturdy", "Spikes", "Rapid Spin", "Explosion", evs=BULKY)
    + member("Moltres", "Pressure", "Flamethrower", "Will-O-Wisp", evs=SPECIAL)
    + member("Starmie", "Natural Cure", "Surf", "Thunderbolt", "Ice Beam", evs=SPECIAL)
)
LEFT = "@ Leftovers"
BALANCE = (
    member("Salamence", "Intimidate", "Dragon Claw", "Earthquake", evs=SPECIAL)
    + member("Magneton", "Magnet Pull", "Thunderbolt", "Hidden Power Grass", evs=SPECIAL)
    + member(f"Suicune {LEFT}", "Pressure", "Calm Mind", "Surf", "Rest", "Roar", evs=BULKY)
    + member(f"Celebi {LEFT}", "Natural Cure", "Giga Drain", "Recover", "Perish Song", evs=BULKY)
    + member(f"Claydol {LEFT}", "Levitate", "Rapid Spin", "Psychic", evs=BULKY)
)
SANDY = (
    member("Tyranitar", "Sand Stream", "Rock Slide", "Dragon Dance")
    + member("Aerodactyl @ Choice Band", "Rock Head", "Rock Slide", "Earthquake", "Aerial Ace")
    + member("Skarmory", "Keen Eye", "Spikes", "Drill Peck", evs=BULKY)
    + member("Swampert", "Torrent", "Earthquake", "Ice Beam", evs=BULKY)
    + member("Breloom", "Effect Spore", "Mach Punch", "Spore")
    + member("Gengar", "Levitate", "Ice Punch", evs=SPECIAL)
)
STURDY = (
    member(f"Tyranitar {LEFT}", "Sand Stream", "Crunch", "Pursuit", evs="252 HP / 252 SpA")
    + member(f"Swampert {LEFT}", "Torrent", "Earthquake", "Curse", evs=BULKY)
    + member("Starmie", "Natural Cure", "Hydro Pump", evs=SPECIAL)
    + member("Moltres", "Pressure", "Flamethrower", "Will-O-Wisp", evs=SPECIAL)
    + member(f"Skarmory {LEFT}", "Keen Eye", "Spikes", "Toxic", evs=BULKY)
)
TRICKY = (
    member("Heracross", "Guts", "Megahorn", "Brick Break")
    + member("Linoone", "Pickup", "Belly Drum", "Extreme Speed", "Shadow Ball")
    + member(
        "Camerupt",
        "Magma Armor",
        "Explosion",
        "Hidden Power Grass",
        "Fire Blast",
        evs=SPECIAL,
    )
    + member("Metagross", "Clear Body", "Explosion", "Meteor Mash", evs="252 HP / 252 Atk")
    + member("Skarmory", "Keen Eye", "Thief", "Drill Peck", evs=BULKY)
    + member("Claydol", "Levitate", "Rapid Spin", "Psychic", evs=BULKY)
)
VICTIM = {"member": "Tyranitar", "foe": "Dugtrio"}
ENTRIES = ("switch in", "risky switch", "pivot", "check")


@pytest.fixture(scope="module")
def prepared():
    return crucible.prepare({"Ours": OURS}, against={"Theirs": THEIRS}, max_battles=100, **CHEAP)


@pytest.fixture(scope="module")
def scouted():
    game = showing("Zapdos: Thunderbolt, Baton Pass", "Breloom: Mach Punch", "Tyranitar")
    scouting = crucible.scout(game, player="Ash")
    return crucible.prepare({"Ours": OURS}, against=scouting, max_battles=100, **CHEAP)


@pytest.fixture(scope="module")
def balance():
    return crucible.prepare({"Ours": BALANCE}, against={"Theirs": SANDY}, max_battles=60, **CHEAP)


@pytest.fixture(scope="module")
def tricky():
    return crucible.prepare({"Ours": STURDY}, against={"Theirs": TRICKY}, max_battles=50, **CHEAP)


def said(fields, *kinds, **about):
    claims = (each for plan in fields["plans"] for each in plan["claims"])
    return [one for one in claims if one["kind"] in kinds and about.items() <= one["about"].items()]


def members(result, *kinds, **about):
    return [each["about"]["member"] for each in said(result.to_dict(), *kinds, **about)]


def text_of(result, *kinds, **about):
    return " ".join(each["text"] for each in said(result.to_dict(), *kinds, **about))


def faults(fields):
    tally = Tally()
    tally.add(fields, CHECKS["preparation"])
    assert tally.claims > 15
    return tally.faults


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


def test_the_spikes_war_is_planned(prepared):
    [spikes] = said(prepared.to_dict(), "spikes", member="Skarmory")
    assert "Moltres" not in spikes["text"]
    assert "Their Forretress can spin them away, unless your Gengar blocks that." in spikes["text"]
    assert members(prepared, "spin block", foe="Forretress") == ["Gengar"]
    assert members(prepared, "trap", foe="Forretress") == ["Magneton"]


def test_their_spikes_and_sand_are_planned_for(balance):
    assert text_of(balance, "spin", foe="Skarmory") == (
        "Claydol can clear its Spikes with Rapid Spin, unless their Gengar blocks that."
    )
    assert text_of(balance, "sand").endswith("Leftovers of your Suicune and Celebi.")
    assert "with sand cancelling Leftovers" in text_of(balance, "boosted", foe="Tyranitar")


def test_the_win_condition_is_the_sweeper_and_not_its_trapper(balance):
    assert members(balance, "win condition") == ["Suicune"]


def test_walls_with_spikes_win_by_them_whoever_hits_hardest():
    walls = (
        member("Skarmory", "Keen Eye", "Spikes", "Roar", evs=BULKY)
        + member("Blissey", "Natural Cure", "Soft-Boiled", "Ice Beam", "Fire Blast", evs=BULKY)
        + member("Swampert", "Torrent", "Surf", "Protect", evs=BULKY)
        + member("Gengar", "Levitate", "Ice Punch", "Giga Drain", evs=SPECIAL)
    )
    theirs = member("Rhydon", "Rock Head", "Rock Slide") + member("Tangela", "Chlorophyll", "Cut")
    theirs += member("Magneton", "Magnet Pull", "Thunderbolt", evs=SPECIAL)
    result = crucible.prepare(walls, against=theirs, max_battles=50, **CHEAP)
    assert not members(result, "win condition")
    assert "Win condition: Spikes. " in repr(result)
    assert "Their Magneton traps Skarmory" in text_of(result, "spikes")
    assert "Gengar blocks Rapid Spin" in repr(result)
    tally = Tally()
    tally.add(result.to_dict(), CHECKS["preparation"])
    assert tally.faults == []


def test_intimidate_is_named_where_it_lessens_a_figure_and_nowhere_else(balance):
    assert "% after Intimidate." in text_of(balance, "opening")
    rows = balance.damage.query("member == 'Salamence' and not is_yours and high > 0")
    softened = {*rows["move"][rows["after_intimidate"]]}
    assert softened == {*rows["move"]} - {"Ice Beam", "Ice Punch"} > set()
    assert not balance.damage.query("member != 'Salamence'")["after_intimidate"].any()
    assert "Intimidate" not in text_of(balance, "roll", "revenge", foe="Swampert")


def test_a_trapper_is_given_with_its_prey_and_a_way_to_remove_it():
    ours = member("Tyranitar", "Sand Stream", "Rock Slide", "Dragon Dance")
    ours += member("Skarmory", "Keen Eye", "Drill Peck", evs=BULKY)
    theirs = member("Moltres", "Pressure", "Flamethrower", evs=SPECIAL)
    theirs += member("Dugtrio @ Choice Band", "Arena Trap", "Earthquake")
    result = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP)
    how = text_of(result, "removal", foe="Dugtrio")
    assert how.startswith("Use Skarmory against it")
    assert f"First remove: Dugtrio. {text_of(result, 'must fall')} {how}" in repr(result)
    alone = crucible.prepare(ours, against=theirs.split("\n\n")[1], max_battles=50, **CHEAP)
    assert text_of(alone, "threat").startswith("It traps your Tyranitar (Earthquake, ")


def test_a_revenge_that_may_not_ko_says_from_when_and_what_comes_back(balance):
    text = text_of(balance, "revenge", foe="Swampert", member="Magneton")
    assert re.search(r"does (\d+)-\d+%\. That is a sure KO only from \1% or less", text)
    assert "If it survives, its Earthquake does" in text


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


def test_a_win_that_costs_most_of_its_hp_is_no_part_of_a_sweep(tricky):
    text = text_of(tricky, "win condition", member="Swampert")
    assert ("Linoone" in text, "Camerupt" in text) == (True, False)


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


def test_a_lead_that_loses_to_their_likeliest_is_given_another(tricky, scouted):
    assert "Consider leading Moltres, which beats it." in repr(tricky)
    assert len(said(scouted.to_dict(), "other lead")) <= 1


def test_a_rain_sweeper_is_given_with_its_speed_and_damage_in_rain():
    ours = member("Jolteon", "Volt Absorb", "Thunderbolt", evs=SPECIAL)
    ours += member("Tyranitar", "Sand Stream", "Rock Slide")
    theirs = member("Kingdra", "Swift Swim", "Rain Dance", "Hydro Pump", evs="252 SpA")
    fields = crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP).to_dict()
    [rain] = said(fields, "weather")
    assert rain["text"].startswith("After its Rain Dance it outspeeds your Jolteon, 412 to 359")
    assert rain["text"].endswith("Your Tyranitar's sand ends that when it comes in.")
    tally = Tally()
    tally.add(fields, CHECKS["preparation"])
    assert tally.faults == []
    rain["facts"][2]["weather"] = ""
    tally.add(fields, CHECKS["preparation"])
    assert any("not in the weather of Rain Dance" in each for each in tally.faults)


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


def test_a_race_with_a_guessed_spread_is_not_called_certain():
    ours = member("Metagross", "Clear Body", "Meteor Mash", evs="252 Atk / 252 Spe")
    scouting = crucible.scout(showing("Tyranitar: Crunch, Pursuit"), player="Ash")
    guessed = crucible.prepare(ours, against=scouting, new_team=0, max_battles=50, **CHEAP)
    assert "probably outspeeds" in text_of(guessed, "opening")
    pasted = crucible.prepare(ours, against=STURDY.split("\n\n")[0], max_battles=50, **CHEAP)
    assert text_of(pasted, "opening").startswith("Your Metagross outspeeds it")


def test_a_read_is_made_with_the_member_that_a_wrong_guess_costs_least():
    ours = member("Tyranitar", "Sand Stream", "Crunch")
    ours += member("Starmie", "Natural Cure", "Surf", evs=BULKY)
    theirs = member("Metagross", "Clear Body", "Explosion", "Meteor Mash", "Psychic")
    text = text_of(crucible.prepare(ours, against=theirs, max_battles=50, **CHEAP), "read")
    assert ("Starmie" in text, "Tyranitar" in text) == (True, False)


def test_a_figure_that_ran_past_what_is_possible_is_not_given(prepared, tmp_path):
    def summary(high):
        fields = prepared.to_dict()
        for row in fields["plans"][0]["findings"]:
            row.update(effect=0.8, ci_low=0.7, ci_high=high)
        (tmp_path / "plan.json").write_text(json.dumps(fields))
        return repr(crucible.load(tmp_path / "plan.json"))

    assert ("Test battles" in summary(0.9), "Test battles" in summary(1)) == (True, False)


def test_a_sleep_absorber_is_told_as_one(balance):
    text = text_of(balance, *ENTRIES, foe="Breloom", member="Celebi")
    assert "put your Celebi to sleep. Natural Cure ends that" in text


def test_too_few_battles_and_level_leads_are_said_to_be_so(scouted):
    assert "There were too few battles or replays to say how often you win." in repr(scouted)
    assert "(0% to 100%)" not in repr(scouted)
    assert re.search(r"Ours .* unclear ", repr(scouted))
    assert "The best other" not in repr(scouted)


def test_a_move_that_is_now_banned_is_not_planned_for():
    game = showing("Zapdos: Agility, Baton Pass", "Charizard: Fire Blast")
    scouting = crucible.scout(game, player="Ash")
    result = crucible.prepare(BALANCE, against=scouting, new_team=0, max_battles=50, **CHEAP)
    zapdos = result.to_dict()["plans"][0]["foes"][0]
    [refused] = zapdos["refused"]
    assert refused in ("Agility", "Baton Pass")
    assert refused not in [row["move"] for row in zapdos["moves"]]
    assert f"It also showed {refused}, which today's rules refuse" in repr(result)


def test_a_special_attacker_is_not_guessed_to_hold_a_choice_band(tmp_path):
    game, saved = showing("Charizard: Fire Blast, Beat Up, Dragon Claw"), tmp_path / "ash.json"
    crucible.scout(game, player="Ash").save(saved)
    saved.write_text(re.sub(r"Charizard @ [\w ]+", "Charizard @ Choice Band", saved.read_text()))
    options = {"new_team": 0, "max_battles": 50, **CHEAP}
    result = crucible.prepare(BALANCE, against=crucible.load(saved), **options)
    assert "Their Charizard (item unknown)" in repr(result)


def test_a_lead_that_loses_is_told_where_to_go(prepared):
    [opening] = said(prepared.to_dict(), "opening", member="Zapdos", foe="Tyranitar")
    assert opening["text"].endswith("loses one on one, so go to Swampert.")


def test_what_was_seen_is_kept_apart_from_what_is_guessed(scouted):
    [entry, *_] = said(scouted.to_dict(), *ENTRIES, foe="Breloom")
    seen, guessed = entry["text"].split("would take")
    assert ("Mach Punch" in seen, "Focus Punch" in guessed) == (True, True)
    assert "leaves out the 3 of its Pokémon that no game has shown" in repr(scouted)


def test_a_new_team_has_a_plan_with_the_same_lead(scouted):
    assert [*scouted.plans["opponent"]] == ["Team 1", "A new Team"]
    assert {*scouted.plans["lead"]} == {scouted.choices["lead"][0]}
    new = {"plans": scouted.to_dict()["plans"][1:]}
    assert said(new, *ENTRIES, foe="Metagross")
    assert said(new, "trap", foe="Skarmory", member="Magneton")
    assert not said(new, "opening")


def test_the_page_has_their_moves_the_speed_order_and_the_rolls(prepared, tmp_path):
    prepared.report(tmp_path / "plan.html")
    text = Document(tmp_path / "plan.html").text
    assert "Breloom Mach Punch, Sky Uppercut, Spore Gengar" in text
    assert "their Dugtrio 339 > +1 Tyranitar 331 = their +1 Tyranitar 331 > their Starmie" in text
    rolls = said(prepared.to_dict(), "roll", "boosted")
    assert len(rolls) > 2
    assert all(each["text"] in text for each in rolls)


def test_the_pick_against_their_shown_teams_is_given_and_planned_too(field):
    mine = {
        "Bolt": member("Jolteon", "Volt Absorb", "Thunderbolt", evs=SPECIAL),
        "Leaf": member("Sceptile", "Overgrow", "Leaf Blade", evs=SPECIAL),
    }
    unshown = field({"Rock": member("Rhydon", "Rock Head", "Earthquake")})
    options = {"new_team": 0.8, "gauntlet": unshown, "max_battles": 500, **CHEAP}
    result = crucible.prepare(mine, against=member("Pidgeot", "Keen Eye", "Aerial Ace"), **options)
    assert (result.choices["team"][0], result.known_pick) == ("Leaf", "Bolt")
    assert "If you expect a Team that they have shown, bring Bolt" in repr(result)
    assert [*result.plans["team"]] == ["Leaf", "Leaf", "Bolt", "Bolt"]
    assert result.to_dict()["battles_run"] <= 500


def test_the_checker_finds_no_fault(prepared, scouted, balance, tricky):
    assert [faults(each.to_dict()) for each in (prepared, scouted, balance, tricky)] == [[]] * 4


def reworded(old, new):
    return lambda claim: claim.update(text=claim["text"].replace(old, new))


def without(kind, words):
    def edit(claim):
        claim["facts"] = [each for each in claim["facts"] if each["kind"] != kind]
        reworded(words, "")(claim)

    return edit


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
    tally = Tally()
    tally.add(fields, CHECKS["preparation"])
    assert any(fault in each for each in tally.faults)


@pytest.mark.parametrize(("table", "key"), [("damage", "high"), ("speeds", "speed")])
def test_the_checker_catches_a_falsified_table(prepared, table, key):
    fields = copy.deepcopy(prepared.to_dict())
    fields["plans"][0][table][0][key] += 1
    assert len(faults(fields)) == 1
