"""The dex against its source: Showdown's tables, stats and `getDamage`."""

import json
import random
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from helpers.tiers import sizes

from crucible import Team
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import damage, is_as_if_fresh, is_rolled, rolled
from crucible.dex.moves import ALL_MOVES
from crucible.dex.stats import STAT_IDS, Stats, boosts_from
from crucible.engine.build import build_of
from crucible.showdown.install import ensure_installed, find_node
from crucible.teams.generated import generated_teams
from scripts.build import dex

# What these do depends on the turn, so only lock step can check them.
BY_THE_TURN = {
    *("Beat Up", "Bide", "Counter", "Doom Desire", "Endeavor", "Future Sight", "Magnitude"),
    *("Ice Ball", "Mirror Coat", "Present", "Psywave", "Rollout", "Spit Up", "Triple Kick"),
}
ATTACKS = [
    move.name
    for move in ALL_MOVES
    if move.is_attack and not move.one_hit_ko and move.name not in BY_THE_TURN
]
# Dealt evenly, these would seldom meet what they act on.
TELLING_ABILITIES = [
    *("Blaze", "Flash Fire", "Guts", "Huge Power", "Hustle", "Marvel Scale", "Minus", "Overgrow"),
    *("Plus", "Swarm", "Thick Fat", "Torrent"),
]


class Fighter:
    """A generated set in a random state."""

    def __init__(self, member, move, rng):
        self.member = replace(
            member,
            moves=(move,),
            evs=Stats(*(rng.randint(0, 255) for _ in STAT_IDS)),
            ability=rng.choice([member.ability, rng.choice(TELLING_ABILITIES)]),
            item="Choice Band" if rng.random() < 0.1 else member.item,
        )
        self.build = build_of(self.member)
        self.stages = {stat: rng.choice([0, rng.randint(-6, 6)]) for stat in STAT_IDS[1:]}
        self.pokemon = pokemon = self.build.pokemon
        pokemon.hp = rng.randint(1, pokemon.max_hp)
        pokemon.status = rng.choice([Status.NONE, rng.choice(list(Status))])
        pokemon.flash_fire = pokemon.ability is Ability.FLASH_FIRE and rng.random() < 0.5
        pokemon.boosts.copy_from(boosts_from(self.stages))

    def for_showdown(self):
        return {
            "team": Team(name="", members=(self.member,)).packed,
            "hp": self.pokemon.hp,
            "status": self.pokemon.status.value,
            "boosts": self.stages,
            "flash_fire": self.pokemon.flash_fire,
        }


@dataclass(frozen=True)
class Case:
    attacker: Fighter
    defender: Fighter
    weather: Weather
    screened: bool
    critical: bool

    def for_showdown(self):
        sides = [self.attacker.for_showdown(), self.defender.for_showdown()]
        field = {"weather": self.weather.value, "screened": self.screened}
        return {"sides": sides, "critical": self.critical, **field}

    def rolls(self):
        """From the highest to the lowest."""
        user, target = self.attacker.pokemon, self.defender.pokemon
        move = self.attacker.build.moves[0]
        calm = {user.ability, target.ability} & {Ability.AIR_LOCK, Ability.CLOUD_NINE}
        armoured = target.ability in (Ability.BATTLE_ARMOR, Ability.SHELL_ARMOR)
        weather, critical = Weather.NONE if calm else self.weather, self.critical and not armoured
        highest = damage(user, target, move, weather, self.screened, critical)
        varies = highest and is_rolled(move)
        return [rolled(highest, 100 - roll) if varies else highest for roll in range(16)]


@pytest.fixture(scope="module", params=sizes(500, 3000))
def answered(request):
    """Each case, with what Showdown makes of it."""
    rng = random.Random("damage")
    members = (member for team in generated_teams("damage") for member in team.members)
    cases = [
        Case(
            attacker=Fighter(next(members), ATTACKS[number % len(ATTACKS)], rng),
            defender=Fighter(next(members), "Splash", rng),
            weather=rng.choice(list(Weather)),
            screened=rng.random() < 0.3,
            critical=rng.random() < 0.3,
        )
        for number in range(request.param)
    ]
    command = [find_node(), Path(__file__).with_name("damage.js"), ensure_installed()]
    asked = json.dumps([case.for_showdown() for case in cases]).encode()
    done = subprocess.run(command, input=asked, stdout=subprocess.PIPE, check=True)
    return list(zip(cases, json.loads(done.stdout), strict=True))


def test_stats_agree_with_showdowns(answered):
    for case, answer in answered:
        ours = [list(case.attacker.build.stats), list(case.defender.build.stats)]
        assert ours == answer["stats"], case.for_showdown()


def test_every_roll_of_damage_agrees_with_showdowns(answered):
    wrong = [
        (case.for_showdown(), case.rolls(), answer["rolls"])
        for case, answer in answered
        if case.rolls() != answer["rolls"]
    ]
    assert not wrong, f"{len(wrong)} differ, such as {wrong[:3]}"
    assert sum(len(set(answer["rolls"])) > 1 for _, answer in answered) > 0.75 * len(answered)


def test_damage_said_to_be_as_if_fresh_is_so():
    rng = random.Random("fresh")
    members = (member for team in generated_teams("fresh") for member in team.members)
    said = 0
    for name in ATTACKS * 40:
        user, target = Fighter(next(members), name, rng), Fighter(next(members), "Splash", rng)
        move, weather = user.build.moves[0], rng.choice(list(Weather))
        if is_as_if_fresh(user.pokemon, target.pokemon, move):
            said += 1
            fresh = damage(
                build_of(user.member).pokemon, build_of(target.member).pokemon, move, weather
            )
            assert damage(user.pokemon, target.pokemon, move, weather) == fresh, name
    assert said > 1000


def test_the_dex_is_what_the_pinned_showdown_gives():
    assert dex.TARGET.read_text(encoding="utf-8") == dex.render()
