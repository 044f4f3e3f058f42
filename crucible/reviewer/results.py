"""A review: its file's fields, and its tables."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, TypeVar, get_args

import pandas as pd
from pydantic import PositiveInt, model_validator

from crucible.models.menu import SWITCH_TO
from crucible.replays.game import Ending
from crucible.results.records import Record, Row, ShownSetRow, SkippedRow
from crucible.results.result import Result, frame, table_of
from crucible.stats.sequential import PLAIN_Z

Side = Literal["p1", "p2"]
SIDES: tuple[Side, ...] = get_args(Side)
Asked = Literal["turn", "replacement", "baton pass"]
Grade = Literal["best", "good", "inaccuracy", "mistake", "blunder"]
GRADES: tuple[Grade, ...] = get_args(Grade)
LuckKind = Literal["critical hits", "misses", "rolls", "sleep", "side effects", "lost turns"]
LUCK_KINDS: tuple[LuckKind, ...] = get_args(LuckKind)

_WORTH_TELLING = 0.03  # A piece of luck.


def margin(error: float) -> str:
    """The 95% margin of a standard error, in points."""
    return f"±{100 * PLAIN_Z * error:.1f}"


class PerGameRow(Row):
    game: str = ""  # Its name. A worker does not know it.


_PerGameRow = TypeVar("_PerGameRow", bound=PerGameRow)


class GameRow(PerGameRow):
    players: tuple[str, str]
    side: Side | None  # Whose game it is.
    team: str | None  # The name of their paste.
    winner: Side | None
    ending: Ending
    turns: PositiveInt
    log: str

    def curve(self, turns: Iterable["TurnRow"]) -> dict[int, float]:
        """Player 1's chance by turn, and then their score if it was played out."""
        chances = {row.turn: row.win_chance for row in turns if row.game == self.game}
        score = float(self.winner == "p1") if self.winner else 0.5
        return chances | ({self.turns + 1: score} if self.ending == "played" else {})


class TurnRow(PerGameRow):
    turn: int
    win_chance: float
    error: float


class OptionRow(Row):
    option: str
    win_chance: float
    error: float
    guessed: bool


class ReplyRow(Row):
    reply: str
    share: float


class DecisionRow(PerGameRow):
    turn: int
    side: Side
    asked: Asked
    pokemon: str
    facing: str
    chosen: str
    best: str
    loss: float
    loss_error: float
    grade: Grade
    reason: str
    fault: str
    options: list[OptionRow]
    replies: list[ReplyRow]


class TurningPointRow(PerGameRow):
    """Its figures are player 1's."""

    turn: int
    before: float
    after: float
    luck: float
    text: str


class LuckRow(PerGameRow):
    """`side` is whose Pokémon the dice were rolled for, and whose `gain` it is."""

    turn: int
    side: Side
    kind: LuckKind
    gain: float
    error: float
    text: str


class SeenTeamRow(PerGameRow):
    """Of a side whose paste was not given."""

    side: Side
    pokemon: list[ShownSetRow]
    unseen: list[str]  # Guesses.
    paste: str


class HabitRow(Row):
    player: str
    fault: str
    choices: int
    games: int
    total_loss: float
    worst_game: str
    worst_turn: int


class ReviewRecord(Record):
    kind: Literal["review"]
    format: str
    judge: str
    steps: int
    winner: Side | None
    turning_points: list[TurningPointRow]
    habits: list[HabitRow]
    errors: list[SkippedRow]
    turns: list[TurnRow]
    decisions: list[DecisionRow]
    luck: list[LuckRow]
    teams: list[SeenTeamRow]
    games: list[GameRow]

    @model_validator(mode="after")
    def _each_game_has_turns(self) -> Self:
        if not self.games or {row.game for row in self.games} != {row.game for row in self.turns}:
            raise ValueError("its games are not those that its turns are of")
        return self

    def problems(self) -> dict[str, list[str]]:
        return {row.file: [row.reason] for row in self.errors}

    def reviews(self) -> list["GameReview"]:
        return [GameReview(self, game) for game in self.games]


