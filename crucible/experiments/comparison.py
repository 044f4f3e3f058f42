"""The result of `compare` as a user gets it, with its tables."""

from typing import TypeVar

import pandas as pd

from crucible.experiments.outline import chart, outline
from crucible.experiments.records import ComparisonRecord, TrialsRecord
from crucible.results.charts import Chart
from crucible.results.outline import Outline
from crucible.results.result import Frame, Result, frame

TrialsRecordT = TypeVar("TrialsRecordT", bound=TrialsRecord)


class TrialsResult(Result[TrialsRecordT]):
    confirmation = Frame(
        "A row for each conclusion that `confirm_with` tested again, and none without it. Its "
        '`finding` is "holds", "smaller", "pilot-specific" or "open".',
        "confirmation.retests",
    )


class Comparison(TrialsResult[ComparisonRecord]):
    """What `compare` found. A difference is a variant's Strength less the base's, from -1 to 1."""

    base = Frame("One row: the first Team, and its Strength.")
    matchups = Frame(
        "A row for each variant and opponent. These intervals are 95% one at a time.",
        "variants.matchups",
        labels=["team"],
    )
    archetypes = Frame(
        "A row for each variant and opposing Archetype, against `g4` or a Gauntlet like it.",
        "variants.archetypes",
        labels=["team"],
    )
    foes = Frame(
        "As `archetypes`, for each common opposing Pokémon.", "variants.foes", labels=["team"]
    )
    speed_tiers = Frame(
        "A row for each foe that a changed spread passes, or falls behind.",
        "variants.speed_tiers",
        labels=["team"],
    )
    ko_chances = Frame(
        "A row for each attack, by or on a changed set, whose chance of a KO changes.",
        "variants.ko_chances",
        labels=["team"],
    )

    @property
    def variants(self) -> pd.DataFrame:
        """A row for each variant, best first. All the intervals hold together, at 95%."""
        pastes = self._record.pastes()
        rows = (({"paste": pastes.get(row.team)}, row) for row in self._record.variants)
        figures = ["difference", "ci_low", "ci_high", "verdict", "battles"]
        return frame(rows, ["team", *figures, "changes", "paste"])

    def _outline(self) -> Outline:
        return outline(self._record)

    def _plotted(self) -> Chart:
        return chart(self._record)
