"""`duel`: one Pilot against another."""

import itertools
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from crucible.arena.battle import Ending, Outcome, Terms
from crucible.arena.pilots import Pilot, PilotSource, pilot_from
from crucible.errors import InputError
from crucible.evaluation import entries, options, records, schedule
from crucible.evaluation.options import Progress
from crucible.evaluation.results import Duel
from crucible.evaluation.run import RecordedRun, replay_folder
from crucible.stats import Sample, estimate
from crucible.teams import TeamSource


def duel(
    pilot: PilotSource,
    opponent: PilotSource,
    teams: TeamSource,
    *,
    total: int = 1000,
    seed: str | int = options.DEFAULT_SEED,
    pilot_args: Mapping[str, Any] | None = None,
    opponent_args: Mapping[str, Any] | None = None,
    format: str = options.DEFAULT_FORMAT,
    arena: Literal["showdown", "engine"] = "showdown",
    concurrency: int | None = None,
    move_timeout: float = options.DEFAULT_MOVE_TIMEOUT,
    replays: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Duel:
    """Play `total` battles between two Pilots, with Teams and sides swapped.

    A Pilot that raises, or takes over `move_timeout` seconds to choose, forfeits that battle.
    The other options are those of `evaluate`.
    """
    total, master_seed = options.count("total", total), options.seed(seed)
    workers, folder = min(options.concurrency(concurrency), total), replay_folder(replays)
    terms = Terms(
        pilots=(pilot_from(pilot, pilot_args), pilot_from(opponent, opponent_args)),
        arena=options.arena(arena),
        format=options.format_id(format),
        move_timeout=options.move_timeout(move_timeout),
        forfeits=True,
        keep_logs=folder is not None,
    )

    reading = entries.admit(teams, terms, workers)
    if not reading.teams:
        opening = "A duel needs a legal Team, and there is none."
        raise InputError("\n".join([opening, *map(str, reading.refusals[:10])]))
    entries.announce(reading.notes, reading.refusals)
    run = RecordedRun(terms, workers, total, progress, folder)
    run.play(list(itertools.islice(schedule.duel_battles(reading.teams, master_seed), total)))
    planned, outcomes = run.battles, run.outcomes

    scores = [outcome.score for outcome in outcomes if outcome.score is not None]
    found = estimate([Sample(sum(scores), len(scores))]) if scores else None
    record = records.DuelRecord(
        **records.shared_fields(
            terms, master_seed, reading.teams, reading.teams, planned, outcomes
        ),
        kind="duel",
        errors=records.error_rows(reading.refusals),
        notes=list(reading.notes),
        pilots=(_pilot_row(terms.pilots[0], 0, outcomes), _pilot_row(terms.pilots[1], 1, outcomes)),
        move_timeout=terms.move_timeout if math.isfinite(terms.move_timeout) else None,
        win_rate=found.rate if found else None,
        ci_low=found.low if found else None,
        ci_high=found.high if found else None,
        battles=len(scores),
        forfeits=records.incident_rows(outcomes, Ending.CRASH, Ending.TIMEOUT),
    )
    return Duel(record)


def _pilot_row(pilot: Pilot, seat: int, outcomes: Sequence[Outcome]) -> records.PilotRow:
    losing_score = float(seat)  # A score is the first Pilot's.
    losses = [outcome.ending for outcome in outcomes if outcome.score == losing_score]
    return records.PilotRow(
        pilot=pilot.name,
        pilot_version=pilot.version,
        invalid_choices=sum(outcome.invalid_choices[seat] for outcome in outcomes),
        crashes=losses.count(Ending.CRASH),
        timeouts=losses.count(Ending.TIMEOUT),
    )
