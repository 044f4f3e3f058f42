"""Gen 3's damage formula, rounded at each step as Showdown rounds it."""

from typing import Final

from mypy_extensions import i64

from crucible.dex import types
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named, variant
from crucible.dex.pokemon import Pokemon, weather_between
from crucible.dex.species import species_named
from crucible.dex.stats import scaled, staged
from crucible.dex.types import Type

# Factors, in 4096ths.
HALF: Final = 2048
WHOLE: Final = 4096
PLUS_FIVE_PERCENT: Final = 4300
PLUS_TENTH: Final = 4505
PLUS_HALF: Final = 6144
DOUBLE: Final = 8192


DRAGON_RAGE: Final = move_named("Dragon Rage")
ENDEAVOR: Final = move_named("Endeavor")
ERUPTION: Final = move_named("Eruption")
FACADE: Final = move_named("Facade")
FLAIL: Final = move_named("Flail")
LOW_KICK: Final = move_named("Low Kick")
NIGHT_SHADE: Final = move_named("Night Shade")
REVERSAL: Final = move_named("Reversal")
SEISMIC_TOSS: Final = move_named("Seismic Toss")
SMELLING_SALTS: Final = move_named("Smelling Salts")
SOLAR_BEAM: Final = move_named("Solar Beam")
SONIC_BOOM: Final = move_named("Sonic Boom")
SUPER_FANG: Final = move_named("Super Fang")
WATER_SPOUT: Final = move_named("Water Spout")
WEATHER_BALL: Final = move_named("Weather Ball")

CLAMPERL: Final = species_named("Clamperl")
CUBONE: Final = species_named("Cubone")
DITTO: Final = species_named("Ditto")
LATIAS: Final = species_named("Latias")
LATIOS: Final = species_named("Latios")
MAROWAK: Final = species_named("Marowak")
PIKACHU: Final = species_named("Pikachu")

_WEATHER_BALLS: Final = {
    Weather.NONE: WEATHER_BALL,
    Weather.HAIL: variant(WEATHER_BALL, types.ICE, 100),
    Weather.RAIN: variant(WEATHER_BALL, types.WATER, 100),
    Weather.SAND: variant(WEATHER_BALL, types.ROCK, 100),
    Weather.SUN: variant(WEATHER_BALL, types.FIRE, 100),
}
_POWER_BY_PIXELS: Final = [(2, 200), (5, 150), (10, 100), (17, 80), (33, 40)]
_POWER_BY_HECTOGRAMS: Final = [(100, 20), (250, 40), (500, 60), (1000, 80), (2000, 100)]
_TYPE_BOOSTERS: Final = [Item.NONE for _ in types.TYPES]
for _item, _type in [
    (Item.BLACK_BELT, types.FIGHTING),
    (Item.BLACK_GLASSES, types.DARK),
    (Item.CHARCOAL, types.FIRE),
    (Item.DRAGON_FANG, types.DRAGON),
    (Item.HARD_STONE, types.ROCK),
    (Item.MAGNET, types.ELECTRIC),
    (Item.METAL_COAT, types.STEEL),
    (Item.MIRACLE_SEED, types.GRASS),
    (Item.MYSTIC_WATER, types.WATER),
    (Item.NEVER_MELT_ICE, types.ICE),
    (Item.POISON_BARB, types.POISON),
    (Item.SHARP_BEAK, types.FLYING),
    (Item.SILK_SCARF, types.NORMAL),
    (Item.SILVER_POWDER, types.BUG),
    (Item.SOFT_SAND, types.GROUND),
    (Item.SPELL_TAG, types.GHOST),
    (Item.TWISTED_SPOON, types.PSYCHIC),
]:
    _TYPE_BOOSTERS[_type.index] = _item


def damage(
    attacker: Pokemon,
    defender: Pokemon,
    move: Move,
    weather: Weather,
    screened: bool = False,
    critical: bool = False,
) -> i64:
    """One hit's damage on the highest roll; 0 if it has no effect or depends on the turn.

    `screened` says that the defender's side has the screen for this move's category.
    """
    weather = weather_between(attacker, defender, weather)
    if move is WEATHER_BALL:
        move = weather_ball(weather)
    if is_unaffected(defender, move):
        return 0
    if not is_rolled(move):
        return fixed_damage(attacker, defender, move)
    power = power_of(attacker, defender, move)
    power = scaled(power, power_factor(attacker, defender, move, weather))
    total = base_damage(attacker, defender, move, max(power, 1), critical)
    return max(modified(total, attacker, defender, move, weather, screened, critical), 1)


def is_as_if_fresh(attacker: Pokemon, defender: Pokemon, move: Move) -> bool:
    """True only if `damage` is as at full health, with no status, boosts or Flash Fire."""
    if move.power == 0 or move.power_varies or move is WEATHER_BALL or attacker.flash_fire:
        return False
    if move.special:
        if attacker.boosts.sp_attack != 0 or defender.boosts.sp_defense != 0:
            return False
    elif attacker.boosts.attack != 0 or defender.boosts.defense != 0:
        return False
    if attacker.status is not Status.NONE and (
        attacker.status is Status.BURN or attacker.ability is Ability.GUTS or move is FACADE
    ):
        return False
    if defender.status is not Status.NONE and (
        defender.ability is Ability.MARVEL_SCALE or defender.ability is Ability.FLASH_FIRE
    ):
        return False
    return not _is_in_a_pinch(attacker, move)


