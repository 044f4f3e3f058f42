"""What a critique says, for the terminal, the page and the notebook."""

from collections.abc import Iterator, Mapping, Sequence

from crucible.critic.records import WORTHWHILE, CritiqueRecord, FixRow, WeaknessRow, best_fix
from crucible.evaluation.evidence_outline import evidence_of, evidence_parts
from crucible.evaluation.outline import (
    against_foes,
    by_archetype,
    by_opponent,
    strength_method,
    strength_tile,
)
from crucible.experiments.model_use import model_text, model_use, model_warning
from crucible.experiments.outline import (
    confirmation_text,
    gain_line,
    gain_text,
    gain_tile,
    particulars,
    pilot_warning,
    retest_text,
    retests,
    setting,
    trials_facts,
)
from crucible.experiments.roles import roles_table
from crucible.results import limits
from crucible.results.battles import pilot_name
from crucible.results.charts import Chart
from crucible.results.outline import (
    Badge,
    Break,
    Bullets,
    Details,
    Facts,
    Item,
    Outline,
    Parts,
    Paste,
    Roster,
    Section,
    Small,
    Strong,
    Text,
    Tile,
    Tiles,
    aside,
    at_most,
    caveat,
    in_html,
    lede,
    off_page,
    on_page,
)
from crucible.results.words import counted, interval, points, with_interval
from crucible.util.text import listed

_OUTCOMES = {
    "better": "Helps",
    "worse": "Did not help: it is worse",
    "equivalent": "Did not help",
    "undecided": "Not shown to help",
}
_PROPOSERS = {"evidence": "the search of standard sets", "model": "the model"}
_FINDERS = {
    "evidence": "The evidence, with no model",
    "model": "The model. Its words are unchecked, but the facts that it cites come from the "
    "battles.",
}


def outline(record: CritiqueRecord) -> Outline:
    source = record.evaluated
    now = source.strength
    strength = f"Strength {now.strength:.1%} against {_gauntlet(record)}"
    return Outline(
        title=f"Critique of {record.team}",
        heading=f"Critique of {record.team}: {strength} ({interval(now.ci_low, now.ci_high)})",
        answer=on_page(_answer(record)),
        detail=_detail(record),
        method=_method(record),
        facts={
            "Evidence from": f"{source.arena} arena, seed {source.seed}",
            "Fixes measured on": f"{record.arena} arena",
            **trials_facts(record),
        },
    )


def _answer(record: CritiqueRecord) -> Iterator[Parts]:
    best, gains, weaknesses = best_fix(record), record.gains(), record.shown_weaknesses()
    yield (Roster(row.members.pokemon) for row in record.evidence if row.team == record.team)
    yield record.plan
    if best:
        why = f"The weakness that it addresses: {_stopped(record.weaknesses[best.weakness].title)}"
    elif weaknesses:
        why = f"The most serious weakness: {_stopped(weaknesses[0][0].title)}"
    else:
        why = ""
    yield lede(Strong(_outcome(record)), why)
    yield Tiles(
        [
            strength_tile("Strength now", record.evaluated.strength),
            *([gain_tile("The best fix, in points", best)] if best else []),
            Tile("Weaknesses", f"{len(weaknesses):,}"),
            Tile("Fixes shown to help", f"{len(gains):,}", f"of {len(record.fixes):,} measured"),
        ]
    )
    if gains:
        yield caveat(gains[0].caveat)
    yield model_warning(record.model)
    yield pilot_warning(record)


def _stopped(sentence: str) -> str:
    return f"{sentence.removesuffix('.')}."


def _outcome(record: CritiqueRecord) -> str:
    against, enough = f"against {_opponents(record)}", f"{100 * WORTHWHILE:.0f} points"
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


def _opponents(record: CritiqueRecord) -> str:
    """What the fixes' gains are against."""
    if record.counts_held_out():
        return f"{_gauntlet(record)} and {record.holdout_version} together"
    return _gauntlet(record)


def _gauntlet(record: CritiqueRecord) -> str:
    return record.gauntlet_version or "the other Teams"


def _detail(record: CritiqueRecord) -> Iterator[Parts]:
    anchors = {fix.team: f"fix-{place}" for place, fix in enumerate(record.fixes, 1)}
    yield off_page(Section("The plan", record.plan))
    yield Section("What each member is for", roles_table(record.roles))
    yield off_page(Section("The outcome", lede(_outcome(record))))
    if record.fixes:
        measure = (
            f"Points of Strength gained or lost against {_opponents(record)}. Only those that "
            "gained count as fixes. Each was measured against your Team as it is, "
            "so the gains do not add up."
        )
        yield in_html(Section("Changes, as measured", [aside(measure), chart(record)]))
    yield on_page(retests(record, anchors))

    weaknesses = [
        Item(
            [f"{place}. {row.title}", off_page("(the model's)") if row.found_by == "model" else ""],
            [_weakness(record, row, fixes), (_fix(record, fix, anchors, row) for fix in fixes)],
        )
        for place, (row, fixes) in enumerate(record.shown_weaknesses(), 1)
    ]
    yield Section(
        "Weaknesses, the gravest first", at_most(limits.CHARTED, weaknesses, "weaknesses")
    )
    tried = [_fix(record, fix, anchors) for fix in record.tried()]
    screened = Details(
        f"{counted(len(record.screened_out), 'more change')} that the screening did not choose",
        Bullets(record.screened_out, most=limits.ROWS),
    )
    yield Section(
        "Tried, with no gain shown",
        [at_most(limits.CHARTED, tried, "changes"), on_page(screened)],
        announced=True,
    )
    yield on_page(Section("The Team as it is", _team(record)))
    dropped = Bullets([[Strong(_stopped(row.what)), row.reason] for row in record.dropped])
    yield Section(
        "The model's part",
        [
            on_page(model_use(record.model)),
            Section("Claims and fixes that were dropped", dropped, announced=True),
        ],
        anchor="model",
    )
    yield off_page(Section("The method", _closing(record)))


