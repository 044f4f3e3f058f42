"""`duel`: one Pilot against another."""

import contextlib
import itertools
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from crucible import defaults
from crucible.arena.battle import Ending, Outcome
from crucible.arena.pilots import Pilot, PilotSource, relay_for
from crucible.errors import InputError, UsageError
from crucible.evaluation.decider_duel import DuelDeciders
from crucible.evaluation.results import Duel, DuelRecord, PilotRow
from crucible.models.deciders import Decider, DeciderSource
from crucible.models.registry import decider_from, require_a_use_for
from crucible.models.relay import Relay
from crucible.results.battles import error_rows, incident_rows, shared_fields
from crucible.run import checks, entries, schedule
from crucible.run.entries import Arguments, pilot_unless_decider, settings_for
from crucible.run.options import DuelOptions, takes_options
from crucible.run.run import BattleRun, topic_of
from crucible.run.runner import RecordingRunner, replay_folder
from crucible.stats.rates import Sample, estimate
from crucible.teams import TeamSource

Duellist = PilotSource | DeciderSource


@takes_options(arena="showdown")
def duel(
    pilot: Duellist,
    opponent: Duellist,
    teams: TeamSource,
    *,
    total: int = 1000,
    opponent_args: Mapping[str, Any] | None = None,
    format: str = defaults.FORMAT,
    replays: str | os.PathLike[str] | None = None,
    **options: Unpack[DuelOptions],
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
    total, folder = checks.count("total", total), replay_folder(replays)
    given = [(pilot, options["pilot_args"]), (opponent, opponent_args)]
    pilots, deciders = _duellists(given, options["effort"], options["base_url"])
    checks.count("total", total, checks.MAX_DECIDED if deciders else checks.MAX_BATTLES)
    settings = replace(
        settings_for(options, pilots),
        format=checks.format_id(format),
        forfeits=True,
        keep_logs=folder is not None,
    )

    with BattleRun(options) as run:
        run.concurrency = min(run.concurrency, total)
        asked = DuelDeciders(deciders, options["max_cost"])
        reading = entries.admit(teams, settings, run)
        if not reading.teams:
            opening = "A duel needs a legal Team, and there is none."
            raise InputError("\n".join([opening, *map(str, reading.refusals[:10])]))
        entries.announce(reading.notes, reading.refusals)
        asked.warn_of_cost(total)
        runner = RecordingRunner(settings, run, total, folder, consult=asked.answer)
        planned = list(itertools.islice(schedule.duel_battles(reading.teams, run.seed), total))
        asked.resume(run.checkpoint, topic_of(planned, replace(settings, keep_logs=False)))
        with contextlib.closing(asked):
            stopped = runner.play_until_stopped(planned)
        outcomes, run.checkpoint.is_wanted = (
            runner.outcomes,
            run.checkpoint.is_wanted or stopped is not None,
        )
        first, second = (_pilot_row(pilots[seat], seat, outcomes, asked) for seat in (0, 1))

    scores = [outcome.score for outcome in outcomes if outcome.score is not None]
    found = estimate([Sample(sum(scores), len(scores))]) if scores else None
    shared = shared_fields(
        settings, run.seed, reading.teams, reading.teams, runner.battles, outcomes
    )
    shared["reproducible"] &= all(decider.is_local for decider in deciders.values())
    record = DuelRecord(
        **shared,
        kind="duel",
        errors=error_rows(reading.refusals),
        notes=list(reading.notes),
        pilots=(first, second),
        move_timeout=settings.move_timeout if math.isfinite(settings.move_timeout) else None,
        win_rate=found.rate if found else None,
        ci_low=found.low if found else None,
        ci_high=found.high if found else None,
        battles=len(scores),
        forfeits=incident_rows(outcomes, Ending.CRASH, Ending.TIMEOUT),
        max_cost=options["max_cost"],
        stopped=stopped,
    )
    return Duel(record)


def _pilot_row(
    pilot: Pilot, seat: int, outcomes: Sequence[Outcome], asked: DuelDeciders
) -> PilotRow:
    losing_score = float(seat)  # A score is the first Pilot's.
    losses = [outcome.ending for outcome in outcomes if outcome.score == losing_score]
    return PilotRow(
        pilot=pilot.name,
        pilot_version=pilot.version,
        invalid_choices=sum(outcome.invalid_choices[seat] for outcome in outcomes),
        crashes=losses.count(Ending.CRASH),
        timeouts=losses.count(Ending.TIMEOUT),
        decider=asked.row(seat),
    )


def _duellists(
    given: list[tuple[Duellist, Arguments]], effort: str | None, base_url: str | None
) -> tuple[tuple[Pilot, Pilot], dict[int, Decider]]:
    """The Pilots, and by seat the Deciders that choose for them."""
    pilots, deciders = [], {}
    for seat, (source, arguments) in enumerate(given):
        pilot = pilot_unless_decider(source, arguments)
        if pilot is None:
            decider = deciders[seat] = decider_from(source, effort=effort, base_url=base_url)
            if arguments:
                raise UsageError(
                    f"{decider.name} is no poke-env Player, so it takes no arguments, but was "
                    f"given {[*arguments]}."
                )
            pilot = relay_for(decider.name, partial(Relay, seat=seat), repr(decider.identity))
        pilots.append(pilot)
    require_a_use_for(base_url, [source for source, _ in given])
    return (pilots[0], pilots[1]), deciders
