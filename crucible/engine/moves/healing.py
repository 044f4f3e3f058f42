"""Moves that restore HP or cure status."""

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.stats import scaled
from crucible.engine.effect import Effect
from crucible.engine.health import heal, lose_to, recover
from crucible.engine.power import roll_damage
from crucible.engine.state import Battler
from crucible.engine.status import Cause, afflict, cure
from crucible.engine.telling import fail, from_ability, starts, tell, tell_hp
from crucible.engine.weather import felt_weather


class Recover(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        recover(user, user.max_hp >> 1)


class Moonlight(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        weather = felt_weather(user.battle)
        if weather is Weather.SUN:
            heal(user, user.max_hp * 2 // 3)
        else:
            heal(user, user.max_hp >> 1 if weather is Weather.NONE else user.max_hp >> 2)


class Rest(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        if user.status is Status.SLEEP:
            return False
        if user.hp == user.max_hp:
            tell(user, "-fail", "heal")
        elif user.is_immune_to(Status.SLEEP):
            tell(user, "-fail", from_ability(user), user)
        else:
            return True
        return False

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if afflict(user, Status.SLEEP, user, Cause.MOVE):
            user.sleep_turns = 3 if user.status is Status.SLEEP else 0  # Lum Berry is that quick.
            heal(user, user.max_hp, "[silent]")


class Refresh(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.status in (Status.NONE, Status.SLEEP, Status.FREEZE):
            fail(user)
        else:
            cure(user)


class HealBell(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        tell(user, "-activate", "move: Heal Bell")
        for member in user.side.in_menu_order():
            if member.ability is not Ability.SOUNDPROOF:
                cure(member, "[silent]")
            elif member is user:
                tell(user, "-immune", from_ability(user))
                user.show_ability()


class Aromatherapy(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        tell(user, "-cureteam", "[from] move: Aromatherapy")
        for member in user.side.team:
            cure(member, "")


class PainSplit(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        each = (user.hp + target.hp) >> 1
        for sharer in (user, target):
            lose_to(sharer, max(sharer.hp - each, 0), user, move)
            sharer.hp = min(each, sharer.max_hp)
        tell_hp(target, "-sethp", "[from] move: Pain Split|[silent]")
        tell_hp(user, "-sethp", "[from] move: Pain Split")


class Ingrain(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if starts(user, user.volatiles.rooted, user, "move: Ingrain"):
            user.volatiles.rooted = True


class Stockpile(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.volatiles.stockpile < 3:
            user.volatiles.stockpile += 1
            tell(user, "-start", f"stockpile{user.volatiles.stockpile}")


class Swallow(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.volatiles.stockpile > 0:
            amount = scaled(user.max_hp, 512 << user.volatiles.stockpile)  # A quarter to all.
            if not heal(user, amount):
                tell(user, "-fail", "heal")
            use_up_stockpile(user)


class SpitUp(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        return user.volatiles.stockpile > 0

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        return roll_damage(user, target, move, 100 * user.volatiles.stockpile)


def use_up_stockpile(user: Battler) -> None:
    if user.volatiles.stockpile > 0 and user.hp > 0:
        user.volatiles.stockpile = 0
        tell(user, "-end", "Stockpile")
