"""Why another option was better: the reason that a player would give, with its figures."""

from dataclasses import replace

import pytest
from helpers.games import ZAPDOS, review, written
from helpers.tiny import member

import crucible
from crucible.dex.moves import move_named
from crucible.dex.view import SWITCH
from crucible.pilots.search.analysis import Analysis, Option
from crucible.protocol.replay import read_replay
from crucible.replays.game import game_of
from crucible.reviewer import grading, reasons
from crucible.reviewer.advantages import advantages, merit
from crucible.reviewer.dangers import keeps
from crucible.reviewer.grounds import Contrast
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.objections import objections
from crucible.reviewer.positions import Positions
from crucible.reviewer.scene import Scene
from crucible.reviewer.telling import reviews_of

pytestmark = pytest.mark.usefixtures("compiled")

SKARMORY = member("Skarmory", "Keen Eye", "Spikes", "Roar", "Drill Peck", evs="252 HP")
SALAMENCE = member("Salamence", "Intimidate", "Fire Blast", "Dragon Claw", evs="252 SpA / 252 Spe")
BLISSEY = member("Blissey", "Natural Cure", "Thunder Wave", "Seismic Toss", "Soft-Boiled")
JIRACHI = member("Jirachi", "Serene Grace", "Psychic")
STARMIE = member("Starmie", "Natural Cure", "Surf", "Rapid Spin", "Recover", evs="252 Spe")


def position(paste, foe, chosen, best, *turns, hp="100/100"):
    """Ash leads the paste's first. An option is a move, or a member to switch to."""
    [team] = crucible.read_teams(paste)
    leads = f"{team.members[0].species}|{hp}", foe if "|" in foe else f"{foe}|100/100"
    game = game_of(read_replay(written(*turns, [], leads=leads, sizes=(len(team.members), 3)), ""))
    teams, at = with_teams(game, "p1", [team]).teams, game.turns[-1].at
    positions = Positions(game.events, teams, 1)
    view = positions.view(0, at)
    actions = {move.name: slot for slot, move in enumerate(view.me.active.moves)}
    actions |= {each.species: SWITCH + place for place, each in enumerate(team.members)}
    return Scene.as_known(view, at, teams[0]), actions[chosen], actions[best], positions


def explained(*setting, **options):
    return reasons.in_words(reasons.explain(*position(*setting, **options)))


def all_that_is_true(*setting, **options):
    """Whatever the playouts would make of it."""
    scene, *actions, _ = position(*setting, **options)
    contrast = Contrast(scene, *(reasons.option_in(scene, each) for each in actions))
    found = (*objections(contrast), *advantages(contrast))
    return " ".join(each.text for each in [*(g.claim for g in found), merit(contrast)] if each)


def test_a_switch_is_credited_with_its_own_attack_and_not_with_a_partners_spikes():
    reason = explained(BLISSEY + SALAMENCE + SKARMORY, "Forretress", "Seismic Toss", "Salamence")
    assert reason.startswith("Salamence's Fire Blast does ")
    assert "to Forretress, a KO. Salamence outspeeds Forretress" in reason
    assert "lay Spikes" not in reason


def test_a_foe_that_has_set_up_is_not_said_to_be_stopped_from_it():
    drum = ["|move|p2a: Snorlax|Belly Drum|p2a: Snorlax", "|-damage|p2a: Snorlax|50/100"]
    drum += ["|-setboost|p2a: Snorlax|atk|6"]
    reason = explained(SKARMORY, "Snorlax", "Drill Peck", "Roar", drum)
    assert reason.startswith("Skarmory's Roar takes away Snorlax's +6 Atk.")
    assert "free to use Belly Drum" not in reason


def test_a_switch_in_comes_with_what_each_would_take():
    quake = ["|move|p2a: Metagross|Earthquake|p1a: Zapdos", "|-immune|p1a: Zapdos"]
    reason = explained(ZAPDOS + JIRACHI + SKARMORY, "Metagross", "Jirachi", "Skarmory", quake)
    assert "Metagross's Earthquake does " in reason
    assert "but nothing to Skarmory" in reason


@pytest.mark.parametrize(
    ("foe", "said"),
    [
        (
            "Suicune|100/100 par",
            "Thunder Wave fails unless Suicune leaves: Suicune is already para",
        ),
        ("Swampert", "does not affect Swampert, so it pays only if Swampert leaves."),
    ],
)
def test_a_move_that_cannot_work_is_said_to_fail(foe, said):
    assert said in explained(BLISSEY, foe, "Thunder Wave", "Seismic Toss")


