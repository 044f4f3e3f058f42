"""Drawing one member, or one part of a set: from what people play, from any usage statistics, and
now and then from a learnset.
"""

import math
import random
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from crucible.dex.hidden_power import HIDDEN_POWER_TYPES
from crucible.dex.moves import Move, move_named
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.team import MOVE_SLOTS, PokemonSet, Team
from crucible.sets.alternatives import (
    other_natures,
    other_spreads,
    partner_odds,
    played,
    standard,
)
from crucible.sets.dealer.metagame import shipped
from crucible.sets.edits import with_fitting_ivs, with_lead
from crucible.sets.library import FITTED, SpeciesUsage, Spread, learnset

_T = TypeVar("_T")

_FLATTER = 0.7  # The power of popularity. Below 1, it tries what is rare more than players do.
_FROM_LEARNSET = 0.1  # The share of new moves that need not be usual for the species.
_FROM_USAGE = 0.4  # The share of new sets, when there are statistics.
_DECENT_POWER = 70
_MOST_DRAWS = 30


class SetPool:
    def __init__(self, draws: random.Random, usage: Mapping[str, SpeciesUsage]) -> None:
        self._draws, self._usage = draws, usage
        self._learnsets: dict[str, dict[str, float]] = {}

    def species(self) -> set[str]:
        return {*FITTED.sets, *self._usage}

    def member(
        self,
        teammates: Collection[str],
        but: Collection[str],
        wanted: Callable[[PokemonSet], bool] | None = None,
    ) -> PokemonSet:
        """A likely partner of any other species: one that is `wanted`, if a few draws find one."""
        taken = {*teammates, *but}
        popular = {name: each.usage**0.5 for name, each in self._usage.items() if name not in taken}
        odds = {
            name: n for name, n in partner_odds(teammates, _FLATTER).items() if name not in taken
        }
        if popular and (not odds or (not wanted and self._draws.random() < _FROM_USAGE)):
            return self._from_usage(self._pick(popular))
        for _ in range(_MOST_DRAWS):
            member = self.set_of(self._pick(odds))
            if not wanted or wanted(member):
                break
        return member

    def set_of(self, species: str) -> PokemonSet:
        odds = {member: share**_FLATTER for member, share in played(species).items()}
        if species in self._usage and (not odds or self._draws.random() < _FROM_USAGE):
            return self._from_usage(species)
        return self._pick(odds) if odds else self._from_learnset(species)

    def with_a_lead(self, team: Team) -> Team:
        """Drawn by the same odds as the leads of dealt Teams."""
        odds = dict(enumerate(map(shipped().odds_of_leading, team.members)))
        return with_lead(team, self._pick(odds))

    def move(self, member: PokemonSet) -> str:
        habits = self._usage.get(member.species)
        usual = self._usual(member, lambda like: like.moves) | (habits.moves if habits else {})
        is_usual = usual and self._draws.random() > _FROM_LEARNSET
        return self._pick(usual if is_usual else self._learnset(member.species))

    def item(self, member: PokemonSet) -> str:
        habits = self._usage.get(member.species)
        common = dict.fromkeys(standard("item")[:6], 0.1)
        usual = self._usual(member, lambda like: [like.item])
        return self._pick(common | usual | (habits.items if habits else {}))

    def spread(self, member: PokemonSet) -> Spread:
        habits = self._usage.get(member.species)
        others = [*other_spreads(member), *other_natures(member), member]
        odds = {(each.nature, each.evs): 0.2 for each in others}
        return self._pick(odds | (habits.spreads if habits else {}))

    def _usual(
        self, member: PokemonSet, values: Callable[[PokemonSet], Collection[str]]
    ) -> dict[str, float]:
        shares: dict[str, float] = {}
        for like, share in played(member.species).items():
            for value in values(like):
                shares[value] = shares.get(value, 0) + share
        return {value: math.sqrt(share) for value, share in shares.items()}

    def _learnset(self, species: str) -> dict[str, float]:
        if species not in self._learnsets:
            learnt = learnset(species)
            odds = {name: _promise(move_named(name), species) for name in learnt}
            if odds.pop("Hidden Power", 0):
                odds |= {f"Hidden Power {each}": 0.15 for each in HIDDEN_POWER_TYPES}
            self._learnsets[species] = odds
        return self._learnsets[species]

    def _from_usage(self, species: str) -> PokemonSet:
        habits = self._usage[species]
        nature, evs = self._pick(habits.spreads)
        # Squaring favours the moves that go together, since the shares do not say which do.
        moves = self._moves({move: share**2 for move, share in habits.moves.items()})
        ability, item = self._pick(habits.abilities), self._pick(habits.items)
        return with_fitting_ivs(
            PokemonSet(
                species=species, moves=moves, ability=ability, item=item, nature=nature, evs=evs
            )
        )

    def _from_learnset(self, species: str) -> PokemonSet:
        known = species_named(species)
        is_physical = known.base_stats.attack >= known.base_stats.sp_attack
        member = PokemonSet(
            species=species,
            moves=self._moves({move: odds**3 for move, odds in self._learnset(species).items()}),
            ability=self._draws.choice(known.abilities).value,
            item="Leftovers",
            nature="Adamant" if is_physical else "Modest",
            evs=Stats(252, 252, 0, 0, 0, 4) if is_physical else Stats(252, 0, 0, 252, 0, 4),
        )
        return with_fitting_ivs(member)

    def _moves(self, odds: dict[str, float]) -> tuple[str, ...]:
        moves: list[str] = []
        while odds and len(moves) < MOVE_SLOTS:
            moves.append(self._pick(odds))
            odds = {move: n for move, n in odds.items() if not clashes(move, moves[-1])}
        return tuple(moves)

    def _pick(self, odds: Mapping[_T, float]) -> _T:
        return self._draws.choices([*odds], [*odds.values()])[0]


def clashes(one: str, other: str) -> bool:
    return one == other or (one.startswith("Hidden Power") and other.startswith("Hidden Power"))


def _promise(move: Move, species: str) -> float:
    """How likely a builder is to try it."""
    purpose, known = purpose_of(move), species_named(species)
    if (
        purpose is Purpose.ATTACK
        and move.power >= _DECENT_POWER
        and not (move.charges or move.recharges)
    ):
        return 2.0 if move.type in (known.type1, known.type2) else 1.0
    if move.name in standard("moves"):
        return 0.6
    return 0.02 if purpose in (Purpose.NONE, Purpose.ATTACK, Purpose.WEAKEN) else 0.2
