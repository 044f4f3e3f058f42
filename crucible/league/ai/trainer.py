"""One trainer in one battle: what they remember, when they switch, and who comes in next."""

from collections.abc import Callable, Iterator, Sequence

from mypy_extensions import u64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move, move_named
from crucible.dex.scramble import scrambled
from crucible.dex.types import STEEL, TYPELESS
from crucible.dex.view import SWITCH
from crucible.engine.choices import is_committed, is_trapped
from crucible.engine.cues import Cue
from crucible.engine.dice import Dice
from crucible.engine.state import Battler, Side
from crucible.engine.turn import PASS
from crucible.league.ai import scoring
from crucible.league.ai.scoring import ABSORBERS, FOILED_BY
from crucible.league.ai.situation import (
    AiContext,
    is_super_effective,
    listed_power,
    tenths,
    true_effectiveness,
    typed,
    untyped,
)
from crucible.league.game.parties import Trainer

_ANNOUNCED = (Ability.INTIMIDATE, Ability.SAND_STREAM, Ability.DRIZZLE, Ability.DROUGHT)
_PROTECTS = ("Protect", "Detect", "Endure")

_NO_MOVE = move_named("Splash")  # Like the cartridge's empty slot, it is Normal and has no power.


class TrainerAi:
    """Its dice are not the battle's, so how long it thinks changes no roll."""

    def __init__(self, side: Side, trainer: Trainer, seed: int) -> None:
        self._protects: dict[Battler, int] = {}  # Of the active Pokémon alone.
        self._side, self._trainer, self._dice = side, trainer, Dice(scrambled(u64(seed)))
        self._restores_used = 0
        self._exposed: set[Battler] = set()
        self._last_hit: tuple[Battler, Move] | None = None  # And on whom.
        self._last_move: Move | None = None

    def watch(self, cues: Sequence[tuple[Battler, Cue, Move]]) -> None:
        """Call it after each step of the battle."""
        me, foe = self._side.active, self._side.foe.active
        self._protects = {me: self._protects.get(me, 0)}
        for who, cue, move in cues:
            if who is me and cue is Cue.USED and move.name in _PROTECTS:
                has_worked = me.volatiles.protected or me.volatiles.enduring
                self._protects[me] = _protects_in_a_row(me) if has_worked else 0
            if who.side is self._side:
                self._last_hit = None
                if cue is Cue.USED and foe.ability in FOILED_BY.get(move.name, ()):
                    self._exposed.add(foe)
            elif cue is Cue.LANDED:
                self._last_hit = me, move.plain
            if cue is Cue.USED:
                self._last_move = move.plain
        shown = {foe.shown.ability, foe.shown.copied_ability}
        if foe.ability in _ANNOUNCED or foe.ability in shown:
            self._exposed.add(foe)

    def choose(self) -> int:
        """An action for the engine, where `PASS` is a Full Restore."""
        me, battle = self._side.active, self._side.battle
        last_hit = self._last_hit[1] if self._last_hit and self._last_hit[0] is me else None
        self._last_hit = None
        self._dice.start_turn(battle.turn)
        if is_committed(me):
            return 0
        if member := retreat(me, last_hit, self._dice):
            return SWITCH + int(member.place)
        if self._would_restore(me):
            self._restores_used += 1
            return PASS
        at = AiContext(me, me.foe, self._dice, self._exposed, self._protect_streak(me))
        sets_up = self._trainer.sets_up_first and battle.turn == 1
        return scoring.best(at, scoring.scores(at, sets_up=sets_up))

    def next_up(self, foe: Battler) -> Battler:
        is_midturn = self._side.battle.residual_due
        return next_up(self._side.active, foe, self._last_move if is_midturn else None)

    def _protect_streak(self, me: Battler) -> int:
        """The cartridge remembers the last streak of Protects until the next one begins."""
        return self._protects.get(me, 0)

    def _would_restore(self, me: Battler) -> bool:
        """After the first, it keeps one back for each Pokémon to come, bar one."""
        left = self._trainer.full_restores - self._restores_used
        is_spare = self._restores_used == 0 or self._side.left <= left + 1
        return left > 0 and is_spare and me.hp < me.max_hp // 4


class FirstTrainerAi(TrainerAi):
    """Plays back stored results of league version 1, whose trainers forgot an ended streak."""

    def _protect_streak(self, me: Battler) -> int:
        return _protects_in_a_row(me)


def _protects_in_a_row(pokemon: Battler) -> int:
    return int(pokemon.volatiles.protect_odds).bit_length() - 1


