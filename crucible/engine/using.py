"""Using a move: from its announcement, past all that can stop it, to its Effect."""

from enum import Enum, auto
from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import HIDDEN_POWER, RAMPAGES, STRUGGLE, Aim, Move, move_named
from crucible.engine import abilities, hits
from crucible.engine.accuracy import is_out_of_reach, lands
from crucible.engine.cues import Cue
from crucible.engine.effect import FAILED, Effect, effect_of
from crucible.engine.health import lose
from crucible.engine.items import shell_bell
from crucible.engine.state import Battler
from crucible.engine.status import cure
from crucible.engine.telling import fail, mark_move, miss, still_move, tell, tell_move

GLARE: Final = move_named("Glare")
SNATCH: Final = move_named("Snatch")


class Reason(Enum):
    """Why a move is being used."""

    CHOSEN = auto()
    TALKED = auto()  # Sleep Talk picked it from the user's own.
    BORROWED = auto()  # It is locked in, or called, bounced or snatched.


def use_move(user: Battler, move: Move, reason: Reason, source: str = "") -> bool:
    """Whether it connected. `source` names what called it, for the log."""
    effect = effect_of(move)
    _announce(user, move.plain, reason)
    user.account.used(move)
    user.cue(Cue.USED, move)
    move = user.volatiles.last_used = effect.adapt(user, move)
    if user.status is Status.FREEZE and "defrost" in move.flags:
        cure(user, f"[from] move: {move.name}")
    tell_move(user, move, source)
    if move.aim is Aim.PARTNER:
        mark_move(user, "[notarget]")
        tell(user, "-notarget")
        return False
    foe = user.foe
    reaches_foe = move.aim is not Aim.SELF and move.aim is not Aim.OWN_SIDE
    if reason is Reason.CHOSEN and reaches_foe and foe.ability is Ability.PRESSURE:
        spend_pp(user, move, 1)
    if not effect.is_ready(user, move):
        return False
    if move.explodes:
        if user.ability is Ability.DAMP or foe.ability is Ability.DAMP:
            damp = user if user.ability is Ability.DAMP else foe
            still_move(user)
            tell(damp, "cant", f"ability: Damp|{move.name}", user)
            return False
        lose(user, user.hp)

    target = foe if move.aim is Aim.FOE else user
    dealt = try_move(effect, user, target, move)
    if dealt == FAILED:
        effect.on_miss(user, target, move)
        return False
    shell_bell(user, dealt)
    return True


def try_move(effect: Effect, user: Battler, target: Battler, move: Move) -> i64:
    """The damage that the move did, or `FAILED`."""
    if _is_snatched(user, move) or not effect.can_start(user, target, move):
        return FAILED
    if move.aim is not Aim.FOE:
        if not move.never_misses and not lands(user, user, move, move.accuracy):
            miss(user, user)  # Showdown lets Bide and Nature Power miss their own user.
            return FAILED
        effect.apply(user, user, move)
        return 0
    if not _reaches(effect, user, target, move):
        return FAILED
    if target is not user:
        target.volatiles.attacked_with = move.plain
        user.cue(Cue.LANDED, move)
    if move.is_attack:
        return hits.attack(effect, user, target, move)
    if target.volatiles.substitute == 0 or move.passes_substitute:
        effect.apply(user, target, move)
    else:
        fail(user)
    return 0


def spend_pp(user: Battler, move: Move | None, amount: i64) -> bool:
    slot = user.slot_of(move)
    if slot is None or slot.pp == 0:
        return False
    slot.pp = max(slot.pp - amount, 0)
    return True


def _reaches(effect: Effect, user: Battler, target: Battler, move: Move) -> bool:
    if is_out_of_reach(target, user, move):
        user.cue(Cue.OUT_OF_REACH, move)
        miss(user, target)
        return False
    if move.one_hit_ko and user.level < target.level:
        tell(target, "-immune", "[ohko]")
        return False
    by_type = move.is_attack or move is abilities.THUNDER_WAVE or move is GLARE
    is_unaffected = (by_type and abilities.is_immune(target, move.type)) or not effect.affects(
        user, target
    )
    if not lands(user, target, move, effect.accuracy(user, move)):
        user.cue(Cue.MISSED, move)
        if is_unaffected:
            tell(target, "-immune")
        else:
            miss(user, target)
        return False
    if target.volatiles.protected and move.stopped_by_protect:
        user.cue(Cue.PROTECTED, move)
        tell(target, "-activate", "Protect")
        if user.volatiles.locked in RAMPAGES and user.volatiles.progress >= 2:
            user.volatiles.locked_turns = 2  # Protect does not end Thrash.
        return False
    if target.volatiles.magic_coat and "reflectable" in move.flags:
        target.volatiles.magic_coat = False
        use_move(target, move, Reason.BORROWED, "Magic Coat")
        return False
    is_blocked = abilities.blocks(target, move)
    if is_unaffected and not is_blocked:
        tell(target, "-immune")
    is_stopped = is_blocked or is_unaffected
    if is_stopped and move.plain is HIDDEN_POWER and not user.volatiles.transformed:
        user.shown.ruled_out |= target.side.witness.after_power_failed(target)
    return not is_stopped


def _is_snatched(user: Battler, move: Move) -> bool:
    thief = user.foe
    if not thief.volatiles.snatching or "snatch" not in move.flags:
        return False
    thief.volatiles.snatching = False
    tell(thief, "-activate", "move: Snatch", user)
    if user.ability is Ability.PRESSURE:
        spend_pp(thief, SNATCH, 1)
    use_move(thief, move.plain, Reason.BORROWED, "Snatch")
    return True


def _announce(user: Battler, move: Move, reason: Reason) -> None:
    """Record what the other side learns from seeing the move."""
    side, shown = user.side, user.shown
    if reason is not Reason.BORROWED and move is not STRUGGLE and not user.volatiles.transformed:
        shown.used(move)
    if user.battle.chronicle.is_kept:
        _chronicle(user, move, reason)
    if reason is Reason.CHOSEN:
        if side.announced is not None and move is not side.announced and move is not STRUGGLE:
            shown.changed_moves = True
        shown.ruled_out |= side.witness.chose(move)
        side.announced, side.switch_streak = move, 0
        if user.status is Status.SLEEP:
            shown.talked()


def _chronicle(user: Battler, move: Move, reason: Reason) -> None:
    battle, foe = user.battle, user.side.foe
    if reason is Reason.CHOSEN:
        act = battle.chronicle.chose(battle.turn, user.side.index, move, user, foe.active)
        act.weather = battle.weather
        act.reflect, act.light_screen = foe.reflect > 0, foe.light_screen > 0
    else:
        battle.chronicle.close()
