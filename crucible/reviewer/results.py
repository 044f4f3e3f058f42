"""The result of `review`, and its tables."""

from crucible.results.charts import Graph
from crucible.results.outline import Outline
from crucible.results.result import Frame, Result, Stored
from crucible.reviewer import outline
from crucible.reviewer.records import ReviewRecord, Side


class Review(Result[ReviewRecord]):
    """What `review` found. Each table but `habits` and `win_rates` has a column `game`."""

    winner = Stored[Side | None](
        "None after a tie or a log that is cut off, and for a review of several games."
    )
    games = Frame("A row for each game that was reviewed.", without=["paste", "log"])
    turns = Frame("Player 1's chance of winning as each turn begins, with its standard error.")
    turning_points = Frame(
        "The turns on which player 1's chance of winning moved most, until the game was decided.",
        without=["causes"],
    )
    plays = Frame(
        "Each play, such as a trap, a freeze or a sweep. `side` gained by it.", without=["claim"]
    )
    stretches = Frame(
        "Turns over which a `side` lost 10 points or more, with no one mistake.", without=["causes"]
    )
    decisions = Frame(
        "A row for each choice that was graded. `loss` is in chance of winning, from 0 to 1.",
        without=["claims", "options", "replies"],
    )
    options = Frame(
        "Every option of each of the `decisions`, with the chooser's chance of winning after it.",
        "decisions.options",
        labels=["game", "turn", "side", "asked"],
    )
    luck = Frame(
        "A row for each roll of the dice, with its gain to the side that it was rolled for.",
        without=["fact"],
    )
    teams = Frame("The paste of each side whose own was not given.", without=["pokemon"])
    pokemon = Frame(
        "What was seen of each member of the `teams`, and what was inferred.",
        "teams.pokemon",
        labels=["game", "side"],
    )
    win_rates = Frame(
        "A player's record over several games, `by` Team, lead and foe, and `without_luck`."
    )
    habits = Frame("The kinds of fault that a player made in more than one of the games.")

    def _outline(self) -> Outline:
        return outline.outline(self._record)

    def _plotted(self) -> Graph:
        return outline.graph(self._record)
