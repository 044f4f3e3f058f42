"""What a spread is to achieve. Each goal rests on one stat, and surviving rests on HP as well."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

from crucible.calculator.damage import as_used
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.knockouts import SAVING_BERRIES, ko_chance
from crucible.dex.conditions import Weather
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.stats import MAX_STAGE, STAT_IDS
from crucible.dex.team import PokemonSet
from crucible.engine.build import build_of

HP, ATTACK, DEFENCE, SP_ATTACK, SP_DEFENCE, SPEED = range(len(STAT_IDS))  # Places in a `Stats`.

_RAISED_BY = {Item.GANLON_BERRY: "def", Item.APICOT_BERRY: "spd"}
_HEALED_BY = {Item.ORAN_BERRY: 10, Item.SITRUS_BERRY: 30}  # The others heal an eighth.


@dataclass(frozen=True, eq=False, kw_only=True)
class Goal(ABC):
    """It measures a set, and is met when the measure reaches `wanted`."""

    wanted: float

    @property
    @abstractmethod
    def stat(self) -> int: ...

    @abstractmethod
    def measure(self, member: PokemonSet) -> float: ...

    @cached_property
    def eased(self) -> "Goal":
        """A goal that is met wherever this is, and that more of its stat can never hurt."""
        return self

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
    is_eased: bool = False  # Whether the target's berry is taken to do what suits the goal best.

    @cached_property
    def is_special(self) -> bool:
        return as_used(self.encounter.user, self.move).special

    @cached_property
    def eased(self) -> Goal:
        """A target may gain by a hit that is hard enough to set off its berry."""
        may_eat = self.hits > 1 and self.encounter.target.item in SAVING_BERRIES
        return replace(self, is_eased=True) if may_eat and not self.is_eased else self

    @abstractmethod
    def encounter_of(self, member: PokemonSet) -> Encounter: ...

    def _ko_chance(self, encounter: Encounter, *, highest_rolls: bool = False) -> float:
        battle, critical = encounter.battle, encounter.critical
        return ko_chance(battle, self.move, critical, self.hits, self.ends_the_turn, highest_rolls)


class Survive(AttackGoal):
    """The set takes the place of the encounter's defender."""

    @property
    def stat(self) -> int:
        return SP_DEFENCE if self.is_special else DEFENCE

    def encounter_of(self, member: PokemonSet) -> Encounter:
        defender = replace(self.encounter.defender, member=member)
        return replace(self.encounter, defender=_fed(defender) if self.is_eased else defender)

    def measure(self, member: PokemonSet) -> float:
        return round(1 - self._ko_chance(self.encounter_of(member)), 14)

    def is_met(self, member: PokemonSet) -> bool:
        if self.wanted == 1 and self.eased is self:
            return not self.falls_to_highest_rolls(member)
        return super().is_met(member)

    def falls_to_highest_rolls(self, member: PokemonSet) -> bool:
        return self._ko_chance(self.encounter_of(member), highest_rolls=True) > 0


class KnockOut(AttackGoal):
    """The set takes the place of the encounter's attacker."""

    @property
    def stat(self) -> int:
        return SP_ATTACK if self.is_special else ATTACK

    def encounter_of(self, member: PokemonSet) -> Encounter:
        attacker, defender = self.encounter.attacker, self.encounter.defender
        defender = _without_item(defender) if self.is_eased else defender
        return replace(self.encounter, attacker=replace(attacker, member=member), defender=defender)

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


def _fed(fighter: Fighter) -> Fighter:
    """With all that its berry could give it, from the start."""
    pokemon = build_of(fighter.member).pokemon
    if stat := _RAISED_BY.get(pokemon.item):
        boosts = {**fighter.boosts, stat: min(fighter.boosts.get(stat, 0) + 1, MAX_STAGE)}
        return replace(_without_item(fighter), boosts=boosts)
    healed = _HEALED_BY.get(pokemon.item, pokemon.max_hp // 8)
    return replace(_without_item(fighter), hp=(fighter.hp or pokemon.max_hp) + healed)


def _without_item(fighter: Fighter) -> Fighter:
    return replace(fighter, member=replace(fighter.member, item=""))
