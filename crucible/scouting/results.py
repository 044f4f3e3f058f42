"""The result of `scout`: its file's fields, its tables, and its outline."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, Self

from pydantic import Field, model_validator

from crucible.results import limits
from crucible.results.battles import OpponentRow, seen_team
from crucible.results.charts import Chart, Line
from crucible.results.outline import (
    Bar,
    Bullets,
    Fold,
    Link,
    Outline,
    Parts,
    Section,
    Small,
    Table,
    Tile,
    Tiles,
    Words,
    aside,
    at_most,
    in_html,
    off_page,
    on_page,
)
from crucible.results.records import (
    Count,
    Number,
    PositiveCount,
    Rate,
    Record,
    Row,
    ShownSetRow,
    SkippedRow,
)
from crucible.results.result import Frame, Result, Stored
from crucible.results.wording import worded
from crucible.results.words import counted, whole_percent
from crucible.stats.rates import wilson
from crucible.util.text import listed

HALF_LIFE = 90  # Days. A game that much older than the latest counts half.

Habit = Literal["lead", "species", "archetype"]

_HABITS: dict[Habit, str] = {"lead": "Lead", "archetype": "Archetype", "species": "Pokémon"}
_LEADS_NAMED = 3
_MOST_TEAMS = 8  # That a summary tells in full.
_MOST_HABITS = 6  # Of each sort, in a summary.


class ScoutedGameRow(Row):
    game: str
    team: str
    account: str
    opponent: str
    date: str | None
    result: Literal["win", "loss", "tie", "unknown"]
    lead: str
    weight: Number
    doubtful: bool  # It may be of another Team, so nothing in it is listed as seen.


class ScoutedVariantRow(Row):
    """The same six, with some sets changed."""

    games: list[str]
    share: Rate
    differences: list[str]  # What it showed that not every Variant has.
    paste: str


class OddsRow(Row):
    """The chance that a Pokémon has a move or an item."""

    species: str
    name: str
    chance: Rate


class ScoutedTeamRow(Row):
    team: str
    species: list[str]
    games: PositiveCount
    wins: Count
    losses: Count
    first: str | None
    last: str | None
    share: Rate
    archetype: str
    pokemon: list[ShownSetRow]
    unseen: list[str]  # Guesses.
    paste: str
    variants: list[ScoutedVariantRow] = Field(default_factory=list)  # None, if it never changed.
    odds: list[OddsRow] = Field(default_factory=list)

    @property
    def record(self) -> str:
        """Such as "3 games, 2 won and 1 lost, 2026-01-31 to 2026-03-02"."""
        dates = " to ".join(dict.fromkeys(filter(None, (self.first, self.last))))
        games = counted(self.games, "game")
        return ", ".join(filter(None, (games, f"{self.wins} won and {self.losses} lost", dates)))


class PlayerHabitRow(Row):
    habit: Habit
    name: str
    games: Count
    share: Rate
    field_share: Rate


class CompletionRow(OpponentRow):
    completes: str
    weight: float = Field(gt=0)


class ScoutingRecord(Record):
    kind: Literal["scouting"]
    format: str
    players: list[str] = Field(min_length=1)
    new_team: Rate
    other_formats: dict[str, int]
    other_players: Count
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

    def habits_of(self, habit: Habit) -> list[PlayerHabitRow]:
        return [row for row in self.habits if row.habit == habit]


def day_text(day: date | None) -> str | None:
    return day.isoformat() if day else None


class Scouting(Result[ScoutingRecord]):
    """What `scout` found. It can be given wherever a Gauntlet can."""

    new_team = Stored[float]("The chance that the player's next Team is none of these.")
    teams = Frame(
        "The most used first. `species` were seen, and `paste` is the likeliest legal Team.",
        without=["pokemon", "variants", "odds"],
    )
    pokemon = Frame(
        "What was seen of each member of the `teams`, and what was inferred.",
        "teams.pokemon",
        labels=["team"],
    )
    games = Frame("Each game, with the Team that it was put with. The newest come first.")
    habits = Frame("The player's leads, species and Archetypes, beside the field's.")
    completions = Frame("The Teams that it stands for as a Gauntlet.", "opponents")

    def _outline(self) -> Outline:
        record = self._record
        player, *others = record.players
        also = f" (also {listed(others)})" if others else ""
        teams, games = counted(len(record.teams), "Team"), counted(len(record.games), "game")
        title = f"{player}{also}: {teams} in {games}"
        return Outline(
            title=title,
            heading=f"{title}.",
            answer=Tiles([*_tiles(record)]),
            detail=_detail(record),
            method=_METHOD,
            facts={
                "Accounts": ", ".join(record.players),
                worded("As a Gauntlet", in_the_app="Played as"): counted(
                    len(record.opponents), "completion"
                ),
            },
            left_out="file",
            repeats_notes=True,
        )

    def _plotted(self) -> Chart:
        games, lines = max(len(self._record.games), 1), []
        for row in self._record.teams:
            found = wilson(min(row.games / games, 1), games)
            lines.append(Line(row.team, found.rate, found.low, found.high, row.games))
        return Chart("Team", "Share of games", lines, counted="Games")


def _lead_tile(leads: Sequence[PlayerHabitRow]) -> Tile:
    """A lead is usual if it began several games, and most of the recent ones."""
    first = leads[0]
    if first.games > 1 and first.share > 0.5:
        shares = f"{first.share:.0%} of late, and {first.field_share:.0%} in the field"
        return Tile("Their usual lead", first.name, shares)
    if not leads[1:]:
        return Tile("Their lead", first.name, "in their one game")
    likeliest = listed([f"{row.name} {row.share:.0%}" for row in leads[:_LEADS_NAMED]])
    return Tile("Their leads", f"{len(leads)} different", f"{likeliest} of late")


def _tiles(record: ScoutingRecord) -> Iterator[Tile]:
    if leads := record.habits_of("lead"):
        yield _lead_tile(leads)
    wins, losses = sum(row.wins for row in record.teams), sum(row.losses for row in record.teams)
    yield Tile("Their record", f"{wins}\N{EN DASH}{losses}", "won and lost, in these games")
    yield Tile("The chance of a new Team", whole_percent(record.new_team), "in their next game")


def _detail(record: ScoutingRecord) -> Iterator[Parts]:
    of_late = aside('"Of late" is the share of their games, with recent ones counting more.')
    yield in_html(Section("Their Teams", [of_late, _teams(record)]))
    folds = [
        Fold(
            f"{row.team}, {row.archetype}: {row.record}",
            _team(record, row, in_full=place <= _MOST_TEAMS),
            anchor=f"team-{place}",
            beside=Small(", ".join(row.species)),
            is_open=place == 1,
        )
        for place, row in enumerate(record.teams, 1)
    ]
    yield Section("Team by Team", at_most(limits.CHARTED, folds, "Teams"))
    yield Section("Habits", (_habits(record, habit) for habit in _HABITS))
    chance = f"The chance that their next Team is a new one is about {record.new_team:.0%}."
    yield off_page(Section("", chance))


def _teams(record: ScoutingRecord) -> Table:
    rows: list[list[Words]] = [
        [
            [Link(row.team, f"team-{place}"), Small(row.archetype)],
            ", ".join(row.species),
            *(str(row.games), str(row.wins), whole_percent(row.share)),
        ]
        for place, row in enumerate(record.teams, 1)
    ]
    columns = ["Team", "Seen", "Games", "Won", "Of late"]
    return Table(columns, rows, words=["Seen"], most=limits.CHARTED)


def _team(record: ScoutingRecord, row: ScoutedTeamRow, *, in_full: bool) -> Iterator[Parts]:
    seen = seen_team(row.pokemon, row.unseen, row.paste)
    yield seen if in_full else [on_page(seen), off_page(", ".join(row.species))]
    if row.variants and in_full:
        yield aside("Its sets have changed, and all that any game showed is listed as seen.")
        yield Bullets(
            [
                f"In {listed(each.games)}: {'; '.join(each.differences) or 'another spread'}."
                for each in row.variants
            ]
        )
    doubt = Small("It may be of another Team")
    games: list[list[Words]] = [
        [
            [game.game, doubt if game.doubtful else ""],
            *(game.date, game.opponent, game.lead, game.result.capitalize()),
        ]
        for game in record.games
        if game.team == row.team
    ]
    columns = ["Game", "Date", "Opponent", "Lead", "Result"]
    yield on_page(Table(columns, games, words=columns))


def _habits(record: ScoutingRecord, habit: Habit) -> Table | None:
    rows: list[list[Words]] = [
        [
            row.name,
            str(row.games),
            [whole_percent(row.share), Bar(row.share)],
            [whole_percent(row.field_share), Bar(row.field_share, tone="level")],
        ]
        for row in record.habits_of(habit)
    ]
    columns = [_HABITS[habit], "Games", "Of late", "The field"]
    return Table(columns, rows, has_bars=True, most=limits.FOES, few=_MOST_HABITS) if rows else None


_METHOD = [
    "Games are put together when one Team explains them better than two would. The same six "
    "with a changed move or item are one Team, with variants. A game that "
    "shows very little, or that fits two Teams, counts for the likelier, and nothing from it is "
    "listed as seen.",
    "What no game showed is guessed from the sets and partners that people play, and from the "
    "damage that was done. An Archetype is that of the likeliest paste. A Pokémon counts in their "
    "habits only on Teams where it was seen.",
    f"A game counts half for each {HALF_LIFE} days that it is older than their latest. The chance "
    "of a new Team comes from how many Teams they brought only once, and from how often "
    "other players bring a new one.",
]
