"""What a review says."""

import math
from collections.abc import Iterator, Sequence

from crucible.results import limits
from crucible.results.battles import seen_team
from crucible.results.charts import Graph, Series
from crucible.results.outline import (
    Badge,
    Fold,
    Link,
    Moment,
    Moments,
    Outline,
    Parts,
    Paste,
    Roster,
    Section,
    Small,
    Special,
    Strong,
    Table,
    Text,
    Words,
    aside,
    first_few,
    in_a_notebook,
    lede,
    off_page,
    on_page,
)
from crucible.results.wording import pilot_called
from crucible.results.words import interval_cell, members_in, points, whole_percent
from crucible.reviewer.records import (
    DECIDED,
    GRADES,
    LUCK_KINDS,
    SIDES,
    DecisionRow,
    Grouping,
    LuckRow,
    PlayRow,
    ReviewRecord,
    StretchRow,
    TurningPointRow,
    WinRateRow,
)
from crucible.reviewer.telling import GameReview, margin, reviews_of

_BARS = "▁▂▃▄▅▆▇█"
_WIDEST_GRAPH = 60  # Characters.
_MOST_FRAMED = 3  # Games that a notebook shows in the viewer.
# In a summary.
_FEWEST_FAULTS = 3  # The worst inaccuracies make up the number.
_MOST_STROKES = 3
_MOST_HABITS = 12
_MOST_PLAYERS = 2
_MOST_OF_A_GROUPING = 8

_GROUPINGS: dict[Grouping, str] = {"team": "Team", "lead": "Lead", "foe": "Against"}


def outline(record: ReviewRecord) -> Outline:
    first, *others = reviews = reviews_of(record)
    judge = f"{pilot_called(record.judge)}, with {record.steps:,} steps for each option"
    if others:
        title, answer = f"A review of {len(reviews):,} games", _habits(record)
        folds = map(_fold, reviews, range(1, len(reviews) + 1))
        detail: Parts = [_records(record.win_rates), Section("The games", folds)]
    else:
        title, answer, detail = first.outcome, _story(first, 1), _game(first, 1)
    return Outline(
        title=title,
        heading=f"{title}.",
        answer=answer,
        detail=[
            detail,
            off_page(Section("The method", f"The judge is a bot: {judge}. {_GUESSES}")),
        ],
        method=_METHOD,
        facts={"Judge": judge},
        left_out="file",
        repeats_notes=True,
    )


def graph(record: ReviewRecord) -> Graph:
    series = []
    for place, review in enumerate(reviews_of(record)[: limits.IN_A_NOTEBOOK]):
        label, curve = f"{review.player}: {review.game.game}", review.curve
        mistaken = {row.turn for row in review.mistakes if row.side == review.side}
        marked = [at for at, turn in enumerate(curve) if turn in mistaken]
        series.append(Series(label, [*curve], [*curve.values()], colour=place, marked=marked))
    return Graph("Turn", "Chance of winning, with a dot for a mistake", series)


def _anchor(number: int) -> str:
    """Of that game's viewer."""
    return f"battle-{number}"


def _records(rows: Sequence[WinRateRow]) -> Parts:
    wholes = [row for row in rows if row.by == "all"]
    how = aside(
        "Without luck, each game's score is less what the dice gave in it. A foe counts only in "
        "games that it appeared in, and more of a Team appears in a game that it is losing."
    )
    sections = [
        Section(
            f"{whole.player}'s record",
            [_record(whole, rows), how if whole is wholes[0] else None],
            announced=True,
        )
        for whole in wholes
    ]
    return first_few(_MOST_PLAYERS, sections)


def _record(whole: WinRateRow, rows: Sequence[WinRateRow]) -> Iterator[Parts]:
    def said(rate: float, low: float, high: float) -> str:
        return f"{rate:.0%} ({low:.0%} to {high:.0%})"

    fair = said(whole.without_luck, whole.without_luck_low, whole.without_luck_high)
    yield (
        f"{whole.player} won {whole.wins:g} of {whole.games} finished games, which is "
        f"{said(*whole.estimate)}. With luck taken out, it is {fair}."
    )
    for by, title in _GROUPINGS.items():
        own = [row for row in rows if (row.player, row.by) == (whole.player, by)]
        if by == "foe":  # The worst of those that were met more than once come first.
            own = sorted(
                (row for row in own if row.games > 1), key=lambda row: row.without_luck_high
            )
        cells: list[list[Words]] = [
            [
                row.name,
                f"{row.wins:g} of {row.games}",
                whole_percent(row.win_rate),
                interval_cell(row.ci_low, row.ci_high, whole_percent),
                Strong(whole_percent(row.without_luck)),
                interval_cell(row.without_luck_low, row.without_luck_high, whole_percent),
            ]
            for row in own
        ]
        columns = [title, "Won", "Rate", "95% interval", "Without luck", "Its interval"]
        yield Table(columns, cells, few=_MOST_OF_A_GROUPING) if cells else None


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
    """One of several games. A summary has only its story."""
    parts: Parts = [_story(review, number), on_page(_game(review, number))]
    return Fold([f"{number}. {review.outcome}", Small(f"({review.game.game})")], parts)


