"""Moves that take several turns, during which their user is locked in."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import SOLAR_BEAM
from crucible.dex.moves import RAMPAGES, Aim, Move, aimed, move_named
from crucible.dex.stats import boosts_from
from crucible.engine.boosts import boost
from crucible.engine.effect import Effect
from crucible.engine.health import BIDE
from crucible.engine.moves.stages import lose_charge
from crucible.engine.power import roll_damage
from crucible.engine.state import Battler
from crucible.engine.status import UPROAR, Cause, confuse, cure
from crucible.engine.telling import still_move, tell, tell_move
from crucible.engine.using import try_move
from crucible.engine.weather import felt_weather

SKULL_BASH: Final = move_named("Skull Bash")

_TUCKED_IN: Final = boosts_from({"def": 1})
_UNLEASHED: Final = aimed(BIDE, Aim.FOE)


class Charging(Effect):
    """Fly, Dig, Solar Beam and the like: a turn to prepare, and one to strike."""

    def is_ready(self, user: Battler, move: Move) -> bool:
        volatiles = user.volatiles
        if volatiles.charged and volatiles.locked is move:
            volatiles.charged = False
            return True
        tell(user, "-prepare", move.name)
        still_move(user)
        if move is SOLAR_BEAM and felt_weather(user.battle) is Weather.SUN:
            tell_move(user, move, "", "-anim")
            return True
        if move is SKULL_BASH:
            boost(user, _TUCKED_IN)
        _lock(user, move, 2, 0)
        volatiles.charged = True
        return False


class Rampage(Effect):
    """Thrash, Outrage and Petal Dance: two or three turns, then confusion. A miss ends it."""

    def follow_through(self, user: Battler, move: Move) -> None:
        volatiles = user.volatiles
        volatiles.rampage, volatiles.rampage_turn = move, user.battle.turn
        volatiles.rampage_hits = 1 if volatiles.locked is None else volatiles.rampage_hits + 1
        if volatiles.locked is None and user.hp > 0:
            _lock(user, move, 2, user.battle.dice.between(2, 3))
        elif volatiles.progress >= 2:
            volatiles.locked_turns = 2


class Rollout(Effect):
    """And Ice Ball: five hits, each twice the last."""

    def adapt(self, user: Battler, move: Move) -> Move:
        if user.volatiles.locked is None and user.status is not Status.SLEEP:
            _lock(user, move, 1, 0)
        return move

    def power(self, user: Battler, target: Battler, move: Move) -> i64:
        volatiles = user.volatiles
        power = move.power * 2 if volatiles.curled else move.power
        if volatiles.locked is move:
            power <<= volatiles.progress
            volatiles.progress += 1
            volatiles.locked_turns = 2 if volatiles.progress < 5 else 1
        return power


class Uproar(Effect):
    """Nobody sleeps while it lasts."""

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        for pokemon in (target, user):
            if pokemon.status is Status.SLEEP:
                cure(pokemon)
        return roll_damage(user, target, move, move.power)

    def follow_through(self, user: Battler, move: Move) -> None:
        if user.volatiles.locked is None and user.hp > 0:
            _lock(user, UPROAR, user.battle.dice.between(2, 5), 0)
            tell(user, "-start", "Uproar")


class Bide(Effect):
    """Two turns of taking damage, then twice that back."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        _lock(user, BIDE, 3, 0)
        tell(user, "-start", "move: Bide")

    def damage(self, user: Battler, target: Battler, move: Move, hit: i64) -> i64:
        return 2 * user.volatiles.progress


def bide_its_time(user: Battler) -> bool:
    """Whether Bide has taken this turn, in waiting or in striking."""
    volatiles = user.volatiles
    if volatiles.locked is not BIDE:
        return False
    if volatiles.locked_turns > 1:
        tell(user, "-activate", "move: Bide")
        return True
    tell(user, "-end", "move: Bide")
    if volatiles.progress > 0:
        try_move(Bide(), user, user if volatiles.bide_backfires else user.foe, _UNLEASHED)
    else:
        tell(user, "-fail")
    interrupt(user)
    lose_charge(user, BIDE)
    return True


def interrupt(user: Battler) -> None:
    """A turn lost to status ends Bide or a charge at once. The others lapse with the turn."""
    locked = user.volatiles.locked
    if locked is not None and (locked is BIDE or locked.charges):
        _unlock(user)


def run_down_lock(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    rampaging = volatiles.locked in RAMPAGES
    volatiles.locked_turns -= 1
    if volatiles.locked_turns == 0:
        if rampaging and volatiles.progress <= 1:
            confuse(pokemon, pokemon, Cause.FATIGUE)
        _unlock(pokemon)
    elif rampaging and pokemon.status is Status.SLEEP:
        _unlock(pokemon)
    elif rampaging:
        volatiles.progress -= 1


def _lock(user: Battler, move: Move, turns: i64, progress: i64) -> None:
    volatiles = user.volatiles
    volatiles.locked, volatiles.locked_turns, volatiles.progress = move, turns, progress
    volatiles.disabled_in_lock = False


def _unlock(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    if volatiles.locked is BIDE and pokemon.hp > 0:
        tell(pokemon, "-end", "move: Bide|[silent]")
    volatiles.locked, volatiles.locked_turns, volatiles.progress = None, 0, 0
    volatiles.charged = volatiles.bide_backfires = False
