"""The result of `evaluate` as a user gets it, with its tables."""

import pandas as pd

from crucible.evaluation.evidence import Evidence
from crucible.evaluation.outline import outline, plotted
from crucible.evaluation.records import EvaluationRecord
from crucible.results.battles import BattlesResult
from crucible.results.charts import Chart
from crucible.results.outline import Outline
from crucible.results.result import Frame, Stored, frame


class Evaluation(BattlesResult[EvaluationRecord]):
    """What `evaluate` found. Rates run from 0 to 1, and intervals are 95%."""

    gauntlet_version = Stored[str | None]("None for a round robin.")
    pilot = Stored[str]("The Pilot that played both sides.")
    matchups = Frame("A row for each Team and opponent.", "strength.matchups", labels=["team"])
    archetypes = Frame(
        "A row for each Team and opposing Archetype.", "strength.archetypes", labels=["team"]
    )
    foes = Frame(
        "A row for each Team and common opposing Pokémon, against `g4` or a Gauntlet like it.",
        "strength.foes",
        labels=["team"],
    )

    @property
    def strength(self) -> pd.DataFrame:
        """A row for each Team, strongest first. In a round robin it has its `share`."""
        columns = ["team", "strength", "ci_low", "ci_high", "battles"]
        if self._record.mode == "round-robin":
            columns += ["share", "share_low", "share_high", "in_mix"]
        return frame((({}, row) for row in self._record.strength), columns)

    @property
    def evidence(self) -> Evidence:
        """What happened in the battles, as more tables. They are empty in other formats than OU."""
        return Evidence(self._record.evidence, self._battles_of_each_team)

    def _battles_of_each_team(self) -> pd.DataFrame:
        battles = self.battles
        if self._record.mode == "gauntlet":
            return battles
        return pd.concat(
            [battles, battles.assign(team=battles["opponent"], score=1 - battles["score"])]
        )

    def _outline(self) -> Outline:
        return outline(self._record, self._battles_of_each_team)

    def _plotted(self) -> Chart:
        return plotted(self._record)
