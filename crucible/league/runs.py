"""`run`: models through the Elite Four on shared seeds, and the rows of the result."""

import math
import statistics
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Unpack

from crucible.arena.battle import ATTEMPTS
from crucible.errors import CrucibleError, ModelError, UsageError
from crucible.league.game.parties import TRAINERS
from crucible.league.playing import LoggedDecision, Playthrough, RunLog, RunOrder
from crucible.league.records import (
    FALLS,
    MEASURES,
    USAGE,
    DecisionColumns,
    FigureRow,
    LeagueMatchupRow,
    LeagueModelRow,
    RunRow,
    SetupRow,
    UnfinishedRow,
)
from crucible.league.results import League, LeagueRecord
from crucible.league.setups import VERSION, Setup, setup_from
from crucible.models.answers import announce_reuse
from crucible.models.budget import Budget, dollars
from crucible.models.calls import TaskQueue
from crucible.models.deciders import Decider
from crucible.models.registry import Models, require_ready
from crucible.results.records import stamp
from crucible.run import checks
from crucible.run.keywords import takes_options
from crucible.run.options import LeagueOptions
from crucible.run.run import DeciderRun
from crucible.stats.contrasts import contrast
from crucible.stats.rates import total
from crucible.util.notes import note
from crucible.util.processes import Child, ChildDiedError, Pool, ask_a_worker

MOST_MODELS = 16


_HOPELESS_AFTER = 3  # Runs in a row that a failed request has stopped.
_WORTH_A_WORKER = 12  # Runs.

_WORKERS = Pool(lambda: Child("crucible.league.playing"))


_HEADROOM = 2  # One run may well last so much longer than those before it.

_EARLY = [trainer.name for trainer in TRAINERS[:2]]


@takes_options
def run(models: Models, **options: Unpack[LeagueOptions]) -> League:
    """Send each model through the five battles `seeds` times, with the same parties and dice.

    `models` is one, a list, or a mapping from the names to show them under. Each is a name, such as
    "typesafe:ID" or "rules", or your own function of a Menu.

    Answers are kept, and not asked for again unless `cache` is False. So after Ctrl-C, or once
    `max_cost` dollars are spent, the same call goes on from where it stopped.
    """
    asking = DeciderRun(options, models, MOST_MODELS)
    count = options["seeds"]
    require_few_enough(len(asking.deciders) * count)
    setup, notes = setup_from(
        "threat notes" if options["threat_notes"] else "game rules",
        threat_notes=options["threat_notes"],
        bag=options["bag"],
        style=options["style"],
        party=options["party"],
        instructions=options["instructions"],
    )
    note(*notes)
    fields = play_all(asking, [setup], count)
    return League(LeagueRecord(kind="league", notes=notes, **fields))


def require_few_enough(runs: int) -> None:
    if runs > (most := checks.MAX_LEAGUE_RUNS):
        raise UsageError(f"That is {runs:,} runs, and a result can hold {most:,}. Use fewer.")


def play_all(run: DeciderRun, setups: Sequence[Setup], seeds: int) -> dict[str, Any]:
    """The fields that the results of a run and of a study share."""
    deciders, logs = run.deciders, _play_runs(run, setups, seeds)
    fields: dict[str, Any] = {
        key: [] for key in ("models", "unfinished", "runs", "figures", "matchups")
    }
    played: list[list[LoggedDecision]] = []
    for name, decider in deciders.items():
        own = {key: log for key, log in sorted(logs.items()) if key[0] == name}
        fields["models"].append(model_row(name, decider, [log.builds for log in own.values()]))
        fields["unfinished"] += _unfinished(name, [*own.values()], len(setups) * seeds)
        for setup in setups:
            done = {key: log for key, log in own.items() if key[1] == setup.name and log.ending}
            runs = [run_row(*key, log) for key, log in done.items()]
            decisions = [entry for log in done.values() for entry in log.entries]
            played += [log.entries for log in done.values()]
            fields["runs"] += runs
            fields["figures"] += figure_rows(runs, decisions) if runs else []
            fields["matchups"] += matchup_rows(name, setup.name, decisions)
    if not played:
        reasons = (f"{row.model}: {row.reason}" for row in fields["unfinished"])
        raise ModelError("\n".join(["No run was finished. The answers so far are kept.", *reasons]))
    return (
        stamp(run.seed)
        | fields
        | _columns(played)
        | {
            "reproducible": all(decider.is_local for decider in deciders.values()),
            "league_version": VERSION,
            "seeds": seeds,
            "setups": [SetupRow(setup=setup.name, **setup.terms) for setup in setups],
        }
    )


