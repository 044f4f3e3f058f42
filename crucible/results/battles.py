"""What the results of battles share: their Teams, their failures, and a row for each battle."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import pandas as pd
from pydantic import model_validator

from crucible.arena.battle import BattleSettings, Ending, Outcome, ScheduledBattle
from crucible.dex.team import Team
from crucible.protocol.replay import showdown_page
from crucible.results.outline import Card, Cards, Parts, Paste, aside, on_page
from crucible.results.records import Columns, Count, Rate, Record, Row, ShownSetRow, stamp
from crucible.results.result import Result, Stored
from crucible.results.wording import pilot_called
from crucible.showdown.install import SHOWDOWN_VERSION
from crucible.teams import Opponent, Refusal
from crucible.util.files import write_atomically
from crucible.util.text import listed


class ErrorRow(Row):
    team: str
    problems: list[str]


class TeamRow(Row):
    team: str
    paste: str


class OpponentRow(TeamRow):
    archetype: str
    weight: float


class IncidentRow(Row):
    """A battle that failed or was forfeited. `battle` is its row in `per_battle`."""

    battle: Count
    reason: str


class BattleColumns(Columns):
    """A row for each battle, from the side of `team`. Teams are places in the record's lists."""

    team: list[Count]
    opponent: list[Count]
    side: list[Literal[1, 2]]
    score: list[Rate | None]
    turns: list[Count]
    ending: list[Ending]


class TeamsRecord(Record):
    """Of battles that were played."""

    showdown_version: str
    format: str
    turn_cap: int
    turns: Count
    errors: list[ErrorRow]
    teams: list[TeamRow]

    def problems(self) -> dict[str, list[str]]:
        return {row.team: list(row.problems) for row in self.errors}

    def pastes(self) -> dict[str, str]:
        return {row.team: row.paste for row in self.teams}


class BattlesRecord(TeamsRecord):
    arena: str
    capped: Count
    failed: list[IncidentRow]
    per_battle: BattleColumns

    def is_clean(self) -> bool:
        return not self.errors and not self.failed

    def failures(self) -> list[tuple[str, int]]:
        return reasons(self.failed)

    def lengths(self) -> list[int]:
        """The turns of each finished battle, the shortest first."""
        pairs = zip(self.per_battle.turns, self.per_battle.score, strict=True)
        return sorted(turns for turns, score in pairs if score is not None)

    def opposing_teams(self) -> Sequence[TeamRow]:
        """What `per_battle.opponent` gives places in."""
        return self.teams

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        columns = self.per_battle
        references = [
            (columns.team, len(self.teams)),
            (columns.opponent, len(self.opposing_teams())),
            ([row.battle for row in self.incidents()], len(columns.team)),
        ]
        if any(not 0 <= place < count for places, count in references for place in places):
            raise ValueError("it refers to a Team or battle that it does not hold")
        return self

    def incidents(self) -> list[IncidentRow]:
        return self.failed


def header(format: str, turn_cap: int, seed: str, teams: Sequence[Team]) -> dict[str, Any]:
    """The fields of `TeamsRecord` that say what was to be played, and with what."""
    return stamp(seed) | {
        "showdown_version": SHOWDOWN_VERSION,
        "format": format,
        "turn_cap": turn_cap,
        "teams": [TeamRow(team=team.name, paste=team.paste) for team in teams],
    }


def shared_fields(
    settings: BattleSettings,
    seed: str,
    teams: Sequence[Team],
    opponents: Sequence[Team],
    battles: Sequence[ScheduledBattle],
    outcomes: Sequence[Outcome],
) -> dict[str, Any]:
    """The fields of `BattlesRecord` that say what was played, and how it went."""
    ours = {team.name: place for place, team in enumerate(teams)}
    theirs = {team.name: place for place, team in enumerate(opponents)}
    failed = incident_rows(outcomes, Ending.FAILED)
    undisturbed = not failed and all(outcome.ending is not Ending.TIMEOUT for outcome in outcomes)
    return header(settings.format, settings.turn_cap, seed, teams) | {
        "arena": settings.arena,
        "reproducible": undisturbed and not any(pilot.is_foreign for pilot in settings.pilots),
        "turns": sum(outcome.turns for outcome in outcomes),
        "capped": sum(outcome.ending is Ending.TURN_CAP for outcome in outcomes),
        "failed": failed,
        "per_battle": BattleColumns(
            team=[ours[battle.teams[0].name] for battle in battles],
            opponent=[theirs[battle.teams[1].name] for battle in battles],
            side=[2 if battle.swapped else 1 for battle in battles],
            score=[outcome.score for outcome in outcomes],
            turns=[outcome.turns for outcome in outcomes],
            ending=[outcome.ending for outcome in outcomes],
        ),
    }


