"""What a critique says of one fix: its gain, what it helps against, why, and what it loses."""

from collections.abc import Iterable, Iterator, Mapping

from crucible.claims.claim import Claim
from crucible.critic.facts import RESIDUAL
from crucible.critic.records import CritiqueRecord, FixRow, ReliefRow, WeaknessRow, best_fix
from crucible.experiments.outline import gain_text, particulars, retest_text
from crucible.results.outline import (
    Badge,
    Facts,
    Item,
    Parts,
    Paste,
    Small,
    Strong,
    Text,
    caveat,
    off_page,
    on_page,
)
from crucible.results.wording import gauntlet_called, worded
from crucible.results.words import counted, points, with_interval
from crucible.util.text import listed

OUTCOMES = {
    "better": "Helps",
    "worse": "Did not help: it is worse",
    "equivalent": "Did not help",
    "undecided": "Not shown to help",
}
_PROPOSERS = {"evidence": "the search of standard sets", "model": "the model"}
_LONGEST_HEADLINE = 70  # Letters, of the changes in one.
_MOST_RELIEFS = 2


def fix_item(
    record: CritiqueRecord,
    fix: FixRow,
    anchors: Mapping[str, str],
    under: WeaknessRow | None = None,
) -> Item:
    """It may be `under` a weakness."""
    outcome, base = OUTCOMES[fix.verdict], record.pastes().get(record.team, "")
    is_said, has_gained = under is not None and fix.caveat == under.caveat, fix.verdict == "better"
    source = f"From {counted(fix.battles, 'battle')}. Proposed by {_PROPOSERS[fix.proposed_by]}."
    if fix.caveat and is_said:
        source += " The caveat above applies."
    verdict = [on_page(Badge(outcome, fix.verdict)), off_page(f"{outcome}:")]
    paste, effects = Paste(fix.paste, "Whole paste", base), [*_effects(fix)]
    if _is_part_of_the_best(record, fix):
        effects = [
            on_page(effects),
            off_page("It is part of the best fix, and is explained there."),
        ]
    parts: Parts = [
        Text([verdict, Strong(gain_text(fix)), on_page(Small(source))]),
        _reliefs(fix, under) if has_gained else None,
        effects,
        _elsewhere(record, fix),
        None if is_said else caveat_parts(fix.caveat),
        paste if has_gained else on_page(paste),
        on_page(particulars(record, fix)),
    ]
    title = [
        off_page("Fix:") if has_gained else "",
        in_brief(fix) if fix.changes[1:] and fix.reasons else changes_text(fix),
    ]
    return Item(title, parts, anchor=anchors[fix.team], verdict=fix.verdict)


def in_brief(fix: FixRow) -> str:
    """For a headline. Where its changes are too long for that, a set's details are left out."""
    if len(whole := changes_text(fix)) <= _LONGEST_HEADLINE:
        return whole
    sets = [name for name, colon, _ in (each.partition(":") for each in fix.changes) if colon]
    changed = (
        [f"{'a new set' if len(sets) == 1 else 'new sets'} for {listed(sets)}"] if sets else []
    )
    brief = "; ".join([*(each for each in fix.changes if ":" not in each), *changed])
    return brief if len(brief) <= _LONGEST_HEADLINE else f"{len(fix.changes)} changes together"


def changes_text(fix: FixRow) -> str:
    return "; ".join(fix.changes) or fix.team


def gauntlet_name(record: CritiqueRecord) -> str:
    return gauntlet_called(record.gauntlet_version, "the other Teams")


def caveat_parts(text: str | None) -> Parts:
    """A summary gives its first sentence in place, and the whole once, at the end.

    The rest is of a Pilot by name, and of how to choose another, so the app leaves it out.
    """
    if not text:
        return None
    first = stopped(text.partition(". ")[0])
    return [on_page(caveat(worded(text, in_the_app=first))), off_page(caveat(first))]


def sentences(claims: Iterable[Claim]) -> list[str]:
    return [*dict.fromkeys(each.text for each in claims)]


def bears_on(fix: FixRow, weakness: WeaknessRow) -> bool:
    """Whether the rules give a reason why it should help against that."""
    return any(each.about.get("against") == weakness.part for each in fix.reasons)


def relief_of(fix: FixRow, weakness: WeaknessRow) -> str:
    """Empty unless the fix is measured to help against the weakness."""
    rows = (
        row
        for row in fix.helps_against
        if (row.kind, row.against) == (weakness.kind, weakness.part)
    )
    return next(map(_relief_text, rows), "")


def stopped(sentence: str) -> str:
    return f"{sentence.removesuffix('.')}."


def _is_part_of_the_best(record: CritiqueRecord, fix: FixRow) -> bool:
    best = best_fix(record)
    return best is not None and {*fix.changes} < {*best.changes} and best in record.other_gains()


def _effects(fix: FixRow) -> Iterator[Parts]:
    """What each change does and loses. Earlier releases' files have only the last two lines."""
    if not (fix.reasons or fix.losses):
        yield fix.benchmark
        yield f"It gives up {listed(fix.gives_up)}." if fix.gives_up else None
        return
    for change in fix.changes:
        does, loses = (
            sentences(each for each in claims if each.about.get("change") == change)
            for claims in (fix.reasons, fix.losses)
        )
        facts = Facts(
            [("Why" if fix.verdict == "better" else "The idea", does), ("The cost", loses)]
        )
        yield Item(change, facts) if fix.changes[1:] else facts


def _reliefs(fix: FixRow, under: WeaknessRow | None) -> Parts:
    """What it is measured to help against, beginning with the weakness that it is under."""
    rows = sorted(fix.helps_against, key=lambda row: not (under and row.against == under.part))
    return Facts([("Measured", [*map(_relief_text, rows[:_MOST_RELIEFS])])])


def _relief_text(row: ReliefRow) -> str:
    span = f"({row.ci_low:.2f} to {row.ci_high:.2f})"
    if row.kind == "residual":
        cause = RESIDUAL.get(row.against, row.against)
        return f"The Team loses {row.fall:.2f} fewer health bars a battle to {cause} {span}."
    subject = f"An opposing {row.against} scores"
    if row.kind == "type":
        subject = f"{row.against} attacks score"
    return f"{subject} {row.fall:.2f} fewer KOs a battle {span}."


def _elsewhere(record: CritiqueRecord, fix: FixRow) -> Iterator[Parts]:
    """Its gain against other Teams, or under another Pilot."""
    if fix.gauntlet and record.counts_held_out():
        gain = with_interval(fix.gauntlet.estimate, points)
        yield f"Against {gauntlet_name(record)} alone: {gain}."
    if fix.held_out:
        yield (
            f"Against Teams of {gauntlet_called(record.holdout_version)}, which had no part in "
            f"choosing it: {with_interval(fix.held_out.estimate, points)}."
        )
    if again := record.confirmation:
        yield (retest_text(again, row) for row in again.retests if row.team == fix.team)
