"""`evaluate`: rank Teams by Strength."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Unpack

from crucible import defaults
from crucible.errors import UsageError
from crucible.evaluation.collector import EvidenceCollector
from crucible.evaluation.records import EvaluationRecord, StrengthRow
from crucible.evaluation.results import Evaluation
from crucible.evaluation.standings import standings, with_shares
from crucible.results.battles import error_rows, opponent_rows, shared_fields
from crucible.run import checks, entries, schedule
from crucible.run.budget import BattleBudget, require_budget
from crucible.run.entries import gauntlet_settings
from crucible.run.keywords import takes_options
from crucible.run.options import EvaluateOptions
from crucible.run.run import BattleRun
from crucible.run.runner import Gather, RecordingRunner, replay_folder
from crucible.run.schedule import Pairing, battles_of
from crucible.stats.rates import battles_for
from crucible.teams import Gauntlet, Opponent, Reading, Refusal, TeamSource
from crucible.teams.gauntlet import UNLABELLED
from crucible.util.notes import note

LOOKS = 8
_DRAWN_FACTOR = 4  # Times the battles, since the dice are then only a part of the error.


@takes_options
def evaluate(teams: TeamSource, **options: Unpack[EvaluateOptions]) -> Evaluation:
    """Rank Teams by how often they win, with one Pilot playing both sides.

    `teams` is a paste, a path, a pokepast.es link or a `Team`, or a list or name-to-paste mapping
    of those. Each plays `battles` (100 unless given) against every Team of `gauntlet` ("g1" unless
    given), or in a round robin against every other. A Team that is illegal or unreadable comes back
    in `errors`. With `target_error`, play stops once each Strength is known to that many points
    either way, and `battles`, if given, is the most to play. `max_battles` is shared among all the
    Pairings instead. Against "g4", which is nearer to real play, each Team plays 1,600 by default.

    `pilot` is "net", "rules", "search" or "search:STEPS"; or a poke-env Player as a class, a
    factory, "module:Class" or "file.py:Class", built with `pilot_args`. `replays` is a folder to
    save every battle in, and `progress` is called with the battles finished and the total.

    `cluster` is the address of a Dask scheduler, or a `Client`, to play the battles on. They are
    kept on disk as they finish, so a call that was stopped goes on when it is made again, unless
    `resume` is False. With a `RunHandle` as `handle`, another thread can follow or cancel it.

    The call blocks, and is safe inside a running event loop. Its workers stay warm for the next.
    """
    mode, format, target_error = options["mode"], options["format"], options["target_error"]
    each, most = options["battles"], options["max_battles"]
    folder = replay_folder(options["replays"])
    _require_fitting_gauntlet(mode, options["gauntlet"], format)
    settings = replace(gauntlet_settings(options), format=format, keep_logs=folder is not None)

    with BattleRun(options) as run:
        which = defaults.GAUNTLET if options["gauntlet"] is None else options["gauntlet"]
        named = cache(lambda: entries.gauntlet_named(which) if mode == "gauntlet" else None)

        def check_size(read: Reading) -> None:
            if len(read.teams) > 1:
                _sizes(read, named(), _shared(read, named(), each, most), target_error)

        reading, gauntlet = entries.admit(teams, settings, run, check_size=check_size), named()
        runner = RecordingRunner(settings, run, BattleBudget(0), folder)
        each = _shared(reading, gauntlet, each, most)
        return Evaluation(evaluated(runner, reading, gauntlet, each, target_error))


def evaluated(
    runner: RecordingRunner,
    reading: Reading,
    gauntlet: Gauntlet | None,
    each: int | None,
    target_error: float | None = None,
) -> EvaluationRecord:
    """With no `gauntlet` it is a round robin. It sets `runner`'s budget, and its evidence."""
    settings = runner.settings = replace(
        runner.settings, evidence=runner.settings.format == defaults.FORMAT
    )
    against, both_ways = gauntlet or _each_other(reading), gauntlet is None
    error = None if target_error is None else target_error / 100
    opposing = [opponent.team for opponent in against.opponents]
    refusals = [*reading.refusals, *against.refusals]
    notes = [*reading.notes, *against.notes]
    entries.announce(notes, refusals)

    meetings, counts = _sizes(reading, gauntlet, each, target_error)
    pairings = (
        schedule.round_robin(opposing)
        if both_ways
        else schedule.against_gauntlet(reading.teams, opposing, against.is_drawn)
    )
    collector = EvidenceCollector(settings, both_ways)
    runner.budget = BattleBudget(meetings * counts[-1])
    rows = _play_pairings(
        runner,
        pairings,
        against.opponents,
        both_ways=both_ways,
        counts=counts,
        error=error or 0.0,
        gather=collector.add,
    )

    missed = [] if error is None else _shortfall(rows, error, against)
    note(*missed)
    ranked = {row.team for row in rows}
    why = "None of its battles finished." if pairings else "No other legal Team is left to play it."
    refusals += [Refusal(team.name, (why,)) for team in reading.teams if team.name not in ranked]
    return EvaluationRecord(
        **shared_fields(
            settings, runner.run.seed, reading.teams, opposing, runner.battles, runner.outcomes
        ),
        kind="evaluation",
        errors=error_rows(refusals),
        notes=[*notes, *missed],
        mode="round-robin" if both_ways else "gauntlet",
        gauntlet_version=against.version or None,
        drawn=against.is_drawn,
        pilot=settings.pilots[0].name,
        pilot_version=settings.pilots[0].version,
        battles_per_pairing=counts[-1],
        target_error=target_error,
        invalid_choices=sum(sum(outcome.invalid_choices) for outcome in runner.outcomes),
        strength=with_shares(rows, opposing) if both_ways else rows,
        opponents=[] if both_ways else opponent_rows(against.opponents),
        evidence=collector.rows(rows, reading.teams, opposing),
    )


