"""Attacks with a condition, a power or a consequence of their own."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import contest, weather_ball
from crucible.dex.moves import Move, variant
from crucible.engine.abilities import is_immune
from crucible.engine.accuracy import SURE
from crucible.engine.effect import ABSORBED, FAILED, HARMLESS, Effect
from crucible.engine.health import recover, strike
from crucible.engine.power import finish_damage, roll_damage, rolls_critical, tell_blow
from crucible.engine.state import Battler, Plan
from crucible.engine.status import Cause, cure, inflict
from crucible.engine.telling import fail, still_move, tell, tell_field
from crucible.engine.weather import felt_weather

MAGNITUDES: Final = [(5, 10), (15, 30), (35, 50), (65, 70), (85, 90), (95, 110), (100, 150)]
_LEAST_MAGNITUDE: Final = 4
_TRI_ATTACK: Final = [Status.BURN, Status.PARALYSIS, Status.FREEZE]


class Pursuit(Effect):
    """On a foe that is switching out: see `switching`."""

    def accuracy(self, user: Battler, move: Move) -> i64:
        return SURE if user.side.foe.plan is Plan.SWITCH else move.accuracy

    def power(self, user: Battler, target: Battler, move: Move) -> i64:
        return move.power * 2 if target.side.plan is Plan.SWITCH else move.power


class FocusPunch(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        if user.volatiles.braced is move and user.volatiles.lost_focus:
            still_move(user)
            tell(user, "cant", "Focus Punch|Focus Punch")
            return False
        return True


class Counter(Effect):
    """And Mirror Coat."""

    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        return user.volatiles.braced is move and self.damage(user, target, move, 0) > 0

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        return 2 * (user.volatiles.special_taken if move.special else user.volatiles.physical_taken)


class Revenge(Effect):
    def power(self, user: Battler, target: Battler, move: Move) -> i64:
        return move.power * 2 if user.volatiles.was_hurt else move.power


class FakeOut(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        return user.volatiles.actions_taken <= 1


class Endeavor(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        if user.hp >= target.hp:
            tell(user, "-fail")
        return user.hp < target.hp


class Snore(Effect):
    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        return user.status is Status.SLEEP


class DreamEater(Effect):
    def affects(self, user: Battler, target: Battler) -> bool:
        return target.status is Status.SLEEP and target.volatiles.substitute == 0


class SmellingSalts(Effect):
    def on_hit(self, user: Battler, target: Battler, move: Move) -> None:
        if target.status is Status.PARALYSIS:
            cure(target)


class Thunder(Effect):
    def accuracy(self, user: Battler, move: Move) -> i64:
        weather = felt_weather(user.battle)
        return SURE if weather is Weather.RAIN else 50 if weather is Weather.SUN else move.accuracy


class WeatherBall(Effect):
    def adapt(self, user: Battler, move: Move) -> Move:
        return weather_ball(felt_weather(user.battle))


class Magnitude(Effect):
    def adapt(self, user: Battler, move: Move) -> Move:
        roll = user.battle.dice.below(100)
        return variant(move, move.type, next(power for top, power in MAGNITUDES if roll < top))

    def is_ready(self, user: Battler, move: Move) -> bool:
        size = _LEAST_MAGNITUDE + [power for _, power in MAGNITUDES].index(move.power)
        tell(user, "-activate", f"move: Magnitude|{size}")
        return True


class Present(Effect):
    def adapt(self, user: Battler, move: Move) -> Move:
        roll = user.battle.dice.below(10)
        return (
            move
            if roll < 2
            else variant(move, move.type, 40 if roll < 6 else 80 if roll < 9 else 120)
        )

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        if move.power > 0:
            return roll_damage(user, target, move, move.power)
        if target.volatiles.substitute > 0:
            fail(user)
            return FAILED
        return HARMLESS if recover(target, target.max_hp >> 2) else FAILED


class Psywave(Effect):
    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        hundredths = user.battle.dice.between(50, 150) * user.level
        cover = target.volatiles
        if cover.substitute == 0 or target is user:
            return max(hundredths // 100, 1)
        # Against a Substitute, Showdown does not round.
        cover.substitute = max(cover.substitute - hundredths, 0)
        return ABSORBED


class TripleKick(Effect):
    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        return roll_damage(user, target, move, move.power * (hit + 1))


class BeatUp(Effect):
    """A hit from each healthy teammate: its base Attack against the target's base Defence."""

    def count_hits(self, user: Battler, move: Move) -> i64:
        user.volatiles.gang = 0
        for member in user.side.team:
            if member.hp > 0 and member.status is Status.NONE:
                user.volatiles.gang |= 1 << member.place
        if user.volatiles.gang == 0:
            fail(user)
        return int(user.volatiles.gang).bit_count()

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        gang = [each for each in user.side.in_menu_order() if user.volatiles.gang >> each.place & 1]
        attack = gang[hit].build.pokemon.species.base_stats.attack
        defense = target.build.pokemon.species.base_stats.defense
        critical = rolls_critical(user, target, move)
        tell_blow(target, move, critical)
        return finish_damage(contest(user.level, 10, attack, defense), user, target, move, critical)


class FuryCutter(Effect):
    def power(self, user: Battler, target: Battler, move: Move) -> i64:
        if user.volatiles.fury == 0:
            user.volatiles.fury, user.volatiles.fury_turns = 1, 2
        return move.power * user.volatiles.fury

    def on_hit(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.fury, user.volatiles.fury_turns = min(user.volatiles.fury * 2, 16), 2


class Rage(Effect):
    def follow_through(self, user: Battler, move: Move) -> None:
        if user.hp > 0 and not user.volatiles.raging:
            user.volatiles.raging = True
            tell(user, "-singlemove", "Rage")


class PayDay(Effect):
    def on_hit(self, user: Battler, target: Battler, move: Move) -> None:
        tell_field(user.battle, "|-fieldactivate|move: Pay Day")


class TriAttack(Effect):
    def side_effect(self, user: Battler, target: Battler, move: Move) -> None:
        inflict(target, _TRI_ATTACK[user.battle.dice.below(3)], user, Cause.SIDE_EFFECT)


class JumpKick(Effect):
    """A miss costs half of what the kick would have done."""

    def on_miss(self, user: Battler, target: Battler, move: Move) -> None:
        if not is_immune(target, move.type):
            kick = roll_damage(user, target, move, move.power, is_told=False)
            crash = min(kick, target.max_hp) >> 1
            strike(user, max(crash, 1), user, move)
