"""The result of `run` as a user gets it, with its tables and its Menus."""

import bisect
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from crucible.errors import InputError
from crucible.league.outline import measure_chart, outline
from crucible.league.playing import Playthrough, played_back
from crucible.league.records import DecisionColumns, LeagueMatchupRow, RunsRecord, SetupRow
from crucible.league.setups import VERSION, setup_from
from crucible.models.menu import Menu
from crucible.results.charts import Chart
from crucible.results.outline import Outline
from crucible.results.result import Frame, Result, frame
from crucible.run import checks


class LeagueRecord(RunsRecord):
    kind: Literal["league"]


class League(Result[Any]):
    """What `run` found. `errors` has the models whose runs did not all finish, with the reason."""

    runs = Frame("A row for each finished run.")
    figures = Frame(
        "A row for each model, set-up and measure, with its 95% interval.",
        first=["model", "setup", "measure"],
    )

    @property
    def matchups(self) -> pd.DataFrame:
        """The HP lost after choices made with each Pokémon out against each foe."""
        rows = frame((({}, row) for row in self._record.matchups), LeagueMatchupRow.model_fields)
        return rows.assign(hp_lost_a_decision=rows["hp_lost"] / rows["decisions"])

    @property
    def decisions(self) -> pd.DataFrame:
        """A row for each decision. `odds` is in the order of `options`."""
        record, logged = self._record, self._record.per_decision
        columns = {name: getattr(logged, name) for name in DecisionColumns.model_fields}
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
        return walk_to(self._record, checks.count("decision", decision, last, least=0)).menu()

    def _outline(self) -> Outline:
        return outline(self._record)

    def _plotted(self) -> Chart:
        return measure_chart(self._record)


def walk_to(record: RunsRecord, decision: int) -> Playthrough:
    """The run at that row of `per_decision`. Its set-up, seed and choices settle all the rest."""
    columns = record.per_decision
    run = record.runs[columns.run[decision]]
    row = next(row for row in record.setups if row.setup == run.setup)
    setup, _ = setup_from(row.setup, **row.model_dump(include={*SetupRow.model_fields} - {"setup"}))
    setup = replace(setup, version=record.league_version)
    rows = range(bisect.bisect_left(columns.run, columns.run[decision]), decision + 1)
    logged = [([record.texts[n] for n in columns.options[at]], columns.choice[at]) for at in rows]
    if walk := played_back(setup, record.seed, run.seed, logged):
        return walk
    changed = "A later crucible wrote it" if record.league_version > VERSION else "It was edited"
    raise InputError(f"That result's runs cannot be played back. {changed}. Run it again.")
