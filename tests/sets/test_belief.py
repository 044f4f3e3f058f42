"""The Belief: what it rules out, what it infers, and the sets that it imagines."""

import itertools
from dataclasses import replace

import pytest
from helpers.bouts import BLISSEY, SKARMORY, SWAMPERT, Position, begun, generated_pairs, pokemon
from helpers.games import written
from helpers.paths import EXAMPLES

import crucible
from crucible import Team, defaults
from crucible.dex import witness
from crucible.dex.abilities import Ability
from crucible.dex.hidden_power import hidden_power_ivs
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, move_named
from crucible.dex.species import SPECIES, species_named
from crucible.dex.stats import Stats
from crucible.dex.view import View, sighted
from crucible.engine.build import build_of
from crucible.engine.dice import Dice
from crucible.engine.sight import look
from crucible.pilots.search.world import World
from crucible.protocol.replay import read_replay
from crucible.replays.game import game_of
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.positions import Positions
from crucible.sets.belief.belief import Beliefs, belief_about
from crucible.sets.belief.clues import no_clues
from crucible.sets.belief.drawing import draw, likeliest
from crucible.sets.belief.history import History
from crucible.sets.belief.repertoire import name_of, repertoire_of
from crucible.sets.library import FITTED

REAL = crucible.read_teams([EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"])
MEW = pokemon("Mew", "Splash", "Seismic Toss", "Thunder Wave", "Spore")


def beliefs_of(view):
    history = History()
    history.follow(view.chronicle)
    beliefs = Beliefs(view, history)
    beliefs.update()
    return beliefs


def belief_in(now):
    view = View(0)
    look(now.us, view)
    return beliefs_of(view).of(view.foe.place)


def after(ours, theirs, *turns):
    now = Position(ours, theirs, pilot="net")
    for turn in turns:
        now.play(*turn)
    return belief_in(now)


def having_shown(species, *moves, partners=()):
    seen = sighted(species_named(species), 100)
    seen.moves = tuple(map(move_named, moves))
    return belief_about(seen, [*partners], no_clues(repertoire_of(FITTED, seen.species, 100)))


def drawn(belief, count=200):
    dice = Dice(1)
    return [draw(belief, number / count, dice).member() for number in range(count)]


def powers(belief):
    return {each.power.type.name for each in belief.prior.candidates}


def figures(belief):
    stats = (belief.attack, belief.sp_attack, belief.defense, belief.sp_defense, belief.speed)
    return *stats, belief.slowest, belief.fastest, belief.moves(), belief.chance_of(Item.LUM_BERRY)


@pytest.mark.parametrize(
    ("turns", "ruled_out"),
    [
        ([("Splash", "Splash")], []),
        ([("Seismic Toss", "Splash")], ["Leftovers"]),
        ([("Seismic Toss", "Splash")] * 2, ["Leftovers", "Sitrus Berry"]),
        ([("Seismic Toss", "Splash")] * 3, ["Leftovers", "Sitrus Berry", "Salac Berry"]),
        ([("Thunder Wave", "Splash")], ["Lum Berry", "Cheri Berry"]),
        ([("Spore", "Splash")], ["Lum Berry", "Chesto Berry"]),
        ([("Splash", "Splash"), ("Splash", "Agility")], ["Choice Band"]),
        ([("Splash", "Curse")], ["White Herb"]),
    ],
)
def test_an_item_that_would_have_shown_itself_has_no_weight(turns, ruled_out):
    metagross = pokemon("Metagross", "Splash", "Agility", "Curse", item="Metal Coat")
    belief = after([MEW], [metagross], *turns)
    items = ["Leftovers", "Sitrus Berry", "Salac Berry", "Lum Berry", "Cheri Berry"]
    items += ["Chesto Berry", "Choice Band", "White Herb", "Metal Coat"]
    assert {name for name in items if belief.chance_of(Item(name)) == 0} == {*ruled_out}
    assert not {each.item for each in drawn(belief)} & {*ruled_out}
    assert belief.profile.pokemon.item.value not in ruled_out
    assert sum(map(belief.chance_of, Item)) == pytest.approx(1)


@pytest.mark.parametrize(("species", "move"), [("Gengar", "Curse"), ("Mew", "Leech Seed")])
def test_damage_after_leftovers_has_had_its_turn_does_not_rule_it_out(species, move):
    now = Position([pokemon(species, move)], [BLISSEY], pilot="net")
    now.play(move, "Splash")
    assert now.them.active.hp < now.them.active.max_hp
    assert belief_in(now).chance_of(Item.LEFTOVERS) > 0.9


def test_nor_do_spikes_under_one_that_comes_in_after_the_turn_has_ended():
    now = Position([SKARMORY], [pokemon("Mew", "Splash"), BLISSEY], pilot="net")
    now.them.active.hp, now.them.volatiles.perish_turns = 1, 1
    now.play("Spikes", "Splash")
    now.play(None, "Blissey")
    assert now.them.active.hp < now.them.active.max_hp
    assert belief_in(now).chance_of(Item.LEFTOVERS) > 0.9


@pytest.mark.parametrize(
    ("kind", "target", "possible"),
    [
        ("Grass", "Swampert", {"Grass"}),
        ("Ground", "Skarmory", {"Ground", "Poison"}),
        ("Ground", "Gengar", {"Ground", "Fighting"}),
        ("Water", "Vaporeon", {"Water"}),
        ("Ice", "Salamence", {"Ice", "Rock", "Dragon"}),
    ],
)
def test_the_messages_narrow_down_a_hidden_power(kind, target, possible):
    zapdos = replace(pokemon("Zapdos", "Hidden Power"), ivs=hidden_power_ivs(kind), level=50)
    belief = after([pokemon(target, "Splash")], [zapdos], ("Splash", "Hidden Power"))
    assert powers(belief) == possible
    assert {each.moves[0].split()[-1] for each in drawn(belief)} <= possible


@pytest.mark.parametrize(
    ("foe", "ability", "turns"),
    [
        ("Snorlax", "Thick Fat", [("Poison Gas", "Splash")] * 3),
        ("Lanturn", "Illuminate", [("Shock Wave", "Splash")]),
        ("Arcanine", "Intimidate", []),
        ("Starmie", "Illuminate", [("Spore", "Splash"), (None, "Mew"), (None, "Starmie")]),
        ("Blissey", "Natural Cure", [("Spore", "Splash"), (None, "Mew"), (None, "Blissey")]),
        ("Aerodactyl", "Pressure", [(None, "Double-Edge")]),
    ],
)
def test_one_of_two_abilities_is_ruled_out(foe, ability, turns):
    theirs = [pokemon(foe, "Splash", "Double-Edge", ability=ability), MEW]
    belief = after([pokemon("Mew", "Poison Gas", "Shock Wave", "Spore")], theirs, *turns)
    assert {each.ability for each in belief.prior.candidates} == {Ability(ability)}


@pytest.mark.parametrize("move", ["Thief", "Covet", "Knock Off"])
def test_an_item_that_was_taken_still_tells_of_the_set(move):
    def chance_of_dragon_dance(item):
        thief, foe = pokemon("Mew", move, item=""), pokemon("Salamence", "Splash", item=item)
        return after([thief], [foe], (move, "Splash")).chance_of_move(move_named("Dragon Dance"))

    assert chance_of_dragon_dance("Choice Band") < chance_of_dragon_dance("Leftovers") / 4


def test_an_item_that_it_stole_tells_nothing():
    def moves(loot):
        ours, thief = pokemon("Mew", "Splash", item=loot), pokemon("Skarmory", "Thief", item="")
        return after([ours], [thief], ("Splash", "Thief")).moves()

    assert moves("Leftovers") == moves("Lum Berry")


@pytest.mark.parametrize(
    ("species", "move"), [("Snorlax", "Curse"), ("Gengar", "Curse"), ("Snorlax", "Growl")]
)
def test_the_pp_that_pressure_takes_are_counted(species, move):
    now = Position([pokemon("Zapdos", "Splash")], [pokemon(species, move)], pilot="net")
    now.play("Splash", move)
    history, slot = History(), now.them.active.slots[0]
    history.follow(now.battle.chronicle)
    spent = history.sides[1].of(species_named(species)).spent
    assert spent == {slot.move: slot.move.max_pp - slot.pp}


@pytest.mark.usefixtures("compiled")
def test_the_truth_is_never_ruled_out():
    found = 0
    for seed, teams in enumerate(generated_pairs("witness", 300)):
        bout = begun(teams, seed, at_random=True)
        bout.finish()
        for each in [*bout.battle.p1.team, *bout.battle.p2.team]:
            build, found = each.build, found | each.shown.ruled_out
            bits = witness.ability_bit(build.pokemon.species, build.pokemon.ability)
            bits |= 0 if each.shown.item else witness.item_bit(build.pokemon.item)
            assert (bits | witness.move_bit(build.hidden_power)) & each.shown.ruled_out == 0, seed
    assert found & witness.ITEMS == witness.ITEMS


def test_whatever_is_legal_has_some_weight_and_the_rest_has_none():
    belief = having_shown("Skarmory", "Drill Peck")
    assert 0 < belief.chance_of_move(move_named("Fury Attack")) < 0.01
    assert 0 < belief.chance_of(Item.MAIL) < 0.01
    assert belief.chance_of_move(move_named("Surf")) == 0
    assert belief.chance_of_move(move_named("Whirlwind")) == 0  # No father has both.
    assert having_shown("Skarmory").chance_of_move(move_named("Whirlwind")) > 0.1
    passer = having_shown("Jolteon", "Baton Pass")
    assert passer.chance_of_move(move_named("Agility")) == passer.chance_of(Item.SALAC_BERRY) == 0


@pytest.mark.parametrize("shown", [("Tyranitar", "Crunch"), ("Zapdos", "Hidden Power"), ("Golem",)])
def test_sets_are_drawn_as_often_as_it_says(shown):
    belief = having_shown(*shown)
    members = drawn(belief, 1500)
    for move, chance in belief.moves():
        share = sum(name_of(move) in each.moves for each in members) / len(members)
        assert share == pytest.approx(chance, abs=0.06), move
    share = sum(each.item == "Leftovers" for each in members) / len(members)
    assert share == pytest.approx(belief.chance_of(Item.LEFTOVERS), abs=0.04)


@pytest.mark.usefixtures("compiled")
def test_any_species_is_imagined_with_a_whole_and_legal_set(server):
    members = []
    for species in dict.fromkeys(SPECIES.values()):
        belief = having_shown(species.name)
        members += [likeliest(belief).member(), *drawn(belief, 2)]
        assert members[-3].item or "Thief" in members[-3].moves
    teams = [Team(name="", members=(each,)) for each in members]
    for member, ruling in zip(members, server.validate(teams, defaults.FORMAT), strict=True):
        known = repertoire_of(FITTED, species_named(member.species), 100).moves
        assert len(member.moves) == 4 or len(member.moves) == len({move.plain for move in known})
        assert sum(member.evs) >= 400
        assert max(member.evs) >= 100
        banned = ("Uber", "Sand Veil", "Soundproof")  # With these, the species itself is.
        assert not [each for each in ruling.problems if not any(map(each.__contains__, banned))]


def test_partners_change_the_odds_of_a_set():
    def chance(*partners):
        belief = having_shown("Tyranitar", partners=partners)
        return belief.chance_of_move(move_named("Pursuit"))

    assert chance("Forretress") > chance() + 0.1


def test_a_berry_that_was_eaten_tells_of_the_set():
    def chance(item):
        heracross = pokemon("Heracross", "Splash", item=item)
        belief = after([MEW], [heracross], *[("Seismic Toss", None)] * 3)
        return belief.chance_of_move(move_named("Swords Dance"))

    assert chance("Salac Berry") > chance("Choice Band") + 0.2


@pytest.mark.parametrize(("item", "is_banded"), [("Choice Band", True), ("Lum Berry", False)])
def test_damage_gives_the_attack_and_the_item(item, is_banded):
    mighty = replace(pokemon("Metagross", "Earthquake", item=item), nature="Adamant")
    mighty = replace(mighty, evs=Stats(4, 252, 0, 0, 0, 252))
    belief = after([SWAMPERT], [mighty], *[("Splash", "Earthquake")] * 2)
    model = belief.profile.pokemon
    assert (model.item is Item.CHOICE_BAND) == is_banded
    assert belief.chance_of(Item.CHOICE_BAND) == pytest.approx(float(is_banded), abs=0.03)
    assert model.attack * belief.attack == pytest.approx(405, rel=0.04)


def test_a_spread_bends_to_fit_the_order_of_moves():
    swift = replace(BLISSEY, nature="Timid", evs=Stats(4, 0, 252, 0, 0, 252))
    belief = after([SKARMORY], [swift], ("Splash", "Splash"))
    assert (belief.slowest, belief.fastest) == (197, 229)
    for member in drawn(belief):
        assert build_of(member).stats.speed >= 197
        assert sum(member.evs) <= 510


def test_with_nothing_shown_it_is_its_profile():
    belief = having_shown("Blissey")
    assert figures(belief)[:5] == pytest.approx([1] * 5, abs=0.015)
    assert (belief.slowest, belief.fastest) == (103, 229)


def test_it_depends_on_the_view_alone_and_is_one_object_until_there_is_news():
    for seed, teams in enumerate([REAL, *generated_pairs("beliefs", 3)]):
        bout, view, history = begun(teams, seed, pilot="net"), View(0), History()
        kept = Beliefs(view, history)
        while not bout.battle.is_over():
            look(bout.battle.p1, view)
            history.follow(view.chronicle)
            kept.update()
            held = [*map(kept.of, range(len(view.foe.team)))]
            fresh = beliefs_of(view)
            kept.update()
            for place, belief in enumerate(held):
                assert kept.of(place) is belief
                assert figures(fresh.of(place)) == figures(belief)
            bout.advance()


def test_a_view_that_is_wound_back_and_forth_leaves_no_trace():
    root = begun(REAL, 0, pilot="net")
    for _ in range(4):
        root.advance()
    lines = [begun(REAL, 0, at_random=True, pilot="net") for _ in range(3)]
    for seed, line in enumerate(lines):
        line.battle.copy_from(root.battle)
        line.battle.chronicle.copy_from(root.battle.chronicle)
        line.p1.state, line.p2.state = seed, seed + 9
    view, history, known = View(0), History(), root.battle.p2.appeared
    kept = Beliefs(view, history)
    for line in lines * 12:
        line.advance()
        del view.foe.team[known:]
        look(line.battle.p1, view)
        history.follow(view.chronicle)
        kept.update()
        fresh = beliefs_of(view)
        for place in range(len(view.foe.team)):
            assert figures(kept.of(place)) == figures(fresh.of(place))


def judged(log, side):
    """What a review says of the foe, and what its judge imagines on the last turn."""
    game = game_of(read_replay(log, ""))
    prepared = with_teams(game, None, [])
    view = Positions(game.events, prepared.teams, 0).view(side, game.turns[-1].at)
    world, dice, builds = World(view, History()), Dice(1), []
    world.update()
    for number in range(200):
        world.imagine(number / 200, dice)
        builds.append(world.battle.sides[1 - side].active.build)
    return prepared.seen[1 - side].pokemon[-1].inferred, builds


SPLASH = ["|move|p1a: Skarmory|Splash|p1a: Skarmory"]


def test_a_review_judges_by_the_linoone_that_it_describes():
    drum = ["|move|p2a: Linoone|Belly Drum|p2a: Linoone", "|-damage|p2a: Linoone|50/100"]
    power = ["|move|p2a: Linoone|Hidden Power|p1a: Skarmory", "|-immune|p1a: Skarmory"]
    log = written(drum, power, SPLASH, leads=("Skarmory|100/100", "Linoone|100/100"))
    said, builds = judged(log, 0)
    assert "Hidden Power Ground (very likely)" in said
    kinds = [build.hidden_power.type.name for build in builds]
    assert {*kinds} <= {"Ground", "Poison"}
    assert kinds.count("Ground") > 0.9 * len(kinds)
    assert {len(build.moves) for build in builds} == {4}
    assert all(HIDDEN_POWER in [move.plain for move in build.moves] for build in builds)
    assert move_named("Thrash") not in itertools.chain(*(build.moves for build in builds))


def test_a_metagross_that_stays_paralysed_has_no_lum_berry():
    wave = ["|move|p1a: Skarmory|Thunder Wave|p2a: Metagross", "|-status|p2a: Metagross|par"]
    agility = ["|move|p2a: Metagross|Agility|p2a: Metagross", "|-boost|p2a: Metagross|spe|2"]
    leads = ("Skarmory|100/100", "Metagross|100/100")
    assert Item.LUM_BERRY in [
        build.pokemon.item for build in judged(written(agility, SPLASH, leads=leads), 0)[1]
    ]
    said, builds = judged(written(agility, wave, SPLASH, leads=leads), 0)
    assert Item.LUM_BERRY not in [build.pokemon.item for build in builds]
    assert "Lum Berry" not in str(said)


def test_one_that_only_lacks_leftovers_is_not_said_to_have_no_item():
    toss = ["|move|p1a: Skarmory|Seismic Toss|p2a: Blissey", "|-damage|p2a: Blissey|85/100"]
    log = written(toss, SPLASH, leads=("Skarmory|100/100", "Blissey|100/100"))
    said, builds = judged(log, 0)
    items = [build.pokemon.item for build in builds]
    assert "No item" not in str(said)
    assert Item.LEFTOVERS not in items
    assert items.count(Item.NONE) < 0.1 * len(items)