def test_spinning_is_a_reason_only_with_spikes_down_and_no_ghost_in_the_way():
    def spin(foe, *turns):
        return explained(STARMIE, foe, "Recover", "Rapid Spin", *turns)

    spikes = ["|-sidestart|p1: Ash|Spikes"]
    assert "Rapid Spin clears 1 layer of Spikes" in spin("Skarmory", spikes)
    assert "clears" not in spin("Skarmory") + spin("Gengar", spikes)


def test_sand_is_a_reason_only_against_a_foe_that_it_hurts():
    team = SKARMORY + member("Tyranitar", "Sand Stream", "Pursuit")
    assert "Tyranitar brings sand" in explained(team, "Snorlax", "Spikes", "Tyranitar")
    assert "sand" not in explained(team, "Swampert", "Spikes", "Tyranitar")


def test_a_move_that_the_foe_has_not_shown_is_marked_as_assumed():
    slide = ["|move|p2a: Tyranitar|Rock Slide|p1a: Zapdos|[miss]", "|-miss|p2a: Tyranitar"]
    team = ZAPDOS + member("Swampert", "Torrent", "Protect", evs="252 HP / 252 Def")
    unseen, seen = (
        explained(team, "Tyranitar", "Rest", "Swampert", *t, hp="50/100") for t in ([], [slide])
    )
    assert "Tyranitar's Rock Slide does" in seen
    assert "has Rock Slide (as" in unseen
    assert "has Rock Slide (as" not in seen


def test_speed_is_no_reason_against_a_foe_that_kos_with_priority():
    drum = ["|move|p2a: Linoone|Extreme Speed|p1a: Skarmory", "|-damage|p1a: Skarmory|90/100"]
    boosted = [*drum, "|-setboost|p2a: Linoone|atk|6"]
    jolteon = member("Jolteon", "Volt Absorb", "Thunderbolt", evs="252 SpA / 252 Spe")
    plain, at_six = (
        explained(SKARMORY + jolteon, "Linoone|40/100", "Spikes", "Jolteon", turn)
        for turn in (drum, boosted)
    )
    assert "Jolteon outspeeds Linoone" in plain
    assert "Jolteon outspeeds Linoone" not in at_six


def test_an_attack_is_no_reason_if_a_little_known_foe_may_ko_first_with_priority():
    """The library has no Linoone, so it cannot say that Extreme Speed is unlikely."""
    drum = ["|move|p2a: Linoone|Belly Drum|p2a: Linoone", "|-setboost|p2a: Linoone|atk|6"]
    plain, at_six = (
        explained(STARMIE + SKARMORY, "Linoone|30/100", "Skarmory", "Surf", *turns)
        for turns in ([], [drum])
    )
    assert "Starmie's Surf does" in plain
    assert "Surf does" not in at_six


def test_a_switch_in_is_judged_by_the_foes_worst_move_for_it():
    bolt = ["|move|p2a: Zapdos|Thunderbolt|p1a: Swampert", "|-immune|p1a: Swampert"]
    team = member("Swampert", "Torrent", "Protect") + member("Tyranitar", "Sand Stream", "Crunch")
    team += member("Gengar", "Levitate", "Ice Punch", evs="252 Spe")
    reason = explained(team, "Zapdos", "Tyranitar", "Gengar", bolt)
    assert "It has a risk: Zapdos's Thunderbolt does" in reason
    assert "Hidden Power" not in reason
    assert "Ice Punch" not in reason


def test_there_is_no_time_to_set_up_with_a_faster_trapper_waiting():
    tyranitar = member("Tyranitar", "Sand Stream", "Dragon Dance", "Earthquake", evs="252 Atk")
    shown = [[f"|switch|p2a: {each}|{each}|100/100"] for each in ("Dugtrio", "Blissey")]
    alone, trapped = (
        explained(tyranitar, "Blissey", "Earthquake", "Dragon Dance", *turns)
        for turns in ([], shown)
    )
    assert "has time for Dragon Dance" in alone
    assert "Dragon Dance" not in trapped


