"""`Battle`, its Views, and our Pilots as functions of them."""

import copy
import dataclasses
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers.paths import EXAMPLES
from helpers.tiny import KARP, MOLE, member

import crucible
from crucible.teams.generated import generated_teams

SIDES = ("p1", "p2")
[TSS], [OFFENCE] = (crucible.read_teams(EXAMPLES / name) for name in ("tss.txt", "offence.txt"))


def at_random(battle, draws):
    return [draws.choice(battle.options(side) or [None]) for side in SIDES]


def played(battle, seed=0, steps=10_000):
    draws = random.Random(seed)
    while battle.winner is None and (steps := steps - 1) >= 0:
        battle.step(*at_random(battle, draws))
    return battle


def positions(battles):
    """Of generated Teams, which between them have every move."""
    teams, draws = generated_teams("bots"), random.Random(0)
    for seed in range(battles):
        battle = crucible.Battle(next(teams), next(teams), seed=seed, turn_cap=25)
        while battle.winner is None:
            yield battle
            battle.step(*at_random(battle, draws))


def test_a_battle_is_played_to_its_end_by_the_names_of_its_options():
    battle = crucible.Battle(
        MOLE + KARP, member("Jolteon", "Volt Absorb", "Bite", "Agility"), seed=0
    )
    assert (battle.turn, battle.winner) == (1, None)
    assert battle.options("p1") == ["Earthquake", "Switch to Magikarp"]
    battle.step("earth quake", "Agility")
    assert (battle.winner, battle.options("p1"), battle.request("p1")) == ("p1", [], None)
    assert battle.log().endswith("|faint|p2a: Jolteon\n|\n|win|p1")


def test_the_seed_and_the_choices_settle_a_battle():
    first, again, other = (played(crucible.Battle(TSS, OFFENCE, seed=s)) for s in (1, "1", 2))
    assert first.log() == again.log() != other.log()
    assert len({played(crucible.Battle(TSS, OFFENCE)).log() for _ in range(2)}) == 2


def test_it_is_a_tie_at_the_turn_cap():
    battle = played(crucible.Battle(KARP, KARP, turn_cap=3))
    assert (battle.winner, battle.turn, battle.log()[-4:]) == ("tie", 3, "|tie")


@pytest.mark.parametrize(
    ("choices", "saying"),
    [
        (("Earthquak", "Splash"), "not an option for p1. Did you mean Earthquake"),
        (("Earthquake", "Switch to Magikarp"), "not an option for p2"),
        (("Earthquake", None), "not an option for p2"),
        ((0, "Splash"), "not an option for p1"),
        ((["Earthquake"], "Splash"), "not an option for p1"),
    ],
)
def test_a_choice_that_is_no_option_raises_and_changes_nothing(choices, saying):
    battle = crucible.Battle(MOLE, KARP)
    before = pickle.dumps(battle), battle.log()
    with pytest.raises(crucible.UsageError, match=saying):
        battle.step(*choices)
    assert (pickle.dumps(battle), battle.log()) == before


def test_only_a_side_that_is_asked_may_choose():
    battle = crucible.Battle(MOLE, member("Pichu", "Static", "Growl") + KARP)
    battle.step("Earthquake", "Growl")
    assert (battle.options("p1"), battle.options("p2")) == ([], ["Switch to Magikarp"])
    with pytest.raises(crucible.UsageError, match="p1 has nothing to choose"):
        battle.step("Earthquake", "Switch to Magikarp")
    with pytest.raises(crucible.UsageError, match="p1 has nothing to choose"):
        crucible.pilot("rules").choose(battle.view("p1"))
    battle.step(p2="Switch to Magikarp")
    with pytest.raises(crucible.UsageError, match="is over"):
        played(battle).step("Earthquake", "Splash")


@pytest.mark.parametrize(
    ("call", "saying"),
    [
        (lambda: crucible.Battle(MOLE.replace("Earthquake", "Earthquak"), KARP), "Earthquake"),
        (lambda: crucible.Battle(member("Garchomp", "Sand Veil", "Dig"), KARP), "Garchomp"),
        (lambda: crucible.Battle(MOLE + MOLE, KARP), "Dugtrio twice"),
        (lambda: crucible.Battle([MOLE, KARP], KARP), "one Team"),
        (lambda: crucible.Battle(MOLE, KARP, turn_cap=0), "turn_cap must be"),
        (lambda: crucible.Battle(MOLE, KARP, seed=1.5), "seed must be"),
        (lambda: crucible.Battle(MOLE, KARP).options(0), '"p1" or "p2"'),
        (lambda: crucible.pilot("random"), "net, rules or search"),
        (lambda: crucible.pilot().choose(crucible.Battle(MOLE, KARP)), "takes a View"),
    ],
)
def test_what_cannot_be_played_is_refused(call, saying):
    with pytest.raises(crucible.CrucibleError, match=saying):
        call()


def test_legality_is_left_to_showdown():
    battle = crucible.Battle(member("Mewtwo", "Levitate", "Spore"), MOLE, seed=0)
    battle.step("Spore", "Earthquake")
    assert battle.view("p1").foe.active.status == "slp"


@pytest.mark.parametrize(
    "copier",
    [crucible.Battle.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))],
)
def test_a_copy_goes_on_as_the_battle_would_and_leaves_it_alone(copier):
    battle = played(crucible.Battle(TSS, OFFENCE, seed=0), steps=15)
    before, other = battle.log("p1"), played(copier(battle), seed=1)
    assert battle.log("p1") == before != other.log("p1")
    assert played(battle, seed=1).log("p1") == other.log("p1")
    assert battle.view("p2").me == other.view("p2").me


