"""The result of `verify`: its file's fields, its table, and its outline."""

from collections.abc import Iterator, Sequence
from typing import Literal

from crucible.results import limits
from crucible.results.battles import TeamsRecord, pilot_name
from crucible.results.outline import (
    Bullets,
    Code,
    Facts,
    Fold,
    Item,
    Outline,
    Parts,
    Paste,
    Section,
    Strong,
    Text,
    Tile,
    Tiles,
    aside,
    at_most,
    in_a_notebook,
    lede,
    off_page,
    on_page,
)
from crucible.results.records import Count, Row
from crucible.results.result import Frame, Result, Stored
from crucible.results.words import counted


class DifferenceRow(Row):
    """Where the engine first parted from Showdown in one battle, counted from 1."""

    battle: Count
    play: str
    turn: Count
    what: str
    engine: str
    showdown: str
    log: list[str]
    pastes: list[str]


class VerificationRecord(TeamsRecord):
    kind: Literal["verification"]
    play: str
    pilot_version: int
    generated: bool
    battles: Count
    mismatches: Count
    differences: list[DifferenceRow]

    def is_clean(self) -> bool:
        return not self.errors and not self.mismatches


class Verification(Result[VerificationRecord]):
    """What `verify` found."""

    mismatches = Stored[int]("The battles in which the engine parted from Showdown.")
    differences = Frame("A row for each mismatch, with the first thing that differed.")

    def _outline(self) -> Outline:
        record = self._record
        agreed = f"{record.battles - record.mismatches:,} of {record.battles:,} battles"
        agreement = f"The engine agreed with Showdown in {agreed} ({record.turns:,} turns)."
        parted = f"The engine parted from Showdown in {counted(record.mismatches, 'battle')}"
        counts = {"Mismatches": record.mismatches, "Battles": record.battles, "Turns": record.turns}
        return Outline(
            title=parted if record.mismatches else "The engine agreed with Showdown",
            heading=agreement,
            answer=[
                on_page(lede(agreement)),
                Tiles([Tile(label, f"{count:,}") for label, count in counts.items()]),
                in_a_notebook(Bullets([*map(_where, record.differences)])),
            ],
            detail=Section("Where they parted", _differences(record.differences)),
            method=_METHOD,
            facts={
                "Teams": "Generated at random" if record.generated else f"{len(record.teams):,}",
                "Choices made by": _PLAYS.get(record.play, record.play),
                "Pilot": pilot_name("rules", record.pilot_version),
            },
        )


def _differences(rows: Sequence[DifferenceRow]) -> Iterator[Parts]:
    if rows:
        yield off_page(Item(f"The first difference: {_where(rows[0])}", _difference(rows[0])))
        folds = [Fold(_where(row), _difference(row), is_open=row is rows[0]) for row in rows]
        yield on_page(at_most(limits.LISTED, folds, "battles"))


def _where(row: DifferenceRow) -> str:
    return f"Battle {row.battle}, turn {row.turn}: {row.what}"


def _difference(row: DifferenceRow) -> Iterator[Parts]:
    play = on_page(row.play)
    yield Facts([("Engine", row.engine), ("Showdown", row.showdown), ("Choices made by", play)])
    yield "Showdown's log since the two last agreed:"
    yield Code("\n".join(row.log))
    yield on_page(
        (Paste(text, f"Player {side}'s Team") for side, text in enumerate(row.pastes[:2], 1)),
        aside(f"To repeat it, add --only {row.battle} to the same command."),
    )


_PLAYS = {"both": "random and rules, in turn"}
_METHOD: Parts = [
    "Each battle was played in lock step: on the engine and on Showdown, with the same dice and "
    "choices, and compared at every choice.",
    Text(
        [
            Strong("Agreement covers what came up in these battles, and nothing else."),
            "A rule that none of them used has not been checked.",
        ]
    ),
]
