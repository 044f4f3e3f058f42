"""What a Team's evidence says: each Pokémon's part, its foes, its leads and its telling battles."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from crucible.evaluation.evidence import Evidence, EvidenceRow, TellingRow
from crucible.results import limits
from crucible.results.charts import Chart, Line
from crucible.results.outline import (
    Bar,
    Details,
    Parts,
    Section,
    Small,
    Special,
    Strong,
    Table,
    Text,
    Tile,
    Tiles,
    Words,
    aside,
    cut_text,
)
from crucible.results.words import counted, number, whole_percent

_SOURCES = {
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
_MOST_IN_A_NOTEBOOK = 4  # Teams.

Battles = Callable[[], pd.DataFrame]  # As `Evidence` takes them.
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

    def sources(self, column: str) -> dict[str, str]:
        """Those of any damage `dealt`, or `taken`, with their labels."""
        return {
            source: label
            for source, label in _SOURCES.items()
            if any(member.damage[source][column] for member in self.members)
        }


def _no_battles() -> pd.DataFrame:
    return pd.DataFrame(columns=["team", "score", "turns"])


def evidence_of(
    rows: Sequence[EvidenceRow], battles: Battles = _no_battles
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
            leads=Chart("Their lead", "Wins", [*map(_lead, leads[row.team,])], most=limits.LISTED),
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
            cause = _CAUSES.get(source) or _SOURCES.get(source, source)
            faints[f"{harm['foe']}'s {harm['move']}" if harm["move"] else cause] += harm["faints"]
    commonest = sorted(faints, key=lambda cause: -faints[cause])[:_MOST_CAUSES]
    return [(cause, faints[cause] / sum(faints.values())) for cause in commonest]


def _lead(row: Fields) -> Line:
    first_ko = f"First KO: {row['first_kos']:.0%} for, {row['first_faints']:.0%} against"
    return Line(
        row["foe_lead"], row["win_rate"], row["ci_low"], row["ci_high"], row["battles"], first_ko
    )


def _grouped(table: pd.DataFrame, *keys: str) -> dict[tuple[str, ...], list[Fields]]:
    groups = defaultdict(list)
    for row in table.to_dict("records"):
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def _known(value: object) -> bool:
    return not (isinstance(value, float) and math.isnan(value))


def evidence_parts(found: TeamEvidence, *, with_logs: bool = True) -> Iterator[Parts]:
    """For a page."""
    units = aside(f"In an average battle, of {found.battles:,}. 100% is one full health bar.")
    cards = Special("team.cards", [found.members])
    yield Section("Each Pokémon's part", [units, _members_table(found), cards])
    credit = aside(
        'Spikes, sand and status count for the Pokémon that set them going. "Itself" is recoil, '
        "confusion, and the cost of Substitute or Explosion."
    )
    yield Section("Damage by source", [credit, Special("team.sources", [found])])
    if found.foes:
        yield Section("Foes that hurt most", _foes(found.foes))
    if found.leads.lines and found.members:
        lead = found.members[0].name
        meaning = aside(f"How the whole battle goes when {lead} meets each lead, the worst first.")
        yield Section("Lead matchups", [meaning, found.leads])
    yield Section("Spikes and battle length", _pace(found.pace))
    if found.telling and with_logs:
        yield Section("Telling battles", _telling(found))


def evidence_summary(rows: Sequence[EvidenceRow], battles: Battles) -> Iterator[Parts]:
    """For a notebook."""
    for found in evidence_of(rows[:_MOST_IN_A_NOTEBOOK], battles).values():
        average = f"in an average one of {counted(found.battles, 'battle')}"
        yield [Text([Strong(f"{found.team},"), average]), _members_table(found)]
    if not rows:
        yield "This result holds no evidence."
    yield aside(cut_text(_MOST_IN_A_NOTEBOOK, len(rows), "Teams"))
    yield aside(
        "The tables are pokemon, damage, moves, faints, foes, victims, leads, pace and telling."
    )


def _members_table(found: TeamEvidence) -> Table:
    counts, damage = found.most("kos", "faints"), found.most("dealt", "taken")
    rows: list[list[Words]] = []
    for member in found.members:
        own, unused = member.totals, ", ".join(member.totals["unused_moves"])
        rows.append(
            [
                [member.name, Small(f"Never used: {unused}") if unused else None],
                [number(own["kos"], 2), Bar(own["kos"], counts)],
                [number(own["faints"], 2), Bar(own["faints"], counts, "down")],
                [whole_percent(own["dealt"]), Bar(own["dealt"], damage)],
                [whole_percent(own["taken"]), Bar(own["taken"], damage, "down")],
            ]
        )
    return Table(["Pokémon", "KOs", "Faints", "HP dealt", "HP taken"], rows, has_bars=True)


def _foes(foes: Sequence[Fields]) -> Iterator[Parts]:
    worst = foes[: limits.FOES]
    kos, dealt = (max(foe[column] for foe in worst) for column in ("kos", "dealt"))
    rows: list[list[Words]] = [
        [
            [foe["foe"], Small(counted(foe["battles"], "battle"))],
            [number(foe["kos"], 2), Bar(foe["kos"], kos, "down")],
            [whole_percent(foe["dealt"]), Bar(foe["dealt"], dealt, "down")],
            [whole_percent(foe["faints"]), Bar(foe["faints"])],
            [whole_percent(foe["win_rate"]), Bar(foe["win_rate"])],
        ]
        for foe in worst
    ]
    yield aside("In an average battle against a Team that has one.")
    yield Table(["Foe", "Its KOs", "HP it deals", "It faints", "Team's wins"], rows, has_bars=True)
    yield aside(cut_text(limits.FOES, len(foes), "foes"))


def _pace(pace: Fields) -> Tiles:
    tiles = [
        Tile("Spikes on the foe's side", whole_percent(pace["spikes_on_foe"]), "of turns"),
        Tile("Spikes on its own side", whole_percent(pace["spikes_on_team"]), "of turns"),
    ]
    lengths = {"turns": "An average battle", "turns_in_wins": "A win", "turns_in_losses": "A loss"}
    tiles += [
        Tile(label, number(pace[key]), "turns") for key, label in lengths.items() if key in pace
    ]
    return Tiles(tiles, small=True)


def _telling(found: TeamEvidence) -> Iterator[Parts]:
    yield aside(
        "Picked from its worst and best matchups, to show how it loses and wins. They are not "
        "typical."
    )
    for battle in found.telling[:2]:
        names = (found.team, battle.opponent) if battle.side == 1 else (battle.opponent, found.team)
        ending = "A win over" if battle.result == "win" else "A loss to"
        yield Details(
            f"{ending} {battle.opponent}, in {counted(battle.turns, 'turn')}",
            Special("viewer.viewer", [battle.log, battle.side - 1, names]),
        )


def members_in_brief(row: EvidenceRow) -> Table:
    members = Evidence([row], pd.DataFrame).pokemon.to_dict("records")
    unused = "Never used" if any(each["unused_moves"] for each in members) else ""
    rows = (
        [
            each["pokemon"],
            *(f"{each[count]:.2f}" for count in ("kos", "faints")),
            *(f"{each[damage]:.0%}" for damage in ("dealt", "taken")),
            ", ".join(each["unused_moves"]),
        ]
        for each in members
    )
    return Table(
        ["In a battle", "KOs", "Faints", "HP dealt", "HP taken", unused], rows, words=[unused]
    )
