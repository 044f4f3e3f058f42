"""Who did what to whom, summed over any number of battles between two Teams.

The engine writes it as it plays, and `protocol.ledger` writes it from a log. No rule reads it.
Every sum is a whole number, so the order in which battles are added changes nothing.
"""

from enum import Enum
from typing import Final

from mypy_extensions import i64

from crucible.dex.moves import Move

FULL_HP: Final = 10_000  # Damage is counted in these parts of its victim's HP.


class Source(Enum):
    ATTACK = "attack"
    SPIKES = "spikes"
    SAND = "sand"
    STATUS = "status"
    LEECH_SEED = "leech_seed"
    SELF = "self"  # Recoil, confusion, and what Substitute or Explosion costs.
    OTHER = "other"  # Hail, binding, Curse, Nightmare, Perish Song and abilities.


class Harm:
    """All that one cause has done to one Pokémon. `by` is the foe that has the credit."""

    def __init__(self, source: Source, by: "Account | None", move: Move | None) -> None:
        self.source, self.by, self.move = source, by, move
        self.damage: i64 = 0
        self.faints: i64 = 0


class Use:
    def __init__(self, move: Move) -> None:
        self.move = move
        self.count: i64 = 0


class Account:
    """One Pokémon's."""

    def __init__(self, book: "Book", max_hp: i64, moves: list[Move]) -> None:
        self.book = book
        self.max_hp = max_hp
        self.appearances: i64 = 0
        self.turns: i64 = 0
        self.uses = [Use(move.plain) for move in moves]
        self.harms: list[Harm] = []

        # In this battle.
        self.has_appeared = False
        self.kos: i64 = 0
        self.afflicted_by: Account | None = None

    def sent_out(self) -> None:
        self.book.active = self
        if not self.has_appeared:
            self.has_appeared = True
            self.appearances += 1

    def used(self, move: Move) -> None:
        for use in self.uses:
            if use.move is move.plain:
                use.count += 1

    def afflicted(self) -> None:
        self.afflicted_by = self.book.foe.active

    def started_sand(self) -> None:
        self.book.sand_by, self.book.foe.sand_by = None, self

    def struck(self, by: "Account", move: Move, lost: i64, fatal: bool) -> None:
        if by is self:
            self.harmed(Source.SELF, lost, fatal)
        else:
            self._enter(Source.ATTACK, by, move.plain, lost, fatal)

    def harmed(self, source: Source, lost: i64, fatal: bool) -> None:
        """The credit goes to the foe that set the cause going, if one did."""
        by: Account | None = None
        if source is Source.SAND:
            by = self.book.sand_by
        elif source is Source.SPIKES:
            by = self.book.spiked_by
        elif source is Source.STATUS:
            by = self.afflicted_by
        elif source is Source.LEECH_SEED:
            by = self.book.seeded_by
        self._enter(source, by, None, lost, fatal)

    def _enter(
        self, source: Source, by: "Account | None", move: Move | None, lost: i64, fatal: bool
    ) -> None:
        if lost == 0 or not self.book.is_kept:
            return
        harm = self._harm(source, by, move)
        harm.damage += (lost * FULL_HP + (self.max_hp >> 1)) // self.max_hp
        if fatal:
            harm.faints += 1
            self.book.has_lost_one = True
            if by is not None:
                by.kos += 1

    def _harm(self, source: Source, by: "Account | None", move: Move | None) -> Harm:
        for harm in self.harms:
            if harm.by is by and harm.move is move and harm.source is source:
                return harm
        self.harms.append(Harm(source, by, move))
        return self.harms[-1]


class Book:
    """One Team's."""

    def __init__(self) -> None:
        self.foe: Book = self
        self.is_kept = True  # Not in a battle that a Pilot only imagines.
        self.accounts: list[Account] = []
        self.spiked_turns: i64 = 0  # That began with Spikes on this side.
        self.first_kos: i64 = 0  # Battles in which the other side lost a Pokémon first.

        # In this battle. The foes named are those that last did each thing to this side.
        self.active: Account | None = None
        self.has_lost_one = False
        self.sand_by: Account | None = None
        self.spiked_by: Account | None = None
        self.seeded_by: Account | None = None

    def open_account(self, max_hp: i64, moves: list[Move]) -> Account:
        self.accounts.append(Account(self, max_hp, moves))
        return self.accounts[-1]

    def spiked(self) -> None:
        self.spiked_by = self.foe.active

    def seeded(self) -> None:
        self.seeded_by = self.foe.active

    def begin_turn(self, spikes: i64) -> None:
        if self.active is not None:
            self.active.turns += 1
        if spikes > 0:
            self.spiked_turns += 1


class Ledger:
    def __init__(self) -> None:
        self.p1, self.p2 = Book(), Book()
        self.p1.foe, self.p2.foe = self.p2, self.p1
        self.battles: i64 = 0
        self._is_even = True  # Nobody has fainted in this battle.

    def begin_turn(self, p1_spikes: i64, p2_spikes: i64) -> None:
        self._look_for_first_ko()
        self.p1.begin_turn(p1_spikes)
        self.p2.begin_turn(p2_spikes)

    def end_battle(self) -> tuple[i64, i64]:
        """Returns, for each side, the most KOs that one of its Pokémon scored."""
        self._look_for_first_ko()
        self.battles += 1
        self._is_even = True
        return _close(self.p1), _close(self.p2)

    def _look_for_first_ko(self) -> None:
        """A turn in which both sides lose their first Pokémon counts for neither."""
        p1, p2 = self.p1, self.p2
        if self._is_even and (p1.has_lost_one or p2.has_lost_one):
            self._is_even = False
            if not p1.has_lost_one:
                p1.first_kos += 1
            if not p2.has_lost_one:
                p2.first_kos += 1


def _close(book: Book) -> i64:
    most: i64 = 0
    book.has_lost_one = False
    for account in book.accounts:
        most = max(most, account.kos)
        account.kos, account.has_appeared = 0, False
    return most
