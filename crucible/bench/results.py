"""The benchmark's results as a notebook uses them."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from crucible.bench import records
from crucible.bench.bins import range_text
from crucible.bench.records import AnswersRecord, FiguresRow, RankingRecord, ScenariosRecord
from crucible.evaluation.result import Result, frame, table
from crucible.models.menu import Menu
from crucible.models.prices import dollars, own_prices


class Scenarios(Result[ScenariosRecord]):
    """What `scenarios` found. `errors` has the files that were skipped, with the reason."""

    def __len__(self) -> int:
        return len(self._record.scenarios)

    @property
    def scenarios(self) -> pd.DataFrame:
        """A row for each, without its state. `to_dict` has that."""
        columns = [*records.PointRow.model_fields, "options"]
        return table(self._record.scenarios, columns)

    @property
    def left_out(self) -> pd.DataFrame:
        """How many decisions could not be Scenarios, by reason."""
        return table(self._record.left_out, records.LeftOutRow.model_fields)

    def __repr__(self) -> str:
        return "\n".join([scenarios_heading(self._record), *self._remarks()])


class Answers(Result[AnswersRecord]):
    """One summary file: a model's answers in one rating bin."""

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each Scenario, with the raw reply."""
        return table(self._record.answers, records.AnswerRow.model_fields)

    def __repr__(self) -> str:
        return answers_heading(self._record)


class Ranking(Result[RankingRecord]):
    """What `rank` or `evaluate` found. Intervals are 95%, and allow for a replay's Scenarios being
    alike. Each row's `ratings` is the range of the players' ratings behind it."""

    @property
    def version(self) -> str:
        """The name of the folder of its summaries."""
        return self._record.version

    @property
    def unfinished(self) -> list[str]:
        """Why some requests failed or were not made. The same call again takes those up."""
        return list(self._record.unfinished)

    @property
    def ratings(self) -> pd.DataFrame:
        """A row for each model, best first. What is unknown is NaN or None, and never 0."""
        first = ["model", "rating", "ci_low", "ci_high", "confidence", "win_rate", "comparisons"]
        columns = dict.fromkeys([*first, *records.RatingRow.model_fields])
        return table(self._record.ratings, columns)

    @property
    def by_bin(self) -> pd.DataFrame:
        return _parts(self._record.by_bin, "bin")

    @property
    def by_phase(self) -> pd.DataFrame:
        return _parts(self._record.by_phase, "phase")

    @property
    def by_format(self) -> pd.DataFrame:
        """Games with open team sheets are apart from those without, whose Menus are shorter."""
        return _parts(self._record.by_format, "format")

    @property
    def head_to_head(self) -> pd.DataFrame:
        """A win is a shared Scenario that `model` got right and `opponent` did not."""
        return table(self._record.head_to_head, records.PairRow.model_fields)

    def _remarks(self) -> list[str]:
        return [*self._record.unfinished, *self._record.notes, *super()._remarks()]

    def __repr__(self) -> str:
        lines = [
            f"{row.model}: {row.rating:.0f} ({row.ci_low:.0f} to {row.ci_high:.0f}), "
            f"accuracy {accuracy_text(row)}"
            for row in self._record.ratings
        ]
        return "\n".join([ranking_heading(self._record), *lines, *self._remarks()])


@dataclass(frozen=True, repr=False)
class Preview:
    """`menu` is the first that would be asked about."""

    menu: Menu
    _costs: list[tuple[str, int, int, float | None]]

    @property
    def costs(self) -> pd.DataFrame:
        """A row for each model: the requests still to make, their likely tokens, and dollars."""
        return pd.DataFrame(self._costs, columns=["model", "requests", "input_tokens", "cost"])

    def __repr__(self) -> str:
        lines = [
            f"{model}: {count:,} to ask, likely cost {dollars(cost)}"
            + (f", for about {tokens:,} tokens in" if tokens else "")
            for model, count, tokens, cost in self._costs
        ]
        if any(cost is None for *_, cost in self._costs):
            lines.append(
                "Where no price is known, run with --limit 10: this then goes by what those cost. "
                f"Or give the price in {own_prices()}."
            )
        return "\n".join([self.menu.instructions, "", self.menu.text, "", *lines])


def _parts(rows: list[records.PartRow], name: str) -> pd.DataFrame:
    return frame((({name: row.part}, row) for row in rows), [name, *FiguresRow.model_fields])


def scenarios_heading(record: ScenariosRecord) -> str:
    ratings = range_text(row.rating for row in record.scenarios)
    return f"{len(record.scenarios):,} Scenarios from {record.replays:,} replays ({ratings})"


def kept_text(record: ScenariosRecord) -> str:
    told = record.decisions - sum(row.decisions for row in record.left_out)
    return (
        f"The logs tell {told:,} of {record.decisions:,} decisions. Up to {record.per_replay:,} "
        "were drawn from each replay."
    )


def counts_by_bin(record: ScenariosRecord) -> dict[str, list[int]]:
    """For each phase."""
    counts = Counter((row.bin, row.phase) for row in record.scenarios)
    labels = sorted({label for label, _ in counts})
    return {label: [counts[label, phase] for phase in records.PHASES] for label in labels}


def answers_heading(record: AnswersRecord) -> str:
    totals = record.totals
    return (
        f"{record.model} matched {accuracy_text(totals)} of {totals.scenarios:,} choices "
        f"({totals.rating_range})"
    )


def ranking_heading(record: RankingRecord) -> str:
    return (
        f"Models on {record.scenarios:,} Scenarios from {record.replays:,} replays "
        f"({record.rating_range})"
    )


def accuracy_text(row: FiguresRow) -> str:
    if row.accuracy is None or row.accuracy_low is None or row.accuracy_high is None:
        return "none"
    return f"{row.accuracy:.1%} ({100 * row.accuracy_low:.1f} to {100 * row.accuracy_high:.1f})"


def usage_cells(row: records.TotalsRow) -> dict[str, str]:
    """By heading, as a terminal and a page both show them."""

    def shown(value: float | None, form: str, otherwise: str = "-") -> str:
        return otherwise if value is None else format(value, form)

    return {
        "Slots": shown(row.slot_accuracy, ".1%"),
        "Log-loss": shown(row.log_loss, ".2f"),
        "Invalid": f"{row.invalid:,}",
        "Failed": f"{row.failed:,}",
        "ms": shown(None if row.median_latency is None else 1000 * row.median_latency, ",.0f"),
        "Tokens in": shown(row.input_tokens, ",", "unknown"),
        "Out": shown(row.output_tokens, ",", "unknown"),
        "Cost": ("at least " if row.unpriced_failures and row.cost else "") + dollars(row.cost),
        "Acc./$": shown(row.accuracy_per_dollar, ",.2f", "unknown" if row.cost is None else "-"),
    }
