"""A Pokémon in battle: all that its damage and Speed depend on."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.species import Species
from crucible.dex.stats import Boosts, Stats, scaled, staged
from crucible.dex.types import FIRE, FLYING, GROUND, ICE, POISON, ROCK, STEEL, Type


class Pokemon:
    def __init__(self, species: Species, level: i64, stats: Stats) -> None:
        self.species = species
        self.really: Species | None = None  # Its own species, while it is transformed.
        self.level = level
        self.type1 = species.type1
        self.type2 = species.type2
        self.hp: i64 = stats.hp
        self.max_hp: i64 = stats.hp
        self.attack: i64 = stats.attack
        self.defense: i64 = stats.defense
        self.sp_attack: i64 = stats.sp_attack
        self.sp_defense: i64 = stats.sp_defense
        self.speed: i64 = stats.speed
        self.ability = Ability.NONE
        self.item = Item.NONE
        self.status = Status.NONE
        self.boosts: Final = Boosts()
        self.flash_fire = False

    def has_type(self, wanted: Type) -> bool:
        return self.type1 is wanted or self.type2 is wanted

    def is_grounded(self) -> bool:
        return self.ability is not Ability.LEVITATE and not self.has_type(FLYING)

    def stills_weather(self) -> bool:
        return self.ability is Ability.AIR_LOCK or self.ability is Ability.CLOUD_NINE

    def is_hurt_by(self, weather: Weather) -> bool:
        if weather is Weather.SAND:
            sheltered = self.has_type(ROCK) or self.has_type(GROUND) or self.has_type(STEEL)
            return not sheltered and self.ability is not Ability.SAND_VEIL
        return weather is Weather.HAIL and not self.has_type(ICE)

    def is_immune_to(self, status: Status) -> bool:
        """By its type or its ability."""
        if status is Status.POISON or status is Status.TOXIC:
            return self.has_type(POISON) or self.has_type(STEEL) or self.ability is Ability.IMMUNITY
        if status is Status.BURN:
            return self.has_type(FIRE) or self.ability is Ability.WATER_VEIL
        if status is Status.FREEZE:
            return self.has_type(ICE) or self.ability is Ability.MAGMA_ARMOR
        if status is Status.PARALYSIS:
            return self.ability is Ability.LIMBER
        return self.ability in (Ability.INSOMNIA, Ability.VITAL_SPIRIT)

    def effective_speed(self, weather: Weather) -> i64:
        factor: i64 = 4096
        if weather is Weather.RAIN and self.ability is Ability.SWIFT_SWIM:
            factor *= 2
        if weather is Weather.SUN and self.ability is Ability.CHLOROPHYLL:
            factor *= 2
        if self.item is Item.MACHO_BRACE:
            factor >>= 1
        if self.status is Status.PARALYSIS:
            factor >>= 2
        return scaled(staged(self.speed, self.boosts.speed), factor)


def weather_between(first: Pokemon, second: Pokemon, weather: Weather) -> Weather:
    """The weather as it is felt while these two are out."""
    return Weather.NONE if first.stills_weather() or second.stills_weather() else weather
