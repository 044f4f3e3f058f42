"""A review, in a terminal."""

from rich.console import Console

from crucible.cli.tables.parts import figure, indented, name, show_errors, table
from crucible.results.battles import points
from crucible.reviewer.results import GRADES, LUCK_KINDS, SIDES, GameReview, ReviewRecord, margin

_BARS = "▁▂▃▄▅▆▇█"
_WIDEST_GRAPH = 60
_FEWEST_FAULTS = 3  # The worst inaccuracies make up the number.
_MOST_HABITS = 12


def show_review(console: Console, record: ReviewRecord) -> None:
    reviews = record.reviews()
    for number, review in enumerate(reviews, 1):
        opening = f"{number}. {review.game.game}: " if len(reviews) > 1 else ""
        console.print(f"{opening}{review.outcome}.", style="bold")
        _show_turning_points(console, review)
        if len(reviews) == 1:
            _show_choices(console, review)
            _show_luck(console, review)
            _show_teams(console, review)
        console.print()
    if len(reviews) > 1:
        _show_habits(console, record)
    for remark in record.notes:
        console.print(remark)
    console.print(
        f"The judge is a bot: {record.judge}, with {record.steps:,} steps for each option."
    )
    show_errors(console, record)


def _show_turning_points(console: Console, review: GameReview) -> None:
    chances = [*review.curve.values()]
    drawn = chances[:: -(len(chances) // -_WIDEST_GRAPH)]
    graph = "".join(_BARS[min(int(each * len(_BARS)), len(_BARS) - 1)] for each in drawn)
    console.print(f"{review.player}'s chance of winning: {graph}")
    for point in review.turning_points:
        swing = f"{review.own(point.before):.0%} to {review.own(point.after):.0%}"
        console.print(indented(f"Turn {point.turn}, {swing}: {point.text} {review.why(point)}", 2))


def _show_choices(console: Console, review: GameReview) -> None:
    grades = table(name("Choices"), *(figure(grade.capitalize()) for grade in GRADES))
    for side, counts in review.grades.items():
        grades.add_row(review.name(side), *(str(counts[grade]) for grade in GRADES))
    console.print("", grades, sep="\n")
    faults = sorted((row for row in review.decisions if row.reason), key=lambda row: -row.loss)
    shown = faults[: max(len(review.mistakes), _FEWEST_FAULTS)]
    for row in sorted(shown, key=lambda row: row.turn):
        loss = f"{points(-row.loss)} {margin(row.loss_error)} points"
        console.print(indented(f"Turn {row.turn}, {row.grade} ({loss}): {review.describe(row)}", 2))
        console.print(indented(f"Better: {row.best}. {row.reason}", 4))


def _show_luck(console: Console, review: GameReview) -> None:
    luck = table(name("Luck, in points"), *(name(review.name(side), "right") for side in SIDES))
    for kind in LUCK_KINDS:
        luck.add_row(kind.capitalize(), *(points(review.luck(side, kind)) for side in SIDES))
    luck.add_row("All", *(points(review.luck(side)) for side in SIDES), style="bold")
    console.print("", luck, review.luck_in_words, sep="\n")


def _show_teams(console: Console, review: GameReview) -> None:
    for team in review.teams:
        if team.side != review.game.side:
            console.print(f"\n{review.name(team.side)}'s Team", style="bold")
            for each in team.pokemon:
                console.print(
                    indented(f"{each.species}: {', '.join(each.seen) or 'no more seen'}", 2)
                )
                if each.inferred:
                    console.print(indented(f"Inferred: {'; '.join(each.inferred)}", 4), style="dim")


def _show_habits(console: Console, record: ReviewRecord) -> None:
    if not record.habits:
        console.print("No player made the same kind of mistake in two of these games.")
        return
    numbers = {row.game: number for number, row in enumerate(record.games, 1)}
    counts = map(figure, ("Times", "Games", "Points lost"))
    habits = table(name("Player"), name("Repeated fault"), *counts, name("The worst"))
    for row in record.habits[:_MOST_HABITS]:
        figures = str(row.choices), str(row.games), f"{100 * row.total_loss:.0f}"
        worst = f"Game {numbers[row.worst_game]}, turn {row.worst_turn}"
        habits.add_row(row.player, row.fault, *figures, worst)
    console.print(habits)
