"""Comparisons and critiques, drawn for a terminal."""

from collections.abc import Sequence

from rich.console import Console

from crucible.cli.drawing import figure, indented, name, show_errors, table
from crucible.comparison import results as comparisons
from crucible.comparison.records import ComparisonRecord, TrialsRecord, VariantRow
from crucible.comparison.results import ko_text, points, tier_text
from crucible.critic import results as critiques
from crucible.critic.records import CritiqueRecord, FixRow, WeaknessRow
from crucible.evaluation.results import pilot_name
from crucible.teams import read
from crucible.teams.edits import new_sets

MOST_DETAILED = 3  # Variants.
MOST_LINES = 6  # Of Speed tiers, and of KO chances.


def show_comparison(console: Console, record: ComparisonRecord) -> None:
    base = record.base
    console.print(comparisons.heading(record), style="bold")
    interval = f"95% interval {base.ci_low:.1%} to {base.ci_high:.1%}"
    console.print(f"{base.team} has a Strength of {base.strength:.1%} ({interval}).\n")
    figures = map(figure, ["Points", "95% interval", "Battles"])
    variants = table(name("Variant"), name("Verdict"), *figures, name("Changes"))
    for row in record.variants:
        cells = (points(row.difference), _interval(row.ci_low, row.ci_high), f"{row.battles:,}")
        variants.add_row(row.team, row.verdict, *cells, "; ".join(row.changes))
    console.print(variants)
    if any(row.verdict == "undecided" for row in record.variants):
        console.print("\nRaise --max-battles, or --margin, to settle what is undecided.")
    show_confirmation(console, record)
    for row in record.variants[:MOST_DETAILED]:
        _show_variant(console, row, whole=len(record.variants) == 1)
    show_failures(console, record)


def show_critique(console: Console, record: CritiqueRecord) -> None:
    console.print(critiques.heading(record), style="bold")
    if not record.weaknesses:
        console.print("\nNothing in the evidence stands out.")
    for place, weakness in enumerate(record.weaknesses):
        fixes = [fix for fix in record.fixes if fix.weakness == place]
        _show_weakness(console, record, place + 1, weakness, fixes)
    rows: list[WeaknessRow | FixRow] = [*record.weaknesses, *record.fixes]
    console.print()
    for caveat in dict.fromkeys(row.caveat for row in rows if row.caveat):
        console.print(f"* {caveat}")
    for row in record.dropped:
        console.print(f"Dropped: {row.what.removesuffix('.')}. {row.reason}")
    if record.fixes:
        console.print("Each fix was measured alone, with a 95% interval. Its whole paste is saved.")
    if any(fix.verdict == "undecided" for fix in record.fixes):
        console.print("Raise --max-battles to settle those that are not shown to help.")
    console.print("\n".join(critiques.provenance(record)))
    if record.confirmation:
        console.print(comparisons.confirmation_text(record.confirmation))
    show_failures(console, record)


def show_confirmation(console: Console, record: TrialsRecord) -> None:
    if again := record.confirmation:
        console.print()
        if again.retests:
            pilots = pilot_name(record.pilot, record.pilot_version), comparisons.confirmer(again)
            figures = map(figure, [*pilots, "95% interval", "Battles"])
            grid = table(name("Tested again"), name("Finding"), *figures)
            for row in again.retests:
                both = points(row.claimed), points(row.difference)
                rest = _interval(row.ci_low, row.ci_high), f"{row.battles:,}"
                grid.add_row(row.team, comparisons.FINDINGS[row.finding], *both, *rest)
            console.print(grid)
        console.print(comparisons.confirmation_text(again))


def _show_variant(console: Console, row: VariantRow, whole: bool) -> None:
    ranked = sorted(row.matchups, key=lambda part: -part.difference)
    whole = whole or len(ranked) <= 4
    opponents = table(
        name(f"{row.team} against" if whole else f"{row.team} at its best and worst, against"),
        name("Archetype"),
        *map(figure, ["Points", "95% interval"]),
    )
    for part in ranked if whole else [*ranked[:2], *ranked[-2:]]:
        interval = _interval(part.ci_low, part.ci_high)
        opponents.add_row(part.opponent, part.archetype, points(part.difference), interval)
    console.print()
    console.print(opponents)
    _show_list(console, "Speed tiers that change", [*map(tier_text, row.speed_tiers)])
    _show_list(console, "KO chances that change", [*map(ko_text, row.ko_chances)])


def _show_list(console: Console, title: str, lines: Sequence[str]) -> None:
    if lines:
        rest = [f"and {len(lines) - MOST_LINES} more, in the result"] if lines[MOST_LINES:] else []
        console.print(f"{title}:")
        console.print(indented("\n".join([*lines[:MOST_LINES], *rest]), 2))


def _show_weakness(
    console: Console,
    record: CritiqueRecord,
    number: int,
    weakness: WeaknessRow,
    fixes: Sequence[FixRow],
) -> None:
    facts = {fact.id: fact.text for fact in record.facts}
    author = " (the model's)" if weakness.found_by == "model" else ""
    console.print(f"\n{number}. {weakness.title}{author}{_star(weakness)}", style="bold")
    console.print(indented(weakness.mechanism, 3))
    if weakness.archetypes:
        console.print(indented(f"Exploited by: {', '.join(weakness.archetypes)}.", 3))
    console.print(
        indented(f"Evidence: {' '.join(facts[each] for each in weakness.evidence)}", 3), style="dim"
    )
    if not fixes:
        console.print(indented("No legal fix was found.", 3))
    for fix in fixes:
        console.print(indented(f"Fix: {critiques.fix_text(fix)}{_star(fix)}", 3), style="bold")
        if again := record.confirmation:
            for row in (row for row in again.retests if row.team == fix.team):
                console.print(indented(comparisons.retest_text(again, row), 3))
        if fix.difference > 0 and fix.verdict in ("better", "undecided"):
            base, fixed = read([record.teams[0].paste, fix.paste]).teams
            if paste := new_sets(base, fixed):
                console.print(indented(paste, 7))


def show_failures(console: Console, record: TrialsRecord) -> None:
    for row in record.failed:
        console.print(f"Failed after retries, and not counted: {row.battles:,} x {row.reason}")
    show_errors(console, record)


def _star(row: WeaknessRow | FixRow) -> str:
    return " *" if row.caveat else ""


def _interval(low: float, high: float) -> str:
    return f"{points(low)} to {points(high):>5}"
