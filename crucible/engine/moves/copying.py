"""Moves that take on another's moves, type, ability or whole form."""

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.moves import Move
from crucible.dex.types import NORMAL, TYPELESS, TYPES, Type
from crucible.engine.abilities import copy_ability
from crucible.engine.effect import Effect
from crucible.engine.state import Battler
from crucible.engine.telling import fail, label, tell
from crucible.engine.weather import change_ability


class Mimic(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        slot, copied = user.slot_of(move), _copyable(user, target, "failmimic")
        if slot is not None and copied is not None:
            slot.borrow(user.own(copied))
            user.volatiles.borrowing = True
            user.relist()
            tell(user, "-activate", f"move: Mimic|{copied.name}")
        else:
            fail(user)


class Sketch(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        slot, copied = user.slot_of(move), _copyable(user, target, "nosketch")
        if slot is not None and copied is not None:
            slot.move, slot.pp = user.own(copied), copied.base_pp
            user.relist()
            tell(user, "-activate", f"move: Mimic|{copied.name}")
        else:
            fail(user)


def _copyable(user: Battler, target: Battler, barring_flag: str) -> Move | None:
    last = target.volatiles.last_move
    if last is None or user.volatiles.transformed or target.volatiles.substitute > 0:
        return None
    return None if barring_flag in last.flags or user.slot_of(last) is not None else last


class Transform(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if target.volatiles.transformed:
            fail(user)
            return
        user.volatiles.transformed = user.volatiles.borrowing = True
        user.side.witness.is_altered = True
        user.take_form(target)
        user.really = user.build.pokemon.species
        user.boosts.copy_from(target.boosts)
        user.hidden_power, user.move_count = target.hidden_power, target.move_count
        user.volatiles.copied_copies = 0
        for index in range(target.move_count):
            user.volatiles.copied_copies |= i64(target.is_copied(index)) << index
            user.slots[index].borrow(user.own(target.slots[index].move))
        user.relist()
        tell(user, "-transform", label(target))
        change_ability(user, target.ability)


class RolePlay(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if target.ability is not user.ability and target.ability is not Ability.WONDER_GUARD:
            copy_ability(user, target, "move: Role Play")
        else:
            fail(user)


class SkillSwap(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        ours, theirs = user.ability, target.ability
        if ours is not theirs and Ability.WONDER_GUARD not in (ours, theirs):
            tell(user, "-activate", "Skill Swap||", target)
            change_ability(user, Ability.NONE)
            change_ability(target, ours)
            user.ability = theirs
            user.side.witness.is_altered = target.side.witness.is_altered = True
            user.volatiles.skill_swapped, target.volatiles.skill_swapped = False, True
        else:
            fail(user)


class Conversion(Effect):
    """To the type of one of the user's moves."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        listed = [slot.move.plain.listed_type for slot in user.slots[: user.move_count]]
        _become_one_of(
            user, [each for each in listed if each is not TYPELESS and not user.has_type(each)]
        )


class Conversion2(Effect):
    """To a type that resists the foe's last move."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        last = target.volatiles.last_used
        if last is not None and last.name != "Beat Up":
            used = last.listed_type
            resisting = [
                each
                for each in TYPES.values()
                if used.doublings(each) < 0 or not used.affects(each)
            ]
            _become_one_of(user, resisting)
        else:
            fail(user)


class Camouflage(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        _become_one_of(user, [] if user.has_type(NORMAL) else [NORMAL])


def _become_one_of(user: Battler, options: list[Type]) -> None:
    if options:
        user.type1, user.type2 = options[user.battle.dice.below(len(options))], TYPELESS
        tell(user, "-start", f"typechange|{user.type1.name}")
    else:
        fail(user)