def test_focus_punch_on_a_ghost_is_faulted_for_the_immunity():
    team = member("Swampert", "Torrent", "Focus Punch", "Surf")
    reason = explained(team, "Gengar", "Focus Punch", "Surf")
    assert "nothing" in reason
    assert "focus" not in reason


def test_wish_is_not_called_needless_at_full_health():
    team = member("Jirachi", "Serene Grace", "Wish", "Fire Punch") + SKARMORY
    assert "still has" not in explained(team, "Gengar", "Wish", "Fire Punch")


def test_what_a_switch_in_would_do_is_no_reason_against_baton_pass():
    team = member("Jolteon", "Volt Absorb", "Baton Pass", "Growl", evs="252 Spe") + STARMIE
    passing, staying = (
        explained(team, "Donphan|50/100", m, "Starmie") for m in ("Baton Pass", "Growl")
    )
    assert "Starmie's Surf" in staying
    assert "Starmie's Surf" not in passing


@pytest.mark.parametrize(("entering", "grade"), [("Skarmory", "good"), ("Blissey", "inaccuracy")])
def test_a_switch_into_a_locked_move_that_cannot_hurt_it_is_no_inaccuracy(
    monkeypatch, entering, grade
):
    """Whatever the judge slightly prefers."""
    monkeypatch.setattr(grading, "_grade", lambda *_, **__: "inaccuracy")
    monkeypatch.setattr(grading, "_WORTH_EXPLAINING", 0)
    turn = ["|move|p2a: Dugtrio|Earthquake|p1a: Jirachi", "|-damage|p1a: Jirachi|0 fnt"]
    turn += ["|faint|p1a: Jirachi", f"|switch|p1a: {entering}|{entering}|100/100"]
    log = written(turn, leads=("Jirachi|100/100", "Dugtrio|100/100"), sizes=(4, 6))
    game = game_of(read_replay(log, ""))
    teams = with_teams(game, "p1", crucible.read_teams(JIRACHI + SKARMORY + BLISSEY + ZAPDOS)).teams
    row = grading.grade(Positions(game.events, teams, 1), 1, game.turns[0].choices[-1], 20)
    assert row.grade == grade


def test_an_attack_that_cannot_touch_the_foe_is_never_the_better_option(monkeypatch):
    """Here the judge is made to like Thunderbolt best, and then Drill Peck."""
    options = [Option(at, chance, 0, [chance] * 2) for at, chance in enumerate((0.9, 0.7, 0.5))]
    monkeypatch.setattr(grading, "analyse", lambda *_: Analysis(options, []))
    monkeypatch.setattr(grading, "best_action", lambda _, __, barred: min({0, 1, 2} - barred))

    def best(foe):
        rest = ["|move|p1a: Zapdos|Rest|p1a: Zapdos"]
        game = game_of(read_replay(written(rest, leads=("Zapdos|70/100", f"{foe}|100/100")), ""))
        positions = Positions(
            game.events, with_teams(game, "p1", crucible.read_teams(ZAPDOS)).teams, 1
        )
        return grading.grade(positions, 1, game.turns[0].choices[0], 20).best

    assert (best("Gyarados"), best("Dugtrio")) == ("Thunderbolt", "Drill Peck")


def test_nothing_is_said_to_wall_a_foe_that_may_well_have_one_of_several_harder_attacks():
    """No one Fire move of Camerupt's is likely, but one or another is."""
    shelter = ["|move|p2a: Camerupt|Substitute|p2a: Camerupt", "|-start|p2a: Camerupt|Substitute"]
    reason = explained(STARMIE + SKARMORY, "Camerupt", "Recover", "Skarmory", shelter)
    assert not any(words in reason for words in ("hardest", "worst", "nothing to Skarmory"))
    reason = explained(BLISSEY + SKARMORY, "Dugtrio", "Soft-Boiled", "Skarmory")
    assert "nothing to Skarmory. The worst for Skarmory is Rock Slide" in reason


def test_a_flagged_choice_with_no_fact_against_it_says_so():
    """Neither move does anything that the calculator can show."""
    team = member("Hariyama", "Thick Fat", "Counter", "Fake Out", evs="252 HP")
    surf = ["|move|p2a: Milotic|Surf|p1a: Hariyama", "|-damage|p1a: Hariyama|70/100"]
    surf += ["|move|p1a: Hariyama|Counter|p2a: Milotic", "|-fail|p1a: Hariyama"]
    log = written(surf, leads=("Hariyama|100/100", "Milotic|3/100"))
    [row] = review(log, team=team).to_dict()["decisions"]
    assert (row["best"], row["claims"], row["reason"]) == ("Fake Out", [], reasons.NO_FACT)


