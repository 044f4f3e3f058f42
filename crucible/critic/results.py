"""The result of `critique`: its file's fields, its tables, and its words."""

from typing import Literal, Self

import pandas as pd
from pydantic import Field, model_validator

from crucible.critic.fixes import Author
from crucible.evaluation.evidence import EvidenceRow
from crucible.evaluation.results import StrengthRow
from crucible.experiments.comparison import (
    BaseRow,
    GainRow,
    GroupGainRow,
    TrialsRecord,
    TrialsResult,
    VariantRow,
    gain_text,
    parts_of,
    setting,
)
from crucible.results.battles import OpponentRow, pilot_name, points
from crucible.results.records import Row
from crucible.results.result import frame, table
from crucible.util.text import listed

WORTHWHILE = 0.02  # A gain that is worth changing a Team for.
OUTCOMES = {
    "better": "Helps",
    "worse": "Did not help: it is worse",
    "equivalent": "Did not help",
    "undecided": "Not shown to help",
}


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


class PartRow(Row):
    """A change in Strength, with a plain 95% interval."""

    difference: float
    ci_low: float
    ci_high: float
    battles: int


class RoleRow(Row):
    pokemon: str
    jobs: list[str]
    only_answer_to: list[str]
    description: str
    without: PartRow | None = None  # What leaving it out does to the Team's Strength.


class FixRow(VariantRow):
    """`weakness` is a place in `weaknesses`. The `first_choice` is made before any is measured."""

    weakness: int
    paste: str
    proposed_by: Author
    caveat: str | None
    benchmark: str | None = None
    gives_up: list[str] = Field(default_factory=list)
    gauntlet: PartRow | None = None
    held_out: PartRow | None = None
    first_choice: bool = False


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
    # Earlier releases' files have none of these.
    plan: str = ""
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
        """Each with the fixes that gained. A guess that no fix bore out is left out."""
        gains = self.gains()
        pairs = (
            (row, [fix for fix in gains if fix.weakness == at])
            for at, row in enumerate(self.weaknesses)
        )
        return [(row, fixes) for row, fixes in pairs if fixes or not row.speculative]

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


class Critique(TrialsResult[CritiqueRecord]):
    """What `critique` found. A difference is a fix's Strength less the Team's, from -1 to 1."""

    @property
    def team(self) -> str:
        return self._record.team

    @property
    def model(self) -> str | None:
        """None if none was used."""
        return self._record.model.name if self._record.model else None

    @property
    def plan(self) -> str:
        """What the Team is trying to do."""
        return self._record.plan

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

    @property
    def weaknesses(self) -> pd.DataFrame:
        """A row for each, the gravest first. `evidence` has ids of `facts`."""
        return table(self._record.weaknesses, WeaknessRow.model_fields)

    @property
    def fixes(self) -> pd.DataFrame:
        """A row for each change that was measured. Those that gained have the verdict "better".

        `weakness` is a row of `weaknesses`. The intervals hold together. `first_choice` marks the
        one that did best in other battles, since the largest `difference` here may owe to luck.
        """
        figures = ["difference", "ci_low", "ci_high", "verdict", "battles"]
        columns = ["team", "weakness", "changes", *figures, "proposed_by", "caveat", "paste"]
        columns += ["benchmark", "gives_up", "first_choice"]
        return table(self._record.fixes, columns)

    @property
    def matchups(self) -> pd.DataFrame:
        """A row for each fix and opponent. These intervals are 95% one at a time."""
        return parts_of(self._record.fixes, "matchups", GainRow)

    @property
    def archetypes(self) -> pd.DataFrame:
        """A row for each fix and opposing Archetype, against `g4` or a Gauntlet like it."""
        return parts_of(self._record.fixes, "archetypes", GroupGainRow)

    @property
    def foes(self) -> pd.DataFrame:
        """The same, for each common opposing Pokémon."""
        return parts_of(self._record.fixes, "foes", GroupGainRow)

    @property
    def facts(self) -> pd.DataFrame:
        """The evidence, as the sentences that a weakness can cite."""
        return table(self._record.facts, FactRow.model_fields)

    @property
    def dropped(self) -> pd.DataFrame:
        """The model's claims and fixes that could not be used, with the reason."""
        return table(self._record.dropped, DroppedRow.model_fields)

    @property
    def calls(self) -> pd.DataFrame:
        """A row for each call to the model, with its tokens, seconds and cost in dollars."""
        calls = self._record.model.calls if self._record.model else []
        return table(calls, CallRow.model_fields)

    def __repr__(self) -> str:
        record, lines = (
            self._record,
            [heading(self._record), self._record.plan, outcome(self._record)],
        )
        for number, (weakness, fixes) in enumerate(record.shown_weaknesses(), 1):
            lines += [f"{number}. {weakness.title}", *(f"   Fix: {fix_text(fix)}" for fix in fixes)]
        lines += [f"Tried: {fix_text(fix)}" for fix in record.tried()]
        return "\n".join(filter(None, [*lines, *provenance(record), *self._remarks()]))


