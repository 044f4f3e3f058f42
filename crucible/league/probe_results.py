"""The result of `probe`: its file's fields, its tables, and its words."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import pandas as pd

from crucible.league.results import OFTEN, AskedRecord
from crucible.models.budget import dollars
from crucible.results.records import Row, Table
from crucible.results.result import Result, table_of
from crucible.stats.rates import total

PROBED = {"odds": "Odds of healing", "first": "A potion ranks first"}


class _HealingRates(Row):
    model: str
    answers: int
    odds: float
    odds_low: float
    odds_high: float
    first: float
    first_low: float
    first_high: float


class HealingRow(_HealingRates):
    """With no `hp`, it is of all the versions above half HP."""

    hp: int | None
    potions: int | None


class HealingDifferenceRow(_HealingRates):
    other: str


class ProbeColumns(Table):
    model: list[str]
    decision: list[int]  # A row of the `decisions` that were probed.
    hp: list[int]
    potions: list[int]
    choice: list[str]
    outcome: list[str]
    odds: list[float]
    first: list[bool]
    seconds: list[float | None]
    cost: list[float | None]


class ProbeRecord(AskedRecord):
    kind: Literal["probe"]
    decisions: int
    source_seed: str
    healing: list[HealingRow]
    above_half: list[HealingRow]
    differences: list[HealingDifferenceRow]
    answers: ProbeColumns


class Probe(Result[ProbeRecord]):
    """What `probe` found. Intervals are 95%, and allow for a decision's versions being alike."""

    @property
    def healing(self) -> pd.DataFrame:
        """By model, HP and potions left: the mean odds of healing, and how often it ranks first."""
        return table_of(self._record.healing, HealingRow, "model", "hp", "potions")

    @property
    def above_half(self) -> pd.DataFrame:
        """The same, over all the versions above half HP. A row with no `potions` is of them all."""
        return table_of(self._record.above_half, HealingRow, "model", "potions").drop(columns="hp")

    @property
    def differences(self) -> pd.DataFrame:
        """Above half HP, each `model` less each `other`, on the versions that both answered."""
        return table_of(self._record.differences, HealingDifferenceRow, "model", "other")

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each model and version."""
        columns = ProbeColumns.model_fields
        return pd.DataFrame({name: getattr(self._record.answers, name) for name in columns})

    def __repr__(self) -> str:
        return "\n".join(
            [
                *probe_summary(self._record),
                *probe_caveats(self._record),
                *self._remarks(),
            ]
        )


def probe_heading(record: ProbeRecord) -> str:
    versions = len({*zip(record.answers.hp, record.answers.potions, strict=True)})
    return f"Healing, in {versions:,} versions of each of {record.decisions:,} logged decisions"


def probe_summary(record: ProbeRecord) -> Iterator[str]:
    yield f"{probe_heading(record)}."
    for row in record.above_half:
        if row.potions is None:
            yield f"Above half HP, {row.model} ranks a potion first in {row.first:.1%} of answers."


def probe_caveats(record: ProbeRecord) -> list[str]:
    outcomes = zip(record.answers.model, record.answers.outcome, strict=True)
    cut = Counter(model for model, outcome in outcomes if outcome == "truncated")
    return [
        f"{model} gave an invalid answer to {invalid / answers:.0%} of the versions. "
        "Its figures are of the rest."
        for model, answers, invalid, _ in probe_usage(record)
        if invalid >= OFTEN * answers
    ] + [
        f"{count:,} replies of {model} ran out of tokens, and are left out."
        for model, count in cut.items()
    ]


def probe_usage(record: ProbeRecord) -> Iterator[tuple[str, int, int, str]]:
    """Each model, with its answers, how many were invalid, and their cost."""
    columns = record.answers
    for name in dict.fromkeys(columns.model):
        own = [at for at, model in enumerate(columns.model) if model == name]
        invalid = sum(columns.outcome[at] == "invalid" for at in own)
        yield name, len(own), invalid, dollars(total([columns.cost[at] for at in own]))