def test_a_copy_with_a_seed_keeps_the_past_and_has_other_dice():
    battle = played(crucible.Battle(TSS, OFFENCE, seed=0), steps=15)
    copies = [played(battle.copy(seed=seed), seed=1) for seed in (1, 1, 2)]
    assert copies[0].log() == copies[1].log() != copies[2].log()
    assert all(each.log().startswith(battle.log()) for each in copies)
    assert pickle.loads(pickle.dumps(copies[2])).view("p1").me == copies[2].view("p1").me


def test_a_side_alone_is_told_its_exact_hp():
    battle = crucible.Battle(MOLE, KARP)
    told = {side: battle.log(side) for side in (None, *SIDES)}
    hp = battle.view("p1").me.active.max_hp
    assert [f"|{hp}/{hp}" in log for log in told.values()] == [False, True, False]
    assert battle.request("p1")["side"]["pokemon"][0]["condition"] == f"{hp}/{hp}"


def test_a_view_shows_only_what_has_been_seen_and_never_changes():
    tyranitar = member("Tyranitar @ Lum Berry", "Sand Stream", "Dragon Dance", "Crunch")
    battle = crucible.Battle(member("Skarmory", "Keen Eye", "Spikes"), tyranitar + KARP)
    first = battle.view("p1")
    battle.step("Spikes", "Dragon Dance")
    view = battle.view("p1")
    foe = view.foe.active
    assert (view.side, view.turn, view.weather, view.options) == ("p1", 2, "sand", ["Spikes"])
    assert (view.foe.size, view.foe.team, view.foe.spikes) == (2, (foe,), 1)
    assert (foe.moves, dict(foe.boosts)) == (("Dragon Dance",), {"atk": 1, "spe": 1})
    assert (foe.hp, foe.max_hp, foe.item, foe.stats, foe.pp) == (100, 100, None, None, None)
    assert (view.me.active.pp, view.me.active.item) == ((31,), "")
    assert (first.turn, first.foe.active.moves, first.foe.spikes) == (1, (), 0)
    assert {pickle.loads(pickle.dumps(view.foe))} == {view.foe}
    with pytest.raises(dataclasses.FrozenInstanceError):
        foe.hp = 1
    with pytest.raises(AttributeError):
        view.turn = 1


def test_what_a_side_cannot_know_changes_nothing_that_it_gets():
    lead = dataclasses.replace(OFFENCE.members[0], item="Lum Berry", moves=("Rest",))
    hidden = dataclasses.replace(OFFENCE, members=(lead, *OFFENCE.members[:0:-1]))
    views = [crucible.Battle(TSS, team, seed=0).view("p1") for team in (OFFENCE, hidden)]
    assert views[0].foe == views[1].foe
    assert len({crucible.pilot().chance(view) for view in views}) == 1
    assert len({played(view.sample(seed=1)).log("p2") for view in views}) == 1


def test_a_guessed_battle_agrees_with_its_view_and_its_seed_draws_the_rest():
    view = played(crucible.Battle(TSS, OFFENCE, seed=0), steps=5).view("p2")
    guesses = [view.sample(seed=seed) for seed in range(6)]
    for guess in guesses:
        again = guess.view("p2")
        assert (again.turn, again.options, again.me) == (view.turn, view.options, view.me)
        assert [(each.species, each.status) for each in again.foe.team] == [
            (each.species, each.status) for each in view.foe.team
        ]
    assert len({guess.view("p1").me.team[-1].species for guess in guesses}) > 1
    restored = pickle.loads(pickle.dumps(played(guesses[0], steps=5)))
    assert played(restored).log("p1") == played(guesses[0]).log("p1")


def test_a_guess_keeps_torment_and_transform():
    ditto, foe = member("Ditto", "Limber", "Transform"), member("Gengar", "Levitate", "Torment")
    battle = crucible.Battle(ditto + KARP, foe, seed=0)
    battle.step("Transform", "Torment")
    battle.step("Torment", "Torment")
    for side in SIDES:
        guess = battle.view(side).sample(seed=0)
        assert guess.options(side) == battle.options(side)
    guess = battle.view("p1").sample(seed=0)
    assert guess.view("p1").me.active.types == ("Ghost", "Poison")
    guess.step("Switch to Magikarp", guess.options("p2")[0])
    assert guess.view("p1").me.team[0].moves == ("Transform",)


def test_threads_that_guess_from_one_view_get_what_one_would():
    view = played(crucible.Battle(TSS, OFFENCE, seed=0), steps=5).view("p2")

    def foe_of(seed):
        return view.sample(seed=seed).view("p1").me

    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(foe_of, range(300))] == [*map(foe_of, range(300))]


def test_any_position_can_be_viewed_guessed_and_chosen_in():
    rules, net = crucible.pilot("rules"), crucible.pilot("net")
    for number, battle in enumerate(positions(12)):
        for view in map(battle.view, SIDES):
            assert 0 <= net.chance(view) <= 1
            if view.options:
                assert {rules.choose(view), net.choose(view)} <= {*view.options}
                guess = view.sample(seed=number)
                assert guess.options(view.side) == view.options
                assert guess.view(view.side).me.active.pp == view.me.active.pp
                assert "|turn|" in played(guess, steps=3).log()


@pytest.mark.parametrize("name", ["rules", "net", "search:20"])
def test_a_pilot_beats_random_play_and_knows_it(name):
    pilot, draws = pickle.loads(pickle.dumps(crucible.pilot(name))), random.Random(0)
    battle, chances = crucible.Battle(TSS, OFFENCE, seed=0), []
    while battle.winner is None:
        view = battle.view("p1")
        chances.append(pilot.chance(view))
        battle.step(pilot.choose(view) if view.options else None, at_random(battle, draws)[1])
    assert chances[0] < 0.8 < chances[-1]
    assert [pilot.chance(battle.view(side)) for side in SIDES] == [1, 0]
