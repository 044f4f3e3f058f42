"""Guessing a whole battle from one side's View of it."""

from mypy_extensions import u64

from crucible.bots import origins
from crucible.bots.spares import duplicate
from crucible.dex import view as seen
from crucible.engine import state
from crucible.engine.choices import chosen_move, usable_moves
from crucible.engine.dice import Dice
from crucible.engine.options import options_of
from crucible.pilots.search.world import World
from crucible.sets.belief.history import History

_DRAWS = 20  # Of a foe, to find one that traps this side just as the true one does.


class Guesser:
    def __init__(self, view: seen.View, options: dict[str, int], turn_cap: int) -> None:
        self._view, self._options, self._turn_cap = view, options, turn_cap
        self._world = World(view, History())
        self._world.update()

    def guess(self, seed: int) -> state.Battle:
        world, side, dice = self._world, self._view.side, Dice(u64(seed))
        for _ in range(_DRAWS):
            world.imagine(dice.fraction(), dice)
            if options_of(world.battle.sides[side]) == self._options:
                break
        battle = duplicate(world.battle)
        battle.chronicle.copy_from(self._view.chronicle)
        battle.turn_cap = self._turn_cap
        origins.change_dice(battle, dice.below(1 << 30))
        if world.foe_has_yet_to_move():
            _plan_any_move(battle.sides[1 - side], dice)
        return battle


def _plan_any_move(side: state.Side, dice: Dice) -> None:
    usable = usable_moves(side.active, True)
    slots = [slot for slot in range(seen.SWITCH) if usable >> slot & 1] or [0]
    side.plan, side.move = state.Plan.MOVE, chosen_move(side.active, slots[dice.below(len(slots))])
