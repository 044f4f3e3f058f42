"""The engine's own word on what a move does, for checking the calculator and what rests on it."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import count

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.view import Ask
from crucible.engine.cues import Cue
from crucible.engine.dice import Dice
from crucible.engine.effect import effect_of
from crucible.engine.state import Battle, Plan
from crucible.engine.turn import PASS, advance, commit
from crucible.engine.using import Reason, use_move

LEFT_TO_CHANCE = ("Magnitude", "Present", "Psywave")

_DELAYED = ("Future Sight", "Doom Desire")
_HINDRANCES = {Cue.PARALYSED, Cue.CONFUSED, Cue.INFATUATED}
_AMPLE_HP = 5000


def copy_of(battle: Battle) -> Battle:
    first, second = ([each.build for each in side.team] for side in battle.sides)
    copy = Battle(first, second, battle.turn_cap)
    copy.copy_from(battle)
    return copy


def rolls(
    battle: Battle, move: Move, critical: bool, strike: int, rng: random.Random
) -> Iterator[int]:
    """Of one strike of the first side's move, with the dice loaded for each roll in turn."""
    start, effect = _without_luck(copy_of(battle)), effect_of(move)
    battle = copy_of(start)
    user, target = battle.p1.active, battle.p2.active
    battle.dice.state = _loaded_dice(None, 0)  # Present does not heal on these.
    if move.charges:
        user.volatiles.charged, user.volatiles.locked = True, move
    if not use_move(user, move, Reason.BORROWED) and move.name not in _DELAYED:
        yield from [0] * 16
        return
    for roll in range(16):
        battle.copy_from(start)
        if move.name in _DELAYED:
            battle.dice.state = _loaded_dice(None, roll)
            effect.can_start(user, target, move)
            yield target.side.doom_damage
            continue
        battle.dice.state = rng.getrandbits(64)
        used = effect.adapt(user, move)
        effect.count_hits(user, used)
        if used.power or move.name != "Present":
            battle.dice.state = _loaded_dice(critical, roll)
            yield effect.damage(user, target, used, strike)


@cache
def _loaded_dice(critical: bool | None, roll: int) -> int:
    """A state that gives that critical hit and then that roll; or with None, the roll at once."""
    dice = Dice(0)
    for state in count():
        dice.state = state
        is_as_wanted = critical is None or dice.below(16) == (0 if critical else 15)
        if is_as_wanted and dice.below(16) == 15 - roll:
            return state
    raise AssertionError


def can_be_played(battle: Battle, move: Move) -> bool:
    """Not what binds, strikes on another turn, or may KO its own user."""
    user, target = battle.p1.active, battle.p2.active
    return not (
        move.binds
        or move.name in _DELAYED
        or target.side.plan is Plan.SWITCH
        or (move.charges and user.ability is Ability.TRUANT)
        or (move.contact and target.ability is Ability.ROUGH_SKIN)
        or (move.drains and target.ability is Ability.LIQUID_OOZE)
    )


class Playouts:
    """Plays whole turns on the engine, in which the target does nothing."""

    def __init__(self, battle: Battle, move: Move, critical: bool, rng: random.Random) -> None:
        self._start, self._move, self._rng = copy_of(battle), move, rng
        self._start.turn, self._start.turn_cap = 1, 100
        self._start.p1.ask = self._start.p2.ask = Ask.TURN
        self._battle, self._saved = copy_of(self._start), copy_of(self._start)
        is_armoured = battle.p2.active.ability in (Ability.BATTLE_ARMOR, Ability.SHELL_ARMOR)
        can_be_critical = not is_armoured and self._is_ever_critical()
        self._critical = critical and can_be_critical

    def moment_of_fainting(self, moments: int) -> int:
        battle, moment = self._battle, 0
        battle.copy_from(self._start)
        user, target = battle.p1.active, battle.p2.active
        while True:
            has_hit = self._attack()
            if has_hit and not target.hp:
                return moment
            if moments == 1 and has_hit:
                return 1
            user.hp, user.status = _AMPLE_HP, Status.NONE
            while advance(battle):
                pass
            if has_hit:
                moment += 2
            elif not moment:  # It charged, and the count starts at its first hit.
                target.copy_from(self._start.p2.active)
                continue
            if not target.hp:
                return moment - 1 if has_hit else moment
            if moment == moments:
                return moment

    def _attack(self) -> bool:
        """Plays the move again until it has the luck that was asked for. True if it hit."""
        battle, move, start = self._battle, self._move, self._start
        user, target = battle.p1.active, battle.p2.active
        was = start.p1.active
        user.hp, user.status = _AMPLE_HP if move.recoil_divisor else was.hp, was.status
        user.item = user.item if was.item is Item.WHITE_HERB else was.item
        if move.secondary.user_boosts.total():
            user.boosts.copy_from(was.boosts)
        battle.p2.reflect, battle.p2.light_screen = start.p2.reflect, start.p2.light_screen
        user.volatiles.focus_energy = self._critical
        self._saved.copy_from(_without_luck(battle))
        while True:
            battle.cues, battle.dice.state = [], self._rng.getrandbits(64)
            commit(battle, 0, PASS)
            advance(battle)
            cues = {cue for _, cue, _ in battle.cues}
            has_hit = Cue.LANDED in cues
            has_healed = move.name == "Present" and target.hp >= self._saved.p2.active.hp
            is_off = has_hit and (has_healed or (Cue.CRITICAL in cues) != self._critical)
            if not is_off and not cues & _HINDRANCES:
                return has_hit or (Cue.USED in cues and not move.charges)
            battle.copy_from(self._saved)

    def _is_ever_critical(self) -> bool:
        move = self._move
        return bool(move.power or move.power_varies) or move.name in (
            "Magnitude",
            "Present",
            "Spit Up",
        )


def _without_luck(battle: Battle) -> Battle:
    for side in battle.sides:
        side.safeguard = side.mist = 5
    volatiles = battle.p1.volatiles
    volatiles.lock_on_turns, volatiles.locked_on_to, volatiles.stockpile = 2, 0, 3
    return battle