def heading(record: CritiqueRecord) -> str:
    row = record.evaluated.strength
    interval = f"95% interval {row.ci_low:.1%} to {row.ci_high:.1%}"
    strength = f"Strength {row.strength:.1%} against {_gauntlet(record)}"
    return f"Critique of {record.team}: {strength} ({interval})"


def outcome(record: CritiqueRecord) -> str:
    against, enough = f"against {opponents(record)}", f"{100 * WORTHWHILE:.0f} points"
    if best := best_fix(record):
        return f"The best fix: {'; '.join(best.changes)}, for {gain_text(best)} {against}."
    if any(fix.difference >= WORTHWHILE for fix in record.gains()):
        first = next(fix for fix in record.fixes if fix.first_choice)
        return (
            f"The most promising change was not shown to gain {enough} {against}: "
            f"{'; '.join(first.changes)}, for {gain_text(first)}. Another was, and is below."
        )
    nothing = f"Nothing was found that beats this Team by {enough} {against}."
    if any(fix.verdict == "undecided" and fix.difference >= WORTHWHILE for fix in record.fixes):
        return f"{nothing} A change that was tried may do so, but it takes more battles to tell."
    return nothing


def best_fix(record: CritiqueRecord) -> FixRow | None:
    """The first choice, if it gained enough. Where a file has none, the largest gain stands in."""
    chosen = [fix for fix in record.fixes if fix.first_choice] or record.gains()
    return next(
        (fix for fix in chosen if fix.verdict == "better" and fix.difference >= WORTHWHILE), None
    )


def opponents(record: CritiqueRecord) -> str:
    """What the fixes' gains are against."""
    if record.counts_held_out():
        return f"{_gauntlet(record)} and {record.holdout_version} together"
    return _gauntlet(record)


def _gauntlet(record: CritiqueRecord) -> str:
    return record.gauntlet_version or "the other Teams"


def fix_details(record: CritiqueRecord, fix: FixRow) -> list[str]:
    """What it reaches, what it gives up, and where its gain was seen."""
    lines = [fix.benchmark] if fix.benchmark else []
    if fix.gives_up:
        lines.append(f"It gives up {listed(fix.gives_up)}.")
    if fix.gauntlet and record.counts_held_out():
        lines.append(f"Against {_gauntlet(record)} alone: {part_text(fix.gauntlet)}.")
    if fix.held_out:
        lines.append(
            f"Against Teams of {record.holdout_version}, which had no part in choosing it: "
            f"{part_text(fix.held_out)}."
        )
    return lines


def part_text(row: PartRow) -> str:
    return f"{points(row.difference)} ({points(row.ci_low)} to {points(row.ci_high)})"


def fix_text(fix: FixRow) -> str:
    return f"{'; '.join(fix.changes)}. {OUTCOMES[fix.verdict]}: {gain_text(fix)}."


def provenance(record: CritiqueRecord) -> list[str]:
    """Which arena measured what, and which model had a say."""
    source = record.evaluated
    pilot = pilot_name(source.pilot, source.pilot_version)
    method = (
        "Fixes were chosen against other Teams of the same kind, and then measured"
        if record.drawn
        else "Fixes were chosen, and then measured with fresh dice"
    )
    return [
        f"The evidence is from {source.strength.battles:,} battles (Pilot {pilot}, {source.arena} "
        f"arena). {method}, in {record.battles_run:,} more {setting(record)}.",
        model_text(record.model),
    ]


def model_text(model: ModelRow | None) -> str:
    if model is None:
        return "No model was used."
    calls, costs = model.calls, [call.cost for call in model.calls]
    tokens = sum((call.input_tokens or 0) + (call.output_tokens or 0) for call in calls)
    cost = "cost unknown" if None in costs else f"${sum(filter(None, costs)):.4f}"
    failed = " It failed, and the run went on without it." if model.failure else ""
    count = "1 call" if len(calls) == 1 else f"{len(calls)} calls"
    return f"Model {model.name}: {count}, {tokens:,} tokens, {cost}.{failed}"
