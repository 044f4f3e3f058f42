"""The result of `review`: its file's fields, its tables, and its outline."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, TypeVar, get_args

from pydantic import model_validator

from crucible.models.menu import SWITCH_TO
from crucible.replays.game import Ending
from crucible.results import limits
from crucible.results.battles import seen_team
from crucible.results.charts import (
    Graph,
    Series,
)
from crucible.results.outline import (
    Badge,
    Fold,
    Link,
    Moment,
    Moments,
    Outline,
    Parts,
    Section,
    Small,
    Special,
    Strong,
    Table,
    Text,
    Words,
    in_a_notebook,
    lede,
    off_page,
    on_page,
)
from crucible.results.records import (
    Count,
    Gain,
    Number,
    PositiveCount,
    Rate,
    Record,
    Row,
    ShownSetRow,
    SkippedRow,
)
from crucible.results.result import Frame, Result, Stored
from crucible.results.words import (
    counted,
    points,
)
from crucible.stats.sequential import PLAIN_Z

Side = Literal["p1", "p2"]
SIDES: tuple[Side, ...] = get_args(Side)
Asked = Literal["turn", "replacement", "baton pass"]
Grade = Literal["best", "good", "inaccuracy", "mistake", "blunder"]
GRADES: tuple[Grade, ...] = get_args(Grade)
LuckKind = Literal["critical hits", "misses", "rolls", "sleep", "side effects", "lost turns"]
LUCK_KINDS: tuple[LuckKind, ...] = get_args(LuckKind)

_WORTH_TELLING = 0.03  # A piece of luck.
_BARS = "▁▂▃▄▅▆▇█"
_WIDEST_GRAPH = 60  # Characters.
_FEWEST_FAULTS = 3  # In a summary. The worst inaccuracies make up the number.
_MOST_HABITS = 12  # In a summary.
_MOST_FRAMED = 3  # Games that a notebook shows in the viewer.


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
    turns: PositiveCount
    log: str

    def curve(self, turns: Iterable["TurnRow"]) -> dict[int, float]:
        """Player 1's chance by turn, and then their score if it was played out."""
        chances = {row.turn: row.win_chance for row in turns if row.game == self.game}
        score = float(self.winner == "p1") if self.winner else 0.5
        return chances | ({self.turns + 1: score} if self.ending == "played" else {})


class TurnRow(PerGameRow):
    turn: Count
    win_chance: Rate
    error: Number


class OptionRow(Row):
    option: str
    win_chance: Rate
    error: Number
    guessed: bool


class ReplyRow(Row):
    reply: str
    share: Rate


class DecisionRow(PerGameRow):
    turn: Count
    side: Side
    asked: Asked
    pokemon: str
    facing: str
    chosen: str
    best: str
    loss: Rate
    loss_error: Number
    grade: Grade
    reason: str
    fault: str
    options: list[OptionRow]
    replies: list[ReplyRow]


class TurningPointRow(PerGameRow):
    """Its figures are player 1's."""

    turn: Count
    before: Rate
    after: Rate
    luck: Number
    text: str


class LuckRow(PerGameRow):
    """`side` is whose Pokémon the dice were rolled for, and whose `gain` it is."""

    turn: Count
    side: Side
    kind: LuckKind
    gain: Gain
    error: Number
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
    choices: Count
    games: Count
    total_loss: Number
    worst_game: str
    worst_turn: Count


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
    def _references_hold(self) -> Self:
        if not self.games or {row.game for row in self.games} != {row.game for row in self.turns}:
            raise ValueError("its games are not those that its turns are of")
        if {row.worst_game for row in self.habits} - {row.game for row in self.games}:
            raise ValueError("it refers to a game that it does not hold")
        return self

    def problems(self) -> dict[str, list[str]]:
        return {row.file: [row.reason] for row in self.errors}

    def reviews(self) -> list["GameReview"]:
        return [GameReview(self, game) for game in self.games]


@dataclass(frozen=True)
class GameReview:
    """One game's rows, as they are told: from the side of `player`."""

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
        game, turns = self.game, counted(self.game.turns, "turn")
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

    @cached_property
    def strokes_of_luck(self) -> list[LuckRow]:
        return [row for row in self.rows(self.record.luck) if abs(row.gain) >= _WORTH_TELLING]


