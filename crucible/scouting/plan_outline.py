"""What one plan says. On a page it is a sheet to look things up in."""

from collections.abc import Iterator, Mapping, Sequence

from crucible.claims.claim import Claim
from crucible.claims.facts import span_of
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE
from crucible.results.charts import Chart, Line
from crucible.results.outline import (
    Badge,
    Break,
    Bullets,
    Details,
    Facts,
    Item,
    Link,
    Parts,
    Paste,
    Small,
    Special,
    Strong,
    Table,
    Text,
    Words,
    aside,
    first_few,
    on_page,
)
from crucible.results.words import counted, points, sets_in, whole_percent, with_interval
from crucible.scouting.records import (
    IN_KOS,
    NEW_TEAM,
    AttackRow,
    FindingRow,
    FoeMoveRow,
    FoeRow,
    PlanRow,
    Question,
    RivalMatchupRow,
    RivalRow,
    SpeedRow,
)
from crucible.util.text import listed

_FEW_ROLLS = 4  # In a summary.
_TOO_WIDE = 0.6  # For the interval of a win rate to mean much.

_MEASURED: dict[Question, str] = {
    "win condition": "Test battles with {}'s attacking stats cut to a quarter cost you {}.",
    "preserve": "Test battles that {} began with 1 HP cost you {}.",
    "threat": "Test battles with their {}'s attacking stats cut to a quarter gained you {}.",
}
_ENTRIES = {
    "switch in": "Switch in",
    "risky switch": "Risky switch",
    "pivot": "Pivot",
    "check": "After a KO",
}
_CAVEATS = {"risky switch": "risky", "pivot": "to pivot", "check": "after a KO"}
_ADVICE = {
    "unanswered": "No sure answer",
    "read": "On a read",
    "explosion": "Explosion",
    "revenge": "Revenge",
    "trap": "Trap it",
    "spin": "Spin",
    "spin block": "Spikes",
    "guts": "Guts",
    "weather": "Weather",
    "pursuit": "Pursuit",
    "sand": "Sand",
    "trapped": "Beware",
}
_CHARTS: dict[Question, tuple[str, str]] = {
    "win condition": ("Yours, weakened", "Points lost"),
    "preserve": ("Yours, worn down", "Points lost"),
    "threat": ("Theirs, weakened", "Points gained"),
}


def plan_parts(
    plan: PlanRow, theirs: RivalRow, matchup: RivalMatchupRow, anchor: str, *, is_scouted: bool
) -> Iterator[Parts]:
    brought = f"They bring it {theirs.chance:.0%} of the time"
    if doubt := vagueness(matchup.estimate, is_scouted=is_scouted and theirs.team != NEW_TEAM):
        yield Text([f"{brought}.", f"{doubt} how often you win."])
    else:
        wins = Strong(f"{with_interval(matchup.estimate, whole_percent)}.")
        yield Text([f"{brought}, and you win", wins])
    if theirs.team == NEW_TEAM:
        yield aside("This plan is for the commonest Pokémon, each with a typical set.")
    elif unseen := len(sets_in(theirs.paste)) - len(theirs.species):
        yield aside(f"The plan leaves out the {unseen} of its Pokémon that no game has shown.")
    anchors = [f"{anchor}-{place}" for place in range(len(plan.foes))]
    if plan.foes:
        yield on_page(_at_a_glance(plan, anchors))
    yield Facts([*_answers(plan)], has_grounds=True)
    if plan.speeds:
        yield Item("Speed order", _speeds(plan.speeds))
    if rolls := plan.said("roll", "boosted"):
        yield Item("The rolls that matter", Bullets(_texts(rolls), few=_FEW_ROLLS, most=len(rolls)))
    foes = zip(plan.foes, anchors, strict=True)
    yield first_few(TEAM_SIZE, [Item(_heading(f), _against(plan, f), anchor=at) for f, at in foes])
    yield on_page(Details("Every Pokémon's figures", _findings(plan)), _telling(plan))
    if theirs.paste:
        yield on_page(Paste(theirs.paste, "Their likeliest paste" if is_scouted else "Their paste"))


