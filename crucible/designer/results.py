"""The result of `design` as a user gets it, with its tables."""

import math
import os

import pandas as pd

from crucible.designer.outline import fitness_graph, outline
from crucible.designer.records import DesignRecord, FitnessRow, MeasuredRow, MeasureRow
from crucible.experiments.comparison import TrialsResult
from crucible.results.charts import Graph
from crucible.results.outline import Outline
from crucible.results.result import Frame, Stored, frame
from crucible.util.files import user_path, write_atomically

_PARTS = [f"fitness_{name}" for name in ("strength", "sparring", "peers", "worst_matchup")]
_ELSEWHERE = {"held_out_strength": "held_out", "showdown_strength": "showdown"}


class Design(TrialsResult[DesignRecord]):
    """What `design` found. `strength` is measured afresh; `fitness` flatters."""

    battles_run = Stored[int]("What was used of `max_battles`.")
    roles = Frame(
        "A row for each member of each winner, the lead first: what it is for.",
        "teams.roles",
        labels=["team"],
        without=["without"],
    )
    lineage = Frame(
        "A row for each winner and each of its ancestors, oldest first.",
        "teams.lineage",
        labels=["team"],
    )
    generations = Frame("A row for each, with its best and its mean fitness.")
    proposers = Frame("A row for each source of proposals, with the share that beat their parent.")
    calls = Frame(
        "A row for each call to the model, with its tokens, seconds and cost in dollars.",
        "model.calls",
    )

    @property
    def teams(self) -> pd.DataFrame:
        """A row for each winner, the fittest first, with the parts of its fitness."""
        rows = ((_parts(row.fitness_parts) | _elsewhere(row), row) for row in self._record.teams)
        figures = ["strength", "ci_low", "ci_high", *_ELSEWHERE, "fitness", *_PARTS]
        return frame(rows, ["team", "archetype", "style", *figures, "changes", "paste", "verdict"])

    @property
    def measures(self) -> pd.DataFrame:
        """A row for each winner, or whole starting Team, and each way in which it was measured."""
        rows = (
            ({"team": row.team, "measure": name}, measure)
            for row in self._record.measured()
            for name, measure in row.measures().items()
        )
        return frame(rows, ["team", "measure", *MeasureRow.model_fields])

    @property
    def archive(self) -> pd.DataFrame:
        """The fittest Team of each style."""
        rows = ((_parts(row.fitness_parts), row) for row in self._record.archive)
        return frame(rows, ["style", "generation", "fitness", *_PARTS, "paste"])

    def save_pastes(self, path: str | os.PathLike[str]) -> None:
        """Write the winners as one backup, which Showdown's teambuilder imports."""
        write_atomically(user_path(path), self._pastes())

    def _pastes(self) -> str:
        return "\n".join(
            f"=== [gen3ou] {row.style}/{row.team} ===\n\n{row.paste}" for row in self._record.teams
        )

    def _outline(self) -> Outline:
        return outline(self._record)

    def _plotted(self) -> Graph:
        return fitness_graph(self._record)


def _elsewhere(row: MeasuredRow) -> dict[str, float]:
    found = {column: getattr(row, measure) for column, measure in _ELSEWHERE.items()}
    return {column: each.strength if each else math.nan for column, each in found.items()}


def _parts(row: FitnessRow) -> dict[str, float]:
    return {column: getattr(row, column.removeprefix("fitness_")) for column in _PARTS}
