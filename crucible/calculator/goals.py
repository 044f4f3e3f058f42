"""What a spread is to achieve. Each goal rests on one stat, and surviving rests on HP as well."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

from crucible.calculator.damage import as_used
from crucible.calculator.encounter import Encounter
from crucible.calculator.knockouts import SAVING_BERRIES, ko_chances
from crucible.dex.conditions import Weather
from crucible.dex.moves import Move
from crucible.dex.stats import STAT_IDS
from crucible.dex.team import PokemonSet
from crucible.engine.build import build_of

HP, ATTACK, DEFENCE, SP_ATTACK, SP_DEFENCE, SPEED = range(len(STAT_IDS))  # Places in a `Stats`.


@dataclass(frozen=True, eq=False, kw_only=True)
class Goal(ABC):
    """It measures a set, and is met when the measure reaches `wanted`."""

    wanted: float

    @property
    @abstractmethod
    def stat(self) -> int: ...

    @abstractmethod
    def measure(self, member: PokemonSet) -> float: ...

    @property
    def is_monotone(self) -> bool:
        """Whether more of its stat can never hurt."""
        return True

    def is_met(self, member: PokemonSet) -> bool:
        return self.measure(member) >= self.wanted


@dataclass(frozen=True, eq=False)
class AttackGoal(Goal):
    """Its measure is a chance."""

    encounter: Encounter
    move: Move
    _: KW_ONLY
    wanted: float = 1.0
    hits: int = 1
    ends_the_turn: bool = False  # Whether sand or poison after the last hit counts.

    @cached_property
    def is_special(self) -> bool:
        return as_used(self.encounter.user, self.move).special

    @cached_property
    def is_monotone(self) -> bool:
        """A target may gain by a hit that is hard enough to set off its berry."""
        has_time_to_eat = self.hits > 1
        return not (has_time_to_eat and self.encounter.target.item in SAVING_BERRIES)

    @abstractmethod
    def encounter_of(self, member: PokemonSet) -> Encounter: ...

    def _ko_chance(self, encounter: Encounter, *, highest_rolls: bool = False) -> float:
        chances = ko_chances(
            encounter.battle, self.move, encounter.critical, self.hits, highest_rolls=highest_rolls
        )
        return (chances.by_end_of_turn if self.ends_the_turn else chances.by_hit)[-1]


class Survive(AttackGoal):
    """The set takes the place of the encounter's defender."""

    @property
    def stat(self) -> int:
        return SP_DEFENCE if self.is_special else DEFENCE

    def encounter_of(self, member: PokemonSet) -> Encounter:
        return replace(self.encounter, defender=replace(self.encounter.defender, member=member))

    def measure(self, member: PokemonSet) -> float:
        return round(1 - self._ko_chance(self.encounter_of(member)), 14)

    def is_met(self, member: PokemonSet) -> bool:
        if self.wanted == 1 and self.is_monotone:
            return not self._ko_chance(self.encounter_of(member), highest_rolls=True)
        return super().is_met(member)


class KnockOut(AttackGoal):
    """The set takes the place of the encounter's attacker."""

    @property
    def stat(self) -> int:
        return SP_ATTACK if self.is_special else ATTACK

    def encounter_of(self, member: PokemonSet) -> Encounter:
        return replace(self.encounter, attacker=replace(self.encounter.attacker, member=member))

    def measure(self, member: PokemonSet) -> float:
        return self._ko_chance(self.encounter_of(member))


@dataclass(frozen=True, eq=False, kw_only=True)
class Outspeed(Goal):
    """`wanted` is one more than the foe's Speed. `stage` is the set's own boost."""

    stage: int = 0
    weather: Weather = Weather.NONE

    @property
    def stat(self) -> int:
        return SPEED

    def measure(self, member: PokemonSet) -> int:
        pokemon = build_of(member).pokemon
        pokemon.boosts.speed = self.stage
        return pokemon.effective_speed(self.weather)


@dataclass(frozen=True, eq=False)
class Reach(Goal):
    """A stat of at least so much, such as the 404 HP that makes a Substitute of 101."""

    place: int

    @property
    def stat(self) -> int:
        return self.place

    def measure(self, member: PokemonSet) -> int:
        return build_of(member).stats[self.place]