@pytest.mark.parametrize(("before", "hp"), [([], 56), (["|upkeep"], 50)])
def test_a_replacement_has_its_leftovers_unless_the_turn_is_over(before, hp):
    turn = ["|move|p2a: Dugtrio|Earthquake|p1a: Jirachi", "|-damage|p1a: Jirachi|0 fnt"]
    turn += ["|faint|p1a: Jirachi", *before, "|switch|p1a: Blissey|Blissey|50/100"]
    leave = ["|switch|p1a: Jirachi|Jirachi|100/100"]
    log = written(leave, turn, leads=("Blissey|50/100", "Dugtrio|100/100"), sizes=(3, 6))
    game = game_of(read_replay(log, ""))
    paste = BLISSEY.replace("Blissey", "Blissey @ Leftovers", 1) + JIRACHI + SKARMORY
    positions = Positions(game.events, with_teams(game, "p1", crucible.read_teams(paste)).teams, 1)
    choice = game.turns[1].choices[-1]
    scene = positions.scene(positions.view(0, choice.at, choice.ask), choice)
    assert scene.hardest(scene.foe, scene.ours[0]).hp_left == pytest.approx(hp / 100, abs=0.01)


def test_a_range_that_the_log_belies_gives_way_to_what_the_log_shows():
    surf = ["|move|p1a: Starmie|Surf|p2a: Tyranitar", "|-damage|p2a: Tyranitar|10/100"]
    unseen, seen = (
        explained(STARMIE, "Tyranitar|20/100", "Recover", "Surf", *turns) for turns in ([], [surf])
    )
    assert "Starmie's Surf does" in unseen
    assert "Surf does" not in seen
    assert "Starmie's Surf did 10% to Tyranitar on turn 1, and Tyranitar has 10% HP left." in seen


def test_nothing_is_praised_for_a_hit_of_which_it_cannot_take_two():
    def reason(hp):
        team = member("Suicune", "Pressure", "Rest", evs="252 HP / 252 Def") + JIRACHI + BLISSEY
        leave = ["|switch|p1a: Blissey|Blissey|100/100"]
        leave += ["|move|p2a: Dugtrio|Earthquake|p1a: Blissey|[miss]", "|-miss|p2a: Dugtrio"]
        return explained(team, "Dugtrio", "Soft-Boiled", "Suicune", leave, hp=f"{hp}/100")

    assert "only" in reason(100)
    assert "only" not in reason(40)


def test_a_switch_in_with_spikes_to_lay_is_not_faulted_for_a_weak_attack():
    team = BLISSEY + SALAMENCE
    idle = member("Skarmory", "Keen Eye", "Drill Peck", evs="252 HP")
    assert "Drill Peck" in explained(team + idle, "Metagross", "Skarmory", "Salamence")
    assert "Drill Peck" not in explained(team + SKARMORY, "Metagross", "Skarmory", "Salamence")


def test_a_grass_type_is_credited_with_keeping_off_leech_seed():
    seed = ["|move|p2a: Celebi|Leech Seed|p1a: Blissey|[miss]", "|-miss|p2a: Celebi"]
    team = BLISSEY + JIRACHI + member("Celebi", "Natural Cure", "Recover", evs="252 HP / 252 SpD")
    reason = all_that_is_true(team, "Celebi", "Jirachi", "Celebi", seed)
    assert "The opposing Celebi's Leech Seed can seed Jirachi, but not Celebi" in reason


def test_intimidate_is_a_reason_only_against_a_foe_that_it_weakens():
    team = BLISSEY + SALAMENCE + JIRACHI
    said = {
        foe: all_that_is_true(team, foe, "Jirachi", "Salamence")
        for foe in ("Heracross", "Metagross", "Jolteon")
    }
    assert [foe for foe, text in said.items() if "Intimidate lowers" in text] == ["Heracross"]


def test_a_switch_has_merit_only_if_it_wins_the_exchange():
    team = BLISSEY + SALAMENCE + JIRACHI
    assert "For the choice: Salamence's Fire Blast" in all_that_is_true(
        team, "Skarmory", "Salamence", "Jirachi"
    )
    assert "For the choice" not in all_that_is_true(team, "Starmie", "Salamence", "Jirachi")


