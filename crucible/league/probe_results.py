"""The result of `probe`: its file's fields, its tables, and its outline."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

import pandas as pd

from crucible.league.outline import OFTEN, model_facts, unfinished
from crucible.league.records import AskedRecord
from crucible.models.budget import dollars
from crucible.results import limits
from crucible.results.charts import Chart, Graph, Line, Series, ShareChart
from crucible.results.outline import Outline, Parts, Section, Table, caveat, lede, off_page, on_page
from crucible.results.records import Columns, Count, Number, Ranged
from crucible.results.result import Frame, Result
from crucible.results.words import percent, points, with_interval
from crucible.stats.rates import total

_PROBED = {"odds": "Odds of healing", "first": "A potion ranks first"}
_STROKES: list[Literal["solid", "dashed", "dotted"]] = ["solid", "dashed", "dotted"]
_MOST_DIFFERENCES = 24  # In a summary.


class _HealingRates(Ranged):
    model: str
    answers: Count
    odds: Number
    odds_low: Number
    odds_high: Number
    first: Number
    first_low: Number
    first_high: Number

    def estimate(self, rate: str) -> tuple[float, float, float]:
        """Of "odds" or "first"."""
        return getattr(self, rate), getattr(self, f"{rate}_low"), getattr(self, f"{rate}_high")


class HealingRow(_HealingRates):
    """With no `hp`, it is of all the versions above half HP."""

    hp: Count | None
    potions: Count | None


class HealingDifferenceRow(_HealingRates):
    other: str


class ProbeColumns(Columns):
    model: list[str]
    decision: list[Count]  # A row of the `decisions` that were probed.
    hp: list[Count]
    potions: list[Count]
    choice: list[str]
    outcome: list[str]
    odds: list[Number]
    first: list[bool]
    seconds: list[Number | None]
    cost: list[float | None]


class ProbeRecord(AskedRecord):
    kind: Literal["probe"]
    decisions: Count
    source_seed: str
    healing: list[HealingRow]
    above_half: list[HealingRow]
    differences: list[HealingDifferenceRow]
    answers: ProbeColumns


class Probe(Result[ProbeRecord]):
    """What `probe` found. Intervals are 95%, and allow for a decision's versions being alike."""

    healing = Frame(
        "By model, HP and potions left: the mean odds of healing, and how often it ranks first.",
        first=["model", "hp", "potions"],
    )
    above_half = Frame(
        "As `healing`, over the versions above half HP. A row with no `potions` is of them all.",
        first=["model", "potions"],
        without=["hp"],
    )
    differences = Frame(
        "Above half HP, each `model` less each `other`, on the versions that both answered.",
        first=["model", "other"],
    )

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each model and version."""
        columns = ProbeColumns.model_fields
        return pd.DataFrame({name: getattr(self._record.answers, name) for name in columns})

    def _outline(self) -> Outline:
        record = self._record
        versions = len({*zip(record.answers.hp, record.answers.potions, strict=True)})
        heading = (
            f"Healing, in {versions:,} versions of each of {record.decisions:,} logged decisions"
        )
        firsts = [
            f"Above half HP, {row.model} ranks a potion first in {row.first:.1%} of answers."
            for row in record.above_half
            if row.potions is None
        ]
        usage = (
            [name, f"{n:,}", f"{invalid:,}", cost] for name, n, invalid, cost in _usage(record)
        )
        return Outline(
            title="When do they heal?",
            heading=heading,
            answer=[lede(on_page(f"{heading}."), firsts), _caveats(record), unfinished(record)],
            detail=[
                off_page(_tables(record)),
                on_page(Section(title, _charts(record, rate)) for rate, title in _PROBED.items()),
                Section("Usage", Table(["Model", "Answers", "Invalid", "Cost"], usage)),
            ],
            method=_METHOD,
            facts=model_facts(record),
            left_out=None,
            repeats_notes=True,
        )

    def _plotted(self) -> Graph:
        """A colour for each model, and a stroke for each count of potions."""
        series = []
        for colour, (model, rows) in enumerate(_by_model(self._record).items()):
            counts = dict.fromkeys(row.potions for row in rows)
            for potions, stroke in zip(counts, itertools.cycle(_STROKES)):
                own = [row for row in rows if row.potions == potions]
                odds, lows, highs = zip(*(row.estimate("odds") for row in own), strict=True)
                line = Series(f"{model}, {potions} left", [row.hp or 0 for row in own], odds)
                series.append(replace(line, colour=colour, stroke=stroke, band=(lows, highs)))
        labels = "The active Pokémon's HP, in percent", "Odds of healing, with 95% intervals"
        return Graph(*labels, series, x_ticks=range(0, 101, 20))


def _usage(record: ProbeRecord) -> Iterator[tuple[str, int, int, str]]:
    """Each model, with its answers, how many were invalid, and their cost."""
    columns = record.answers
    for name in dict.fromkeys(columns.model):
        own = [at for at, model in enumerate(columns.model) if model == name]
        invalid = sum(columns.outcome[at] == "invalid" for at in own)
        yield name, len(own), invalid, dollars(total([columns.cost[at] for at in own]))


def _caveats(record: ProbeRecord) -> Iterator[Parts]:
    for model, answers, invalid, _ in _usage(record):
        if invalid >= OFTEN * answers:
            share = f"{invalid / answers:.0%} of the versions"
            yield caveat(f"{model} gave an invalid answer to {share}. Its figures are of the rest.")
    outcomes = zip(record.answers.model, record.answers.outcome, strict=True)
    for model, count in Counter(name for name, how in outcomes if how == "truncated").items():
        yield caveat(f"{count:,} replies of {model} ran out of tokens, and are left out.")


def _by_model(record: ProbeRecord) -> dict[str, list[HealingRow]]:
    rows = sorted(record.healing, key=lambda row: (row.potions or 0, row.hp or 0))
    models = dict.fromkeys(row.model for row in record.healing)
    return {model: [row for row in rows if row.model == model] for model in models}


def _tables(record: ProbeRecord) -> Iterator[Parts]:
    rows = []
    for model, own in _by_model(record).items():
        for before, row in zip([None, *own], own, strict=False):
            is_new = before is None or before.potions != row.potions
            labels = (model, str(row.potions)) if is_new else ("", "")
            bar = "#" * round(20 * min(row.odds, 1))
            rows.append([*labels, f"{row.hp}%", percent(row.odds), percent(row.first), bar])
    yield Section("", Table(["Model", "Potions", "HP", *_PROBED.values(), ""], rows, words=[""]))
    if rows := [[r.model, str(r.potions or "any"), *_rates(r, percent)] for r in record.above_half]:
        table = Table(["Model", "Potions", *_PROBED.values()], rows)
        yield Section("Above half HP (95% intervals)", table, announced=True)
    if rows := [[f"{r.model} minus {r.other}", *_rates(r, points)] for r in record.differences]:
        yield Table(["Paired, in points", *_PROBED.values()], rows, few=_MOST_DIFFERENCES)


def _rates(row: _HealingRates, said: Callable[[float], str]) -> list[str]:
    return [with_interval(row.estimate(rate), said) for rate in _PROBED]


def _charts(record: ProbeRecord, rate: str) -> Iterator[Parts]:
    def line(label: str, row: HealingRow) -> Line:
        left = f"{row.potions or 'any number'} left"
        return Line(label, *row.estimate(rate), row.answers, left)

    measure = _PROBED[rate]
    for model, rows in [*_by_model(record).items()][: limits.CHARTED]:
        lines = [line(f"{row.hp}% HP", row) for row in rows]
        yield Section(model, ShareChart("Version", measure, lines, spans=[1], counted="Answers"))
    lines = [line(row.model, row) for row in record.above_half]
    yield Section("Above half HP", ShareChart("Model", measure, lines, counted="Answers"))
    lines = [
        Line(f"{row.model} minus {row.other}", *row.estimate(rate), row.answers)
        for row in record.differences
    ]
    chart = Chart("Models", measure, lines, signed=True, counted="Versions")
    yield Section("Above half HP, paired by version", chart)


_METHOD = [
    "Logged turns were played back, and shown again with the active Pokémon's HP and the number "
    "of Hyper Potions changed. Every model saw the same versions. Healing is any item that "
    "restores the active Pokémon's HP. A Decider that gives no odds counts as certain of its "
    "choice, and invalid answers are left out.",
    "The intervals are widened because versions of the same decision tend to get similar answers.",
]
