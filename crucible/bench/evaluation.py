"""`evaluate`: many models on the same Scenarios."""

import contextlib
import os
import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, Unpack

import filelock

from crucible.bench import menus
from crucible.bench.menus import position_of
from crucible.bench.ranking import MOST_MODELS, file_name, ranking_of, replace_summaries, version_of
from crucible.bench.ranking_records import AnswerRow, AnswersRecord, ReplyRow
from crucible.bench.ranking_results import Preview, Ranking
from crucible.bench.results import PointRow, ScenarioRow, Scenarios, ScenariosRecord
from crucible.errors import InputError, ModelError, UsageError
from crucible.models.answers import Answer, CachedDecider
from crucible.models.budget import likely_tokens
from crucible.models.calls import TaskQueue
from crucible.models.deciders import Decider, OwnPilot
from crucible.models.menu import AND, Menu
from crucible.models.model import DEFAULT_MAX_TOKENS
from crucible.models.registry import Models, require_ready
from crucible.results.loading import load_kind
from crucible.run import checks
from crucible.run.keywords import takes_options
from crucible.run.options import BenchOptions
from crucible.run.run import DeciderRun
from crucible.util.files import Store, code_digest, digest, require_writable, user_path
from crucible.util.notes import note

MOST_REPLY = 20_000  # Characters that are kept.

_SAMPLE = 200  # Menus, by which a likely cost is judged.
_Path = str | os.PathLike[str]


@takes_options
def evaluate(
    scenarios: Scenarios | _Path, models: Models, **options: Unpack[BenchOptions]
) -> Ranking:
    """Ask each model about each Scenario, write their summaries under `out`, and rank them.

    `models` is one, a list, or a mapping from the names to rank them under. Each is a name, such as
    "openrouter:ID" or "max-damage", or your own function of a Menu. `limit` asks about only so many
    Scenarios, drawn by `seed`, which also shuffles the options. `concurrency` is for each model.

    Answers that `out` already has are not asked for again, unless `cache` is False. So after
    Ctrl-C, or once `max_cost` dollars are spent, the same call goes on from where it stopped.
    """
    bench = _Benchmark(scenarios, models, options)
    require_writable(bench.folder / "journals" / "lock")
    with _alone_in(bench.folder):
        cached = bench.cached_deciders()
        queues = [*map(bench.queue_for, cached)]
        for each in cached:
            if (kept := sum(map(each.has, each.answers))) and not each.decider.is_local:
                note(f"{each.name} keeps {kept:,} earlier answers. --no-cache asks afresh.")
        try:
            bench.run.work_through(queues)
        finally:
            summaries = [summary for each in cached for summary in bench.write_summaries(each)]

    unfinished = [*filter(None, map(_unfinished, cached))]
    notes = [
        f"{each.name} plays only Gen 3 singles, from a replay's log, and these Scenarios have none."
        + (" Run `crucible bench scenarios` again to add them." if bench.lacks_logs else "")
        for each in cached
        if not any(bench.can_decide(each.decider, row) for row in bench.asked)
    ]
    if not any(summary.totals.scenarios for summary in summaries):
        raise ModelError("\n".join(["No Scenario was answered.", *unfinished, *notes]))
    return Ranking(ranking_of(summaries, bench.run.seed, unfinished=unfinished, notes=notes))


@takes_options
def preview(
    scenarios: Scenarios | _Path, models: Models, **options: Unpack[BenchOptions]
) -> Preview:
    """What `evaluate` would ask with these options, and its likely cost. It sends nothing."""
    bench = _Benchmark(scenarios, models, options)
    costs = []
    for cached in bench.cached_deciders():
        rows = bench.owed(cached)
        sample = [bench.menu(row) for row in rows[:_SAMPLE]]
        tokens = sum(likely_tokens(menu.instructions + menu.text) for menu in sample)
        each = _likely_cost(cached, sample) if rows else 0.0
        size = 0 if cached.decider.is_local else round(tokens * len(rows) / max(len(sample), 1))
        costs.append((cached.name, len(rows), size, None if each is None else each * len(rows)))
    return Preview(bench.menu(bench.asked[0]), costs)