def vagueness(estimate: tuple[float, float, float], *, is_scouted: bool) -> str:
    """The start of a sentence that stands in for a win rate, if its interval is very wide."""
    _, low, high = estimate
    if high - low < _TOO_WIDE:
        return ""
    return f"There were too few battles{' or replays' if is_scouted else ''} to say"


def _at_a_glance(plan: PlanRow, anchors: Sequence[str]) -> Iterator[Parts]:
    def moves(foe: FoeRow) -> Words:
        likely = [f"{_short(row.move)}?" for row in foe.moves if not row.seen]
        return [", ".join(map(_short, _seen(foe))), Small(", ".join(likely))]

    def named(*kinds: str, foe: FoeRow) -> Words:
        return [
            [Break() if at else None, each.about.get("member"), Small(_CAVEATS.get(each.kind, ""))]
            for at, each in enumerate(plan.said(*kinds, foe=foe.species))
        ]

    rows: list[list[Words]] = [
        [Link(foe.species, at), moves(foe), named(*_ENTRIES, foe=foe), named("trapped", foe=foe)]
        for foe, at in zip(plan.foes, anchors, strict=True)
    ]
    columns = ["Theirs", "Moves", "Go to", "It traps"][: 4 if plan.said("trapped") else 3]
    yield Table(columns, [row[: len(columns)] for row in rows], words=columns)
    if any(not row.seen for foe in plan.foes for row in foe.moves):
        yield aside("A move with a question mark has not been seen.")


def _answers(plan: PlanRow) -> Iterator[tuple[str, Words]]:
    for each in plan.said("opening"):
        yield "Their lead", _answer(each.about.get("foe", ""), [each.text])
    closer, grounds = _measured(plan, "win condition")
    if spikes := _texts(plan.said("spikes")):
        closer = f"Spikes, then {closer}" if closer else "Spikes"
    elif not closer and plan.said("attrition"):
        closer = "outlast them"
    yield "Win condition", _answer(closer, [*spikes, *grounds])
    for each in plan.said("must fall"):
        how = _texts(plan.said("removal"))
        yield "First remove", _answer(each.about.get("foe", ""), [each.text, *how])
    yield "Preserve", _answer(*_measured(plan, "preserve"))
    yield "Their threat", _answer(*_measured(plan, "threat"))


def _measured(plan: PlanRow, question: Question) -> tuple[str, list[str]]:
    """The Pokémon, with why and how much. There is none if the rules give no Pokémon that part."""
    rows, reasons = plan.on(question), _texts(plan.said(question))
    if not rows or (plan.claims and not reasons):  # An earlier release's file has no Claims.
        return "", []
    best = rows[0]
    if best.ci_low <= 0:
        return f"perhaps {best.pokemon}", [
            *reasons,
            "The battles do not settle how much it matters.",
        ]
    if best.ci_high >= 1:  # The fit ran past what is possible, so its figure means nothing.
        return best.pokemon, reasons
    cost = with_interval(best.estimate, lambda share: str(round(100 * share)), "points")
    return best.pokemon, [*reasons, _MEASURED[question].format(best.pokemon, cost)]


def _answer(answer: str, grounds: Sequence[str]) -> Words:
    return answer and [Strong(f"{answer[0].upper()}{answer[1:]}."), Small(" ".join(grounds))]


def _heading(foe: FoeRow) -> Words:
    if foe.item_seen:
        notes = [foe.item or "no item"]
    else:
        notes = [f"perhaps {foe.item}" if foe.item else "item unknown"]
    if foe.chance < 1:
        notes.insert(0, f"on {foe.chance:.0%} of Teams")
    return [f"Their {foe.species}", Small(f"({', '.join(notes)})")]


def _seen(foe: FoeRow) -> list[str]:
    seen = [row.move for row in foe.moves if row.seen]
    return [*seen, "Hidden Power"] if foe.hidden_power_seen else seen


