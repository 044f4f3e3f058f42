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
from crucible.engine.status import cure, end_confusion
from crucible.engine.telling import tell
from crucible.engine.volatiles import NOBODY

SLEEP_TALK: Final = move_named("Sleep Talk")
SNORE: Final = move_named("Snore")

_CONFUSED_BLOW: Final = variant(move_named("Pound"), TYPELESS, 40)


def hindrance(user: Battler, move: Move) -> Cue | None:
    volatiles, dice = user.volatiles, user.battle.dice
    if volatiles.recharge_turns > 0:
        volatiles.recharge_turns, volatiles.loafing = 0, False
        return _cannot(user, Cue.RECHARGING, "recharge")
    if user.status is Status.SLEEP and _sleeps(user, move):
        return Cue.ASLEEP
    if user.status is Status.FREEZE and _stays_frozen(user, move):
        return _cannot(user, Cue.FROZEN, "frz")
    if volatiles.loafing and user.ability is Ability.TRUANT:
        return _cannot(user, Cue.LOAFING, "ability: Truant")
    if volatiles.flinched:
        return _cannot(user, Cue.FLINCHED, "flinch")
    if volatiles.disabled is move.plain:
        return _cannot(user, Cue.FORBIDDEN, f"Disable|{move.name}")
    if is_imprisoned(user, move):
        return _cannot(user, Cue.FORBIDDEN, f"move: Imprison|{move.name}")
    if volatiles.confusion > 0 and _hurts_itself(user):
        return Cue.CONFUSED
    if volatiles.attracted_to != NOBODY:
        tell(user, "-activate", "move: Attract", user.side.foe.team[volatiles.attracted_to])
        if dice.one_in(2):
            return _cannot(user, Cue.INFATUATED, "Attract")
    if user.status is Status.PARALYSIS and dice.one_in(4):
        return _cannot(user, Cue.PARALYSED, "par")
    if volatiles.taunt_turns > 0 and not move.is_attack:
        return _cannot(user, Cue.FORBIDDEN, f"move: Taunt|{move.name}")
    return None


def _cannot(user: Battler, cue: Cue, why: str) -> Cue:
    tell(user, "cant", why)
    return cue


def is_imprisoned(user: Battler, move: Move) -> bool:
    foe = user.foe
    return foe.volatiles.imprisoning and move is not STRUGGLE and foe.slot_of(move) is not None


def _sleeps(user: Battler, move: Move) -> bool:
    user.sleep_turns -= 2 if user.ability is Ability.EARLY_BIRD else 1
    if user.sleep_turns <= 0:
        cure(user)
        return False
    user.shown.slept()
    tell(user, "cant", "slp")
    talks = move is SLEEP_TALK or move is SNORE
    user.talked_turns = user.talked_turns + 1 if talks else 0
    return not talks


def _stays_frozen(user: Battler, move: Move) -> bool:
    if user.battle.dice.one_in(5):
        cure(user)
        return False
    return "defrost" not in move.flags


def _hurts_itself(user: Battler) -> bool:
    if user.volatiles.confusion == 1:
        end_confusion(user)
        return False
    user.volatiles.confusion -= 1
    tell(user, "-activate", "confusion")
    if user.battle.dice.one_in(2):
        return False
    amount = roll_plain_damage(user, user, _CONFUSED_BLOW)
    strike(user, amount, user, _CONFUSED_BLOW, "[from] confusion")
    return True
