"""A Team in the search, and where it came from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from crucible.dex.team import Team
from crucible.sets.roles import style_of

Proposer = Literal["start", "random", "critic", "model"]


@dataclass(frozen=True, eq=False)
class Candidate:
    team: Team
    parent: "Candidate | None"
    proposer: Proposer
    how: str  # The mutation's name, or the reason given.
    generation: int

    @cached_property
    def style(self) -> str:
        return style_of(self.team)

    @cached_property
    def species(self) -> frozenset[str]:
        return frozenset(member.species for member in self.team.members)

    def ancestry(self) -> list["Candidate"]:
        """From the first, and ending with itself."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line[::-1]
