"""What a critique says, for the terminal, the page and the notebook."""

from collections.abc import Iterator, Sequence

from crucible.critic.fix_outline import (
    OUTCOMES,
    bears_on,
    caveat_parts,
    changes_text,
    fix_item,
    gauntlet_name,
    in_brief,
    relief_of,
    sentences,
    stopped,
)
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
    pilot_warning,
    retests,
    setting,
    trials_facts,
)
from crucible.remedies import Remedy
from crucible.results import limits
from crucible.results.battles import pilot_name
from crucible.results.charts import Chart
from crucible.results.outline import (
    Break,
    Bullets,
    Details,
    Facts,
    Item,
    Link,
    Outline,
    Parts,
    Paste,
    Roster,
    Section,
    Strong,
    Text,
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
from crucible.results.words import counted, interval, whole_percent, with_interval
from crucible.teamwork.rows import role_items, roles_table

_FIGURES = (
    "Damage is with no boosts, against one of the foe's usual sets. It is by the hardest attack, "
    "unless the sentence is about one move or type. To stop a foe is to beat, wall or phaze it, "
    "after it has had a turn to boost."
)
_MOST_TRIED = 3


def outline(record: CritiqueRecord) -> Outline:
    source = record.evaluated
    now = source.strength
    strength = f"Strength {now.strength:.1%} against {gauntlet_name(record)}"
    return Outline(
        title=f"Critique of {record.team}",
        heading=f"Critique of {record.team}: {strength} ({interval(now.ci_low, now.ci_high)})",
        answer=on_page(_answer(record)),
        detail=_detail(record),
        method=_method(record),
        facts={
            "Evidence from": arena_called(
                source.arena, f"{source.arena} arena, seed {source.seed}"
            ),
            "Fixes measured on": arena_called(record.arena, f"{record.arena} arena"),
            **trials_facts(record),
        },
    )


def _answer(record: CritiqueRecord) -> Iterator[Parts]:
    best, gains, weaknesses = best_fix(record), record.gains(), record.shown_weaknesses()
    yield (Roster(row.members.pokemon) for row in record.evidence if row.team == record.team)
    yield record.plan
    if best:
        why = Link("See what it does, and what it loses.", _anchors(record)[best.team])
        yield lede(Strong(_outcome(record)), why)
    else:
        gravest = (f"The gravest weakness: {stopped(row.title)}" for row, _ in weaknesses)
        yield lede(Strong(_outcome(record)), next(gravest, ""))
    yield Tiles(
        [
            strength_tile("Strength now", record.evaluated.strength),
            *([gain_tile("The best fix, in points", best)] if best else []),
            Tile("Weaknesses", f"{len(weaknesses):,}"),
            Tile("Fixes shown to help", f"{len(gains):,}", f"of {len(record.fixes):,} measured"),
        ]
    )
    if gains:
        yield caveat_parts(gains[0].caveat)
    yield model_warning(record.model)
    yield pilot_warning(record)


def _anchors(record: CritiqueRecord) -> dict[str, str]:
    return {fix.team: f"fix-{place}" for place, fix in enumerate(record.fixes, 1)}


def _outcome(record: CritiqueRecord) -> str:
    """It never denies a figure that stands below it."""
    against, enough = f"against {_opponents(record)}", f"{100 * WORTHWHILE:.0f} points"
    if best := best_fix(record):
        return f"The best fix: {in_brief(best)}, for {gain_text(best)} {against}."
    large = [fix for fix in record.fixes if fix.difference >= WORTHWHILE]
    if gains := [fix for fix in large if fix.verdict == "better"]:
        first = next(fix for fix in record.fixes if fix.first_choice)
        return (
            f"A change that gained: {in_brief(gains[0])}, for {gain_text(gains[0])} {against}. "
            "Luck may have added to that, since several were measured. The most promising was not "
            f"shown to gain {enough}: {in_brief(first)}, for {gain_text(first)}."
        )
    if unsettled := [fix for fix in large if fix.verdict == "undecided"]:
        top = max(unsettled, key=lambda fix: fix.difference)
        return (
            f"One change may be worth making, but luck could explain its gain: {in_brief(top)}, "
            f"for {gain_text(top)} {against}."
        )
    return f"Nothing was found that beats this Team by {enough} {against}."


def _opponents(record: CritiqueRecord) -> str:
    """What the fixes' gains are against."""
    if record.counts_held_out():
        return f"{gauntlet_name(record)} and {gauntlet_called(record.holdout_version)} together"
    return gauntlet_name(record)


def _detail(record: CritiqueRecord) -> Iterator[Parts]:
    anchors = _anchors(record)
    yield off_page(Section("The plan", record.plan))
    members = [on_page(roles_table(record.roles)), off_page(role_items(record.roles))]
    yield Section("What each member is for", members, announced=True)
    yield off_page(Section("The outcome", lede(_outcome(record))))
    together = [fix for fix in record.other_gains() if fix.first_choice]
    yield Section("The best fix", [fix_item(record, fix, anchors) for fix in together])
    if record.fixes:
        measure = (
            f"Points of Strength gained or lost against {_opponents(record)}. Only those that "
            "gained count as fixes. Each was measured against your Team as it is, "
            "so the gains do not add up."
        )
        parts: Parts = [aside(measure), chart(record), on_page(aside(_unsettled(record)))]
        yield in_html(Section("Changes, as measured", parts))
    yield on_page(retests(record, anchors))

    yield Section("Opposing Pokémon to watch for", _hard_foes(record), announced=True)
    weaknesses = [
        Item(
            f"{place}. {row.title}",
            [_weakness(record, row, fixes), [fix_item(record, fix, anchors, row) for fix in fixes]],
        )
        for place, (row, fixes) in enumerate(record.shown_weaknesses(), 1)
    ]
    yield Section(
        "Weaknesses, the gravest first", at_most(limits.CHARTED, weaknesses, "weaknesses")
    )
    others = [fix_item(record, fix, anchors) for fix in record.other_gains() if fix not in together]
    yield Section(
        "Other fixes that gained", at_most(limits.CHARTED, others, "fixes"), announced=True
    )
    tried = [fix_item(record, fix, anchors) for fix in record.tried()]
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
    dropped = Bullets([[Strong(stopped(row.what)), row.reason] for row in record.dropped])
    yield Section(
        "The model's part",
        [
            Section(
                "What the model says. crucible has not checked it",
                _opinions(record),
                announced=True,
            ),
            on_page(model_use(record.model)),
            Section("Claims and fixes that were dropped", dropped, announced=True),
        ],
        anchor="model",
    )
    yield off_page(Section("The method", _closing(record)))


def chart(record: CritiqueRecord) -> Chart:
    lines = [gain_line(fix, changes_text(fix), OUTCOMES[fix.verdict]) for fix in record.fixes]
    return Chart("Change", "Points", lines, signed=True, link="fix")


def _unsettled(record: CritiqueRecord) -> Remedy | None:
    is_open = any(fix.verdict == "undecided" and not fix.is_final for fix in record.fixes)
    return Remedy.SETTLE_THE_FIXES if is_open else None


def _hard_foes(record: CritiqueRecord) -> Iterator[Parts]:
    for row in record.hard_foes[: limits.LISTED]:
        wins = "still win" if row.win_rate > max(record.evaluated.strength.strength, 0.5) else "win"
        rate = f"you {wins} {with_interval(row.estimate, whole_percent)} against Teams with it."
        yield Text([Strong(f"{row.foe}:"), rate, *sentences(row.reasons)])


def _weakness(record: CritiqueRecord, row: WeaknessRow, fixes: Sequence[FixRow]) -> Iterator[Parts]:
    yield row.mechanism
    yield Facts(
        [
            ("Concerns", on_page(": ".join(filter(None, [row.pokemon, row.part])))),
            ("Exploited by", ", ".join(row.archetypes)),
            ("Evidence", _evidence(record, row)),
        ]
    )
    yield caveat_parts(row.caveat)
    if not fixes:
        yield _unmended(record, row)


def _unmended(record: CritiqueRecord, row: WeaknessRow) -> Parts:
    """With no fix of its own: another that is measured to lessen it, and what was tried."""
    relieving = [fix for fix in record.gains() if relief_of(fix, row)]
    if fix := next((each for each in relieving if bears_on(each, row)), None):
        return f"{_named(record, fix)} helps against it. {relief_of(fix, row)}"
    readable = sorted(row.tried, key=lambda changes: "EVs" in changes)[:_MOST_TRIED]
    tried = f" Tried: {'. '.join(readable)}." if readable else ""
    if relieving:
        lessens = f"{_named(record, relieving[0])} does lessen it. {relief_of(relieving[0], row)}"
        return aside(f"No fix answers it directly.{tried} {lessens}")
    return aside(f"No fix for it was shown to help.{tried}")


def _named(record: CritiqueRecord, fix: FixRow) -> str:
    return "The best fix" if fix is best_fix(record) else f"Another fix ({in_brief(fix)})"


def _evidence(record: CritiqueRecord, row: WeaknessRow) -> Words:
    facts = {fact.id: fact.text for fact in record.facts}
    return [[facts[cited], on_page(Break())] for cited in row.evidence]


def _opinions(record: CritiqueRecord) -> Iterator[Parts]:
    """A model's words stand here alone, in quotes. Its fixes are explained as any others are."""
    for place, row in enumerate(record.weaknesses):
        if row.found_by == "model":
            own = [changes_text(fix) for fix in record.fixes if fix.weakness == place]
            cites = [("It cites", _evidence(record, row)), ("It proposed", ". ".join(own))]
            yield Item(
                f"“{row.title}”", [f"“{row.mechanism}”", Facts(cites), caveat_parts(row.caveat)]
            )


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
    yield Text(_unsettled(record))
    if record.plan_reasons or record.hard_foes:
        yield _FIGURES
    caveats = [fix.caveat for fix in record.fixes]
    caveats += [row.caveat for row, _ in record.shown_weaknesses()]
    yield map(caveat, dict.fromkeys(filter(None, caveats)))
    yield [_provenance(record), model_text(record.model)]
    if record.confirmation:
        yield Text(confirmation_text(record.confirmation))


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
    if record.plan_reasons or record.hard_foes:
        yield _FIGURES
    yield strength_method(record.drawn)


def _provenance(record: CritiqueRecord) -> str:
    """Which arena measured what."""
    source = record.evaluated
    pilot = pilot_name(source.pilot, source.pilot_version)
    how = worded(f" (Pilot {pilot}, {source.arena} arena)", in_the_app="")
    method = (
        "Fixes were chosen against other Teams of the same kind, and then measured"
        if record.drawn
        else "Fixes were chosen, and then measured with fresh dice"
    )
    return (
        f"The evidence is from {source.strength.battles:,} battles{how}. "
        f"{method}, in {record.battles_run:,} more {setting(record)}."
    )
