"""What a comparison says, and the sentences that other advice shares with it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from crucible.evaluation.outline import examples, how_to_copy, strength_method, strength_tile
from crucible.experiments.records import (
    ComparisonRecord,
    ConfirmationRow,
    Finding,
    GainRow,
    GroupGainRow,
    KoChanceRow,
    RetestRow,
    SpeedTierRow,
    TrialsRecord,
    VariantRow,
)
from crucible.remedies import Remedy
from crucible.results import limits
from crucible.results.battles import pilot_name
from crucible.results.charts import Chart, Line, lowest_first
from crucible.results.outline import (
    Badge,
    Bullets,
    Details,
    Fold,
    Link,
    Outline,
    Parts,
    Paste,
    Section,
    Strong,
    Table,
    Tile,
    Tiles,
    Words,
    aside,
    at_most,
    caveat,
    in_html,
    lede,
    off_page,
    on_page,
)
from crucible.results.wording import arena_called, gauntlet_called, worded
from crucible.results.words import counted, interval, interval_cell, points, with_interval
from crucible.teams.gauntlet import DRAWN_TEAMS

_FINDINGS: dict[Finding, Badge] = {
    "holds": Badge("Holds", "better"),
    "smaller": Badge("Holds, but smaller", "better"),
    "pilot-specific": Badge("Depends on the Pilot", "worse"),
    "open": Badge("Not settled", "undecided"),
}
_HITS = {1: "OHKO", 2: "2HKO", 3: "3HKO"}
_ORDERS = {"faster": "outspeeds", "tied": "ties with", "slower": "is slower than"}
_MOST_DETAILED = 3  # Variants in a summary.
_MOST_LINES = 6  # Of Speed tiers, and of KO chances, in a summary.


def outline(record: ComparisonRecord) -> Outline:
    method = (
        f"Every variant met the same opponents as {record.base.team}, and played until its "
        "verdict was known or the battles ran out. The intervals are widened so that, 95% of "
        "the time, all of them are right at once, even though the scores were checked during "
        "the run."
    )
    return Outline(
        title=_title(record),
        heading=f"Variants of {record.base.team} {setting(record)}",
        answer=_answer(record),
        detail=_detail(record),
        method=[method, strength_method(record.drawn)],
        facts={
            "Arena": arena_called(record.arena),
            **trials_facts(record),
            "Margin": _margin(record),
        },
    )


def _title(record: ComparisonRecord) -> str:
    base, verdicts = record.base.team, [row.verdict for row in record.variants]
    if "better" in verdicts:
        return f"{record.variants[verdicts.index('better')].team} is better than {base}"
    if len(verdicts) != 1:
        shown_to_be = "shown to be " if "undecided" in verdicts else ""
        return f"No variant is {shown_to_be}better than {base}"
    [row] = record.variants
    if row.verdict == "undecided":
        return f"{row.team} and {base} are too close to call"
    return f"{row.team} is {'worse than' if row.verdict == 'worse' else 'equivalent to'} {base}"


def _answer(record: ComparisonRecord) -> Iterator[Parts]:
    base, variants = record.base, record.variants
    strength = f"{base.strength:.1%} ({interval(base.ci_low, base.ci_high)})"
    yield off_page(f"{base.team} has a Strength of {strength}.")
    tiles = [
        strength_tile(f"Strength of {base.team}", base),
        Tile("Battles", f"{record.battles_run:,}", f"with {counted(len(variants), 'variant')}"),
    ]
    if variants:
        best = next((row for row in variants if row.verdict == "better"), variants[0])
        nearest = (
            f"The nearest is {best.team}." if variants[1:] and best.verdict != "better" else ""
        )
        yield on_page(lede(nearest, f"{'; '.join(best.changes)}." if best.changes else ""))
        tiles.insert(0, gain_tile("Difference, in points", best))
    yield Tiles(tiles)
    yield pilot_warning(record)


def _detail(record: ComparisonRecord) -> Iterator[Parts]:
    base, pastes = record.base.team, record.pastes()
    band = (
        f"Points of Strength gained or lost against {base}. The band is the margin: within "
        f"{_margin(record)} either way, a variant is equivalent."
    )
    paste = Paste(pastes[base], f"Paste of {base}") if base in pastes else None
    yield Section(
        "Variants", [in_html(aside(band)), chart(record), aside(_undecided(record)), on_page(paste)]
    )
    anchors = {row.team: f"variant-{place}" for place, row in enumerate(record.variants, 1)}
    yield retests(record, anchors)
    for row in record.variants[:_MOST_DETAILED]:
        table = _groups(row) if row.archetypes else _opponents(row, len(record.variants) == 1)
        yield off_page(Section(row.team, [table, _rule_changes(row, is_open=True)]))
    if record.drawn:
        yield off_page(Section("", how_to_copy(record.gauntlet_version)))
    folds = [
        Fold(
            row.team,
            _variant(record, row, pastes),
            anchor=anchors[row.team],
            beside=[Badge(row.verdict.capitalize(), row.verdict), Strong(points(row.difference))],
            is_open=row is record.variants[0],
        )
        for row in record.variants
    ]
    yield on_page(Section("Variant by variant", at_most(limits.CHARTED, folds, "variants")))


def chart(record: ComparisonRecord) -> Chart:
    lines = [
        gain_line(row, row.team, row.verdict.capitalize(), "; ".join(row.changes))
        for row in record.variants
    ]
    plain = Chart("Variant", "Points", lines, signed=True, margin=record.margin / 100)
    return replace(plain, asides="Changes", link="variant", most=limits.RANKED)


def _margin(record: ComparisonRecord) -> str:
    return "1 point" if record.margin == 1 else f"{record.margin:g} points"


def _undecided(record: ComparisonRecord) -> Words:
    """What would settle the variants that are undecided. It is empty if none is."""
    undecided = [row for row in record.variants if row.verdict == "undecided"]
    if not all(row.is_final for row in undecided):
        return Remedy.SETTLE_THE_VARIANTS
    if undecided:
        return [
            "More battles are unlikely to settle what is undecided, since it depends on whom you "
            "meet.",
            Remedy.WIDEN_THE_MARGIN,
        ]
    return ""


def _variant(
    record: ComparisonRecord, row: VariantRow, pastes: Mapping[str, str]
) -> Iterator[Parts]:
    yield f"{gain_text(row)}, from {counted(row.battles, 'battle')}."
    yield Bullets(row.changes)
    if row.team in pastes:
        yield Paste(pastes[row.team], base=pastes.get(record.base.team, ""))
    yield particulars(record, row, is_open=True)


def _gain_cells(row: GainRow | GroupGainRow | RetestRow) -> list[str]:
    return [points(row.difference), interval_cell(row.ci_low, row.ci_high, points)]


def _groups(row: VariantRow) -> Table:
    """For a drawn Gauntlet."""
    return Table(
        [f"{row.team} against", "Points", "95% interval", "For example"],
        ([label, *_gain_cells(part), part.example] for label, part in _changed_groups(row)),
        words=["For example"],
    )


def _changed_groups(row: VariantRow) -> list[tuple[str, GroupGainRow]]:
    """Each Archetype and then the Pokémon that it matters most against, the best gains first."""
    styles, foes = (sorted(own, key=lambda p: -p.difference) for own in (row.archetypes, row.foes))
    ends = [*foes[:2], *foes[2:][-2:]]
    return [*((p.against, p) for p in styles), *((f"Teams with {p.against}", p) for p in ends)]


def _opponents(row: VariantRow, is_whole: bool) -> Table:
    ranked, title = sorted(row.matchups, key=lambda part: -part.difference), f"{row.team} against"
    if not is_whole and len(ranked) > 4:
        ranked, title = [*ranked[:2], *ranked[-2:]], f"{row.team} at its best and worst, against"
    rows = ([part.opponent, part.archetype, *_gain_cells(part)] for part in ranked)
    return Table([title, "Archetype", "Points", "95% interval"], rows, words=["Archetype"])


def particulars(record: TrialsRecord, row: VariantRow, *, is_open: bool = False) -> Iterator[Parts]:
    """What a variant or a fix changes, beyond its Strength."""
    hint = aside(
        "These are plain 95% intervals, so expect one in twenty to mislead. Use them only as hints."
    )
    if row.archetypes:
        charts = (
            _gains(subject, (Line(part.against, *part.estimate, part.battles) for part in parts))
            for subject, parts in (("Archetype", row.archetypes), ("Teams with", row.foes))
        )
        pastes = examples(record.opponents, _changed_groups(row))
        parts: Parts = [hint, charts, Details("Teams that showed it most, to copy", pastes)]
        yield Details("Difference by Archetype and by opposing Pokémon", parts, is_open=is_open)
    elif row.matchups:
        lines = (Line(m.opponent, *m.estimate, m.battles, m.archetype) for m in row.matchups)
        yield Details("Difference by opponent", [hint, _gains("Opponent", lines)], is_open=is_open)
    yield _rule_changes(row, is_open=is_open)


def _gains(subject: str, lines: Iterable[Line]) -> Chart:
    return Chart(subject, "Points", lowest_first(lines)[::-1], signed=True)


def _rule_changes(row: VariantRow, *, is_open: bool) -> Iterator[Parts]:
    changes = {
        "Speed tiers": [*map(_tier_text, row.speed_tiers)],
        "KO chances": [*map(_ko_text, row.ko_chances)],
    }
    for what, lines in changes.items():
        title, entries = f"{what} that change ({len(lines):,})", Bullets(lines, few=_MOST_LINES)
        yield Details(title, entries, is_open=is_open and len(lines) <= limits.FOES)


def _tier_text(row: SpeedTierRow) -> str:
    return (
        f"{row.pokemon} ({row.speed_before} to {row.speed_after}) now {_ORDERS[row.after]} "
        f"{row.foe} ({row.foe_speed}), on {counted(row.opponents, 'Team')}"
    )


def _ko_text(row: KoChanceRow) -> str:
    foe = f"{row.foe} ({row.foe_set})" if row.foe_set else row.foe
    move = f"{row.move_before}, now {row.move}," if row.move_before else row.move
    if row.attacker == "pokemon":
        attack = f"{row.pokemon}'s {move} on their {foe}"
    else:
        attack = f"Their {foe}'s {move} on {row.pokemon}"
    chances = f"{_HITS.get(row.hits, 'KO')} {row.before:.0%} to {row.after:.0%}"
    conditions = f" with {row.conditions}" if row.conditions else ""
    return f"{attack}: {chances}{conditions}, on {counted(row.opponents, 'Team')}"


def gain_text(row: VariantRow | RetestRow) -> str:
    return with_interval(row.estimate, points, "points")


def gain_tile(label: str, row: VariantRow) -> Tile:
    return Tile(label, points(row.difference), interval(row.ci_low, row.ci_high, points))


def gain_line(row: VariantRow, label: str, outcome: str, detail: str = "") -> Line:
    return Line(label, *row.estimate, row.battles, detail, row.verdict, outcome)


def setting(record: TrialsRecord) -> str:
    field = gauntlet_called(record.gauntlet_version, "the rest of a round robin")
    pilot = pilot_name(record.pilot, record.pilot_version)
    count = len(record.opponents)
    is_part = record.drawn and count < DRAWN_TEAMS
    part = f"its first {count} Teams; " if is_part else ""
    how = f"({part}Pilot {pilot}, {record.arena} arena, seed {record.seed})"
    plain = f"against the first {count} Teams of {field}" if is_part else f"against {field}"
    return worded(f"against {field} {how}", in_the_app=plain)


def trials_facts(record: TrialsRecord) -> dict[str, str]:
    name = gauntlet_called(record.gauntlet_version)
    gauntlet = f"{name}, of {counted(len(record.opponents), 'Team')}"
    return {
        "Pilot": pilot_name(record.pilot, record.pilot_version),
        "Opponents": gauntlet if record.gauntlet_version else "The rest of a round robin",
        "Battles": f"{record.battles_run:,} of at most {record.max_battles:,}",
    }


def pilot_warning(record: TrialsRecord) -> Iterator[Parts]:
    """Of the conclusions that the second Pilot did not bear out."""
    again = record.confirmation
    if again and (teams := [row.team for row in again.retests if row.finding == "pilot-specific"]):
        named = "; ".join(teams[: limits.LISTED]) + (
            " and others" if teams[limits.LISTED :] else ""
        )
        doubt = f"The figure for {named} depends on the Pilot: {_confirmer(again)} finds otherwise."
        yield on_page(caveat(doubt))


def retests(record: TrialsRecord, anchors: Mapping[str, str]) -> Iterator[Parts]:
    """Conclusions, tested again under another Pilot. `anchors` is by Team."""
    if not (again := record.confirmation):
        return
    pilots = pilot_name(record.pilot, record.pilot_version), _confirmer(again)
    rows: list[list[Words]] = [
        [
            Link(row.team, anchors[row.team]) if row.team in anchors else row.team,
            _FINDINGS[row.finding],
            points(row.claimed),
            *_gain_cells(row),
            f"{row.battles:,}",
        ]
        for row in again.retests
    ]
    columns = ["Tested again", "Finding", *pilots, "95% interval", "Battles"]
    table = Table(columns, rows, words=["Finding"]) if rows else None
    yield Section("Under another Pilot", [table, aside(confirmation_text(again))])


def retest_text(again: ConfirmationRow, row: RetestRow) -> str:
    return f"Under {_confirmer(again)}: {gain_text(row)}. {_FINDINGS[row.finding].text}."


def confirmation_text(again: ConfirmationRow) -> Words:
    if again.interrupted:
        return f"The test under {_confirmer(again)} was interrupted, and shows nothing."
    if not again.retests:
        return f"There was nothing to test again under {_confirmer(again)}."
    failed = f", and {again.failed:,} that failed" if again.failed else ""
    measure = f"gained on {again.base}" if again.base else "of Strength above 50%"
    is_open = any(row.finding == "open" for row in again.retests)
    return [
        f"Tested again under {_confirmer(again)}, in {again.battles_run - again.failed:,} battles "
        f"on the engine{failed}. The points are those {measure}.",
        Remedy.CONFIRM_LONGER if is_open else None,
    ]


def _confirmer(again: ConfirmationRow) -> str:
    return pilot_name(again.pilot, again.pilot_version)
