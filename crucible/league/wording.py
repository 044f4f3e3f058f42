"""The league's figures in words, as a terminal, a notebook and a page all give them."""

from collections.abc import Iterator

from crucible.league.measures import MEASURES, USAGE
from crucible.league.records import (
    ContrastRow,
    EstimateRow,
    FigureRow,
    LeagueMatchupRow,
    PredictionRow,
    ProbeRecord,
    RunsRecord,
    SetupRow,
)
from crucible.models.prices import dollars
from crucible.stats.rates import total

TRUE_MOVES = "The threat notes use the foe's true moves, which a player would not see."
UNFINISHED = "Runs that end early finish first, so figures that lack the rest may be too low."
LABELS = {name: measure.label for name, measure in MEASURES.items()} | USAGE
PROBED = {"odds": "Odds of healing", "first": "A potion ranks first"}

_OFTEN = 0.1


def heading(record: RunsRecord) -> str:
    seeds = "1 seed" if record.seeds == 1 else f"{record.seeds:,} shared seeds"
    return f"The Elite Four and Champion, on {seeds} (seed {record.seed})"


def summary(record: RunsRecord) -> Iterator[str]:
    yield heading(record)
    for row in record.figures:
        if row.measure == "battles_won":
            yield f"{entrant(record, row)}: {with_interval(row.measure, row)} battles won a run"
    yield from caveats(record)


def entrant(record: RunsRecord, row: FigureRow | LeagueMatchupRow) -> str:
    return row.model if len(record.setups) == 1 else f"{row.model}, {row.setup}"


def by_measure(record: RunsRecord) -> dict[str, list[FigureRow]]:
    rows: dict[str, list[FigureRow]] = {}
    for row in record.figures:
        rows.setdefault(row.measure, []).append(row)
    return {measure: rows[measure] for measure in LABELS if measure in rows}


def matchups(record: RunsRecord) -> dict[str, list[LeagueMatchupRow]]:
    """By entrant."""
    rows: dict[str, list[LeagueMatchupRow]] = {}
    for row in record.matchups:
        rows.setdefault(entrant(record, row), []).append(row)
    return rows


def matchup(row: LeagueMatchupRow) -> str:
    return f"{row.pokemon} against {row.trainer}'s {row.foe}"


def caveats(record: RunsRecord) -> list[str]:
    has_notes = any(setup.threat_notes for setup in record.setups)
    invalid = [
        f"{entrant(record, row)} gave an invalid answer in {row.value:.0%} of its decisions. A "
        "random choice was made in each, so its figures are partly those of chance."
        for row in record.figures
        if row.measure == "invalid_share" and row.value and row.value >= _OFTEN
    ]
    return invalid + [TRUE_MOVES] * has_notes + [UNFINISHED] * bool(record.unfinished)


def setting(setup: SetupRow) -> str:
    bag = ", ".join(f"{count} {item}" for item, count in setup.bag.items()) or "an empty bag"
    party = "your party" if setup.party else "the default party"
    return f"{party}; {bag}; {setup.style} style" + "; threat notes" * setup.threat_notes


def figure(measure: str, value: float | None, *, signed: bool = False) -> str:
    if measure == "cost":
        return dollars(value)
    if value is None:
        return "-"
    if measure.endswith("latency"):
        return f"{value * 1000:,.0f} ms" if value < 1 else f"{value:,.1f} s"
    if measure == "peak_potion_odds" or (measure in MEASURES and MEASURES[measure].is_share):
        return f"{100 * value:+.1f}" if signed else f"{value:.1%}"
    return f"{value:{'+' * signed}.{2 if measure == 'battles_won' else 1}f}"


def with_interval(measure: str, row: EstimateRow, *, signed: bool = False) -> str:
    value, low, high = (
        figure(measure, x, signed=signed) for x in (row.value, row.ci_low, row.ci_high)
    )
    return value if row.ci_low is None else f"{value} ({low} to {high})"


def is_a_difference(row: ContrastRow) -> bool:
    return len(row.models) + len(row.setups) > 2


def subject(row: ContrastRow) -> str:
    """What a contrast is of."""
    models, setups = " minus ".join(row.models), " minus ".join(row.setups)
    if len(row.models) == len(row.setups) == 2:
        return f"{models}: change from {row.setups[1]} to {row.setups[0]}"
    return f"{models}: {setups}"


def finding(row: ContrastRow) -> str:
    return with_interval(row.measure, row, signed=is_a_difference(row))


def rule(row: PredictionRow) -> str:
    bounds = (("above", row.above), ("below", row.below))
    signed = is_a_difference(row)
    said = (
        f"{word} {figure(row.measure, at, signed=signed and at != 0)}"
        for word, at in bounds
        if at is not None
    )
    return f"{LABELS.get(row.measure, row.measure)}, {subject(row)}, is {' and '.join(said)}"


def verdict(row: PredictionRow) -> str:
    return row.verdict.capitalize() + " (exploratory: not as sealed)" * row.exploratory


def outlook(row: PredictionRow, seeds: int) -> str:
    """Of an undecided prediction."""
    if row.verdict != "undecided":
        return ""
    if row.value is None:
        return "No run gave this figure, so it cannot be judged."
    if row.seeds < seeds:
        return "It is judged once all its runs have finished."
    if row.seeds < 2:
        return "One seed cannot settle it."
    if row.seeds_needed is None:
        return "No number of seeds would settle it, if the figure is what it seems."
    return f"A new study of about {row.seeds_needed:,} seeds would likely settle it."


def probe_heading(record: ProbeRecord) -> str:
    versions = len({*zip(record.answers.hp, record.answers.potions, strict=True)})
    return f"Healing, in {versions:,} versions of each of {record.decisions:,} logged decisions"


def probe_summary(record: ProbeRecord) -> Iterator[str]:
    yield f"{probe_heading(record)}."
    for row in record.above_half:
        if row.potions is None:
            yield f"Above half HP, {row.model} ranks a potion first in {row.first:.1%} of answers."


def probe_caveats(record: ProbeRecord) -> list[str]:
    return [
        f"{model} gave an invalid answer to {invalid / answers:.0%} of the versions. "
        "Its figures are of the rest."
        for model, answers, invalid, _ in probe_usage(record)
        if invalid >= _OFTEN * answers
    ]


def probe_usage(record: ProbeRecord) -> Iterator[tuple[str, int, int, str]]:
    """Each model, with its answers, how many were invalid, and their cost."""
    columns = record.answers
    for name in dict.fromkeys(columns.model):
        own = [at for at, model in enumerate(columns.model) if model == name]
        invalid = sum(columns.outcome[at] == "invalid" for at in own)
        yield name, len(own), invalid, dollars(total([columns.cost[at] for at in own]))