def _against(plan: PlanRow, foe: FoeRow) -> Iterator[Parts]:
    seen, entries = _seen(foe), plan.said(*_ENTRIES, foe=foe.species)
    changed = "(not all in one game)" if len(seen) > MOVE_SLOTS else ""
    unseen = [f"{row.move} {row.chance:.0%}" for row in foe.moves if not row.seen]
    rows: list[tuple[str, Words]] = [("Seen", [", ".join(seen), Small(changed)])]
    rows += [("May have", ", ".join(unseen)), ("Not legal now", _refused(foe))]
    if all(each.kind == "check" for each in entries):
        rows.append(("Switch in", "None is safe."))
    for kind, label in _ENTRIES.items():  # A summary has only the best of a kind.
        for at, text in enumerate(_texts(plan.said(kind, foe=foe.species))):
            rows.append(("Or", on_page(text)) if at else (label, text))
    for kind, label in _ADVICE.items():
        rows.append((label, " ".join(_texts(plan.said(kind, foe=foe.species)))))
    yield Facts(rows)
    yield on_page(_damage(plan, foe, {each.about.get("member", ""): each.kind for each in entries}))


def _refused(foe: FoeRow) -> str:
    if not foe.refused:
        return ""
    return (
        f"It also showed {listed(foe.refused)}, which today's rules refuse on that set. The plan "
        "leaves that out, but they may have dropped another move instead."
    )


def _damage(plan: PlanRow, foe: FoeRow, entries: Mapping[str, str]) -> Table:
    own = [row for row in plan.damage if row.foe == foe.species]
    taken = {(row.member, row.move): row for row in own if not row.is_yours}
    dealt = {row.member: [_span(row), Small(row.move)] for row in own if row.is_yours}
    attacks = [row for row in foe.moves if any(move == row.move for _, move in taken)]
    rows: list[list[Words]] = [
        [
            [member, Badge("switch in", "better") if entries.get(member) == "switch in" else None],
            *(_span(taken.get((member, each.move))) for each in attacks),
            dealt.get(member, "-"),
        ]
        for member in dict.fromkeys([*entries, *(row.member for row in own)])
    ]
    return Table(["Yours", *map(_column, attacks), "Your hardest"], rows, words=["Your hardest"])


def _column(attack: FoeMoveRow) -> str:
    return _short(attack.move) if attack.seen else f"{_short(attack.move)}?"


def _short(move: str) -> str:
    return move.replace("Hidden Power ", "HP ")


def _span(row: AttackRow | None) -> Words:
    """What may KO stands out."""
    if row is None or not row.high:
        return "-"
    span = span_of(row.low, row.high, row.max_hp)
    note = Small("after Intimidate") if row.after_intimidate else None
    return [Strong(span) if row.high >= row.max_hp else span, note]


def _speeds(speeds: Sequence[SpeedRow]) -> Text:
    """Yours are in bold. A guess is followed by the range of the sets that it may have."""
    words = list[Words]()
    for before, row in zip([None, *speeds], speeds, strict=False):
        name = f"{row.boost:+} {row.pokemon}" if row.boost else row.pokemon
        if before:
            words.append(">" if before.speed > row.speed else "=")
        if row.is_yours:
            words.append(Strong(f"{name} {row.speed}"))
        else:
            guessed = f"({row.least} to {row.most})" if row.least < row.most else ""
            words += [f"their {name} {row.speed}", Small(guessed)]
    return Text(words)


def _findings(plan: PlanRow) -> Iterator[Parts]:
    for question, (subject, measure) in _CHARTS.items():
        lines = [Line(row.pokemon, *row.estimate, row.battles) for row in plan.on(question)]
        yield Chart(subject, measure, lines, signed=True)
    if others := [row for row in plan.findings if row.question not in _CHARTS]:
        yield aside(
            "An earlier release measured these too. They have no reason, and are no advice."
        )
        rows = ([row.question, row.about, row.pokemon, _effect(row)] for row in others)
        yield Table(["Question", "About", "Pokémon", "Effect"], rows, words=["About", "Pokémon"])


def _effect(row: FindingRow) -> str:
    if row.question in IN_KOS:
        return with_interval(row.estimate, "{:+.2f}".format, "KOs a battle")
    return with_interval(row.estimate, points, "points")


def _telling(plan: PlanRow) -> Iterator[Parts]:
    for battle in plan.telling[:2]:
        names = (plan.team, plan.opponent) if battle.side == 1 else (plan.opponent, plan.team)
        viewer = Special("viewer.viewer", [battle.log, battle.side - 1, names])
        yield Details(f"A {battle.result}, in {counted(battle.turns, 'turn')}", viewer)


def _texts(claims: Sequence[Claim]) -> list[str]:
    return [each.text for each in claims]