class Review(Result[ReviewRecord]):
    """What `review` found. Each table but `habits` has a column `game`."""

    winner = Stored[Side | None](
        "None after a tie or a log that is cut off, and for a review of several games."
    )
    games = Frame("A row for each game that was reviewed.", without=["log"])
    turns = Frame("Player 1's chance of winning as each turn begins, with its standard error.")
    turning_points = Frame("The turns on which player 1's chance of winning moved most.")
    decisions = Frame(
        "A row for each choice that was graded. `loss` is in chance of winning, from 0 to 1.",
        without=["options", "replies"],
    )
    options = Frame(
        "Every option of each of the `decisions`, with the chooser's chance of winning after it.",
        "decisions.options",
        labels=["game", "turn", "side", "asked"],
    )
    luck = Frame(
        "A row for each roll of the dice, with its gain to the side that it was rolled for."
    )
    teams = Frame("The paste of each side whose own was not given.", without=["pokemon"])
    pokemon = Frame(
        "What was seen of each member of the `teams`, and what was inferred.",
        "teams.pokemon",
        labels=["game", "side"],
    )
    habits = Frame("The kinds of fault that a player made in more than one of the games.")

    def _outline(self) -> Outline:
        record = self._record
        first, *others = reviews = record.reviews()
        judge = f"{record.judge}, with {record.steps:,} steps for each option"
        if others:
            title, answer = f"A review of {len(reviews):,} games", _habits(record)
            detail: Parts = Section("The games", map(_fold, reviews, range(1, len(reviews) + 1)))
        else:
            title, answer, detail = first.outcome, _turning_points(first, 1), _game(first, 1)
        return Outline(
            title=title,
            heading=f"{title}.",
            answer=answer,
            detail=[detail, off_page(Section("The method", f"The judge is a bot: {judge}."))],
            method=_METHOD,
            facts={"Judge": judge},
            left_out="file",
            repeats_notes=True,
        )

    def _plotted(self) -> Graph:
        series = []
        for place, review in enumerate(self._record.reviews()[: limits.IN_A_NOTEBOOK]):
            label, curve = f"{review.player}: {review.game.game}", review.curve
            mistaken = {row.turn for row in review.mistakes if row.side == review.side}
            marked = [at for at, turn in enumerate(curve) if turn in mistaken]
            series.append(Series(label, [*curve], [*curve.values()], colour=place, marked=marked))
        return Graph("Turn", "Chance of winning, with a dot for a mistake", series)


def _anchor(number: int) -> str:
    """Of that game's viewer."""
    return f"battle-{number}"


def _habits(record: ReviewRecord) -> Parts:
    if not record.habits:
        return "No player made the same kind of mistake in two of these games."
    numbers = {row.game: number for number, row in enumerate(record.games, 1)}
    rows: list[list[Words]] = []
    for row in record.habits:
        game, turn = numbers[row.worst_game], row.worst_turn
        figures = str(row.choices), str(row.games), f"{100 * row.total_loss:.0f}"
        worst = Link(f"Game {game}, turn {turn}", _anchor(game), turn)
        rows.append([row.player, row.fault, *figures, worst])
    columns = ["Player", "Repeated fault", "Times", "Games", "Points lost", "The worst"]
    return Table(columns, rows, words=["Repeated fault", "The worst"], few=_MOST_HABITS)


def _fold(review: GameReview, number: int) -> Fold:
    """One of several games. A summary has only its turning points."""
    parts: Parts = [_turning_points(review, number), on_page(_game(review, number))]
    return Fold([f"{number}. {review.outcome}", Small(f"({review.game.game})")], parts)


