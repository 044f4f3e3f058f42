"""Two sets face to face, with all that bears on their damage."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Self

from crucible.calculator.damage import Damage, damage_of
from crucible.calculator.fresh import built
from crucible.calculator.knockouts import MOST_HITS, KoChances, ko_chances
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.stats import boosts_from
from crucible.dex.team import PokemonSet
from crucible.engine.abilities import start_ability
from crucible.engine.boosts import impose, white_herb
from crucible.engine.build import Build
from crucible.engine.state import Battle, Battler, Plan
from crucible.engine.status import shake_off
from crucible.engine.switching import arrive
from crucible.engine.weather import FOR_GOOD, felt_weather, set_weather

_INTIMIDATED = boosts_from({"atk": -1})
_SCREEN_TURNS = 5


@dataclass(frozen=True)
class Fighter:
    """A set as it stands in a battle, with its side of the field."""

    member: PokemonSet
    _: KW_ONLY
    boosts: Mapping[str, int] = field(default_factory=dict)  # Such as {"atk": 1}.
    status: Status = Status.NONE
    hp: int | None = None  # Before Spikes. With None it has all.
    spikes: int = 0  # The layers that it has just come in on.
    reflect: bool = False
    light_screen: bool = False
    is_intimidated: bool = False
    is_switching: bool = False  # Out, so that Pursuit catches it.
    teammates: tuple[PokemonSet, ...] = ()  # For Beat Up.


@dataclass(frozen=True)
class Encounter:
    """No ability starts by itself here: `weather_from` gives the weather that one would bring."""

    attacker: Fighter
    defender: Fighter
    weather: Weather = Weather.NONE
    critical: bool = False

    @property
    def attacks(self) -> list[Move]:
        return [move for move in built(self.attacker.member).moves if move.is_attack]

    @property
    def user(self) -> Battler:
        return self.battle.p1.active

    @property
    def target(self) -> Battler:
        return self.battle.p2.active

    @property
    def felt_weather(self) -> Weather:
        """None, if either has Cloud Nine or Air Lock."""
        return felt_weather(self.battle)

    @cached_property
    def battle(self) -> Battle:
        """For reading. The attacker's is the first side."""
        battle = Battle(_builds(self.attacker), _builds(self.defender), 1)
        _place(self.attacker, battle.p1.active)
        _place(self.defender, battle.p2.active)
        set_weather(battle.p1.active, self.weather, FOR_GOOD)
        return battle

    def reversed(self) -> Self:
        """The defender's turn to attack. Only the attacker's hits were to be critical."""
        return replace(self, attacker=self.defender, defender=self.attacker, critical=False)

    def damage(self, move: Move) -> Damage:
        return damage_of(self.user, self.target, move, self.critical)

    def ko_chances(self, move: Move, hits: int = MOST_HITS) -> KoChances:
        return ko_chances(self.battle, move, self.critical, hits)

    def speeds(self) -> tuple[int, int]:
        """The attacker's and the defender's, with their boosts, status and weather."""
        weather = self.felt_weather
        return self.user.effective_speed(weather), self.target.effective_speed(weather)


def weather_from(first: PokemonSet, second: PokemonSet) -> Weather:
    """What their abilities bring, as Tyranitar's brings sand. The second has the last word."""
    battle = Battle([built(first)], [built(second)], 1)
    for side in battle.sides:
        start_ability(side.active)
    return battle.weather


def _builds(fighter: Fighter) -> list[Build]:
    """The engine has no place for a Pokémon with no moves."""
    members = (fighter.member, *fighter.teammates)
    return [built(each if each.moves else replace(each, moves=("Splash",))) for each in members]


def _place(fighter: Fighter, pokemon: Battler) -> None:
    side = pokemon.side
    side.reflect = _SCREEN_TURNS if fighter.reflect else 0
    side.light_screen = _SCREEN_TURNS if fighter.light_screen else 0
    side.plan = Plan.SWITCH if fighter.is_switching else Plan.NOTHING
    side.spikes = fighter.spikes
    pokemon.hp = fighter.hp or pokemon.max_hp
    if fighter.status is not Status.NONE:
        pokemon.status = fighter.status
        shake_off(pokemon)  # To have a status, it must have eaten any berry that cures it.
        pokemon.status = fighter.status
    if fighter.spikes:
        arrival = side.battle.copy().sides[side.index]  # A copy, as arriving starts its ability.
        arrive(arrival)
        pokemon.hp = arrival.active.hp
    pokemon.boosts.add(boosts_from(dict(fighter.boosts)))
    if fighter.is_intimidated:
        impose(pokemon, _INTIMIDATED)
    white_herb(pokemon)
