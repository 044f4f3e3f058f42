"""What the file of a preparation holds. See docs/results.md."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, model_validator

from crucible.claims.claim import Claim
from crucible.evaluation.evidence import TellingRow
from crucible.experiments.records import TrialsRecord
from crucible.results.records import Count, Interval, Number, PositiveCount, Rate, Row

NEW_TEAM = "A new Team"

# The last three are only in the files of earlier releases.
Question = Literal[
    "lead", "win condition", "preserve", "threat", "must fall", "preserve for", "switch in"
]
IN_KOS = ("must fall", "preserve for")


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

    @classmethod
    def of(
        cls,
        question: Question,
        pokemon: str,
        estimate: tuple[float, float, float],
        battles: int,
        about: str = "",
    ) -> Self:
        effect, low, high = (round(min(max(end, -1), 1), 4) for end in estimate)
        figures = {"effect": effect, "ci_low": low, "ci_high": high}
        return cls(question=question, about=about, pokemon=pokemon, battles=battles, **figures)


class TeamChoiceRow(Interval, of="strength"):
    """It was measured with `lead`. `leads` has the best other against the one that it came with."""

    team: str
    strength: Rate
    share: Rate
    lead: str
    battles: Count
    matchups: list[RivalMatchupRow]
    leads: list[FindingRow] = Field(default_factory=list)
    # Its Strength against the Teams that they have shown, if a new one is allowed for.
    known: Rate | None = None
    known_low: Rate | None = None
    known_high: Rate | None = None

    @property
    def against_shown(self) -> tuple[float, float, float]:
        if self.known is None or self.known_low is None or self.known_high is None:
            return self.estimate
        return self.known, self.known_low, self.known_high


class FoeMoveRow(Row):
    move: str
    seen: bool
    chance: Rate
    paste: str  # The set that its damage is for.


class FoeRow(Row):
    species: str
    chance: Rate  # That it is on the Team.
    paste: str  # Its likeliest set.
    item: str
    item_seen: bool
    hidden_power_seen: bool  # Its type is then still a guess.
    moves: list[FoeMoveRow]
    refused: list[str] = Field(default_factory=list)  # Seen, and not legal on that set now.


class AttackRow(Row):
    """What one of their attacks does to a member, or with `is_yours`, its hardest to them."""

    foe: str
    member: str
    is_yours: bool
    move: str
    low: Count
    high: Count
    max_hp: PositiveCount
    after_intimidate: bool = False  # Only if that lessens it.


class SpeedRow(Row):
    """A foe's `speed` is that of its likeliest set, and the others lie from `least` to `most`."""

    pokemon: str
    is_yours: bool
    boost: int
    speed: Count
    least: Count
    most: Count


class PlanRow(Row):
    """An answer is None unless it has a reason, and its effect is clear of zero."""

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
    claims: list[Claim] = Field(default_factory=list)
    foes: list[FoeRow] = Field(default_factory=list)
    damage: list[AttackRow] = Field(default_factory=list)
    speeds: list[SpeedRow] = Field(default_factory=list)

    def on(self, question: Question) -> list[FindingRow]:
        return [row for row in self.findings if row.question == question]

    def said(self, *kinds: str, **about: str) -> list[Claim]:
        """Its Claims of those kinds, that name those Pokémon."""
        return [
            each
            for each in self.claims
            if each.kind in kinds and about.items() <= each.about.items()
        ]


class PreparationRecord(TrialsRecord):
    kind: Literal["preparation"]
    players: list[str]  # None, if their Teams were given as pastes.
    choices: list[TeamChoiceRow] = Field(min_length=1)
    their_teams: list[RivalRow]
    plans: list[PlanRow]
    chosen_apart: bool = False  # In earlier releases' files, the battles that chose also measured.
    known_pick: str | None = None  # Against the Teams that they have shown, if there may be others.

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        met = {(row.team, each.opponent) for row in self.choices for each in row.matchups}
        theirs = [row.team for row in self.their_teams]
        if (
            met != {(row.team, name) for row in self.choices for name in theirs}
            or any((plan.team, plan.opponent) not in met for plan in self.plans)
            or self.known_pick not in (None, *(row.team for row in self.choices))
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
