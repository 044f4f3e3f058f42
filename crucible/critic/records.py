"""A critique's result file, field by field. docs/results.md describes it."""

from typing import Literal, Self

from pydantic import model_validator

from crucible.comparison.records import BaseRow, TrialsRecord, VariantRow
from crucible.evaluation.evidence_records import EvidenceRow
from crucible.evaluation.records import StrengthRow
from crucible.evaluation.rows import Row

Author = Literal["evidence", "model"]


class FactRow(Row):
    """One statement of evidence, which a weakness cites by its `id`."""

    id: str
    text: str


class WeaknessRow(Row):
    """`pokemon` is the member at fault and `part` is what of it, where there is one."""

    title: str
    kind: str
    pokemon: str | None
    part: str | None
    mechanism: str
    archetypes: list[str]
    evidence: list[str]
    caveat: str | None
    found_by: Author


class FixRow(VariantRow):
    """`weakness` is a place in `weaknesses`."""

    weakness: int
    paste: str
    proposed_by: Author
    caveat: str | None


class DroppedRow(Row):
    """A claim or a fix of the model's that could not be used."""

    what: str
    reason: str


class CallRow(Row):
    """As the call was first made, even if this run read it from the cache."""

    model: str
    build: str | None
    outcome: str
    input_tokens: int | None
    output_tokens: int | None
    seconds: float | None
    cost: float | None


class ModelRow(Row):
    name: str
    effort: str | None
    calls: list[CallRow]
    failure: str | None  # Why the critique went on without it.


class EvaluatedRow(Row):
    """The evaluation that gave the evidence, whose arena need not be that of the fixes."""

    arena: str
    pilot: str
    pilot_version: int | None
    seed: str
    strength: StrengthRow


class CritiqueRecord(TrialsRecord):
    kind: Literal["critique"]
    team: str
    evaluated: EvaluatedRow
    base: BaseRow | None  # In the battles that measured the fixes.
    model: ModelRow | None
    weaknesses: list[WeaknessRow]
    fixes: list[FixRow]
    dropped: list[DroppedRow]
    facts: list[FactRow]
    evidence: list[EvidenceRow]

    def is_clean(self) -> bool:
        return super().is_clean() and not (self.model and self.model.failure)

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        cited = {each for weakness in self.weaknesses for each in weakness.evidence}
        in_range = all(0 <= fix.weakness < len(self.weaknesses) for fix in self.fixes)
        if not in_range or cited - {fact.id for fact in self.facts}:
            raise ValueError("it refers to a weakness or fact that it does not hold")
        return self
