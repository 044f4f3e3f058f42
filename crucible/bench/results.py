"""The result of `scenarios`: its file's fields, its tables, and its outline."""

from collections import Counter
from typing import Any, Literal, Self, get_args

from pydantic import Field, model_validator

from crucible.bench.bins import range_text
from crucible.results.outline import Bar, Outline, Section, Table, Words
from crucible.results.records import Count, Record, Row, SkippedRow
from crucible.results.result import Frame, Result

Phase = Literal["opening", "midgame", "endgame"]
PHASES: tuple[Phase, ...] = get_args(Phase)

Origin = Literal["sheet", "preview", "earlier", "later"]
"""How an option is known: from a team sheet, the preview, or an earlier or later turn."""

_BIN = r"^(unrated|[0-9]{4}(\+|-[0-9]{3,4}))$"  # It names a folder.


class PokemonRow(Row):
    """What is null is not known. `sheet` is the moves on an open team sheet."""

    species: str
    level: int
    appeared: bool
    position: str | None = None  # "a" or "b", if it is active.
    hp: int = 100
    status: str | None = None
    status_turns: int = 0
    types: list[str]
    tera_type: str | None = None
    terastallized: bool = False
    item: str | None = None
    ability: str | None = None
    sheet: list[str] = Field(default_factory=list)
    used: list[str] = Field(default_factory=list)
    boosts: dict[str, int] = Field(default_factory=dict)
    effects: list[str] = Field(default_factory=list)
    last_move: str | None = None
    turns_out: int = 0


class SideRow(Row):
    """`size` is how many it brought. A condition has its layers, or the turn on which it began."""

    pokemon: list[PokemonRow]
    size: int
    conditions: dict[str, int]
    can_terastallize: bool
    can_mega_evolve: bool

    @property
    def active(self) -> list[PokemonRow]:
        standing = (each for each in self.pokemon if each.position)
        return sorted(standing, key=lambda each: each.position or "")


class StateRow(Row):
    format: str
    generation: Count
    turn: Count
    field: dict[str, int]  # Weather and the like, with the turn on which each began.
    own: SideRow
    foe: SideRow


class OptionRow(Row):
    name: str
    origin: Origin
    facts: dict[str, Any]
    claims: list[str]

    @model_validator(mode="after")
    def _damage_is_a_number(self) -> Self:
        if not isinstance(self.facts.get("damage", 0), int | float):
            raise ValueError("its damage is not a number")
        return self


class SlotRow(Row):
    pokemon: str
    options: list[OptionRow] = Field(min_length=1)
    answer: str


class PointRow(Row):
    """Which decision it is."""

    replay: str
    turn: Count
    side: str
    phase: Phase
    format: str
    open_sheets: bool
    rating: int | None
    bin: str = Field(pattern=_BIN)
    answer: str

    @property
    def id(self) -> str:
        return f"{self.replay}/{self.turn}/{self.side}"


class ScenarioRow(PointRow):
    state: StateRow
    slots: list[SlotRow] = Field(min_length=1, max_length=2)
    options: list[str]

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer not in self.options:
            raise ValueError("its answer is not among its options")
        return self


class LeftOutRow(Row):
    reason: str
    decisions: Count


class BenchRecord(Record):
    errors: list[SkippedRow]

    def problems(self) -> dict[str, list[str]]:
        return {row.file: [row.reason] for row in self.errors}


class ScenariosRecord(BenchRecord):
    kind: Literal["scenarios"]
    replays: Count
    decisions: Count
    per_replay: int
    left_out: list[LeftOutRow]
    scenarios: list[ScenarioRow]
    # Of Gen 3 singles, by replay, with no names.
    logs: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _each_is_there_once(self) -> Self:
        if len({row.id for row in self.scenarios}) < len(self.scenarios):
            raise ValueError("it has a Scenario twice")
        return self


class Scenarios(Result[ScenariosRecord]):
    """What `scenarios` found. `errors` has the files that were skipped, with the reason."""

    scenarios = Frame(
        "A row for each, without its state. `to_dict` has that.", without=["state", "slots"]
    )
    left_out = Frame("How many decisions could not be Scenarios, by reason.")

    def __len__(self) -> int:
        return len(self._record.scenarios)

    def _outline(self) -> Outline:
        record = self._record
        ratings = range_text(row.rating for row in record.scenarios)
        told = record.decisions - sum(row.decisions for row in record.left_out)
        return Outline(
            title=f"{len(self):,} Scenarios from {record.replays:,} replays ({ratings})",
            answer=f"The logs tell {told:,} of {record.decisions:,} decisions. Up to "
            f"{record.per_replay:,} were drawn from each replay.",
            detail=[
                Section("By rating and phase", _by_bin(record)),
                Section("Decisions left out", _left_out(record)),
            ],
            method="A Scenario is what a spectator could see as a turn began, with the player's "
            "options and what they chose. A decision is left out if the log does not show it for "
            "certain.",
            left_out="file",
            repeats_notes=True,
        )


def _by_bin(record: ScenariosRecord) -> Table:
    counts = Counter((row.bin, row.phase) for row in record.scenarios)
    labels = sorted({label for label, _ in counts})
    rows = ([label, *(f"{counts[label, phase]:,}" for phase in PHASES)] for label in labels)
    return Table(["Rating", *(phase.title() for phase in PHASES)], rows)


def _left_out(record: ScenariosRecord) -> Table | None:
    most = max((row.decisions for row in record.left_out), default=0)
    rows: list[list[Words]] = [
        [[row.reason, Bar(row.decisions, most)], f"{row.decisions:,}"] for row in record.left_out
    ]
    return Table(["Left out", "Decisions"], rows) if rows else None
