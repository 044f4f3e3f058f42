"""The result of `prepare`, with its tables."""

from crucible.results.charts import Chart
from crucible.results.outline import Outline
from crucible.results.result import Frame, Result, Stored
from crucible.scouting.outline import chart, outline
from crucible.scouting.records import PreparationRecord

_OF_A_PLAN = ["team", "opponent"]


class Preparation(Result[PreparationRecord]):
    """What `prepare` found."""

    choices = Frame(
        "Your Teams, the best first. The order is from other battles than `strength` is. `share` "
        "is the mix to bring if they prepare for you too. `known` is against their shown Teams.",
        without=["matchups", "leads"],
    )
    known_pick = Stored[str | None]("The Team to bring, if they bring one that they have shown.")
    their_teams = Frame("With the chance that each is brought.")
    matchups = Frame(
        "A row for each of your Teams and each of theirs.", "choices.matchups", labels=["team"]
    )
    plans = Frame(
        "The answers, for each Team that was planned for and each of theirs.",
        without=["findings", "telling", "claims", "foes", "damage", "speeds"],
    )
    findings = Frame(
        "How much each Pokémon matters in each of the `plans`, with its interval.",
        "plans.findings",
        labels=_OF_A_PLAN,
    )
    claims = Frame(
        "Each sentence of the `plans`, such as a switch-in, with whom it is `about`.",
        "plans.claims",
        labels=_OF_A_PLAN,
        without=["facts"],
    )
    damage = Frame(
        "What each of their attacks does to each member, and each member's hardest to them.",
        "plans.damage",
        labels=_OF_A_PLAN,
    )

    def _outline(self) -> Outline:
        return outline(self._record)

    def _plotted(self) -> Chart:
        return chart(self._record)
