"""The result of `prepare`: its file's fields, its tables, and its outline."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from crucible.evaluation.evidence import TellingRow
from crucible.evaluation.outline import strength_tile
from crucible.experiments.experiment import OPENINGS
from crucible.experiments.records import TrialsRecord
from crucible.results.battles import pilot_name
from crucible.results.charts import Chart, HeatMap, Line
from crucible.results.outline import (
    Details,
    Facts,
    Fold,
    Outline,
    Parts,
    Paste,
    Section,
    Small,
    Special,
    Strong,
    Table,
    Text,
    Tile,
    Tiles,
    Words,
    aside,
    first_few,
    lede,
    off_page,
    on_page,
)
from crucible.results.records import Count, Interval, Number, Rate, Row
from crucible.results.result import Frame, Result
from crucible.results.words import (
    counted,
    interval_cell,
    percent,
    points,
    whole_percent,
    with_interval,
)
from crucible.util.text import listed

NEW_TEAM = "A new Team"
AFTER_A_SWITCH = 8  # Turns, after which a switch-in is judged.

_NOT_CLEAR = "Not clear"
_MOST_PLANS = 8  # For one Team, in a summary.
_OPEN_PLANS = 5  # For one Team, on a page. The rest are folded.

Question = Literal[
    "lead", "win condition", "must fall", "preserve", "preserve for", "threat", "switch in"
]
IN_KOS = ("must fall", "preserve for")


class Claim(NamedTuple):
    label: str
    answer: str
    grounds: str


class RivalRow(Row):
    """One of the opponent's Teams, with the chance that they bring it."""

    team: str
    chance: Rate
    species: list[str]
    paste: str


class RivalMatchupRow(Interval, of="win_rate"):
    opponent: str
    win_rate: Rate
    battles: Count


class FindingRow(Interval, of="effect"):
    """`effect` is in KOs a battle for the questions `IN_KOS`, and else in chance to win."""

    question: Question
    about: str
    pokemon: str
    effect: Number
    battles: Count

    @property
    def in_points(self) -> str:
        return with_interval(self.estimate, points, "points")

    @property
    def cost(self) -> str:
        return with_interval(self.estimate, lambda share: str(round(100 * share)), "points")

    @property
    def more_kos(self) -> str:
        return with_interval(self.estimate, "{:+.2f}".format, "KOs a battle")


def clear_answer(findings: Sequence[FindingRow], question: Question) -> str | None:
    """The Pokémon that ranked first, if its effect is clear of zero."""
    first = next((row for row in findings if row.question == question), None)
    return first.pokemon if first and first.ci_low > 0 else None


class TeamChoiceRow(Interval, of="strength"):
    """It was measured with `lead`. `leads` has every other against the one that it came with."""

    team: str
    strength: Rate
    share: Rate
    lead: str
    battles: Count
    matchups: list[RivalMatchupRow]
    leads: list[FindingRow] = Field(default_factory=list)


# By question: its label, and what was measured.
_SAYINGS: dict[Question, tuple[str, str]] = {
    "win condition": ("Win condition", "With {0.pokemon}'s attacks weakened, you lose {0.cost}."),
    "must fall": ("First remove", "With their {0.pokemon} worn down, {0.about} gets {0.more_kos}."),
    "preserve": ("Preserve", "With {0.pokemon} worn down, you lose {0.cost}."),
    "preserve for": (
        "Keep it for",
        "With {0.about} worn down, their {0.pokemon} gets {0.more_kos}.",
    ),
    "threat": ("Their threat", "With their {0.pokemon}'s attacks weakened, you gain {0.cost}."),
}


