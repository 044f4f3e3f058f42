"""Judging one turn of a Game, which is what a review's worker process does."""

from dataclasses import dataclass
from functools import lru_cache

from crucible.pilots.search.analysis import mean_and_error
from crucible.pilots.search.lines import Lines
from crucible.protocol.events import events_in
from crucible.replays.game import Game, read_game
from crucible.results.records import Row
from crucible.reviewer.grading import grade
from crucible.reviewer.known_team import KnownTeam
from crucible.reviewer.luck import luck_of
from crucible.reviewer.positions import LOOKAHEAD, Positions
from crucible.reviewer.results import DecisionRow, LuckRow, TurnRow
from crucible.util.processes import Parent
from crucible.util.text import printable
from crucible.util.user_code import describe

_LINES = 48  # For the chance of winning.


@dataclass(frozen=True)
class TurnOrder:
    log: str
    teams: tuple[KnownTeam, KnownTeam]
    sides: tuple[int, ...]  # Whose choices are graded.
    turn: int
    seed: int
    steps: int


class JudgedTurn(Row):
    chance: TurnRow
    decisions: list[DecisionRow]
    luck: list[LuckRow]


def main(_: str) -> None:
    Parent().serve(_answer)


def judge(order: TurnOrder) -> JudgedTurn:
    game = _game(order.log)
    turn, positions = game.turns[order.turn - 1], Positions(game.events, order.teams, order.seed)
    lines = positions.hindsight(turn.at)
    chance, error = chance_of_winning(lines)
    choices = [each for each in turn.choices if each.side in order.sides and not turn.unsupported]
    decisions = (grade(positions, turn.number, choice, order.steps) for choice in choices)
    return JudgedTurn(
        chance=TurnRow(turn=turn.number, win_chance=round(chance, 4), error=round(error, 4)),
        decisions=[*filter(None, decisions)],
        luck=[] if turn.unsupported else [row for row in luck_of(lines, turn) if row.gain],
    )


def _answer(order: TurnOrder) -> JudgedTurn | str:
    """Or what went wrong, as when a log that was edited leads where no battle can."""
    try:
        return judge(order)
    except Exception as error:  # One game must not cost the others their review.
        return printable(describe(error))


def chance_of_winning(lines: Lines) -> tuple[float, float]:
    played = []
    for _ in range(_LINES):
        foe = lines.next_foe()
        played.append(lines.follow(lines.branch(foe, lines.new_seed()), foe, LOOKAHEAD))
    lines.finish()
    return mean_and_error([line.chance for line in played])


@lru_cache(maxsize=4)
def _game(log: str) -> Game:
    return read_game([*events_in(log.split("\n"))])
