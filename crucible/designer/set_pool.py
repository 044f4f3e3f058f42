"""What there is to build with: the set library, learnsets and, if given, usage statistics."""

import math
import random
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.critic.fixes import (
    MOVE_SLOTS,
    learnset,
    other_natures,
    other_spreads,
    standard,
    worth,
)
from crucible.designer.usage import SpeciesUsage, Spread
from crucible.dex.hidden_power import HIDDEN_POWER_TYPES
from crucible.dex.moves import Move, move_named
from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet, Team
from crucible.pilots.library import WRITTEN
from crucible.pilots.rules.purpose import Purpose, purpose_of
from crucible.teams import Reading, check
from crucible.teams.edits import with_fitting_ivs
from crucible.teams.reading import TEAM_SIZE

_T = TypeVar("_T")

_POINTS_AN_E = 4.0  # A set that is worth so many points more is drawn e times as often.
_FROM_LEARNSET = 0.3  # The share of new moves that need not be usual for the species.
_FROM_USAGE = 0.4  # The share of new sets, when there are statistics.
_DECENT_POWER = 70


class SetPool:
    def __init__(self, draws: random.Random, usage: Mapping[str, SpeciesUsage]) -> None:
        self._draws, self._usage = draws, usage
        self._learnsets: dict[str, dict[str, float]] = {}
        self._odds = {
            each.member: math.exp(worth()[species][each.name] / _POINTS_AN_E)
            for species, sets in WRITTEN.sets.items()
            for each in sets
        }

    def species(self) -> set[str]:
        return {*WRITTEN.sets, *self._usage}

    def member(
        self, but: Collection[str], wanted: Callable[[PokemonSet], bool] | None = None
    ) -> PokemonSet:
        """A set of any other species: one that is `wanted`, if there is one."""
        popular = {name: each.usage**0.5 for name, each in self._usage.items() if name not in but}
        odds = {member: n for member, n in self._odds.items() if member.species not in but}
        if popular and (not odds or (not wanted and self._draws.random() < _FROM_USAGE)):
            return self._from_usage(self._pick(popular))
        return self._pick({m: n for m, n in odds.items() if wanted and wanted(m)} or odds)

    def set_of(self, species: str) -> PokemonSet:
        odds = {member: n for member, n in self._odds.items() if member.species == species}
        if species in self._usage and (not odds or self._draws.random() < _FROM_USAGE):
            return self._from_usage(species)
        return self._pick(odds) if odds else self._from_learnset(species)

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
        sets = WRITTEN.sets.get(member.species, [])
        counts = Counter(value for each in sets for value in values(each.member))
        return {value: math.sqrt(count / len(sets)) for value, count in counts.items()}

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


def partners(count: int, seed: str) -> list[Team]:
    """Sparring partners: ordinary Teams, dealt from the set library, for the search to meet.

    A dozen opponents are soon learnt, and whatever they lack becomes the winner's blind spot. The
    partners have every common species about as often as real Teams do.
    """
    draws, legal = random.Random(seed), list[Team]()
    with referee() as server:
        while len(legal) < count:
            dealt = Reading(tuple(_dealt(count - len(legal), draws)), (), ())
            legal += check(dealt, server, defaults.FORMAT).teams
    return [replace(team, name=f"Partner {number}") for number, team in enumerate(legal, 1)]


def _dealt(count: int, draws: random.Random) -> list[Team]:
    hands: list[list[PokemonSet]] = [[] for _ in range(count)]
    for species, copies in _deck(count * TEAM_SIZE, draws).items():
        shortest = sorted(hands, key=lambda hand: (len(hand), draws.random()))
        for hand in shortest[:copies]:
            sets = WRITTEN.sets[species]
            hand.append(draws.choices(sets, [each.weight for each in sets])[0].member)
    return [Team(name="", members=tuple(draws.sample(hand, len(hand)))) for hand in hands]


def _deck(size: int, draws: random.Random) -> dict[str, int]:
    """Each species's due share of the places, rounded up or down so that the total is exact."""
    shares = WRITTEN.popularity
    total = sum(shares.values())
    deck, owed = {}, draws.randrange(total)
    for species in draws.sample([*shares], len(shares)):
        deck[species], owed = divmod(owed + shares[species] * size, total)
    return deck
