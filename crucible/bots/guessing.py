"""Guessing a whole battle from one side's View of it."""

import threading

from mypy_extensions import u64

from crucible.bots import origins
from crucible.bots.spares import duplicate
from crucible.dex.abilities import Ability
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine import state
from crucible.engine.choices import chosen_move, is_trapped, usable_moves
from crucible.engine.dice import Dice
from crucible.engine.options import options_of
from crucible.pilots.search.world import World
from crucible.sets.belief.history import History

_DRAWS = 20  # Of a foe, to find one that traps and imprisons just as the true one does.


class Guesser:
    def __init__(self, view: View, options: dict[str, int], turn_cap: int) -> None:
        self._view, self._options, self._turn_cap = view, options, turn_cap
        self._world = World(view, History())
        self._world.update()
        self._drawing = threading.Lock()  # Each draw is made in the one World.

    def guess(self, seed: int) -> state.Battle:
        world, side, dice = self._world, self._view.side, Dice(u64(seed))
        with self._drawing:
            for _ in range(_DRAWS):
                world.imagine(dice.fraction(), dice)
                _set_own_pp(world.battle.sides[side], self._view)
                if options_of(world.battle.sides[side]) == self._options:
                    break
            battle, is_foe_due = duplicate(world.battle), world.foe_has_yet_to_move()
        battle.chronicle.copy_from(self._view.chronicle)
        _heed_trap(battle.sides[side], self._view)
        battle.turn_cap = self._turn_cap
        origins.change_dice(battle, dice.below(1 << 30))
        if is_foe_due:
            _plan_any_move(battle.sides[1 - side], dice)
        return battle


def _set_own_pp(side: state.Side, view: View) -> None:
    """A World counts uses, since an arena's View may be out of date. This View is not."""
    for member, seen in zip(side.team, view.me.team, strict=True):
        for slot, pp in zip(member.slots, seen.pp, strict=False):
            slot.pp = pp


def _heed_trap(side: state.Side, view: View) -> None:
    """No draw matches a foe whose ability is not one of its species'."""
    if side.ask is Ask.TURN and side.has_bench() and is_trapped(side.active) == view.can_switch:
        if view.can_switch:
            side.foe.active.ability = Ability.NONE
        else:
            side.volatiles.held = True


def _plan_any_move(side: state.Side, dice: Dice) -> None:
    usable = usable_moves(side.active, True)
    slots = [slot for slot in range(SWITCH) if usable >> slot & 1] or [0]
    side.plan, side.move = state.Plan.MOVE, chosen_move(side.active, slots[dice.below(len(slots))])
