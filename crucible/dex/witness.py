"""What a Pokémon cannot have, given what everybody has seen it do and fail to do.

A Pokémon's `ruled_out` has a bit for each such item, ability and type of Hidden Power. Both arenas
tell a Witness of the same moments, and add the bits that it returns. None is ever wrong. Those of
items say nothing once the item is known.
"""

from typing import Final

from mypy_extensions import i64

from crucible.dex import types
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status
from crucible.dex.damage import WEATHER_BALL, doublings
from crucible.dex.hidden_power import HIDDEN_POWER_TYPES
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, STRUGGLE, Move, move_named
from crucible.dex.pokemon import Pokemon
from crucible.dex.species import Species
from crucible.dex.types import TYPES, Type

LEFTOVERS: Final = 1 << 0
CHOICE_BAND: Final = 1 << 1
LUM_BERRY: Final = 1 << 2
_WHITE_HERB: Final = 1 << 3
_PINCH_BERRIES: Final = 1 << 4
_HEALING_BERRIES: Final = 1 << 5
_ASPEAR_BERRY: Final = 1 << 6
_CHERI_BERRY: Final = 1 << 7
_CHESTO_BERRY: Final = 1 << 8
_PECHA_BERRY: Final = 1 << 9
_PERSIM_BERRY: Final = 1 << 10
_RAWST_BERRY: Final = 1 << 11
_FIRST_ABILITY: Final = 1 << 12  # Of its species' two.
_FIRST_TYPE: Final = 1 << 14

ITEMS: Final = _FIRST_ABILITY - 1
ABILITIES: Final = 3 * _FIRST_ABILITY
POWER_TYPES: Final = [TYPES[name] for name in HIDDEN_POWER_TYPES]

_ITEM_BITS: Final = {
    Item.LEFTOVERS: LEFTOVERS,
    Item.CHOICE_BAND: CHOICE_BAND,
    Item.LUM_BERRY: LUM_BERRY,
    Item.WHITE_HERB: _WHITE_HERB,
    Item.ASPEAR_BERRY: _ASPEAR_BERRY,
    Item.CHERI_BERRY: _CHERI_BERRY,
    Item.CHESTO_BERRY: _CHESTO_BERRY,
    Item.PECHA_BERRY: _PECHA_BERRY,
    Item.PERSIM_BERRY: _PERSIM_BERRY,
    Item.RAWST_BERRY: _RAWST_BERRY,
    **{
        Item(f"{name} Berry"): _PINCH_BERRIES
        for name in ("Apicot", "Ganlon", "Lansat", "Liechi", "Petaya", "Salac", "Starf")
    },
    **{
        Item(f"{name} Berry"): _HEALING_BERRIES
        for name in ("Aguav", "Figy", "Iapapa", "Mago", "Oran", "Sitrus", "Wiki")
    },
}
# Each may cost its user the move, which frees it from a Choice Band's lock.
_COPYING: Final = [
    move_named(name)
    for name in ("Mimic", "Sketch", "Transform", "Metronome", "Assist", "Mirror Move", "Sleep Talk")
]


