"""The result of `calc`: its file's fields, its tables, and its outline."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from pydantic import Field

from crucible.calculator.knockouts import MOST_HITS
from crucible.calculator.lines import STATUS_WORDS, chance_text
from crucible.dex.stats import STAT_IDS, STAT_LABELS
from crucible.results.outline import (
    Code,
    Facts,
    Outline,
    Parts,
    Paste,
    Section,
    Table,
    aside,
    off_page,
    on_page,
)
from crucible.results.records import Count, Rate, Record, Row
from crucible.results.result import Frame, Result
from crucible.results.words import counted

_Chances = Annotated[list[Rate], Field(min_length=MOST_HITS, max_length=MOST_HITS)]
_LABELS = dict(zip(STAT_IDS, STAT_LABELS, strict=True))
_STATUSES = {status.value: word for status, word in STATUS_WORDS.items()}


class FighterRow(Row):
    """`stats` are the set's own. `hp` and `speed` are as it stands, after Spikes and boosts."""

    species: str
    origin: str
    paste: str
    stats: dict[str, Count]
    hp: Count
    speed: Count
    boosts: dict[str, int]
    status: str
    spikes: Count
    reflect: bool
    light_screen: bool


class AttackRow(Row):
    """`rolls` are of one strike. `low` and `high` are of the fewest and the most `strikes`."""

    move: str
    rolls: list[Count]
    strikes: list[Count]
    low: Count
    high: Count
    ko_chances: _Chances
    ko_chances_by_end_of_turn: _Chances
    text: str


class CalculationRecord(Record):
    kind: Literal["calculation"]
    attacker: FighterRow
    defender: FighterRow
    weather: str
    critical: bool
    moves: list[AttackRow]
    replies: list[AttackRow]


class Calculation(Result[CalculationRecord]):
    """What `calc` found."""

    moves = Frame("A row for each of the attacker's attacks.")
    replies = Frame("A row for each of the defender's attacks, against the attacker.")

    def _outline(self) -> Outline:
        record = self._record
        attacker, defender = record.attacker, record.defender
        sets = [(f"{each.species} ({each.origin})", each) for each in (attacker, defender)]
        return Outline(
            title=f"{attacker.species} vs. {defender.species}",
            answer=[
                off_page(Facts([(title, set_text(each.paste)) for title, each in sets])),
                Facts([("Conditions", "; ".join(_conditions(record))), ("Speed", _speed(record))]),
            ],
            detail=[
                _attacks(attacker, record.moves),
                _attacks(defender, record.replies),
                on_page(Section("The sets", [Paste(each.paste, title) for title, each in sets])),
                off_page(aside(NO_LUCK)),
            ],
            method=_METHOD,
            left_out=None,
            repeats_notes=True,
        )


def set_text(paste: str) -> str:
    """A paste on one line, without the species."""
    head, *lines = paste.split("\n")
    item = head.rpartition(" @ ")[2] if " @ " in head else "no item"
    moves = [line.removeprefix("- ") for line in lines if line.startswith("- ")]
    details = [
        line.removeprefix("Ability: ").removeprefix("EVs: ").removesuffix(" Nature")
        for line in lines
        if not line.startswith("- ")
    ]
    return "; ".join(filter(None, [", ".join([item, *details]), ", ".join(moves)]))


def _conditions(record: CalculationRecord) -> Iterator[str]:
    if record.weather != "none":
        yield record.weather
    for fighter in (record.attacker, record.defender):
        if state := ", ".join(_state(fighter)):
            yield f"{fighter.species} {state}"
    if record.critical:
        yield f"every hit on {record.defender.species} is critical"


def _state(fighter: FighterRow) -> Iterator[str]:
    stages = [f"{stage:+} {_LABELS.get(stat, stat)}" for stat, stage in fighter.boosts.items()]
    if stages:
        yield f"at {' / '.join(stages)}"
    if fighter.status:
        yield _STATUSES.get(fighter.status, fighter.status)
    if fighter.hp != fighter.stats.get("hp"):
        spikes = " after Spikes" if fighter.spikes else ""
        yield f"at {fighter.hp} of {fighter.stats.get('hp')} HP{spikes}"
    if fighter.reflect:
        yield "behind Reflect"
    if fighter.light_screen:
        yield "behind Light Screen"


def _speed(record: CalculationRecord) -> str:
    fast, slow = sorted((record.attacker, record.defender), key=lambda each: -each.speed)
    if fast.speed == slow.speed:
        return f"a tie, at {fast.speed}"
    return f"{fast.species} is faster, {fast.speed} to {slow.speed}"


def _attacks(user: FighterRow, rows: Sequence[AttackRow]) -> Parts:
    if not rows:
        why = "has no attacks" if user.hp else "faints on the Spikes"
        return Section(f"{user.species}'s attacks", f"{user.species} {why}.")
    hardest_first = sorted(rows, key=lambda row: -row.high)
    columns = ["KO within", *(counted(hits, "hit") for hits in range(1, MOST_HITS + 1))]
    chances = [[row.move, *map(chance_text, row.ko_chances)] for row in hardest_first if row.high]
    lines = Code("\n".join(row.text for row in hardest_first))
    return Section(
        f"{user.species}'s attacks", [lines, Table(columns, chances) if chances else None]
    )


NO_LUCK = "KO chances count damage rolls, and not misses, chance critical hits or side effects."
_METHOD: Parts = [
    "Damage is by Gen 3's formula, rounded as Showdown rounds it. Between hits a turn ends, with "
    "its weather, Leftovers, berries, poison and burn. The target does nothing, and the user's HP "
    "stays as it is.",
    NO_LUCK,
]