def weather_ball(weather: Weather) -> Move:
    return _WEATHER_BALLS[weather]


def is_rolled(move: Move) -> bool:
    """Whether the formula gives this move's damage, and so whether it has a roll."""
    return move.power > 0 or move.power_varies


def rolled(highest: i64, percent: i64) -> i64:
    """The damage on a roll of 85 to 100."""
    return max(highest * percent // 100, 1)


def is_unaffected(defender: Pokemon, move: Move) -> bool:
    """Whether the defender's type or ability makes it immune to an attack."""
    if not (move.type.affects(defender.type1) and move.type.affects(defender.type2)):
        return True
    match defender.ability:
        case Ability.LEVITATE:
            return move.type is types.GROUND
        case Ability.VOLT_ABSORB:
            return move.type is types.ELECTRIC
        case Ability.WATER_ABSORB:
            return move.type is types.WATER
        case Ability.FLASH_FIRE:
            return move.type is types.FIRE and defender.status is not Status.FREEZE
        case Ability.SOUNDPROOF:
            return move.sound
        case Ability.WONDER_GUARD:
            return move.type is not types.TYPELESS and doublings(move.type, defender) <= 0
    return False


def effectiveness(attacking: Type, target: Pokemon) -> float:
    """By types alone, as a player says it: 0.5, 4, or 0 for an immunity."""
    if attacking.affects(target.type1) and attacking.affects(target.type2):
        return float(2.0 ** doublings(attacking, target))
    return 0.0


def doublings(attacking: Type, defender: Pokemon) -> i64:
    """Effectiveness as a power of two, from -2 to 2."""
    return attacking.doublings(defender.type1) + attacking.doublings(defender.type2)


def fixed_damage(attacker: Pokemon, defender: Pokemon, move: Move) -> i64:
    if move is SEISMIC_TOSS or move is NIGHT_SHADE:
        return attacker.level
    if move is DRAGON_RAGE:
        return 40
    if move is SONIC_BOOM:
        return 20
    if move is SUPER_FANG:
        return max(defender.hp >> 1, 1)
    if move is ENDEAVOR:
        return max(defender.hp - attacker.hp, 0)
    if move.one_hit_ko and defender.ability is not Ability.STURDY:
        return defender.hp if attacker.level >= defender.level else 0
    return 0


def power_of(attacker: Pokemon, defender: Pokemon, move: Move) -> i64:
    if not move.power_varies:
        return move.power
    if move is FLAIL or move is REVERSAL:
        return _desperation(attacker.hp * 48 // attacker.max_hp)
    if move is ERUPTION or move is WATER_SPOUT:
        return max(move.power * attacker.hp // attacker.max_hp, 1)
    if move is LOW_KICK:
        return _heft(defender.species.hectograms)
    if move is SMELLING_SALTS and defender.status is Status.PARALYSIS:
        return move.power * 2
    return move.power


def power_factor(attacker: Pokemon, defender: Pokemon, move: Move, weather: Weather) -> i64:
    """What abilities, status and weather do to a move's power, in 4096ths."""
    factor: i64 = WHOLE
    if _is_in_a_pinch(attacker, move):
        factor = PLUS_HALF
    if defender.ability is Ability.THICK_FAT and move.type in (types.FIRE, types.ICE):
        factor >>= 1
    if move is FACADE and attacker.status not in (Status.NONE, Status.SLEEP):
        factor *= 2
    if move is SOLAR_BEAM and weather not in (Weather.NONE, Weather.SUN):
        factor >>= 1
    return factor


def base_damage(
    attacker: Pokemon, defender: Pokemon, move: Move, power: i64, critical: bool
) -> i64:
    if move.special:
        attack = _sp_attack(attacker, defender, move.type, critical)
        defense = _sp_defense(defender, critical)
    else:
        attack = _attack(attacker, move.type, critical)
        defense = _defense(defender, critical)
    if move.explodes:
        defense = max(defense >> 1, 1)
    return contest(attacker.level, power, attack, defense)


def contest(level: i64, power: i64, attack: i64, defense: i64) -> i64:
    return (2 * level // 5 + 2) * power * attack // defense // 50


def modified(
    total: i64,
    attacker: Pokemon,
    defender: Pokemon,
    move: Move,
    weather: Weather,
    screened: bool,
    critical: bool,
) -> i64:
    """Base damage after burn, screens, weather, a critical hit and types. It may be 0."""
    total = conditioned(total, attacker, move, weather, screened and not critical)
    if critical:
        total *= 2
    if move.type is not types.TYPELESS and attacker.has_type(move.type):
        total = scaled(total, PLUS_HALF)
    effectiveness = doublings(move.type, defender)
    return total << effectiveness if effectiveness >= 0 else total >> -effectiveness


def conditioned(total: i64, attacker: Pokemon, move: Move, weather: Weather, screened: bool) -> i64:
    """Base damage after burn, screens and weather."""
    burned = attacker.status is Status.BURN and attacker.ability is not Ability.GUTS
    if burned and not move.special:
        total >>= 1
    factor: i64 = PLUS_HALF if attacker.flash_fire and move.type is types.FIRE else WHOLE
    total = scaled(total, factor >> 1 if screened else factor)
    total = scaled(total, _weather_factor(move.type, weather))
    return (total if move.special else max(total, 1)) + 2


def _attack(user: Pokemon, move_type: Type, critical: bool) -> i64:
    stat = staged(user.attack, max(user.boosts.attack, 0) if critical else user.boosts.attack)
    factor: i64 = WHOLE
    if user.ability is Ability.HUSTLE:
        stat = scaled(stat, PLUS_HALF)
    elif user.ability in (Ability.HUGE_POWER, Ability.PURE_POWER):
        factor = DOUBLE
    elif user.ability is Ability.GUTS and user.status is not Status.NONE:
        factor = PLUS_HALF

    if user.item is Item.CHOICE_BAND:
        factor = chained(factor, PLUS_HALF)
    elif user.item is Item.THICK_CLUB and user.species in (CUBONE, MAROWAK):
        factor *= 2
    elif _boosts_type(user.item, move_type):
        factor = chained(factor, PLUS_TENTH)
    return scaled(stat, factor)


def _sp_attack(user: Pokemon, target: Pokemon, move_type: Type, critical: bool) -> i64:
    stage = max(user.boosts.sp_attack, 0) if critical else user.boosts.sp_attack
    # In Gen 3, Plus and Minus answer each other across the field.
    paired = (user.ability is Ability.PLUS and target.ability is Ability.MINUS) or (
        user.ability is Ability.MINUS and target.ability is Ability.PLUS
    )
    factor: i64 = PLUS_HALF if paired else WHOLE
    if user.item is Item.LIGHT_BALL and user.species is PIKACHU:
        factor *= 2
    elif user.item is Item.DEEP_SEA_TOOTH and user.species is CLAMPERL:
        factor = chained(factor, DOUBLE)
    elif _has_soul_dew(user):
        factor = chained(factor, PLUS_HALF)
    elif user.item is Item.SEA_INCENSE and move_type is types.WATER:
        factor = chained(factor, PLUS_FIVE_PERCENT)
    elif _boosts_type(user.item, move_type):
        factor = chained(factor, PLUS_TENTH)
    return scaled(staged(user.sp_attack, stage), factor)


def _defense(target: Pokemon, critical: bool) -> i64:
    stage = min(target.boosts.defense, 0) if critical else target.boosts.defense
    stat = staged(target.defense, stage)
    if target.ability is Ability.MARVEL_SCALE and target.status is not Status.NONE:
        stat = scaled(stat, PLUS_HALF)
    if target.item is Item.METAL_POWDER and target.species is DITTO and target.really is None:
        stat *= 2
    return max(stat, 1)


def _sp_defense(target: Pokemon, critical: bool) -> i64:
    stage = min(target.boosts.sp_defense, 0) if critical else target.boosts.sp_defense
    stat = staged(target.sp_defense, stage)
    if target.item is Item.DEEP_SEA_SCALE and target.species is CLAMPERL:
        stat *= 2
    elif _has_soul_dew(target):
        stat = scaled(stat, PLUS_HALF)
    return max(stat, 1)


def _has_soul_dew(holder: Pokemon) -> bool:
    """Unlike Thick Club and the rest, it goes by the holder's own species."""
    return holder.item is Item.SOUL_DEW and (holder.really or holder.species) in (LATIAS, LATIOS)


def chained(first: i64, second: i64) -> i64:
    """Two factors as one."""
    return (first * second + 2048) >> 12


def _boosts_type(item: Item, move_type: Type) -> bool:
    return item is not Item.NONE and item is _TYPE_BOOSTERS[move_type.index]


def _weather_factor(move_type: Type, weather: Weather) -> i64:
    if weather in (Weather.RAIN, Weather.SUN) and move_type in (types.WATER, types.FIRE):
        return PLUS_HALF if (weather is Weather.RAIN) == (move_type is types.WATER) else HALF
    return WHOLE


def _is_in_a_pinch(user: Pokemon, move: Move) -> bool:
    return user.hp * 3 <= user.max_hp and move.type is _pinch_type(user.ability)


def _pinch_type(ability: Ability) -> Type | None:
    match ability:
        case Ability.BLAZE:
            return types.FIRE
        case Ability.OVERGROW:
            return types.GRASS
        case Ability.SWARM:
            return types.BUG
        case Ability.TORRENT:
            return types.WATER
    return None


def _desperation(pixels: i64) -> i64:
    """Flail's power, from how much of a 48-pixel HP bar is left."""
    for below, power in _POWER_BY_PIXELS:
        if pixels < below:
            return power
    return 20


def _heft(hectograms: i64) -> i64:
    """Low Kick's power."""
    for below, power in _POWER_BY_HECTOGRAMS:
        if hectograms < below:
            return power
    return 120
