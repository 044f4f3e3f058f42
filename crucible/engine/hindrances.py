"""What can keep a Pokémon from making its move, in the order in which each gets its chance."""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import STRUGGLE, Move, move_named, variant
from crucible.dex.types import TYPELESS
from crucible.engine.cues import Cue
from crucible.engine.health import strike
from crucible.engine.power import roll_plain_damage
from crucible.engine.state import Battler
from crucible.engine.status import cure
from crucible.engine.volatiles import NOBODY

SLEEP_TALK: Final = move_named("Sleep Talk")
SNORE: Final = move_named("Snore")

_CONFUSED_BLOW: Final = variant(move_named("Pound"), TYPELESS, 40)


def hindrance(user: Battler, move: Move) -> Cue | None:
    volatiles, dice = user.volatiles, user.battle.dice
    if volatiles.recharge_turns > 0:
        volatiles.recharge_turns, volatiles.loafing = 0, False
        return Cue.RECHARGING
    if user.status is Status.SLEEP and _sleeps(user, move):
        return Cue.ASLEEP
    if user.status is Status.FREEZE and _stays_frozen(user, move):
        return Cue.FROZEN
    if volatiles.loafing and user.ability is Ability.TRUANT:
        return Cue.LOAFING
    if volatiles.flinched:
        return Cue.FLINCHED
    if volatiles.disabled is move.plain or is_imprisoned(user, move):
        return Cue.FORBIDDEN
    if volatiles.confusion > 0 and _hurts_itself(user):
        return Cue.CONFUSED
    if volatiles.attracted_to != NOBODY and dice.one_in(2):
        return Cue.INFATUATED
    if user.status is Status.PARALYSIS and dice.one_in(4):
        return Cue.PARALYSED
    return Cue.FORBIDDEN if volatiles.taunt_turns > 0 and not move.is_attack else None


def is_imprisoned(user: Battler, move: Move) -> bool:
    foe = user.foe
    return foe.volatiles.imprisoning and move is not STRUGGLE and foe.slot_of(move) is not None


def _sleeps(user: Battler, move: Move) -> bool:
    user.sleep_turns -= 2 if user.ability is Ability.EARLY_BIRD else 1
    if user.sleep_turns <= 0:
        cure(user)
        return False
    user.shown.slept()
    talks = move is SLEEP_TALK or move is SNORE
    user.talked_turns = user.talked_turns + 1 if talks else 0
    return not talks


def _stays_frozen(user: Battler, move: Move) -> bool:
    if user.battle.dice.one_in(5):
        cure(user)
        return False
    return "defrost" not in move.flags


def _hurts_itself(user: Battler) -> bool:
    user.volatiles.confusion -= 1
    if user.volatiles.confusion == 0 or user.battle.dice.one_in(2):
        return False
    strike(user, roll_plain_damage(user, user, _CONFUSED_BLOW), user, _CONFUSED_BLOW)
    return True
