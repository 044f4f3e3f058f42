"""`threats`: who on a Team switches into each common set, beats it one on one, and revenges it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Unpack

from crucible.calculator.fresh import built
from crucible.counters import Blow, Matchup, boosts_of, matchup, weather_of
from crucible.dex.conditions import Weather
from crucible.dex.stats import staged
from crucible.dex.team import PokemonSet, Team
from crucible.errors import InputError
from crucible.questions import used_sets
from crucible.questions.threat_records import (
    AnswerRow,
    BlowRow,
    MemberRow,
    SpeedTierRow,
    ThreatRow,
    ThreatsRecord,
)
from crucible.questions.threat_results import Threats
from crucible.questions.used_sets import UsedSet
from crucible.results.records import stamp
from crucible.run import checks
from crucible.run.keywords import takes_options
from crucible.run.options import ThreatsOptions
from crucible.teams import TeamSource, read
from crucible.util.notes import note

_COMMON_SPEED = 0.02  # The share of Teams that must have a species at a Speed, for it to be a tier.


@takes_options
def threats(team: TeamSource, **options: Unpack[ThreatsOptions]) -> Threats:
    """For each common set, boosted or not: who switches in, wins one on one, and revenges it.

    The sets are those that people play, or those of `gauntlet`, which may be a scouting. Those
    with no answer or only one come first. It needs no Node, and does not check legality.
    """
    ours, notes = _the_team(team, options["name"])
    seed, named = str(options["seed"]), options["weather"]
    weather = Weather[named.upper()] if named else weather_of(ours)
    if options["gauntlet"] is None:
        against, field = None, [*used_sets.library_sets()]
    else:
        gauntlet = used_sets.opponents_in(options["gauntlet"])
        against, field = gauntlet.version, [*used_sets.sets_of(gauntlet)]
        notes += [*gauntlet.notes, *(f"Left out {each}" for each in gauntlet.refusals)]
    note(*notes)

    foes = used_sets.commonest(field, options["sets"])
    rows = [
        _threat_row(
            [
                matchup(each, foe, boosts=boosts, weather=weather, seed=seed)
                for each in ours.members
            ],
            usage,
        )
        for foe, usage in foes
        for boosts in _forms(foe)
    ]
    record = ThreatsRecord(
        **stamp(seed),
        kind="threats",
        reproducible=True,
        notes=notes,
        team=ours.name,
        paste=ours.paste,
        weather=weather.name.lower(),
        gauntlet_version=against,
        sets=len(foes),
        coverage=_usage(foes) / _usage(field),
        members=[_member_row(each, field, weather) for each in ours.members],
        threats=sorted(_merged(rows), key=_gravest_first),
        speed_tiers=_speed_tiers(ours, field, weather),
    )
    return Threats(record)


def _the_team(source: TeamSource, wanted: str | None) -> tuple[Team, list[str]]:
    reading = read(source)
    teams = {each.name: each for each in reading.teams}
    refusals = {each.team: each for each in reading.refusals}
    if not teams:
        raise InputError("\n".join(map(str, reading.refusals)))
    name = checks.one_team([*teams, *refusals], wanted, "A threat list")
    if name in refusals:
        raise InputError(str(refusals[name]))
    members = tuple(map(used_sets.ready, teams[name].members))
    return Team(name=name, members=members), [*reading.notes]


def _forms(member: PokemonSet) -> list[dict[str, int]]:
    """Its boosts: none, and then any that it has after a turn of setting up."""
    boosts = boosts_of(member)
    return [{}, boosts] if boosts else [{}]


def _threat_row(pairs: Sequence[Matchup], usage: float) -> ThreatRow:
    foe, rows = pairs[0].foe, [*map(_answer_row, pairs)]
    return ThreatRow(
        foe=foe.species,
        item=foe.item,
        moves=[*foe.moves],
        paste=Team(name="", members=(foe,)).paste.strip(),
        usage=min(usage, 1.0),
        sets=1,
        boosts=dict(pairs[0].boosts),
        speed=pairs[0].encounter.speeds()[0],
        answers=[row.member for row in rows if row.answers],
        beaten_by=[row.member for row in rows if row.outcome == "wins"],
        switch_ins=[row.member for row in rows if row.switches_in],
        revengers=[row.member for row in rows if row.revenges],
        picks_off=[row.member for row in rows if row.is_picked_off],
        members=rows,
    )


def _answer_row(pair: Matchup) -> AnswerRow:
    duel = pair.duel
    return AnswerRow(
        member=pair.member.species,
        outcome=duel.outcome.value,
        times=duel.times,
        played=duel.played,
        moves=[*duel.moves],
        foes_moves=[*duel.foes_moves],
        answers=pair.answers and not pair.is_picked_off,
        switches_in=pair.switches_in,
        revenges=pair.revenges,
        traps=pair.traps,
        is_picked_off=pair.is_picked_off,
        taken=_blow_row(pair.taken),
        dealt=_blow_row(pair.dealt),
        revenge=_blow_row(pair.revenge),
        explosion=_blow_row(pair.explosion),
    )


def _blow_row(blow: Blow | None) -> BlowRow | None:
    return blow and BlowRow(move=blow.name, low=blow.low, high=blow.high, hp=blow.full_hp)


def _merged(rows: Iterable[ThreatRow]) -> Iterator[ThreatRow]:
    """Sets of a species that this Team meets in the same way are one threat, shown by the first."""
    alike: dict[str, list[ThreatRow]] = defaultdict(list)
    for row in rows:
        lists = (row.answers, row.beaten_by, row.switch_ins, row.revengers, row.picks_off)
        alike[repr((row.foe, row.boosts, lists))].append(row)
    for same in alike.values():
        usage = min(sum(row.usage for row in same), 1.0)
        yield same[0].model_copy(update={"usage": usage, "sets": len(same)})


def _gravest_first(row: ThreatRow) -> tuple[bool, float]:
    """Each answer halves a threat's weight."""
    return len(row.answers) > 1, -row.usage / 2 ** len(row.answers)


def _member_row(member: PokemonSet, field: Sequence[UsedSet], weather: Weather) -> MemberRow:
    speed = _speed(member, weather)
    slower = (each for each in field if _speed(each.member, weather) < speed)
    return MemberRow(member=member.species, speed=speed, outspeeds=_usage(slower) / _usage(field))


def _speed_tiers(team: Team, field: Sequence[UsedSet], weather: Weather) -> list[SpeedTierRow]:
    def tiers(member: PokemonSet) -> Iterator[tuple[str, int, int]]:
        for stage in dict.fromkeys(boosts.get("spe", 0) for boosts in _forms(member)):
            if stage >= 0:
                yield member.species, stage, _speed(member, weather, stage)

    usages: dict[tuple[str, int, int], float] = defaultdict(float)
    for member, usage in field:
        for tier in tiers(member):
            usages[tier] += usage
    ours = [(tier, None) for member in team.members for tier in tiers(member)]
    theirs = [(tier, min(usage, 1.0)) for tier, usage in usages.items() if usage >= _COMMON_SPEED]
    rows = [
        SpeedTierRow(speed=speed, species=species, stage=stage, usage=usage)
        for (species, stage, speed), usage in (*ours, *theirs)
    ]
    return sorted(rows, key=lambda row: (-row.speed, -(row.usage or 1)))


def _speed(member: PokemonSet, weather: Weather, stage: int = 0) -> int:
    return staged(built(member).pokemon.effective_speed(weather), stage)


def _usage(sets: Iterable[UsedSet]) -> float:
    return sum(each.usage for each in sets)
