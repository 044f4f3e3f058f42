"""Moves that use another move."""

from typing import Final

from crucible.dex.conditions import Status
from crucible.dex.moves import ALL_MOVES, Move, move_named
from crucible.engine.effect import Effect
from crucible.engine.state import Battler
from crucible.engine.telling import fail, tell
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
        if user.status is not Status.SLEEP:
            return False
        free = user.volatiles.choice_lock is None and user.volatiles.encore is None
        if not free:
            fail(user)
        return free

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        slots = [
            slot
            for slot in user.slots[: user.move_count]
            if "nosleeptalk" not in slot.move.flags and not slot.move.charges
        ]
        if not slots:
            fail(user)
            return
        slot = slots[user.battle.dice.below(len(slots))]
        if slot.pp > 0:
            use_move(user, slot.move, Reason.TALKED, move.name)
        else:
            tell(user, "cant", f"nopp|{slot.move.id}")


class Metronome(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        _use_one_of(user, _METRONOME_MOVES, move)


class Assist(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        moves = [
            slot.move
            for member in user.side.in_menu_order()[1:]
            for slot in member.slots[: member.move_count]
        ]
        _use_one_of(user, [each for each in moves if "noassist" not in each.flags], move)


class NaturePower(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        use_move(user, SWIFT, Reason.BORROWED, move.name)


class MirrorMove(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        last, foe = user.volatiles.attacked_with, user.foe
        is_its_own = foe.volatiles.last_move is not None and foe.slot_of(last) is not None
        if last is not None and is_its_own and last.name not in _NEVER_MIRRORED:
            use_move(user, user.own(last), Reason.BORROWED, move.name)
        else:
            fail(user)


def _use_one_of(user: Battler, moves: list[Move], caller: Move) -> None:
    if moves:
        move = user.own(moves[user.battle.dice.below(len(moves))])
        use_move(user, move, Reason.BORROWED, caller.name)
    else:
        fail(user)
