"""The result of `compare`, and the parts of it that a critique and a design share."""

from collections.abc import Sequence
from typing import Literal, TypeVar

import pandas as pd
from pydantic import Field

from crucible.results.battles import OpponentRow, TeamsRecord, pilot_name, points
from crucible.results.records import Row
from crucible.results.result import Result, frame, table
from crucible.stats.sequential import Verdict
from crucible.teams.gauntlet import DRAWN_TEAMS

Finding = Literal["holds", "smaller", "pilot-specific", "open"]


_HITS = {1: "OHKO", 2: "2HKO", 3: "3HKO"}
_ORDERS = {"faster": "outspeeds", "tied": "ties with", "slower": "is slower than"}
FINDINGS = {
    "holds": "Holds",
    "smaller": "Holds, but smaller",
    "pilot-specific": "Depends on the Pilot",
    "open": "Not settled",
}


class BaseRow(Row):
    team: str
    strength: float
    ci_low: float
    ci_high: float
    battles: int


class GainRow(Row):
    """The difference against one opponent. Its interval is a plain 95% one, for exploring."""

    opponent: str
    archetype: str
    difference: float
    ci_low: float
    ci_high: float
    battles: int


class GroupGainRow(Row):
    """The same, against an Archetype or against the Teams that have one species."""

    against: str
    difference: float
    ci_low: float
    ci_high: float
    battles: int
    example: str  # The one of those opponents that showed it most.


class SpeedTierRow(Row):
    pokemon: str
    speed_before: int
    speed_after: int
    foe: str
    foe_speed: int
    opponents: int  # The Teams that have that foe at that Speed.
    before: Literal["faster", "tied", "slower"]
    after: Literal["faster", "tied", "slower"]


class KoChanceRow(Row):
    pokemon: str
    foe: str
    attacker: Literal["pokemon", "foe"]
    move: str
    hits: int
    before: float
    after: float
    opponents: int
    move_before: str | None = None  # If `move` took its place.
    foe_set: str = ""
    conditions: str = ""  # Those of Spikes, sand and Leftovers that bear on the target.


class VariantRow(Row):
    team: str
    changes: list[str]
    difference: float
    ci_low: float
    ci_high: float
    verdict: Verdict
    battles: int
    matchups: list[GainRow]
    speed_tiers: list[SpeedTierRow]
    ko_chances: list[KoChanceRow]
    # The rest are for a drawn Gauntlet.
    archetypes: list[GroupGainRow] = Field(default_factory=list)
    foes: list[GroupGainRow] = Field(default_factory=list)
    is_final: bool = False  # More battles would hardly narrow its interval.


class FailureRow(Row):
    reason: str
    battles: int


class RetestRow(Row):
    """`claimed` is the difference under the first Pilot. The rest are under the second."""

    team: str
    claimed: float
    difference: float
    ci_low: float
    ci_high: float
    battles: int
    finding: Finding


class ConfirmationRow(Row):
    """The differences are from `base`, or without one, from a Strength of one half."""

    pilot: str
    pilot_version: int | None
    base: str | None
    max_battles: int
    battles_run: int
    failed: int
    interrupted: bool
    retests: list[RetestRow]


class TrialsRecord(TeamsRecord):
    """What the results of many trials against one set of opponents share."""

    arena: str
    pilot: str
    pilot_version: int | None
    gauntlet_version: str | None
    drawn: bool = False  # The opponents are a sample of a field, and intervals allow for that.
    max_battles: int
    battles_run: int
    failed: list[FailureRow]
    opponents: list[OpponentRow]
    confirmation: ConfirmationRow | None = None

    def is_clean(self) -> bool:
        again = self.confirmation
        return not (self.errors or self.failed or (again and (again.failed or again.interrupted)))


class ComparisonRecord(TrialsRecord):
    kind: Literal["comparison"]
    margin: float
    base: BaseRow
    variants: list[VariantRow]


TrialsRecordT = TypeVar("TrialsRecordT", bound=TrialsRecord)


class TrialsResult(Result[TrialsRecordT]):
    @property
    def confirmation(self) -> pd.DataFrame:
        """A row for each conclusion that `confirm_with` tested again, and none without it.

        Its `finding` is "holds", "smaller", "pilot-specific" or "open".
        """
        again = self._record.confirmation
        rows = again.retests if again else []
        return table(rows, RetestRow.model_fields)

    def _remarks(self) -> list[str]:
        again = self._record.confirmation
        lines = [f"{row.team}. {retest_text(again, row)}" for row in again.retests] if again else []
        return [*lines, *super()._remarks()]


