"""A member and a foe, attack by attack, and the goals that would change the outcome.

A goal is text, as `spread` takes it, so that the player can read it and type another like it.
Words give no IVs, so a foe that has 30 for its Hidden Power is taken to have 31, which is safer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from crucible.calculator.damage import RETALIATIONS, as_used, has_roll, name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.lines import evs_text, line, share_text
from crucible.claims.facts import paste_of
from crucible.counters import boosts_of, weather_of
from crucible.dex.conditions import Weather
from crucible.dex.moves import Move
from crucible.dex.species import species_named
from crucible.dex.stats import STAGE_IDS, STAT_IDS, STAT_LABELS
from crucible.dex.team import PokemonSet, Team
from crucible.engine.state import Battler
from crucible.questions.naming import NamedSet, fighter_of
from crucible.questions.shorthand import read_shorthand
from crucible.questions.wishes import Kind
from crucible.sets.alternatives import item_adds_damage
from crucible.teams.playable import playable_set


class Goal(NamedTuple):
    kind: Kind
    text: str
    label: str = ""  # What it would change, for a button.


class Attack(NamedTuple):
    """`least` and `most` are shares of the target's HP. `line` is the one that players paste."""

    move: str
    least: float
    most: float
    range: str  # Such as "55.3-65%".
    line: str
    goal: Goal | None

    @property
    def verdict(self) -> str:
        """Such as "guaranteed 2HKO"."""
        return self.line.rpartition(" -- " if " -- " in self.line else ": ")[2]


@dataclass(frozen=True)
class Conditions:
    """`boost` is the member's, in what its set-up move raises. The rest hold for both sides."""

    boost: int = 0
    weather: Weather | None = None  # With None, what the foe's or the Team's abilities bring.
    spikes: int = 0
    screens: bool = False
    critical: bool = False
    intimidate: bool = False


@dataclass(frozen=True)
class Exchange:
    member: PokemonSet
    foe: PokemonSet
    dealt: list[Attack]
    taken: list[Attack]
    speed: int
    foes_speed: int
    race: Goal | None  # To outspeed the foe, if it does not.
    weather: Weather

    @property
    def foes_paste(self) -> str:
        return paste_of(self.foe)


def encounter_with(
    foe: str, member: PokemonSet, teammates: Sequence[PokemonSet], conditions: Conditions
) -> Encounter:
    """The `foe` is in words such as "+1 Salamence", and is the attacker."""
    named = typed_set(foe, is_attacker=True)
    raised = boosts_of(member) or {"atk": 1, "spa": 1}
    boosts = {stat: conditions.boost * (1 if stage > 0 else -1) for stat, stage in raised.items()}

    def placed(fighter: Fighter, rival: PokemonSet) -> Fighter:
        return replace(
            fighter,
            spikes=conditions.spikes,
            reflect=conditions.screens,
            light_screen=conditions.screens,
            is_intimidated=conditions.intimidate and rival.ability == "Intimidate",
        )

    weather = conditions.weather
    if weather is None:
        weather = usual_weather(member, named.member, *teammates)
    return Encounter(
        placed(fighter_of(named), member),
        placed(Fighter(member, boosts=boosts, teammates=tuple(teammates)), named.member),
        weather,
        conditions.critical,
    )


def exchange(encounter: Encounter) -> Exchange:
    """The foe is the encounter's attacker. If it has `critical` hits, so has the member."""
    reply = replace(encounter.reversed(), critical=encounter.critical)
    theirs, ours = encounter.speeds()
    weather = _weather(encounter) if encounter.weather in (Weather.RAIN, Weather.SUN) else []
    race = " ".join([str(theirs), *_boost(encounter.target, "spe"), *weather])
    return Exchange(
        member=encounter.defender.member,
        foe=encounter.attacker.member,
        dealt=_attacks(reply, "ko"),
        taken=_attacks(encounter, "survive"),
        speed=ours,
        foes_speed=theirs,
        race=None if ours > theirs else Goal("outspeed", race, "Outspeed it"),
        weather=encounter.weather,
    )


