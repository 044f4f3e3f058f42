"""Whether a move hits."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Weather
from crucible.dex.damage import WHOLE, chained
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named
from crucible.dex.stats import scaled
from crucible.dex.types import TYPELESS
from crucible.engine.state import Battler
from crucible.engine.weather import felt_weather

BOUNCE: Final = move_named("Bounce")
DIG: Final = move_named("Dig")
DIVE: Final = move_named("Dive")
EARTHQUAKE: Final = move_named("Earthquake")
FLY: Final = move_named("Fly")
GUST: Final = move_named("Gust")
MAGNITUDE: Final = move_named("Magnitude")
SKY_UPPERCUT: Final = move_named("Sky Uppercut")
SURF: Final = move_named("Surf")
THUNDER: Final = move_named("Thunder")
TWISTER: Final = move_named("Twister")
WHIRLPOOL: Final = move_named("Whirlpool")

SURE: Final = 0  # As an accuracy: no check is made.

_COMPOUND_EYES: Final = 5324
_SAND_VEIL: Final = 3276
_HUSTLE: Final = 3277


def hideout(pokemon: Battler) -> Move | None:
    """The move with which a Pokémon is in the air, underground or under water."""
    move = pokemon.volatiles.locked
    return move if pokemon.volatiles.charged and move in (FLY, BOUNCE, DIG, DIVE) else None


def flushes_out(move: Move, hiding: Move) -> bool:
    """Whether a move does double damage to a Pokémon in hiding."""
    if hiding is DIG:
        return move.plain in (EARTHQUAKE, MAGNITUDE)
    return move in (SURF, WHIRLPOOL) if hiding is DIVE else move in (GUST, TWISTER)


def is_out_of_reach(target: Battler, user: Battler, move: Move) -> bool:
    hiding = hideout(target)
    if hiding is None or flushes_out(move, hiding) or _is_locked_on(user, target):
        return False
    return not (hiding in (FLY, BOUNCE) and move in (THUNDER, SKY_UPPERCUT))


def lands(user: Battler, target: Battler, move: Move, accuracy: i64) -> bool:
    chance = hit_chance(user, target, move, accuracy)
    return chance >= 100.0 or float(user.battle.dice.below(100)) < chance


def hit_chance(user: Battler, target: Battler, move: Move, accuracy: i64) -> float:
    """As a percentage, which may pass 100."""
    if accuracy == SURE or _is_locked_on(user, target):
        return 100.0
    if move.one_hit_ko:
        return float(accuracy + user.level - target.level)
    return _with_abilities_and_items(_with_stages(accuracy, user, target), user, target, move)


def _is_locked_on(user: Battler, target: Battler) -> bool:
    volatiles = user.volatiles
    aimed = volatiles.lock_on_turns > 0 and volatiles.locked_on_to == target.place
    return aimed and user.is_active() and target is not user


def _with_stages(accuracy: i64, user: Battler, target: Battler) -> float:
    evasion = target.boosts.evasion
    if target.volatiles.identified:
        evasion = min(evasion, 0)
    return _staged(_staged(float(accuracy), user.boosts.accuracy), -evasion)


def _staged(chance: float, stage: i64) -> float:
    if stage == 0:
        return chance
    return chance * (float(3 + stage) / 3.0) if stage > 0 else chance / (float(3 - stage) / 3.0)


def _with_abilities_and_items(chance: float, user: Battler, target: Battler, move: Move) -> float:
    factor: i64 = _COMPOUND_EYES if user.ability is Ability.COMPOUND_EYES else WHOLE
    if target.ability is Ability.SAND_VEIL and felt_weather(target.battle) is Weather.SAND:
        factor = chained(factor, _SAND_VEIL)
    if user.ability is Ability.HUSTLE and not move.type.special and move.type is not TYPELESS:
        factor = chained(factor, _HUSTLE)
    if target.item is Item.BRIGHT_POWDER:
        chance *= 0.9
    elif target.item is Item.LAX_INCENSE:
        chance *= 0.95
    # Showdown drops the abilities' factor when stages or an item have left a fraction.
    if factor != WHOLE and chance == float(int(chance)):
        return float(scaled(int(chance), factor))
    return chance
