"""Rolling an attack's damage: the critical hit, the formula, and what the field adds to it."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.damage import base_damage, doublings, modified, power_factor, rolled
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.species import species_named
from crucible.dex.stats import scaled
from crucible.dex.types import ELECTRIC, FIRE
from crucible.engine.accuracy import BOUNCE, flushes_out, hideout
from crucible.engine.cues import Cue
from crucible.engine.state import Battler
from crucible.engine.telling import tell
from crucible.engine.weather import felt_weather

CHANSEY: Final = species_named("Chansey")
FARFETCHD: Final = species_named("Farfetch'd")


def roll_damage(
    user: Battler, target: Battler, move: Move, power: i64, is_told: bool = True
) -> i64:
    critical = rolls_critical(user, target, move)
    if is_told:
        tell_blow(target, move, critical)
    if critical:
        user.battle.chronicle.critical_hit()
        user.cue(Cue.CRITICAL, move)
    base = base_damage(user, target, move, _empowered(user, target, move, power), critical)
    return finish_damage(base, user, target, move, critical)


def tell_blow(target: Battler, move: Move, critical: bool) -> None:
    if target.battle.log is not None:
        if effect := doublings(move.type, target):
            tell(target, "-supereffective" if effect > 0 else "-resisted")
        if critical:
            tell(target, "-crit")


def highest_damage(user: Battler, target: Battler, move: Move, power: i64) -> i64:
    """What `roll_damage` gives on its best roll, short of a critical hit. It rolls no dice."""
    base = base_damage(user, target, move, _empowered(user, target, move, power), False)
    return max(_unrolled(base, user, target, move, False), 1)


def roll_plain_damage(user: Battler, target: Battler, move: Move) -> i64:
    """For what can never be a critical hit: Future Sight, and hurting oneself in confusion."""
    return finish_damage(
        base_damage(user, target, move, move.power, False), user, target, move, False
    )


def finish_damage(base: i64, user: Battler, target: Battler, move: Move, critical: bool) -> i64:
    total = _unrolled(base, user, target, move, critical)
    return rolled(total, 100 - user.battle.dice.below(16))


def _unrolled(base: i64, user: Battler, target: Battler, move: Move, critical: bool) -> i64:
    side = target.side
    screened = target is not user and (side.light_screen if move.special else side.reflect) > 0
    total = modified(base, user, target, move, felt_weather(user.battle), screened, critical)
    hiding = hideout(target)
    if hiding is not None and hiding is not BOUNCE and flushes_out(move, hiding):
        total *= 2
    if target.volatiles.minimized and "minimize" in move.flags:
        total *= 2
    return total


def rolls_critical(user: Battler, target: Battler, move: Move) -> bool:
    stage = move.crit_stage + (2 if user.volatiles.focus_energy else 0)
    if user.item is Item.SCOPE_LENS:
        stage += 1
    elif (user.item is Item.STICK and user.species is FARFETCHD) or (
        user.item is Item.LUCKY_PUNCH and user.species is CHANSEY
    ):
        stage += 2
    odds: i64 = 32 >> stage if stage <= 3 else max(7 - stage, 2)  # 16, 8, 4, 3, 2.
    armoured = target.ability in (Ability.BATTLE_ARMOR, Ability.SHELL_ARMOR)
    return user.battle.dice.one_in(odds) and not armoured


def _empowered(user: Battler, target: Battler, move: Move, power: i64) -> i64:
    factor = power_factor(user, target, move, felt_weather(user.battle))
    ours, theirs = user.volatiles, target.volatiles
    if move.type is ELECTRIC:
        factor *= 2 if ours.charge else 1
        factor >>= i64(ours.mud_sport) + i64(theirs.mud_sport)
    elif move.type is FIRE:
        factor >>= i64(ours.water_sport) + i64(theirs.water_sport)
    if hideout(target) is BOUNCE and flushes_out(move, BOUNCE):
        factor *= 2
    return max(scaled(power, factor), 1)
