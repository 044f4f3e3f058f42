"""A Sheet in figures: the damage each way, and the Speed order."""

from collections.abc import Iterator, Sequence

from crucible.calculator.fresh import built
from crucible.counters import boosts_of
from crucible.dex.team import PokemonSet
from crucible.scouting.records import AttackRow, SpeedRow
from crucible.scouting.sheet import Sheet


def damage_rows(sheet: Sheet) -> Iterator[AttackRow]:
    for foe in sheet.foes:
        for member in sheet.team.members:
            dealt = sheet.dealt(member, foe)
            for attack in filter(None, (*sheet.attacks(member, foe), dealt)):
                yield AttackRow(
                    foe=foe.species,
                    member=member.species,
                    is_yours=attack is dealt,
                    move=attack.hit.move,
                    low=attack.hit.low,
                    high=attack.hit.high,
                    max_hp=attack.hit.max_hp,
                    after_intimidate=bool(attack.before_intimidate),
                )


def speed_rows(sheet: Sheet) -> list[SpeedRow]:
    """The fastest first. One that can raise its Speed is there twice."""
    rows = [row for member in sheet.team.members for row in _speeds([member], None)]
    rows += [row for foe in sheet.foes for row in _speeds(foe.expected, foe.speeds)]
    return sorted(rows, key=lambda row: -row.speed)


def _speeds(sets: Sequence[PokemonSet], guessed: tuple[int, int] | None) -> Iterator[SpeedRow]:
    usual = built(sets[0]).stats.speed
    least, most = guessed or (usual, usual)
    speeds = {"speed": usual, "least": least, "most": most}
    for boost in sorted({0, *(max(boosts_of(each).get("spe", 0), 0) for each in sets)}):
        boosted = {key: speed * (2 + boost) // 2 for key, speed in speeds.items()}
        yield SpeedRow(pokemon=sets[0].species, is_yours=guessed is None, boost=boost, **boosted)