def model_row(name: str, decider: Decider, builds: Sequence[set[str]]) -> LeagueModelRow:
    version = decider.identity[1] if decider.is_local else None
    seen = sorted(set().union(*builds))
    return LeagueModelRow(model=name, source=decider.name, version=version, builds=seen)


def _unfinished(model: str, logs: Sequence[RunLog], wanted: int) -> list[UnfinishedRow]:
    stops = [(log.entries, log.stopped) for log in logs if log.stopped]
    if not stops:
        return []
    left = wanted - len(logs) + len(stops)
    costs = [
        cost for done, stop in stops for cost in (*(each.cost for each in done), stop.cost or 0)
    ]
    why = max((stop for _, stop in stops), key=lambda stop: stop.is_lasting)
    cost = total(costs)
    spent = f", nor is the {dollars(cost)} spent on them" if cost else ""
    reason = (
        f"{left:,} of its {wanted:,} runs did not finish, and are not counted{spent}. {why.reply}"
    )
    return [UnfinishedRow(model=model, left=left, cost=cost, reason=reason)]


def _columns(played: Sequence[Sequence[LoggedDecision]]) -> dict[str, Any]:
    """The same texts recur, so each is stored once."""
    rows, texts = [entry for run in played for entry in run], dict[str, int]()
    columns: dict[str, Any] = {
        name: [row[at] for row in rows] for at, name in enumerate(LoggedDecision._fields)
    }
    for name in ("options", "happened"):
        columns[name] = [[texts.setdefault(t, len(texts)) for t in row] for row in columns[name]]
    columns["run"] = [place for place, run in enumerate(played) for _ in run]
    return {"per_decision": DecisionColumns(**columns), "texts": [*texts]}