def _story(review: GameReview, number: int) -> Iterator[Parts]:
    record, chances = review.record, [*review.curve.values()]
    drawn = chances[:: math.ceil(len(chances) / _WIDEST_GRAPH)]
    bars = "".join(_BARS[min(int(each * len(_BARS)), len(_BARS) - 1)] for each in drawn)
    yield _team_used(review)
    yield off_page(f"{review.player}'s chance of winning: {bars}")
    yield on_page(lede(f"Where it was won and lost, with {review.player}'s chance of winning:"))
    moments = [
        *_swings(review, record.turning_points),
        *(_stroke(review, row) for row in review.great_strokes),
        *map(_play, review.rows(record.plays)),
        *(_slide(review, row) for row in review.rows(record.stretches) if row.causes),
    ]
    yield Moments(sorted(moments, key=lambda each: each.turn), _anchor(number))
    if (decided := review.game.decided) in review.curve:
        leader = review.name(SIDES[(review.curve[decided] < 0.5) == (review.side == "p1")])
        yield f"From turn {decided} on, {leader}'s chance stayed above {DECIDED:.0%}."
    if number <= _MOST_FRAMED:
        yield in_a_notebook(Special("review.framed", [review]))


def _team_used(review: GameReview) -> Iterator[Parts]:
    game, whose = review.game, f"{review.player}'s Team"
    seen = game.appeared[SIDES.index(review.side)]
    if game.team is None:
        own = (row for row in review.rows(review.record.teams) if row.side == review.side)
        members = [*seen, *(f"{name} (a guess)" for row in own for name in row.unseen)]
        opening: Words = [f"{whose} was", Strong("guessed"), "from the game"]
    else:
        named = members_in(game.paste) if game.paste else seen
        members = [each.partition(" (")[0] for each in named]  # Less any gender.
        opening = [f"{whose} was given as", Strong(game.team)]
    yield on_page(Text(opening), Roster(members) if members else None)
    yield off_page(Text([opening, f"({', '.join(members)})." if members else ""]))


def _swings(review: GameReview, rows: list[TurningPointRow]) -> list[Moment]:
    return [
        Moment(
            row.turn,
            Strong(f"{review.own(row.before):.0%} to {review.own(row.after):.0%}"),
            row.text,
            review.why(row),
        )
        for row in review.rows(rows)
    ]


def _stroke(review: GameReview, row: LuckRow) -> Moment:
    return Moment(
        row.turn, Strong(f"a roll worth {100 * abs(row.gain):.0f} points"), review.tell(row)
    )


def _play(row: PlayRow) -> Moment:
    until = f", to turn {row.last_turn}" if row.last_turn > row.turn else ""
    name = "Spikes" if row.claim.kind == "spikes" else f"a {row.claim.kind}"
    return Moment(row.turn, Strong(f"{name}{until}"), row.text)


def _slide(review: GameReview, row: StretchRow) -> Moment:
    before, after = (c if row.side == review.side else 1 - c for c in (row.before, row.after))
    figure = Strong(f"{before:.0%} to {after:.0%} by the end of turn {row.last_turn}")
    words = [
        f"{review.name(row.side)} lost ground over several turns.",
        *(each.text for each in row.causes),
    ]
    return Moment(row.turn, figure, words, review.bleeding(row))


def _game(review: GameReview, number: int) -> Iterator[Parts]:
    anchor = _anchor(number)
    yield on_page(Section("Turn by turn", Special("review.anchored", [review, anchor])))
    yield on_page(
        Section("Other big swings", Moments(_swings(review, review.record.swings), anchor))
    )
    yield Section("Choices", _choices(review, anchor))
    yield Section("Luck", _luck(review, anchor))
    if paste := review.game.paste:
        yield on_page(Section(f"{review.player}'s Team", Paste(paste, review.game.team or "")))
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
    unseen = [row for row in review.rows(review.record.stretches) if not row.causes]
    slips = (
        Moment(row.turn, Strong(f"small losses, to turn {row.last_turn}"), review.bleeding(row))
        for row in unseen
    )
    yield Moments([*slips], anchor)
    if not (faults or unseen):
        yield on_page("No choice was clearly worse than another.")


def _fault(review: GameReview, row: DecisionRow) -> Moment:
    loss = Small(f"({points(-row.loss)} {margin(row.loss_error)} points)")
    better: Words = [Strong(f"Better: {row.best}."), row.reason]
    return Moment(
        row.turn, [Badge(row.grade.capitalize(), row.grade), loss], review.describe(row), better
    )


def _luck(review: GameReview, anchor: str) -> Iterator[Parts]:
    yield review.fortune
    strokes = review.strokes_of_luck
    largest = sorted(strokes, key=lambda row: -abs(row.gain))[:_MOST_STROKES]
    moments = [_stroke(review, row) for row in strokes]
    few = [moment for moment, row in zip(moments, strokes, strict=True) if row in largest]
    rows = (
        [kind.capitalize(), *(points(review.luck(side, kind)) for side in SIDES)]
        for kind in LUCK_KINDS
    )
    yield off_page(Moments(few, anchor))
    yield on_page(
        Moments(moments, anchor),
        Table(["Each side's own rolls, in points", *map(review.name, SIDES)], rows),
        aside(
            "These add up over the turns. Play can give back what the dice gave, and they can "
            "give it again, so they may come to more than the whole game's change."
        ),
    )


_GUESSES = "Without a paste, a damage or a Speed rests on a guess at the spread."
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
    "one. The damage and Speed in a reason are for the likeliest sets, given what was known then.",
    "Luck is what each roll of the dice added to the chance of winning, beyond what could be "
    "expected. A point is one percentage point of that chance.",
]
