"""The result of `threats`, with its tables."""

from crucible.questions.threat_outline import outline
from crucible.questions.threat_records import ThreatsRecord
from crucible.results.outline import Outline
from crucible.results.result import Frame, Result, Stored


class Threats(Result[ThreatsRecord]):
    """What `threats` found."""

    team = Stored[str]("The Team's name.")
    threats = Frame("A row for each threat, the gravest first.", without=["members"])
    grid = Frame(
        "A row for each threat and member.",
        "threats.members",
        labels=["foe", "boosts", "paste"],
        without=["taken", "dealt", "revenge", "explosion"],
    )
    members = Frame("Each member's Speed, and the share of the foes' sets that it outspeeds.")
    speed_tiers = Frame("The common Speeds, the fastest first. The Team's own have no `usage`.")

    def _outline(self) -> Outline:
        return outline(self._record)
