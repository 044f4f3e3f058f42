"""Moves that wear the foe down, or narrow its choice."""

from crucible.dex.conditions import Status
from crucible.dex.moves import STRUGGLE, Move
from crucible.dex.types import GRASS
from crucible.engine.effect import Effect
from crucible.engine.state import Battler, Plan
from crucible.engine.status import are_opposite_sexes, attract
from crucible.engine.telling import fail, starts, tell
from crucible.engine.using import spend_pp


class LeechSeed(Effect):
    def affects(self, user: Battler, target: Battler) -> bool:
        return not target.has_type(GRASS)

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if starts(user, target.volatiles.seeded, target, "move: Leech Seed"):
            target.volatiles.seeded = True
            target.side.book.seeded()


class Nightmare(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        is_safe = target.volatiles.nightmare or target.status is not Status.SLEEP
        if starts(user, is_safe, target, "Nightmare"):
            target.volatiles.nightmare = True


class Attract(Effect):
    def affects(self, user: Battler, target: Battler) -> bool:
        return are_opposite_sexes(user, target)

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        starts(user, not attract(target, user), target, "Attract")


class Taunt(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if starts(user, target.volatiles.taunt_turns > 0, target, "move: Taunt"):
            target.volatiles.taunt_turns = 2


class Torment(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        if starts(user, target.volatiles.tormented, target, "Torment"):
            target.volatiles.tormented = True


class Encore(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        volatiles = target.volatiles
        if volatiles.encore is None:
            turns, last = user.battle.dice.between(3, 6), volatiles.last_move
            if last is not None and "failencore" not in last.flags and _has_pp(target, last):
                volatiles.encore, volatiles.encore_turns = last, turns
                tell(target, "-start", "Encore")
                return
        fail(user)


class Disable(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        volatiles = target.volatiles
        last = volatiles.last_move
        if volatiles.disabled is None and last is not None and last is not STRUGGLE:
            turns = user.battle.dice.between(2, 5) + (0 if target.side.plan is Plan.MOVE else 1)
            if _has_pp(target, last):
                volatiles.disabled, volatiles.disable_turns = last, turns
                volatiles.disabled_in_lock = volatiles.locked is not None
                tell(target, "-start", f"Disable|{last.name}")
                return
        fail(user)


class Imprison(Effect):
    """It fails unless the two share a move."""

    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        shares = any(user.foe.slot_of(each) is not None for each in user.listed)
        if starts(user, user.volatiles.imprisoning or not shares, user, "move: Imprison"):
            user.volatiles.imprisoning = True


class Spite(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        last, amount = target.volatiles.last_move, user.battle.dice.between(2, 5)
        if last is not None and spend_pp(target, last, amount):
            tell(target, "-activate", f"move: Spite|{last.id}|{amount}")
        else:
            fail(user)


class Grudge(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.grudge = True
        tell(user, "-singlemove", "Grudge")


class DestinyBond(Effect):
    def apply(self, user: Battler, target: Battler, move: Move) -> None:
        user.volatiles.destiny_bond = True
        tell(user, "-singlemove", "Destiny Bond")


def _has_pp(pokemon: Battler, move: Move) -> bool:
    slot = pokemon.slot_of(move)
    return slot is not None and slot.pp > 0
