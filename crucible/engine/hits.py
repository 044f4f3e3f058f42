"""An attack that has connected: each hit, the Substitute, and all that follows a hit."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.damage import doublings
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, STRUGGLE, Move, move_named
from crucible.dex.stats import boosts_from
from crucible.dex.types import FIRE
from crucible.engine.abilities import react_to_hit
from crucible.engine.accuracy import lands
from crucible.engine.boosts import boost
from crucible.engine.effect import ABSORBED, FAILED, HARMLESS, Effect
from crucible.engine.health import BIDE, drain, heal, hurt, strike
from crucible.engine.items import update
from crucible.engine.ledger import Source
from crucible.engine.state import Battler
from crucible.engine.status import cure
from crucible.engine.telling import tell, tell_field

BEAT_UP: Final = move_named("Beat Up")
DREAM_EATER: Final = move_named("Dream Eater")
FOCUS_PUNCH: Final = move_named("Focus Punch")
TRIPLE_KICK: Final = move_named("Triple Kick")

_RAGE: Final = boosts_from({"atk": 1})


def attack(effect: Effect, user: Battler, target: Battler, move: Move) -> i64:
    """The HP that the target itself lost, or `FAILED`."""
    total: i64 = 0
    dealt: i64 = FAILED
    began_asleep = user.status is Status.SLEEP
    is_repeated, hits = move.most_hits > 1 or move is BEAT_UP, 0
    for hit in range(effect.count_hits(user, move)):
        if hit > 0:
            dozed_off = user.status is Status.SLEEP and not began_asleep
            if user.hp == 0 or target.hp == 0 or dozed_off:
                break
            if move is TRIPLE_KICK and not lands(user, target, move, move.accuracy):
                break
        dealt = _hit(effect, user, target, move, effect.damage(user, target, move, hit))
        total += max(dealt, 0)
        hits += 1
        if is_repeated:
            update(user.battle)
    if dealt == FAILED:
        return FAILED
    if is_repeated:
        tell(target, "-hitcount", str(hits))
    _recoil(user, move, total)
    if move.one_hit_ko and target.hp == 0:
        tell_field(user.battle, "|-ohko")
    if dealt > 0 and target is not user:
        target.volatiles.was_hurt = True
    update(user.battle)
    return total


def _hit(effect: Effect, user: Battler, target: Battler, move: Move, amount: i64) -> i64:
    if amount == FAILED:
        return FAILED
    if amount == HARMLESS:
        provoke(target, user)
        return 0
    _show_hit(user, target, move)
    if amount == ABSORBED or (target.volatiles.substitute > 0 and target is not user):
        _hit_substitute(user, target, move, max(amount, 0))
        _follow_through(effect, user, move)
        _side_effects(effect, user, None, move)
        return 0

    dealt = strike(target, amount, user, move)
    user.battle.chronicle.struck(target.side.index, target)
    _remember(target, user, move, dealt)
    if move.drains and dealt > 0:
        _drain(user, target, move, max(dealt >> 1, 1))
    if move.binds and target.hp > 0 and target.volatiles.bound_turns == 0:
        target.volatiles.bound_turns = user.battle.dice.between(3, 6)
        target.volatiles.bound_with, target.volatiles.bound_by = move, user.place
        tell(target, "-activate", f"move: {move.name}", user)
    effect.on_hit(user, target, move)
    provoke(target, user)
    _follow_through(effect, user, move)
    _side_effects(effect, user, target, move)
    if user.hp > 0:
        effect.after_hit(user, target)
    if target.status is Status.FREEZE and move.plain.type is FIRE:
        cure(target)
    if not target.fainted:
        react_to_hit(target, user, move, dealt)
    return dealt


def _show_hit(user: Battler, target: Battler, move: Move) -> None:
    witness = target.side.witness
    if move.plain is not HIDDEN_POWER:
        target.shown.ruled_out |= witness.was_hit(target, move.plain)
    elif not user.volatiles.transformed:
        effect = min(max(doublings(move.type, target), -1), 1)
        user.shown.ruled_out |= witness.after_power_hit(target, effect)


def provoke(target: Battler, user: Battler) -> None:
    """Being hit breaks Focus Punch and builds Rage."""
    target.volatiles.lost_focus = True
    if target.volatiles.raging and target is not user:
        boost(target, _RAGE)


def _remember(target: Battler, user: Battler, move: Move, dealt: i64) -> None:
    if target is user or dealt == 0:
        return
    target.struck_down = target.hp == 0
    # In Gen 3, Counter answers every Hidden Power, and Mirror Coat none.
    if move.special and move.plain is not HIDDEN_POWER:
        target.volatiles.special_taken = dealt
    else:
        target.volatiles.physical_taken = dealt


def _hit_substitute(user: Battler, target: Battler, move: Move, amount: i64) -> None:
    hundredths = min(100 * amount, target.volatiles.substitute)
    wear_substitute(target, hundredths)
    if move.one_hit_ko:
        tell_field(user.battle, "|-ohko")
    if hundredths > 0:
        _recoil(user, move, max(hundredths // 100, 1))
    if move.drains:
        _drain(user, target, move, (hundredths + 199) // 200)


def wear_substitute(target: Battler, hundredths: i64) -> None:
    volatiles = target.volatiles
    volatiles.substitute = max(volatiles.substitute - hundredths, 0)
    volatiles.substitute_hits += 1
    if volatiles.substitute == 0:
        tell(target, "-end", "Substitute")
    else:
        tell(target, "-activate", "Substitute|[damage]")


def _drain(user: Battler, target: Battler, move: Move, amount: i64) -> None:
    if move is DREAM_EATER:
        heal(user, amount, "[from] drain", target)
    else:
        drain(user, target, amount, "[from] drain", target)


def _recoil(user: Battler, move: Move, dealt: i64) -> None:
    spared = user.ability is Ability.ROCK_HEAD and move is not STRUGGLE
    if move.recoil_divisor > 0 and dealt > 0 and not spared:
        if move is not STRUGGLE and user.hp > 0:
            user.shown.ruled_out |= user.side.witness.lacks(user, Ability.ROCK_HEAD)
        hurt(user, dealt // move.recoil_divisor, Source.SELF, "[from] Recoil")


def _follow_through(effect: Effect, user: Battler, move: Move) -> None:
    if user.hp > 0:
        if move.user_boosts.total() != 0:
            boost(user, move.user_boosts, True)
        if move.recharges:
            user.volatiles.recharge_turns = 2
            tell(user, "-mustrecharge")
    effect.follow_through(user, move)


def _side_effects(effect: Effect, user: Battler, target: Battler | None, move: Move) -> None:
    """`target` is None behind a Substitute, where only the user's own gain can come of them."""
    secondary = move.secondary
    dusted = target is not None and target.ability is Ability.SHIELD_DUST
    if secondary.chance > 0:
        for_user = secondary.user_boosts.total() != 0
        if (for_user or not dusted) and _comes_up(user, secondary.chance):
            if for_user:
                boost(user, secondary.user_boosts, True)
            elif target is not None and secondary.flinches:
                _flinch(target)
            elif target is not None:
                effect.side_effect(user, target, move)
    crowned = user.item is Item.KINGS_ROCK and move.plain is not BIDE and "kingsrock" in move.flags
    if crowned and not dusted and _comes_up(user, 10) and target is not None:
        _flinch(target)


def _comes_up(user: Battler, percent: i64) -> bool:
    graced = user.ability is Ability.SERENE_GRACE
    return user.battle.dice.below(100) < (percent * 2 if graced else percent)


def _flinch(target: Battler) -> None:
    focused = target.ability is Ability.INNER_FOCUS or target.volatiles.braced is FOCUS_PUNCH
    if not focused and target.hp > 0:
        target.volatiles.flinched = True