class Witness:
    """It watches one side's active Pokémon."""

    def __init__(self) -> None:
        self.first_move: Move | None = None  # Since it came in.
        # Its ability or its immunities are not its own, as after Trace, Transform or Foresight.
        self.is_altered = False
        self._highest: i64 = 0  # Its HP in percent, before it was hurt at the end of this turn.

    def copy_from(self, other: "Witness") -> None:
        self.first_move, self.is_altered = other.first_move, other.is_altered
        self._highest = other._highest

    def clear(self) -> None:
        self.first_move, self.is_altered, self._highest = None, False, 0

    def chose(self, move: Move) -> i64:
        first = self.first_move
        if move is STRUGGLE or move is first:
            return 0
        self.first_move = move
        return 0 if first is None or first in _COPYING else CHOICE_BAND

    def before_late_damage(self, pokemon: Pokemon) -> None:
        """Poison, Leech Seed and their like come after an item has had its turn."""
        self._highest = max(self._highest, percent(pokemon.hp, pokemon.max_hp))

    def ended_turn(self, pokemon: Pokemon) -> i64:
        highest = max(self._highest, percent(pokemon.hp, pokemon.max_hp))
        self._highest = 0
        if pokemon.hp == 0:
            return 0
        bits: i64 = _WHITE_HERB if pokemon.boosts.has_drops() else 0
        if highest < 100 and pokemon.item is not Item.LEFTOVERS:
            bits |= LEFTOVERS
        if highest <= 50:
            bits |= _HEALING_BERRIES
        return bits | _PINCH_BERRIES if highest <= 25 else bits

    def began_turn(self, pokemon: Pokemon, is_confused: bool) -> i64:
        """Whatever could cure it has had the chance."""
        bits: i64 = 0
        if is_confused:
            bits = LUM_BERRY | _PERSIM_BERRY | self.lacks(pokemon, Ability.OWN_TEMPO)
        match pokemon.status:
            case Status.NONE:
                return bits
            case Status.BURN:
                bits |= _RAWST_BERRY | self.lacks(pokemon, Ability.WATER_VEIL)
            case Status.FREEZE:
                bits |= _ASPEAR_BERRY | self.lacks(pokemon, Ability.MAGMA_ARMOR)
            case Status.PARALYSIS:
                bits |= _CHERI_BERRY | self.lacks(pokemon, Ability.LIMBER)
            case Status.SLEEP:
                bits |= _CHESTO_BERRY | self.lacks(pokemon, Ability.INSOMNIA)
                bits |= self.lacks(pokemon, Ability.VITAL_SPIRIT)
            case _:
                bits |= _PECHA_BERRY | self.lacks(pokemon, Ability.IMMUNITY)
        return bits | LUM_BERRY

    def was_hit(self, pokemon: Pokemon, move: Move) -> i64:
        """`move` is as a spectator sees it."""
        if move is WEATHER_BALL:
            return 0
        if move.type is types.FIRE and pokemon.status is not Status.FREEZE:
            return self.lacks(pokemon, Ability.FLASH_FIRE)
        if move.type is types.WATER:
            return self.lacks(pokemon, Ability.WATER_ABSORB)
        return self.lacks(pokemon, Ability.VOLT_ABSORB) if move.type is types.ELECTRIC else 0

    def after_power_hit(self, target: Pokemon, effect: i64) -> i64:
        """The types that a Hidden Power which hit `target` cannot have.

        `effect` is 1 if it was super effective, -1 if it was resisted, and otherwise 0.
        """
        bits: i64 = 0
        for each in POWER_TYPES:
            is_stopped = not self.is_altered and _is_stopped(each, target, True)
            if is_stopped or min(max(doublings(each, target), -1), 1) != effect:
                bits |= power_bit(each)
        return bits

    def after_power_failed(self, target: Pokemon) -> i64:
        """The types that a Hidden Power which had no effect on `target` cannot have."""
        bits: i64 = 0
        for each in POWER_TYPES:
            if not self.is_altered and not _is_stopped(each, target, False):
                bits |= power_bit(each)
        return bits

    def lacks(self, pokemon: Pokemon, ability: Ability) -> i64:
        return 0 if self.is_altered else ability_bit(pokemon.species, ability)

    def has(self, pokemon: Pokemon, ability: Ability) -> i64:
        return 0 if self.is_altered else other_ability_bit(pokemon.species, ability)


def item_bit(item: Item) -> i64:
    """0 for an item that nothing rules out. It is slow, as it hashes an Enum."""
    return _ITEM_BITS.get(item, 0)


def ability_bit(species: Species, ability: Ability) -> i64:
    """0 unless it is one of the species' two."""
    abilities = species.abilities
    if len(abilities) < 2:
        return 0
    if ability is abilities[0]:
        return _FIRST_ABILITY
    return 2 * _FIRST_ABILITY if ability is abilities[1] else 0


def other_ability_bit(species: Species, ability: Ability) -> i64:
    bit = ability_bit(species, ability)
    return 0 if bit == 0 else ABILITIES ^ bit


def power_bit(power_type: Type) -> i64:
    return _FIRST_TYPE << power_type.index


def move_bit(move: Move) -> i64:
    """0 for any but a Hidden Power of some type."""
    return power_bit(move.type) if move.plain is HIDDEN_POWER else 0


def _is_stopped(attacking: Type, target: Pokemon, surely: bool) -> bool:
    """By its types, or by its ability: whichever it has if `surely`, and else by either."""
    if not (attacking.affects(target.type1) and attacking.affects(target.type2)):
        return True
    stopping: i64 = 0
    for ability in target.species.abilities:
        stopping += i64(_stops(ability, attacking, target))
    return stopping == len(target.species.abilities) if surely else stopping > 0


def _stops(ability: Ability, attacking: Type, target: Pokemon) -> bool:
    match ability:
        case Ability.LEVITATE:
            return attacking is types.GROUND
        case Ability.VOLT_ABSORB:
            return attacking is types.ELECTRIC
        case Ability.WATER_ABSORB:
            return attacking is types.WATER
        case Ability.FLASH_FIRE:
            return attacking is types.FIRE and target.status is not Status.FREEZE
        case Ability.WONDER_GUARD:
            return doublings(attacking, target) <= 0
    return False