class PlanRow(Row):
    """An answer is None where the likeliest Pokémon's effect was not clear of zero."""

    team: str
    opponent: str
    lead: str
    win_condition: str | None
    must_fall: str | None
    preserve: str | None
    preserve_for: str | None
    threat: str | None
    findings: list[FindingRow]
    telling: list[TellingRow]

    def on(self, question: Question) -> list[FindingRow]:
        return [row for row in self.findings if row.question == question]

    def claims(self) -> Iterator[Claim]:
        yield _lead_claim(self.lead, self.on("lead"))
        for question, (label, saying) in _SAYINGS.items():
            if not (rows := self.on(question)):
                continue
            best, grounds = rows[0], saying.format(rows[0])
            if best.ci_low <= 0:
                yield Claim(label, _NOT_CLEAR, f"The likeliest is {best.pokemon}. {grounds}")
            elif close := _as_good(rows):
                yield Claim(label, best.pokemon, f"{grounds} {listed(close)} may matter as much.")
            else:
                yield Claim(label, best.pokemon, grounds)

    def switch_ins(self) -> Iterator[tuple[Claim, FindingRow]]:
        """For each foe: the best member to come in, and the worst."""
        for foe in dict.fromkeys(row.about for row in self.on("switch in")):
            rows = [row for row in self.on("switch in") if row.about == foe]
            best, close = rows[0], "".join(f", or {name}" for name in _as_good(rows))
            if best.ci_low > 0:
                yield Claim(foe, best.pokemon, f"{best.in_points}{close}"), rows[-1]
            else:
                likeliest = f"The likeliest is {best.pokemon}, at {best.in_points}"
                yield Claim(foe, _NOT_CLEAR, likeliest), rows[-1]


def _as_good(rows: Sequence[FindingRow]) -> list[str]:
    return [row.pokemon for row in rows[1:] if row.effect >= rows[0].ci_low]


def _lead_claim(lead: str, rows: Sequence[FindingRow]) -> Claim:
    if not rows:
        return Claim("Lead", lead, "")
    best, when = rows[0], f"after {OPENINGS.turns} turns"
    if best.pokemon == lead:
        return Claim("Lead", lead, f"In place of {best.about}, it is {best.in_points} {when}.")
    return Claim("Lead", lead, f"The best other, {best.pokemon}, is {best.in_points} {when}.")


class PreparationRecord(TrialsRecord):
    kind: Literal["preparation"]
    players: list[str]  # None, if their Teams were given as pastes.
    choices: list[TeamChoiceRow] = Field(min_length=1)
    their_teams: list[RivalRow]
    plans: list[PlanRow]
    chosen_apart: bool = False  # In earlier releases' files, the battles that chose also measured.

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        met = {(row.team, each.opponent) for row in self.choices for each in row.matchups}
        theirs = [row.team for row in self.their_teams]
        if met != {(row.team, name) for row in self.choices for name in theirs} or any(
            (plan.team, plan.opponent) not in met for plan in self.plans
        ):
            raise ValueError("it refers to a Team that it does not hold")
        return self

    def plans_of(self, team: str) -> Iterator[tuple[PlanRow, RivalRow, RivalMatchupRow]]:
        theirs = {row.team: row for row in self.their_teams}
        matchups = {
            each.opponent: each for row in self.choices if row.team == team for each in row.matchups
        }
        for plan in (each for each in self.plans if each.team == team):
            yield plan, theirs[plan.opponent], matchups[plan.opponent]


class Preparation(Result[PreparationRecord]):
    """What `prepare` found."""

    choices = Frame(
        "Your Teams, the best first. The order is from other battles than `strength` is. `share` "
        "is the mix to bring if they prepare for you too.",
        without=["matchups", "leads"],
    )
    their_teams = Frame("With the chance that each is brought.")
    matchups = Frame(
        "A row for each of your Teams and each of theirs.", "choices.matchups", labels=["team"]
    )
    plans = Frame(
        "The answers, for each Team that was planned for and each of theirs.",
        without=["findings", "telling"],
    )
    findings = Frame(
        "The effect of every Pokémon on every question of the `plans`, with its interval.",
        "plans.findings",
        labels=["team", "opponent"],
    )

    def _outline(self) -> Outline:
        record, pick = self._record, self._record.choices[0]
        against = f" against {record.players[0]}" if record.players else ""
        title = f"Bring {pick.team}{against}, and lead {pick.lead}"
        pilot = pilot_name(record.pilot, record.pilot_version)
        source = f"From {record.battles_run:,} battles, with the bot {pilot} on both sides."
        return Outline(
            title=title,
            heading=f"{title}.",
            answer=[lede(*_doubts(record)), Tiles([*_tiles(record)])],
            detail=[
                Section("Your Teams", _choices(record)),
                (
                    Section(f"The plans for {row.team}", _plans(record, row))
                    for row in record.choices
                ),
                off_page(Section("The method", source)),
            ],
            method=_method(record),
            facts={"Pilot": pilot, "Battles": f"{record.battles_run:,}"},
        )

    def _plotted(self) -> Chart:
        return _chart(self._record)