def _attacks(encounter: Encounter, kind: Kind) -> list[Attack]:
    """The hardest first. There are none if either one faints on the Spikes."""
    attacks, full = [], encounter.target.max_hp
    for move in encounter.attacks if encounter.user.hp and encounter.target.hp else ():
        damage, chances = encounter.damage(move), encounter.ko_chances(move)
        is_tunable = has_roll(move) and move.name not in (*RETALIATIONS, "Beat Up")
        goal = _goal(encounter, move, kind, chances.by_end_of_turn) if is_tunable else None
        shares = dict.fromkeys(share_text(amount, full) for amount in (damage.low, damage.high))
        attack = Attack(
            move=name_of(move),
            least=damage.low / full,
            most=damage.high / full,
            range=f"{'-'.join(shares)}%",
            line=line(encounter, move, chances),
            goal=goal,
        )
        attacks.append(attack)
    return sorted(attacks, key=lambda each: -each.most)


def _goal(encounter: Encounter, move: Move, kind: Kind, chances: Sequence[float]) -> Goal | None:
    """The next step up: to survive the fewest hits that can KO, or to be sure of a sooner KO."""
    fewest = next((hits for hits, chance in enumerate(chances, 1) if chance), 0)
    hits = fewest - 1 if kind == "ko" and fewest and chances[fewest - 1] == 1 else fewest
    if not hits:
        return None
    attack, defence = ("spa", "spd") if as_used(encounter.user, move).special else ("atk", "def")
    if kind == "survive":
        foe = _in_words(encounter.attacker.member, encounter.user, attack)
        boost = _boost(encounter.target, defence)
        label = "Survive it" if hits == 1 else f"Survive {hits} hits"
    else:
        foe = _in_words(encounter.defender.member, encounter.target, "hp", defence)
        boost = _boost(encounter.user, attack)
        label = f"{'O' if hits == 1 else hits}HKO it"
    words = [*foe, name_of(move), *_field(encounter, hits), *boost, *_weather(encounter)]
    return Goal(kind, " ".join(words), label)


def _in_words(member: PokemonSet, pokemon: Battler, *stats: str) -> Iterator[str]:
    """What bears on these stats, as in "+1 Atk 252+ Atk Choice Band Salamence"."""
    if stage := _stage(pokemon, stats[-1]):
        yield f"{stage:+} {STAT_LABELS[STAT_IDS.index(stats[-1])]}"
    yield " / ".join(evs_text(member, stat) for stat in stats)
    if member.level != 100:
        yield f"Lvl {member.level}"
    if member.item and ("hp" in stats or item_adds_damage(member)):
        yield member.item
    if len(species_named(member.species).abilities) > 1:
        yield member.ability
    yield member.species


def _field(encounter: Encounter, hits: int) -> Iterator[str]:
    if hits > 1:
        yield f"in {hits} hits"
    if encounter.defender.spikes:
        yield f"on {encounter.defender.spikes} Spikes"
    if encounter.defender.reflect:
        yield "behind a screen"
    if encounter.critical:
        yield "on a crit"


def _boost(pokemon: Battler, stat: str) -> list[str]:
    return [f"at {stage:+}"] if (stage := _stage(pokemon, stat)) else []


def _stage(pokemon: Battler, stat: str) -> int:
    return pokemon.boosts.stages()[STAGE_IDS.index(stat)]


def _weather(encounter: Encounter) -> list[str]:
    """That there is none goes without saying, unless an ability would bring some."""
    if encounter.weather is not Weather.NONE:
        return [f"in {encounter.weather.name.lower()}"]
    sides = (encounter.attacker, encounter.defender)
    brought = usual_weather(*(each for side in sides for each in (side.member, *side.teammates)))
    return [] if brought is Weather.NONE else ["with no weather"]


def usual_weather(*members: PokemonSet) -> Weather:
    """What the first of them to bring any brings."""
    return weather_of(Team(name="", members=members))


def typed_set(
    words: str, *, is_attacker: bool, moves: Sequence[str] = (), by_speed: bool = False
) -> NamedSet:
    member, boosts, origin = read_shorthand(words, is_attacker, moves, by_speed=by_speed)
    return NamedSet(playable_set(member), origin, boosts)
