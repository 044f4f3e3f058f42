"""Moves that restore HP or cure status."""

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.stats import scaled
from crucible.engine.effect import Effect
from crucible.engine.health import heal, lose_to
from crucible.engine.power import roll_damage
from crucible.engine.state import Battler
from crucible.engine.status import afflict, cure
from crucible.engine.weather import felt_weather


class Recover(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        heal(user, user.max_hp >> 1)


class Moonlight(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        weather = felt_weather(user.battle)
        if weather is Weather.SUN:
            heal(user, user.max_hp * 2 // 3)
        else:
            heal(user, user.max_hp >> 1 if weather is Weather.NONE else user.max_hp >> 2)


class Rest(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        return user.status is not Status.SLEEP and user.hp < user.max_hp

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if afflict(user, Status.SLEEP, user):
            user.sleep_turns = 3 if user.status is Status.SLEEP else 0  # Lum Berry is that quick.
            heal(user, user.max_hp)


class Refresh(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.status not in (Status.SLEEP, Status.FREEZE):
            cure(user)


class HealBell(Effect):
    """And Aromatherapy, which is no sound and so reaches Soundproof."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        for member in user.side.team:
            if not (move.sound and member.ability is Ability.SOUNDPROOF):
                cure(member)
            elif member is user:
                user.show_ability()


class PainSplit(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        each = (user.hp + target.hp) >> 1
        for sharer in (user, target):
            lose_to(sharer, max(sharer.hp - each, 0), user, move)
            sharer.hp = min(each, sharer.max_hp)


class Ingrain(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.rooted = True


class Stockpile(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.stockpile = min(user.volatiles.stockpile + 1, 3)


class Swallow(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if user.volatiles.stockpile > 0:
            heal(user, scaled(user.max_hp, 512 << user.volatiles.stockpile))  # A quarter to all.
            user.volatiles.stockpile = 0


class SpitUp(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        return user.volatiles.stockpile > 0

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        return roll_damage(user, target, move, 100 * user.volatiles.stockpile)