@dataclass(frozen=True)
class GameReview:
    """One game's rows, as the terminal and the page tell them: from the side of `player`."""

    record: ReviewRecord
    game: GameRow

    def rows(self, rows: list[_PerGameRow]) -> list[_PerGameRow]:
        return [row for row in rows if row.game == self.game.game]

    @property
    def side(self) -> Side:
        return self.game.side or "p1"

    @property
    def player(self) -> str:
        return self.name(self.side)

    def name(self, side: Side) -> str:
        return self.game.players[SIDES.index(side)]

    def own(self, chance: float) -> float:
        """From player 1's."""
        return chance if self.side == "p1" else 1 - chance

    @property
    def outcome(self) -> str:
        game, turns = self.game, f"{self.game.turns} turn{'s' * (self.game.turns != 1)}"
        if game.winner is None:
            how = "was cut off after" if game.ending == "cut off" else "was a tie, in"
            return f"{' against '.join(game.players)} {how} {turns}"
        loser = self.name(SIDES[game.winner == "p1"])
        how = {
            "played": f"in {turns}",
            "forfeit": f"by forfeit or timer, after {turns}",
            "cut off": f"(reviewed up to turn {game.turns})",
        }[game.ending]
        if game.side not in (None, game.winner):
            return f"{loser} lost to {self.name(game.winner)} {how}"
        return f"{self.name(game.winner)} beat {loser} {how}"

    @cached_property
    def chances(self) -> dict[int, float]:
        return {row.turn: self.own(row.win_chance) for row in self.rows(self.record.turns)}

    @cached_property
    def curve(self) -> dict[int, float]:
        """Those, and the result if it was played out."""
        return {turn: self.own(each) for turn, each in self.game.curve(self.record.turns).items()}

    @property
    def turning_points(self) -> list[TurningPointRow]:
        return self.rows(self.record.turning_points)

    @cached_property
    def decisions(self) -> list[DecisionRow]:
        return self.rows(self.record.decisions)

    @property
    def mistakes(self) -> list[DecisionRow]:
        return [row for row in self.decisions if row.grade in ("mistake", "blunder")]

    @property
    def grades(self) -> dict[Side, Counter[Grade]]:
        counts = {
            side: Counter(row.grade for row in self.decisions if row.side == side) for side in SIDES
        }
        return {side: count for side, count in counts.items() if count}

    def describe(self, row: DecisionRow) -> str:
        player = self.name(row.side)
        if row.asked != "turn":
            return f"{player} sent in {row.chosen.removeprefix(SWITCH_TO)}, against {row.facing}."
        if row.chosen.startswith(SWITCH_TO):
            entering = row.chosen.removeprefix(SWITCH_TO)
            return f"{player} switched {row.pokemon} to {entering}, against {row.facing}."
        return f"{player}'s {row.pokemon} used {row.chosen}, against {row.facing}."

    def why(self, point: TurningPointRow) -> str:
        """What of a swing was luck, and what was a choice."""
        causes = [
            f"{self.name(row.side)}'s {row.chosen.replace('Switch', 'switch')} was a {row.grade}."
            for row in self.mistakes
            if row.turn == point.turn and (row.side == "p1") == (point.after < point.before)
        ]
        if abs(point.luck) >= _WORTH_TELLING:
            favoured = self.name(SIDES[point.luck < 0])
            causes.append(f"The dice gave {favoured} {100 * abs(point.luck):.0f} points.")
        return " ".join(causes)

    def luck(self, side: Side, kind: LuckKind | None = None) -> float:
        rows = self.rows(self.record.luck)
        return sum(row.gain for row in rows if row.side == side and kind in (None, row.kind))

    @property
    def luck_in_words(self) -> str:
        net = self.luck("p1") - self.luck("p2")
        error = math.hypot(*(row.error for row in self.rows(self.record.luck)))
        favoured = self.name(SIDES[net < 0])
        return f"On balance, the dice gave {favoured} {100 * abs(net):.1f} {margin(error)} points."

    @cached_property
    def strokes_of_luck(self) -> list[LuckRow]:
        return [row for row in self.rows(self.record.luck) if abs(row.gain) >= _WORTH_TELLING]

    @property
    def teams(self) -> list[SeenTeamRow]:
        """The foe's first."""
        return sorted(self.rows(self.record.teams), key=lambda row: row.side == self.game.side)


class Review(Result[ReviewRecord]):
    """What `review` found. Each table but `habits` has a column `game`."""

    @property
    def winner(self) -> Side | None:
        """None after a tie or a log that is cut off, and for a review of several games."""
        return self._record.winner

    @property
    def games(self) -> pd.DataFrame:
        return table_of(self._record.games, GameRow).drop(columns="log")

    @property
    def turns(self) -> pd.DataFrame:
        """Player 1's chance of winning as each turn begins, with its standard error."""
        return table_of(self._record.turns, TurnRow)

    @property
    def turning_points(self) -> pd.DataFrame:
        return table_of(self._record.turning_points, TurningPointRow)

    @property
    def decisions(self) -> pd.DataFrame:
        """A row for each choice that was graded. `loss` is in chance of winning, from 0 to 1."""
        return table_of(self._record.decisions, DecisionRow).drop(columns=["options", "replies"])

    @property
    def options(self) -> pd.DataFrame:
        """Every option of each of those, with the chooser's chance of winning after it."""
        labels = ("game", "turn", "side", "asked")
        rows = (
            ({label: getattr(row, label) for label in labels}, option)
            for row in self._record.decisions
            for option in row.options
        )
        return frame(rows, [*labels, *OptionRow.model_fields])

    @property
    def luck(self) -> pd.DataFrame:
        """A row for each roll of the dice, with what it gave to the side that it was rolled for."""
        return table_of(self._record.luck, LuckRow)

    @property
    def teams(self) -> pd.DataFrame:
        """The paste of each side whose own was not given."""
        return table_of(self._record.teams, SeenTeamRow).drop(columns="pokemon")

    @property
    def pokemon(self) -> pd.DataFrame:
        """What was seen of each member of those, and what was inferred."""
        rows = (
            ({"game": row.game, "side": row.side}, each)
            for row in self._record.teams
            for each in row.pokemon
        )
        return frame(rows, ["game", "side", *ShownSetRow.model_fields])

    @property
    def habits(self) -> pd.DataFrame:
        """The kinds of fault that a player made in more than one of the games."""
        return table_of(self._record.habits, HabitRow)

    def __repr__(self) -> str:
        return "\n".join(
            line
            for each in self._record.reviews()
            for line in (
                f"{each.outcome}.",
                *(f"  Turn {row.turn}: {row.text}" for row in each.turning_points),
            )
        )
