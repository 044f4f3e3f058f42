"""The account of one Decider in a duel: how often it chose, how fast, and at what cost."""

from collections import Counter
from statistics import median

from crucible.arena.briefing import LAYOUT
from crucible.evaluation.records import DeciderRow
from crucible.models.calls import Call, billed
from crucible.models.consulting import Ruling
from crucible.models.decider import Decider
from crucible.stats.rates import whole_total
from crucible.util.text import printable


class Conduct:
    def __init__(self, decider: Decider) -> None:
        self.failures_in_a_row = 0
        self._decider = decider
        self._outcomes: Counter[str] = Counter()
        self._calls: list[Call] = []
        self._seconds: list[float] = []  # Of each decision.
        self._last_failure = ""

    def take(self, ruling: Ruling) -> None:
        """A failure that stops the duel is no decision, though it may have had a cost."""
        is_timed = not self._decider.is_local
        self._calls += ruling.calls if is_timed else []
        if ruling.is_lasting:
            return
        self._outcomes[ruling.outcome] += 1
        self._seconds += [sum(call.seconds for call in ruling.calls)] if is_timed else []
        self.failures_in_a_row = self.failures_in_a_row + 1 if ruling.outcome == "failed" else 0
        if ruling.outcome == "failed":
            self._last_failure = printable(ruling.text, 500)

    def row(self) -> DeciderRow:
        outcomes, seconds = self._outcomes, self._seconds
        decisions, fallbacks = outcomes.total(), outcomes["invalid"] + outcomes["failed"]
        answered = [call for call in self._calls if call.outcome != "failed"]
        cost, unpriced = billed(self._calls)
        return DeciderRow(
            effort=self._decider.effort,
            layout=LAYOUT,
            builds=sorted({call.build for call in self._calls if call.build}),
            decisions=decisions,
            fallbacks=fallbacks,
            fallback_share=fallbacks / decisions if decisions else None,
            invalid_answers=outcomes["invalid"],
            failed_requests=outcomes["failed"],
            last_failure=self._last_failure or None,
            cost=None if unpriced and not cost else cost,
            unpriced_failures=unpriced,
            median_latency=round(median(seconds), 3) if seconds else None,
            total_latency=round(sum(seconds), 3) if seconds else None,
            input_tokens=whole_total([call.input_tokens for call in answered]),
            output_tokens=whole_total([call.output_tokens for call in answered]),
        )