def test_the_worst_move_is_never_milder_than_one_of_the_very_set_that_is_assumed():
    scene, *_ = position(SKARMORY, "Metagross", "Spikes", "Roar")
    mash = move_named("Meteor Mash")
    mixed = replace(scene.foe.member, moves=("Meteor Mash", "Fire Blast"))
    foe = replace(scene.foe, member=mixed, moves=[mash], rumours={})
    assert scene.hardest(foe, scene.active).move is mash
    assert scene.worst(foe, scene.active).move.name == "Fire Blast"


def test_a_choice_names_no_fainted_foe_and_names_one_that_came_in_on_it():
    pivot = ["|switch|p2a: Claydol|Claydol|100/100", "|move|p1a: Zapdos|Thunderbolt|p2a: Claydol"]
    pivot += ["|-immune|p2a: Claydol"]
    blast = ["|move|p2a: Claydol|Explosion|p1a: Zapdos", "|-damage|p1a: Zapdos|0 fnt"]
    blast += ["|faint|p2a: Claydol", "|faint|p1a: Zapdos", "|switch|p2a: Gyarados|Gyarados|100/100"]
    blast += ["|switch|p1a: Jirachi|Jirachi|100/100"]
    result = review(written(pivot, blast, sizes=(3, 2)), team=ZAPDOS + JIRACHI + BLISSEY)
    [told] = reviews_of(result._record)
    assert [*map(told.describe, told.decisions)] == [
        "Ash's Zapdos used Thunderbolt, against Gyarados, which switched to Claydol.",
        "Ash sent in Jirachi, not knowing what it would face.",
    ]


def test_a_switch_into_a_hard_hit_is_set_beside_coming_in_after_a_ko():
    dance = ["|move|p2a: Heracross|Swords Dance|p2a: Heracross", "|-boost|p2a: Heracross|atk|2"]
    team = JIRACHI + STARMIE + SALAMENCE
    said = all_that_is_true(team, "Heracross|60/100", "Starmie", "Psychic", dance, hp="40/100")
    assert "Switching gives the foe a free hit: +2 Heracross's Megahorn does" in said
    assert (
        "a KO from 40%, but then Salamence comes in for free. Salamence's Fire Blast does" in said
    )
    assert "for free" not in all_that_is_true(team, "Blissey", "Starmie", "Psychic")


def test_a_switch_that_fears_another_move_is_called_a_prediction():
    team = JIRACHI + SALAMENCE
    said = all_that_is_true(team, "Swampert", "Psychic", "Salamence")
    assert "but nothing to Salamence. That is a prediction, since Swampert's Ice Beam does" in said


def test_a_ko_is_no_reason_against_a_choice_that_kos_too():
    team = STARMIE + SALAMENCE
    idle, attacking = (
        explained(team, "Skarmory|10/100", m, "Salamence") for m in ("Recover", "Surf")
    )
    assert "Salamence's Fire Blast" in idle
    assert "Salamence's Fire Blast" not in attacking


def test_a_repeated_protect_is_said_to_be_a_risk():
    team = member("Jirachi", "Serene Grace", "Protect") + SKARMORY
    protect = ["|move|p1a: Jirachi|Protect|p1a: Jirachi", "|-singleturn|p1a: Jirachi|Protect"]
    first, again = (
        explained(team, "Swampert", "Skarmory", "Protect", *t, hp="40/100") for t in ([], [protect])
    )
    assert "It has a risk: Protect may fail when it is repeated, and Swampert's Earthquake" in again
    assert "risk" not in first


@pytest.mark.parametrize(
    ("move", "foe", "other", "said"),
    [
        ("Counter", "Aerodactyl", "Starmie", "Swampert's Counter returns twice what it takes"),
        ("Mirror Coat", "Starmie", "Aerodactyl", "Mirror Coat returns twice what it takes"),
        ("Light Screen", "Starmie", "Aerodactyl", "Light Screen halves such attacks as this"),
        ("Roar", "Snorlax", "Aerodactyl", "If Snorlax uses Curse, Swampert's Roar undoes that"),
    ],
)
def test_a_move_that_answers_one_kind_of_foe_is_a_reason_only_against_that(move, foe, other, said):
    team = member("Swampert", "Torrent", "Surf", move, evs="252 HP") + SKARMORY
    assert said in all_that_is_true(team, foe, "Surf", move)
    assert said not in all_that_is_true(team, other, "Surf", move)


