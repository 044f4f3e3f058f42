"""Comparisons, critiques and designs, drawn for a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from crucible.cli.tables.parts import figure, indented, name, show_errors, show_how_to_copy, table
from crucible.critic import results as critiques
from crucible.critic.results import CritiqueRecord, FixRow, RoleRow, WeaknessRow
from crucible.designer import results as designs
from crucible.designer.results import DesignedRow, DesignRecord, gain_text, strength_text
from crucible.experiments import comparison as comparisons
from crucible.experiments.comparison import (
    ComparisonRecord,
    TrialsRecord,
    VariantRow,
    ko_text,
    tier_text,
)
from crucible.results.battles import pilot_name, points
from crucible.sets.edits import new_sets
from crucible.teams import read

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
    if undecided := comparisons.undecided_text(record):
        console.print(f"\n{undecided}")
    show_confirmation(console, record)
    for row in record.variants[:MOST_DETAILED]:
        _show_variant(console, row, whole=len(record.variants) == 1)
    if record.drawn:
        show_how_to_copy(console, record.gauntlet_version)
    show_failures(console, record)


def show_critique(console: Console, record: CritiqueRecord) -> None:
    console.print(critiques.heading(record), style="bold")
    if record.roles:
        console.print(f"\n{record.plan}\n")
        console.print(_roles(record.roles))
    console.print(f"\n{critiques.outcome(record)}", style="bold")
    shown = record.shown_weaknesses()
    for number, (weakness, fixes) in enumerate(shown, 1):
        _show_weakness(console, record, number, weakness, fixes)
    if tried := record.tried():
        console.print("\nTried, with no gain shown:", style="bold")
        for fix in tried:
            console.print(indented(critiques.fix_text(fix), 3))
            _show_retest(console, record, fix)
    console.print()
    rows: list[WeaknessRow | FixRow] = [*(weakness for weakness, _ in shown), *record.gains()]
    for caveat in dict.fromkeys(row.caveat for row in rows if row.caveat):
        console.print(f"* {caveat}")
    for row in record.dropped:
        console.print(f"Dropped: {row.what.removesuffix('.')}. {row.reason}")
    if record.screened_out:
        console.print(
            f"Other changes that were screened, and not chosen: {len(record.screened_out):,}."
        )
    if record.fixes:
        console.print(
            f"Each change was measured alone, against {critiques.opponents(record)} "
            "(95% intervals). The result file has its paste."
        )
    if any(fix.verdict == "undecided" and not fix.is_final for fix in record.fixes):
        console.print("Raise --max-battles to settle those that are not shown to help.")
    console.print("\n".join(critiques.provenance(record)))
    if record.confirmation:
        console.print(comparisons.confirmation_text(record.confirmation))
    show_failures(console, record)


def _roles(roles: Sequence[RoleRow]) -> Table:
    is_measured = any(row.without for row in roles)
    grid = table(name("Member"), *[figure("Points without it")] * is_measured, name("Its part"))
    for row in roles:
        without = [critiques.part_text(row.without) if row.without else ""] * is_measured
        grid.add_row(row.pokemon, *without, row.description)
    return grid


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
    console.print()
    console.print(_groups(row) if row.archetypes else _opponents(row, whole))
    _show_list(console, "Speed tiers that change", [*map(tier_text, row.speed_tiers)])
    _show_list(console, "KO chances that change", [*map(ko_text, row.ko_chances)])


def _groups(row: VariantRow) -> Table:
    """For a drawn Gauntlet."""
    figures = map(figure, ["Points", "95% interval"])
    grid = table(name(f"{row.team} against"), *figures, name("For example"))
    for label, part in comparisons.changed_groups(row):
        interval = _interval(part.ci_low, part.ci_high)
        grid.add_row(label, points(part.difference), interval, part.example)
    return grid


def _opponents(row: VariantRow, whole: bool) -> Table:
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
    return opponents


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
    for fix in fixes:
        console.print(indented(f"Fix: {critiques.fix_text(fix)}{_star(fix)}", 3), style="bold")
        for line in critiques.fix_details(record, fix):
            console.print(indented(line, 3))
        _show_retest(console, record, fix)
        base, fixed = read([record.teams[0].paste, fix.paste]).teams
        if paste := new_sets(base, fixed):
            console.print(indented(paste, 7))


def _show_retest(console: Console, record: CritiqueRecord, fix: FixRow) -> None:
    if again := record.confirmation:
        for row in (row for row in again.retests if row.team == fix.team):
            console.print(indented(comparisons.retest_text(again, row), 3))


def show_failures(console: Console, record: TrialsRecord) -> None:
    for row in record.failed:
        console.print(f"Failed after retries, and not counted: {row.battles:,} x {row.reason}")
    show_errors(console, record)


def _star(row: WeaknessRow | FixRow) -> str:
    return " *" if row.caveat else ""


def _interval(low: float, high: float) -> str:
    return f"{points(low)} to {points(high):>5}"


def show_design(console: Console, record: DesignRecord) -> None:
    console.print(designs.heading(record), style="bold")
    if outcome := designs.outcome(record):
        console.print(outcome, style="bold")
    if record.ordered_by_fitness and record.teams[1:]:
        console.print("The designs are in the search's order, so a later one may measure higher.")
    console.print("Strengths with fresh dice, and 95% intervals:\n")
    console.print(_measures(record))
    show_confirmation(console, record)
    for row in record.teams:
        _show_team(console, row)
    for best in record.teams[:1] if designs.has_winner(record) else ():
        console.print(f"\n{best.team}:\n", style="bold")
        console.print(best.paste, soft_wrap=True)
    console.print(_proposers(record))
    console.print()
    console.print("\n".join([*designs.provenance(record), *record.notes]))
    show_failures(console, record)


def _measures(record: DesignRecord) -> Table:
    """A block for each Team, so that it fits a narrow terminal."""
    gains = [figure("Gain on the start")] if designs.yardstick(record) else []
    grid = table(name("Team"), name("Measured"), figure("Strength"), *gains)
    for row in designs.measured(record):
        label = f"{row.team} (start)" if row is record.start else row.team
        made = [
            (title, getattr(row, key))
            for key, title in designs.measures_shown(record).items()
            if getattr(row, key)
        ]
        for place, (title, measure) in enumerate(made or [("", None)]):
            cells = [strength_text(measure), *([gain_text(measure)] if gains else [])]
            grid.add_row("" if place else label, title, *cells, style=None if place else "bold")
    return grid


def _show_team(console: Console, row: DesignedRow) -> None:
    parts, steps = designs.parts_text(row.fitness_parts), len(row.lineage) - 1
    lines = [
        *(
            f"{each.pokemon}{' (lead)' * (not at)}. {each.description}"
            for at, each in enumerate(row.roles)
        ),
        *([f"Changes: {'; '.join(row.changes)}"] if row.changes else []),
        f"In the search: fitness {row.fitness:.1%} ({parts}), after {steps} "
        f"step{'s' * (steps != 1)}",
    ]
    verdict = f". {designs.VERDICTS[row.verdict]}" if row.verdict else ""
    style = f" ({row.style})" if row.style != row.archetype else ""
    console.print(f"\n{row.team}: {row.archetype}{style}{verdict}", style="bold")
    console.print(indented("\n".join(lines), 2))


def _proposers(record: DesignRecord) -> Table:
    grid = table(name("Proposer"), *map(figure, ["Unusable", "Tried", "Improved", "Share"]))
    for row in record.proposers:
        share = "" if row.share is None else f"{row.share:.0%}"
        grid.add_row(
            row.proposer, f"{row.unusable:,}", f"{row.tried:,}", f"{row.improved:,}", share
        )
    return grid
