"""The common Pokémon among some opponents, each with the sets that it usually has there."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from crucible.calculator.fresh import hardest
from crucible.dex.team import PokemonSet, Team
from crucible.sets.edits import move_names

COMMON = 0.05  # Of the opposing Teams.
MOST = 0.6  # Of a species' sets. What holds for so many is said of the species.

_MOST_FOES, _MOST_SETS = 22, 8
_A_FEW, _NOT_RARE = 0.2, 0.1  # Of a species' sets.
_CRUSHING = 0.75  # Of its target's HP, in one hit.


@dataclass(frozen=True, eq=False)
class Foe:
    species: str
    usage: float  # The share of the Teams that have it.
    sets: dict[PokemonSet, float]  # Each with its share among these, the commonest first.

    @classmethod
    def of(cls, member: PokemonSet) -> "Foe":
        return cls(member.species, 1.0, {member: 1.0})

    @property
    def usual(self) -> PokemonSet:
        """Its commonest set."""
        return next(iter(self.sets))

    def commonest(self, count: int) -> "Foe":
        """With only so many sets, for questions that take a duel to answer."""
        kept = [*self.sets.items()][:count]
        total = sum(share for _, share in kept)
        return Foe(self.species, self.usage, {member: share / total for member, share in kept})

    def hardest_first(self, target: PokemonSet) -> "Foe":
        """So that the set which is shown does not flatter a switch-in."""
        ranked = sorted(self.sets.items(), key=lambda pair: -hardest(pair[0], target))
        return Foe(self.species, self.usage, dict(ranked))

    def worst_for(self, target: PokemonSet) -> PokemonSet:
        """Its set that hits the target hardest, leaving out what is rare."""
        ranked = self.hardest_first(target).sets
        totals = zip(ranked, itertools.accumulate(ranked.values()), strict=True)
        return next(member for member, total in totals if total >= _NOT_RARE)

    def punishes(self, switch_in: PokemonSet) -> bool:
        """More than a few of its sets do, as Zapdos does Flygon with Hidden Power Ice."""
        return bool(self.usually(lambda each: hardest(each, switch_in) >= _CRUSHING, _A_FEW))

    def usually(
        self, test: Callable[[PokemonSet], object], share: float = MOST
    ) -> PokemonSet | None:
        """Its first set that passes, if that share of them do."""
        passing = [member for member in self.sets if test(member)]
        return passing[0] if passing and sum(map(self.sets.__getitem__, passing)) >= share else None


def foes_among(opponents: Iterable[Team]) -> list[Foe]:
    """The commonest first."""
    teams = [*opponents]
    seen = defaultdict[str, list[PokemonSet]](list)
    for team in teams:
        for member in team.members:
            seen[member.species].append(member)
    foes = (foe_with(sets, len(sets) / len(teams)) for sets in seen.values())
    common = (foe for foe in foes if foe.usage >= COMMON)
    return sorted(common, key=lambda foe: -foe.usage)[:_MOST_FOES]


def foe_with(sets: list[PokemonSet], usage: float) -> Foe:
    """Of sets with the same moves and item, the commonest spread stands for all."""
    alike = defaultdict[object, Counter[PokemonSet]](Counter)
    for member in sets:
        alike[frozenset(move_names(member)), member.item][member] += 1
    groups = sorted(alike.values(), key=lambda group: -group.total())[:_MOST_SETS]
    total = sum(group.total() for group in groups)
    shares = {group.most_common(1)[0][0]: group.total() / total for group in groups}
    return Foe(sets[0].species, usage, shares)