class _Benchmark:
    """`asked` is in a drawn order, so a run that stops early has still met a fair sample."""

    def __init__(self, scenarios: Scenarios | _Path, models: Models, options: BenchOptions) -> None:
        run = DeciderRun(options, models, MOST_MODELS)
        text = checks.instructions(options["instructions"], menus.INSTRUCTIONS)
        record = _record_of(scenarios)
        rows, self._logs = record.scenarios, record.logs
        if not rows:
            raise InputError("There is no Scenario to ask about. Run `crucible bench scenarios`.")
        # The first release saved Scenarios without their logs.
        self.lacks_logs = not self._logs and any(row.state.generation == 3 for row in rows)
        self.run, self._scenarios = run, {row.id: row for row in rows}
        self.asked = random.Random(f"{run.seed}/asked").sample(rows, len(rows))[: options["limit"]]
        self._version = version_of(rows, text, run.seed)
        self.folder = user_path(options["out"]) / self._version.name

    def cached_deciders(self) -> list[CachedDecider]:
        return [self._cached(name, decider) for name, decider in self.run.deciders.items()]

    def menu(self, scenario: ScenarioRow) -> Menu:
        return menus.menu_of(
            scenario, self._version.instructions, self.run.seed, self._logs.get(scenario.replay, "")
        )

    def can_decide(self, decider: Decider, scenario: ScenarioRow) -> bool:
        log = self._logs.get(scenario.replay, "")
        return not isinstance(decider, OwnPilot) or position_of(scenario, 0, log) is not None

    def owed(self, cached: CachedDecider) -> list[ScenarioRow]:
        return [
            row
            for row in self.asked
            if not cached.has(row.id) and self.can_decide(cached.decider, row)
        ]

    def queue_for(self, cached: CachedDecider) -> TaskQueue:
        """It fails now for want of a key or of a price."""
        rows = self.owed(cached)
        if rows:
            require_ready(cached.name, cached.decider, self.menu(rows[0]), self.run.max_cost)

        def ask(row: ScenarioRow) -> None:
            cached.ask(self.menu(row), row.id, odds_of=[row.answer])

        tasks = (partial(ask, row) for row in rows)
        return self.run.queue_for(cached.decider, tasks, lambda: cached.stopped_by)

    def write_summaries(self, cached: CachedDecider) -> list[AnswersRecord]:
        """With every answer that is kept, whatever the limit."""
        decider, answers = cached.decider, dict(cached.answers)
        rows = [
            _marked(row, answers[key]) for key, row in self._scenarios.items() if key in answers
        ]
        fields = {"effort": decider.effort, "reproducible": decider.is_local}
        summaries = [*self._version.summaries(cached.name, rows, **fields)]
        if any(summary.totals.scenarios for summary in summaries):
            replace_summaries(self.folder, cached.name, summaries)
            return summaries
        return []

    def _cached(self, name: str, decider: Decider) -> CachedDecider:
        ours = [code_digest(), self._logs] if decider.is_local else []
        file = f"{file_name(name)}-{digest([*decider.identity, *ours])[:8]}.jsonl"
        store = Store(self.folder / "journals" / file)
        return CachedDecider(
            name,
            decider,
            self.run.budget,
            store,
            reuse=self.run.cache,
            longest_reply=MOST_REPLY,
            upgrade=self._upgraded,
        )

    def _upgraded(self, entry: Any) -> tuple[str, dict[str, Any]]:
        """Reads the first release's journals too, in which each answer is marked right or wrong."""
        key, fields = entry
        if "answer_odds" in fields:
            outcome, chance = fields["outcome"], fields["answer_odds"]
            fields["outcome"] = "chose" if outcome in ("right", "wrong") else outcome
            # That release allowed no more tokens at any effort, so a cut-off reply is asked again.
            if outcome == "invalid" and (fields["output_tokens"] or 0) >= DEFAULT_MAX_TOKENS:
                fields["outcome"] = "failed"
            fields["odds"] = None if chance is None else {self._scenarios[key].answer: chance}
        return key, fields


def _marked(scenario: ScenarioRow, answer: Answer) -> AnswerRow:
    is_valid, is_right = answer.outcome == "chose", answer.choice == scenario.answer
    parts = zip(answer.choice.split(AND), scenario.slots, strict=False)
    marks: dict[str, Any] = {
        "outcome": ("right" if is_right else "wrong") if is_valid else answer.outcome,
        "slots": len(scenario.slots),
        "slots_right": sum(said == slot.answer for said, slot in parts) if is_valid else 0,
        "answer_odds": min(answer.odds.get(scenario.answer, 0.0), 1.0) if answer.odds else None,
    }
    point = {name: getattr(scenario, name) for name in PointRow.model_fields}
    said = {name: getattr(answer, name) for name in ReplyRow.model_fields if name not in marks}
    return AnswerRow(**point, **said, **marks)


def _likely_cost(cached: CachedDecider, sample: Sequence[Menu]) -> float | None:
    """Of one request: by its price, or else by what its answers have cost so far."""
    costs = [cached.decider.likely_cost(menu) for menu in sample]
    if None in costs:
        costs = [each.cost for each in cached.answers.values() if each.outcome != "failed"]
    known = [cost for cost in costs if cost is not None]
    return fmean(known) if known else None


def _record_of(scenarios: Scenarios | _Path) -> ScenariosRecord:
    if isinstance(scenarios, Scenarios):
        return scenarios._record
    if not isinstance(scenarios, str | os.PathLike):
        raise UsageError("The Scenarios are what `scenarios` returned, or the file that it saved.")
    return _record_of(load_kind(scenarios, "scenarios"))


def _unfinished(cached: CachedDecider) -> str:
    if cached.stopped_by:
        return f"{cached.name} was stopped. {cached.stopped_by.reply}"
    if failed := [each.reply for each in cached.answers.values() if each.outcome == "failed"]:
        return f"{len(failed):,} of the requests to {cached.name} failed. The last: {failed[-1]}"
    answers = cached.answers.values()
    if answers and all(each.outcome == "truncated" for each in answers):
        return f"Every reply of {cached.name} ran out of tokens. Try another effort."
    return ""


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two runs at once would each pay for the same answers."""
    try:
        with filelock.FileLock(folder / "journals" / "lock", timeout=0):
            yield
    except filelock.Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait for it to end.") from None
