"""One trainer in one battle: what they remember, and the order in which they decide."""

from collections.abc import Sequence

from mypy_extensions import u64

from crucible.dex.abilities import Ability
from crucible.dex.moves import Move
from crucible.dex.scramble import scrambled
from crucible.dex.view import SWITCH
from crucible.engine.choices import is_committed
from crucible.engine.cues import Cue
from crucible.engine.dice import Dice
from crucible.engine.state import Battler, Side
from crucible.engine.turn import PASS
from crucible.league.ai import scoring, switching
from crucible.league.ai.bad_moves import FOILED_BY
from crucible.league.ai.situation import AiContext
from crucible.league.ai.switching import retreat
from crucible.league.game.trainers import Trainer

_ANNOUNCED = (Ability.INTIMIDATE, Ability.SAND_STREAM, Ability.DRIZZLE, Ability.DROUGHT)
_PROTECTS = ("Protect", "Detect", "Endure")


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
        return switching.next_up(self._side.active, foe, self._last_move if is_midturn else None)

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
