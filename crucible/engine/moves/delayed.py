"""Moves that come true on a later turn."""

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.engine.abilities import blocks
from crucible.engine.accuracy import is_out_of_reach, lands
from crucible.engine.effect import Effect
from crucible.engine.health import strike
from crucible.engine.hits import provoke
from crucible.engine.items import update
from crucible.engine.power import roll_plain_damage
from crucible.engine.state import Battler


class Wish(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.side.wish == 0:
            user.side.wish = 2


class Yawn(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if target.status is not Status.NONE or target.volatiles.yawn_turns > 0:
            return
        if target.ability in (Ability.INSOMNIA, Ability.VITAL_SPIRIT):
            if target.side.safeguard == 0:
                target.show_ability()
        elif target.side.safeguard == 0:
            target.volatiles.yawn_turns = 2


class PerishSong(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        for hearer in (user, user.foe):
            deaf = is_out_of_reach(hearer, user, move) or blocks(hearer, move)
            if not deaf and hearer.volatiles.perish_turns == 0:
                hearer.volatiles.perish_turns = 4


class FutureSight(Effect):
    """And Doom Desire. The damage is worked out now, and falls on whoever is out two turns on."""

    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        side = target.side
        if side.doom_turns == 0:
            side.doom_turns, side.doom, side.doom_from = 3, move, user.place
            side.doom_damage = roll_plain_damage(user, target, move)
        return False


def strike_from_the_past(target: Battler) -> None:
    side, volatiles = target.side, target.volatiles
    side.doom_turns -= 1
    if side.doom_turns > 0 or target.fainted:
        return
    user, move = side.foe.team[side.doom_from], side.doom
    volatiles.protected = volatiles.enduring = False
    if is_out_of_reach(target, user, move) or not lands(user, target, move, move.accuracy):
        return
    if user.is_active():
        volatiles.attacked_with = move
    if volatiles.substitute > 0:
        left: i64 = volatiles.substitute - 100 * side.doom_damage
        volatiles.substitute = max(left, 0)
        volatiles.substitute_hits += 1
    else:
        side.witness.before_late_damage(target)
        strike(target, side.doom_damage, user, move)
        provoke(target, user)
    update(target.battle)
