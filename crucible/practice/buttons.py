"""A place for each move and each member, whether or not it can be chosen, and if not, why."""

from collections.abc import Mapping
from dataclasses import dataclass

from crucible.dex.abilities import Ability
from crucible.dex.moves import STRUGGLE, Move
from crucible.dex.view import SWITCH, Ask
from crucible.engine.choices import is_committed, is_held, is_trapped
from crucible.engine.state import Battler, MoveSlot, Side
from crucible.practice.assumed import Assumed, Figures

_LENT_PP = 5  # Of a move that Mimic or Transform gave.


@dataclass(frozen=True)
class MoveButton:
    name: str  # The option, too.
    figures: Figures | None  # Recharging has none.
    pp: tuple[int, int] | None  # What is left, and the most. None for a move in no slot.
    is_open: bool
    why_not: str = ""


@dataclass(frozen=True)
class SwitchButton:
    option: str  # "" if it cannot be chosen.
    why_not: str


def move_buttons(user: Battler, actions: Mapping[str, int], assumed: Assumed) -> list[MoveButton]:
    """One for each slot. With no `actions` the game is over, which needs no reason."""
    return [
        MoveButton(
            slot.move.name,
            assumed.figures(slot.move),
            pp_of(slot),
            is_open=slot.move.name in actions,
            why_not=_why_no_move(user, slot) if actions and slot.move.name not in actions else "",
        )
        for slot in user.slots[: user.move_count]
    ]


def forced_button(user: Battler, actions: Mapping[str, int], assumed: Assumed) -> MoveButton | None:
    """For an option that is in no slot: Struggle, recharging, or a lock that Metronome began."""
    own = {move.name for move in user.listed}
    for name, action in actions.items():
        if action < SWITCH and name not in own:
            move: Move = user.volatiles.locked or STRUGGLE
            figures = assumed.figures(move) if move.name == name else None
            return MoveButton(name, figures, None, is_open=True)
    return None


def switch_buttons(side: Side, actions: Mapping[str, int]) -> list[SwitchButton]:
    """One for each member, in the Team's order."""
    options = {action - SWITCH: name for name, action in actions.items()}
    return [
        SwitchButton(options[each.place], "")
        if each.place in options
        else SwitchButton("", _why_no_switch(each) if actions or not each.hp else "")
        for each in side.team
    ]


def pp_of(slot: MoveSlot) -> tuple[int, int]:
    return slot.pp, min(slot.move.max_pp, _LENT_PP) if slot.lent else slot.move.max_pp


def trapping_ability(user: Battler) -> Ability | None:
    """The foe's, if that is what bars a switch. Showdown gives it away to one who tries."""
    is_asked = user.side.ask is Ask.TURN and user.side.has_bench()
    by_a_move = is_held(user) or is_committed(user)
    return user.foe.ability if is_asked and is_trapped(user) and not by_a_move else None


def _why_no_move(user: Battler, slot: MoveSlot) -> str:
    has, move = user.volatiles, slot.move.plain
    reasons = (
        (user.hp == 0, "Fainted"),
        (user.side.ask is Ask.RECIPIENT, "Passing the baton"),
        (is_committed(user), _commitment(user)),
        (slot.pp == 0, "No PP left"),
        (has.choice_lock not in (None, move), "Locked by Choice Band"),
        (has.encore not in (None, move), "Locked by Encore"),
        (has.disabled is move, "Disabled"),
        (has.taunt_turns > 0 and not move.is_attack, "Barred by Taunt"),
        (has.tormented and has.last_move is move, "Barred by Torment"),
    )
    return next((why for holds, why in reasons if holds), "Barred by Imprison")


def _why_no_switch(member: Battler) -> str:
    user = member.side.active
    if member.hp == 0:
        return "Fainted"
    if member is user:
        return "In battle"
    if is_committed(user):
        return _commitment(user)
    if ability := trapping_ability(user):
        return f"Trapped by {ability.value}"
    if user.volatiles.rooted:
        return "Rooted by Ingrain"
    return f"Trapped by {'a move' if user.volatiles.held else user.volatiles.bound_with.name}"


def _commitment(user: Battler) -> str:
    locked = user.volatiles.locked
    return f"Locked into {locked.name}" if locked else "Must recharge"
