"""`verify`: the engine against Showdown, in lock step."""

import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Literal

from crucible import defaults
from crucible import teams as team_reader
from crucible.arena.battle import TURN_CAP, ScheduledBattle
from crucible.arena.lanes import LANES, referee
from crucible.errors import InputError, UsageError
from crucible.evaluation import entries, options, records, schedule
from crucible.evaluation.options import Progress
from crucible.evaluation.results import Verification
from crucible.pilots.registry import RULES
from crucible.teams import Reading, TeamSource, load_gauntlet
from crucible.verification.banned import fielded
from crucible.verification.generated import generated_teams
from crucible.verification.lockstep import Agreement, in_lock_step

GENERATED_TURN_CAP = 150  # Two random Teams may have no way to hurt each other.


def verify(
    teams: "TeamSource | None" = None,
    *,
    total: int = 100,
    generated: bool = False,
    play: Literal["both", "random", "rules"] = "both",
    only: int | None = None,
    seed: str | int = defaults.SEED,
    concurrency: int | None = None,
    progress: Progress | None = None,
) -> Verification:
    """Play battles on the engine and on Showdown with shared dice, and compare them at each choice.

    The Teams are `teams`, else g1's, or with `generated` random ones that between them use every
    move, ability and item. Teams that OU bans are played too. Choices are made at `random`, by
    `rules`, or by each in turn. `only` repeats one battle of a run, by its number.
    """
    options.one_of("play", play, ("both", "random", "rules"))
    master_seed, workers = options.seed(seed), options.concurrency(concurrency)
    count = options.count("total", total) if only is None else options.count("only", only)
    if generated and teams is not None:
        raise UsageError("Generated Teams take the place of files. Drop one or the other.")

    reading = Reading((), (), ()) if generated else _entries(teams)
    entries.announce(reading.notes, reading.refusals)
    planned = (
        _generated_battles(master_seed)
        if generated
        else schedule.duel_battles(reading.teams, master_seed)
    )
    numbered = list(
        itertools.islice(enumerate(planned, 1), 0 if only is None else count - 1, count)
    )
    turn_cap = GENERATED_TURN_CAP if generated else TURN_CAP

    def style(number: int) -> str:
        return play if play != "both" else "random" if number % 2 else "rules"

    def check(entry: tuple[int, ScheduledBattle]) -> Agreement:
        with referee() as server:
            return in_lock_step(server, entry[1], style(entry[0]) == "random", turn_cap)

    turns, differences = 0, []
    LANES.warm_up(min(workers, len(numbered)))
    threads = ThreadPoolExecutor(workers)
    try:
        for done, found in enumerate(threads.map(check, numbered), 1):
            number, battle = numbered[done - 1]
            turns += found.turns
            if found.difference:
                pastes = [team.paste for team in battle.by_side(battle.teams)]
                row = records.DifferenceRow(
                    battle=number, play=style(number), pastes=pastes, **asdict(found.difference)
                )
                differences.append(row)
            if progress:
                progress(done, len(numbered))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)

    record = records.VerificationRecord(
        **records.header(defaults.FORMAT, turn_cap, master_seed, reading.teams),
        kind="verification",
        reproducible=True,
        turns=turns,
        errors=records.error_rows(reading.refusals),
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
