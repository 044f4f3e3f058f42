"""A Tally: one Team's side of a Ledger, by name, so that it adds up over different opponents."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache

from crucible.dex.hidden_power import hidden_power_type
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.team import PokemonSet, Team
from crucible.engine.ledger import Account, Book, Ledger, Source

Blow = tuple[str, str, str, str]
"""Our Pokémon, the source, the foe and the move. The last two are "" where there is none."""
Credit = tuple[str, str, str]
"""Our Pokémon, the source and the move."""


@dataclass
class Tally:
    battles: int = 0
    spiked_turns: int = 0
    foe_spiked_turns: int = 0
    first_kos: Counter[str] = field(default_factory=Counter)  # By the foe's lead, as is the next.
    first_faints: Counter[str] = field(default_factory=Counter)
    appearances: Counter[str] = field(default_factory=Counter)
    turns: Counter[str] = field(default_factory=Counter)
    uses: Counter[tuple[str, str]] = field(default_factory=Counter)
    taken: Counter[Blow] = field(default_factory=Counter)
    faints: Counter[Blow] = field(default_factory=Counter)
    dealt: Counter[Credit] = field(default_factory=Counter)
    kos: Counter[Credit] = field(default_factory=Counter)
    victims: Counter[tuple[str, str]] = field(default_factory=Counter)  # Ours, and the foe.
    foe_battles: Counter[str] = field(default_factory=Counter)
    foe_faints: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name in (each.name for each in fields(self)):
            ours, theirs = getattr(self, name), getattr(other, name)
            if isinstance(ours, Counter):
                for key, count in theirs.items():
                    ours[key if key in ours else _shared(key)] += count
            else:
                setattr(self, name, ours + theirs)


@lru_cache(maxsize=50_000)
def _shared(key: str | tuple[str, ...]) -> str | tuple[str, ...]:
    """Each worker's answer brings its own copies, and thousands of Teams would keep them all."""
    return sys.intern(key) if isinstance(key, str) else tuple(map(sys.intern, key))


def tallies_of(ledger: Ledger, teams: tuple[Team, Team]) -> tuple[Tally, Tally]:
    """Player 1's first, as in `teams`."""
    accounts = [*ledger.p1.accounts, *ledger.p2.accounts]
    members = dict(zip(accounts, [*teams[0].members, *teams[1].members], strict=True))
    return _tally(ledger.p1, ledger.battles, members), _tally(ledger.p2, ledger.battles, members)


def _tally(book: Book, battles: int, members: Mapping[Account, PokemonSet]) -> Tally:
    tally = Tally(battles, book.spiked_turns, book.foe.spiked_turns)
    lead = members[book.foe.accounts[0]].species
    tally.first_kos[lead], tally.first_faints[lead] = book.first_kos, book.foe.first_kos
    for account in book.accounts:
        ours = members[account]
        tally.appearances[ours.species] = account.appearances
        tally.turns[ours.species] = account.turns
        for use in account.uses:
            tally.uses[ours.species, _name_of(use.move, ours)] = use.count
        for harm in account.harms:
            foe = members[harm.by] if harm.by else None
            cause = (foe.species, _name_of(harm.move, foe)) if foe else ("", "")
            tally.taken[ours.species, harm.source.value, *cause] = harm.damage
            if harm.faints:
                tally.faints[ours.species, harm.source.value, *cause] = harm.faints
    for account in book.foe.accounts:
        victim = members[account].species
        tally.foe_battles[victim] = battles
        for harm in account.harms:
            tally.foe_faints[victim] += harm.faints
            if harm.by:
                ours = members[harm.by]
                credit = (ours.species, harm.source.value, _name_of(harm.move, ours))
                tally.dealt[credit] += harm.damage
                tally.kos[credit] += harm.faints
                if harm.faints and harm.source is Source.ATTACK:
                    tally.victims[ours.species, victim] += harm.faints
    return tally


def _name_of(move: Move | None, user: PokemonSet) -> str:
    if move is HIDDEN_POWER:
        return f"{move.name} {hidden_power_type(user.ivs)}"
    return move.name if move else ""
