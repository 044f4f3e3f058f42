"""A Team in the search: where it came from, and its Archetype by rule."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from crucible.critic.fixes import attacks_with
from crucible.critic.lean import is_defensive
from crucible.dex.team import PokemonSet, Team

Proposer = Literal["start", "random", "critic", "model"]


DEFENSIVE = "Stall"
STALL_WALLS, BALANCE_WALLS = 5, 3  # Defensive members.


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


def style_of(team: Team) -> str:
    roles = [role_of(member) for member in team.members]
    walls = roles.count("wall")
    has_spikes = any("Spikes" in member.moves for member in team.members)
    if walls >= STALL_WALLS:
        return DEFENSIVE
    if sum("Baton Pass" in member.moves for member in team.members) >= 2:
        return "Baton Pass"
    if walls >= BALANCE_WALLS:
        has_sand = any(member.ability == "Sand Stream" for member in team.members)
        return "TSS" if has_spikes and has_sand else "Balance"
    if has_spikes:
        return "Spikes offence"
    lean = roles.count("physical") - roles.count("special")
    return "Physical offence" if lean > 1 else "Special offence" if lean < -1 else "Mixed offence"


@lru_cache(maxsize=10_000)
def role_of(member: PokemonSet) -> str:
    if is_defensive(member):
        return "wall"
    used = attacks_with(member)
    if len(used) == 2 and abs(member.evs.attack - member.evs.sp_attack) > 128:
        used = {"atk" if member.evs.attack > member.evs.sp_attack else "spa"}
    return "physical" if used == {"atk"} else "special" if used == {"spa"} else "mixed"
