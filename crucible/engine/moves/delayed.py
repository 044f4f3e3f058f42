"""Moves that come true on a later turn."""

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.engine.abilities import blocks
from crucible.engine.accuracy import is_out_of_reach, lands
from crucible.engine.effect import Effect
from crucible.engine.health import strike
from crucible.engine.hits import provoke, wear_substitute
from crucible.engine.items import update
from crucible.engine.power import roll_plain_damage
from crucible.engine.state import Battler
from crucible.engine.status import is_safeguarded
from crucible.engine.telling import fail, from_ability, label, miss, tell, tell_field


class Wish(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.side.wish == 0:
            user.side.wish, user.side.wish_from = 2, user.place
        else:
            fail(user)


class Yawn(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if target.status is not Status.NONE or target.volatiles.yawn_turns > 0:
            fail(user)
        elif target.ability in (Ability.INSOMNIA, Ability.VITAL_SPIRIT):
            tell(target, "-immune", from_ability(target))
            if target.side.safeguard == 0:
                target.show_ability()
        elif not is_safeguarded(target, True):
            target.volatiles.yawn_turns = 2
            tell(target, "-start", "move: Yawn", user)


class PerishSong(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        doomed = spared = 0
        for side in user.battle.sides:
            hearer = side.active
            if is_out_of_reach(hearer, user, move):
                tell(user, "-miss", label(hearer))
                spared += 1
            elif blocks(hearer, move):
                spared += 1
            elif hearer.volatiles.perish_turns == 0:
                hearer.volatiles.perish_turns = 4
                tell(hearer, "-start", "perish3|[silent]")
                doomed += 1
        if doomed:
            tell_field(user.battle, "|-fieldactivate|move: Perish Song")
        elif not spared:
            fail(user)


class FutureSight(Effect):
    """And Doom Desire. The damage is worked out now, and falls on whoever is out two turns on."""

    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        side = target.side
        if side.doom_turns == 0:
            side.doom_turns, side.doom, side.doom_from = 3, move, user.place
            side.doom_damage = roll_plain_damage(user, target, move)
            tell(user, "-start", move.name)
        return False


def strike_from_the_past(target: Battler) -> None:
    side, volatiles = target.side, target.volatiles
    side.doom_turns -= 1
    if side.doom_turns > 0 or target.fainted:
        return
    user, move = side.foe.team[side.doom_from], side.doom
    tell(target, "-end", f"move: {move.name}")
    volatiles.protected = volatiles.enduring = False
    if is_out_of_reach(target, user, move) or not lands(user, target, move, move.accuracy):
        miss(user, target)
        return
    if user.is_active():
        volatiles.attacked_with = move
    if volatiles.substitute > 0:
        wear_substitute(target, 100 * side.doom_damage)
    else:
        side.witness.before_late_damage(target)
        strike(target, side.doom_damage, user, move)
        provoke(target, user)
    update(target.battle)
