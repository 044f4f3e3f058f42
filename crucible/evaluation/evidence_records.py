"""Evidence as a result file holds it: sums over a Team's battles. docs/results.md describes it."""

from typing import Literal

from pydantic import PositiveInt

from crucible.evaluation.rows import Row, Table


class Members(Table):
    pokemon: list[str]
    appearances: list[int]
    turns: list[int]


class Uses(Table):
    pokemon: list[str]
    move: list[str]
    uses: list[int]


class Dealt(Table):
    pokemon: list[str]
    source: list[str]
    move: list[str]
    damage: list[int]
    kos: list[int]


class Taken(Table):
    pokemon: list[str]
    source: list[str]
    foe: list[str]
    move: list[str]
    damage: list[int]
    faints: list[int]


class Foes(Table):
    foe: list[str]
    battles: list[PositiveInt]
    win_rate: list[float]
    faints: list[int]


class Leads(Table):
    foe_lead: list[str]
    battles: list[PositiveInt]
    win_rate: list[float]
    ci_low: list[float]
    ci_high: list[float]
    first_kos: list[int]
    first_faints: list[int]


class TellingRow(Row):
    """`battle` is its row in `per_battle`, and `side` is the Team's in the log."""

    result: Literal["win", "loss"]
    opponent: str
    battle: int
    side: Literal[1, 2]
    turns: int
    log: str


class EvidenceRow(Row):
    team: str
    battles: PositiveInt
    spiked_turns: int
    foe_spiked_turns: int
    members: Members
    uses: Uses
    dealt: Dealt
    taken: Taken
    foes: Foes
    leads: Leads
    telling: list[TellingRow]
