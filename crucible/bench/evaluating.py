"""`evaluate`: many models on the same Scenarios."""

import contextlib
import logging
import os
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import filelock

from crucible import defaults
from crucible.bench import menus, runs
from crucible.bench.entrants import Entrant, entrant_of
from crucible.bench.ranking import MOST_MODELS, ranking_of
from crucible.bench.records import AnswersRecord, ScenarioRow, ScenariosRecord
from crucible.bench.results import Preview, Ranking, Scenarios
from crucible.errors import InputError, ModelError, UsageError
from crucible.evaluation import options
from crucible.evaluation.opening import open_record
from crucible.evaluation.options import Progress
from crucible.models.budget import Budget
from crucible.models.consulting import consult
from crucible.models.decider import Decider
from crucible.models.lineup import Models, deciders_of, require_ready
from crucible.models.menu import Menu
from crucible.models.prices import likely_tokens
from crucible.models.sitting import Desk, Task, sit
from crucible.util.files import require_writable

_SAMPLE = 200  # Menus, by which a likely cost is judged.
_Path = str | os.PathLike[str]

_log = logging.getLogger(__name__)


def evaluate(
    scenarios: Scenarios | _Path,
    models: Models,
    *,
    out: _Path = defaults.RUNS,
    limit: int | None = None,
    instructions: str | None = None,
    effort: str | None = defaults.EFFORT,
    base_url: str | None = None,
    max_cost: float | None = None,
    cache: bool = True,
    seed: str | int = defaults.SEED,
    concurrency: int = defaults.REQUESTS,
    progress: Progress | None = None,
) -> Ranking:
    """Ask each model about each Scenario, write their summaries under `out`, and rank them.

    `models` is one, a list, or a mapping from the names to rank them under. Each is a name, such as
    "openrouter:ID" or "max-damage", or your own function of a Menu. `limit` asks about only so many
    Scenarios, drawn by `seed`, which also shuffles the options. `concurrency` is for each model.

    Answers that `out` already has are not asked for again, unless `cache` is False. So after
    Ctrl-C, or once `max_cost` dollars are spent, the same call goes on from where it stopped.
    """
    paper = _paper(scenarios, models, out, limit, instructions, effort, base_url, cache, seed)
    threads, budget = (
        options.count("concurrency", concurrency, options.MAX_CONCURRENCY),
        Budget(max_cost),
    )
    require_writable(paper.folder / "journals" / "lock")
    with _alone_in(paper.folder):
        owed = [(entrant, entrant.owed(paper.asked)) for entrant in paper.entrants()]
        for entrant, rows in owed:
            if rows:
                require_ready(entrant.name, entrant.decider, paper.menu(rows[0]), max_cost)
        entrants = [entrant for entrant, _ in owed]
        for entrant in entrants:
            if entrant.journal.reused and not entrant.decider.is_local:
                count = f"{len(entrant.journal.reused):,}"
                _log.warning(
                    "%s keeps %s earlier answers. --no-cache asks afresh.", entrant.name, count
                )
        try:
            sit([paper.desk(*each, budget, threads) for each in owed], budget, progress)
        finally:
            summaries = [each for entrant in entrants for each in paper.hand_in(entrant)]

    unfinished = [*filter(None, map(_unfinished, entrants))]
    notes = [
        f"{entrant.name} plays only Gen 3 singles, and none of these Scenarios is."
        for entrant in entrants
        if not any(map(entrant.can_decide, paper.asked))
    ]
    if not any(summary.totals.scenarios for summary in summaries):
        raise ModelError("\n".join(["No Scenario was answered.", *unfinished, *notes]))
    return Ranking(ranking_of(summaries, paper.version.seed, unfinished=unfinished, notes=notes))


