"""The result of `critique`, with its tables."""

import pandas as pd

from crucible.critic.outline import chart, outline
from crucible.critic.records import CritiqueRecord
from crucible.experiments.comparison import TrialsResult
from crucible.results.charts import Chart
from crucible.results.outline import Outline
from crucible.results.result import Frame, Stored, frame
from crucible.teamwork.rows import PartRow


class Critique(TrialsResult[CritiqueRecord]):
    """What `critique` found. A difference is a fix's Strength less the Team's, from -1 to 1."""

    team = Stored[str]("The Team's name.")
    plan = Stored[str]("What the Team is trying to do.")
    weaknesses = Frame("A row for each, the gravest first. `evidence` has ids of `facts`.")
    fixes = Frame(
        'A row for each change that was measured. Those that gained have the verdict "better". '
        "`weakness` is a row of `weaknesses`. The intervals hold together. `first_choice` marks "
        "the one that did best in other battles, since the largest `difference` here may be luck.",
        columns=[
            *("team", "weakness", "changes", "difference", "ci_low", "ci_high", "verdict"),
            *("battles", "proposed_by", "caveat", "paste", "benchmark", "gives_up", "first_choice"),
            *("helps_against", "reasons", "losses"),
        ],
    )
    matchups = Frame(
        "A row for each fix and opponent. These intervals are 95% one at a time.",
        "fixes.matchups",
        labels=["team"],
    )
    archetypes = Frame(
        "A row for each fix and opposing Archetype, against `g4` or a Gauntlet like it.",
        "fixes.archetypes",
        labels=["team"],
    )
    foes = Frame(
        "As `archetypes`, for each common opposing Pokémon.", "fixes.foes", labels=["team"]
    )
    hard_foes = Frame(
        "A row for each opposing Pokémon that the Team does worst against, or that undoes its plan."
    )
    facts = Frame("The evidence, as the sentences that a weakness can cite.")
    dropped = Frame("The model's claims and fixes that could not be used, with the reason.")
    calls = Frame(
        "A row for each call to the model, with its tokens, seconds and cost in dollars.",
        "model.calls",
    )

    @property
    def model(self) -> str | None:
        """None if none was used."""
        return self._record.model.name if self._record.model else None

    @property
    def roles(self) -> pd.DataFrame:
        """A row for each member: its jobs, and the `difference` that leaving it out makes."""
        rows = (
            (dict(row.without or dict.fromkeys(PartRow.model_fields)), row)
            for row in self._record.roles
        )
        return frame(
            rows, ["pokemon", "jobs", "only_answer_to", *PartRow.model_fields, "description"]
        )

    def _outline(self) -> Outline:
        return outline(self._record)

    def _plotted(self) -> Chart:
        return chart(self._record)
