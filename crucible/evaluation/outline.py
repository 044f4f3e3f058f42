"""What an evaluation says, and the sentences about Strength that other results share with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from crucible.evaluation.evidence_outline import (
    Battles,
    evidence_of,
    evidence_parts,
    members_in_brief,
)
from crucible.evaluation.records import (
    ArchetypeRow,
    EvaluationRecord,
    FoeRow,
    MatchupRow,
    StrengthRow,
    Win,
    circles,
    in_the_mix,
)
from crucible.remedies import Remedy
from crucible.results import limits
from crucible.results.battles import OpponentRow, capped_text, length_facts, pilot_name
from crucible.results.charts import Chart, HeatMap, Line, lowest_first
from crucible.results.outline import (
    Bar,
    Bullets,
    Code,
    Details,
    Fold,
    Outline,
    Parts,
    Paste,
    Roster,
    Section,
    Strong,
    Table,
    Text,
    Tile,
    Tiles,
    Words,
    aside,
    cut_text,
    lede,
    off_page,
    on_page,
)
from crucible.results.records import Interval
from crucible.results.wording import arena_called, gauntlet_called, worded
from crucible.results.words import counted, interval, interval_cell, percent, shown, whole_percent

_HARDEST_FOES = 5
_MOST_BY_OPPONENT = 4  # Teams. With more, a summary has only their wins by Archetype.
_MOST_CIRCLES = 3  # In a summary.
_NO_EVIDENCE = aside("This result holds no evidence on each Pokémon's part.")


def outline(record: EvaluationRecord, battles: Battles) -> Outline:
    setting = f"Pilot {_pilot(record)}, {record.arena} arena, seed {record.seed}"
    ranking = strengths(record.strength) if record.strength else "No Team was ranked."
    return Outline(
        title=_title(record),
        heading=f"Strength {record.field} ({setting})",
        answer=[off_page(ranking), on_page(_answer(record))],
        detail=_detail(record, battles),
        method=strength_method(record.drawn),
        facts=_facts(record),
    )


def plotted(record: EvaluationRecord) -> Chart:
    """A Team alone is one dot, so its Archetypes go beneath it."""
    ranked = record.strength
    chart = strengths(ranked)
    if len(ranked) != 1 or len(ranked[0].archetypes) < 2:
        return chart
    parts = by_archetype(ranked[0]).lines
    beneath = [replace(line, label=f"against {line.label}") for line in parts]
    return replace(chart, lines=[*chart.lines, *beneath])


def _title(record: EvaluationRecord) -> str:
    if not record.strength:
        return "No Team was ranked"
    best, count = record.strength[0], len(record.strength)
    if count == 1:
        return f"{best.team} wins {best.strength:.1%} of its battles {record.field}"
    return f"{best.team} ranks first of {count:,} Teams {record.field}"


def _pilot(record: EvaluationRecord) -> str:
    return pilot_name(record.pilot, record.pilot_version)


def _facts(record: EvaluationRecord) -> dict[str, str]:
    name = gauntlet_called(record.gauntlet_version)
    gauntlet = f"{name}, of {counted(len(record.opponents), 'Team')}"
    facts = {
        "Arena": arena_called(record.arena),
        "Pilot": _pilot(record),
        "Opponents": gauntlet if record.gauntlet_version else "One another, in a round robin",
        **length_facts(record),
    }
    if record.capped:
        facts["Tied at the turn cap"] = f"{record.capped:,}"
    if record.target_error:
        facts["Target error"] = f"±{record.target_error:g} points"
    if record.invalid_choices:
        facts["Choices that Showdown refused"] = f"{record.invalid_choices:,}"
    return facts


def _answer(record: EvaluationRecord) -> Iterator[Parts]:
    if not record.strength:
        yield lede(f"No Team finished a battle {record.field}.")
        return
    best, *others = record.strength
    yield aside(_who_played(record), _nearer_to_real_play(record))
    yield (Roster(row.members.pokemon) for row in record.evidence if row.team == best.team)
    if others:
        yield lede(_overlap(best, others))
    tiles = [strength_tile("Strength", best)]
    lines = (by_archetype(best) if len(best.archetypes) > 1 else by_opponent(best)).lines
    if lines and lines[0].value < lines[-1].value:
        tiles += [_matchup_tile("Does best", lines[-1]), _matchup_tile("Does worst", lines[0])]
    opponents = counted(len(best.matchups), "opponent")
    yield Tiles([*tiles, Tile("Battles", f"{best.battles:,}", f"against {opponents}")])


def _who_played(record: EvaluationRecord) -> str:
    bot = worded(f"A bot, the Pilot {_pilot(record)},", in_the_app="A bot, the Pilot,")
    text = f"{bot} played both sides"
    if record.gauntlet_version:
        opponents = counted(len(record.opponents), "opposing Team")
        text += f", and {gauntlet_called(record.gauntlet_version)} is a fixed set of {opponents}"
        if record.drawn:
            text += ", dealt to be like those that people build"
    return f"{text}."


def _overlap(best: StrengthRow, others: Sequence[StrengthRow]) -> str:
    rivals = [row.team for row in others if row.ci_high >= best.ci_low]
    if not rivals:
        return "Its interval is clear of every other Team's."
    theirs = f"that of {rivals[0]}" if len(rivals) == 1 else f"those of {len(rivals):,} others"
    return f"Its interval overlaps {theirs}, so the order may be down to the dice."


def _matchup_tile(label: str, line: Line) -> Tile:
    against = f"against {line.label} ({line.low:.0%} to {line.high:.0%})"
    return Tile(label, whole_percent(line.value), against)


def _detail(record: EvaluationRecord, battles: Battles) -> Iterator[Parts]:
    ranked = record.strength
    if len(ranked) > 1:
        yield on_page(Section("Strength", _ranking(ranked)))
    if ranked and record.mode == "round-robin":
        yield _mix(ranked)
        yield _circles(ranked)
    yield off_page(_summary(record))
    if len(ranked) == 1:
        yield on_page(_one_team(record, battles))
    elif ranked:
        yield on_page(Section("Matchups", _heat_maps(record)))
        yield on_page(Section("Team by Team", _team_by_team(record, battles)))


def _ranking(ranked: Sequence[StrengthRow]) -> Iterator[Parts]:
    yield aside(_dots("a Team's win rate"))
    yield replace(strengths(ranked[: limits.RANKED]), most=limits.RANKED)
    yield aside(cut_text(limits.RANKED, len(ranked), "Teams"))


def _dots(figure: str) -> str:
    return (
        f"A dot is {figure}, and its line is the 95% interval. The dot is hollow if that spans 50%."
    )


def _mix(ranked: Sequence[StrengthRow]) -> Section | None:
    title, mix = "The mix that no Team here beats", in_the_mix(ranked)
    if not mix:
        return None
    rows: list[list[Words]] = [
        [
            [row.team, Bar(row.share or 0, mix[0].share or 0)],
            shown(row.share, "{:.1%}"),
            interval_cell(row.share_low or 0, row.share_high) if row.share_high else "",
            shown(row.in_mix, "{:.0%}", ""),
        ]
        for row in mix
    ]
    figures = ["Share", "95% interval", "In the mix"]
    meaning = aside(
        "Bring each Team this often, and none of this field wins more than half its battles "
        "against you. “In the mix” is how often a Team kept a share when the battles were "
        "resampled."
    )
    page = on_page(meaning, Table(["Team", *figures], rows, most=limits.CHARTED))
    return Section(title, [page, off_page(Table([title, *figures], rows))], anchor="mix")


def _circles(ranked: Sequence[StrengthRow]) -> Section | None:
    if len(ranked) < 3:
        return None
    found = [_circle_text(circle) for circle in circles(ranked, limits.CIRCLES)]
    meaning = "No three Teams were shown to beat each other in a circle."
    if found:
        meaning = "Each win rate here has an interval above 50%. The clearest circles come first."
    parts = [on_page(aside(meaning), Bullets(found)), off_page(Bullets(found[:_MOST_CIRCLES]))]
    title = "Teams that beat each other in a circle"
    return Section(title, parts, anchor="circles", announced=True)


def _circle_text(circle: Sequence[Win]) -> str:
    wins = ", which beats ".join(f"{win.opponent} ({win.win_rate:.0%})" for win in circle)
    return f"{circle[0].team} beats {wins}."


def _one_team(record: EvaluationRecord, battles: Battles) -> Iterator[Parts]:
    [row] = record.strength
    is_grouped = len(row.archetypes) > 1
    opponents: Parts = by_opponent(row)
    if record.drawn:
        opponents = against_foes(record.opponents, row)
    elif is_grouped:
        opponents = Section("By opponent", opponents)
    key = aside("The hardest first.", _dots("a win rate"))
    yield Section("Matchups", [key, by_archetype(row) if is_grouped else None, opponents])
    found = evidence_of([own for own in record.evidence if own.team == row.team], battles)
    evidence = evidence_parts(found[row.team]) if found else _NO_EVIDENCE
    yield Section("The Team", [_paste(record.pastes(), row), evidence])


def _heat_maps(record: EvaluationRecord) -> Iterator[Parts]:
    yield aside(cut_text(limits.CHARTED, len(record.strength), "Teams"))
    ranked = record.strength[: limits.CHARTED]
    styles = {row.team: {part.archetype: part for part in row.archetypes} for row in ranked}
    names = [*dict.fromkeys(name for own in styles.values() for name in own)]
    if len(names) > 1:
        yield Section("By Archetype", HeatMap.of("Archetype", styles, names))
    if record.drawn:
        foes = {row.team: {part.foe: part for part in row.foes} for row in ranked}
        names = sorted({name for own in foes.values() for name in own})
        yield Section("By opposing Pokémon", HeatMap.of("opposing Pokémon", foes, names))
        return
    cells = {row.team: {part.opponent: part for part in row.matchups} for row in ranked}
    opponents = record.opponents if record.mode == "gauntlet" else record.strength
    few = aside(
        f"A cell rests on at most {counted(record.battles_per_pairing, 'battle')}, so it is far "
        "less certain than a Strength."
    )
    yield Section(
        "By opponent", [HeatMap.of("opponent", cells, [row.team for row in opponents]), few]
    )


def _team_by_team(record: EvaluationRecord, battles: Battles) -> Iterator[Parts]:
    ranked, pastes = record.strength[: limits.CHARTED], record.pastes()
    teams = {row.team for row in ranked}
    found = evidence_of([row for row in record.evidence if row.team in teams], battles)
    yield aside(cut_text(limits.CHARTED, len(record.strength), "Teams"))
    if not found:
        yield _NO_EVIDENCE
    elif len(ranked) > limits.WITH_LOGS:
        yield aside(
            f"Battle logs are shown for the first {limits.WITH_LOGS} Teams. The result holds the "
            "rest."
        )
    for place, row in enumerate(ranked, 1):
        is_whole = place <= limits.WITH_LOGS
        parts: list[Parts] = [_paste(pastes, row)]
        if len(row.archetypes) > 1:
            chart = replace(by_archetype(row), most=limits.LISTED)
            parts.append(Section("Wins by Archetype", chart))
        if record.drawn and is_whole:
            parts.append(_worst_examples(record.opponents, row))
        if row.team in found:
            parts.append(evidence_parts(found[row.team], with_logs=is_whole))
        yield Fold(
            f"{place}. {row.team}",
            parts,
            anchor=f"team-{place}",
            beside=Strong(percent(row.strength)),
            is_open=place == 1 and bool(found),
        )


def _paste(pastes: Mapping[str, str], row: StrengthRow) -> Paste | None:
    return Paste(pastes[row.team]) if row.team in pastes else None


def _summary(record: EvaluationRecord) -> Iterator[Parts]:
    ranked = record.strength
    if len(ranked) > _MOST_BY_OPPONENT:
        yield Section("Matchups", _archetypes(ranked))
    elif ranked:
        for row in ranked:
            members = (members_in_brief(own) for own in record.evidence if own.team == row.team)
            yield Section(row.team, [_groups(row) if record.drawn else _matchups(row), members])
        if record.drawn:
            yield Section("", how_to_copy(record.gauntlet_version))
    if ranked:
        yield Section("", Text(_nearer_to_real_play(record)))
    if record.invalid_choices:
        yield Section("", f"Showdown refused {record.invalid_choices:,} of the Pilot's choices.")
    yield Section("", capped_text(record))


def _wins(row: MatchupRow | ArchetypeRow | FoeRow) -> list[str]:
    return [percent(row.win_rate), interval_cell(row.ci_low, row.ci_high)]


def _matchups(row: StrengthRow) -> Table:
    """Each Archetype, hardest first, with its opponents beneath it."""
    rows: list[Sequence[Words]] = []
    is_grouped = len(row.archetypes) > 1
    for group in sorted(row.archetypes, key=lambda group: group.win_rate):
        if is_grouped:
            rows.append([*map(Strong, [group.archetype, *_wins(group)])])
        for part in sorted(row.matchups, key=lambda part: part.win_rate):
            if part.archetype == group.archetype:
                rows.append([f"  {part.opponent}" if is_grouped else part.opponent, *_wins(part)])
    return Table([f"{row.team} against", "Wins", "95% interval"], rows)


def _groups(row: StrengthRow) -> Table:
    """For a drawn Gauntlet."""
    return Table(
        [f"{row.team} against", "Wins", "95% interval", "For example"],
        ([label, *_wins(part), part.example] for label, part in _hardest_groups(row)),
        words=["For example"],
    )


def _archetypes(ranked: Sequence[StrengthRow]) -> Table | None:
    names = [*dict.fromkeys(part.archetype for row in ranked for part in row.archetypes)]
    if len(names) < 2:
        return None
    rows = []
    for row in ranked:
        rates = {part.archetype: whole_percent(part.win_rate) for part in row.archetypes}
        rows.append([row.team, *(rates.get(name) for name in names)])
    return Table(["Wins by Archetype", *(name.replace(" ", "\n", 1) for name in names)], rows)


def strengths(rows: Iterable[StrengthRow]) -> Chart:
    lines = [Line(row.team, *row.estimate, row.battles) for row in rows]
    return Chart("Team", "Strength", lines, ranked=True, link="team")


def by_archetype(row: StrengthRow) -> Chart:
    lines = (Line(part.archetype, *part.estimate, part.battles) for part in row.archetypes)
    return Chart("Archetype", "Wins", lowest_first(lines), shaded=True)


def _by_foe(row: StrengthRow) -> Chart:
    lines = (Line(part.foe, *part.estimate, part.battles) for part in row.foes)
    return Chart("Teams with", "Wins", lowest_first(lines), shaded=True)


def by_opponent(row: StrengthRow) -> Chart:
    lines = (
        Line(part.opponent, *part.estimate, part.battles, part.archetype) for part in row.matchups
    )
    return Chart("Opponent", "Wins", lowest_first(lines), shaded=True)


def against_foes(opponents: Sequence[OpponentRow], row: StrengthRow) -> Iterator[Parts]:
    """For a drawn Gauntlet, whose opponents are too many to tell one by one."""
    if row.foes:
        meaning = aside(
            "Wins against the Teams that have each. Its teammates have a part in the figure too."
        )
        yield Section("By opposing Pokémon", [meaning, _by_foe(row)])
    yield _worst_examples(opponents, row)


def _worst_examples(opponents: Sequence[OpponentRow], row: StrengthRow) -> Details:
    pastes = examples(opponents, _hardest_groups(row))
    return Details("Teams that it did worst against, to copy", pastes)


def _hardest_groups(row: StrengthRow) -> list[tuple[str, ArchetypeRow | FoeRow]]:
    """Each Archetype and then the hardest Pokémon, with their labels. The hardest come first."""
    styles = sorted(row.archetypes, key=lambda part: part.win_rate)
    foes = sorted(row.foes, key=lambda part: part.win_rate)[:_HARDEST_FOES]
    return [*((p.archetype, p) for p in styles), *((f"Teams with {p.foe}", p) for p in foes)]


def _nearer_to_real_play(record: EvaluationRecord) -> Words:
    """A pointer to `g4`, for a Strength against model-written Teams. Otherwise it is empty."""
    if record.gauntlet_version not in ("g1", "g3"):
        return ""
    name = worded(record.gauntlet_version, in_the_app="That")
    return [f"{name} is a few model-written Teams.", Remedy.USE_THE_GAUNTLET]


def examples(opponents: Sequence[OpponentRow], groups: Iterable[tuple[str, Any]]) -> list[Paste]:
    """From labelled rows that each name an opponent as their `example`, each different one."""
    labels = defaultdict(list)
    for label, group in groups:
        labels[group.example].append(label)
    known = {row.team: row.paste for row in opponents}
    return [
        Paste(known[at], f"{', '.join(own)}: {at}") for at, own in labels.items() if at in known
    ]


def how_to_copy(gauntlet: str | None) -> Code:
    return Code(f'To copy an example: crucible gauntlet show {gauntlet} "TEAM"')


def strength_tile(label: str, row: Interval) -> Tile:
    strength, low, high = row.estimate
    return Tile(label, percent(strength), interval(low, high))


def strength_method(is_drawn: bool) -> Iterator[Parts]:
    yield (
        "Strength is a Team's win rate over its opponents, with a tie as half a win. One Pilot "
        "played both sides of every battle, so that the figures measure the Teams."
    )
    if is_drawn:
        covered = "An interval covers the dice, and which opponents were drawn."
        uncovered = (
            "The opponents were dealt from a model of how people build, and an interval is for all "
            "the Teams that it could deal. It does not cover the Pilot, or any error in that "
            "model: in other hands, or against real players, the same Team may do better or worse."
        )
    else:
        covered = "An interval covers the dice, and nothing else."
        uncovered = (
            "It does not cover the Pilot or the choice of opponents: in other hands, or against "
            "other Teams, the same Team may do better or worse."
        )
    yield Text([Strong(covered), uncovered])
