"""What the file of a critique holds."""

from typing import Literal, Self

from pydantic import Field, model_validator

from crucible.claims.claim import Claim
from crucible.critic.fixes import Author
from crucible.evaluation.evidence import EvidenceRow
from crucible.evaluation.records import StrengthRow
from crucible.experiments.model_use import ModelRow
from crucible.experiments.records import BaseRow, TrialsRecord, VariantRow
from crucible.results.battles import OpponentRow
from crucible.results.records import Count, Interval, Number, Rate, Row
from crucible.teamwork.rows import PartRow, RoleRow

WORTHWHILE = 0.02  # A gain that is worth changing a Team for.


Harm = Literal["type", "foe", "residual"]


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
    foe_set: str | None = None  # As a paste.
    meant_to_stop: list[str] = Field(default_factory=list)
    speculative: bool = False  # Only a fix that gains would show it to be one.
    reasons: list[Claim] = Field(default_factory=list)  # The sentences of its mechanism.
    tried: list[str] = Field(default_factory=list)  # Changes for it that lost the race.


class HardFoeRow(Interval, of="win_rate"):
    """Against the opponents that have a species, or that have it with Pursuit."""

    foe: str
    win_rate: Rate
    battles: Count
    reasons: list[Claim]


class ReliefRow(Interval, of="fall"):
    """How much less of a harm the Team suffers with a fix, in KOs or health bars a battle."""

    kind: Harm
    against: str
    fall: Number


class FixRow(VariantRow):
    """`weakness` is a place in `weaknesses`. The `first_choice` is made before any is measured."""

    weakness: Count
    paste: str
    proposed_by: Author
    caveat: str | None
    benchmark: str | None = None
    gives_up: list[str] = Field(default_factory=list)
    gauntlet: PartRow | None = None
    held_out: PartRow | None = None
    first_choice: bool = False
    helps_against: list[ReliefRow] = Field(default_factory=list)
    # Each is `about` one of its changes.
    reasons: list[Claim] = Field(default_factory=list)
    losses: list[Claim] = Field(default_factory=list)


class DroppedRow(Row):
    """A claim or a fix of the model's that could not be used."""

    what: str
    reason: str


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
    # Earlier releases' files have none of these.
    plan: str = ""
    plan_reasons: list[Claim] = Field(default_factory=list)  # The sentences of its plan.
    hard_foes: list[HardFoeRow] = Field(default_factory=list)
    roles: list[RoleRow] = Field(default_factory=list)
    keep: list[str] = Field(default_factory=list)
    screened_out: list[str] = Field(default_factory=list)
    holdout_version: str | None = None
    held_out: list[OpponentRow] = Field(default_factory=list)

    def gains(self) -> list[FixRow]:
        """The first choice, if it is one, and then the largest."""
        gains = (fix for fix in self.fixes if fix.verdict == "better")
        return sorted(gains, key=lambda fix: (not fix.first_choice, -fix.difference))

    def counts_held_out(self) -> bool:
        """Whether the gains are over the Gauntlet and the held-out Teams, as in some old files."""
        return any(fix.gauntlet and fix.gauntlet.battles < fix.battles for fix in self.fixes)

    def shown_weaknesses(self) -> list[tuple[WeaknessRow, list[FixRow]]]:
        """Each with the fixes that gained. A guess that no fix bore out is left out, as is one
        that gives no cause, and a model's."""
        gains = self.gains()
        pairs = (
            (row, [fix for fix in gains if fix.weakness == at])
            for at, row in enumerate(self.weaknesses)
            if row.mechanism and row.found_by == "evidence"
        )
        return [(row, fixes) for row, fixes in pairs if fixes or not row.speculative]

    def other_gains(self) -> list[FixRow]:
        """Those that mend no one weakness that is shown."""
        filed = [fix.team for _, fixes in self.shown_weaknesses() for fix in fixes]
        return [fix for fix in self.gains() if fix.team not in filed]

    def tried(self) -> list[FixRow]:
        return [fix for fix in self.fixes if fix.verdict != "better"]

    def is_clean(self) -> bool:
        return super().is_clean() and not (self.model and self.model.failure)

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        cited = {each for weakness in self.weaknesses for each in weakness.evidence}
        in_range = all(0 <= fix.weakness < len(self.weaknesses) for fix in self.fixes)
        if not in_range or cited - {fact.id for fact in self.facts}:
            raise ValueError("it refers to a weakness or fact that it does not hold")
        return self


def best_fix(record: CritiqueRecord) -> FixRow | None:
    """The first choice, if it gained enough. Where a file has none, the largest gain stands in."""
    chosen = [fix for fix in record.fixes if fix.first_choice] or record.gains()
    return next(
        (fix for fix in chosen if fix.verdict == "better" and fix.difference >= WORTHWHILE), None
    )