def next_up(leaving: Battler, foe: Battler, last_move: Move | None) -> Battler:
    """`last_move` is the last that anybody made, if the turn is not yet over."""
    bench = bench_of(leaving)
    for member in sorted(bench, key=lambda member: -_exposure(member, foe)):
        if _exposure(member, foe) and any(is_super_effective(m, foe) for m in moves_of(member)):
            return member

    base, best, chosen = untyped(leaving, foe, last_move or _NO_MOVE), 0, bench[0]
    for member in bench:
        for move in moves_of(member):
            damage = typed(base, move, leaving, foe) if listed_power(move) != 1 else 0
            if damage > best:
                best, chosen = damage % 256, member  # It is kept in one byte.
    return chosen


def bench_of(active: Battler) -> list[Battler]:
    return [member for member in active.side.team if member.hp and member is not active]


def moves_of(member: Battler) -> list[Move]:
    return [slot.move for slot in member.slots[: member.move_count]]


def _exposure(member: Battler, foe: Battler) -> int:
    """How hard the foe's types hit it. The cartridge prefers the highest, by mistake."""
    score = 10
    for attacking in (foe.type1, foe.type1 if foe.type2 is TYPELESS else foe.type2):
        for factor in tenths(attacking, member):
            score = score * factor // 10
    return score


def retreat(me: Battler, last_hit: Move | None, dice: Dice) -> Battler | None:
    """Who it switches to, if it does. `last_hit` has landed on it since it last acted."""
    foe = me.foe
    is_held = foe.ability is Ability.ARENA_TRAP or (
        foe.ability is Ability.MAGNET_PULL and me.has_type(STEEL)
    )
    if is_held or is_trapped(me) or not me.side.has_bench():
        return None
    if me.volatiles.perish_turns == 1:
        return next_up(me, foe, None)
    attack = last_hit if last_hit and last_hit.is_attack else None
    leaving_for = (
        _past_wonder_guard(me, dice) or _absorber(me, attack, dice) or _to_wake(me, last_hit, dice)
    )
    if leaving_for or not attack:
        return leaving_for
    if any(not dice.one_in(10) for _ in _strong_moves(me, foe)) or _raised_stages(me) >= 4:
        return None
    return _shield(me, attack, _is_immune, 2, dice) or _shield(me, attack, _resists, 3, dice)


def _past_wonder_guard(me: Battler, dice: Dice) -> Battler | None:
    if me.foe.ability is not Ability.WONDER_GUARD or any(_strong_moves(me, me.foe)):
        return None
    owners = (member for member in bench_of(me) for _ in _strong_moves(member, me.foe))
    return next((member for member in owners if not dice.one_in(3)), None)


def _absorber(me: Battler, attack: Move | None, dice: Dice) -> Battler | None:
    ability = ABSORBERS.get(attack.type) if attack else None
    if ability in (None, me.ability) or (any(_strong_moves(me, me.foe)) and not dice.one_in(3)):
        return None
    return next((each for each in bench_of(me) if each.ability is ability and dice.one_in(2)), None)


def _to_wake(me: Battler, last_hit: Move | None, dice: Dice) -> Battler | None:
    if me.status is not Status.SLEEP or me.ability is not Ability.NATURAL_CURE:
        return None
    if me.hp < me.max_hp // 2:
        return None
    if last_hit and last_hit.is_attack:
        for is_safe in (_is_immune, _resists):
            if member := _shield(me, last_hit, is_safe, 1, dice):
                return member
    stays = 8 if last_hit is None else 2 if last_hit.is_attack else 4
    return None if dice.one_in(stays) else next_up(me, me.foe, None)


def _shield(
    me: Battler, attack: Move, is_safe: Callable[[Battler, Move], bool], odds: int, dice: Dice
) -> Battler | None:
    """One that is safe from the attack has a chance in `odds` for each super-effective move."""
    safe = (member for member in bench_of(me) if is_safe(member, attack))
    owners = (member for member in safe for _ in _strong_moves(member, me.foe))
    return next((member for member in owners if dice.one_in(odds)), None)


def _is_immune(member: Battler, attack: Move) -> bool:
    return true_effectiveness(attack, member) == 0


def _resists(member: Battler, attack: Move) -> bool:
    return 0 < true_effectiveness(attack, member) < 1


def _strong_moves(member: Battler, foe: Battler) -> Iterator[Move]:
    return (move for move in moves_of(member) if is_super_effective(move, foe))


def _raised_stages(me: Battler) -> int:
    has = me.boosts
    stages = (has.attack, has.defense, has.sp_attack, has.sp_defense, has.speed)
    return sum(max(stage, 0) for stage in (*stages, has.accuracy, has.evasion))
