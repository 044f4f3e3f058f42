"""What a review's file holds. See docs/results.md."""

from collections.abc import Iterable
from typing import Literal, Self, TypeVar, get_args

from pydantic import Field, model_validator

from crucible.claims.claim import Claim, Fact
from crucible.replays.game import Ending
from crucible.results.records import (
    Count,
    Gain,
    Interval,
    Number,
    PositiveCount,
    Rate,
    Record,
    Row,
    ShownSetRow,
    SkippedRow,
)

Side = Literal["p1", "p2"]
SIDES: tuple[Side, ...] = get_args(Side)
Asked = Literal["turn", "replacement", "baton pass"]
Grade = Literal["best", "good", "inaccuracy", "mistake", "blunder"]
GRADES: tuple[Grade, ...] = get_args(Grade)
LuckKind = Literal["critical hits", "misses", "rolls", "sleep", "side effects", "lost turns"]
LUCK_KINDS: tuple[LuckKind, ...] = get_args(LuckKind)
Grouping = Literal["all", "team", "lead", "foe"]

WORTH_TELLING = 0.03  # A piece of luck.
BIG = 0.1  # A swing, or what a stretch loses.
DECIDED = 0.85  # A game is, once a side's chance stays above this.


class Stood(Fact):
    """How a Pokémon or its side stood, before a line of the log. The first line is 0."""

    kind: str = "stood"
    line: Count
    side: Side
    species: str
    state: dict[str, int | str]  # Such as {"hp": 46}, {"status": "par"} or {"atk": 2}.


class Happened(Fact):
    """What the log shows of a Pokémon, or with no species of its side, over some turns."""

    kind: str = "happened"
    turn: Count
    last_turn: Count
    side: Side
    species: str = ""
    what: str
    name: str = ""  # Of the move or the status.
    target: str = ""
    item: str = ""  # That the move stole, knocked off or gave.
    amount: int = 1  # Of HP or turns. For a roll of the dice, 0 means that it did not happen.


class PerGameRow(Row):
    game: str = ""  # Its name. A worker does not know it.


RowT = TypeVar("RowT", bound=PerGameRow)


class GameRow(PerGameRow):
    players: tuple[str, str]
    side: Side | None  # Whose game it is.
    team: str | None  # The name of their paste.
    paste: str | None = None  # Earlier releases did not keep it.
    winner: Side | None
    ending: Ending
    turns: PositiveCount
    decided: Count | None = None  # The turn from which one side stayed far ahead.
    appeared: tuple[list[str], list[str]] = ([], [])  # Each side's species, the lead first.
    log: str

    def curve(self, turns: Iterable["TurnRow"]) -> dict[int, float]:
        """Player 1's chance by turn, and then their score if it was played out."""
        chances = {row.turn: row.win_chance for row in turns if row.game == self.game}
        score = float(self.winner == "p1") if self.winner else 0.5
        return chances | ({self.turns + 1: score} if self.ending == "played" else {})


class TurnRow(PerGameRow):
    turn: Count
    win_chance: Rate
    error: Number


class OptionRow(Row):
    option: str
    win_chance: Rate
    error: Number
    guessed: bool


class ReplyRow(Row):
    reply: str
    share: Rate


class DecisionRow(PerGameRow):
    turn: Count
    side: Side
    asked: Asked
    pokemon: str
    facing: str  # Empty if that had fainted too.
    met: str = ""  # The foe that switched in on the move that was chosen.
    chosen: str
    best: str
    loss: Rate
    loss_error: Number
    grade: Grade
    reason: str
    fault: str
    claims: list[Claim] = Field(default_factory=list)  # For `best`, even after a small loss.
    options: list[OptionRow]
    replies: list[ReplyRow]


class TurningPointRow(PerGameRow):
    """Its figures are player 1's."""

    turn: Count
    before: Rate
    after: Rate
    luck: Number
    text: str
    causes: list[Claim] = Field(default_factory=list)


class PlayRow(PerGameRow):
    """What took some turns to tell, such as a trap, a freeze or a sweep. `side` gained by it."""

    turn: Count
    last_turn: Count
    side: Side
    text: str
    claim: Claim


class StretchRow(PerGameRow):
    """Turns over which a side lost ground with no one fault. Its figures are that side's."""

    turn: Count
    last_turn: Count
    side: Side
    before: Rate
    after: Rate
    luck: Number
    loss: Number  # Of all its choices.
    causes: list[Claim]


class LuckRow(PerGameRow):
    """`side` is whose Pokémon the dice were rolled for, and whose `gain` it is."""

    turn: Count
    side: Side
    kind: LuckKind
    gain: Gain
    error: Number
    after: Rate | None = None  # That side's chance, once the roll was known.
    text: str
    fact: Happened | None = None  # If its gain is large enough to tell.

    @property
    def is_worth_telling(self) -> bool:
        """Never a roll that was only high or low, since that goes by guessed stats."""
        return abs(self.gain) >= WORTH_TELLING and not (self.fact and self.fact.what == "dealt")


class SeenTeamRow(PerGameRow):
    """Of a side whose paste was not given."""

    side: Side
    pokemon: list[ShownSetRow]
    unseen: list[str]  # Guesses.
    paste: str


class HabitRow(Row):
    player: str
    fault: str
    choices: Count
    games: Count
    total_loss: Number
    worst_game: str
    worst_turn: Count


class WinRateRow(Interval, of="win_rate"):
    """A player's finished games: all, or those with a Team or a lead, or against a foe."""

    player: str
    by: Grouping
    name: str
    games: PositiveCount
    wins: Number  # A tie is half.
    win_rate: Rate
    luck: Number  # What the dice gave them in the mean game.
    without_luck: Rate
    without_luck_low: Rate
    without_luck_high: Rate


class ReviewRecord(Record):
    kind: Literal["review"]
    format: str
    judge: str
    steps: int
    winner: Side | None
    turning_points: list[TurningPointRow]
    swings: list[TurningPointRow] = Field(default_factory=list)  # The other big ones.
    plays: list[PlayRow] = Field(default_factory=list)
    stretches: list[StretchRow] = Field(default_factory=list)
    win_rates: list[WinRateRow] = Field(default_factory=list)
    habits: list[HabitRow]
    errors: list[SkippedRow]
    turns: list[TurnRow]
    decisions: list[DecisionRow]
    luck: list[LuckRow]
    teams: list[SeenTeamRow]
    games: list[GameRow]

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        if not self.games or {row.game for row in self.games} != {row.game for row in self.turns}:
            raise ValueError("its games are not those that its turns are of")
        if {row.worst_game for row in self.habits} - {row.game for row in self.games}:
            raise ValueError("it refers to a game that it does not hold")
        return self

    def problems(self) -> dict[str, list[str]]:
        return {row.file: [row.reason] for row in self.errors}
