"""A scouting result: its file's fields, and its tables."""

from datetime import date
from typing import Literal, Self

import pandas as pd
from pydantic import Field, PositiveInt, model_validator

from crucible.results.battles import OpponentRow
from crucible.results.records import Record, Row, ShownSetRow, SkippedRow
from crucible.results.result import Result, frame, table_of
from crucible.util.text import listed

HALF_LIFE = 90  # Days. A game that much older than the latest counts half.

Habit = Literal["lead", "species", "archetype"]
HABITS: dict[Habit, str] = {"lead": "Lead", "archetype": "Archetype", "species": "Pokémon"}


class ScoutedGameRow(Row):
    game: str
    team: str
    account: str
    opponent: str
    date: str | None
    result: Literal["win", "loss", "tie", "unknown"]
    lead: str
    weight: float
    doubtful: bool  # It may be of another Team, so nothing in it is listed as seen.


class ScoutedTeamRow(Row):
    team: str
    species: list[str]
    games: PositiveInt
    wins: int
    losses: int
    first: str | None
    last: str | None
    share: float
    archetype: str
    pokemon: list[ShownSetRow]
    unseen: list[str]  # Guesses.
    paste: str

    @property
    def record(self) -> str:
        """Such as "3 games, 2 won and 1 lost, 2026-01-31 to 2026-03-02"."""
        dates = " to ".join(dict.fromkeys(filter(None, (self.first, self.last))))
        games = f"{self.games} game{'s' * (self.games > 1)}"
        return ", ".join(filter(None, (games, f"{self.wins} won and {self.losses} lost", dates)))


class PlayerHabitRow(Row):
    habit: Habit
    name: str
    games: int
    share: float
    field_share: float


class CompletionRow(OpponentRow):
    completes: str
    weight: float = Field(gt=0)


class ScoutingRecord(Record):
    kind: Literal["scouting"]
    format: str
    players: list[str] = Field(min_length=1)
    new_team: float = Field(ge=0, le=1)
    other_formats: dict[str, int]
    other_players: int
    habits: list[PlayerHabitRow]
    errors: list[SkippedRow]
    games: list[ScoutedGameRow]
    teams: list[ScoutedTeamRow] = Field(min_length=1)
    opponents: list[CompletionRow]

    @model_validator(mode="after")
    def _each_team_is_completed(self) -> Self:
        if {row.team for row in self.teams} != {row.completes for row in self.opponents}:
            raise ValueError("its Teams are not those that its completions are of")
        if {row.paste for row in self.teams} - {row.paste for row in self.opponents}:
            raise ValueError("a paste was edited, and would be ignored. Give it as a file instead")
        return self

    def problems(self) -> dict[str, list[str]]:
        return {row.file: [row.reason] for row in self.errors}

    @property
    def heading(self) -> str:
        teams, games = len(self.teams), len(self.games)
        player = self.players[0] + (
            f" (also {listed(self.players[1:])})" if self.players[1:] else ""
        )
        return f"{player}: {teams} Team{'s' * (teams > 1)} in {games} game{'s' * (games > 1)}"

    def habits_of(self, habit: Habit) -> list[PlayerHabitRow]:
        return [row for row in self.habits if row.habit == habit]


def day_text(day: date | None) -> str | None:
    return day.isoformat() if day else None


class Scouting(Result[ScoutingRecord]):
    """What `scout` found. It can be given wherever a Gauntlet can."""

    @property
    def teams(self) -> pd.DataFrame:
        """The most used first. `species` were seen, and `paste` is the likeliest legal Team."""
        return table_of(self._record.teams, ScoutedTeamRow).drop(columns="pokemon")

    @property
    def pokemon(self) -> pd.DataFrame:
        """What was seen of each member of those, and what was inferred."""
        rows = (({"team": row.team}, each) for row in self._record.teams for each in row.pokemon)
        return frame(rows, ["team", *ShownSetRow.model_fields])

    @property
    def games(self) -> pd.DataFrame:
        """Each game, with the Team that it was put with. The newest come first."""
        return table_of(self._record.games, ScoutedGameRow)

    @property
    def habits(self) -> pd.DataFrame:
        """The player's leads, species and Archetypes, beside the field's."""
        return table_of(self._record.habits, PlayerHabitRow)

    @property
    def completions(self) -> pd.DataFrame:
        """The Teams that it stands for as a Gauntlet."""
        return table_of(self._record.opponents, CompletionRow)

    @property
    def new_team(self) -> float:
        """The chance that the player's next Team is none of these."""
        return self._record.new_team

    def __repr__(self) -> str:
        rows = (
            f"  {row.team} ({row.record}): {', '.join(row.species)}" for row in self._record.teams
        )
        return "\n".join([self._record.heading, *rows])
