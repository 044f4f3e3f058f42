"""`calc`: what each attack of one set does to another, and what it takes in return."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Unpack

from crucible.calculator.damage import name_of
from crucible.calculator.encounter import Encounter, Fighter, weather_from
from crucible.calculator.fresh import built
from crucible.calculator.lines import STATUS_WORDS, line
from crucible.dex.conditions import Status, Weather
from crucible.dex.stats import STAT_IDS
from crucible.dex.team import Team
from crucible.errors import UsageError
from crucible.questions.calculation import (
    AttackRow,
    Calculation,
    CalculationRecord,
    FighterRow,
)
from crucible.questions.naming import NamedSet, SetSource, assumptions, fighter_of, named_set
from crucible.results.records import stamp
from crucible.run.keywords import takes_options
from crucible.run.options import CalcOptions


@takes_options
def calc(attacker: SetSource, defender: SetSource, **options: Unpack[CalcOptions]) -> Calculation:
    """Each attack's damage, and its chance to KO in one to four hits, both ways. It needs no Node.

    A set is a species, which stands for its commonest set; words such as "252+ Atk Choice Band
    Metagross"; a paste; "team.txt:Swampert"; or a Team and a member's name, in a tuple. The screens
    and the Spikes are on the defender's side.
    """
    first = named_set(attacker, is_attacker=True, moves=options["moves"] or ())
    second = named_set(defender, is_attacker=False)
    encounter = _encounter(first, second, options)
    reply = encounter.reversed()
    record = CalculationRecord(
        **stamp(str(options["seed"])),
        kind="calculation",
        reproducible=True,
        notes=[*assumptions(first), *assumptions(second)],
        attacker=_fighter_row(encounter, first),
        defender=_fighter_row(reply, second),
        weather=encounter.weather.name.lower(),
        critical=encounter.critical,
        moves=_attack_rows(encounter),
        replies=_attack_rows(reply) if encounter.target.hp else [],
    )
    return Calculation(record)


def _encounter(first: NamedSet, second: NamedSet, options: CalcOptions) -> Encounter:
    attacker = _fighter(
        first, options["attacker_boosts"], options["attacker_status"], options["attacker_hp"]
    )
    defender = _fighter(
        second, options["defender_boosts"], options["defender_status"], options["defender_hp"]
    )
    if options["intimidate"]:
        ours, theirs = (each.member.ability == "Intimidate" for each in (first, second))
        attacker = replace(attacker, is_intimidated=theirs or not ours)
        defender = replace(defender, is_intimidated=ours)
    defender = replace(
        defender,
        spikes=options["spikes"],
        reflect=bool(options["reflect"]),
        light_screen=bool(options["light_screen"]),
        is_switching=options["switching"],
    )
    named = options["weather"]
    weather = Weather[named.upper()] if named else weather_from(first.member, second.member)
    return Encounter(attacker, defender, weather, bool(options["critical"]))


def _fighter(
    named: NamedSet, boosts: Mapping[str, int] | None, status: str | None, hp: int | str | None
) -> Fighter:
    member, ailment = named.member, Status(status or "")
    pokemon = built(member).pokemon
    if ailment is not Status.NONE and pokemon.is_immune_to(ailment):
        raise UsageError(
            f"{member.species} cannot be {STATUS_WORDS[ailment]}, by its type or its ability. "
            "Leave the status out."
        )
    if isinstance(hp, str):
        hp = max(round(int(pokemon.max_hp) * float(hp.removesuffix("%")) / 100), 1)
    if hp and hp > pokemon.max_hp:
        raise UsageError(
            f"{member.species} has only {pokemon.max_hp} HP, not {hp}. Give from 1 to "
            f"{pokemon.max_hp}, or a share such as 50%."
        )
    return replace(
        fighter_of(named),
        boosts={**named.boosts, **(boosts or {})},
        status=ailment,
        hp=None if hp == pokemon.max_hp else hp,
    )


def _fighter_row(encounter: Encounter, named: NamedSet) -> FighterRow:
    fighter, pokemon = encounter.attacker, encounter.user
    stages = zip(STAT_IDS[1:], pokemon.boosts.stages(), strict=False)
    return FighterRow(
        species=named.member.species,
        origin=named.origin,
        paste=Team(name="", members=(named.member,)).paste.strip(),
        stats=dict(zip(STAT_IDS, built(named.member).stats, strict=True)),
        hp=pokemon.hp,
        speed=encounter.speeds()[0],
        boosts={stat: stage for stat, stage in stages if stage},
        status=fighter.status.value,
        spikes=fighter.spikes,
        reflect=fighter.reflect,
        light_screen=fighter.light_screen,
    )


def _attack_rows(encounter: Encounter) -> list[AttackRow]:
    rows = []
    for move in encounter.attacks:
        damage, chances = encounter.damage(move), encounter.ko_chances(move)
        rows.append(
            AttackRow(
                move=name_of(move),
                rolls=[*damage.rolls],
                strikes=[damage.fewest_strikes, damage.most_strikes],
                low=damage.low,
                high=damage.high,
                ko_chances=chances.by_hit,
                ko_chances_by_end_of_turn=chances.by_end_of_turn,
                text=line(encounter, move, chances),
            )
        )
    return rows
