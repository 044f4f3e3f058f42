"""What an evaluation's page shows: its heat maps, and its evidence by Team and by Pokémon."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from crucible.evaluation.evidence import Evidence, EvidenceRow, TellingRow
from crucible.evaluation.results import Evaluation, EvaluationRecord
from crucible.results import limits
from crucible.results.charts import Chart, HeatMap, Line

SOURCES = {
    "attack": "Attacks",
    "spikes": "Spikes",
    "sand": "Sand",
    "status": "Status",
    "leech_seed": "Leech Seed",
    "self": "Itself",
    "other": "Other",
}
_CAUSES = {"attack": "an attack", "sand": "sand", "status": "poison or a burn", "self": "itself"}
_MOST_CAUSES = 3

Fields = dict[Any, Any]  # A row of one of Evidence's tables.


@dataclass(frozen=True)
class MemberEvidence:
    name: str
    totals: Fields
    damage: dict[str, Fields]  # By source.
    moves: Sequence[Fields]
    faints_to: Sequence[tuple[str, float]]  # With the share of its faints.


@dataclass(frozen=True)
class TeamEvidence:
    """All the evidence on one Team."""

    team: str
    battles: int
    members: Sequence[MemberEvidence]
    foes: Sequence[Fields]
    leads: Chart
    pace: Fields
    telling: Sequence[TellingRow]

    def most(self, *columns: str) -> float:
        return float(max((m.totals[each] for m in self.members for each in columns), default=0))

    def sources(self, column: str) -> list[str]:
        """Those of any damage `dealt`, or `taken`."""
        return [each for each in SOURCES if any(m.damage[each][column] for m in self.members)]


def heat_by_archetype(record: EvaluationRecord) -> HeatMap:
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.archetype: part for part in row.archetypes} for row in ranked}
    return HeatMap.of(
        "Archetype", cells, [*dict.fromkeys(name for own in cells.values() for name in own)]
    )


def heat_by_foe(record: EvaluationRecord) -> HeatMap:
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.foe: part for part in row.foes} for row in ranked}
    return HeatMap.of(
        "opposing Pokémon", cells, sorted({name for own in cells.values() for name in own})
    )


def heat_by_opponent(record: EvaluationRecord) -> HeatMap:
    """In a round robin, both ways are in order of rank."""
    ranked = record.strength[: limits.CHARTED]
    cells = {row.team: {part.opponent: part for part in row.matchups} for row in ranked}
    opponents = record.opponents if record.mode == "gauntlet" else record.strength
    return HeatMap.of("opponent", cells, [row.team for row in opponents])


def evidence_by_team(record: EvaluationRecord) -> dict[str, TeamEvidence]:
    shown = {row.team for row in record.strength[: limits.CHARTED]}
    rows = [row for row in record.evidence if row.team in shown]
    return evidence_of(rows, Evaluation(record)._battles_of_each_team)


def _no_battles() -> pd.DataFrame:
    return pd.DataFrame(columns=["team", "score", "turns"])


def evidence_of(
    rows: Sequence[EvidenceRow], battles: Callable[[], pd.DataFrame] = _no_battles
) -> dict[str, TeamEvidence]:
    if not rows:
        return {}
    evidence = Evidence(rows, battles)
    members = _members(evidence)
    foes, leads, pace = (
        _grouped(t, "team") for t in (evidence.foes, evidence.leads, evidence.pace)
    )
    return {
        row.team: TeamEvidence(
            team=row.team,
            battles=row.battles,
            members=members[row.team],
            foes=foes[row.team,],
            leads=Chart("Their lead", "Wins", [*map(_lead, leads[row.team,])]),
            pace={name: value for name, value in pace[row.team,][0].items() if _known(value)},
            telling=row.telling,
        )
        for row in rows
    }


def _members(evidence: Evidence) -> dict[str, list[MemberEvidence]]:
    tables = (evidence.damage, evidence.moves, evidence.faints)
    damage, moves, harms = (_grouped(table, "team", "pokemon") for table in tables)
    members = defaultdict(list)
    for totals in evidence.pokemon.to_dict("records"):
        key = (totals["team"], totals["pokemon"])
        sources = {row["source"]: row for row in damage[key]}
        members[key[0]].append(
            MemberEvidence(key[1], totals, sources, moves[key], _faints_to(harms[key]))
        )
    return members


def _faints_to(harms: Sequence[Fields]) -> list[tuple[str, float]]:
    faints: dict[str, float] = defaultdict(float)
    for harm in harms:
        if harm["faints"] > 0:
            source: str = harm["source"]
            cause = _CAUSES.get(source) or SOURCES.get(source, source)
            faints[f"{harm['foe']}'s {harm['move']}" if harm["move"] else cause] += harm["faints"]
    commonest = sorted(faints, key=lambda cause: -faints[cause])[:_MOST_CAUSES]
    return [(cause, faints[cause] / sum(faints.values())) for cause in commonest]


def _lead(row: Fields) -> Line:
    note = f"First KO: {row['first_kos']:.0%} for, {row['first_faints']:.0%} against"
    return Line(
        row["foe_lead"], row["win_rate"], row["ci_low"], row["ci_high"], row["battles"], note
    )


def _grouped(table: pd.DataFrame, *keys: str) -> dict[tuple[str, ...], list[Fields]]:
    groups = defaultdict(list)
    for row in table.to_dict("records"):
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def _known(value: object) -> bool:
    return not (isinstance(value, float) and math.isnan(value))
