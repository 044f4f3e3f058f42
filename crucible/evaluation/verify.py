"""`verify`: the engine against Showdown, in lock step."""

import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Unpack

from crucible import defaults
from crucible import teams as team_reader
from crucible.arena.battle import TURN_CAP, ScheduledBattle
from crucible.arena.showdown_pool import referee
from crucible.dex.facts import to_id
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import builds_of
from crucible.errors import InputError, UsageError
from crucible.evaluation.lockstep import Agreement, in_lock_step
from crucible.evaluation.verify_results import DifferenceRow, Verification, VerificationRecord
from crucible.pilots.registry import RULES
from crucible.results.battles import error_rows, header
from crucible.run import entries, schedule
from crucible.run.keywords import takes_options
from crucible.run.options import VerifyOptions
from crucible.run.run import Run
from crucible.teams import Reading, TeamSource, load_gauntlet
from crucible.teams.generated import generated_teams

GENERATED_TURN_CAP = 150  # Two random Teams may have no way to hurt each other.


@takes_options
def verify(teams: "TeamSource | None" = None, **options: Unpack[VerifyOptions]) -> Verification:
    """Play battles on the engine and on Showdown with shared dice, and compare them at each choice.

    The Teams are `teams`, else g1's, or with `generated` random ones that between them use every
    move, ability and item. Teams that OU bans are played too. Choices are made at `random`, by
    `rules`, or by each in turn. `only` repeats one battle of a run, by its number.
    """
    run, play, generated = Run(options), options["play"], options["generated"]
    only = options["only"]
    first, last = (only, only) if only else (1, options["total"])
    if generated and teams is not None:
        raise UsageError("Generated Teams take the place of files. Drop one or the other.")

    reading = Reading((), (), ()) if generated else _entries(teams)
    entries.announce(reading.notes, reading.refusals)
    planned = (
        _generated_battles(run.seed)
        if generated
        else schedule.duel_battles(reading.teams, run.seed)
    )
    numbered = list(itertools.islice(enumerate(planned, 1), first - 1, last))
    turn_cap = GENERATED_TURN_CAP if generated else TURN_CAP

    def style(number: int) -> str:
        return play if play != "both" else "random" if number % 2 else "rules"

    def check(entry: tuple[int, ScheduledBattle]) -> Agreement:
        with referee() as server:
            return in_lock_step(server, entry[1], style(entry[0]) == "random", turn_cap)

    turns, differences = 0, []
    threads = ThreadPoolExecutor(run.showdown_workers)
    try:
        for done, found in enumerate(threads.map(check, numbered), 1):
            number, battle = numbered[done - 1]
            turns += found.turns
            if found.difference:
                pastes = [team.paste for team in battle.by_side(battle.teams)]
                row = DifferenceRow(
                    battle=number, play=style(number), pastes=pastes, **asdict(found.difference)
                )
                differences.append(row)
            run.report(done, len(numbered))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)

    record = VerificationRecord(
        **header(defaults.FORMAT, turn_cap, run.seed, reading.teams),
        kind="verification",
        reproducible=True,
        turns=turns,
        errors=error_rows(reading.refusals),
        notes=list(reading.notes),
        play=play,
        pilot_version=RULES.version,
        generated=generated,
        battles=len(numbered),
        mismatches=len(differences),
        differences=differences,
    )
    return Verification(record)


def _entries(source: "TeamSource | None") -> Reading:
    """Legal Teams as Showdown completes them, and those others that the engine can play."""
    with referee() as server:
        if source is None:
            return Reading(
                tuple(each.team for each in load_gauntlet("g1", server).opponents), (), ()
            )
        read = team_reader.read(source)
        ruled = team_reader.check(read, server, defaults.FORMAT)
    legal = {team.name: team for team in ruled.teams}
    candidates = (legal.get(team.name) or fielded(team) for team in read.teams)
    playable = [team for team in candidates if team]
    names = {team.name for team in playable}
    refusals = [each for each in ruled.refusals if each.team not in names]
    if not playable:
        raise InputError("\n".join(["There is no Team to play.", *map(str, refusals[:10])]))
    return replace(ruled, teams=tuple(playable), refusals=tuple(refusals))


def _generated_battles(seed: str) -> Iterator[ScheduledBattle]:
    teams = generated_teams(seed)
    for index in itertools.count():
        yield schedule.lone_battle(next(teams), next(teams), seed, index)


def fielded(team: Team) -> Team | None:
    """The Team in a form that both simulators read alike, or None if it is nonsense."""
    members = team.members
    if not all(map(_is_sound, members)):
        return None
    try:
        builds_of(team)
    except KeyError:  # A name that Gen 3 does not have.
        return None
    if not 1 <= len({species_named(each.species).family for each in members}) == len(members) <= 6:
        return None
    return replace(team, members=tuple(map(_typed_by_ivs, members)))


def _is_sound(member: PokemonSet) -> bool:
    moves = {*map(to_id, _typed_by_ivs(member).moves)}
    return (
        1 <= len(moves) == len(member.moves) <= 4
        and 1 <= member.level <= 100
        and member.ability != ""
        and all(0 <= value <= 255 for value in (*member.evs, member.happiness))
        and all(0 <= value <= 31 for value in member.ivs)
    )


def _typed_by_ivs(member: PokemonSet) -> PokemonSet:
    """Showdown's simulator would believe a Hidden Power type that the IVs do not give."""
    moves = (
        HIDDEN_POWER.name if to_id(name).startswith(HIDDEN_POWER.id) else name
        for name in member.moves
    )
    return replace(member, moves=tuple(moves), hidden_power="")