def _doubts(record: PreparationRecord) -> Iterator[str]:
    pick, *others = record.choices
    if higher := [row.team for row in others if row.strength > pick.strength]:
        yield (
            f"It won most in the battles that chose it, but {listed(higher)} did better in "
            "those that measured it. Raise --max-battles to settle it."
        )
    if close := [row.team for row in others if pick.ci_low <= row.strength <= pick.strength]:
        yield f"It is not clearly ahead of {', or of '.join(close)}."


def _tiles(record: PreparationRecord) -> Iterator[Tile]:
    yield strength_tile("Its Strength against them", record.choices[0])
    for row in record.their_teams[:1]:
        yield Tile("Their likeliest Team", whole_percent(row.chance), ", ".join(row.species))
    for row in record.their_teams:
        if row.team == NEW_TEAM:
            typical = f"we assume a typical one, from {record.gauntlet_version}"
            yield Tile("A Team that they have not shown", whole_percent(row.chance), typical)


def _chart(record: PreparationRecord) -> Chart:
    lines = [
        Line(row.team, *row.estimate, row.battles, f"lead {row.lead}, share {row.share:.0%}")
        for row in record.choices
    ]
    return Chart("Team", "Strength", lines)


def _choices(record: PreparationRecord) -> Iterator[Parts]:
    rows = (
        [
            row.team,
            percent(row.strength),
            interval_cell(row.ci_low, row.ci_high),
            whole_percent(row.share),
            row.lead,
        ]
        for row in record.choices
    )
    columns = ["Team", "Strength", "95% interval", "Share", "Lead"]
    yield Table(columns, rows, words=["Lead"], chart=_chart(record))
    yield aside("Share is how often to bring each, if they prepare against you too.")
    if record.players:
        yield off_page("The intervals assume that their sets are like those that scouting guessed.")
    yield aside("That lead is for all their Teams. A plan's is for when you expect that one.")
    yield off_page(
        f"Strength allows for a {row.chance:.0%} chance of a Team that they have not shown. "
        f"We assume a typical one, from {record.gauntlet_version}."
        for row in record.their_teams
        if row.team == NEW_TEAM
    )
    cells = {row.team: {each.opponent: each for each in row.matchups} for row in record.choices}
    yield HeatMap.of("opponent", cells, [row.team for row in record.their_teams])


def _plans(record: PreparationRecord, choice: TeamChoiceRow) -> Iterator[Parts]:
    folds = [
        Fold(
            [f"{choice.team} against {theirs.team}:", Small(", ".join(theirs.species))],
            _plan(record, plan, theirs, matchup),
            is_open=place < _OPEN_PLANS,
        )
        for place, (plan, theirs, matchup) in enumerate(record.plans_of(choice.team))
    ]
    if not folds:
        return
    lead = _lead_claim(choice.lead, choice.leads)
    blind = "You choose a lead before you see their Team. Over all of them, lead"
    yield on_page(Text([blind, Strong(f"{lead.answer}."), Small(lead.grounds)]))
    if paste := record.pastes().get(choice.team):
        yield on_page(Paste(paste, "Your paste, with that lead"))
    yield first_few(_MOST_PLANS, folds)
    if len(folds) > _MOST_PLANS:
        yield off_page("The page has the plans against their other Teams.")


