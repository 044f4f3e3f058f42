"""A fix, line by line: which set takes the place of which."""

import itertools
from dataclasses import dataclass

from crucible.claims.claim import Claim, Fact, claim
from crucible.dex.team import PokemonSet, Team
from crucible.sets.edits import changes


@dataclass(frozen=True)
class Change:
    """One line of a fix. An added member has no `old`, and a new lead takes the old one's place."""

    line: str
    old: PokemonSet | None
    new: PokemonSet
    is_of_the_lead: bool = False

    def said(self, kind: str, text: str, *facts: Fact | None) -> Claim | None:
        return claim(kind, text, *facts, change=self.line)


def changes_in(base: Team, fixed: Team) -> list[Change]:
    """In the order of `edits.changes`, which words them."""
    before, after = ({each.species: each for each in team.members} for team in (base, fixed))
    gone = [member for name, member in before.items() if name not in after]
    come = [member for name, member in after.items() if name not in before]
    pairs: list[tuple[PokemonSet | None, PokemonSet]] = [
        (old, new) for old, new in itertools.zip_longest(gone, come) if new
    ]
    pairs += [(before[name], after[name]) for name in after if name in before]
    found = []
    for old, new in pairs:
        lines = changes(_alone(old), _alone(new)) if old else [f"add {new.species}"]
        found += [Change(line, old, new) for line in lines[:1]]
    if (line := f"{fixed.members[0].species} leads") in changes(base, fixed):
        found.append(Change(line, base.members[0], fixed.members[0], is_of_the_lead=True))
    return found


def _alone(member: PokemonSet) -> Team:
    return Team(name="", members=(member,))