def test_a_pokemon_is_worth_keeping_only_if_it_has_more_to_do():
    def kept(chosen, best):
        scene, *actions, _ = position(BLISSEY + STARMIE + JIRACHI, "Tyranitar", chosen, best)
        return keeps(Contrast(scene, *(reasons.option_in(scene, each) for each in actions)))

    assert (
        "Starmie is more worth keeping than Jirachi: Starmie's Surf"
        in kept("Starmie", "Jirachi").text
    )
    assert kept("Jirachi", "Starmie") is None


def test_a_range_that_the_log_belies_is_refitted_to_the_whole_game():
    """The likeliest Zapdos is a fierce one, and this one goes on to hit too softly for that."""
    bolt = ["|move|p2a: Zapdos|Thunderbolt|p1a: Skarmory", "|-damage|p1a: Skarmory|9/100"]
    log = written(bolt, leads=("Skarmory|100/100", "Zapdos|100/100"), sizes=(2, 3))
    game = game_of(read_replay(log, ""))
    teams = with_teams(game, "p1", crucible.read_teams(SKARMORY + BLISSEY)).teams
    positions, at = Positions(game.events, teams, 1), game.turns[0].at
    scene = Scene.as_known(positions.view(0, at), at, teams[0])
    assert scene.hardest(scene.foe, scene.active).share > 1
    claims = reasons.explain(scene, 0, SWITCH + 1, positions)
    [hit] = [each.facts[0] for each in claims if each.kind == "takes_more"]
    assert hit.low <= 0.91 * hit.max_hp <= hit.high


def test_a_hidden_power_of_doubtful_type_still_counts_as_an_attack():
    power = ["|move|p1a: Zapdos|Hidden Power|p2a: Claydol|[miss]", "|-miss|p1a: Zapdos"]
    game = game_of(read_replay(written(power, leads=("Zapdos|100/100", "Claydol|100/100")), ""))
    teams, at = with_teams(game, None, []).teams, game.turns[0].at
    scene = Scene.as_known(Positions(game.events, teams, 1).view(0, at), at, teams[0])
    assert not teams[0].surely_has("Zapdos", "Hidden Power")
    assert scene.hardest(scene.active, scene.foe).move.name == "Hidden Power"


def test_protect_is_said_only_to_put_off_a_hit_that_a_switch_avoids():
    team = member("Jirachi", "Serene Grace", "Protect", "Wish") + SKARMORY
    leaving, staying = (
        all_that_is_true(team, "Dugtrio", "Protect", m) for m in ("Skarmory", "Wish")
    )
    assert "Protect only puts off the danger. Dugtrio's Earthquake does" in leaving
    assert "puts off" not in staying


def test_a_move_whose_user_may_fall_first_is_said_to_hang_on_that():
    weak = all_that_is_true(SKARMORY, "Zapdos", "Roar", "Spikes", hp="20/100")
    assert "It pays only if the foe does not KO Skarmory first. Skarmory can lay Spikes" in weak
    assert "It pays only if" not in all_that_is_true(SKARMORY, "Swampert", "Roar", "Spikes")


DANCER = member(
    "Gyarados", "Intimidate", "Dragon Dance", "Taunt", "Earthquake", "Surf", evs="252 Atk"
)


def test_a_taunted_foe_is_not_said_to_roar():
    roar = ["|move|p2a: Skarmory|Roar|p1a: Gyarados", "|-fail|p1a: Gyarados"]
    taunt = ["|move|p1a: Gyarados|Taunt|p2a: Skarmory", "|-start|p2a: Skarmory|move: Taunt"]
    free, taunted = (
        all_that_is_true(DANCER + JIRACHI, "Skarmory", "Dragon Dance", "Surf", *turns)
        for turns in ([roar], [roar, taunt])
    )
    assert "Roar undoes" in free
    assert "Roar undoes" not in taunted


def test_a_likely_ko_on_the_foe_in_front_needs_no_prediction():
    def reasons_against(hp):
        switch = [f"|switch|p2a: Metagross|Metagross|{hp}/100"]
        return all_that_is_true(DANCER, "Jolteon", "Dragon Dance", "Earthquake", switch)

    assert "If Jolteon comes in" in reasons_against(100)
    assert "If Jolteon comes in" not in reasons_against(20)
