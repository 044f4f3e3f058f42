"""Small sums and look-ups over a record."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from crucible.evaluation.results import ArchetypeRow, EvaluationRecord, FoeRow
from crucible.experiments.comparison import GroupGainRow, TrialsRecord
from crucible.results.battles import BattlesRecord, IncidentRow, TeamsRecord
from crucible.results.records import Record

Group = ArchetypeRow | FoeRow | GroupGainRow


def reasons(incidents: Iterable[IncidentRow]) -> list[tuple[str, int]]:
    """Each with its count of battles, the commonest first."""
    return Counter(row.reason for row in incidents).most_common()


def failures(record: Record) -> list[tuple[str, int]]:
    if isinstance(record, TrialsRecord):
        return [(row.reason, row.battles) for row in record.failed]
    return reasons(record.failed) if isinstance(record, BattlesRecord) else []


def scores(record: BattlesRecord) -> tuple[int, int, int]:
    """Wins, ties and losses."""
    counts = Counter(record.per_battle.score)
    return counts[1.0], counts[0.5], counts[0.0]


def lengths(record: BattlesRecord) -> list[int]:
    """The turns of each finished battle, the shortest first."""
    columns = record.per_battle
    pairs = zip(columns.turns, columns.score, strict=True)
    return sorted(turns for turns, score in pairs if score is not None)


def pastes(record: TeamsRecord) -> dict[str, str]:
    return {row.team: row.paste for row in record.teams}


def sets(paste: str) -> list[str]:
    """The text of each set."""
    return paste.strip().split("\n\n")


def members(paste: str) -> list[str]:
    """How the paste names each of its Pokémon."""
    return [text.partition("\n")[0].partition(" @ ")[0] for text in sets(paste)]


def examples(
    record: EvaluationRecord | TrialsRecord, groups: Iterable[tuple[str, Group]]
) -> list[tuple[str, str]]:
    """From labelled groups of opponents, a title and a paste for each different example."""
    labels = defaultdict[str | None, list[str]](list)
    for label, group in groups:
        labels[group.example].append(label)
    known = {row.team: row.paste for row in record.opponents}
    return [(f"{', '.join(own)}: {at}", known[at]) for at, own in labels.items() if at in known]
