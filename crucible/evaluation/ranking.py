"""`evaluate`: rank Teams by Strength."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from crucible import defaults
from crucible.arena.pilots import PilotSource
from crucible.errors import UsageError
from crucible.evaluation import entries, options, precision, records, schedule
from crucible.evaluation.gathering import Gathering
from crucible.evaluation.host import ClusterSource, hosting
from crucible.evaluation.options import Progress
from crucible.evaluation.results import Evaluation
from crucible.evaluation.run import RecordedRun, replay_folder
from crucible.evaluation.seating import trial_terms
from crucible.teams import Gauntlet, Opponent, Reading, Refusal, TeamSource
from crucible.teams.gauntlet import UNLABELLED


def evaluate(
    teams: TeamSource,
    *,
    mode: Literal["gauntlet", "round-robin"] = "gauntlet",
    battles: int | None = None,
    target_error: float | None = None,
    seed: str | int = defaults.SEED,
    gauntlet: str | os.PathLike[str] | None = None,
    pilot: PilotSource = defaults.PILOT,
    pilot_args: Mapping[str, Any] | None = None,
    format: str = defaults.FORMAT,
    arena: Literal["showdown", "engine"] = "showdown",
    concurrency: int | None = None,
    cluster: ClusterSource = None,
    resume: bool = True,
    move_timeout: float = defaults.MOVE_TIMEOUT,
    replays: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Rank Teams by how often they win, with one Pilot playing both sides.

    `teams` is a paste, a path, a pokepast.es link or a `Team`, or a list or name-to-paste mapping
    of those. Each plays `battles` (100 unless given) against every Team of `gauntlet` ("g1" unless
    given), or in a round robin against every other. A Team that is illegal or unreadable comes back
    in `errors`. With `target_error`, play stops once each Strength is known to that many points
    either way, and `battles`, if given, is the most to play.

    `pilot` is "net", "rules", "search" or "search:STEPS"; or a poke-env Player as a class, a
    factory, "module:Class" or "file.py:Class", built with `pilot_args`. `replays` is a folder to
    save every battle in, and `progress` is called with the battles finished and the total.

    `cluster` is the address of a Dask scheduler, or a `Client`, to play the battles on. They are
    kept on disk as they finish, so a call that was stopped goes on when it is made again, unless
    `resume` is False.

    The call blocks, and is safe inside a running event loop. Its workers stay warm for the next.
    """
    options.one_of("mode", mode, ("gauntlet", "round-robin"))
    each = None if battles is None else options.count("battles", battles)
    if target_error is not None:
        options.target_error(target_error)
    master_seed, format = options.seed(seed), options.format_id(format)
    _require_fitting_gauntlet(mode, gauntlet, format)
    folder = replay_folder(replays)
    terms = trial_terms(pilot, pilot_args, arena, move_timeout)
    terms = replace(terms, format=format, keep_logs=folder is not None)

    with hosting(concurrency, cluster, resume=resume) as host:
        reading = entries.admit(teams, terms, host)
        field = None if mode == "round-robin" else entries.gauntlet_named(gauntlet)
        run = RecordedRun(terms, host, 0, progress, folder)
        return Evaluation(evaluated(run, reading, field, master_seed, each, target_error))


def evaluated(
    run: RecordedRun,
    reading: Reading,
    gauntlet: Gauntlet | None,
    seed: str,
    each: int | None,
    target_error: float | None = None,
) -> records.EvaluationRecord:
    """With no `gauntlet` it is a round robin. It decides the length of `run`, and its evidence."""
    terms = run.terms = replace(run.terms, evidence=run.terms.format == defaults.FORMAT)
    field, both_ways = gauntlet or _each_other(reading), gauntlet is None
    error = None if target_error is None else options.target_error(target_error)
    opposing = [opponent.team for opponent in field.opponents]
    refusals = [*reading.refusals, *field.refusals]
    notes = [*reading.notes, *field.notes]
    entries.announce(notes, refusals)

    counts = [each or defaults.BATTLES]
    if error is not None:
        counts = precision.checkpoints(error, field.opponents, both_ways, each)
    count = len(reading.teams)
    meetings = count * (count - 1) // 2 if both_ways else count * len(opposing)
    options.require_within_limits(meetings, counts[-1])
    pairings = (
        schedule.round_robin(opposing)
        if both_ways
        else schedule.against_gauntlet(reading.teams, opposing)
    )
    gathering = Gathering(terms, both_ways)
    run.most, run.gather = meetings * counts[-1], gathering.add
    rows = precision.play_pairings(
        run,
        pairings,
        field.opponents,
        both_ways=both_ways,
        counts=counts,
        error=error or 0.0,
        seed=seed,
    )

    missed = [] if error is None else precision.shortfall(rows, error)
    entries.announce(missed, ())
    ranked = {row.team for row in rows}
    why = "None of its battles finished." if pairings else "No other legal Team is left to play it."
    refusals += [Refusal(team.name, (why,)) for team in reading.teams if team.name not in ranked]
    return records.EvaluationRecord(
        **records.shared_fields(terms, seed, reading.teams, opposing, run.battles, run.outcomes),
        kind="evaluation",
        errors=records.error_rows(refusals),
        notes=[*notes, *missed],
        mode="round-robin" if both_ways else "gauntlet",
        gauntlet_version=field.version or None,
        pilot=terms.pilots[0].name,
        pilot_version=terms.pilots[0].version,
        battles_per_pairing=counts[-1],
        target_error=None if target_error is None else float(target_error),
        invalid_choices=sum(sum(outcome.invalid_choices) for outcome in run.outcomes),
        strength=rows,
        opponents=[] if both_ways else records.opponent_rows(field.opponents),
        evidence=gathering.rows(rows, reading.teams, opposing),
    )


def _require_fitting_gauntlet(mode: str, gauntlet: object, format: str) -> None:
    if mode == "round-robin" and gauntlet is not None:
        raise UsageError("A round robin has no Gauntlet. Drop one of the two options.")
    if mode == "gauntlet" and format != defaults.FORMAT:
        raise UsageError(f"Gauntlets are Gen 3 OU. For {format}, use the mode round-robin.")


def _each_other(reading: Reading) -> Gauntlet:
    """A round robin's field is the Teams themselves, and has no version."""
    if len(reading.teams) == 1 and not reading.refusals:
        raise UsageError(
            "A round robin needs two Teams or more. Add one, or use the mode gauntlet."
        )
    opponents = (
        Opponent(team, reading.folders.get(team.name, UNLABELLED), 1.0) for team in reading.teams
    )
    return Gauntlet("", tuple(opponents))
