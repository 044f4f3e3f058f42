"""A plan's answers, its leads and its page."""

import json
import re

from helpers.games import showing
from helpers.plans import (
    BALANCE,
    BULKY,
    CHEAP,
    ENTRIES,
    SPECIAL,
    STURDY,
    faults,
    members,
    said,
    text_of,
)
from helpers.samples import Document
from helpers.tiny import member

import crucible
from crucible.report.rendering import page_parts


def test_the_spikes_war_is_planned(prepared):
    [spikes] = said(prepared.to_dict(), "spikes", member="Skarmory")
    assert "Moltres" not in spikes["text"]
    assert "Their Forretress can spin them away, unless your Gengar blocks that." in spikes["text"]
    assert members(prepared, "spin block", foe="Forretress") == ["Gengar"]
    assert members(prepared, "trap", foe="Forretress") == ["Magneton"]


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
    assert faults(result.to_dict()) == []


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


def test_a_win_that_costs_most_of_its_hp_is_no_part_of_a_sweep(tricky):
    text = text_of(tricky, "win condition", member="Swampert")
    assert ("Linoone" in text, "Camerupt" in text) == (True, False)


def test_a_lead_that_loses_to_their_likeliest_is_given_another(tricky, scouted):
    assert "Consider leading Moltres, which beats it." in repr(tricky)
    assert len(said(scouted.to_dict(), "other lead")) <= 1


def test_a_race_with_a_guessed_spread_is_not_called_certain():
    ours = member("Metagross", "Clear Body", "Meteor Mash", evs="252 Atk / 252 Spe")
    scouting = crucible.scout(showing("Tyranitar: Crunch, Pursuit"), player="Ash")
    guessed = crucible.prepare(ours, against=scouting, new_team=0, max_battles=50, **CHEAP)
    assert "probably outspeeds" in text_of(guessed, "opening")
    pasted = crucible.prepare(ours, against=STURDY.split("\n\n")[0], max_battles=50, **CHEAP)
    assert text_of(pasted, "opening").startswith("Your Metagross outspeeds it")


def test_a_figure_that_ran_past_what_is_possible_is_not_given(prepared, tmp_path):
    def summary(high):
        fields = prepared.to_dict()
        for row in fields["plans"][0]["findings"]:
            row.update(effect=0.8, ci_low=0.7, ci_high=high)
        (tmp_path / "plan.json").write_text(json.dumps(fields))
        return repr(crucible.load(tmp_path / "plan.json"))

    assert ("Test battles" in summary(0.9), "Test battles" in summary(1)) == (True, False)


def test_too_few_battles_and_level_leads_are_said_to_be_so(scouted):
    assert "There were too few battles or replays to say how often you win." in repr(scouted)
    assert "(0% to 100%)" not in repr(scouted)
    assert re.search(r"Ours .* unclear ", repr(scouted))
    assert "The best other" not in repr(scouted)
    page = page_parts(scouted)[1]
    assert "unclear" in page.partition("You win")[2].partition("</table>")[0]
    assert "It wins" not in page.partition("The plans for")[0]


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