def _turning_points(review: GameReview, number: int) -> Iterator[Parts]:
    chances = [*review.curve.values()]
    drawn = chances[:: math.ceil(len(chances) / _WIDEST_GRAPH)]
    graph = "".join(_BARS[min(int(each * len(_BARS)), len(_BARS) - 1)] for each in drawn)
    yield off_page(f"{review.player}'s chance of winning: {graph}")
    yield on_page(lede(f"The turning points, with {review.player}'s chance of winning:"))
    moments = [
        Moment(
            point.turn,
            Strong(f"{review.own(point.before):.0%} to {review.own(point.after):.0%}"),
            [point.text, review.why(point)],
        )
        for point in review.rows(review.record.turning_points)
    ]
    yield Moments(moments, _anchor(number))
    if number <= _MOST_FRAMED:
        yield in_a_notebook(Special("review.framed", [review]))


def _game(review: GameReview, number: int) -> Iterator[Parts]:
    anchor = _anchor(number)
    yield on_page(Section("Turn by turn", Special("review.anchored", [review, anchor])))
    yield Section("Choices", _choices(review, anchor))
    yield Section("Luck", _luck(review, anchor))
    for team in sorted(
        review.rows(review.record.teams), key=lambda row: row.side == review.game.side
    ):
        parts = seen_team(team.pokemon, team.unseen, team.paste)
        section = Section(f"{review.name(team.side)}'s Team", parts, announced=True)
        yield on_page(section) if team.side == review.game.side else section


def _choices(review: GameReview, anchor: str) -> Iterator[Parts]:
    rows = (
        [review.name(side), *(str(counts[grade]) for grade in GRADES)]
        for side, counts in review.grades.items()
    )
    yield Table(["Choices", *(grade.capitalize() for grade in GRADES)], rows)
    faults = [row for row in review.decisions if row.reason]
    worst = sorted(faults, key=lambda row: -row.loss)[: max(len(review.mistakes), _FEWEST_FAULTS)]
    yield on_page(Moments([_fault(review, row) for row in faults], anchor))
    yield off_page(Moments([_fault(review, row) for row in faults if row in worst], anchor))
    if not faults:
        yield on_page("No choice was clearly worse than another.")


def _fault(review: GameReview, row: DecisionRow) -> Moment:
    loss = Small(f"({points(-row.loss)} {margin(row.loss_error)} points)")
    better: Words = [Strong(f"Better: {row.best}."), row.reason]
    return Moment(
        row.turn, [Badge(row.grade.capitalize(), row.grade), loss], review.describe(row), better
    )


def _luck(review: GameReview, anchor: str) -> Iterator[Parts]:
    rows: list[Sequence[Words]] = [
        [kind.capitalize(), *(points(review.luck(side, kind)) for side in SIDES)]
        for kind in LUCK_KINDS
    ]
    totals = ["All of its own rolls", *(points(review.luck(side)) for side in SIDES)]
    yield Table(["Luck, in points", *map(review.name, SIDES)], [*rows, [*map(Strong, totals)]])
    net = review.luck("p1") - review.luck("p2")
    error = math.hypot(*(row.error for row in review.rows(review.record.luck)))
    favoured = review.name(SIDES[net < 0])
    yield f"On balance, the dice gave {favoured} {100 * abs(net):.1f} {margin(error)} points."
    strokes = [
        Moment(row.turn, Strong(f"{points(row.gain)} for {review.name(row.side)}:"), f"{row.text}.")
        for row in review.strokes_of_luck
    ]
    yield on_page(Moments(strokes, anchor))


_METHOD: Parts = [
    Text(
        [
            Strong("The judge is a bot."),
            "It plays each option a few turns on, against the foe's likely replies, and a neural "
            "network says who is ahead. A strong player will sometimes know better, above all in a "
            "long game of PP and attrition.",
        ]
    ),
    "A choice is judged on what its player knew then, so the chances beside it differ from the "
    "graph's, which has hindsight of both Teams. A loss is called an inaccuracy, a mistake or a "
    "blunder only if it is well clear of the noise. Each ± is a 95% margin for that noise, and "
    "does not cover the judge's own errors.",
    "Where no paste was given, what the log never showed is guessed from the sets that people "
    'play. An option marked "guessed" may not have been there, so it is never called the better '
    "one.",
    "Luck is what each roll of the dice added to the chance of winning, beyond what could be "
    "expected. A point is one percentage point of that chance.",
]