class Comparison(TrialsResult[ComparisonRecord]):
    """What `compare` found. A difference is a variant's Strength less the base's, from -1 to 1."""

    @property
    def base(self) -> pd.DataFrame:
        """One row: the first Team, and its Strength."""
        return table([self._record.base], BaseRow.model_fields)

    @property
    def variants(self) -> pd.DataFrame:
        """A row for each variant, best first. All the intervals hold together, at 95%."""
        pastes = {row.team: row.paste for row in self._record.teams}
        rows = (({"paste": pastes.get(row.team)}, row) for row in self._record.variants)
        figures = ["difference", "ci_low", "ci_high", "verdict", "battles"]
        return frame(rows, ["team", *figures, "changes", "paste"])

    @property
    def matchups(self) -> pd.DataFrame:
        """A row for each variant and opponent. These intervals are 95% one at a time."""
        return parts_of(self._record.variants, "matchups", GainRow)

    @property
    def archetypes(self) -> pd.DataFrame:
        """A row for each variant and opposing Archetype, against `g4` or a Gauntlet like it."""
        return parts_of(self._record.variants, "archetypes", GroupGainRow)

    @property
    def foes(self) -> pd.DataFrame:
        """The same, for each common opposing Pokémon."""
        return parts_of(self._record.variants, "foes", GroupGainRow)

    @property
    def speed_tiers(self) -> pd.DataFrame:
        """A row for each foe that a changed spread passes, or falls behind."""
        return parts_of(self._record.variants, "speed_tiers", SpeedTierRow)

    @property
    def ko_chances(self) -> pd.DataFrame:
        """A row for each attack, by or on a changed set, whose chance of a KO changes."""
        return parts_of(self._record.variants, "ko_chances", KoChanceRow)

    def __repr__(self) -> str:
        record = self._record
        lines = [f"{row.team}: {row.verdict}, {gain_text(row)}" for row in record.variants]
        return "\n".join([heading(record), *lines, *self._remarks()])


def parts_of(variants: Sequence[VariantRow], name: str, kind: type[Row]) -> pd.DataFrame:
    rows = (({"team": row.team}, part) for row in variants for part in getattr(row, name))
    return frame(rows, ["team", *kind.model_fields])


def heading(record: ComparisonRecord) -> str:
    return f"Variants of {record.base.team} {setting(record)}"


def setting(record: TrialsRecord) -> str:
    field = record.gauntlet_version or "the rest of a round robin"
    pilot = pilot_name(record.pilot, record.pilot_version)
    count = len(record.opponents)
    is_part = record.drawn and record.kind != "preparation" and count < DRAWN_TEAMS
    part = f"its first {count} Teams; " if is_part else ""
    return f"against {field} ({part}Pilot {pilot}, {record.arena} arena, seed {record.seed})"


def changed_groups(row: VariantRow) -> list[tuple[str, GroupGainRow]]:
    """Each Archetype and then the Pokémon that it matters most against, the best gains first."""
    styles, foes = (sorted(own, key=lambda p: -p.difference) for own in (row.archetypes, row.foes))
    ends = [*foes[:2], *foes[2:][-2:]]
    return [*((p.against, p) for p in styles), *((f"Teams with {p.against}", p) for p in ends)]


def undecided_text(record: ComparisonRecord) -> str:
    """What would settle the variants that are undecided. It is empty if none is."""
    undecided = [row for row in record.variants if row.verdict == "undecided"]
    if not all(row.is_final for row in undecided):
        return "Raise --max-battles, or --margin, to settle what is undecided."
    if undecided:
        return (
            "More battles are unlikely to settle what is undecided, since it depends on whom you "
            "meet. A wider --margin may call it equivalent."
        )
    return ""


def gain_text(row: VariantRow | RetestRow) -> str:
    return f"{points(row.difference)} points ({points(row.ci_low)} to {points(row.ci_high)})"


def confirmer(again: ConfirmationRow) -> str:
    return pilot_name(again.pilot, again.pilot_version)


def flagged(record: TrialsRecord) -> list[str]:
    rows = record.confirmation.retests if record.confirmation else []
    return [row.team for row in rows if row.finding == "pilot-specific"]


def retest_text(again: ConfirmationRow, row: RetestRow) -> str:
    return f"Under {confirmer(again)}: {gain_text(row)}. {FINDINGS[row.finding]}."


def confirmation_text(again: ConfirmationRow) -> str:
    if again.interrupted:
        return f"The test under {confirmer(again)} was interrupted, and shows nothing."
    if not again.retests:
        return f"There was nothing to test again under {confirmer(again)}."
    failed = f", and {again.failed:,} that failed" if again.failed else ""
    measure = f"gained on {again.base}" if again.base else "of Strength above 50%"
    more = " More battles (--confirm-battles) may settle the rest."
    is_open = any(row.finding == "open" for row in again.retests)
    return (
        f"Tested again under {confirmer(again)}, in {again.battles_run - again.failed:,} battles "
        f"on the engine{failed}. The points are those {measure}.{more if is_open else ''}"
    )


def tier_text(row: SpeedTierRow) -> str:
    return (
        f"{row.pokemon} ({row.speed_before} to {row.speed_after}) now {_ORDERS[row.after]} "
        f"{row.foe} ({row.foe_speed}), {_on(row.opponents)}"
    )


def ko_text(row: KoChanceRow) -> str:
    pair = (row.pokemon, f"their {row.foe}" + f" ({row.foe_set})" * bool(row.foe_set))
    user, target = pair if row.attacker == "pokemon" else pair[::-1]
    move = f"{row.move_before}, now {row.move}," if row.move_before else row.move
    chances = f"{_HITS.get(row.hits, 'KO')} {row.before:.0%} to {row.after:.0%}"
    conditions = f" with {row.conditions}" * bool(row.conditions)
    attack = f"{user[0].upper()}{user[1:]}'s {move} on {target}"
    return f"{attack}: {chances}{conditions}, {_on(row.opponents)}"


def _on(opponents: int) -> str:
    return f"on {opponents} Team{'s' if opponents > 1 else ''}"
