"""`duel`: one Pilot against another."""

import contextlib
import itertools
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from crucible import defaults
from crucible.arena.battle import Ending, Outcome, Terms
from crucible.arena.pilots import Pilot
from crucible.errors import InputError
from crucible.evaluation import entries, options, records, schedule
from crucible.evaluation.counsel import Counsel
from crucible.evaluation.host import ClusterSource, hosting, topic_of
from crucible.evaluation.options import Progress
from crucible.evaluation.results import Duel
from crucible.evaluation.run import RecordedRun, replay_folder
from crucible.evaluation.seating import Duellist, duellists
from crucible.stats.rates import Sample, estimate
from crucible.teams import TeamSource


def duel(
    pilot: Duellist,
    opponent: Duellist,
    teams: TeamSource,
    *,
    total: int = 1000,
    seed: str | int = defaults.SEED,
    pilot_args: Mapping[str, Any] | None = None,
    opponent_args: Mapping[str, Any] | None = None,
    effort: str | None = defaults.EFFORT,
    base_url: str | None = None,
    max_cost: float | None = None,
    format: str = defaults.FORMAT,
    arena: Literal["showdown", "engine"] = "showdown",
    concurrency: int | None = None,
    cluster: ClusterSource = None,
    resume: bool = True,
    move_timeout: float = defaults.MOVE_TIMEOUT,
    replays: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Duel:
    """Play `total` battles between two Pilots, with Teams and sides swapped.

    A Pilot that raises, or takes over `move_timeout` seconds to choose, forfeits that battle.

    Either may be a Decider: a model such as "openai:ID", "random", "max-damage", or your own
    function of a Menu. Where it gives no valid answer, a random legal choice is made and counted.
    Once `max_cost` dollars are spent, or a model cannot be asked, the result has the battles that
    were finished, and its `stopped` says why. The same call then goes on, and pays for
    nothing twice.

    The other options are those of `evaluate`.
    """
    total, master_seed = options.count("total", total), options.seed(seed)
    workers, folder = min(options.concurrency(concurrency), total), replay_folder(replays)
    pilots, deciders = duellists([(pilot, pilot_args), (opponent, opponent_args)], effort, base_url)
    options.count("total", total, options.MAX_DECIDED if deciders else options.MAX_BATTLES)
    terms = Terms(
        pilots=pilots,
        arena=options.arena(arena),
        format=options.format_id(format),
        move_timeout=options.move_timeout(move_timeout),
        forfeits=True,
        keep_logs=folder is not None,
    )

    with hosting(workers, cluster, resume=resume) as host:
        counsel = Counsel(deciders, max_cost, host.checkpoint)
        reading = entries.admit(teams, terms, host)
        if not reading.teams:
            opening = "A duel needs a legal Team, and there is none."
            raise InputError("\n".join([opening, *map(str, reading.refusals[:10])]))
        entries.announce(reading.notes, reading.refusals)
        counsel.warn_of_cost(total)
        run = RecordedRun(terms, host, total, progress, folder, consult=counsel.answer)
        planned = list(itertools.islice(schedule.duel_battles(reading.teams, master_seed), total))
        counsel.recall(topic_of(planned, replace(terms, keep_logs=False, move_timeout=0)))
        with contextlib.closing(counsel):
            stopped = run.play_until_stopped(planned)
        outcomes, host.checkpoint.is_wanted = run.outcomes, stopped is not None
        first, second = (_pilot_row(pilots[seat], seat, outcomes, counsel) for seat in (0, 1))

    scores = [outcome.score for outcome in outcomes if outcome.score is not None]
    found = estimate([Sample(sum(scores), len(scores))]) if scores else None
    shared = records.shared_fields(
        terms, master_seed, reading.teams, reading.teams, run.battles, outcomes
    )
    shared["reproducible"] &= all(decider.is_local for decider in deciders.values())
    record = records.DuelRecord(
        **shared,
        kind="duel",
        errors=records.error_rows(reading.refusals),
        notes=list(reading.notes),
        pilots=(first, second),
        move_timeout=terms.move_timeout if math.isfinite(terms.move_timeout) else None,
        win_rate=found.rate if found else None,
        ci_low=found.low if found else None,
        ci_high=found.high if found else None,
        battles=len(scores),
        forfeits=records.incident_rows(outcomes, Ending.CRASH, Ending.TIMEOUT),
        max_cost=max_cost,
        stopped=stopped,
    )
    return Duel(record)


def _pilot_row(
    pilot: Pilot, seat: int, outcomes: Sequence[Outcome], counsel: Counsel
) -> records.PilotRow:
    losing_score = float(seat)  # A score is the first Pilot's.
    losses = [outcome.ending for outcome in outcomes if outcome.score == losing_score]
    return records.PilotRow(
        pilot=pilot.name,
        pilot_version=pilot.version,
        invalid_choices=sum(outcome.invalid_choices[seat] for outcome in outcomes),
        crashes=losses.count(Ending.CRASH),
        timeouts=losses.count(Ending.TIMEOUT),
        decider=counsel.row(seat),
    )