def preview(
    scenarios: Scenarios | _Path,
    models: Models,
    *,
    out: _Path = defaults.RUNS,
    limit: int | None = None,
    instructions: str | None = None,
    effort: str | None = defaults.EFFORT,
    base_url: str | None = None,
    cache: bool = True,
    seed: str | int = defaults.SEED,
) -> Preview:
    """What `evaluate` would ask with these options, and its likely cost. It sends nothing."""
    paper = _paper(scenarios, models, out, limit, instructions, effort, base_url, cache, seed)
    costs = []
    for entrant in paper.entrants():
        rows = entrant.owed(paper.asked)
        sample = [paper.menu(row) for row in rows[:_SAMPLE]]
        tokens = sum(likely_tokens(menu.instructions + menu.text) for menu in sample)
        each = entrant.likely_cost(sample) if rows else 0.0
        size = 0 if entrant.decider.is_local else round(tokens * len(rows) / max(len(sample), 1))
        costs.append((entrant.name, len(rows), size, None if each is None else each * len(rows)))
    return Preview(paper.menu(paper.asked[0]), costs)


@dataclass(frozen=True)
class _Paper:
    """`asked` is in a drawn order, so a run that stops early has still met a fair sample."""

    scenarios: list[ScenarioRow]
    asked: list[ScenarioRow]
    version: runs.BenchVersion
    deciders: dict[str, Decider]
    folder: Path
    resume: bool

    def entrants(self) -> list[Entrant]:
        named = self.deciders.items()
        return [entrant_of(name, each, self.folder, resume=self.resume) for name, each in named]

    def menu(self, scenario: ScenarioRow) -> Menu:
        return menus.menu_of(scenario, self.version.instructions, self.version.seed)

    def desk(self, entrant: Entrant, rows: list[ScenarioRow], budget: Budget, threads: int) -> Desk:
        def ask(row: ScenarioRow) -> None:
            entrant.take(row, consult(entrant.decider, self.menu(row), budget))

        tasks = deque[Task](partial(ask, row) for row in rows)
        return Desk(tasks, 1 if entrant.decider.is_local else threads, lambda: entrant.stopped)

    def hand_in(self, entrant: Entrant) -> list[AnswersRecord]:
        """With every answer that its journal has, whatever the limit."""
        decider, rows = entrant.decider, entrant.answers(self.scenarios)
        fields = {"effort": decider.effort, "reproducible": decider.is_local}
        summaries = [*self.version.summaries(entrant.name, rows, **fields)]
        if any(summary.totals.scenarios for summary in summaries):
            runs.replace_summaries(self.folder, entrant.name, summaries)
            return summaries
        return []


def _paper(
    scenarios: Scenarios | _Path,
    models: Models,
    out: _Path,
    limit: int | None,
    instructions: str | None,
    effort: str | None,
    base_url: str | None,
    cache: bool,
    seed: str | int,
) -> _Paper:
    most = None if limit is None else options.count("limit", limit)
    deciders, text = (
        deciders_of(models, effort, base_url, MOST_MODELS),
        options.instructions(instructions, menus.INSTRUCTIONS),
    )
    rows = _record_of(scenarios).scenarios
    if not rows:
        raise InputError("There is no Scenario to ask about. Run `crucible bench scenarios`.")
    version = runs.version_of(rows, text, options.seed(seed))
    asked = random.Random(f"{version.seed}/asked").sample(rows, len(rows))[:most]
    return _Paper(rows, asked, version, deciders, Path(out).expanduser() / version.name, cache)


def _record_of(scenarios: Scenarios | _Path) -> ScenariosRecord:
    if isinstance(scenarios, Scenarios):
        return scenarios._record
    if not isinstance(scenarios, str | os.PathLike):
        raise UsageError("The Scenarios are what `scenarios` returned, or the file that it saved.")
    return open_record(Path(scenarios).expanduser(), {"scenarios": ScenariosRecord})


def _unfinished(entrant: Entrant) -> str:
    failed = [each for each in entrant.journal.replies.values() if each.outcome == "failed"]
    if entrant.stopped or not failed:
        return entrant.stopped
    return f"{len(failed):,} of the requests to {entrant.name} failed. The last: {failed[-1].reply}"


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two runs at once would each pay for the same answers."""
    try:
        with filelock.FileLock(folder / "journals" / "lock", timeout=0):
            yield
    except filelock.Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait for it to end.") from None