def _play_runs(
    run: DeciderRun, setups: Sequence[Setup], seeds: int
) -> dict[tuple[str, str, int], RunLog]:
    """By model, set-up and seed. A run that was never begun is missing."""
    require_all_ready(run, setups[0])
    logs: dict[tuple[str, str, int], RunLog] = {}
    pacing = Pacing(run.budget)
    stops_in_a_row, hopeless = Counter[str](), set[str]()
    local_runs = sum(each.is_local for each in run.deciders.values()) * len(setups) * seeds
    workers = min(run.concurrency, local_runs // _WORTH_A_WORKER)

    def play(order: RunOrder) -> None:
        model, decider = order.model, run.deciders[order.model]
        if decider.is_local:
            log = _in_a_worker(order) if workers > 1 else order.carry_out(decider, run.budget)
        else:
            log = pacing.play(model, partial(order.carry_out, decider, run.budget))
        logs[model, order.setup.name, order.number] = log
        stops_in_a_row[model] = stops_in_a_row[model] + 1 if log.stopped else 0
        if log.stopped and (log.stopped.is_lasting or stops_in_a_row[model] >= _HOPELESS_AFTER):
            hopeless.add(model)

    local = TaskQueue(deque(), max(workers, 1))
    queues = [local]
    for name, decider in run.deciders.items():
        tasks = (
            partial(play, RunOrder(name, decider.name, setup, run.seed, number, run.cache))
            for number in range(1, seeds + 1)
            for setup in setups
        )
        if decider.is_local:
            local.tasks.extend(tasks)
        else:
            queues.append(run.queue_for(decider, tasks, partial(hopeless.__contains__, name)))
    run.work_through(queues)
    announce_reuse(sum(log.reused for log in logs.values()))
    return logs


def require_all_ready(run: DeciderRun, setup: Setup) -> None:
    for name, decider in run.deciders.items():
        if not decider.is_local:
            require_ready(name, decider, Playthrough(setup, run.seed, 1).menu(), run.max_cost)


def _in_a_worker(order: RunOrder) -> RunLog:
    try:
        log: RunLog = ask_a_worker(_WORKERS, order, ATTEMPTS)
    except ChildDiedError:
        raise CrucibleError(
            f"Each worker that played {order.model} on seed {order.number} died. "
            "Run it with a concurrency of 1 to see why."
        ) from None
    return log


class Pacing:
    """Spends a cost limit on runs that finish, and not on many that are each half played.

    A model plays a second run at once only if what is left would likely finish them all.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget, self._changed = budget, threading.Condition()
        self._playing = Counter[str]()
        self._dearest: dict[str, float] = {}  # Of each model's finished runs.

    def play(self, model: str, run: Callable[[], RunLog]) -> RunLog:
        with self._changed:
            self._changed.wait_for(lambda: not self._playing[model] or self._affords(model))
            self._playing[model] += 1
        log = RunLog()
        try:
            log = run()
        finally:
            with self._changed:
                self._playing[model] -= 1
                if log.ending:
                    cost = sum(entry.cost or 0 for entry in log.entries)
                    self._dearest[model] = max(self._dearest.get(model, 0), cost)
                self._changed.notify_all()
        return log

    def _affords(self, model: str) -> bool:
        runs = [model, *self._playing.elements()]
        return (
            _HEADROOM * sum(self._dearest.get(each, math.inf) for each in runs) <= self._budget.left
        )


def run_row(model: str, setup: str, seed: int, log: RunLog) -> RunRow:
    entries = log.entries
    early, kinds = [e for e in entries if e.trainer in _EARLY], Counter(e.kind for e in entries)
    clear, foes = Counter(e.took_clear_ko for e in entries), Counter(e.foe_took_ko for e in entries)
    return RunRow(
        model=model,
        setup=setup,
        seed=seed,
        **log.ending,
        decisions=len(entries),
        turns=sum(entry.moment == "turn" for entry in entries),
        hp_lost=sum(entry.hp_lost for entry in entries),
        early_decisions=len(early),
        early_hp_lost=sum(entry.hp_lost for entry in early),
        attacks=kinds["move"],
        switches=kinds["switch"],
        stays=kinds["stay"],
        items_used=kinds["item"],
        items_at_half=sum((entry.patient_hp or 0) >= 0.5 for entry in entries),
        clear_kos=clear[True] + clear[False],
        clear_kos_taken=clear[True],
        foe_kos=foes[True] + foes[False],
        foe_kos_taken=foes[True],
        invalid=sum(entry.outcome == "invalid" for entry in entries),
        truncated=sum(entry.outcome == "truncated" for entry in entries),
        peak_potion_odds=_peak([entry.potion_odds for entry in entries]),
        seconds=total([entry.seconds for entry in entries]),
        cost=total([entry.cost for entry in entries]),
    )


def figure_rows(runs: Sequence[RunRow], entries: Sequence[LoggedDecision]) -> Iterator[FigureRow]:
    """Of one model in one set-up, with 95% intervals."""
    labels: dict[str, Any] = {"model": runs[0].model, "setup": runs[0].setup, "runs": len(runs)}
    for name, measure in MEASURES.items():
        found = contrast([(1, measure.pairs(runs))], measure.most)
        low, high = (
            found.interval(0.95) if found and (found.error or name in FALLS) else (None, None)
        )
        if low is not None and high is not None:
            low, high = max(low, 0), min(high, measure.most)
        value = found.value if found else None
        yield FigureRow(measure=name, value=value, ci_low=low, ci_high=high, **labels)
    times = [entry.seconds for entry in entries if entry.seconds is not None]
    usage = (
        _peak([run.peak_potion_odds for run in runs]),
        round(statistics.median(times), 4) if times else None,
        total([run.seconds for run in runs]),
        total([run.cost for run in runs]),
    )
    for name, value in zip(USAGE, usage, strict=True):
        yield FigureRow(measure=name, value=value, ci_low=None, ci_high=None, **labels)


def matchup_rows(
    model: str, setup: str, entries: Sequence[LoggedDecision]
) -> list[LeagueMatchupRow]:
    """By who was out at the last choice of a turn, the costliest first."""
    decisions, lost = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    meeting = None
    for entry in entries:
        if entry.moment == "turn" or meeting is None:
            meeting = entry.trainer, entry.pokemon, entry.foe
            decisions[meeting] += 1
        lost[meeting] += entry.hp_lost
    return [
        LeagueMatchupRow(
            model=model,
            setup=setup,
            trainer=trainer,
            pokemon=pokemon,
            foe=foe,
            decisions=decisions[trainer, pokemon, foe],
            hp_lost=hp,
        )
        for (trainer, pokemon, foe), hp in lost.most_common()
    ]


def _peak(odds: Sequence[float | None]) -> float | None:
    return max((each for each in odds if each is not None), default=None)
