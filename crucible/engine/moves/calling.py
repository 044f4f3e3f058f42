"""Moves that use another move."""

from typing import Final

from crucible.dex.conditions import Status
from crucible.dex.moves import ALL_MOVES, Move, move_named
from crucible.engine.effect import Effect
from crucible.engine.state import Battler
from crucible.engine.using import Reason, use_move

SWIFT: Final = move_named("Swift")

_METRONOME_MOVES: Final = [move for move in ALL_MOVES if "metronome" in move.flags]
_NEVER_MIRRORED: Final = (
    *("Curse", "Doom Desire", "Focus Punch", "Future Sight", "Mimic", "Psych Up", "Role Play"),
    *("Sketch", "Spit Up", "Taunt", "Teeter Dance", "Transform"),
)


class SleepTalk(Effect):
    """It fails under a Choice Band's lock or Encore, and does nothing if its pick has no PP."""

    def can_start(self, user: Battler, target: Battler, move: Move) -> bool:
        free = user.volatiles.choice_lock is None and user.volatiles.encore is None
        return user.status is Status.SLEEP and free

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        slots = [
            slot
            for slot in user.slots[: user.move_count]
            if "nosleeptalk" not in slot.move.flags and not slot.move.charges
        ]
        if slots:
            slot = slots[user.battle.dice.below(len(slots))]
            if slot.pp > 0:
                use_move(user, slot.move, Reason.TALKED)


class Metronome(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        _use_one_of(user, _METRONOME_MOVES)


class Assist(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        moves = [
            slot.move
            for member in user.side.in_menu_order()[1:]
            for slot in member.slots[: member.move_count]
        ]
        _use_one_of(user, [each for each in moves if "noassist" not in each.flags])


class NaturePower(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        use_move(user, SWIFT, Reason.BORROWED)


class MirrorMove(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        last, foe = user.volatiles.attacked_with, user.foe
        if last is None or last.name in _NEVER_MIRRORED or foe.volatiles.last_move is None:
            return
        if foe.slot_of(last) is not None:
            use_move(user, user.own(last), Reason.BORROWED)


def _use_one_of(user: Battler, moves: list[Move]) -> None:
    if moves:
        use_move(user, user.own(moves[user.battle.dice.below(len(moves))]), Reason.BORROWED)
