"""A preparation: its file's fields, its tables, and its plans in words."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Self

import pandas as pd
from pydantic import Field, model_validator

from crucible.evaluation.evidence import TellingRow
from crucible.experiments.comparison import TrialsRecord
from crucible.experiments.experiment import OPENINGS
from crucible.results.battles import points
from crucible.results.records import Row
from crucible.results.result import Result, frame, table_of
from crucible.util.text import listed

NEW_TEAM = "A new Team"
AFTER_A_SWITCH = 8  # Turns, after which a switch-in is judged.

_NOT_CLEAR = "Not clear"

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
    chance: float = Field(ge=0, le=1)
    species: list[str]
    paste: str


class RivalMatchupRow(Row):
    opponent: str
    win_rate: float
    ci_low: float
    ci_high: float
    battles: int


class FindingRow(Row):
    """`effect` is in KOs a battle for the questions `IN_KOS`, and else in chance to win."""

    question: Question
    about: str
    pokemon: str
    effect: float
    ci_low: float
    ci_high: float
    battles: int

    @property
    def in_points(self) -> str:
        return f"{points(self.effect)} points ({points(self.ci_low)} to {points(self.ci_high)})"

    @property
    def cost(self) -> str:
        effect, low, high = (100 * each for each in (self.effect, self.ci_low, self.ci_high))
        return f"{effect:.0f} points ({low:.0f} to {high:.0f})".replace("(-0 ", "(0 ")

    @property
    def more_kos(self) -> str:
        return f"{self.effect:+.2f} KOs a battle ({self.ci_low:+.2f} to {self.ci_high:+.2f})"


def clear_answer(findings: Sequence[FindingRow], question: Question) -> str | None:
    """The Pokémon that ranked first, if its effect is clear of zero."""
    first = next((row for row in findings if row.question == question), None)
    return first.pokemon if first and first.ci_low > 0 else None


class TeamChoiceRow(Row):
    """It was measured with `lead`. `leads` has every other against the one that it came with."""

    team: str
    strength: float
    ci_low: float
    ci_high: float
    share: float
    lead: str
    battles: int
    matchups: list[RivalMatchupRow]
    leads: list[FindingRow] = Field(default_factory=list)

    @property
    def lead_in_words(self) -> str:
        return _lead_claim(self.lead, self.leads).grounds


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

    @property
    def heading(self) -> str:
        against = f" against {self.players[0]}" if self.players else ""
        return f"Bring {self.choices[0].team}{against}, and lead {self.choices[0].lead}"

    @property
    def caveat(self) -> str:
        pick, *others = self.choices
        higher = [row.team for row in others if row.strength > pick.strength]
        close = [row.team for row in others if pick.ci_low <= row.strength <= pick.strength]
        lines = []
        if higher:
            lines.append(
                f"It won most in the battles that chose it, but {listed(higher)} did better in "
                "those that measured it. Raise --max-battles to settle it."
            )
        if close:
            lines.append(f"It is not clearly ahead of {', or of '.join(close)}.")
        return " ".join(lines)

    def plans_of(self, team: str) -> Iterator[tuple[PlanRow, RivalRow, RivalMatchupRow]]:
        theirs = {row.team: row for row in self.their_teams}
        matchups = {
            each.opponent: each for row in self.choices if row.team == team for each in row.matchups
        }
        for plan in (each for each in self.plans if each.team == team):
            yield plan, theirs[plan.opponent], matchups[plan.opponent]

    @property
    def planned(self) -> list[str]:
        return [*dict.fromkeys(plan.team for plan in self.plans)]


class Preparation(Result[PreparationRecord]):
    """What `prepare` found."""

    @property
    def choices(self) -> pd.DataFrame:
        """Your Teams, the best first. The order is from other battles than `strength` is.

        `share` is the mix to bring if they prepare for you too.
        """
        return table_of(self._record.choices, TeamChoiceRow).drop(columns=["matchups", "leads"])

    @property
    def their_teams(self) -> pd.DataFrame:
        """With the chance that each is brought."""
        return table_of(self._record.their_teams, RivalRow)

    @property
    def matchups(self) -> pd.DataFrame:
        """A row for each of your Teams and each of theirs."""
        rows = (({"team": row.team}, each) for row in self._record.choices for each in row.matchups)
        return frame(rows, ["team", *RivalMatchupRow.model_fields])

    @property
    def plans(self) -> pd.DataFrame:
        """The answers, for each Team that was planned for and each of theirs."""
        return table_of(self._record.plans, PlanRow).drop(columns=["findings", "telling"])

    @property
    def findings(self) -> pd.DataFrame:
        """The effect of every Pokémon on every question of those plans, with its interval."""
        rows = (
            ({"team": plan.team, "opponent": plan.opponent}, each)
            for plan in self._record.plans
            for each in plan.findings
        )
        return frame(rows, ["team", "opponent", *FindingRow.model_fields])

    def __repr__(self) -> str:
        ranked = self.choices.to_string(index=False, float_format="{:.3f}".format)
        return "\n".join([f"{self._record.heading}.", ranked, *self._remarks()])
