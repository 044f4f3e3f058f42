"""The result of `evaluate`: its file's fields, its tables, and its outline."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import pandas as pd
from pydantic import Field

from crucible import defaults
from crucible.evaluation.evidence import Evidence, EvidenceRow
from crucible.results.battles import (
    BattlesRecord,
    BattlesResult,
    OpponentRow,
    TeamRow,
    capped_text,
    pilot_name,
)
from crucible.results.charts import Chart, Line, lowest_first
from crucible.results.outline import (
    Bullets,
    Code,
    Outline,
    Parts,
    Paste,
    Section,
    Strong,
    Table,
    Text,
    Tile,
    Words,
)
from crucible.results.records import Count, Interval, Rate
from crucible.results.result import Frame, Stored, frame
from crucible.results.words import interval, interval_cell, percent, shown, whole_percent

_HARDEST_FOES = 5
_MOST_BY_OPPONENT = 4  # Teams. With more, a summary has only their wins by Archetype.
_MOST_CIRCLES = 3  # In a summary.
_MOST_CIRCLED = 64  # Teams, among which circles are looked for.


class MatchupRow(Interval, of="win_rate"):
    opponent: str
    archetype: str
    win_rate: Rate
    battles: Count


class ArchetypeRow(Interval, of="win_rate"):
    archetype: str
    win_rate: Rate
    battles: Count
    example: str | None = None  # The one of those opponents that it did worst against.


class FoeRow(Interval, of="win_rate"):
    """Against the opponents that have one species."""

    foe: str
    win_rate: Rate
    battles: Count
    example: str


class StrengthRow(Interval, of="strength"):
    team: str
    strength: Rate
    battles: Count
    matchups: list[MatchupRow]
    archetypes: list[ArchetypeRow]
    foes: list[FoeRow] = Field(default_factory=list)  # Against a drawn Gauntlet.
    # In a round robin: its weight in the equilibrium, and how that varies under resampling.
    share: Rate | None = None
    share_low: Rate | None = None
    share_high: Rate | None = None
    in_mix: Rate | None = None


class EvaluationRecord(BattlesRecord):
    kind: Literal["evaluation"]
    mode: Literal["gauntlet", "round-robin"]
    gauntlet_version: str | None
    drawn: bool = False  # The opponents are a sample of a field, and intervals allow for that.
    pilot: str
    pilot_version: int | None
    battles_per_pairing: Count
    target_error: float | None
    invalid_choices: Count
    strength: list[StrengthRow]
    opponents: list[OpponentRow]
    evidence: list[EvidenceRow] = Field(default_factory=list)

    def opposing_teams(self) -> Sequence[TeamRow]:
        return self.opponents if self.mode == "gauntlet" else self.teams

    def is_empty(self) -> bool:
        return not self.strength

    @property
    def field(self) -> str:
        return f"against {self.gauntlet_version}" if self.gauntlet_version else "in a round robin"


class Evaluation(BattlesResult[EvaluationRecord]):
    """What `evaluate` found. Rates run from 0 to 1, and intervals are 95%."""

    gauntlet_version = Stored[str | None]("None for a round robin.")
    pilot = Stored[str]("The Pilot that played both sides.")
    matchups = Frame("A row for each Team and opponent.", "strength.matchups", labels=["team"])
    archetypes = Frame(
        "A row for each Team and opposing Archetype.", "strength.archetypes", labels=["team"]
    )
    foes = Frame(
        "A row for each Team and common opposing Pokémon, against `g4` or a Gauntlet like it.",
        "strength.foes",
        labels=["team"],
    )

    @property
    def strength(self) -> pd.DataFrame:
        """A row for each Team, strongest first. In a round robin it has its `share`."""
        columns = ["team", "strength", "ci_low", "ci_high", "battles"]
        if self._record.mode == "round-robin":
            columns += ["share", "share_low", "share_high", "in_mix"]
        return frame((({}, row) for row in self._record.strength), columns)

    @property
    def evidence(self) -> Evidence:
        """What happened in the battles, as more tables. They are empty in other formats than OU."""
        return Evidence(self._record.evidence, self._battles_of_each_team)

    def _battles_of_each_team(self) -> pd.DataFrame:
        battles = self.battles
        if self._record.mode == "gauntlet":
            return battles
        return pd.concat(
            [battles, battles.assign(team=battles["opponent"], score=1 - battles["score"])]
        )

    def _outline(self) -> Outline:
        """The page is in `templates/evaluation.html`, since its bytes are pinned by a hash."""
        record = self._record
        pilot = pilot_name(record.pilot, record.pilot_version)
        setting = f"Pilot {pilot}, {record.arena} arena, seed {record.seed}"
        return Outline(
            title=_title(record),
            heading=f"Strength {record.field} ({setting})",
            answer=strengths(record.strength) if record.strength else "No Team was ranked.",
            detail=_detail(record),
            method=strength_method(record.drawn),
            template="evaluation.html",
        )

    def _plotted(self) -> Chart:
        """A Team alone is one dot, so its Archetypes go beneath it."""
        ranked = self._record.strength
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


def _detail(record: EvaluationRecord) -> Iterator[Parts]:
    ranked = record.strength
    if ranked and record.mode == "round-robin":
        yield Section("The mix", _mix(ranked))
        found = Bullets([*map(circle_text, circles(ranked, _MOST_CIRCLES))])
        yield Section("Teams that beat each other in a circle", found, announced=True)
    if len(ranked) > _MOST_BY_OPPONENT:
        yield Section("Matchups", _archetypes(ranked))
    elif ranked:
        for row in ranked:
            members = (_members(each) for each in record.evidence if each.team == row.team)
            yield Section(row.team, [_groups(row) if record.drawn else _matchups(row), members])
        if record.drawn:
            yield Section("", how_to_copy(record.gauntlet_version))
    if ranked:
        yield Section("", nearer_to_real_play(record))
    if record.invalid_choices:
        yield Section("", f"Showdown refused {record.invalid_choices:,} of the Pilot's choices.")
    yield Section("", capped_text(record))


def _mix(ranked: Sequence[StrengthRow]) -> Table:
    rows = (
        [
            row.team,
            shown(row.share, "{:.1%}"),
            interval_cell(row.share_low or 0, row.share_high) if row.share_high else "",
            shown(row.in_mix, "{:.0%}", ""),
        ]
        for row in in_the_mix(ranked)
    )
    return Table(["The mix that no Team here beats", "Share", "95% interval", "In the mix"], rows)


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
        ([label, *_wins(part), part.example] for label, part in hardest_groups(row)),
        words=["For example"],
    )


def _members(row: EvidenceRow) -> Table:
    members = Evidence([row], pd.DataFrame).pokemon.to_dict("records")
    unused = "Never used" if any(each["unused_moves"] for each in members) else ""
    rows = (
        [
            each["pokemon"],
            *(f"{each[count]:.2f}" for count in ("kos", "faints")),
            *(f"{each[damage]:.0%}" for damage in ("dealt", "taken")),
            ", ".join(each["unused_moves"]),
        ]
        for each in members
    )
    return Table(
        ["In a battle", "KOs", "Faints", "HP dealt", "HP taken", unused], rows, words=[unused]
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


def by_foe(row: StrengthRow) -> Chart:
    lines = (Line(part.foe, *part.estimate, part.battles) for part in row.foes)
    return Chart("Teams with", "Wins", lowest_first(lines), shaded=True)


def by_opponent(row: StrengthRow) -> Chart:
    lines = (
        Line(part.opponent, *part.estimate, part.battles, part.archetype) for part in row.matchups
    )
    return Chart("Opponent", "Wins", lowest_first(lines), shaded=True)


def hardest_groups(row: StrengthRow) -> list[tuple[str, ArchetypeRow | FoeRow]]:
    """Each Archetype and then the hardest Pokémon, with their labels. The hardest come first."""
    styles = sorted(row.archetypes, key=lambda part: part.win_rate)
    foes = sorted(row.foes, key=lambda part: part.win_rate)[:_HARDEST_FOES]
    return [*((p.archetype, p) for p in styles), *((f"Teams with {p.foe}", p) for p in foes)]


def nearer_to_real_play(record: EvaluationRecord) -> str:
    """A pointer to `g4`, for a Strength against model-written Teams. Otherwise it is empty."""
    if record.gauntlet_version not in ("g1", "g3"):
        return ""
    return (
        f"{record.gauntlet_version} is a few model-written Teams. For a figure nearer to real "
        f"play, add --gauntlet {defaults.ADVICE_GAUNTLET}."
    )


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


def in_the_mix(rows: Sequence[StrengthRow]) -> list[StrengthRow]:
    """The largest share first."""
    return sorted(
        (row for row in rows if (row.share or 0) >= 0.0005), key=lambda row: -(row.share or 0)
    )


class Win(NamedTuple):
    team: str
    opponent: str
    win_rate: float


def circles(rows: Sequence[StrengthRow], most: int) -> list[tuple[Win, Win, Win]]:
    """Three Teams of which each clearly beats the next. The clearest first; no win twice."""
    chosen = sorted(rows, key=lambda row: -(row.share or 0))[:_MOST_CIRCLED]
    beats = {
        row.team: {each.opponent: each.win_rate for each in row.matchups if each.ci_low > 0.5}
        for row in chosen
    }
    found = [
        (Win(a, b, beats[a][b]), Win(b, c, beats[b][c]), Win(c, a, beats[c][a]))
        for a in beats
        for b in beats[a]
        for c in beats.get(b, ())
        if a in beats.get(c, ()) and a < min(b, c)
    ]
    kept: list[tuple[Win, Win, Win]] = []
    for circle in sorted(found, key=lambda wins: -min(win.win_rate for win in wins)):
        if len(kept) < most and not any({*circle} & {*other} for other in kept):
            kept.append(circle)
    return kept


def circle_text(circle: Sequence[Win]) -> str:
    wins = ", which beats ".join(f"{win.opponent} ({win.win_rate:.0%})" for win in circle)
    return f"{circle[0].team} beats {wins}."
