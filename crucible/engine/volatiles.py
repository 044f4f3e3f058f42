"""What the active Pokémon has only for as long as it stays in."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Weather
from crucible.dex.moves import STRUGGLE, Move

NOBODY: Final = -1


class Volatiles:
    """Counts of turns go down at the end of each, and 0 means that the condition is absent."""

    def __init__(self) -> None:
        # Baton Pass hands these on.
        self.substitute: i64 = 0  # Its HP, in hundredths, since Psywave can leave it a fraction.
        self.substitute_hits: i64 = 0
        self.confusion: i64 = 0  # Turns, counting the one on which it ends.
        self.perish_turns: i64 = 0
        self.bound_turns: i64 = 0
        self.bound_with = STRUGGLE  # Wrap or its like,
        self.bound_by: i64 = 0  # from this place in the foe's Team.
        self.lock_on_turns: i64 = 0
        self.locked_on_to: i64 = 0
        self.seeded = False
        self.cursed = False
        self.held = False  # By Mean Look and its like.
        self.rooted = False  # By Ingrain.
        self.focus_energy = False
        self.mud_sport = False
        self.water_sport = False

        # These last for one turn.
        self.braced: Move | None = None  # The move chosen, if it starts before anybody moves.
        self.flinched = False
        self.protected = False
        self.enduring = False
        self.magic_coat = False
        self.snatching = False
        self.lost_focus = False
        self.was_hurt = False
        self.physical_taken: i64 = 0  # The last hit of each kind, for Counter and Mirror Coat.
        self.special_taken: i64 = 0
        self.gang: i64 = 0  # A bit for each teammate in this Beat Up.

        # These last until they run out, or the Pokémon leaves.
        self.turns_out: i64 = 0
        self.actions_taken: i64 = 0
        self.last_move: Move | None = None  # The last that it spent PP on, or was locked into.
        self.last_used: Move | None = None  # The last that it used, even through another.
        self.attacked_with: Move | None = None
        self.choice_lock: Move | None = None
        self.locked: Move | None = None  # A move of several turns, under way.
        self.locked_turns: i64 = 0  # Until the lock lapses, unless the move renews it.
        self.progress: i64 = 0  # Thrash's turns left, Rollout's hits, or Bide's damage.
        self.rampage: Move | None = None  # The last Thrash or its like to hit,
        self.rampage_hits: i64 = 0  # how often it has,
        self.rampage_turn: i64 = 0  # and when it last did. A spectator knows only these.
        self.charged = False  # The first turn of Fly or its like is done.
        self.bide_backfires = False  # It was last hurt by itself.
        self.recharge_turns: i64 = 0
        self.protect_odds: i64 = 1  # One in this many.
        self.protect_turns: i64 = 0
        self.fury: i64 = 0  # Fury Cutter's multiplier.
        self.fury_turns: i64 = 0
        self.stockpile: i64 = 0
        self.disabled: Move | None = None
        self.disable_turns: i64 = 0
        self.disabled_in_lock = False  # Of the two, the one that began first ends first.
        self.encore: Move | None = None
        self.encore_turns: i64 = 0
        self.taunt_turns: i64 = 0
        self.yawn_turns: i64 = 0
        self.attracted_to: i64 = NOBODY
        self.tormented = False
        self.imprisoning = False
        self.identified = False
        self.nightmare = False
        self.minimized = False
        self.curled = False
        self.charge = False
        self.raging = False
        self.destiny_bond = False
        self.grudge = False
        self.loafing = False
        self.transformed = False
        self.borrowing = False  # Moves, by Mimic or Transform.
        self.copied_copies: i64 = 0  # A bit for each slot whose move its model had not learnt.
        self.skill_swapped = False
        self.forme = Weather.NONE  # Castform's.

    def clear(self) -> None:
        self.copy_from(_NONE)

    def keep_only_passed(self) -> None:
        self._copy_fleeting(_NONE)
        self._copy_lasting(_NONE)

    def end_turn(self) -> None:
        self._copy_fleeting(_NONE)

    def copy_from(self, other: "Volatiles") -> None:
        self._copy_passed(other)
        self._copy_fleeting(other)
        self._copy_lasting(other)

    def _copy_passed(self, other: "Volatiles") -> None:
        self.substitute = other.substitute
        self.substitute_hits = other.substitute_hits
        self.confusion = other.confusion
        self.perish_turns = other.perish_turns
        self.bound_turns = other.bound_turns
        self.bound_with = other.bound_with
        self.bound_by = other.bound_by
        self.lock_on_turns = other.lock_on_turns
        self.locked_on_to = other.locked_on_to
        self.seeded = other.seeded
        self.cursed = other.cursed
        self.held = other.held
        self.rooted = other.rooted
        self.focus_energy = other.focus_energy
        self.mud_sport = other.mud_sport
        self.water_sport = other.water_sport

    def _copy_fleeting(self, other: "Volatiles") -> None:
        self.braced = other.braced
        self.flinched = other.flinched
        self.protected = other.protected
        self.enduring = other.enduring
        self.magic_coat = other.magic_coat
        self.snatching = other.snatching
        self.lost_focus = other.lost_focus
        self.was_hurt = other.was_hurt
        self.physical_taken = other.physical_taken
        self.special_taken = other.special_taken
        self.gang = other.gang

    def _copy_lasting(self, other: "Volatiles") -> None:
        self.turns_out = other.turns_out
        self.actions_taken = other.actions_taken
        self.last_move = other.last_move
        self.last_used = other.last_used
        self.attacked_with = other.attacked_with
        self.choice_lock = other.choice_lock
        self.locked = other.locked
        self.locked_turns = other.locked_turns
        self.progress = other.progress
        self.rampage = other.rampage
        self.rampage_hits = other.rampage_hits
        self.rampage_turn = other.rampage_turn
        self.charged = other.charged
        self.bide_backfires = other.bide_backfires
        self.recharge_turns = other.recharge_turns
        self.protect_odds = other.protect_odds
        self.protect_turns = other.protect_turns
        self.fury = other.fury
        self.fury_turns = other.fury_turns
        self.stockpile = other.stockpile
        self.disabled = other.disabled
        self.disable_turns = other.disable_turns
        self.disabled_in_lock = other.disabled_in_lock
        self.encore = other.encore
        self.encore_turns = other.encore_turns
        self.taunt_turns = other.taunt_turns
        self.yawn_turns = other.yawn_turns
        self.attracted_to = other.attracted_to
        self.tormented = other.tormented
        self.imprisoning = other.imprisoning
        self.identified = other.identified
        self.nightmare = other.nightmare
        self.minimized = other.minimized
        self.curled = other.curled
        self.charge = other.charge
        self.raging = other.raging
        self.destiny_bond = other.destiny_bond
        self.grudge = other.grudge
        self.loafing = other.loafing
        self.transformed = other.transformed
        self.borrowing = other.borrowing
        self.copied_copies = other.copied_copies
        self.skill_swapped = other.skill_swapped
        self.forme = other.forme


_NONE: Final = Volatiles()