def _sizes(
    reading: Reading, gauntlet: Gauntlet | None, each: int | None, target_error: float | None
) -> tuple[int, list[int]]:
    """The Pairings, and the battles of each at every look. Too many are refused."""
    counts = [each or _usual_battles(gauntlet)]
    if target_error is not None:
        opponents = (gauntlet or _each_other(reading)).opponents
        counts = _looks(target_error / 100, opponents, not gauntlet, each)
    meetings = _meetings(reading, gauntlet)
    checks.require_within_limits(meetings, counts[-1])
    return meetings, counts


def _meetings(reading: Reading, gauntlet: Gauntlet | None) -> int:
    teams = len(reading.teams)
    return teams * len(gauntlet.opponents) if gauntlet else teams * (teams - 1) // 2


def _usual_battles(gauntlet: Gauntlet | None) -> int:
    if gauntlet and gauntlet.is_drawn:
        return max(defaults.DRAWN_BATTLES // len(gauntlet.opponents), 1)
    return defaults.BATTLES


def _shared(
    reading: Reading, gauntlet: Gauntlet | None, each: int | None, most: int | None
) -> int | None:
    """The battles of each Pairing, once there may be only `most` in all."""
    meetings = _meetings(reading, gauntlet)
    if most is None or not meetings:
        return each
    require_budget(most, meetings)
    return min(each or most, most // meetings)


def _require_fitting_gauntlet(mode: str, gauntlet: object, format: str) -> None:
    if mode == "round-robin" and gauntlet is not None:
        raise UsageError("A round robin has no Gauntlet. Drop one of the two options.")
    if mode == "gauntlet" and format != defaults.FORMAT:
        raise UsageError(f"Gauntlets are Gen 3 OU. For {format}, use the mode round-robin.")


def _each_other(reading: Reading) -> Gauntlet:
    """In a round robin the Teams themselves are the Gauntlet, which has no version."""
    if len(reading.teams) == 1 and not reading.refusals:
        raise UsageError(
            "A round robin needs two Teams or more. Add one, or use the mode gauntlet."
        )
    opponents = (
        Opponent(team, reading.folders.get(team.name, UNLABELLED), 1.0) for team in reading.teams
    )
    return Gauntlet("", tuple(opponents))


def _looks(
    error: float, opponents: Sequence[Opponent], both_ways: bool, most: int | None
) -> list[int]:
    """The battles a Pairing at which to look. They depend on no result, so that runs repeat.

    The last is enough for a Strength of 50%, which has the widest interval. Each is even, so
    that sides are swapped evenly.
    """
    evidence: dict[str, float] = defaultdict(float)  # Copies of an opponent add only weight.
    for opponent in opponents:
        evidence[opponent.team.digest] += opponent.weight
    weights = sorted(evidence.values())
    if both_ways and len(weights) > 1:
        weights = weights[1:]  # A Team does not meet itself.
    enough = battles_for(error, weights or [1.0])
    if any(opponent.is_drawn for opponent in opponents):
        enough *= _DRAWN_FACTOR
    counts = {-(-enough * look // (2 * LOOKS)) * 2 for look in range(1, LOOKS + 1)}
    return sorted({min(count, most or count) for count in counts})


def _play_pairings(
    runner: RecordingRunner,
    pairings: Sequence[Pairing],
    opponents: Sequence[Opponent],
    *,
    both_ways: bool,
    counts: Sequence[int],
    error: float,
    gather: Gather,
) -> list[StrengthRow]:
    """Against a Gauntlet each Team stops by itself. In a round robin all stop together."""
    rows: list[StrengthRow] = []
    open_pairings, played = list(pairings), 0
    for count in counts:
        runner.budget.expect(len(open_pairings) * (counts[-1] - played))
        runner.play(battles_of(open_pairings, range(played, count), runner.run.seed), gather=gather)
        played = count
        rows = standings(pairings, runner.battles, runner.outcomes, opponents, both_ways)
        unsure = {row.team for row in rows if _error(row) > error}
        if not unsure:
            if count < counts[-1]:
                runner.stop_early()
            break
        if not both_ways:
            open_pairings = [pairing for pairing in pairings if pairing.team.name in unsure]
    return rows


def _shortfall(rows: Sequence[StrengthRow], error: float, gauntlet: Gauntlet) -> list[str]:
    """A note, if the limit on battles came before the target."""
    worst = max(map(_error, rows), default=0.0)
    if worst <= error:
        return []
    text = f"The battles ran out before the target error: it is up to {100 * worst:.1f} points."
    if gauntlet.is_drawn:
        text += " Part of that is in which opponents were drawn, and no more battles can shrink it."
    return [text]


def _error(row: StrengthRow) -> float:
    return max(row.strength - row.ci_low, row.ci_high - row.strength)
