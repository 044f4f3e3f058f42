"""The league's results as a notebook uses them."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from crucible.evaluation import options
from crucible.evaluation.result import Result, table
from crucible.evaluation.rows import Row
from crucible.league import records, wording
from crucible.league.records import ProbeRecord, StudyRecord
from crucible.league.replaying import walk_to
from crucible.models.menu import Menu


class League(Result[Any]):
    """What `run` found. `errors` has the models whose runs did not all finish, with the reason."""

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each finished run."""
        return _table(self._record.runs, records.RunRow)

    @property
    def figures(self) -> pd.DataFrame:
        """A row for each model, set-up and measure, with its 95% interval."""
        return _table(self._record.figures, records.FigureRow, "model", "setup", "measure")

    @property
    def matchups(self) -> pd.DataFrame:
        """The HP lost after choices made with each Pokémon out against each foe."""
        rows = _table(self._record.matchups, records.LeagueMatchupRow)
        return rows.assign(hp_lost_a_decision=rows["hp_lost"] / rows["decisions"])

    @property
    def decisions(self) -> pd.DataFrame:
        """A row for each decision. `odds` is in the order of `options`."""
        record, logged = self._record, self._record.per_decision
        columns = {name: getattr(logged, name) for name in records.DecisionColumns.model_fields}
        columns["options"] = [[record.texts[at] for at in row] for row in logged.options]
        columns["choice"] = [
            row[at] for row, at in zip(columns["options"], logged.choice, strict=True)
        ]
        columns["happened"] = [" ".join(record.texts[at] for at in row) for row in logged.happened]
        runs = self.runs[["model", "setup", "seed"]].iloc[columns.pop("run")]
        return pd.concat([runs.reset_index(drop=True), pd.DataFrame(columns)], axis=1)

    def menu(self, decision: int) -> Menu:
        """What the Decider was shown at that row of `decisions`."""
        last = len(self._record.per_decision.run) - 1
        return walk_to(self._record, options.count("decision", decision, last, least=0)).menu()

    def __repr__(self) -> str:
        return "\n".join([*wording.summary(self._record), *self._remarks()])


class Study(League):
    """What `study` found. The intervals of its predictions and differences are 90%."""

    _record: StudyRecord

    @property
    def seal(self) -> str:
        """The SHA-256 of the study as it was sealed."""
        return self._record.seal

    @property
    def edits(self) -> list[str]:
        """What has been changed since."""
        return list(self._record.edits)

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each, with its verdict."""
        return _table(self._record.predictions, records.PredictionRow, "claim", "verdict")

    @property
    def exploratory(self) -> pd.DataFrame:
        """The differences, and differences of differences, that nobody predicted."""
        return _table(self._record.exploratory, records.ContrastRow)

    def __repr__(self) -> str:
        record = self._record
        verdicts = (f"{wording.verdict(row)}: {row.claim}" for row in record.predictions)
        return "\n".join([super().__repr__(), *record.edits, *verdicts])


class Probe(Result[ProbeRecord]):
    """What `probe` found. Intervals are 95%, and allow for a decision's versions being alike."""

    @property
    def healing(self) -> pd.DataFrame:
        """By model, HP and potions left: the mean odds of healing, and how often it ranks first."""
        return _table(self._record.healing, records.HealingRow, "model", "hp", "potions")

    @property
    def above_half(self) -> pd.DataFrame:
        """The same, over all the versions above half HP. A row with no `potions` is of them all."""
        return _table(self._record.above_half, records.HealingRow, "model", "potions").drop(
            columns="hp"
        )

    @property
    def differences(self) -> pd.DataFrame:
        """Above half HP, each `model` less each `other`, on the versions that both answered."""
        return _table(self._record.differences, records.HealingDifferenceRow, "model", "other")

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each model and version."""
        columns = records.ProbeColumns.model_fields
        return pd.DataFrame({name: getattr(self._record.answers, name) for name in columns})

    def __repr__(self) -> str:
        return "\n".join(
            [
                *wording.probe_summary(self._record),
                *wording.probe_caveats(self._record),
                *self._remarks(),
            ]
        )


def _table(rows: Sequence[Row], kind: type[Row], *first: str) -> pd.DataFrame:
    return table(rows, dict.fromkeys([*first, *kind.model_fields]))