def _plan(
    record: PreparationRecord, plan: PlanRow, theirs: RivalRow, matchup: RivalMatchupRow
) -> Iterator[Parts]:
    wins = Strong(f"{with_interval(matchup.estimate, whole_percent)}.")
    yield Text([f"They bring it {theirs.chance:.0%} of the time, and you win", wins])
    claims: list[tuple[str, Words]] = [
        (claim.label, [Strong(f"{claim.answer}."), Small(claim.grounds)]) for claim in plan.claims()
    ]
    claims += [
        (f"Switch into {claim.label}", off_page(f"{claim.answer}. {claim.grounds}."))
        for claim, _ in plan.switch_ins()
    ]
    yield Facts(claims, has_grounds=True)
    yield on_page(
        _switch_ins(plan),
        Details("Every Pokémon's figures", _findings(plan)),
        _telling(plan),
        Paste(theirs.paste, "Their likeliest paste" if record.players else "Their paste"),
    )


def _switch_ins(plan: PlanRow) -> Iterator[Parts]:
    rows: list[list[Words]] = [
        [
            best.label,
            [Strong(best.answer), Small(best.grounds)],
            [worst.pokemon, Small(worst.in_points)] if worst.ci_high < 0 else "",
        ]
        for best, worst in plan.switch_ins()
    ]
    if rows:
        columns = ["Into their", "Switch to", "And least of all"]
        yield Table(columns, rows, words=columns)
        yield aside(
            "Each figure is against switching to any member, at full health, as judged after "
            f"{AFTER_A_SWITCH} turns."
        )


def _findings(plan: PlanRow) -> Iterator[Parts]:
    charts: dict[Question, tuple[str, str]] = {
        "lead": ("Another lead", "Points gained"),
        "win condition": ("Yours, weakened", "Points lost"),
        "preserve": ("Yours, worn down", "Points lost"),
        "threat": ("Theirs, weakened", "Points gained"),
    }
    for question, (subject, measure) in charts.items():
        lines = [Line(row.pokemon, *row.estimate, row.battles) for row in plan.on(question)]
        yield Chart(subject, measure, lines, signed=True)


def _telling(plan: PlanRow) -> Iterator[Parts]:
    for battle in plan.telling[:2]:
        names = (plan.team, plan.opponent) if battle.side == 1 else (plan.opponent, plan.team)
        viewer = Special("viewer.viewer", [battle.log, battle.side - 1, names])
        yield Details(f"A {battle.result}, in {counted(battle.turns, 'turn')}", viewer)


def _method(record: PreparationRecord) -> Iterator[Parts]:
    covered = "Its interval covers the dice."
    if record.players:
        covered = (
            "Each of their Teams was played as several completions. The interval covers the dice "
            "and how much those completions differ, but not a set that is unlike them all."
        )
    if record.chosen_apart:
        order = "Your Teams were put in order by other battles than those that give it."
        intervals = (
            "Half of a plan's battles choose each answer, and the other half give its figures, "
            "with 95% intervals that cover the dice."
        )
    else:
        order = ""
        intervals = (
            "A plan's intervals cover the dice, and are widened so that all those of one question "
            "are right at once, 95% of the time."
        )
    meaning = (
        "so this is how to beat their Teams, and not how to beat their way of playing. Strength "
        "is your win rate over what they may bring."
    )
    yield Text([Strong("A bot played both sides,"), meaning, order, covered])
    yield (
        'For a plan, Pokémon on both sides were chosen at random to be "worn down", which is to '
        'start with 1 HP, or "weakened", which is to have a quarter of their Attack and Sp. '
        "Attack. Each figure is the difference that this made. A point is one percentage point of "
        "your chance of winning. Leads and switch-ins were each tried with the same dice, and a "
        "neural network then judged who was ahead."
    )
    yield (
        f"{intervals} Where an answer is not clear, raise --max-battles. The battles to step "
        "through are of middling length."
    )