def incident_rows(outcomes: Sequence[Outcome], *endings: Ending) -> list[IncidentRow]:
    return [
        IncidentRow(battle=place, reason=outcome.reason)
        for place, outcome in enumerate(outcomes)
        if outcome.ending in endings
    ]


def error_rows(refusals: Iterable[Refusal]) -> list[ErrorRow]:
    return [ErrorRow(team=each.team, problems=list(each.problems)) for each in refusals]


def opponent_rows(opponents: Iterable[Opponent]) -> list[OpponentRow]:
    return [
        OpponentRow(
            team=each.team.name, paste=each.team.paste, archetype=each.archetype, weight=each.weight
        )
        for each in opponents
    ]


BattlesRecordT = TypeVar("BattlesRecordT", bound=BattlesRecord)


class BattlesResult(Result[BattlesRecordT]):
    arena = Stored[str]('"showdown" or "engine".')

    @property
    def battles(self) -> pd.DataFrame:
        """A row for each battle, from the side of `team`. A failed one has no `score`."""
        record, columns = self._record, self._record.per_battle
        return pd.DataFrame(
            {
                "team": [record.teams[place].team for place in columns.team],
                "opponent": [record.opposing_teams()[place].team for place in columns.opponent],
                "side": pd.Series(columns.side, dtype="int64"),
                "score": pd.Series(columns.score, dtype="float64"),
                "turns": pd.Series(columns.turns, dtype="int64"),
                "ending": [ending.value for ending in columns.ending],
            }
        )

    @property
    def failed(self) -> pd.DataFrame:
        """The rows of `battles` that could not be finished, with the reason."""
        return self._incidents(self._record.failed)

    def _incidents(self, rows: Sequence[IncidentRow]) -> pd.DataFrame:
        chosen = self.battles.iloc[[row.battle for row in rows]]
        return chosen.assign(reason=[row.reason for row in rows])


def pilot_name(name: str, version: int | None) -> str:
    return pilot_called(f"{name.removesuffix(f'-v{version}')} v{version}" if version else name)


def reasons(incidents: Iterable[IncidentRow]) -> list[tuple[str, int]]:
    """Each with its count of battles, the commonest first."""
    return Counter(row.reason for row in incidents).most_common()


def length_facts(record: BattlesRecord) -> dict[str, str]:
    turns = record.lengths()
    facts = {"Battles finished": f"{len(turns):,}"}
    if turns:
        median = turns[len(turns) // 2]
        facts["Battle length"] = f"{turns[0]} to {turns[-1]} turns, median {median}"
    return facts


def capped_text(record: BattlesRecord) -> str:
    return (
        f"Tied at the cap of {record.turn_cap} turns: {record.capped:,}." if record.capped else ""
    )


def seen_team(pokemon: Sequence[ShownSetRow], unseen: Sequence[str], paste: str) -> Iterator[Parts]:
    """A Team from replays, with what was seen apart from what was inferred."""
    yield Cards(
        [
            Card(each.species, ", ".join(each.seen) or "no more seen", "Inferred", each.inferred)
            for each in pokemon
        ]
    )
    if unseen:
        yield aside(f"Never seen, and guessed: {listed([*unseen])}.")
    yield on_page(Paste(paste, "As a paste, with the likeliest sets"))


def save_replay(path: Path, log: str, names: tuple[str, str]) -> None:
    """`log` calls the players "p1" and "p2". The page calls them `names`."""
    from crucible.report.rendering import replay_page

    is_gen3_singles = {"|gen|3", "|gametype|singles"} <= {*log.split("\n")}
    write_atomically(path, (replay_page if is_gen3_singles else showdown_page)(log, names))
