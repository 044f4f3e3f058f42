"""The results of asking models about Scenarios: one model's answers, and a ranking of them all."""

from dataclasses import dataclass

import pandas as pd

from crucible.bench.ranking_outline import (
    accuracy_chart,
    answers_outline,
    ranking_outline,
    rating_chart,
)
from crucible.bench.ranking_records import AnswersRecord, FiguresRow, PartRow, RankingRecord
from crucible.models.budget import dollars, own_prices
from crucible.models.menu import Menu
from crucible.results.charts import Chart
from crucible.results.outline import Outline
from crucible.results.result import Frame, Result, Stored, frame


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


class Answers(Result[AnswersRecord]):
    """One summary file: a model's answers in one rating bin."""

    answers = Frame("A row for each Scenario, with the raw reply.")

    def _outline(self) -> Outline:
        return answers_outline(self._record)

    def _plotted(self) -> Chart:
        return accuracy_chart([self._record.totals])


class Ranking(Result[RankingRecord]):
    """What `rank` or `evaluate` found. Intervals are 95%, and allow for a replay's Scenarios being
    alike. Each row's `rating_range` is that of the players behind it."""

    version = Stored[str]("The name of the folder of its summaries.")
    unfinished = Stored[list[str]](
        "Why some requests failed or were not made. The same call again takes those up."
    )
    ratings = Frame(
        "A row for each model, best first. What is unknown is NaN or None, and never 0.",
        first=["model", "rating", "ci_low", "ci_high", "confidence", "win_rate", "comparisons"],
    )
    head_to_head = Frame(
        "A win is a shared Scenario that `model` got right and `opponent` did not."
    )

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

    def _outline(self) -> Outline:
        return ranking_outline(self._record)

    def _plotted(self) -> Chart:
        chart = rating_chart(self._record)
        return chart if chart.lines else accuracy_chart(self._record.ratings)


def _parts(rows: list[PartRow], name: str) -> pd.DataFrame:
    return frame((({name: row.part}, row) for row in rows), [name, *FiguresRow.model_fields])
