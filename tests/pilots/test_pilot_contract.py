"""What holds for each of our own Pilots."""

import hashlib
import itertools
from dataclasses import replace

import pytest
from helpers.bouts import Position, begun, generated_pairs, pokemon
from helpers.paths import EXAMPLES
from helpers.tiers import fuzzed, sizes
from helpers.tiny import CHAMP, JYNX, MOLE, member
from hypothesis import strategies as st

import crucible
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.stats import Stats
from crucible.engine.build import Build, builds_of
from crucible.engine.choices import legal_actions
from crucible.evaluation.lockstep import state_of
from crucible.pilots.registry import pilot_named

PILOTS = ["net", "rules", "rules-v1", "search"]
REAL = crucible.read_teams([EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"])
PAIRS = [*itertools.permutations(REAL), *generated_pairs("hidden", 6)]
# Showdown itself tells a side about these, when it says who may be trapped.
TELLING = (Ability.ARENA_TRAP, Ability.MAGNET_PULL, Ability.SHADOW_TAG)


@pytest.fixture(params=PILOTS, scope="module")
def pilot(request):
    return request.param


def disguise(battle, other, draws):
    """Change all that player 1 has not seen: the dice, timers, sets, and who is on the bench."""
    battle.dice.seed = draws.getrandbits(64)
    battle.dice.start_turn(battle.turn)
    for each in [*battle.p1.team, *battle.p2.team]:
        if each.status is Status.SLEEP and not each.resting:
            each.sleep_turns = draws.randint(1, 4)
    builds = builds_of(other)
    for foe in battle.p2.team:
        build, shown = draws.choice(builds), foe.shown
        if shown.order < 0:
            foe.become(build)
            continue
        for stat in ("attack", "defense", "sp_attack", "sp_defense", "speed"):
            setattr(foe, stat, draws.randint(20, 500))
        if not shown.item:
            foe.item = draws.choice([Item.CHOICE_BAND, Item.LUM_BERRY, Item.LEFTOVERS])
        if shown.ability is Ability.UNKNOWN and foe.ability not in TELLING:
            foe.ability = draws.choice([Ability.LEVITATE, Ability.WONDER_GUARD, Ability.GUTS])
        if not foe.volatiles.imprisoning:
            for slot in foe.slots[: foe.move_count]:
                if slot.move.plain not in shown.moves:
                    slot.move = draws.choice(build.moves)
            moves = [slot.move for slot in foe.slots[: foe.move_count]]
            foe.build = Build(foe.build.pokemon, build.stats, moves)
            foe.listed = foe.build.listed


@fuzzed(
    12,
    40,
    teams=st.sampled_from(PAIRS),
    others=st.sampled_from(PAIRS),
    steps=st.integers(0, 25),
    draws=st.randoms(),
)
def test_what_it_has_not_seen_never_changes_its_choice(pilot, teams, others, steps, draws):
    seed = draws.getrandbits(32)
    plain, disguised = (begun(teams, seed, pilot=pilot) for _ in range(2))
    for _ in range(steps // 5 if pilot_named(pilot).is_slow else steps):
        if min(plain.battle.p1.left, plain.battle.p2.left) > 1:
            assert plain.advance() == disguised.advance()
    if plain.battle.p1.ask is not None and not plain.battle.is_over():
        disguise(disguised.battle, others[0], draws)
        assert state_of(disguised.battle) != state_of(plain.battle)
        assert disguised.p1.choose() == plain.p1.choose()
        assert disguised.p1.chooser.scores() == plain.p1.chooser.scores()  # Far more sensitive.


@pytest.mark.parametrize("pairs", sizes(24, 96))
def test_its_choices_are_legal_and_depend_on_the_view_alone(pilot, pairs):
    ours = pilot_named(pilot)
    for seed, teams in enumerate(generated_pairs("legal", pairs // 12 if ours.is_slow else pairs)):
        bout = begun(teams, seed, pilot=pilot)
        while not bout.battle.is_over():
            allowed, at = legal_actions(bout.battle.p1), (seed, bout.battle.turn)
            action = bout.p1.choose() if allowed else None
            if allowed:
                assert allowed >> action & 1, at
                assert ours.chooser(bout.p1.view).choose() == action, at
            bout.advance()


def test_it_plays_on_either_arena_and_equal_runs_are_equal(pilot, arena):
    def run(concurrency):
        return crucible.duel(
            pilot,
            "rules",
            [MOLE + JYNX, CHAMP + JYNX],
            total=6,
            arena=arena,
            concurrency=concurrency,
        )

    result = run(1)
    assert result == run(2)
    assert result.reproducible
    assert set(result.battles["ending"]) == {"played"}
    assert list(result.pilots["pilot"]) == [pilot, "rules"]
    assert all(row["pilot_version"] for row in result.to_dict()["pilots"])


@pytest.mark.parametrize(
    "team",
    [
        member("Ditto", "Limber", "Transform") + MOLE,
        member("Clefable", "Cute Charm", "Metronome", "Mimic") + JYNX,
        member("Slaking", "Truant", "Hyper Beam") + JYNX,
        member("Jolteon", "Volt Absorb", "Baton Pass", "Thunderbolt") + MOLE,
    ],
    ids=["Transform", "called moves", "recharging", "Baton Pass and trapping"],
)
def test_what_trips_poke_env_costs_it_no_invalid_choice_or_battle(pilot, team):
    result = crucible.duel(pilot, pilot, team, total=2, concurrency=1)
    assert set(result.battles["ending"]) == {"played"}
    assert list(result.pilots["invalid_choices"]) == [0, 0]


def test_it_knows_the_power_of_its_hidden_power(pilot):
    def choice(ivs):
        jolteon = pokemon("Jolteon", "Hidden Power", "Thunderbolt")
        dragonite = pokemon("Dragonite", "Earthquake", item="Choice Band")
        now = Position([replace(jolteon, ivs=ivs)], [dragonite], pilot=pilot)
        now.them.active.hp = now.them.active.hp * (40 if ivs.hp == 29 else 70) // 100
        return now.choice()

    assert choice(Stats(31, 30, 30, 31, 31, 31)) == "Hidden Power"  # Ice, with a power of 70.
    assert choice(Stats(29, 28, 28, 29, 29, 29)) == "Thunderbolt"  # And of 30.


def test_it_knows_that_its_air_lock_stills_the_rain(pilot):
    def choice(ability):
        rayquaza = pokemon("Rayquaza", "Flamethrower", "Surf", ability=ability)
        metagross = pokemon("Metagross", "Explosion", "Meteor Mash", item="Choice Band")
        now = Position([rayquaza], [metagross], pilot=pilot)
        now.battle.weather = Weather.RAIN
        now.us.active.hp, now.them.active.hp = 40, now.them.active.hp * 45 // 100
        return now.choice()

    assert (choice("Pressure"), choice("Air Lock")) == ("Surf", "Flamethrower")


@pytest.mark.parametrize(
    ("name", "version", "digest"),
    [
        ("rules-v1", 2, "ca9b818a5e32"),
        ("rules", 3, "934eddbcd88b"),
        ("search", 4, "ea79b610511f"),
        ("net", 2, "369c87f02df1"),
    ],
)
def test_a_version_always_plays_the_same(name, version, digest):
    """If this fails, the Pilot has changed: raise its version, once a release."""
    result = crucible.duel(
        name, "rules-v1", REAL, total=4 if name == "search" else 40, arena="engine"
    )
    played = result.battles[["score", "turns"]].to_numpy().tolist()
    assert result.to_dict()["pilots"][0]["pilot_version"] == version
    assert hashlib.sha256(repr(played).encode()).hexdigest()[:12] == digest
