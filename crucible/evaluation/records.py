"""The result file, field by field. docs/results.md describes it."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from crucible.arena.battle import Ending, Outcome, ScheduledBattle, Terms
from crucible.dex.team import Team
from crucible.evaluation.evidence_records import EvidenceRow
from crucible.evaluation.rows import Row, Table
from crucible.showdown.install import SHOWDOWN_VERSION
from crucible.teams import Opponent, Refusal
from crucible.version import VERSION

FORMAT_VERSION = 1


class MatchupRow(Row):
    opponent: str
    archetype: str
    win_rate: float
    ci_low: float
    ci_high: float
    battles: int


class ArchetypeRow(Row):
    archetype: str
    win_rate: float
    ci_low: float
    ci_high: float
    battles: int


class StrengthRow(Row):
    team: str
    strength: float
    ci_low: float
    ci_high: float
    battles: int
    matchups: list[MatchupRow]
    archetypes: list[ArchetypeRow]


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

    battle: int
    reason: str


class DeciderRow(Row):
    """Over every Battle that was begun. Latency is in seconds, and None is unknown."""

    effort: str | None
    layout: int
    builds: list[str]
    decisions: int
    fallbacks: int
    fallback_share: float | None
    invalid_answers: int
    failed_requests: int
    last_failure: str | None
    cost: float | None
    unpriced_failures: int
    median_latency: float | None
    total_latency: float | None
    input_tokens: int | None
    output_tokens: int | None


class PilotRow(Row):
    pilot: str
    pilot_version: int | None
    invalid_choices: int
    crashes: int
    timeouts: int
    decider: DeciderRow | None = None


class Columns(Table):
    """A row for each battle, from the side of `team`. Teams are places in the record's lists."""

    team: list[int]
    opponent: list[int]
    side: list[Literal[1, 2]]
    score: list[float | None]
    turns: list[int]
    ending: list[Ending]


class DifferenceRow(Row):
    """Where the engine first parted from Showdown in one battle, counted from 1."""

    battle: int
    play: str
    turn: int
    what: str
    engine: str
    showdown: str
    log: list[str]
    pastes: list[str]


class Record(Row):
    format_version: Literal[1]
    kind: str
    crucible_version: str
    seed: str
    reproducible: bool
    notes: list[str]

    def problems(self) -> dict[str, list[str]]:
        """What was left out, by name, with the reasons."""
        raise NotImplementedError

    def is_empty(self) -> bool:
        return False

    def is_clean(self) -> bool:
        """Whether all that was asked for was done, and went well."""
        return not self.problems()


class TeamsRecord(Record):
    """Of battles that were played."""

    showdown_version: str
    format: str
    turn_cap: int
    turns: int
    errors: list[ErrorRow]
    teams: list[TeamRow]

    def problems(self) -> dict[str, list[str]]:
        return {row.team: list(row.problems) for row in self.errors}


class VerificationRecord(TeamsRecord):
    kind: Literal["verification"]
    play: str
    pilot_version: int
    generated: bool
    battles: int
    mismatches: int
    differences: list[DifferenceRow]

    def is_clean(self) -> bool:
        return not self.errors and not self.mismatches


class BattlesRecord(TeamsRecord):
    arena: str
    capped: int
    failed: list[IncidentRow]
    per_battle: Columns

    def is_clean(self) -> bool:
        return not self.errors and not self.failed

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


class EvaluationRecord(BattlesRecord):
    kind: Literal["evaluation"]
    mode: Literal["gauntlet", "round-robin"]
    gauntlet_version: str | None
    pilot: str
    pilot_version: int | None
    battles_per_pairing: int
    target_error: float | None
    invalid_choices: int
    strength: list[StrengthRow]
    opponents: list[OpponentRow]
    evidence: list[EvidenceRow] = Field(default_factory=list)

    def opposing_teams(self) -> Sequence[TeamRow]:
        return self.opponents if self.mode == "gauntlet" else self.teams

    def is_empty(self) -> bool:
        return not self.strength


class DuelRecord(BattlesRecord):
    kind: Literal["duel"]
    pilots: tuple[PilotRow, PilotRow]
    move_timeout: float | None
    win_rate: float | None
    ci_low: float | None
    ci_high: float | None
    battles: int
    forfeits: list[IncidentRow]
    max_cost: float | None = None
    stopped: str | None = None

    @model_validator(mode="after")
    def _figures_agree(self) -> Self:
        if len({each is None for each in (self.win_rate, self.ci_low, self.ci_high)}) > 1:
            raise ValueError("its win rate and its interval do not fit together")
        return self

    def is_clean(self) -> bool:
        return super().is_clean() and not self.stopped

    def incidents(self) -> list[IncidentRow]:
        return self.failed + self.forfeits


def stamp(seed: str) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "crucible_version": VERSION, "seed": seed}


def header(format: str, turn_cap: int, seed: str, teams: Sequence[Team]) -> dict[str, Any]:
    """The fields of `TeamsRecord` that say what was to be played, and with what."""
    return stamp(seed) | {
        "showdown_version": SHOWDOWN_VERSION,
        "format": format,
        "turn_cap": turn_cap,
        "teams": [TeamRow(team=team.name, paste=team.paste) for team in teams],
    }


def shared_fields(
    terms: Terms,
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
    return header(terms.format, terms.turn_cap, seed, teams) | {
        "arena": terms.arena,
        "reproducible": undisturbed and not any(pilot.is_foreign for pilot in terms.pilots),
        "turns": sum(outcome.turns for outcome in outcomes),
        "capped": sum(outcome.ending is Ending.TURN_CAP for outcome in outcomes),
        "failed": failed,
        "per_battle": Columns(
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
