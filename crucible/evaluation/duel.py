"""`duel`: one Pilot against another. This process answers for any Decider, within one Budget."""

import contextlib
import itertools
import math
import random
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Unpack

from crucible.arena.battle import Ending, Outcome
from crucible.arena.pilots import Pilot, PilotSource, relay_for
from crucible.errors import InputError, UsageError
from crucible.evaluation.duel_results import DeciderRow, Duel, DuelRecord, PilotRow
from crucible.models.answers import HOPELESS_AFTER, Answer, CachedDecider
from crucible.models.budget import Budget
from crucible.models.deciders import Decider, DeciderSource
from crucible.models.menu import Menu, Slot
from crucible.models.registry import decider_from, require_a_use_for, require_ready
from crucible.models.relay import LAYOUT, Relay
from crucible.results.battles import error_rows, incident_rows, shared_fields
from crucible.run import checks, entries, schedule
from crucible.run.budget import BattleBudget
from crucible.run.checkpoint import Checkpoint
from crucible.run.entries import Arguments, pilot_unless_decider, settings_for
from crucible.run.keywords import takes_options
from crucible.run.options import DuelOptions
from crucible.run.run import BattleRun, topic_of
from crucible.run.runner import RecordingRunner, StoppedError, replay_folder
from crucible.stats.rates import Sample, estimate, total, whole_total
from crucible.teams import TeamSource
from crucible.util.notes import note
from crucible.util.text import printable

Duellist = PilotSource | DeciderSource

_BLANK = Menu({}, (Slot("", ()),))  # For asking whether a Decider has a price.
_MANY_BATTLES = 100
_LONGEST_FAILURE = 500


@takes_options
def duel(
    pilot: Duellist, opponent: Duellist, teams: TeamSource, **options: Unpack[DuelOptions]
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
    total, folder = options["total"], replay_folder(options["replays"])
    given = [(pilot, options["pilot_args"]), (opponent, options["opponent_args"])]
    pilots, deciders = _duellists(given, options["effort"], options["base_url"])
    if deciders:
        checks.count("total", total, checks.MAX_DECIDED)
    settings = replace(
        settings_for(options, pilots),
        format=options["format"],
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
        runner = RecordingRunner(settings, run, BattleBudget(total), folder, consult=asked.answer)
        planned = list(itertools.islice(schedule.duel_battles(reading.teams, run.seed), total))
        asked.resume(run.checkpoint, topic_of(planned, replace(settings, keep_logs=False)))
        with contextlib.closing(asked):
            stopped = runner.play_until_stopped(planned)
        run.checkpoint.is_wanted |= stopped is not None
        outcomes = runner.outcomes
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


class DuelDeciders:
    """`deciders` is by seat. Making it fails for a missing key, or a limit that cannot be kept."""

    def __init__(self, deciders: Mapping[int, Decider], max_cost: float | None) -> None:
        self._deciders, self._budget, self._max_cost = deciders, Budget(max_cost), max_cost
        self._cached: dict[int, CachedDecider] = {}
        self._quiet = threading.Condition()  # Over the two below.
        self._asking = 0
        self._stopped = ""
        for decider in deciders.values():
            require_ready(decider.name, decider, _BLANK, max_cost)

    def warn_of_cost(self, battles: int) -> None:
        paid = (each for each in self._deciders.values() if each.ceiling(_BLANK))
        if self._max_cost is None and battles > _MANY_BATTLES and (decider := next(paid, None)):
            note(
                f"{decider.name} will be asked on each turn of {battles:,} battles, with no cost "
                "limit. See --max-cost and --total."
            )

    def resume(self, checkpoint: Checkpoint, topic: str) -> None:
        """Call it before `answer`. It takes in the answers of a run that was stopped."""
        for seat, decider in self._deciders.items():
            store = checkpoint.store(f"{topic} answers {seat}")
            self._cached[seat] = CachedDecider(
                decider.name, decider, self._budget, store, longest_reply=_LONGEST_FAILURE
            )

    def answer(self, question: tuple[int, Menu]) -> str:
        """The fallback is random, since a good one would flatter the model.

        The call is made on a daemon thread, so that Ctrl-C need not wait for its reply.
        """
        (seat, menu), answers = question, list[Answer]()
        with self._quiet:
            if not self._stopped:
                threading.Thread(target=self._ask, args=(seat, menu, answers), daemon=True).start()
                self._asking += 1
            self._quiet.wait_for(lambda: answers or self._stopped)
            if self._stopped:
                raise StoppedError(self._stopped)
        is_valid = answers[0].outcome == "chose"
        return answers[0].choice if is_valid else random.Random(menu.seed).choice(menu.options).name

    def close(self) -> None:
        """No further call is made."""
        self._stop("The duel is over.")

    def row(self, seat: int) -> DeciderRow | None:
        """It waits for the replies that are on their way, since they are paid for."""
        with self._quiet:
            self._quiet.wait_for(lambda: not self._asking)
            return _decider_row(self._cached[seat]) if seat in self._cached else None

    def _ask(self, seat: int, menu: Menu, answers: list[Answer]) -> None:
        cached = self._cached[seat]
        try:
            answer = cached.ask(menu, odds_of=())
            if last := cached.stopped_by:
                in_a_row = f"{HOPELESS_AFTER} requests in a row failed. The last: "
                self._stop(("" if last.is_lasting else in_a_row) + last.reply)
            answers.append(answer)
        except InputError as error:
            self._stop(str(error))
        except BaseException as error:  # A user's code may raise anything.
            self._stop(f"{cached.name} raised {type(error).__name__}.")
        finally:
            with self._quiet:
                self._asking -= 1
                self._quiet.notify_all()

    def _stop(self, reason: str) -> None:
        with self._quiet:
            self._stopped = self._stopped or reason
            self._quiet.notify_all()
        self._budget.close()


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


def _decider_row(cached: CachedDecider) -> DeciderRow:
    """A failure that stops the duel is no decision, though it may have had a cost."""
    answers = [*cached.answers.values()]
    decided = [each for each in answers if not each.is_lasting]
    failures = [each.reply for each in decided if each.outcome == "failed"]
    answered = [each for each in answers if each.outcome != "failed"]
    earlier = sum(each.earlier_failures for each in answers)
    invalid, failed = sum(each.outcome == "invalid" for each in answers), len(failures) + earlier
    decisions = len(decided) + earlier
    seconds = [each.seconds for each in decided if each.seconds is not None]
    cost, unpriced = total(e.cost for e in answers), sum(e.unpriced_failures for e in answers)
    truncated = sum(each.outcome == "truncated" for each in answers)
    return DeciderRow(
        truncated_replies=truncated,
        effort=cached.decider.effort,
        layout=LAYOUT,
        builds=sorted({each.build for each in answers if each.build}),
        decisions=decisions,
        fallbacks=invalid + truncated + failed,
        fallback_share=(invalid + truncated + failed) / decisions if decisions else None,
        invalid_answers=invalid,
        failed_requests=failed,
        last_failure=printable(failures[-1], _LONGEST_FAILURE) if failures else None,
        cost=None if unpriced and not cost else cost,
        unpriced_failures=unpriced,
        median_latency=round(median(seconds), 3) if seconds else None,
        total_latency=round(sum(seconds), 3) if seconds else None,
        input_tokens=whole_total(each.input_tokens for each in answered),
        output_tokens=whole_total(each.output_tokens for each in answered),
    )