def chart(record: CritiqueRecord) -> Chart:
    lines = [gain_line(fix, _changes(fix), _OUTCOMES[fix.verdict]) for fix in record.fixes]
    return Chart("Change", "Points", lines, signed=True, link="fix")


def _changes(fix: FixRow) -> str:
    return "; ".join(fix.changes) or fix.team


def _weakness(record: CritiqueRecord, row: WeaknessRow, fixes: Sequence[FixRow]) -> Iterator[Parts]:
    facts = {fact.id: fact.text for fact in record.facts}
    yield row.mechanism
    yield Facts(
        [
            ("Concerns", on_page(": ".join(filter(None, [row.pokemon, row.part])))),
            ("Exploited by", ", ".join(row.archetypes)),
            ("Evidence", [[facts[cited], on_page(Break())] for cited in row.evidence]),
            ("Found by", on_page(_FINDERS[row.found_by])),
        ]
    )
    yield caveat(row.caveat)
    if not fixes:
        yield on_page(aside("No fix for it was shown to help."))


def _fix(
    record: CritiqueRecord,
    fix: FixRow,
    anchors: Mapping[str, str],
    under: WeaknessRow | None = None,
) -> Item:
    """A fix that gained is `under` its weakness."""
    outcome, base = _OUTCOMES[fix.verdict], record.pastes().get(record.team, "")
    is_said = under is not None and fix.caveat == under.caveat
    source = f"From {counted(fix.battles, 'battle')}. Proposed by {_PROPOSERS[fix.proposed_by]}."
    if fix.caveat and is_said:
        source += " The caveat above applies."
    verdict = [on_page(Badge(outcome, fix.verdict)), off_page(f"{outcome}:")]
    paste = Paste(fix.paste, "Whole paste", base)
    parts: Parts = [
        Text([verdict, Strong(gain_text(fix)), on_page(Small(source))]),
        _fix_details(record, fix),
        None if is_said else caveat(fix.caveat),
        paste if under else on_page(paste),
        on_page(particulars(record, fix)),
    ]
    title = [off_page("Fix:") if under else "", _changes(fix)]
    return Item(title, parts, anchor=anchors[fix.team], verdict=fix.verdict)


def _fix_details(record: CritiqueRecord, fix: FixRow) -> Iterator[Parts]:
    """What it reaches, what it gives up, and where its gain was seen."""
    yield fix.benchmark
    if fix.gives_up:
        yield f"It gives up {listed(fix.gives_up)}."
    if fix.gauntlet and record.counts_held_out():
        yield f"Against {_gauntlet(record)} alone: {with_interval(fix.gauntlet.estimate, points)}."
    if fix.held_out:
        yield (
            f"Against Teams of {record.holdout_version}, which had no part in choosing it: "
            f"{with_interval(fix.held_out.estimate, points)}."
        )
    if again := record.confirmation:
        yield (retest_text(again, row) for row in again.retests if row.team == fix.team)


def _team(record: CritiqueRecord) -> Iterator[Parts]:
    row = record.evaluated.strength
    yield (Paste(each.paste) for each in record.teams if each.team == record.team)
    is_grouped = len(row.archetypes) > 1
    opponents: Parts = Details("Wins by opponent", by_opponent(row), is_open=not is_grouped)
    if record.drawn:
        opponents = against_foes(record.opponents, row)
    yield Section("Matchups", [by_archetype(row) if is_grouped else None, opponents])
    found = evidence_of([own for own in record.evidence if own.team == record.team])
    yield map(evidence_parts, found.values())


def _closing(record: CritiqueRecord) -> Iterator[Parts]:
    if others := len(record.screened_out):
        yield f"Other changes that were screened, and not chosen: {others:,}."
    if record.fixes:
        yield (
            f"Each fix was measured by itself, against {_opponents(record)} (95% intervals). "
            "The result file has its paste."
        )
    if any(fix.verdict == "undecided" and not fix.is_final for fix in record.fixes):
        yield "Raise --max-battles to settle those that are not shown to help."
    yield [_provenance(record), model_text(record.model)]
    if record.confirmation:
        yield confirmation_text(record.confirmation)


def _method(record: CritiqueRecord) -> Iterator[Parts]:
    yield Text([_provenance(record), model_text(record.model)])
    if base := record.base:
        measured = (
            f"In the battles that measured the fixes, the unchanged Team won {base.strength:.1%} "
            f"of {base.battles:,}. The fixes' intervals are widened so that, 95% of the time, all "
            "of them are right at once."
        )
        chosen = (
            "The fix to recommend was chosen beforehand, in other battles, so another may have "
            "measured higher."
        )
        yield Text([measured, chosen if any(fix.first_choice for fix in record.fixes) else ""])
    yield strength_method(record.drawn)


def _provenance(record: CritiqueRecord) -> str:
    """Which arena measured what."""
    source = record.evaluated
    pilot = pilot_name(source.pilot, source.pilot_version)
    method = (
        "Fixes were chosen against other Teams of the same kind, and then measured"
        if record.drawn
        else "Fixes were chosen, and then measured with fresh dice"
    )
    return (
        f"The evidence is from {source.strength.battles:,} battles (Pilot {pilot}, {source.arena} "
        f"arena). {method}, in {record.battles_run:,} more {setting(record)}."
    )
