"""One model's part in an evaluation: which Scenarios it still owes, and marking its answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from crucible.bench import runs
from crucible.bench.journal import Journal
from crucible.bench.position import position_of
from crucible.bench.records import AnswerRow, PointRow, ReplyRow, ScenarioRow
from crucible.models.baselines import OwnPilot
from crucible.models.calls import billed
from crucible.models.consulting import HOPELESS_AFTER, Ruling
from crucible.models.decider import Decider
from crucible.models.menu import AND, Menu
from crucible.util.files import digest
from crucible.util.text import printable

MOST_REPLY = 20_000  # Characters that are kept.


@dataclass
class Entrant:
    name: str
    decider: Decider
    journal: Journal
    stopped: str = ""  # Why it is asked no more.
    failures_in_a_row: int = 0

    def owed(self, scenarios: Sequence[ScenarioRow]) -> list[ScenarioRow]:
        unanswered = (row for row in scenarios if row.id not in self.journal.reused)
        return [row for row in unanswered if self.can_decide(row)]

    def likely_cost(self, menus: Sequence[Menu]) -> float | None:
        """Of one request: by its price, or else by what its answers have cost so far."""
        costs = [self.decider.likely_cost(menu) for menu in menus]
        if None in costs:
            costs = [
                each.cost for each in self.journal.replies.values() if each.outcome != "failed"
            ]
        known = [cost for cost in costs if cost is not None]
        return fmean(known) if known else None

    def can_decide(self, scenario: ScenarioRow) -> bool:
        return not isinstance(self.decider, OwnPilot) or position_of(scenario, 0) is not None

    def take(self, scenario: ScenarioRow, ruling: Ruling) -> None:
        before = self.journal.replies.get(scenario.id)
        if (
            ruling.is_empty and before and before.reply == ruling.text
        ):  # Twice is the model's doing.
            ruling = replace(ruling, outcome="invalid", text="")
        if ruling.calls:
            self.journal.add(scenario.id, self._marked(scenario, ruling))
        self.failures_in_a_row = self.failures_in_a_row + 1 if ruling.outcome == "failed" else 0
        if ruling.is_lasting or self.failures_in_a_row >= HOPELESS_AFTER:
            self.stopped = self.stopped or f"{self.name} was stopped. {ruling.text}"

    def answers(self, scenarios: Sequence[ScenarioRow]) -> list[AnswerRow]:
        replies = dict(self.journal.replies)
        return [
            AnswerRow(
                **{name: getattr(row, name) for name in PointRow.model_fields},
                **dict(replies[row.id]),
                slots=len(row.slots),
            )
            for row in scenarios
            if row.id in replies
        ]

    def _marked(self, scenario: ScenarioRow, ruling: Ruling) -> ReplyRow:
        outcome, calls, odds = ruling.outcome, ruling.calls, ruling.odds
        parts = zip(ruling.choice.split(AND), scenario.slots, strict=False)
        cost, unpriced = billed(calls)
        is_right = ruling.choice == scenario.answer
        return ReplyRow(
            outcome=outcome if outcome != "chose" else "right" if is_right else "wrong",
            choice=printable(ruling.choice, 300),
            slots_right=sum(said == slot.answer for said, slot in parts) * (outcome == "chose"),
            answer_odds=min(odds.get(scenario.answer, 0.0), 1.0) if odds else None,
            reply=ruling.text[:MOST_REPLY].encode(errors="replace").decode(),
            build=calls[-1].build,
            input_tokens=calls[-1].input_tokens,
            output_tokens=calls[-1].output_tokens,
            seconds=None if self.decider.is_local else calls[-1].seconds,
            cost=cost,
            unpriced_failures=unpriced,
        )


def entrant_of(name: str, decider: Decider, folder: Path, *, resume: bool) -> Entrant:
    file = f"{runs.file_name(name)}-{digest(decider.identity)[:8]}.jsonl"
    return Entrant(name, decider, Journal(folder / "journals" / file, resume=resume))
